//! Blueprints, and the hulls that follow from their blocks.

mod blueprint;
mod builtin;
mod hull;
mod prospect;
mod saving;
mod sbc;

use farhold_world::grid::Blueprint;
use farhold_world::input::{InputError, Source};

/// A blueprint of `strokes`, after the lines of `header`.
fn draw(header: &str, strokes: &str) -> Result<Blueprint, InputError> {
    let text = format!("version = 1\n{header}\nblocks = [\n{strokes}\n]");
    Blueprint::parse(&Source::new("ship.toml", &text))
}
