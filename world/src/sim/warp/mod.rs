//! Time warp. While everything coasts, time jumps along Kepler orbits as far as is surely safe.
//! Otherwise real ticks run, as many as fit a fixed budget, so a burn or a landing comes out the
//! same at any warp. Warp ends by itself a few seconds before a ship or a character hits anything.

mod coast;
mod fall;

pub use coast::{coast, fallen, spins_evenly};
pub use fall::Fall;
use fall::time_to_close;
use farhold_physics::TICK_S;
use farhold_physics::rigid::Motion;
use farhold_physics::space::FrameKind;

use super::region::{Member, Region};
use super::{EntityId, Event, World, stores, systems};

/// The fastest time warp.
pub const WARP_MAX: u32 = 10_000;

/// What one call may spend, in the units of [`Region::work`]: a few milliseconds.
const BUDGET: usize = 2_400;
/// Warp ends when an impact is this near.
const NOTICE_S: f64 = 5.0;
/// A gentler meeting is no impact.
const HARMLESS_MPS: f64 = 2.0;
/// Real ticks run in batches of this many, between looks ahead.
const BATCH_TICKS: u64 = 30;

impl World {
    pub(super) fn warp_on(&mut self) {
        let end_tick = self.stage.ticks + u64::from(self.warp);
        let mut spent = 0;
        while self.stage.ticks < end_tick && spent < BUDGET {
            let left_ticks = end_tick - self.stage.ticks;
            if let Some(why) = (self.threat().or_else(|| self.danger()))
                .or_else(|| self.need_for_care().or_else(|| self.raid_alarm()))
            {
                self.warp = 1;
                self.events.push(Event::WarpEnded { why });
                return self.step();
            }
            let (safe_ticks, cost) = self.safe_ticks(left_ticks);
            spent += cost;
            if safe_ticks >= left_ticks.min(BATCH_TICKS) {
                self.jump(safe_ticks);
                continue;
            }
            let work =
                2 + self.sites.work() + self.regions.live.iter().map(Region::work).sum::<usize>();
            for _ in 0..left_ticks
                .min(BATCH_TICKS)
                .min(BUDGET.div_ceil(work) as u64)
            {
                self.step();
                spent += work;
            }
        }
    }

    fn jump(&mut self, ticks: u64) {
        let ticks = self.live_through(ticks);
        for region in &mut self.regions.live {
            systems::settle(
                region,
                &self.stage,
                self.stage.ticks,
                self.stage.ticks + ticks,
            );
            stores::craft(region, &self.stage, ticks);
            coast(region, ticks as f64 * TICK_S, self.stage.system());
        }
        self.stage.ticks += ticks;
        self.regroup();
        self.tend_research(ticks);
        self.tend_lodged();
        self.tend_lairs(ticks);
        self.tend_minds(self.events.len(), ticks);
    }

    /// How many of `most_ticks` can be jumped, and what it cost to find that out.
    fn safe_ticks(&self, most_ticks: u64) -> (u64, usize) {
        let coasts = |region: &Region| !region.standing.unsorted && coast::can_coast(region);
        let is_busy = !self.arrivals.is_empty() || self.is_building() || self.combat.is_busy();
        if is_busy || self.sites.is_busy() || !self.regions.live.iter().all(coasts) {
            return (0, 1);
        }
        let falls = self.falls();
        let most_s = most_ticks as f64 * TICK_S + NOTICE_S;
        let mut safe_s = most_s;
        for (at, fall) in falls.iter().enumerate() {
            let body = &self.stage.system()[fall.body];
            let floor_m = (body.radius_m() + body.orbit_altitude_m).max(1.0);
            safe_s = fall.clear_s(&self.stage, safe_s);
            for other in falls[..at].iter().filter(|other| other.body == fall.body) {
                safe_s = fall.apart_s(other, floor_m, safe_s);
            }
            if let Some(scenery) = self.ground.scenery_ball() {
                let here = self.stage.to_site(&fall.frame(), &Motion::default());
                let distance_m = (here.position_m - scenery.position_m).norm();
                let gap_m = distance_m - scenery.radius_m - fall.radius_m;
                let pull_mps2 = 2.0 * fall.orbit.mu_m3ps2 / (floor_m * floor_m);
                safe_s = safe_s.min(time_to_close(gap_m, here.velocity_mps.norm(), pull_mps2));
            }
        }
        let ticks = if safe_s >= most_s {
            most_ticks
        } else {
            ((safe_s - NOTICE_S) / TICK_S) as u64
        };
        (ticks, 20 + falls.len() + falls.len().pow(2) / 100)
    }

    /// Everything that falls freely in an Orbit frame, as it is now.
    fn falls(&self) -> Vec<Fall> {
        let (system, now) = (self.stage.system(), self.stage.ticks);
        let resting = self.regions.resting.iter();
        let live = self.regions.live.iter().map(|region| (region, now));
        live.chain(resting.map(|each| (&each.region, each.since_tick)))
            .filter(|(region, _)| region.frame.kind() == FrameKind::Orbit)
            .flat_map(|(region, since_tick)| {
                let seconds = (now - since_tick) as f64 * TICK_S;
                let fall = move |root: Member| Fall::of(&region.frame, root, system).after(seconds);
                coast::roots(region).map(fall)
            })
            .collect()
    }

    /// Says what is about to hit what, if a ship or a character is.
    fn danger(&self) -> Option<String> {
        let called = |id: EntityId| self.called(id);
        let mut falls = None;
        for region in &self.regions.live {
            let matters = |member: &Member| {
                region.ship(member.id).is_some() || region.character(member.id).is_some()
            };
            for member in region.members().filter(matters) {
                if self.nears_ground(region, &member) {
                    return Some(format!("{} is near the ground", called(member.id)));
                }
                let mut hit = region.members().find(|other| will_hit(&member, other));
                if hit.is_none() && region.frame.kind() == FrameKind::Orbit {
                    let own = Fall::of(&region.frame, member, self.stage.system());
                    let falls: &Vec<Fall> = falls.get_or_insert_with(|| self.falls());
                    let others = falls.iter().filter(|other| other.body == own.body);
                    hit = others
                        .map(Fall::ball)
                        .find(|other| will_hit(&own.ball(), other));
                }
                if let Some(other) = hit {
                    return Some(format!(
                        "{} is closing on {}",
                        called(member.id),
                        called(other.id)
                    ));
                }
            }
        }
        None
    }

    fn nears_ground(&self, region: &Region, member: &Member) -> bool {
        let (frame, at_m) = (&region.frame, &member.position_m);
        let field = frame.field(self.stage.system());
        let up = field.up_at(at_m);
        let sinking_mps = (field.ground_velocity_at(at_m) - member.velocity_mps).dot(&up);
        if sinking_mps < HARMLESS_MPS || self.cosmos().terrain(frame.body()).is_none() {
            return false;
        }
        let gap_m = self.altitude(frame, at_m) - member.radius_m;
        let gravity = self.stage.system()[frame.body()].gravity_at(&field.about_centre(at_m));
        time_to_close(gap_m, sinking_mps, gravity.norm()) < NOTICE_S
    }
}

/// Whether two things that are apart would meet hard within the notice.
fn will_hit(one: &Member, other: &Member) -> bool {
    (one.velocity_mps - other.velocity_mps).norm() > HARMLESS_MPS
        && one.least_gap_m(other, 0.0) > 0.0
        && one.least_gap_m(other, NOTICE_S) < 0.0
}
