//! A save that was written once and is never written again. Every release must load it whole.

use std::fs;
use std::sync::Arc;

use farhold_physics::flight::{self, Controls};
use farhold_physics::rigid::Motion;
use farhold_world::content::{Content, Key, Stack};
use farhold_world::cosmos::Cosmos;
use farhold_world::grid::{Block, Blueprint, Edit, Hull, Kind as BlockKind, Orientation};
use farhold_world::input::Source;
use farhold_world::save::{self, Container};
use farhold_world::scenario::{Run, Summary};
use farhold_world::sim::{
    Build, Cause, Condition, EntityId, Event, Handling, Holder, JointKind, Kind, Look, Mooring,
    Order, Place, Session, Spawn, Switch, Tool, View, Wield, World,
};
use nalgebra::Vector3;

use crate::combat;
use crate::regions::stage::*;

const SAMPLE: &str = "saves/v1.farhold";
const MOD: &str = "block.armour.cost = { plate = 7 }
recipe.plate.takes = { iron_ore = 1 }
recipe.plate.seconds = 500
recipe.wire_by_hand.takes = { copper_ore = 1 }
recipe.wire_by_hand.seconds = 500";
const HOLD: &str = r##"version = 1
name = "shed"
blocks = [
  { kind = "armour", at = [-3, 0, -3], to = [3, 0, 3], paint = "#123456" },
  { kind = "battery", at = [-3, 1, -3] },
  { kind = "light", at = [-2, 1, -3] },
  { kind = "refinery", at = [1, 1, -3] },
  { kind = "cargo", at = [-3, 1, 0] },
  { kind = "door", at = [0, 1, 3] },
]"##;
const REFINERY: [i32; 3] = [1, 1, -3];
const CARGO: [i32; 3] = [-3, 1, 0];

fn key(name: &str) -> Key {
    Key::new(name).unwrap()
}

fn stack(name: &str, count: u32) -> Stack {
    Stack {
        item: key(name),
        count,
    }
}

fn obey(world: &mut World, who: EntityId, given: Order) {
    world.tick(&[order(who, given)]);
    let refused = |event: &&Event| matches!(event, Event::Refused { .. });
    assert_eq!(world.events().iter().find(refused), None);
}

fn add(world: &mut World, name: &str, kind: Kind, place: Place) -> EntityId {
    let name = Some(name.to_owned());
    world.spawn(Spawn { name, place, kind }).unwrap()
}

