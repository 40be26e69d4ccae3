//! The file that holds a save or a replay: named parts, each compressed, under checksums that cover
//! every byte. What a part means is its writer's business.
//!
//! | Bytes | Holds |
//! |---|---|
//! | 8 | The magic number, `FARHOLDS` or `FARHOLDR` |
//! | 4, 4, 4 | The format's version, the table's length, and the CRC-32 of all before it |
//! | table | Each part's name after its length in a byte, then its packed size, size and CRC-32 |
//! | 4 | The table's CRC-32 |
//! | parts | Each as one LZ4 block |
//!
//! Numbers are little-endian. The first 20 bytes keep their form in every version, so a flipped bit
//! is never taken for a newer release. No length is believed until its checksum has passed and the
//! file is known to be long enough for it.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use super::{Fault, SaveError};

const VERSION: u32 = 1;
const HEAD_BYTES: usize = 20;
const TABLE_BYTES_MAX: usize = 1 << 16;
/// The most that the parts may hold in all, before they are compressed.
const BYTES_MAX: u64 = 1 << 30;
/// No byte of an LZ4 block stands for more bytes than this.
const RATIO_MAX: u64 = 255;

/// What a container is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A game at one tick.
    Save,
    /// A start, and the intents that followed.
    Replay,
}

impl Kind {
    fn magic(self) -> &'static [u8; 8] {
        match self {
            Self::Save => b"FARHOLDS",
            Self::Replay => b"FARHOLDR",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Save => "save",
            Self::Replay => "replay",
        })
    }
}

/// Named parts of up to 1 GiB in all. They are held compressed, so opening a container to add a
/// part costs little more than a copy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Container {
    kind: Kind,
    parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Part {
    name: String,
    size: u64,
    packed: Vec<u8>,
}

/// One line of the table.
struct Row {
    name: String,
    packed_size: u32,
    size: u32,
    checksum: u32,
}

impl Container {
    /// One with no parts.
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            parts: Vec::new(),
        }
    }

    /// Compresses `bytes` into the part called `name`, in place of any that was there.
    pub fn put(&mut self, name: &str, bytes: &[u8]) {
        self.remove(name);
        self.parts.push(Part {
            name: name.to_owned(),
            size: bytes.len() as u64,
            packed: lz4_flex::block::compress(bytes),
        });
    }

    /// Drops the part called `name`, if there is one.
    pub fn remove(&mut self, name: &str) {
        self.parts.retain(|part| part.name != name);
    }

    /// Each part's name, and its size before compression.
    pub fn sizes(&self) -> impl Iterator<Item = (&str, u64)> {
        self.parts.iter().map(|part| (&*part.name, part.size))
    }

    /// The bytes of a part that may be missing.
    pub fn get(&self, name: &str) -> Result<Option<Vec<u8>>, Fault> {
        let unpack = |part: &Part| {
            let bytes = lz4_flex::block::decompress(&part.packed, part.size as usize).ok();
            (bytes.filter(|bytes| bytes.len() as u64 == part.size))
                .ok_or_else(|| damaged(format_args!("part {name:?} does not unpack")))
        };
        let part = self.parts.iter().find(|part| part.name == name);
        part.map(unpack).transpose()
    }

    /// The bytes of a part that must be there.
    pub fn require(&self, name: &str) -> Result<Vec<u8>, Fault> {
        (self.get(name)?).ok_or_else(|| damaged(format_args!("part {name:?} is missing")))
    }

    /// The bytes of the file. What could not be read back is refused here.
    pub fn encode(&self) -> Result<Vec<u8>, Fault> {
        if self.parts.iter().map(|part| part.size).sum::<u64>() > BYTES_MAX {
            return Err(Fault::TooLarge(BYTES_MAX));
        }
        let crowded = || Fault::Refused("has too many parts, or too long a name for one".into());
        let mut table = Vec::new();
        for Part { name, size, packed } in &self.parts {
            table.push(u8::try_from(name.len()).map_err(|_| crowded())?);
            table.extend(name.as_bytes());
            let numbers = [packed.len() as u32, *size as u32, crc32fast::hash(packed)];
            table.extend(numbers.map(u32::to_le_bytes).as_flattened());
        }
        if table.len() > TABLE_BYTES_MAX {
            return Err(crowded());
        }
        let mut head = self.kind.magic().to_vec();
        head.extend(VERSION.to_le_bytes());
        head.extend((table.len() as u32).to_le_bytes());
        for section in [&mut head, &mut table] {
            section.extend(crc32fast::hash(section).to_le_bytes());
        }
        let parts = self.parts.iter().map(|part| &part.packed[..]);
        let sections: Vec<&[u8]> = [&head[..], &table[..]].into_iter().chain(parts).collect();
        Ok(sections.concat())
    }

    /// Opens the bytes of a file, and checks every one.
    pub fn decode(kind: Kind, bytes: &[u8]) -> Result<Self, Fault> {
        Self::parse(kind, Cursor::new(bytes), bytes.len() as u64, None)
    }

    /// Opens a file, and checks every byte.
    pub fn read(kind: Kind, path: &Path) -> Result<Self, SaveError> {
        Self::open(kind, path, None)
    }

    /// Opens a file for the parts in `names` alone. The others are neither read nor checked, so
    /// this costs the same however large they are.
    pub(crate) fn read_only(kind: Kind, path: &Path, names: &[&str]) -> Result<Self, SaveError> {
        Self::open(kind, path, Some(names))
    }

    fn open(kind: Kind, path: &Path, only: Option<&[&str]>) -> Result<Self, SaveError> {
        let open = || {
            // Opening a pipe would wait for a writer.
            if !fs::metadata(path).map_err(unreadable)?.is_file() {
                return Err(Fault::NotA(kind));
            }
            let file = File::open(path).map_err(unreadable)?;
            let length = file.metadata().map_err(unreadable)?.len();
            Self::parse(kind, file, length, only)
        };
        open().map_err(|fault| fault.in_file(path.display()))
    }

    fn parse(
        kind: Kind,
        mut file: impl Read + Seek,
        length: u64,
        only: Option<&[&str]>,
    ) -> Result<Self, Fault> {
        let mut parts = Vec::new();
        for row in read_table(kind, &mut file, length)? {
            if only.is_some_and(|names| !names.contains(&&*row.name)) {
                (file.seek(SeekFrom::Current(row.packed_size.into()))).map_err(unreadable)?;
                continue;
            }
            let packed = take(&mut file, row.packed_size as usize)?;
            if crc32fast::hash(&packed) != row.checksum {
                let name = row.name;
                return Err(damaged(format_args!("part {name:?} fails its checksum")));
            }
            parts.push(Part {
                name: row.name,
                size: row.size.into(),
                packed,
            });
        }
        Ok(Self { kind, parts })
    }
}

