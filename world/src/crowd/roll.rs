//! Who is in a crowd: filling its places, emptying them, and filling them again as a save has them.

use glam::Vec2;

use super::agent::scramble;
use super::look::Close;
use super::{AGENTS_MAX, Action, Agent, Breed, Camp, Crowd, Duty, Handle, Land};

impl Crowd {
    pub fn is_full(&self) -> bool {
        self.vacancies.is_empty() && self.agents.len() >= AGENTS_MAX
    }

    /// Adds an agent at a point, or on the nearest ground that will do if there is any.
    pub fn spawn(&mut self, breed: u8, camp: Camp, at_m: Vec2, land: &dyn Land) -> Option<Handle> {
        let (own, footing) = (self.breeds[usize::from(breed)], self.ground.on(land));
        (footing.contains(at_m) && !self.is_full()).then_some(())?;
        let at_m = if own.flies() {
            at_m
        } else {
            footing.place(at_m, own.radius_m)?
        };
        let index = self.vacancies.pop().unwrap_or_else(|| {
            self.agents.push(self.nobody());
            self.generations.push(0);
            self.agents.len() as u32 - 1
        });
        self.reinstate(index, breed, camp, at_m, land)
    }

    /// Puts an agent just there, in a place that is vacant and not listed as such.
    pub fn reinstate(
        &mut self,
        index: u32,
        breed: u8,
        camp: Camp,
        at_m: Vec2,
        land: &dyn Land,
    ) -> Option<Handle> {
        (self.agents.get(index as usize)?.vacant && self.ground.contains(at_m)).then_some(())?;
        let agent = Agent {
            floor_m: self.ground.on(land).floor_m(at_m),
            ..self.recruit(index, breed, &self.breeds[usize::from(breed)], camp, at_m)
        };
        self.lookup.admit(index, self.bulk(&agent).bounds_m());
        self.agents[index as usize] = agent;
        self.living[camp as usize] += 1;
        Some(self.handle(index))
    }

    fn recruit(&self, index: u32, breed: u8, own: &Breed, camp: Camp, at_m: Vec2) -> Agent {
        // No two start their first blow or their first stride together.
        let lot = scramble(index, 1);
        let period_ticks = own.attack.map_or(1, |attack| attack.period_ticks.max(1));
        Agent {
            at_m,
            velocity_mps: Vec2::ZERO,
            facing: Vec2::NEG_Y,
            floor_m: 0.0,
            lift_m: own.lift_m,
            cruise_m: own.lift_m,
            gait_mps: 0.0,
            stride: (lot >> 16) as f32 / 65_536.0,
            health: own.health,
            pace_mps: own.speed_mps,
            breed,
            camp,
            action: Action::Idle,
            vacant: false,
            duty: Duty::Idle,
            foe: None,
            acted: self.now.wrapping_sub(lot % period_ticks),
            hurt: self.now.wrapping_sub(1 << 20),
            attacker: None,
            drive_mps: Vec2::ZERO,
            aim_m: at_m,
            brakes: false,
            swerve: 0.0,
            hand: 0,
            crowded: false,
            close: Close::UNKNOWN,
            anchor_m: at_m,
            stalled: 0,
            routed: false,
            roused: true,
            breaking: false,
            slot: None,
        }
    }

    /// What a vacant place holds. The crowd must know a breed.
    fn nobody(&self) -> Agent {
        Agent {
            action: Action::Dead,
            vacant: true,
            ..self.recruit(0, 0, &self.breeds[0], Camp::Wild, Vec2::ZERO)
        }
    }

    pub fn generations(&self) -> &[u32] {
        &self.generations
    }

    /// Gives a new crowd a place for each of `generations`, to reinstate agents in.
    pub fn vacate(&mut self, generations: &[u32]) {
        if !self.breeds.is_empty() {
            self.agents = vec![self.nobody(); generations.len()];
            self.generations = generations.to_vec();
        }
    }

    /// Opens to newcomers the places in which nobody was reinstated.
    pub fn list_vacancies(&mut self) {
        let places = (0..self.agents.len() as u32).rev();
        self.vacancies = places
            .filter(|at| self.agents[*at as usize].vacant)
            .collect();
    }

    /// Sets the health of a living agent to something above 0, as no hit would.
    pub fn set_health(&mut self, who: Handle, health: f32) {
        if self.get(who).is_some_and(Agent::is_alive) {
            self.agents[who.index as usize].health = health;
        }
    }

    /// Takes an agent or its corpse away.
    pub fn remove(&mut self, who: Handle) {
        if self.get(who).is_some() {
            self.hurt(who, f32::MAX, None);
            self.agents[who.index as usize].vacant = true;
            self.generations[who.index as usize] = who.generation.wrapping_add(1);
            self.vacancies.push(who.index);
        }
    }
}
