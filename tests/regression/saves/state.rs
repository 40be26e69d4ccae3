//! A game through each of a save's two parts.

use std::path::Path;
use std::sync::Arc;

use farhold_physics::character::Input;
use farhold_physics::rigid::Motion;
use farhold_physics::space::CelestialId;
use farhold_world::save::{Container, Kind as FileKind};
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::{EntityId, Event, Order, Place, Session, Spawn, World};
use nalgebra::Vector3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;

use crate::regions::stage::*;

pub fn saved(run: &Run) -> Container {
    Container::decode(FileKind::Save, &run.snapshot().encode().unwrap()).unwrap()
}

/// `world` after a save: as this build loads it, and as any other does.
pub fn reloaded(world: &World) -> [World; 2] {
    let save = saved(&world.clone().into());
    assert!(Run::loads_exactly(&save));
    [Run::load(&save), Run::rebuild(&save)].map(|run| run.unwrap().world().clone())
}

/// Origins at planetary distances keep every bit.
pub fn assert_far_origins_survive() {
    let (mut rng, mut world) = (Pcg64::seed_from_u64(1), space());
    for _ in 0..10_000 {
        let mut vector = |size: f64| Vector3::from_fn(|_, _| rng.random_range(-size..size));
        let start = Motion::moving(vector(6e12), vector(5e4));
        put(
            &mut world,
            crate_of(1.0, 1.0),
            Place::Orbit(CelestialId::ROOT, start),
        );
    }
    let before = saved(&world.clone().into()).require("owned").unwrap();
    for loaded in reloaded(&world) {
        assert!(
            world
                .entities()
                .all(|id| motion(&loaded, id) == motion(&world, id))
        );
        assert!(saved(&loaded.into()).require("owned").unwrap() == before);
    }
}

fn aboard(world: &World, ship: EntityId, who: EntityId) -> Motion {
    let centre_m = world.mass(ship).unwrap().centre_m;
    let origin = motion(world, ship).carry(&Motion::at(-centre_m));
    origin.relate(&motion(world, who))
}

#[test]
fn saved_aboard_moving_ship_loads_aboard() {
    let mut world = space();
    let ship = launch(
        &mut world,
        built("freighter"),
        Vector3::zeros(),
        v(0.0, 0.0, -300.0),
    );
    let ada = put(
        &mut world,
        person(),
        Place::Beside(ship, Motion::at(v(2.0, 0.3, 5.0))),
    );
    run(&mut world, 60);
    let standing = aboard(&world, ship, ada);
    for jumping in [false, true] {
        if jumping {
            world.tick(&[order(
                ada,
                Order::Walk(Input {
                    jump: true,
                    ..Input::default()
                }),
            )]);
            run(&mut world, 8);
            assert!(aboard(&world, ship, ada).position_m.y > standing.position_m.y + 0.2);
        }
        for mut loaded in reloaded(&world) {
            assert_eq!(loaded.carrier_of(ada), Some(ship));
            let (mut unsaved, start_m) = (world.clone(), motion(&world, ship).position_m);
            // A minute, which is 18 km.
            for tick in 0..=3_600 {
                let [was, is] = [&unsaved, &loaded].map(|it| aboard(it, ship, ada));
                assert!(
                    (was.position_m - is.position_m).norm() < 0.01,
                    "{tick}: {was:?} {is:?}"
                );
                assert!(
                    (was.velocity_mps - is.velocity_mps).norm() < 0.01,
                    "{tick}: {was:?} {is:?}"
                );
                unsaved.tick(&[]);
                loaded.tick(&[]);
            }
            assert!((motion(&loaded, ship).position_m - start_m).norm() > 18_000.0);
            assert!((aboard(&loaded, ship, ada).position_m - standing.position_m).norm() < 0.01);
        }
    }
}

/// Plays a scenario, saving whenever work has just gone to a worker and now and then besides, and
/// gives each save to `check`.
fn with_saves(name: &str, check: impl Fn(&Run, &Container)) {
    let scenario = Scenario::read(Path::new(&format!("scenarios/{name}.toml"))).unwrap();
    let (mut run, mut quiet_steps, mut saves) = (Run::new(&scenario).unwrap(), 400, 0);
    while !run.finished() && saves < 12 {
        let sent = |event: &Event| {
            matches!(
                event,
                Event::RebuildStarted { .. } | Event::Destroyed { .. }
            )
        };
        let in_flight =
            run.world().is_building() || run.world().warp() > 1 || run.events().iter().any(sent);
        if quiet_steps >= if in_flight { 90 } else { 400 } {
            check(&run, &saved(&run));
            (quiet_steps, saves) = (0, saves + 1);
        }
        run.step();
        quiet_steps += 1;
    }
    assert!(saves > 1, "{name}");
}

