//! Creatures, lairs and the raider, and a fight in a save.

use farhold_world::scenario::Run;
use farhold_world::sim::Side;

use super::*;
use crate::saves::state::saved;

fn creatures(range: &Range) -> Vec<EntityId> {
    let things = range.view().things.into_iter();
    things
        .filter(|it| matches!(it.look, Look::Creature(_)))
        .map(|it| it.id)
        .collect()
}

/// Ada in the air 200 m over the first camp, which has been filled, and where that is.
pub fn at_a_camp(mods: &str) -> (Range, Vector3<f64>) {
    let mut world = steadied(game(false), mods);
    world.set_hostiles(true);
    let scout = set(&mut world, crate_of(1.0, 9.0), v(0.0, 1.0, 0.0));
    let camp = Motion::at(view(&world, scout).combat.lairs[0].position_m);
    let camp_m = world.cosmos().site().1.relate(&camp).position_m;
    let ada = set(&mut world, person(), camp_m + v(0.0, 200.0, 0.0));
    let mut range = Range { world, ada };
    range.run(30);
    (range, camp_m)
}

#[test]
fn camp_stands_on_the_ground_and_remembers_its_dead() {
    let (mut range, camp_m) = at_a_camp("");
    assert!((800.0..3_600.0).contains(&camp_m.norm()));
    range.run(120);
    for seen in range.view().things {
        match seen.look {
            Look::Clutter(_) => assert!(
                seen.grounded && (0.3..0.7).contains(&seen.altitude_m),
                "{seen:?}"
            ),
            Look::Creature(_) => {
                assert!((1.1..2.6).contains(&seen.altitude_m), "{}", seen.altitude_m)
            }
            _ => {}
        }
    }
    let guards = creatures(&range);
    range.world.strike(guards[0], None, 1e3);
    range.run(1);
    range.world.set_hostiles(false);
    range.world.set_hostiles(true);
    let world = Run::rebuild(&saved(&range.world.into()))
        .unwrap()
        .world()
        .clone();
    let mut range = Range { world, ..range };
    range.run(30);
    assert_eq!((guards.len(), creatures(&range).len()), (3, 2));
    assert_eq!(range.view().combat.lairs[0].guards, 2);
}

#[test]
fn each_creature_closes_in_and_hurts_someone_in_sight_but_not_behind_a_wall() {
    for (kind, _) in Content::default().creatures() {
        for is_hidden in [false, true] {
            let mut range = Range::on_deck("");
            if is_hidden {
                range.set(wall(v(40.0, 20.0, 0.2)), v(0.0, 10.0, -10.0));
            }
            let foe = range.set(creature(kind.as_str(), false), v(0.0, 1.6, -20.0));
            let events = range.run(420);
            assert_eq!(range.health(range.ada) < 90.0, !is_hidden, "{kind}");
            assert_eq!(shots_fired(&events) > 0, !is_hidden, "{kind}");
            let ended = |it: &Event| matches!(it, Event::WarpEnded { .. });
            assert_eq!(range.ask(Order::Warp(10)).iter().any(ended), !is_hidden);
            assert!(!is_hidden || (motion(&range.world, foe).position_m.z + 20.0).abs() < 0.01);
        }
    }
}

#[test]
fn derelict_is_guarded_and_its_raider_comes_only_for_an_armed_ship() {
    for (design, is_raided) in [("lander", false), ("fighter", true)] {
        let mut world = game(false);
        world.populate().unwrap();
        world.set_hostiles(true);
        let derelict = world.find("derelict").unwrap();
        let ship = put(
            &mut world,
            built(design),
            Place::Beside(derelict, Motion::at(v(0.0, 0.0, 400.0))),
        );
        let ada = put(&mut world, person(), Place::Seat(ship));
        let mut range = Range { world, ada };
        range.run(30);
        let posts = |range: &Range| {
            let station = range.view().get(derelict).unwrap().motion;
            let own = |id| {
                station
                    .relate(&range.view().get(id).unwrap().motion)
                    .position_m
            };
            creatures(range).into_iter().map(own).collect::<Vec<_>>()
        };
        let before = posts(&range);
        let events = range.run(if is_raided { 900 } else { 200 });
        assert_eq!(before.len(), 4);
        assert!(
            before
                .iter()
                .zip(posts(&range))
                .all(|(a, b)| (a - b).norm() < 0.2)
        );
        let raider = range.world.find("raider");
        assert_eq!(
            raider.and_then(|id| range.world.side_of(id)),
            is_raided.then_some(Side::Hostile)
        );
        assert_eq!(struck(&events).contains(&Some(ship)), is_raided);
    }
}

