//! The versions of each record that a client keeps, for the server's patches to be made against.

use std::collections::VecDeque;

use super::Lane;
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
    /// Reads changes of the snapshot `number` that came by `lane`, and hands on each record as it now is.
    /// One on the bulk lane may overtake earlier snapshots, so it leaves them the versions that they need.
    pub fn read(
        &mut self,
        (number, lane): (u64, Lane),
        reader: &mut Reader,
        mut each: impl FnMut(Key, Option<&[u8]>) -> Result<(), String>,
    ) -> Result<(), String> {
        let (mut code, mut room) = (0_u64, MESSAGE_BYTES_MAX);
        while !reader.0.is_empty() {
            code = code.saturating_add(reader.number()?);
            let (key, age) = (Key::of_code(code)?, reader.number()?);
            if age == 0 {
                let mut later = self.0.remove(&key).unwrap_or_default();
                later.retain(|it| it.0 > number);
                match later.is_empty() {
                    true => each(key, None)?,
                    false => _ = self.0.insert(key, later),
                }
                continue;
            } else if self.0.len() >= RECORDS_MAX {
                return Err("there are too many records".to_owned());
            }
            let versions = self.0.entry(key).or_default();
            let mut base: &[u8] = &[];
            if age > 1 {
                let wanted = versions.iter().position(|it| it.0 + age - 1 == number);
                let wanted = wanted.ok_or("a patch is of a version that never came")?;
                let spent = if lane == Lane::Bulk { 0 } else { wanted };
                versions.drain(..spent);
                base = &versions[wanted - spent].1;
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

#[cfg(test)]
mod tests {
    use super::super::record::Sort;
    use super::super::snapshot::{change, put_changes, removal};
    use super::*;

    /// What a client hears of one record from these changes to it.
    fn heard(changes: Vec<(u64, Lane, Vec<u8>)>) -> Vec<Option<Vec<u8>>> {
        let (mut ledger, mut heard) = (Ledger::default(), Vec::new());
        for (number, lane, change) in changes {
            let mut bytes = Vec::new();
            put_changes(&mut [(Sort::Helm.alone(), change)], &mut bytes);
            let hear = |_, bytes: Option<&[u8]>| {
                heard.push(bytes.map(<[u8]>::to_vec));
                Ok(())
            };
            ledger
                .read((number, lane), &mut Reader(&bytes), hear)
                .unwrap();
        }
        heard
    }

    #[test]
    fn parcel_that_overtakes_a_snapshot_stands() {
        for overtaken in [change(3, Some((1, b"a")), b"c"), removal()] {
            let heard = heard(vec![
                (1, Lane::Fleeting, change(1, None, b"a")),
                (2, Lane::Fleeting, change(2, Some((1, b"a")), b"b")),
                (4, Lane::Bulk, change(4, Some((2, b"b")), b"d")),
                (3, Lane::Fleeting, overtaken),
                (5, Lane::Fleeting, change(5, Some((4, b"d")), b"e")),
            ]);
            assert_eq!(heard, b"abde".map(|it| Some(vec![it])));
        }
    }
}
