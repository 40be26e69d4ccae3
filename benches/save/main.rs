//! What a save costs: the pause on the tick, the encoding beside it, and a load by each part.
//!
//! The game's own system holds a fleet of three designs. A third are parked on the ground, a third
//! coast in orbit, and a third hover under thrust, so that their regions are stepped. Each size
//! prints how large its save is.

use std::cell::LazyCell;
use std::f64::consts::TAU;
use std::sync::Arc;

use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use farhold_physics::rigid::Motion;
use farhold_world::cosmos::Cosmos;
use farhold_world::grid::{Blueprint, Hull};
use farhold_world::save::{self, Container};
use farhold_world::scenario::Run;
use farhold_world::sim::{Kind, Place, Spawn, World};
use nalgebra::{UnitQuaternion, Vector3};

const DESIGNS: [&str; 3] = ["lander", "fighter", "freighter"];
/// Long enough for the parked ships to meet the ground, and for those in orbit to go to rest.
const WARM_TICKS: usize = 150;
const EXACT_SHIPS_MAX: usize = 200;

/// A place `height_m` over the ground, in the site's coordinates. Lots are in rows of ten that are
/// 30 m apart, and rows are 600 m apart.
fn lot(cosmos: &Cosmos, number: usize, height_m: f64) -> Motion {
    let (home, site) = cosmos.site();
    let [along, east, south] = [number % 10, number / 10 % 8, number / 80].map(|it| it as f64);
    let flat_m = Vector3::new(600.0 * east + 30.0 * along, 0.0, 600.0 * south);
    let up = site.carry(&Motion::at(flat_m)).position_m.normalize();
    let land = cosmos.terrain(home).expect("play starts on land");
    let at_m = up * (land.radius_m() + land.height_at(&up) + height_m);
    Motion::at(site.relate(&Motion::at(at_m)).position_m)
}

fn fleet(ships: usize) -> Run {
    let cosmos = Arc::new(Cosmos::standard(1));
    let hulls =
        DESIGNS.map(|name| Arc::new(Hull::new(&Blueprint::builtin(name).expect("built in"))));
    let (mut world, home) = (World::new(Arc::clone(&cosmos), false), cosmos.site().0);
    world.populate().expect("a sound system");
    for index in 0..ships {
        let (hull, number) = (Arc::clone(&hulls[index / 3 % hulls.len()]), index / 3);
        let place = match index % 3 {
            0 => Place::Site(lot(&cosmos, number, 0.5 * hull.bounds.1.y + 1.0)),
            1 => Place::Site(lot(&cosmos, number, 1_000.0)),
            _ => {
                let (distance_m, turn) = (75_000.0 + 50.0 * number as f64, number as f64);
                let plane =
                    UnitQuaternion::from_euler_angles(0.01 * turn, turn * TAU * 0.381_966, 0.0);
                let speed_mps = (cosmos.system()[home].mu_m3ps2() / distance_m).sqrt();
                Place::Orbit(
                    home,
                    Motion::moving(
                        plane * Vector3::z() * distance_m,
                        plane * Vector3::x() * speed_mps,
                    ),
                )
            }
        };
        let (name, kind) = (
            None,
            Kind::Ship {
                hull,
                assist: index % 3 == 1,
            },
        );
        world
            .spawn(Spawn { name, place, kind })
            .expect("a sound spawn");
    }
    (0..WARM_TICKS).for_each(|_| world.tick(&[]));
    world.into()
}

fn saves(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("save");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for ships in [200, 2_000] {
        let game = LazyCell::new(|| fleet(ships));
        let bytes = LazyCell::new(|| {
            let bytes = game.snapshot().encode().expect("a sound game");
            println!(
                "\nthe save of {ships} ships takes {} kB",
                bytes.len() / 1_000
            );
            bytes
        });
        let open = || Container::decode(save::Kind::Save, &bytes).expect("a sound save");
        // The thread that encodes a snapshot also frees it, so that is not timed.
        group.bench_function(BenchmarkId::new("pause", ships), |bencher| {
            let game = &*game;
            bencher.iter_batched(|| (), |()| game.snapshot(), BatchSize::PerIteration);
        });
        group.bench_function(BenchmarkId::new("hash", ships), |bencher| {
            let world = game.world();
            bencher.iter(|| world.state_hash());
        });
        group.bench_function(BenchmarkId::new("encode", ships), |bencher| {
            let snapshot = game.snapshot();
            bencher.iter(|| snapshot.encode().expect("a sound game"));
        });
        // The exact part of the larger fleet is over its limit, and is left out.
        if ships <= EXACT_SHIPS_MAX {
            group.bench_function(BenchmarkId::new("load_exact", ships), |bencher| {
                assert!(Run::loads_exactly(&open()));
                bencher.iter(|| Run::load(&open()).expect("a sound save"));
            });
        }
        group.bench_function(BenchmarkId::new("load_owned", ships), |bencher| {
            LazyCell::force(&bytes);
            bencher.iter(|| Run::rebuild(&open()).expect("a sound save"));
        });
    }
    group.finish();
}

criterion_group!(benches, saves);
criterion_main!(benches);
