//! Which way a ghost faces: by itself at first, and then as the keys turn it.

use farhold_world::grid::{Kind, Orientation, Shape, Side};
use nalgebra::{UnitQuaternion, Vector3};

use crate::input::Action;

pub fn opposite(side: Side) -> Side {
    Side::along(-side.vector())
}

/// How a block of `kind` is most likely wanted on a `face`, by someone who looks along `sight`, on a
/// ship whose pilot sits at `helm`. All are in grid axes.
pub fn natural(
    kind: Kind,
    face: Side,
    sight: &Vector3<f64>,
    helm: &UnitQuaternion<f64>,
) -> Orientation {
    let [forward, up] = [-Vector3::z(), Vector3::y()].map(|own| Side::along(helm * own));
    let on_wall = face.axis() != up.axis();
    let level = sight - up.vector() * sight.dot(&up.vector());
    let outward = if on_wall { face } else { Side::along(-level) };
    let (facing, top) = match kind.shape() {
        Shape::Thruster => (opposite(face), up),
        Shape::Lamp | Shape::Clamp | Shape::Drill => (face, up),
        Shape::Plate | Shape::Turret => (forward, face),
        Shape::Ladder | Shape::Door | Shape::Gear => (outward, up),
        // A machine faces whoever puts it down.
        Shape::Refinery
        | Shape::Fabricator
        | Shape::OxygenMaker
        | Shape::Farm
        | Shape::Lab
        | Shape::Medical => (outward, up),
        Shape::Girder => (face, up),
        Shape::Slope | Shape::Corner | Shape::Hip | Shape::InnerCorner => {
            (outward, if on_wall { up } else { face })
        }
        _ => (forward, up),
    };
    Orientation::new(Some(facing), Some(top))
        .or_else(|| match kind.shape() {
            Shape::Plate | Shape::Turret => Orientation::new(None, Some(top)),
            _ => Orientation::new(Some(facing), None),
        })
        .unwrap_or_default()
}

/// The grid axis that `action` turns a ghost about, as seen by a camera turned to `camera` in the
/// grid. Each pair of keys has an axis of its own, from wherever one looks.
pub fn axis_of(action: Action, camera: &UnitQuaternion<f64>, face: Side) -> Option<Side> {
    let right = Side::along(camera * Vector3::x());
    let mut upward = camera * Vector3::new(0.0, 1.0, 0.3);
    upward[right.axis()] = 0.0;
    let up = Side::along(upward);
    let back = Side::along(right.vector().cross(&up.vector()));
    Some(match action {
        Action::Spin => opposite(face),
        Action::YawLeft => up,
        Action::YawRight => opposite(up),
        Action::PitchUp => right,
        Action::PitchDown => opposite(right),
        Action::BankLeft => back,
        Action::BankRight => opposite(back),
        _ => return None,
    })
}
