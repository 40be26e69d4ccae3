//! A client's end of the connection.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use farhold_world::sim::mirror::Lane;
use renet::{ClientId, RenetClient};
use renet_netcode::{
    ClientAuthentication, NetcodeClientTransport, NetcodeDisconnectReason, NetcodeTransportError,
};

use crate::link::Link;
use crate::talk::{self, Cause, Down, Ending, Up};
use crate::wire::{self, ENVELOPE_BYTES, PROTOCOL, SILENCE_S, TALK};

/// What a token is dated. A server counts from nought, and so never finds it expired.
const TOKEN_DATE: Duration = Duration::from_secs(1 << 40);
/// About what renet puts before a message.
const HEADER_BYTES: usize = 12;

enum Way {
    Udp(Box<NetcodeClientTransport>),
    Local(Link, ClientId),
}

pub struct Plug {
    pub line: RenetClient,
    way: Way,
    /// All that the server has sent, with its headers.
    pub down_bytes: f64,
    silent_s: f64,
}

impl Plug {
    pub fn to(server_addr: SocketAddr) -> Result<Self, Ending> {
        let own: IpAddr = match server_addr.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let authentication = ClientAuthentication::Unsecure {
            protocol_id: PROTOCOL,
            client_id: u64::from_le_bytes(renet_netcode::generate_random_bytes()),
            server_addr,
            user_data: None,
        };
        let failed = |cause: String| Ending::new(Cause::Line, format!("no socket: {cause}"));
        let socket = UdpSocket::bind((own, 0)).map_err(|it| failed(it.to_string()))?;
        let transport = NetcodeClientTransport::new(TOKEN_DATE, authentication, socket);
        let transport = transport.map_err(|it| failed(it.to_string()))?;
        Ok(Self::new(Way::Udp(Box::new(transport))))
    }

    pub fn over(link: &Link) -> Self {
        Self::new(Way::Local(link.clone(), link.plug()))
    }

    fn new(way: Way) -> Self {
        Self {
            line: RenetClient::new(wire::config()),
            way,
            down_bytes: 0.0,
            silent_s: 0.0,
        }
    }

    /// Lets `seconds` pass, and takes what has come. If the line has failed, that can still be read.
    pub fn receive(&mut self, seconds: f64) -> Result<(), Ending> {
        // After a stall of our own, the server's packets are waiting and it has not been silent.
        let passed = Duration::from_secs_f64(seconds.clamp(0.0, 1.0));
        self.line.update(passed);
        self.silent_s += passed.as_secs_f64();
        let mut why = (self.silent_s > SILENCE_S).then_some("the server has stopped answering");
        let is_sound = wire::survives(|| match &mut self.way {
            Way::Local(link, id) => match link.deliver(*id, &mut self.line) {
                Some(bytes) => self.down_bytes = bytes as f64,
                None => why = Some("the server has ended the connection"),
            },
            Way::Udp(transport) => {
                let failure = transport.update(passed, &mut self.line).err();
                why = failure.and_then(|it| words_for(&it, transport)).or(why);
            }
        });
        let is_sound = is_sound && (why.is_some() || !self.line.is_disconnected());
        let why = why.or((!is_sound).then_some("the connection has broken down"));
        why.map_or(Ok(()), |why| Err(Ending::new(Cause::Line, why)))
    }

    pub fn take(&mut self, channel: u8) -> Option<renet::Bytes> {
        let bytes = self.line.receive_message(channel)?;
        self.silent_s = 0.0;
        if matches!(self.way, Way::Udp(_)) {
            // The transport counts nothing. At worst each message has a datagram of its own, and a
            // snapshot has an acknowledgement beside it.
            let datagrams = 1 + usize::from(channel == wire::channel(Lane::Fleeting));
            self.down_bytes += (bytes.len() + datagrams * (ENVELOPE_BYTES + HEADER_BYTES)) as f64;
        }
        Some(bytes)
    }

    /// The next message of talk. One that ends the line is its error.
    pub fn hear(&mut self) -> Result<Option<Down>, Ending> {
        match self.take(TALK).map(|it| talk::read(&it)).transpose()? {
            Some(Down::Ended(Ending { cause, why })) => {
                let why = farhold_world::save::cut_name(&why, crate::CHAT_BYTES_MAX);
                Err(Ending::new(cause, why))
            }
            other => Ok(other),
        }
    }

    /// Queues a message, unless too much is waiting already.
    pub fn post(&mut self, channel: u8, bytes: Vec<u8>) -> bool {
        let fits = self.line.can_send_message(channel, bytes.len());
        if fits {
            self.line.send_message(channel, bytes);
        }
        fits
    }

    pub fn say(&mut self, message: &Up) {
        self.post(TALK, talk::write(message));
    }

    pub fn send(&mut self) {
        match &mut self.way {
            Way::Local(link, id) => link.send_up(*id, self.line.get_packets_to_send()),
            // What cannot be sent is as good as lost.
            Way::Udp(transport) => drop(transport.send_packets(&mut self.line)),
        }
    }
}

/// What to say of `error`, unless the line may yet recover from it.
fn words_for(
    error: &NetcodeTransportError,
    transport: &NetcodeClientTransport,
) -> Option<&'static str> {
    use NetcodeDisconnectReason::*;
    Some(match (error, transport.disconnect_reason()) {
        (NetcodeTransportError::IO(it), _) if it.kind() == ErrorKind::PermissionDenied => {
            "this system does not let the game send to that address"
        }
        (NetcodeTransportError::IO(_), _) => return None,
        (_, Some(ConnectionDenied)) => "the server is full",
        (_, Some(DisconnectedByServer)) => "the server has ended the connection",
        (NetcodeTransportError::Renet(_), _) => "the connection has broken down",
        _ => "the server has stopped answering",
    })
}

impl Drop for Plug {
    fn drop(&mut self) {
        match &mut self.way {
            Way::Local(link, id) => link.unplug(*id),
            Way::Udp(transport) => transport.disconnect(),
        }
    }
}