const BUSY: [&str; 7] = [
    "build_fly_crash_land",
    "dock_at_3000",
    "hold_walk_to_the_roof",
    "hover_losing_thruster_2",
    "joint_holds_under_warp",
    "lift_up_3",
    "rover_drives_and_is_left",
];

#[test]
fn exact_part_goes_on_bit_for_bit_with_work_in_flight() {
    BUSY.par_iter().for_each(|name| {
        with_saves(name, |run, save| {
            let (mut unsaved, mut loaded) =
                (run.clone(), Run::resume(run.scenario(), save).unwrap());
            for _ in 0..40 {
                let tick = unsaved.world().ticks();
                assert_eq!(
                    loaded.world().state_hash(),
                    unsaved.world().state_hash(),
                    "{name} at {tick}"
                );
                unsaved.step();
                loaded.step();
            }
            assert_eq!(loaded.checks(), unsaved.checks());
        });
    });
}

#[test]
fn owned_part_goes_on_much_as_the_unsaved_game_does() {
    BUSY.par_iter().for_each(|name| {
        with_saves(name, |run, save| {
            let mut lean = save.clone();
            lean.remove("exact");
            let mut runs = [run.clone(), Run::resume(run.scenario(), &lean).unwrap()];
            for run in runs.iter_mut().filter(|_| run.world().warp() == 1) {
                (0..10).for_each(|_| run.step());
                assert!(
                    run.notices().iter().all(|it| !it.fault),
                    "{name}: {:?}",
                    run.notices()
                );
            }
            let [was, is] = runs.each_ref().map(Run::world);
            assert!(
                was.entities().eq(is.entities()),
                "{name} at {}",
                was.ticks()
            );
            for id in was.entities() {
                let place = format!("{name} at {}, {:?}", was.ticks(), was.name(id));
                let apart_m = (motion(was, id).position_m - motion(is, id).position_m).norm();
                assert!(apart_m < 0.05, "{place}: {apart_m} m");
                assert_eq!(
                    (was.seat_of(id), was.harm(id)),
                    (is.seat_of(id), is.harm(id)),
                    "{place}"
                );
                assert_eq!(was.dead_thrusters(id), is.dead_thrusters(id), "{place}");
                assert!(was.is_building() || was.hull(id) == is.hull(id), "{place}");
                let [grounded, still] = [was, is].map(|it| it.sample(id).unwrap().grounded);
                assert!(was.warp() > 1 || grounded == still, "{place}");
                let burnt_kg = was.fuel_kg(id).unwrap_or(0.0) - is.fuel_kg(id).unwrap_or(0.0);
                assert!(burnt_kg.abs() < 0.5, "{place}: {burnt_kg} kg");
            }
        });
    });
}

#[test]
fn ships_of_one_design_share_it_in_a_save_and_after() {
    let (mut world, lander) = (space(), built("lander"));
    let mut sizes = Vec::new();
    for number in 0..20 {
        set(
            &mut world,
            lander.clone(),
            v(1e3 * f64::from(number), 0.0, 0.0),
        );
        sizes.push(saved(&world.clone().into()).require("owned").unwrap().len());
    }
    assert!(sizes[19] < 3 * sizes[0], "{sizes:?}");
    let at = Motion::at(v(0.0, 500.0, 0.0));
    let late = world.send_for(Spawn::new("late", lander, at)).unwrap();
    for mut loaded in reloaded(&world) {
        run(&mut loaded, 7);
        let hull = loaded.hull(late).unwrap();
        let shares = |id: &EntityId| Arc::ptr_eq(loaded.hull(*id).unwrap(), hull);
        assert_eq!(loaded.entities().filter(shares).count(), 21);
    }
}

#[test]
fn new_game_goes_on_from_its_save_alone() {
    let mut game = Run::new(&Scenario::builtin("start").unwrap().with_seed(77)).unwrap();
    // At once, while its first orders are still to be given.
    let save = saved(&game);
    let [mut exact, mut rebuilt] = [Run::load(&save), Run::rebuild(&save)].map(Result::unwrap);
    for run in [&mut game, &mut exact, &mut rebuilt] {
        (0..30).for_each(|_| run.step());
    }
    assert_eq!(exact.world().state_hash(), game.world().state_hash());
    let again = Run::load(&saved(&rebuilt)).unwrap();
    assert_eq!(
        (again.player(), again.find("lander")),
        (game.player(), game.find("lander"))
    );
    assert_eq!(
        (again.scenario().name(), again.cosmos().seed()),
        ("start", 77)
    );
    assert!(again.world().is_survival() && again.world().entities().eq(game.world().entities()));
}
