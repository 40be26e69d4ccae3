//! Oxygen, food, warmth and suit power.

use farhold_physics::character::Input;
use farhold_world::content::Content;
use farhold_world::input::Source;
use farhold_world::sim::{Cause, Condition, Event, Handling, Order, Shelter, Tool, Wield};
use nalgebra::Vector3;

use super::{DECK, GAME, Trial, key};

const AFOOT: &str = "position = [0, 0, 0]; on_ground = true";
const LANDER: &str =
    "ship = [{ name = 'lander', blueprint = 'lander', position = [9, 0, 0], on_ground = true }]";

#[test]
fn full_suit_lasts_ten_minutes_in_vacuum_and_then_opens_a_bottle() {
    let mut trial = Trial::new(DECK, &format!("{AFOOT}; holds = {{ oxygen = 1 }}"), "");
    trial.pass(580.0, 1_000);
    assert!((trial.life().vitals.oxygen - 100.0 * 20.0 / 600.0).abs() < 0.2);
    assert_eq!(trial.carries("oxygen"), 1);
    let events = trial.pass(30.0, 1_000);
    assert!(events.contains(&Event::Resupplied {
        who: trial.ada,
        item: key("oxygen")
    }));
    let vitals = trial.life().vitals;
    assert!(vitals.oxygen > 95.0 && vitals.health == 100.0 && trial.carries("oxygen") == 0);
}

#[test]
fn a_meal_lasts_forty_minutes_and_is_not_wasted_on_the_full() {
    let mut trial = Trial::new(
        GAME,
        &format!("{AFOOT}; food = 30; holds = {{ ration = 3 }}"),
        "",
    );
    let eat = || Order::Handle(Handling::Use(key("ration")));
    trial.ask(eat()).unwrap();
    trial.pass(2_400.0, 10_000);
    assert!((trial.life().vitals.food - 30.0).abs() < 0.1);
    let mut full = Trial::new(GAME, &format!("{AFOOT}; holds = {{ ration = 1 }}"), "");
    assert!(full.ask(eat()).unwrap_err().contains("no need"));
    assert_eq!(full.carries("ration"), 1);
}

#[test]
fn warp_changes_no_need() {
    let orbit =
        "position = [0, 15000, 0]; velocity = [600, 0, 0]; holds = { oxygen = 2, power_cell = 2 }";
    let seated = "seat = 'lander'; power = 0; oxygen = 5; health = 10";
    // A day and a night on the ground, a suit in and out of eclipse, and a cockpit's batteries.
    for (site, ada, rest, seconds, most) in [
        (
            GAME,
            &*format!("{AFOOT}; power = 20; health = 30"),
            "",
            2_600.0,
            1e-6,
        ),
        (GAME, orbit, "", 700.0, 0.2),
        (DECK, seated, LANDER, 200.0, 1e-6),
    ] {
        let [slow, fast] = [1, 10_000].map(|rate| {
            let mut trial = Trial::new(site, ada, rest);
            trial.wait(3.0);
            let events = trial.pass(seconds, rate);
            assert!(
                !events
                    .iter()
                    .any(|it| matches!(it, Event::WarpEnded { .. })),
                "{events:?}"
            );
            // The ship books what a beat has drawn at the next.
            trial.wait(1.0);
            let (world, it) = (trial.run.world(), trial.life().vitals);
            let charge_j = world
                .find("lander")
                .map_or(0.0, |id| world.systems(id).unwrap().charge_j);
            [
                it.health,
                it.oxygen,
                it.power,
                it.food,
                it.temperature_c,
                charge_j,
            ]
        });
        let agree = slow
            .iter()
            .zip(fast)
            .all(|(slow, fast)| (slow - fast).abs() < most);
        assert!(agree, "{ada}: {slow:?} against {fast:?}");
    }
}

