//! Where tyres meet the ground, and the impulses there.
//!
//! A tyre is four rays and no collider. All of a ship's springs and grips are solved together at
//! the level of velocities, so a stiff spring is stable and a braked tyre does not creep.

use farhold_physics::TICK_S;
use farhold_physics::rigid::{Arena, Body, Obstacle};
use nalgebra::{Matrix3, UnitVector3, Vector3};

use crate::grid::fittings::Tyre;

/// Enough for what is left to be under a millimetre a second.
const PASSES: usize = 12;
/// How far ahead of, behind and beside its hub a tyre feels the ground, in radii.
const LEAD: f64 = 0.6;
const BESIDE: f64 = 0.3;
/// A spring goes this far in, as a share of its travel, before the collider takes over.
const SQUEEZE_MAX: f64 = 1.4;
/// A body under this share of the ship's mass would be shot out from under a tyre.
const FIRM_SHARE: f64 = 0.2;

/// Where a tyre touches, in the frame.
#[derive(Clone, Copy)]
pub struct Touch {
    /// The arena's id of what it stands on.
    pub ground: u32,
    pub point_m: Vector3<f64>,
    pub normal: Vector3<f64>,
    /// How far its spring is pushed in.
    pub squeeze_m: f64,
}

/// One touching tyre's part in the solve.
#[derive(Clone)]
pub struct Patch {
    pub touch: Touch,
    /// The ground's normal, the way that the tyre rolls, and its side.
    pub axes: [Vector3<f64>; 3],
    pub ground_mps: Vector3<f64>,
    /// The spring's force now, how much that grows with each m/s of closing, and the most it gives.
    pub spring_n: f64,
    pub damping_nspm: f64,
    pub most_n: f64,
    pub grip: f64,
    /// The share of the grip that rolling may use. The rest is kept for steering.
    pub traction: f64,
    /// The speed that it should roll at after this tick, and the force that it may use either way.
    pub goal_mps: f64,
    pub limits_n: [f64; 2],
    /// The answer, along each of `axes`.
    pub impulses_ns: Vector3<f64>,
}

/// Feels for the ground under a tyre of `body` whose own up and forward are given in the frame.
pub fn touch(
    arena: &Arena,
    body: &Body,
    tyre: &Tyre,
    up: Vector3<f64>,
    ahead: Vector3<f64>,
) -> Option<Touch> {
    let origin = body.origin();
    let top_m = origin.position_m + origin.rotation * tyre.top_m;
    let (radius_m, side) = (tyre.radius_m, ahead.cross(&up));
    let least_kg = FIRM_SHARE * body.mass()?.kg;
    let is_firm = |it: &Obstacle<'_>| {
        let light = it
            .body
            .filter(|it| it.yields())
            .and_then(Body::mass)
            .is_some_and(|it| it.kg < least_kg);
        it.id != body.id() && it.layer.is_floor() && !light
    };
    let feel = |along: f64, beside: f64| {
        let from_m = top_m + (ahead * along + side * beside) * radius_m;
        let (down, range_m) = (
            UnitVector3::new_unchecked(-up),
            tyre.travel_m + 1.6 * radius_m,
        );
        let (ground, depth_m) = arena.cast_ray(from_m, down, range_m, is_firm)?;
        let tread_m = tyre.travel_m + radius_m * (1.0 - along * along).sqrt();
        Some((ground, depth_m, tread_m - depth_m, from_m - up * depth_m))
    };
    let hits = [-LEAD, 0.0, LEAD].map(|along| feel(along, 0.0));
    let deepest = hits.iter().flatten().max_by(|a, b| a.2.total_cmp(&b.2));
    let &(ground, depth_m, squeeze_m, point_m) = deepest.filter(|hit| hit.2 > 0.0)?;
    let [behind_m, under_m, before_m] = hits.map(|hit| hit.map_or(depth_m, |hit| hit.1));
    let beside_m = feel(0.0, BESIDE).map_or(under_m, |hit| hit.1);
    // A tyre on the edge of a step stands on its top, so a drop of more than 45° is no slope.
    let slope =
        |drop_m: f64, run: f64| Some(drop_m / (run * radius_m)).filter(|it| it.abs() <= 1.0);
    let pitch = slope(before_m - behind_m, 2.0 * LEAD).unwrap_or(0.0);
    let roll = slope(beside_m - under_m, BESIDE).unwrap_or(0.0);
    Some(Touch {
        ground,
        point_m,
        normal: (up + ahead * pitch + side * roll).normalize(),
        squeeze_m: squeeze_m.min(SQUEEZE_MAX * tyre.travel_m),
    })
}

/// Finds every patch's impulses for a body that is about to fall by `gravity_mps2`.
pub fn solve(patches: &mut [Patch], body: &Body, gravity_mps2: &Vector3<f64>) {
    let (Some(mass), motion) = (body.mass(), body.motion()) else {
        return;
    };
    let turn = motion.rotation.to_rotation_matrix().into_inner();
    let inverse: Matrix3<f64> =
        turn * mass.inertia_kgm2.try_inverse().unwrap_or_default() * turn.transpose();
    let (mut velocity_mps, mut spin_radps) = (
        motion.velocity_mps + gravity_mps2 * TICK_S,
        motion.spin_radps,
    );
    for _ in 0..PASSES {
        for patch in patches.iter_mut() {
            let arm_m = patch.touch.point_m - motion.position_m;
            for (axis, way) in patch.axes.iter().enumerate() {
                let (lever_m, had_ns) = (arm_m.cross(way), patch.impulses_ns[axis]);
                let turning = inverse * lever_m;
                let give = 1.0 / mass.kg + lever_m.dot(&turning);
                let speed_mps =
                    (velocity_mps - patch.ground_mps).dot(way) + spin_radps.dot(&lever_m);
                let grip_ns = patch.grip * patch.impulses_ns.x;
                let now_ns = match axis {
                    0 => {
                        let softness = patch.damping_nspm * TICK_S;
                        let lack_ns = patch.spring_n * TICK_S - softness * speed_mps - had_ns;
                        (had_ns + lack_ns / (1.0 + softness * give))
                            .clamp(0.0, patch.most_n * TICK_S)
                    }
                    1 => {
                        let most_ns = patch.traction * grip_ns;
                        let [low_ns, high_ns] = patch
                            .limits_n
                            .map(|n| (n * TICK_S).clamp(-most_ns, most_ns));
                        (had_ns + (patch.goal_mps - speed_mps) / give).clamp(low_ns, high_ns)
                    }
                    _ => {
                        let most_ns = (grip_ns.powi(2) - patch.impulses_ns.y.powi(2))
                            .max(0.0)
                            .sqrt();
                        (had_ns - speed_mps / give).clamp(-most_ns, most_ns)
                    }
                };
                patch.impulses_ns[axis] = now_ns;
                velocity_mps += way * ((now_ns - had_ns) / mass.kg);
                spin_radps += turning * (now_ns - had_ns);
            }
        }
    }
}
