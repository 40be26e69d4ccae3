//! Ten raiders fly in line abreast under assist, while a gun
//! behind each destroys its main engine, all on one tick.
//!
//! Ticks are paced at 60 a second, so that workers have the time that they have in play. `quiet` is
//! the worst of 20 ticks with no shot, and `hit` the worst of the 20 from the shots' arrival, which
//! hold the damage, the refits and the new envelopes. Each tick counts as its least time over the
//! runs, since the same tick does the same work and the rest is the machine's noise.

use std::sync::Arc;
use std::time::{Duration, Instant};

use criterion::Criterion;
use farhold_physics::TICK_S;
use farhold_physics::flight::{Controls, Mode};
use farhold_physics::rigid::Motion;
use farhold_physics::space::{Celestial, Gravity, UniversePoint};
use farhold_world::content::Content;
use farhold_world::cosmos::Cosmos;
use farhold_world::grid::{Blueprint, Hull};
use farhold_world::input::Source;
use farhold_world::sim::{EntityId, Event, Intent, Kind, Order, Place, Spawn, Triggers, World};
use nalgebra::Vector3;

const TICKS: usize = 20;
const RUNS: usize = 3;

/// The world, and its guns.
fn fleet() -> (World, Vec<EntityId>) {
    let cosmos = Cosmos::lone(
        Celestial::new(Gravity::None),
        UniversePoint::default(),
        0.0,
        0.0,
    );
    let mut world = World::new(Arc::new(cosmos), false);
    let heavy = Source::new(
        "heavy.toml",
        "shot.shell.energy = 7.1e5\nweapon.cannon.spread = 0",
    );
    world.set_content(Content::modded(&[heavy]).expect("a sound mod"));
    let gun = Source::new(
        "gun.toml",
        "version = 1\nblocks = [{ kind = 'cannon', at = [0, 0, 0] }]",
    );
    let plans = [Blueprint::builtin("raider"), Blueprint::parse(&gun).ok()];
    let [raider, gun] = plans.map(|plan| Arc::new(Hull::new(&plan.expect("a sound plan"))));
    let engine_m = raider.rig.thrusters[0].position_m - raider.mass(1.0).centre_m;
    let (mut orders, mut guns): (Vec<Intent>, Vec<EntityId>) = (Vec::new(), Vec::new());
    for number in 0..10 {
        let mut put = |hull: &Arc<Hull>, at_m: Vector3<f64>| {
            let (hull, place) = (Arc::clone(hull), Place::Site(Motion::at(at_m)));
            let (name, kind) = (
                None,
                Kind::Ship {
                    hull,
                    assist: false,
                },
            );
            world
                .spawn(Spawn { name, place, kind })
                .expect("a sound spawn")
        };
        let at_m = Vector3::x() * (40.0 * f64::from(number));
        let order = Order::Helm(Controls {
            thrust: Vector3::z() * -0.3,
            mode: Mode::Assist,
            ..Controls::default()
        });
        let who = put(&raider, at_m);
        orders.push(Intent { who, order });
        guns.push(put(&gun, at_m + engine_m + Vector3::z() * 12.0));
    }
    world.tick(&orders);
    (0..30).for_each(|_| world.tick(&[]));
    (world, guns)
}

/// The time of each tick from the one with `intents`, and how many thrusters were destroyed.
fn paced(mut world: World, mut intents: &[Intent]) -> ([Duration; TICKS], usize) {
    let mut lost = 0;
    let times = std::array::from_fn(|_| {
        let start = Instant::now();
        world.tick(std::mem::take(&mut intents));
        let took = start.elapsed();
        let is_thruster = |it: &&Event| matches!(it, Event::Destroyed { block, .. } if block.kind.name().starts_with("thruster"));
        lost += world.events().iter().filter(is_thruster).count();
        std::thread::sleep(Duration::from_secs_f64(TICK_S).saturating_sub(took));
        took
    });
    (times, lost)
}

pub fn volley(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("volley");
    group
        .sample_size(10)
        .sampling_mode(criterion::SamplingMode::Flat);
    for (name, cannons) in [("quiet", false), ("hit", true)] {
        let mut triggers = Triggers::default();
        triggers.cannons = cannons;
        let mut shown = false;
        group.bench_function(format!("{name}/10"), |bencher| {
            bencher.iter_custom(|count| {
                let (mut least, mut lost) = ([Duration::MAX; TICKS], 0);
                for _ in 0..RUNS * count as usize {
                    let (world, guns) = fleet();
                    let pulls = [triggers, Triggers::default()]
                        .into_iter()
                        .flat_map(|triggers| {
                            guns.iter().map(move |&who| Intent {
                                who,
                                order: Order::Guns(triggers),
                            })
                        });
                    let times;
                    (times, lost) = paced(world, &pulls.collect::<Vec<_>>());
                    least = std::array::from_fn(|at| least[at].min(times[at]));
                }
                if !std::mem::replace(&mut shown, true) {
                    let each = least.map(|it| it.as_micros());
                    println!("\n  {lost} thrusters lost; microseconds a tick: {each:?}");
                }
                least.into_iter().max().unwrap_or_default() * count as u32
            });
        });
    }
    group.finish();
}
