//! `farhold-tools run` and `soak`, as a user or a script meets them.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const FALL: &str = "seconds = 1
[[ball]]
name = 'apple'
centre = [0.1, 10, 0]
radius = 0.05
mass = 0.1
[[expect]]
who = 'apple'
value = 'y'
during = [0, 1]
min = 5
";

struct Folder(TempDir);

struct Said {
    code: i32,
    out: String,
    error: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            let path = folder.0.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    fn tools(&self, line: &str) -> Said {
        let output = Command::new(env!("CARGO_BIN_EXE_farhold-tools"))
            .args(line.split(' '))
            .current_dir(self.0.path())
            .output()
            .unwrap();
        Said {
            code: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            error: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The trace of `file`, which must pass.
    fn trace(&self, file: &str, threads: u32) -> String {
        let said = self.tools(&format!("run {file} --trace out.csv --threads {threads}"));
        assert_eq!(said.code, 0, "{}{}", said.out, said.error);
        self.read("out.csv")
    }
}

fn too_high() -> String {
    FALL.replace("min = 5", "min = 9")
}

/// Twelve yards on a turning planet, each with a falling pile, a walker and a ship that flies off.
fn busy(offset: &str) -> String {
    let mut text = format!("seconds = 4\n[site]\nkind = 'planet'\nday = 3600\noffset = {offset}\n");
    for yard in 0..12 {
        let (x, z) = (yard % 4 * 6_000, yard / 4 * 6_000);
        for level in 0..5 {
            text += &format!(
                "[[box]]\nname = 'crate {yard}.{level}'\ncentre = [{x}.{level}, {}, {z}]\n\
                 on_ground = true\nsize = [1, 1, 1]\nmass = 20\nspin = [0, 40, 9]\n",
                f64::from(level) * 1.3
            );
        }
        text += &format!(
            "[[character]]\nname = 'ada {yard}'\nposition = [{x}, 0, {}]\non_ground = true\n\
             [[at]]\ntime = 0.5\nwho = 'ada {yard}'\nwalk = 4\n\
             [[ship]]\nname = 'ship {yard}'\nblueprint = 'lander'\nposition = [{x}, 40, {z}]\n\
             on_ground = true\nvelocity = [900, 100, 0]\n\
             [[at]]\ntime = 1\nwho = 'ship {yard}'\nlose_thruster = {yard}\n",
            z + 4
        );
    }
    text
}

#[test]
fn trace_has_a_row_per_tick_at_full_precision() {
    let trace = Folder::with(&[("fall.toml", FALL)]).trace("fall.toml", 1);
    let rows: Vec<_> = trace.lines().collect();
    assert_eq!(
        rows[0],
        "tick,time,name,x,y,z,vx,vy,vz,spin,altitude,grounded,region"
    );
    assert_eq!(rows.len(), 62);
    assert!(rows[1].starts_with("0,0.0,apple,0.1,10.0,0.0,0.0,0.0,0.0,0.0,10.0,0,"));
    assert!(rows[2].starts_with("1,0.016666666666666666,apple,"));
    let y_m: f64 = rows[61].split(',').nth(4).unwrap().parse().unwrap();
    assert!((y_m - (10.0 - 0.5 * 9.81)).abs() < 1e-12, "{y_m}");
}

#[test]
fn trace_is_the_same_on_any_threads_and_at_any_offset() {
    let (near, far) = (
        busy("[0, 0, 0]"),
        busy("[1.496e11, -5e10, 21428571428.57143]"),
    );
    let folder = Folder::with(&[("near.toml", &near), ("far.toml", &far)]);
    let first = folder.trace("near.toml", 1);
    let last_rows = first.lines().filter(|row| row.starts_with("240,"));
    let regions: std::collections::BTreeSet<_> =
        last_rows.map(|row| row.rsplit(',').next()).collect();
    assert!(regions.len() >= 12, "only {} regions", regions.len());
    for (file, threads) in [("near.toml", 2), ("near.toml", 5), ("far.toml", 2)] {
        let trace = folder.trace(file, threads);
        let differing = first.lines().zip(trace.lines()).find(|(a, b)| a != b);
        assert_eq!(differing, None, "{file} on {threads} threads");
        assert_eq!(first.len(), trace.len());
    }
}

#[test]
fn failure_exits_1_with_its_tick_and_value() {
    let folder = Folder::with(&[("a/fall.toml", FALL), ("a/b/high.toml", &too_high())]);
    let said = folder.tools("run a");
    assert_eq!((said.code, said.error.as_str()), (1, ""));
    // 10 − ½·9.81·t² first goes under 9 on tick 28.
    assert!(
        said.out.contains("high.toml:7:1: expect[0]: apple y"),
        "{}",
        said.out
    );
    assert!(said.out.contains("was 8.9318 at tick 28"), "{}", said.out);
    assert!(said.out.contains("1 passed, 1 failed"));

    let json: Value = serde_json::from_str(&folder.tools("run a --json").out).unwrap();
    assert_eq!((&json["passed"], &json["failed"]), (&1.into(), &1.into()));
    let high = &json["scenarios"][0];
    assert_eq!(
        (&high["name"], &high["status"]),
        (&"high".into(), &"failed".into())
    );
    assert_eq!(high["expectations"][0]["failure"]["tick"], 28);
}

#[test]
fn bad_input_exits_2_and_hides_no_other_result() {
    let typo = FALL.replace("radius", "raduis");
    let folder = Folder::with(&[
        ("fall.toml", FALL),
        ("typo.toml", &typo),
        ("empty/.keep", ""),
    ]);
    for (line, cause) in [
        (
            "run typo.toml",
            "typo.toml:5:1: ball[0].raduis: unknown key",
        ),
        ("run gone.toml", "gone.toml: cannot be read"),
        ("run strat", "did you mean `start`?"),
        ("run empty", "empty: holds no scenario"),
        ("run fall.toml --threads 0", "--threads"),
        (
            "run fall.toml --trace no/folder.csv",
            "folder.csv: cannot be written",
        ),
        (
            "run fall.toml --trace typo.toml",
            "typo.toml: cannot be written",
        ),
        ("run fall.toml --trace out --svg out", "writes it already"),
        ("run . --trace one.csv", "name a folder"),
        ("soak --ticks 0", "--ticks"),
    ] {
        let said = folder.tools(line);
        assert_eq!((said.code, said.out.as_str()), (2, ""), "{line}");
        assert!(said.error.contains(cause), "{line}: {}", said.error);
    }
    let said = folder.tools("run typo.toml --json");
    let json: Value = serde_json::from_str(&said.out).unwrap();
    assert_eq!((said.code, &json["bad_input"]), (2, &1.into()));
    assert!(
        said.error
            .contains(json["scenarios"][0]["error"].as_str().unwrap())
    );
    let said = folder.tools("run . --junit out.xml");
    assert_eq!(said.code, 2);
    assert!(said.out.contains("1 passed, 0 failed, 1 with bad input"));
    assert!(
        folder
            .read("out.xml")
            .contains(r#"tests="2" failures="0" errors="1""#)
    );
}

#[test]
fn names_stay_text_in_every_output() {
    let text = too_high().replace("apple", "=<b>&\"x\",y");
    let folder = Folder::with(&[("odd.toml", &format!("name = '../<i>&'\n{text}"))]);
    assert_eq!(
        folder
            .tools("run odd.toml --trace out/ --svg out/ --junit j.xml")
            .code,
        1
    );
    assert!(folder.read("out/odd.csv").contains(r#","'=<b>&""x"",y","#));
    for file in ["out/odd.svg", "j.xml"] {
        let text = folder.read(file);
        assert!(
            text.contains("&lt;b&gt;&amp;") && text.contains("&lt;i&gt;&amp;"),
            "{file}"
        );
        assert!(!text.contains("<b>") && !text.contains("<i>"), "{file}");
        assert!(text.contains("was 8.9318 at tick 28"), "{file}");
    }
}

#[test]
fn folder_run_skips_blueprints_and_keeps_like_names_apart() {
    let lander =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../world/content/blueprints/lander.toml");
    let flight =
        "seconds = 1\nship = [{ name = 's', blueprint = 'own.toml', position = [0, 0, 0] }]";
    let folder = Folder::with(&[
        ("in/a/x.toml", FALL),
        ("in/b/x.toml", flight),
        ("in/b/own.toml", &fs::read_to_string(lander).unwrap()),
    ]);
    let said = folder.tools("run in in/a/x.toml --trace traces");
    assert!(
        said.out.contains("2 passed, 0 failed in"),
        "{}{}",
        said.out,
        said.error
    );
    assert!(folder.read("traces/x.csv").contains(",apple,"));
    assert!(folder.read("traces/x-2.csv").contains(",s,"));
}

#[test]
fn short_soak_breaks_nothing() {
    let said = Folder::with(&[]).tools("soak --ticks 14400 --json");
    assert_eq!(said.code, 0, "{}{}", said.out, said.error);
    let json: Value = serde_json::from_str(&said.out).unwrap();
    assert_eq!(json["episodes"], 12);
    assert!(json["ticks"].as_u64().unwrap() >= 14_400);
    for deed in ["refits", "shots", "gains of items", "raids", "joins"] {
        assert!(json["deeds"][deed].as_u64() > Some(0), "{deed}: {json}");
    }
}

#[test]
fn soak_game_repeats_on_any_number_of_threads() {
    let play = |threads| {
        let flags = format!("--kind game --game-seconds 50 --seed 77 --threads {threads}");
        Folder::with(&[])
            .tools(&format!("soak --ticks 1 --json {flags}"))
            .out
    };
    let first = play(1);
    assert!(
        first.contains("\"loads\"") && first.contains("\"joins\""),
        "{first}"
    );
    assert_eq!(first, play(2));
}

#[test]
fn soak_episode_is_a_scenario_file_fixed_by_its_seed() {
    let show = |seed| {
        Folder::with(&[])
            .tools(&format!("soak --show --seed {seed}"))
            .out
    };
    assert_eq!(show(3), show(3));
    assert_ne!(show(3), show(9));
    let folder = Folder::with(&[("episode.toml", &show(3))]);
    assert!(
        folder
            .trace("episode.toml", 2)
            .contains("\n1200,20.0,ship_0,")
    );
}

#[test]
fn no_output_overwrites_a_layout_that_the_scenario_reads() {
    let layout = r#"{"mass": 9, "inertia": [1, 1, 1], "thrusters": [{"position": [0, 0, 0], "direction": [0, 1, 0], "max_force": 5}]}"#;
    let text =
        "seconds = 0.1\nship = [{ name = 'tug', layout = 'tug.json', position = [0, 9, 0] }]";
    let folder = Folder::with(&[("fly.toml", text), ("tug.json", layout)]);
    for flag in ["--save", "--record", "--trace", "--junit"] {
        let said = folder.tools(&format!("run fly.toml {flag} ./tug.json"));
        assert!(
            said.code == 2 && said.error.contains("reads or writes it already"),
            "{}",
            said.error
        );
    }
    assert_eq!(
        fs::read_to_string(folder.0.path().join("tug.json")).unwrap(),
        layout
    );
}

#[test]
fn mods_are_checked_listed_and_played_with() {
    let jam = "item.jam = { title = 'Jam', mass = 2, stack = 5 }
        recipe.jam = { at = ['hand'], takes = { berries = 3 }, makes = { jam = 1 }, seconds = 1 }";
    let text =
        "seconds = 0.1\ncharacter = [{ name = 'ada', position = [0, 0, 0], holds = { jam = 3 } }]
        expect = [{ who = 'ada', value = 'cargo', time = 0, min = 6, max = 6 }]";
    let folder = Folder::with(&[
        ("mods/jam.toml", jam),
        ("bad/jam.toml", "item.jam.mass = 1"),
        ("eat.toml", text),
    ]);
    assert!(
        folder
            .tools("content mods")
            .out
            .contains("1 from 3 berries by hand")
    );
    let codes = [
        "content bad",
        "content none",
        "run eat.toml",
        "run eat.toml --mods mods",
    ];
    assert_eq!(codes.map(|line| folder.tools(line).code), [2, 2, 2, 0]);
}

#[test]
fn every_shell_is_told_of_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let said = Folder::with(&[]).tools(&format!("completions {shell}"));
        assert!(said.code == 0 && said.out.contains("envelope"), "{shell}");
    }
}
