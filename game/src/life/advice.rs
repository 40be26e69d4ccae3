//! What the player is told of their needs: where they are, what is wrong, and what to do about it.

use farhold_world::sim::{Cause, Climate, LifeSeen, Shelter};

use crate::sight::Subject;

/// Below this a gauge is low, and below the next it is alarming.
pub const LOW: f64 = 35.0;
pub const CRITICAL: f64 = 12.0;

/// What is wrong, and what to do.
#[derive(Debug, PartialEq)]
pub struct Warning {
    pub title: &'static str,
    pub remedy: &'static str,
    pub urgent: bool,
}

/// Whether there is next to no air out of doors.
pub fn in_vacuum(subject: &Subject) -> bool {
    let at_m = subject.seen.motion.position_m;
    subject.body().air_density_at(&at_m) < 0.01
}

/// The surroundings in a word or two, and whether they can be lived in.
pub fn surroundings(climate: &Climate, in_vacuum: bool) -> (&'static str, bool) {
    let breathable = climate.air == 1.0;
    let words = match climate.shelter {
        Shelter::Cockpit => "Sealed cockpit",
        Shelter::Sealed if breathable => "Sealed room",
        Shelter::Sealed => "Filling with air",
        Shelter::Leaking if breathable && !in_vacuum => "Indoors, unsealed",
        Shelter::Leaking if climate.air > 0.0 => return ("Leaking", false),
        Shelter::Unpowered => return ("No life support", false),
        _ if climate.wet && climate.air == 0.0 => "Under water",
        _ if climate.wet => "In water",
        _ if breathable => "Open air",
        _ if in_vacuum => "Vacuum",
        _ => "Thin air",
    };
    (words, breathable)
}

/// The most pressing thing that is wrong, if anything is.
pub fn warning(life: &LifeSeen, in_vacuum: bool) -> Option<Warning> {
    let (vitals, trend, climate) = (&life.vitals, &life.trend, &life.climate);
    let for_air = match climate.shelter {
        Shelter::Leaking if life.holed => {
            "The hull has a hole. Build a block in it, or take a cockpit"
        }
        Shelter::Leaking => "A door is open. Shut it, or take a cockpit",
        Shelter::Unpowered => "This ship has no power. Find another, or call a rescue",
        _ if climate.wet => "Swim up",
        _ if in_vacuum => "Get into a cockpit or a sealed room",
        _ => "Go lower, or get into a cockpit or a sealed room",
    };
    let for_power = "Charge it in a seat, a sealed room or sunlight";
    let (for_food, for_health) = (
        "Eat from your pack. Berries grow on bushes",
        "Use a medkit or a medical bay, or eat and wait",
    );
    let is_short = climate.air < 1.0 && vitals.oxygen < LOW;
    let is_sealed_in = climate.shelter == Shelter::Leaking && in_vacuum && climate.air > 0.0;
    let off_c = vitals.temperature_c - 37.0;
    let is_exposed = matches!(life.peril, Some(Cause::Cold | Cause::Heat));
    let is_draining = vitals.power < 2.0 * CRITICAL && trend.power < 0.0;
    let all = [
        (
            is_short && vitals.oxygen == 0.0,
            "Suffocating",
            for_air,
            true,
        ),
        (
            is_short && vitals.oxygen < CRITICAL,
            "Oxygen is running out",
            for_air,
            true,
        ),
        (
            is_exposed && off_c < 0.0,
            "Freezing",
            "Get into a cockpit or a sealed room, or into the sun",
            true,
        ),
        (
            is_exposed,
            "Overheating",
            "Get into a cockpit or a sealed room",
            true,
        ),
        (vitals.food == 0.0, "Starving", for_food, true),
        (is_sealed_in, "Air is escaping", for_air, true),
        (is_short, "Oxygen is low", for_air, false),
        (
            life.flat,
            "Suit is flat: slow tools, no lift",
            for_power,
            false,
        ),
        (
            is_draining,
            "Suit power is low",
            for_power,
            vitals.power < CRITICAL,
        ),
        (vitals.food < LOW, "Hungry", for_food, false),
        (
            vitals.health < LOW && climate.medical_w.is_none(),
            "Badly hurt",
            for_health,
            false,
        ),
    ];
    let (_, title, remedy, urgent) = all.into_iter().find(|it| it.0)?;
    Some(Warning {
        title,
        remedy,
        urgent,
    })
}
