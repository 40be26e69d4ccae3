use farhold_physics::flight::Controls;
use farhold_world::sim::{LockState, Notice, Switch};

use super::*;
use crate::regions::stage::*;

/// Its clamp's face is at z = −2.25 m, on the end of a boom, and its thrusters push every way.
const TUG: &str = "{ kind = 'helm', at = [-1, -1, -1] }, { kind = 'armour', at = [0, 0, -3], to = [0, 0, -2] },
    { kind = 'docking_clamp', at = [-1, -1, -4] }, { kind = 'armour', at = [0, 0, 2], to = [0, 0, 5] },
    { kind = 'tank', at = [1, 0, 2], mirror = 'x' }, { kind = 'reaction_wheel', at = [0, 1, 2] },
    { kind = 'thruster_small', at = [1, 0, 6], mirror = 'x' }, { kind = 'thruster_small', at = [2, 0, -1], facing = '+z', mirror = 'x' },
    { kind = 'thruster_small', at = [2, 0, 0], facing = '-x', mirror = 'x' }, { kind = 'thruster_small', at = [0, 2, 0], facing = '-y', mirror = 'y' },";

/// Two tugs at `common_mps`, nose to nose, with 1 m to go at `closing_mps`.
fn meeting(
    mut world: World,
    at_m: Vector3<f64>,
    common_mps: f64,
    closing_mps: f64,
) -> (World, [EntityId; 2]) {
    let common = Motion::moving(at_m, v(common_mps, 0.0, 0.0));
    let one = berth(&mut world, ship(TUG), common);
    let facing = Motion::moving(v(0.1, 0.0, -5.5), v(0.0, 0.0, closing_mps))
        .carry(&turned(v(0.0, 1.0, 0.0), 180.0));
    let two = berth(&mut world, ship(TUG), common.carry(&facing));
    (world, [one, two])
}

fn docked(world: World) -> (World, [EntityId; 2]) {
    let (mut world, [ship, other]) = meeting(world, v(0.0, 0.0, 0.0), 0.0, 0.5);
    assert!(run(&mut world, 180).contains(&Event::Docked { ship, other }));
    (world, [ship, other])
}

fn apart(world: &World, [one, two]: [EntityId; 2]) -> Motion {
    origin(world, one).relate(&origin(world, two))
}

fn mate(world: &World, id: EntityId) -> LockState {
    systems(world, id).clamps[0].state
}

#[test]
fn clamps_lock_only_when_they_meet_slowly() {
    for (closing_mps, locks) in [(0.2, true), (1.2, true), (4.0, false)] {
        let (mut world, [one, two]) = meeting(space(), v(0.0, 0.0, 0.0), 0.0, closing_mps);
        let mut ticks = 0;
        while apart(&world, [one, two]).position_m.z < -4.6 {
            ticks += run(&mut world, 1).len().max(1);
            assert!(ticks < 600);
        }
        run(&mut world, if locks { 60 } else { 1 });
        assert_eq!(
            mate(&world, one) == LockState::Locked(Some(two)),
            locks,
            "{closing_mps}"
        );
    }
}

#[test]
fn docked_ships_keep_their_places_across_regions_and_warp() {
    let (mut world, ships) = meeting(game(false), v(0.0, 40_000.0, 0.0), 3_000.0, 0.5);
    run(&mut world, 180);
    let (before, first) = (apart(&world, ships), region(&world, ships[0]));
    assert!((before.position_m.z + 4.5).abs() < 0.05, "{before:?}");
    world.tick(&[burn(ships[0], v(0.0, 0.0, 1.0))]);
    run(&mut world, 3_600);
    world.tick(&[burn(ships[0], v(0.0, 0.0, 0.0))]);
    run(&mut world, 30);
    ask(&mut world, ships[0], Order::Warp(1_000)).unwrap();
    run(&mut world, 30);
    ask(&mut world, ships[0], Order::Warp(1)).unwrap();
    run(&mut world, 30);
    let after = apart(&world, ships);
    assert!(world.time_s() > 500.0 && region(&world, ships[0]) != first);
    assert!(
        (after.position_m - before.position_m).norm() < 0.01,
        "{after:?}"
    );
    assert!(after.velocity_mps.norm() < 0.01);
}

#[test]
fn undocking_parts_them_gently_and_keeps_momentum() {
    let (mut world, ships) = docked(space());
    let total_mps =
        |world: &World| motion(world, ships[0]).velocity_mps + motion(world, ships[1]).velocity_mps;
    let before_mps = total_mps(&world);
    ask(&mut world, ships[0], Order::Switch(Switch::Park, false)).unwrap();
    run(&mut world, 30);
    assert_eq!(
        (mate(&world, ships[0]), mate(&world, ships[1])),
        (LockState::Off, LockState::Ready)
    );
    assert!((apart(&world, ships).velocity_mps.z + 0.2).abs() < 0.02);
    assert!((total_mps(&world) - before_mps).norm() < 1e-4);
    run(&mut world, 420);
    assert_eq!(mate(&world, ships[0]), LockState::Ready);
}

