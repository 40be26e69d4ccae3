//! Numbers, tables and JSON, written out.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

/// To four significant figures, or every whole digit, with no trailing zeros.
pub fn figure(value: f64) -> String {
    if value == 0.0 {
        return "0".to_owned();
    }
    if !(1e-4..1e10).contains(&value.abs()) {
        return format!("{value:.3e}");
    }
    let decimals = (3.0 - value.abs().log10().floor()).max(0.0) as usize;
    let digits = format!("{value:.decimals$}");
    if decimals == 0 {
        return digits;
    }
    digits
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// Such as `1 wheel` or `3 wheels`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn list(items: impl IntoIterator<Item = impl Display>, between: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(between)
}

/// A name from a file, short enough for a title, and with nothing that a terminal would obey or
/// that XML forbids.
pub fn printable(name: &str) -> String {
    let unsafe_letter =
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    name.chars()
        .take(80)
        .map(|letter| if unsafe_letter(letter) { ' ' } else { letter })
        .collect()
}

/// Writes aligned columns under `heads`. A head that starts with `>` aligns to the right, and a
/// column with nothing in it is left out.
pub fn table<const N: usize>(
    out: &mut impl Write,
    heads: [&str; N],
    rows: &[[String; N]],
) -> io::Result<()> {
    let titles = heads.map(|head| head.trim_start_matches('>').to_owned());
    let mut lines = vec![String::new(); rows.len() + 1];
    for column in (0..N).filter(|&column| rows.iter().any(|row| !row[column].is_empty())) {
        let cells = || [&titles].into_iter().chain(rows).map(|row| &row[column]);
        let width = cells().map(|cell| cell.chars().count()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells()) {
            *line += &if heads[column].starts_with('>') {
                format!("{cell:>width$}  ")
            } else {
                format!("{cell:<width$}  ")
            };
        }
    }
    lines
        .iter()
        .try_for_each(|line| writeln!(out, "{}", line.trim_end()))
}

/// Writes `value` as JSON on one line, with no line end.
pub fn json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(serde_json::to_writer(out, value)?)
}
