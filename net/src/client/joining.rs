//! The way into a game: asking to join, and waiting until there is something to see.

use std::net::SocketAddr;

use farhold_world::content::Content;
use farhold_world::sim::mirror::Mirror;

use super::Client;
use super::plug::Plug;
use crate::keys::Keys;
use crate::link::Link;
use crate::talk::{Cause, Down, Edition, Ending, Request, Up};

/// How long a server has to answer at all, and then to send what the player sits in.
const ANSWER_S: f64 = 6.0;
const WORLD_S: f64 = 300.0;

/// Who asks to join.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ticket {
    /// What the others are to call them.
    pub name: String,
    /// The server's, if it has one.
    pub password: String,
    /// What shows that the name is theirs.
    pub keys: Keys,
}

impl Ticket {
    /// One with no password.
    pub fn new(name: &str, keys: Keys) -> Self {
        Self {
            name: name.to_owned(),
            password: String::new(),
            keys,
        }
    }
}

enum Phase {
    /// With whether the server has answered.
    Asking(Box<Plug>, bool),
    Watching(Box<Client>),
    Over,
}

/// A player on their way in.
pub struct Joining {
    phase: Phase,
    ticket: Ticket,
    content: Content,
    waited_s: f64,
}

impl Joining {
    /// Sets out for the server at `address`, with the tables that this player's mods make.
    pub fn to(address: SocketAddr, ticket: Ticket, content: Content) -> Result<Self, Ending> {
        Ok(Self::by(Plug::to(address)?, ticket, content))
    }

    /// The same, for a server within this process.
    pub fn over(link: &Link, ticket: Ticket, content: Content) -> Self {
        Self::by(Plug::over(link), ticket, content)
    }

    fn by(plug: Plug, ticket: Ticket, content: Content) -> Self {
        Self {
            phase: Phase::Asking(Box::new(plug), false),
            ticket,
            content,
            waited_s: 0.0,
        }
    }

    /// Lets `seconds` pass, and gives the client once it has a view. After that or an error it is spent.
    pub fn poll(&mut self, seconds: f64) -> Result<Option<Client>, Ending> {
        self.waited_s += seconds.min(1.0);
        let gone = |why: &str| Err(Ending::new(Cause::Line, why));
        self.phase = match std::mem::replace(&mut self.phase, Phase::Over) {
            Phase::Over => return gone("joining is over"),
            Phase::Asking(_, false) if self.waited_s > ANSWER_S => {
                return gone("no server answers at that address");
            }
            _ if self.waited_s > WORLD_S => return gone("the world has not come"),
            Phase::Asking(plug, is_answered) => self.ask(plug, is_answered, seconds)?,
            Phase::Watching(mut client) => {
                let due = client.poll(seconds)?;
                (0..due).for_each(|_| client.advance(&[]));
                client.flush();
                if client.mirror().is_ready() {
                    return Ok(Some(*client));
                }
                Phase::Watching(client)
            }
        };
        Ok(None)
    }

    fn ask(
        &self,
        mut plug: Box<Plug>,
        mut is_answered: bool,
        seconds: f64,
    ) -> Result<Phase, Ending> {
        let line = plug.receive(seconds);
        while let Some(message) = plug.hear()? {
            match message {
                Down::Hello(game) if !std::mem::replace(&mut is_answered, true) => {
                    let key = self.ticket.keys.key(game, &self.ticket.name);
                    plug.say(&Up::Join(Request {
                        edition: Edition::of(&self.content),
                        name: crate::company::clean_name(&self.ticket.name),
                        password: self.ticket.password.clone(),
                        key: key.map_err(|why| Ending::new(Cause::Name, why))?,
                    }));
                }
                Down::Welcome(greeting) => {
                    let mirror = Mirror::new(&greeting, self.content.clone());
                    let mirror = mirror.map_err(|why| Ending::new(Cause::Nonsense, why))?;
                    return Ok(Phase::Watching(Box::new(Client::new(*plug, mirror))));
                }
                _ => {}
            }
        }
        line?;
        plug.send();
        Ok(Phase::Asking(plug, is_answered))
    }
}