#[test]
fn one_computer_flies_both_and_they_share_fuel() {
    let (mut world, ships) = docked(surviving(space()));
    let hold = |thrust| {
        Order::Helm(Controls {
            thrust,
            ..Controls::default()
        })
    };
    put(&mut world, person(), Place::Seat(ships[0]));
    world.tick(&[
        order(ships[0], hold(v(1.0, 0.0, 0.0))),
        order(ships[1], hold(v(0.0, 0.0, -1.0))),
    ]);
    run(&mut world, 600);
    let flown = motion(&world, ships[0]);
    assert!(
        flown.velocity_mps.x > 5.0 && flown.spin_radps.norm() < 0.01,
        "{flown:?}"
    );
    assert!(flown.rotation.angle() < 0.1, "{flown:?}");
    assert_eq!(systems(&world, ships[1]).notice, Some(Notice::Towed));
    world.tick(&ships.map(|id| order(id, hold(v(0.0, 0.0, 0.0)))));
    run(&mut world, 1_200);
    assert!(motion(&world, ships[1]).velocity_mps.norm() < 0.02);
    let [one_kg, two_kg] = ships.map(|id| world.fuel_kg(id).unwrap());
    assert!(
        two_kg < 3_999.5 && (one_kg - two_kg).abs() < 0.01,
        "{one_kg} {two_kg}"
    );
    let [one_j, two_j] = ships.map(|id| systems(&world, id).charge_j);
    assert!(
        two_j < 7.2e6 - 1e3 && (one_j - two_j).abs() < 1.0,
        "{one_j} {two_j}"
    );
}

#[test]
fn a_lost_or_cut_off_clamp_frees_the_ship() {
    for (cell, keeps_piece) in [([0, 0, -4], false), ([0, 0, -2], true)] {
        let (mut world, ships) = docked(space());
        ask(&mut world, ships[0], Order::Destroy(cell)).unwrap();
        let events = run(&mut world, 10);
        let piece = keeps_piece.then(|| piece_in(&events));
        assert_eq!(
            mate(&world, ships[1]),
            piece.map_or(LockState::Ready, |it| LockState::Locked(Some(it)))
        );
        world.tick(&[burn(ships[1], v(0.0, 0.0, 1.0))]);
        run(&mut world, 120);
        assert!(apart(&world, ships).position_m.norm() > 10.0);
        assert!(piece.is_none_or(|piece| apart(&world, [piece, ships[1]]).position_m.norm() < 4.6));
    }
}

fn landed(world: &mut World, ground: Motion) -> EntityId {
    let lander = berth(
        world,
        built("lander"),
        ground.carry(&Motion::at(v(0.0, 1.3, 0.0))),
    );
    ask(world, lander, Order::Switch(Switch::Park, true)).unwrap();
    run(world, 60);
    lander
}

#[test]
fn gear_holds_on_a_slope_too_steep_to_stand_on_and_lets_go() {
    let (mut world, slope) = (deck(9.81), turned(v(1.0, 0.0, 0.0), 45.0));
    floor(&mut world, slope);
    let lander = landed(&mut world, slope);
    let before_m = origin(&world, lander).position_m;
    assert!(
        systems(&world, lander)
            .gear
            .iter()
            .any(|gear| gear.state == LockState::Locked(None))
    );
    world.tick(&[burn(lander, v(0.0, 1.0, 0.0))]);
    run(&mut world, 300);
    assert_eq!(systems(&world, lander).notice, Some(Notice::Locked));
    assert_eq!(
        (origin(&world, lander).position_m, resting(&world, lander)),
        (before_m, 1)
    );
    ask(&mut world, lander, Order::Switch(Switch::Park, false)).unwrap();
    run(&mut world, 60);
    assert!((origin(&world, lander).position_m - before_m).norm() > 2.0);
}

#[test]
fn gear_rides_a_deck_until_the_deck_is_gone() {
    let mut world = space();
    let raft = "{ kind = 'floor', at = [-10, 0, -8], to = [10, 0, 7], stretch = false }, { kind = 'helm', at = [-1, -3, -1] },
        { kind = 'reaction_wheel', at = [2, -2, 0] }, { kind = 'thruster', at = [-3, -2, 0], facing = '-y' }";
    let raft = berth(&mut world, ship(raft), Motion::at(v(0.0, -0.25, 0.0)));
    let lander = landed(&mut world, Motion::default());
    assert!(
        systems(&world, lander)
            .gear
            .iter()
            .all(|gear| gear.state == LockState::Locked(Some(raft)))
    );
    let before_m = apart(&world, [raft, lander]).position_m;
    world.tick(&[burn(raft, v(0.0, -1.0, 0.0))]);
    run(&mut world, 120);
    assert!(motion(&world, lander).velocity_mps.y < -2.0);
    assert!((apart(&world, [raft, lander]).position_m - before_m).norm() < 0.01);
    let cells = (6..=10).flat_map(|x| (-8..=7).flat_map(move |z| [[x, 0, z], [-x, 0, z]]));
    world.tick(
        &cells
            .map(|cell| order(raft, Order::Destroy(cell)))
            .collect::<Vec<_>>(),
    );
    run(&mut world, 120);
    assert!(
        systems(&world, lander)
            .gear
            .iter()
            .all(|gear| gear.state == LockState::Ready)
    );
    assert!((apart(&world, [raft, lander]).position_m - before_m).norm() > 2.0);
}
