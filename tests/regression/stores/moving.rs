//! Moving items, and their mass.

use farhold_physics::character::Input;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::regions::stage::{built, burn, motion, space};

/// Every item in the camp, with those in queues, and the fuel as the cans that it would fill.
fn everything(camp: &Camp) -> Inventory {
    let mut all: Inventory = camp.piles().iter().flat_map(|pile| pile.1.iter()).collect();
    let fuel = camp
        .world
        .entities()
        .filter_map(|id| camp.world.fuel_kg(id));
    all.extend([stack("fuel", (fuel.sum::<f64>() / 20.0).round() as u32)]);
    let holders = [CARGO, REFINERY, LAB].map(|cell| camp.at(cell));
    for holder in holders.into_iter().chain([Holder::Pack]) {
        let Some(seen) = camp.world.holder(camp.ada, holder) else {
            continue;
        };
        assert!(
            seen.store.kg() <= seen.limit.kg + 1e-5,
            "{holder:?} is overloaded"
        );
        all.extend(seen.store.goods().iter());
        for job in seen.store.queue() {
            all.extend(job.takes.times(job.left).iter());
        }
    }
    all
}

#[test]
fn no_item_is_made_or_lost_by_moving_it() {
    let items = [
        "iron_ore", "ice", "plate", "fuel", "circuit", "motor", "berries",
    ];
    for seed in 0..40 {
        let (mut random, mut camp) = (Pcg32::seed_from_u64(seed), Camp::new(WORKS));
        // With no power the machines hold their materials, and use none up.
        camp.world
            .tick(&[order(camp.hold, Order::Destroy(BATTERY))]);
        run(&mut camp.world, 40);
        camp.give(&items.map(|item| (item, random.random_range(1..300))));
        let before = everything(&camp);
        let (mut done, mut refused) = (0, 0);
        for step in 0..150 {
            let mut holders = vec![Holder::Pack, Holder::Pack];
            holders.extend([CARGO, REFINERY, LAB, TANK, [9, 9, 9]].map(|cell| camp.at(cell)));
            holders.extend(camp.piles().iter().take(3).map(|pile| Holder::Pile(pile.0)));
            let mut any = || {
                let [from, to] = [0; 2].map(|_| holders[random.random_range(0..holders.len())]);
                let count = [0, 1, 7, 60, 1_000, u32::MAX][random.random_range(0..6)];
                let stack = stack(items[random.random_range(0..items.len())], count);
                let (at, recipe) = (camp.at(REFINERY), key(["plate", "fuel"][step % 2]));
                let handling = match random.random_range(0..12) {
                    0 => Handling::Drop(stack),
                    1 | 2 => Handling::Empty(from),
                    3 => Handling::Make { at, recipe, count },
                    4 => Handling::Study(camp.at(LAB), key("tools_1")),
                    5 => Handling::Cancel(from, step % 2),
                    _ => Handling::Move { from, to, stack },
                };
                order(camp.ada, Order::Handle(handling))
            };
            // The same order twice in a tick must not find the same items twice.
            let (first, second) = (any(), any());
            camp.world.tick(&[first.clone(), first, second]);
            let is_refusal = |event: &&Event| matches!(event, Event::Refused { .. });
            let count = camp.world.events().iter().filter(is_refusal).count();
            (done, refused) = (done + 3 - count, refused + count);
            assert_eq!(everything(&camp), before, "seed {seed}, step {step}");
        }
        assert!(done > 20 && refused > 20, "seed {seed}: {done}, {refused}");
        let wrecks = [CARGO, REFINERY, LAB].map(|cell| order(camp.hold, Order::Destroy(cell)));
        camp.world.tick(&wrecks);
        run(&mut camp.world, 10);
        assert_eq!(everything(&camp), before, "seed {seed}, once wrecked");
    }
}

