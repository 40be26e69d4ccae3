//! The one use of bincode: values to bytes and back, and to a hash.

use std::io;

use bincode::config::{Configuration, Fixint, LittleEndian, NoLimit};
use bincode::error::DecodeError;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Fault, shared};

/// With numbers of fixed width, a value claims just as many bytes as it takes.
const FORM: Configuration<LittleEndian, Fixint, NoLimit> = bincode::config::legacy();

/// Adds `value` to `bytes`.
pub(crate) fn append(value: &impl Serialize, bytes: &mut Vec<u8>) -> Result<(), Fault> {
    let written = shared::once_each(|| bincode::serde::encode_into_std_write(value, bytes, FORM));
    let refuse = |error| Fault::Refused(format!("cannot be encoded: {error}"));
    written.map(|_| ()).map_err(refuse)
}

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    append(value, &mut bytes).map(|()| bytes)
}

/// Takes one value from the front of `bytes`. A false length can claim 1 MiB, or 32 times what is
/// there, and no more.
pub(crate) fn take<T: DeserializeOwned>(part: &str, bytes: &mut &[u8]) -> Result<T, Fault> {
    match bytes.len() {
        ..0x10_0000 => take_within::<T, { 1 << 20 }>(part, bytes),
        0x10_0000..0x200_0000 => take_within::<T, { 1 << 25 }>(part, bytes),
        _ => take_sealed(part, bytes),
    }
}

/// As [`take`], for bytes that are known to be as they were written.
pub(crate) fn take_sealed<T: DeserializeOwned>(part: &str, bytes: &mut &[u8]) -> Result<T, Fault> {
    take_within::<T, { 1 << 30 }>(part, bytes)
}

/// The value that fills `bytes`.
pub(crate) fn decode<T: DeserializeOwned>(part: &str, mut bytes: &[u8]) -> Result<T, Fault> {
    let value = take(part, &mut bytes)?;
    match bytes.len() {
        0 => Ok(value),
        extra => Err(Fault::Damaged(format!(
            "part {part:?} has {extra} bytes too many"
        ))),
    }
}

/// The value that fills a message from the network. A false length can claim 128 MiB, which is never
/// touched.
pub(crate) fn decode_message<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, Fault> {
    let value = take_within::<T, { 1 << 27 }>("message", &mut bytes)?;
    let damaged = || Fault::Damaged("a message is too long".to_owned());
    bytes.is_empty().then_some(value).ok_or_else(damaged)
}

fn take_within<T: DeserializeOwned, const LIMIT: usize>(
    part: &str,
    bytes: &mut &[u8],
) -> Result<T, Fault> {
    let read =
        shared::once_each(|| bincode::serde::decode_from_slice(bytes, FORM.with_limit::<LIMIT>()));
    let (value, used) = read.map_err(|error| {
        Fault::Damaged(match error {
            DecodeError::UnexpectedEnd { .. } | DecodeError::LimitExceeded => {
                format!("part {part:?} ends too soon")
            }
            DecodeError::OtherString(cause) => format!("part {part:?}: {cause}"),
            _ => format!("part {part:?} makes no sense"),
        })
    })?;
    *bytes = &bytes[used..];
    Ok(value)
}

/// A running hash that allocates nothing. Each step can be undone, so one changed word always shows.
#[derive(Default)]
pub(crate) struct Digest(u64);

impl Digest {
    /// Mixes in `value`, but for what it shares with others, which never changes.
    pub fn add(&mut self, value: &impl Serialize) {
        let written = shared::left_out(|| bincode::serde::encode_into_std_write(value, self, FORM));
        self.mix(u64::from(written.is_ok()));
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        for word in words {
            self.mix(u64::from_le_bytes(*word));
        }
        if !rest.is_empty() {
            self.mix(
                rest.iter()
                    .fold(1, |word, byte| word << 8 | u64::from(*byte)),
            );
        }
    }

    pub fn finish(self) -> u64 {
        crate::terrain::hash::of([self.0])
    }

    fn mix(&mut self, word: u64) {
        let product = (self.0 ^ word ^ 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = product ^ (product >> 29);
    }
}

impl io::Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add_bytes(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
