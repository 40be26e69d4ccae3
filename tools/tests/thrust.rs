//! The `envelope` and `allocate` commands, run as a user runs them.

use std::fs;
use std::process::{Command, Output};

use approx::assert_abs_diff_eq;
use serde_json::Value;
use tempfile::TempDir;

/// Two engines either side of the centre of mass, and a wheel.
const TUG: &str = r#"{
  "name": "tug <&> \u0007", "mass": 500, "inertia": [100, 100, 100],
  "thrusters": [
    {"position": [1, 0, 0], "direction": [0, 0, -1], "max_force": 1000},
    {"position": [-3, 0, 0], "direction": [0, 0, -1], "max_force": 1000}
  ],
  "wheels": [{"axis": [0, 1, 0], "max_torque": 200}]
}"#;

struct Desk(TempDir);

impl Desk {
    fn with(layout: &str, demands: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("tug.json"), layout).unwrap();
        fs::write(folder.path().join("demands.json"), demands).unwrap();
        Self(folder)
    }

    fn run(&self, line: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_farhold-tools"));
        command
            .current_dir(&self.0)
            .args(line.split(' '))
            .output()
            .unwrap()
    }

    fn text(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    fn refuses(&self, line: &str, words: &[&str]) {
        let output = self.run(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(
            (output.status.code(), output.stdout.len()),
            (Some(2), 0),
            "{message}"
        );
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

fn near(value: &Value, truth: f64) {
    assert_abs_diff_eq!(value.as_f64().unwrap(), truth, epsilon = 1e-6);
}

#[test]
fn envelope_prints_json_with_or_without_thrusters() {
    let desk = Desk::with(&format!("\u{feff}{}", TUG.replace('\n', "\r\n")), "");
    let whole = desk.json("envelope tug.json");
    near(&whole["force"]["-z"], 1400.0);
    near(&whole["force"]["+z"], 0.0);
    near(&whole["torque"]["-y"], 200.0);
    near(
        &desk.json("envelope tug.json --without 1")["force"]["-z"],
        200.0,
    );
    near(
        &desk.json("envelope tug.json --without 0,1")["force"]["-z"],
        0.0,
    );
    desk.refuses(
        "envelope tug.json --without 2",
        &["tug.json", "no thruster 2"],
    );
}

#[test]
fn the_table_gives_accelerations_and_says_what_limits_an_axis() {
    let table = Desk::with(TUG, "").text("envelope tug.json");
    let row = |axis| table.lines().find(|line| line.starts_with(axis)).unwrap();
    assert!(row("force -z").contains("2.8 m/s²"), "{table}");
    assert!(
        row("force -z").contains("too little cancels its torque -y"),
        "{table}"
    );
    assert!(
        row("force +x").contains("nothing pushes this way"),
        "{table}"
    );
}

#[test]
fn a_blueprint_has_an_envelope() {
    let lander = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../world/content/blueprints/lander.toml"
    );
    let desk = Desk::with("", "");
    fs::copy(lander, desk.0.path().join("ship.toml")).unwrap();
    let envelope = desk.json("envelope ship.toml");
    assert!(envelope["force"]["+y"].as_f64().unwrap() > 0.0);
    assert_eq!(envelope, desk.json("envelope lander"));
}

#[test]
fn failures_are_ranked_by_what_they_cost() {
    let report = Desk::with(TUG, "").json("envelope tug.json --failures --time");
    let failures = report["failures"].as_array().unwrap();
    let order: Vec<String> = failures
        .iter()
        .map(|failure| failure["lost"].to_string())
        .collect();
    assert_eq!(order, ["[0,1]", "[0]", "[1]"]);
    assert_eq!(failures[0]["dead_axes"][0], "force -z");
    near(&failures[2]["worst_loss"], 1.0 - 200.0 / 1400.0);
    assert!(report["time"]["bisection_error"].as_f64().unwrap() < 0.1);
}

#[test]
fn the_plot_keeps_a_name_as_text_and_spares_the_input() {
    for layout in [TUG, r#"{"name": "tug <&>", "thrusters": []}"#] {
        let desk = Desk::with(layout, "");
        desk.text("envelope tug.json --svg tug.svg --failures");
        let svg = fs::read_to_string(desk.0.path().join("tug.svg")).unwrap();
        assert!(
            svg.contains("tug &lt;&amp;&gt;") && !svg.contains(['\u{7}']) && !svg.contains("NaN")
        );
        assert_eq!(svg.matches(" plane").count(), 3);
        desk.refuses("envelope tug.json --svg ./tug.json", &["own file"]);
        desk.refuses(
            "envelope tug.json --svg nowhere/tug.svg",
            &["nowhere/tug.svg"],
        );
    }
}

#[test]
fn allocate_clamps_and_then_serves_torque_first() {
    let demands = r#"[{"force": [0, 0, -1e300], "torque": [5, 200, 0]}, {"force": [0, 0, 0]}]"#;
    let desk = Desk::with(TUG, demands);
    let answers = desk.json("allocate tug.json --demands demands.json");
    near(&answers[0]["torque"][1], 200.0);
    near(&answers[0]["force"][2], -4000.0 / 3.0);
    near(&answers[0]["throttles"][1], 1.0 / 3.0);
    near(&answers[0]["wheels"][0], 1.0);
    near(&answers[1]["throttles"][0], 0.0);
    assert!(
        desk.text("allocate tug.json --demands demands.json")
            .contains("1: 33.3%")
    );
    let none = Desk::with(TUG, "[]").json("allocate tug.json --demands demands.json");
    assert_eq!(none, Value::Array(Vec::new()));
}

#[test]
fn a_bad_layout_exits_2_naming_file_place_and_cause() {
    for (layout, words) in [
        (
            TUG.replacen("1000", "-40", 1),
            ["tug.json:4", "thrusters[0].max_force", "-40"],
        ),
        (
            TUG.replacen("0, 0, -1", "0, 0, 0", 1),
            ["tug.json:4", "thrusters[0].direction", "zero"],
        ),
        (
            TUG.replace("max_torque", "max_torqe"),
            ["tug.json:7", "max_torqe", "`max_torque`"],
        ),
        (
            TUG[..150].to_owned(),
            ["tug.json:4", "thrusters", "cut off"],
        ),
    ] {
        let desk = Desk::with(&layout, "[]");
        desk.refuses("envelope tug.json --json", &words);
        desk.refuses("allocate tug.json --demands demands.json", &words);
    }
    Desk::with(TUG, "").refuses("envelope lost.json", &["lost.json", "cannot be read"]);
}

#[test]
fn bad_demands_exit_2_before_any_output() {
    for (demands, words) in [
        (r#"[{}, {"force": [1, 2]}]"#, ["demands.json", "[1].force"]),
        (r#"[{"torqe": [1, 2, 3]}]"#, ["demands.json:1", "`torque`"]),
    ] {
        Desk::with(TUG, demands).refuses("allocate tug.json --demands demands.json --json", &words);
    }
}
