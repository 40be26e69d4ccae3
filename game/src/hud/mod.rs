//! Everything that is drawn flat over the world, in one style.

mod cockpit;
mod envelope;
mod figures;
mod fit;
mod guide;
mod hints;
mod icons;
mod instruments;
mod lens;
mod markers;
mod panel;
mod pen;
mod rows;
pub mod units;
mod viewer;
mod words;

pub use envelope::{Bars, Overlay, envelope};
pub use figures::figures;
pub use fit::Fit;
pub use guide::banners;
pub use hints::{Hint, key_list, pad_pointer};
pub use instruments::instruments;
pub use lens::Lens;
pub use markers::{Marker, Pin};
pub use panel::{PANEL_AREA, Stress, faded};
pub use pen::{Align, Face, Pen, ink};
pub use rows::Rows;

use crate::build::hud::{self as building, Album};
use crate::coop;
use crate::fight;
use crate::input::Bindings;
use crate::keep::Demo;
use crate::life;
use crate::pack;
use crate::play::{Game, Subject};
use crate::settings::Hints;
use crate::tools;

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

/// Draws the HUD over the world. `pointer_free` says that the mouse does not turn the view.
pub fn draw(sheet: &Sheet, pointer_free: bool) {
    let builder = &sheet.game.builder;
    if !sheet.game.watching && life::draw_fallen(sheet) {
        coop::draw(sheet);
        return markers::draw(sheet, &coop::markers(sheet));
    }
    if builder.has_panel() {
        return building::panel(sheet);
    }
    if sheet.game.pack.is_open() {
        life::strip(sheet);
        return pack::hud::screen(sheet);
    }
    let mut marked = life::markers(sheet);
    marked.extend(fight::raids::marker(sheet));
    let (hints, advice) = if builder.is_building() {
        fight::hud::blows(sheet);
        building::draw(sheet);
        (building::keys(sheet), building::advice(sheet))
    } else {
        instruments::attitude(sheet);
        marked.extend(fight::hud::draw(sheet));
        marked.extend(markers::targets(sheet));
        instruments(sheet);
        if let Some(vessel) = sheet.subject.vessel {
            cockpit::draw(sheet, vessel);
        }
        // What is in the hands comes first, and with empty hands how to get about.
        let is_busy = sheet.game.is_armed() || sheet.game.tools.held().is_some();
        let (arms, tools) = (fight::hud::keys(sheet), tools::hud::keys(sheet));
        let (moves, others) = guide::keys(sheet);
        (
            match is_busy {
                true => [tools, arms, moves, others].concat(),
                false if sheet.subject.vessel.is_some() => [arms, moves, tools, others].concat(),
                false => [moves, tools, others, arms].concat(),
            },
            fight::hud::advice(sheet).unwrap_or_else(|| guide::advice(sheet)),
        )
    };
    marked.extend(tools::hud::draw(sheet));
    if sheet.subject.view.hands.aimed.is_none() && !sheet.game.is_armed() {
        building::aimed(sheet);
    }
    guide::prompt(sheet);
    let top = match sheet.game.viewer {
        true => viewer::draw(sheet) + 8.0,
        false => MARGIN,
    };
    let below = pack::hud::objective(sheet, top);
    pack::hud::feed(sheet, below.unwrap_or(top) + 12.0);
    life::draw(sheet);
    key_list(sheet, &hints::needed(sheet, hints));
    let advice = match sheet.game.watching {
        true => None,
        false if pointer_free => Some("Click to take the mouse".to_owned()),
        false => advice,
    };
    banners(sheet, advice);
    coop::draw(sheet);
    marked.extend(coop::markers(sheet));
    markers::draw(sheet, &marked);
}
