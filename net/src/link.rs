//! A network inside the process, with delay, jitter and loss. It carries renet's own packets, so all
//! but the socket and its encryption is as it is over UDP.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use renet::{ClientId, RenetClient, RenetServer};

use crate::wire::{ENVELOPE_BYTES, survives};

/// What a [`Link`] does to each packet, in each direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Weather {
    /// How long it takes.
    pub delay_s: f64,
    /// The most by which that is more or less.
    pub jitter_s: f64,
    /// The chance that it is lost.
    pub loss: f64,
}

impl Weather {
    /// The line that the targets of co-op are stated for.
    pub const ROUGH: Self = Self {
        delay_s: 0.1,
        jitter_s: 0.02,
        loss: 0.05,
    };
}

/// Packets in flight, each with the time at which it arrives.
type Flight = Vec<(f64, Vec<u8>)>;

struct Strand {
    up: Flight,
    down: Flight,
    /// Each has its own, so that clients may be played in any order.
    dice: Pcg64,
    down_bytes: u64,
    is_up: bool,
    is_cut: bool,
}

struct Strands {
    weather: Weather,
    seed: u64,
    now_s: f64,
    made: u64,
    all: BTreeMap<ClientId, Strand>,
}

/// The network between one [`Server`](crate::Server) and its clients. Its time is the server's.
#[derive(Clone)]
pub struct Link(Arc<Mutex<Strands>>);

impl Strands {
    fn post(&mut self, id: ClientId, is_down: bool, packet: Vec<u8>) -> Option<()> {
        let (strand, weather) = (self.all.get_mut(&id)?, self.weather);
        let jitter_s = weather.jitter_s * strand.dice.random_range(-1.0..=1.0);
        let is_lost = strand.dice.random::<f64>() < weather.loss;
        strand.down_bytes += u64::from(is_down) * (packet.len() + ENVELOPE_BYTES) as u64;
        let flight = [&mut strand.up, &mut strand.down];
        flight[usize::from(is_down)]
            .extend((!is_lost).then_some((self.now_s + weather.delay_s + jitter_s, packet)));
        Some(())
    }
}

fn arrivals(flight: &mut Flight, now_s: f64) -> impl Iterator<Item = Vec<u8>> + use<> {
    let mut due: Flight = flight.extract_if(.., |it| it.0 <= now_s).collect();
    due.sort_by(|a, b| a.0.total_cmp(&b.0));
    due.into_iter().map(|it| it.1)
}

impl Link {
    /// One whose jitter and losses are drawn from `seed`.
    pub fn new(weather: Weather, seed: u64) -> Self {
        Self(Arc::new(Mutex::new(Strands {
            weather,
            seed,
            now_s: 0.0,
            made: 0,
            all: BTreeMap::new(),
        })))
    }

    /// Changes what becomes of the packets that are sent from now on.
    pub fn set_weather(&self, weather: Weather) {
        self.strands().weather = weather;
    }

    fn strands(&self) -> MutexGuard<'_, Strands> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn plug(&self) -> ClientId {
        let mut strands = self.strands();
        strands.made += 1;
        let (id, seed) = (strands.made, strands.seed);
        let strand = Strand {
            up: Vec::new(),
            down: Vec::new(),
            dice: Pcg64::seed_from_u64(seed << 20 ^ id),
            down_bytes: 0,
            is_up: false,
            is_cut: false,
        };
        strands.all.insert(id, strand);
        id
    }

    pub(crate) fn unplug(&self, id: ClientId) {
        self.strands().all.remove(&id);
    }

    /// Lets `seconds` pass, and gives the server what has come.
    pub(crate) fn serve(&self, seconds: f64, server: &mut RenetServer) {
        let strands = &mut *self.strands();
        strands.now_s += seconds;
        for id in [server.disconnections_id(), server.clients_id()].concat() {
            let strand = strands.all.get_mut(&id);
            if strand.is_none() || !server.is_connected(id) {
                strand.into_iter().for_each(|it| it.is_cut = true);
                server.remove_connection(id);
            }
        }
        for (&id, strand) in strands.all.iter_mut().filter(|it| !it.1.is_cut) {
            if !std::mem::replace(&mut strand.is_up, true) {
                server.add_connection(id);
            }
            for packet in arrivals(&mut strand.up, strands.now_s) {
                survives(|| drop(server.process_packet_from(&packet, id)));
            }
        }
    }

    pub(crate) fn send_down(&self, server: &mut RenetServer) {
        let mut strands = self.strands();
        for id in server.clients_id() {
            for packet in server.get_packets_to_send(id).unwrap_or_default() {
                strands.post(id, true, packet);
            }
        }
    }

    /// Ends every line, with whatever is in flight still to come.
    pub(crate) fn close(&self) {
        let mut strands = self.strands();
        strands.now_s = f64::MAX;
        strands.all.values_mut().for_each(|it| it.is_cut = true);
    }

    /// Gives a client what has come. Unless its line is cut, it returns all the bytes sent to it.
    pub(crate) fn deliver(&self, id: ClientId, client: &mut RenetClient) -> Option<u64> {
        let strands = &mut *self.strands();
        let strand = strands.all.get_mut(&id)?;
        client.set_connected();
        arrivals(&mut strand.down, strands.now_s).for_each(|it| client.process_packet(&it));
        (!strand.is_cut).then_some(strand.down_bytes)
    }

    pub(crate) fn send_up(&self, id: ClientId, packets: Vec<Vec<u8>>) {
        let mut strands = self.strands();
        for packet in packets {
            strands.post(id, false, packet);
        }
    }
}
