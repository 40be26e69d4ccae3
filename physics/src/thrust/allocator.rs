//! Owns allocation: a demanded force and torque in, one throttle per thruster out. Choosing the
//! demand belongs to the flight computer.
//!
//! The answer is exact, because stray torque tumbles a lopsided hull. Nothing is kept between
//! calls, so the same hull and demand give the same bits in any order.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::block::Block;
use super::columns::Columns;
use super::firing::Scratch;
use super::newton::{Effort, throttles};
use super::six::{Pair, Six, half};
use super::{Envelope, Firing, PARTS_MAX, Rig, Wrench, saturation};

/// A demand well within reach takes two to four steps. One that takes more than this is near the
/// edge, where the linear program is the quicker way.
const HOPEFUL: Effort = Effort {
    steps_max: 10,
    slack: 0.0,
};

/// Sharing out a demand that is known to be in reach rarely takes twenty steps. If these run out,
/// the linear program's own throttles stand, which are exact but less even.
const THOROUGH: Effort = Effort {
    steps_max: 80,
    slack: 1e-9,
};

/// Everything that is worked out once for a hull, so that each tick's solve is quick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Hull", into = "Hull")]
pub struct Allocator {
    hull: Hull,
    columns: Columns,
}

/// The part of an allocator that is saved. The columns follow from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Hull {
    rig: Rig,
    dead: Vec<bool>,
    envelope: Envelope,
    built_about_m: Vector3<f64>,
}

impl From<Hull> for Allocator {
    fn from(hull: Hull) -> Self {
        let mut allocator = Self {
            hull,
            columns: Columns::default(),
        };
        allocator.refresh();
        allocator
    }
}

impl From<Allocator> for Hull {
    fn from(allocator: Allocator) -> Self {
        allocator.hull
    }
}

impl Allocator {
    /// Builds the allocator and envelope of `rig`, without the thrusters marked in `dead`. Those
    /// past the end of `dead` are alive. One with a negative or non-finite number gives nothing.
    pub fn new(rig: &Rig, dead: &[bool]) -> Self {
        let mut allocator = Self::from(Hull {
            rig: rig.clone(),
            dead: (0..rig.thrusters.len())
                .map(|index| dead.get(index) == Some(&true))
                .collect(),
            envelope: Envelope::default(),
            built_about_m: rig.centre_of_mass_m,
        });
        allocator.hull.envelope = Envelope::of(&allocator.columns);
        allocator
    }

    /// The envelope as it was when this was built.
    pub fn envelope(&self) -> &Envelope {
        &self.hull.envelope
    }

    /// The centre of mass that the envelope was built about.
    pub fn centre_of_mass_m(&self) -> Vector3<f64> {
        self.hull.built_about_m
    }

    /// Takes a thruster out of use, or puts it back, from the next solve on. The envelope stays.
    pub fn mask(&mut self, index: usize, dead: bool) {
        if let Some(mark) = self.hull.dead.get_mut(index).filter(|mark| **mark != dead) {
            *mark = dead;
            self.refresh();
        }
    }

    /// Measures torque about `centre_m` from the next solve on. The envelope stays.
    pub fn set_centre_of_mass(&mut self, centre_m: Vector3<f64>) {
        if self.hull.rig.centre_of_mass_m != centre_m {
            self.hull.rig.centre_of_mass_m = centre_m;
            self.refresh();
        }
    }

    fn refresh(&mut self) {
        self.columns.place(&self.hull.rig, &self.hull.dead);
    }

