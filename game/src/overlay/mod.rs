//! Lays out what each feature draws over the world, and decides what the player is told to do next.

mod banners;
mod cockpit;
mod guide;
mod targets;
mod viewer;

use crate::build::hud as building;
use crate::hud::{MARGIN, Sheet, attitude, hints, instruments, key_list, markers};
use crate::{coop, fight, life, pack, tools};
pub use banners::banners;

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
        attitude(sheet);
        marked.extend(fight::hud::draw(sheet));
        marked.extend(targets::targets(sheet));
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
