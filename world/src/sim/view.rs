//! A read-only picture of one committed tick, for drawing.
//!
//! Everything is in the inertial axes of one celestial body, from its centre, so no rebase shows
//! and two views can be blended whatever happened to the regions between them.

use std::sync::Arc;

use farhold_physics::character::{Record, Walker};
use farhold_physics::flight::{Controls, Report};
use farhold_physics::rigid::{Body, Mass, Motion};
use farhold_physics::space::{CelestialId, Frame, FrameKind, System, UniversePoint};
use farhold_physics::thrust::Envelope;
use nalgebra::Vector3;

use super::region::{Region, Role};
use super::world::Stage;
use super::{
    CallSeen, Condition, EntityId, Form, Harm, LifeSeen, Limit, MindsSeen, Mooring, ObjectiveSeen,
    Pile, Store, Streaming, SystemsSeen, World,
};
use super::{
    ClutterSeen, CombatSeen, CreatureSeen, CrowdSeen, GunSeen, HandsSeen, Health, Side, Taken, Tool,
};
use crate::content::{Inventory, Key, Knowledge};
use crate::grid::Hull;

/// The world at the end of one tick.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    /// The ticks that have passed.
    pub tick: u64,
    /// The world time.
    pub time_s: f64,
    /// The time warp.
    pub warp: u32,
    /// The body whose gravity acts on the viewer, and in whose inertial axes everything is.
    pub body: CelestialId,
    /// Every entity, in order of id.
    pub things: Vec<Seen>,
    /// The regions that are being stepped.
    pub regions: Vec<RegionSeen>,
    /// How many more regions are parked or on rails.
    pub resting: usize,
    /// Where bodies touch in the viewer's region.
    pub contacts_m: Vec<Vector3<f64>>,
    /// How streaming is doing.
    pub streaming: Streaming,
    /// Whether building, making and research take materials, and anything is locked.
    pub costs: bool,
    /// What has been researched.
    pub knowledge: Knowledge,
    /// The most that a pack takes.
    pub pack_limit: Limit,
    /// All that the viewer can spend: its pack, and the containers and machines near it.
    pub supply: Inventory,
    /// The viewer's next objective.
    pub objective: Option<ObjectiveSeen>,
    /// The objectives that have been met, in order of name.
    pub achieved: Vec<Key>,
    /// What has been taken from deposits and plants.
    pub taken: Taken,
    /// The viewer's tools.
    pub hands: HandsSeen,
    /// How the viewer is doing, if it is a character who is in survival or is hurt.
    pub life: Option<LifeSeen>,
    /// The rescue that the viewer waits for, and the cargo that it has left about.
    pub call: CallSeen,
    /// The shots, the lairs, and the viewer's weapons.
    pub combat: CombatSeen,
    /// What animals have chosen, and how the outpost stands.
    pub minds: MindsSeen,
    /// The crowds that are awake.
    pub crowds: Vec<CrowdSeen>,
    /// Set by whoever holds the view, to have its crowds come with their slots and flow.
    pub plans: bool,
}

/// One entity.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Seen {
    /// Which it is.
    pub id: EntityId,
    /// What it is called.
    pub name: Option<Arc<str>>,
    /// The motion of its grid's or form's origin, or of its feet or seat.
    pub motion: Motion,
    /// What it sits in or stands on.
    pub carrier: Option<EntityId>,
    /// Its height over the ground of the body whose gravity acts on it.
    pub altitude_m: f64,
    /// Whether something holds it up.
    pub grounded: bool,
    /// What it looks like.
    pub look: Look,
}

/// What an entity looks like.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Look {
    /// A plain shape.
    Form(Form),
    /// A ship.
    Ship(Box<ShipSeen>),
    /// A character.
    Character(Box<CrewSeen>),
    /// Items that were dropped.
    Pile(Pile),
    /// A creature or its corpse.
    Creature(Box<CreatureSeen>),
    /// A barrel or a crate.
    Clutter(ClutterSeen),
}

