//! The packet that a server sends after each census: a heading, a few events, and changes to records.

use super::patch::{self, Reader, unzigzag, zigzag};
use super::record::Key;
use crate::sim::Event;

const EVENTS_MAX: usize = 64;
const EVENT_BYTES_MAX: usize = 4_096;
/// Past this, a count of ticks is no longer exact as a float.
const TICK_MAX: u64 = 1 << 50;

#[derive(Clone, Copy, Default)]
pub struct Heading {
    /// Counted from 1.
    pub number: u64,
    /// The ticks that the player has been served. Under time warp the world's go faster.
    pub step: u64,
    pub tick: u64,
    pub warp: u32,
    /// How many of the player's frames have been obeyed, and how many have come.
    pub obeyed: u64,
    pub had: u64,
    /// The step of the frame that came with the least time to spare, and the ticks that it had.
    pub tightest: Option<(u64, i64)>,
}

impl Heading {
    pub fn put(&self, out: &mut Vec<u8>) {
        let (had, warp) = (self.had - self.obeyed, u64::from(self.warp));
        for number in [self.number, self.step, self.tick, warp, self.obeyed, had] {
            patch::put_number(number, out);
        }
        patch::put_number(self.tightest.map_or(0, |it| it.0), out);
        patch::put_number(zigzag(self.tightest.map_or(0, |it| it.1)), out);
    }

    pub fn read(reader: &mut Reader) -> Result<Self, String> {
        let mut numbers = [0; 8];
        for number in &mut numbers {
            *number = Some(reader.number()?)
                .filter(|it| *it < TICK_MAX)
                .ok_or("a tick is too high")?;
        }
        let [number, step, tick, warp, obeyed, had, tightest, spare] = numbers;
        Ok(Self {
            number,
            step,
            tick,
            warp: warp as u32,
            obeyed,
            had: obeyed + had,
            tightest: (tightest > 0).then_some((tightest, unzigzag(spare))),
        })
    }
}

/// Adds as many of `events` as begin within `bytes`, each as a patch of the one before.
pub fn put_events<'a>(events: impl Iterator<Item = &'a Event>, bytes: usize, out: &mut Vec<u8>) {
    let (mut body, mut last, mut count) = (Vec::new(), Vec::new(), 0);
    for event in events.take(EVENTS_MAX) {
        if body.len() >= bytes {
            break;
        }
        let own = patch::encode(event);
        if own.len() <= EVENT_BYTES_MAX {
            patch::put(&last, &own, &mut body);
            (last, count) = (own, count + 1);
        }
    }
    patch::put_number(count, out);
    out.append(&mut body);
}

pub fn read_events(reader: &mut Reader) -> Result<Vec<Event>, String> {
    let (mut events, mut last) = (Vec::new(), Vec::new());
    for _ in 0..reader.count(EVENTS_MAX)? {
        last = reader.patched(&last, EVENT_BYTES_MAX)?;
        events.push(patch::decode(&last)?);
    }
    Ok(events)
}

/// Adds changes to records, each of which says what version it is a patch of.
pub fn put_changes(changes: &mut [(Key, Vec<u8>)], out: &mut Vec<u8>) {
    changes.sort_unstable_by_key(|it| it.0);
    let mut last = 0;
    for (key, change) in changes {
        patch::put_number(key.code() - last, out);
        out.append(change);
        last = key.code();
    }
}

/// A change that takes a record away.
pub fn removal() -> Vec<u8> {
    vec![0]
}

/// A change to `bytes` in the snapshot `number`, for someone who has `base` from an earlier one.
pub fn change(number: u64, base: Option<(u64, &[u8])>, bytes: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    patch::put_number(base.map_or(1, |it| number - it.0 + 1), &mut out);
    patch::put(base.map_or(&[], |it| it.1), bytes, &mut out);
    out
}
