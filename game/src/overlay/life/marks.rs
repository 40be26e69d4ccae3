//! Markers on what the player has left behind, and on where the air gets out.

use farhold_world::grid::Block;
use farhold_world::sim::{Look, Seen, Shelter};

use crate::hud::ink;
use crate::life::advice::in_vacuum;
use crate::overlay::{Marker, Sheet};
use crate::sight::Vessel;

/// Of each kind, only so many are marked.
const MARKS_MAX: usize = 3;
/// A hole is marked from this near its ship.
const HOLE_M: f64 = 10.0;

pub fn markers(sheet: &Sheet) -> Vec<Marker> {
    let view = sheet.subject.view;
    let own = Some(sheet.subject.seen.id);
    let is_corpse = |seen: &&Seen| matches!(&seen.look, Look::Pile(pile) if pile.owner == own);
    let corpses = view.things.iter().rev().filter(is_corpse).take(MARKS_MAX);
    let caches = view.call.caches.iter().rev().filter_map(|id| view.get(*id));
    let left = (corpses.map(|seen| ("Your pack", seen)))
        .chain(caches.take(MARKS_MAX).map(|seen| ("Your cargo", seen)))
        .map(|(title, seen)| Marker::new(sheet, title, seen.motion.position_m, ink::ACCENT));
    leaks(sheet).into_iter().chain(left).collect()
}

/// The holes and the open doors, where there is no air outside to make up for them.
fn leaks(sheet: &Sheet) -> Vec<Marker> {
    let (subject, here_m) = (sheet.subject, sheet.subject.seen.motion.position_m);
    let life = subject.view.life.as_ref();
    let Some(life) = life.filter(|it| it.survival && (it.climate.air < 1.0 || in_vacuum(subject)))
    else {
        return Vec::new();
    };
    let mark = |title: &str, vessel: Vessel, block: &Block| {
        let at = vessel.at(block.cells.metres(vessel.grid()?.cell_m()).0);
        Some(Marker::new(sheet, title, at.position_m, ink::ALARM))
    };
    let mut marks = Vec::new();
    if life.climate.shelter == Shelter::Leaking && !life.holed {
        for vessel in subject.ships().filter(|it| it.gap_m(&here_m) == 0.0) {
            let open = vessel.ship.systems.doors.iter().filter(|door| door.open);
            marks.extend(open.filter_map(|door| mark("Open door", vessel, &door.block)));
        }
        marks.sort_by(|a, b| a.away_m.total_cmp(&b.away_m));
        marks.truncate(MARKS_MAX);
    }
    marks.extend(
        sheet
            .game
            .care
            .holes
            .open
            .iter()
            .filter_map(|(ship, block)| {
                let vessel = Vessel::of(subject.view.get(*ship)?)?;
                mark("Hole", vessel, block).filter(|_| vessel.gap_m(&here_m) < HOLE_M)
            }),
    );
    marks
}
