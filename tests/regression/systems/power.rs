use farhold_physics::rigid::Motion;
use farhold_world::content::Content;
use farhold_world::sim::{Build, EntityId, Notice, Order, Place, Switch, World};
use nalgebra::UnitQuaternion;

use super::*;
use crate::regions::stage::*;

const HELM_J: f64 = 7.2e6;
/// It draws 1,500 W for its deck and 200 W for its lights.
const CABIN: &str = "{ kind = 'helm', at = [0, 0, 0] }, { kind = 'deck_gravity', at = [3, 0, 0] },
    { kind = 'armour', at = [0, -1, 0], to = [9, -1, 0] }, { kind = 'light', at = [0, -2, 0], to = [9, -2, 0] },";
/// It makes 1,600 W square to the sun.
const SAIL: &str = "{ kind = 'panel', at = [10, -1, 0], to = [13, -1, 3] },";

fn warp_to(world: &mut World, who: EntityId, tick: u64) {
    while world.ticks() < tick {
        let rate = (tick - world.ticks()).min(10_000) as u32;
        ask(world, who, Order::Warp(rate)).unwrap();
    }
    ask(world, who, Order::Warp(1)).unwrap();
}

/// Seats someone whose suit needs no heating and never runs out, so that only the ship's loads count.
fn seat_unheated(world: &mut World, id: EntityId) -> EntityId {
    let unheated = Source::new(
        "mod.toml",
        "needs.suit = { watts_per_degree = 0, oxygen_s = 6e6 }",
    );
    world.set_content(Content::modded(&[unheated]).unwrap());
    put(world, person(), Place::Seat(id))
}

fn adrift(strokes: &str) -> (World, EntityId) {
    let mut world = surviving(space());
    let id = berth(&mut world, ship(strokes), Motion::default());
    (world, id)
}

#[test]
fn loads_drain_the_battery_and_are_shed_in_order() {
    let (mut world, id) = adrift(CABIN);
    let light = *world
        .hull(id)
        .unwrap()
        .blueprint
        .as_ref()
        .unwrap()
        .block_at([0, -2, 0])
        .unwrap();
    run(&mut world, 601);
    assert!((systems(&world, id).charge_j - (HELM_J - 17_000.0)).abs() < 1.0);
    warp_to(&mut world, id, 60 * 4_000);
    let dim = systems(&world, id);
    assert_eq!(
        (dim.deck_gravity_mps2, dim.is_lit(&light), dim.drawn_w),
        (0.0, true, 200.0)
    );
    assert_eq!(dim.notice, Some(Notice::LowPower));
    warp_to(&mut world, id, 60 * 9_000);
    let dark = systems(&world, id);
    assert!(!dark.is_lit(&light) && (dark.charge_j / HELM_J - 0.03).abs() < 1e-3);
}

#[test]
fn nothing_runs_out_without_survival() {
    let mut world = space();
    let id = berth(&mut world, ship(CABIN), Motion::default());
    warp_to(&mut world, id, 60 * 9_000);
    let seen = systems(&world, id);
    assert_eq!(
        (seen.charge_j, seen.deck_gravity_mps2, seen.drawn_w),
        (HELM_J, 9.81, 1_700.0)
    );
}

#[test]
fn lights_draw_nothing_when_they_are_off() {
    let (mut world, id) = adrift(CABIN);
    let ada = seat_unheated(&mut world, id);
    assert_eq!(
        world.prompt(ada, id, [1, -2, 0]).unwrap().action,
        "Switch off the light"
    );
    ask(&mut world, ada, Order::Operate(id, [1, -2, 0])).unwrap();
    run(&mut world, 60);
    assert_eq!(systems(&world, id).drawn_w, 1_680.0);
    ask(&mut world, ada, Order::Switch(Switch::Lights, false)).unwrap();
    run(&mut world, 60);
    assert_eq!(systems(&world, id).drawn_w, 1_500.0);
    assert_eq!(world.prompt(ada, id, [1, -1, 0]), None);
}

/// A sail in orbit, `side` of the planet towards the sun, with its face `degrees` from it.
fn orbiting(strokes: &str, side: f64, degrees: f64) -> (World, EntityId) {
    let mut world = game(true);
    let (cosmos, planet) = (world.cosmos().clone(), world.cosmos().site().0);
    let sunward = cosmos
        .system()
        .relative(cosmos.sun().unwrap(), planet, 0.0)
        .position_m
        .normalize();
    let (across, radius_m) = (sunward.cross(&v(0.0, 1.0, 0.0)).normalize(), 75_000.0);
    let facing = UnitQuaternion::rotation_between(&v(0.0, 1.0, 0.0), &sunward).unwrap();
    let speed_mps = (cosmos.system()[planet].mu_m3ps2() / radius_m).sqrt();
    let motion = Motion {
        rotation: turned(across, degrees).rotation * facing,
        ..Motion::moving(sunward * side * radius_m, across * speed_mps)
    };
    let id = put(&mut world, ship(strokes), Place::Orbit(planet, motion));
    (world, id)
}

