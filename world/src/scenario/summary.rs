//! What a list of saves shows of each. It is JSON, so any release can read any other's.

use serde::{Deserialize, Serialize};

use super::Run;
use crate::input::Source;
use crate::save::{Container, Fault, exact};
use crate::sim::{EntityId, World};

/// More ships' names than this are not kept.
const NAMES_MAX: usize = 20;
const BYTES_MAX: u64 = 1 << 20;

/// A save in a few words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The name of the scenario that the game began from.
    pub scenario: String,
    /// The world time, in ticks.
    pub tick: u64,
    /// The same in seconds.
    pub time: f64,
    /// Whether it is a game of survival, or else creative.
    pub survival: bool,
    /// What the land is drawn from.
    pub seed: u64,
    /// The version of the generator that draws it.
    pub terrain_version: u32,
    /// The release that saved it.
    pub release: String,
    /// The fingerprint of the build that saved it.
    pub build: String,
    /// How many ships and holds there are.
    pub ships: usize,
    /// The names of the first twenty that have one.
    pub ship_names: Vec<String>,
    /// The blocks in them all.
    pub blocks: usize,
    /// How many characters there are.
    pub characters: usize,
    /// Where the player is, as `on the planet, seated in lander`. It is empty if there is none.
    pub place: String,
}

impl Summary {
    /// How the game stands, as "Survival · on the moon, seated in lander".
    pub fn about(&self) -> String {
        let mode = ["Creative", "Survival"][usize::from(self.survival)];
        format!("{mode} · {}", self.place)
    }

    /// The only part of a save that [`read`](Self::read) needs.
    pub const PART: &str = "summary";

    /// The summary in a save.
    pub fn read(save: &Container) -> Result<Self, Fault> {
        if save
            .sizes()
            .any(|(name, size)| name == Self::PART && size > BYTES_MAX)
        {
            return Err(Fault::Damaged("its summary is too long".to_owned()));
        }
        let bytes = save.require(Self::PART)?;
        let source = Source::new(Self::PART, &String::from_utf8_lossy(&bytes));
        source
            .json()
            .map_err(|error| Fault::Damaged(error.to_string()))
    }

    /// Whether this very build saved it, and so goes on from it bit for bit.
    pub fn is_of_this_build(&self) -> bool {
        self.build == exact::BUILD
    }

    pub(super) fn of(run: &Run) -> Self {
        let world = run.world();
        let ships = || world.entities().filter(|&id| world.hull(id).is_some());
        let grids = ships().filter_map(|id| world.hull(id)?.blueprint.as_ref());
        let names = ships().filter_map(|id| Some(world.name(id)?.to_string()));
        Self {
            scenario: run.scenario().name().to_owned(),
            tick: world.ticks(),
            time: world.time_s(),
            survival: world.is_survival(),
            seed: world.cosmos().seed(),
            terrain_version: crate::terrain::VERSION,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            build: exact::BUILD.to_owned(),
            ships: ships().count(),
            ship_names: names.take(NAMES_MAX).collect(),
            blocks: grids.map(|grid| grid.blocks().len()).sum(),
            characters: world.characters().count(),
            place: run
                .player()
                .and_then(|id| place(world, id))
                .unwrap_or_default(),
        }
    }

    pub(super) fn encode(&self) -> Result<Vec<u8>, Fault> {
        serde_json::to_vec(self).map_err(|error| Fault::Refused(error.to_string()))
    }
}

fn place(world: &World, id: EntityId) -> Option<String> {
    let sample = world.sample(id)?;
    let body = world.cosmos().name(sample.body);
    let place = match sample.altitude_m {
        _ if world.cosmos().terrain(sample.body).is_none() => format!("in {body}"),
        ..100.0 => format!("on the {body}"),
        altitude_m => format!("{:.1} km over the {body}", altitude_m / 1e3),
    };
    let ship = |id: EntityId| world.name(id).map_or("a ship", |name| name);
    let carrier = world.carrier_of(id).filter(|&it| world.hull(it).is_some());
    Some(match (world.seat_of(id), carrier) {
        (Some((seat, _)), _) => format!("{place}, seated in {}", ship(seat)),
        (None, Some(deck)) => format!("{place}, aboard {}", ship(deck)),
        (None, None) => place,
    })
}
