//! Turns an agent's order into the way that it walks, and notices when it arrives or is stuck.

use glam::Vec2;

use super::field::Lead;
use super::grid::{Mote, Stance};
use super::routes::{Goal, Jam};
use super::step::{Step, THINK_STEPS};
use super::{Action, Agent, Breed, Camp, Duty, Foe, HZ, Note};

/// An agent looks this far along its straight way for something that bars it.
const LOOK_M: f32 = 24.0;
/// This near to its goal, it is there.
const THERE_M: f32 = 0.12;

impl Step<'_> {
    /// How many thinks without headway make an agent stuck.
    pub fn stuck_thinks(&self) -> u8 {
        (self.rules.stuck_s * HZ / THINK_STEPS as f32) as u8
    }

    /// One think. The dearer checks are made only when it `ponders`.
    pub fn think(&self, agent: &mut Agent, me: &Mote, ponders: bool, notes: &mut Vec<Note>) {
        let breed = &self.breeds[usize::from(agent.breed)];
        if agent.action.moves() {
            self.watch_headway(agent, me, breed, ponders, notes);
        }
        if let Some(quarry) = self.choose(agent, me, breed) {
            if self.reaches(me, breed, &quarry) {
                agent.hold(Action::Attacking, quarry.at_m);
            } else if agent.duty == Duty::Stand {
                agent.hold(Action::Idle, quarry.at_m);
            } else {
                // Each makes for its own side of a ring round the quarry, and so they surround it.
                let ring_m = (me.at_m - quarry.at_m).normalize_or_zero() * quarry.radius_m;
                self.travel(agent, breed, quarry.at_m + ring_m, None, ponders, notes);
            }
            return;
        }
        self.obey(agent, breed, ponders, notes);
    }

    /// Follows the agent's order. Within the rows of a siege, the siege does that.
    pub fn obey(&self, agent: &mut Agent, breed: &Breed, ponders: bool, notes: &mut Vec<Note>) {
        match agent.duty {
            Duty::Idle | Duty::Stand | Duty::Chase(_) if agent.action == Action::Idle => {}
            Duty::Idle | Duty::Stand | Duty::Chase(_) => agent.halt(Action::Idle),
            Duty::Go { .. } if agent.action == Action::Arrived => {}
            Duty::Go { to_m, gather_m } => {
                let left_m = agent.at_m.distance(to_m);
                // The longer that it is held up by those who are there, the further out it settles.
                let patience = f32::from(agent.stalled) / f32::from(self.stuck_thinks().max(1));
                let near_m = (gather_m + breed.radius_m) * (0.7 + 0.15 * patience);
                let is_held_up = agent.crowded && (agent.stalled > 2 || left_m < 0.6 * gather_m);
                let near_m = if patience > 3.0 { 3.0 * near_m } else { near_m };
                if left_m < THERE_M || (is_held_up && left_m < near_m) {
                    agent.halt(Action::Arrived);
                } else {
                    self.travel(agent, breed, to_m, Some(0.0), ponders, notes);
                }
            }
            Duty::March { ref lane, leg } => {
                let (to_m, radius_m) = (lane.points_m[usize::from(leg)], lane.radius_m);
                let next_m = lane.points_m.get(usize::from(leg) + 1);
                let is_past =
                    next_m.is_some_and(|it| agent.at_m.distance(*it) < to_m.distance(*it));
                if agent.at_m.distance(to_m) > radius_m + breed.radius_m && !is_past {
                    return self.travel(agent, breed, to_m, Some(radius_m), ponders, notes);
                }
                agent.duty = match (next_m, lane.then) {
                    (Some(_), _) => Duty::March {
                        lane: lane.clone(),
                        leg: leg + 1,
                    },
                    (None, Some(structure)) => Duty::Besiege(structure),
                    (None, None) => Duty::Go {
                        to_m,
                        gather_m: radius_m,
                    },
                };
            }
            Duty::Besiege(structure) => {
                if let Some((to_m, radius_m)) = self.sieges.approach(structure, agent) {
                    self.travel(agent, breed, to_m, Some(radius_m), ponders, notes);
                }
            }
        }
    }

    /// Heads for a place that will do from within a radius, or else for something that moves.
    fn travel(
        &self,
        agent: &mut Agent,
        breed: &Breed,
        to_m: Vec2,
        radius_m: Option<f32>,
        ponders: bool,
        notes: &mut Vec<Note>,
    ) {
        /// A route to what moves ends on a lattice of this pitch, so that it lasts a while.
        const LATTICE_M: f32 = 4.0;
        let (at_m, ground) = (agent.at_m, &self.footing);
        let left_m = at_m.distance(to_m) - radius_m.unwrap_or(0.0);
        if ponders && !breed.flies() {
            let end_m = at_m + (to_m - at_m).clamp_length_max(left_m.clamp(0.0, LOOK_M));
            let is_straight = || ground.is_straight(at_m, end_m, 0.9 * breed.radius_m);
            agent.routed = match agent.routed {
                true => left_m > LOOK_M || self.routes.is_jammed(at_m, end_m) || !is_straight(),
                false => !is_straight(),
            };
        }
        if !agent.routed {
            return agent.walk_to(to_m, radius_m == Some(0.0));
        }
        let (end_m, within_m) = match radius_m {
            Some(radius_m) => (to_m, radius_m),
            None => ((to_m / LATTICE_M).round() * LATTICE_M, 0.75 * LATTICE_M),
        };
        let goal = Goal::new(ground, at_m, end_m, within_m, breed.girth(ground.cell_m));
        let lead = self.routes.lead(&goal, at_m);
        if ponders || lead == Lead::Outside {
            notes.push(Note::Wants(goal, ground.cell_of(at_m)));
        }
        match lead {
            Lead::Along(way) => agent.walk_along(way),
            Lead::CutOff if matches!(agent.duty, Duty::Go { .. }) && !goal.is_far() => {
                agent.hold(Action::Blocked, to_m);
            }
            Lead::There | Lead::CutOff | Lead::Outside => agent.walk_to(to_m, radius_m.is_some()),
        }
    }

    fn watch_headway(
        &self,
        agent: &mut Agent,
        me: &Mote,
        breed: &Breed,
        ponders: bool,
        notes: &mut Vec<Note>,
    ) {
        let headway_m = (0.35 * agent.pace_mps).min(0.8);
        if agent.at_m.distance(agent.anchor_m) > headway_m {
            (agent.anchor_m, agent.stalled, agent.action) = (agent.at_m, 0, Action::Walking);
            return;
        }
        agent.stalled = agent.stalled.saturating_add(1);
        if agent.stalled < self.stuck_thinks() {
            return;
        }
        agent.action = Action::Stuck;
        if !ponders || breed.flies() {
            return;
        }
        // The other way round may be the open one.
        agent.hand = -agent.hand;
        let mut near: [&Mote; 16] = [me; _];
        let count = self.neighbours.around(me, 1.0, 0.3, &mut near);
        let fixed = near[..count].iter().filter(|it| it.stance == Stance::Fixed);
        let obstacles = self.scene.obstacles.iter();
        let obstacles = obstacles.filter(|it| it.gap_m(me.at_m).1 < me.radius_m + 0.3);
        let jams = (fixed.map(|it| (it.at_m, it.radius_m)))
            .chain(obstacles.map(|it| (it.centre_m, it.radius_m())));
        for (at_m, radius_m) in jams {
            agent.routed = true;
            notes.push(Note::Jammed(Jam { at_m, radius_m }));
        }
        let is_raiding = matches!(agent.duty, Duty::March { .. } | Duty::Besiege(_));
        let has_rows =
            matches!(agent.duty, Duty::Besiege(it) if self.sieges.approach(it, agent).is_none());
        let is_hunting = matches!(agent.duty, Duty::Chase(_)) && me.camp != Camp::Wild;
        let is_free = is_raiding && !has_rows && agent.foe.is_none();
        if (is_free || is_hunting) && breed.attack.is_some() {
            let wall = self.footing.wall_near(me.at_m, me.radius_m + 0.3);
            let wall =
                wall.filter(|it| self.footing.wall(*it).is_some_and(|it| it.camp != me.camp));
            agent.foe = wall.map(Foe::Wall);
            agent.breaking = wall.is_some();
        }
    }
}
