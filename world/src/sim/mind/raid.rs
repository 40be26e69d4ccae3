//! Raids: when one is due, whom it is made of, the lanes that it takes, and how it ends.

use farhold_physics::rigid::Motion;
use nalgebra::{Vector2, Vector3};
use serde::{Deserialize, Serialize};

use super::lanes::{EDGE_M, length_m};
use super::outpost::{LANES, Outpost, lane_towards};
use super::{News, Structure, bearing, plan, ticks_in};
use crate::content::Key;
use crate::sim::{AgentId, Camp, Command, EntityId, Event, SiteId, World, systems};

/// A raid comes only for a hold that a player is this near to, so that nobody loses one while away.
const HOME_M: f64 = 2_500.0;
/// One for a hold beyond the outpost's site appears this far from that.
const APPROACH_M: f64 = 700.0;
/// An outer lane swings out by this share of the whole way, so as to come in on a flank.
const FLANK: f64 = 0.3;
/// A raid takes another lane for each so many raiders.
const LANE_RAIDERS: usize = 30;
/// So many are raised in one think, with so much ground each, this far beyond their tower.
const BATCH: usize = 250;
const ROOM_M2: f64 = 4.0;
const MUSTER_M: f64 = 16.0;
/// An outpost with nothing in stock still sends this share.
const POOREST: f64 = 0.4;
/// The speeds by which its arrival and its stay are reckoned.
const VAN_MPS: f64 = 3.0;
const REAR_MPS: f64 = 1.6;
/// Those who go home are taken away after this.
const LEAVING_S: f64 = 45.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Raid {
    pub target: EntityId,
    pub site: SiteId,
    pub size: u32,
    /// Each from its muster.
    pub lanes: Vec<Vec<Vector2<f64>>>,
    /// Those who have yet to set out, and those who have and live.
    pub waiting: Vec<Key>,
    pub raiders: Vec<AgentId>,
    pub leaves_tick: u64,
    pub arrives_tick: u64,
    pub ends_tick: u64,
}

impl World {
    pub(super) fn tend_raid(&mut self, own: &mut Outpost) -> Option<()> {
        let (content, now) = (self.stage.content.clone(), self.stage.ticks);
        let Some(pressure) = content.pressure(self.minds.difficulty) else {
            own.due_tick = None;
            return self.end_raid(own);
        };
        if let Some(raid) = &mut own.raid {
            raid.raiders.retain(|id| self.is_alive(*id));
            if raid.leaves_tick <= now {
                self.muster(raid);
            }
            let is_spent = raid.raiders.is_empty() && raid.waiting.is_empty();
            if is_spent || raid.ends_tick <= now || self.ship(raid.target).is_none() {
                own.due_tick = Some(now + ticks_in(content.raids().interval_s.0 * pressure.wait.0));
                self.end_raid(own);
            }
            return None;
        }
        own.due_tick.is_none_or(|due| due <= now).then_some(())?;
        let holds = self.holds_on_the_ground();
        if own.due_tick.is_none() {
            let wait_ticks = ticks_in(content.raids().first_s.0 * pressure.wait.0);
            own.due_tick = holds.first().map(|_| now + wait_ticks);
            return None;
        }
        let is_manned = |at_m: &Vector3<f64>| {
            let mut people = self.characters().filter_map(|who| self.sample(who));
            people.any(|it| (it.motion.position_m - at_m).norm() < HOME_M)
        };
        let manned = holds.iter().filter(|it| is_manned(&it.1));
        let (target, at_m) =
            *manned.max_by(|a, b| self.soundness(a.0).total_cmp(&self.soundness(b.0)))?;
        self.announce(own, target, &at_m, pressure.strength.0)
    }

