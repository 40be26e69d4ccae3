//! Layout files: real vehicles against their known envelopes, and files with faults.

use std::fs;
use std::path::Path;

use farhold_physics::thrust::Allocator;
use farhold_tools::baseline::Descent;
use farhold_world::input::Source;
use farhold_world::layout::Layout;
use nalgebra::Vector3;
use serde_json::Value;

use super::hulls::{axes, gap, scale};

fn folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn every_layout_has_its_known_envelope() {
    let known = fs::read_to_string(folder().join("envelopes.json")).unwrap();
    let known: Value = serde_json::from_str(&known).unwrap();
    let files: Vec<_> = fs::read_dir(folder().join("layouts")).unwrap().collect();
    assert_eq!(files.len(), known.as_object().unwrap().len());
    for file in files {
        let path = file.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let allocator = Allocator::new(&Layout::read(&path).unwrap().rig, &[]);
        for (place, (_, limit)) in axes(&allocator).enumerate() {
            let kind = ["force", "torque"][place / 3 % 2];
            let key = format!("{}{}", ["+", "-"][place / 6], ["x", "y", "z"][place % 3]);
            let truth = known[name][kind][&key].as_f64().unwrap();
            assert!(
                (limit - truth).abs() <= 1e-6 * truth,
                "{name} {kind} {key}: {limit} for {truth}"
            );
        }
    }
}

#[test]
fn the_baseline_comes_close_on_an_easy_hull() {
    let rig = Layout::read(&folder().join("layouts/basilisk_12.json"))
        .unwrap()
        .rig;
    let (rough, exact) = (
        Descent::new(&rig).envelope(),
        *Allocator::new(&rig, &[]).envelope(),
    );
    assert!(gap(rough.positive, exact.positive) < 0.01 * scale(&rig));
    assert!(gap(rough.negative, exact.negative) < 0.01 * scale(&rig));
}

#[test]
fn only_thrusters_are_required() {
    let text =
        r#"{"thrusters": [{"position": [1, 0, 2], "direction": [0, 0, -7], "max_force": 40}]}"#;
    let layout = Layout::parse(&Source::new("ships/tug.json", text)).unwrap();
    assert_eq!((layout.name.as_str(), layout.mass_kg), ("tug", None));
    assert_eq!(layout.size_m, Vector3::repeat(2.0));
    assert_eq!(layout.rig.thrusters[0].direction, -Vector3::z_axis());
}

#[test]
fn a_layout_past_its_limits_is_refused() {
    let one = r#"{"position": [0, 0, 0], "direction": [1, 0, 0], "max_force": 1}"#;
    let many = |count| format!(r#"{{"thrusters": [{}]}}"#, vec![one; count].join(","));
    assert!(Layout::parse(&Source::new("tug.json", &many(10_000))).is_ok());
    for (text, fault) in [
        (many(10_001).as_str(), "thrusters: has 10001 entries"),
        (r#"{"thrusters": [], "mass": 0}"#, "mass: is 0"),
        (
            r#"{"thrusters": [], "inertia": [1, -2, 1]}"#,
            "inertia[1]: is -2",
        ),
        (r#"{"thrusters": [], "size": [1, 1, 0]}"#, "size[2]: is 0"),
        (r#"{"wheels": []}"#, "missing key `thrusters`"),
    ] {
        let error = Layout::parse(&Source::new("tug.json", text))
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("tug.json") && error.contains(fault),
            "{error}"
        );
    }
}
