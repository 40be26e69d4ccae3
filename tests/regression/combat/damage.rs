//! The rules under "Damage".

use approx::assert_abs_diff_eq;
use farhold_physics::character::Input;
use farhold_world::content::{Effect, Stack};
use farhold_world::scenario::Run;
use farhold_world::sim::{Class, Handling, Holder, Material, Mooring};

use super::*;

const AHEAD: Vector3<f64> = Vector3::new(0.0, 0.0, -1.0);

fn hurts(events: &[Event], whom: EntityId) -> Vec<Topic> {
    let own = feedback(events)
        .into_iter()
        .filter(|it| it.whom == Some(Party::Thing(whom)));
    let topics = own.map(|it| it.topic);
    topics
        .filter(|it| matches!(it, Topic::Hurt { .. } | Topic::Evaded))
        .collect()
}

fn slots(world: &World, id: EntityId) -> Vec<String> {
    let slots = world.loadout(id).unwrap().slots().iter().flatten();
    slots.map(|it| it.to_string()).collect()
}

#[test]
fn one_classifier_for_every_hit() {
    let lift = Kind::Lift(Form::Box {
        size_m: v(1.0, 1.0, 1.0),
    });
    let door = grid(0.5, "{ kind = 'door', at = [0, 0, 0] }");
    let pane = grid(1.0, "{ kind = 'window', at = [0, 0, 0] }");
    let cases = [
        (
            "drone",
            creature("drone", true),
            (Class::Body, Material::Machine, false),
        ),
        (
            "corpse",
            creature("drone", true),
            (Class::Body, Material::Machine, false),
        ),
        ("person", person(), (Class::Body, Material::Flesh, false)),
        (
            "loose",
            crate_of(1.0, 50.0),
            (Class::Body, Material::Metal, true),
        ),
        (
            "clutter",
            clutter("crate", false),
            (Class::Body, Material::Wood, true),
        ),
        ("pane", pane, (Class::Body, Material::Glass, true)),
        ("door", door, (Class::Static, Material::Metal, true)),
        ("lift", lift, (Class::Static, Material::Metal, true)),
        (
            "wall",
            wall(v(1.0, 1.0, 1.0)),
            (Class::Static, Material::Metal, true),
        ),
    ];
    for (name, kind, expected) in cases {
        for weapon in ["blade", "rifle", "bolt_thrower"] {
            let mut range = Range::in_space("");
            let y_m = if name == "person" { 0.5 } else { EYE_M };
            let id = range.set(kind.clone(), v(0.0, y_m, -1.8));
            if name == "corpse" {
                range.world.strike(id, None, 1e3);
                range.run(1);
            }
            let events = [range.fire(weapon, AHEAD), range.run(10)].concat();
            let found = feedback(&events).into_iter().find_map(|it| match it.topic {
                Topic::Impact {
                    class,
                    material,
                    decal,
                    ..
                } => Some((class, material, decal)),
                _ => None,
            });
            assert_eq!(found, Some(expected), "{weapon} on {name}");
            let has_health = ["drone", "person", "clutter"].contains(&name);
            assert_eq!(
                hurts(&events, id).len(),
                usize::from(has_health),
                "{weapon} on {name}"
            );
        }
    }
}

#[test]
fn hover_lift_is_the_combat_height() {
    let mut range = Range::on_deck("creature.drone.lift = 4\ncreature.drone.speed = 2");
    let drone = range.set(creature("drone", false), v(0.0, 1.0, -14.0));
    let events = range.run(400);
    let drawn_m = range.view().get(drone).unwrap().motion.position_m;
    assert_abs_diff_eq!(drawn_m.y, 4.0, epsilon = 0.05);
    let fired = feedback(&events)
        .into_iter()
        .rfind(|it| matches!(it.topic, Topic::Fired { .. }));
    let muzzle = range
        .view()
        .place(&fired.unwrap().spot, range.world.cosmos().system());
    assert!((muzzle.unwrap().position_m - drawn_m).norm() < 0.4);

    let aim = range
        .world
        .lead_for(range.ada, key("rifle"), Party::Thing(drone));
    assert!(aim.unwrap().angle(&(drawn_m - v(0.0, EYE_M, 0.0))) < 1e-6);
    let mut under = Range {
        world: range.world.clone(),
        ada: range.ada,
    };
    let events = under.fire("rifle", drawn_m - v(0.0, EYE_M + 0.7, 0.0));
    assert!(!struck(&events).contains(&Some(drone)));
    assert!(struck(&range.fire("rifle", aim.unwrap())).contains(&Some(drone)));

    range.world.strike(drone, None, 1e3);
    range.run(180);
    assert!(motion(&range.world, drone).position_m.y < 0.4);
}