/// A ship, and what its cockpit shows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShipSeen {
    /// Its make-up.
    pub hull: Arc<Hull>,
    /// The harm that its blocks have taken.
    pub harm: Harm,
    /// How it is held to the ground.
    pub mooring: Mooring,
    /// Its mass now.
    pub mass: Mass,
    /// The fuel that is left.
    pub fuel_kg: f64,
    /// The change of velocity that that is worth, unless it is without limit.
    pub delta_v_mps: Option<f64>,
    /// Each thruster's throttle.
    pub throttles: Vec<f64>,
    /// Which thrusters do not work.
    pub dead: Vec<bool>,
    /// What it can do.
    pub envelope: Envelope,
    /// What it has been asked to do.
    pub controls: Controls,
    /// What it matches speed with, or flies to.
    pub target: Option<EntityId>,
    /// What its flight computer says.
    pub report: Report,
    /// Its power, doors, locks, wheels and cargo.
    pub systems: SystemsSeen,
    /// Its cannons, racks and turrets.
    pub guns: Vec<GunSeen>,
    /// What its pilot asks of those.
    pub triggers: super::Triggers,
    /// Whom it fights for.
    pub side: Side,
}

/// A character.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CrewSeen {
    /// The ship that it sits in, and which of its seats.
    pub seat: Option<(EntityId, usize)>,
    /// Its state on foot, in the view's axes.
    pub walker: Walker,
    /// What its last step swept and touched, in its region's frame.
    pub record: Record,
    /// The motion of that frame.
    pub frame: Motion,
    /// What it carries and is making.
    pub pack: Store,
    /// Whether it is up, down or dead.
    pub condition: Condition,
    /// Its health and shield.
    pub health: Health,
    /// The weapon in its hands.
    pub weapon: Option<Key>,
    /// The tool in its hands.
    pub tool: Option<Tool>,
    /// Whether its player has left the game.
    pub away: bool,
}

/// A region that is being stepped.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RegionSeen {
    /// Its id, as traces give it.
    pub id: u32,
    /// How its frame moves.
    pub kind: FrameKind,
    /// The motion of its frame.
    pub origin: Motion,
    /// The centre of the ball round its members.
    pub centre_m: Vector3<f64>,
    /// The radius of that ball.
    pub radius_m: f64,
    /// How many bodies and characters it holds.
    pub members: usize,
}

impl Default for View {
    fn default() -> Self {
        Self {
            tick: 0,
            time_s: 0.0,
            warp: 1,
            body: CelestialId::ROOT,
            things: Vec::new(),
            regions: Vec::new(),
            resting: 0,
            contacts_m: Vec::new(),
            streaming: Streaming::default(),
            costs: false,
            knowledge: Knowledge::default(),
            pack_limit: Limit::NONE,
            supply: Inventory::default(),
            objective: None,
            achieved: Vec::new(),
            taken: Taken::default(),
            hands: HandsSeen::default(),
            life: None,
            call: CallSeen::default(),
            combat: CombatSeen::default(),
            minds: MindsSeen::default(),
            crowds: Vec::new(),
            plans: false,
        }
    }
}

impl View {
    /// The entity with this id.
    pub fn get(&self, id: EntityId) -> Option<&Seen> {
        let index = self.things.binary_search_by_key(&id, |seen| seen.id).ok()?;
        Some(&self.things[index])
    }

    /// Fills `out` with the world `fraction` of the way from `earlier` to `later`, in the axes of
    /// `later`. Views that are more than a tick apart are not blended.
    pub fn blend(earlier: &Self, later: &Self, fraction: f64, system: &System, out: &mut Self) {
        out.clone_from(later);
        if later.tick != earlier.tick + 1 {
            return;
        }
        out.time_s = earlier.time_s + (later.time_s - earlier.time_s) * fraction;
        out.combat.rewind(1.0 - fraction);
        let axes = system.relative(earlier.body, later.body, earlier.time_s);
        for crowd in &mut out.crowds {
            if let Some(before) = earlier.crowds.iter().find(|it| it.site == crowd.site) {
                crowd.blend_from(before, &axes, fraction);
            }
        }
        for seen in &mut out.things {
            let Some(before) = earlier.get(seen.id) else {
                continue;
            };
            let (from, to) = (axes.carry(&before.motion), seen.motion);
            seen.motion.position_m = from.position_m.lerp(&to.position_m, fraction);
            seen.motion.rotation = from.rotation.slerp(&to.rotation, fraction);
        }
    }

    pub(super) fn fill(&mut self, world: &World, from: EntityId) {
        self.fill_about(world, from);
        let axes = Frame::orbit(self.body, UniversePoint::default(), Vector3::zeros());
        self.fill_crowds(world, &axes);
        self.things.clear();
        self.things
            .extend(world.entities().filter_map(|id| see(world, id, &axes)));
    }

