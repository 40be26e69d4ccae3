//! The linear programs at the edge of what a hull can do: how far one direction reaches, and how
//! much of each ordered part of a demand fits.

use super::PARTS_MAX;
use super::columns::{Column, Columns};
use super::simplex::{STRAY, Simplex};
use super::six::{self, Six};

/// Parts are cut to this many times the hull's extent, past which rounding would swamp the hull.
const EXTENTS_MAX: f64 = 1e4;

/// The largest `t` of 0 or more for which the columns can give `base + t * direction`.
pub(super) fn reach(
    simplex: &mut Simplex,
    columns: &Columns,
    base: &Six,
    direction: &Six,
) -> Option<f64> {
    let (push, size) = opposed(direction);
    let capacity = columns.extent() + six::largest(base);
    let goal = columns.all.len();
    simplex.load(&columns.all, &[Column { push, capacity }], base);
    simplex.maximise(goal).then(|| match simplex.value(goal) {
        _ if size == 0.0 => f64::INFINITY,
        value if value > STRAY => value / size,
        _ => 0.0,
    })
}

/// Makes each part's fraction as large as it can be, in turn, with the later ones free. Leaves
/// `simplex` on a solution, with only those columns free that differ among the solutions.
pub(super) fn fractions(
    simplex: &mut Simplex,
    columns: &Columns,
    parts: &[Six],
) -> Option<[f64; PARTS_MAX]> {
    let (mut extras, mut sizes) = ([Column::default(); PARTS_MAX], [0.0; PARTS_MAX]);
    for (index, part) in parts.iter().enumerate() {
        (extras[index].push, sizes[index]) = opposed(part);
    }
    let extent = columns.extent();
    for index in 0..parts.len() {
        let others: f64 = sizes[..index].iter().chain(&sizes[index + 1..]).sum();
        extras[index].capacity = sizes[index].min(extent + others).min(EXTENTS_MAX * extent);
    }
    let first = columns.all.len();
    let asked = (first..first + parts.len()).filter(|goal| sizes[goal - first] > 0.0);

    // Usually only the last part falls short, so hope that the others fit whole, and give that up
    // one part at a time.
    simplex.load(&columns.all, &extras[..parts.len()], &six::ZERO);
    asked.clone().for_each(|goal| simplex.hold_full(goal));
    let short = asked.clone().rev().find(|&goal| {
        simplex.release(goal);
        simplex.maximise(goal)
    })?;
    simplex.hold_optimum();
    for goal in asked.clone().filter(|&goal| goal > short) {
        if simplex.is_free(goal) {
            simplex.maximise(goal).then_some(())?;
            simplex.hold_optimum();
        }
    }

    let mut fractions = [1.0; PARTS_MAX];
    for goal in asked {
        let (value, size) = (simplex.value(goal), sizes[goal - first]);
        if value < size * (1.0 - STRAY) {
            fractions[goal - first] = if value > STRAY { value / size } else { 0.0 };
        }
    }
    Some(fractions)
}

/// The column that cancels `wrench`, scaled so that its largest entry is one, and that scale.
fn opposed(wrench: &Six) -> (Six, f64) {
    match six::largest(wrench) {
        size if size >= f64::MIN_POSITIVE => (six::scaled(wrench, -size.recip()), size),
        _ => (six::ZERO, 0.0),
    }
}
