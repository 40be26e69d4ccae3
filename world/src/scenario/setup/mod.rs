//! The things that a scenario starts with: checked as they are read, and spawned for each run.

mod tables;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use farhold_physics::rigid::Motion;
use nalgebra::Vector3;

use super::file::{self, File, JointName, ModeName};
use super::hulls::Hulls;
use super::names::{Names, Role};
use super::outfit::{self, Outfit};
use super::{Table, probe};
use crate::content::Key;
use crate::input::{InputError, Source};
use crate::sim::{EntityId, Form, JointKind, Keel, Kind, Mooring, Place, Spawn, World};
use tables::{ball_form, box_form, character, clutter, creature, mesh, prop, ship};

/// The most boxes, balls, meshes, ships, characters, creatures, pieces of clutter and joints in one file.
const THINGS_MAX: usize = 20_000;
/// The longest side of what moves over terrain, all of which is built beneath it.
const OVER_TERRAIN_M: f64 = 500.0;

/// Everything that a file sets out, with ships before what is aboard them.
#[derive(Default)]
pub struct Setup {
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

impl Setup {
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
        let (mut setup, mut hulls) = (Self::default(), Hulls::default());
        for (table, name) in Table::each(source, "research", &file.research) {
            outfit::check_research(*name, "", &table, names.content)?;
            setup.research.push(*name);
        }
        for (table, raw) in Table::each(source, "ship", &file.ship) {
            let mut thing = ship(raw, &table, &mut hulls)?;
            thing.unfounded = file
                .at
                .iter()
                .any(|at| at.found.as_ref() == Some(&raw.name));
            setup.add(thing, &table, names)?;
        }
        for (table, raw) in Table::each(source, "box", &file.boxes) {
            let form = box_form(raw, &table)?;
            setup.add(prop(raw, form, &table, &moved)?, &table, names)?;
        }
        for (table, raw) in Table::each(source, "ball", &file.ball) {
            let form = ball_form(raw, &table)?;
            setup.add(prop(raw, form, &table, &moved)?, &table, names)?;
        }
        for (table, raw) in Table::each(source, "mesh", &file.mesh) {
            setup.add(mesh(raw, &table)?, &table, names)?;
        }
        for (table, raw) in Table::each(source, "character", &file.character) {
            setup.add(character(raw, &table)?, &table, names)?;
        }
        for (table, raw) in Table::each(source, "creature", &file.creature) {
            setup.add(creature(raw, &table, names.content)?, &table, names)?;
        }
        for (table, raw) in Table::each(source, "clutter", &file.clutter) {
            setup.add(clutter(raw, &table, names.content)?, &table, names)?;
        }
        for (table, raw) in Table::each(source, "joint", &file.joint) {
            setup.add_joint(raw, &table, names)?;
        }
        setup.files = hulls.into_paths();
        Ok(setup)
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
