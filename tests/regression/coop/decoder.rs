//! Seeded random and mutated messages, given to each end of a line.

use farhold_physics::character::Input;
use farhold_physics::flight::Controls;
use farhold_world::content::Stack;
use farhold_world::grid::Blueprint;
use farhold_world::scenario::Run;
use farhold_world::sim::mirror::{CENSUS_TICKS, Census, Feed, Lane, Mirror};
use farhold_world::sim::{
    Arm, Build, Event, Handling, Holder, Intent, Keel, Mooring, Order, Rescue, Session, Tool, View,
    Wield,
};
use nalgebra::{Isometry3, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{ADA, FLOOR, STEADY, Table, play, walk};
use crate::life::key;

const SCENE: &str = "[[ship]]\nname = 'lander'\nblueprint = 'lander'\nposition = [0, 1.5, -6]
    [[creature]]\nkind = 'drone'\nposition = [9, 0, 9]
    [[clutter]]\nkind = 'barrel'\nexplosive = true\nposition = [-4, 0, 2]
    [[host]]\nname = 'few'\nunits = { swarmer = 4, archer = 2 }\nposition = [30, 0, 0]";

fn mutate(bytes: &mut Vec<u8>, dice: &mut Pcg64) {
    for _ in 0..dice.random_range(1..4) {
        let at = dice.random_range(0..=bytes.len());
        match dice.random_range(0..8) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, dice.random()),
            2 => {
                *bytes = (0..dice.random_range(0..200))
                    .map(|_| dice.random())
                    .collect()
            }
            3 => bytes.iter_mut().skip(at).take(9).for_each(|it| *it = 0xff),
            _ => bytes
                .iter_mut()
                .skip(at)
                .take(1)
                .for_each(|it| *it ^= 1 << dice.random_range(0..8)),
        }
    }
}

fn any_order(run: &Run, dice: &mut Pcg64) -> Order {
    let (lander, item) = (run.find("lander").unwrap(), key("iron_ore"));
    let way = Vector3::from_fn(|_, _| dice.random_range(-1.0..1.0));
    match dice.random_range(0..14) {
        0 => Order::Board(lander),
        1 => Order::Leave,
        2 => Order::Helm(Controls {
            thrust: way,
            ..Controls::default()
        }),
        3 => Order::Arm(Arm::new(Some(key("bolt_thrower")), true, way)),
        4 => Order::Wield(Wield::new(Some(Tool::Grinder), true, way)),
        5 => Order::Handle(Handling::Drop(Stack { item, count: 1 })),
        6 => Order::Handle(Handling::Empty(Holder::Block(lander, [0, 1, 2]))),
        7 => Order::Operate(lander, [1, 0, -2]),
        8 => Order::Dash(way),
        9 => Order::Rescue(Some(Rescue::Right(lander))),
        10 => Order::Build(Build::Found(
            Keel {
                blueprint: Blueprint::builtin("rover").unwrap().into(),
                pose: Isometry3::new(Vector3::new(0.0, 3.0, 9.0), way),
                mooring: Mooring::Free,
                name: None,
            }
            .into(),
        )),
        _ => walk(3.0, way.x),
    }
}

/// Plays a line on which one message in a few is spoilt, either `upwards` or down, until the end that
/// gets them gives up. It returns how many were spoilt, and whether that end gave up.
fn spoil(start: &Run, seed: u64, upwards: bool) -> (u32, bool) {
    let (mut run, mut dice, mut spoilt) = (start.clone(), Pcg64::seed_from_u64(seed), 0);
    let (who, mut census, mut view) =
        (run.find("ada").unwrap(), Census::default(), View::default());
    let (mut feed, greeting) = Feed::new(who, run.world());
    let mut mirror = Mirror::new(&greeting, run.world().content().clone()).unwrap();
    let from = dice.random_range(0..30);
    for tick in 1..=60 {
        let order = any_order(&run, &mut dice);
        mirror.advance(&[Intent { who, order }]);
        mirror.view(who, &mut view);
        let mut pass = |(lane, mut bytes): (Lane, Vec<u8>), is_exposed: bool| {
            if is_exposed && tick > from && dice.random_bool(0.3) {
                mutate(&mut bytes, &mut dice);
                spoilt += 1;
            }
            (lane, bytes)
        };
        for (lane, bytes) in mirror
            .send(false)
            .into_iter()
            .map(|it| pass(it, upwards))
            .collect::<Vec<_>>()
        {
            if feed.receive(lane, &bytes, run.world()).is_err() {
                return (spoilt, upwards);
            }
        }
        let mut intents = Vec::new();
        feed.intend(run.world(), &census, &mut intents);
        run.advance(&intents);
        assert!(
            !run.events()
                .iter()
                .any(|it| matches!(it, Event::Fault { .. })),
            "seed {seed}"
        );
        census.hear(run.world());
        if tick % CENSUS_TICKS == 0 {
            census.take(run.world());
            for message in feed.send(run.world(), &census).unwrap() {
                let (lane, bytes) = pass(message, !upwards);
                mirror.receive(lane, &bytes);
            }
        }
        if mirror.fault().is_some() {
            return (spoilt, !upwards);
        }
    }
    // Whatever was let through has left a game that can be saved.
    run.snapshot().pack().unwrap();
    (spoilt, false)
}

