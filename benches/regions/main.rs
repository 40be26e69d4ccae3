//! The cost of a tick: busy regions on one and two threads, beside the same bodies in bare Rapier
//! worlds, and with a thousand more ships that are parked or in orbit.
//!
//! Each of 64 regions holds 40 crates in a pen whose floor turns, so that they jostle along its
//! walls and none sleeps. Each side prints how many crates are moving when its timing starts.

use std::f64::consts::TAU;
use std::sync::Arc;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use farhold_physics::rigid::Motion;
use farhold_physics::space::{Celestial, CelestialId, Gravity, UniversePoint};
use farhold_world::cosmos::Cosmos;
use farhold_world::grid::{Blueprint, Hull};
use farhold_world::sim::{Form, Kind, Place, Spawn, World};
use nalgebra::{UnitQuaternion, Vector3};
use rapier3d::prelude as rapier;
use rayon::ThreadPoolBuilder;

const REGIONS: usize = 64;
const CRATES: usize = 40;
const SHIPS: usize = 1000;
const RADIUS_M: f64 = 60_000.0;
const CRATE_M: f64 = 0.8;
const CRATE_KG: f64 = 20.0;
const FLOOR_RADPS: f64 = 1.2;
const MOVING_MPS: f64 = 0.05;
/// Long enough for the crates to land and the ships to go to rest.
const WARM_TICKS: usize = 600;

/// The centre and size of the four walls of a pen.
const PEN_M: [([f64; 3], [f64; 3]); 4] = [
    ([5.5, 3.0, 0.0], [1.0, 6.0, 12.0]),
    ([-5.5, 3.0, 0.0], [1.0, 6.0, 12.0]),
    ([0.0, 3.0, 5.5], [10.0, 6.0, 1.0]),
    ([0.0, 3.0, -5.5], [10.0, 6.0, 1.0]),
];
const FLOOR_M: ([f64; 3], [f64; 3]) = ([0.0, -0.55, 0.0], [15.0, 1.0, 15.0]);

fn crate_at(index: usize) -> Vector3<f64> {
    let [x, y, z] = [index % 5, index / 20, index / 5 % 4].map(|step| step as f64);
    Vector3::new(1.1 * x - 2.2, 1.3 + 1.1 * y, 1.1 * z - 1.65)
}

fn put(world: &mut World, kind: Kind, place: Place) {
    let name = None;
    world
        .spawn(Spawn { name, place, kind })
        .expect("a sound spawn");
}

/// A level place `height_m` over the planet, on a grid of `columns` that are 600 m apart.
fn lot(index: usize, columns: usize, north_m: f64, height_m: f64) -> Motion {
    let [east, north] = [index % columns, index / columns].map(|step| 600.0 * step as f64);
    let turn = Vector3::new(-(north + north_m), 0.0, -east) / RADIUS_M;
    let rotation = UnitQuaternion::from_scaled_axis(turn);
    let at_m = rotation * Vector3::y() * (RADIUS_M + height_m) - Vector3::y() * RADIUS_M;
    Motion {
        rotation,
        ..Motion::at(at_m)
    }
}

fn planet() -> World {
    let body = Celestial::new(Gravity::Radial {
        radius_m: RADIUS_M,
        surface_mps2: 9.81,
    });
    let cosmos = Cosmos::lone(body, UniversePoint::default(), 0.0, 0.0);
    World::new(Arc::new(cosmos), false)
}

/// The pens stand high enough that their floors are the only ground.
fn busy_world() -> World {
    let mut world = planet();
    let form = |size_m: [f64; 3]| Form::Box {
        size_m: size_m.into(),
    };
    for pen in (0..REGIONS).map(|index| lot(index, 8, 0.0, 100.0)) {
        let at = |at_m: Vector3<f64>| Place::Site(pen.carry(&Motion::at(at_m)));
        for (centre_m, size_m) in PEN_M {
            put(&mut world, Kind::Fixed(form(size_m)), at(centre_m.into()));
        }
        let turning = pen.carry(&Motion {
            spin_radps: Vector3::y() * FLOOR_RADPS,
            ..Motion::at(FLOOR_M.0.into())
        });
        put(
            &mut world,
            Kind::Lift(form(FLOOR_M.1)),
            Place::Site(turning),
        );
        for index in 0..CRATES {
            let loose = Kind::Loose {
                form: form([CRATE_M; 3]),
                mass_kg: CRATE_KG,
                bounce: 0.0,
            };
            put(&mut world, loose, at(crate_at(index)));
        }
    }
    world
}

