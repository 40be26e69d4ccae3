//! How an agent moves among others: contacts, the hard channel, and the ground.
//!
//! A mover gives up the part of its step that would take it into a neighbour, which is why the hard
//! channel can be gentle and a jam still does not stack.

use glam::Vec2;

use super::agent::scatter;
use super::grid::{Layer, Mote, Patches, Stance};
use super::look::Close;
use super::step::Step;
use super::{Agent, Breed, HZ, Note, STEP_S};

/// The hard channel's speed for each metre of overlap. Among six neighbours, more would ring.
const STIFFNESS_HZ: f32 = 12.0;
/// An overlap this small is left alone, so that a crowd comes to rest.
const SLOP_M: f32 = 0.002;
/// The share of the summed radii by which a mover leans into another, at first and for each think
/// in which it has got nowhere, and the most thinks that count.
const LEAN: f32 = 0.015;
const LEAN_MORE: f32 = 0.015;
const PATIENCE: u8 = 10;
const CONTACTS_MAX: usize = 24;
const ACCELERATION_MPS2: f32 = 18.0;
/// The speed at which it closes on its aim, for each metre left.
const BRAKING_HZ: f32 = 7.0;
const TURN_RADPS: f32 = 8.0;
const CLIMB_MPS: f32 = 5.0;
/// The gait closes on the real speed at this rate, less for a small error, and within these caps.
const GAIT_HZ: f32 = 14.0;
const GAIT_MPS2: [f32; 2] = [-30.0, 24.0];
/// An agent is run over at most once in so many steps.
const RUN_OVER_STEPS: u32 = 20;

