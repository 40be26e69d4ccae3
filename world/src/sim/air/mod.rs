//! Owns the air in a ship's cabins.
//!
//! A cabin's state is the share of what fills it that is the ship's own warm air. The rest is whatever
//! is outside, so no ship has to know where it is. Each share moves at a steady rate, which is planned
//! again only when a door, the power or the blocks change, and so is the same in steps of any length.

use std::collections::BTreeMap;

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::ship::Ship;
use crate::content::CabinNeeds;
use crate::grid::cabins::Cabin;
use crate::grid::{Cells, Hull};
use crate::groups::Groups;
use crate::save::owned::{self, within};

/// Nobody's head is in a smaller cabin, so its air is not missed.
const HABITABLE_M3: f64 = 1.0;

/// The air of one ship. Written by this module alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Air {
    /// One for each of the hull's cabins.
    pockets: Vec<Pocket>,
    /// What were cabins until they lost a block, while any air is left in them.
    breaches: Vec<(Cabin, Pocket)>,
    /// Whether there was power when the rates were planned, unless they have yet to be.
    powered: Option<bool>,
    /// Which doors were not shut then.
    ajar: Vec<bool>,
    changing: bool,
}

/// The air in one cabin.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Pocket {
    /// From 0 to 1.
    pub share: f64,
    /// Whether open doors or a hole join it to the outside.
    pub leaks: bool,
    rate_ps: f64,
}

impl Pocket {
    fn holding(share: f64) -> Self {
        Self {
            share,
            ..Self::default()
        }
    }

    /// Runs for `seconds`, and says whether it has further to go.
    fn run(&mut self, seconds: f64) -> bool {
        self.share = (self.share + self.rate_ps * seconds).clamp(0.0, 1.0);
        self.share != f64::from(u8::from(self.rate_ps > 0.0))
    }

    fn vent(&mut self, volume_m3: f64, needs: &CabinNeeds) {
        let seconds = (volume_m3 / needs.vent_m3ps.0).max(needs.vent_min_s.0);
        (self.leaks, self.rate_ps) = (true, -1.0 / seconds);
    }
}

/// A sum of air, and of the room that it takes.
#[derive(Clone, Copy, Default)]
struct Mix {
    air_m3: f64,
    volume_m3: f64,
}

impl Mix {
    fn add(&mut self, cabin: &Cabin, pocket: &Pocket) {
        self.air_m3 += pocket.share * cabin.volume_m3;
        self.volume_m3 += cabin.volume_m3;
    }

    fn share(&self) -> Option<f64> {
        (self.volume_m3 > 0.0).then(|| self.air_m3 / self.volume_m3)
    }
}

impl Air {
    /// Every cabin full.
    pub fn new(hull: &Hull) -> Self {
        Self {
            pockets: vec![Pocket::holding(1.0); hull.cabins.each.len()],
            ..Self::default()
        }
    }

    pub fn count(&self) -> usize {
        self.pockets.len()
    }

    /// The air of `now`, which was `was` and had `old`. A cabin that is new starts with none.
    pub fn after_refit(old: &Self, was: &Hull, now: &Hull) -> Self {
        let mut mixes = vec![Mix::default(); now.cabins.each.len()];
        let mut breaches = Vec::new();
        let cabins = was.cabins.each.iter().zip(&old.pockets);
        for (cabin, pocket) in cabins.chain(old.breaches.iter().map(|it| (&it.0, &it.1))) {
            match cabin.ends.iter().find_map(|cell| now.cabins.of_cell(*cell)) {
                Some(heir) => mixes[heir as usize].add(cabin, pocket),
                None if cabin.volume_m3 >= HABITABLE_M3 => breaches.push((*cabin, *pocket)),
                None => {}
            }
        }
        // A cabin that has been cut in two has but one heir.
        let walled_off = |cabin: &Cabin| {
            let whole = cabin.ends.iter().find_map(|it| was.cabins.of_cell(*it))?;
            Some(old.pockets[whole as usize].share)
        };
        let shares = (mixes.iter().zip(&now.cabins.each))
            .map(|(mix, cabin)| mix.share().or_else(|| walled_off(cabin)));
        Self {
            pockets: shares
                .map(|it| Pocket::holding(it.unwrap_or(0.0)))
                .collect(),
            breaches,
            ..Self::default()
        }
    }

