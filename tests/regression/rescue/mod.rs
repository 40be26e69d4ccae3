//! Righting ships, calling them back, and going home.

use farhold_physics::flight::{Controls, Mode};
use farhold_physics::rigid::Motion;
use farhold_world::content::Stack;
use farhold_world::cosmos::Cosmos;
use farhold_world::sim::{EntityId, Event, Handling, Holder, Order, Rescue, Session, Switch};
use nalgebra::Vector3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::life::{DECK, GAME, Trial, key};

const AFOOT: &str = "position = [0, 0, 0]; on_ground = true";
const ORBIT: &str =
    "position = [0, 15000, 0], velocity = [600, 0, 0], spin = [5, 9, 3], assist = false";

/// A place in the site's coordinates where the game's sea is over 20 m deep.
pub fn deep_sea() -> (f64, f64) {
    let cosmos = Cosmos::standard(1);
    let (body, site) = cosmos.site();
    let mut places = (1..200).map(|step| (-100.0 * f64::from(step), -100.0 * f64::from(step)));
    let is_deep = |&(x_m, z_m): &(f64, f64)| {
        let at_m = site
            .carry(&Motion::at(Vector3::new(x_m, 0.0, z_m)))
            .position_m;
        cosmos.terrain(body).unwrap().height_at(&at_m) < -20.0
    };
    places.find(is_deep).unwrap()
}

fn ship(blueprint: &str, keys: &str) -> String {
    format!("ship = [{{ name = 'it', blueprint = '{blueprint}', {keys} }}]")
}

fn call(rescue: Rescue) -> Order {
    Order::Rescue(Some(rescue))
}

fn motion(trial: &Trial, id: EntityId) -> Motion {
    trial.run.world().sample(id).unwrap().motion
}

fn apart_m(trial: &Trial, id: EntityId) -> f64 {
    (motion(trial, id).position_m - motion(trial, trial.ada).position_m).norm()
}

fn is_rescue(event: &Event) -> bool {
    matches!(event, Event::Rescued { .. })
}

/// It stands upright on the ground, and stays so unharmed when it is let off its stocks.
#[track_caller]
fn assert_stands(trial: &mut Trial, id: EntityId, case: &str) {
    let harmed = |trial: &Trial| trial.run.world().harm(id).unwrap().iter().count();
    let (before, harmed_before) = (motion(trial, id), harmed(trial));
    for thrust in [-Vector3::y() * 0.01, Vector3::zeros()] {
        let controls = Controls {
            thrust,
            mode: Mode::Direct,
            ..Controls::default()
        };
        trial.tell(id, Order::Helm(controls)).unwrap();
    }
    trial.wait(3.0);
    let after = motion(trial, id);
    let (moved_m, up) = (
        (after.position_m - before.position_m).norm(),
        after.rotation * Vector3::y(),
    );
    assert!(
        moved_m < 1.5 && up.y > 0.8 && harmed(trial) == harmed_before,
        "{case}: {moved_m} m, up {up:?}"
    );
    assert!(trial.run.world().sample(id).unwrap().grounded, "{case}");
}

#[test]
fn a_flipped_ship_is_righted_wherever_it_lies() {
    for seed in 0..9 {
        let mut dice = Pcg64::seed_from_u64(seed);
        let [x_m, z_m] = [0; 2].map(|_| dice.random_range(0.0..900.0));
        let blueprint = ["lander", "rover", "fighter"][seed as usize % 3];
        let keys = format!(
            "position = [{x_m}, 1.5, {z_m}], on_ground = true, assist = false, turn = {{ axis = [{}, 0, 1], degrees = 180 }}",
            dice.random_range(-1.0..1.0)
        );
        let outside = format!("position = [{}, 0, {z_m}]; on_ground = true", x_m + 9.0);
        let ada = if seed % 2 == 0 {
            "seat = 'it'"
        } else {
            &outside
        };
        let mut trial = Trial::new(GAME, ada, &ship(blueprint, &keys));
        let id = trial.id("it");
        assert!(
            trial
                .ask(call(Rescue::Right(id)))
                .unwrap_err()
                .contains("not lying")
        );
        trial.wait(5.0);
        assert!(
            trial
                .ask(call(Rescue::Right(id)))
                .unwrap()
                .iter()
                .any(is_rescue),
            "seed {seed}"
        );
        assert_stands(&mut trial, id, &format!("seed {seed}"));
        assert_eq!(
            trial.ask(call(Rescue::Right(id))),
            Err("it is upright".into())
        );
        assert_eq!(
            trial.run.world().seat_of(trial.ada).is_some(),
            seed % 2 == 0
        );
    }
}