#[test]
fn warp_ends_before_a_need_hurts() {
    let roomy = "needs.suit.oxygen_s = 1e6";
    for (mods, keys, plight, cause) in [
        ("", "oxygen = 50", "oxygen", Cause::Suffocation),
        (roomy, "food = 3", "eat", Cause::Hunger),
        (roomy, "power = 5", "cold", Cause::Cold),
    ] {
        let text =
            format!("{DECK}\ncharacter = [{{ name = 'ada', position = [0, 0.02, 0], {keys} }}]");
        let mut trial = Trial::modded(mods, &text);
        trial.wait(1.0);
        let ended = (0..100).find_map(|_| {
            let events = trial.ask(Order::Warp(10_000)).unwrap();
            events
                .into_iter()
                .find(|it| matches!(it, Event::WarpEnded { .. }))
        });
        assert!(
            matches!(&ended, Some(Event::WarpEnded { why }) if why.contains(plight)),
            "{ended:?}"
        );
        trial.wait(25.0);
        assert_eq!(trial.life().vitals.health, 100.0, "{keys}");
        trial.wait(10.0);
        assert!(trial.life().vitals.health < 100.0 && trial.life().peril == Some(cause));
    }
}

#[test]
fn air_is_breathable_low_down_but_not_on_the_peaks_or_under_water() {
    let climate_at = |position: &str| {
        let mut trial = Trial::new(GAME, &format!("position = {position}"), "");
        trial.wait(0.0);
        trial.life().climate
    };
    let [low, high, peak] = ["[0, 1, 0]", "[0, 1700, 0]", "[0, 2600, 0]"].map(climate_at);
    assert!(low.air == 1.0 && high.air > 0.0 && high.air < 1.0 && peak.air == 0.0);
    assert!(
        peak.temperature_c < low.temperature_c - 10.0,
        "{low:?} {peak:?}"
    );

    let (x_m, z_m) = crate::rescue::deep_sea();
    let mut trial = Trial::new(
        GAME,
        &format!("position = [{x_m}, 0, {z_m}]; on_ground = true"),
        "",
    );
    trial.wait(2.0);
    let life = trial.life();
    assert!(
        life.climate.wet
            && life.climate.air == 0.0
            && life.trend.oxygen < 0.0
            && life.trend.power < 0.0
    );
}

#[test]
fn night_drains_a_suit_and_the_sun_fills_it_but_neither_kills_a_lowlander() {
    let mut trial = Trial::new(GAME, &format!("{AFOOT}; power = 0"), "");
    let (mut trends, mut temperatures_c) = (Vec::new(), Vec::new());
    for _ in 0..58 {
        trial.pass(60.0, 10_000);
        let life = trial.life();
        assert_eq!(life.vitals.health, 100.0);
        trends.push((life.climate.sun, life.trend.power));
        temperatures_c.push(life.climate.temperature_c);
    }
    assert!(
        trends
            .iter()
            .any(|&(sun, power)| sun == 1.0 && power > 0.05)
    );
    assert!(trends.iter().any(|&(sun, power)| sun == 0.0 && power < 0.0));
    assert!(
        temperatures_c.iter().any(|it| *it < 0.0) && temperatures_c.iter().any(|it| *it > 20.0)
    );
}

#[test]
fn cockpit_shelters_and_charges_the_suit_from_the_ships_batteries() {
    let mut trial = Trial::new(DECK, "seat = 'lander'; power = 0; oxygen = 0", LANDER);
    let charge_j = |trial: &Trial| {
        trial
            .run
            .world()
            .systems(trial.id("lander"))
            .unwrap()
            .charge_j
    };
    let before_j = charge_j(&trial);
    trial.wait(40.0);
    let life = trial.life();
    assert_eq!(life.climate.shelter, Shelter::Cockpit);
    assert_eq!(
        [life.vitals.health, life.vitals.oxygen, life.vitals.power],
        [100.0; 3]
    );
    assert!((180e3..190e3).contains(&(before_j - charge_j(&trial))));
}

