//! What an agent makes of its wide neighbourhood: the soft channel, and going around.
//!
//! Both only ever turn an agent, so nothing wide can reverse or slow a march.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use wide::f32x4;

use super::agent::scramble;
use super::grid::{Mote, Patches, SIFTED_MAX, Stance};
use super::step::{LOOK_STEPS, Step};
use super::{Agent, Breed, STEP_S};

/// The soft channel reaches this many times the summed radii.
const SOFT_REACH: f32 = 1.5;
/// The most that going around steers aside, for each unit forward.
const AROUND_MAX: f32 = 2.0;
/// More than two agents can stray from their courses between looks.
const SPARE_M: f32 = 0.17;

/// The places of those who could touch an agent before it next looks round. That spares it a search
/// on each step between.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Close {
    /// The last is only ever written over.
    places: [u32; Self::MOST + 1],
    count: u8,
}

impl Close {
    pub const MOST: usize = 6;
    pub const UNKNOWN: Self = Self {
        places: [0; _],
        count: u8::MAX,
    };

    /// Those places, unless it has not looked or there are too many.
    #[inline]
    pub fn listed(&self) -> Option<&[u32]> {
        self.places[..Self::MOST].get(..usize::from(self.count))
    }

    #[inline]
    fn add_if(&mut self, counts: bool, place: u32) {
        self.places[usize::from(self.count).min(Self::MOST)] = place;
        self.count += u8::from(counts);
    }
}

/// What an agent has seen so far, in four lanes that each hold every fourth neighbour.
#[derive(Default)]
struct Sight {
    soft: f32x4,
    /// The strongest urge to go round someone, and how far to the side that one is.
    urge: f32x4,
    offset_m: f32x4,
    crowded: f32x4,
}