#[test]
fn panels_follow_the_angle_to_the_sun_and_its_shadow() {
    let roofed = format!("{SAIL} {{ kind = 'armour', at = [10, 3, 0], to = [11, 3, 3] }}");
    for (strokes, side, degrees, made_w) in [
        (SAIL, 1.0, 0.0, 1_600.0),
        (SAIL, 1.0, 60.0, 800.0),
        (SAIL, 1.0, 180.0, 1_600.0),
        (SAIL, -1.0, 0.0, 0.0),
        (&roofed, 1.0, 0.0, 800.0),
    ] {
        let (mut world, id) = orbiting(strokes, side, degrees);
        run(&mut world, 31);
        let seen_w = systems(&world, id).made_w;
        assert!((seen_w - made_w).abs() < 1.0, "{side} {degrees}: {seen_w}");
    }
}

#[test]
fn an_orbit_costs_the_same_charge_stepped_on_rails_or_warped() {
    const TICKS: u64 = 60 * 700;
    let used_j = |manned: bool, warped: bool| {
        let (mut world, id) = orbiting(&format!("{CABIN}{SAIL}"), 1.0, 0.0);
        if manned {
            seat_unheated(&mut world, id);
        }
        match warped {
            true => warp_to(&mut world, id, TICKS),
            false => (0..=TICKS).for_each(|_| world.tick(&[])),
        }
        assert!(warped || resting(&world, id) == usize::from(!manned));
        HELM_J - systems(&world, id).charge_j
    };
    let stepped_j = used_j(true, false);
    // The shadow covers 2 asin(60/75) of an orbit of 687 s.
    assert!(
        (stepped_j / (100.0 * 700.0 + 1_600.0 * 203.0) - 1.0).abs() < 0.03,
        "{stepped_j}"
    );
    for (manned, warped) in [(false, false), (false, true), (true, true)] {
        let other_j = used_j(manned, warped);
        assert!(
            (other_j / stepped_j - 1.0).abs() < 0.02,
            "{other_j} {stepped_j}"
        );
    }
}

#[test]
fn reactor_burns_fuel_to_hold_the_charge() {
    let plant = "{ kind = 'reactor', at = [5, 0, 0] }, { kind = 'tank', at = [8, 0, 0] }";
    let (mut world, id) = adrift(&format!("{CABIN}{plant}"));
    let full_kg = world.mass(id).unwrap().kg;
    warp_to(&mut world, id, 60 * 10_000);
    let burnt_kg = (1_700.0 * 10_000.0 - 0.1 * HELM_J) / 4e7;
    assert!((2_000.0 - world.fuel_kg(id).unwrap() - burnt_kg).abs() < 1e-3);
    assert!((full_kg - world.mass(id).unwrap().kg - burnt_kg).abs() < 1e-3);
    assert!((systems(&world, id).charge_j / HELM_J - 0.9).abs() < 1e-6);
}

#[test]
fn reaction_wheels_need_power() {
    for (battery, turns) in [("", false), ("{ kind = 'battery', at = [2, 0, 0] }", true)] {
        let (mut world, id) = adrift(&format!(
            "{{ kind = 'reaction_wheel', at = [0, 0, 0] }}, {battery}"
        ));
        run(&mut world, 10);
        let Order::Helm(mut controls) = burn(id, v(0.0, 0.0, 0.0)).order else {
            unreachable!()
        };
        controls.turn.y = 0.1;
        ask(&mut world, id, Order::Helm(controls)).unwrap();
        run(&mut world, 30);
        let seen = systems(&world, id);
        assert_eq!(motion(&world, id).spin_radps.norm() > 0.01, turns);
        assert_eq!(
            (seen.charge_j < seen.capacity_j, seen.notice),
            (turns, (!turns).then_some(Notice::NoPower))
        );
    }
}

#[test]
fn thrusters_wait_for_a_tank_and_then_fire() {
    let (mut world, id) =
        adrift("{ kind = 'helm', at = [0, 0, 0] }, { kind = 'thruster', at = [0, 0, 3] }");
    world.set_costs(false);
    let ada = set(&mut world, person(), v(8.0, 0.0, 0.0));
    world.tick(&[burn(id, v(0.0, 0.0, -1.0))]);
    run(&mut world, 30);
    assert_eq!(systems(&world, id).notice, Some(Notice::NoTank));
    assert_eq!(motion(&world, id).velocity_mps.norm(), 0.0);
    let tank = farhold_world::grid::Kind::named("tank").unwrap();
    let place = vec![farhold_world::grid::Block::new(
        tank,
        [0, 0, -4],
        Default::default(),
        0.5,
    )];
    let edit = farhold_world::grid::Edit {
        remove: Vec::new(),
        place,
    };
    ask(&mut world, ada, Order::Build(Build::Edit(id, edit.into()))).unwrap();
    run(&mut world, 30);
    assert_eq!(systems(&world, id).notice, None);
    assert!(motion(&world, id).velocity_mps.norm() > 1.0);
}

#[test]
fn a_cut_shares_the_charge_by_battery() {
    let (mut world, id) = adrift(&format!("{CABIN} {{ kind = 'battery', at = [9, 0, 0] }}"));
    warp_to(&mut world, id, 60 * 40_000);
    let whole = systems(&world, id);
    world.tick(&[
        order(id, Order::Destroy([7, -1, 0])),
        order(id, Order::Destroy([7, -2, 0])),
    ]);
    let piece = piece_in(&run(&mut world, 10));
    let (one, two) = (systems(&world, id), systems(&world, piece));
    assert_eq!((one.capacity_j, two.capacity_j), (HELM_J, 1.44e8));
    assert!(whole.charge_j < 0.6 * whole.capacity_j);
    assert!((one.charge_j + two.charge_j - whole.charge_j).abs() < 5e3);
}