    /// The share in each cabin, by its first cell. What is leaving by a hole is not saved.
    pub fn describe(&self, hull: &Hull) -> Vec<(owned::Cell, f64)> {
        let cabins = hull.cabins.each.iter().zip(&self.pockets);
        cabins
            .map(|(cabin, pocket)| (cabin.ends[0], pocket.share))
            .collect()
    }

    /// A cabin that the save does not know is full.
    pub fn restore(saved: &[(owned::Cell, f64)], hull: &Hull) -> Result<Self, String> {
        let shares: BTreeMap<owned::Cell, f64> = saved.iter().copied().collect();
        let pocket = |cabin: &Cabin| {
            let share = shares.get(&cabin.ends[0]).copied().unwrap_or(1.0);
            within("a cabin's air", share, 0.0..=1.0).map(Pocket::holding)
        };
        Ok(Self {
            pockets: hull
                .cabins
                .each
                .iter()
                .map(pocket)
                .collect::<Result<_, _>>()?,
            ..Self::default()
        })
    }

    fn run(&mut self, seconds: f64) {
        if std::mem::take(&mut self.changing) {
            for pocket in &mut self.pockets {
                self.changing |= pocket.run(seconds);
            }
            self.breaches.retain_mut(|(_, pocket)| pocket.run(seconds));
            self.changing |= !self.breaches.is_empty();
        }
    }

    /// Mixes the cabins that open doors join, and sets the rate of each.
    fn plan(&mut self, hull: &Hull, powered: bool, needs: &CabinNeeds) {
        let cabins = &hull.cabins;
        // The outside is member 0, and so the root of any group that has it.
        let member = |cabin: Option<u32>| cabin.map_or(0, |number| number as usize + 1);
        let mut groups = Groups::default();
        groups.reset(cabins.each.len() + 1);
        for (sides, _) in cabins.doors.iter().zip(&self.ajar).filter(|it| *it.1) {
            groups.link(member(sides[0]), member(sides[1]));
        }
        let mut mixes = vec![Mix::default(); cabins.each.len() + 1];
        for (at, (cabin, pocket)) in cabins.each.iter().zip(&self.pockets).enumerate() {
            mixes[groups.root(at + 1)].add(cabin, pocket);
        }
        for (at, pocket) in self.pockets.iter_mut().enumerate() {
            match groups.root(at + 1) {
                0 => pocket.vent(mixes[0].volume_m3, needs),
                root => {
                    *pocket = Pocket::holding(mixes[root].share().unwrap_or(0.0));
                    pocket.rate_ps = match powered {
                        true => 1.0 / needs.fill_s.0,
                        false => -1.0 / needs.stale_s.0,
                    };
                }
            }
        }
        for (cabin, pocket) in &mut self.breaches {
            pocket.vent(cabin.volume_m3, needs);
        }
        (self.powered, self.changing) = (Some(powered), true);
    }
}

impl Ship {
    /// Brings its air on by `seconds`, and takes note of its doors and its power as they are now.
    pub fn run_air(&mut self, seconds: f64, needs: &CabinNeeds) {
        let (powered, own) = (self.systems.is_powered(), &mut self.systems);
        own.air.run(seconds);
        if own.air.powered != Some(powered) || !own.doors_ajar().eq(own.air.ajar.iter().copied()) {
            own.air.ajar = own.doors_ajar().collect();
            own.air.plan(&self.hull, powered, needs);
        }
    }

    /// Whether a point in its own axes is in a cabin that has lost a block, and not yet all of its air.
    pub fn is_holed_at(&self, point_m: &Vector3<f64>) -> bool {
        let (hull, doors) = (&self.hull, &self.hull.fittings.doors);
        let cabin = (hull.blueprint.as_ref()).and_then(|grid| hull.cabins.at(point_m, grid, doors));
        cabin.is_none() && self.air_at(point_m).is_some()
    }

    /// The air at a point in its own axes, if that is in a cabin or in what has just ceased to be one.
    pub fn air_at(&self, point_m: &Vector3<f64>) -> Option<Pocket> {
        let (hull, grid) = (&self.hull, self.hull.blueprint.as_ref()?);
        if let Some(cabin) = hull.cabins.at(point_m, grid, &hull.fittings.doors) {
            return Some(self.systems.air.pockets[cabin as usize]);
        }
        let holds = |bounds: &Cells| bounds.gap_m(point_m, grid.cell_m()) == 0.0;
        let breach = self
            .systems
            .air
            .breaches
            .iter()
            .find(|it| holds(&it.0.bounds));
        breach.map(|(_, pocket)| *pocket)
    }
}
