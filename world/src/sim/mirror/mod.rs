//! A world as a distant player has it: what a server tells each one, and what their game makes of that.
//! It knows no socket and no clock. Bytes go in and come out, each on a [`Lane`].
//!
//! Every third tick a server takes one [`Census`], which turns the world into records. Each player's
//! [`Feed`] sends those that are near and have changed, the most pressing first, until its share of the
//! line is used. The player's [`Mirror`] keeps them. It puts the player's own character, ship and shots
//! back to where the server had them, runs them ahead again by the world's own steps, and draws all
//! else a little in the past.
//!
//! The bytes are no format to keep: only builds with the same [`fingerprint`] understand each other.

mod census;
mod client;
mod feed;
mod foresight;
mod hearsay;
mod hindsight;
mod hulls;
mod inbox;
mod ledger;
mod news;
mod orders;
mod patch;
mod picture;
mod pose;
mod record;
mod snapshot;
mod throng;

pub use census::Census;
pub use client::Mirror;
pub use feed::Feed;
pub(super) use patch::rounded;

use crate::content::Content;
use crate::save::codec::Digest;

/// The ticks from one census to the next.
pub const CENSUS_TICKS: u64 = 3;

/// How a message has to travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// It may be lost or come late.
    Fleeting,
    /// It must arrive, in order.
    Urgent,
    /// The same, apart from what is urgent, since it may be long.
    Bulk,
}

/// What a server and a player must agree on: the simulation's source, and the text of the mods.
pub fn fingerprint(content: &Content) -> (&'static str, u64) {
    let mut digest = Digest::default();
    for (_, text) in content.mod_texts() {
        digest.add(&text.replace('\r', ""));
    }
    (env!("FARHOLD_SOURCE"), digest.finish())
}
