//! Every scenario file, seeded variations of them, and the format itself.

mod families;
mod format;
mod refusals;

use std::path::Path;

use farhold_world::input::{InputError, Source};
use farhold_world::scenario::{Run, Scenario};
use rayon::prelude::*;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios");

/// Reads `text` as if it were `made.toml` in the scenario folder.
fn parse(text: &str) -> Result<Scenario, InputError> {
    Scenario::parse(&Source::new(format!("{FOLDER}/made.toml"), text))
}

fn start(text: &str) -> Run {
    let run = parse(text).and_then(|scenario| Run::new(&scenario));
    run.unwrap_or_else(|error| panic!("{error}"))
}

/// All that is wrong with a scenario, from its text to its last tick.
fn faults(scenario: Result<Scenario, InputError>) -> Vec<String> {
    let mut run = match scenario.and_then(|scenario| Run::new(&scenario)) {
        Ok(run) => run,
        Err(error) => return vec![error.to_string()],
    };
    run.finish();
    let mut faults = run.failures();
    assert_eq!(run.passed(), faults.is_empty());
    if !run.passed() {
        faults.extend(
            run.notices()
                .iter()
                .filter(|it| !it.fault)
                .map(ToString::to_string),
        );
    }
    faults
}

#[test]
fn every_scenario_file_passes() {
    let files = Scenario::files_in(Path::new(FOLDER)).unwrap();
    let each = files.par_iter().with_max_len(1);
    let faults: Vec<_> = each.flat_map(|file| faults(Scenario::read(file))).collect();
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn every_built_in_scenario_passes() {
    let faults: Vec<_> = Scenario::builtins()
        .flat_map(|name| faults(Scenario::builtin(name)))
        .collect();
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn new_game_stands_still_on_any_seed() {
    for seed in [0, 2, 77, u64::MAX] {
        let scenario = Scenario::builtin("start").unwrap().with_seed(seed);
        let mut run = Run::new(&scenario.with_survival(false)).unwrap();
        assert_eq!(run.world().cosmos().seed(), seed);
        assert_eq!(run.player(), run.find("player"));
        run.assert_passes();
    }
}

#[test]
fn every_whole_file_in_the_manual_passes() {
    let manual = include_str!("../../../docs/scenarios.md");
    let blocks = manual
        .split("```toml")
        .skip(1)
        .filter_map(|rest| rest.split("```").next());
    let files: Vec<_> = blocks.filter(|block| block.contains("seconds =")).collect();
    assert!(!files.is_empty());
    for text in files {
        start(text).assert_passes();
    }
}
