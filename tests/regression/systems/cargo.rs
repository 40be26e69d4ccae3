use super::*;
use crate::regions::stage::*;

/// Its container is centred at [3, 0.5, 0.5] m.
const BARGE: &str =
    "{ kind = 'helm', at = [-3, 0, 0] }, { kind = 'armour', at = [0, 0, 0], to = [4, 0, 0] },
    { kind = 'cargo', at = [5, 0, 0] },";
const BOX: [i32; 3] = [5, 0, 0];

fn barge() -> (World, EntityId, EntityId) {
    let mut world = space();
    let id = berth(&mut world, ship(BARGE), Motion::default());
    let ada = set(&mut world, person(), v(3.0, -0.5, 3.5));
    (world, id, ada)
}

fn momentum(world: &World) -> (f64, Vector3<f64>) {
    let bodies = world
        .entities()
        .filter_map(|id| Some((world.mass(id)?.kg, motion(world, id).velocity_mps)));
    bodies.fold(Default::default(), |sum, (kg, mps)| {
        (sum.0 + kg, sum.1 + mps * kg)
    })
}

fn assert_same(before: (f64, Vector3<f64>), after: (f64, Vector3<f64>)) {
    assert!(
        (before.0 - after.0).abs() < 1e-9 && (before.1 - after.1).norm() < 1e-3,
        "{before:?} {after:?}"
    );
}

#[test]
fn stowing_moves_mass_and_centre_and_unloading_moves_them_back() {
    let (mut world, id, ada) = barge();
    let empty = world.mass(id).unwrap();
    launch(
        &mut world,
        crate_of(0.8, 500.0),
        v(3.0, 0.5, -2.0),
        v(0.0, 0.0, 0.02),
    );
    set(&mut world, crate_of(0.5, 100.0), v(5.5, 0.5, 0.5));
    let before = momentum(&world);
    assert_eq!(
        world.prompt(ada, id, BOX).unwrap().action,
        "Stow the 500 kg crate"
    );
    (0..2).for_each(|_| ask(&mut world, ada, Order::Operate(id, BOX)).unwrap());
    let full = world.mass(id).unwrap();
    let centre_m = (empty.centre_m * empty.kg + v(3.0, 0.5, 0.5) * 600.0) / (empty.kg + 600.0);
    assert!((full.centre_m - centre_m).norm() < 1e-9);
    assert_eq!(
        (systems(&world, id).cargo[0].kg, world.entities().count()),
        (600.0, 2)
    );
    assert_same(before, momentum(&world));
    (0..2).for_each(|_| ask(&mut world, ada, Order::Operate(id, BOX)).unwrap());
    assert!(
        !run(&mut world, 30)
            .iter()
            .any(|event| matches!(event, Event::Impact { .. }))
    );
    assert_eq!(
        (world.mass(id).unwrap(), world.entities().count()),
        (empty, 4)
    );
    assert_same(before, momentum(&world));
}

#[test]
fn container_refuses_what_is_too_far_too_big_or_too_heavy() {
    for (side_m, kg, z_m, why) in [
        (0.5, 10.0, -9.0, "no loose crate is within 4 m"),
        (1.6, 10.0, -2.0, "there is no room for it"),
        (0.5, 3_001.0, -2.0, "it can take only 3000 kg more"),
    ] {
        let (mut world, id, ada) = barge();
        set(&mut world, crate_of(side_m, kg), v(3.0, 0.5, z_m));
        assert_eq!(
            ask(&mut world, ada, Order::Operate(id, BOX)).unwrap_err(),
            why
        );
    }
}

#[test]
fn cargo_goes_with_its_piece_and_spills_when_that_is_destroyed() {
    let (mut world, id, ada) = barge();
    launch(
        &mut world,
        crate_of(0.8, 500.0),
        v(3.0, 0.5, -2.0),
        v(0.0, 0.0, 0.5),
    );
    ask(&mut world, ada, Order::Operate(id, BOX)).unwrap();
    let (kg, _) = momentum(&world);
    ask(&mut world, id, Order::Destroy([4, 0, 0])).unwrap();
    let piece = piece_in(&run(&mut world, 5));
    assert_eq!(
        (world.mass(piece).unwrap().kg, momentum(&world).0),
        (610.0, kg - 10.0)
    );
    ask(&mut world, piece, Order::Destroy(BOX)).unwrap();
    run(&mut world, 5);
    assert_eq!(momentum(&world).0, kg - 120.0);
}
