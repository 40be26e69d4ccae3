//! Boarding, and getting up again.

use farhold_physics::character::{Input, Mode};
use farhold_physics::rigid::{Mass, Motion, Solid};
use farhold_physics::space::Gravity;
use farhold_physics::thrust::Rig;
use farhold_world::grid::Hull;
use farhold_world::sim::{Order, Place};
use nalgebra::{UnitQuaternion, vector};

use super::outing::*;
use super::yard::*;

/// A hull of these boxes, with its centre of mass at the origin and a seat at `seat_m`.
fn hull_with_seat(boxes: &[Shape], seat_m: Vec3) -> Hull {
    let mass = Mass::of_box(1e4, Vec3::zeros(), Vec3::repeat(8.0));
    let mut hull = Hull::of_box(Rig::default(), mass, Vec3::repeat(24.0));
    let solid = |shape: &Shape| match *shape {
        Shape::Cuboid(pose, size_m) => Solid::Cuboid {
            centre_m: pose.translation.vector,
            size_m,
        },
        _ => panic!("a hull is made of boxes"),
    };
    hull.solids = boxes.iter().map(solid).collect();
    (hull.seats[0].position_m, hull.seats[0].eye_m) = (seat_m, seat_m + Vec3::y());
    hull
}

#[test]
fn leaving_a_ship_keeps_point_velocity() {
    let point_mps = vector![205.0, 0.0, 0.0];
    let deck = [slab([-3.0, -1.0, -11.0], [3.0, -0.02, 11.0])];
    for seated in [true, false] {
        let mut world = level(Gravity::None, &[]);
        let kind = ship_of(hull_with_seat(&deck, Vec3::z() * 10.0));
        // It is turned back by the ticks that the boots are given to take hold.
        let motion = Motion {
            spin_radps: Vec3::y() * 0.5,
            rotation: UnitQuaternion::new(Vec3::y() * if seated { 0.0 } else { -0.25 }),
            ..Motion::moving(Vec3::zeros(), Vec3::x() * 200.0)
        };
        let ship = add(&mut world, kind, Place::Site(motion));
        let on_deck = Place::Beside(ship, Motion::at(Vec3::z() * 10.0));
        let mut outing = Outing::new(world, if seated { Place::Seat(ship) } else { on_deck }, 0.0);
        if !seated {
            let boots = Input {
                boots: true,
                ..Input::default()
            };
            outing.run(&boots, 30);
            assert!(outing.walker().grounded());
        }
        let facing = outing.feet().rotation;
        let order = if seated {
            Order::Leave
        } else {
            Order::Walk(Input::default())
        };
        for order in [order, Order::Walk(Input::default())] {
            outing.order(order).expect("there is room");
            let feet = outing.feet();
            assert!(
                (feet.velocity_mps - point_mps).norm() < 0.01,
                "{seated}: {feet:?}"
            );
            assert!(feet.rotation.angle_to(&facing) < 1e-6);
            assert_eq!(outing.walker().mode(), Mode::Floating);
        }
    }
}

#[test]
fn blocked_exit_never_embeds_walker() {
    let cab = [
        slab([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]),
        slab([-0.7, 1.2, -0.7], [0.7, 1.3, 0.7]),
    ];
    let walls = [
        slab([-0.72, 0.0, -4.0], [-0.7, 3.0, 4.0]),
        slab([0.7, 0.0, -4.0], [0.72, 3.0, 4.0]),
        slab([-4.0, 0.0, 0.7], [4.0, 3.0, 0.72]),
        slab([-4.0, 0.0, -0.72], [4.0, 3.0, -0.7]),
    ];
    for (gravity, built) in [DECK, Gravity::None]
        .into_iter()
        .flat_map(|g| (0..16).map(move |n| (g, n)))
    {
        let is_built = |wall: usize| built >> wall & 1 == 1;
        let standing = (0..4)
            .filter(|wall| is_built(*wall))
            .map(|wall| walls[wall].clone());
        let boxes: Vec<_> = cab.iter().cloned().chain(standing).collect();
        let mut world = level(gravity, &[ledge(-300.0, -1.0)]);
        let ship = add(
            &mut world,
            ship_of(hull_with_seat(&boxes, Vec3::y() * 0.02)),
            at([0.0; 3]),
        );
        let mut outing = Outing::new(world, Place::Seat(ship), 0.0);
        let left = outing.order(Order::Leave);
        if built == 15 {
            assert!(left.expect_err("it is walled in").contains("no room"));
            assert!(outing.world.seat_of(outing.who).is_some());
            continue;
        }
        let at_m = outing.feet_in(ship).position_m;
        let past = [-at_m.x, at_m.x, at_m.z, -at_m.z].map(|out_m| out_m > 0.39);
        assert!(
            left.is_ok() && at_m.norm() < 2.03,
            "walls {built:04b}: {at_m}"
        );
        assert!(
            (0..4).all(|wall| !(past[wall] && is_built(wall))),
            "walls {built:04b}: {at_m}"
        );
        assert_ne!(outing.walker().mode(), Mode::Embedded, "walls {built:04b}");
    }
}

#[test]
fn every_seat_is_left_and_taken_again() {
    let boxes = [2.0, 9.0].map(|side_m| {
        let size_m = Vec3::repeat(side_m);
        Hull::of_box(
            Rig::default(),
            Mass::of_box(1e3, Vec3::zeros(), size_m),
            size_m,
        )
    });
    for hull in boxes
        .into_iter()
        .chain(["lander", "freighter"].map(hull_of))
    {
        for gravity in [DECK, Gravity::None] {
            let height_m = hull.mass(1.0).centre_m.y - hull.bounds.0.y + 0.5 * hull.bounds.1.y;
            let mut world = level(gravity, &[floor()]);
            let ship = add(&mut world, ship_of(hull.clone()), at([0.0, height_m, 0.0]));
            let mut outing = Outing::new(world, Place::Seat(ship), 0.0);
            let sitter = outing.who;
            for seat in 0..hull.seats.len() {
                if seat > 0 {
                    let kind = farhold_world::sim::Kind::Character { heading_deg: 0.0 };
                    outing.who = add(&mut outing.world, kind, Place::Seat(ship));
                }
                outing.order(Order::Leave).expect("there is room");
                assert_ne!(outing.walker().mode(), Mode::Embedded);
                outing.run(&Input::default(), 70);
                assert!(outing.walker().grounded() || gravity == Gravity::None);
                outing.order(Order::Board(ship)).expect("it is in reach");
                assert_eq!(outing.world.seat_of(outing.who), Some((ship, seat)));
            }
            outing.who = sitter;
            assert_eq!(
                outing.order(Order::Board(ship)),
                Err("already seated".to_owned())
            );
        }
    }
}

#[test]
fn refused_boarding_names_its_condition() {
    let cases = [(30.0, 0.0, "m away"), (6.0, 100.0, "passing at 100 m/s")];
    for (away_m, speed_mps, condition) in cases {
        let mut world = level(Gravity::None, &[]);
        let ship = add(&mut world, ship_of(hull_of("lander")), at([0.0; 3]));
        let passing = Motion::moving(Vec3::x() * away_m, Vec3::y() * speed_mps);
        let why = Outing::new(world, Place::Site(passing), 0.0).order(Order::Board(ship));
        assert!(
            why.as_ref().is_err_and(|why| why.contains(condition)),
            "{why:?}"
        );
    }
}
