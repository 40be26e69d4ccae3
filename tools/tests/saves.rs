//! Saves and replays from the command line. Each command is a new process.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use farhold_world::save::{Container, Kind};
use farhold_world::scenario::{Run, Scenario};
use serde_json::Value;
use tempfile::TempDir;

/// Names the save that a process of this test binary is to load and play.
const CHILD: &str = "FARHOLD_TEST_SAVE";

/// A heavy sledge meets a wall of 20 stacked crates after half a second.
fn folder() -> TempDir {
    let crate_of = |n: u8| {
        let (y, z) = (0.5 + f64::from(n / 4), 1.02 * f64::from(n % 4) - 1.5);
        format!(
            "[[box]]\nname = 'crate {n}'\ncentre = [0, {y}, {z}]\nsize = [1, 1, 1]\nmass = 20\n"
        )
    };
    let text = "seconds = 22
character = [{ name = 'ada', position = [-30, 0.02, 9] }]
at = [{ time = 1, who = 'ada', walk = 2 }, { time = 15, who = 'ada', heading = 90, jump = true }]
expect = [{ who = 'crate 17', value = 'y', during = [0, 0.3], min = 4 }, { who = 'crate 17', value = 'y', time = 22, max = 3 }]
[[box]]\ncentre = [0, -1, 0]\nsize = [200, 2, 200]
[[box]]\nname = 'pusher'\ncentre = [-6, 0.6, 0]\nsize = [2, 1.2, 3]\nmass = 900\nvelocity = [11, 0, 0]\n";
    let folder = TempDir::new().unwrap();
    let text = text.to_owned() + &(0..20).map(crate_of).collect::<String>();
    fs::write(folder.path().join("push.toml"), text).unwrap();
    folder
}

fn launch(folder: &TempDir, line: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_farhold-tools"));
    command
        .args(line.split(' '))
        .current_dir(folder)
        .output()
        .unwrap()
}

