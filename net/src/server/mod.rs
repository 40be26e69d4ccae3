//! Lets players into a game. The game itself stays its owner's, who ticks it through here.

mod door;
mod guest;
mod port;
#[cfg(test)]
mod tests;
mod votes;

use std::collections::BTreeMap;
use std::io;
use std::net::SocketAddr;

use farhold_world::cosmos::Cosmos;
use farhold_world::scenario::Run;
use farhold_world::sim::mirror::{CENSUS_TICKS, Census, Feed, Lane};
use farhold_world::sim::{EntityId, Intent, Order, Session, World};
use rayon::prelude::*;
use renet::{ClientId, RenetServer, ServerEvent};

use crate::company::{Company, Player, Remark};
use crate::link::Link;
use crate::roster::Roster;
use crate::talk::{self, Cause, Down, Ending, Up};
use crate::wire::{self, TALK};
use guest::{Guest, Standing};
use port::Port;

/// The most players that a server can be told to take at once.
pub const PLAYERS_MAX: usize = 128;
/// Room for those who are asking to join, or are being told why not.
const SPARE_LINES: usize = 32;
/// The list of players is sent at most once in this many ticks.
const NEWS_TICKS: u64 = 10 * CENSUS_TICKS;

/// Whom a server lets in.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Terms {
    /// With an empty one, anyone may join.
    pub password: String,
    /// How many may play at once, up to [`PLAYERS_MAX`].
    pub players_max: usize,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            password: String::new(),
            players_max: 32,
        }
    }
}

/// The lines to a game's players. Dropping it tells them that the game has closed.
pub struct Server {
    /// Whom it lets in from now on.
    pub terms: Terms,
    port: Port,
    lines: RenetServer,
    guests: BTreeMap<ClientId, Guest>,
    /// The character that is played at this machine.
    host: Option<EntityId>,
    roster: Roster,
    company: Company,
    census: Census,
    /// The server's own, for the next tick.
    orders: Vec<Intent>,
    /// The time warp that all have agreed on.
    warp: u32,
    steps: u64,
    /// Whether the list of players has changed since it was sent.
    has_news: bool,
    wants_save: bool,
}

impl Server {
    /// Serves `run` on a UDP port. Every character on the `roster` sleeps until its player joins.
    pub fn listen(address: SocketAddr, run: &Run, roster: Roster) -> io::Result<Self> {
        let port = Port::bind(address, PLAYERS_MAX + SPARE_LINES)?;
        Ok(Self::new(port, run, roster))
    }

    /// The same, within this process.
    pub fn over(link: &Link, run: &Run, roster: Roster) -> Self {
        Self::new(Port::Local(link.clone()), run, roster)
    }

    fn new(port: Port, run: &Run, mut roster: Roster) -> Self {
        let wants_save = roster.game.is_none();
        let drawn = || u64::from_le_bytes(renet_netcode::generate_random_bytes());
        roster.game.get_or_insert_with(drawn);
        let mut orders = roster.departures(None);
        orders.retain(|it| run.world().pack(it.who).is_some());
        let mut server = Self {
            terms: Terms::default(),
            port,
            lines: RenetServer::new(wire::config()),
            guests: BTreeMap::new(),
            host: None,
            roster,
            company: Company::default(),
            census: Census::default(),
            orders,
            warp: run.world().warp(),
            steps: 0,
            has_news: false,
            wants_save,
        };
        server.list_players();
        server
    }

    /// Where it listens, unless that is on a [`Link`].
    pub fn address(&self) -> Option<SocketAddr> {
        match self.port {
            Port::Udp(_, address) => Some(address),
            Port::Local(_) => None,
        }
    }

    /// What has to be saved with the game.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Whether the roster has changed since this was last asked.
    pub fn take_wish_to_save(&mut self) -> bool {
        std::mem::take(&mut self.wants_save)
    }

    /// The players.
    pub fn company(&self) -> &Company {
        &self.company
    }

    /// The same, to take their lines from.
    pub fn company_mut(&mut self) -> &mut Company {
        &mut self.company
    }

    /// The time that a packet takes to the player of `who` and back, if they are on a line.
    pub fn round_trip_s(&self, who: EntityId) -> Option<f64> {
        Some(self.lines.rtt(self.line_of(who)?))
    }

    /// Passes on a remark of the host's, or with no host of the server's own.
    pub fn remark(&mut self, remark: Remark, cosmos: &Cosmos) {
        self.pass_on(self.host, remark, cosmos);
    }

    /// Runs one tick of `run` with every player's intents and the host's `own`, and is to be called 60
    /// times a second. While nobody is playing, the game stands still.
    pub fn tick(&mut self, run: &mut Run, own: &[Intent]) {
        self.receive(run);
        self.steps += 1;
        let mut intents = std::mem::take(&mut self.orders);
        let is_wanted = self.present().next().is_some();
        if is_wanted || !intents.is_empty() || !own.is_empty() {
            intents.extend_from_slice(own);
            let first = intents.len();
            for guest in self.guests.values_mut() {
                if let Standing::Playing(_, feed) = &mut guest.standing {
                    feed.intend(run.world(), &self.census, &mut intents);
                }
            }
            let is_owners = |it: &mut Intent| matches!(it.order, Order::Difficulty(_));
            intents.extract_if(first.., is_owners).for_each(drop);
            self.count_votes(&mut intents, run.world());
            run.advance(&intents);
        }
        let has_guests = self.guests.values().any(|it| it.who().is_some());
        match has_guests {
            true => self.census.hear(run.world()),
            false => self.census = Census::default(),
        }
        if self.steps.is_multiple_of(CENSUS_TICKS) {
            if has_guests {
                self.publish(run.world());
            }
            self.port.send(&mut self.lines);
        }
    }

