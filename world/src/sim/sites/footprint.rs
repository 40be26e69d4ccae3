//! Turns the blocks of each ship that stands in a site into the walls and floors of its ground.
//!
//! A cell is a wall if any block reaches into it between a step and a head's height over the land.

use std::collections::BTreeMap;
use std::sync::Arc;

use farhold_physics::rigid::{Body, Motion};
use farhold_physics::space::FrameKind;
use glam::{IVec2, Vec2};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::land::Lie;
use super::plan;
use crate::crowd::{Camp, Footing, Ground, Roof, Wall, Works, cells};
use crate::grid::{Block, Group, Hull};
use crate::sim::ship::Ship;
use crate::sim::{EntityId, Side, World};

/// An agent steps up on to what is this high, and walks under what is this high.
pub const STEP_M: f32 = 0.65;
pub const HEADROOM_M: f32 = 1.9;
/// A ship that is slower than this stands, and is stamped again once it has crept so far.
const STILL_MPS: f64 = 0.2;
const CREEP_M: f64 = 0.15;
/// A block has to reach this far into a cell to count.
const GRAZE_M: f32 = 0.03;
/// The strength of a hull that has no blocks to break.
const UNBREAKABLE_J: f32 = 1e12;

/// A box as it is seen from above.
pub struct Shadow {
    pub centre_m: Vec2,
    /// Half of each of its edges.
    edges_m: [Vec2; 3],
    /// The heights of its bottom and its top.
    pub span_m: [f32; 2],
}

impl Shadow {
    /// That of a box about the origin of `axes`.
    pub fn of(axes: &Motion, size_m: &Vector3<f64>) -> Self {
        let edges_m = [0, 1, 2].map(|axis| axes.rotation * Vector3::ith(axis, 0.5 * size_m[axis]));
        let half_m: f64 = edges_m.iter().map(|edge| edge.y.abs()).sum();
        Self {
            centre_m: plan(&axes.position_m),
            edges_m: edges_m.each_ref().map(plan),
            span_m: [-half_m, half_m].map(|it| (axes.position_m.y + it) as f32),
        }
    }

    /// How far it reaches from its centre along a direction, in lengths of that.
    pub fn reach_m(&self, way: Vec2) -> f32 {
        self.edges_m.iter().map(|edge| edge.dot(way).abs()).sum()
    }

    /// The direction of its longest edge.
    pub fn axis(&self) -> Vec2 {
        let longest = self
            .edges_m
            .into_iter()
            .max_by(|a, b| a.length().total_cmp(&b.length()));
        longest.and_then(Vec2::try_normalize).unwrap_or(Vec2::X)
    }

    pub fn width_m(&self) -> f32 {
        2.0 * self.reach_m(self.axis().perp())
    }

    fn cells(&self, ground: &Ground) -> (IVec2, IVec2) {
        let half_m = Vec2::new(self.reach_m(Vec2::X), self.reach_m(Vec2::Y));
        (
            ground.cell_of(self.centre_m - half_m),
            ground.cell_of(self.centre_m + half_m),
        )
    }

    pub fn overlaps(&self, low_m: Vec2, high_m: Vec2) -> bool {
        let (apart_m, half_m) = (
            0.5 * (low_m + high_m) - self.centre_m,
            0.5 * (high_m - low_m) - GRAZE_M,
        );
        let mut ways = [Vec2::X, Vec2::Y]
            .into_iter()
            .chain(self.edges_m.map(Vec2::perp));
        ways.all(|way| apart_m.dot(way).abs() <= self.reach_m(way) + half_m.dot(way.abs()))
    }
}

/// What one ship puts on the ground, and the state of it that this follows from.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stamp {
    #[serde(with = "crate::save::shared")]
    hull: Arc<Hull>,
    /// Its origin in the site's coordinates.
    origin: Motion,
    /// The lowest cell of each door that is open.
    open: Vec<[i32; 3]>,
    camp: Camp,
    works: Arc<Works>,
    /// If nothing of it is in a walker's way: the lowest block of its heart, and where that is.
    pub aloft: Option<([i32; 3], Vector3<f64>)>,
}

/// Whether a ship stands still on something.
pub fn stands(body: &Body) -> bool {
    let is_slow = body.motion().velocity_mps.norm() < STILL_MPS;
    body.is_pinned() || body.is_asleep() || (is_slow && body.is_supported())
}

pub fn camp_of(ship: &Ship) -> Camp {
    match ship.systems.guns.side {
        Side::Friend => Camp::Settlers,
        Side::Hostile => Camp::Raiders,
    }
}

/// Whether a block is what raiders come for.
fn is_heart(block: &Block) -> bool {
    let group = block.kind.group();
    block.kind.is_device()
        && !matches!(
            group,
            Group::Structure | Group::Interior | Group::RunningGear
        )
}

impl Stamp {
    fn fits(&self, ship: &Ship, origin: &Motion) -> bool {
        let turned_m = origin.rotation.angle_to(&self.origin.rotation) * ship.hull.bounds.1.norm();
        Arc::ptr_eq(&self.hull, &ship.hull)
            && self.camp == camp_of(ship)
            && (origin.position_m - self.origin.position_m).norm() + turned_m < CREEP_M
            && ship.open_doors().eq(self.open.iter().copied())
    }