/// What a command that must succeed prints.
fn tools(folder: &TempDir, line: &str) -> String {
    let output = launch(folder, line);
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn refused(folder: &TempDir, line: &str, cause: &str) {
    let output = launch(folder, line);
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(2) && error.contains(cause),
        "{line}: {error}"
    );
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn hashes(run: &mut Run) -> String {
    let next = |_| {
        run.step();
        format!("{:016x}\n", run.world().state_hash())
    };
    (0..600).map(next).collect()
}

#[test]
fn restore_does_not_change_the_future() {
    if let Some(path) = std::env::var_os(CHILD) {
        let path = Path::new(&path);
        let scenario = Scenario::read(&path.with_extension("toml")).unwrap();
        let mut run = Run::resume(&scenario, &Container::read(Kind::Save, path).unwrap()).unwrap();
        return fs::write(path.with_extension("hashes"), hashes(&mut run)).unwrap();
    }
    let folder = folder();
    let scenario = Scenario::read(&folder.path().join("push.toml")).unwrap();
    for (tick, in_motion) in [(42, true), (720, false)] {
        let mut run = Run::new(&scenario).unwrap();
        (0..tick).for_each(|_| run.step());
        let crates = run.rows().filter(|row| row.0.starts_with("crate"));
        let moving = crates
            .filter(|row| row.1.motion.velocity_mps.norm() > 0.05)
            .count();
        assert!(
            if in_motion { moving >= 8 } else { moving == 0 },
            "{moving} move at {tick}"
        );
        let path = folder.path().join("push.farhold");
        fs::write(&path, run.snapshot().encode().unwrap()).unwrap();
        let mut child = Command::new(std::env::current_exe().unwrap());
        child
            .args(["--exact", "restore_does_not_change_the_future"])
            .env(CHILD, &path);
        assert!(child.output().unwrap().status.success());
        assert!(
            read(&folder, "push.hashes") == hashes(&mut run),
            "saved at {tick}"
        );
    }
}

#[test]
fn loaded_trace_repeats_the_unbroken_one() {
    let folder = folder();
    let report = tools(&folder, "run push.toml --trace whole.csv --json");
    let whole = read(&folder, "whole.csv");
    for (time_s, tick) in [("0", 0), ("0.7", 42), ("22", 1_320)] {
        tools(
            &folder,
            &format!("run push.toml --save-at {time_s} --save a.save --trace saving.csv"),
        );
        assert!(read(&folder, "saving.csv") == whole);
        assert_eq!(
            tools(
                &folder,
                "run push.toml --load a.save --trace rest.csv --json"
            ),
            report
        );
        let (rest, from) = (
            read(&folder, "rest.csv"),
            whole.find(&format!("\n{tick},")).unwrap(),
        );
        assert!(
            rest[rest.find('\n').unwrap()..] == whole[from..],
            "from {time_s} s"
        );
        let json: Value = serde_json::from_str(&tools(&folder, "inspect a.save --json")).unwrap();
        assert_eq!(
            (&json["tick"], &json["exact"]),
            (&tick.into(), &true.into())
        );
    }
    assert!(tools(&folder, "inspect a.save").contains("push, creative"));
    // The same scenario as an editor might leave it, and made longer.
    let text =
        read(&folder, "push.toml").replace("seconds = 22", "\u{feff}# Longer.\nseconds = 23.0");
    fs::write(
        folder.path().join("long.toml"),
        text.replace("900", "900.0").replace('\n', "\r\n"),
    )
    .unwrap();
    tools(&folder, "run long.toml --load a.save --save a.save");
    assert!(tools(&folder, "inspect a.save").contains("tick 1380"));
}

#[test]
fn bad_saves_and_times_exit_2_and_lose_nothing() {
    let folder = folder();
    tools(&folder, "run push.toml --save-at 2 --save a.save");
    let (good, text) = (
        fs::read(folder.path().join("a.save")).unwrap(),
        read(&folder, "push.toml"),
    );
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 4;
    for (name, bytes) in [
        ("cut.save", &good[..good.len() - 1]),
        ("flipped.save", &flipped),
        ("null.json", br#"{"time": null, "bodies": []}"#),
        (
            "other.toml",
            text.replace("walk = 2", "walk = 3").as_bytes(),
        ),
        (
            "stricter.toml",
            text.replace("min = 4", "min = 4.2").as_bytes(),
        ),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    for (line, cause) in [
        ("inspect cut.save", "cut.save: is cut off"),
        ("inspect flipped.save --json", "flipped.save: is damaged"),
        ("inspect null.json", "null.json: is not a Farhold save"),
        ("inspect gone.save", "gone.save: cannot be read"),
        ("replay a.save", "a.save: is not a Farhold replay"),
        (
            "run push.toml --load flipped.save",
            "flipped.save: is damaged",
        ),
        (
            "run other.toml --load a.save",
            "are not those of other.toml",
        ),
        ("run stricter.toml --load a.save", "too late for expect[0]"),
        (
            "run push.toml --save-at 22.1 --save a.save",
            "from 0 to 22 s",
        ),
        (
            "run push.toml --save-at -1 --save a.save",
            "--save-at: is -1",
        ),
        (
            "run push.toml --save-at nan --save a.save",
            "--save-at: is NaN",
        ),
        (
            "run push.toml --load a.save --save-at 1 --save b.save",
            "from 2 to 22 s",
        ),
        ("run push.toml --save-at 1", "--save"),
        (
            "run push.toml other.toml --save a.save",
            "is for one scenario",
        ),
        ("run push.toml --save push.toml", "cannot be written"),
        (
            "run push.toml --save-at 0 --save no/a.save",
            "cannot be written",
        ),
        (
            "run push.toml --load a.save --trace a.save",
            "cannot be written",
        ),
    ] {
        refused(&folder, line, cause);
    }
    assert!(fs::read(folder.path().join("a.save")).unwrap() == good);
    assert_eq!(read(&folder, "push.toml"), text);
}

#[test]
fn replay_agrees_on_every_tick_without_its_scenario() {
    let folder = folder();
    tools(
        &folder,
        "run push.toml --save-at 0.7 --save a.save --record whole.replay",
    );
    tools(&folder, "run push.toml --load a.save --record rest.replay");
    fs::remove_file(folder.path().join("push.toml")).unwrap();
    let [whole, rest] = ["whole", "rest"].map(|name| {
        let report = tools(&folder, &format!("replay {name}.replay --json --threads 1"));
        serde_json::from_str::<Value>(&report).unwrap()
    });
    assert_eq!(
        (&whole["first_tick"], &rest["first_tick"]),
        (&0.into(), &42.into())
    );
    assert_eq!(
        (&whole["tick"], &whole["hash"]),
        (&1_320.into(), &rest["hash"])
    );
    assert!(tools(&folder, "replay whole.replay").starts_with("ok: ticks 0 to 1320 agree"));
}