impl Step<'_> {
    /// Adds `four` neighbours to the sight, and gives a bit for each that is close. `me` counts as nobody.
    #[inline(always)]
    fn see(&self, sight: &mut Sight, me: &Mote, four: [&Mote; 4], course: (Vec2, f32, f32)) -> u32 {
        let ((way, left_m, pace_mps), look) = (course, self.rules.look_ahead);
        let lanes = |of: fn(&Mote) -> f32| f32x4::from(four.map(of));
        let [x_m, y_m, x_mps, y_mps] =
            f32x4::transpose(four.map(|it| {
                f32x4::from([it.at_m.x, it.at_m.y, it.velocity_mps.x, it.velocity_mps.y])
            }));
        let (x_m, y_m, radius_m) = (x_m - me.at_m.x, y_m - me.at_m.y, lanes(|it| it.radius_m));
        let moves = lanes(|it| f32::from(it.stance == Stance::Moving)).simd_gt(0.0);
        let (summed_m, apart_m2) = (radius_m + me.radius_m, x_m * x_m + y_m * y_m);
        let (summed_pm, distance_m) = (f32x4::ONE / summed_m, apart_m2.sqrt());
        let (ahead_m, aside_m) = (x_m * way.x + y_m * way.y, y_m * way.x - x_m * way.y);
        let (share, gap) = (radius_m * 2.0 * summed_pm, distance_m * summed_pm);
        let nearness = ((SOFT_REACH - gap) * (1.0 / (SOFT_REACH - 1.0))).fast_max(f32x4::ZERO);
        let side = aside_m / distance_m.fast_max(f32x4::splat(1e-3));
        sight.soft -= share * nearness.fast_min(f32x4::ONE) * side;

        let onward_mps = x_mps * way.x + y_mps * way.y;
        let in_corridor = ahead_m.simd_gt(0.0)
            & aside_m.abs().simd_lt(summed_m)
            & ahead_m.simd_lt(left_m)
            & onward_mps.simd_lt(0.5 * pace_mps)
            & gap.simd_lt(look.max(SOFT_REACH));
        sight.crowded |= in_corridor & !moves & gap.simd_lt(SOFT_REACH);
        let soon = 1.0 - (ahead_m * summed_pm - 1.0).fast_max(f32x4::ZERO) * (1.0 / look);
        let weight = share.fast_min(f32x4::ONE);
        let urge = weight * weight * soon * (1.1 - aside_m.abs() * summed_pm);
        // Two who meet both lean the same way round, which also sorts two streams into lanes.
        let bias_m = (moves & onward_mps.simd_lt(0.0)) & (summed_m * 0.3);
        let is_stronger = in_corridor & urge.simd_gt(sight.urge);
        sight.urge = is_stronger.select(urge, sight.urge);
        sight.offset_m = is_stronger.select(aside_m - bias_m, sight.offset_m);

        let between_s = LOOK_STEPS as f32 * STEP_S;
        let x_m = x_m + (x_mps - me.velocity_mps.x) * between_s;
        let y_m = y_m + (y_mps - me.velocity_mps.y) * between_s;
        let spare_m = summed_m + SPARE_M;
        let least_m2 = apart_m2.fast_min(x_m * x_m + y_m * y_m);
        least_m2.simd_lt(spare_m * spare_m).to_bitmask()
    }

    /// Sets the agent's swerve, and notes who is close.
    pub fn look_round(&self, agent: &mut Agent, me: &Mote, breed: &Breed, way: Vec2, left_m: f32) {
        let (look, across) = (self.rules.look_ahead, way.perp());
        let (mut sight, mut sifted) = (Sight::default(), [0; SIFTED_MAX]);
        agent.close.count = 0;
        for grid in self.neighbours.grids_of(me) {
            let reach_m = look.max(SOFT_REACH) * (me.radius_m + grid.radius_max_m);
            let count = grid.sift(me.at_m, reach_m, &mut sifted);
            for (first, places) in (0..count).step_by(4).zip(sifted.as_chunks::<4>().0) {
                let four: [&Mote; 4] = std::array::from_fn(|lane| {
                    let other = grid.motes.get(places[lane] as usize).unwrap_or(me);
                    std::hint::select_unpredictable(first + lane < count, other, me)
                });
                let close = self.see(&mut sight, me, four, (way, left_m, agent.pace_mps));
                for (lane, other) in four.into_iter().enumerate() {
                    let counts = (close >> lane & 1 == 1) & (other.index != me.index);
                    agent.close.add_if(counts, other.index);
                }
            }
            if count + 4 > SIFTED_MAX {
                // In a heap it has not seen everyone.
                agent.close.count = agent.close.count.max(Close::MOST as u8 + 1);
            }
        }
        let (soft, mut crowded) = (
            sight.soft.to_array().iter().sum::<f32>(),
            sight.crowded.any(),
        );
        let lanes = sight
            .urge
            .to_array()
            .into_iter()
            .zip(sight.offset_m.to_array());
        let strongest = |best: (f32, f32), it: (f32, f32)| if it.0 > best.0 { it } else { best };
        let (mut urge, offset_m) = lanes.fold((0.0, 0.0), strongest);
        let mut hand = match offset_m.abs() > 1e-3 {
            true => -offset_m.signum() as i8,
            false => ((scramble(me.index, 0) & 2) as i8 - 1) * i8::from(urge > 0.0),
        };
        if self.neighbours.patches.has(Patches::OBSTACLE, me.at_m) {
            let level = self.scene.obstacles.iter();
            for obstacle in level.filter(|it| it.is_level_with(me.base_m, breed.height_m)) {
                let (out, gap_m) = obstacle.gap_m(me.at_m);
                let soon = 1.0 - (gap_m - me.radius_m) / (look * me.radius_m + 0.5);
                let own = soon.min(1.0) * -out.dot(way);
                if own > urge && soon > 0.0 && gap_m < left_m {
                    let aside_m = (obstacle.centre_m - me.at_m).dot(across);
                    (urge, hand, crowded) = (own, -aside_m.signum() as i8, true);
                }
            }
        }
        // It keeps to the side that it chose, or it would dither before a row of bodies.
        let keeps = hand != 0 && agent.hand != 0 && crowded && agent.crowded;
        if !keeps {
            agent.hand = hand;
        }
        let around = f32::from(agent.hand) * urge.min(1.0) * AROUND_MAX;
        let soft = (0.5 * soft).clamp(-self.rules.soft_cap, self.rules.soft_cap);
        // Close to its aim, a swerve would only make it circle.
        let room = (left_m / (3.0 * me.radius_m)).min(1.0);
        agent.swerve += 0.6 * ((soft + around) * room - agent.swerve);
        agent.crowded = crowded;
    }
}