#[test]
fn pack_is_limited_by_mass_and_by_stacks() {
    let mut camp = Camp::new(WORKS);
    camp.give(&[("ice", 60)]);
    assert_eq!(camp.held(Holder::Pack), goods(&[("ice", 50)]));
    assert_eq!(camp.piles()[0].1, goods(&[("ice", 10)]));
    let pile = Holder::Pile(camp.piles()[0].0);
    assert_eq!(
        camp.handle(Handling::Empty(pile)).unwrap_err(),
        "the pack is full"
    );

    camp.shift(Holder::Pack, camp.at(CARGO), "ice", 50).unwrap();
    camp.give(&[("berries", 24 * 50 + 3)]);
    let pack = camp.world.pack(camp.ada).unwrap();
    assert_eq!(pack.stacks(camp.world.content()).count(), 24);
    assert_eq!(camp.piles()[1].1, goods(&[("berries", 3)]));

    // With every slot taken, a short stack is still topped up.
    (camp.shift(Holder::Pack, camp.at(CARGO), "berries", 4)).unwrap();
    camp.give(&[("berries", 5)]);
    assert_eq!(camp.held(Holder::Pack), goods(&[("berries", 24 * 50)]));
}

#[test]
fn dropped_items_fall_rest_and_are_picked_up_within_reach() {
    let mut camp = Camp::new(WORKS);
    camp.give(&[("plate", 30)]);
    camp.handle(Handling::Drop(stack("plate", 20))).unwrap();
    run(&mut camp.world, 120);
    let pile = camp.piles()[0].0;
    let rest = motion(&camp.world, pile);
    assert!((rest.position_m.y - 0.15).abs() < 0.02 && rest.velocity_mps.norm() < 0.01);
    assert!((camp.world.mass(pile).unwrap().kg - 6.0).abs() < 1e-9);

    let walk = |speed_mps| {
        Order::Walk(Input {
            walk: v(0.0, 0.0, -1.0),
            speed_mps,
            ..Input::default()
        })
    };
    camp.ask(walk(4.0)).unwrap();
    run(&mut camp.world, 150);
    assert!(
        motion(&camp.world, camp.ada).position_m.z < -11.0,
        "it trips nobody"
    );
    let take = Handling::Empty(Holder::Pile(pile));
    assert_eq!(camp.handle(take).unwrap_err(), "it is out of reach");
    camp.ask(walk(-4.0)).unwrap();
    run(&mut camp.world, 120);
    camp.handle(take).unwrap();
    assert_eq!(camp.held(Holder::Pack), goods(&[("plate", 30)]));
    assert!(camp.piles().is_empty());
}

#[test]
fn pilots_pack_counts_in_flight() {
    let gain_mps = |ore: u32| {
        let mut world = space();
        let ship = set(&mut world, built("fighter"), v(0.0, 0.0, 0.0));
        let ada = put(&mut world, person(), Place::Seat(ship));
        let empty_kg = world.mass(ship).unwrap().kg;
        world.give(ada, &goods(&[("iron_ore", ore)]));
        run(&mut world, 20);
        let kg = world.mass(ship).unwrap().kg;
        assert!((kg - empty_kg - f64::from(ore)).abs() < 1e-6);
        world.tick(&[burn(ship, v(0.0, 0.0, -1.0))]);
        run(&mut world, 60);
        let speed_mps = motion(&world, ship).velocity_mps.norm();
        world.tick(&[order(ada, Order::Leave)]);
        assert!((world.mass(ship).unwrap().kg - empty_kg).abs() < 1e-6);
        (speed_mps, kg)
    };
    let [(light_mps, light_kg), (laden_mps, laden_kg)] = [0, 250].map(gain_mps);
    assert!(laden_mps < light_mps);
    assert!((laden_mps * laden_kg / (light_mps * light_kg) - 1.0).abs() < 0.01);
}

#[test]
fn stores_and_fuel_weigh_on_their_ship() {
    let mut camp = Camp::new(WORKS);
    let before_kg = camp.world.mass(camp.hold).unwrap().kg;
    camp.give(&[("iron_ore", 100)]);
    camp.shift(Holder::Pack, camp.at(CARGO), "iron_ore", 70)
        .unwrap();
    camp.shift(camp.at(TANK), Holder::Pack, "fuel", 2).unwrap();
    assert!((camp.world.mass(camp.hold).unwrap().kg - before_kg - 30.0).abs() < 1e-6);
    assert_eq!(camp.world.fuel_kg(camp.hold), Some(1_960.0));
    let refused = camp.shift(Holder::Pack, camp.at(TANK), "iron_ore", 1);
    assert_eq!(refused.unwrap_err(), "a tank takes only fuel");
    camp.give(&[("fuel", 3)]);
    camp.shift(Holder::Pack, camp.at(TANK), "fuel", 5).unwrap();
    assert_eq!(camp.held(Holder::Pack).count(key("fuel")), 3);
}
