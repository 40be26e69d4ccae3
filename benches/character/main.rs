//! Our character controller beside Rapier's, on the same shapes and the same route.
//!
//! An iteration is ten seconds of walking at 4 m/s and 60 Hz. Both sides step up 0.4 m, snap down
//! 0.3 m and keep a 2 cm skin, and ours gathers its scene from the arena on every move.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use farhold_physics::TICK_S;
use farhold_physics::character::{Input, Record, Scene, Settings, Surroundings, Walker, step};
use farhold_physics::rigid::{Arena, Fixture, Layer, Motion, Shape};
use nalgebra::{Vector3, vector};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose, TriMeshFlags, Vector};

const MOVES: u32 = 600;
const SPEED_MPS: f64 = 4.0;

/// The same ground in both engines, and a route over it.
struct Course {
    name: &'static str,
    arena: Arena,
    world: PhysicsWorld,
    start_m: Vector3<f64>,
    heading_rad: fn(u32) -> f64,
}

impl Course {
    fn new(name: &'static str, start_m: Vector3<f64>, heading_rad: fn(u32) -> f64) -> Self {
        Self {
            name,
            arena: Arena::default(),
            world: PhysicsWorld::new(),
            start_m,
            heading_rad,
        }
    }

    fn add(&mut self, shape: Shape, collider: ColliderBuilder, at_m: Vector3<f64>) {
        let fixture = Fixture {
            id: 0,
            layer: Layer::Terrain,
            shape,
            place: Motion::at(at_m),
        };
        self.arena.fix(0, fixture);
        let collider = collider.translation(at_m.cast::<f32>().into());
        self.world.insert_collider(collider, None);
        self.world.step();
    }

    /// One lap of a circle over hills of up to 25 degrees, meshed in 1 m cells.
    fn terrain() -> Self {
        const SIDE: u32 = 65;
        let vertices: Vec<Vector3<f32>> = (0..SIDE * SIDE)
            .map(|index| {
                let (x, z) = ((index % SIDE) as f32 - 32.0, (index / SIDE) as f32 - 32.0);
                vector![
                    x,
                    (0.3 * x).sin() * (0.2 * z).cos() + 0.15 * (x + 0.7 * z).sin(),
                    z
                ]
            })
            .collect();
        let triangles: Vec<[u32; 3]> = (0..SIDE * (SIDE - 1))
            .filter(|index| index % SIDE != SIDE - 1)
            .flat_map(|i| [[i, i + SIDE, i + 1], [i + 1, i + SIDE, i + SIDE + 1]])
            .collect();
        let lap = |tick| std::f64::consts::TAU * f64::from(tick) / f64::from(MOVES);
        let mut course = Self::new("terrain", vector![0.0, 0.05, 0.0], lap);
        let shape = Shape::mesh(&vertices, &triangles).expect("a sound mesh");
        let points = vertices.iter().map(|at| Vector::from(*at)).collect();
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES;
        let collider = ColliderBuilder::trimesh_with_flags(points, triangles, flags);
        course.add(shape, collider.expect("a sound mesh"), Vector3::zeros());
        course
    }

    /// Twice up and down 30 stairs of 0.2 m rise and 0.3 m tread.
    fn stairs() -> Self {
        let to_and_fro = |tick: u32| [90_f64, 270.0][(tick / 150 % 2) as usize].to_radians();
        let mut course = Self::new("stairs", vector![0.0, 0.021, 0.0], to_and_fro);
        for stair in (0..=30).map(f64::from) {
            let west_m = if stair == 0.0 {
                -20.0
            } else {
                0.2 + 0.3 * stair
            };
            let size_m = vector![20.0 - west_m, 0.2, 4.0];
            let half_m = size_m.cast::<f32>() * 0.5;
            course.add(
                Shape::cuboid(size_m).expect("a sound box"),
                ColliderBuilder::cuboid(half_m.x, half_m.y, half_m.z),
                vector![0.5 * (20.0 + west_m), 0.2 * stair - 0.1, 0.0],
            );
        }
        course
    }

