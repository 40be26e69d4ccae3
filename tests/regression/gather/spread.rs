//! Where deposits lie, over many seeds.

use farhold_physics::rigid::Shape;
use farhold_world::cosmos::DrifterKind;
use farhold_world::sim::{Deposit, Deposits, Host, Taken};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

const SEEDS: u64 = 40;

fn within(deposits: &Deposits, host: Host, at_m: &Vector3<f64>, radius_m: f64) -> Vec<Deposit> {
    let mut found = Vec::new();
    deposits.near(host, at_m, radius_m, |it| found.push(it));
    found
}

/// The deposits within `radius_m` of the start, each with its place in the site.
fn round_start(world: &World, radius_m: f64) -> Vec<(Deposit, Vector3<f64>)> {
    let (body, site) = world.cosmos().site();
    let found = within(
        world.deposits(),
        Host::Ground(body),
        &site.position_m,
        radius_m,
    );
    let in_site = |it: Deposit| (it, site.relate(&Motion::at(it.foot_m)).position_m);
    found.into_iter().map(in_site).collect()
}

/// The steepest rise over run, and the least height over the sea, on the straight way from the start.
fn way_to(world: &World, deposit: &Deposit) -> (f64, f64) {
    let (body, site) = world.cosmos().site();
    let terrain = world.cosmos().terrain(body).unwrap();
    let steps = ((deposit.foot_m - site.position_m).norm() / 4.0).ceil();
    let height_m = |step: u32| {
        terrain.height_at(&(site.position_m).lerp(&deposit.foot_m, f64::from(step) / steps))
    };
    let heights_m: Vec<f64> = (0..=steps as u32).map(height_m).collect();
    let grades = heights_m.windows(2).map(|it| (it[1] - it[0]).abs() / 4.0);
    let lowest_m = heights_m.iter().copied().fold(f64::MAX, f64::min);
    (grades.fold(0.0, f64::max), lowest_m)
}

fn any_direction(random: &mut Pcg32) -> Vector3<f64> {
    Vector3::from_fn(|_, _| random.random_range(-1.0..1.0)).normalize()
}

#[test]
fn every_start_has_what_a_first_hold_needs_within_a_walk() {
    for seed in 0..SEEDS {
        let world = game(seed, true);
        let near = round_start(&world, 150.0);
        let walkable = |it: &Deposit| matches!(way_to(&world, it), (..0.5, 1.0..));
        for (kind, wanted) in [
            ("iron", 600),
            ("copper", 300),
            ("quartz", 300),
            ("ice", 300),
            ("bush", 40),
            ("reeds", 60),
        ] {
            let own = near
                .iter()
                .filter(|it| it.0.id.kind == key(kind) && walkable(&it.0));
            let units: u32 = own.map(|it| it.0.units).sum();
            assert!(units >= wanted, "seed {seed}: {units} of {kind}");
        }
        for kind in ["bush", "iron"] {
            let in_view = |at_m: &Vector3<f64>| {
                at_m.norm() < 25.0 && (at_m.x.atan2(-at_m.z).to_degrees() + 8.0).abs() < 42.0
            };
            let seen = near
                .iter()
                .any(|it| it.0.id.kind == key(kind) && in_view(&it.1));
            assert!(seen, "seed {seed}: no {kind} is in the opening view");
        }
        for (deposit, at_m) in &near {
            let gap_m = (at_m - v(-4.0, 0.0, -16.0)).norm() - deposit.radius_m;
            assert!(
                gap_m > 6.0,
                "seed {seed}: {:?} is under the lander",
                deposit.id
            );
        }
    }
}

#[test]
fn titanium_is_a_drive_away() {
    for seed in 0..SEEDS {
        let world = game(seed, true);
        let mut found = round_start(&world, 1_200.0);
        found.retain(|it| it.0.id.kind == key("titanium"));
        found.sort_by(|a, b| a.1.norm().total_cmp(&b.1.norm()));
        assert!(found.len() >= 3 && found[0].1.norm() > 700.0, "seed {seed}");
        let (grade, lowest_m) = way_to(&world, &found[0].0);
        assert!(
            grade < 0.4 && lowest_m > 0.5,
            "seed {seed}: {grade}, {lowest_m} m"
        );
    }
}

