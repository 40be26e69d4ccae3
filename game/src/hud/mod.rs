//! The pen, the panels and the instruments with which everything flat is drawn, in one style.

mod envelope;
mod figures;
mod fit;
pub mod hints;
mod icons;
mod instruments;
mod lens;
pub mod markers;
mod panel;
mod pen;
mod rows;
mod words;

pub use envelope::{Bars, Overlay, envelope};
pub use figures::figures;
pub use fit::Fit;
pub use hints::{Hint, key_list, pad_pointer};
pub use instruments::{attitude, instruments};
pub use lens::Lens;
pub use markers::{Marker, Pin};
pub use panel::{PANEL_AREA, Stress, faded};
pub use pen::{Align, Face, Pen, ink};
pub use rows::Rows;

use crate::build::hud::Album;
use crate::demos::Demo;
use crate::input::Bindings;
use crate::play::{Game, Subject};
use crate::settings::Hints;

/// The gap between a panel and the edge of the window.
pub const MARGIN: f32 = 16.0;

/// What one frame's HUD is drawn with, and about.
pub struct Sheet<'a> {
    pub pen: &'a Pen,
    pub album: &'a Album,
    pub lens: Lens,
    pub keys: &'a Bindings,
    pub hints: Hints,
    pub demo: Option<&'a Demo>,
    pub game: &'a Game,
    pub subject: &'a Subject<'a>,
}
