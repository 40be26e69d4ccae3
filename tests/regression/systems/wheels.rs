use farhold_physics::flight::Controls;
use farhold_world::sim::{Look, Mooring, Session, Switch, View};

use super::*;
use crate::regions::stage::*;

/// Its tyres hang to y = −1.25 m.
const ROVER: &str = "{ kind = 'armour', at = [-2, 0, -5], to = [2, 0, 5] }, { kind = 'cockpit', at = [-1, 1, -5] },
    { kind = 'battery', at = [0, 1, 2] }, { kind = 'battery', at = [-2, 1, 2] },
    { kind = 'wheel', at = [3, -2, -5], mirror = 'x' }, { kind = 'wheel', at = [3, -2, 3], mirror = 'x' },";

fn rover_on(world: &mut World, ground: Motion) -> EntityId {
    let rover = berth(
        world,
        ship(ROVER),
        ground.carry(&Motion::at(v(0.0, 1.25, 0.0))),
    );
    run(world, 180);
    rover
}

fn on_floor(mut world: World, slope: Motion) -> (World, EntityId) {
    floor(&mut world, slope);
    let rover = rover_on(&mut world, slope);
    (world, rover)
}

fn drive(world: &mut World, rover: EntityId, ahead: f64, right: f64, ticks: u64) {
    let thrust = v(right, 0.0, -ahead);
    ask(
        world,
        rover,
        Order::Helm(Controls {
            thrust,
            ..Controls::default()
        }),
    )
    .unwrap();
    run(world, ticks);
}

fn own_mps(world: &World, id: EntityId) -> Vector3<f64> {
    let motion = motion(world, id);
    motion.rotation.inverse() * motion.velocity_mps
}

#[test]
fn rover_drives_straight_brakes_and_reverses() {
    for (gravity_mps2, top_mps) in [(9.81, 25.0), (1.6, 10.1)] {
        let (mut world, rover) = on_floor(deck(gravity_mps2), Motion::default());
        drive(&mut world, rover, 1.0, 0.0, 1_200);
        assert!(
            (own_mps(&world, rover).z + top_mps).abs() < 0.1,
            "{}",
            own_mps(&world, rover)
        );
        assert!(
            motion(&world, rover).position_m.x.abs() < 0.5,
            "{:?}",
            motion(&world, rover)
        );
        drive(&mut world, rover, -1.0, 0.0, 1_200);
        assert!(
            (own_mps(&world, rover).z - 0.35 * top_mps).abs() < 0.1,
            "{}",
            own_mps(&world, rover)
        );
    }
}

#[test]
fn rover_turns_the_way_it_is_steered_and_stays_upright() {
    for gravity_mps2 in [9.81, 1.6] {
        let (mut world, rover) = on_floor(deck(gravity_mps2), Motion::default());
        drive(&mut world, rover, 1.0, 0.0, 600);
        for right in [1.0, -1.0, 1.0] {
            drive(&mut world, rover, 1.0, right, 180);
            let now = motion(&world, rover);
            assert!(
                now.spin_radps.y * right < -0.05 && (now.rotation * v(0.0, 1.0, 0.0)).y > 0.99,
                "{now:?}"
            );
            assert!(
                own_mps(&world, rover).x.abs() < 1.0,
                "{}",
                own_mps(&world, rover)
            );
        }
    }
}

#[test]
fn rover_climbs_parks_without_creeping_and_sleeps() {
    for (gravity_mps2, axis) in [
        (9.81, v(1.0, 0.0, 0.0)),
        (1.6, v(1.0, 0.0, 0.0)),
        (9.81, v(0.8, 0.0, 0.6)),
    ] {
        let (mut world, rover) = on_floor(deck(gravity_mps2), turned(axis, 28.0));
        drive(&mut world, rover, 1.0, 0.0, 600);
        assert!(
            motion(&world, rover).position_m.y > 6.0,
            "{:?}",
            motion(&world, rover)
        );
        drive(&mut world, rover, 0.0, 0.0, 900);
        let parked = motion(&world, rover);
        run(&mut world, 600);
        assert_eq!(
            (motion(&world, rover), resting(&world, rover)),
            (parked, 1),
            "{gravity_mps2}"
        );
        assert!(world.sample(rover).unwrap().grounded);
        drive(&mut world, rover, 1.0, 0.0, 120);
        assert!(own_mps(&world, rover).z < -0.5);
    }
}

