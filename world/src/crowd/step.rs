//! One step of a crowd, awake or dozing.
//!
//! Each agent reads a copy of the others and writes only itself, and what it has to tell is gathered
//! by chunk, so the result is the same on any number of threads.

use rayon::prelude::*;

use super::grid::{Mote, Neighbours, Patches, Stance};
use super::ground::Footing;
use super::query::Spread;
use super::routes::{Jam, Routes};
use super::siege::Sieges;
use super::{Action, Agent, Breed, Crowd, Duty, HZ, Handle, Note, Rules, STEP_S, Scene};

/// An agent looks round, thinks and ponders once in so many steps.
pub const LOOK_STEPS: u32 = 4;
pub const THINK_STEPS: u32 = 8;
const PONDER_STEPS: u32 = 32;
/// So many neighbours in the array take their turns together, which keeps branches predictable.
pub const SQUAD: usize = 16;
const CHUNK: usize = 256;
/// With fewer agents, waking another thread takes longer than stepping them.
pub const PARALLEL_MIN: usize = 600;
/// An obstacle is noticed by agents this far beyond it: a giant's radius and its look ahead.
const NOTICE_M: f32 = 6.0;
const FALL_MPS: f32 = 9.0;

/// All that an agent may read in a step.
pub struct Step<'a> {
    pub rules: &'a Rules,
    pub breeds: &'a [Breed],
    pub footing: Footing<'a>,
    pub scene: Scene<'a>,
    pub neighbours: &'a Neighbours,
    pub routes: &'a Routes,
    pub sieges: &'a Sieges,
    generations: &'a [u32],
    pub now: u32,
}

/// What one chunk of agents has to tell.
#[derive(Clone, Default)]
pub struct Outbox {
    notes: Vec<Note>,
    pub spread: Spread,
}

/// Counts up with the steps, from a start that differs between squads.
pub fn phase(index: usize, now: u32) -> u32 {
    now.wrapping_add((index / SQUAD) as u32)
}

impl Step<'_> {
    pub fn handle(&self, index: u32) -> Handle {
        let generation = self.generations[index as usize];
        Handle { index, generation }
    }

    #[inline]
    fn live(&self, agent: &mut Agent, me: &Mote, notes: &mut Vec<Note>) {
        if !agent.is_alive() {
            return self.lie(agent, me.index, STEP_S, notes);
        }
        let (phase, roused) = (phase(me.index as usize, self.now), agent.roused);
        if roused || phase.is_multiple_of(THINK_STEPS) || self.is_distracted(agent, me) {
            agent.roused = false;
            self.think(
                agent,
                me,
                roused || phase.is_multiple_of(PONDER_STEPS),
                notes,
            );
        }
        self.walk(agent, me, roused || phase.is_multiple_of(LOOK_STEPS), notes);
        if agent.action == Action::Attacking {
            self.strike(agent, me, notes);
        }
    }

    fn lie(&self, agent: &mut Agent, index: u32, seconds: f32, notes: &mut Vec<Note>) {
        agent.lift_m = (agent.lift_m - FALL_MPS * seconds).max(0.0);
        let lain_s = self.now.wrapping_sub(agent.acted) as f32 / HZ;
        if !agent.vacant && lain_s >= self.rules.corpse_s {
            notes.push(Note::Rotted(self.handle(index)));
        }
    }

    /// Takes a traveller on by a ponder's worth of steps, as if it were alone.
    fn doze(&self, agent: &mut Agent, index: u32, notes: &mut Vec<Note>) {
        let (breed, seconds) = (
            &self.breeds[usize::from(agent.breed)],
            PONDER_STEPS as f32 / HZ,
        );
        if !agent.is_alive() {
            return self.lie(agent, index, seconds, notes);
        }
        // Nothing keeps them apart, so each stops as far out as its place in the group would be.
        let depth = super::agent::scatter(index, 0).x.abs().sqrt();
        let end = match agent.duty {
            Duty::Go { to_m, gather_m } => Some((to_m, 1.5 * gather_m * depth + 0.2)),
            Duty::Besiege(structure) => self.sieges.approach(structure, agent),
            Duty::March { .. } => Some((agent.at_m, f32::MIN)),
            Duty::Idle | Duty::Stand | Duty::Chase(_) => None,
        };
        let Some((to_m, near_m)) = end else {
            return;
        };
        if agent.at_m.distance(to_m) <= near_m && matches!(agent.duty, Duty::Go { .. }) {
            return agent.halt(Action::Arrived);
        }
        self.obey(agent, breed, true, notes);
        if agent.action.moves() {
            let leg_m = (agent.aim_m - agent.at_m).clamp_length_max(agent.pace_mps * seconds);
            agent.facing = leg_m.try_normalize().unwrap_or(agent.facing);
            self.tread(agent, breed, agent.at_m + leg_m, true);
            if breed.flies() {
                agent.lift_m = agent.cruise_m;
            }
        }
    }
}

