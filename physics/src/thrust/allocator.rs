//! Owns allocation: a demanded force and torque in, one throttle per thruster out. Choosing the
//! demand belongs to the flight computer.
//!
//! The answer is exact, because stray torque tumbles a lopsided hull. Nothing is kept between
//! calls, so the same hull and demand give the same bits in any order.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::columns::Columns;
use super::firing::Scratch;
use super::six::{self, Six};
use super::{Envelope, Firing, PARTS_MAX, Rig, Wrench, saturation};

/// A demand well within reach takes two to four steps. One that takes more than this is near the
/// edge, where the linear program is the quicker way.
const STEPS_HOPEFUL: usize = 10;

/// Sharing out a demand that is known to be in reach rarely takes twenty steps. If these run out,
/// the linear program's own throttles stand, which are exact but less even.
const STEPS_MAX: usize = 80;

/// How far the even throttles may miss the linear program's wrench, against the hull's scale.
const SHARING_SLACK: f64 = 1e-9;

/// Everything that is worked out once for a hull, so that each tick's solve is quick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Allocator {
    rig: Rig,
    dead: Vec<bool>,
    columns: Columns,
    envelope: Envelope,
    built_about_m: Vector3<f64>,
}

impl Allocator {
    /// Builds the allocator and envelope of `rig`, without the thrusters marked in `dead`. Those
    /// past the end of `dead` are alive. One with a negative or non-finite number gives nothing.
    pub fn new(rig: &Rig, dead: &[bool]) -> Self {
        let columns = Columns::new(rig, dead);
        let mut dead = dead.to_vec();
        dead.resize(rig.thrusters.len(), false);
        Self {
            rig: rig.clone(),
            dead,
            envelope: Envelope::of(&columns),
            columns,
            built_about_m: rig.centre_of_mass_m,
        }
    }

    /// The envelope as it was when this was built.
    pub fn envelope(&self) -> &Envelope {
        &self.envelope
    }

    /// The centre of mass that the envelope was built about.
    pub fn centre_of_mass_m(&self) -> Vector3<f64> {
        self.built_about_m
    }

    /// Takes a thruster out of use, or puts it back, from the next solve on. The envelope stays.
    pub fn mask(&mut self, index: usize, dead: bool) {
        if let Some(mark) = self.dead.get_mut(index).filter(|mark| **mark != dead) {
            *mark = dead;
            self.refresh();
        }
    }

    /// Measures torque about `centre_m` from the next solve on. The envelope stays.
    pub fn set_centre_of_mass(&mut self, centre_m: Vector3<f64>) {
        if self.rig.centre_of_mass_m != centre_m {
            self.rig.centre_of_mass_m = centre_m;
            self.refresh();
        }
    }

    fn refresh(&mut self) {
        self.columns.place(&self.rig, &self.dead);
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
        let mut scaled = [six::ZERO; PARTS_MAX];
        for (scaled, part) in scaled.iter_mut().zip(parts) {
            *scaled = self.columns.express(part);
        }
        let scaled = &scaled[..parts.len()];
        let scratch = &mut firing.scratch;
        scratch.reserve(self.columns.all.len());
        let fractions = if self.share_whole(scaled, scratch) {
            [1.0; PARTS_MAX]
        } else {
            self.share_saturated(scaled, scratch)
                .unwrap_or([0.0; PARTS_MAX])
        };
        firing.commit(&self.columns, fractions, parts.len());
    }

    /// The largest `t` of 0 or more for which the hull can give `base + direction * t`, if there is
    /// one. It is infinite for a zero direction. `firing` only lends its working memory.
    pub fn reach(&self, base: &Wrench, direction: &Wrench, firing: &mut Firing) -> Option<f64> {
        let [base, direction] = [base, direction].map(|wrench| self.columns.express(wrench));
        saturation::reach(
            &mut firing.scratch.simplex,
            &self.columns,
            &base,
            &direction,
        )
    }

    fn share_whole(&self, parts: &[Six], scratch: &mut Scratch) -> bool {
        for (index, column) in self.columns.all.iter().enumerate() {
            scratch.newton.add(index, column, self.keenness(index));
        }
        share(
            &blend(parts, &[1.0; PARTS_MAX]),
            STEPS_HOPEFUL,
            0.0,
            scratch,
        )
    }

    fn share_saturated(&self, parts: &[Six], scratch: &mut Scratch) -> Option<[f64; PARTS_MAX]> {
        let fractions = saturation::fractions(&mut scratch.simplex, &self.columns, parts)?;
        let mut wrench = blend(parts, &fractions);
        scratch.newton.clear(self.columns.all.len());
        for (index, column) in self.columns.all.iter().enumerate() {
            let value = scratch.simplex.value(index);
            scratch.throttles[index] = six::throttle(value / column.capacity);
            if scratch.simplex.is_free(index) {
                scratch.newton.add(index, column, self.keenness(index));
            } else {
                six::add_scaled(&mut wrench, &column.push, -value);
            }
        }
        share(&wrench, STEPS_MAX, SHARING_SLACK, scratch);
        Some(fractions)
    }

    fn keenness(&self, index: usize) -> f64 {
        if index < self.columns.thruster_count {
            1.0
        } else {
            self.columns.unit_m.recip()
        }
    }
}

fn blend(parts: &[Six], fractions: &[f64; PARTS_MAX]) -> Six {
    let mut sum = six::ZERO;
    for (part, &fraction) in parts.iter().zip(fractions) {
        six::add_scaled(&mut sum, part, fraction);
    }
    sum
}

/// Shares `wrench` among the columns added to the Newton solver, if it can.
fn share(wrench: &Six, steps_max: usize, slack: f64, scratch: &mut Scratch) -> bool {
    let met = scratch.newton.solve(wrench, steps_max, slack);
    if met {
        for (index, throttle) in scratch.newton.throttles() {
            scratch.throttles[index] = throttle;
        }
    }
    met
}
