//! Walls, corners, seams and sweeps that must not tunnel.

use farhold_physics::character::Input;
use nalgebra::vector;

use super::yard::*;

/// Walks east along a wall to the north, `angle_deg` into it, and checks every tick in contact.
fn slides_along(wall: &[Shape], angle_deg: f64, speed_mps: f64) {
    let shapes = || wall.iter().cloned().chain([floor()]);
    let run_up_m = (speed_mps * speed_mps / 80.0 + 0.1 * speed_mps) * angle_deg.to_radians().sin();
    let start_m = [0.0, 0.02, 0.32 + run_up_m];
    for mut yard in Yard::everywhere(|| Yard::new(shapes(), start_m, 90.0 - angle_deg)) {
        let (along_mps, mut touching) = (speed_mps * angle_deg.to_radians().cos(), 0);
        for _ in 0..120 {
            let touched = yard.at_m().z < 0.321;
            yard.tick(&walk(speed_mps));
            let (gap_m, slid_mps) = (yard.at_m().z - 0.3, yard.feet().velocity_mps.x);
            assert!(gap_m > 0.019, "{angle_deg}°: gap {gap_m}");
            if touched {
                touching += 1;
                assert!(gap_m < 0.021, "{angle_deg}°: gap {gap_m}");
                assert!(
                    (slid_mps / along_mps - 1.0).abs() < 0.002,
                    "{angle_deg}°: {slid_mps}"
                );
                assert!(!yard.record.stepped && (yard.at_m().y - 0.02).abs() < 1e-3);
            }
        }
        assert!(
            touching > 30,
            "{angle_deg}° at {speed_mps} m/s: {touching} ticks"
        );
    }
}

fn long_wall() -> [Shape; 1] {
    [slab([-200.0, 0.0, -1.0], [200.0, 3.0, 0.0])]
}

#[test]
fn wall_slide_keeps_tangent_speed() {
    for angle_deg in [5.0, 20.0, 45.0, 80.0, 88.0] {
        for speed_mps in [0.2, 4.0, 20.0] {
            slides_along(&long_wall(), angle_deg, speed_mps);
        }
    }
}

#[test]
fn glancing_hit_slides() {
    for angle_deg in [1.0, 3.0, 15.0, 30.0] {
        slides_along(&long_wall(), angle_deg, 4.0);
    }
    // In the air too, where nothing restores the speed that a wall takes.
    let mut yard = Yard::new(long_wall(), [0.0, 0.5, 0.5], 0.0);
    yard.walker.velocity_mps = vector![40.0, 0.0, -3.0];
    yard.run(&Input::default(), 15);
    assert!((yard.walker.velocity_mps.xz() - vector![40.0, 0.0]).norm() < 1e-9);
}

#[test]
fn inside_corner_comes_to_rest() {
    for angle_deg in [20.0_f64, 60.0, 90.0, 135.0, 170.0] {
        let half_rad = angle_deg.to_radians() / 2.0;
        let wall = |side: f64| {
            let (near_m, far_m) = (side.min(0.0) * 0.2, side.max(0.0) * 0.2);
            let along_x = slab([-7.0, 0.0, near_m], [3.0, 3.0, far_m]);
            turned(along_x, vector![3.0, 0.0, 0.0], Vec3::y() * half_rad * side)
        };
        let build = || Yard::new([floor(), wall(1.0), wall(-1.0)], [0.0, 0.02, 0.01], 90.0);
        for speed_mps in [1.0, 4.0, 50.0] {
            for mut yard in Yard::everywhere(build) {
                yard.run(&walk(speed_mps), 180);
                assert!((3.0 - 0.32 / half_rad.sin() - yard.at_m().x).abs() < 2e-3);
                for _ in 0..30 {
                    yard.tick(&walk(speed_mps));
                    assert!(yard.moved_m.norm() < 1e-6, "{angle_deg}°: {}", yard.moved_m);
                }
                yard.tick(&walk(-speed_mps));
                assert!(yard.moved_m.x < -0.004, "{angle_deg}°: {}", yard.moved_m);
            }
        }
    }
}

