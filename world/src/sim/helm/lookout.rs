//! What a ship sees beyond its own region: its target, and what its autopilot has to keep clear of.

use std::mem::take;

use farhold_physics::flight::{Order, Target};
use farhold_physics::rigid::Body;
use farhold_physics::space::Frame;
use serde::{Deserialize, Serialize};

use crate::sim::region::Region;
use crate::sim::ship::Ship;
use crate::sim::{EntityId, World};

/// The most obstacles that are followed from tick to tick.
const WATCHED_MAX: usize = 6;
/// The whole world is searched for them once in this many ticks.
const SEARCH_TICKS: u32 = 60;
/// A thing is watched if it will come this near within this time.
const NEAR_M: f64 = 2_000.0;
const AHEAD_S: f64 = 30.0;
/// The ball about the feet of someone on foot.
const WALKER_RADIUS_M: f64 = 2.0;

/// Written before the regions step, in the ship's own frame.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Lookout {
    pub target: Option<Target>,
    pub obstacles: Vec<Target>,
    /// The nearest first, with how near each will come.
    watched: Vec<(f64, EntityId)>,
    searched_ticks_ago: u32,
}

impl World {
    pub(in crate::sim) fn sight_targets(&mut self) {
        for region in 0..self.regions.live.len() {
            for thing in 0..self.regions.live[region].things.len() {
                let Some(ship) = self.regions.live[region].things[thing].ship_mut() else {
                    continue;
                };
                if ship.target.is_none() && ship.controls.order.is_none() {
                    ship.lookout.target = None;
                    ship.lookout.searched_ticks_ago = 0;
                    continue;
                }
                let mut lookout = take(&mut ship.lookout);
                let own = &self.regions.live[region];
                if let Some((ship, body)) = own.ship(own.things[thing].id) {
                    self.look_out(&mut lookout, &own.frame, ship, body);
                }
                if let Some(ship) = self.regions.live[region].things[thing].ship_mut() {
                    ship.lookout = lookout;
                }
            }
        }
    }

    fn look_out(&self, lookout: &mut Lookout, frame: &Frame, ship: &Ship, body: &Body) {
        lookout.target = ship.target.and_then(|id| self.sighting(id, frame));
        lookout.obstacles.clear();
        if ship.controls.order.is_none() || ship.report.idle {
            lookout.searched_ticks_ago = 0;
            return;
        }
        if lookout.searched_ticks_ago == 0 {
            self.search(&mut lookout.watched, frame, ship, body);
        }
        lookout.searched_ticks_ago = (lookout.searched_ticks_ago + 1) % SEARCH_TICKS;
        let seen = lookout
            .watched
            .iter()
            .filter_map(|(_, id)| self.sighting(*id, frame));
        lookout.obstacles.extend(seen);
    }

    fn search(&self, watched: &mut Vec<(f64, EntityId)>, frame: &Frame, ship: &Ship, body: &Body) {
        watched.clear();
        let met = ship
            .target
            .filter(|_| ship.controls.order == Some(Order::Rendezvous));
        let others = self.regions.all().flat_map(Region::members);
        for id in others.map(|member| member.id).filter(|id| Some(*id) != met) {
            let Some(seen) = self.sighting(id, frame) else {
                continue;
            };
            let apart_m = seen.motion.position_m - body.motion().position_m;
            // That is the ship itself, or something that it carries.
            if apart_m.norm() < body.radius_m() && seen.radius_m <= body.radius_m() {
                continue;
            }
            let parting_mps = seen.motion.velocity_mps - body.motion().velocity_mps;
            let nearest_s = -apart_m.dot(&parting_mps) / parting_mps.norm_squared().max(1e-9);
            let gap_m =
                (apart_m + parting_mps * nearest_s.clamp(0.0, AHEAD_S)).norm() - seen.radius_m;
            if gap_m < NEAR_M {
                let place = watched.partition_point(|(nearer_m, _)| *nearer_m <= gap_m);
                watched.insert(place, (gap_m, id));
                watched.truncate(WATCHED_MAX);
            }
        }
    }

    /// `id` as seen from `frame`.
    fn sighting(&self, id: EntityId, frame: &Frame) -> Option<Target> {
        let (own_frame, motion) = self.locate(id)?;
        let motion = self.stage.within(&own_frame, frame).carry(&motion);
        let body = self.body(id);
        let powered = self.ship(id).zip(body.and_then(Body::mass));
        let thrust_mps2 = powered.map(|(ship, mass)| ship.firing.delivered().force_n / mass.kg);
        let region = self.regions.holding(id).map(|(region, _)| region);
        Some(Target {
            motion,
            radius_m: body.map_or(WALKER_RADIUS_M, Body::radius_m),
            push_mps2: motion.rotation * thrust_mps2.unwrap_or_default(),
            // Scenery has no region, and stands still too.
            landed: region.is_none_or(|region| region.is_grounded(id)),
        })
    }
}
