//! The numbers of staying alive, and of being rescued.

use std::ops::RangeInclusive;

use serde::Deserialize;

use super::check::{Fault, within};
use super::{Content, Inventory};
use crate::input::Finite;

const SECONDS: RangeInclusive<f64> = 0.1..=1e9;
const WAIT_S: RangeInclusive<f64> = 0.0..=3_600.0;
const WATTS: RangeInclusive<f64> = 0.0..=1e9;
const AMOUNT: RangeInclusive<f64> = 1e-3..=1e12;
const PERCENT: RangeInclusive<f64> = 1.0..=100.0;
const CELSIUS: RangeInclusive<f64> = -273.0..=1_000.0;

/// Declares a table beside the range of each of its numbers, so that none goes unchecked. The keys
/// after `pairs` each take two numbers, the lower first.
macro_rules! table {
    ($name:ident { $($key:ident: $range:expr,)* } pairs { $($pair:ident: $span:expr,)* } $($rest:tt)*) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $(pub $key: Finite,)*
            $(pub $pair: [Finite; 2],)*
            $($rest)*
        }

        impl $name {
            fn check(&self, table: &str) -> Result<(), Fault> {
                let key = |key: &str| format!("needs.{table}.{key}");
                $(within(key(stringify!($key)), self.$key.0, $range)?;)*
                $(rising(key(stringify!($pair)), self.$pair, $span)?;)*
                Ok(())
            }
        }
    };
}

table!(BodyNeeds {
    food_s: SECONDS,
    heal_s: SECONDS,
    suffocate_s: SECONDS,
    starve_s: SECONDS,
    exposure_s: SECONDS,
    joules_per_degree: AMOUNT,
    tolerance_c: 0.1..=30.0,
    recover_s: SECONDS,
} pairs {});

table!(SuitNeeds {
    oxygen_s: SECONDS,
    refill_s: SECONDS,
    battery_j: AMOUNT,
    solar_w: WATTS,
    trickle_w: WATTS,
    charge_w: WATTS,
    jetpack_w: WATTS,
    reserve_mps2: 0.01..=15.0,
    tool_w: WATTS,
    flat_pace: 0.01..=1.0,
    watts_per_degree: WATTS,
    water_factor: AMOUNT,
} pairs {
    comfort_c: CELSIUS,
});

table!(ClimateNeeds {
    lapse_cpkm: 0.0..=30.0,
    water_c: CELSIUS,
} pairs {
    breath_kgpm3: 0.0..=100.0,
    air_c: CELSIUS,
    vacuum_c: CELSIUS,
});

table!(CabinNeeds {
    temperature_c: CELSIUS,
    draw_w: WATTS,
    fill_s: SECONDS,
    stale_s: SECONDS,
    vent_m3ps: AMOUNT,
    vent_min_s: SECONDS,
} pairs {});

table!(HarmNeeds {
    downed_s: WAIT_S,
    revived_health: PERCENT,
    revive_gives: PERCENT,
    respawn_s: WAIT_S,
    respawn_food: PERCENT,
    medical_s: SECONDS,
    reach_m: 0.5..=50.0,
} pairs {
    fall_mps: 0.0..=1e6,
    crash_mps: 0.0..=1e6,
});

table!(RescueNeeds {
    lot_kg: AMOUNT,
    wait_s: WAIT_S,
    unpaid_s: WAIT_S,
    haul_m: 0.0..=1e12,
} pairs {} pub cost: Inventory,);

/// The `needs` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Needs {
    pub body: BodyNeeds,
    pub suit: SuitNeeds,
    pub climate: ClimateNeeds,
    pub cabin: CabinNeeds,
    pub harm: HarmNeeds,
    pub rescue: RescueNeeds,
}

fn rising(key: String, [low, high]: [Finite; 2], range: RangeInclusive<f64>) -> Result<(), Fault> {
    within(key.clone(), low.0, range.clone())?;
    within(key.clone(), high.0, range)?;
    let fault = || (key, format!("is [{}, {}], must rise", low.0, high.0));
    (low.0 < high.0).then_some(()).ok_or_else(fault)
}

impl Content {
    pub(crate) fn needs(&self) -> &Needs {
        &self.tables.needs
    }
}

pub(super) fn check(content: &Content) -> Result<(), Fault> {
    let needs = content.needs();
    needs.body.check("body")?;
    needs.suit.check("suit")?;
    needs.climate.check("climate")?;
    needs.cabin.check("cabin")?;
    needs.harm.check("harm")?;
    needs.rescue.check("rescue")?;
    content.check_goods("needs.rescue.cost".to_owned(), &needs.rescue.cost)
}
