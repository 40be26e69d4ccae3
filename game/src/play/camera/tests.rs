//! The camera under a random player, and its shake.

use std::sync::Arc;

use farhold_physics::TICK_S;
use farhold_physics::rigid::{Motion, Shape};
use farhold_world::cosmos::Cosmos;
use farhold_world::grid::Hull;
use farhold_world::sim::{Form, Look};
use farhold_world::terrain::{Prop, PropKind, Terrain};
use macroquad::input::KeyCode;
use nalgebra::{Vector2, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::props::shape_of;
use crate::play::tests::{DECK, Player};
use crate::sight::Subject;

/// More than the corner of the near plane reaches, at the usual field of view.
const LENS_M: f64 = 0.06;

const LANDED: &str = "site = { kind = 'game' }
    ship = [{ name = 'lander', blueprint = 'lander', position = [0, 0, 0], on_ground = true, mode = 'assist' },
            { name = 'hold', blueprint = 'hold', position = [12, 0, 2], on_ground = true, moor = 'ground' }]\n";
const FREIGHTER: &str = "site = { kind = 'space' }
    ship = [{ name = 'freighter', blueprint = 'freighter', position = [0, 0, 0], velocity = [3000, 0, 0], assist = false }]\n";
const SHED: &str = "box = [{ centre = [0, -0.5, 0], size = [60, 1, 60] }, { centre = [0, 4.6, 0], size = [14, 0.02, 14] },
           { centre = [0, 2, 6], size = [14, 6, 0.02] }, { centre = [6, 2, 0], size = [0.02, 6, 14], turn = { axis = [0, 0, 1], degrees = 20 } }]\n";

/// The shape of each hull that has been met. It holds the hull, so that no other takes its address.
type Hulls = Vec<(Arc<Hull>, Shape)>;

/// How far a point is from the ground and from every solid, worked out afresh from the view.
fn room_m(subject: &Subject, point_m: &Vector3<f64>, hulls: &mut Hulls) -> f64 {
    let (view, mut room_m) = (subject.view, f64::INFINITY);
    for seen in &view.things {
        let own_m = seen.motion.relate(&Motion::at(*point_m)).position_m;
        room_m = room_m.min(match &seen.look {
            Look::Form(form) if own_m.norm() < 60.0 => {
                let (shape, origin_m) = form.shape().unwrap();
                shape.distance_m(&(own_m - origin_m))
            }
            Look::Ship(ship) if own_m.norm() < 60.0 => {
                // The solids have every door shut, and one may look through an open one.
                let cell_m = ship.hull.blueprint.as_ref().unwrap().cell_m();
                let mut open = ship.systems.doors.iter().filter(|it| it.travel > 0.0);
                if open.any(|it| it.block.cells.gap_m(&own_m, cell_m) < LENS_M) {
                    continue;
                }
                let known = hulls.iter().position(|it| Arc::ptr_eq(&it.0, &ship.hull));
                let index = known.unwrap_or_else(|| {
                    let form = Form::Solids(ship.hull.solids.as_slice().into());
                    hulls.push((Arc::clone(&ship.hull), form.shape().unwrap().0));
                    hulls.len() - 1
                });
                hulls[index].1.distance_m(&own_m)
            }
            _ => continue,
        });
    }
    if let Some(land) = subject.cosmos.terrain(view.body) {
        let at_m = subject.body().rotation_at(view.time_s).inverse() * point_m;
        let near = props_near(land, &at_m, 1.0)
            .filter(|it| (it.foot_m - at_m).cross(&at_m.normalize()).norm() < 3.0);
        for (foot_m, shape) in near.filter_map(shape_of) {
            room_m = room_m.min(shape.distance_m(&(at_m - foot_m)));
        }
        room_m = room_m.min(subject.body().altitude_at(point_m) - land.height_at(&at_m));
    }
    room_m
}

fn props_near(land: &Terrain, at_m: &Vector3<f64>, reach_m: f64) -> impl Iterator<Item = Prop> {
    let mut chunks = Vec::new();
    land.chunks_near(at_m, reach_m, &mut chunks);
    chunks.into_iter().flat_map(|chunk| land.props(chunk))
}

/// Someone with their back to the largest prop of a kind near the start, which is in the way of the boom.
fn beside(kind: PropKind) -> String {
    let cosmos = Cosmos::standard(1);
    let (body, site) = cosmos.site();
    let props = props_near(cosmos.terrain(body).unwrap(), &site.position_m, 300.0);
    let largest = props
        .filter(|it| it.kind == kind)
        .max_by(|a, b| a.axes_m.norm().total_cmp(&b.axes_m.norm()));
    let at_m = site.relate(&Motion::at(largest.unwrap().foot_m)).position_m;
    format!(
        "site = {{ kind = 'game' }}
        character = [{{ name = 'ada', position = [{}, 0, {}], on_ground = true }}]",
        at_m.x - 0.6,
        at_m.z - 3.7
    )
}

