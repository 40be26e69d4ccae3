use farhold_world::grid::{Blueprint, Hull};
use farhold_world::sim::{EntityId, Event, Kind, Look, Order, Session, ShipSeen, View, World};

use super::stage::*;

fn seen(world: &World, id: EntityId) -> ShipSeen {
    let mut view = View::default();
    world.view(id, &mut view);
    match &view.get(id).unwrap().look {
        Look::Ship(ship) => (**ship).clone(),
        other => panic!("{other:?}"),
    }
}

fn starts(events: &[Event]) -> usize {
    let started = |event: &&Event| matches!(event, Event::RebuildStarted { .. });
    events.iter().filter(started).count()
}

#[test]
fn envelope_rebuilds_only_on_change() {
    let mut world = space();
    let ships: Vec<_> = (0..10)
        .map(|index| set(&mut world, courier(), v(10.0 * f64::from(index), 0.0, 0.0)))
        .collect();
    let burns: Vec<_> = ships
        .iter()
        .map(|&ship| burn(ship, v(0.0, 0.0, -1.0)))
        .collect();
    world.tick(&burns);
    assert_eq!(starts(&run(&mut world, 120)), 0);
    let whole = seen(&world, ships[0]).envelope;

    let volley: Vec<_> = ships
        .iter()
        .map(|&ship| order(ship, Order::LoseThruster(0)))
        .collect();
    world.tick(&volley);
    assert_eq!(starts(world.events()), 10);
    for _ in 0..6 {
        let hit = seen(&world, ships[9]);
        assert_eq!((hit.envelope, hit.throttles[0]), (whole, 0.0));
        assert!(hit.throttles[1] > 0.0);
        run(&mut world, 1);
    }
    let landed = ships.iter().map(|&ship| Event::RebuildLanded { ship });
    assert!(
        landed
            .into_iter()
            .all(|event| world.events().contains(&event))
    );
    assert!(seen(&world, ships[9]).envelope.negative.force_n.z < 0.7 * whole.negative.force_n.z);

    world.tick(&[order(ships[0], Order::LoseThruster(0))]);
    assert_eq!(starts(world.events()) + starts(&run(&mut world, 60)), 0);
    world.tick(&[order(ships[0], Order::RestoreThruster(0))]);
    assert_eq!(starts(world.events()) + starts(&run(&mut world, 60)), 1);
    assert_eq!(seen(&world, ships[0]).envelope, whole);
}

#[test]
fn burning_fuel_rebuilds_at_each_centimetre() {
    let mut world = World::new(space().cosmos().clone(), true);
    let mut hull = Hull::new(&Blueprint::builtin("lander").unwrap());
    for tank in &mut hull.tanks {
        tank.centre_m.z += 2.0;
    }
    hull.rig.centre_of_mass_m = hull.mass(1.0).centre_m;
    let (hull, assist) = (hull.into(), false);
    let lander = set(&mut world, Kind::Ship { hull, assist }, v(0.0, 0.0, 0.0));
    let full = seen(&world, lander).mass;
    world.tick(&[burn(lander, v(0.0, 0.0, -1.0))]);
    let (mut built_for, mut rebuilds) = (full.centre_m, 0);
    for _ in 0..9000 {
        let centre_m = seen(&world, lander).mass.centre_m;
        let started = starts(&run(&mut world, 1)) == 1;
        assert_eq!(started, (centre_m - built_for).norm() > 0.01);
        if started {
            (built_for, rebuilds) = (centre_m, rebuilds + 1);
        }
    }
    let (end, flown) = (seen(&world, lander), motion(&world, lander));
    assert!(rebuilds >= 2, "{rebuilds}");
    assert!(flown.spin_radps.norm() < 1e-6, "{}", flown.spin_radps);
    // Tsiolkovsky's equation, less the little that trims the off-centre engines.
    let ideal_mps = end.hull.exhaust_mps[0] * (full.kg / end.mass.kg).ln();
    let share = flown.velocity_mps.norm() / ideal_mps;
    assert!((0.7..=1.0).contains(&share), "{share}");
}

#[test]
fn change_during_a_rebuild_is_not_lost() {
    let mut world = space();
    let [tug, twin] = [0.0, 20.0].map(|x| set(&mut world, courier(), v(x, 0.0, 0.0)));
    let lose = |ship, thruster| order(ship, Order::LoseThruster(thruster));
    world.tick(&[
        burn(tug, v(0.0, 1.0, 0.0)),
        lose(tug, 2),
        lose(twin, 2),
        lose(twin, 3),
    ]);
    world.tick(&[lose(tug, 3)]);
    for _ in 0..20 {
        run(&mut world, 1);
        assert_eq!(seen(&world, tug).throttles[2..4], [0.0; 2]);
    }
    assert_eq!(seen(&world, tug).envelope, seen(&world, twin).envelope);
}
