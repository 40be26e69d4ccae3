//! What a player fills in to host or to join. The name and the address are kept for the next time.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use farhold_net::{Keys, NAME_BYTES_MAX, PORT, Ticket};
use farhold_world::save::{Disk, write_whole};
use serde::{Deserialize, Serialize};

const FILE: &str = "coop.json";
const TEXT_BYTES_MAX: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Name,
    Address,
    Password,
    Port,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    pub name: String,
    pub address: String,
    #[serde(skip)]
    pub password: String,
    pub port: String,
    /// Whether a hosted game lets other machines in. That is asked afresh each time.
    #[serde(skip)]
    pub is_open: bool,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            name: String::new(),
            address: String::new(),
            password: String::new(),
            port: PORT.to_string(),
            is_open: false,
        }
    }
}

impl Form {
    /// As it was last filled in, in the data directory `home`.
    pub fn recall(home: &Path) -> Self {
        let source = farhold_world::input::Source::read(&home.join(FILE)).ok();
        (source.and_then(|it| serde_json::from_str(it.text()).ok())).unwrap_or_default()
    }

    /// Keeps it if it can. Nothing is lost that cannot be typed again.
    pub fn keep(&self, home: &Path, disk: &dyn Disk) {
        let bytes = serde_json::to_vec_pretty(self).unwrap_or_default();
        drop(write_whole(disk, &home.join(FILE), &bytes));
    }

    pub fn text(&mut self, field: Field) -> &mut String {
        match field {
            Field::Name => &mut self.name,
            Field::Address => &mut self.address,
            Field::Password => &mut self.password,
            Field::Port => &mut self.port,
        }
    }

    pub fn write(&mut self, field: Field, letter: char) {
        let (text, most) = match field {
            Field::Name => (&mut self.name, NAME_BYTES_MAX),
            Field::Port => (&mut self.port, 5 * usize::from(letter.is_ascii_digit())),
            _ => (self.text(field), TEXT_BYTES_MAX),
        };
        if text.len() + letter.len_utf8() <= most {
            text.push(letter);
        }
    }

    pub fn ticket(&self, home: &Path) -> Ticket {
        let name = Some(self.name.trim()).filter(|it| !it.is_empty());
        let mut ticket = Ticket::new(name.unwrap_or("Player"), Keys::Folder(home.join("keys")));
        ticket.password.clone_from(&self.password);
        ticket
    }

    /// The server to join. It may wait for the system's resolver.
    pub fn destination(&self) -> Result<SocketAddr, String> {
        farhold_net::resolve(
            Some(self.address.trim())
                .filter(|it| !it.is_empty())
                .unwrap_or("127.0.0.1"),
        )
    }

    /// Where a hosted game is to listen.
    pub fn berth(&self) -> Result<SocketAddr, String> {
        let port = (self.port.parse()).map_err(|_| "the port must be a number up to 65535")?;
        let ip = [Ipv4Addr::LOCALHOST, Ipv4Addr::UNSPECIFIED][usize::from(self.is_open)];
        Ok(SocketAddr::new(ip.into(), port))
    }
}
