//! Reads each kind of table in a scenario into a thing to be set out.

use std::collections::BTreeSet;
use std::sync::Arc;

use farhold_physics::character::Settings;
use farhold_physics::rigid::Motion;
use nalgebra::{UnitQuaternion, Vector3};

use super::{Footing, Thing};
use crate::content::Content;
use crate::input::InputError;
use crate::scenario::Table;
use crate::scenario::file::{self, ModeName, Turn};
use crate::scenario::hulls::Hulls;
use crate::scenario::outfit::{self, Outfit};
use crate::scenario::values::{Spin, Velocity};
use crate::sim::{Form, Kind, Mesh, Mooring};

/// A thinner or longer side is lost in the `f32` of a contact.
const SIDE_M: std::ops::RangeInclusive<f64> = 1e-4..=1e7;
const MASS_KG: std::ops::RangeInclusive<f64> = 1e-3..=1e12;

impl Footing {
    fn choose(
        table: &Table,
        aboard: &Option<String>,
        ground_m: Option<f64>,
    ) -> Result<Self, InputError> {
        match (aboard, ground_m) {
            (Some(_), Some(_)) => {
                Err(table.refuse("aboard", "give `aboard` or `on_ground`, not both"))
            }
            (Some(ship), None) => Ok(Self::Aboard(ship.clone())),
            (None, height_m) => Ok(height_m.map_or(Self::Site, Self::Ground)),
        }
    }
}

fn motion(position_m: Vector3<f64>, turn: Option<Turn>, velocity: Velocity, spin: Spin) -> Motion {
    let rotation =
        turn.map(|turn| UnitQuaternion::from_axis_angle(&turn.axis.0, turn.degrees.0.to_radians()));
    Motion {
        position_m,
        rotation: rotation.unwrap_or_default(),
        velocity_mps: velocity.0,
        spin_radps: spin.0.map(f64::to_radians),
    }
}

pub fn ship(raw: &file::Ship, table: &Table, hulls: &mut Hulls) -> Result<Thing, InputError> {
    let hull = hulls.of(raw, table)?;
    let mode = table.mode(raw.assist, raw.mode)?.unwrap_or(ModeName::Hold);
    let (centre_m, size_m) = hull.bounds;
    let legs_m = hull.mass(1.0).centre_m.y - (centre_m.y - 0.5 * size_m.y);
    let mut motion = motion(raw.position.0, raw.turn, raw.velocity, raw.spin);
    motion.rotation *= UnitQuaternion::from_scaled_axis(-Vector3::y() * raw.heading.0.to_radians());
    Ok(Thing {
        key: table.key.clone(),
        name: Some(raw.name.clone()),
        kind: Kind::Ship {
            hull,
            assist: matches!(mode, ModeName::Hold),
        },
        motion,
        footing: Footing::choose(table, &raw.aboard, raw.on_ground.then_some(legs_m))?,
        mode: Some(mode),
        mooring: raw.moor,
        unfounded: false,
        outfit: Outfit::of_ship(raw),
    })
}

pub fn character(raw: &file::Character, table: &Table) -> Result<Thing, InputError> {
    let skin_m = raw.on_ground.then_some(Settings::default().skin_m);
    let footing = match (&raw.seat, raw.position) {
        (Some(ship), _) => Footing::Seat(ship.clone()),
        (None, Some(_)) => Footing::choose(table, &raw.aboard, skin_m)?,
        (None, None) => return Err(table.refuse("", "needs a `position` or a `seat`")),
    };
    Ok(Thing {
        key: table.key.clone(),
        name: Some(raw.name.clone()),
        kind: Kind::Character {
            heading_deg: raw.heading.0,
        },
        motion: Motion::moving(raw.position.unwrap_or_default().0, raw.velocity.0),
        footing,
        mode: None,
        mooring: Mooring::Free,
        unfounded: false,
        outfit: Outfit::of_character(raw),
    })
}

pub fn creature(
    raw: &file::Creature,
    table: &Table,
    content: &Content,
) -> Result<Thing, InputError> {
    let (kind, passive) = (raw.kind, raw.passive);
    outfit::check_name(
        kind,
        "creature",
        content.creatures().map(|it| it.0),
        "kind",
        table,
    )?;
    let lift_m = content
        .creature(kind)
        .filter(|_| raw.on_ground)
        .map(|it| it.lift.0);
    Ok(Thing {
        motion: Motion {
            rotation: UnitQuaternion::from_scaled_axis(-Vector3::y() * raw.heading.0.to_radians()),
            ..Motion::moving(raw.position.0, raw.velocity.0)
        },
        footing: Footing::choose(table, &raw.aboard, lift_m)?,
        outfit: Outfit::of_creature(raw),
        ..Thing::plain(table, raw.name.clone(), Kind::Creature { kind, passive })
    })
}

