//! Finds agents along a line or round a point, between steps.
//!
//! The grid only proposes. Each answer is worked out from the agents as they are, and ties go to the
//! lower place, so it is the same with or without a grid, as just after a load.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::agent::scramble;
use super::grid::{Mote, Neighbours};
use super::{Agent, Crowd, Handle};

/// A line is looked along in pieces of this length.
const PIECE_M: f32 = 4.0;
const NEWCOMERS_MAX: usize = 256;
/// A corpse is this share of its living height, and at most as high as it is wide.
const CORPSE_HEIGHT: f32 = 0.25;

/// What is known of how the crowd has changed since its grids were made.
#[derive(Clone, Default)]
pub struct Lookup {
    is_fresh: bool,
    /// The furthest that any agent has moved.
    drift_m: f32,
    /// The box that holds every agent.
    bounds_m: (Vec3, Vec3),
    /// The places that have been filled.
    newcomers: Vec<u32>,
}

impl Lookup {
    pub fn forget(&mut self) {
        self.is_fresh = false;
        self.newcomers.clear();
    }

    pub fn admit(&mut self, index: u32, (low_m, high_m): (Vec3, Vec3)) {
        // Past a few, looking through them all is no better than looking through everyone.
        if self.newcomers.len() >= NEWCOMERS_MAX {
            self.forget();
        } else if self.is_fresh {
            self.newcomers.push(index);
            self.bounds_m = (self.bounds_m.0.min(low_m), self.bounds_m.1.max(high_m));
        }
    }
}

/// The box round the feet of some agents, and the square of the longest step that one took.
#[derive(Clone, Copy)]
pub struct Spread {
    low_m: Vec3,
    high_m: Vec3,
    drift_m2: f32,
}

impl Default for Spread {
    fn default() -> Self {
        Self {
            low_m: Vec3::MAX,
            high_m: Vec3::MIN,
            drift_m2: 0.0,
        }
    }
}

impl Spread {
    #[inline]
    pub fn add(&mut self, agent: &Agent, from_m: Vec2) {
        let at_m = Vec3::new(agent.at_m.x, agent.base_m(), agent.at_m.y);
        let drift_m2 = agent.at_m.distance_squared(from_m);
        *self = self.join(Self {
            low_m: at_m,
            high_m: at_m,
            drift_m2,
        });
    }

    #[inline]
    fn join(self, other: Self) -> Self {
        Self {
            low_m: self.low_m.min(other.low_m),
            high_m: self.high_m.max(other.high_m),
            drift_m2: self.drift_m2.max(other.drift_m2),
        }
    }
}

/// An upright cylinder.
#[derive(Clone, Copy, Debug)]
pub struct Bulk {
    pub base_m: Vec3,
    pub radius_m: f32,
    pub height_m: f32,
}

impl Bulk {
    pub fn centre_m(&self) -> Vec3 {
        self.base_m + Vec3::Y * (0.5 * self.height_m)
    }

    pub(super) fn bounds_m(&self) -> (Vec3, Vec3) {
        let side_m = Vec3::new(self.radius_m, 0.0, self.radius_m);
        let top_m = self.base_m + Vec3::Y * self.height_m;
        (self.base_m - side_m, top_m + side_m)
    }

    /// The distance to it from a point, or 0 inside.
    pub fn gap_m(&self, point_m: Vec3) -> f32 {
        let apart_m = point_m - self.centre_m();
        let beyond_m = Vec2::new(
            apart_m.xz().length() - self.radius_m,
            apart_m.y.abs() - 0.5 * self.height_m,
        );
        beyond_m.max(Vec2::ZERO).length()
    }

    /// Its point that is nearest to another.
    pub fn nearest_m(&self, point_m: Vec3) -> Vec3 {
        let apart_m = point_m - self.base_m;
        let out_m = apart_m.xz().clamp_length_max(self.radius_m);
        self.base_m + Vec3::new(out_m.x, apart_m.y.clamp(0.0, self.height_m), out_m.y)
    }

