//! How each record stands with one player.

use std::sync::Arc;

use super::CHANGE_BYTES;
use crate::sim::mirror::census::Entry;
use crate::sim::mirror::record::Sort;

pub type Version = Arc<[u8]>;

/// What the player has of one record.
#[derive(Default)]
pub struct Slot {
    /// The newest version that they are known to have, with its snapshot.
    pub had: Option<(u64, Version)>,
    /// The last that was sent, with its snapshot, unless that was lost. No version is a removal.
    pub sent: Option<(u64, Option<Version>)>,
    /// A receipt for a snapshot before this one is for a record that has since been removed.
    pub floor: u64,
    /// Whether a version is on its way by the bulk lane.
    pub in_bulk: bool,
    /// The last snapshot for which it was of interest, and the last that it had no need to wait for.
    pub seen: u64,
    pub served: u64,
    /// The entry's sum of changes when it was last sent, and the length of that.
    pub change: f64,
    pub bytes: usize,
}

impl Slot {
    /// How pressing it is to send `entry` in the snapshot `number`, if that is to be done at all.
    pub fn urgency(&mut self, sort: Sort, entry: &Entry, gap_m: f64, number: u64) -> Option<f64> {
        self.seen = number;
        let last = self.sent.as_ref().and_then(|it| it.1.as_ref());
        if self.in_bulk || last.is_some_and(|it| Arc::ptr_eq(it, &entry.bytes)) {
            self.served = number;
            return None;
        }
        let (waited, gap_m) = ((number - self.served) as f64, gap_m.min(4_000.0));
        let change = if last.is_some() {
            entry.change - self.change
        } else {
            2.0
        };
        let worth = sort.weight() * waited;
        // What is far off is sent less often, even when there is room.
        let is_due = 40.0 * worth >= gap_m || last.is_none();
        is_due.then(|| worth * change.clamp(0.2, 4.0) / ((gap_m + 10.0) * (self.bytes + 30) as f64))
    }

    pub fn send(&mut self, number: u64, entry: Option<&Entry>, bytes: usize) {
        self.sent = Some((number, entry.map(|it| Arc::clone(&it.bytes))));
        (self.served, self.bytes) = (number, bytes.min(CHANGE_BYTES));
        match entry {
            Some(entry) => (self.change, self.floor) = (entry.change, self.floor.max(1)),
            None => (self.had, self.floor) = (None, number),
        }
    }
}
