//! What the player is told of a tick's events.

use farhold_world::grid::Shape;
use farhold_world::sim::{EntityId, Event};

use super::NOTICE_S;
use crate::fight::raids;
use crate::sight::{Subject, Target, Vessel};
use crate::units;

/// Another ship's losses are news within this distance.
const WITNESS_M: f64 = 150.0;

/// What one ship has lost of late. A crash takes many ticks, and is told as one.
#[derive(Default)]
pub struct Losses {
    ship: Option<EntityId>,
    until_s: f64,
    blocks: usize,
    engines: usize,
    pieces: usize,
    /// Whether the player was sitting in it, and is no longer.
    thrown: bool,
}

impl Losses {
    /// The news in `events`, for a subject as it was `before` them and is `after`.
    pub fn hear(&mut self, events: &[Event], before: &Subject, after: &Subject) -> Option<String> {
        let dead = |it: &Subject| Some(it.vessel?.ship.dead.iter().filter(|dead| **dead).count());
        let has_failed = dead(before).is_some_and(|was| dead(after) > Some(was));
        let mut news = (has_failed && before.view.time_s >= self.until_s)
            .then(|| "An engine is out of order".to_owned());
        for event in events {
            let (Event::Destroyed { ship, .. } | Event::Split { ship, .. }) = *event else {
                news = plain(event, before).or(news);
                continue;
            };
            let (now_s, at_m) = (before.view.time_s, before.seen.motion.position_m);
            let vessel = before.view.get(ship).and_then(Vessel::of);
            let own = before.ride().map(|it| it.seen.id);
            let is_near = |it: Vessel| it.seen.name.is_some() && it.gap_m(&at_m) < WITNESS_M;
            let is_telling = now_s < self.until_s;
            // Nothing takes the place of the player's own ship.
            if own != Some(ship)
                && (!vessel.is_some_and(is_near) || (is_telling && self.ship != Some(ship)))
            {
                continue;
            }
            if self.ship != Some(ship) || !is_telling {
                *self = Self::default();
            }
            (self.ship, self.until_s) = (Some(ship), now_s + NOTICE_S);
            match event {
                Event::Destroyed { block, .. } => {
                    self.blocks += 1;
                    self.engines += usize::from(block.kind.shape() == Shape::Thruster);
                    self.thrown |= before.seat.is_some() && after.seat.is_none();
                }
                _ => self.pieces += 1,
            }
            news = Some(self.text(&Target::Thing(ship).name(before)));
        }
        news
    }

    fn text(&self, name: &str) -> String {
        let engines = match self.engines {
            0 => String::new(),
            count => format!(", with {}", units::count(count, "engine")),
        };
        let parts = [
            (self.blocks > 0)
                .then(|| format!("lost {}{engines}", units::count(self.blocks, "block"))),
            (self.pieces > 0).then(|| format!("{} broke off", units::count(self.pieces, "piece"))),
            self.thrown.then(|| "your seat is gone".to_owned()),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        format!("{}: {}", units::title(name), parts.join("; "))
    }
}

fn plain(event: &Event, subject: &Subject) -> Option<String> {
    match event {
        Event::Docked { ship, other } => {
            let own = subject.ride()?.seen.id;
            let (_, mate) = [(ship, other), (other, ship)]
                .into_iter()
                .find(|it| *it.0 == own)?;
            Some(format!(
                "Docked with {}",
                Target::Thing(*mate).name(subject)
            ))
        }
        Event::Refused { why, .. } => Some(format!("Cannot do that: {why}")),
        Event::WarpEnded { why } => Some(format!("Time warp ended: {why}")),
        Event::Fault { cause } => Some(format!("Fault: {cause}")),
        _ => raids::news(event, subject),
    }
}
