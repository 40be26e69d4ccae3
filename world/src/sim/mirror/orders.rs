//! A player's orders on their way to the server: a frame for each tick, repeated until it is had.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::patch::{self, Reader, rounded};
use crate::sim::{Build, Order};

/// The most orders in a frame, which past this wait for the next.
pub const ORDERS_MAX: usize = 16;
const FRAME_BYTES_MAX: usize = 4_096;
const FRAMES_MAX: usize = 128;
/// The longest that an order to build may be: about 100,000 blocks.
pub const BUILD_BYTES_MAX: usize = 8 << 20;
/// A packet repeats this many of the newest frames, so one frame rides in three.
const REPEATED: usize = 6;
/// One packet in this many starts from the oldest frame that the server lacks.
const THOROUGH_EVERY: u64 = 8;
const PACKET_BYTES: usize = 900;

/// One tick's orders.
#[derive(Clone, Serialize, Deserialize)]
pub struct Frame {
    /// The server's step on which they are meant to be obeyed.
    #[serde(skip)]
    pub step: u64,
    /// How far behind that step the player sees everything else.
    pub lag_ticks: u8,
    pub orders: Vec<Order>,
}

/// What a client says that it has had.
#[derive(Clone, Copy, Default)]
pub struct Receipt {
    /// The newest snapshot, counted from 1.
    pub newest: u64,
    /// A bit for each of the 32 before that, from the lowest.
    pub earlier: u32,
    pub parcels: u64,
}

impl Receipt {
    pub fn add(&mut self, snapshot: u64) {
        let gap = (snapshot - self.newest).min(63);
        self.earlier = ((u64::from(self.earlier) << 1 | 1) << (gap - 1)) as u32;
        self.newest = snapshot;
    }

    pub fn has(&self, snapshot: u64) -> bool {
        match self.newest.checked_sub(snapshot) {
            Some(0) => true,
            Some(gap @ 1..=32) => self.earlier >> (gap - 1) & 1 == 1,
            _ => false,
        }
    }
}

/// A packet from a client.
pub struct Dispatch {
    pub receipt: Receipt,
    /// The number of the first frame.
    pub first: u64,
    pub frames: Vec<Frame>,
}

impl Dispatch {
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let mut reader = Reader(bytes);
        let receipt = Receipt {
            newest: reader.number()?,
            earlier: !(reader.number()? as u32),
            parcels: reader.number()?,
        };
        let (first, mut step) = (reader.number()?, 0_u64);
        let (mut frames, mut last) = (Vec::new(), Vec::new());
        while !reader.0.is_empty() {
            step = step.saturating_add(reader.number()?);
            last = reader.patched(&last, FRAME_BYTES_MAX)?;
            let frame: Frame = patch::decode(&last)?;
            if frame.orders.len() > ORDERS_MAX || frames.len() == FRAMES_MAX {
                return Err("a packet holds too many orders".to_owned());
            }
            frames.push(Frame { step, ..frame });
        }
        Ok(Self {
            receipt,
            first,
            frames,
        })
    }
}

/// The orders that a client has given, and that the server has yet to obey.
#[derive(Default)]
pub struct Outbox {
    /// The number of the first of the frames.
    first: u64,
    frames: VecDeque<Frame>,
    /// The server has every frame before this one.
    had: u64,
    waiting: VecDeque<Order>,
    pub builds: Vec<(u64, Build)>,
    packets: u64,
}

impl Outbox {
    /// Makes the frame of `step`, rounding what it holds so that it is short.
    pub fn add(&mut self, step: u64, lag_ticks: u8, orders: impl Iterator<Item = Order>) {
        let narrow = |angle: &mut f64| *angle = rounded(*angle, 65_536.0);
        for mut order in orders {
            match &mut order {
                Order::Walk(it) => [&mut it.turn_rad, &mut it.pitch_rad]
                    .into_iter()
                    .for_each(narrow),
                Order::Helm(it) => it.look_rad.apply(narrow),
                Order::Wield(it) => it.aim.apply(narrow),
                Order::Arm(it) => it.aim.apply(narrow),
                _ => {}
            }
            match order {
                Order::Build(build) => self.builds.push((step, build)),
                order => self.waiting.push_back(order),
            }
        }
        let count = self.waiting.len().min(ORDERS_MAX);
        self.frames.push_back(Frame {
            step,
            lag_ticks,
            orders: self.waiting.drain(..count).collect(),
        });
    }

    /// Notes how many frames the server has `obeyed`, and how many it `had`.
    pub fn confirm(&mut self, obeyed: u64, had: u64) {
        while self.first < obeyed && self.frames.pop_front().is_some() {
            self.first += 1;
        }
        self.had = had;
    }

    /// The orders that a server would obey on `step`. On the first, that is all that are overdue too.
    pub fn due(&self, step: u64, is_first: bool) -> Vec<Order> {
        let frames = self.frames.iter();
        fold(frames.filter(|it| it.step == step || (is_first && it.step < step)))
    }

    pub fn write(&mut self, receipt: &Receipt, thorough: bool) -> Vec<u8> {
        self.packets += 1;
        let lacking = (self.had.saturating_sub(self.first) as usize).min(self.frames.len());
        let skipped = match thorough || self.packets.is_multiple_of(THOROUGH_EVERY) {
            true => lacking,
            false => lacking.max(self.frames.len().saturating_sub(REPEATED)),
        };
        self.write_from(skipped, receipt)
    }

    fn write_from(&self, skipped: usize, receipt: &Receipt) -> Vec<u8> {
        let mut out = Vec::new();
        let (earlier, first) = (u64::from(!receipt.earlier), self.first + skipped as u64);
        for number in [receipt.newest, earlier, receipt.parcels, first] {
            patch::put_number(number, &mut out);
        }
        let (mut step, mut last) = (0, Vec::new());
        for frame in self.frames.range(skipped..).take(FRAMES_MAX) {
            if out.len() > PACKET_BYTES {
                break;
            }
            patch::put_number(frame.step - step, &mut out);
            let bytes = patch::encode(frame);
            patch::put(&last, &bytes, &mut out);
            (step, last) = (frame.step, bytes);
        }
        out
    }
}

/// The orders of frames that fall on one tick. A later walk or helm takes the place of an earlier one,
/// and makes its turn and its jump too.
pub fn fold<'a>(frames: impl Iterator<Item = &'a Frame>) -> Vec<Order> {
    let mut all: Vec<Order> = Vec::new();
    for mut order in frames.flat_map(|it| &it.orders).cloned() {
        all.retain(|earlier| {
            match (earlier, &mut order) {
                (Order::Walk(old), Order::Walk(new)) => {
                    if new.heading_rad.is_none() {
                        (new.heading_rad, new.turn_rad) =
                            (old.heading_rad, new.turn_rad + old.turn_rad);
                    }
                    (new.pitch_rad, new.jump) =
                        (new.pitch_rad + old.pitch_rad, new.jump || old.jump);
                }
                (Order::Helm(old), Order::Helm(new)) => new.look_rad += old.look_rad,
                _ => return true,
            }
            false
        });
        all.push(order);
    }
    all
}
