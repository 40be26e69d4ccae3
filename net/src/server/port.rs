//! Where a server's packets come and go.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use farhold_physics::TICK_S;
use renet::RenetServer;
use renet_netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};

use crate::link::Link;
use crate::wire::{PROTOCOL, survives};

/// How often reading is begun again in one tick, after a packet that renet could not survive.
const TRIES: usize = 16;

pub enum Port {
    Udp(Box<NetcodeServerTransport>, SocketAddr),
    Local(Link),
}

impl Port {
    pub fn bind(address: SocketAddr, lines_max: usize) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        let address = socket.local_addr()?;
        let config = ServerConfig {
            // A client dates its token far ahead, so no two clocks have to agree.
            current_time: Duration::ZERO,
            max_clients: lines_max,
            protocol_id: PROTOCOL,
            public_addresses: vec![address],
            authentication: ServerAuthentication::Unsecure,
        };
        let transport = NetcodeServerTransport::new(config, socket)?;
        Ok(Self::Udp(Box::new(transport), address))
    }

    /// Lets a tick pass, and takes what has come.
    pub fn receive(&mut self, lines: &mut RenetServer) {
        let mut passed = Duration::from_secs_f64(TICK_S);
        lines.update(passed);
        match self {
            Self::Local(link) => link.serve(TICK_S, lines),
            Self::Udp(transport, _) => {
                // An error of the socket's is about one datagram, and the next tick reads on.
                let mut read = || drop(transport.update(std::mem::take(&mut passed), lines));
                (0..TRIES).any(|_| survives(&mut read));
            }
        }
    }

    pub fn send(&mut self, lines: &mut RenetServer) {
        match self {
            Self::Local(link) => link.send_down(lines),
            Self::Udp(transport, _) => transport.send_packets(lines),
        }
    }

    pub fn close(&mut self, lines: &mut RenetServer) {
        self.send(lines);
        match self {
            Self::Local(link) => link.close(),
            Self::Udp(transport, _) => transport.disconnect_all(lines),
        }
    }
}
