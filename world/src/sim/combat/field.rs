//! Everything near a fight that can be hit, with where it was when this tick began and where it is
//! now, in the inertial axes of one celestial body.

use std::sync::Arc;

use farhold_physics::TICK_S;
use farhold_physics::character::Settings;
use farhold_physics::rigid::{Body, Motion, Shape};
use farhold_physics::space::{CelestialId, Frame, FrameKind};
use nalgebra::Vector3;

use super::tree::{Tree, swept};
use super::{Material, Side, axes_of};
use crate::content::RANGE_MAX_M;
use crate::grid::{self, Hull};
use crate::sim::crew::Crew;
use crate::sim::region::{Member, Region, Role, Thing};
use crate::sim::regroup::Bounds;
use crate::sim::{Condition, EntityId, Form, World, cargo};

/// The height of someone who sits.
const SEATED_M: f64 = 1.4;

/// What a target is.
#[derive(Clone)]
pub enum Sort {
    /// A character or a creature, which a locked or arming shot may pass.
    Living(Material),
    Corpse(Material),
    Clutter(Material),
    /// With whether it is free to be pushed.
    Ship(Arc<Hull>, bool),
    Loose(Material),
    /// A lift.
    Driven,
    /// Its axes are the ground's for a mark, since it never moves.
    Scenery,
}

/// What a shot is swept against, in the target's axes.
#[derive(Clone)]
pub enum Outline {
    Solid(Shape),
    /// About the Y axis, between two heights.
    Capsule {
        axis_m: [f64; 2],
        radius_m: f64,
    },
}

#[derive(Clone)]
pub struct Target {
    pub id: EntityId,
    pub sort: Sort,
    pub outline: Outline,
    /// The motion of its axes when the tick began, and now.
    pub start: Motion,
    pub end: Motion,
    /// The centre of a ball that holds it when the tick began, and now.
    pub centres_m: [Vector3<f64>; 2],
    pub radius_m: f64,
    /// Its side, if the other one would go for it.
    pub mark: Option<Side>,
    /// What its deck adds to the weight of things indoors.
    pub deck_mps2: Vector3<f64>,
}

#[derive(Clone, Default)]
pub struct Field {
    built_tick: Option<u64>,
    pub targets: Vec<Target>,
    pub tree: Tree,
    has_decks: bool,
}

impl Target {
    fn new(id: EntityId, sort: Sort, outline: Outline, [start, end]: [Motion; 2]) -> Self {
        let (own_m, radius_m) = match &outline {
            Outline::Solid(shape) => {
                let (low_m, high_m) = shape.bounds_m();
                ((low_m + high_m) * 0.5, 0.5 * (high_m - low_m).norm())
            }
            Outline::Capsule {
                axis_m: [low_m, high_m],
                radius_m,
            } => (
                Vector3::y() * (0.5 * (low_m + high_m)),
                radius_m + 0.5 * (high_m - low_m),
            ),
        };
        Self {
            id,
            sort,
            outline,
            start,
            end,
            centres_m: [start, end].map(|it| it.position_m + it.rotation * own_m),
            radius_m,
            mark: None,
            deck_mps2: Vector3::zeros(),
        }
    }

    /// A point as it is now, in its axes.
    pub fn own_m(&self, point_m: &Vector3<f64>) -> Vector3<f64> {
        self.end.rotation.inverse() * (point_m - self.end.position_m)
    }

    /// Its point that is nearest to another, both in its axes. That of a capsule is on its axis.
    pub fn nearest_m(&self, own_m: &Vector3<f64>) -> Vector3<f64> {
        match &self.outline {
            Outline::Solid(shape) => shape.nearest_m(own_m),
            Outline::Capsule { axis_m, .. } => Vector3::y() * own_m.y.clamp(axis_m[0], axis_m[1]),
        }
    }
}

impl Field {
    /// Gives `each` the targets whose balls come within `radius_m` of a point now.
    pub fn near(&self, point_m: &Vector3<f64>, radius_m: f64, mut each: impl FnMut(&Target)) {
        (self.tree).overlapping(&swept(point_m, point_m, radius_m), |index| {
            let target = &self.targets[index];
            if (target.centres_m[1] - point_m).norm() <= radius_m + target.radius_m {
                each(target);
            }
        });
    }