    /// Sets `firing` to deliver as much as it can of each of `parts`, the most important first.
    ///
    /// Each part keeps its direction and is scaled by a fraction from 0 to 1, which is the largest
    /// that any choice of the later fractions allows. Of all the ways to deliver the result, this
    /// picks the one with the least sum of `max_force_n` times throttle squared, counting a wheel
    /// as a thruster on an arm of one metre. Clamp the demand to the envelope first, or one axis
    /// that is far out of reach scales down the rest of its part.
    ///
    /// # Panics
    ///
    /// If there are more than [`PARTS_MAX`] parts.
    pub fn allocate(&self, parts: &[Wrench], firing: &mut Firing) {
        assert!(
            parts.len() <= PARTS_MAX,
            "a demand has at most {PARTS_MAX} parts"
        );
        let mut scaled = [Six::ZERO; PARTS_MAX];
        for (scaled, part) in scaled.iter_mut().zip(parts) {
            *scaled = self.columns.express(part);
        }
        let scaled = &scaled[..parts.len()];
        let scratch = &mut firing.scratch;
        scratch.reserve(self.columns.blocks.len());
        scratch.throttles.clear();
        let fractions = self
            .share_whole(scaled, scratch)
            .or_else(|| self.share_saturated(scaled, scratch));
        scratch
            .throttles
            .resize(self.columns.blocks.len(), Pair::ZERO);
        firing.commit(&self.columns, fractions.unwrap_or_default(), parts.len());
    }

    /// The largest `t` of 0 or more for which the hull can give `base + direction * t`, if there is
    /// one. It is infinite for a zero direction. `firing` only lends its working memory.
    pub fn reach(&self, base: &Wrench, direction: &Wrench, firing: &mut Firing) -> Option<f64> {
        let [base, direction] = [base, direction].map(|wrench| self.columns.express(wrench));
        saturation::reach(&mut firing.scratch.simplex, &self.columns, base, direction)
    }

    fn share_whole(&self, parts: &[Six], scratch: &mut Scratch) -> Option<[f64; PARTS_MAX]> {
        let Columns {
            blocks, keenness, ..
        } = &self.columns;
        let wrench = parts.iter().fold(Six::ZERO, |sum, &part| sum + part);
        let shares = scratch.newton.solve(
            blocks,
            keenness,
            wrench,
            self.columns.guess(wrench),
            HOPEFUL,
        )?;
        scratch.throttles.extend(shares);
        Some([1.0; PARTS_MAX])
    }

    fn share_saturated(&self, parts: &[Six], scratch: &mut Scratch) -> Option<[f64; PARTS_MAX]> {
        let fractions = saturation::fractions(&mut scratch.simplex, &self.columns, parts)?;
        let used = self.columns.blocks.iter().zip(scratch.simplex.values());
        scratch.throttles.extend(used.map(|(block, values)| {
            throttles(values / block.capacity.fast_max(Pair::splat(f64::MIN_POSITIVE)))
        }));
        // The basic columns alone can give their share in only one way.
        if scratch
            .simplex
            .unheld()
            .any(|index| index < self.columns.count)
        {
            self.even_out(scratch);
        }
        Some(fractions)
    }

    /// Shares what the linear program's free columns give evenly among them.
    fn even_out(&self, scratch: &mut Scratch) {
        let Scratch {
            simplex,
            newton,
            throttles,
            face,
            face_keenness,
        } = scratch;
        let free = || {
            simplex
                .basic()
                .chain(simplex.unheld())
                .filter(|&index| index < self.columns.count)
                .enumerate()
        };
        let mut wrench = Six::ZERO;
        face.clear();
        face_keenness.clear();
        for (place, index) in free() {
            if place % 2 == 0 {
                face.push(Block::default());
                face_keenness.push(Pair::ONE);
            }
            let column = self.columns.blocks[index / 2].get(index);
            face[place / 2].set(place, &column);
            *half(&mut face_keenness[place / 2], place) =
                self.columns.keenness[index / 2].as_array()[index % 2];
            wrench += column.push * simplex.value(index);
        }
        if let Some(shares) = newton.solve(face, face_keenness, wrench, Six::ZERO, THOROUGH) {
            for ((_, index), share) in free().zip(shares.flat_map(Pair::to_array)) {
                *half(&mut throttles[index / 2], index) = share;
            }
        }
    }
}
