//! Bytes as their difference from an earlier version, and the reading of a message that may be unsound.
//!
//! Values are written with fields of fixed width and rounded to powers of two, so most of their bytes
//! are zero or as they were. A patch names the rest by a mask for each 8, and another for each 64.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::save::codec;

/// The longest that anything may be once it is patched or unpacked.
pub const BYTES_MAX: usize = 16 << 20;
const BLOCK: usize = 64;
const GROUP: usize = 8;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    codec::encode(value).unwrap_or_default()
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    codec::decode_message(bytes).map_err(|fault| fault.to_string())
}

/// `value` to the nearest of so many `steps` to the unit, which are to be a power of two.
pub fn rounded(value: f64, steps: f64) -> f64 {
    (value * steps).round() / steps + 0.0
}

/// Brings small numbers of either sign to the low bytes.
pub fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)) as u64
}

pub fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}

pub fn put_number(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub fn pack(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    put_number(bytes.len() as u64, &mut packed);
    packed.extend(lz4_flex::compress(bytes));
    packed
}

pub fn unpack(packed: &[u8], bytes_max: usize) -> Result<Vec<u8>, String> {
    let mut reader = Reader(packed);
    // Nothing packs to under a 255th.
    let length = reader.count(bytes_max.min(packed.len() * 255))?;
    lz4_flex::decompress(reader.0, length).map_err(|error| error.to_string())
}

/// Adds to `out` what turns `base` into `new`. When they differ in length, what they end with alike is
/// left out, so an insertion costs only itself.
pub fn put(base: &[u8], new: &[u8], out: &mut Vec<u8>) {
    let is_resized = base.len() != new.len();
    let ends = base.iter().rev().zip(new.iter().rev());
    let tail = ends.take_while(|(a, b)| is_resized && a == b).count();
    let head = &new[..new.len() - tail];
    let (mut body, mut count, mut next) = (Vec::new(), 0, 0);
    for (index, block) in head.chunks(BLOCK).enumerate() {
        let mut old = [0; BLOCK];
        let kept = base.get(index * BLOCK..).unwrap_or_default();
        let length = kept.len().min(block.len());
        old[..length].copy_from_slice(&kept[..length]);
        if *block == old[..block.len()] {
            continue;
        }
        if head.len() > BLOCK {
            put_number((index - next) as u64, &mut body);
        }
        (count, next) = (count + 1, index + 1);
        put_block(&old, block, &mut body);
    }
    put_number(count << 1 | u64::from(is_resized), out);
    if is_resized {
        put_number(head.len() as u64, out);
        put_number(tail as u64, out);
    }
    out.append(&mut body);
}

fn put_block(old: &[u8], block: &[u8], out: &mut Vec<u8>) {
    let groups = out.len();
    out.push(0);
    for (group, (new, old)) in block.chunks(GROUP).zip(old.chunks(GROUP)).enumerate() {
        let changed = || (0..new.len()).filter(|&at| new[at] != old[at]);
        let mask: u8 = changed().map(|at| 1 << at).sum();
        if mask != 0 {
            out[groups] |= 1 << group;
            out.push(mask);
            out.extend(changed().map(|at| new[at]));
        }
    }
}

/// What is left of a message.
pub struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    fn byte(&mut self) -> Result<u8, String> {
        let first = self.0.split_off_first().copied();
        first.ok_or_else(|| "a message ends too soon".to_owned())
    }

    /// A number of up to 63 bits, so that a sum of two cannot overflow.
    pub fn number(&mut self) -> Result<u64, String> {
        let mut number = 0;
        for shift in (0..63).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err("a number is too long".to_owned())
    }

    pub fn count(&mut self, most: usize) -> Result<usize, String> {
        let count = usize::try_from(self.number()?).ok();
        (count.filter(|it| *it <= most)).ok_or_else(|| format!("a count is over {most}"))
    }

    /// What the next patch makes of `base`.
    pub fn patched(&mut self, base: &[u8], bytes_max: usize) -> Result<Vec<u8>, String> {
        let first = self.number()?;
        let (head, tail) = match first & 1 {
            0 => (base.len(), 0),
            _ => (self.count(bytes_max)?, self.count(base.len())?),
        };
        if head + tail > bytes_max {
            return Err(format!("a value is over {bytes_max} bytes"));
        }
        let mut new = base[..head.min(base.len())].to_vec();
        new.resize(head, 0);
        let bits = |mask: u8| (0..GROUP).filter(move |bit| mask >> bit & 1 == 1);
        let mut index = 0;
        // Each round takes a byte or fails.
        for _ in 0..first >> 1 {
            index += if head > BLOCK { self.count(head)? } else { 0 };
            for group in bits(self.byte()?) {
                for at in bits(self.byte()?) {
                    let place = new.get_mut(index * BLOCK + group * GROUP + at);
                    *place.ok_or("a patch reaches past its end")? = self.byte()?;
                }
            }
            index += 1;
        }
        new.extend(&base[base.len() - tail..]);
        Ok(new)
    }
}
