//! The peer: dodgy_2d's ORCA on the same threads, given a neighbour grid in place of the search of all
//! pairs that its own simulator makes.

use std::borrow::Cow;

use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use nalgebra::Vector2;
use rayon::prelude::*;

use crate::crossing::{Crowd, RADIUS_M, SPEED_MPS, Trip};

const STEP_S: f32 = 1.0 / 60.0;
/// It heeds its nearest neighbours within this range. Ten is what RVO2's examples use.
const RANGE_M: f32 = 2.5;
const NEIGHBOURS: usize = 10;
const OPTIONS: AvoidanceOptions = AvoidanceOptions {
    obstacle_margin: RADIUS_M,
    time_horizon: 0.5,
    obstacle_time_horizon: 0.5,
};
/// The grid has this many cells of that range along a side, about the origin.
const SIDE: usize = 192;
const LOW_M: f32 = -80.0;

#[derive(Clone)]
pub struct Dodgy {
    agents: Vec<Agent>,
    goals_m: Vec<Vec2>,
    /// Where each cell's agents begin among those that are sorted.
    starts: Vec<u32>,
    sorted: Vec<Agent>,
}

fn cell(at_m: Vec2) -> usize {
    let strip = |along_m: f32| (((along_m - LOW_M) / RANGE_M) as usize).clamp(1, SIDE - 2);
    strip(at_m.y) * SIDE + strip(at_m.x)
}

impl Dodgy {
    fn sort(&mut self) {
        self.starts.fill(0);
        for agent in &self.agents {
            self.starts[cell(agent.position) + 2] += 1;
        }
        for at in 1..self.starts.len() {
            self.starts[at] += self.starts[at - 1];
        }
        for agent in &self.agents {
            let next = &mut self.starts[cell(agent.position) + 1];
            self.sorted[*next as usize] = agent.clone();
            *next += 1;
        }
    }
}

impl Crowd for Dodgy {
    fn new(trips: &[Trip]) -> Self {
        let narrow = |at_m: Vector2<f64>| Vec2::new(at_m.x as f32, at_m.y as f32);
        let agent = |trip: &Trip| Agent {
            position: narrow(trip[0]),
            velocity: Vec2::ZERO,
            radius: RADIUS_M,
            avoidance_responsibility: 1.0,
        };
        Self {
            agents: trips.iter().map(agent).collect(),
            goals_m: trips.iter().map(|trip| narrow(trip[1])).collect(),
            starts: vec![0; SIDE * SIDE + 2],
            sorted: trips.iter().map(agent).collect(),
        }
    }

    fn step(&mut self) {
        self.sort();
        let (starts, sorted) = (&self.starts, &self.sorted);
        let chunks = self
            .agents
            .par_chunks_mut(256)
            .zip(self.goals_m.par_chunks(256));
        chunks.for_each(|(agents, goals_m)| {
            let (mut near, mut heeded) = (Vec::<(f32, &Agent)>::new(), Vec::<Cow<Agent>>::new());
            for (agent, goal_m) in agents.iter_mut().zip(goals_m) {
                let own = cell(agent.position);
                near.clear();
                for middle in [own - SIDE, own, own + SIDE] {
                    let run = &sorted[starts[middle - 1] as usize..starts[middle + 2] as usize];
                    let each = run
                        .iter()
                        .map(|it| (it.position.distance_squared(agent.position), it));
                    near.extend(each.filter(|it| it.0 > 0.0 && it.0 < RANGE_M * RANGE_M));
                }
                if near.len() > NEIGHBOURS {
                    near.select_nth_unstable_by_key(NEIGHBOURS, |it| it.0.to_bits());
                    near.truncate(NEIGHBOURS);
                }
                heeded.clear();
                heeded.extend(near.iter().map(|it| Cow::Borrowed(it.1)));
                let wanted_mps = ((*goal_m - agent.position) * 7.0).clamp_length_max(SPEED_MPS);
                agent.velocity = agent.compute_avoiding_velocity(
                    &heeded,
                    &[],
                    wanted_mps,
                    SPEED_MPS,
                    STEP_S,
                    &OPTIONS,
                );
                agent.position += agent.velocity * STEP_S;
            }
        });
    }

    fn places_m(&self) -> Vec<Vector2<f64>> {
        let widen = |it: &Agent| Vector2::new(it.position.x, it.position.y).cast();
        self.agents.iter().map(widen).collect()
    }
}
