//! One think of one animal: whether to flee, hunt, rejoin its herd, or wander on.

use nalgebra::{Rotation2, Vector2};
use serde::{Deserialize, Serialize};

use super::herd::Herd;
use super::{Die, Doing, plan, ticks_in};
use crate::content::{Animal, Hunt};
use crate::sim::{Action, AgentId, AgentSeen, Command, Party, World};

/// A leg ends this far inside its herd's radius, so that no shove or swerve takes it out.
const MARGIN_M: f64 = 2.0;
/// With less room than this for a leg, it turns on the spot.
const SHORTEST_M: f64 = 1.0;
const THERE_M: f64 = 0.4;
/// A leg is given up after this many times what it should take, and so much more.
const PATIENCE: f64 = 2.0;
const GRACE_S: f64 = 2.0;
/// It runs this far, and is wary of a hunter from this many times as far as of a player.
const FLIGHT_M: f64 = 30.0;
const HUNTER_TIMES: f64 = 1.6;
/// A fright spreads through the herd for this long.
const FRIGHT_S: f64 = 1.0;
const TROT: f64 = 0.5;
/// A hunter leaves alone a player who is this far above or below it.
const CLIMB_M: f64 = 3.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Beast {
    pub id: AgentId,
    pub doing: Doing,
    pub goal_m: Vector2<f64>,
    /// When it began this, and when it will end it at the latest.
    since_tick: u64,
    until_tick: u64,
    /// When a hunter next looks for prey.
    hungry_tick: u64,
}

impl Beast {
    pub fn new(id: AgentId, at_m: Vector2<f64>) -> Self {
        Self {
            id,
            doing: Doing::Pausing,
            goal_m: at_m,
            since_tick: 0,
            until_tick: 0,
            hungry_tick: 0,
        }
    }
}

/// What a think has to go on.
struct Wits<'a> {
    own: AgentSeen,
    animal: &'a Animal,
    home_m: Vector2<f64>,
    /// Its full speed.
    speed_mps: f64,
}

impl Wits<'_> {
    fn at_m(&self) -> Vector2<f64> {
        plan(&self.own.position_m)
    }
}

impl World {
    /// It is `None` for an animal that is no more.
    pub(super) fn think(&mut self, herd: &mut Herd, at: usize) -> Option<()> {
        let (content, now, mut beast) = (
            self.stage.content.clone(),
            self.stage.ticks,
            herd.beasts[at],
        );
        let wits = Wits {
            own: self
                .agent(beast.id)
                .filter(|it| it.action != Action::Dead)?,
            animal: content.animal(herd.kind)?,
            home_m: herd.home_m,
            speed_mps: content.agent_kind(herd.kind)?.speed.0,
        };
        let was = beast.doing;
        let is_committed = now < beast.since_tick + ticks_in(content.wild().commit_s.0);
        let is_busy = match &wits.animal.hunt {
            Some(hunt) => self.hunt(&mut beast, &wits, hunt, is_committed),
            None => self.flee(&mut beast, &wits, &mut herd.fright, is_committed),
        };
        if !is_busy {
            self.wander(&mut beast, &wits);
        }
        herd.beasts[at] = beast;
        let has_run = matches!(was, Doing::Fleeing | Doing::Chasing(_)) && beast.doing != was;
        if has_run {
            let all = herd.beasts.iter().filter_map(|it| self.agent(it.id));
            let (sum_m, count) = all.fold((Vector2::zeros(), 0.0), |sum, it| {
                (sum.0 + plan(&it.position_m), sum.1 + 1.0)
            });
            herd.home_m = sum_m / count;
        }
        Some(())
    }

    /// Sets out for a point, and allows a time that fits the way and the pace.
    fn go(
        &mut self,
        beast: &mut Beast,
        wits: &Wits<'_>,
        doing: Doing,
        to_m: Vector2<f64>,
        pace: f64,
    ) {
        let takes_s = (to_m - wits.at_m()).norm() / (pace * wits.speed_mps);
        self.begin(beast, doing, PATIENCE * takes_s + GRACE_S);
        beast.goal_m = to_m;
        // A point beyond the site is refused, and the time then runs out.
        _ = self.command(&[beast.id], &Command::Go(to_m), pace);
    }

