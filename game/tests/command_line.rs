//! Starts the client with no display. Whatever can be refused is refused before a window is needed.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::tempdir;

/// The exit status and all that was printed.
fn farhold(data_dir: &Path, arguments: &[&str]) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_farhold"));
    command
        .env_remove("DISPLAY")
        .current_dir(data_dir)
        .arg("--data-dir")
        .arg(data_dir);
    let output = command.args(arguments).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(!text.contains("panicked"), "{text}");
    (output.status.code(), text)
}

#[test]
fn help_has_every_flag_and_an_example() {
    let (status, text) = farhold(tempdir().unwrap().path(), &["--help"]);
    assert_eq!(status, Some(0));
    for word in [
        "--scenario",
        "--load",
        "--replay",
        "--creative",
        "--seed",
        "--size",
        "--quality",
        "--data-dir",
        "--frames",
        "--screenshot",
        "Examples:",
    ] {
        assert!(text.contains(word), "{word} is not in {text}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_display_gives_a_clear_message_and_leaves_settings_to_edit() {
    let folder = tempdir().unwrap();
    let (status, text) = farhold(folder.path(), &["--creative", "--seed", "7"]);
    assert_eq!(status, Some(2));
    assert!(
        text.contains("no display") && text.contains("farhold-tools run"),
        "{text}"
    );
    assert!(
        fs::read_to_string(folder.path().join("settings.toml"))
            .unwrap()
            .contains("forward = \"W\"")
    );
}

#[test]
fn bad_flags_and_scenarios_exit_2_with_the_cause() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("bad.toml"), "name = 'bad'\nsecnds = 1").unwrap();
    for (arguments, expected) in [
        (&["--size", "1280"][..], "like 1280x720"),
        (&["--size", "99999x720"], "from 64 to 8192"),
        (&["--quality", "ultra"], "low, medium, high"),
        (&["--frames", "0"], "--frames"),
        (&["--screenshot", "out.png"], "--frames"),
        (&["--scenario", "gone.toml"], "gone.toml"),
        (&["--scenario", "bad.toml"], "bad.toml:2:1"),
        (&["--load", "nowhere"], "nowhere: cannot be read"),
        (&["--load", "bad.toml"], "bad.toml: is not a Farhold save"),
        (&["--replay", "bad.toml"], "is not a Farhold replay"),
    ] {
        let (status, text) = farhold(folder.path(), arguments);
        assert!(
            status == Some(2) && text.contains(expected),
            "{arguments:?}: {text}"
        );
    }
}

#[test]
fn bad_settings_are_named_and_left_as_they_are() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    for (settings, expected) in [
        (
            "field_of_view = 500",
            "settings.toml:1:17: field_of_view: is 500",
        ),
        ("[keys]\nfoward = 'I'", "did you mean `forward`?"),
        (
            "[keys]\nforward = 'Spacebar'",
            "no key is called `Spacebar`",
        ),
        (
            "[keys]\nforward = 'F'",
            "keys.forward: F is the key of `board`",
        ),
    ] {
        fs::write(&path, settings).unwrap();
        let (_, text) = farhold(folder.path(), &["--load", "nowhere"]);
        assert!(
            text.contains(expected) && text.contains("the defaults apply"),
            "{settings}: {text}"
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), settings);
    }
}

#[test]
fn bad_mod_is_refused_by_its_name_and_line() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("mods")).unwrap();
    fs::write(folder.path().join("mods/mine.toml"), "# Mine.\n[oops").unwrap();
    let (status, text) = farhold(folder.path(), &[]);
    assert!(status == Some(2) && text.contains("mine.toml:2:"), "{text}");
}

#[test]
fn version_completions_and_licences_need_no_window() {
    for (flags, word) in [
        ("--version", env!("CARGO_PKG_VERSION")),
        ("--completions bash", "--data-dir"),
        ("--licences", "UBUNTU FONT LICENCE"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_farhold"));
        let output = command.args(flags.split(' ')).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success() && text.contains(word), "{flags}");
    }
}
