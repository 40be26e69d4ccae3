//! Ladders of research, and the figures that their tiers set.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Content, Inventory, Key};
use crate::input::Positive;

/// A number that research changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Figure {
    /// The units that the hand drill takes in a second.
    DrillRate,
    /// The hardest deposit that the hand drill works.
    Hardness,
    /// The hardest deposit that a ship's drill works.
    ShipHardness,
    /// How many times faster the welder and grinder are than at first.
    WeldRate,
    /// How far the scanner sees, in metres.
    ScanRange,
    /// The speed of making things by hand, where a machine's is 1.
    CraftRate,
    /// What the pack carries, in kilograms.
    Carry,
    /// How many stacks the pack holds.
    Slots,
    /// How many times more oxygen and power the suit holds than at first.
    SuitCapacity,
    /// How many times better the suit keeps out heat and cold than at first.
    Insulation,
    /// How many times harder every thruster pushes on the same fuel.
    Thrust,
}

impl Figure {
    pub(super) const ALL: [Self; 11] = [
        Self::DrillRate,
        Self::Hardness,
        Self::ShipHardness,
        Self::WeldRate,
        Self::ScanRange,
        Self::CraftRate,
        Self::Carry,
        Self::Slots,
        Self::SuitCapacity,
        Self::Insulation,
        Self::Thrust,
    ];

    /// This figure at `value` for people, such as `carries 300 kg`.
    pub fn describe(self, value: f64) -> String {
        match self {
            Self::DrillRate => format!("drills {value} a second"),
            Self::Hardness => format!("drills hardness {value}"),
            Self::ShipHardness => format!("ships drill hardness {value}"),
            Self::WeldRate => format!("welds {value} times as fast"),
            Self::ScanRange => format!("scans {value} m"),
            Self::CraftRate => format!("crafts at {:.0}% of a machine's speed", 100.0 * value),
            Self::Carry => format!("carries {value} kg"),
            Self::Slots => format!("{value} slots"),
            Self::SuitCapacity => format!("{value} times the oxygen and power"),
            Self::Insulation => format!("{value} times the insulation"),
            Self::Thrust => format!("{:+.0}% thrust on the same fuel", 100.0 * (value - 1.0)),
        }
    }
}

/// A line of research.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ladder {
    /// Its name for people.
    pub title: String,
}

/// One step of a ladder.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Research {
    /// Its name for people.
    pub title: String,
    /// The ladder that it is on.
    pub ladder: Key,
    /// Its place there, from 1.
    pub tier: u8,
    /// What it uses up.
    pub takes: Inventory,
    /// How long it takes a lab.
    pub seconds: Positive,
    /// What it sets. Each replaces the value of the tiers below, and is never added to it.
    #[serde(default)]
    pub figures: BTreeMap<Figure, Positive>,
    /// The ability that it gives to every character.
    pub grants: Option<Key>,
}

/// What has been researched, which everyone in a world shares.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Knowledge {
    /// The highest tier of each ladder that has been begun.
    tiers: BTreeMap<Key, u8>,
    figures: [f64; Figure::ALL.len()],
}

impl Knowledge {
    /// These tiers, and the figures that they come to. Where ladders overlap, the best counts.
    pub(crate) fn new(tiers: BTreeMap<Key, u8>, content: &Content) -> Self {
        let value = |figure: Figure| {
            let of_ladder = |(ladder, top): (&Key, &u8)| {
                let known = content.tiers(*ladder).filter(|(_, it)| it.tier <= *top);
                let values = known.filter_map(|(_, it)| it.figures.get(&figure));
                values.last().map(|value| value.0)
            };
            let best = tiers.iter().filter_map(of_ladder).reduce(f64::max);
            best.unwrap_or_else(|| content.first_figure(figure))
        };
        let figures = Figure::ALL.map(value);
        Self { tiers, figures }
    }

    /// The highest tier of `ladder` that is known, or 0.
    pub fn tier(&self, ladder: Key) -> u8 {
        self.tiers.get(&ladder).copied().unwrap_or(0)
    }

    /// Whether `research`, or a higher tier that has replaced it, is known.
    pub fn has(&self, research: &Research) -> bool {
        self.tier(research.ladder) >= research.tier
    }

    /// The present value of `figure`.
    pub fn figure(&self, figure: Figure) -> f64 {
        self.figures[figure as usize]
    }

    pub(crate) fn tiers(&self) -> &BTreeMap<Key, u8> {
        &self.tiers
    }

    pub(crate) fn learn(&mut self, research: &Research, content: &Content) {
        let mut tiers = std::mem::take(&mut self.tiers);
        let top = tiers.entry(research.ladder).or_default();
        *top = research.tier.max(*top);
        *self = Self::new(tiers, content);
    }
}