impl Crowd {
    /// One sixtieth of a second.
    pub fn step(&mut self, scene: Scene) {
        self.begin(scene);
        let (footing, breeds) = (self.ground.on(scene.land), &self.breeds);
        (self.sieges).tend(&mut self.agents, breeds, footing, &self.rules, self.now);
        self.neighbours.fill(&self.agents, &self.breeds);
        for it in scene.obstacles {
            let reach_m = it.radius_m() + NOTICE_M;
            (self.neighbours.patches).add(Patches::OBSTACLE, it.centre_m, reach_m);
        }
        if self.now.is_multiple_of(PONDER_STEPS) {
            self.clear_jams(scene);
        }
        self.each_chunk(scene, |step, first, agents, outbox| {
            let mut spread = Spread::default();
            for (agent, me) in agents.iter_mut().zip(&step.neighbours.motes[first..]) {
                step.live(agent, me, &mut outbox.notes);
                spread.add(agent, me.at_m);
            }
            outbox.spread = spread;
        });
        self.index();
    }

    /// One sixtieth of a second with nobody near. Travellers go on in long strides, and nobody fights.
    pub fn doze(&mut self, scene: Scene) {
        self.begin(scene);
        self.sieges.muster(&mut self.agents, &self.ground, self.now);
        self.each_chunk(scene, |step, first, agents, outbox| {
            for (squad, start) in agents.chunks_mut(SQUAD).zip((first..).step_by(SQUAD)) {
                if phase(start, step.now).is_multiple_of(PONDER_STEPS) {
                    let each = squad.iter_mut().zip(start as u32..);
                    each.for_each(|(agent, index)| step.doze(agent, index, &mut outbox.notes));
                }
            }
        });
        self.lookup.forget();
    }

    fn begin(&mut self, scene: Scene) {
        self.now = self.now.wrapping_add(1);
        self.routes.tend(self.ground.on(scene.land), self.now);
    }

    /// Forgets each jam whose cause has moved away.
    fn clear_jams(&mut self, scene: Scene) {
        let grids = &self.neighbours.grids[..2];
        self.routes.retain_jams(|&Jam { at_m, radius_m }| {
            let is_there = |other_m: glam::Vec2| other_m.distance(at_m) < radius_m;
            let mut stands = scene.obstacles.iter().any(|it| is_there(it.centre_m));
            for grid in grids {
                grid.runs(at_m - radius_m, at_m + radius_m, |run| {
                    stands |=
                        (run.iter()).any(|it| it.stance == Stance::Fixed && is_there(it.at_m));
                });
            }
            stands
        });
    }

    fn each_chunk(
        &mut self,
        scene: Scene,
        work: impl Fn(&Step, usize, &mut [Agent], &mut Outbox) + Sync,
    ) {
        let step = Step {
            rules: &self.rules,
            breeds: &self.breeds,
            footing: self.ground.on(scene.land),
            scene,
            neighbours: &self.neighbours,
            routes: &self.routes,
            sieges: &self.sieges,
            generations: &self.generations,
            now: self.now,
        };
        let mut outboxes = std::mem::take(&mut self.outboxes);
        outboxes.resize_with(self.agents.len().div_ceil(CHUNK), Outbox::default);
        let work = |(chunk, (agents, outbox))| work(&step, chunk * CHUNK, agents, outbox);
        if self.agents.len() >= PARALLEL_MIN {
            let chunks = self.agents.par_chunks_mut(CHUNK).zip(&mut outboxes);
            chunks.enumerate().with_max_len(1).for_each(work);
        } else {
            let chunks = self.agents.chunks_mut(CHUNK).zip(&mut outboxes);
            chunks.enumerate().for_each(work);
        }
        self.notes.clear();
        for note in outboxes.iter_mut().flat_map(|it| it.notes.drain(..)) {
            match note {
                Note::Wants(goal, cell) => self.routes.want(goal, cell, self.now),
                Note::Jammed(jam) => self.routes.add_jam(jam),
                Note::Rotted(who) => self.remove(who),
                Note::Struck { .. } | Note::RunOver { .. } => self.notes.push(note),
            }
        }
        self.outboxes = outboxes;
    }
}
