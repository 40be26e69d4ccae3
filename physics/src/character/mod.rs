//! The character controller: a capsule that sweeps, slides and steps, as one pure function.
//!
//! [`step`] takes a [`Walker`], an [`Input`] and a [`Scene`] of the shapes nearby, and returns the
//! next walker. Bodies step first, so the scene knows where each [`Mover`] starts and ends the
//! tick, and every sweep is made in relative motion: a deck at 3,000 m/s is a deck at rest. The
//! walker changes no body itself. Its pushes come back in the [`Record`] as impulses.
//!
//! ```
//! use farhold_physics::character::{Input, Mover, Record, Scene, Settings, Surroundings, Walker, step};
//! use farhold_physics::nalgebra::{Isometry3, Vector3};
//! use farhold_physics::rigid::Motion;
//!
//! let (settings, mut scene, mut record) = (Settings::default(), Scene::default(), Record::default());
//! let mut walker = Walker::new(&Motion::at(Vector3::new(0.0, 0.02, 0.0)));
//! let forward = Input { walk: -Vector3::z(), speed_mps: 4.0, ..Input::default() };
//! for _ in 0..60 {
//!     scene.gather(&walker, &settings, Surroundings::uniform(9.81), |scene| {
//!         scene.add_mover(Mover::fixed(0));
//!         scene.add_cuboid(&Isometry3::translation(0.0, -0.5, 0.0), Vector3::new(40.0, 1.0, 40.0));
//!         scene.add_cuboid(&Isometry3::translation(0.0, 0.15, -4.0), Vector3::new(4.0, 0.3, 4.0));
//!     });
//!     walker = step(&walker, &forward, &settings, &scene, &mut record);
//! }
//! assert!(walker.grounded() && (walker.feet_m.y - 0.32).abs() < 1e-6);
//! ```

mod air;
mod footing;
mod gather;
mod ground;
mod input;
mod ladder;
mod overlap;
mod piece;
mod planes;
mod posture;
mod query;
mod record;
mod scene;
mod settings;
mod slide;
mod surroundings;
mod tick;
mod walker;

pub use input::{Input, Stance};
pub use query::Contact;
pub use record::{Push, Record, Sweep};
pub use scene::{Bounds, Mover, Scene};
pub use settings::Settings;
pub use surroundings::Surroundings;
pub use tick::step;
pub use walker::{Mode, Walker};

type Vec3 = nalgebra::Vector3<f64>;

/// `vector` less its part along the unit vector `normal`.
fn across(vector: &Vec3, normal: &Vec3) -> Vec3 {
    vector - normal * normal.dot(vector)
}

/// The direction of `vector`, or zero if it has none.
fn direction(vector: &Vec3) -> Vec3 {
    vector.try_normalize(1e-12).unwrap_or_default()
}
