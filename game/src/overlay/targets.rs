//! The markers of ships, worlds and the target.

use farhold_world::sim::Mooring;

use super::{Marker, Pin, Sheet};
use crate::hud::ink;
use crate::sight::{Target, Vessel, foes};
use crate::units;

/// An asteroid or a station is marked within this distance, and a ship that can fly at any.
const NEAR_M: f64 = 15_000.0;
const MARKERS_MAX: usize = 8;

/// Those that are chosen come first, and then the nearest.
pub fn targets(sheet: &Sheet) -> Vec<Marker> {
    let Sheet { subject, game, .. } = *sheet;
    let target = game.hands.target(subject);
    let goal = crate::overlay::pack::goal(sheet);
    let here_m = subject.motion().position_m;
    let locked = subject
        .helm()
        .filter(|it| !it.ship.guns.is_empty())
        .and_then(|it| it.ship.target);
    let is_marked_as_foe = |Vessel { seen, .. }: Vessel| {
        foes::is_foe(seen)
            && (!foes::is_fort(seen) || foes::hunts(seen, subject) || locked == Some(seen.id))
    };
    let mut markers = Vec::new();
    let place = target.filter(|target| matches!(target, Target::Place(..)));
    for each in Target::all(subject).into_iter().chain(place) {
        let Some((motion, radius_m)) = each.locate(subject) else {
            continue;
        };
        let distance_m = (motion.position_m - here_m).norm() - radius_m;
        let chosen = Some(each) == target || Some(each) == goal;
        let shown = match each {
            // Someone on the ground has no use for a world that they have not asked for.
            Target::Body(_) if subject.on_foot.is_some() && !subject.is_in_space() => {
                [game.hands.chosen, goal].contains(&Some(each))
            }
            Target::Body(body) => body != subject.view.body || (chosen && subject.is_in_space()),
            Target::Thing(id) => match subject.view.get(id).and_then(Vessel::of) {
                Some(vessel) if distance_m < foes::LOCK_M && is_marked_as_foe(vessel) => false,
                // Close up, a ship speaks for itself.
                Some(vessel) if vessel.gap_m(&here_m) < 4.0 => false,
                Some(vessel) if vessel.is_flyable() || vessel.ship.mooring == Mooring::Ground => {
                    chosen || subject.on_foot.is_some() || distance_m < NEAR_M
                }
                _ => chosen || (subject.is_in_space() && (200.0..NEAR_M).contains(&distance_m)),
            },
            Target::Place(..) => true,
        };
        if shown {
            // Over a ship and not on it, so that neither hides the other.
            let vessel = match each {
                Target::Thing(id) => subject.view.get(id).and_then(Vessel::of),
                _ => None,
            };
            let lift_m = vessel.map_or(0.0, |vessel| vessel.ship.hull.bounds.1.y * 0.8);
            let marker = Marker {
                title: match units::title(&each.name(subject)) {
                    title if chosen => format!("Target: {title}"),
                    title if vessel.is_some_and(|it| foes::is_foe(it.seen)) => {
                        format!("Hostile: {title}")
                    }
                    title => title,
                },
                at_m: motion.position_m + subject.up() * lift_m,
                away_m: distance_m,
                pin: Pin::Outline(radius_m),
                colour: match chosen {
                    _ if Some(each) == goal => ink::GOOD,
                    true => ink::AMBER,
                    false if vessel.is_some_and(|it| foes::is_foe(it.seen)) => ink::ALARM,
                    false => ink::TEXT,
                },
                // Nobody is led to the outpost who has not asked to be.
                points: chosen || !vessel.is_some_and(|it| foes::is_foe(it.seen)),
            };
            markers.push((chosen, marker));
        }
    }
    markers.sort_by(|a, b| b.0.cmp(&a.0).then(a.1.away_m.total_cmp(&b.1.away_m)));
    let first = markers.into_iter().take(MARKERS_MAX);
    first.map(|(_, marker)| marker).collect()
}
