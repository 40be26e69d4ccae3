//! How small a number the linear programs count as zero, against the hull's scale.

/// A value under this is only rounding error.
pub(super) const ROUNDING: f64 = 1e-12;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tolerance {
    /// For an entry of a column, and for a sum that is just out of reach.
    pub residue: f64,
    /// For a basic variable outside its bounds.
    pub stray: f64,
}

impl Tolerance {
    /// The first suits nearly every hull. One that is within about that much of losing rank can
    /// defeat it, and is then solved as having lost that rank.
    pub const LADDER: [Self; 4] = [
        Self::new(1e-9, ROUNDING),
        Self::new(1e-7, 1e-8),
        Self::new(1e-5, 1e-7),
        Self::new(1e-3, 1e-6),
    ];

    const fn new(residue: f64, stray: f64) -> Self {
        Self { residue, stray }
    }

    /// The most by which a solution may miss its sum.
    pub fn leftover(&self) -> f64 {
        1e-8 + 10.0 * self.stray
    }
}