#[test]
fn raider_limps_without_its_thrusters_and_gives_up_without_its_helm() {
    let [whole_m, lame_m] = [0, 2].map(|lost| {
        let mut world = space();
        let prey = set(&mut world, built("lander"), v(0.0, 0.0, -2_500.0));
        put(&mut world, person(), Place::Seat(prey));
        let raider = set(&mut world, built("raider"), Vector3::zeros());
        world.enlist(raider, Side::Hostile, true).unwrap();
        let plan = world.hull(raider).unwrap().blueprint.clone().unwrap();
        let engines = plan
            .blocks()
            .iter()
            .filter(|it| it.kind.name().starts_with("thruster"));
        for block in engines.take(lost) {
            tell(&mut world, raider, Order::Destroy(block.cells.min));
        }
        run(&mut world, 240);
        let now = motion(&world, raider);
        assert!(now.spin_radps.norm() < 0.2, "it does not tumble");

        let helm = plan
            .blocks()
            .iter()
            .find(|it| it.kind.name() == "cockpit")
            .unwrap();
        let events = [
            tell(&mut world, raider, Order::Destroy(helm.cells.min)),
            run(&mut world, 30),
        ]
        .concat();
        assert_eq!(count(&events, |it| *it == Topic::Killed), 1);
        assert_eq!(world.side_of(raider), Some(Side::Friend));
        -now.position_m.z
    });
    assert!(
        whole_m > 80.0 && (10.0..0.7 * whole_m).contains(&lame_m),
        "{whole_m} {lame_m}"
    );
}

#[test]
fn fight_goes_on_after_a_save() {
    let mut range = Range::on_deck("");
    range.world.learn(key("shields_3"));
    let foes = [("drone", 9.0), ("warden", -9.0)]
        .map(|(kind, x_m)| range.set(creature(kind, false), v(x_m, 1.6, -12.0)));
    let barrel = range.set(clutter("barrel", true), v(9.0, 0.46, -14.0));
    range.shoot("bolt_thrower", v(0.0, 0.0, -5.0));
    range.run(60);
    range.world.strike(barrel, None, 99.0);
    range.world.strike(foes[0], None, 99.0);
    range.fire("grenade", v(0.0, 0.5, 1.0));
    range.run(10);
    let (save, before) = (saved(&range.world.clone().into()), range.view());
    let [mut exact, rebuilt] =
        [Run::load(&save), Run::rebuild(&save)].map(|it| it.unwrap().world().clone());

    let after = view(&rebuilt, range.ada);
    let shots =
        |view: &View| Vec::from_iter(view.combat.shots.iter().map(|it| (it.kind, it.motion)));
    assert!(!before.combat.shots.is_empty() && shots(&before) == shots(&after));
    assert!(
        !before.combat.lodged.is_empty() && before.combat.lodged.len() == after.combat.lodged.len()
    );
    for id in [range.ada, foes[0], foes[1], barrel] {
        assert_eq!(rebuilt.health(id), range.world.health(id));
    }
    assert_eq!(after.combat.arms.unwrap().weapon, Some(key("grenade")));
    assert_eq!(barrels::blasts(&run(&mut rebuilt.clone(), 200)), 2);

    for _ in 0..300 {
        assert_eq!(run(&mut exact, 1), range.run(1));
        assert_eq!(exact.state_hash(), range.world.state_hash());
    }
}