#[test]
fn procs_drain_in_order_and_never_chain() {
    let mods = "ability.critical_1.amount = 1\nability.splash_1.amount = 0.5\nability.lifesteal_1.amount = 0.1";
    let play = |crowd: u32| {
        let mut range = Range::in_space(mods);
        for ability in ["critical_1", "splash_1", "lifesteal_1"] {
            range.world.grant(range.ada, key(ability)).unwrap();
        }
        // The third is within splash of the second, and not of the first.
        let row = [0.0, 2.0, 4.0].map(|x_m| range.dummy(x_m, -10.0));
        range.world.strike(range.ada, None, 50.0);
        range.world.strike(row[1], None, 50.0);
        range.run(1);
        for number in 0..crowd {
            let other = range.dummy(
                f64::from(number % 10) * 2.0,
                20.0 + f64::from(number / 10) * 2.0,
            );
            (0..20).for_each(|_| range.world.strike(other, None, 1.0));
        }
        let before = range.health(range.ada);
        let events = range.fire("rifle", AHEAD);
        (range, row, before, events)
    };
    let (range, row, before, events) = play(0);
    let hurt = |damage, critical, splash| Topic::Hurt {
        damage,
        shielded: 0.0,
        critical,
        splash,
    };
    assert_eq!(hurts(&events, row[0]), [hurt(22.0, true, false)]);
    assert_eq!(hurts(&events, row[1]), [hurt(5.0, false, true)]);
    assert_eq!(hurts(&events, row[2]), []);
    assert_abs_diff_eq!(range.health(range.ada) - before, 2.2, epsilon = 1e-9);
    let kill = feedback(&events)
        .into_iter()
        .find(|it| it.topic == Topic::Killed)
        .unwrap();
    assert_eq!(
        [kill.by, kill.whom],
        [range.ada, row[1]].map(|id| Some(Party::Thing(id)))
    );

    // With 800 hits the pass is parallel.
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let (range, _, _, events) = pool.install(|| play(40));
        (range.world.state_hash(), events)
    });
    assert!(one == three && one.1.len() > 800);
}

#[test]
fn evasion_rolls_once_per_victim_per_tick() {
    let mut range = Range::in_space("ability.evasion_1.amount = 0.5\ncreature.drone.health = 1e6");
    let drones = [0.0, 9.0].map(|x_m| range.dummy(x_m, -10.0));
    drones
        .iter()
        .for_each(|id| range.world.grant(*id, key("evasion_1")).unwrap());
    let (mut evaded, mut differed) = (0, 0);
    for _ in 0..200 {
        let before = drones.map(|id| range.health(id));
        (0..10).for_each(|hit| range.world.strike(drones[hit % 2], Some(range.ada), 1.0));
        range.run(1);
        let lost = [0, 1].map(|at| before[at] - range.health(drones[at]));
        assert!(lost.iter().all(|it| [0.0, 5.0].contains(it)), "{lost:?}");
        evaded += u32::from(lost[0] == 0.0);
        differed += u32::from(lost[0] != lost[1]);
    }
    assert!((75..125).contains(&evaded) && (75..125).contains(&differed));
}

#[test]
fn shield_takes_a_hit_before_armour_does_and_recharges() {
    let mut range = Range::in_space("");
    range.world.learn(key("shields_2"));
    range.world.learn(key("armour_5"));
    range.world.strike(range.ada, None, 50.0);
    assert_eq!(count(&range.run(1), |it| *it == Topic::ShieldBroke), 1);
    assert_eq!(range.health(range.ada), 90.0);
    for (ticks, shield) in [(240, 0.0), (120, 15.0), (600, 30.0)] {
        range.run(ticks);
        assert_abs_diff_eq!(
            range.world.health(range.ada).unwrap().shield,
            shield,
            epsilon = 1e-9
        );
    }
}

