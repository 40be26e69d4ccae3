//! The ground of round bodies, and the system that they belong to.

mod ground;
mod system;

use nalgebra::Vector3;
use rand::RngExt;
use rand_pcg::Pcg32;

fn any_direction(random: &mut Pcg32) -> Vector3<f64> {
    Vector3::from_fn(|_, _| random.random_range(-1.0..1.0)).normalize()
}
