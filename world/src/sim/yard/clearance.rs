//! Whether there is room in the world for new blocks, and whether a grid stands on the ground.

use farhold_physics::character::Settings;
use farhold_physics::rigid::{Motion, Obstacle};
use nalgebra::Vector3;

use super::Mooring;
use crate::grid::{Block, Cells, Hull};
use crate::sim::region::Region;
use crate::sim::{EntityId, World};

/// How far from a builder's feet the nearest block of an order may be.
const REACH_M: f64 = 60.0;
/// The most blocks that are tried against the ground and other bodies. Any overlap that this misses
/// is shallow or small, and the solver parts it gently.
const SAMPLES_MAX: usize = 128;
/// A cell is in something when its centre is nearer to it than this share of its side.
const INSIDE_SHARE: f64 = 0.3;
/// A grid stands on the ground when it has a cell's centre within one side and this much of it.
const FOOTING_M: f64 = 0.3;

/// A grid's place in a region.
pub struct Site<'a> {
    pub world: &'a World,
    pub region: &'a Region,
    pub origin: Motion,
    pub cell_m: f64,
    /// The bodies that are not in its way: the grid itself, and any pieces that rejoin it.
    pub own: Vec<EntityId>,
}

impl Site<'_> {
    fn own_m(&self, at_m: &Vector3<f64>) -> Vector3<f64> {
        self.origin.rotation.inverse() * (at_m - self.origin.position_m)
    }

    /// Refuses an order whose every box of cells is far from `feet_m`.
    pub fn check_reach(
        &self,
        feet_m: &Vector3<f64>,
        mut boxes: impl Iterator<Item = Cells>,
    ) -> Result<(), String> {
        let own_m = self.own_m(feet_m);
        let near = boxes.any(|cells| cells.gap_m(&own_m, self.cell_m) <= REACH_M);
        near.then_some(())
            .ok_or_else(|| format!("it is over {REACH_M} m away"))
    }

    /// Refuses blocks that would be in a character, in another body or, unless they are a hold's,
    /// in the ground.
    pub fn check_room(&self, blocks: &[Block], mooring: Mooring) -> Result<(), String> {
        let radius_m = Settings::default().radius_m;
        let solid = blocks.iter().filter(|block| block.is_solid());
        for crew in self.region.crew.iter().filter(|crew| crew.seat.is_none()) {
            let feet_m = self.own_m(&crew.walker.feet_m);
            let eye_m = self.own_m(&crew.walker.eye().translation.vector);
            let spine_m = [0.25, 0.55, 0.9].map(|share| feet_m.lerp(&eye_m, share));
            let holds = |block: &Block| {
                let gap_m = |at_m: &Vector3<f64>| block.cells.gap_m(at_m, self.cell_m);
                spine_m.iter().any(|at_m| gap_m(at_m) < 0.8 * radius_m)
            };
            if solid.clone().any(holds) {
                return Err("someone is standing there".to_owned());
            }
        }
        let inside_m = INSIDE_SHARE * self.cell_m;
        for at_m in self.samples(blocks) {
            if self.touches(&at_m, inside_m, |it| it.body.is_some()) {
                return Err("something is in the way".to_owned());
            }
        }
        match mooring {
            Mooring::Ground => Ok(()),
            _ => self.check_above_ground(blocks),
        }
    }

    pub fn check_above_ground(&self, blocks: &[Block]) -> Result<(), String> {
        let buried = |at_m: Vector3<f64>| self.touches_ground(&at_m, INSIDE_SHARE * self.cell_m);
        match self.samples(blocks).any(buried) {
            true => Err("the ground is in the way".to_owned()),
            false => Ok(()),
        }
    }

    pub fn is_footed(&self, blocks: &[Block]) -> bool {
        let lowest = blocks.iter().map(|block| block.cells.min[1]).min();
        let base = blocks.iter().filter(|it| Some(it.cells.min[1]) == lowest);
        let base: Vec<Block> = base.copied().collect();
        let mut samples = self.samples(&base).chain(self.samples(blocks));
        samples.any(|at_m| self.touches_ground(&at_m, self.cell_m + FOOTING_M))
    }

    /// The centres of the corner cells of some of the blocks, in the frame.
    fn samples(&self, blocks: &[Block]) -> impl Iterator<Item = Vector3<f64>> {
        let stride = blocks.len().div_ceil(SAMPLES_MAX).max(1);
        let corners = |block: &Block| {
            let Cells { min, max } = block.cells;
            let picks = Cells::between([0; 3], block.cells.sides().map(|side| i32::from(side > 1)));
            (picks.iter()).map(move |pick| Vector3::from_fn(|i, _| [min, max][pick[i] as usize][i]))
        };
        let cells = blocks.iter().step_by(stride).flat_map(corners);
        cells
            .map(|cell| self.origin.position_m + self.origin.rotation * (cell.cast() * self.cell_m))
    }

    fn touches_ground(&self, at_m: &Vector3<f64>, within_m: f64) -> bool {
        let frame = &self.region.frame;
        let is_round = self.world.stage.system()[frame.body()].radius_m() > 0.0;
        (is_round && self.world.altitude(frame, at_m) < within_m)
            || self.touches(at_m, within_m, |it| it.body.is_none())
    }

    fn touches(
        &self,
        at_m: &Vector3<f64>,
        within_m: f64,
        accept: fn(&Obstacle<'_>) -> bool,
    ) -> bool {
        let near = (self.region.arena).obstacles_near(*at_m, Vector3::zeros(), 2.0 * within_m);
        let is_other = |it: &Obstacle<'_>| !self.own.contains(&EntityId(it.id));
        near.filter(accept).filter(is_other).any(|it| {
            let own_m = it.end.relate(&Motion::at(*at_m)).position_m;
            it.shape.distance_m(&own_m) < within_m
        })
    }
}

/// Whether a hull with its origin at `origin` would stand on the ground.
pub fn is_footed(world: &World, region: &Region, hull: &Hull, origin: &Motion) -> bool {
    hull.blueprint.as_ref().is_some_and(|grid| {
        let site = Site {
            world,
            region,
            origin: *origin,
            cell_m: grid.cell_m(),
            own: Vec::new(),
        };
        site.is_footed(grid.blocks())
    })
}
