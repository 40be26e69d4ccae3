//! Where a game runs: here, with or without guests, or on a server.

use farhold_net::{Client, Company, Remark, Roster, Server};
use farhold_world::scenario::Run;
use farhold_world::sim::{Intent, Session};

pub enum Venue {
    /// With whoever has joined it before, who sleep meanwhile.
    Alone(Box<Run>, Roster),
    Host(Box<Run>, Box<Server>),
    Guest(Box<Client>),
}

impl Venue {
    pub fn session(&self) -> &dyn Session {
        match self {
            Self::Alone(run, _) | Self::Host(run, _) => &**run,
            Self::Guest(client) => client.mirror(),
        }
    }

    /// The game itself, if it runs here.
    pub fn run(&self) -> Option<&Run> {
        match self {
            Self::Alone(run, _) | Self::Host(run, _) => Some(run),
            Self::Guest(_) => None,
        }
    }

    pub fn run_mut(&mut self) -> Option<&mut Run> {
        match self {
            Self::Alone(run, _) | Self::Host(run, _) => Some(run),
            Self::Guest(_) => None,
        }
    }

    pub fn roster(&self) -> Option<&Roster> {
        match self {
            Self::Alone(_, roster) => Some(roster),
            Self::Host(_, server) => Some(server.roster()),
            Self::Guest(_) => None,
        }
    }

    pub fn server(&mut self) -> Option<&mut Server> {
        match self {
            Self::Host(_, server) => Some(server),
            _ => None,
        }
    }

    /// The players, if others can be in the game.
    pub fn company(&self) -> Option<&Company> {
        match self {
            Self::Alone(..) => None,
            Self::Host(_, server) => Some(server.company()),
            Self::Guest(client) => Some(client.company()),
        }
    }

    pub fn company_mut(&mut self) -> Option<&mut Company> {
        match self {
            Self::Alone(..) => None,
            Self::Host(_, server) => Some(server.company_mut()),
            Self::Guest(client) => Some(client.company_mut()),
        }
    }

    pub fn advance(&mut self, intents: &[Intent]) {
        match self {
            Self::Alone(run, _) => run.advance(intents),
            Self::Host(run, server) => server.tick(run, intents),
            Self::Guest(client) => client.advance(intents),
        }
    }

    pub fn remark(&mut self, remark: Remark) {
        match self {
            Self::Alone(..) => {}
            Self::Host(run, server) => server.remark(remark, run.cosmos()),
            Self::Guest(client) => client.remark(remark),
        }
    }
}
