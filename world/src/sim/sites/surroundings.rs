//! Lists what a crowd must not walk through, and what it may attack, on this tick.

use farhold_physics::character::Settings;
use farhold_physics::rigid::{Body, Motion};
use glam::Vec2;

use super::footprint::{Shadow, camp_of, stands};
use super::{Sites, plan};
use crate::crowd::{Camp, Mark, Obstacle};
use crate::sim::region::Role;
use crate::sim::{Condition, EntityId, World};

/// The half width of a gun as something to shoot at.
const GUN_M: f32 = 0.8;

/// The id of a thing, or of one of its guns, as a mark.
pub fn mark_id(id: EntityId, gun: Option<usize>) -> u64 {
    gun.map_or(0, |gun| gun as u64 + 1) << 32 | u64::from(id.0)
}

/// The thing that a mark is, or is a gun of.
pub fn marked(mark: u64) -> (EntityId, Option<usize>) {
    (
        EntityId(mark as u32),
        ((mark >> 32) as usize).checked_sub(1),
    )
}

fn hull_obstacle(body: &Body, within: &Motion) -> Obstacle {
    let (low_m, high_m) = body.shape().bounds_m();
    let middle = within
        .carry(&body.origin())
        .carry(&Motion::at(0.5 * (low_m + high_m)));
    let shadow = Shadow::of(&middle, &(high_m - low_m));
    let axis = shadow.axis();
    Obstacle {
        id: body.id(),
        centre_m: shadow.centre_m,
        axis,
        half_m: Vec2::new(shadow.reach_m(axis), shadow.reach_m(axis.perp())),
        round_m: 0.0,
        span_m: shadow.span_m,
        velocity_mps: plan(&middle.velocity_mps),
        crushes: true,
    }
}

impl World {
    pub(super) fn list_surroundings(&mut self, index: usize) {
        self.sites.obstacles.clear();
        self.sites.marks.clear();
        if !self.sites.each[index].awake {
            return;
        }
        self.rouse_defences(index);
        let Sites {
            each,
            obstacles,
            marks,
        } = &mut self.sites;
        let (site, settings) = (&each[index], Settings::default());
        let rules = &site.crowd.rules;
        for region in self
            .regions
            .live
            .iter()
            .filter(|it| it.frame.body() == site.body)
        {
            let within = site.frame_in(&region.frame, &self.stage);
            for (thing, body) in region.things.iter().zip(region.arena.bodies()) {
                let is_solid = !matches!(thing.role, Role::Pile(_) | Role::Creature(_));
                if !is_solid || !site.holds(&region.frame, &within.carry(body.motion())) {
                    continue;
                }
                let hull = hull_obstacle(body, &within);
                let is_wall = site.stamps.contains_key(&thing.id) && stands(body);
                obstacles.extend((!is_wall).then_some(hull));
                let Some(ship) = thing.ship() else {
                    continue;
                };
                let (camp, origin) = (camp_of(ship), within.carry(&body.origin()));
                if region
                    .crew
                    .iter()
                    .any(|it| it.sits_in(thing.id) && it.life.is_up())
                {
                    marks.push(Mark {
                        id: mark_id(thing.id, None),
                        camp,
                        at_m: hull.centre_m,
                        base_m: hull.span_m[0],
                        height_m: hull.span_m[1] - hull.span_m[0],
                        radius_m: hull.half_m.max_element(),
                        priority: rules.player_priority,
                    });
                }
                let aloft = site.stamps.get(&thing.id).and_then(|it| it.aloft);
                // It draws nobody but those who were sent against it.
                marks.extend(aloft.map(|(_, at_m)| Mark {
                    id: mark_id(thing.id, None),
                    camp,
                    at_m: plan(&at_m),
                    base_m: at_m.y as f32 - GUN_M,
                    height_m: 1.5 * GUN_M,
                    radius_m: GUN_M,
                    priority: 0.0,
                }));
                let guns = ship.hull.fittings.guns.iter().enumerate();
                for (at, gun) in guns.filter(|it| ship.fabric.harm.works(&it.1.block)) {
                    let at_m = origin
                        .carry(&Motion::at(gun.job.muzzle.centre_m))
                        .position_m;
                    marks.push(Mark {
                        id: mark_id(thing.id, Some(at)),
                        camp,
                        at_m: plan(&at_m),
                        base_m: at_m.y as f32 - GUN_M,
                        height_m: 1.5 * GUN_M,
                        radius_m: GUN_M,
                        priority: rules.turret_priority,
                    });
                }
            }
            for crew in region.crew.iter().filter(|it| it.seat.is_none()) {
                let feet = within.carry(&crew.motion(region));
                let is_dead = matches!(crew.life.condition(), Condition::Dead { .. });
                if is_dead || !site.holds(&region.frame, &feet) {
                    continue;
                }
                let (at_m, base_m) = (plan(&feet.position_m), feet.position_m.y as f32);
                let (radius_m, height_m) = (
                    settings.radius_m as f32,
                    settings.height_m(crew.walker.stance) as f32,
                );
                obstacles.push(Obstacle {
                    id: crew.id.0,
                    centre_m: at_m,
                    axis: Vec2::X,
                    half_m: Vec2::ZERO,
                    round_m: radius_m,
                    span_m: [base_m, base_m + height_m.max(1.5)],
                    velocity_mps: plan(&feet.velocity_mps),
                    crushes: false,
                });
                marks.extend(crew.life.is_up().then_some(Mark {
                    id: mark_id(crew.id, None),
                    camp: Camp::Settlers,
                    at_m,
                    base_m,
                    height_m,
                    radius_m,
                    priority: rules.player_priority,
                }));
            }
        }
        if self.minds.is_peaceful() {
            marks.retain(|it| it.camp != Camp::Settlers);
        }
    }

    /// Keeps each structure that is armed or overhead in the tick while raiders are about, though its owner be far off.
    fn rouse_defences(&mut self, index: usize) {
        let mut after: Option<EntityId> = None;
        while self.sites.each[index].crowd.living(Camp::Raiders) > 0 {
            let mut ids = self.sites.each[index].stamps.keys().copied();
            let is_mark = |id: EntityId| {
                self.sites.each[index].stamps[&id].aloft.is_some()
                    || (self.ship(id)).is_some_and(|it| !it.hull.fittings.guns.is_empty())
            };
            after = ids.find(|id| Some(*id) > after && is_mark(*id));
            if after.and_then(|id| self.wake_home(id)).is_none() {
                return;
            }
        }
    }
}