/// Reads all that comes before the parts, and checks that they fill the rest of `length` exactly.
fn read_table(kind: Kind, file: &mut impl Read, length: u64) -> Result<Vec<Row>, Fault> {
    let head = take(file, length.min(HEAD_BYTES as u64) as usize)?;
    if kind == Kind::Save && head.starts_with(Kind::Replay.magic()) {
        return Err(Fault::Refused("is a replay, not a save".to_owned()));
    }
    if !kind.magic().starts_with(&head[..head.len().min(8)]) {
        return Err(Fault::NotA(kind));
    }
    if head.len() < HEAD_BYTES {
        return Err(Fault::CutOff(length));
    }
    let head = checked(&head, "header")?;
    let (version, table_bytes) = (number(head, 8), number(head, 12) as usize);
    if version > VERSION {
        return Err(Fault::Newer(format!("file format {version}")));
    }
    let senseless = || damaged("the table of parts makes no sense");
    if table_bytes > TABLE_BYTES_MAX {
        return Err(senseless());
    }
    let before_parts = (HEAD_BYTES + table_bytes + 4) as u64;
    if length < before_parts {
        return Err(Fault::CutOff(length));
    }
    let table = take(file, table_bytes + 4)?;
    let rows = rows(checked(&table, "table of parts")?).ok_or_else(senseless)?;
    let sum = |of: fn(&Row) -> u32| rows.iter().map(|row| u64::from(of(row))).sum::<u64>();
    if sum(|row| row.size) > BYTES_MAX {
        return Err(Fault::TooLarge(BYTES_MAX));
    }
    match length.checked_sub(before_parts + sum(|row| row.packed_size)) {
        None => Err(Fault::CutOff(length)),
        Some(0) => Ok(rows),
        Some(extra) => Err(damaged(format_args!("{extra} bytes follow its end"))),
    }
}

fn rows(mut table: &[u8]) -> Option<Vec<Row>> {
    let mut rows = Vec::new();
    while let Some(&name_bytes) = table.split_off_first() {
        let name = table.split_off(..usize::from(name_bytes))?;
        let numbers = table.split_off(..12)?;
        let (packed_size, size) = (number(numbers, 0), number(numbers, 4));
        let is_possible = u64::from(size) <= u64::from(packed_size) * RATIO_MAX
            && u64::from(packed_size) <= 2 * u64::from(size) + 32;
        rows.push(is_possible.then_some(Row {
            name: str::from_utf8(name).ok()?.to_owned(),
            packed_size,
            size,
            checksum: number(numbers, 8),
        })?);
    }
    Some(rows)
}

/// A section without the checksum at its end.
fn checked<'a>(section: &'a [u8], what: &str) -> Result<&'a [u8], Fault> {
    let (bytes, checksum) = section.split_at(section.len() - 4);
    match crc32fast::hash(bytes) == number(checksum, 0) {
        true => Ok(bytes),
        false => Err(damaged(format_args!("the {what} fails its checksum"))),
    }
}

fn number(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|index| bytes[at + index]))
}

fn take(file: &mut impl Read, count: usize) -> Result<Vec<u8>, Fault> {
    let mut bytes = vec![0; count];
    file.read_exact(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn damaged(how: impl fmt::Display) -> Fault {
    Fault::Damaged(how.to_string())
}

fn unreadable(error: io::Error) -> Fault {
    Fault::Unreadable(error.to_string())
}
