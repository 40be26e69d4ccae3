//! Finds where a structure is to be attacked, for bodies of one width, and the way there.
//!
//! A first field runs from the structure's heart, through walls at a cost that follows their strength.
//! Wherever that flow passes from open ground into a wall is the *front*. A second field runs from the
//! front over open ground: attackers walk down it, and its contours are the rows of their queue.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::crowd::field::{CUT_OFF, Field, March, Raster, SHUT, Window};
use crate::crowd::{Footing, Ground};

/// The first field goes this many cells beyond the outermost wall, to find the ways round it.
const SKIRT: i32 = 6;
/// No wall counts as a longer detour than this.
const DETOUR_MAX_M: f32 = 5_000.0;

/// The width of a body, as the cells that it needs on each side, or `None` for one that flies.
pub type Girth = Option<u8>;

/// What a plan is made for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    pub structure: u32,
    pub window: Window,
    /// The strength of wall that is worth a metre's detour.
    pub detour_jpm: f32,
    pub version: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Approach {
    /// Tells it from the plan's earlier ones.
    pub number: u32,
    pub field: Field,
    /// The cell of wall that each of the field's seeds faces.
    pub front: Vec<IVec2>,
}

impl Approach {
    /// The wall that the way from a point leads to.
    pub fn wall(&self, at_m: Vec2) -> Option<IVec2> {
        let index = self.field.window.index_at(at_m)?;
        let is_reached = self.field.lengths_m[index] < CUT_OFF;
        is_reached.then(|| self.front[usize::from(self.field.seeds[index])])
    }

    /// The length of the way from a point to the front.
    pub fn length_m(&self, at_m: Vec2, ground: &Ground) -> Option<f32> {
        let (field, wall) = (&self.field, self.wall(at_m)?);
        let index = field.window.index_at(at_m)?;
        let centre_m = field.window.centre_m(index);
        let way = (field.downhill(index))
            .unwrap_or_else(|| (ground.nearest_m(wall, centre_m) - centre_m).normalize_or_zero());
        Some(field.lengths_m[index] - way.dot(at_m - centre_m))
    }
}

#[derive(Clone, Serialize, Deserialize)]
enum Work {
    Reading(Raster),
    /// With the costs of the bare land, and the nodes that a wall takes.
    Probing(March, Vec<f32>, Vec<u32>),
    Marching(March, Vec<IVec2>),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Plan {
    pub approach: Option<Arc<Approach>>,
    /// What the work in hand, or else the approach, was begun for.
    brief: Option<Brief>,
    work: Option<Work>,
}

impl Plan {
    pub fn is_due(&self, brief: &Brief) -> bool {
        self.work.is_some() || self.brief != Some(*brief)
    }

    /// Does one slice of work.
    pub fn advance(&mut self, latest: &Brief, girth: Girth, footing: Footing) {
        let work = self.work.take().unwrap_or_else(|| {
            self.brief = Some(*latest);
            Work::Reading(Raster::new(latest.window, girth.unwrap_or(0)))
        });
        let brief = self.brief.unwrap_or(*latest);
        self.work = Some(match work {
            Work::Reading(mut raster) => match girth.is_none() || raster.read(footing) {
                true => probe(raster, &brief, girth, &footing),
                false => Work::Reading(raster),
            },
            Work::Probing(mut march, costs_m, walled) => match march.advance() {
                true => approach(&march.field, costs_m, &walled, girth, &footing),
                false => Work::Probing(march, costs_m, walled),
            },
            Work::Marching(mut march, front) => {
                if march.advance() {
                    let number = self.approach.as_ref().map_or(0, |it| it.number + 1);
                    let field = march.field;
                    self.approach = Some(Arc::new(Approach {
                        number,
                        field,
                        front,
                    }));
                    return;
                }
                Work::Marching(march, front)
            }
        });
    }
}

/// Begins the field that runs through walls.
fn probe(raster: Raster, brief: &Brief, girth: Girth, ground: &Ground) -> Work {
    let (window, (low, high)) = (raster.window, raster.window.cells());
    // A flyer passes over every wall but those that it has come for.
    let counts = |owner: u32| girth.is_some() || owner == brief.structure;
    let walls = || ground.walls_in(low, high).filter(|it| counts(it.1.owner));
    let (first, last) = walls().fold((high, low), |(a, b), it| (a.min(it.0), b.max(it.0)));
    let (width, mut costs_m) = (girth.unwrap_or(0), vec![SHUT; window.len()]);
    let skirt = SKIRT + i32::from(width);
    let near = crate::crowd::cells((first - skirt).max(low), (last + skirt).min(high));
    for index in near.filter_map(|cell| window.index_of(cell)) {
        costs_m[index] = raster.costs_m[index];
    }
    // Walls of another camp than the structure's are the attackers' own.
    let camp = walls()
        .find(|it| it.1.owner == brief.structure)
        .map(|it| it.1.camp);
    let (mut walled, mut hearts) = (Vec::new(), Vec::new());
    for (cell, wall) in walls() {
        // A wide body meets each cell from that many nodes squared, and is taken to hit harder too.
        let is_friendly = camp.is_some_and(|camp| camp != wall.camp);
        let detour_m = match is_friendly {
            true => DETOUR_MAX_M,
            false => (wall.strength_j / brief.detour_jpm).min(DETOUR_MAX_M),
        };
        let is_heart = wall.owner == brief.structure && (wall.heart || girth.is_none());
        window.spread(cell, width, |index| {
            costs_m[index] =
                (costs_m[index] + detour_m / f32::from(2 * width + 1).powi(3)).min(SHUT);
            walled.push(index as u32);
            hearts.extend(is_heart.then_some(index));
        });
    }
    walled.sort_unstable();
    walled.dedup();
    let mut march = March::new(window, costs_m);
    for index in hearts {
        if march.field.lengths_m[index] > 0.0 {
            march.seed(index, 0.0, 0);
        }
    }
    Work::Probing(march, raster.costs_m, walled)
}

/// Begins the field that runs from the front.
fn approach(
    probed: &Field,
    mut costs_m: Vec<f32>,
    walled: &[u32],
    girth: Girth,
    ground: &Ground,
) -> Work {
    let window = probed.window;
    walled.iter().for_each(|&at| costs_m[at as usize] = SHUT);
    let (mut march, mut front) = (March::new(window, costs_m), Vec::new());
    let width = i32::from(girth.unwrap_or(0));
    for &wall in walled
        .iter()
        .filter(|&&at| probed.lengths_m[at as usize] < CUT_OFF)
    {
        let (wall, cell) = (wall as usize, window.cell(wall as usize));
        for open in window.beside(wall) {
            if march.field.lengths_m[open] != CUT_OFF || front.len() > usize::from(u16::MAX) {
                continue;
            }
            let lowest = window.beside(open).map(|at| probed.lengths_m[at]);
            if probed.lengths_m[wall] > lowest.into_iter().fold(SHUT, f32::min) {
                continue;
            }
            let centre_m = window.centre_m(open);
            let gap_m = |cell: &IVec2| ground.nearest_m(*cell, centre_m).distance(centre_m);
            let near = ground.walls_in(cell - width, cell + width).map(|it| it.0);
            if let Some(faced) = near.min_by(|a, b| gap_m(a).total_cmp(&gap_m(b))) {
                march.seed(open, gap_m(&faced), front.len() as u16);
                front.push(faced);
            }
        }
    }
    Work::Marching(march, front)
}
