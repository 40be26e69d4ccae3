//! `farhold-tools siege`, as a user or a script meets it.

use std::process::{Command, Output};

use serde_json::Value;

const SIEGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/scenarios/siege.toml");

fn siege(arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_farhold-tools"));
    command.arg("siege").args(arguments).output().unwrap()
}

#[test]
fn siege_is_reported_and_plotted() {
    let folder = tempfile::tempdir().unwrap();
    let plot = folder.path().join("siege.svg");
    let said = siege(&[
        SIEGE,
        "--seconds",
        "12",
        "--json",
        "--plot",
        plot.to_str().unwrap(),
    ]);
    assert_eq!(said.status.code(), Some(0));
    let report: Value = serde_json::from_slice(&said.stdout).unwrap();
    let seconds = report["seconds"].as_array().unwrap();
    let kills: f64 = seconds.iter().map(|it| it["kills"].as_f64().unwrap()).sum();
    assert!(seconds.len() == 12 && kills > 20.0);
    assert_eq!(report["kills_per_second"], kills / 12.0);
    let mut ranks = report["ranks"].as_array().unwrap().iter();
    let swarmers = ranks.find(|it| it["kind"] == "swarmer").unwrap();
    assert!(swarmers["claimed"][0].as_u64().unwrap() > 10);
    assert!(
        std::fs::read_to_string(plot)
            .unwrap()
            .matches("<circle")
            .count()
            > 900
    );
}

#[test]
fn file_with_no_crowd_and_a_plot_that_would_overwrite_it_are_refused() {
    let stairs = SIEGE.replace("siege.toml", "stairs_20cm.toml");
    for (arguments, cause) in [
        (&[stairs.as_str()][..], "has no [[host]]"),
        (&[SIEGE, "--plot", SIEGE], "must end in .svg"),
    ] {
        let said = siege(arguments);
        assert_eq!(said.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&said.stderr).contains(cause));
    }
}
