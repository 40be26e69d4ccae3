//! What the HUD says of gathering, beside the crosshair and the markers.

mod crosshair;
mod markers;

use farhold_world::sim::{DepositId, Drilling, SystemsSeen, Tool};
use macroquad::color::Color;

use super::{Hint, Marker, Sheet};
use crate::hud::ink;
use crate::input::Action;
use crate::play::Game;
use crate::tools::kind_of;

/// `colour`, pale enough to be read against the world.
pub(super) fn legible(colour: [u8; 3]) -> Color {
    let [red, green, blue] = colour.map(|part| 0.5 + 0.5 * f32::from(part) / 255.0);
    Color::new(red, green, blue, 1.0)
}

/// Draws the outlines and the crosshair, and returns what is to be marked.
pub fn draw(sheet: &Sheet) -> Vec<Marker> {
    let marked = markers::draw(sheet);
    if !sheet.game.watching && !sheet.game.is_armed() {
        crosshair::draw(sheet);
    }
    marked
}

/// The keys that apply now.
pub fn keys(sheet: &Sheet) -> Vec<Hint> {
    let Sheet { game, subject, .. } = *sheet;
    if game.watching || game.builder.is_building() || game.is_armed() {
        return Vec::new();
    }
    let work = game.tools.held().map(|tool| match tool {
        Tool::Drill => "Hold to drill",
        Tool::Welder => "Hold to repair",
        _ => "Hold to take apart",
    });
    let systems = subject.helm().map(|helm| &helm.ship.systems);
    let switch = systems.filter(|it| !it.drill_heads_m.is_empty()).map(|it| {
        let words = ["Start the drill", "Stop the drill"][usize::from(it.drilling.is_on())];
        sheet.hint(&[Action::ShipDrill], words)
    });
    let tools = [Action::Drill, Action::Welder, Action::Grinder];
    let hints = [
        work.map(|words| sheet.hint(&[Action::Put], words)),
        (subject.view.hands.free).then(|| sheet.hint(&tools, "Drill, welder, grinder")),
        switch,
        Some(sheet.hint(&[Action::Scanner], "Scan for ore")),
    ];
    hints.into_iter().flatten().collect()
}

/// The line of the cockpit's panel for a ship's drills, if it has any.
pub fn drill_state(game: &Game, systems: &SystemsSeen) -> Option<(String, Color)> {
    let name =
        |id: DepositId| kind_of(game.session().content(), id).map(|it| it.0.title.to_lowercase());
    systems.drill_heads_m.first()?;
    Some(match systems.drilling {
        Drilling::Cutting(id) => {
            let left = game
                .views
                .now
                .taken
                .left(&game.session().deposits().get(id)?);
            (format!("cutting {}, {left} left", name(id)?), ink::GOOD)
        }
        Drilling::TooHard(id) => (format!("{} is too hard", name(id)?), ink::ALARM),
        Drilling::Full => ("stopped: no room for ore".to_owned(), ink::ALARM),
        Drilling::NoPower => ("stopped: no power".to_owned(), ink::ALARM),
        Drilling::Off => ("off".to_owned(), ink::TEXT),
        _ => ("running, no ore in reach".to_owned(), ink::AMBER),
    })
}