#[test]
fn a_ship_comes_back_from_orbit_the_sea_or_a_parking_lock_and_flies() {
    let (x_m, z_m) = deep_sea();
    let sunk = format!("position = [{x_m}, 0, {z_m}], on_ground = true, assist = false");
    let parked = "position = [300, 0, 900], on_ground = true";
    for (blueprint, keys) in [
        ("lander", ORBIT),
        ("lander", &sunk),
        ("lander", parked),
        ("freighter", ORBIT),
    ] {
        let mut trial = Trial::new(
            GAME,
            &format!("{AFOOT}; holds = {{ plate = 40 }}"),
            &ship(blueprint, keys),
        );
        let id = trial.id("it");
        trial.tell(id, Order::Switch(Switch::Park, true)).unwrap();
        trial.wait(5.0);
        let quote = trial.run.quote(trial.ada, Rescue::Recall(id)).unwrap();
        trial.ask(call(Rescue::Recall(id))).unwrap();
        assert!(trial.wait(5.6).iter().any(is_rescue), "{keys}");
        assert!(quote.lacks.is_empty() && quote.pays.count(key("plate")) >= 6);
        assert_eq!(trial.carries("plate"), 40 - quote.pays.count(key("plate")));
        assert!(
            (5.0..70.0).contains(&apart_m(&trial, id)),
            "{keys}: {}",
            apart_m(&trial, id)
        );
        assert_stands(&mut trial, id, keys);
        let lift = Controls {
            thrust: Vector3::y(),
            ..Controls::default()
        };
        trial.tell(id, Order::Helm(lift)).unwrap();
        trial.wait(3.0);
        assert!(
            trial.run.world().sample(id).unwrap().altitude_m > 10.0,
            "{keys}"
        );
    }
}

#[test]
fn a_ship_called_to_someone_adrift_falls_along_with_them() {
    let adrift = "position = [0, 15000, 0]; velocity = [600, 0, 0]; holds = { plate = 6 }";
    let mut trial = Trial::new(
        GAME,
        adrift,
        &ship("lander", "position = [0, 0, 0], on_ground = true"),
    );
    let id = trial.id("it");
    trial.wait(4.0);
    trial.ask(call(Rescue::Recall(id))).unwrap();
    trial.wait(20.0);
    let parting_mps =
        (motion(&trial, id).velocity_mps - motion(&trial, trial.ada).velocity_mps).norm();
    assert!(
        apart_m(&trial, id) < 15.0 && parting_mps < 0.1,
        "{parting_mps}"
    );
}

#[test]
fn what_cannot_be_paid_is_waited_for_through_warp_and_a_save() {
    for (plates, wait_s) in [(0, 95.0), (4, 35.0), (6, 5.0)] {
        let adrift = format!(
            "position = [0, 15000, 0]; velocity = [600, 0, 0]; holds = {{ plate = {plates} }}"
        );
        let mut trial = Trial::new(GAME, &adrift, "");
        trial.ask(call(Rescue::Home)).unwrap();
        let events = trial.pass(wait_s - 1.0, 1_000);
        assert!(
            events
                .iter()
                .any(|it| matches!(it, Event::WarpEnded { .. }))
        );
        assert!(!events.iter().any(is_rescue) && trial.carries("plate") == plates);
        for mut loaded in trial.reloaded() {
            assert!(loaded.wait(3.0).iter().any(is_rescue));
            let sample = loaded.run.world().sample(loaded.ada).unwrap();
            assert!(sample.grounded && sample.motion.position_m.norm() < 20.0);
            assert_eq!(
                (loaded.carries("plate"), loaded.life().vitals.health),
                (0, 100.0)
            );
        }
        trial.ask(Order::Rescue(None)).unwrap();
        assert!(!trial.wait(3.0).iter().any(is_rescue) && trial.carries("plate") == plates);
    }
}

