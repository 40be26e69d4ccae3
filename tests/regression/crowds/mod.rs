//! Crowds and sieges, through the real tick.

mod cases;
mod fighting;
mod keeping;
mod places;
mod sieges;
mod steering;

use std::sync::Arc;

use farhold_physics::rigid::Motion;
use farhold_world::content::Content;
use farhold_world::grid::{Blueprint, Hull};
use farhold_world::input::Source;
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::{
    Action, AgentId, AgentSeen, Camp, Command, EntityId, Event, Form, Kind, SiteId, World,
};
use nalgebra::{Vector2, Vector3};

pub use crate::life::key;
pub use crate::regions::stage::*;

/// Kinds that carry no weapon.
const KINDS: &str = r##"
[agent.walker]
title = "Walker"
form = "biped"
colour = "#808080"
body = { radius = 0.3, height = 1.7, visual_radius = 0.3 }
mass = 70
health = 30
speed = 1.5

[agent.runner]
title = "Runner"
form = "biped"
colour = "#808080"
body = { radius = 0.3, height = 1.7, visual_radius = 0.3 }
mass = 70
health = 30
speed = 3.1
"##;
/// Blows and arrows only scratch, so that a fight goes on.
const SPARRING: &str = "shot.claw = { damage = 0.01, energy = 1 }
shot.smash = { damage = 0.01, energy = 1 }
shot.arrow = { damage = 0.01, energy = 1 }
shot.barb = { damage = 0.01, energy = 1 }
shot.ram_bolt = { damage = 0.01, energy = 1 }";

fn p(x: f64, z: f64) -> Vector2<f64> {
    Vector2::new(x, z)
}

fn content(mods: &str) -> Content {
    let mods = [KINDS, mods].map(|text| Source::new("mod.toml", text));
    Content::modded(&mods).unwrap_or_else(|error| panic!("{error}"))
}

fn hull(blocks: &str) -> Arc<Hull> {
    let text = format!("version = 1\ncell = 1\nblocks = [{blocks}]");
    let plan = Blueprint::parse(&Source::new("grid.toml", &text));
    Arc::new(Hull::new(&plan.unwrap_or_else(|error| panic!("{error}"))))
}

fn scenario(text: &str) -> Run {
    let name = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/made.toml");
    let run = Scenario::parse(&Source::new(name, text)).and_then(|it| Run::new(&it));
    run.unwrap_or_else(|error| panic!("{error}"))
}

/// A world with one site, which has the world's own coordinates and stays awake.
struct Field {
    world: World,
    site: SiteId,
}

impl Field {
    fn on(mut world: World, cell_m: f64, mods: &str) -> Self {
        world.set_content(content(mods));
        let (body, place) = world.cosmos().site();
        let site = world.found_site(body, place.position_m, cell_m).unwrap();
        world.keep_awake(site, true);
        Self { world, site }
    }

    /// On a floor of 4 km.
    fn flat(cell_m: f64, mods: &str) -> Self {
        let mut field = Self::on(deck(9.81), cell_m, mods);
        field.slab([-2e3, 2e3], [-1.0, 0.0], [-2e3, 2e3]);
        field
    }

    fn new() -> Self {
        Self::flat(1.0, SPARRING)
    }

    /// Scenery between these values of x, y and z.
    fn slab(&mut self, x: [f64; 2], y: [f64; 2], z: [f64; 2]) {
        let [low, high] = [0, 1].map(|end| v(x[end], y[end], z[end]));
        let form = Form::Box { size_m: high - low };
        set(&mut self.world, Kind::Fixed(form), (low + high) / 2.0);
    }

    /// A grid that is fixed to the ground, with the low corner of its cell [0, 0, 0] at a point.
    fn build(&mut self, blocks: &str, corner: Vector2<f64>, turn_deg: f64) -> EntityId {
        let hull = hull(blocks);
        let corner = Motion {
            rotation: nalgebra::UnitQuaternion::from_scaled_axis(
                Vector3::y() * turn_deg.to_radians(),
            ),
            ..Motion::at(v(corner.x, 0.0, corner.y))
        };
        let centre = corner.carry(&Motion::at(hull.mass(1.0).centre_m.add_scalar(0.5)));
        let kind = Kind::Ship {
            hull,
            assist: false,
        };
        let id = put(
            &mut self.world,
            kind,
            farhold_world::sim::Place::Site(centre),
        );
        self.world
            .moor(id, farhold_world::sim::Mooring::Ground)
            .unwrap();
        id
    }

    fn raise(&mut self, kind: &str, camp: Camp, at: Vector2<f64>) -> AgentId {
        self.world
            .spawn_agent(self.site, key(kind), camp, at)
            .unwrap()
    }

    fn add(&mut self, kind: &str, x: f64, z: f64) -> AgentId {
        self.raise(kind, Camp::Raiders, p(x, z))
    }

    /// `count` in rows of `across` along z, from a corner.
    fn block(
        &mut self,
        kind: &str,
        count: usize,
        across: usize,
        pitch: f64,
        corner: Vector2<f64>,
    ) -> Vec<AgentId> {
        let at = |i: usize| corner + p((i / across) as f64, (i % across) as f64) * pitch;
        (0..count)
            .map(|i| self.raise(kind, Camp::Raiders, at(i)))
            .collect()
    }

    fn tell(&mut self, group: &[AgentId], command: Command) {
        self.world.command(group, &command, 1.0).unwrap();
    }

    fn send(&mut self, who: AgentId, x: f64, z: f64) {
        self.tell(&[who], Command::Go(p(x, z)));
    }

    fn see(&self, who: AgentId) -> AgentSeen {
        self.world.agent(who).unwrap()
    }

    fn at(&self, who: AgentId) -> Vector2<f64> {
        self.see(who).position_m.xz()
    }

    fn apart(&self, one: AgentId, other: AgentId) -> f64 {
        (self.at(one) - self.at(other)).norm()
    }

    fn all(&self) -> Vec<AgentSeen> {
        self.world
            .agents(self.site)
            .filter(|it| it.action != Action::Dead)
            .collect()
    }

    fn all_are(&self, group: &[AgentId], action: Action) -> bool {
        group.iter().all(|who| self.see(*who).action == action)
    }

    fn deepest(&self) -> f64 {
        self.world.tally(self.site).unwrap().deepest
    }

    fn run(&mut self, ticks: u64) -> Vec<Event> {
        run(&mut self.world, ticks)
    }

    /// Ticks until `done`, which is asked after each, and says how many seconds that took.
    #[track_caller]
    fn until(&mut self, most_s: u64, mut done: impl FnMut(&Self) -> bool) -> f64 {
        for tick in 1..=60 * most_s {
            self.world.tick(&[]);
            if done(self) {
                return tick as f64 / 60.0;
            }
        }
        panic!("not within {most_s} s: {:?}", self.world.tally(self.site));
    }
}
