use farhold_physics::character::Input;
use farhold_world::sim::{Mooring, Switch};

use super::*;
use crate::regions::stage::*;

/// A room whose floor is at y = 0.25 m, with a door across z = 0.
const HUT: &str = "{ kind = 'armour', at = [-3, 0, -8], to = [3, 6, 0], hollow = true },
    { kind = 'floor', at = [-3, 0, 1], to = [3, 0, 12] }, { kind = 'door', at = [-1, 1, 0] },";
const DOOR: [i32; 3] = [0, 2, 0];

/// Someone stands `z_m` outside the door.
fn hut(mut world: World, z_m: f64) -> (World, EntityId, EntityId) {
    let id = berth(&mut world, ship(HUT), Motion::default());
    world.moor(id, Mooring::Stocks).unwrap();
    let ada = set(&mut world, person(), v(0.0, 0.27, z_m));
    run(&mut world, 5);
    (world, id, ada)
}

fn walk(world: &mut World, who: EntityId, speed_mps: f64) {
    let walk = v(0.0, 0.0, -1.0);
    ask(
        world,
        who,
        Order::Walk(Input {
            walk,
            speed_mps,
            ..Input::default()
        }),
    )
    .unwrap();
}

#[test]
fn door_stops_a_walker_only_when_shut() {
    let (mut world, id, ada) = hut(deck(9.81), 2.0);
    walk(&mut world, ada, 4.0);
    run(&mut world, 60);
    assert!((motion(&world, ada).position_m.z - 0.39).abs() < 0.02);
    assert_eq!(world.prompt(ada, id, DOOR).unwrap().action, "Open the door");
    ask(&mut world, ada, Order::Operate(id, DOOR)).unwrap();
    let events = run(&mut world, 90);
    assert!(motion(&world, ada).position_m.z < -3.0);
    assert_eq!(systems(&world, id).doors[0].travel, 1.0);
    assert!(!events.contains(&Event::Refitted { ship: id }));
    ask(&mut world, ada, Order::Operate(id, DOOR)).unwrap();
    walk(&mut world, ada, -1.0);
    run(&mut world, 300);
    assert!((motion(&world, ada).position_m.z + 0.39).abs() < 0.02);
}

#[test]
fn door_stops_a_body_only_when_shut() {
    for open in [false, true] {
        let mut world = space();
        let id = berth(&mut world, ship(HUT), Motion::default());
        ask(&mut world, id, Order::Switch(Switch::Doors, open)).unwrap();
        let thrown = launch(
            &mut world,
            crate_of(0.6, 5.0),
            v(0.0, 1.3, 3.0),
            v(0.0, 0.0, -2.0),
        );
        run(&mut world, 180);
        assert_eq!(motion(&world, thrown).position_m.z < 0.0, open);
    }
}

#[test]
fn door_never_shuts_on_a_walker_whenever_it_comes() {
    let mut outcomes = [0; 2];
    for lead_ticks in 0..60 {
        let (mut world, id, ada) = hut(deck(9.81), 3.0);
        ask(&mut world, id, Order::Switch(Switch::Doors, true)).unwrap();
        run(&mut world, 60);
        walk(&mut world, ada, 4.0);
        run(&mut world, lead_ticks);
        ask(&mut world, id, Order::Switch(Switch::Doors, false)).unwrap();
        for _ in 0..90 {
            let before_m = motion(&world, ada).position_m;
            run(&mut world, 1);
            let (now_m, travel) = (
                motion(&world, ada).position_m,
                systems(&world, id).doors[0].travel,
            );
            assert!(
                (now_m - before_m).norm() < 0.07 && now_m.z <= before_m.z + 1e-6,
                "{lead_ticks}"
            );
            assert!(travel >= 0.3 || now_m.z.abs() > 0.36, "{lead_ticks}");
        }
        outcomes[usize::from(systems(&world, id).doors[0].open)] += 1;
    }
    assert!(outcomes.iter().all(|count| *count > 5), "{outcomes:?}");
}

#[test]
fn door_stays_open_for_a_crate() {
    let (mut world, id, ada) = hut(deck(9.81), 2.0);
    ask(&mut world, ada, Order::Operate(id, DOOR)).unwrap();
    run(&mut world, 60);
    set(&mut world, crate_of(0.4, 5.0), v(0.2, 0.46, 0.1));
    let refusal = ask(&mut world, ada, Order::Operate(id, DOOR));
    assert_eq!(refusal.unwrap_err(), "the doorway is not clear");
}

#[test]
fn open_door_stays_open_through_a_refit() {
    let (mut world, id, ada) = hut(deck(9.81), 2.0);
    ask(&mut world, ada, Order::Operate(id, DOOR)).unwrap();
    for cell in 0..12 {
        ask(&mut world, id, Order::Destroy([3, 0, 12 - cell])).unwrap();
        run(&mut world, 3);
    }
    walk(&mut world, ada, 4.0);
    run(&mut world, 90);
    assert!(motion(&world, ada).position_m.z < -3.0);
}

#[test]
fn door_needs_power_and_reach() {
    let (mut world, id, ada) = hut(surviving(deck(9.81)), 2.0);
    assert_eq!(
        world.prompt(ada, id, DOOR).unwrap().refusal.unwrap(),
        "there is no power"
    );
    assert!(ask(&mut world, id, Order::Switch(Switch::Doors, true)).is_err());
    let (mut world, id, ada) = hut(deck(9.81), 5.5);
    assert_eq!(world.prompt(ada, id, DOOR), None);
    assert_eq!(
        ask(&mut world, ada, Order::Operate(id, DOOR)).unwrap_err(),
        "it is over 4 m away"
    );
    assert!(ask(&mut world, ada, Order::Operate(id, [i32::MAX; 3])).is_err());
}

#[test]
fn doorway_is_part_of_its_room() {
    let (world, id, _) = hut(deck(9.81), 2.0);
    let rooms = &world.hull(id).unwrap().rooms;
    let volume_m3: f64 = rooms.iter().map(|room| room.1.product()).sum();
    assert_eq!(volume_m3, 2.5 * 2.5 * 3.5 + 1.5 * 2.5 * 0.5);
}