    /// The share of a path at which a ball first touches it, taking its rim as square.
    fn entry(&self, from_m: Vec3, path_m: Vec3, radius_m: f32) -> Option<f32> {
        let (apart_m, wide_m) = (from_m - self.centre_m(), self.radius_m + radius_m);
        let half_m = 0.5 * self.height_m + radius_m;
        let (mut enters, mut leaves) = slab(apart_m.y, path_m.y, -half_m, half_m, (0.0, 1.0));
        let (flat_m, run_m2) = (path_m.xz(), path_m.xz().length_squared());
        if run_m2 > 1e-12 {
            let nearest = -apart_m.xz().dot(flat_m) / run_m2;
            let inside_m2 = wide_m * wide_m - (apart_m.xz() + flat_m * nearest).length_squared();
            if inside_m2 < 0.0 {
                return None;
            }
            let half = (inside_m2 / run_m2).sqrt();
            (enters, leaves) = (enters.max(nearest - half), leaves.min(nearest + half));
        } else if apart_m.xz().length() > wide_m {
            return None;
        }
        (enters <= leaves).then_some(enters)
    }
}

/// Narrows a range of shares of a path to where one coordinate is between two values.
fn slab(from_m: f32, path_m: f32, low_m: f32, high_m: f32, range: (f32, f32)) -> (f32, f32) {
    if path_m.abs() < 1e-9 {
        return if (low_m..=high_m).contains(&from_m) {
            range
        } else {
            (1.0, 0.0)
        };
    }
    let (one, other) = ((low_m - from_m) / path_m, (high_m - from_m) / path_m);
    (range.0.max(one.min(other)), range.1.min(one.max(other)))
}

impl Crowd {
    /// The room that an agent takes, for being aimed at and hit.
    pub fn bulk(&self, agent: &Agent) -> Bulk {
        let breed = self.breed(agent);
        Bulk {
            base_m: Vec3::new(agent.at_m.x, agent.base_m(), agent.at_m.y),
            radius_m: breed.radius_m,
            height_m: match agent.is_alive() {
                true => breed.height_m,
                false => (CORPSE_HEIGHT * breed.height_m).min(2.0 * breed.radius_m),
            },
        }
    }

    /// Notes how far the step has taken the crowd from its grids.
    pub(super) fn index(&mut self) {
        let spreads = self.outboxes.iter().map(|it| it.spread);
        let Spread {
            low_m,
            high_m,
            drift_m2,
        } = spreads.fold(Spread::default(), Spread::join);
        let sizes_m = self.breeds.iter().map(|it| it.radius_m.max(it.height_m));
        let size_m = sizes_m.fold(0.0, f32::max);
        self.lookup.forget();
        self.lookup.is_fresh = true;
        self.lookup.drift_m = drift_m2.sqrt() + 0.01;
        self.lookup.bounds_m = (low_m - size_m, high_m + size_m);
    }

    /// Visits every agent that reaches into a box, some more than once, and some that do not.
    fn propose(&self, low_m: Vec2, high_m: Vec2, mut visit: impl FnMut(Handle, &Agent)) {
        let mut visit = |index: u32| {
            let agent = &self.agents[index as usize];
            if !agent.vacant {
                visit(self.handle(index), agent);
            }
        };
        if !self.lookup.is_fresh {
            return (0..self.agents.len() as u32).for_each(visit);
        }
        for grid in &self.neighbours.grids {
            let pad_m = grid.radius_max_m + self.lookup.drift_m;
            let (low_m, high_m) = (low_m - pad_m, high_m + pad_m);
            grid.runs(low_m, high_m, |run| {
                let inside = |at_m: Vec2| at_m.cmpge(low_m).all() && at_m.cmple(high_m).all();
                let near = run.iter().filter(|mote| inside(mote.at_m));
                near.for_each(|mote| visit(mote.index));
            });
        }
        self.lookup.newcomers.iter().copied().for_each(visit);
    }

