//! Opens a game to others, and finds the way into theirs.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use farhold_net::{Joining, Player};

use super::Shell;
use super::opening::Home;
use crate::Failure;
use crate::coop::Form;
use crate::input::Action;
use crate::menu::{Command, Departure, Mate, Page, Plan, Sharing};
use crate::play::{Game, Venue};

impl Home {
    /// Waits until the game at the form's address has let the player in.
    pub fn join(&self, form: &Form) -> Result<Game, Failure> {
        let address = form.destination().map_err(Failure::Coop)?;
        let refused = |ending| Failure::Coop(format!("{address}: {ending}"));
        let joining = Joining::to(address, form.ticket(&self.folder), self.content()?);
        let (mut joining, mut last) = (joining.map_err(refused)?, Instant::now());
        loop {
            std::thread::sleep(Duration::from_millis(8));
            let seconds = std::mem::replace(&mut last, Instant::now()).elapsed();
            if let Some(client) = joining.poll(seconds.as_secs_f64()).map_err(refused)? {
                form.keep(&self.folder, &*self.disk);
                let mut game = self.housed(Game::joined(client));
                game.form = Some(form.clone());
                return Ok(game);
            }
        }
    }
}

/// The address that others reach `bound` at. Asking the system for a route sends nothing.
fn outward(bound: SocketAddr) -> SocketAddr {
    let routed = || {
        let socket = UdpSocket::bind((bound.ip(), 0))?;
        socket.connect(("192.0.2.1", bound.port()))?;
        socket.local_addr()
    };
    let found = bound
        .ip()
        .is_unspecified()
        .then(routed)
        .and_then(Result::ok);
    found.map_or(bound, |it| SocketAddr::new(it.ip(), bound.port()))
}

impl Shell {
    /// Hosts the game that is being played. From the title screen, it first opens one.
    pub(super) fn host(&mut self, form: Form) {
        if self.game.is_none() {
            let departure = match self.home.newest_first().is_empty() {
                true => Departure::New(Plan::default()),
                false => Departure::Continue,
            };
            self.depart(departure, true);
            self.invitation = Some(form);
        } else if let Err(why) = form.berth().and_then(|address| self.listen(address, &form)) {
            self.obey(Command::Open(Page::Host));
            self.menu().form = form;
            self.menu().warn("The game cannot be hosted", why);
        } else {
            self.menu = None;
        }
    }

    pub(super) fn listen(&mut self, address: SocketAddr, form: &Form) -> Result<(), String> {
        let game = self.game.as_mut().ok_or("there is no game")?;
        game.host(address, &form.ticket(&self.home.folder))?;
        form.keep(&self.home.folder, &*self.home.disk);
        game.form = Some(form.clone());
        let bound = game.venue.server().and_then(|it| it.address());
        self.berth = bound.map(outward);
        let (address, key) = (
            self.berth.unwrap_or(address),
            self.settings.bindings.cap(Action::TakeOver),
        );
        game.tell(format!("Friends can join at {address}. {key} Chat"));
        Ok(())
    }

    pub(super) fn bar(&mut self, name: &str, is_barred: bool) {
        let server = self.game.as_mut().and_then(|it| it.venue.server());
        let outcome = server.map(|it| {
            if is_barred {
                it.remove(name)
            } else {
                it.allow(name)
            }
        });
        if let Some(Err(why)) = outcome {
            self.menu().warn("That cannot be done", why);
        }
    }

    /// Keeps the menu's list of players up to date, and goes to the title screen if the line has ended.
    pub(super) fn tend_company(&mut self) {
        if let Some(ending) = self.game.as_mut().and_then(|it| it.parting.take()) {
            eprintln!("farhold: out of the game: {ending}");
            let form = self.game.as_mut().and_then(|it| it.form.take());
            self.show_title();
            self.obey(Command::Open(Page::Join));
            form.into_iter().for_each(|it| self.menu().offer_again(it));
            let text = crate::units::sentence(&format!("{ending}."));
            self.menu().warn("You are out of the game", text);
        }
        if let Some((menu, game)) = self.menu.as_mut().zip(self.game.as_ref()) {
            let server = match &game.venue {
                Venue::Host(_, server) => Some(server),
                _ => None,
            };
            let mate = |it: &Player| Mate {
                name: it.name.clone(),
                present: it.present,
                barred: server.is_some_and(|server| server.is_barred(it.who)),
                round_trip_s: server.and_then(|server| server.round_trip_s(it.who)),
            };
            let mates = game.others().map(mate).collect();
            menu.sharing = match (&game.venue, self.berth) {
                (Venue::Host(..), Some(address)) => Sharing::Host(address, mates),
                (Venue::Guest(client), _) => Sharing::Guest(client.round_trip_s(), mates),
                _ => Sharing::Not,
            };
        }
    }
}
