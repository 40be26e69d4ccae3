//! Random numbers that belong to a place, so that any chunk can be made alone and in any order.

/// Mixes `parts` into one number, every bit of which depends on them all.
pub(crate) fn of<const N: usize>(parts: [u64; N]) -> u64 {
    onto(0, parts)
}

/// Goes on from the hash of some first parts, with the rest.
#[inline]
pub(super) fn onto<const N: usize>(first: u64, parts: [u64; N]) -> u64 {
    parts.into_iter().fold(first, |sum: u64, part| {
        let sum = (sum ^ part).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let sum = (sum ^ (sum >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let sum = (sum ^ (sum >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        sum ^ (sum >> 31)
    })
}

/// Cuts a hash into five numbers from 0 to 1.
pub(crate) fn shares(hash: u64) -> [f64; 5] {
    [0, 12, 24, 36, 48].map(|shift| ((hash >> shift) & 0xfff) as f64 / 4096.0)
}