    /// What a deck adds to the weight of something that is at this point now.
    pub fn deck_pull_mps2(&self, point_m: &Vector3<f64>) -> Vector3<f64> {
        let mut pull_mps2 = Vector3::zeros();
        if self.has_decks {
            self.near(point_m, 0.0, |target| {
                if let Sort::Ship(hull, _) = &target.sort
                    && target.deck_mps2 != Vector3::zeros()
                    && cargo::is_in_a_room(hull, &target.own_m(point_m))
                {
                    pull_mps2 += target.deck_mps2;
                }
            });
        }
        pull_mps2
    }
}

/// The heights of the ends of the axis of a character's capsule, and its radius.
pub fn capsule_of(crew: &Crew) -> ([f64; 2], f64) {
    let settings = Settings::default();
    let height_m = (crew.seat).map_or_else(|| settings.height_m(crew.walker.stance), |_| SEATED_M);
    let radius_m = settings.radius_m;
    ([radius_m, height_m - radius_m], radius_m)
}

/// Whether a character sits under a canopy, or in a hull that has no blocks, where no shot gets in.
fn is_sheltered(crew: &Crew, region: &Region) -> bool {
    let seat = crew
        .seat
        .and_then(|(id, seat)| Some((region.ship(id)?.0, seat)));
    seat.is_some_and(|(ship, seat)| {
        ship.hull.blueprint.as_ref().is_none_or(|grid| {
            let block = grid.block_at(grid.cell_of(&ship.hull.seats[seat].eye_m));
            block.is_some_and(|block| block.kind.shape() == grid::Shape::Canopy)
        })
    })
}

impl World {
    /// The field of `body` for this tick, which is built when it is first asked for.
    pub(super) fn field(&mut self, body: CelestialId) -> &Field {
        let (index, now) = (body.index(), Some(self.stage.ticks));
        let fields = &mut self.combat.scratch.fields;
        if fields.len() <= index {
            fields.resize_with(index + 1, Field::default);
        }
        if fields[index].built_tick != now {
            let mut field = std::mem::take(&mut fields[index]);
            self.survey_field(body, &mut field.targets);
            let targets = field.targets.iter();
            field.has_decks = targets.clone().any(|it| it.deck_mps2 != Vector3::zeros());
            let spans = targets.map(|it| swept(&it.centres_m[0], &it.centres_m[1], it.radius_m));
            field.tree.rebuild(spans);
            field.built_tick = now;
            self.combat.scratch.fields[index] = field;
        }
        &self.combat.scratch.fields[index]
    }

    /// Lists what is within any weapon's range of a shot or a live region of `body`.
    fn survey_field(&self, body: CelestialId, targets: &mut Vec<Target>) {
        let (stage, axes) = (&self.stage, axes_of(body));
        targets.clear();
        let own = (self.regions.live.iter()).filter(|region| region.frame.body() == body);
        let balls = own.map(|region| {
            let ball = Bounds::around(region.members()).ball(TICK_S);
            ball.carried(&stage.within(&region.frame, &axes))
        });
        let swarm = self.combat.scratch.swarms.get(body.index()).copied();
        let all = balls.chain(swarm.flatten());
        let Some(mut heed) = all.reduce(|all, ball| Bounds::enclosing(&all, &ball)) else {
            return;
        };
        heed.radius_m += RANGE_MAX_M;
        for region in &self.regions.live {
            self.add_region(region, true, &axes, targets);
        }
        for region in self.resting_near(&heed, &axes) {
            self.add_region(region, false, &axes, targets);
        }
        let site_frame = stage.site_frame();
        let site = stage.site_in(&site_frame);
        let ends = self
            .frame_ends(&site_frame, &axes)
            .map(|it| it.carry(&site));
        let is_heeded = |ball: Member| ball.carried(&ends[1]).least_gap_m(&heed, 0.0) < 0.0;
        if self.ground.scenery_ball().is_some_and(is_heeded) {
            targets.extend(self.ground.scenery().iter().map(|piece| {
                let fixture = &piece.fixture;
                let outline = Outline::Solid(fixture.shape.clone());
                let ends = ends.map(|site| site.carry(&fixture.place));
                Target::new(EntityId(fixture.id), Sort::Scenery, outline, ends)
            }));
        }
    }

