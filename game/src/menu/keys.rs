//! The page of the menu that lists every key.

use macroquad::color::Color;
use macroquad::math::{Rect, vec2};

use crate::hud::{Align, Face, Pen, ink};
use crate::input::Action::{self, *};
use crate::input::Bindings;

type Column = (&'static str, &'static [(&'static [Action], &'static str)]);

const COLUMNS: [Column; 7] = [
    (
        "ON FOOT",
        &[
            (&[Forward, Left, Back, Right], "Walk"),
            (&[Sprint], "Sprint"),
            (&[Up], "Jump, rise"),
            (&[Down], "Crouch, sink"),
            (&[Prone], "Lie down"),
            (&[Board], "Take a seat, use"),
            (&[Pack], "Pack, make, research"),
            (&[Jetpack], "Jetpack"),
            (&[RollLeft, RollRight], "Roll in space"),
            (&[Assist], "Dampers"),
            (&[Boots], "Magnetic boots"),
            (&[Light], "Light"),
        ],
    ),
    (
        "FLYING",
        &[
            (&[Forward, Left, Back, Right], "Thrust"),
            (&[Up, Down], "Up, down"),
            (&[TurnLeft, TurnRight], "Yaw, or the mouse"),
            (&[TurnUp, TurnDown], "Pitch, or the mouse"),
            (&[RollLeft, RollRight], "Roll"),
            (&[Assist], "Flight assist"),
            (&[Cruise], "Cruise"),
            (&[Match], "Match the target"),
            (&[Prograde, Retrograde], "Prograde, retrograde"),
            (&[Direct], "Direct control"),
            (&[Park, ShipDrill], "Park or dock, drill"),
            (&[Doors, Lamps], "Doors, ship's lights"),
            (&[Board], "Leave the seat"),
        ],
    ),
    (
        "TRAVEL AND VIEW",
        &[
            (&[Go], "Fly to the target"),
            (&[Target], "Next target"),
            (&[Land], "Land here"),
            (&[Orbit], "Go into orbit"),
            (&[Rescue], "Right, call back, go home"),
            (&[WarpDown, WarpUp], "Time warp"),
            (&[WarpOff], "Real time"),
            (&[Map], "Map"),
            (&[TakeOver, Signal], "Chat, mark for others"),
            (&[View], "First or third person"),
            (&[LookAround], "Look around"),
            (&[Hud], "Hide the HUD"),
            (&[Fullscreen], "Full screen"),
            (&[QuickSave, QuickLoad], "Quick save, load"),
        ],
    ),
    (
        "BUILDING",
        &[
            (&[Slot1, Slot9, PutAway], "Toolbar, put away"),
            (&[Blocks, Blueprints], "Blocks, blueprints"),
            (&[Put, Remove], "Place, remove"),
            (&[Sprint], "Drag a plane"),
            (&[Spin], "Spin on the face"),
            (&[YawLeft, YawRight], "Yaw"),
            (&[PitchUp, PitchDown], "Pitch"),
            (&[BankLeft, BankRight], "Roll"),
            (&[Undo, Redo], "Undo, redo"),
            (&[Anchor, CellSize], "Ship or hold, cell size"),
        ],
    ),
    (
        "TOOLS",
        &[
            (&[Paint], "Paint"),
            (&[LastColour, NextColour], "Colour"),
            (&[Pick], "Pick a block"),
            (&[Mirror, MoveMirror], "Mirror, move it"),
            (&[Mark], "Copy a box"),
            (&[Copy, Cut], "Copy, cut a ship"),
            (&[Paste], "Paste"),
            (&[Drill, Welder, Grinder], "Drill, welder, grinder"),
            (&[Scanner], "Scan for ore"),
            (&[Repair], "Repair, in creative"),
            (&[Moor], "On or off stocks"),
        ],
    ),
    (
        "FIGHTING",
        &[
            (&[Weapons], "Draw, put away"),
            (&[Weapon1, Weapon2, Weapon3, Weapon4], "Choose a weapon"),
            (&[Fire], "Attack"),
            (&[Reload], "Reload"),
            (&[Dash], "Dash"),
            (&[Cannons], "A ship's cannons"),
            (&[Missiles], "Its missiles"),
            (&[HoldFire], "Its turrets hold fire"),
            (&[Target], "Lock an enemy"),
        ],
    ),
    (
        "SCENARIOS",
        &[
            (&[Pause], "Pause"),
            (&[Step], "One tick"),
            (&[Slower, Faster], "Slower, faster"),
            (&[Follow], "Follow another"),
            (&[TakeOver], "Take the controls"),
            (&[Restart], "Start again"),
            (&[Figures], "Figures"),
            (&[Sweeps], "Sweeps and crowds"),
        ],
    ),
];

/// How many columns are in the upper row, and how far apart those of each row are.
const UPPER: usize = 3;
const PITCH: [f32; 2] = [350.0, 268.0];
const ROW: f32 = 21.0;

pub(super) fn draw(pen: &Pen, keys: &Bindings) {
    let centre = pen.size / 2.0;
    pen.rounded(
        Rect::new(-2.0, -2.0, pen.size.x + 4.0, pen.size.y + 4.0),
        1.0,
        Color {
            a: 0.86,
            ..ink::PANEL
        },
    );
    let title = ["Keys", "Buttons"][usize::from(keys.names_pad)];
    pen.text(
        title,
        centre - vec2(0.0, 322.0),
        Face::Figure,
        Align::Centre,
        ink::TEXT,
    );
    for (column, (title, rows)) in COLUMNS.into_iter().enumerate() {
        let top = centre
            + match column.checked_sub(UPPER) {
                None => vec2(PITCH[0] * (column as f32 - 1.0) - 30.0, -288.0),
                Some(column) => vec2(PITCH[1] * (column as f32 - 1.5) - 20.0, 38.0),
            };
        pen.text(
            title,
            top + vec2(10.0, 0.0),
            Face::Small,
            Align::Left,
            ink::ACCENT,
        );
        for (row, (actions, meaning)) in rows.iter().enumerate() {
            let (at, caps) = (
                top + vec2(0.0, ROW * (row as f32 + 1.2)),
                keys.caps(actions),
            );
            pen.text(&caps, at, Face::Body, Align::Right, ink::TEXT);
            pen.text(
                meaning,
                at + vec2(10.0, 0.0),
                Face::Body,
                Align::Left,
                ink::TEXT,
            );
        }
    }
    let ways_out = format!("{} Back", keys.cap(Menu));
    pen.text(
        &ways_out,
        centre + vec2(0.0, 308.0),
        Face::Large,
        Align::Centre,
        ink::TEXT,
    );
    let text = "Keys are changed in Settings, under Controls";
    let at = centre + vec2(0.0, 335.0);
    pen.text(text, at, Face::Small, Align::Centre, ink::DIM);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn menu_lists_every_action() {
        let listed: Vec<Action> = COLUMNS
            .iter()
            .flat_map(|column| column.1)
            .flat_map(|row| row.0)
            .copied()
            .collect();
        for action in Action::ALL
            .iter()
            .filter(|action| ![Menu, Help, Quit].contains(action))
            .filter(|action| !Action::SLOTS[1..8].contains(action))
        {
            assert!(listed.contains(action), "{action:?}");
        }
    }
}
