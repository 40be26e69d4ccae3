//! What has been taken, to and from a save. A deposit whose kind is gone is kept, for when that is back.

use super::deposit::Spot;
use super::{DepositId, Host, Taken};
use crate::content::Key;
use crate::cosmos::Cosmos;
use crate::save::owned::{self, Worked};
use crate::terrain::ChunkId;

impl Taken {
    pub(in crate::sim) fn describe(&self, cosmos: &Cosmos) -> Vec<Worked> {
        let worked = |(DepositId { kind, host, spot }, units)| Worked {
            kind: kind.to_string(),
            host: match host {
                Host::Ground(body) => cosmos.name(body),
                Host::Asteroid(_) => host.asteroid(cosmos).unwrap_or_default(),
            }
            .to_owned(),
            spot: match spot {
                Spot::Wild(square) => owned::Spot::Square(square.parts()),
                Spot::Placed(number) => owned::Spot::Number(number),
            },
            units,
        };
        self.iter().map(worked).collect()
    }

    pub(in crate::sim) fn restore(saved: &[Worked], cosmos: &Cosmos) -> Result<Self, String> {
        let mut taken = Self::default();
        for worked in saved {
            let mut drifters = (0..).zip(cosmos.drifters());
            let host = match drifters.find(|(_, it)| it.name == worked.host) {
                Some((index, _)) => Host::Asteroid(index),
                None => Host::Ground(cosmos.require(&worked.host)?),
            };
            let spot = match worked.spot {
                owned::Spot::Square(parts) => Spot::Wild(ChunkId::of_parts(parts)),
                owned::Spot::Number(number) => Spot::Placed(number),
            };
            let kind = Key::new(&worked.kind)?;
            taken.add(DepositId { kind, host, spot }, worked.units);
        }
        Ok(taken)
    }
}
