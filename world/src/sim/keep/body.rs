//! Bodies and their forms, to and from a save.

use std::sync::Arc;

use farhold_physics::rigid::{Body, Motion};

use super::ship::{Designs, Slipway};
use crate::cosmos::Cosmos;
use crate::save::owned::{self, within};
use crate::sim::assembly::{Built, build, loose};
use crate::sim::combat::{Clutter, Creature};
use crate::sim::ground::Piece;
use crate::sim::region::{Role, Thing};
use crate::sim::world::Stage;
use crate::sim::{EntityId, Form, Kind, Mesh, Pile};

/// Larger numbers overflow the `f32` of a collider's mass.
const EXTENT_MAX_M: f64 = 1e7;
/// All the ground under a body is built, so one that is not a grid may be only this large over any.
const OVER_TERRAIN_M: f64 = 2_000.0;

pub fn describe(thing: &Thing, body: &Body, cosmos: &Cosmos, designs: &mut Designs) -> owned::Body {
    let Thing { id, role, cover: _ } = thing;
    owned::Body {
        id: id.0,
        origin: (&body.origin()).into(),
        role: role.describe(body, cosmos, designs),
    }
}

impl Role {
    pub(in crate::sim) fn describe(
        &self,
        body: &Body,
        cosmos: &Cosmos,
        designs: &mut Designs,
    ) -> owned::Role {
        match (self, body.mass()) {
            (Role::Ship(ship), _) => owned::Role::Ship(Box::new(ship.describe(cosmos, designs))),
            (Role::Pile(pile), _) => pile.describe(),
            (Role::Creature(creature), _) => creature.describe(cosmos),
            (Role::Clutter(clutter), _) => clutter.describe(),
            (Role::Plain(form), None) => owned::Role::Lift(form.describe()),
            (Role::Plain(form), Some(mass)) => owned::Role::Loose {
                form: form.describe(),
                mass: mass.into(),
                bounce: body.bounce(),
            },
        }
    }
}

pub fn restore(
    saved: &owned::Body,
    slipway: &Slipway,
    stage: &Stage,
) -> Result<(Body, Role), String> {
    let (id, origin) = (EntityId(saved.id), saved.origin.live());
    let built = match &saved.role {
        owned::Role::Ship(ship) => return slipway.launch(id, ship, &origin, stage),
        owned::Role::Pile {
            store,
            side_m,
            owner,
        } => {
            let pile = Pile::restore(store, *side_m, *owner, &stage.content)?;
            return Ok((
                pile.body(id, origin).ok_or("it has no shape")?,
                Role::Pile(pile),
            ));
        }
        owned::Role::Creature(saved) => {
            let creature = Creature::restore(saved, stage)?;
            let body = creature.body(id, &stage.content, origin);
            return Ok((
                body.map_err(|it| it.to_string())?,
                Role::Creature(Box::new(creature)),
            ));
        }
        owned::Role::Clutter {
            kind,
            durability,
            explosive,
        } => {
            let clutter = Clutter::restore(kind, *durability, *explosive)?;
            let body = clutter.body(id, &stage.content, origin);
            return Ok((body.map_err(|it| it.to_string())?, Role::Clutter(clutter)));
        }
        owned::Role::Lift(form) => build(id, Kind::Lift(Form::restore(form)?), &stage.content),
        owned::Role::Loose {
            form: owned::Form::Mesh { .. },
            ..
        } => return Err("a mesh cannot move".to_owned()),
        owned::Role::Loose { form, mass, bounce } => {
            let form = Form::restore(form)?;
            let (shape, _) = form.shape().map_err(|error| error.to_string())?;
            loose(id, form, shape, mass.live()?, *bounce)
        }
    };
    let Built::Body {
        mut body,
        centre_m,
        role,
    } = built.map_err(|error| error.to_string())?
    else {
        return Err("it is no body".to_owned());
    };
    check_size(&body, stage)?;
    body.set_motion(origin.carry(&Motion::at(centre_m)));
    Ok((*body, role))
}

pub fn check_size(body: &Body, stage: &Stage) -> Result<(), String> {
    let most_m = match stage.cosmos.terrain(stage.cosmos.site().0) {
        Some(_) => OVER_TERRAIN_M,
        None => EXTENT_MAX_M,
    };
    within("its radius", body.radius_m(), 0.0..=most_m).map(|_| ())
}

impl Piece {
    pub(in crate::sim) fn describe(&self, stage: &Stage) -> owned::Scenery {
        owned::Scenery {
            id: self.fixture.id,
            form: self.form.describe(),
            ladder: stage.ladders.contains_key(&EntityId(self.fixture.id)),
            place: (&self.place).into(),
        }
    }
}

impl Form {
    pub(super) fn describe(&self) -> owned::Form {
        match self {
            &Self::Box { size_m } => owned::Form::Box {
                size_m: size_m.into(),
            },
            &Self::Ball { radius_m } => owned::Form::Ball { radius_m },
            Self::Mesh(mesh) => owned::Form::Mesh {
                vertices_m: mesh.vertices_m.iter().map(|&it| it.into()).collect(),
                triangles: mesh.triangles.clone(),
            },
            Self::Solids(solids) => owned::Form::Solids(solids.iter().map(Into::into).collect()),
        }
    }

    pub(super) fn restore(saved: &owned::Form) -> Result<Self, String> {
        Ok(match saved {
            &owned::Form::Box { size_m } => Self::Box {
                size_m: size_m.into(),
            },
            &owned::Form::Ball { radius_m } => Self::Ball { radius_m },
            owned::Form::Mesh {
                vertices_m,
                triangles,
            } => Self::Mesh(Arc::new(Mesh {
                vertices_m: vertices_m.iter().map(|&it| it.into()).collect(),
                triangles: triangles.clone(),
            })),
            owned::Form::Solids(solids) => {
                let extent_m = solids
                    .iter()
                    .map(owned::Solid::extent_m)
                    .fold(0.0, f64::max);
                within("its size", extent_m, 0.0..=EXTENT_MAX_M)?;
                Self::Solids(solids.iter().map(owned::Solid::live).collect())
            }
        })
    }
}