#[test]
fn higher_tier_replaces_lower_in_loadout() {
    let mut range = Range::in_space(
        "ability.plating = { title = 'Plating', effect = 'armour', amount = 0.45 }
         ability.luck = { title = 'Luck', effect = 'critical', amount = 0.01 }
         ability.spare = { title = 'Spare', effect = 'splash', amount = 0.01 }
         creature.drone.abilities = ['armour_1', 'armour_3', 'shields_4', 'armour_2']",
    );
    let drone = range.dummy(0.0, -9.0);
    assert_eq!(slots(&range.world, drone), ["armour_3", "shields_4"]);

    let armour = |range: &Range| {
        range
            .world
            .loadout(range.ada)
            .unwrap()
            .amount(Effect::Armour)
    };
    range.world.learn(key("splash_1"));
    range.world.grant(range.ada, key("plating")).unwrap();
    for tier in 1..=5 {
        range.world.learn(key(&format!("armour_{tier}")));
        range.world.learn(key(&format!("splash_{tier}")));
        let expected = [
            format!("splash_{tier}"),
            "plating".into(),
            format!("armour_{tier}"),
        ];
        assert_eq!(slots(&range.world, range.ada), expected);
        assert_eq!(armour(&range), if tier < 5 { 0.45 } else { 0.5 });
    }
    let bo = range.set(person(), v(5.0, 0.0, 0.0));
    assert_eq!(slots(&range.world, bo), ["armour_5", "splash_5"]);

    for ladder in ["shields", "critical", "evasion", "lifesteal"] {
        range.world.learn(key(&format!("{ladder}_5")));
    }
    range.world.grant(range.ada, key("luck")).unwrap();
    let full = range.world.grant(range.ada, key("spare")).unwrap_err();
    assert_eq!(full.to_string(), "all eight slots are taken");
}

#[test]
fn range_contract_uses_effective_reach() {
    // The emplacement is 3.5 m wide, the nearest that cells come to a half extent of 1.65 m.
    let emplacement = "{ kind = 'armour', at = [-3, 0, -3], to = [3, 0, 3] }, { kind = 'turret', at = [0, 1, -1] }";
    let mods =
        "weapon.stinger.range = 6.5\nweapon.turret.range = 9\nshot.turret_round.damage = 0.01
                shot.dart.energy = 1\nshot.saw.energy = 1\nshot.turret_round.mass = 0";
    for (name, reach_m) in [("drone", 6.5 + 1.75), ("cutter", 1.2 + 1.75 + 2.0)] {
        let mut world = steadied(deck(9.81), mods);
        set(&mut world, wall(v(200.0, 1.0, 200.0)), v(0.0, -0.5, 0.0));
        let hold = set(&mut world, grid(0.5, emplacement), v(0.0, 0.5, 0.0));
        world.moor(hold, Mooring::Ground).unwrap();
        let foe = set(&mut world, creature(name, false), v(0.0, 1.5, -18.0));
        let (mut its_m, mut turrets_m) = (Vec::new(), Vec::new());
        for _ in 0..900 {
            let fired = feedback(&run(&mut world, 1));
            let gap_m = (motion(&world, foe).position_m - motion(&world, hold).position_m).norm();
            for shot in fired
                .iter()
                .filter(|it| matches!(it.topic, Topic::Fired { .. }))
            {
                let list = if shot.by == Some(Party::Thing(foe)) {
                    &mut its_m
                } else {
                    &mut turrets_m
                };
                list.push(gap_m);
            }
        }
        assert!(
            its_m.len() > 8 && its_m.iter().all(|it| *it <= reach_m),
            "{name} {its_m:?}"
        );
        assert!(
            its_m[0] > reach_m - 0.2,
            "it opens fire at its reach: {its_m:?}"
        );
        assert!(turrets_m.len() > 30 && turrets_m.iter().all(|it| *it < 9.0 + 0.5 + 0.4));
        assert!(
            world.harm(hold).unwrap().iter().count() > 0,
            "{name} never hit"
        );
    }

    let mut world = steadied(space(), "");
    let ship = set(&mut world, built("fighter"), Vector3::zeros());
    let hold = set(&mut world, grid(0.5, emplacement), v(0.0, 0.0, -500.0));
    tell(&mut world, ship, Order::Target(Some(hold)));
    assert_abs_diff_eq!(
        view(&world, ship).combat.lead.unwrap().reach_m,
        1_201.75,
        epsilon = 1e-4
    );
}

