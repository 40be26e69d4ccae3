//! The debug view of crowds: the slots of sieges, their flow, and what each agent has chosen to do.

use farhold_world::sim::{Action, CrowdSeen};
use nalgebra::{Isometry3, Point3, Vector3};

use crate::render::Line;

pub const ACTIONS: [(Action, &str, [u8; 3]); 8] = [
    (Action::Walking, "Walking", [70, 140, 255]),
    (Action::Attacking, "Attacking", [255, 60, 50]),
    (Action::Queued, "Queued", [255, 200, 40]),
    (Action::Arrived, "Arrived", [60, 220, 200]),
    (Action::Idle, "Idle", [255, 255, 255]),
    (Action::Stuck, "Stuck", [255, 70, 230]),
    (Action::Blocked, "Blocked", [150, 70, 255]),
    (Action::Dead, "Dead", [70, 70, 70]),
];
/// Lines are drawn this far over the floor, and this near the camera.
const LIFT_M: f64 = 0.12;
const NEAR_M: f64 = 160.0;

fn colour_of(action: Action) -> [u8; 3] {
    let found = ACTIONS.iter().find(|it| it.0 == action);
    found.map_or([255; 3], |it| it.2)
}

pub fn tint(action: Action) -> [f32; 4] {
    let [red, green, blue] = colour_of(action).map(|part| (f32::from(part) / 255.0).powi(2));
    [red, green, blue, 1.0]
}

/// A square on each slot, crossed if it is claimed, and an arrow for the flow. The `site` is from the camera.
pub fn add(lines: &mut Vec<Line>, crowd: &CrowdSeen, site: &Isometry3<f64>) {
    let mut draw = |at_m: &Vector3<f64>, corners: &[[f64; 2]], colour: [u8; 4]| {
        let place =
            |[x, z]: [f64; 2]| (site * Point3::from(at_m + Vector3::new(x, LIFT_M, z))).coords;
        if place([0.0; 2]).norm() < NEAR_M {
            lines.extend(corners.windows(2).map(|ends| Line {
                from_m: place(ends[0]),
                to_m: place(ends[1]),
                colour,
            }));
        }
    };
    for slot in &crowd.slots {
        let [red, green, blue] = colour_of(if slot.attacks {
            Action::Attacking
        } else {
            Action::Queued
        });
        let square = [
            [-0.3, -0.3],
            [0.3, -0.3],
            [0.3, 0.3],
            [-0.3, 0.3],
            [-0.3, -0.3],
            [0.3, 0.3],
        ];
        let (count, alpha) = if slot.claimed { (6, 255) } else { (5, 130) };
        draw(
            &slot.position_m,
            &square[..count],
            [red, green, blue, alpha],
        );
    }
    for (at_m, way) in &crowd.flow {
        let arrow = [
            [-0.6, 0.0],
            [0.6, 0.0],
            [0.25, 0.2],
            [0.25, -0.2],
            [0.6, 0.0],
        ];
        let arrow = arrow
            .map(|[ahead, aside]| [way.x * ahead - way.y * aside, way.y * ahead + way.x * aside]);
        draw(at_m, &arrow, [235, 245, 255, 190]);
    }
}
