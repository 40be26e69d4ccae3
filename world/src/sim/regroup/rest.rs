//! Takes regions in which nothing can happen out of the tick, and brings them back in time.
//!
//! A survey looks [`SURVEY_TICKS`] ahead. A parked group or a lone coasting body rests unless
//! something could reach it by then. A live region that strays from its forecast calls a new survey
//! early, so no limit on acceleration is assumed.

use farhold_physics::TICK_S;
use farhold_physics::space::{Frame, FrameKind};

use super::bounds::{common_frame, track};
use super::{Bounds, LOOKAHEAD_S, MERGE_M};
use crate::sim::region::{Member, Region, Thing};
use crate::sim::regions::Resting;
use crate::sim::warp::{self, Fall};
use crate::sim::{EntityId, World, systems};

const SURVEY_TICKS: u64 = 120;
const SURVEY_S: f64 = SURVEY_TICKS as f64 * TICK_S + LOOKAHEAD_S;
/// How far a live region may stray from its forecast.
const STRAY_M: f64 = 256.0;
/// More than two orbits that are near each other can bend apart between surveys.
const BEND_M: f64 = 32.0;

/// What a survey makes of a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It has to be stepped.
    Busy,
    /// It could rest, but something is near.
    Roused,
    Parked,
    OnRails,
}

impl World {
    pub(super) fn rest_and_wake(&mut self) {
        let since_ticks = self.stage.ticks - self.regrouping.surveyed_tick;
        if since_ticks >= SURVEY_TICKS || self.any_strayed(since_ticks as f64 * TICK_S) {
            for Resting { region, since_tick } in &mut self.regions.resting {
                systems::settle(region, &self.stage, *since_tick, self.stage.ticks);
            }
            self.survey();
            self.apply_verdicts();
        }
    }

    /// The place in the live list of the region that holds `id`, which is woken if need be.
    pub(in crate::sim) fn wake_home(&mut self, id: EntityId) -> Option<usize> {
        let home = self.regions.home_of(id)?;
        if let Some(index) = self.regions.resting_index(home) {
            let resting = self.regions.resting.remove(index);
            self.wake(resting);
        }
        self.regions.live_index(home)
    }

    /// The resting regions that the last survey puts in or near a ball of `frame`.
    pub(in crate::sim) fn resting_near(
        &self,
        ball: &Member,
        frame: &Frame,
    ) -> impl Iterator<Item = &Region> {
        let ball = ball.carried(&self.stage.within(frame, &common_frame(&self.stage)));
        let since_s = (self.stage.ticks - self.regrouping.surveyed_tick) as f64 * TICK_S;
        let resting = self.regions.resting.iter().map(|each| &each.region);
        resting.filter(move |region| {
            region.standing.forecast.is_none_or(|it| {
                let at_m = it.position_m + it.velocity_mps * since_s;
                (at_m - ball.position_m).norm() < it.radius_m + ball.radius_m
            })
        })
    }

    /// Brings every resting region up to the present tick.
    pub(in crate::sim) fn wake_all(&mut self) {
        for resting in std::mem::take(&mut self.regions.resting) {
            self.wake(resting);
        }
    }

    fn wake(&mut self, resting: Resting) {
        let mut region = resting.region;
        let seconds = (self.stage.ticks - resting.since_tick) as f64 * TICK_S;
        systems::settle(
            &mut region,
            &self.stage,
            resting.since_tick,
            self.stage.ticks,
        );
        warp::coast(&mut region, seconds, self.stage.system());
        region.standing.bounds = Bounds::around(region.members());
        self.regions.admit(region);
    }

    fn any_strayed(&self, since_s: f64) -> bool {
        let strayed = |region: &Region| {
            let Some(forecast) = region.standing.forecast else {
                return true;
            };
            let now = track(region, LOOKAHEAD_S, &self.stage);
            let expected_m = forecast.position_m + forecast.velocity_mps * since_s;
            let swerve_m = (now.velocity_mps - forecast.velocity_mps).norm() * LOOKAHEAD_S;
            (now.position_m - expected_m).norm() + swerve_m + now.radius_m > forecast.radius_m
        };
        !self.regions.resting.is_empty() && self.regions.live.iter().any(strayed)
    }