    /// The motion of `frame` within `axes` when this tick began, and now.
    pub(super) fn frame_ends(&self, frame: &Frame, axes: &Frame) -> [Motion; 2] {
        let (system, now) = (self.stage.system(), self.stage.within(frame, axes));
        if frame.kind() == FrameKind::Surface {
            return [frame.within(axes, system, self.time_s() - TICK_S), now];
        }
        let fall_mps = system[frame.body()].gravity_at(&frame.origin().to_vector()) * TICK_S;
        let moved_m = (now.velocity_mps - fall_mps * 0.5) * TICK_S;
        let before = Motion::moving(now.position_m - moved_m, now.velocity_mps - fall_mps);
        [before, now]
    }

    fn add_region(&self, region: &Region, is_live: bool, axes: &Frame, targets: &mut Vec<Target>) {
        let on_rails = !is_live && region.frame.kind() == FrameKind::Orbit;
        let fallen = region.ids().next().filter(|_| on_rails);
        let fallen = fallen.and_then(|id| self.locate(id));
        let frame = fallen.map_or(region.frame, |it| it.0);
        let [before, now] = self.frame_ends(&frame, axes);
        for (thing, body) in region.things.iter().zip(region.arena.bodies()) {
            let Some((sort, outline)) = self.outline_of(thing, body) else {
                continue;
            };
            let end = fallen.map_or(*body.motion(), |it| it.1);
            let start = match is_live {
                true => *body.previous(),
                false => end.coasted(-TICK_S),
            };
            let origin = Motion::at(-body.mass().map(|it| it.centre_m).unwrap_or_default());
            let ends = [before.carry(&start), now.carry(&end)].map(|it| it.carry(&origin));
            let mut target = Target::new(thing.id, sort, outline, ends);
            target.mark = region.mark_of(thing.id);
            let deck_mps2 = thing.ship().map_or(0.0, |ship| ship.deck_gravity_mps2());
            if deck_mps2 > 0.0 && is_live {
                let field = frame.field(self.stage.system());
                target.deck_mps2 = now.rotation * cargo::lacking_weight(deck_mps2, body, &field);
            }
            targets.push(target);
        }
        for crew in &region.crew {
            let sort = match crew.life.condition() {
                Condition::Dead { .. } => continue,
                _ if is_sheltered(crew, region) => continue,
                Condition::Up => Sort::Living(Material::Flesh),
                Condition::Downed { .. } => Sort::Corpse(Material::Flesh),
            };
            let (end, (axis_m, radius_m)) = (crew.motion(region), capsule_of(crew));
            let ends = [before.carry(&end.coasted(-TICK_S)), now.carry(&end)];
            targets.push(Target {
                mark: region.mark_of(crew.id),
                ..Target::new(crew.id, sort, Outline::Capsule { axis_m, radius_m }, ends)
            });
        }
    }

    /// What a body is to a shot, unless shots pass through it.
    fn outline_of(&self, thing: &Thing, body: &Body) -> Option<(Sort, Outline)> {
        let sort = match &thing.role {
            Role::Creature(creature) => return Some(creature.outline(&self.stage.content)),
            Role::Clutter(clutter) => Sort::Clutter(clutter.material(&self.stage.content)?),
            Role::Ship(ship) => Sort::Ship(Arc::clone(&ship.hull), !body.is_pinned()),
            Role::Pile(pile) => pile.owner.map(|_| Sort::Corpse(Material::Flesh))?,
            Role::Plain(_) if body.mass().is_none() => Sort::Driven,
            Role::Plain(Form::Solids(_)) => Sort::Loose(Material::Rock),
            Role::Plain(_) => Sort::Loose(Material::Metal),
        };
        Some((sort, Outline::Solid(body.shape().clone())))
    }
}

impl Region {
    /// The side of `id`, if the other one would go for it: someone who is up, a creature that
    /// lives, or a grid that is armed or manned.
    pub(super) fn mark_of(&self, id: EntityId) -> Option<Side> {
        if let Some(crew) = self.character(id) {
            return crew.life.is_up().then_some(Side::Friend);
        }
        match &self.thing(id)?.0.role {
            Role::Creature(creature) => creature.is_alive().then_some(Side::Hostile),
            Role::Ship(ship) => {
                (ship.is_armed() || self.is_manned(id)).then_some(ship.systems.guns.side)
            }
            _ => None,
        }
    }

    /// Whether someone who is up sits in the ship `id`.
    pub(super) fn is_manned(&self, id: EntityId) -> bool {
        (self.crew.iter()).any(|crew| crew.sits_in(id) && crew.life.is_up())
    }
}
