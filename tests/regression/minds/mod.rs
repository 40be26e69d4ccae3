//! The rules under "Minds", and whole games against the outpost.

mod animals;
mod commander;
mod raids;

use farhold_world::sim::{Event, News};

use crate::combat::*;

fn news(events: &[Event]) -> Vec<News> {
    let each = events.iter().filter_map(|event| match event {
        Event::Outpost(news) => Some(*news),
        _ => None,
    });
    each.collect()
}
