//! The names by which content is known in files, orders and saves.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const BYTES_MAX: usize = 32;

/// The name of an item, a recipe or any other entry: up to 32 lower-case letters, digits and
/// underscores. It is saved as text, so it outlives any change to the tables.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key([u8; BYTES_MAX]);

impl Key {
    /// The key with this text, or why there can be none.
    pub fn new(name: &str) -> Result<Self, String> {
        let allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_');
        if !(1..=BYTES_MAX).contains(&name.len()) || !name.bytes().all(allowed) {
            let shown: String = name.chars().take(BYTES_MAX + 1).collect();
            return Err(format!(
                "`{shown}` is no name: use 1 to {BYTES_MAX} of a-z, 0-9 and _"
            ));
        }
        let mut bytes = [0; BYTES_MAX];
        bytes[..name.len()].copy_from_slice(name.as_bytes());
        Ok(Self(bytes))
    }

    /// Its text.
    pub fn as_str(&self) -> &str {
        let length = self.0.partition_point(|byte| *byte != 0);
        str::from_utf8(&self.0[..length]).unwrap_or_default()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.as_str())
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.as_str())
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(parser)?).map_err(de::Error::custom)
    }
}
