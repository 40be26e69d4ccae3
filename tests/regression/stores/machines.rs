//! Queues, the power that they draw, and research.

use farhold_physics::character::Input;
use farhold_world::content::Figure;
use farhold_world::sim::Stall;

use super::*;
use crate::regions::stage::{built, burn, game, motion, space};

#[test]
fn refinery_works_through_its_queue_and_draws_its_power() {
    let mut camp = Camp::new(WORKS);
    let (at, charge_j) = (camp.at(REFINERY), |camp: &Camp| {
        camp.world.systems(camp.hold).unwrap().charge_j
    });
    camp.give(&[("iron_ore", 30), ("quartz", 5)]);
    camp.shift(Holder::Pack, camp.at(CARGO), "iron_ore", 25)
        .unwrap();
    let full_j = charge_j(&camp);
    camp.make(at, "plate", 20).unwrap();
    camp.make(at, "glass", 99).unwrap();
    assert_eq!(
        camp.make(at, "wire", 1).unwrap_err(),
        "you are short of 1 copper ore"
    );
    assert_eq!(
        camp.make(at, "motor", 1).unwrap_err(),
        "that is made in a fabricator"
    );
    assert_eq!(camp.world.supply(camp.ada), goods(&[("iron_ore", 10)]));
    run(&mut camp.world, 4 * 60);
    assert!((27..=33).contains(&camp.held(at).count(key("plate"))));
    assert_eq!(camp.world.systems(camp.hold).unwrap().drawn_w, 3_000.0);
    run(&mut camp.world, 8 * 60);
    assert_eq!(camp.held(at), goods(&[("plate", 60), ("glass", 15)]));
    assert!((full_j - charge_j(&camp) - 25.0 * 0.4 * 3_000.0).abs() < 1.0);
}

#[test]
fn machine_waits_for_power_and_cancelling_gives_all_back() {
    let mut camp = Camp::new("{ kind = 'refinery', at = [2, 0, 0] }");
    let at = camp.at(REFINERY);
    camp.give(&[("iron_ore", 30)]);
    camp.make(at, "plate", 30).unwrap();
    run(&mut camp.world, 300);
    let seen = camp.world.holder(camp.ada, at).unwrap();
    assert_eq!(
        (seen.store.stall(), seen.store.queue()[0].left),
        (Some(Stall::NoPower), 30)
    );
    camp.handle(Handling::Cancel(at, 0)).unwrap();
    assert_eq!(camp.held(at), goods(&[("iron_ore", 30)]));
}

#[test]
fn machine_with_no_battery_goes_at_the_pace_of_its_panels() {
    let mut world = game(true);
    let hull = Arc::new(Hull::new(&grid(
        "{ kind = 'refinery', at = [0, 0, 0] }, { kind = 'panel', at = [0, 2, 0], to = [1, 2, 1] }",
    )));
    let hold = set(
        &mut world,
        Kind::Ship {
            hull,
            assist: false,
        },
        v(0.0, 1.5, -3.0),
    );
    world.moor(hold, Mooring::Stocks).unwrap();
    let ada = set(&mut world, person(), v(0.0, 0.1, 0.0));
    let mut camp = Camp { world, ada, hold };
    camp.give(&[("iron_ore", 200)]);
    camp.make(camp.at([0; 3]), "plate", 200).unwrap();
    run(&mut camp.world, 30 * 60);
    let made_w = camp.world.systems(hold).unwrap().made_w;
    let seen = camp.world.holder(ada, camp.at([0; 3])).unwrap();
    let batches = f64::from(seen.store.goods().count(key("plate")) / 3);
    assert!(made_w > 100.0 && seen.store.stall() == Some(Stall::LowPower));
    assert!(
        (batches - 30.0 / 0.4 * made_w / 3_000.0).abs() < 2.0,
        "{batches} at {made_w} W"
    );
}

