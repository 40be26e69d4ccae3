//! What a client foresees, and what it leaves to the server.

use farhold_net::{Joining, Link, Roster, Server, Troop, Weather};
use farhold_physics::TICK_S;
use farhold_physics::flight::{Controls, Mode};
use farhold_physics::rigid::Motion;
use farhold_world::grid::{Block, Edit, Kind, Orientation};
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::mirror::{CENSUS_TICKS, Census, Feed};
use farhold_world::sim::{
    Arm, Build, EntityId, Event, Intent, Look, Order, Party, Session, Topic, View,
};
use nalgebra::Vector3;

use super::{ADA, FLOOR, ROUGH, STEADY, Table, play, ticket, walk};
use crate::combat::count;
use crate::life::key;

const DRONE: &str =
    "[[creature]]\nname = 'drone'\nkind = 'warden'\npassive = true\nposition = [0, 0, -12]";

fn rifle(trigger: bool, aim: Vector3<f64>) -> Order {
    Order::Arm(Arm::new(Some(key("rifle")), trigger, aim.normalize()))
}

/// A freighter in open space, with Ada at its helm, Bo on its deck and Cy in its other seat.
fn freighter(speed_mps: f64) -> String {
    format!(
        "[site]\nkind = 'deck'\ngravity = 0
        [[ship]]\nname = 'ship'\nblueprint = 'freighter'\nposition = [0, 0, 0]\nassist = false
        velocity = [{speed_mps}, 0, 0]
        [[character]]\nname = 'ada'\nseat = 'ship'
        [[character]]\nname = 'cy'\nseat = 'ship'
        [[character]]\nname = 'bo'\naboard = 'ship'\nposition = [0, 0.27, 8]"
    )
}

fn burn(thrust: f64, turn: f64) -> Order {
    Order::Helm(Controls {
        thrust: -Vector3::z() * thrust,
        turn: Vector3::y() * turn,
        mode: Mode::Drift,
        ..Controls::default()
    })
}

fn on(carrier: &Motion, rider: &Motion) -> Vector3<f64> {
    carrier.relate(rider).position_m
}

fn seen_on(view: &View, carrier: EntityId, rider: EntityId) -> Vector3<f64> {
    on(
        &view.get(carrier).unwrap().motion,
        &view.get(rider).unwrap().motion,
    )
}

fn true_view(table: &Table, who: EntityId) -> View {
    let mut view = View::default();
    table.run.view(who, &mut view);
    view
}

fn worst(corrections_m: &[f64]) -> f64 {
    assert!(corrections_m.len() > 20);
    corrections_m.iter().copied().fold(0.0, f64::max)
}

#[test]
fn server_owns_every_outcome() {
    let mut table = Table::new(&[FLOOR, ADA, DRONE].join("\n"), STEADY).seat(&["ada"]);
    let drone = table.id("drone");
    let health = |table: &Table| match &table.guests[0].view().get(drone).unwrap().look {
        Look::Creature(it) => {
            [it.health, table.world().health(drone).unwrap()].map(|it| it.now + it.shield)
        }
        _ => unreachable!(),
    };
    let [full, _] = health(&table);
    let is_outcome = |it: &Topic| matches!(it, Topic::Hurt { .. } | Topic::Killed);
    table.order(0, rifle(false, -Vector3::z()), 1.5);

    // With no line, the client fires and nothing comes of it.
    table.link.set_weather(Weather {
        loss: 1.0,
        ..STEADY
    });
    table.order(0, rifle(true, Vector3::new(0.0, -0.4, -12.0)), 0.6);
    let events = &table.guests[0].events;
    assert!(count(events, |it| matches!(it, Topic::Fired { .. })) >= 3);
    assert_eq!((count(events, is_outcome), health(&table)), (0, [full; 2]));

    table.link.set_weather(STEADY);
    table.wait(0.7);
    table.order(0, rifle(false, -Vector3::z()), 1.0);
    let [seen, real] = health(&table);
    assert!(
        real < full && (seen - real).abs() < 1.0,
        "{seen} {real} {full}"
    );
    let told = count(&table.guests[0].events, is_outcome);
    assert!(told > 0 && told <= count(&table.events, is_outcome));

    table.order(0, Order::Destroy([0; 3]), 1.0);
    let ending = table.guests[0].ending.as_ref().unwrap();
    assert!(ending.why.contains("not a player's to give"), "{ending}");

    // Two fuses of different lengths look the same until one has burnt down.
    let sent = [90, 400].map(|fuse| {
        let barrel = "[[clutter]]\nkind = 'barrel'\nexplosive = true\nposition = [0, 0, -12]";
        let mut run = play(
            &[FLOOR, ADA, barrel].join("\n"),
            &format!("combat.fuse_ticks = {fuse}"),
        );
        let who = run.find("ada").unwrap();
        let (mut feed, mut census) = (Feed::new(who, run.world()).0, Census::default());
        let (mut mail, mut lit) = (Vec::new(), None);
        for tick in 1..600 {
            let order = rifle(lit.is_none(), Vector3::new(0.0, -1.1, -12.0));
            run.advance(&[Intent { who, order }]);
            census.hear(run.world());
            lit = lit.or((count(run.events(), |it| *it == Topic::Lit) > 0).then_some(tick));
            if tick % CENSUS_TICKS == 0 {
                census.take(run.world());
                mail.extend(feed.send(run.world(), &census).unwrap());
            }
            if lit.is_some_and(|it| tick > it + 60) {
                return mail;
            }
        }
        panic!("the barrel was never lit");
    });
    assert!(sent[0] == sent[1]);
}

