//! The part of a save that goes on bit for bit: the live state, with the solver's.
//!
//! The solver's insides cannot be checked field by field. So the part is sealed with a hash of itself
//! and of the owned part, and only the build that wrote it opens it. Otherwise it is passed over.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Fault;
use super::codec::{self, Digest};

pub const PART: &str = "exact";
/// Changes with any source of the simulation, any dependency, and the kind of machine.
pub const BUILD: &str = env!("FARHOLD_BUILD");
/// A larger part is left out, so that the solver never keeps a game from being saved.
pub const BYTES_MAX: usize = 512 << 20;

pub fn seal(state: &impl Serialize, owned: &[u8]) -> Result<Option<Vec<u8>>, Fault> {
    let mut bytes = BUILD.as_bytes().to_vec();
    codec::append(state, &mut bytes)?;
    bytes.extend(seal_of(&bytes, owned));
    Ok((bytes.len() <= BYTES_MAX).then_some(bytes))
}

/// The state, if this build sealed it beside these bytes of the owned part.
pub fn open<T: DeserializeOwned>(bytes: &[u8], owned: &[u8]) -> Option<T> {
    is_ours(bytes).then(|| open_foreign(bytes, owned)).flatten()
}

/// The state, if any build sealed it and this one can make some sense of it. The caller must prove
/// that it is the same sense.
pub fn open_foreign<T: DeserializeOwned>(bytes: &[u8], owned: &[u8]) -> Option<T> {
    let (sealed, _) = bytes
        .split_last_chunk::<8>()
        .filter(|_| is_sealed(bytes, owned))?;
    let mut state = sealed.get(BUILD.len()..)?;
    codec::take_sealed(PART, &mut state)
        .ok()
        .filter(|_| state.is_empty())
}

pub fn is_ours(bytes: &[u8]) -> bool {
    bytes.starts_with(BUILD.as_bytes())
}

pub fn is_sealed(bytes: &[u8], owned: &[u8]) -> bool {
    (bytes.split_last_chunk()).is_some_and(|(sealed, seal)| *seal == seal_of(sealed, owned))
}

fn seal_of(bytes: &[u8], owned: &[u8]) -> [u8; 8] {
    let mut digest = Digest::default();
    digest.add_bytes(bytes);
    digest.add_bytes(owned);
    digest.finish().to_le_bytes()
}
