//! Sealed rooms, airlocks and breaches.

use farhold_world::sim::{Order, Shelter, Switch};

use super::{DECK, Trial};

const OUTER: [i32; 3] = [0, 2, -14];
const INNER: [i32; 3] = [0, 2, -8];

/// Bo stands in the hall of a hold, and Ada at `position` in its axes. Building is free.
fn hold(position: &str) -> Trial {
    let rest = "ship = [{ name = 'hold', blueprint = 'hold', position = [0, 0, 0], on_ground = true, moor = 'ground' }]
        [[character]]\nname = 'bo'\naboard = 'hold'\nposition = [-2, 0.3, 0]";
    let mut trial = Trial::new(
        &DECK.replace("true", "true, costs = false"),
        &format!("aboard = 'hold'; position = {position}"),
        rest,
    );
    trial.wait(1.0);
    trial
}

fn air_of(trial: &Trial, name: &str) -> (Shelter, f64) {
    let climate = trial.run.world().life(trial.id(name)).unwrap().climate;
    (climate.shelter, climate.air)
}

#[test]
fn the_hold_and_the_freighter_seal_and_the_derelict_does_not() {
    let space = "site = { kind = 'space', survival = true }";
    for (blueprint, position, expected) in [
        ("hold", "[0, 0.3, 0]", Shelter::Sealed),
        ("hold", "[0, 0.3, -5.5]", Shelter::Sealed),
        ("hold", "[-1, 3.8, -2]", Shelter::Sealed),
        ("hold", "[0, 3.8, 3]", Shelter::None),
        ("freighter", "[0, 0.3, 4]", Shelter::Sealed),
        ("freighter", "[0, 0.3, -8]", Shelter::Sealed),
        ("freighter", "[0, 0.3, 11]", Shelter::None),
        ("derelict", "[0, -1, -15]", Shelter::None),
        ("derelict", "[0, -1, 4]", Shelter::None),
        ("derelict", "[0, -1, 19]", Shelter::None),
    ] {
        let ship = format!(
            "ship = [{{ name = 'it', blueprint = '{blueprint}', position = [0, 0, 0], assist = false }}]"
        );
        let mut trial = Trial::new(
            space,
            &format!("aboard = 'it'; position = {position}"),
            &ship,
        );
        trial.wait(1.0);
        let climate = trial.life().climate;
        assert_eq!(climate.shelter, expected, "{blueprint} {position}");
        assert_eq!(climate.temperature_c == 21.0, expected == Shelter::Sealed);
    }
}

#[test]
fn airlock_empties_alone_and_fills_again() {
    let mut trial = hold("[0, 0.3, -5.5]");
    let ship = trial.id("hold");
    trial.ask(Order::Operate(ship, OUTER)).unwrap();
    trial.wait(1.0);
    assert_eq!(air_of(&trial, "ada"), (Shelter::Leaking, 1.0));
    trial.wait(4.0);
    assert_eq!(air_of(&trial, "ada"), (Shelter::Leaking, 0.0));
    assert_eq!(air_of(&trial, "bo"), (Shelter::Sealed, 1.0));
    for mut loaded in trial.reloaded() {
        loaded.wait(0.6);
        assert_eq!(air_of(&loaded, "ada"), (Shelter::Leaking, 0.0));
    }

    trial.ask(Order::Operate(ship, OUTER)).unwrap();
    trial.wait(2.0);
    assert!(matches!(air_of(&trial, "ada"), (Shelter::Sealed, ..0.5)));
    trial.ask(Order::Operate(ship, INNER)).unwrap();
    trial.wait(1.0);
    assert_eq!(
        [air_of(&trial, "ada"), air_of(&trial, "bo")],
        [(Shelter::Sealed, 1.0); 2]
    );

    trial
        .tell(ship, Order::Switch(Switch::Doors, true))
        .unwrap();
    trial.wait(12.0);
    assert_eq!(air_of(&trial, "bo"), (Shelter::Leaking, 0.0));
}

#[test]
fn breach_loses_one_rooms_air_over_seconds_and_mending_brings_it_back() {
    let mut trial = hold("[0, 0.3, -5.5]");
    let (ship, wall) = (trial.id("hold"), [-10, 3, 0]);
    let block = *trial.grid(ship).block_at(wall).unwrap();
    trial.tell(ship, Order::Destroy(wall)).unwrap();
    trial.wait(2.0);
    assert_eq!(air_of(&trial, "bo"), (Shelter::Leaking, 1.0));
    trial.wait(10.0);
    assert_eq!(air_of(&trial, "bo"), (Shelter::None, 0.0));
    assert_eq!(air_of(&trial, "ada"), (Shelter::Sealed, 1.0));

    trial.build("ada", block);
    trial.wait(1.5);
    assert!(matches!(air_of(&trial, "bo"), (Shelter::Sealed, ..0.5)));
    trial.wait(5.0);
    assert_eq!(air_of(&trial, "bo"), (Shelter::Sealed, 1.0));
}

#[test]
fn room_without_power_goes_stale_at_one_pace_under_any_warp() {
    let [slow, fast] = [1, 1_000].map(|rate| {
        let mut trial = hold("[0, 0.3, 0]");
        trial.wreck(trial.id("hold"), "battery");
        trial.pass(60.0, rate);
        assert_eq!(air_of(&trial, "ada"), (Shelter::Unpowered, 1.0));
        trial.pass(75.0, rate);
        air_of(&trial, "ada").1
    });
    assert!(
        (slow - 0.5).abs() < 0.02 && (slow - fast).abs() < 1e-9,
        "{slow} {fast}"
    );
}