#[test]
fn prediction_replays_to_the_servers_state() {
    // On foot, through a wall's being built across the way.
    let post =
        "[[ship]]\nname = 'post'\nblueprint = 'hold'\nposition = [30, 0, 0]\nmoor = 'ground'";
    let mut table = Table::new(&[FLOOR, ADA, post].join("\n"), STEADY).seat(&["ada"]);
    for tick in 0..300 {
        table.order(0, walk(4.0, 0.03 * (f64::from(tick) / 20.0).sin()), TICK_S);
    }
    let ada = table.id("ada");
    let ahead_m = table.guests[0].view().get(ada).unwrap().motion.position_m
        - true_view(&table, ada).get(ada).unwrap().motion.position_m;
    assert!(ahead_m.norm() > 0.3, "it runs ahead of the server");
    assert!(worst(&table.guests[0].corrections_m) < 1e-6);

    // Its shot is where the server's comes to be, before the server has heard of it.
    let grenade = |trigger| {
        Order::Arm(Arm::new(
            Some(key("grenade")),
            trigger,
            Vector3::new(0.0, 0.6, -0.8),
        ))
    };
    table.order(0, walk(0.0, 0.0), 0.5);
    table.order(0, grenade(false), 1.5);
    table.order(0, grenade(true), TICK_S);
    table.order(0, grenade(false), 2.0 * TICK_S);
    let foreseen = table.guests[0].view();
    assert!(foreseen.combat.shots.len() == 1 && true_view(&table, ada).combat.shots.is_empty());
    while table.world().ticks() < foreseen.tick {
        table.tick();
        assert_eq!(table.guests[0].view().combat.shots.len(), 1);
    }
    let real = true_view(&table, ada).combat.shots[0].motion.position_m;
    assert!((foreseen.combat.shots[0].motion.position_m - real).norm() < 1e-3);

    // At the helm, and on the deck of a ship that burns.
    let mut table = Table::new(&freighter(3_000.0), STEADY).seat(&["ada", "bo"]);
    let ship = table.id("ship");
    table.order(0, Order::Board(ship), 1.0);
    assert_eq!(table.world().seat_of(table.id("ada")), Some((ship, 0)));
    table
        .guests
        .iter_mut()
        .for_each(|it| it.corrections_m.clear());
    for second in 0..4 {
        table.guests[1].orders.push(walk(0.5, 0.3));
        table.order(0, burn(0.2 * f64::from(second), 0.1), 1.0);
    }
    let sample = table.world().sample(ship).unwrap();
    assert!(sample.motion.velocity_mps.z < -1.0);
    for guest in &table.guests {
        assert!(
            worst(&guest.corrections_m) < 0.02,
            "{:?}",
            guest.corrections_m
        );
    }
}

