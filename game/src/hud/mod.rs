//! The pen with which everything flat is drawn, in one style. It knows nothing of a game in progress.

mod envelope;
mod fit;
mod icons;
mod lens;
mod panel;
mod pen;
mod rows;
mod words;

pub use envelope::{Bars, Overlay, envelope};
pub use fit::Fit;
pub use lens::Lens;
pub use panel::{PANEL_AREA, Stress, faded};
pub use pen::{Align, Face, Pen, ink};
pub use rows::Rows;

/// The gap between a panel and the edge of the window.
pub const MARGIN: f32 = 16.0;
