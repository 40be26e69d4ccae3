//! The flow fields to points. All who go to one point share one, which is made when the first of
//! them finds its straight way barred, made again when the walls change, and dropped when unused.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::field::{Field, Lead, March, Raster, SHUT, Window};
use super::ground::{Footing, Ground, cells};

/// Past this many, an agent goes straight until one falls out of use.
const ROUTES_MAX: usize = 64;
/// From further than this many cells, the way is found over nodes of several cells.
const NEAR_CELLS: f32 = 96.0;
const FAR_STRIDE: i32 = 4;
/// The nodes of room for detours, round a goal and all who go to it.
const MARGIN: i32 = 40;
const UNUSED_STEPS: u32 = 180;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Goal {
    cell: [i32; 2],
    /// Every open cell this near to it will do.
    radius: i32,
    girth: u8,
    stride: i32,
}

impl Goal {
    pub fn new(ground: &Ground, from_m: Vec2, to_m: Vec2, radius_m: f32, girth: u8) -> Self {
        let is_far = from_m.distance(to_m) > NEAR_CELLS * ground.cell_m;
        let stride = if is_far { FAR_STRIDE } else { 1 };
        let radius = (radius_m / ground.cell_m) as i32 + i32::from(girth);
        Self {
            cell: ground.cell_of(to_m).into(),
            // From afar it is enough to come near, and the goal itself may be among walls.
            radius: if is_far { radius.max(24) } else { radius },
            girth: girth / stride as u8,
            stride,
        }
    }

    /// Whether its field is too coarse to show a narrow way.
    pub fn is_far(&self) -> bool {
        self.stride > 1
    }
}

#[derive(Clone, Serialize, Deserialize)]
enum Work {
    Reading(Raster),
    Marching(March),
}

#[derive(Clone, Serialize, Deserialize)]
struct Route {
    field: Option<Arc<Field>>,
    work: Option<Work>,
    /// The cells that it must cover, and whether they have grown since work last began.
    span: (IVec2, IVec2),
    grown: bool,
    version: u32,
    wanted: u32,
}

/// A body that does not give way, and that somebody has been stuck behind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Jam {
    pub at_m: Vec2,
    pub radius_m: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Routes {
    each: BTreeMap<Goal, Route>,
    jams: Vec<Jam>,
    jams_version: u32,
}

impl Routes {
    pub fn lead(&self, goal: &Goal, at_m: Vec2) -> Lead {
        let field = self.each.get(goal).and_then(|it| it.field.as_ref());
        field.map_or(Lead::Outside, |field| field.lead(at_m))
    }

    /// Notes that somebody in `cell` is going to `goal`.
    pub fn want(&mut self, goal: Goal, cell: IVec2, now: u32) {
        if self.each.len() >= ROUTES_MAX && !self.each.contains_key(&goal) {
            return;
        }
        let (centre, margin) = (IVec2::from(goal.cell), MARGIN * goal.stride);
        let route = self.each.entry(goal).or_insert_with(|| Route {
            field: None,
            work: None,
            span: (centre - margin - goal.radius, centre + margin + goal.radius),
            grown: true,
            version: 0,
            wanted: now,
        });
        route.wanted = now;
        let (low, high) = route.span;
        if (cell - margin / 2).cmplt(low).any() || (cell + margin / 2).cmpgt(high).any() {
            route.span = (low.min(cell - margin), high.max(cell + margin));
            route.grown = true;
        }
    }

    pub fn add_jam(&mut self, jam: Jam) {
        let is_known = |it: &Jam| it.at_m.distance(jam.at_m) < jam.radius_m;
        if self.jams.len() < ROUTES_MAX && !self.jams.iter().any(is_known) {
            self.jams.push(jam);
            self.jams_version += 1;
        }
    }

    /// Whether a jam lies on or beside a straight way.
    pub fn is_jammed(&self, from_m: Vec2, to_m: Vec2) -> bool {
        let path_m = to_m - from_m;
        self.jams.iter().any(|jam| {
            let share = (jam.at_m - from_m).dot(path_m) / path_m.length_squared().max(1e-6);
            (from_m + path_m * share.clamp(0.0, 1.0)).distance(jam.at_m) < jam.radius_m + 1.0
        })
    }

    pub fn retain_jams(&mut self, keep: impl FnMut(&Jam) -> bool) {
        let before = self.jams.len();
        self.jams.retain(keep);
        self.jams_version += u32::from(self.jams.len() != before);
    }

    /// Does one slice of work, on each route that needs it in turn.
    pub fn tend(&mut self, footing: Footing, now: u32) {
        (self.each).retain(|_, route| now.wrapping_sub(route.wanted) < UNUSED_STEPS);
        let version = footing.version.wrapping_add(self.jams_version);
        let is_due = |it: &Route| it.work.is_some() || it.grown || it.version != version;
        let due = self.each.values().filter(|it| is_due(it)).count();
        let mut routes = self.each.iter_mut().filter(|it| is_due(it.1));
        let Some((goal, route)) = routes.nth(now as usize % due.max(1)) else {
            return;
        };
        let work = route.work.take().unwrap_or_else(|| {
            (route.grown, route.version) = (false, version);
            let window = Window::over(route.span.0, route.span.1, goal.stride, footing.cell_m);
            Work::Reading(Raster::new(window, goal.girth))
        });
        route.work = match work {
            Work::Reading(mut raster) => Some(match raster.read(footing) {
                true => Work::Marching(begin(goal, raster, &self.jams, &footing)),
                false => Work::Reading(raster),
            }),
            Work::Marching(mut march) => match march.advance() {
                true => {
                    route.field = Some(Arc::new(march.field));
                    None
                }
                false => Some(Work::Marching(march)),
            },
        };
    }
}

fn begin(goal: &Goal, mut raster: Raster, jams: &[Jam], ground: &Ground) -> March {
    let (low, high) = raster.window.cells();
    (ground.walls_in(low, high)).for_each(|(cell, _)| raster.shut(cell));
    for jam in jams {
        let corner = |side: f32| ground.cell_of(jam.at_m + side * jam.radius_m);
        cells(corner(-0.9), corner(0.9)).for_each(|cell| raster.shut(cell));
    }
    let (window, centre) = (raster.window, IVec2::from(goal.cell));
    let mut march = March::new(window, raster.costs_m);
    let near = cells(centre - goal.radius, centre + goal.radius).step_by(goal.stride as usize);
    for cell in near.filter(|cell| cell.distance_squared(centre) <= goal.radius.pow(2)) {
        let open = window.index_of(cell).filter(|at| march.costs_m[*at] < SHUT);
        if let Some(index) = open.filter(|at| march.field.lengths_m[*at] > 0.0) {
            march.seed(index, 0.0, 0);
        }
    }
    march
}
