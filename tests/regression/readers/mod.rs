//! Every reader of a file that people edit is given spoilt copies of real files. It refuses each one
//! by name, or else what it gives can be used. `FARHOLD_FUZZ_SEEDS` tries more.

mod slips;

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use farhold_physics::thrust::Allocator;
use farhold_world::content::Content;
use farhold_world::grid::{Blueprint, Hull};
use farhold_world::input::{InputError, Source};
use farhold_world::layout::Layout;
use farhold_world::scenario::{Run, Scenario};
use rand::SeedableRng;
use rand_pcg::Pcg64;
use rayon::prelude::*;

/// The files in `folders` whose names end so.
fn samples(folders: &[&str], ending: &str) -> Vec<Source> {
    let entries = folders.iter().flat_map(|it| fs::read_dir(it).unwrap());
    let mut paths = Vec::from_iter(entries.map(|it| it.unwrap().path()));
    paths.retain(|it| it.extension().is_some_and(|it| it == ending));
    paths.sort();
    paths.iter().map(|it| Source::read(it).unwrap()).collect()
}

fn fuzz(samples: &[Source], usual: u64, read: impl Fn(&Source) -> Result<(), InputError> + Sync) {
    let seeds = std::env::var("FARHOLD_FUZZ_SEEDS").map_or(usual, |it| it.parse().unwrap());
    let is_refused = |seed: u64| {
        let sample = &samples[seed as usize % samples.len()];
        let text = slips::spoil(sample.text(), &mut Pcg64::seed_from_u64(seed));
        let check = || {
            let refusal = read(&Source::new(sample.name(), &text)).err()?.to_string();
            let is_named = [".toml", ".json", ".sbc"].map(|it| refusal.contains(it));
            assert!(is_named.contains(&true), "{refusal}");
            Some(())
        };
        let outcome = catch_unwind(AssertUnwindSafe(check));
        outcome.map(|it| it.is_some()).map_err(|_| {
            let is_new = |line: &&str| !sample.text().lines().any(|it| it == *line);
            let changed = Vec::from_iter(text.lines().filter(is_new));
            format!("seed {seed}, {}: {changed:?}", sample.name())
        })
    };
    let outcomes: Vec<_> = (0..seeds).into_par_iter().map(is_refused).collect();
    let broken = Vec::from_iter(outcomes.iter().filter_map(|it| it.clone().err()));
    assert!(broken.is_empty(), "{}", broken.join("\n"));
    assert!(outcomes.contains(&Ok(true)) && outcomes.contains(&Ok(false)));
}

/// Plays the first ticks, after which the game must be fit to save, unless it is past a limit of saves.
fn play(scenario: &Scenario) -> Result<(), InputError> {
    let mut run = Run::new(scenario)?;
    (0..4).for_each(|_| run.step());
    if let Err(fault) = run.snapshot().pack() {
        assert!(fault.to_string().contains("over the limit"), "{fault}");
    }
    Ok(())
}

fn build(blueprint: &Blueprint) {
    let again = Blueprint::parse(&Source::new("again.toml", &blueprint.to_toml())).unwrap();
    assert_eq!(again.blocks().len(), blueprint.blocks().len());
    assert!(Hull::new(blueprint).mass(1.0).kg > 0.0);
}

#[test]
fn spoilt_scenario_is_refused_or_plays() {
    let samples = samples(&["scenarios"], "toml");
    fuzz(&samples, 200, |it| play(&Scenario::parse(it)?));
}

#[test]
fn spoilt_layout_is_refused_or_has_an_envelope() {
    fuzz(&samples(&["layouts"], "json"), 1_000, |source| {
        let allocator = Allocator::new(&Layout::parse(source)?.rig, &[]);
        let limits = serde_json::to_string(allocator.envelope()).unwrap();
        assert!(!limits.contains("null"), "{limits}");
        Ok(())
    });
}

#[test]
fn spoilt_blueprint_is_refused_or_builds() {
    let samples = samples(&["blueprints", "../world/content/blueprints"], "toml");
    fuzz(&samples, 300, |it| {
        Blueprint::parse(it).map(|it| build(&it))
    });
}

#[test]
fn spoilt_space_engineers_ship_is_refused_or_builds() {
    fuzz(&samples(&["blueprints"], "sbc"), 500, |source| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("bp.sbc"), source.text()).unwrap();
        Blueprint::read(folder.path()).map(|it| build(&it))
    });
}

#[test]
fn spoilt_mod_is_refused_or_plays() {
    // The game's own tables are mods that change nothing.
    let mut samples = samples(&["../world/content"], "toml");
    samples.retain(|it| Content::modded(std::slice::from_ref(it)).is_ok());
    assert!(samples.len() >= 10);
    let scenario = Scenario::read(Path::new("scenarios/chasers_break_into_a_hut.toml")).unwrap();
    fuzz(&samples, 100, |source| {
        let content = Content::modded(std::slice::from_ref(source))?;
        play(&scenario.clone().with_content(content))
    });
}
