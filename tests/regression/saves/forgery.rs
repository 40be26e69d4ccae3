//! Saves whose checksums are right, and whose contents are not.

use farhold_world::input::Source;
use farhold_world::layout::Layout;
use farhold_world::save::{Container, Fault, Kind};
use farhold_world::scenario::{Run, Scenario, Summary};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::state::saved;

/// One of each sort of thing, in a world that is quick to make.
fn small_save() -> Container {
    let text = "seconds = 1
        site = { kind = 'deck', survival = true }
        box = [{ centre = [0, -1, 0], size = [90, 2, 90] }, { name = 'a', centre = [9, 1, 0], size = [1, 1, 1], mass = 5 }]
        ball = [{ name = 'b', centre = [11, 1, 0], radius = 0.5, mass = 5 }]
        joint = [{ between = ['a', 'b'], at = [10, 1, 0], kind = 'ball' }]
        ship = [{ name = 'tug', blueprint = 'blueprints/tug.toml', position = [0, 9, 0] }]
        character = [{ name = 'ada', position = [5, 0, 5] }, { name = 'bo', seat = 'tug' }]";
    let mut run = Run::new(&Scenario::parse(&Source::new("small.toml", text)).unwrap()).unwrap();
    (0..5).for_each(|_| run.step());
    saved(&run)
}

fn changed(save: &Container, part: &str, change: impl FnOnce(&mut Vec<u8>)) -> Container {
    let (mut save, mut bytes) = (save.clone(), save.require(part).unwrap());
    change(&mut bytes);
    save.put(part, &bytes);
    Container::decode(Kind::Save, &save.encode().unwrap()).unwrap()
}

#[test]
fn forged_part_is_refused_or_plays() {
    let save = small_save();
    let refused = (0..1_500).into_par_iter().filter(|&seed| {
        let mut rng = Pcg64::seed_from_u64(seed);
        let part = if seed % 20 == 0 { "scenario" } else { "owned" };
        let forged = changed(&save, part, |bytes| {
            let at = rng.random_range(0..bytes.len());
            match rng.random_range(0..8) {
                0 => bytes.truncate(at),
                1 => bytes[at..].iter_mut().take(8).for_each(|byte| *byte = 0xff),
                2..5 => bytes[at] = rng.random(),
                _ => bytes[at] ^= 1 << rng.random_range(0..8),
            }
        });
        let played = std::panic::catch_unwind(|| {
            Run::load(&forged).map(|mut run| (0..3).for_each(|_| run.step()))
        });
        played.unwrap_or_else(|_| panic!("seed {seed}")).is_err()
    });
    assert!((300..1_400).contains(&refused.count()));
}

#[test]
fn exact_part_of_another_build_or_with_any_change_is_passed_over() {
    let save = small_save();
    let rebuilt = Run::rebuild(&save).unwrap().world().state_hash();
    assert_ne!(Run::load(&save).unwrap().world().state_hash(), rebuilt);
    for at in (0..save.require("exact").unwrap().len()).step_by(997) {
        let other = changed(&save, "exact", |bytes| bytes[at] ^= 1);
        assert!(!Run::loads_exactly(&other));
        assert_eq!(Run::load(&other).unwrap().world().state_hash(), rebuilt);
    }
}

#[test]
fn unknown_version_is_refused_with_its_cause() {
    let save = small_save();
    let refusal = |at: usize| {
        Run::load(&changed(&save, "owned", |bytes| bytes[at] = 9))
            .err()
            .unwrap()
    };
    assert_eq!(refusal(0), Fault::Newer("game state version 9".to_owned()));
    assert!(
        refusal(4)
            .to_string()
            .starts_with("stands on terrain version 9")
    );
}

#[test]
fn null_in_a_float_field_is_a_clear_error() {
    let nulled = changed(&small_save(), "summary", |bytes| {
        let mut summary: serde_json::Value = serde_json::from_slice(bytes).unwrap();
        summary["time"] = serde_json::Value::Null;
        *bytes = serde_json::to_vec(&summary).unwrap();
    });
    let error = Summary::read(&nulled).unwrap_err().to_string();
    assert!(error.contains("time: invalid type: null"), "{error}");

    let text =
        r#"{"thrusters": [{"position": [0, null, 0], "direction": [0, 1, 0], "max_force": 1}]}"#;
    let error = Layout::parse(&Source::new("tug.json", text))
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("thrusters[0].position[1]: invalid type: null, expected a number"),
        "{error}"
    );
    let as_a_save = Container::decode(Kind::Save, text.as_bytes());
    assert_eq!(as_a_save, Err(Fault::NotA(Kind::Save)));
}
