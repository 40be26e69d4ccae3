//! Perlin noise, in which terrain spends most of its time.
//!
//! It gives the very numbers of the `noise` crate, whose shuffle it uses. That crate hashes each corner
//! from scratch and branches on its gradient, where this shares the hashes and looks gradients up.

use nalgebra::Vector3;
use noise::permutationtable::{NoiseHasher, PermutationTable};

/// The middles of a cube's twelve edges, with four of them twice.
#[rustfmt::skip]
const GRADIENTS: [[f64; 3]; 16] = [
    [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0], [1.0, -1.0, 0.0], [-1.0, -1.0, 0.0],
    [1.0, 0.0, 1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, -1.0], [-1.0, 0.0, -1.0],
    [0.0, 1.0, 1.0], [0.0, -1.0, 1.0], [0.0, 1.0, -1.0], [0.0, -1.0, -1.0],
    [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0], [0.0, -1.0, 1.0], [0.0, -1.0, -1.0],
];
/// Two over the root of three, which brings the widest swing to 1.
const SCALE: f64 = 1.154_700_538_379_251_5;

pub(super) struct Perlin {
    shuffle: [u8; 256],
    /// The gradient of each place in the shuffle.
    gradients: [[f64; 3]; 256],
}

impl Perlin {
    pub fn new(seed: u32) -> Self {
        let table = PermutationTable::new(seed);
        let shuffle: [u8; 256] = std::array::from_fn(|at| table.hash(&[at as isize]) as u8);
        let gradients = shuffle.map(|hash| GRADIENTS[usize::from(hash) % GRADIENTS.len()]);
        Self { shuffle, gradients }
    }

    /// The wave at `point`, from −1 to 1.
    #[inline]
    pub fn at(&self, point: &Vector3<f64>) -> f64 {
        let (x, y, z) = (Span::of(point.x), Span::of(point.y), Span::of(point.z));
        let stir = |hash: u8| self.shuffle[usize::from(hash)];
        let face = |i: usize| {
            let hash = stir(x.cells[i]);
            let edge = |j: usize| {
                let hash = stir(hash ^ y.cells[j]);
                let corner = |k: usize| {
                    let slope = &self.gradients[usize::from(hash ^ z.cells[k])];
                    slope[0] * x.gaps[i] + slope[1] * y.gaps[j] + slope[2] * z.gaps[k]
                };
                z.blend(corner(0), corner(1))
            };
            y.blend(edge(0), edge(1))
        };
        (x.blend(face(0), face(1)) * SCALE).clamp(-1.0, 1.0)
    }
}

/// Where a point lies between two planes of the lattice.
struct Span {
    cells: [u8; 2],
    gaps: [f64; 2],
    eased: f64,
}

impl Span {
    #[inline(always)]
    fn of(along: f64) -> Self {
        let cell = (along as i64).wrapping_sub(i64::from(along <= 0.0));
        let gap = along - cell as f64;
        Self {
            cells: [cell as u8, (cell as u8).wrapping_add(1)],
            gaps: [gap, gap - 1.0],
            eased: gap * gap * gap * (gap * (gap * 6.0 - 15.0) + 10.0),
        }
    }

    #[inline(always)]
    fn blend(&self, near: f64, far: f64) -> f64 {
        far * self.eased + near * (1.0 - self.eased)
    }
}

#[cfg(test)]
mod tests {
    use noise::NoiseFn;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn gives_the_numbers_of_the_noise_crate() {
        for seed in 0..20 {
            let (ours, theirs) = (Perlin::new(seed), noise::Perlin::new(seed));
            let mut dice = rand_pcg::Pcg64::seed_from_u64(seed.into());
            for reach in [1.0, 300.0, 1e7].repeat(300) {
                let mut point = Vector3::from_fn(|_, _| dice.random_range(-reach..reach));
                if dice.random_bool(0.2) {
                    point.x = f64::round(point.x);
                }
                let expected = theirs.get(<[f64; 3]>::from(point));
                assert_eq!(ours.at(&point), expected, "seed {seed} at {point:?}");
            }
        }
    }
}