    fn new(id: EntityId, ship: &Ship, origin: Motion, ground: Footing) -> Self {
        let (hull, camp, open) = (&ship.hull, camp_of(ship), Vec::from_iter(ship.open_doors()));
        let shadow = |(centre_m, size_m): (Vector3<f64>, Vector3<f64>)| {
            Shadow::of(&origin.carry(&Motion::at(centre_m)), &size_m)
        };
        let (whole, mut works) = (shadow(hull.bounds), Works::default());
        let ((low, high), top_m) = (whole.cells(&ground), whole.span_m[1]);
        works.roofs.push(Roof { low, high, top_m });
        let mut tops_m: BTreeMap<(i32, i32), f32> = BTreeMap::new();
        let mut add = |shadow: &Shadow, wall: Wall| {
            let (low, high) = shadow.cells(&ground);
            let square = |cell: IVec2| [cell, cell + 1].map(|it| it.as_vec2() * ground.cell_m);
            let under =
                cells(low, high).filter(|it| shadow.overlaps(square(*it)[0], square(*it)[1]));
            let strength_j = wall.strength_j / under.clone().count().max(1) as f32;
            for cell in under {
                let (key, land_m) = ((cell.y, cell.x), ground.land_m(ground.centre_m(cell)));
                let [bottom_m, top_m] = shadow.span_m;
                tops_m
                    .entry(key)
                    .and_modify(|it| *it = it.max(top_m))
                    .or_insert(top_m);
                if top_m <= land_m + STEP_M {
                    let deck_m = works.decks_m.entry(key).or_insert(land_m);
                    *deck_m = deck_m.max(top_m);
                } else if bottom_m < land_m + HEADROOM_M {
                    let block_m = (land_m + 1.2).clamp(bottom_m, top_m);
                    let own = works.walls.entry(key).or_insert(Wall {
                        strength_j: 0.0,
                        block_m,
                        ..wall
                    });
                    if (block_m - land_m - 1.2).abs() < (own.block_m - land_m - 1.2).abs() {
                        (own.block, own.block_m) = (wall.block, block_m);
                    }
                    (own.strength_j, own.heart) =
                        (own.strength_j + strength_j, own.heart || wall.heart);
                }
            }
        };
        let bare = Wall {
            owner: id.0,
            camp,
            strength_j: UNBREAKABLE_J,
            top_m,
            heart: false,
            block: [0; 3],
            block_m: 0.0,
        };
        match &hull.blueprint {
            None => add(&whole, bare),
            Some(grid) => {
                let solid = grid.blocks().iter().filter(|it| it.is_solid());
                for block in solid.filter(|it| !open.contains(&it.cells.min)) {
                    let left = 1.0 - ship.fabric.harm.of(block);
                    let wall = Wall {
                        strength_j: left * block.strength_j(grid.cell_m()) as f32,
                        heart: is_heart(block),
                        block: block.cells.min,
                        ..bare
                    };
                    add(&shadow(block.cells.metres(grid.cell_m())), wall);
                }
            }
        }
        let is_heartless = !works.walls.values().any(|wall| wall.heart);
        for (key, wall) in &mut works.walls {
            (wall.top_m, wall.heart) = (tops_m[key], wall.heart || is_heartless);
        }
        let grid = hull.blueprint.as_ref().filter(|_| works.walls.is_empty());
        let hearts = grid.into_iter().flat_map(|grid| {
            let middle = |block: &Block| Motion::at(block.cells.metres(grid.cell_m()).0);
            let hearts = grid.blocks().iter().filter(|it| is_heart(it));
            hearts.map(move |it| (it.cells.min, origin.carry(&middle(it)).position_m))
        });
        Self {
            aloft: hearts.min_by(|a, b| a.1.y.total_cmp(&b.1.y)),
            hull: Arc::clone(hull),
            origin,
            open,
            camp,
            works: Arc::new(works),
        }
    }
}

impl World {
    /// Brings the walls of a site up to date with the ships that stand in it.
    pub(super) fn stamp_structures(&mut self, index: usize) {
        let site = &mut self.sites.each[index];
        let land = Lie::of(site, &self.stage, &self.ground);
        let (body, mut changed, mut standing) = (site.body, site.stamps.is_empty(), 0);
        let own = self.regions.all().filter(|it| it.frame.body() == body);
        let own = own.filter(|it| it.frame.kind() == FrameKind::Surface);
        for region in own {
            let within = site.frame_in(&region.frame, &self.stage);
            for (thing, body) in region.things.iter().zip(region.arena.bodies()) {
                let Some(ship) = thing.ship() else {
                    continue;
                };
                let origin = within.carry(&body.origin());
                if !(stands(body) && site.holds(&region.frame, &origin)) {
                    changed |= site.stamps.remove(&thing.id).is_some();
                    continue;
                }
                standing += 1;
                if !site
                    .stamps
                    .get(&thing.id)
                    .is_some_and(|it| it.fits(ship, &origin))
                {
                    let stamp = Stamp::new(thing.id, ship, origin, site.crowd.ground.on(&land));
                    site.stamps.insert(thing.id, stamp);
                    changed = true;
                }
            }
        }
        if site.stamps.len() > standing {
            let is_here = |id: &EntityId| {
                let frame = self.regions.holding(*id).map(|it| it.0.frame);
                frame.is_some_and(|it| (it.body(), it.kind()) == (body, FrameKind::Surface))
            };
            site.stamps.retain(|id, _| is_here(id));
            changed = true;
        }
        if changed {
            let each = site.stamps.values().map(|it| &*it.works);
            site.crowd
                .ground
                .set_works(each.fold(Works::default(), Works::and));
        }
    }
}
