//! The client's own part of a save: the toolbar, the view and the switches of the suit. It is JSON
//! with a default for every key, and a game loads as well without it.

use std::collections::BTreeSet;

use farhold_world::save::Container;
use serde::{Deserialize, Serialize};

use super::Game;
use crate::build::Toolbar;
use crate::sight::Target;

/// The version is in the name: a release that changes the meaning of a key starts a new part.
const PART: &str = "client 1";

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Habits {
    toolbar: Toolbar,
    first_person: bool,
    zoom: Option<f64>,
    jetpack: bool,
    dampers_off: bool,
    boots_off: bool,
    light: bool,
    prone: bool,
    target: Option<Target>,
    learnt: BTreeSet<String>,
}

impl Habits {
    pub fn of(save: &Container) -> Self {
        let bytes = save.get(PART).ok().flatten();
        (bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok())).unwrap_or_default()
    }

    pub fn put_on(&self, save: &mut Container) {
        if let Ok(bytes) = serde_json::to_vec(self) {
            save.put(PART, &bytes);
        }
    }
}

impl Game {
    pub fn habits(&self) -> Habits {
        Habits {
            toolbar: self.builder.toolbar(),
            first_person: !self.chase.third_person,
            zoom: Some(self.chase.zoom),
            jetpack: self.hands.jetpack,
            dampers_off: !self.hands.dampers,
            boots_off: !self.hands.boots,
            light: self.hands.light,
            prone: self.hands.prone,
            target: self.hands.chosen,
            learnt: self.practice.learnt(),
        }
    }

    /// Takes up whichever of `habits` make sense in this game.
    pub fn take_up(&mut self, habits: Habits) {
        self.practice.recall(&habits.learnt);
        self.builder.set_toolbar(&habits.toolbar);
        self.chase.third_person = !habits.first_person;
        self.chase.zoom = habits.zoom.unwrap_or(self.chase.zoom);
        // This brings the zoom within its limits.
        self.chase.zoom_in(0.0);
        let known = self.subject().map_or(Vec::new(), |it| Target::all(&it));
        let hands = &mut self.hands;
        (hands.jetpack, hands.light, hands.prone) = (habits.jetpack, habits.light, habits.prone);
        (hands.dampers, hands.boots) = (!habits.dampers_off, !habits.boots_off);
        hands.chosen = habits.target.filter(|target| match *target {
            Target::Place(body, _) => known.contains(&Target::Body(body)),
            other => known.contains(&other),
        });
    }
}