#[test]
fn parking_lock_stops_it_and_motors_pay_for_their_work() {
    let (mut world, rover) = on_floor(surviving(deck(9.81)), Motion::default());
    drive(&mut world, rover, 1.0, 0.0, 600);
    let (seen, kg) = (systems(&world, rover), world.mass(rover).unwrap().kg);
    let share =
        0.5 * kg * own_mps(&world, rover).norm_squared() / (seen.capacity_j - seen.charge_j);
    assert!((share - 0.85).abs() < 0.02, "{share}");
    ask(&mut world, rover, Order::Switch(Switch::Park, true)).unwrap();
    run(&mut world, 360);
    assert_eq!(own_mps(&world, rover).norm(), 0.0);
}

#[test]
fn rover_with_no_power_stays_where_it_is() {
    let mut world = surviving(deck(9.81));
    floor(&mut world, Motion::default());
    let cart = berth(
        &mut world,
        ship(
            &ROVER
                .replace("battery", "armour")
                .replace("cockpit", "seat"),
        ),
        Motion::at(v(0.0, 1.25, 0.0)),
    );
    drive(&mut world, cart, 1.0, 0.0, 180);
    assert_eq!(own_mps(&world, cart).norm(), 0.0);
}

#[test]
fn parked_rover_is_moved_by_what_hits_it() {
    let (mut world, rover) = on_floor(deck(9.81), Motion::default());
    launch(
        &mut world,
        crate_of(1.5, 6_000.0),
        v(-4.0, 1.6, 0.0),
        v(5.5, 0.0, 0.0),
    );
    run(&mut world, 120);
    assert!(
        motion(&world, rover).position_m.x > 0.2,
        "{:?}",
        motion(&world, rover)
    );
}

#[test]
fn rover_drives_on_a_hold_and_rides_a_moving_deck() {
    let mut world = deck(9.81);
    let hold = berth(
        &mut world,
        ship("{ kind = 'floor', at = [-8, 0, -60], to = [8, 0, 8] }"),
        Motion::at(v(0.0, -0.25, 0.0)),
    );
    world.moor(hold, Mooring::Stocks).unwrap();
    let rover = rover_on(&mut world, Motion::default());
    drive(&mut world, rover, 1.0, 0.0, 90);
    drive(&mut world, rover, 0.0, 0.0, 400);
    let parked = origin(&world, rover);
    assert!(
        parked.position_m.z < -10.0 && parked.velocity_mps.norm() < 1e-3,
        "{parked:?}"
    );

    let mut world = deck(9.81);
    let form = Form::Box {
        size_m: v(40.0, 1.0, 200.0),
    };
    let lift = launch(
        &mut world,
        Kind::Lift(form),
        v(0.0, -0.5, 0.0),
        v(2.0, 0.5, 0.0),
    );
    let rover = rover_on(&mut world, Motion::default());
    drive(&mut world, rover, 1.0, 0.0, 120);
    drive(&mut world, rover, 0.0, 0.0, 600);
    let aboard = motion(&world, lift).relate(&motion(&world, rover));
    assert!(
        aboard.position_m.z < -10.0 && aboard.velocity_mps.norm() < 1e-3,
        "{aboard:?}"
    );
}

#[test]
fn rover_crosses_the_planet_and_the_moon_unharmed_and_unwarned() {
    for (name, least_m) in [("planet", 250.0), ("moon", 120.0)] {
        let mut world = game(true);
        let cosmos = world.cosmos().clone();
        let (body, up) = (
            cosmos.find(name).unwrap(),
            cosmos.site().1.position_m.normalize(),
        );
        let terrain = cosmos.terrain(body).unwrap();
        let ground = Motion {
            rotation: cosmos.site().1.rotation,
            ..Motion::at(up * (terrain.radius_m() + terrain.height_at(&up) + 2.2))
        };
        let start = cosmos.system()[body].ground_at(0.0).carry(&ground);
        let rover = put(&mut world, ship(ROVER), Place::Orbit(body, start));
        let (pilot, mut view) = (
            put(&mut world, person(), Place::Seat(rover)),
            View::default(),
        );
        run(&mut world, 240);
        for _ in 0..150 {
            drive(&mut world, pilot, 0.6, 0.0, 11);
            world.view(pilot, &mut view);
            let Look::Ship(seen) = &view.get(rover).unwrap().look else {
                unreachable!()
            };
            assert_eq!((seen.report.warning, seen.systems.notice), (None, None));
        }
        drive(&mut world, pilot, 0.0, 0.0, 1_500);
        let end = world.motion_over(rover, body).unwrap();
        assert!(
            (end.position_m - ground.position_m).norm() > least_m,
            "{name} {}",
            end.position_m - ground.position_m
        );
        assert_eq!(
            (
                end.velocity_mps.norm(),
                world.harm(rover).unwrap().iter().count()
            ),
            (0.0, 0),
            "{name}"
        );
        assert!((end.rotation * v(0.0, 1.0, 0.0)).dot(&up) > 0.8, "{name}");
    }
}