fn spoil_many(upwards: bool) {
    let start = play(&[FLOOR, ADA, SCENE].join("\n"), "");
    let seeds = std::env::var("FARHOLD_FUZZ_SEEDS").map_or(150, |it| it.parse().unwrap());
    let outcomes = Vec::from_iter((0..seeds).map(|seed| {
        let run = std::panic::AssertUnwindSafe(|| spoil(&start, seed, upwards));
        std::panic::catch_unwind(run).map_err(|_| seed)
    }));
    let broken = Vec::from_iter(outcomes.iter().filter_map(|it| it.err()));
    assert!(broken.is_empty(), "these seeds panic: {broken:?}");
    let spoilt: u32 = outcomes.iter().flatten().map(|it| it.0).sum();
    let ended = outcomes.iter().flatten().filter(|it| it.1).count();
    assert!(
        ended > outcomes.len() / 2 && spoilt as usize > ended,
        "{spoilt} {ended}"
    );
}

#[test]
fn server_survives_random_and_mutated_messages() {
    spoil_many(true);
}

#[test]
fn client_survives_random_and_mutated_messages() {
    spoil_many(false);
}

#[test]
fn bad_order_ends_one_line_or_is_refused_and_the_others_play_on() {
    let far = "[[ship]]\nname = 'lander'\nblueprint = 'lander'\nposition = [0, 1.5, -60]";
    let mut table = Table::new(&[FLOOR, ADA, far].join("\n"), STEADY).seat(&["ada", "bo"]);
    let (ada, lander) = (table.id("ada"), table.id("lander"));
    table.order(0, Order::Board(lander), 1.0);
    assert_eq!(table.world().seat_of(ada), None);
    let is_refused = |guest: usize| {
        table.guests[guest]
            .events
            .iter()
            .any(|it| matches!(it, Event::Refused { .. }))
    };
    assert!(is_refused(0) && !is_refused(1));

    table.order(0, walk(50.0, 0.0), 2.0);
    assert!(
        table
            .world()
            .sample(ada)
            .unwrap()
            .motion
            .velocity_mps
            .norm()
            < 10.0
    );
    let nan = Input {
        roll: f64::NAN,
        ..Input::default()
    };
    table.order(0, Order::Walk(nan), 1.0);
    let ending = table.guests.remove(0).ending.unwrap();
    assert!(ending.why.contains("NaN"), "{ending}");
    table.order(0, walk(2.0, 0.0), 2.0);
    assert!(
        table
            .world()
            .sample(table.guests[0].who())
            .unwrap()
            .motion
            .velocity_mps
            .norm()
            > 1.9
    );
    table.assert_all_play();
}

#[test]
fn replayed_packet_is_obeyed_once() {
    let mut run = play(&[FLOOR, ADA].join("\n"), "");
    let (who, mut census) = (run.find("ada").unwrap(), Census::default());
    let (mut feed, greeting) = Feed::new(who, run.world());
    let mut mirror = Mirror::new(&greeting, Default::default()).unwrap();
    let (mut taped, mut scans) = (Vec::new(), 0);
    for tick in 1..=90 {
        let order = Order::Scan;
        mirror.advance(&Vec::from_iter(
            (tick == 30).then_some(Intent { who, order }),
        ));
        taped.extend(mirror.send(true));
        for (lane, bytes) in &taped {
            feed.receive(*lane, bytes, run.world()).unwrap();
        }
        let mut intents = Vec::new();
        feed.intend(run.world(), &census, &mut intents);
        scans += intents.iter().filter(|it| it.order == Order::Scan).count();
        run.advance(&intents);
        census.take(run.world());
        for (lane, bytes) in feed.send(run.world(), &census).unwrap() {
            mirror.receive(lane, &bytes);
        }
    }
    assert_eq!(scans, 1);
}