#[test]
fn flat_suit_cannot_lift_off_but_can_still_steer_in_orbit() {
    let jet = Order::Walk(Input {
        walk: Vector3::y(),
        jetpack: true,
        ..Input::default()
    });
    let speed_after = |site: &str, keys: &str| {
        let mut trial = Trial::new(site, &format!("position = [0, 0.02, 0]; {keys}"), "");
        trial.ask(jet.clone()).unwrap();
        trial.wait(2.0);
        (
            trial
                .run
                .world()
                .sample(trial.ada)
                .unwrap()
                .motion
                .velocity_mps
                .y,
            trial.life().vitals.power,
        )
    };
    let (climb_mps, power) = speed_after(DECK, "power = 100");
    assert!(
        climb_mps > 9.0 && (94.0..96.0).contains(&power),
        "{climb_mps} {power}"
    );
    assert_eq!(speed_after(DECK, "power = 0").0, 0.0);
    assert!(speed_after(DECK, "power = 0; holds = { power_cell = 1 }").0 > 9.0);
    let (drift_mps, _) = speed_after("site = { kind = 'space', survival = true }", "power = 0");
    assert!((drift_mps - 3.0).abs() < 0.1, "{drift_mps}");
}

#[test]
fn better_suit_holds_more_and_keeps_warmer() {
    let text = format!("{DECK}\ncharacter = [{{ name = 'ada', position = [0, 0.02, 0] }}]");
    let [first, better] = [1, 2].map(|times| {
        let mods = format!("figures = {{ suit_capacity = {times}, insulation = {times} }}\nneeds.suit.trickle_w = 0");
        let mut trial = Trial::modded(&mods, &text);
        trial.wait(2.0);
        trial.life().trend
    });
    assert!((first.oxygen / better.oxygen - 2.0).abs() < 1e-6);
    assert!((first.power / better.power - 4.0).abs() < 1e-6);
}

#[test]
fn nothing_is_needed_outside_survival() {
    let mut trial = Trial::new(&DECK.replace("true", "false"), "position = [0, 100, 0]", "");
    trial.pass(2_000.0, 10_000);
    assert_eq!(
        trial.run.world().vitals(trial.ada),
        Some(Default::default())
    );
    let mut trial = Trial::new(DECK, AFOOT, "");
    trial.pass(630.0, 10_000);
    assert!(matches!(
        trial.life().condition,
        Condition::Downed {
            cause: Cause::Suffocation,
            ..
        }
    ));
}

#[test]
fn a_mod_with_senseless_needs_is_refused_by_file_and_key() {
    for (text, expected) in [
        ("needs.body.food_s = 0", "needs.body.food_s"),
        ("needs.harm.fall_mps = [20, 9]", "must rise"),
        ("needs.suit.oxygen = 5", "oxygen_s"),
        ("needs.rescue.cost = { plait = 1 }", "plate"),
    ] {
        let error = Content::modded(&[Source::new("mine.toml", text)])
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("mine.toml") && error.contains(expected),
            "{error}"
        );
    }
}

#[test]
fn hand_tools_draw_on_the_suit_and_are_only_slower_when_it_is_flat() {
    let [charged, flat] = [100, 0].map(|power| {
        let ada = format!("position = [0, 0.02, 0]; power = {power}");
        let wall = "ship = [{ name = 'wall', keel = 'armour', position = [0, 1.65, -2], moor = 'ground' }]";
        let mut trial = Trial::new(DECK, &ada, wall);
        trial.wait(0.5);
        let grind = Wield::new(Some(Tool::Grinder), true, -Vector3::z());
        trial.ask(Order::Wield(grind)).unwrap();
        let mut ticks = 0;
        while trial.run.world().find("wall").is_some() && ticks < 3_000 {
            ticks += 1;
            trial.run.step();
        }
        (f64::from(ticks) / 60.0, trial.life().vitals.power)
    });
    assert!(
        (2.2..2.6).contains(&(flat.0 / charged.0)),
        "{charged:?} {flat:?}"
    );
    // It spends 300 W on the tool and 224 W on warmth, of 180 kJ.
    assert!(
        (100.0 - charged.1 - charged.0 * 524.0 / 1_800.0).abs() < 0.2,
        "{charged:?}"
    );
}
