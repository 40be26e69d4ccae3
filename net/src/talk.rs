//! The messages that are about the players and not the world. They are JSON, so that one release can
//! always tell another why it is refused.

use std::fmt;

use farhold_world::content::Content;
use farhold_world::sim::mirror::fingerprint;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::company::{Line, Player, Remark};

/// What a server and a player must have in common.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Edition {
    pub release: String,
    pub source: String,
    pub mods: u64,
}

impl Edition {
    pub fn of(content: &Content) -> Self {
        let (source, mods) = fingerprint(content);
        Self {
            release: env!("CARGO_PKG_VERSION").to_owned(),
            source: source.to_owned(),
            mods,
        }
    }

    /// Why a player who has `theirs` cannot play on this server, if they cannot.
    pub fn check(&self, theirs: &Self) -> Result<(), Ending> {
        let (ours, cut) = (&self.release, crate::company::clean_name);
        let is_bare = |it: &Self| it.mods == fingerprint(&Content::default()).1;
        Err(Ending::new(
            Cause::Edition,
            if theirs.release != self.release {
                let theirs = cut(&theirs.release);
                format!("the server runs version {ours}, and you have version {theirs}")
            } else if theirs.source != self.source {
                let (own, theirs) = (&self.source, cut(&theirs.source));
                format!(
                    "the server runs build {own} of version {ours}, and you have build {theirs}"
                )
            } else if theirs.mods == self.mods {
                return Ok(());
            } else if is_bare(self) {
                "the server has no mods, and you have some in your mods folder".to_owned()
            } else {
                "the server has other mods than you, so copy its mods folder".to_owned()
            },
        ))
    }
}

/// The kind of an [`Ending`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// The version or the mods differ.
    Edition,
    /// The password is wrong.
    Password,
    /// The name is somebody else's, or is in play.
    Name,
    /// The server has no room.
    Full,
    /// Its owner has removed the player.
    Removed,
    /// It has stopped.
    Closed,
    /// One end sent what the other could not accept.
    Nonsense,
    /// The line has failed, or never came up.
    #[serde(other)]
    Line,
}

/// Why a player could not join, or could not stay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ending {
    /// Its kind.
    pub cause: Cause,
    /// The reason in words.
    pub why: String,
}

impl Ending {
    pub(crate) fn new(cause: Cause, why: impl Into<String>) -> Self {
        let why = why.into();
        Self { cause, why }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.why)
    }
}

impl std::error::Error for Ending {}

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub edition: Edition,
    pub name: String,
    pub password: String,
    pub key: String,
}

/// From a player.
#[derive(Serialize, Deserialize)]
pub enum Up {
    Join(Request),
    Remark(Remark),
}

/// From a server.
#[derive(Serialize, Deserialize)]
pub enum Down {
    /// The first message. It names the game, for the player to find their key.
    Hello(u64),
    /// What a mirror starts from.
    Welcome(Vec<u8>),
    Players(Vec<Player>),
    Line(Line),
    Ended(Ending),
}

pub fn write(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).unwrap_or_default()
}

pub fn read<Message: DeserializeOwned>(bytes: &[u8]) -> Result<Message, Ending> {
    // The parser's own words would repeat what was sent.
    let why = "a message could not be read, so the versions may differ";
    serde_json::from_slice(bytes).map_err(|_| Ending::new(Cause::Nonsense, why))
}
