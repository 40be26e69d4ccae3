//! What a ship of 10,000 blocks costs the tick: when a block is placed or lost, beside a full
//! rebuild, and in free flight, beside the lander.
//!
//! A change is timed as the whole of every tick from its order to its landing, with the worker
//! given the sixtieth of a second between ticks that it has in play. `no_change` is as many ticks
//! with no order, and the cost of a change is the difference.

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use farhold_physics::TICK_S;
use farhold_physics::flight::{Controls, Mode};
use farhold_physics::rigid::{Motion, Shape};
use farhold_physics::space::{Celestial, Gravity, UniversePoint};
use farhold_world::cosmos::Cosmos;
use farhold_world::grid::{self, Block, Blueprint, Edit, Hull, Orientation};
use farhold_world::input::Source;
use farhold_world::sim::{Build, EntityId, Intent, Kind, Order, Spawn, World};
use nalgebra::Vector3;

const BLOCKS: usize = 10_000;
/// A free cell on the roof, next to the builder.
const ROOF: [i32; 3] = [0, 13, 0];

/// A hull of 100 m with three decks, chamfered edges and 64 thrusters.
const CRUISER: &str = r#"
version = 1
mirror = "x"
blocks = [
  { kind = "armour", at = [-9, 0, -50], to = [9, 12, 49], hollow = true, mirror = "none" },
  { kind = "floor", at = [0, 4, -49], to = [8, 4, 48] },
  { kind = "floor", at = [0, 8, -49], to = [8, 8, 48] },
  { kind = "slope", at = [9, 12, -50], to = [9, 12, 49], facing = "+x" },
  { kind = "slope", at = [9, 0, -50], to = [9, 0, 49], facing = "+x", up = "-y" },
  { kind = "window", at = [9, 10, -40], to = [9, 10, 40] },
  { kind = "girder", at = [10, 6, -50], to = [10, 6, 49] },
  { kind = "helm", at = [1, 9, -48] },
  { kind = "tank_large", at = [3, 1, 20], to = [6, 2, 43] },
  { kind = "thruster_huge", at = [1, 3, 50], to = [6, 8, 52] },
  { kind = "thruster_large", at = [3, 4, -52], to = [6, 7, -51], facing = "+z" },
  { kind = "thruster_large", at = [4, -2, -44], to = [7, -1, -43], facing = "+y" },
  { kind = "thruster_large", at = [4, -2, 43], to = [7, -1, 44], facing = "+y" },
  { kind = "thruster_large", at = [4, 13, -44], to = [7, 14, -43], facing = "-y" },
  { kind = "thruster_large", at = [4, 13, 43], to = [7, 14, 44], facing = "-y" },
  { kind = "thruster_large", at = [10, 2, -48], to = [11, 5, -45], facing = "-x" },
  { kind = "thruster_large", at = [10, 2, 45], to = [11, 5, 48], facing = "-x" },
  { kind = "thruster", at = [1, -1, -2], to = [8, -1, -2], facing = "+y" },
]
"#;

fn armour(at: [i32; 3]) -> Block {
    let kind = grid::Kind::named("armour").expect("a kind");
    Block::new(kind, at, Orientation::default(), 1.0)
}

/// The cruiser, with a spine of as many more blocks as make up the number.
fn cruiser() -> Blueprint {
    let drawn = Blueprint::parse(&Source::new("cruiser.toml", CRUISER)).expect("a sound blueprint");
    let mut blocks = drawn.blocks().to_vec();
    let spine = (-40..40).flat_map(|z| (13..20).map(move |y| armour([2, y, z])));
    blocks.extend(spine.take(BLOCKS - blocks.len()));
    assert_eq!(blocks.len(), BLOCKS);
    Blueprint::new("cruiser", 1.0, blocks).expect("a sound blueprint")
}

/// A ship in space, that burns fuel. Its blocks cost nothing.
fn afloat(grid: &Blueprint) -> (World, EntityId) {
    let cosmos = Cosmos::lone(
        Celestial::new(Gravity::None),
        UniversePoint::default(),
        0.0,
        0.0,
    );
    let mut world = World::new(Arc::new(cosmos), true);
    world.set_costs(false);
    let (hull, assist) = (Arc::new(Hull::new(grid)), true);
    let ship = Spawn::new("ship", Kind::Ship { hull, assist }, Motion::default());
    let ship = world.spawn(ship).expect("a sound spawn");
    (world, ship)
}