    /// Walks the route, and shows `see` the feet and whether they are grounded after each move.
    fn walk_ours(&self, see: &mut dyn FnMut(Vector3<f64>, bool)) {
        // Rapier's controller has no inertia, so ours turns as sharply to cover the same ground.
        let settings = Settings {
            ground_mps2: 1e3,
            ..Settings::default()
        };
        let (mut scene, mut record) = (Scene::default(), Record::default());
        let mut walker = Walker::new(&Motion::at(self.start_m));
        for tick in 0..MOVES {
            let input = Input {
                walk: -Vector3::z(),
                speed_mps: SPEED_MPS,
                heading_rad: Some((self.heading_rad)(tick)),
                ..Input::default()
            };
            scene.gather(&walker, &settings, Surroundings::uniform(9.81), |scene| {
                scene.add_arena(&self.arena, |_, _| ());
            });
            walker = step(&walker, &input, &settings, &scene, &mut record);
            see(walker.feet_m, walker.grounded());
        }
    }

    fn walk_rapier(&self, see: &mut dyn FnMut(Vector3<f64>, bool)) {
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(0.02),
            autostep: Some(CharacterAutostep {
                max_height: CharacterLength::Absolute(0.4),
                min_width: CharacterLength::Absolute(0.05),
                include_dynamic_bodies: true,
            }),
            snap_to_ground: Some(CharacterLength::Absolute(0.3)),
            ..KinematicCharacterController::default()
        };
        let (capsule, queries) = (Capsule::new_y(0.6, 0.3), self.world.query_pipeline());
        let (tick_s, to_centre) = (TICK_S as f32, Vector::Y * 0.9);
        let (mut feet, mut fall_mps) = (Vector::from(self.start_m.cast::<f32>()), 0.0);
        for tick in 0..MOVES {
            let (east, north) = ((self.heading_rad)(tick) as f32).sin_cos();
            fall_mps += 9.81 * tick_s;
            let velocity = Vector::new(east, 0.0, -north) * SPEED_MPS as f32 - Vector::Y * fall_mps;
            let pose = Pose::from_translation(feet + to_centre);
            let moved =
                controller.move_shape(tick_s, &queries, &capsule, &pose, velocity * tick_s, |_| ());
            feet += moved.translation;
            if moved.grounded {
                fall_mps = 0.0;
            }
            see(Vector3::from(feet).cast(), moved.grounded);
        }
    }
}

fn main() {
    type Walk = fn(&Course, &mut dyn FnMut(Vector3<f64>, bool));
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("character");
    group.throughput(Throughput::Elements(MOVES.into()));
    let sides: [(&str, Walk); 2] = [("ours", Course::walk_ours), ("rapier", Course::walk_rapier)];
    for course in [Course::terrain(), Course::stairs()] {
        for (side, walk) in sides {
            let (mut last_m, mut off_pace, mut airborne, mut top_m) = (course.start_m, 0, 0, 0.0);
            walk(&course, &mut |feet_m, grounded| {
                let speed_mps = (feet_m - last_m).xz().norm() / TICK_S;
                off_pace += u32::from((speed_mps / SPEED_MPS - 1.0).abs() > 0.1);
                airborne += u32::from(!grounded);
                (last_m, top_m) = (feet_m, feet_m.y.max(top_m));
            });
            println!(
                "{side} on {}: of {MOVES} moves, {off_pace} are over 10% off pace and {airborne} \
                 leave the ground; the highest ends {top_m:.2} m up",
                course.name
            );
            let id = criterion::BenchmarkId::new(side, course.name);
            group.bench_function(id, |bencher| {
                bencher.iter(|| walk(&course, &mut |feet_m, _| _ = black_box(feet_m)));
            });
        }
    }
    group.finish();
    criterion.final_summary();
}
