//! Steers a rover across country, round trees, boulders and outcrops.

use farhold_physics::flight::Controls;
use farhold_physics::rigid::Motion;
use farhold_world::sim::{Deposit, EntityId, Host, World};
use nalgebra::Vector3;

use crate::regions::stage::{motion, v};

/// The miner's half width, and room to spare.
const BERTH_M: f64 = 3.6;

/// What stands within 40 m of a rover but for `ore`, in the rover's axes, each with its radius.
fn obstacles(world: &World, rover: EntityId, ore: Option<Deposit>) -> Vec<(Vector3<f64>, f64)> {
    let body = world.cosmos().site().0;
    let (terrain, own) = (
        world.cosmos().terrain(body).unwrap(),
        world.motion_over(rover, body).unwrap(),
    );
    let mut chunks = Vec::new();
    terrain.chunks_near(&own.position_m, 40.0, &mut chunks);
    let props = chunks.into_iter().flat_map(|chunk| terrain.props(chunk));
    let mut found: Vec<_> = props.map(|it| (it.foot_m, 1.5)).collect();
    world
        .deposits()
        .near(Host::Ground(body), &own.position_m, 40.0, |it| {
            found.extend((it.is_solid() && Some(it) != ore).then_some((it.foot_m, it.radius_m)));
        });
    for other in world.entities().filter(|id| *id != rover) {
        let at_m = world.motion_over(other, body).unwrap().position_m;
        found.extend(
            world
                .hull(other)
                .map(|hull| (at_m, 0.5 * hull.bounds.1.norm())),
        );
    }
    let seen = |(at_m, radius_m)| (own.relate(&Motion::at(at_m)).position_m, radius_m);
    found.into_iter().map(seen).collect()
}

/// The controls that take a rover towards a point in its pilot's axes, unless it is there, with any
/// `ore` at that point just ahead.
pub fn steer(
    world: &World,
    rover: EntityId,
    goal_m: Vector3<f64>,
    ore: Option<Deposit>,
) -> Option<Controls> {
    let (away_m, speed_mps) = (goal_m.xz().norm(), motion(world, rover).velocity_mps.norm());
    if away_m < ore.map_or(10.0, |it| it.radius_m + 4.0) {
        return None;
    }
    let near = obstacles(world, rover, ore);
    let is_open = |bearing_rad: &f64| {
        let (right, ahead) = bearing_rad.sin_cos();
        near.iter().all(|(at_m, radius_m)| {
            let (along_m, aside_m) = (
                at_m.x * right - at_m.z * ahead,
                at_m.x * ahead + at_m.z * right,
            );
            !(0.0..away_m.min(25.0)).contains(&along_m) || aside_m.abs() > radius_m + BERTH_M
        })
    };
    let straight_rad = goal_m.x.atan2(-goal_m.z).clamp(-1.5, 1.5);
    let swerves = (0..30).flat_map(|step| [0.05, -0.05].map(|it| it * f64::from(step)));
    let open = swerves.map(|it| straight_rad + it).filter(is_open);
    let effort = |it: &f64| (it - straight_rad).abs() + 0.6 * it.abs();
    let bearing_rad = open
        .min_by(|a, b| effort(a).total_cmp(&effort(b)))
        .unwrap_or(straight_rad);
    let wanted_mps = (0.3 * away_m).clamp(1.5, 9.0) / (1.0 + 2.0 * bearing_rad.abs().min(1.0));
    let pedal = (0.04 * wanted_mps + 0.1 * (wanted_mps - speed_mps)).clamp(0.0, 1.0);
    Some(Controls {
        thrust: v((3.0 * bearing_rad).clamp(-1.0, 1.0), 0.0, -pedal),
        ..Controls::default()
    })
}
