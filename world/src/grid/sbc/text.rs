//! The bytes of a file as a stream of UTF-8, with a count of the lines that have been read.

use std::io::{self, BufRead, Read};

const CHUNK_BYTES: u64 = 64 << 10;

/// How letters are stored.
#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Latin1,
    Utf16(fn([u8; 2]) -> u16),
}

impl Encoding {
    /// The first bytes are trusted over the XML declaration, which editors leave as it was.
    fn of(head: &[u8]) -> Self {
        let declaration = head.split(|&byte| byte == b'>').next().unwrap_or_default();
        let declaration = String::from_utf8_lossy(declaration).to_lowercase();
        let is_western = ["iso-8859-1", "windows-1252"].map(|name| declaration.contains(name));
        match head {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Self::Utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Self::Utf16(u16::from_be_bytes),
            [b'<', ..] if is_western.contains(&true) => Self::Latin1,
            _ => Self::Utf8,
        }
    }

    /// Adds to `text` the letters at the start of `raw`, and says how many bytes they took.
    fn decode(self, raw: &[u8], text: &mut String) -> usize {
        match self {
            Self::Utf8 => {
                let sound = raw.utf8_chunks().next().map_or("", |chunk| chunk.valid());
                text.push_str(sound);
                sound.len()
            }
            Self::Latin1 => {
                text.extend(raw.iter().copied().map(char::from));
                raw.len()
            }
            Self::Utf16(unit) => char::decode_utf16(raw.as_chunks().0.iter().copied().map(unit))
                .map_while(Result::ok)
                .inspect(|letter| text.push(*letter))
                .map(|letter| 2 * letter.len_utf16())
                .sum(),
        }
    }
}

pub struct Text<R> {
    bytes: io::Take<R>,
    encoding: Option<Encoding>,
    /// What has been read and not yet decoded.
    raw: Vec<u8>,
    text: String,
    used: usize,
    feeds: usize,
    returns: usize,
}

impl<R: Read> Text<R> {
    /// Reading fails after `bytes_max`, since a pipe's length is not known beforehand.
    pub fn new(bytes: R, bytes_max: u64) -> Self {
        Self {
            bytes: bytes.take(bytes_max + 1),
            encoding: None,
            raw: Vec::new(),
            text: String::new(),
            used: 0,
            feeds: 0,
            returns: 0,
        }
    }

    /// The line of the next letter, from 1, whichever way the lines end.
    pub fn line(&self) -> usize {
        self.feeds.max(self.returns) + 1
    }

    fn refill(&mut self) -> io::Result<()> {
        self.text.clear();
        self.used = 0;
        (self.bytes.by_ref().take(CHUNK_BYTES)).read_to_end(&mut self.raw)?;
        if self.bytes.limit() == 0 {
            return Err(io::Error::other(super::too_large()));
        }
        let encoding = *self.encoding.get_or_insert_with(|| Encoding::of(&self.raw));
        // A letter that the chunk cuts in two waits for the next. So does a bad one, to be
        // reported when the count of lines has reached it.
        let taken = encoding.decode(&self.raw, &mut self.text);
        if taken == 0 && !self.raw.is_empty() {
            return Err(io::Error::other("is not UTF-8 or UTF-16 text"));
        }
        self.raw.drain(..taken);
        Ok(())
    }
}

impl<R: Read> BufRead for Text<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.used == self.text.len() {
            self.refill()?;
        }
        Ok(&self.text.as_bytes()[self.used..])
    }

    fn consume(&mut self, count: usize) {
        for &byte in &self.text.as_bytes()[self.used..][..count] {
            self.feeds += usize::from(byte == b'\n');
            self.returns += usize::from(byte == b'\r');
        }
        self.used += count;
    }
}

impl<R: Read> Read for Text<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(out)?;
        self.consume(count);
        Ok(count)
    }
}
