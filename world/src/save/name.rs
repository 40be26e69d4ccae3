//! Names that people type, for saves, ships, characters and blueprints, and the files named after
//! them. Limits are in bytes, since that is what file systems and packets count.

use unicode_segmentation::UnicodeSegmentation;

/// The most bytes in a name that a player types.
pub const NAME_BYTES_MAX: usize = 64;

/// As much of `text` as fits in `bytes_max` without splitting what a reader sees as one character.
/// Control characters and the spaces at each end are dropped.
pub fn cut_name(text: &str, bytes_max: usize) -> String {
    let mut name = String::new();
    for letter in text.chars().filter(|&letter| !is_hidden(letter)) {
        if !(name.is_empty() && letter.is_whitespace()) {
            name.push(letter);
        }
        // Whether a grapheme ends at the limit depends only on the letter after it.
        if name.len() > bytes_max {
            let last = name.grapheme_indices(true).next_back();
            name.truncate(last.map_or(0, |(start, _)| start));
            break;
        }
    }
    name.truncate(name.trim_end().len());
    name
}

/// Whether a letter would break a line, or reorder the text round the name.
fn is_hidden(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(letter, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// The name of a file for something called `name`, less its extension. Whatever any system could
/// take for a path, an option or a device is replaced, so two names may give one stem.
pub fn file_stem(name: &str) -> String {
    let is_safe = |letter: char| match letter.is_ascii() {
        true => letter.is_ascii_alphanumeric() || " -_()'+,".contains(letter),
        false => !letter.is_whitespace(),
    };
    let name = cut_name(name, NAME_BYTES_MAX);
    let letters = name.chars().map(|it| if is_safe(it) { it } else { '_' });
    let mut stem: String = letters.collect();
    if stem.starts_with('-') {
        stem.replace_range(..1, "_");
    }
    let upper = stem.to_uppercase();
    let is_port = (upper.strip_prefix("COM").or(upper.strip_prefix("LPT")))
        .is_some_and(|rest| rest.chars().count() == 1 && rest.chars().all(char::is_numeric));
    if is_port || ["", "CON", "PRN", "AUX", "NUL"].contains(&upper.as_str()) {
        stem.push('_');
    }
    stem
}
