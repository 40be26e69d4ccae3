//! Makes the collider, mass and envelope of something new. It is pure, so a worker can do it.

use farhold_physics::rigid::{Body, Layer, Mass, Motion, Shape};
use nalgebra::Vector3;

use super::combat::{Clutter, Creature};
use super::region::Role;
use super::ship::Ship;
use super::{EntityId, Form, Kind, SpawnError, helm};
use crate::content::Content;

/// A thing with its collider and envelope, ready to be put somewhere.
#[derive(Clone)]
pub enum Built {
    Scenery {
        form: Form,
        shape: Shape,
        origin_m: Vector3<f64>,
        ladder: bool,
    },
    /// The body is at the origin, with its centre of mass `centre_m` from the motion asked for.
    Body {
        body: Box<Body>,
        centre_m: Vector3<f64>,
        role: Role,
    },
    Character {
        heading_deg: f64,
    },
}

pub fn build(id: EntityId, kind: Kind, content: &Content) -> Result<Built, SpawnError> {
    let scenery = |form: Form, ladder: bool| {
        let (shape, origin_m) = form.shape()?;
        Ok(Built::Scenery {
            form,
            shape,
            origin_m,
            ladder,
        })
    };
    let at_origin = |body: Body, role: Role| Built::Body {
        body: Box::new(body),
        centre_m: Vector3::zeros(),
        role,
    };
    match kind {
        Kind::Fixed(form) => scenery(form, false),
        Kind::Ladder { size_m } => scenery(Form::Box { size_m }, true),
        Kind::Lift(Form::Mesh(_))
        | Kind::Loose {
            form: Form::Mesh(_),
            ..
        } => Err(SpawnError::Unfit("a mesh cannot move")),
        Kind::Lift(form) => {
            let body = Body::kinematic(id.0, Layer::Structure, form.shape()?.0, Motion::default());
            Ok(at_origin(body, Role::Plain(form)))
        }
        Kind::Loose {
            form,
            mass_kg,
            bounce,
        } => {
            let shape = form.shape()?.0;
            let mass = form.mass(mass_kg, &shape);
            loose(id, form, shape, mass, bounce)
        }
        Kind::Ship { hull, assist } => {
            let (shape, mass) = (Shape::solids(&hull.solids)?, sound(hull.mass(1.0))?);
            let body = Body::dynamic(id.0, Layer::Vehicle, shape, mass, Motion::default());
            let ship = Ship::new(hull, helm::first_controls(assist));
            Ok(at_origin(body, Role::Ship(Box::new(ship))))
        }
        Kind::Creature { kind, passive } => {
            let creature = Creature::new(kind, passive, content)?;
            let body = creature.body(id, content, Motion::default())?;
            Ok(at_origin(body, Role::Creature(Box::new(creature))))
        }
        Kind::Clutter { kind, explosive } => {
            let clutter = Clutter::new(kind, explosive.unwrap_or(false), content)?;
            let body = clutter.body(id, content, Motion::default())?;
            Ok(at_origin(body, Role::Clutter(clutter)))
        }
        Kind::Character { heading_deg } if heading_deg.is_finite() => {
            Ok(Built::Character { heading_deg })
        }
        Kind::Character { .. } => Err(SpawnError::Unfit("its heading is not finite")),
    }
}

pub fn loose(
    id: EntityId,
    form: Form,
    shape: Shape,
    mass: Mass,
    bounce: f64,
) -> Result<Built, SpawnError> {
    if !(0.0..=1.0).contains(&bounce) {
        return Err(SpawnError::Unfit("its bounce is not from 0 to 1"));
    }
    let body = Body::dynamic(id.0, Layer::Scatter, shape, sound(mass)?, Motion::default());
    Ok(Built::Body {
        body: Box::new(body.with_bounce(bounce)),
        centre_m: mass.centre_m,
        role: Role::Plain(form),
    })
}

/// Refuses a mass that `f32` could not invert.
pub fn sound(mass: Mass) -> Result<Mass, SpawnError> {
    let fits = |amount: f64| (1e-15..1e30).contains(&amount);
    let sound = fits(mass.kg) && mass.inertia_kgm2.diagonal().iter().copied().all(fits);
    let unfit = SpawnError::Unfit("its mass and inertia must each be from 1e-15 to 1e30");
    sound.then_some(mass).ok_or(unfit)
}
