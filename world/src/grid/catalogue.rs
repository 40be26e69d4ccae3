//! How the kinds of block are described to people. Every figure comes from the table itself.

use serde::Deserialize;

use super::Kind;

const KWH_J: f64 = 3.6e6;

/// A page of the block menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Group {
    /// Armour, decks and glass.
    Structure,
    /// What makes a room fit to live in.
    Interior,
    /// Pilots' seats and reaction wheels.
    Control,
    /// Thrusters.
    Engines,
    /// Legs, wheels and clamps.
    RunningGear,
    /// What makes and stores power.
    Power,
    /// Tanks and containers.
    Stores,
    /// What mines, makes, grows, researches and heals.
    Industry,
    /// Cannons, missile racks and turrets.
    Weapons,
}

impl Group {
    /// Its name for people.
    pub fn title(self) -> &'static str {
        match self {
            Self::Structure => "Structure",
            Self::Interior => "Interior",
            Self::Control => "Control",
            Self::Engines => "Engines",
            Self::RunningGear => "Gear and wheels",
            Self::Power => "Power",
            Self::Stores => "Stores",
            Self::Industry => "Industry",
            Self::Weapons => "Weapons",
        }
    }
}

impl Kind {
    /// One line on what it does, with its figures. Structure's mass is that of a 1 m cell.
    pub fn about(self) -> String {
        let spec = self.spec();
        let figures = [
            (spec.thruster.as_ref()).map(|it| format!("{} of thrust", kilo(it.force.0, "N"))),
            (spec.wheel.as_ref()).map(|it| format!("{} of torque", kilo(it.torque.0, "N·m"))),
            (spec.tank.as_ref()).map(|it| format!("{} kg of fuel", it.capacity.0)),
            spec.cargo.map(|kg| format!("{} kg of cargo", kg.0)),
            spec.deck_gravity.map(|mps2| format!("{} m/s²", mps2.0)),
            self.light_range_m()
                .map(|range_m| format!("reaches {range_m} m")),
            spec.tyre.as_ref().map(|it| {
                let (load, force) = (kilo(it.load.0, "N"), kilo(it.force.0, "N"));
                format!(
                    "bears {load}, pulls {force}, grip {}, {} m/s",
                    it.grip.0, it.speed.0
                )
            }),
            (spec.door.as_ref()).map(|it| format!("takes {} s", it.seconds.0)),
            (spec.battery).map(|joules| format!("stores {} kWh", joules.0 / KWH_J)),
            (spec.solar).map(|watts| format!("makes {} a m²", kilo(watts.0, "W"))),
            (spec.reactor.as_ref()).map(|it| {
                let hourly_kg = it.power.0 * 3_600.0 / it.energy.0;
                format!(
                    "makes {} on {hourly_kg:.0} kg an hour",
                    kilo(it.power.0, "W")
                )
            }),
            (spec.draw).map(|watts| format!("draws {}", kilo(watts.0, "W"))),
            Some(format!("weighs {} kg", self.mass_kg(1.0, 1))),
        ];
        let figures: Vec<String> = figures.into_iter().flatten().collect();
        format!("{}: {}.", spec.purpose, figures.join(", "))
    }
}

fn kilo(amount: f64, unit: &str) -> String {
    match amount < 1e3 {
        true => format!("{amount} {unit}"),
        false => format!("{} k{unit}", amount / 1e3),
    }
}
