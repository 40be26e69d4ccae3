//! The things that a scenario starts with: checked as they are read, and spawned for each run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use farhold_physics::character::Settings;
use farhold_physics::rigid::Motion;
use nalgebra::{UnitQuaternion, Vector3};

use super::file::{self, File, JointName, ModeName, Turn};
use super::hulls::Hulls;
use super::names::{Names, Role};
use super::outfit::{self, Outfit};
use super::values::{Spin, Velocity};
use super::{Table, probe};
use crate::content::{Content, Key};
use crate::input::{InputError, Source};
use crate::sim::{EntityId, Form, JointKind, Keel, Kind, Mesh, Mooring, Place, Spawn, World};

/// The most boxes, balls, meshes, ships, characters, creatures, pieces of clutter and joints in one file.
const THINGS_MAX: usize = 20_000;
/// A thinner or longer side is lost in the `f32` of a contact.
const SIDE_M: std::ops::RangeInclusive<f64> = 1e-4..=1e7;
/// The longest side of what moves over terrain, all of which is built beneath it.
const OVER_TERRAIN_M: f64 = 500.0;
const MASS_KG: std::ops::RangeInclusive<f64> = 1e-3..=1e12;

/// Everything that a file sets out, with ships before what is aboard them.
#[derive(Default)]
pub struct Stage {
    pub things: Vec<Thing>,
    /// The layouts and blueprints that were read.
    pub files: Vec<PathBuf>,
    research: Vec<Key>,
    joints: Vec<(String, [String; 2], Vector3<f64>, JointKind)>,
}

pub struct Thing {
    /// Where in the file it is, as `ship[0]`.
    key: String,
    pub name: Option<String>,
    pub kind: Kind,
    motion: Motion,
    footing: Footing,
    /// How a ship starts out being flown.
    pub mode: Option<ModeName>,
    mooring: Mooring,
    /// Whether it waits for an order to found it.
    pub unfounded: bool,
    outfit: Outfit,
}

/// What a thing's motion is measured from.
enum Footing {
    Site,
    /// The ground, with the thing's origin this far above it.
    Ground(f64),
    Aboard(String),
    Seat(String),
}

impl Stage {
    pub fn read(file: &File, source: &Source, names: &mut Names) -> Result<Self, InputError> {
        let lists = [
            file.boxes.len(),
            file.ball.len(),
            file.creature.len(),
            file.clutter.len(),
        ];
        let others = file.mesh.len() + file.ship.len() + file.character.len() + file.joint.len();
        let count = lists.iter().sum::<usize>() + others;
        if count > THINGS_MAX {
            let cause = format!("sets out {count} things, and the limit is {THINGS_MAX}");
            return Err(source.refuse("", cause));
        }
        let moved = file.at.iter();
        let moved = moved.filter(|at| at.velocity.is_some() || at.spin.is_some());
        let moved: BTreeSet<&str> = moved.map(|at| at.who.as_str()).collect();
        let (mut stage, mut hulls) = (Self::default(), Hulls::default());
        for (table, name) in Table::each(source, "research", &file.research) {
            outfit::check_research(*name, "", &table, names.content)?;
            stage.research.push(*name);
        }
        for (table, raw) in Table::each(source, "ship", &file.ship) {
            let mut thing = ship(raw, &table, &mut hulls)?;
            thing.unfounded = file
                .at
                .iter()
                .any(|at| at.found.as_ref() == Some(&raw.name));
            stage.add(thing, &table, names)?;
        }
        for (table, raw) in Table::each(source, "box", &file.boxes) {
            let form = box_form(raw, &table)?;
            stage.add(prop(raw, form, &table, &moved)?, &table, names)?;
        }
        for (table, raw) in Table::each(source, "ball", &file.ball) {
            let form = ball_form(raw, &table)?;
            stage.add(prop(raw, form, &table, &moved)?, &table, names)?;
        }
        for (table, raw) in Table::each(source, "mesh", &file.mesh) {
            stage.add(mesh(raw, &table)?, &table, names)?;
        }
        for (table, raw) in Table::each(source, "character", &file.character) {
            stage.add(character(raw, &table)?, &table, names)?;
        }
        for (table, raw) in Table::each(source, "creature", &file.creature) {
            stage.add(creature(raw, &table, names.content)?, &table, names)?;
        }
        for (table, raw) in Table::each(source, "clutter", &file.clutter) {
            stage.add(clutter(raw, &table, names.content)?, &table, names)?;
        }
        for (table, raw) in Table::each(source, "joint", &file.joint) {
            stage.add_joint(raw, &table, names)?;
        }
        stage.files = hulls.into_paths();
        Ok(stage)
    }

