//! A small place to walk in: shapes on movers, one walker, and the real gather and step.

use farhold_physics::TICK_S;
use farhold_physics::character::{
    Input, Mover, Record, Scene, Settings, Surroundings, Walker, step,
};
use farhold_physics::rigid::Motion;
use nalgebra::{Isometry3, UnitQuaternion, Vector3, vector};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

pub type Vec3 = Vector3<f64>;

#[derive(Clone, Debug)]
pub enum Shape {
    Cuboid(Isometry3<f64>, Vec3),
    Ladder(Isometry3<f64>, Vec3),
    Triangle([Vec3; 3]),
    Ball(Vec3, f64),
}

/// The box between two corners.
pub fn slab(min_m: [f64; 3], max_m: [f64; 3]) -> Shape {
    let (min_m, max_m) = (Vec3::from(min_m), Vec3::from(max_m));
    Shape::Cuboid(((min_m + max_m) * 0.5).into(), max_m - min_m)
}

pub fn floor() -> Shape {
    slab([-400.0, -1.0, -400.0], [400.0, 0.0, 400.0])
}

/// The box that fills `from_m` to 300 m east, up to `top_m`.
pub fn ledge(from_m: f64, top_m: f64) -> Shape {
    slab([from_m, -9.0, -300.0], [300.0, top_m, 300.0])
}

/// A surface 600 m wide whose section passes through these points (east, up), as triangles.
pub fn section(points_m: &[[f64; 2]]) -> Vec<Shape> {
    let strip = |pair: &[[f64; 2]]| {
        let corner = |end: usize, z_m| vector![pair[end][0], pair[end][1], z_m];
        let [a, b, c, d] =
            [(0, -300.0), (0, 300.0), (1, 300.0), (1, -300.0)].map(|(i, z)| corner(i, z));
        [Shape::Triangle([a, b, c]), Shape::Triangle([a, c, d])]
    };
    points_m.windows(2).flat_map(strip).collect()
}

/// Turns a cuboid about a line through `about_m`.
pub fn turned(shape: Shape, about_m: Vec3, by_rad: Vec3) -> Shape {
    let Shape::Cuboid(pose, size_m) = shape else {
        panic!("only a cuboid is turned");
    };
    let turn = Isometry3::rotation_wrt_point(UnitQuaternion::new(by_rad), about_m.into());
    Shape::Cuboid(turn * pose, size_m)
}

pub fn walk(speed_mps: f64) -> Input {
    Input {
        walk: -Vec3::z(),
        speed_mps,
        ..Input::default()
    }
}

pub fn random_vector(rng: &mut Pcg64, most: f64) -> Vec3 {
    Vec3::from_fn(|_, _| rng.random_range(-most..most))
}

pub struct Body {
    pub motion: Motion,
    pub push_mps2: Vec3,
    pub mass_kg: f64,
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Copy)]
pub enum Pull {
    /// Along the level's −Y.
    Down(f64),
    /// Towards a point.
    Centre(Vec3),
    /// The deck gravity of the level.
    Deck,
    None,
}

/// Body 0 is the level, and positions are given and read in its axes.
pub struct Yard {
    pub bodies: Vec<Body>,
    pub walker: Walker,
    pub settings: Settings,
    pub pull: Pull,
    pub sea_level_m: f64,
    pub scene: Scene,
    pub record: Record,
    /// How the feet moved over the level in the last tick.
    pub moved_m: Vec3,
}

impl Yard {
    /// A still level under Earth's gravity, with a walker who faces `heading_deg`.
    pub fn new(
        shapes: impl IntoIterator<Item = Shape>,
        feet_m: [f64; 3],
        heading_deg: f64,
    ) -> Self {
        let feet = Motion {
            rotation: UnitQuaternion::new(Vec3::y() * -heading_deg.to_radians()),
            ..Motion::at(feet_m.into())
        };
        let mut yard = Self {
            bodies: Vec::new(),
            walker: Walker::new(&feet),
            settings: Settings::default(),
            pull: Pull::Down(9.81),
            sea_level_m: f64::NEG_INFINITY,
            scene: Scene::default(),
            record: Record::default(),
            moved_m: Vec3::zeros(),
        };
        yard.add(Motion::default(), shapes);
        yard
    }

