//! The linear programs at the edge of what a hull can do: how far one direction reaches, and how
//! much of each ordered part of a demand fits.

use super::PARTS_MAX;
use super::block::Column;
use super::columns::Columns;
use super::simplex::Simplex;
use super::six::Six;
use super::tolerance::ROUNDING;

/// Parts are cut to this many times the hull's extent, past which rounding would swamp the hull.
const EXTENTS_MAX: f64 = 1e4;

/// The largest `t` of 0 or more for which the columns can give `base + t * direction`.
pub(super) fn reach(
    simplex: &mut Simplex,
    columns: &Columns,
    base: Six,
    direction: Six,
) -> Option<f64> {
    let (push, size) = opposed(direction);
    let goal = simplex.load(&columns.blocks, 1);
    simplex.set(
        goal,
        &Column {
            push,
            capacity: columns.extent + base.largest(),
        },
    );
    let value = simplex.insist(|simplex| {
        simplex.start(base, Six::ZERO);
        simplex.maximise(goal).then(|| simplex.value(goal))
    })?;
    Some(match value {
        _ if size == 0.0 => f64::INFINITY,
        value if value > ROUNDING => value / size,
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
    let (mut pushes, mut sizes) = ([Six::ZERO; PARTS_MAX], [0.0; PARTS_MAX]);
    for (index, &part) in parts.iter().enumerate() {
        (pushes[index], sizes[index]) = opposed(part);
    }
    let first = simplex.load(&columns.blocks, parts.len());
    let asked = (first..first + parts.len()).filter(|goal| sizes[goal - first] > 0.0);
    let whole: f64 = sizes.iter().sum();
    for goal in asked.clone() {
        let (push, size) = (pushes[goal - first], sizes[goal - first]);
        // No more of a part can be used than the hull and the other parts can cancel.
        let capacity = size
            .min(columns.extent + (whole - size))
            .min(EXTENTS_MAX * columns.extent);
        simplex.set(goal, &Column { push, capacity });
    }

    let guess = columns.guess(parts.iter().fold(Six::ZERO, |sum, &part| sum - part));
    simplex.insist(|simplex| in_turn(simplex, asked.clone(), guess))?;

    let mut fractions = [1.0; PARTS_MAX];
    for goal in asked {
        let (value, size) = (simplex.value(goal), sizes[goal - first]);
        if value < size * (1.0 - ROUNDING) {
            fractions[goal - first] = if value > ROUNDING { value / size } else { 0.0 };
        }
    }
    Some(fractions)
}

/// Usually only the last goal falls short, so this hopes that the others fit whole, and gives that
/// up one goal at a time.
fn in_turn(
    simplex: &mut Simplex,
    goals: impl DoubleEndedIterator<Item = usize> + Clone,
    guess: Six,
) -> Option<()> {
    simplex.start(Six::ZERO, guess);
    goals.clone().for_each(|goal| simplex.hold_full(goal));
    let short = goals.clone().rev().find(|&goal| {
        simplex.release(goal);
        simplex.maximise(goal)
    });
    // All fractions at zero is a solution, and so is each optimum for the goals after it.
    let short = simplex.expect(short)?;
    simplex.hold_optimum(short);
    for goal in goals.filter(|&goal| goal > short) {
        if simplex.is_free(goal) {
            let met = simplex.maximise(goal);
            simplex.expect(met.then_some(()))?;
            simplex.hold_optimum(goal);
        }
    }
    Some(())
}

/// The column that cancels `wrench`, scaled so that its largest entry is one, and that scale.
fn opposed(wrench: Six) -> (Six, f64) {
    match wrench.largest() {
        size if size >= f64::MIN_POSITIVE => (wrench * -size.recip(), size),
        _ => (Six::ZERO, 0.0),
    }
}
