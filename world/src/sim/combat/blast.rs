//! Explosions: who is near enough, and what each takes.

use farhold_physics::rigid::Motion;
use farhold_physics::space::CelestialId;
use nalgebra::Vector3;

use super::classify::{Filter, Probe};
use super::damage::Hit;
use super::field::Sort;
use super::{Feedback, Party, Side, Spot, Topic};
use crate::content::Blast;
use crate::sim::{Cause, World};

/// The impulse on a loose thing, for each point of damage that it would take.
const SHOVE_NS: f64 = 3.0;

/// Something that a blast or a splash reaches.
#[derive(Clone, Copy)]
pub struct Caught {
    pub whom: Party,
    /// Its nearest point, which for the living is on their axis.
    pub spot: Spot,
    /// That point in inertial axes, and how far off it is.
    pub point_m: Vector3<f64>,
    pub gap_m: f64,
    /// From the centre to it, in its mount's axes.
    pub way: Vector3<f64>,
    /// Its side, if it lives.
    pub living: Option<Side>,
    pub is_grid: bool,
}

impl Caught {
    /// A hit on it that rolls no dice and has no force.
    pub fn hit(&self, by: Option<Party>, damage: f64, tick: u64) -> Hit {
        Hit {
            whom: self.whom,
            by,
            tick,
            cause: Cause::Blast,
            damage,
            energy_j: 0.0,
            impulse_ns: 0.0,
            spot: self.spot,
            way: self.way,
            offence: None,
            is_splash: false,
        }
    }
}

impl World {
    /// Everything but scenery within `radius_m` of a point, in order.
    pub(in crate::sim) fn caught_by(
        &mut self,
        body: CelestialId,
        centre_m: &Vector3<f64>,
        radius_m: f64,
    ) -> Vec<Caught> {
        let mut caught: Vec<Caught> = Vec::new();
        self.field(body).near(centre_m, radius_m, |target| {
            if matches!(target.sort, Sort::Scenery | Sort::Driven) {
                return;
            }
            let own_m = target.own_m(centre_m);
            let at_m = target.nearest_m(&own_m);
            let gap_m = (at_m - own_m).norm();
            caught.extend((gap_m <= radius_m).then(|| {
                Caught {
                    whom: Party::Thing(target.id),
                    spot: Spot::on(target.id, at_m),
                    point_m: target.end.position_m + target.end.rotation * at_m,
                    gap_m,
                    way: (at_m - own_m).try_normalize(1e-9).unwrap_or_default(),
                    living: target
                        .mark
                        .filter(|_| matches!(target.sort, Sort::Living(_))),
                    is_grid: matches!(target.sort, Sort::Ship(..)),
                }
            }));
        });
        self.agents_caught(body, centre_m, radius_m, &mut caught);
        caught.sort_unstable_by_key(|it| it.whom);
        caught
    }

    /// A shot's blast at `at`. It weakens evenly to its edge, and walls and the ground shelter from it.
    pub(in crate::sim) fn burst(
        &mut self,
        body: CelestialId,
        at: &Motion,
        blast: &Blast,
        by: Option<Party>,
    ) {
        let radius_m = blast.radius.0;
        for caught in self.caught_by(body, &at.position_m, radius_m) {
            let filter = Filter {
                by: Some(caught.whom),
                locked: true,
                ..Filter::default()
            };
            let line = Probe::line(body, [at.position_m, caught.point_m], filter);
            let wall = self.first_hit(&line, &mut -1.0);
            let shelters = |whom: Party| whom.thing().is_some_and(|id| self.ship(id).is_some());
            if wall.is_some_and(|it| it.fraction < 0.98 && it.whom.is_none_or(shelters)) {
                continue;
            }
            let share = 1.0 - caught.gap_m / radius_m;
            let damage = blast.damage.0 * share;
            self.combat.inbox.push(Hit {
                energy_j: blast.energy.0 * share * share * f64::from(caught.is_grid),
                impulse_ns: SHOVE_NS * damage,
                ..caught.hit(by, damage, self.stage.ticks)
            });
        }
        self.tell(Feedback {
            by,
            ..Feedback::at(self.free_spot(body, at), Topic::Blast { radius_m })
        });
    }
}