/// Half of them parked, and half in circular orbits of every height and tilt.
fn add_idle_ships(world: &mut World) {
    let hull = Arc::new(Hull::new(&Blueprint::builtin("lander").expect("built in")));
    let mu_m3ps2 = world.cosmos().system()[CelestialId::ROOT].mu_m3ps2();
    for index in 0..SHIPS {
        let (half, distance_m) = (index / 2, 72_000.0 + 100.0 * index as f64);
        let place = if index % 2 == 0 {
            Place::Site(lot(half, 25, 8_000.0, 1.5))
        } else {
            let angle = half as f64 * TAU * 0.381_966;
            let plane = UnitQuaternion::from_euler_angles(0.01 * half as f64, angle, 0.0);
            let velocity_mps = plane * Vector3::x() * (mu_m3ps2 / distance_m).sqrt();
            let start = Motion::moving(plane * Vector3::z() * distance_m, velocity_mps);
            Place::Orbit(CelestialId::ROOT, start)
        };
        let (hull, assist) = (Arc::clone(&hull), false);
        put(world, Kind::Ship { hull, assist }, place);
    }
}

/// One pen in Rapier alone, with its defaults but for our friction and threshold of sleep.
fn bare_pen() -> rapier::PhysicsWorld {
    let vector = |parts: [f64; 3]| rapier::Vector::from_array(parts.map(|part| part as f32));
    let cuboid = |size_m: [f64; 3]| {
        let half = vector(size_m) * 0.5;
        rapier::ColliderBuilder::cuboid(half.x, half.y, half.z).friction(0.8)
    };
    let mut world = rapier::PhysicsWorld::default();
    for (centre_m, size_m) in PEN_M {
        world.insert_collider(cuboid(size_m).translation(vector(centre_m)), None);
    }
    let floor = rapier::RigidBodyBuilder::kinematic_velocity_based()
        .translation(vector(FLOOR_M.0))
        .angvel(vector([0.0, FLOOR_RADPS, 0.0]));
    world.insert(floor, cuboid(FLOOR_M.1));
    for index in 0..CRATES {
        let at = vector(crate_at(index).into());
        let mut body = rapier::RigidBodyBuilder::dynamic().translation(at).build();
        body.activation_mut().normalized_linear_threshold = 0.015;
        world.insert(body, cuboid([CRATE_M; 3]).mass(CRATE_KG as f32));
    }
    world
}

fn regions(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("regions");
    group.sample_size(20);
    let mut time = |name: &str, size: usize, threads: usize, make: &dyn Fn() -> Box<dyn Scene>| {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.expect("threads can be started");
        let mut warm: Option<Box<dyn Scene>> = None;
        group.bench_function(BenchmarkId::new(name, size), |bencher| {
            let scene = warm.get_or_insert_with(|| {
                let mut scene = make();
                pool.install(|| (0..WARM_TICKS).for_each(|_| scene.step()));
                println!("\nregions/{name}/{size} moving crates: {}", scene.moving());
                scene
            });
            bencher.iter_custom(|ticks| {
                pool.install(|| {
                    let start = std::time::Instant::now();
                    (0..ticks).for_each(|_| scene.step());
                    start.elapsed()
                })
            });
        });
    };
    time("one_thread", REGIONS, 1, &|| Box::new(busy_world()));
    time("two_threads", REGIONS, 2, &|| Box::new(busy_world()));
    time("bare_rapier", REGIONS, 1, &|| {
        Box::new(Vec::from_iter((0..REGIONS).map(|_| bare_pen())))
    });
    for (name, start) in [
        ("with_idle_ships", busy_world as fn() -> World),
        ("only_idle_ships", planet),
    ] {
        time(name, SHIPS, 1, &|| {
            let mut world = start();
            add_idle_ships(&mut world);
            Box::new(world)
        });
    }
    group.finish();
}

/// Whatever is being timed.
trait Scene: Send {
    fn step(&mut self);
    /// The number of crates that are moving.
    fn moving(&self) -> usize;
}

impl Scene for World {
    fn step(&mut self) {
        self.tick(&[]);
    }

    fn moving(&self) -> usize {
        let crates = self.entities().filter(|id| self.hull(*id).is_none());
        let speeds_mps = crates.filter_map(|id| Some(self.sample(id)?.motion.velocity_mps.norm()));
        speeds_mps.filter(|mps| *mps > MOVING_MPS).count()
    }
}

impl Scene for Vec<rapier::PhysicsWorld> {
    fn step(&mut self) {
        self.iter_mut().for_each(rapier::PhysicsWorld::step);
    }

    fn moving(&self) -> usize {
        let bodies = self.iter().flat_map(|pen| pen.bodies.iter());
        let speeds_mps = bodies.map(|(_, body)| f64::from(body.linvel().length()));
        speeds_mps.filter(|mps| *mps > MOVING_MPS).count()
    }
}

criterion_group!(benches, regions);
criterion_main!(benches);
