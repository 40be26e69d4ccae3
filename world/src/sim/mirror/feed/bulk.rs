//! What waits for the bulk lane, which takes it a piece at a time. Whatever is large or far off has a
//! queue of its own, so that it never holds up a block that someone is about to walk into.

use std::collections::VecDeque;

use super::slot::Version;
use crate::sim::EntityId;
use crate::sim::jobs::Job;
use crate::sim::mirror::record::Key;

/// A new ship or a long record is added only while fewer parcels than this are in its queue.
const ROOM: [usize; 2] = [4, 2];
const PARCELS_MAX: usize = 4_096;
/// A worker that packs a hull is waited for after this many snapshots.
const PATIENCE: u32 = 20;

#[derive(Clone, Copy)]
pub enum Haste {
    Quick,
    Slow,
}

/// A version of a record, with the number of its snapshot.
pub type Bulky = (u64, Key, Version);

pub enum About {
    Ship(EntityId),
    Record(Bulky),
}

#[derive(Default)]
struct Queue {
    parcels: VecDeque<(Job<Vec<u8>>, About)>,
    /// How much of the first has gone, and for how many snapshots it has not been ready.
    gone: usize,
    waited: u32,
}

#[derive(Default)]
pub struct Bulk {
    /// In the order of [`Haste`].
    queues: [Queue; 2],
    /// How many parcels have gone whole.
    pub posted: u64,
    /// The records among those that have no receipt, each with its place in that count.
    unsure: VecDeque<(u64, Bulky)>,
}

impl Bulk {
    pub fn is_empty(&self) -> bool {
        self.queues.iter().all(|it| it.parcels.is_empty())
    }

    pub fn is_swamped(&self) -> bool {
        self.queues.iter().any(|it| it.parcels.len() > PARCELS_MAX)
    }

    pub fn has_room(&self, haste: Haste) -> bool {
        self.queues[haste as usize].parcels.len() < ROOM[haste as usize]
    }

    /// A parcel never overtakes an earlier one about the same ship.
    pub fn add(&mut self, parcel: Job<Vec<u8>>, about: About, haste: Haste) {
        let mut slow = self.queues[Haste::Slow as usize].parcels.iter();
        let follows =
            slow.any(|it| matches!((&it.1, &about), (About::Ship(a), About::Ship(b)) if a == b));
        let haste = if follows { Haste::Slow } else { haste };
        (self.queues[haste as usize].parcels).push_back((parcel, about));
    }

    /// The next piece, of up to `room` bytes. The byte before those is twice its queue's number, and one
    /// more if it ends its parcel.
    pub fn next_piece(&mut self, room: usize) -> Option<Vec<u8>> {
        let mut queues = (0_u8..).zip(&mut self.queues);
        let (number, queue) = queues.find(|it| !it.1.parcels.is_empty())?;
        let (first, _) = queue.parcels.front()?;
        queue.waited += 1;
        if !first.is_ready() && queue.waited < PATIENCE {
            return None;
        }
        let rest = &first.wait()[queue.gone..];
        let is_last = rest.len() <= room;
        let piece = [
            &[2 * number + u8::from(is_last)],
            &rest[..rest.len().min(room)],
        ]
        .concat();
        (queue.gone, queue.waited) = (if is_last { 0 } else { queue.gone + room }, 0);
        self.posted += u64::from(is_last);
        if let Some((_, About::Record(record))) = queue.parcels.pop_front_if(|_| is_last) {
            self.unsure.push_back((self.posted, record));
        }
        Some(piece)
    }

    /// Takes the next record that is among the first `count` parcels.
    pub fn take_received(&mut self, count: u64) -> Option<Bulky> {
        Some(self.unsure.pop_front_if(|it| it.0 <= count)?.1)
    }
}