#[test]
fn work_goes_on_far_from_anyone_and_under_warp() {
    let mut camp = Camp::new(WORKS);
    camp.give(&[("ice", 48), ("circuit", 4), ("motor", 2), ("iron_ore", 6)]);
    let walk = |speed_mps| {
        Order::Walk(Input {
            walk: v(0.0, 0.0, -1.0),
            speed_mps,
            ..Input::default()
        })
    };
    camp.make(camp.at(REFINERY), "fuel", 12).unwrap();
    camp.handle(Handling::Study(camp.at(LAB), key("tools_1")))
        .unwrap();
    camp.ask(walk(50.0)).unwrap();
    let mut events = run(&mut camp.world, 19 * 60);
    let mut view = View::default();
    camp.world.view(camp.ada, &mut view);
    assert_eq!((view.resting, view.knowledge.tier(key("tools"))), (1, 0));
    camp.ask(walk(0.0)).unwrap();
    events.extend(run(&mut camp.world, 4 * 60));
    assert!(events.contains(&Event::Researched {
        research: key("tools_1")
    }));
    assert_eq!(
        camp.world
            .systems(camp.hold)
            .unwrap()
            .cargo
            .iter()
            .map(|it| it.kg)
            .sum::<f64>(),
        240.0
    );

    camp.make(Holder::Pack, "plate_by_hand", 6).unwrap();
    let end = camp.world.ticks() + 5 * 60;
    while camp.world.ticks() < end {
        camp.ask(Order::Warp(100)).unwrap();
    }
    assert_eq!(camp.held(Holder::Pack), goods(&[("plate", 6)]));
}

#[test]
fn research_is_climbed_in_order_and_a_higher_tier_replaces_the_lower() {
    let mut camp = Camp::new(WORKS);
    let (content, lab) = (camp.world.content().clone(), camp.at(LAB));
    let study = |camp: &mut Camp, name: Key| camp.handle(Handling::Study(lab, name));
    assert_eq!(
        study(&mut camp, key("suit_2")).unwrap_err(),
        "Suit I comes first"
    );
    assert_eq!(content.ladders().count(), 9);
    for (ladder, _) in content.ladders() {
        assert_eq!(content.tiers(ladder).count(), 5);
        for (name, research) in content.tiers(ladder) {
            assert!(
                study(&mut camp, name)
                    .unwrap_err()
                    .starts_with("you are short of")
            );
            camp.world.set_vitals(camp.ada, Default::default()).unwrap();
            camp.world.give(camp.ada, &research.takes);
            study(&mut camp, name).unwrap();
            assert_eq!(
                study(&mut camp, name).unwrap_err(),
                "a lab is working on that already"
            );
            let start_s = camp.world.time_s();
            while !camp.world.knowledge().has(research) {
                camp.ask(Order::Warp(60)).unwrap();
            }
            assert!((camp.world.time_s() - start_s - research.seconds.0).abs() < 2.0);
            camp.ask(Order::Warp(1)).unwrap();
            for (figure, value) in &research.figures {
                assert_eq!(camp.world.knowledge().figure(*figure), value.0);
            }
            assert_eq!(study(&mut camp, name).unwrap_err(), "that is known already");
        }
    }
    assert!(camp.world.supply(camp.ada).is_empty());
    let pack = camp.world.holder(camp.ada, Holder::Pack).unwrap();
    assert_eq!(pack.limit.kg, camp.world.knowledge().figure(Figure::Carry));
}

#[test]
fn thruster_research_gives_more_push_for_the_same_fuel() {
    let flown = |research: Option<&str>| {
        let mut world = World::new(Arc::clone(space().cosmos()), true);
        let ship = set(&mut world, built("lander"), v(0.0, 0.0, 0.0));
        research.into_iter().for_each(|name| world.learn(key(name)));
        run(&mut world, 10);
        world.tick(&[burn(ship, v(0.0, 0.0, -1.0))]);
        run(&mut world, 60);
        (
            motion(&world, ship).velocity_mps.norm(),
            4_000.0 - world.fuel_kg(ship).unwrap(),
        )
    };
    let [plain, best] = [None, Some("thrusters_5")].map(flown);
    assert!((best.0 / plain.0 - 2.0).abs() < 0.03, "{plain:?} {best:?}");
    assert!((best.1 / plain.1 - 1.0).abs() < 0.03, "{plain:?} {best:?}");
}

#[test]
fn research_that_a_mod_takes_away_gives_its_materials_back() {
    let mut camp = Camp::new(WORKS);
    let text = "ladder.art.title = 'Art'
        research.art = { title = 'Art', ladder = 'art', tier = 1, takes = { glass = 3 }, seconds = 60 }";
    let modded = farhold_world::content::Content::modded(&[Source::new("art.toml", text)]);
    camp.world.set_content(modded.unwrap());
    camp.give(&[("glass", 3)]);
    camp.handle(Handling::Study(camp.at(LAB), key("art")))
        .unwrap();
    camp.world.set_content(Default::default());
    assert_eq!(camp.held(camp.at(LAB)), goods(&[("glass", 3)]));
}