#[test]
fn moon_ore_is_near_any_landing_and_nowhere_else() {
    for seed in 0..8 {
        let (world, mut random) = (game(seed, true), Pcg32::seed_from_u64(seed));
        let moon = world.cosmos().find("moon").unwrap();
        let terrain = world.cosmos().terrain(moon).unwrap();
        for _ in 0..100 {
            let up = any_direction(&mut random);
            let at_m = up * (terrain.radius_m() + terrain.height_at(&up));
            let (ore, none) = (key("moon_ore"), Taken::default());
            let found = (world.deposits()).nearest(ore, Host::Ground(moon), &at_m, 150.0, 1, &none);
            assert_eq!(found.len(), 1, "seed {seed}, at {at_m}");
        }
        let at_home = round_start(&world, 1_500.0);
        let is_rare = |kind: Key| kind == key("moon_ore") || kind == key("platinum");
        assert!(!at_home.iter().any(|it| is_rare(it.0.id.kind)));
    }
}

#[test]
fn every_asteroid_has_platinum_and_ice_on_its_surface() {
    for seed in 0..8 {
        let world = game(seed, true);
        for (index, drifter) in (0..).zip(world.cosmos().drifters()) {
            let found = within(
                world.deposits(),
                Host::Asteroid(index),
                &Vector3::zeros(),
                1e3,
            );
            let DrifterKind::Asteroid(rock) = &drifter.kind else {
                assert_eq!(found, []);
                continue;
            };
            for kind in ["platinum", "ice"] {
                let has = found.iter().any(|it| it.id.kind == key(kind));
                assert!(has, "seed {seed}: no {kind} on {}", drifter.name);
            }
            let shape = Shape::solids(&rock.solids).unwrap();
            for deposit in found {
                assert!(shape.distance_m(&deposit.foot_m) < 0.01, "seed {seed}");
                assert!(shape.distance_m(&deposit.heart_m()) > 0.1, "seed {seed}");
            }
        }
    }
}

#[test]
fn nearest_agrees_with_a_full_list_and_an_id_finds_its_deposit() {
    let (world, mut random) = (game(3, true), Pcg32::seed_from_u64(0));
    let body = world.cosmos().site().0;
    let (host, terrain) = (Host::Ground(body), world.cosmos().terrain(body).unwrap());
    // The corners and edges of the cube, where one face's lattice meets another's.
    let seams = [
        v(1.0, 1.0, 1.0),
        v(-1.0, 1.0, -1.0),
        v(1.0, 0.0, 1.0),
        v(0.2, -1.0, 1.0),
    ];
    let ways = (0..16).map(|_| any_direction(&mut random));
    let mut compared = 0;
    for up in ways.chain(seams.map(|it| it.normalize())) {
        let at_m = up * (terrain.radius_m() + terrain.height_at(&up));
        let away_m = |it: &Deposit| (it.foot_m - at_m).norm();
        let mut all = within(world.deposits(), host, &at_m, 700.0);
        all.retain(|it| away_m(it) <= 500.0);
        all.sort_by(|a, b| away_m(a).total_cmp(&away_m(b)));
        for (kind, _) in world.content().deposits() {
            let own = all.iter().filter(|it| it.id.kind == kind).take(3);
            let found = (world.deposits()).nearest(kind, host, &at_m, 500.0, 3, &Taken::default());
            assert_eq!(found, own.copied().collect::<Vec<_>>());
            for deposit in found {
                assert_eq!(world.deposits().get(deposit.id), Some(deposit));
                compared += 1;
            }
        }
    }
    assert!(compared > 50, "{compared}");
}

#[test]
fn a_new_kind_moves_none_of_the_others() {
    let mut world = game(5, true);
    let before = round_start(&world, 600.0);
    let text = "[deposit.bog_iron]\ntitle = 'Bog iron'\nyields = 'iron_ore'\nhardness = 1\n\
        shape = 'knobs'\nradius = 1\nunits = [5, 9]\nspacing = { planet = 90 }";
    world.set_content(modded(text).unwrap());
    let (new, old): (Vec<_>, Vec<_>) =
        (round_start(&world, 600.0).into_iter()).partition(|it| it.0.id.kind == key("bog_iron"));
    assert!(new.len() > 20);
    assert_eq!(old, before);
}

#[test]
fn a_kind_that_lies_nowhere_or_is_out_of_range_is_refused() {
    for (text, fault) in [
        ("[deposit.moon_ore]\nspacing.moon = 0", "leaves it nowhere"),
        ("[deposit.iron]\nspacing.planet = 1", "spacing.planet"),
        ("[deposit.iron]\nspacing.mars = 100", "mars"),
        ("[deposit.iron]\nunits = [9, 3]", "units[1]"),
        (
            "[deposit.iron]\nsure = [{ count = 9999, range = [9, 20] }]",
            "sure[0].count",
        ),
        ("[tools]\nreach = 100", "tools.reach"),
    ] {
        let error = modded(text).unwrap_err().to_string();
        assert!(
            error.contains("mod.toml") && error.contains(fault),
            "{error}"
        );
    }
}