    /// Fills all but its things and its crowds.
    pub(super) fn fill_about(&mut self, world: &World, from: EntityId) {
        let stage = &world.stage;
        let located = world.locate(from).map(|(frame, _)| frame.body());
        (self.tick, self.time_s, self.warp) = (stage.ticks, stage.time_s(), world.warp);
        self.body = located.unwrap_or(stage.cosmos.site().0);
        self.resting = world.regions.resting.len();
        self.streaming = world.streaming();
        (self.costs, self.pack_limit) = (stage.costs, stage.pack_limit());
        self.knowledge.clone_from(&stage.knowledge);
        (self.supply, self.objective) = (world.supply(from), world.objective(from));
        (self.taken, self.hands) = (stage.taken.clone(), world.hands(from));
        (self.life, self.call) = (world.life(from), world.call(from));
        self.combat.fill(world, from, self.body);
        self.minds = world.minds();
        self.achieved.clear();
        self.achieved.extend(world.objectives_done());
        let axes = Frame::orbit(self.body, UniversePoint::default(), Vector3::zeros());
        self.regions.clear();
        self.regions.extend(world.regions.live.iter().map(|region| {
            let (origin, bounds) = (stage.within(&region.frame, &axes), &region.standing.bounds);
            RegionSeen {
                id: region.id,
                kind: region.frame.kind(),
                origin,
                centre_m: origin.carry(&Motion::at(bounds.centre_m)).position_m,
                radius_m: bounds.radius_m,
                members: region.ids().count(),
            }
        }));
        self.contacts_m.clear();
        if let Some((region, _)) = world.regions.holding(from) {
            let origin = stage.within(&region.frame, &axes);
            let points = region.arena.contacts().map(|each| Motion::at(each.point_m));
            self.contacts_m
                .extend(points.map(|point| origin.carry(&point).position_m));
        }
    }
}

pub(super) fn see(world: &World, id: EntityId, axes: &Frame) -> Option<Seen> {
    let (frame, local) = world.locate(id)?;
    let within = world.stage.within(&frame, axes);
    let region = world.regions.holding(id).map(|(region, _)| region);
    let centre_m = world
        .body(id)
        .and_then(Body::mass)
        .map(|mass| mass.centre_m);
    let crew = region.and_then(|region| region.character(id));
    Some(Seen {
        id,
        name: world.name(id).cloned(),
        motion: within.carry(&local.carry(&Motion::at(-centre_m.unwrap_or_default()))),
        carrier: crew.and_then(|crew| crew.carrier()),
        altitude_m: world.altitude(&frame, &local.position_m),
        grounded: region.is_some_and(|region| region.is_grounded(id)),
        look: match region {
            Some(region) => look(region, id, &within, &world.stage)?,
            None => Look::Form(world.ground.piece(id)?.form.clone()),
        },
    })
}

fn look(region: &Region, id: EntityId, within: &Motion, stage: &Stage) -> Option<Look> {
    if let Some(crew) = region.character(id) {
        let mut walker = crew.walker;
        walker.reframe(within);
        return Some(Look::Character(Box::new(CrewSeen {
            seat: crew.seat,
            walker,
            record: crew.record.clone(),
            frame: *within,
            pack: crew.pack.clone(),
            condition: crew.life.condition(),
            health: crew.health(stage),
            weapon: crew.arms.arm.weapon,
            tool: crew.hands.tool(),
            away: crew.life.is_away(),
        })));
    }
    let (thing, body) = region.thing(id)?;
    thing.role.look(body, stage)
}

impl Role {
    pub(super) fn look(&self, body: &Body, stage: &Stage) -> Option<Look> {
        Some(match self {
            Role::Plain(form) => Look::Form(form.clone()),
            Role::Pile(pile) => Look::Pile(pile.clone()),
            Role::Creature(creature) => Look::Creature(Box::new(creature.seen(stage))),
            Role::Clutter(clutter) => Look::Clutter(clutter.seen(stage)),
            Role::Ship(ship) => Look::Ship(Box::new(ShipSeen {
                hull: Arc::clone(&ship.hull),
                harm: ship.fabric.harm.clone(),
                mooring: ship.fabric.mooring,
                mass: *body.mass()?,
                fuel_kg: ship.fuel_kg,
                delta_v_mps: super::helm::delta_v_mps(ship, body.mass()?.kg, stage)
                    .filter(|_| stage.survival),
                throttles: ship.firing.throttles().to_vec(),
                dead: ship.dead().to_vec(),
                envelope: *ship.allocator.envelope(),
                controls: ship.controls,
                target: ship.target,
                report: ship.report,
                systems: SystemsSeen::of(ship),
                guns: ship.guns_seen(body, stage),
                triggers: ship.triggers(),
                side: ship.systems.guns.side,
            })),
        })
    }
}