    /// This yard as it is, then placed anywhere at any angle, then as the deck of a hull that
    /// races, spins and accelerates. Nothing that a walker does may tell them apart.
    pub fn everywhere(build: impl Fn() -> Self) -> impl Iterator<Item = Self> {
        (0..3).map(move |variant| {
            let mut yard = build();
            let mut rng = Pcg64::seed_from_u64(yard.bodies[0].shapes.len() as u64 + variant);
            let mut place = Motion::default();
            if variant > 0 {
                place.position_m = random_vector(&mut rng, 2000.0);
                place.rotation = UnitQuaternion::new(random_vector(&mut rng, 3.0));
            }
            if variant > 1 {
                place.velocity_mps = random_vector(&mut rng, 1.0).normalize() * 3000.0;
                place.spin_radps = random_vector(&mut rng, 0.5);
                yard.bodies[0].push_mps2 = random_vector(&mut rng, 20.0);
                yard.pull = Pull::Deck;
            }
            yard.walker.reframe(&place);
            yard.bodies[0].motion = place;
            yard
        })
    }

    pub fn add(&mut self, motion: Motion, shapes: impl IntoIterator<Item = Shape>) -> usize {
        self.bodies.push(Body {
            motion,
            push_mps2: Vec3::zeros(),
            mass_kg: f64::INFINITY,
            shapes: shapes.into_iter().collect(),
        });
        self.bodies.len() - 1
    }

    /// The feet as seen from the level.
    pub fn feet(&self) -> Motion {
        self.bodies[0].motion.relate(&self.walker.motion())
    }

    pub fn at_m(&self) -> Vec3 {
        self.feet().position_m
    }

    /// The speed of the last tick as seen from above.
    pub fn speed_mps(&self) -> f64 {
        self.moved_m.xz().norm() / TICK_S
    }

    pub fn run(&mut self, input: &Input, ticks: u32) {
        self.tick(input);
        for _ in 1..ticks {
            self.tick(&input.held());
        }
    }

    pub fn tick(&mut self, input: &Input) {
        let from_m = self.at_m();
        let ends: Vec<Motion> = self.bodies.iter().map(Body::next).collect();
        let surroundings = self.surroundings(&ends[0]);
        (self.scene).gather(&self.walker, &self.settings, surroundings, |scene| {
            for (id, (body, end)) in (0..).zip(self.bodies.iter().zip(&ends)) {
                body.show(scene, id, end);
            }
        });
        let (walker, scene) = (&self.walker, &self.scene);
        self.walker = step(walker, input, &self.settings, scene, &mut self.record);
        for (body, end) in self.bodies.iter_mut().zip(ends) {
            body.motion = end;
        }
        for push in &self.record.pushes {
            let body = &mut self.bodies[push.mover as usize];
            body.motion.velocity_mps += push.impulse_ns / body.mass_kg;
        }
        self.moved_m = self.at_m() - from_m;
        assert!(self.walker.motion().is_finite(), "{:?}", self.walker);
    }

    fn surroundings(&self, level: &Motion) -> Surroundings {
        let feet_m = self.walker.feet_m;
        let (up, mps2) = match self.pull {
            Pull::Down(mps2) => (level.rotation * Vec3::y(), mps2),
            Pull::Centre(at_m) => (feet_m + self.walker.velocity_mps * TICK_S - at_m, 9.81),
            Pull::Deck => return Surroundings::on_deck(0, level, 9.81, &feet_m),
            Pull::None => {
                return Surroundings {
                    rest_mps: Some(level.velocity_mps),
                    ..Surroundings::default()
                };
            }
        };
        Surroundings {
            up: Some(nalgebra::Unit::new_normalize(up)),
            north: level.rotation * -Vec3::z(),
            gravity_mps2: up.normalize() * -mps2,
            water_depth_m: (self.sea_level_m - self.at_m().y).max(0.0),
            ..Surroundings::uniform(mps2)
        }
    }

    /// Whether the capsule itself, without its skin, is clear of everything in the last scene.
    pub fn is_clear(&self) -> bool {
        let up = self.walker.rotation * Vector3::y_axis();
        let height_m = self.settings.height_m(self.walker.stance);
        (self.scene).fits(&self.walker.feet_m, &up, height_m, self.settings.radius_m)
    }
}

impl Body {
    fn next(&self) -> Motion {
        let mut end = self.motion.coasted(TICK_S);
        end.rotation.renormalize();
        end.position_m += self.push_mps2 * (0.5 * TICK_S * TICK_S);
        end.velocity_mps += self.push_mps2 * TICK_S;
        end
    }

    fn show(&self, scene: &mut Scene, id: u32, end: &Motion) {
        scene.add_mover(Mover {
            id,
            start: self.motion,
            end: *end,
            mass_kg: self.mass_kg,
            magnetic: true,
        });
        for shape in &self.shapes {
            match shape {
                Shape::Cuboid(pose, size_m) => scene.add_cuboid(pose, *size_m),
                Shape::Ladder(pose, size_m) => scene.add_ladder(pose, *size_m),
                Shape::Triangle(corners_m) => scene.add_triangle(*corners_m),
                Shape::Ball(at_m, radius_m) => scene.add_capsule(*at_m, *at_m, *radius_m),
            }
        }
    }
}
