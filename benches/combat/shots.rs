//! A thousand and ten thousand shells in flight, beside one Rapier shape cast for each.
//!
//! A battery of 100 cannons fires through a fleet of 20 landers, which stand beside its lines of fire
//! for the first kilometre. `orbit` is in free fall. `low` is over the game's own ground, with every
//! shell near enough to be swept against meshes. Each sample is the same 30 ticks, with the guns
//! silent. `idle` is those ticks with no shot, and the cost of the shots is the difference.

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode};
use farhold_physics::TICK_S;
use farhold_physics::rigid::{Motion, Solid};
use farhold_physics::space::{Celestial, Gravity, UniversePoint};
use farhold_world::content::Content;
use farhold_world::cosmos::Cosmos;
use farhold_world::grid::{Blueprint, Hull};
use farhold_world::input::Source;
use farhold_world::sim::{
    Intent, Kind, Look, Mooring, Order, Place, Session, Spawn, Triggers, View, World,
};
use nalgebra::Vector3;
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::{self as rapier, ColliderBuilder, Pose, SharedShape, Vector};

const TICKS: u32 = 30;
const BATTERY: &str = "version = 1
cell = 0.5
blocks = [
  { kind = 'armour', at = [0, 0, 0], to = [9, 9, 0] },
  { kind = 'cannon', at = [0, 0, -4], to = [9, 9, -1] },
]";
/// A volley on every tick, with a spread that brings some shells close by each hull.
const RAPID: &str = "weapon.cannon.interval = 0.01\nweapon.cannon.spread = 0.5\nshot.shell.mass = 0
shot.shell.energy = 0";

fn ship(plan: &Blueprint) -> Kind {
    let hull = Arc::new(Hull::new(plan));
    Kind::Ship {
        hull,
        assist: false,
    }
}

/// The world with `count` shells fired, and what it looks like.
fn scene(is_low: bool, count: usize) -> (World, View) {
    let cosmos = match is_low {
        true => Cosmos::standard(1),
        false => Cosmos::lone(
            Celestial::new(Gravity::None),
            UniversePoint::default(),
            0.0,
            0.0,
        ),
    };
    let mut world = World::new(Arc::new(cosmos), false);
    world.set_content(Content::modded(&[Source::new("rapid.toml", RAPID)]).expect("a sound mod"));
    let mut put = |kind: Kind, at_m: Vector3<f64>| {
        let (name, place) = (None, Place::Site(Motion::at(at_m)));
        let id = world
            .spawn(Spawn { name, place, kind })
            .expect("a sound spawn");
        if is_low {
            world
                .moor(id, Mooring::Stocks)
                .expect("a ship over the ground");
        }
        id
    };
    let battery = Blueprint::parse(&Source::new("battery.toml", BATTERY)).expect("a sound plan");
    let who = put(ship(&battery), Vector3::y() * 30.0);
    let lander = ship(&Blueprint::builtin("lander").expect("built in"));
    for number in (0..20).map(f64::from) {
        let aside_m = (8.0 + 0.2 * number) * (1.0 - 2.0 * (number % 2.0));
        put(
            lander.clone(),
            Vector3::new(aside_m, 30.0, -50.0 * (number + 1.0)),
        );
    }
    let mut triggers = Triggers::default();
    for tick in 0..=count / 100 {
        triggers.cannons = tick < count / 100;
        let order = Order::Guns(triggers);
        world.tick(&[Intent { who, order }]);
    }
    let mut view = View::default();
    world.view(who, &mut view);
    (world, view)
}

fn ticks(
    criterion: &mut criterion::BenchmarkGroup<'_, criterion::measurement::WallTime>,
    id: BenchmarkId,
    world: &World,
) {
    let mut worst = Duration::ZERO;
    criterion.bench_function(id, |bencher| {
        bencher.iter_custom(|count| {
            let mut total = Duration::ZERO;
            for _ in 0..count {
                let mut world = world.clone();
                for _ in 0..TICKS {
                    let start = Instant::now();
                    world.tick(&[]);
                    let took = start.elapsed();
                    (total, worst) = (total + took / TICKS, worst.max(took));
                }
            }
            total
        });
    });
    println!("  worst tick: {worst:?}");
}

/// Rapier's world with the hulls of `view`, and each shell's start and stride in it.
fn in_rapier(view: &View) -> (rapier::PhysicsWorld, Vec<(Pose, Vector)>) {
    let narrow = |it: &Vector3<f64>| Vector::new(it.x as f32, it.y as f32, it.z as f32);
    let mut world = rapier::PhysicsWorld::new();
    for seen in &view.things {
        let Look::Ship(ship) = &seen.look else {
            continue;
        };
        let parts = ship.hull.solids.iter().filter_map(|solid| match solid {
            Solid::Cuboid { centre_m, size_m } => {
                let half = narrow(size_m) * 0.5;
                Some((
                    Pose::from_translation(narrow(centre_m)),
                    SharedShape::cuboid(half.x, half.y, half.z),
                ))
            }
            Solid::Convex(points_m) => {
                let points: Vec<Vector> = points_m.iter().map(narrow).collect();
                Some((Pose::IDENTITY, SharedShape::convex_hull(&points)?))
            }
        });
        let hull = ColliderBuilder::compound(parts.collect());
        world
            .colliders
            .insert(hull.translation(narrow(&seen.motion.position_m)));
    }
    world.step();
    let casts = view.combat.shots.iter().map(|shot| {
        let at = Pose::from_translation(narrow(&shot.motion.position_m));
        (at, narrow(&(shot.motion.velocity_mps * TICK_S)))
    });
    (world, casts.collect())
}

pub fn shots(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("shots");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for (name, is_low) in [("orbit", false), ("low", true)] {
        for count in [0, 1_000, 10_000] {
            let (world, view) = scene(is_low, count);
            println!(
                "shots/{name}/{count}: {} in flight",
                view.combat.shots.len()
            );
            ticks(&mut group, BenchmarkId::new(name, count), &world);
            if is_low || count == 0 {
                continue;
            }
            let (peer, casts) = in_rapier(&view);
            let (ball, options) = (
                rapier::Ball::new(0.01),
                ShapeCastOptions::with_max_time_of_impact(1.0),
            );
            group.bench_function(BenchmarkId::new("rapier_cast", count), |bencher| {
                bencher.iter(|| {
                    let query = peer.query_pipeline();
                    let hits = casts
                        .iter()
                        .filter_map(|(at, stride)| query.cast_shape(at, *stride, &ball, options));
                    black_box(hits.count())
                });
            });
        }
    }
    group.finish();
}
