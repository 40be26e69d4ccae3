//! Co-op: a [`Server`] that lets players into a running game, and the [`Client`] that each of them
//! plays through. What is sent of the world is [`farhold_world::sim::mirror`]'s business. This crate
//! carries it, decides who may join, and keeps each client in step with the server.
//!
//! Nothing here reads a clock. Time passes as the caller says, so a test over a [`Link`] is repeatable.

mod address;
mod bots;
mod client;
mod company;
mod keys;
mod link;
mod roster;
mod server;
mod talk;
mod wire;

pub use address::{PORT, resolve};
pub use bots::{Bot, Deeds, Troop, TroopReport};
pub use client::{Client, Joining, Ticket};
pub use company::{Beacon, CHAT_BYTES_MAX, Company, Line, NAME_BYTES_MAX, Player, Remark};
pub use keys::Keys;
pub use link::{Link, Weather};
pub use roster::Roster;
pub use server::{PLAYERS_MAX, Server, Terms};
pub use talk::{Cause, Ending};
