//! The versions of each record that a client keeps, for the server's patches to be made against.

use std::collections::VecDeque;

use super::census::Table;
use super::patch::{BYTES_MAX, Reader};
use super::record::Key;

/// A server builds on no version that is further back than this, but for the one that it last named.
const VERSIONS_MAX: usize = 40;
const RECORDS_MAX: usize = 1 << 18;
/// The most that the records of one message may come to.
const MESSAGE_BYTES_MAX: usize = 4 * BYTES_MAX;

/// Each version is kept with the number of the snapshot that brought it, the oldest first.
#[derive(Default)]
pub struct Ledger(Table<Key, VecDeque<(u64, Vec<u8>)>>);

impl Ledger {
    /// Reads the changes of the snapshot `number`, and hands on each record as it now is.
    pub fn read(
        &mut self,
        number: u64,
        reader: &mut Reader,
        mut each: impl FnMut(Key, Option<&[u8]>) -> Result<(), String>,
    ) -> Result<(), String> {
        let (mut code, mut room) = (0_u64, MESSAGE_BYTES_MAX);
        while !reader.0.is_empty() {
            code = code.saturating_add(reader.number()?);
            let (key, age) = (Key::of_code(code)?, reader.number()?);
            if age == 0 {
                self.0.remove(&key);
                each(key, None)?;
                continue;
            } else if self.0.len() >= RECORDS_MAX {
                return Err("there are too many records".to_owned());
            }
            let versions = self.0.entry(key).or_default();
            let mut base: &[u8] = &[];
            if age > 1 {
                let wanted = versions.iter().position(|it| it.0 + age - 1 == number);
                versions.drain(..wanted.ok_or("a patch is of a version that never came")?);
                base = &versions[0].1;
            }
            let bytes = reader.patched(base, room.min(BYTES_MAX))?;
            room -= bytes.len();
            // What came by the bulk lane may have been overtaken.
            let at = versions.partition_point(|it| it.0 < number);
            if at == versions.len() {
                each(key, Some(&bytes))?;
            }
            versions.insert(at, (number, bytes));
            if versions.len() > VERSIONS_MAX {
                versions.remove(1);
            }
        }
        Ok(())
    }
}
