//! The pages on which a game is hosted or joined, and the list of its players.

use std::net::SocketAddr;

use super::pages::{Deed, Item, item, leave, open, row};
use super::{Command, Departure, Menu, Occasion, Page};
use crate::coop::{Field, Form};

/// Another player, as the menu lists them.
pub struct Mate {
    pub name: String,
    pub present: bool,
    pub barred: bool,
    pub round_trip_s: Option<f64>,
}

/// How a game stands with others.
#[derive(Default)]
pub enum Sharing {
    #[default]
    Not,
    /// With the address that friends are to join.
    Host(SocketAddr, Vec<Mate>),
    /// With the time that a packet takes to the server and back.
    Guest(f64, Vec<Mate>),
}

impl Menu {
    fn field(&self, field: Field) -> Item {
        let form = &self.form;
        let (text, under) = match field {
            Field::Name => (form.name.clone(), "Your name, as the others will see it"),
            Field::Address => (
                form.address.clone(),
                "The host's address, such as 192.168.1.20:7777. None is this computer",
            ),
            Field::Password => (
                "•".repeat(form.password.chars().count()),
                "The game's password, if it is to have one",
            ),
            Field::Port => (form.port.clone(), "The UDP port"),
        };
        row(&text, under, "", Deed::Field(field))
    }

    pub(super) fn coop(&self) -> Vec<Item> {
        let (mates, is_host) = match &self.sharing {
            Sharing::Not => {
                let about = match &self.occasion {
                    Occasion::Title(None) => "Start a game that friends can join",
                    Occasion::Title(_) => "Continue your game, with friends",
                    _ => "Let friends into this game",
                };
                let can_host = self.can_save || matches!(self.occasion, Occasion::Title(_));
                let host = can_host.then(|| open("Host", about, Page::Host));
                let join = open(
                    "Join",
                    "Play in a friend's game, or on a server",
                    Page::Join,
                );
                return host.into_iter().chain([join]).collect();
            }
            Sharing::Host(_, mates) => (mates, true),
            Sharing::Guest(_, mates) => (mates, false),
        };
        let listed = |it: &Mate| {
            let (state, deed) = match (it.barred, it.present, it.round_trip_s) {
                (true, ..) => ("Removed".to_owned(), "Let back in"),
                (_, true, Some(trip_s)) => (format!("Playing, {:.0} ms", trip_s * 1e3), "Remove"),
                (_, true, None) => ("Playing".to_owned(), ""),
                _ => ("Away".to_owned(), "Remove"),
            };
            let (deed, command) = match is_host {
                true => (deed, Command::Bar(it.name.clone(), !it.barred)),
                false => ("", Command::Resume),
            };
            row(&it.name, &state, deed, Deed::Ask(command))
        };
        // The first row is a harmless one, as it is chosen when the page opens.
        let mut items = vec![item("Resume", "", Command::Resume)];
        items.extend(mates.iter().map(listed));
        items.push(match is_host {
            true => item(
                "Stop hosting",
                "The others keep what they have",
                Command::StopHosting,
            ),
            false => leave(
                "Leave the game",
                "You sleep where you are",
                Departure::Title,
            ),
        });
        items
    }

    pub(super) fn host(&self) -> Vec<Item> {
        let (reach, about) = match self.form.is_open {
            true => ("Any computer", "Anyone who can reach this one"),
            false => ("This computer", "Change this for friends elsewhere"),
        };
        vec![
            self.field(Field::Name),
            self.field(Field::Password),
            row("Who can join", about, reach, Deed::Reach),
            self.field(Field::Port),
            item("Start hosting", "", Command::Host(self.form.clone())),
        ]
    }

    pub(super) fn join(&self) -> Vec<Item> {
        let fields = [Field::Name, Field::Address, Field::Password];
        let join = leave("Join the game", "", Departure::Join(self.form.clone()));
        fields
            .map(|it| self.field(it))
            .into_iter()
            .chain([join])
            .collect()
    }

    /// Fills in the page for joining and chooses its last row, where a key that is still held types nothing.
    pub fn offer_again(&mut self, form: Form) {
        self.form = form;
        self.choose(self.join().len() - 1);
    }

    pub(super) fn coop_footnote(&self) -> String {
        match &self.sharing {
            Sharing::Not => String::new(),
            Sharing::Host(address, _) => format!("Friends join at {address}"),
            Sharing::Guest(trip_s, _) => format!("The server is {:.0} ms away", trip_s * 1e3),
        }
    }
}
