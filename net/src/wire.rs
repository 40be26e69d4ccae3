//! What both ends agree on about renet: its channels, and their limits.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use farhold_world::sim::mirror::Lane;
use renet::{ChannelConfig, ConnectionConfig, SendType};

/// It never changes, so that any two releases get far enough to say why they cannot play together.
pub const PROTOCOL: u64 = u64::from_be_bytes(*b"FARHOLD!");
/// The channel of [`talk`](crate::talk), which is its own for the same reason.
pub const TALK: u8 = 0;
pub const LANES: [Lane; 3] = [Lane::Bulk, Lane::Urgent, Lane::Fleeting];
/// What IPv4, UDP and netcode put round each packet.
pub const ENVELOPE_BYTES: usize = 20 + 8 + 25;
/// A line that has been silent for this long is dead. It is netcode's own figure.
pub const SILENCE_S: f64 = 15.0;

const RESEND: Duration = Duration::from_millis(350);
const KIB: usize = 1 << 10;

pub fn channel(lane: Lane) -> u8 {
    match lane {
        Lane::Fleeting => 1,
        Lane::Urgent => 2,
        Lane::Bulk => 3,
    }
}

pub fn config() -> ConnectionConfig {
    let channels = |kib: [usize; 4]| {
        let each = |(channel_id, kib): (u8, usize)| ChannelConfig {
            channel_id,
            max_memory_usage_bytes: kib * KIB,
            send_type: match channel_id == channel(Lane::Fleeting) {
                true => SendType::Unreliable,
                false => SendType::ReliableOrdered {
                    resend_time: RESEND,
                },
            },
        };
        (0..).zip(kib).map(each).collect()
    };
    ConnectionConfig {
        available_bytes_per_tick: 32 * KIB as u64,
        server_channels_config: channels([1_024, 512, 1_024, 1_024]),
        client_channels_config: channels([16, 128, 1, 4_096]),
    }
}

/// Lets renet read packets, and says whether it got through them. Version 2.0.1 panics on a slice
/// whose index is out of range, which harms only the connection that sent it.
pub fn survives(read: impl FnOnce()) -> bool {
    catch_unwind(AssertUnwindSafe(read)).is_ok()
}
