//! Everything that is drawn flat over the world, in one style.

mod cockpit;
mod figures;
mod guide;
mod instruments;
mod lens;
mod markers;
mod menu;
mod pen;
pub mod units;
mod viewer;

pub use figures::figures;
pub use guide::{banners, key_list};
pub use instruments::instruments;
pub use lens::Lens;
pub use menu::menu;
pub use pen::{Align, Face, Pen, ink};

use crate::input::Bindings;
use crate::play::{Game, Subject};

/// The gap between a panel and the edge of the window.
pub const MARGIN: f32 = 16.0;

/// What one frame's HUD is drawn with, and about.
pub struct Sheet<'a> {
    pub pen: &'a Pen,
    pub lens: Lens,
    pub keys: &'a Bindings,
    pub game: &'a Game,
    pub subject: &'a Subject<'a>,
}

/// Draws the HUD over the world. `pointer_free` says that the mouse does not turn the view.
pub fn draw(sheet: &Sheet, pointer_free: bool) {
    instruments::attitude(sheet);
    markers::draw(sheet);
    instruments(sheet);
    if let Some(vessel) = sheet.subject.vessel {
        cockpit::draw(sheet, vessel);
    }
    key_list(sheet, &guide::keys(sheet));
    let advice = match sheet.game.watching {
        true => None,
        false if pointer_free => Some("Click to take the mouse".to_owned()),
        false => guide::advice(sheet),
    };
    banners(sheet, advice);
    if sheet.game.viewer {
        viewer::draw(sheet);
    }
}
