//! What can be gathered, where it lies, and the figures of the tools that research leaves alone.

use serde::Deserialize;

use super::Key;
use super::check::{Fault, within};
use crate::input::{Finite, NonNegative, Positive};

/// Any closer, and a view of the land would hold tens of thousands.
const SPACING_M: std::ops::RangeInclusive<f64> = 20.0..=50_000.0;
const SURE_MAX: u32 = 32;
const SURE_RANGE_M: std::ops::RangeInclusive<f64> = 3.0..=3_000.0;

/// A kind of outcrop or plant.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DepositKind {
    /// Its name for people.
    pub title: String,
    /// The item that it gives, whose colour it has.
    pub yields: Key,
    /// What a drill must match. A plant has none, and is picked by hand.
    #[serde(default)]
    pub hardness: NonNegative,
    /// How it is drawn.
    pub shape: DepositShape,
    /// Its radius in metres.
    pub(crate) radius: Positive,
    /// The fewest and the most items in one.
    pub(crate) units: [u32; 2],
    #[serde(default)]
    pub(crate) spacing: Spacing,
    /// None but the sure ones lies within this many metres of the start.
    #[serde(default)]
    pub(crate) beyond: NonNegative,
    /// A scanner finds it at this many times its own range.
    #[serde(default = "once")]
    pub(crate) scan: Positive,
    #[serde(default)]
    pub(crate) sure: Vec<Sure>,
}

fn once() -> Positive {
    Positive(1.0)
}

/// The outline of a [`DepositKind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DepositShape {
    /// A round bush, hung with fruit.
    Bush,
    /// A clump of tall stalks.
    Reeds,
    /// Heaped, blunt blocks.
    Blocks,
    /// Rounded knobs.
    Knobs,
    /// A spray of six-sided crystals.
    Crystals,
    /// Broad, leaning blades.
    Shards,
    /// Upright pillars with flat tops.
    Pillars,
    /// Small, bright cubes.
    Nuggets,
    /// Thin, glowing needles.
    Spires,
}

/// The metres from one to the next in each place, or 0 for none there.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Spacing {
    pub planet: NonNegative,
    pub moon: NonNegative,
    pub asteroid: NonNegative,
}

/// Some that lie round the start whatever the seed.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sure {
    pub count: u32,
    /// The least and the most metres from the start.
    pub range: [Positive; 2],
    /// The first and the last direction, in degrees clockwise from north.
    #[serde(default = "all_round")]
    pub bearing: [Finite; 2],
}

fn all_round() -> [Finite; 2] {
    [Finite(0.0), Finite(360.0)]
}

/// The figures of the hand tools and of a ship's drill.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tools {
    /// Metres from the eyes, for a tool and for a hand.
    pub reach: Positive,
    pub pick_reach: Positive,
    /// The items that one pick takes from a plant.
    pub handful: u32,
    /// At a weld rate of 1, a whole block takes this long, and a second more for each `weld_mass` kg.
    pub weld_seconds: Positive,
    pub weld_mass: Positive,
    /// Metres from a ship's drill to a deposit, and how many hand drills it is worth.
    pub ship_reach: Positive,
    pub ship_rate: Positive,
}

impl DepositKind {
    /// Whether it is picked by hand, and not drilled.
    pub fn is_plant(&self) -> bool {
        self.hardness.0 == 0.0
    }

    /// Where it is found, such as `the moon` and `asteroids`.
    pub fn places(&self) -> impl Iterator<Item = &'static str> {
        // Nothing grows on the moon.
        let on_moon = self.spacing.moon.0 > 0.0 && !self.is_plant();
        let places = [
            self.is_at_home().then_some("the planet"),
            on_moon.then_some("the moon"),
            (self.spacing.asteroid.0 > 0.0).then_some("asteroids"),
        ];
        places.into_iter().flatten()
    }

    /// Whether some of it can be reached without leaving the first planet.
    pub(super) fn is_at_home(&self) -> bool {
        self.spacing.planet.0 > 0.0 || !self.sure.is_empty()
    }

    /// Checks its numbers. `key` gives the whole key of one of them.
    pub(super) fn check(&self, key: impl Fn(&str) -> String) -> Result<(), Fault> {
        within(key("radius"), self.radius.0, 0.3..=4.0)?;
        within(key("scan"), self.scan.0, 0.01..=1_000.0)?;
        within(key("beyond"), self.beyond.0, 0.0..=10_000.0)?;
        let [fewest, most] = self.units.map(f64::from);
        within(key("units[0]"), fewest, 1.0..=100_000.0)?;
        within(key("units[1]"), most, fewest..=100_000.0)?;
        let Spacing {
            planet,
            moon,
            asteroid,
        } = self.spacing;
        for (place, metres) in [("planet", planet), ("moon", moon), ("asteroid", asteroid)] {
            if metres.0 > 0.0 {
                within(key(&format!("spacing.{place}")), metres.0, SPACING_M)?;
            }
        }
        let mut room = SURE_MAX;
        for (index, sure) in self.sure.iter().enumerate() {
            let key = |own: &str| key(&format!("sure[{index}].{own}"));
            within(key("count"), sure.count.into(), 1.0..=room.into())?;
            room -= sure.count;
            let [near, far] = sure.range.map(|metres| metres.0);
            within(key("range[0]"), near, SURE_RANGE_M)?;
            within(key("range[1]"), far, near..=*SURE_RANGE_M.end())?;
        }
        if self.places().next().is_some() {
            return Ok(());
        }
        let cause =
            "leaves it nowhere: give `planet`, `asteroid` or, for an ore, `moon` a distance";
        Err((key("spacing"), cause.to_owned()))
    }
}

impl Tools {
    pub(super) fn check(&self) -> Result<(), Fault> {
        let key = |key: &str| format!("tools.{key}");
        // Ground is solid only this near to someone, so a longer reach would pass through hills.
        within(key("reach"), self.reach.0, 1.0..=8.0)?;
        within(key("pick_reach"), self.pick_reach.0, 1.0..=8.0)?;
        within(key("handful"), self.handful.into(), 1.0..=1_000.0)?;
        within(key("ship_reach"), self.ship_reach.0, 0.5..=20.0)?;
        within(key("ship_rate"), self.ship_rate.0, 0.1..=100.0)
    }
}
