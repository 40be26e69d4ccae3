//! What a game does otherwise when there are others in it.

use std::net::SocketAddr;

use farhold_net::{Client, Player, Remark, Roster, Server, Ticket};
use farhold_world::sim::{EntityId, Look, Order, View};

use super::{Game, Tape, Venue};
use crate::coop;
use crate::input::{Action, Typed};

impl Game {
    /// Plays the game that `client` has joined.
    pub fn joined(client: Client) -> Self {
        let who = client.mirror().who();
        let mut game = Self::at(Venue::Guest(Box::new(client)), who, Tape::Elsewhere);
        game.follow(who);
        game
    }

    /// Lets others in, or says why it cannot.
    pub fn host(&mut self, address: SocketAddr, ticket: &Ticket) -> Result<(), String> {
        let (Venue::Alone(run, roster), false) = (&self.venue, self.viewer) else {
            return Err("only a game of your own can be hosted".to_owned());
        };
        let mut server = Server::listen(address, run, roster.clone())
            .map_err(|error| format!("cannot listen on {address}: {error}"))?;
        server.terms.password.clone_from(&ticket.password);
        server.host(run, &ticket.name, &ticket.keys)?;
        (self.venue, self.clock.paused) = (Venue::Host(run.clone(), Box::new(server)), false);
        Ok(())
    }

    /// Sends every guest away, and plays on.
    pub fn stop_hosting(&mut self) {
        if let Venue::Host(run, server) = &self.venue {
            self.venue = Venue::Alone(run.clone(), server.roster().clone());
            self.take_roster(self.venue.roster().cloned().unwrap_or_default());
        }
    }

    /// Notes whose the other characters of a game that is played alone are, and puts them to sleep.
    pub fn take_roster(&mut self, taken: Roster) {
        if let Venue::Alone(run, roster) = &mut self.venue {
            self.errands = taken.departures(Some(self.who));
            self.errands.retain(|it| run.world().pack(it.who).is_some());
            *roster = taken;
        }
    }

    /// Whether others can be in it, so that it goes on behind a menu.
    pub fn is_shared(&self) -> bool {
        self.venue.company().is_some()
    }

    /// Everyone else who has a character in a shared game.
    pub fn others(&self) -> impl Iterator<Item = &Player> {
        let all = self.venue.company().map_or(&[][..], |it| it.players());
        all.iter().filter(|it| it.who != self.who)
    }

    /// The player's own line in the list of a shared game.
    pub fn own_entry(&self) -> Option<&Player> {
        let mut all = self.venue.company()?.players().iter();
        all.find(|it| it.who == self.who)
    }

    /// The key that gives up or wakes again. In company the usual one is for chat.
    pub fn last_resort(&self) -> Action {
        [Action::TakeOver, Action::Restart][usize::from(self.is_shared())]
    }

    /// Gives a frame's keystrokes to the line of chat that is open.
    pub fn write_chat(&mut self, typed: &[Typed]) {
        if let Some(text) = self.chat.write(typed) {
            self.venue.remark(Remark::Say(text));
        }
    }

    /// Carries out a press if company gives it another meaning, and says whether it does.
    pub(super) fn press_in_company(&mut self, action: Action) -> bool {
        match action {
            Action::Signal if !self.is_shared() => self.tell("A marker is for other players"),
            _ if !self.is_shared() || self.has_panel() => return false,
            Action::TakeOver => self.chat.open(),
            Action::Pause => self.tell("A game with others in it does not pause"),
            Action::Signal => {
                let beacon = self
                    .subject()
                    .and_then(|it| coop::aim(&it, &self.chase.pose));
                self.tell(match beacon {
                    Some(_) => "Marked for everyone. Mark the sky to take it away",
                    None => "You have no marker now",
                });
                self.venue.remark(Remark::Mark(beacon));
            }
            Action::WarpUp => {
                let own = self.own_entry().map_or(1, |it| it.warp);
                match self.others().map(|it| it.warp).max().filter(|it| *it > own) {
                    Some(theirs) => self.hands.queued.push(Order::Warp(theirs)),
                    None => self.hands.change_warp(action, own),
                }
            }
            Action::WarpDown => {
                let own = self.own_entry().map_or(1, |it| it.warp);
                self.hands.change_warp(action, own);
            }
            _ => return false,
        }
        true
    }

    /// The ticks that are due in a frame of `seconds`. A guest keeps to the server's time.
    pub(super) fn due(&mut self, seconds: f64) -> u32 {
        let Venue::Guest(client) = &mut self.venue else {
            return self.clock.advance(seconds);
        };
        let due = client.poll(seconds);
        self.clock.follow(client.fraction());
        due.map_err(|it| self.parting = Some(it)).unwrap_or(0)
    }

    /// Ends a frame of `seconds`: sends its orders, and takes up what has been said.
    pub(super) fn keep_company(&mut self, seconds: f64) {
        match &mut self.venue {
            Venue::Guest(client) => client.flush(),
            Venue::Host(_, server) => self.wants_save |= server.take_wish_to_save(),
            Venue::Alone(..) => {}
        }
        self.chat.age(seconds);
        while let Some(line) = self.venue.company_mut().and_then(|it| it.take_line()) {
            self.chat.hear(line);
        }
    }
}

impl Venue {
    /// Fills `view` as `who` sees the world, with each character called what its player is.
    pub(super) fn look(&self, who: EntityId, view: &mut View) {
        self.session().view(who, view);
        let people = view.things.iter_mut();
        for seen in people.filter(|it| matches!(it.look, Look::Character(_))) {
            let name = match self.company() {
                Some(company) => (company.players().iter())
                    .find(|it| it.who == seen.id)
                    .map(|it| &*it.name),
                None => self.roster().and_then(|it| it.name_of(seen.id)),
            };
            seen.name = name.map(Into::into).or(seen.name.take());
        }
    }
}
