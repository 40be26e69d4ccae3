//! What each action is called where its key is changed.

use crate::input::Action::{self, *};
use crate::input::Place;

/// In the order of that page. The menu's own key is not on it, so there is always a way back.
pub(super) const TITLES: &[(Action, &str)] = &[
    (Forward, "Forward"),
    (Back, "Backward"),
    (Left, "Left"),
    (Right, "Right"),
    (Up, "Jump, or go up"),
    (Down, "Crouch, or go down"),
    (Sprint, "Sprint"),
    (Prone, "Lie down"),
    (Board, "Use, or take a seat"),
    (Pack, "Pack"),
    (Map, "Map"),
    (Jetpack, "Jetpack"),
    (Boots, "Magnetic boots"),
    (Light, "Light"),
    (View, "First or third person"),
    (LookAround, "Look around"),
    (RollLeft, "Roll left"),
    (RollRight, "Roll right"),
    (TurnLeft, "Turn left"),
    (TurnRight, "Turn right"),
    (TurnUp, "Turn up"),
    (TurnDown, "Turn down"),
    (Drill, "Drill"),
    (Welder, "Welder"),
    (Grinder, "Grinder"),
    (Scanner, "Scan for ore"),
    (Put, "Place a block, or run a tool"),
    (Assist, "Flight assist, or dampers"),
    (Target, "Next target"),
    (Go, "Fly to the target"),
    (Land, "Land here"),
    (Orbit, "Go into orbit"),
    (Cruise, "Cruise"),
    (Match, "Match the target"),
    (Prograde, "Face prograde"),
    (Retrograde, "Face retrograde"),
    (Direct, "Direct control"),
    (Park, "Park or dock"),
    (Doors, "Doors"),
    (Lamps, "The ship's lights"),
    (ShipDrill, "The ship's drill"),
    (Rescue, "Rescue"),
    (Signal, "Mark something for the others"),
    (WarpUp, "More time warp"),
    (WarpDown, "Less time warp"),
    (WarpOff, "No time warp"),
    (Weapons, "Draw a weapon"),
    (Fire, "Attack"),
    (Reload, "Reload"),
    (Dash, "Dash"),
    (Weapon1, "Weapon 1"),
    (Weapon2, "Weapon 2"),
    (Weapon3, "Weapon 3"),
    (Weapon4, "Weapon 4"),
    (Cannons, "Cannons"),
    (Missiles, "Missiles"),
    (HoldFire, "Turrets hold fire"),
    (Slot1, "Toolbar 1"),
    (Slot2, "Toolbar 2"),
    (Slot3, "Toolbar 3"),
    (Slot4, "Toolbar 4"),
    (Slot5, "Toolbar 5"),
    (Slot6, "Toolbar 6"),
    (Slot7, "Toolbar 7"),
    (Slot8, "Toolbar 8"),
    (Slot9, "Toolbar 9"),
    (PutAway, "Put away"),
    (Blocks, "All blocks"),
    (Blueprints, "Blueprints"),
    (Remove, "Remove a block"),
    (Paint, "Paint"),
    (LastColour, "Last colour"),
    (NextColour, "Next colour"),
    (Pick, "Pick a block"),
    (Spin, "Spin a block"),
    (YawLeft, "Yaw a block left"),
    (YawRight, "Yaw a block right"),
    (PitchUp, "Pitch a block up"),
    (PitchDown, "Pitch a block down"),
    (BankLeft, "Roll a block left"),
    (BankRight, "Roll a block right"),
    (Mirror, "Mirror"),
    (MoveMirror, "Move the mirror"),
    (CellSize, "Cell size"),
    (Anchor, "Ship or hold"),
    (Mark, "Copy a box"),
    (Copy, "Copy a ship"),
    (Cut, "Cut a ship"),
    (Paste, "Paste"),
    (Undo, "Undo"),
    (Redo, "Redo"),
    (Repair, "Repair, in creative"),
    (Moor, "On or off stocks"),
    (QuickSave, "Quick save"),
    (QuickLoad, "Quick load"),
    (Pause, "Pause"),
    (Help, "List every key"),
    (Hud, "Hide the HUD"),
    (Fullscreen, "Full screen"),
    (Quit, "Quit"),
    (TakeOver, "Chat, take the controls, or wake again"),
    (Step, "Run one tick"),
    (Faster, "Play a scenario faster"),
    (Slower, "Play a scenario slower"),
    (Follow, "Follow another"),
    (Restart, "Start again, or wake again in co-op"),
    (Figures, "Frame and tick times"),
    (Sweeps, "Sweeps and crowds"),
];

pub fn title_of(action: Action) -> &'static str {
    let found = TITLES.iter().find(|it| it.0 == action);
    found.map_or("The menu", |it| it.1)
}

pub(super) fn place_of(action: Action) -> &'static str {
    match action.place() {
        Place::Anywhere | Place::Body => "",
        Place::Foot | Place::Tools => "On foot",
        Place::Seat => "In a pilot's seat",
        Place::Arms => "With a weapon drawn",
        Place::Viewer => "Watching a scenario",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_action_but_the_menu_can_be_rebound() {
        for action in Action::ALL {
            let rows = TITLES.iter().filter(|it| it.0 == *action).count();
            assert_eq!(rows, usize::from(*action != Menu), "{action:?}");
        }
    }
}