    fn receive(&mut self, run: &mut Run) {
        self.port.receive(&mut self.lines);
        while let Some(event) = self.lines.get_event() {
            match event {
                ServerEvent::ClientConnected { client_id } => {
                    (self.guests).insert(client_id, Guest::new(Standing::Knocking));
                    self.tell(client_id, &Down::Hello(self.roster.game.unwrap_or(0)));
                }
                ServerEvent::ClientDisconnected { client_id, .. } => self.see_off(client_id, None),
            }
        }
        for id in Vec::from_iter(self.guests.keys().copied()) {
            if let Err(ending) = self.read(id, run) {
                self.end(id, ending);
            }
            if self.guests.get_mut(&id).is_some_and(Guest::age) {
                self.lines.disconnect(id);
            }
        }
    }

    fn read(&mut self, id: ClientId, run: &mut Run) -> Result<(), Ending> {
        while let Some(bytes) = self.lines.receive_message(id, TALK)
            && let Some(guest) = self.guests.get_mut(&id)
        {
            if matches!(guest.standing, Standing::Parting) || !guest.remarks.spend() {
                continue;
            }
            match (talk::read(&bytes)?, guest.who()) {
                (Up::Join(request), None) => self.admit(id, request, run)?,
                (Up::Remark(remark), Some(who)) => self.pass_on(Some(who), remark, run.cosmos()),
                _ => return Err(Ending::new(Cause::Nonsense, "a message came out of turn")),
            }
        }
        (self.guests.get_mut(&id)).map_or(Ok(()), |it| it.read(id, &mut self.lines, run.world()))
    }

    /// Takes a census, and sends each player their part of it.
    fn publish(&mut self, world: &World) {
        type Mail = Result<Vec<(Lane, Vec<u8>)>, String>;
        self.census.take(world);
        let guests = self.guests.iter_mut();
        let feeds: Vec<(ClientId, &mut Feed)> = guests
            .filter_map(|(id, guest)| match &mut guest.standing {
                Standing::Playing(_, feed) => Some((*id, &mut **feed)),
                _ => None,
            })
            .collect();
        let write = |(id, feed): (ClientId, &mut Feed)| (id, feed.send(world, &self.census));
        let written: Vec<(ClientId, Mail)> = feeds.into_par_iter().map(write).collect();
        for (id, mail) in written {
            match mail {
                Ok(mail) => (mail.into_iter())
                    .for_each(|(lane, it)| self.lines.send_message(id, wire::channel(lane), it)),
                Err(why) => self.end(id, Ending::new(Cause::Line, why)),
            }
        }
        if self.steps.is_multiple_of(NEWS_TICKS) && std::mem::take(&mut self.has_news) {
            self.tell_all(&Down::Players(self.company.players.clone()));
        }
    }

    fn pass_on(&mut self, from: Option<EntityId>, remark: Remark, cosmos: &Cosmos) {
        let mut players = self.company.players.iter_mut();
        match (remark, players.find(|it| Some(it.who) == from)) {
            (Remark::Say(text), _) if text.trim().is_empty() => {}
            (Remark::Say(text), player) => {
                let name = player.map(|it| it.name.clone());
                self.announce(name.as_deref(), &text);
            }
            (Remark::Mark(beacon), Some(player)) => {
                (player.beacon, self.has_news) = (beacon.filter(|it| it.is_in(cosmos)), true);
            }
            (Remark::Mark(_), None) => {}
        }
    }

    fn present(&self) -> impl Iterator<Item = EntityId> {
        (self.host.into_iter()).chain(self.guests.values().filter_map(Guest::who))
    }

    fn line_of(&self, who: EntityId) -> Option<ClientId> {
        Some(*self.guests.iter().find(|it| it.1.who() == Some(who))?.0)
    }

    fn name_of(&self, who: EntityId) -> &str {
        self.roster.name_of(who).unwrap_or("Someone")
    }

    /// Lists the players anew. Those who are still here keep their markers and their votes.
    fn list_players(&mut self) {
        let listed = self.roster.members.iter().map(|member| {
            let present = self.present().any(|it| it == member.who);
            let mut before = self.company.players.iter();
            let kept = before.find(|it| it.who == member.who && present);
            Player {
                who: member.who,
                name: member.name.clone(),
                present,
                beacon: kept.and_then(|it| it.beacon),
                warp: kept.map_or(1, |it| it.warp),
            }
        });
        (self.company.players, self.has_news) = (listed.collect(), true);
    }

    fn announce(&mut self, from: Option<&str>, text: &str) {
        let line = self.company.hear(from, text);
        self.tell_all(&Down::Line(line));
    }

    fn tell(&mut self, id: ClientId, message: &Down) {
        self.lines.send_message(id, TALK, talk::write(message));
    }

    fn tell_all(&mut self, message: &Down) {
        let bytes = renet::Bytes::from(talk::write(message));
        for (&id, _) in self.guests.iter().filter(|it| it.1.who().is_some()) {
            self.lines.send_message(id, TALK, bytes.clone());
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let ending = Ending::new(Cause::Closed, "the server has closed the game");
        self.tell_all(&Down::Ended(ending));
        self.port.close(&mut self.lines);
    }
}
