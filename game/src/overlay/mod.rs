//! Draws everything flat over a game in progress, and decides what the player is told to do next.

mod banners;
mod building;
mod cockpit;
mod company;
mod fighting;
mod figures;
mod gathering;
mod guide;
mod hints;
mod instruments;
mod legend;
mod life;
mod markers;
mod pack;
mod sheet;
mod targets;
mod viewer;

use crate::hud::MARGIN;
pub use banners::banners;
pub use building::Album;
pub use figures::figures;
pub use hints::{Hint, key_list, pad_pointer};
use instruments::attitude;
pub use instruments::instruments;
pub use legend::legend;
use markers::{Marker, Pin};
pub use sheet::Sheet;

/// Draws the HUD over the world. `pointer_free` says that the mouse does not turn the view.
pub fn draw(sheet: &Sheet, pointer_free: bool) {
    let builder = &sheet.game.builder;
    if !sheet.game.watching && life::draw_fallen(sheet) {
        company::draw(sheet);
        return markers::draw(sheet, &company::markers(sheet));
    }
    if builder.has_panel() {
        return building::panel(sheet);
    }
    if sheet.game.pack.is_open() {
        life::strip(sheet);
        return pack::screen(sheet);
    }
    let mut marked = life::markers(sheet);
    marked.extend(fighting::raid::marker(sheet));
    let (hints, advice) = if builder.is_building() {
        fighting::blows(sheet);
        building::draw(sheet);
        (building::keys(sheet), building::advice(sheet))
    } else {
        attitude(sheet);
        marked.extend(fighting::draw(sheet));
        marked.extend(targets::targets(sheet));
        instruments(sheet);
        if let Some(vessel) = sheet.subject.vessel {
            cockpit::draw(sheet, vessel);
        }
        // What is in the hands comes first, and with empty hands how to get about.
        let is_busy = sheet.game.is_armed() || sheet.game.tools.held().is_some();
        let (arms, tools) = (fighting::keys(sheet), gathering::keys(sheet));
        let (moves, others) = guide::keys(sheet);
        (
            match is_busy {
                true => [tools, arms, moves, others].concat(),
                false if sheet.subject.vessel.is_some() => [arms, moves, tools, others].concat(),
                false => [moves, tools, others, arms].concat(),
            },
            fighting::advice(sheet).unwrap_or_else(|| guide::advice(sheet)),
        )
    };
    marked.extend(gathering::draw(sheet));
    if sheet.subject.view.hands.aimed.is_none() && !sheet.game.is_armed() {
        building::aimed(sheet);
    }
    guide::prompt(sheet);
    let top = match sheet.game.viewer {
        true => viewer::draw(sheet) + 8.0,
        false => MARGIN,
    };
    let below = pack::objective(sheet, top);
    pack::feed(sheet, below.unwrap_or(top) + 12.0);
    life::draw(sheet);
    key_list(sheet, &hints::needed(sheet, hints));
    let advice = match sheet.game.watching {
        true => None,
        false if pointer_free => Some("Click to take the mouse".to_owned()),
        false => advice,
    };
    banners(sheet, advice);
    company::draw(sheet);
    marked.extend(company::markers(sheet));
    markers::draw(sheet, &marked);
}
