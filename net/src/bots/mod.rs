//! Scripted players, who join a server as anyone would and report how their lines fared.

mod script;

use farhold_world::sim::Intent;
use rayon::prelude::*;
use serde::Serialize;

use crate::client::{Client, Joining, Ticket};
use crate::keys::Keys;
use crate::talk::{Cause, Ending};
pub use script::Deeds;
use script::Script;

/// A bot whose name is taken tries this many others.
const NAMES_MAX: usize = 8;
/// Corrections count from this long after joining, when the client has found its pace.
const SETTLING_S: f64 = 2.0;

type Door<'a> = dyn Fn(Ticket) -> Result<Joining, Ending> + Sync + 'a;

/// One scripted player.
pub struct Bot {
    script: Script,
    /// Its place in the troop, and how many names it has tried.
    number: (usize, usize),
    joining: Option<Joining>,
    client: Option<Client>,
    ending: Option<Ending>,
    played_s: f64,
    received_bytes: f64,
    corrections_m: Vec<f64>,
}

impl Bot {
    /// Its client, while it is playing.
    pub fn client(&self) -> Option<&Client> {
        self.client.as_ref()
    }

    fn play(&mut self, seconds: f64, door: &Door, count: usize) -> Result<(), Ending> {
        let Some(client) = &mut self.client else {
            return self.join(seconds, door, count);
        };
        let before_bytes = client.received_bytes();
        for _ in 0..client.poll(seconds)? {
            let (who, orders) = (client.mirror().who(), self.script.orders(client.mirror()));
            client.advance(&Vec::from_iter(
                orders.into_iter().map(|order| Intent { who, order }),
            ));
            let correction_m = client.mirror().correction_m();
            (self.corrections_m).extend(correction_m.filter(|_| self.played_s > SETTLING_S));
        }
        client.flush();
        while client.company_mut().take_line().is_some() {}
        self.played_s += seconds;
        self.received_bytes += client.received_bytes() - before_bytes;
        Ok(())
    }

    fn join(&mut self, seconds: f64, door: &Door, count: usize) -> Result<(), Ending> {
        let joining = match &mut self.joining {
            Some(joining) => joining,
            None => {
                let name = format!("Bot {}", 1 + self.number.0 + count * self.number.1);
                (self.joining).insert(door(Ticket::new(&name, Keys::Given("bot".to_owned())))?)
            }
        };
        match joining.poll(seconds) {
            Err(ending) if ending.cause == Cause::Name && self.number.1 < NAMES_MAX => {
                (self.joining, self.number.1) = (None, self.number.1 + 1);
            }
            outcome => self.client = outcome?,
        }
        Ok(())
    }
}

/// How a [`Troop`] has fared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TroopReport {
    /// How many got into the game.
    pub joined: usize,
    /// How many of those lost their line.
    pub dropped: usize,
    /// The mean of what the server sent to each one a second, with all headers.
    pub kbit_per_client: f64,
    /// The same for the one who was sent most.
    pub kbit_max: f64,
    /// How far a snapshot moved a player's own foreseen place, in metres, at the 99th percentile.
    pub correction_p99: f64,
    /// The largest such move.
    pub correction_max: f64,
    /// How many snapshots that is of.
    pub corrections: usize,
    /// What they did between them.
    #[serde(flatten)]
    pub deeds: Deeds,
    /// Each reason why one could not join or stay.
    pub endings: Vec<String>,
}

/// Scripted players. Of every four, one fights, one builds, one flies and one only walks.
pub struct Troop<'a> {
    door: Box<Door<'a>>,
    bots: Vec<Bot>,
}

impl<'a> Troop<'a> {
    /// So many bots, each of which sets out through `door`.
    pub fn new(count: usize, door: impl Fn(Ticket) -> Result<Joining, Ending> + Sync + 'a) -> Self {
        let bot = |number: usize| Bot {
            script: Script::new(number),
            number: (number, 0),
            joining: None,
            client: None,
            ending: None,
            played_s: 0.0,
            received_bytes: 0.0,
            corrections_m: Vec::new(),
        };
        Self {
            door: Box::new(door),
            bots: (0..count).map(bot).collect(),
        }
    }

    /// Each of them.
    pub fn bots(&self) -> &[Bot] {
        &self.bots
    }

    /// Whether any is still on its way in.
    pub fn is_joining(&self) -> bool {
        (self.bots.iter()).any(|it| it.client.is_none() && it.ending.is_none())
    }

    /// Plays a frame that took `seconds`, and says whether any is left.
    pub fn play(&mut self, seconds: f64) -> bool {
        let (door, count) = (&*self.door, self.bots.len());
        let play = |bot: &mut Bot| {
            if bot.ending.is_none()
                && let Err(ending) = bot.play(seconds, door, count)
            {
                (bot.joining, bot.client, bot.ending) = (None, None, Some(ending));
            }
        };
        // They knock in turn, so that who is who does not depend on the threads.
        match self.is_joining() {
            true => self.bots.iter_mut().for_each(play),
            false => self.bots.par_iter_mut().for_each(play),
        }
        self.bots.iter().any(|it| it.ending.is_none())
    }

    /// How they have fared so far.
    pub fn report(&self) -> TroopReport {
        let joined = Vec::from_iter(self.bots.iter().filter(|it| it.played_s > 0.0));
        let kbit = |it: &&Bot| it.received_bytes * 8e-3 / it.played_s;
        let mut moves_m = Vec::from_iter(joined.iter().flat_map(|it| &it.corrections_m).copied());
        moves_m.sort_by(f64::total_cmp);
        let mut deeds = Deeds::default();
        joined.iter().for_each(|it| deeds.add(&it.script.deeds));
        let endings = self.bots.iter().filter_map(|it| it.ending.as_ref());
        let endings = std::collections::BTreeSet::from_iter(endings.map(Ending::to_string));
        TroopReport {
            joined: joined.len(),
            dropped: joined.iter().filter(|it| it.ending.is_some()).count(),
            kbit_per_client: joined.iter().map(kbit).fold(0.0, |a, b| a + b)
                / joined.len().max(1) as f64,
            kbit_max: joined.iter().map(kbit).fold(0.0, f64::max),
            correction_p99: moves_m
                .get(moves_m.len() * 99 / 100)
                .copied()
                .unwrap_or(0.0),
            correction_max: moves_m.last().copied().unwrap_or(0.0),
            corrections: moves_m.len(),
            deeds,
            endings: endings.into_iter().collect(),
        }
    }
}