impl Step<'_> {
    /// The velocity that is left of `drive_mps` after contacts, with the hard channel's push.
    #[inline]
    fn meet(&self, agent: &mut Agent, me: &Mote, breed: &Breed, way: Vec2) -> Vec2 {
        let close = agent.close.listed().filter(|_| agent.action.moves());
        let is_driven = agent.drive_mps != Vec2::ZERO;
        let margin_m = 2.0 * STEP_S * if is_driven { agent.pace_mps } else { 0.0 };
        match close {
            Some([]) => agent.drive_mps,
            Some(close) => {
                let (mut near, mut count) = ([me; Close::MOST], 0);
                for other in close
                    .iter()
                    .filter_map(|it| self.neighbours.motes.get(*it as usize))
                {
                    // It may have died since, and its place been filled.
                    let is_level = (other.layer == Layer::Air) == (me.layer == Layer::Air);
                    near[count] = other;
                    count +=
                        usize::from(me.is_near(other, 1.0, margin_m) & other.is_alive() & is_level);
                }
                self.touch(agent, me, breed, way, (&near, count))
            }
            None => {
                let mut near: [&Mote; CONTACTS_MAX] = [me; _];
                let count = self.neighbours.around(me, 1.0, margin_m, &mut near);
                self.touch(agent, me, breed, way, (&near, count))
            }
        }
    }

    /// The same, among the first `count` of `near`.
    #[inline]
    fn touch<const MOST: usize>(
        &self,
        agent: &mut Agent,
        me: &Mote,
        breed: &Breed,
        way: Vec2,
        (near, count): (&[&Mote; MOST], usize),
    ) -> Vec2 {
        let mut velocity_mps = agent.drive_mps;
        let is_driven = velocity_mps != Vec2::ZERO;
        if count == 0 {
            return velocity_mps;
        }
        let (mut push_mps, enemy) = (Vec2::ZERO, me.camp.enemy());
        let lean = LEAN + LEAN_MORE * f32::from(agent.stalled.min(PATIENCE));
        let mut limits: [(Vec2, f32); MOST] = [(Vec2::ZERO, 0.0); _];
        for (other, limit) in near[..count].iter().zip(&mut limits) {
            let (apart_m, summed_m) = (other.at_m - me.at_m, me.radius_m + other.radius_m);
            let distance_m = length(apart_m);
            let toward = match distance_m > 1e-5 {
                true => apart_m * (1.0 / distance_m),
                false if me.index < other.index => scatter(me.index, other.index).normalize(),
                false => -scatter(other.index, me.index).normalize(),
            };
            let contact_m = match enemy == Some(other.camp) {
                true => summed_m * self.rules.enemy_contact,
                false => summed_m,
            };
            let (depth_m, share) = (contact_m - distance_m, 2.0 * other.radius_m / summed_m);
            let (yielded, lean) = match (me.stance, other.stance) {
                (_, Stance::Fixed) => (2.0, 0.0),
                (Stance::Holding, Stance::Moving) => (share * self.rules.holder_yield, 0.0),
                // The larger shoulders through, and so does one that has a slot to get to.
                (_, Stance::Holding) if agent.slot.is_some() => (share, lean + 0.06),
                _ => (share, lean + 0.15 * (1.0 - share).max(0.0)),
            };
            push_mps -= toward * ((depth_m - SLOP_M).max(0.0) * STIFFNESS_HZ * yielded);
            let parting_mps = other.velocity_mps.dot(toward).max(0.0);
            let closing_mps = (lean * contact_m - depth_m) * (0.5 * HZ) + parting_mps;
            *limit = (toward, closing_mps.max(0.0));
        }
        if is_driven {
            for (toward, most_mps) in &limits[..count] {
                velocity_mps -= *toward * (velocity_mps.dot(*toward) - most_mps).max(0.0);
            }
            velocity_mps -= way * velocity_mps.dot(way).min(0.0);
            // Sliding off one may lead into another, and then it can only slow down.
            let mut part: f32 = 1.0;
            for (toward, most_mps) in &limits[..count] {
                part = part.min((most_mps + 0.02) / velocity_mps.dot(*toward).max(1e-3));
            }
            velocity_mps *= part;
            // It has to gather speed again, which keeps a jam from shivering.
            agent.drive_mps = velocity_mps;
        }
        let hard_mps = capped(push_mps, self.rules.hard_cap * breed.speed_mps);
        let most_mps = if is_driven {
            agent.pace_mps
        } else {
            breed.speed_mps
        };
        capped(velocity_mps + hard_mps, most_mps)
    }

    /// Moves the agent by one step. It looks round only if it is its turn to.
    #[inline]
    pub fn walk(&self, agent: &mut Agent, me: &Mote, looks: bool, notes: &mut Vec<Note>) {
        let breed = &self.breeds[usize::from(agent.breed)];
        let is_still = !agent.action.moves() && agent.gait_mps == 0.0 && !breed.flies();
        let is_turned = || {
            let to_m = agent.aim_m - agent.at_m;
            agent.facing.perp_dot(to_m).abs() <= 0.01 * agent.facing.dot(to_m)
        };
        if is_still
            && !looks
            && is_turned()
            && !self.neighbours.patches.has(Patches::OBSTACLE, me.at_m)
        {
            // A mover keeps off one that stands, which therefore need not feel round on every step.
            if agent.velocity_mps == Vec2::ZERO && agent.drive_mps == Vec2::ZERO {
                return;
            }
        }
        let to_m = agent.aim_m - agent.at_m;
        let left_m = length(to_m);
        let way = match left_m > 1e-3 {
            true => to_m * (1.0 / left_m),
            false => agent.facing,
        };
        let mut wanted_mps = Vec2::ZERO;
        if agent.action.moves() {
            if looks {
                self.look_round(agent, me, breed, way, left_m);
            }
            let most_mps = if agent.brakes {
                left_m * BRAKING_HZ
            } else {
                f32::MAX
            };
            let speed_mps = agent.pace_mps.min(most_mps);
            let stretch = (1.0 + agent.swerve * agent.swerve).sqrt();
            wanted_mps = (way + way.perp() * agent.swerve) * (speed_mps / stretch);
        }
        let change_mps = wanted_mps - agent.drive_mps;
        agent.drive_mps = match change_mps.length_squared() > (ACCELERATION_MPS2 * STEP_S).powi(2) {
            true => agent.drive_mps + capped(change_mps, ACCELERATION_MPS2 * STEP_S),
            false => wanted_mps,
        };
        let from_m = agent.at_m;
        if me.stance != Stance::Fixed {
            let mut to_m = from_m + self.meet(agent, me, breed, way) * STEP_S;
            if self.neighbours.patches.has(Patches::OBSTACLE, to_m) {
                to_m = self.keep_clear(agent, me, breed, to_m, notes);
            }
            self.tread(agent, breed, to_m, looks);
        }
        agent.velocity_mps = (agent.at_m - from_m) * HZ;
        if left_m > 0.5 * me.radius_m {
            agent.facing = turned(agent.facing, way);
        }
        let error_mps = length(agent.velocity_mps) - agent.gait_mps;
        let rate_mps2 = GAIT_HZ * error_mps * (0.2 + error_mps.abs()).min(1.0);
        agent.gait_mps += rate_mps2.clamp(GAIT_MPS2[0], GAIT_MPS2[1]) * STEP_S;
        agent.gait_mps *= f32::from(agent.gait_mps > 0.03 || error_mps > 0.01);
        agent.stride += agent.gait_mps * STEP_S / breed.stride_m;
        agent.stride -= f32::from(agent.stride >= 1.0);
    }

    /// Takes the agent as far toward `to_m` as the ground allows.
    #[inline]
    pub fn tread(&self, agent: &mut Agent, breed: &Breed, to_m: Vec2, looks: bool) {
        if breed.flies() {
            return self.fly(agent, breed, to_m, looks);
        }
        if to_m == agent.at_m && !looks {
            return;
        }
        if let Some(floor_m) = self.footing.free_floor_m(agent.at_m, to_m, breed.radius_m) {
            (agent.at_m, agent.floor_m) = (to_m, floor_m);
            return;
        }
        // No leg is longer than half of the body's radius, so none passes through a wall.
        let (mut left_m, most_m) = (to_m - agent.at_m, 0.5 * breed.radius_m);
        for _ in 0..64 {
            let leg_m = left_m.clamp_length_max(most_m);
            let (from_m, escape_m) = (agent.at_m, breed.speed_mps * STEP_S);
            agent.at_m = (self.footing).slide(from_m, from_m + leg_m, breed.radius_m, escape_m);
            left_m -= leg_m;
            if left_m == Vec2::ZERO {
                break;
            }
        }
        agent.floor_m = self.footing.floor_m(agent.at_m);
    }

    /// A flyer waits at a structure until it has risen over it.
    fn fly(&self, agent: &mut Agent, breed: &Breed, to_m: Vec2, looks: bool) {
        let (ground, base_m) = (&self.footing, agent.base_m());
        if ground.roof_m(to_m, breed.radius_m) <= base_m && ground.contains(to_m) {
            agent.at_m = to_m;
        }
        agent.floor_m = ground.floor_m(agent.at_m);
        agent.lift_m = (base_m - agent.floor_m).max(0.0);
        if looks {
            let over_m = ground.roof_m(agent.at_m, breed.radius_m + 4.0) + 1.0;
            agent.cruise_m = breed.lift_m.max(over_m - agent.floor_m);
        }
        let most_m = CLIMB_MPS * STEP_S;
        agent.lift_m += (0.1 * (agent.cruise_m - agent.lift_m)).clamp(-most_m, most_m);
    }

    /// `to_m` moved out of every player and hull, however fast that pushes the agent.
    fn keep_clear(
        &self,
        agent: &mut Agent,
        me: &Mote,
        breed: &Breed,
        mut to_m: Vec2,
        notes: &mut Vec<Note>,
    ) -> Vec2 {
        let level = self.scene.obstacles.iter();
        for obstacle in level.filter(|it| it.is_level_with(me.base_m, breed.height_m)) {
            let (out, gap_m) = obstacle.gap_m(to_m);
            if gap_m >= me.radius_m {
                continue;
            }
            to_m += out * (me.radius_m - gap_m);
            let speed_mps = match gap_m < 0.0 {
                true => obstacle.velocity_mps.length(),
                false => obstacle.velocity_mps.dot(out),
            };
            let is_fresh = self.now.wrapping_sub(agent.hurt) >= RUN_OVER_STEPS;
            if obstacle.crushes && speed_mps > self.rules.run_over_mps && is_fresh {
                agent.hurt = self.now;
                let (who, by) = (self.handle(me.index), obstacle.id);
                notes.push(Note::RunOver { who, by, speed_mps });
            }
        }
        to_m
    }
}

/// A unit vector turned by one step toward another.
#[inline]
fn turned(facing: Vec2, way: Vec2) -> Vec2 {
    let (sine, most) = (facing.perp_dot(way), TURN_RADPS * STEP_S);
    let turn = match facing.dot(way) > 0.0 {
        true => (0.3 * sine).clamp(-most, most),
        false => most.copysign(sine),
    };
    let next = facing + facing.perp() * turn;
    // One step of Newton's method keeps it a unit vector.
    next * (1.5 - 0.5 * next.length_squared())
}

/// glam's own goes through libm, for Rapier's sake, and is a call.
#[inline]
fn length(vector: Vec2) -> f32 {
    vector.length_squared().sqrt()
}

/// `vector`, shortened to `most` if it is longer. It has no branch, which in a press would be a guess.
#[inline]
fn capped(vector: Vec2, most: f32) -> Vec2 {
    vector * (most / length(vector)).min(1.0)
}
