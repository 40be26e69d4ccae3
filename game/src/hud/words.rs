//! Where a line of text may break.

use crate::input::{CAP_END, CAP_START};

const UNITS: [&str; 12] = [
    "m", "km", "m/s", "km/h", "kg", "t", "s", "min", "h", "W", "kW", "°C",
];

/// The pieces of `text` that each stay on one line: a word, a row of keys, a number with its unit, or
/// a name with its count.
pub fn words(text: &str) -> Vec<String> {
    let is_joined = |before: &str, word: &str| {
        let is_unit = UNITS.contains(&word.trim_end_matches(['.', ',', ':', ';', ')']));
        (before.ends_with(CAP_END) && word.starts_with(CAP_START))
            || (before.ends_with(|last: char| last.is_ascii_digit()) && is_unit)
            || word.starts_with('×')
    };
    let mut words: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match words.last_mut() {
            Some(before) if is_joined(before, word) => *before = format!("{before} {word}"),
            _ => words.push(word.to_owned()),
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_units_and_counts_are_not_parted() {
        let keys = format!("{CAP_START}W{CAP_END} {CAP_START}A{CAP_END}.");
        let text = format!("Use {keys} Climb 30 m, 2 more with Fuel ×3");
        let expected = [
            "Use", &keys, "Climb", "30 m,", "2", "more", "with", "Fuel ×3",
        ];
        assert_eq!(words(&text), expected);
    }
}