#[test]
fn hit_from_outside_the_tick_is_kept() {
    // Through an order that rewrites the victim, a change of region, a warp, and a save of each kind.
    let mut range = Range::in_space("");
    let far = launch(
        &mut range.world,
        person(),
        v(9e3, 0.0, 0.0),
        v(3e3, 0.0, 0.0),
    );
    for who in [range.ada, far] {
        range.world.strike(who, None, 10.0);
        range.world.strike(who, None, 5.0);
    }
    assert_eq!(range.health(far), 100.0);
    let saved = crate::saves::state::saved(&range.world.clone().into());
    let runs = [Run::load(&saved), Run::rebuild(&saved)];
    let mut worlds = runs.map(|run| run.unwrap().world().clone()).to_vec();
    worlds.push(range.world);
    for mut world in worlds {
        world.tick(&[
            order(far, Order::Walk(Input::default())),
            order(far, Order::Warp(20)),
        ]);
        for who in [range.ada, far] {
            assert_abs_diff_eq!(health(&world, who), 85.0, epsilon = 0.2);
        }
    }
}

#[test]
fn corpse_blocks_shots_but_not_players() {
    let mut range = Range::in_space("shot.rifle_round.mass = 0\ncombat.corpse_s = 20");
    let [dead, other] = [-2.0, -9.0].map(|z_m| range.dummy(0.0, z_m));
    range.world.strike(dead, None, 1e3);
    range.run(1);
    assert_eq!(struck(&range.fire("rifle", AHEAD)), [Some(dead)]);
    assert_eq!((range.health(dead), range.health(other)), (0.0, 55.0));

    range.ask(Order::Walk(Input {
        walk: AHEAD,
        speed_mps: 4.0,
        jetpack: true,
        ..Input::default()
    }));
    let passes = |range: &Range, id| {
        motion(&range.world, range.ada).position_m.z < motion(&range.world, id).position_m.z
    };
    range.run(50);
    assert!(passes(&range, dead));
    assert_eq!(motion(&range.world, dead).position_m, v(0.0, EYE_M, -2.0));
    let Look::Creature(living) = look(&range.world, other) else {
        panic!()
    };
    assert!(living.remains.is_none());
    range.run(30);
    assert!(
        motion(&range.world, other).position_m.z < -9.1,
        "the living are solid"
    );

    range.ask(Order::Walk(Input::default()));
    range.run(1_200);
    tell(&mut range.world, dead, Order::Leave);
    assert!(range.world.health(dead).is_none());
}

#[test]
fn same_tick_duplicates_apply_once() {
    let mut range = Range::on_deck("");
    let bo = range.set(person(), v(1.0, 0.02, 0.0));
    let drone = range.dummy(0.0, -2.0);
    (0..3).for_each(|_| range.world.strike(drone, Some(bo), 1e3));
    assert_eq!(count(&range.run(60), |it| *it == Topic::Killed), 1);

    let take = |who| order(who, Order::Handle(Handling::Empty(Holder::Pile(drone))));
    range
        .world
        .tick(&[take(bo), take(range.ada), take(bo), take(range.ada)]);
    let loot = &range.world.content().creature(key("drone")).unwrap().loot;
    assert_eq!(range.world.pack(bo).unwrap().goods(), loot);
    assert!(range.world.pack(range.ada).unwrap().goods().is_empty());
    let gone = |it: &&Event| **it == Event::Gone { id: drone };
    assert_eq!(range.world.events().iter().filter(gone).count(), 1);

    // Coming back any number of times kills one who was down once, and leaves one pack.
    range.world.strike(bo, None, 1e3);
    range.run(1);
    range
        .world
        .tick(&[Order::Rejoin, Order::Rejoin, Order::Rejoin].map(|it| order(bo, it)));
    let deaths = range
        .world
        .events()
        .iter()
        .filter(|it| matches!(it, Event::Died { .. }));
    assert_eq!(deaths.count(), 1);
    let piles = range
        .view()
        .things
        .into_iter()
        .filter(|it| matches!(it.look, Look::Pile(_)));
    assert_eq!(piles.count(), 1);
}