#[test]
fn going_home_takes_the_ship_and_its_riders_but_leaves_the_ore() {
    let rest = "ship = [{ name = 'it', blueprint = 'freighter', position = [0, 15000, 0], velocity = [600, 0, 0], assist = false },
            { name = 'hold', blueprint = 'hold', position = [400, 0, 300], on_ground = true, moor = 'ground' }]
        [[character]]\nname = 'bo'\nseat = 'it'\nholds = { moon_ore = 3 }";
    let ada =
        "aboard = 'it'; position = [0, 0.3, 6]; holds = { moon_ore = 20, plate = 30, oxygen = 2 }";
    let mut trial = Trial::new(GAME, ada, rest);
    let (id, stack) = (
        trial.id("it"),
        Stack {
            item: key("moon_ore"),
            count: 12,
        },
    );
    trial.wait(1.0);
    let (from, to) = (Holder::Pack, Holder::Block(id, [3, 2, 12]));
    trial
        .ask(Order::Handle(Handling::Move { from, to, stack }))
        .unwrap();
    let paid = trial
        .run
        .quote(trial.ada, Rescue::Home)
        .unwrap()
        .pays
        .count(key("plate"));
    trial.ask(call(Rescue::Home)).unwrap();
    trial.wait(8.0);

    assert!(apart_m(&trial, trial.id("hold")) < 90.0);
    let own_m = motion(&trial, id)
        .relate(&motion(&trial, trial.ada))
        .position_m;
    assert!(
        own_m.norm() < 8.0
            && trial.life().climate.air == 1.0
            && trial.life().vitals.health == 100.0
    );
    assert_eq!(trial.run.world().seat_of(trial.id("bo")), Some((id, 0)));
    let supply = trial.run.world().supply(trial.ada);
    assert_eq!(
        [key("moon_ore"), key("oxygen")].map(|it| supply.count(it)),
        [0, 2]
    );
    let [(cache, pile)] = &trial.piles()[..] else {
        panic!("there is not one pile")
    };
    let left = [key("moon_ore"), key("plate")].map(|it| pile.store.goods().count(it));
    assert_eq!(left, [23, 30 - paid]);
    assert!(motion(&trial, *cache).velocity_mps.norm() > 550.0);
    assert_eq!(trial.run.world().call(trial.ada).caches, [*cache]);
}

#[test]
fn a_short_tow_keeps_the_pack_and_finds_room_among_obstacles() {
    let rest =
        "ship = [{ name = 'it', blueprint = 'lander', position = [200, 0, 0], on_ground = true },
        { name = 'other', blueprint = 'lander', position = [0, 0, -9], on_ground = true }]
        [[ball]]\ncentre = [8, 1, -8]\nradius = 1";
    let mut trial = Trial::new(
        DECK,
        &format!("{AFOOT}; holds = {{ plate = 7, moon_ore = 5 }}"),
        rest,
    );
    let id = trial.id("it");
    trial.ask(call(Rescue::Recall(id))).unwrap();
    let events = trial.wait(6.0);
    assert!(
        events
            .iter()
            .any(|it| matches!(it, Event::Rescued { cache: None, .. }))
    );
    assert_eq!([trial.carries("plate"), trial.carries("moon_ore")], [1, 5]);
    assert!(apart_m(&trial, id) < 25.0);
    assert_stands(&mut trial, id, "among obstacles");
    assert_eq!(
        trial
            .run
            .world()
            .harm(trial.id("other"))
            .unwrap()
            .iter()
            .count(),
        0
    );
}

#[test]
fn the_derelict_a_hold_and_the_ship_underfoot_are_not_called() {
    let rest = "ship = [{ name = 'it', blueprint = 'lander', position = [0, 0, 0], on_ground = true },
        { name = 'hold', blueprint = 'hold', position = [400, 0, 300], on_ground = true, moor = 'ground' }]";
    let mut trial = Trial::new(GAME, "seat = 'it'", rest);
    for (name, why) in [
        ("derelict", "not yours"),
        ("hold", "a hold stays"),
        ("it", "aboard"),
        ("Anvil", "not a ship"),
    ] {
        let refusal = trial.ask(call(Rescue::Recall(trial.id(name)))).unwrap_err();
        assert!(refusal.contains(why), "{refusal}");
    }
}

#[test]
fn a_ship_that_has_lost_its_cockpit_still_comes_back() {
    let mut trial = Trial::new(
        GAME,
        &format!("{AFOOT}; holds = {{ plate = 6 }}"),
        &ship("lander", ORBIT),
    );
    let id = trial.id("it");
    trial.tell(id, Order::Destroy([0, 1, -8])).unwrap();
    trial.wait(0.5);
    assert!(!trial.run.world().hull(id).unwrap().has_helm());
    trial.ask(call(Rescue::Recall(id))).unwrap();
    trial.wait(6.0);
    assert!(apart_m(&trial, id) < 70.0);
    assert_stands(&mut trial, id, "with no cockpit");
}