    fn add(&mut self, thing: Thing, table: &Table, names: &mut Names) -> Result<(), InputError> {
        match &thing.footing {
            Footing::Seat(ship) => names.ship(table, "seat", ship)?,
            Footing::Aboard(ship) => names.ship(table, "aboard", ship)?,
            Footing::Site | Footing::Ground(_) => {}
        }
        thing.outfit.check(table, names.content)?;
        let cosmos = names.cosmos;
        if cosmos.terrain(cosmos.site().0).is_some() && thing.moving_side_m() > OVER_TERRAIN_M {
            let cause =
                format!("is over {OVER_TERRAIN_M} m across, too large to move over terrain");
            return Err(table.refuse("", cause));
        }
        let role = match &thing.kind {
            Kind::Character { .. } => Role::Character,
            Kind::Ship { hull, .. } => Role::Ship {
                thrusters: hull.rig.thrusters.len(),
                cell_m: hull.blueprint.as_ref().map(|grid| grid.cell_m()),
            },
            Kind::Creature { .. } => Role::Creature,
            Kind::Clutter { .. } => Role::Clutter,
            Kind::Loose { .. } => Role::Loose,
            Kind::Lift(_) => Role::Lift,
            _ => Role::Scenery,
        };
        if let Some(name) = &thing.name {
            names.add(table, name, role)?;
        }
        self.things.push(thing);
        Ok(())
    }

    fn add_joint(
        &mut self,
        raw: &file::Joint,
        table: &Table,
        names: &Names,
    ) -> Result<(), InputError> {
        let ends = match &raw.between[..] {
            [a, b] if a != b => [a.clone(), b.clone()],
            _ => return Err(table.refuse("between", "must be two different names")),
        };
        for name in &ends {
            let role = names.thing(table, "between", name)?;
            if !matches!(role, Role::Ship { .. } | Role::Loose) {
                let cause = format!("`{name}` is {role}; a joint holds ships and loose bodies");
                return Err(table.refuse("between", cause));
            }
        }
        let kind = match raw.kind {
            JointName::Ball => JointKind::Ball,
            JointName::Fixed => JointKind::Fixed,
        };
        self.joints.push((table.key.clone(), ends, raw.at.0, kind));
        Ok(())
    }

    /// Spawns it all, and adds each name to `ids`.
    pub fn set(
        &self,
        world: &mut World,
        source: &Source,
        ids: &mut BTreeMap<String, EntityId>,
    ) -> Result<(), InputError> {
        self.research.iter().for_each(|name| world.learn(*name));
        for thing in self.things.iter().filter(|thing| !thing.unfounded) {
            let place = match &thing.footing {
                Footing::Aboard(ship) => {
                    Place::Beside(standing(ids, ship, source, &thing.key)?, thing.motion)
                }
                Footing::Seat(ship) => Place::Seat(standing(ids, ship, source, &thing.key)?),
                Footing::Site | Footing::Ground(_) => Place::Site(thing.in_site(world)),
            };
            let spawn = Spawn {
                name: thing.name.clone(),
                place,
                kind: thing.kind.clone(),
            };
            let id = world
                .spawn(spawn)
                .map_err(|cause| source.refuse(&thing.key, cause))?;
            let misfit = |(key, cause)| source.refuse(format!("{}.{key}", thing.key), cause);
            thing.outfit.fit(world, id).map_err(misfit)?;
            if thing.mooring != Mooring::Free {
                let moored = world.moor(id, thing.mooring);
                moored.map_err(|cause| source.refuse(format!("{}.moor", thing.key), cause))?;
            }
            ids.extend(thing.name.clone().map(|name| (name, id)));
        }
        for (key, [a, b], at_m, kind) in &self.joints {
            let [a, b] = [a, b].map(|name| standing(ids, name, source, key));
            world
                .join(a?, b?, *at_m, *kind)
                .map_err(|cause| source.refuse(key, cause))?;
        }
        Ok(())
    }
}