#[test]
fn stale_handle_is_cleared() {
    let mut range = Range::in_space("shot.turret_round.damage = 0\nshot.turret_round.mass = 0");
    let turret = "{ kind = 'battery', at = [0, 0, 0] }, { kind = 'turret', at = [0, 1, 0] }";
    let hold = range.set(grid(1.0, turret), v(20.0, 0.0, 0.0));
    let ship = range.set(built("fighter"), v(-30.0, 0.0, 0.0));
    let (drone, barrel) = (
        range.dummy(0.0, -30.0),
        range.set(clutter("barrel", false), v(-30.0, 0.0, -900.0)),
    );
    let mut arm = Arm::new(Some(key("rifle")), false, AHEAD);
    arm.lock = Some(drone);
    range.ask(Order::Arm(arm));
    tell(&mut range.world, ship, Order::Target(Some(barrel)));
    tell(&mut range.world, ship, triggers(false, true));
    tell(&mut range.world, ship, triggers(false, false));
    range.run(30);
    let aims = |range: &Range| {
        let (Look::Ship(hold), Look::Ship(ship)) =
            (look(&range.world, hold), look(&range.world, ship))
        else {
            panic!()
        };
        let missile = range
            .shots()
            .into_iter()
            .find(|it| it.kind == key("missile"))
            .unwrap();
        let parties = [hold.guns[0].target, missile.target].map(|it| it.and_then(Party::thing));
        [
            range.view().combat.arms.unwrap().lock,
            parties[0],
            ship.target,
            parties[1],
        ]
    };
    assert_eq!(aims(&range), [drone, drone, barrel, barrel].map(Some));

    [drone, barrel]
        .iter()
        .for_each(|id| range.world.strike(*id, None, 1e3));
    range.run(1);
    assert_eq!(aims(&range)[..3], [None; 3]);
    // What comes next takes neither its id nor its hits.
    let next = range.set(clutter("barrel", false), v(-30.0, 50.0, -900.0));
    range.world.strike(barrel, None, 1e3);
    range.run(1);
    assert!(next != barrel && range.health(next) == 20.0 && aims(&range) == [None; 4]);
}

#[test]
fn weapons_take_ammunition_and_reload() {
    let mut range = Range::on_deck("");
    range.world.set_costs(true);
    let refusal = |events: &[Event]| {
        let whys = events.iter().filter_map(|it| match it {
            Event::Refused { why, .. } => Some(why.clone()),
            _ => None,
        });
        whys.collect::<Vec<_>>()
    };
    let held = Order::Arm(Arm::new(Some(key("rifle")), true, AHEAD));
    assert!(refusal(&range.ask(held.clone()))[0].contains("no rifle"));
    let goods = [("rifle", 1), ("rounds", 30)].map(|(item, count)| Stack {
        item: key(item),
        count,
    });
    range.world.give(range.ada, &goods.into_iter().collect());
    // A magazine of 24 goes in 161 ticks, and a reload takes 102.
    assert_eq!(shots_fired(&[range.ask(held), range.run(200)].concat()), 24);
    let arms = range.view().combat.arms.unwrap();
    assert!(arms.reloading.is_some() && (arms.ammo, arms.loaded) == (Some(6), Some(6)));
    let events = range.run(300);
    assert_eq!((shots_fired(&events), refusal(&events).len()), (6, 1));
    assert_eq!(
        range
            .world
            .pack(range.ada)
            .unwrap()
            .goods()
            .count(key("rounds")),
        0
    );
}

#[test]
fn dash_covers_ground_and_a_wall_does_not_hurt() {
    let mut world = steadied(World::new(deck(9.81).cosmos().clone(), true), "");
    set(&mut world, wall(v(99.0, 1.0, 99.0)), v(0.0, -0.5, 0.0));
    set(&mut world, wall(v(1.0, 9.0, 9.0)), v(5.0, 0.0, 0.0));
    let ada = set(&mut world, person(), v(0.0, 0.02, 0.0));
    let mut range = Range { world, ada };
    range.run(5);
    range.ask(Order::Dash(Vector3::x()));
    range.run(30);
    assert_abs_diff_eq!(motion(&range.world, ada).position_m.x, 2.8, epsilon = 0.3);
    assert!(matches!(
        range.ask(Order::Dash(Vector3::x()))[..],
        [Event::Refused { .. }]
    ));
    range.run(60);
    range.ask(Order::Dash(Vector3::x()));
    range.run(30);
    assert!(motion(&range.world, ada).position_m.x > 4.1 && range.health(ada) == 100.0);
}