/// A game with some of everything in it, and a block on its way.
fn played() -> World {
    let mut world = World::new(Arc::new(Cosmos::standard(7)), true);
    world.set_content(Content::modded(&[Source::new("slow.toml", MOD)]).unwrap());
    world.populate().unwrap();
    world.begin_objectives();
    world.learn(key("tools_2"));
    let site = |x: f64, y: f64, z: f64| Place::Site(Motion::at(v(x, y, z)));
    let hull = Arc::new(Hull::new(
        &Blueprint::parse(&Source::new("shed.toml", HOLD)).unwrap(),
    ));
    let shed = add(
        &mut world,
        "小屋",
        Kind::Ship {
            hull,
            assist: false,
        },
        site(0.0, 3.0, 0.0),
    );
    world.moor(shed, Mooring::Ground).unwrap();
    let ada = add(
        &mut world,
        "player",
        person(),
        Place::Beside(shed, Motion::at(v(0.0, 0.52, 0.0))),
    );
    let [one, two] = [("one", 8.0), ("two", 10.0)]
        .map(|(name, x)| add(&mut world, name, crate_of(1.0, 30.0), site(x, 1.0, 0.0)));
    world
        .join(one, two, v(9.0, 1.0, 0.0), JointKind::Ball)
        .unwrap();
    let high = Place::Site(Motion::moving(v(0.0, 30_000.0, 0.0), v(300.0, 0.0, 0.0)));
    let lander = add(&mut world, "lander", built("lander"), high);
    let bo = add(&mut world, "bo", person(), Place::Seat(lander));
    run(&mut world, 30);

    let body = world.cosmos().find("moon").unwrap();
    let order = Some(flight::Order::Visit { body });
    obey(
        &mut world,
        bo,
        Order::Helm(Controls {
            order,
            ..Controls::default()
        }),
    );
    obey(&mut world, lander, Order::LoseThruster(3));
    obey(&mut world, shed, Order::Switch(Switch::Doors, true));
    obey(&mut world, shed, Order::Switch(Switch::Lights, false));
    let goods = [
        stack("iron_ore", 12),
        stack("copper_ore", 2),
        stack("plate", 10),
        stack("berries", 4),
    ];
    world.give(ada, &goods.into_iter().collect());
    for handling in [
        Handling::Make {
            at: Holder::Block(shed, REFINERY),
            recipe: key("plate"),
            count: 3,
        },
        Handling::Make {
            at: Holder::Pack,
            recipe: key("wire_by_hand"),
            count: 2,
        },
        Handling::Move {
            from: Holder::Pack,
            to: Holder::Block(shed, CARGO),
            stack: stack("iron_ore", 5),
        },
        Handling::Drop(stack("iron_ore", 4)),
    ] {
        obey(&mut world, ada, Order::Handle(handling));
    }
    let ore_m = world.nearest(ada, key("iron_ore")).unwrap().site_m;
    let cy = add(
        &mut world,
        "cy",
        person(),
        Place::Site(Motion::at(ore_m + v(0.0, 0.7, 3.0))),
    );
    run(&mut world, 90);
    let aim = world.aim_at(cy, &ore_m).unwrap();
    obey(
        &mut world,
        cy,
        Order::Wield(Wield::new(Some(Tool::Drill), true, aim)),
    );
    run(&mut world, 120);
    obey(&mut world, cy, Order::Wield(Wield::default()));
    let guard = add(
        &mut world,
        "guard",
        combat::creature("warden", true),
        site(-30.0, 1.6, 0.0),
    );
    let wreck = add(
        &mut world,
        "wreck",
        combat::creature("drone", true),
        site(-30.0, 1.0, 5.0),
    );
    add(
        &mut world,
        "barrel",
        combat::clutter("barrel", true),
        site(-30.0, 0.5, 9.0),
    );
    world.strike(guard, None, 55.0);
    world.strike(wreck, None, 1e3);
    world.learn(key("armour_2"));
    let left_ticks = 600 - world.ticks();
    run(&mut world, left_ticks);
    world.hurt(cy, 1e3, Cause::Crash);
    let mut vitals = world.vitals(ada).unwrap();
    (vitals.health, vitals.food) = (64.0, 37.0);
    world.set_vitals(ada, vitals).unwrap();
    let block = Block::new(
        BlockKind::named("armour").unwrap(),
        [4, 0, 0],
        Orientation::default(),
        1.0,
    );
    let edit = Arc::new(Edit {
        remove: Vec::new(),
        place: vec![block],
    });
    obey(&mut world, ada, Order::Build(Build::Edit(shed, edit)));
    assert!(world.is_building());
    world
}

#[test]
#[ignore = "writes the sample, which only a version that has not been released may do"]
fn remake_sample_save() {
    let mut save = Run::from(played()).snapshot().pack().unwrap();
    save.remove("exact");
    fs::write(SAMPLE, save.encode().unwrap()).unwrap();
}

#[test]
fn sample_save_loads_with_all_that_it_held() {
    let save = Container::read(save::Kind::Save, SAMPLE.as_ref()).unwrap();
    let summary = Summary::read(&save).unwrap();
    assert_eq!(
        (summary.tick, summary.seed, summary.survival),
        (601, 7, true)
    );
    assert_eq!(summary.place, "on the planet, aboard 小屋");
    assert_holds_it_all(Run::load(&save).unwrap());
}

#[test]
fn same_game_saved_today_loads_with_all_that_it_held() {
    assert_holds_it_all(Run::rebuild(&super::state::saved(&played().into())).unwrap());
}