/// The id of something that is there from the start.
fn standing(
    ids: &BTreeMap<String, EntityId>,
    name: &str,
    source: &Source,
    key: &str,
) -> Result<EntityId, InputError> {
    let absent = || source.refuse(key, format!("needs `{name}`, which is founded only later"));
    ids.get(name).copied().ok_or_else(absent)
}

impl Thing {
    /// At rest at the site's origin, with nothing else to it.
    fn plain(table: &Table, name: Option<String>, kind: Kind) -> Self {
        Self {
            key: table.key.clone(),
            name,
            kind,
            motion: Motion::default(),
            footing: Footing::Site,
            mode: None,
            mooring: Mooring::Free,
            unfounded: false,
            outfit: Outfit::default(),
        }
    }

    fn in_site(&self, world: &World) -> Motion {
        let Footing::Ground(height_m) = self.footing else {
            return self.motion;
        };
        let at_m = self.motion.position_m;
        world.cosmos().ground_at(at_m.x, at_m.z).carry(&Motion {
            position_m: Vector3::y() * (height_m + at_m.y),
            ..self.motion
        })
    }

    /// What `who` must order to found it where the file puts it.
    pub fn keel(&self, world: &World, who: EntityId) -> Option<Keel> {
        let Kind::Ship { hull, .. } = &self.kind else {
            return None;
        };
        let mut origin = self
            .in_site(world)
            .carry(&Motion::at(-hull.mass(1.0).centre_m));
        if let Footing::Aboard(ship) = &self.footing {
            origin = probe::axes_of(world, world.find(ship)?)?.carry(&origin);
        }
        Some(Keel {
            blueprint: hull.blueprint.clone()?,
            pose: world.sample(who)?.motion.relate(&origin).pose(),
            mooring: self.mooring,
            name: self.name.clone(),
        })
    }

    /// Its longest side, or zero if it is scenery or a character.
    fn moving_side_m(&self) -> f64 {
        match &self.kind {
            Kind::Ship { hull, .. } => hull.bounds.1.max(),
            Kind::Loose { form, .. } | Kind::Lift(form) => match form {
                Form::Box { size_m } => size_m.max(),
                Form::Ball { radius_m } => 2.0 * radius_m,
                _ => 0.0,
            },
            _ => 0.0,
        }
    }
}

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

fn ship(raw: &file::Ship, table: &Table, hulls: &mut Hulls) -> Result<Thing, InputError> {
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

fn character(raw: &file::Character, table: &Table) -> Result<Thing, InputError> {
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

fn creature(raw: &file::Creature, table: &Table, content: &Content) -> Result<Thing, InputError> {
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

fn clutter(raw: &file::Clutter, table: &Table, content: &Content) -> Result<Thing, InputError> {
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

fn box_form(raw: &file::Prop, table: &Table) -> Result<Form, InputError> {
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

fn ball_form(raw: &file::Prop, table: &Table) -> Result<Form, InputError> {
    match (raw.size, raw.radius) {
        (Some(_), _) => Err(table.refuse("size", "is for a box; a ball has a `radius`")),
        (None, None) => Err(table.refuse("", "missing key `radius`")),
        (None, Some(radius)) => Ok(Form::Ball {
            radius_m: table.within("radius", radius.0, SIDE_M)?,
        }),
    }
}

/// A box or a ball. One with no mass is a lift if it moves now or is `moved` by an order.
fn prop(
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

fn mesh(raw: &file::Mesh, table: &Table) -> Result<Thing, InputError> {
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
