//! The lure: a field over the free slots that draws newcomers round to where the rows are thinnest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{CLOSED, COVERED, FREE, Ranks, steps};

/// What it adds to a step to brush past those who stand, and to pass a walker that is held up.
const BRUSH: u16 = 4;
const TOLL: u8 = 20;
/// The lure reaches this many rows behind the last claim.
const BAND_ROWS: u16 = 14;
const SLICE_NODES: usize = 2_000;

/// The next lure, while it is being worked out.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Draft {
    lure: Vec<u16>,
    tolls: Vec<u8>,
    band: u16,
    /// A lure over the index of its node. It is empty once the work is done.
    front: BinaryHeap<Reverse<u64>>,
}

impl Draft {
    fn lower(&mut self, index: usize, lure: u16) {
        self.lure[index] = lure;
        self.front
            .push(Reverse(u64::from(lure) << 32 | index as u64));
    }
}

impl Ranks {
    /// Goes by the lure of the ranks that these replace, until they have their own.
    pub fn inherit(&mut self, old: Self) {
        if (old.low, old.size) == (self.low, self.size) {
            self.lure = old.lure;
        }
    }

    /// Begins the next lure, unless one is in hand. It is dearer to pass where walkers are held up, so
    /// they spread out or else wait in the rows.
    pub fn begin_lure(&mut self, held_up_m: impl Iterator<Item = Vec2>) {
        if !self.draft.front.is_empty() {
            return;
        }
        let (mut draft, count) = (std::mem::take(&mut self.draft), self.rows.len());
        draft.tolls.clear();
        draft.tolls.resize(count, 0);
        draft.lure.clear();
        draft.lure.resize(count, u16::MAX);
        for index in held_up_m.filter_map(|at_m| self.index(self.node_at(at_m))) {
            draft.tolls[index] = draft.tolls[index].saturating_add(TOLL);
        }
        let claimed = self
            .rows
            .iter()
            .zip(&self.claims)
            .filter(|it| *it.1 < COVERED);
        let last = claimed.map(|it| *it.0).fold(self.reach, u16::max);
        draft.band = last.saturating_add(BAND_ROWS).min(CLOSED - 1);
        let row = self.size.x as usize;
        for index in 0..count {
            if self.rows[index] > last + 1 || self.claims[index] != FREE {
                continue;
            }
            let is_ahead =
                |at: usize| self.rows[at] + 1 == self.rows[index] && self.claims[at] == FREE;
            let is_last = || {
                // The first test settles nearly all of the open ground, and is much the quicker.
                ![index - 1, index + 1, index - row, index + row]
                    .into_iter()
                    .any(|at| self.rows[at] != CLOSED && is_ahead(at))
                    && self.has_purpose(index)
                    && !self.inward(index).any(|it| self.is_free(it))
            };
            if self.wait(index) == 0 || is_last() {
                draft.lower(index, self.cost(index, 0));
            }
        }
        if draft.front.is_empty() {
            self.lure.fill(u16::MAX);
        }
        self.draft = draft;
    }

    /// Does a slice of the work on the next lure, and takes it up if that was the last.
    pub fn advance_lure(&mut self) {
        let (draft, row) = (&mut self.draft, self.size.x as usize);
        for _ in 0..SLICE_NODES {
            let Some(Reverse(entry)) = draft.front.pop() else {
                return;
            };
            let (lure, index) = ((entry >> 32) as u16, entry as u32 as usize);
            if lure == draft.lure[index] {
                let brushes = [index - row, index, index + row]
                    .into_iter()
                    .any(|at| self.claims[at - 1..=at + 1] != [FREE; 3]);
                let lure =
                    lure.saturating_add(BRUSH * u16::from(brushes) + u16::from(draft.tolls[index]));
                for (next, step) in steps(&self.rows, row, index) {
                    let through = lure.saturating_add(step);
                    if through < draft.lure[next]
                        && self.claims[next] == FREE
                        && self.rows[next] <= draft.band
                    {
                        draft.lower(next, through);
                    }
                }
            }
            if draft.front.is_empty() {
                std::mem::swap(&mut self.lure, &mut draft.lure);
            }
        }
    }
}