    fn halt(&mut self, beast: &mut Beast, doing: Doing, seconds: f64) {
        self.begin(beast, doing, seconds);
        _ = self.command(&[beast.id], &Command::Idle, 1.0);
    }

    fn begin(&self, beast: &mut Beast, doing: Doing, seconds: f64) {
        let now = self.stage.ticks;
        (beast.doing, beast.since_tick, beast.until_tick) = (doing, now, now + ticks_in(seconds));
    }

    fn wander(&mut self, beast: &mut Beast, wits: &Wits<'_>) {
        let (animal, now, at_m) = (wits.animal, self.stage.ticks, wits.at_m());
        let is_walking = matches!(beast.doing, Doing::Roaming | Doing::Regrouping);
        let is_there = wits.own.action == Action::Arrived || (beast.goal_m - at_m).norm() < THERE_M;
        let goes_on =
            matches!(beast.doing, Doing::Pausing | Doing::Feeding) || (is_walking && !is_there);
        let from_home_m = at_m - wits.home_m;
        let has_strayed = from_home_m.norm() > animal.cohesion.0;
        if goes_on && now < beast.until_tick && !(has_strayed && beast.doing == Doing::Roaming) {
            return;
        }
        let [turn, rests, long, ..] = self.dice(Die::Leg, [beast.id.number(), now]);
        let [short_s, long_s] = animal.pause_s.map(|it| it.0);
        if has_strayed {
            let to_m = wits.home_m + from_home_m.normalize() * (0.4 * animal.cohesion.0);
            return self.go(
                beast,
                wits,
                Doing::Regrouping,
                to_m,
                TROT.max(animal.pace.0),
            );
        } else if beast.doing != Doing::Pausing && (rests < animal.pause_share.0 || !is_there) {
            return self.halt(beast, Doing::Pausing, short_s + (long_s - short_s) * long);
        }
        let most_rad = animal.turn.0.to_radians();
        let way = Rotation2::new(most_rad * (2.0 * turn - 1.0)) * wits.own.facing;
        // The leg is cut where it would leave the herd's ground, and so keeps its direction.
        let (outward_m, rim_m) = (from_home_m.dot(&way), animal.cohesion.0 - MARGIN_M);
        let room_m = (outward_m.powi(2) + rim_m.powi(2) - from_home_m.norm_squared())
            .max(0.0)
            .sqrt()
            - outward_m;
        let to_m = at_m + way * animal.leg.0.min(room_m);
        let is_inside = (to_m - wits.home_m).norm() < rim_m + 1e-6;
        if room_m >= SHORTEST_M && is_inside && self.floor_at(beast.id.site(), to_m).is_some() {
            return self.go(beast, wits, Doing::Roaming, to_m, animal.pace.0);
        }
        let homeward = wits.own.facing.perp(&-from_home_m).signum();
        self.halt(beast, Doing::Pausing, 0.0);
        self.turn_agent(
            beast.id,
            Rotation2::new(most_rad * homeward) * wits.own.facing,
        );
    }

    /// Runs from whatever it or its herd has seen, and says whether it is running.
    fn flee(
        &mut self,
        beast: &mut Beast,
        wits: &Wits<'_>,
        fright: &mut Option<(Vector2<f64>, u64)>,
        is_committed: bool,
    ) -> bool {
        let (own, site, now) = (&wits.own, beast.id.site(), self.stage.ticks);
        let (wary_m, content) = (wits.animal.wary.0, &self.stage.content);
        let hunts = |kind| content.animal(kind).is_some_and(|it| it.hunt.is_some());
        let hunter =
            self.nearest_agent(site, own.position_m, HUNTER_TIMES * wary_m, |_, kind, _| {
                hunts(kind)
            });
        let people = self
            .people_in(site)
            .map(|it| (it.1 - own.position_m).norm())
            .zip(self.people_in(site));
        let person = people.min_by(|a, b| a.0.total_cmp(&b.0));
        let is_hurt = own.health < 1.0 && own.hurt_s < FRIGHT_S;
        let person_m = person
            .filter(|it| is_hurt || it.0 < wary_m)
            .map(|it| it.1.1);
        if let Some(threat_m) = hunter.map(|it| it.position_m).or(person_m) {
            *fright = Some((plan(&threat_m), now));
        }
        if beast.doing == Doing::Fleeing && is_committed {
            return true;
        }
        let Some((from_m, _)) = fright.filter(|it| now <= it.1 + ticks_in(FRIGHT_S)) else {
            return false;
        };
        let away = (wits.at_m() - from_m)
            .try_normalize(1e-6)
            .unwrap_or(own.facing);
        let ways = [0.0, 0.7, -0.7, 1.4, -1.4]
            .map(|aside| wits.at_m() + Rotation2::new(aside) * away * FLIGHT_M);
        let open = ways
            .into_iter()
            .find(|to_m| self.floor_at(site, *to_m).is_some());
        self.go(beast, wits, Doing::Fleeing, open.unwrap_or(ways[0]), 1.0);
        true
    }