#[test]
fn camera_never_enters_a_wall() {
    let lander = |at: &str| {
        format!(
            "ship = [{{ name = 'lander', blueprint = 'lander', position = {at}, mode = 'assist' }}]\n"
        )
    };
    let seated = "character = [{ name = 'ada', seat = 'lander' }]";
    let places = [
        format!("{SHED}character = [{{ name = 'ada', position = [4, 0, 4.5] }}]"),
        format!("{SHED}{}{seated}", lander("[0, 1.9, 0]")),
        format!("{LANDED}character = [{{ name = 'ada', position = [5.5, 0, 0], on_ground = true }}]"),
        format!("{LANDED}{seated}"),
        format!("{FREIGHTER}character = [{{ name = 'ada', aboard = 'freighter', position = [0, 0.27, 8] }}]"),
        format!("{FREIGHTER}character = [{{ name = 'ada', seat = 'freighter' }}]"),
        beside(PropKind::Broadleaf),
        beside(PropKind::Boulder),
        // It breaks up on the ground, and its pieces fly past.
        format!(
            "site = {{ kind = 'game' }}\n{seated}
            ship = [{{ name = 'lander', blueprint = 'lander', position = [0, 12, 0], on_ground = true, velocity = [0, -32, -20], assist = false }}]"
        ),
    ];
    let keys = [
        KeyCode::W,
        KeyCode::A,
        KeyCode::S,
        KeyCode::D,
        KeyCode::Space,
        KeyCode::C,
        KeyCode::LeftShift,
    ];
    for (seed, place) in places.iter().enumerate() {
        let (mut player, mut random) = (Player::of(place), Pcg32::seed_from_u64(seed as u64));
        let (mut look_rad, mut outside, mut slid_m) = (Vector2::zeros(), 0, 0.0_f64);
        let mut hulls = Hulls::new();
        for frame in 0..400 {
            if frame % 16 == 4 {
                look_rad = Vector2::from_fn(|_, _| random.random_range(-0.12..0.12));
                player.devices.release_all();
                player.hold(keys[random.random_range(0..keys.len())]);
                if random.random_bool(0.6) {
                    player.hold(KeyCode::LeftAlt);
                }
                let chase = &mut player.game.chase;
                chase.third_person = random.random_bool(0.75);
                chase.zoom = random.random_range(0.5..2.0);
                chase.shake.strike(1.0);
            }
            player.frame(look_rad, TICK_S * random.random_range(0.3..2.0));
            let (chase, subject) = (&player.game.chase, player.subject());
            let [steady_m, shaken_m] = [chase.pose, chase.shaken()].map(|it| it.translation.vector);
            for at_m in [steady_m, shaken_m] {
                let room_m = room_m(&subject, &at_m, &mut hulls);
                assert!(
                    room_m > LENS_M,
                    "place {seed}, frame {frame}: {room_m} m, in head: {}",
                    chase.in_head
                );
            }
            let has_boom = chase.third_person && subject.on_foot.is_some() && chase.extension > 0.1;
            outside += u32::from(has_boom || !chase.in_head);
            slid_m = slid_m.max((shaken_m - steady_m).norm());
        }
        assert!(
            (40..390).contains(&outside),
            "place {seed}: the boom was out in {outside} frames"
        );
        assert!(slid_m > 0.03, "place {seed}: shaken by {slid_m} m");
    }
}

/// The most that the picture rolls in 2.5 s of `text`. A twin with its shake off aims alike.
fn roll_rad(text: &str) -> f64 {
    let [mut shaken, mut steady] = [(); 2].map(|()| Player::of(text));
    steady.game.chase.shakes = false;
    let mut most_rad = 0.0_f64;
    for _ in 0..150 {
        for player in [&mut shaken, &mut steady] {
            // In a seat the mouse would fire thrusters.
            let on_foot = player.subject().on_foot.is_some();
            player.frame(Vector2::new(0.004, 0.001) * f64::from(on_foot), TICK_S);
        }
        let [on, off] = [&shaken.game.chase, &steady.game.chase];
        assert_eq!((on.pose, off.shaken()), (off.pose, off.pose));
        assert!((on.shaken() * Vector3::z() - on.pose * Vector3::z()).norm() < 1e-9);
        most_rad = most_rad.max(on.shaken().rotation.angle_to(&on.pose.rotation));
    }
    most_rad
}

#[test]
fn shake_has_its_causes_and_never_moves_the_aim() {
    let flying = |site: &str, ship: &str, more: &str| {
        roll_rad(&format!(
            "site = {{ kind = '{site}' }}\ncharacter = [{{ name = 'ada', seat = 'lander' }}]
            ship = [{{ name = 'lander', blueprint = 'lander', assist = false, {ship} }}]\n{more}"
        ))
    };
    let adrift = "position = [0, 0, 0], velocity = [900, 0, 0]";
    let calm = [roll_rad(DECK), flying("space", adrift, "")];
    assert!(calm.iter().all(|rad| *rad < 1e-6), "{calm:?}");
    let thrust = flying(
        "space",
        adrift,
        "at = [{ time = 0, who = 'lander', thrust = [0, 0, -1] }]",
    );
    let wind = flying(
        "game",
        "position = [0, 5000, 0], velocity = [700, 0, 0]",
        "",
    );
    let crash = flying("planet", "position = [0, 6, 0], velocity = [0, -14, 0]", "");
    let hit = roll_rad(&format!(
        "{DECK}[[creature]]\nkind = 'drone'\nposition = [0, 2.4, -5]"
    ));
    let blast = roll_rad(&format!(
        "{DECK}[[character]]\nname = 'bo'\nposition = [9, 0, -9]
        [[clutter]]\nname = 'barrel'\nkind = 'barrel'\nposition = [0, 0.46, -9]\nexplosive = true
        [[at]]\ntime = 0\nwho = 'bo'\nweapon = 'rifle'\nshoot_at = 'barrel'\nfire = true"
    ));
    let all = [thrust, wind, hit, crash, blast];
    assert!(
        all.iter().all(|rad| (0.001..0.036).contains(rad)),
        "{all:?}"
    );
    assert!(crash > 3.0 * thrust && blast > 2.0 * thrust, "{all:?}");
}
