//! The ratio test of the dual simplex method: a weighted median, in time linear in its input.

/// A place along a change of prices at which one column would rather be at its other bound.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Crossing {
    /// How far along the change it lies.
    pub step: f64,
    /// How much of the fault being mended goes away when the column changes sides.
    pub relief: f64,
    pub column: usize,
}

/// Up to this many crossings, picking the nearest again and again beats partitioning.
const SCAN_MAX: usize = 12;

/// Finds the crossing at which the relief, summed in order of step, first reaches `fault`.
/// Returns its place, with exactly the nearer crossings moved before it, or else the fault left
/// after them all.
pub(super) fn select(crossings: &mut [Crossing], mut fault: f64) -> Result<usize, f64> {
    let (mut start, mut end) = (0, crossings.len());
    while end - start > SCAN_MAX {
        let middle = (end - start) / 3;
        let (nearer, _, _) = crossings[start..end]
            .select_nth_unstable_by_key(middle, |crossing| crossing.step.to_bits());
        let relief: f64 = nearer.iter().map(|crossing| crossing.relief).sum();
        if relief >= fault {
            end = start + middle;
        } else {
            fault -= relief;
            start += middle;
        }
    }
    for place in start..end {
        let nearest = (place..end).min_by_key(|&other| crossings[other].step.to_bits());
        crossings.swap(place, nearest.unwrap_or(place));
        fault -= crossings[place].relief;
        if fault <= 0.0 {
            return Ok(place);
        }
    }
    // A range that was cut short holds the answer, even if its sum rounds differently this time.
    if end < crossings.len() {
        Ok(end - 1)
    } else {
        Err(fault)
    }
}