#[test]
fn prediction_meets_a_block_that_has_just_been_built() {
    let mut table = Table::new(&[FLOOR, ADA].join("\n"), STEADY).seat(&["ada"]);
    let post = crate::stores::grid("{ kind = 'armour', at = [0, 0, 0] }");
    let keel = farhold_world::sim::Keel {
        blueprint: post.into(),
        pose: nalgebra::Isometry3::translation(-1.5, 0.3, -4.0),
        mooring: farhold_world::sim::Mooring::Stocks,
        name: Some("post".to_owned()),
    };
    table.order(0, Order::Build(Build::Found(keel.into())), 1.0);
    let block = |at| {
        Block::new(
            Kind::named("armour").unwrap(),
            at,
            Orientation::default(),
            1.0,
        )
    };
    let place = [[1, 0, 0], [2, 0, 0], [1, 1, 0], [2, 1, 0]]
        .map(block)
        .to_vec();
    let edit = Edit {
        remove: Vec::new(),
        place,
    };
    table.guests[0].orders.push(walk(4.0, 0.0));
    table.order(
        0,
        Order::Build(Build::Edit(table.id("post"), edit.into())),
        3.0,
    );
    let z_m = table
        .world()
        .sample(table.id("ada"))
        .unwrap()
        .motion
        .position_m
        .z;
    assert!((-4.0..-2.0).contains(&z_m), "{z_m}");
    assert!(worst(&table.guests[0].corrections_m) < 1e-3);
}

/// A client catches up within one call, so no prediction is ever left half done. What is left to show
/// is that nothing of one outlives the news that ends it.
#[test]
fn correction_invalidates_a_split_prediction() {
    // Packets overtake each other by up to four snapshots.
    let weather = Weather {
        jitter_s: 0.1,
        ..ROUGH
    };
    let mut table = Table::new(&[FLOOR, ADA].join("\n"), weather).seat(&["ada"]);
    let (things, mut owners) = (table.guests[0].view().things.len(), Vec::new());
    for life in 0..96 {
        let name = ["bo", "cy", "di"][life % 3];
        let guest = table.knock(ticket(name), Default::default()).unwrap();
        owners.extend((life < 3).then(|| table.guests[guest].who()));
        assert_eq!(table.guests[guest].who(), owners[life % 3]);
        let turn = walk(3.0, life as f64);
        table.guests[guest]
            .orders
            .extend([turn, rifle(true, Vector3::y())]);
        let mut last = 0;
        for _ in 0..20 + life % 7 {
            table.tick();
            let steps = table.guests[guest].client.mirror().steps();
            assert!(steps.1 >= last, "an old snapshot took the place of a newer");
            last = steps.1;
        }
        table.assert_all_play();
        table.guests.pop();
    }
    table.wait(8.0);
    let (ada, seen) = (table.id("ada"), table.guests[0].view());
    let real = true_view(&table, ada);
    assert_eq!(
        (seen.things.len(), real.things.len()),
        (things + 3, things + 3)
    );
    assert!(seen.combat.shots.is_empty() && real.combat.shots.is_empty());
    for who in owners {
        assert!((seen_on(&seen, ada, who) - seen_on(&real, ada, who)).norm() < 0.02);
    }

    // The server moves a player whose client is walking on, and only the server's place is left.
    table.order(0, walk(4.0, 0.0), 2.0);
    for order in [Order::GiveUp, Order::Rejoin, Order::Respawn] {
        table.own.push(Intent { who: ada, order });
    }
    table.wait(2.0);
    table.order(0, walk(0.0, 0.0), 2.0);
    let [seen, real] = [table.guests[0].view(), true_view(&table, ada)];
    let at_m = |view: &View| view.get(ada).unwrap().motion.position_m;
    assert!((at_m(&seen) - at_m(&real)).norm() < 1e-3);
}