    fn announce(
        &mut self,
        own: &mut Outpost,
        target: EntityId,
        at_m: &Vector3<f64>,
        times: f64,
    ) -> Option<()> {
        let (content, now) = (self.stage.content.clone(), self.stage.ticks);
        let (rules, turrets) = (content.raids(), self.visible_turrets(target) as f64);
        let paid = own.stock.min(rules.cost.0);
        let grown = rules.first_strength.0 * rules.growth.0.powi(own.sent.min(200) as i32);
        let night_times = if self.is_night_at(target) {
            rules.night_times.0
        } else {
            1.0
        };
        let answer_times = 1.0 + rules.turret_times.0 * turrets;
        let strength =
            grown * times * night_times * answer_times * (paid / rules.cost.0).max(POOREST);
        let waiting = self.recruit(strength, own.tier, turrets);
        let (site, lanes) =
            self.ways_to(own, target, at_m, waiting.len().div_ceil(LANE_RAIDERS))?;
        let lengths_m = lanes.iter().map(|lane| length_m(lane));
        let [shortest_m, longest_m] =
            [f64::min, f64::max].map(|pick| lengths_m.clone().reduce(pick).unwrap_or(0.0));
        let (leaves_tick, size) = (now + ticks_in(rules.warning_s.0), waiting.len() as u32);
        (own.stock, own.sent) = (own.stock - paid, own.sent + 1);
        own.raid = Some(Raid {
            target,
            site,
            size,
            lanes,
            waiting,
            raiders: Vec::new(),
            leaves_tick,
            arrives_tick: leaves_tick + ticks_in(shortest_m / VAN_MPS),
            ends_tick: leaves_tick + ticks_in(longest_m / REAR_MPS + rules.stay_s.0),
        });
        self.events.push(Event::Outpost(News::Announced {
            number: own.sent,
            raiders: size,
            target,
        }));
        Some(())
    }

    fn is_night_at(&self, id: EntityId) -> bool {
        let (stage, now) = (&self.stage, self.stage.ticks);
        let dark =
            |(frame, motion)| systems::sunward(&frame, &motion, None, stage, now, now).is_none();
        stage.cosmos.sun().is_some() && self.locate(id).is_some_and(dark)
    }

    /// Raiders of this strength in all, mixed evenly. Each turret
    /// that was seen adds to the share of those that answer turrets.
    fn recruit(&self, strength: f64, tier: u8, turrets: f64) -> Vec<Key> {
        let content = &self.stage.content;
        let known = content.raider_roles().filter(|it| it.1.tier <= tier);
        let shares =
            known.map(|(kind, it)| (kind, it.share.0 + it.per_turret.0 * turrets, it.strength.0));
        let whole: f64 = shares.clone().map(|it| it.1).sum();
        let counts = shares.map(|(kind, share, each)| (kind, strength * share / whole / each));
        let kept = (f64::from(content.raids().raiders_max)
            / counts.clone().map(|it| it.1).sum::<f64>())
        .min(1.0);
        let ranked = counts.flat_map(|(kind, count)| {
            let count = if kept < 1.0 {
                (count * kept).floor()
            } else {
                count.round()
            };
            (0..count as u32).map(move |at| (f64::from(at + 1) / count, kind))
        });
        let mut ranked: Vec<(f64, Key)> = ranked.collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().map(|it| it.1).collect()
    }