    /// The first agent that a ball meets on a straight path, among those that `meets` allows, and
    /// the share of the path at which it does.
    pub fn sweep(
        &self,
        from_m: Vec3,
        path_m: Vec3,
        radius_m: f32,
        meets: impl Fn(Handle, &Agent, f32) -> bool,
    ) -> Option<(Handle, f32)> {
        let (mut range, mut pieces) = ((0.0, 1.0), 1);
        if self.lookup.is_fresh {
            let (low_m, high_m) = self.lookup.bounds_m;
            let (low_m, high_m) = (low_m - radius_m, high_m + radius_m);
            for axis in 0..3 {
                range = slab(from_m[axis], path_m[axis], low_m[axis], high_m[axis], range);
            }
            if range.0 > range.1 || self.agents.is_empty() {
                return None;
            }
            pieces += ((range.1 - range.0) * path_m.xz().length() / PIECE_M).min(4e3) as u32;
        }
        let share = |piece: u32| range.0 + (range.1 - range.0) * piece as f32 / pieces as f32;
        let mut first: Option<(f32, Handle)> = None;
        for piece in 0..pieces {
            let [start_m, end_m] = [piece, piece + 1].map(|it| (from_m + path_m * share(it)).xz());
            let (low_m, high_m) = (start_m.min(end_m), start_m.max(end_m));
            self.propose(low_m - radius_m, high_m + radius_m, |who, agent| {
                let entry = self.bulk(agent).entry(from_m, path_m, radius_m);
                let is_first = |at: &f32| first.is_none_or(|first| (*at, who) < first);
                if let Some(at) = entry.filter(|at| is_first(at) && meets(who, agent, *at)) {
                    first = Some((at, who));
                }
            });
            if first.is_some_and(|first| first.0 < share(piece + 1)) {
                break;
            }
        }
        first.map(|(at, who)| (who, at))
    }

    /// Appends every agent that reaches into a ball, in order, with its distance from the centre.
    pub fn within(&self, centre_m: Vec3, radius_m: f32, found: &mut Vec<(Handle, f32)>) {
        let flat_m = centre_m.xz();
        found.clear();
        self.propose(flat_m - radius_m, flat_m + radius_m, |who, agent| {
            let gap_m = self.bulk(agent).gap_m(centre_m);
            found.extend((gap_m <= radius_m).then_some((who, gap_m)));
        });
        found.sort_unstable_by_key(|it| it.0);
        found.dedup();
    }

    /// The nearest agent within `range_m` that `suits`, and the distance to it.
    pub fn nearest(
        &self,
        point_m: Vec3,
        range_m: f32,
        suits: impl Fn(Handle, &Agent) -> bool,
    ) -> Option<(Handle, f32)> {
        let mut reach_m = if self.lookup.is_fresh {
            range_m.min(8.0)
        } else {
            range_m
        };
        // The reach doubles until it is the range.
        loop {
            let mut best: Option<(f32, Handle)> = None;
            self.propose(
                point_m.xz() - reach_m,
                point_m.xz() + reach_m,
                |who, agent| {
                    let gap_m = self.bulk(agent).gap_m(point_m);
                    if gap_m <= reach_m
                        && best.is_none_or(|it| (gap_m, who) < it)
                        && suits(who, agent)
                    {
                        best = Some((gap_m, who));
                    }
                },
            );
            if best.is_some() || reach_m >= range_m {
                return best.map(|(gap_m, who)| (who, gap_m));
            }
            reach_m = range_m.min(2.0 * reach_m);
        }
    }

    /// Places of the crowd drawn at random, as many as there are, by dice that follow from `salt`.
    pub fn sample(&self, salt: u32) -> impl Iterator<Item = (Handle, &Agent)> {
        let count = self.agents.len() as u32;
        let places = (0..count).map(move |draw| scramble(salt, draw) % count);
        places.map(|index| (self.handle(index), &self.agents[index as usize]))
    }

    /// Visits each pair of living agents that overlap, with the depth as a share of their contact.
    pub fn overlaps(&self, mut visit: impl FnMut([Handle; 2], f32)) {
        let mut neighbours = Neighbours::default();
        neighbours.fill(&self.agents, &self.breeds);
        for me in neighbours.motes.iter().filter(|it| it.is_alive()) {
            let mut near: [&Mote; 64] = [me; _];
            let count = neighbours.around(me, 1.0, 0.0, &mut near);
            for other in near[..count].iter().filter(|it| it.index > me.index) {
                let is_enemy = me.camp.enemy() == Some(other.camp);
                let share = if is_enemy {
                    self.rules.enemy_contact
                } else {
                    1.0
                };
                let depth =
                    1.0 - me.at_m.distance(other.at_m) / (share * (me.radius_m + other.radius_m));
                if depth > 0.0 {
                    visit([me.index, other.index].map(|it| self.handle(it)), depth);
                }
            }
        }
    }
}