#[test]
fn remote_passenger_stays_on_deck() {
    let weather = Weather {
        jitter_s: 0.0,
        ..ROUGH
    };
    let mut table = Table::new(&freighter(300.0), weather).seat(&["ada", "bo", "cy"]);
    let [ada, ship, bo, cy] = ["ada", "ship", "bo", "cy"].map(|it| table.id(it));
    table.order(0, Order::Board(ship), 1.0);
    assert!(table.world().seat_of(cy).is_some() && table.world().seat_of(bo).is_none());
    let real = true_view(&table, ada);
    let places = [bo, cy].map(|who| (who, seen_on(&real, ship, who)));
    let mut earlier = Vec::from_iter(table.guests.iter().map(|it| it.view()));
    for tick in 0..600 {
        table.guests[0]
            .orders
            .extend((tick % 60 == 0).then(|| burn(f64::from(tick % 120) / 200.0, 0.05)));
        table.tick();
        for (guest, earlier) in table.guests.iter().zip(&mut earlier) {
            let (later, mut frame) = (guest.view(), View::default());
            for fraction in [0.3, 1.0] {
                View::blend(
                    earlier,
                    &later,
                    fraction,
                    table.world().cosmos().system(),
                    &mut frame,
                );
                for (who, place_m) in places {
                    let off_m = (seen_on(&frame, ship, who) - place_m).norm();
                    assert!(
                        off_m < 0.02,
                        "tick {tick}: {who:?} is {off_m} m out for {:?}",
                        guest.who()
                    );
                }
            }
            *earlier = later;
        }
    }
    assert!(table.world().sample(ship).unwrap().motion.velocity_mps.x > 290.0);
}

#[test]
fn shot_lands_where_the_shooter_saw_its_target() {
    let runner = "[[character]]\nname = 'bo'\nposition = [-9, 0, -20]\nheading = 90";
    let mut table = Table::new(&[FLOOR, ADA, runner].join("\n"), STEADY).seat(&["ada", "bo"]);
    let (ada, bo) = (table.id("ada"), table.id("bo"));
    table.order(0, rifle(false, -Vector3::z()), 1.0);
    table.order(1, walk(6.0, 0.0), 1.5);
    let (seen_m, real_m) = (
        seen_on(&table.guests[0].view(), ada, bo),
        seen_on(&true_view(&table, ada), ada, bo),
    );
    assert!(
        (seen_m - real_m).norm() > 0.8,
        "the server's Bo, at {real_m:?}, is clear of the one that Ada sees, at {seen_m:?}"
    );
    let shot = table.world().content().shot(key("rifle_round")).unwrap();
    let lead_m = Vector3::x() * 6.0 * seen_m.norm() / shot.speed.0;
    table.order(0, rifle(true, seen_m + lead_m - Vector3::y() * 0.6), TICK_S);
    table.order(0, rifle(false, -Vector3::z()), 1.0);
    let is_hit = |it: &Event| matches!(it, Event::Combat(it) if it.whom == Some(Party::Thing(bo)));
    assert!(table.events.iter().any(is_hit));
}

#[test]
fn bots_stay_within_their_bounds_on_a_rough_line() {
    let (link, mut run) = (
        Link::new(ROUGH, 2),
        Run::new(&Scenario::builtin("creative").unwrap()).unwrap(),
    );
    let mut server = Server::over(&link, &run, Roster::default());
    let mut troop = Troop::new(16, |ticket| {
        Ok(Joining::over(&link, ticket, Default::default()))
    });
    for _ in 0..20 * 60 {
        server.tick(&mut run, &[]);
        troop.play(TICK_S);
    }
    let report = troop.report();
    let deeds = report.deeds;
    assert!(report.joined == 16 && report.dropped == 0, "{report:?}");
    assert!(
        report.kbit_max <= 256.0 && report.correction_p99 <= 0.02,
        "{report:?}"
    );
    assert!(
        deeds.walked_m > 50.0 && deeds.built > 2 && deeds.flown_s > 1.0 && deeds.shots > 5,
        "{deeds:?}"
    );
}

/// Several snapshots and parcels are then read together, and not in the order that they were sent in.
#[test]
fn players_with_slow_frames_keep_their_lines() {
    let (link, mut run) = (
        Link::new(ROUGH, 3),
        Run::new(&Scenario::builtin("creative").unwrap()).unwrap(),
    );
    let mut server = Server::over(&link, &run, Roster::default());
    let mut troop = Troop::new(3, |ticket| {
        Ok(Joining::over(&link, ticket, Default::default()))
    });
    for _ in 0..100 {
        (0..9).for_each(|_| server.tick(&mut run, &[]));
        troop.play(9.0 * TICK_S);
    }
    let report = troop.report();
    assert!(report.joined == 3 && report.dropped == 0, "{report:?}");
    assert!(report.deeds.built > 1, "{report:?}");
}