    /// Keeps up a chase or begins one, and says whether it is chasing or has just made its kill.
    fn hunt(
        &mut self,
        beast: &mut Beast,
        wits: &Wits<'_>,
        hunt: &Hunt,
        is_committed: bool,
    ) -> bool {
        let (own, site, now) = (&wits.own, beast.id.site(), self.stage.ticks);
        if let Doing::Chasing(quarry) = beast.doing {
            match self.quarry_m(beast.id, quarry) {
                None => {
                    beast.hungry_tick = now + ticks_in(hunt.sated_s.0);
                    self.halt(beast, Doing::Feeding, hunt.feed_s.0);
                    return true;
                }
                Some(_) if now >= beast.until_tick => {
                    beast.hungry_tick = now + ticks_in(hunt.give_up_s.0);
                    self.halt(beast, Doing::Pausing, wits.animal.pause_s[1].0);
                    return true;
                }
                Some(at_m) => beast.goal_m = at_m,
            }
            if is_committed {
                return true;
            }
        }
        let is_hurt = own.health < 1.0 && own.hurt_s < FRIGHT_S;
        let is_hungry = beast.hungry_tick <= now;
        let range_m = match is_hurt {
            true => hunt.sight.0,
            false => wits.animal.wary.0 * f64::from(is_hungry),
        };
        let person = self.people_in(site).find(|(who, at_m)| {
            let apart_m = at_m - own.position_m;
            let is_afoot = self.seat_of(*who).is_none() && (is_hurt || apart_m.y.abs() < CLIMB_M);
            !self.minds.is_peaceful() && is_afoot && apart_m.norm() < range_m
        });
        let prey = self.nearest_agent(site, own.position_m, hunt.sight.0, |_, kind, _| {
            kind == hunt.prey
        });
        let prey = prey
            .filter(|_| is_hungry)
            .map(|it| (Party::Agent(it.id), it.position_m));
        let Some((quarry, at_m)) = person.map(|it| (Party::Thing(it.0), it.1)).or(prey) else {
            return matches!(beast.doing, Doing::Chasing(_));
        };
        let is_fixed = matches!(beast.doing, Doing::Chasing(Party::Thing(_)));
        if beast.doing != Doing::Chasing(quarry) && !is_fixed {
            // A change of quarry gives it no second wind.
            let until_tick = matches!(beast.doing, Doing::Chasing(_)).then_some(beast.until_tick);
            self.begin(beast, Doing::Chasing(quarry), hunt.give_up_s.0);
            (beast.goal_m, beast.until_tick) =
                (plan(&at_m), until_tick.unwrap_or(beast.until_tick));
            _ = self.command(&[beast.id], &Command::Chase(quarry), 1.0);
        }
        true
    }

    /// Where a quarry is, while it is alive and can be got at.
    fn quarry_m(&self, hunter: AgentId, quarry: Party) -> Option<Vector2<f64>> {
        let at_m = match quarry {
            Party::Agent(id) => {
                self.agent(id)
                    .filter(|it| it.action != Action::Dead)?
                    .position_m
            }
            Party::Thing(id) => {
                let is_fair = !self.minds.is_peaceful() && self.seat_of(id).is_none();
                self.people_in(hunter.site())
                    .find(|it| is_fair && it.0 == id)?
                    .1
            }
        };
        Some(plan(&at_m))
    }
}
