//! The part of a save that outlives its build: all that a player owns, in plain, versioned types.
//!
//! To change them, copy the newest version's file, turn the old `Game` into the new with a `From`, add
//! an arm to [`decode`], and re-export the new one here. Each module that owns live state has a file
//! that converts it to and from the newest version alone.

mod limits;
mod plain;
mod v1;

pub use limits::check;
pub use plain::{direction, within};
pub use v1::*;

use super::{Fault, codec};

pub const PART: &str = "owned";
const VERSION: u32 = 1;

/// The bytes of a game that has passed [`check`].
pub fn encode(game: &Game) -> Result<Vec<u8>, Fault> {
    codec::encode(&(VERSION, game))
}

/// A game of any version, as one of the newest that has passed [`check`].
pub fn decode(mut bytes: &[u8]) -> Result<Game, Fault> {
    let game: Game = match codec::take::<u32>(PART, &mut bytes)? {
        1 => codec::decode::<v1::Game>(PART, bytes)?,
        version => return Err(Fault::Newer(format!("game state version {version}"))),
    };
    if game.terrain != crate::terrain::VERSION {
        return Err(Fault::Refused(format!(
            "stands on terrain version {}, and this release makes only version {}, which could bury \
             what you have built; open it with the release that saved it",
            game.terrain,
            crate::terrain::VERSION
        )));
    }
    check(&game).map_err(Fault::Damaged)?;
    Ok(game)
}