    /// The site that a raid on a hold takes place in, and up to `count` lanes to that hold.
    fn ways_to(
        &mut self,
        own: &mut Outpost,
        target: EntityId,
        at_m: &Vector3<f64>,
        count: usize,
    ) -> Option<(SiteId, Vec<Vec<Vector2<f64>>>)> {
        let is_within = |world: &Self, site: SiteId, edge_m: f64| {
            (world.motion_in(site, target)).is_some_and(|it| plan(&it.position_m).amax() < edge_m)
        };
        let is_local = is_within(self, own.site, EDGE_M - 100.0);
        let known = own
            .theatres
            .iter()
            .copied()
            .find(|it| is_within(self, *it, EDGE_M - APPROACH_M));
        let (home, start) = self.cosmos().site();
        let site = match (is_local, known) {
            (true, _) => own.site,
            (false, Some(site)) => site,
            (false, None) => {
                let site = self
                    .found_site(home, self.motion_over(target, home)?.position_m, 1.0)
                    .ok()?;
                own.theatres.push(site);
                site
            }
        };
        let goal_m = plan(&self.motion_in(site, target)?.position_m);
        let keep = start.carry(&Motion::at(Vector3::new(own.at_m.x, 0.0, own.at_m.y)));
        let keep_m = plan(&self.site_place(site)?.1.relate(&keep).position_m);
        let (back, first) = (
            (keep_m - goal_m).try_normalize(1e-6)?,
            lane_towards(own, at_m),
        );
        let lanes = (0..LANES).take(count.max(1)).map(|turn| {
            let lane = (first + turn) % LANES;
            let from_m = match is_local {
                true => own.plot_m(Structure::Tower, lane) + own.lane_way(lane) * MUSTER_M,
                false => {
                    let mut round =
                        (0..12).map(|step| f64::from((step + 1) / 2 * (1 - 2 * (step % 2))) / 12.0);
                    let from = |turns: f64| {
                        goal_m
                            + nalgebra::Rotation2::new(std::f64::consts::TAU * turns)
                                * back
                                * APPROACH_M
                    };
                    from(
                        round
                            .find(|it| self.dry_height_m(site, from(*it)).is_some())
                            .unwrap_or(0.0),
                    )
                }
            };
            let aside = [0.0, 1.0, -1.0][usize::from(turn)] * FLANK * (from_m - goal_m).norm();
            let via_m = goal_m + (from_m - goal_m) * 0.3 + Vector2::new(-back.y, back.x) * aside;
            let flanking = (turn > 0).then(|| {
                Some(
                    [
                        self.lane(site, from_m, via_m)?,
                        self.lane(site, via_m, goal_m)?,
                    ]
                    .concat(),
                )
            });
            // With no way on foot, those who fly still get there.
            let points_m = flanking
                .flatten()
                .or_else(|| self.lane(site, from_m, goal_m));
            let between = points_m
                .into_iter()
                .flatten()
                .filter(|it| (it - from_m).norm() > 2.0 * MUSTER_M);
            let beside_m =
                goal_m + back * (self.body(target).map_or(0.0, |it| it.radius_m()) + MUSTER_M);
            let outside = between.filter(|it| (it - goal_m).norm() > (beside_m - goal_m).norm());
            let mut points_m: Vec<Vector2<f64>> = [from_m].into_iter().chain(outside).collect();
            points_m.extend((points_m.len() == 1).then_some(beside_m));
            points_m
        });
        Some((site, lanes.collect()))
    }

    /// Raises the next batch, on a spiral round the head of each lane, and sends it off.
    fn muster(&mut self, raid: &mut Raid) {
        let done = raid.size as usize - raid.waiting.len();
        let batch = raid
            .waiting
            .split_off(raid.waiting.len().saturating_sub(BATCH));
        for (number, lane) in raid.lanes.iter().enumerate() {
            let own = (done..)
                .zip(batch.iter().rev())
                .filter(|it| it.0 % raid.lanes.len() == number);
            let raise = |(at, kind): (usize, &Key)| {
                let place = (at / raid.lanes.len()) as f64;
                let out_m = (place * ROOM_M2 / std::f64::consts::PI).sqrt();
                let at_m = lane[0] + bearing(0.381_966 * place) * out_m;
                self.spawn_agent(raid.site, *kind, Camp::Raiders, at_m).ok()
            };
            let group: Vec<AgentId> = own.filter_map(raise).collect();
            let march = Command::March(lane[1..].to_vec(), Some(raid.target));
            if self.command(&group, &march, 1.0).is_err() {
                _ = self.command(&group, &Command::Besiege(raid.target), 1.0);
            }
            raid.raiders.extend(group);
        }
    }

    pub(super) fn end_raid(&mut self, own: &mut Outpost) -> Option<()> {
        let raid = own.raid.take()?;
        self.events.push(Event::Outpost(News::Ended {
            number: own.sent,
            repelled: raid.raiders.is_empty() && raid.waiting.is_empty(),
        }));
        let home_m = raid.lanes.first().and_then(|lane| lane.first());
        self.send_home(own, raid.raiders, home_m.copied().unwrap_or(own.at_m));
        Some(())
    }

    /// Has a group stop fighting and walk off towards a point, to be taken away soon after.
    pub(super) fn send_home(&mut self, own: &mut Outpost, group: Vec<AgentId>, to_m: Vector2<f64>) {
        if self.command(&group, &Command::Go(to_m), 1.0).is_err() {
            _ = self.command(&group, &Command::Idle, 1.0);
        }
        group.iter().for_each(|id| self.discharge_agent(*id));
        let until_tick = self.stage.ticks + ticks_in(LEAVING_S);
        own.leaving
            .extend(group.into_iter().map(|id| (id, until_tick)));
    }
}