    /// Gives a verdict on each live region, then on each resting one.
    fn survey(&mut self) {
        self.regrouping.surveyed_tick = self.stage.ticks;
        let mut tracks = std::mem::take(&mut self.regrouping.tracks);
        let mut verdicts = std::mem::take(&mut self.regrouping.verdicts);
        tracks.clear();
        verdicts.clear();
        let resting = self.regions.resting.iter();
        let live = self.regions.live.iter().map(|region| (region, None));
        for (region, since) in live.chain(resting.map(|each| (&each.region, Some(each.since_tick))))
        {
            let (verdict, mut ball) = self.assess(region, since);
            if verdict == Verdict::Busy {
                ball.radius_m += STRAY_M + MERGE_M;
            }
            tracks.push(ball);
            verdicts.push(verdict);
        }
        if let Some(scenery) = self.ground.scenery_ball() {
            tracks.push(scenery.carried(&self.stage.site_in(&common_frame(&self.stage))));
            verdicts.push(Verdict::Parked);
        }
        let busy = |index: usize| verdicts[index] == Verdict::Busy;
        let roused = &mut self.regrouping.links;
        roused.clear();
        let pairs = &mut self.regrouping.pairs;
        pairs.find(&tracks, BEND_M, SURVEY_S, |one, other| {
            if (verdicts[one], verdicts[other]) != (Verdict::Parked, Verdict::Parked) {
                roused.extend([one, other].into_iter().filter(|&index| !busy(index)));
            }
        });
        for &index in roused.iter() {
            verdicts[index] = Verdict::Roused;
        }
        (self.regrouping.tracks, self.regrouping.verdicts) = (tracks, verdicts);
    }

    /// Whether a region could rest if nothing were near, and its ball in the common frame.
    fn assess(&self, region: &Region, since_tick: Option<u64>) -> (Verdict, Member) {
        let stage = &self.stage;
        let quiet = since_tick.is_some() || is_quiet(region);
        if quiet && region.frame.kind() == FrameKind::Orbit {
            let seconds = (stage.ticks - since_tick.unwrap_or(stage.ticks)) as f64 * TICK_S;
            let body = &region.arena.bodies()[0];
            let fall = Fall::of(&region.frame, Member::of_body(body), stage.system());
            let fall = fall.after(seconds);
            let within = stage.within(&fall.frame(), &common_frame(stage));
            let ball = Member::new(fall.id, &within, body.radius_m());
            let clear = fall.clear_s(stage, SURVEY_S) >= SURVEY_S;
            return (
                if clear {
                    Verdict::OnRails
                } else {
                    Verdict::Busy
                },
                ball,
            );
        }
        let verdict = if quiet {
            Verdict::Parked
        } else {
            Verdict::Busy
        };
        (verdict, track(region, SURVEY_S, stage))
    }

    fn apply_verdicts(&mut self) {
        let (verdicts, tracks) = (&self.regrouping.verdicts, &self.regrouping.tracks);
        let regions = &mut self.regions;
        let resting = regions.resting.iter_mut().map(|each| &mut each.region);
        for (index, region) in regions.live.iter_mut().chain(resting).enumerate() {
            // Only a busy region's ball was given room to stray, but any may bend a little.
            let spare_m = match verdicts[index] {
                Verdict::Busy => -MERGE_M,
                _ => BEND_M,
            };
            region.standing.forecast = Some(Member {
                radius_m: tracks[index].radius_m + spare_m,
                ..tracks[index]
            });
        }
        let mut stays = verdicts
            .iter()
            .map(|verdict| matches!(verdict, Verdict::Busy | Verdict::Roused));
        let since_tick = self.stage.ticks;
        let tired = regions.live.extract_if(.., |_| stays.next() == Some(false));
        let tired: Vec<Resting> = tired.map(|region| Resting { region, since_tick }).collect();
        let woken = regions
            .resting
            .extract_if(.., |_| stays.next() == Some(true));
        let woken: Vec<Resting> = woken.collect();
        if !tired.is_empty() {
            regions.resting.extend(tired);
            regions.resting.sort_by_key(|resting| resting.region.id);
        }
        for resting in woken {
            self.wake(resting);
        }
    }
}

/// Whether a live region would only stand still, or follow one Kepler orbit, if left alone.
fn is_quiet(region: &Region) -> bool {
    let bodies = region.arena.bodies();
    let mut ships = region.things.iter().filter_map(|thing| thing.ship());
    region.crew.is_empty()
        && !region.things.iter().any(Thing::is_restless)
        && match (region.frame.kind(), bodies) {
            (FrameKind::Surface, _) => {
                bodies.iter().all(|body| body.is_asleep()) && ships.all(|ship| ship.is_settled())
            }
            (FrameKind::Orbit, [body]) => {
                warp::spins_evenly(body) && ships.all(|ship| ship.is_coasting())
            }
            (FrameKind::Orbit, _) => false,
        }
}