#[test]
fn flush_seams_do_not_snag() {
    let cells = || (-2..26).map(f64::from);
    let boxes = cells().flat_map(|x| {
        let cube = |y: f64, z: f64| slab([x, y, z], [x + 1.0, y + 1.0, z + 1.0]);
        [
            cube(-1.0, -1.0),
            cube(-1.0, 0.0),
            cube(-1.0, 1.0),
            cube(0.0, -2.0),
            cube(1.0, -2.0),
        ]
    });
    let triangles = cells().flat_map(|x| {
        let quad = |a: Vec3, side: Vec3| {
            let (b, c, d) = (a + Vec3::x(), a + Vec3::x() + side, a + side);
            [Shape::Triangle([a, b, c]), Shape::Triangle([a, c, d])]
        };
        let floors = [0.0, 1.0, 2.0].map(|z| quad(vector![x, 0.0, z], -Vec3::z()));
        let walls = [0.0, 1.0].map(|y| quad(vector![x, y, -1.0], Vec3::y()));
        floors.into_iter().chain(walls).flatten()
    });
    for tiles in [boxes.collect::<Vec<_>>(), triangles.collect()] {
        // Exactly on a seam, across them, brushing the wall, and pressed into it.
        for (z_m, heading_deg) in [(0.0, 90.0), (-0.3, 93.0), (-0.68, 90.0), (-0.68, 85.0)] {
            let build = || Yard::new(tiles.clone(), [0.0, 0.02, z_m], heading_deg);
            for mut yard in Yard::everywhere(build) {
                yard.run(&walk(4.0), 15);
                for _ in 0..300 {
                    yard.tick(&walk(4.0));
                    assert!((yard.speed_mps() - 4.0).abs() < 0.04, "{}", yard.at_m());
                    assert!((yard.at_m().y - 0.02).abs() < 1e-6 && !yard.record.stepped);
                }
            }
        }
    }
}

#[test]
fn every_leg_is_swept() {
    let room = [
        slab([-9.0, -0.02, -9.0], [9.0, 0.0, 9.0]),
        slab([-9.0, 14.0, -9.0], [9.0, 14.02, 9.0]),
        slab([5.0, 0.0, -9.0], [5.02, 14.0, 9.0]),
    ];
    for speed_mps in [40.0, 300.0, 3000.0] {
        for (way, end_m) in [(-Vec3::y(), 0.02), (Vec3::y(), 12.18), (Vec3::x(), 4.68)] {
            let build = || {
                let mut yard = Yard::new(room.clone(), [0.0, 10.3, 0.0], 90.0);
                yard.walker.velocity_mps = way * speed_mps;
                yard
            };
            for mut yard in Yard::everywhere(build) {
                let mut furthest_m = f64::MIN;
                for _ in 0..40 {
                    yard.tick(&Input::default());
                    furthest_m = furthest_m.max(yard.at_m().dot(&way));
                }
                assert!(
                    (furthest_m.abs() - end_m).abs() < 1e-3,
                    "{speed_mps}: {furthest_m}"
                );
            }
        }
    }
    // The lift over a step is a leg too: under a roof that leaves no room, there is none.
    let roof = slab([-9.0, 2.0, -9.0], [9.0, 2.02, 9.0]);
    let mut yard = Yard::new([floor(), ledge(1.0, 0.3), roof], [0.0, 0.02, 0.0], 90.0);
    yard.run(&walk(4.0), 60);
    assert!(
        yard.at_m().y < 0.181 && yard.at_m().x < 1.0,
        "{}",
        yard.at_m()
    );
}

#[test]
fn exact_direction_sweeps_never_tunnel() {
    let cells = || (-13..13).map(|cell| 4.0 * f64::from(cell));
    let field = cells().flat_map(|x| {
        cells().flat_map(move |z| {
            let [a, b, c, d] = [(0.0, 0.0), (0.0, 4.0), (4.0, 4.0), (4.0, 0.0)]
                .map(|(east, south)| vector![x + east, 0.0, z + south]);
            [Shape::Triangle([a, b, c]), Shape::Triangle([a, c, d])]
        })
    });
    for ground in [
        vec![slab([-100.0, -1.0, -100.0], [100.0, 0.0, 100.0])],
        field.collect(),
    ] {
        let mut yard = Yard::new(ground, [0.0, 1.0, 0.0], 0.0);
        yard.pull = Pull::Down(0.0);
        let start = yard.walker;
        for index in 0..11 * 11 * 5 {
            let way = vector![index % 11 - 5, -1 - index / 121, index / 11 % 11 - 5].cast::<f64>();
            yard.walker = start;
            yard.walker.velocity_mps = way.normalize() * 50.0 * 60.0;
            yard.tick(&Input::default());
            assert!(
                yard.record.impact_mps > 0.0 && yard.walker.grounded(),
                "{way}"
            );
            assert!(
                yard.record.sweeps.iter().all(|leg| leg.to_m.y > 0.019),
                "{way}"
            );
        }
    }
}
