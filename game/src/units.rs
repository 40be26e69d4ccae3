//! Numbers as the HUD writes them: with as many digits as can be read at a glance.

use farhold_world::content::{Content, Inventory, Stack};

/// With one decimal while that still matters, and never as "-0.0".
fn brief(value: f64) -> String {
    match value.abs() {
        size if size < 0.05 => "0.0".to_owned(),
        size if size < 99.95 => format!("{value:.1}"),
        _ => format!("{value:.0}"),
    }
}

pub fn distance(metres: f64) -> String {
    match metres.abs() < 9_999.5 {
        true => format!("{} m", brief(metres)),
        false => format!("{} km", brief(metres / 1e3)),
    }
}

pub fn speed(mps: f64) -> String {
    format!("{} m/s", brief(mps))
}

pub fn acceleration(mps2: f64) -> String {
    brief(mps2)
}

pub fn mass(kg: f64) -> String {
    match kg {
        ..9_999.5 => format!("{kg:.0} kg"),
        _ => format!("{} t", brief(kg / 1e3)),
    }
}

pub fn power(watts: f64) -> String {
    format!("{} kW", brief(watts / 1e3))
}

/// A number of items, in at most five letters.
pub fn tally(count: u32) -> String {
    match count {
        ..10_000 => count.to_string(),
        10_000..10_000_000 => format!("{}k", count / 1_000),
        _ => format!("{}M", count / 1_000_000),
    }
}

/// As "1 block" or "12 blocks".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// As "Plate ×4, Wire ×2", which needs no item's plural.
pub fn goods(content: &Content, goods: &Inventory) -> String {
    let part = |it: Stack| format!("{} ×{}", content.title(&it.item), it.count);
    goods.iter().map(part).collect::<Vec<_>>().join(", ")
}

pub fn duration(seconds: f64) -> String {
    match seconds.max(0.0).round() as u64 {
        whole @ ..60 => format!("{whole} s"),
        whole @ ..3_600 => format!("{} min {:02} s", whole / 60, whole % 60),
        whole => format!("{} h {:02} min", whole / 3_600, whole / 60 % 60),
    }
}

/// A name at the start of a sentence or alone: "the moon" as "Moon".
pub fn title(name: &str) -> String {
    sentence(
        &name
            .trim_start_matches("the ")
            .chars()
            .take(40)
            .collect::<String>(),
    )
}

/// The same text with a capital.
pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}
