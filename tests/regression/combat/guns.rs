//! Cannons, missiles and turrets.

use approx::assert_abs_diff_eq;
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::GunState;

use super::*;

fn states(world: &World, id: EntityId) -> Vec<GunState> {
    match look(world, id) {
        Look::Ship(ship) => ship.guns.iter().map(|it| it.state).collect(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn cannon_recoils_by_the_momentum_of_its_shell_and_holds_when_blocked() {
    let mut world = steadied(space(), "");
    let blocks = "{ kind = 'armour', at = [-3, 0, 0], to = [3, 0, 0] }, { kind = 'cannon', at = [3, 0, -2] },
                  { kind = 'cannon', at = [-3, 0, 1] }";
    let ship = set(&mut world, grid(1.0, blocks), Vector3::zeros());
    assert_eq!(states(&world, ship), [GunState::Blocked, GunState::Ready]);
    assert_eq!(
        shots_fired(&tell(&mut world, ship, triggers(true, false))),
        1
    );
    let (now, kg) = (motion(&world, ship), world.mass(ship).unwrap().kg);
    assert_abs_diff_eq!(
        now.velocity_mps * kg,
        v(0.0, 0.0, 1.5 * 450.0),
        epsilon = 1e-6
    );
    assert!(
        now.spin_radps.y < -0.1,
        "a gun on the right swings the nose to the right"
    );
}

#[test]
fn shooting_off_a_thruster_changes_how_its_ship_flies() {
    let [whole, shot] = [false, true].map(|fires| {
        let mut world = steadied(space(), "shot.shell.mass = 0");
        let target = set(&mut world, built("raider"), Vector3::zeros());
        let centre_m = world.mass(target).unwrap().centre_m;
        let engine_m = world.hull(target).unwrap().rig.thrusters[0].position_m - centre_m;
        let gun = grid(1.0, "{ kind = 'cannon', at = [0, 0, 0] }");
        let gun = set(&mut world, gun, engine_m + v(0.0, 0.0, 100.0));
        let events = [tell(&mut world, gun, triggers(fires, false)), run(&mut world, 175)].concat();
        tell(&mut world, gun, triggers(false, false));
        let events = [events, run(&mut world, 40)].concat();
        let is_lost = |it: &Event| matches!(it, Event::Destroyed { block, .. } if block.kind.name() == "thruster_large");
        assert_eq!(events.iter().any(is_lost), fires);
        world.tick(&[burn(target, -Vector3::z())]);
        run(&mut world, 60);
        motion(&world, target)
    });
    let share = shot.velocity_mps.z / whole.velocity_mps.z;
    assert!(
        (0.25..0.5).contains(&share) && shot.spin_radps.norm() < 0.01,
        "{share}"
    );
}

#[test]
fn missile_meets_a_locked_target_that_burns_across_its_path() {
    for is_locked in [true, false] {
        let mut world = space();
        let along_mps = v(2_000.0, 0.0, 0.0);
        let ship = launch(&mut world, built("fighter"), Vector3::zeros(), along_mps);
        let prey = launch(
            &mut world,
            built("lander"),
            v(300.0, 0.0, -1_000.0),
            along_mps + v(-40.0, 0.0, 0.0),
        );
        let lock = Order::Target(Some(prey).filter(|_| is_locked));
        world.tick(&[
            burn(prey, v(0.0, 0.6, 0.0)),
            order(ship, lock),
            order(ship, triggers(false, true)),
        ]);
        tell(&mut world, ship, triggers(false, false));
        let events = run(&mut world, 480);
        let destroyed = events
            .iter()
            .filter(|it| matches!(it, Event::Destroyed { ship, .. } if *ship == prey));
        assert_eq!(
            (struck(&events).len(), destroyed.count() > 5),
            (2 * usize::from(is_locked), is_locked)
        );
    }
}

#[test]
fn turret_leads_its_target_and_needs_power_and_rounds() {
    let play = |keys: &str, orders: &str| {
        let text = format!(
            "seconds = 3\nsite = {{ kind = 'space', survival = true }}
             ship = [{{ name = 'post', blueprint = 'blueprints/sentry.toml', position = [0, 0, 0], assist = false, {keys} }}]
             creature = [{{ name = 'drone', kind = 'drone', passive = true, position = [-60, 20, -90], velocity = [40, 0, 0] }}]
             {orders}"
        );
        let mut run =
            Run::new(&Scenario::parse(&Source::new("turret.toml", &text)).unwrap()).unwrap();
        let mut events = Vec::new();
        while !run.finished() {
            run.step();
            events.extend_from_slice(run.events());
        }
        let [post, drone] = ["post", "drone"].map(|name| run.find(name).unwrap());
        (
            shots_fired(&events),
            health(run.world(), drone),
            states(run.world(), post)[0],
        )
    };
    let (fired, left, state) = play("holds = { rounds = 50 }", "");
    assert!(
        (3..=6).contains(&fired) && left == 0.0 && state == GunState::Ready,
        "{fired} {left}"
    );
    assert_eq!(
        play("holds = { rounds = 2 }", ""),
        (2, 15.0, GunState::NoAmmo)
    );
    assert_eq!(
        play("holds = { rounds = 50 }, charge = 0", ""),
        (0, 55.0, GunState::NoPower)
    );
    let hold = "at = [{ time = 0, who = 'post', hold_fire = true }]";
    assert_eq!(
        play("holds = { rounds = 50 }", hold),
        (0, 55.0, GunState::Holding)
    );
}

#[test]
fn triggers_are_let_go_when_the_pilot_leaves() {
    let mut world = space();
    let ship = set(&mut world, built("fighter"), Vector3::zeros());
    let ada = put(&mut world, person(), Place::Seat(ship));
    assert_eq!(
        shots_fired(&tell(&mut world, ada, triggers(true, false))),
        2
    );
    assert_eq!(
        shots_fired(&[tell(&mut world, ada, Order::Leave), run(&mut world, 60)].concat()),
        0
    );
}
