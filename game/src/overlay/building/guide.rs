//! What a builder may do next, and the keys for it.

use farhold_world::sim::Mooring;

use crate::build::Hand;
use crate::input::Action::{self, *};
use crate::overlay::{Hint, Sheet};
use crate::sight::Vessel;

/// A grid of fewer blocks than this is taken to be someone's first.
const BEGINNING: usize = 6;

fn aimed<'a>(sheet: &Sheet<'a>) -> Option<Vessel<'a>> {
    Vessel::of(sheet.subject.view.get(sheet.game.builder.aimed()?.ship)?)
}

pub fn keys(sheet: &Sheet) -> Vec<Hint> {
    let (builder, mut hints) = (&sheet.game.builder, Vec::new());
    let mut add = |actions: &[Action], meaning: &str| hints.push(sheet.hint(actions, meaning));
    let is_new = builder.ghost.as_ref().is_some_and(|it| it.ship.is_none());
    if builder.hand == Hand::Marker {
        add(&[Put], "Mark a corner");
        add(&[Copy], "Copy the whole ship");
    } else if builder.stroke.is_some() {
        add(&[Sprint], "Hold for a plane");
        add(&[Menu], "Cancel");
        return hints;
    } else {
        add(&[Put], "Place");
        if !is_new && sheet.subject.view.costs {
            add(&[Paint], "Paint");
        } else if !is_new {
            add(&[Remove, Paint], "Remove, paint");
        }
        add(&[Spin], "Spin");
        add(&[YawLeft, YawRight], "Yaw");
        add(&[PitchUp, PitchDown], "Pitch");
        add(&[BankLeft, BankRight], "Roll");
    }
    if is_new {
        add(
            &[Anchor],
            ["Make it a hold", "Make it a ship"][usize::from(builder.anchored)],
        );
        if matches!(builder.hand, Hand::Block(_)) {
            add(&[CellSize], "Cell size");
        }
    } else if let Some(vessel) = aimed(sheet).filter(|_| builder.hand != Hand::Marker) {
        match builder.mirror {
            Some(_) => add(&[Mirror, MoveMirror], "Mirror, move it"),
            None => add(&[Mirror], "Mirror"),
        }
        add(&[Pick], "Pick this block");
        add(&[Mark, Copy], "Copy box, ship");
        add(
            &[Moor],
            if vessel.ship.mooring == Mooring::Free {
                "Put on stocks"
            } else {
                "Let go"
            },
        );
    }
    if builder.clipboard.is_some() && !matches!(builder.hand, Hand::Stamp(_)) {
        add(&[Paste], "Paste");
    }
    add(&[Undo, Redo], "Undo, redo");
    add(&[Blocks, Blueprints], "Blocks, blueprints");
    add(
        &[Jetpack],
        ["Jetpack on", "Jetpack off"][usize::from(sheet.game.hands.jetpack)],
    );
    add(&[Pack], "Pack");
    add(&[PutAway], "Put away");
    hints
}

pub fn advice(sheet: &Sheet) -> Option<String> {
    let (builder, cap) = (&sheet.game.builder, |action| sheet.keys.cap(action));
    let (what, put) = (["ship", "hold"][usize::from(builder.anchored)], cap(Put));
    let is_new = builder.ghost.as_ref().is_some_and(|it| it.ship.is_none());
    let wheel = match builder.aim {
        crate::build::Aim::Air => "The wheel moves it off",
        _ => "The wheel raises it",
    };
    Some(match &builder.hand {
        Hand::Marker => format!("Drag {put} from a block at one corner to a block at the other"),
        Hand::Stamp(_) if is_new => format!("{put} places it as a new {what}.  {wheel}"),
        Hand::Block(_) if is_new => {
            format!(
                "{put} starts a {what} of {} m cells.  {wheel}",
                builder.cell_m
            )
        }
        _ if aimed(sheet)?.grid()?.blocks().len() < BEGINNING => {
            format!(
                "Drag {put} for a line, and add {} to sweep it into a plane",
                cap(Sprint)
            )
        }
        _ => return None,
    })
}