pub fn clutter(raw: &file::Clutter, table: &Table, content: &Content) -> Result<Thing, InputError> {
    let (kind, explosive) = (raw.kind, raw.explosive);
    outfit::check_name(
        kind,
        "clutter",
        content.clutter_kinds().map(|it| it.0),
        "kind",
        table,
    )?;
    let half_m = content
        .clutter(kind)
        .filter(|_| raw.on_ground)
        .map(|it| 0.5 * it.size.0.y);
    Ok(Thing {
        motion: Motion::moving(raw.position.0, raw.velocity.0),
        footing: Footing::choose(table, &raw.aboard, half_m)?,
        ..Thing::plain(table, raw.name.clone(), Kind::Clutter { kind, explosive })
    })
}

pub fn box_form(raw: &file::Prop, table: &Table) -> Result<Form, InputError> {
    match (raw.size, raw.radius) {
        (_, Some(_)) => Err(table.refuse("radius", "is for a ball; a box has a `size`")),
        (None, None) => Err(table.refuse("", "missing key `size`")),
        (Some(size), None) => {
            for (index, &side_m) in size.0.iter().enumerate() {
                table.within(&format!("size[{index}]"), side_m, SIDE_M)?;
            }
            Ok(Form::Box { size_m: size.0 })
        }
    }
}

pub fn ball_form(raw: &file::Prop, table: &Table) -> Result<Form, InputError> {
    match (raw.size, raw.radius) {
        (Some(_), _) => Err(table.refuse("size", "is for a box; a ball has a `radius`")),
        (None, None) => Err(table.refuse("", "missing key `radius`")),
        (None, Some(radius)) => Ok(Form::Ball {
            radius_m: table.within("radius", radius.0, SIDE_M)?,
        }),
    }
}

/// A box or a ball. One with no mass is a lift if it moves now or is `moved` by an order.
pub fn prop(
    raw: &file::Prop,
    form: Form,
    table: &Table,
    moved: &BTreeSet<&str>,
) -> Result<Thing, InputError> {
    let ordered = raw.name.as_deref().is_some_and(|name| moved.contains(name));
    let moves = ordered || raw.velocity.0.amax() > 0.0 || raw.spin.0.amax() > 0.0;
    let half_m = match form {
        Form::Box { size_m } => 0.5 * size_m.y,
        _ => raw.radius.unwrap_or_default().0,
    };
    let kind = match (raw.mass, form) {
        (None, Form::Box { size_m }) if raw.ladder && !moves => Kind::Ladder { size_m },
        _ if raw.ladder => {
            return Err(table.refuse(
                "ladder",
                "is only for a box that has no mass and stays still",
            ));
        }
        (Some(mass), form) => Kind::Loose {
            form,
            mass_kg: table.within("mass", mass.0, MASS_KG)?,
            bounce: raw.bounce.unwrap_or_default().0,
        },
        _ if raw.bounce.is_some() => return Err(table.refuse("bounce", "needs a `mass`")),
        _ if raw.aboard.is_some() => return Err(table.refuse("aboard", "needs a `mass`")),
        (None, form) if moves => Kind::Lift(form),
        (None, form) => Kind::Fixed(form),
    };
    Ok(Thing {
        motion: motion(raw.centre.0, raw.turn, raw.velocity, raw.spin),
        footing: Footing::choose(table, &raw.aboard, raw.on_ground.then_some(half_m))?,
        ..Thing::plain(table, raw.name.clone(), kind)
    })
}

pub fn mesh(raw: &file::Mesh, table: &Table) -> Result<Thing, InputError> {
    if raw.triangles.is_empty() {
        return Err(table.refuse("triangles", "is empty"));
    }
    let count = raw.vertices.len();
    let mut triangles = Vec::with_capacity(raw.triangles.len());
    for (index, corners) in raw.triangles.iter().enumerate() {
        let refuse = |cause: &str| table.refuse(&format!("triangles[{index}]"), cause);
        let [a, b, c] = corners[..] else {
            return Err(refuse("must be three vertex numbers, as [0, 1, 2]"));
        };
        if let Some(corner) = corners.iter().find(|corner| corner.0 >= count as u64) {
            let cause = format!(
                "uses vertex {}, but there are {count}, counted from 0",
                corner.0
            );
            return Err(refuse(&cause));
        }
        let [first, second, third] = [a, b, c].map(|corner| raw.vertices[corner.0 as usize].0);
        let (along, across) = (second - first, third - first);
        if along.cross(&across).norm() <= 1e-12 * along.norm() * across.norm() {
            return Err(refuse("has no area, since its corners are in one line"));
        }
        triangles.push([a, b, c].map(|corner| corner.0 as u32));
    }
    let vertices_m: Vec<_> = raw.vertices.iter().map(|at| at.0).collect();
    if vertices_m
        .iter()
        .any(|at_m| (at_m - vertices_m[0]).amax() > *SIDE_M.end())
    {
        let cause = format!("are over {} m apart", SIDE_M.end());
        return Err(table.refuse("vertices", cause));
    }
    let form = Form::Mesh(Arc::new(Mesh {
        vertices_m,
        triangles,
    }));
    Ok(Thing::plain(table, None, Kind::Fixed(form)))
}
