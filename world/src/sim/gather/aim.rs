//! What lies along a character's line of sight, within reach.

use farhold_physics::rigid::Motion;
use nalgebra::{Point3, UnitVector3, Vector3};

use super::{Deposit, Host};
use crate::grid::{Block, Blueprint};
use crate::sim::crew::Crew;
use crate::sim::region::Region;
use crate::sim::{EntityId, World};

/// No deposit's radius is greater.
pub const DEPOSIT_RADIUS_MAX_M: f64 = 4.5;
/// A line of sight is followed through a grid in steps of this length, far less than a cell.
const STEP_M: f64 = 0.04;

/// A line of sight in one set of axes.
#[derive(Clone, Copy)]
pub struct Ray {
    pub from_m: Vector3<f64>,
    pub along: UnitVector3<f64>,
}

impl Ray {
    /// From the eyes of someone on foot, along a direction in the axes of those eyes.
    pub fn of(crew: &Crew, aim: &Vector3<f64>) -> Self {
        let eye = crew.walker.eye();
        let aim = UnitVector3::try_new(*aim, 1e-9).unwrap_or(-Vector3::z_axis());
        Self {
            from_m: eye.translation.vector,
            along: eye.rotation * aim,
        }
    }

    fn at(&self, distance_m: f64) -> Vector3<f64> {
        self.from_m + *self.along * distance_m
    }

    fn within(&self, axes: &Motion) -> Self {
        let back = axes.rotation.inverse();
        Self {
            from_m: back * (self.from_m - axes.position_m),
            along: back * self.along,
        }
    }
}

impl World {
    /// The first solid thing on `ray` that is no character, and the distance to it.
    pub(super) fn obstacle(region: &Region, ray: &Ray, reach_m: f64) -> Option<(u32, f64)> {
        (region.arena).cast_ray(ray.from_m, ray.along, reach_m, |_| true)
    }

    /// Whether an obstacle is the ground or the asteroid that `host` is, or an outcrop on it.
    pub(super) fn is_host(&self, obstacle: u32, host: Host) -> bool {
        EntityId::of(obstacle) == self.asteroid(host)
    }

    /// Gives `each` what is left of the deposits within `reach_m` of a point of `region`, each with
    /// the motion of its host's axes there.
    pub(super) fn deposits_round(
        &self,
        region: &Region,
        point_m: &Vector3<f64>,
        reach_m: f64,
        mut each: impl FnMut(Deposit, u32, &Motion),
    ) {
        let is_here = |host: &Host| match host {
            Host::Ground(_) => true,
            Host::Asteroid(_) => self
                .asteroid(*host)
                .is_some_and(|id| region.thing(id).is_some()),
        };
        for host in self.deposits().hosts(region.frame.body()).filter(is_here) {
            let Some(axes) = self.host_in(host, &region.frame) else {
                continue;
            };
            let own_m = (axes.pose().inverse() * Point3::from(*point_m)).coords;
            let radius_m = reach_m + 2.0 * DEPOSIT_RADIUS_MAX_M;
            self.deposits().near(host, &own_m, radius_m, |deposit| {
                let left = self.taken().left(&deposit);
                let gap_m = (deposit.heart_m() - own_m).norm() - deposit.worn_radius_m(left);
                if left > 0 && gap_m <= reach_m {
                    each(deposit, left, &axes);
                }
            });
        }
    }

    /// The ore that `ray` meets, and the point of it in its host's axes.
    pub(super) fn ore_on(&self, region: &Region, ray: &Ray) -> Option<(Deposit, Vector3<f64>)> {
        let reach_m = self.stage.content.tools().reach.0;
        let mut best: Option<(f64, Deposit, Vector3<f64>)> = None;
        self.deposits_round(region, &ray.from_m, reach_m, |deposit, left, axes| {
            let (own, radius_m) = (ray.within(axes), deposit.worn_radius_m(left));
            let to_heart_m = deposit.heart_m() - own.from_m;
            let abreast_m = to_heart_m.dot(&own.along);
            let aside_m2 = to_heart_m.norm_squared() - abreast_m * abreast_m;
            // Not a number for a ray that misses the ball, and then no test below passes.
            let half_m = (radius_m * radius_m - aside_m2).sqrt();
            let entry_m = abreast_m - half_m;
            let is_first = best.is_none_or(|(other_m, ..)| entry_m < other_m);
            if !deposit.is_plant && abreast_m > 0.0 && entry_m <= reach_m && is_first {
                // The ball is wider than the rock, so a tool goes on until it meets something.
                let deepest_m = (abreast_m - 0.4 * half_m).max(0.0);
                let met_m = match Self::obstacle(region, ray, deepest_m) {
                    None => deepest_m,
                    Some((id, at_m)) if at_m >= entry_m && self.is_host(id, deposit.id.host) => {
                        at_m
                    }
                    Some(_) => return,
                };
                best = Some((entry_m, deposit, own.at(met_m)));
            }
        });
        best.map(|(_, deposit, point_m)| (deposit, point_m))
    }

    /// The block that `ray` meets, with its ship and the point of it in that ship's axes.
    pub(super) fn block_on(
        &self,
        region: &Region,
        ray: &Ray,
    ) -> Option<(EntityId, Block, Vector3<f64>)> {
        let reach_m = self.stage.content.tools().reach.0;
        let wall = Self::obstacle(region, ray, reach_m);
        let open_m = wall.map_or(reach_m, |(_, at_m)| at_m);
        let bodies = region.things.iter().zip(region.arena.bodies());
        let hits = bodies.filter_map(|(thing, body)| {
            let grid = thing.ship()?.hull.blueprint.as_ref()?;
            let own = ray.within(&body.origin());
            let is_wall = wall.is_some_and(|(id, _)| id == thing.id.0);
            let is_near = body.shape().gap_to(&own.from_m) <= reach_m + grid.cell_m();
            let (block, at_m) = is_near.then(|| first_block(grid, &own, open_m, is_wall))??;
            Some((at_m, (thing.id, block, own.at(at_m))))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|hit| hit.1)
    }
}

/// The first block of `grid` on a ray that is clear for `open_m`, and ends on this grid if
/// `is_wall`. A device counts with all its cells, since much of one may not be solid.
fn first_block(grid: &Blueprint, ray: &Ray, open_m: f64, is_wall: bool) -> Option<(Block, f64)> {
    let block_at = |at_m: f64| grid.block_at(grid.cell_of(&ray.at(at_m)));
    let round_eyes = block_at(0.0);
    let on_the_way = (1..(open_m / STEP_M) as u32).find_map(|step| {
        let at_m = f64::from(step) * STEP_M;
        let block = block_at(at_m).filter(|block| Some(*block) != round_eyes)?;
        (block.kind.is_device() || !block.is_solid()).then_some((*block, at_m))
    });
    on_the_way.or_else(|| Some((*block_at(open_m + 0.002).filter(|_| is_wall)?, open_m)))
}