/// The time of one tick, after which the worker has its turn.
fn paced(world: &mut World, intents: &[Intent]) -> Duration {
    let start = Instant::now();
    world.tick(intents);
    let took = start.elapsed();
    std::thread::sleep(Duration::from_secs_f64(TICK_S));
    took
}

/// The time of all the ticks that a change takes, and of the slowest of them.
fn change(world: &mut World, intent: Intent) -> (Duration, Duration) {
    let (mut intents, mut total, mut worst) = (vec![intent], Duration::ZERO, Duration::ZERO);
    while !intents.is_empty() || world.is_building() {
        let took = paced(world, &intents);
        let is_begun = intents.is_empty() || world.is_building();
        assert!(is_begun, "the order did nothing: {:?}", world.events());
        (total, worst) = (total + took, worst.max(took));
        intents.clear();
    }
    (total, worst)
}

fn edits(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("grid");
    let grid = cruiser();
    let cut = Edit {
        remove: vec![[0, 12, 0]],
        place: Vec::new(),
    };
    group.bench_function(BenchmarkId::new("full_rebuild", BLOCKS), |bencher| {
        bencher.iter(|| {
            let pieces = black_box(&grid).after(&cut).expect("an edit that fits");
            Shape::solids(&Hull::new(&pieces[0]).solids)
        });
    });
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let (mut world, ship) = afloat(&grid);
    let person = Kind::Character { heading_deg: 0.0 };
    let who = world.spawn(Spawn::new(
        "builder",
        person,
        Motion::at(Vector3::y() * 30.0),
    ));
    let edit = Arc::new(Edit {
        remove: Vec::new(),
        place: vec![armour(ROOF)],
    });
    let intents = [
        (
            who.expect("a sound spawn"),
            Order::Build(Build::Edit(ship, edit)),
        ),
        (ship, Order::Destroy(ROOF)),
    ];
    let intents = intents.map(|(who, order)| Intent { who, order });
    for (timed, name) in ["place_block", "lose_block"].into_iter().enumerate() {
        let mut worst = Duration::ZERO;
        group.bench_function(BenchmarkId::new(name, BLOCKS), |bencher| {
            bencher.iter_custom(|count| {
                let mut total = Duration::ZERO;
                for _ in 0..count {
                    let times = intents.clone().map(|intent| change(&mut world, intent));
                    (total, worst) = (total + times[timed].0, worst.max(times[timed].1));
                }
                total
            });
        });
        println!("grid/{name}/{BLOCKS} worst tick: {worst:?}");
    }
    let before = world.ticks();
    change(&mut world, intents[0].clone());
    let ticks = world.ticks() - before;
    group.bench_function(BenchmarkId::new("no_change", BLOCKS), |bencher| {
        bencher.iter_custom(|count| (0..count * ticks).map(|_| paced(&mut world, &[])).sum());
    });
    group.finish();
}

/// Each ship weaves under assist, at full throttle and turning, with fresh tanks each minute.
fn flight(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("grid");
    let lander = Blueprint::builtin("lander").expect("built in");
    for (name, grid) in [("flight_lander", lander), ("flight", cruiser())] {
        let (mut world, mut ship) = afloat(&grid);
        let id = BenchmarkId::new(name, grid.blocks().len());
        group.bench_function(id, |bencher| {
            bencher.iter_custom(|count| {
                let mut total = Duration::ZERO;
                for _ in 0..count {
                    if world.ticks() == 3_600 {
                        (world, ship) = afloat(&grid);
                    }
                    let phase = world.time_s();
                    let order = Order::Helm(Controls {
                        thrust: Vector3::new(0.3 * phase.sin(), 0.0, -1.0),
                        turn: Vector3::new(0.0, 0.2 * (0.7 * phase).sin(), 0.0),
                        mode: Mode::Assist,
                        ..Controls::default()
                    });
                    let start = Instant::now();
                    world.tick(&[Intent { who: ship, order }]);
                    total += start.elapsed();
                }
                total
            });
        });
    }
    group.finish();
}

criterion_group!(benches, edits, flight);
criterion_main!(benches);
