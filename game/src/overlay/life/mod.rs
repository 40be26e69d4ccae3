//! Draws the player's own life: gauges and warnings, being down or dead, and calls for a rescue.

mod calls;
mod fallen;
mod gauges;
mod marks;
mod veil;

use super::Sheet;
pub use fallen::draw_fallen;
pub use gauges::strip;
pub use marks::markers;

/// Draws everything for someone who is up.
pub fn draw(sheet: &Sheet) {
    let flash = sheet.game.care.flash as f32;
    if flash > 0.0 {
        veil::veil(veil::BLOOD, 0.8 * flash, 0.0);
    }
    if let Some(life) = sheet.subject.view.life.as_ref().filter(|it| it.survival) {
        gauges::draw(sheet, life);
    }
    calls::draw(sheet);
}
