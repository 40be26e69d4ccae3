//! The blueprints that come with the game.

use std::collections::BTreeMap;

use farhold_world::grid::{Blueprint, Cells};

/// The most blocks that may hang from any one, as a lamp does from a short mast.
const HANGING_MAX: usize = 3;

/// A depth-first search through the faces of blocks, which finds those that alone hold others on.
struct Search<'a> {
    ship: &'a Blueprint,
    /// When each block was reached.
    order: BTreeMap<Cells, usize>,
    /// The blocks that fall off with each one.
    hanging: BTreeMap<Cells, usize>,
}

impl Search<'_> {
    /// The earliest block that `block`, or any that is first reached through it, touches.
    fn visit(&mut self, block: Cells) -> usize {
        let own = self.order.len();
        self.order.insert(block, own);
        let mut earliest = own;
        let shell = Cells::between(block.min.map(|it| it - 1), block.max.map(|it| it + 1));
        let is_beside = |cell: &[i32; 3]| {
            (0..3)
                .filter(|&axis| (block.min[axis]..=block.max[axis]).contains(&cell[axis]))
                .count()
                == 2
        };
        let ship = self.ship;
        for next in shell
            .iter()
            .filter(is_beside)
            .filter_map(|cell| ship.block_at(cell))
        {
            let before = self.order.len();
            let reached = self
                .order
                .get(&next.cells)
                .copied()
                .unwrap_or_else(|| self.visit(next.cells));
            // What is first reached from the first block is the ship itself.
            if reached >= own && before > 1 {
                *self.hanging.entry(block).or_default() += self.order.len() - before;
            }
            earliest = earliest.min(reached);
        }
        earliest
    }
}

#[test]
fn all_blocks_are_joined_and_no_single_one_holds_a_wing() {
    let mut faults = Vec::new();
    for name in Blueprint::builtin_names() {
        let ship = &Blueprint::builtin(name).unwrap();
        let mut search = Search {
            ship,
            order: BTreeMap::new(),
            hanging: BTreeMap::new(),
        };
        std::thread::scope(|scope| {
            let deep = std::thread::Builder::new().stack_size(64 << 20);
            deep.spawn_scoped(scope, || search.visit(ship.blocks()[0].cells))
                .unwrap();
        });
        let loose = ship
            .blocks()
            .iter()
            .filter(|it| !search.order.contains_key(&it.cells));
        faults.extend(
            loose.map(|it| format!("{name}: {:?} at {:?} is loose", it.kind, it.cells.min)),
        );
        let weak = search
            .hanging
            .iter()
            .filter(|(_, count)| **count > HANGING_MAX);
        faults.extend(
            weak.map(|(cells, count)| format!("{name}: {count} hang from {:?}", cells.min)),
        );
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
