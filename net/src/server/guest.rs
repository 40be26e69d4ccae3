//! One connection at the server: how far it has got, and how much it may send.

use farhold_physics::TICK_HZ;
use farhold_world::sim::mirror::{Feed, Lane};
use farhold_world::sim::{EntityId, World};
use renet::{ClientId, RenetServer};

use crate::talk::{Cause, Ending};
use crate::wire::{LANES, channel};

const SECOND: u32 = TICK_HZ;
/// A connection has this long to ask to join, and this long to hear why it is ended.
const KNOCKING_TICKS: u32 = 10 * SECOND;
const PARTING_TICKS: u32 = 2 * SECOND;
/// A player who has been silent for this long may come back on another line.
const STALE_TICKS: u32 = 2 * SECOND;
const PACKET_BYTES_MAX: usize = 6_000;
/// As a mean over renet's six seconds.
const FLOOD_BYTES_PER_S: f64 = 1.5e6;

/// Lets so many through at once, and then so many a second.
pub struct Allowance {
    left: f64,
    burst: f64,
    per_s: f64,
}

impl Allowance {
    fn new(burst: f64, per_s: f64) -> Self {
        let left = burst;
        Self { left, burst, per_s }
    }

    fn refill(&mut self) {
        self.left = (self.left + self.per_s / f64::from(SECOND)).min(self.burst);
    }

    pub fn spend(&mut self) -> bool {
        let has_one = self.left >= 1.0;
        self.left -= f64::from(has_one);
        has_one
    }
}

pub enum Standing {
    Knocking,
    Playing(EntityId, Box<Feed>),
    Parting,
}

pub struct Guest {
    pub standing: Standing,
    /// Since its standing changed, or for a player since their last packet.
    ticks: u32,
    packets: Allowance,
    pub remarks: Allowance,
}

impl Guest {
    pub fn new(standing: Standing) -> Self {
        Self {
            standing,
            ticks: 0,
            packets: Allowance::new(120.0, 120.0),
            remarks: Allowance::new(6.0, 1.0),
        }
    }

    pub fn who(&self) -> Option<EntityId> {
        match self.standing {
            Standing::Playing(who, _) => Some(who),
            _ => None,
        }
    }

    pub fn is_stale(&self) -> bool {
        self.ticks > STALE_TICKS
    }

    /// Lets a tick pass, and says whether the connection has had its time.
    pub fn age(&mut self) -> bool {
        self.packets.refill();
        self.remarks.refill();
        self.ticks += 1;
        self.ticks
            > match self.standing {
                Standing::Knocking => KNOCKING_TICKS,
                Standing::Playing(..) => (crate::wire::SILENCE_S as u32) * SECOND,
                Standing::Parting => PARTING_TICKS,
            }
    }

    /// Takes the orders and receipts that have come. Packets that come too often are dropped.
    pub fn read(
        &mut self,
        id: ClientId,
        lines: &mut RenetServer,
        world: &World,
    ) -> Result<(), Ending> {
        let nonsense = |why: &str| Ending::new(Cause::Nonsense, format!("refused: {why}"));
        for lane in LANES {
            while let Some(bytes) = lines.receive_message(id, channel(lane)) {
                let Standing::Playing(_, feed) = &mut self.standing else {
                    continue;
                };
                if lane == Lane::Fleeting && bytes.len() > PACKET_BYTES_MAX {
                    return Err(nonsense("a packet is too long"));
                } else if lane != Lane::Fleeting || self.packets.spend() {
                    (feed.receive(lane, &bytes, world)).map_err(|why| nonsense(&why))?;
                    self.ticks = 0;
                }
            }
        }
        match lines.bytes_received_per_sec(id) > FLOOD_BYTES_PER_S {
            true => Err(nonsense("too much is being sent")),
            false => Ok(()),
        }
    }
}
