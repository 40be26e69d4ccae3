//! The slips of someone who edits a file: a wrong number or word, a line lost or doubled, an end cut off.

use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

const NUMBERS: [&str; 22] = [
    "0",
    "-0.0",
    "-1",
    "1",
    "2",
    "0.5",
    "1e-9",
    "1e-300",
    "5e-324",
    "255",
    "256",
    "1000",
    "65536",
    "1e6",
    "2147483647",
    "-2147483648",
    "4294967296",
    "9223372036854775807",
    "1e30",
    "1e308",
    "inf",
    "nan",
];
const STRAYS: [&str; 14] = [
    "", "\"", "'", "[", "]", "{", "}", ",", "=", "<", "&", "\0", "é🚀", "[]",
];

/// The runs of letters and digits in `text`, with the signs and points of numbers.
fn words(text: &str) -> Vec<Range<usize>> {
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || "_.-".contains(letter);
    let at = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
    let words = text.split(|it| !is_part(it)).filter(|it| !it.is_empty());
    words.map(|it| at(it)..at(it) + it.len()).collect()
}

fn slip(text: &mut String, rng: &mut Pcg64) -> Option<()> {
    let (numbers, names): (Vec<_>, Vec<_>) =
        (words(text).into_iter()).partition(|it| text[it.clone()].parse::<f64>().is_ok());
    let mut lines = Vec::from_iter(text.lines());
    let [line, other] = [(); 2].map(|()| rng.random_range(0..lines.len().max(1)));
    match rng.random_range(0..16) {
        0..8 => text.replace_range(numbers.choose(rng)?.clone(), NUMBERS.choose(rng)?),
        8..11 => {
            let word = text[names.choose(rng)?.clone()].to_owned();
            text.replace_range(names.choose(rng)?.clone(), &word);
        }
        11 => text.replace_range(words(text).choose(rng)?.clone(), STRAYS.choose(rng)?),
        12 => text.truncate(text.floor_char_boundary(rng.random_range(0..=text.len()))),
        13 => {
            lines.insert(other, lines.get(line)?);
            *text = lines.join("\n");
        }
        _ => {
            lines.get(line)?;
            lines.remove(line);
            *text = lines.join("\n");
        }
    }
    Some(())
}

/// `text` after one to three slips.
pub fn spoil(text: &str, rng: &mut Pcg64) -> String {
    let mut text = text.to_owned();
    for _ in 0..[1, 1, 2, 3][rng.random_range(0..4)] {
        slip(&mut text, rng);
    }
    text
}
