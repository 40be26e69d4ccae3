//! The keys and sticks that move, as one vector.

use nalgebra::Vector3;

use super::{Action, Devices};

/// The way that the keys ask to move, in the subject's own axes.
pub fn sticks(devices: &Devices) -> Vector3<f64> {
    Vector3::new(
        devices.axis(Action::Left, Action::Right),
        devices.axis(Action::Down, Action::Up),
        devices.axis(Action::Forward, Action::Back),
    )
}