fn assert_holds_it_all(mut game: Run) {
    let [ada, bo, shed, lander, one, two] =
        ["player", "bo", "小屋", "lander", "one", "two"].map(|name| game.find(name).unwrap());
    assert_eq!((game.player(), game.world().ticks()), (Some(ada), 601));
    (0..60).for_each(|_| game.step());
    assert_eq!(game.notices(), []);
    let (world, mut view) = (game.world(), View::default());
    game.view(ada, &mut view);
    let ship = |id: EntityId| match &view.get(id).unwrap().look {
        Look::Ship(ship) => ship,
        other => panic!("{other:?}"),
    };

    assert!(world.content().mod_names().eq(["slow.toml"]));
    assert_eq!(world.knowledge().tier(key("tools")), 2);
    assert!(world.objective(ada).is_some());
    assert!(
        world
            .cosmos()
            .drifters()
            .iter()
            .all(|it| world.find(&it.name).is_some())
    );

    let grid = ship(shed).hull.blueprint.as_ref().unwrap();
    assert_eq!(
        grid.block_at([3, 0, 3]).unwrap().paint.0,
        [0x12, 0x34, 0x56]
    );
    assert_eq!(grid.block_at([4, 0, 0]).unwrap().kind.name(), "armour");
    let devices = &ship(shed).systems;
    assert_eq!(
        (ship(shed).mooring, devices.lights, devices.doors[0].travel),
        (Mooring::Ground, false, 1.0)
    );
    assert!((0.9..1.0).contains(&(devices.charge_j / devices.capacity_j)));
    let store = |holder: Holder| world.holder(ada, holder).unwrap().store;
    assert!(
        store(Holder::Block(shed, CARGO))
            .goods()
            .iter()
            .eq([stack("iron_ore", 5)])
    );
    // The block that was on its way took seven of the ten plates.
    assert!(
        store(Holder::Pack)
            .goods()
            .iter()
            .eq([stack("berries", 4), stack("plate", 3)])
    );
    for (holder, left) in [(Holder::Block(shed, REFINERY), 3), (Holder::Pack, 2)] {
        let job = store(holder).queue()[0].clone();
        assert!(job.left == left && job.done_s > 3.0, "{job:?}");
    }
    let piles = view.things.iter().filter_map(|seen| match &seen.look {
        Look::Pile(pile) => Some(pile.store.goods().count(key("iron_ore"))),
        _ => None,
    });
    assert_eq!(piles.sum::<u32>(), 4);
    assert!(world.sample(ada).unwrap().grounded && world.carrier_of(ada) == Some(shed));

    let moon = world.cosmos().find("moon").unwrap();
    assert_eq!(
        ship(lander).controls.order,
        Some(flight::Order::Visit { body: moon })
    );
    assert_eq!(
        (
            world.seat_of(bo),
            ship(lander).dead.iter().position(|it| *it)
        ),
        (Some((lander, 0)), Some(3))
    );
    assert!((1.0..ship(lander).hull.fuel_capacity_kg()).contains(&ship(lander).fuel_kg));
    assert!(world.sample(lander).unwrap().altitude_m > 25_000.0);
    let apart_m: Vector3<f64> = motion(world, one).position_m - motion(world, two).position_m;
    assert!((apart_m.norm() - 2.0).abs() < 0.1 && world.mass(one).unwrap().kg == 30.0);

    let (cy, vitals) = (world.find("cy").unwrap(), world.vitals(ada).unwrap());
    assert_eq!((vitals.health.round(), vitals.food.round()), (64.0, 37.0));
    let condition = world.life(cy).unwrap().condition;
    assert!(matches!(
        condition,
        Condition::Downed {
            cause: Cause::Crash,
            ..
        }
    ));
    let [guard, wreck, barrel] = ["guard", "wreck", "barrel"].map(|name| world.find(name).unwrap());
    assert_eq!(world.health(guard).unwrap().now, 150.0);
    assert!(matches!(combat::look(world, wreck), Look::Creature(it) if it.remains.is_some()));
    assert!(matches!(combat::look(world, barrel), Look::Clutter(it) if it.explosive));
    assert_eq!(
        world.loadout(ada).unwrap().slots()[0],
        Some(key("armour_2"))
    );
    let ore = world.nearest(ada, key("iron_ore")).unwrap();
    let drilled = world.pack(cy).unwrap().goods().count(key("iron_ore"));
    assert!(drilled > 0 && ore.left + drilled == ore.deposit.units);
}
