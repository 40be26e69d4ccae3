//! The one answer to "what does this hit first, and what sort of thing is that?", for blades, rays,
//! shots in flight and lines of sight.

use farhold_physics::TICK_S;
use farhold_physics::rigid::Motion;
use farhold_physics::space::CelestialId;
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::field::{Outline, Sort, Target};
use super::land::{Clearance, Pass};
use super::tree::swept;
use super::{Class, Material, Mount, Party, Side, Spot};
use crate::grid::{self, Finish};
use crate::sim::World;

/// Which of the living a shot passes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Filter {
    /// Who fired it, whom it never hits.
    pub by: Option<Party>,
    /// Whom it was aimed at, who is hit even while it arms.
    pub ordered: Option<Party>,
    /// Whether it passes all others who live.
    pub locked: bool,
    /// The side whose living it passes.
    pub spared: Option<Side>,
}

/// A ball that is swept through the inertial axes of a body.
#[derive(Clone, Copy)]
pub struct Probe {
    pub body: CelestialId,
    pub ends_m: [Vector3<f64>; 2],
    /// Whether it set out when the tick began. Otherwise all of it happens now.
    pub in_flight: bool,
    pub radius_m: f64,
    /// A wider radius for whatever has health, as a blade has.
    pub graze_m: f64,
    /// The fraction of it for which it is still arming.
    pub arming: f64,
    pub filter: Filter,
}

/// What a probe met.
#[derive(Clone, Copy)]
pub struct Contact {
    /// It is `None` for the ground and for scenery.
    pub whom: Option<Party>,
    pub fraction: f64,
    /// The point on the surface.
    pub spot: Spot,
    /// The motion of the spot's mount now.
    pub axes: Motion,
    /// The surface's normal and the probe's direction, in those axes.
    pub normal: Vector3<f64>,
    pub way: Vector3<f64>,
    pub class: Class,
    pub material: Material,
    pub decal: bool,
    pub is_living: bool,
}

impl Probe {
    /// A line from one point to another, now.
    pub fn line(body: CelestialId, ends_m: [Vector3<f64>; 2], filter: Filter) -> Self {
        Self {
            body,
            ends_m,
            in_flight: false,
            radius_m: 0.0,
            graze_m: 0.0,
            arming: 0.0,
            filter,
        }
    }

    /// Whether it passes someone who lives, whom it would meet at `fraction`.
    pub fn passes(&self, whom: Party, side: Option<Side>, fraction: f64) -> bool {
        let filter = &self.filter;
        let is_spared = side.is_some() && side == filter.spared;
        filter.ordered != Some(whom) && (filter.locked || is_spared || fraction < self.arming)
    }

    /// Its ends in axes that had this motion when the tick began, and have this one now.
    pub fn within(&self, start: &Motion, end: &Motion) -> [Vector3<f64>; 2] {
        let first = if self.in_flight { start } else { end };
        [(first, self.ends_m[0]), (end, self.ends_m[1])]
            .map(|(axes, at_m)| axes.rotation.inverse() * (at_m - axes.position_m))
    }

    fn meet(&self, target: &Target) -> Option<Contact> {
        let (whom, [from_m, to_m]) = (Party::Thing(target.id), self.ends_m);
        let radius_m = match target.sort {
            Sort::Living(_) | Sort::Clutter(_) => self.radius_m.max(self.graze_m),
            _ => self.radius_m,
        };
        let apart_m = from_m - target.centres_m[usize::from(!self.in_flight)];
        let closing_m = to_m - target.centres_m[1] - apart_m;
        let nearest = -apart_m.dot(&closing_m) / closing_m.norm_squared().max(f64::MIN_POSITIVE);
        let gap_m = (apart_m + closing_m * nearest.clamp(0.0, 1.0)).norm();
        if gap_m > target.radius_m + radius_m || self.filter.by == Some(whom) {
            return None;
        }
        let [from_m, to_m] = self.within(&target.start, &target.end);
        let stride_m = to_m - from_m;
        let (fraction, normal) = match &target.outline {
            Outline::Solid(shape) => shape.sweep_ball(&from_m, &stride_m, radius_m),
            Outline::Capsule {
                axis_m,
                radius_m: own_m,
            } => sweep_capsule(&from_m, &stride_m, *axis_m, own_m + radius_m),
        }?;
        let is_living = matches!(target.sort, Sort::Living(_));
        if is_living && self.passes(whom, target.mark, fraction) {
            return None;
        }
        let at_m = from_m + stride_m * fraction - normal * radius_m;
        let (class, material, decal) = classify(&target.sort, &(at_m - normal * 0.02));
        Some(Contact {
            whom: Some(whom).filter(|_| !matches!(target.sort, Sort::Scenery)),
            fraction,
            spot: Spot::on(target.id, at_m),
            axes: target.end,
            normal,
            way: stride_m.try_normalize(0.0).unwrap_or(-normal),
            class,
            material,
            decal,
            is_living,
        })
    }
}

impl Contact {
    /// The motion of its point now, in inertial axes.
    pub fn point(&self) -> Motion {
        self.axes.carry(&Motion::at(self.spot.at_m))
    }

    /// The same place on another mount, whose axes have this motion.
    fn remounted(self, mount: Mount, axes: Motion) -> Self {
        let turn = axes.rotation.inverse() * self.axes.rotation;
        let at_m = axes.relate(&self.point()).position_m;
        Self {
            spot: Spot { mount, at_m },
            axes,
            normal: turn * self.normal,
            way: turn * self.way,
            ..self
        }
    }
}

/// The class and material of a target at a point just inside it, and whether a hit marks it.
fn classify(sort: &Sort, inside_m: &Vector3<f64>) -> (Class, Material, bool) {
    match sort {
        Sort::Living(material) | Sort::Corpse(material) => (Class::Body, *material, false),
        Sort::Clutter(material) | Sort::Loose(material) => (Class::Body, *material, true),
        Sort::Driven | Sort::Scenery => (Class::Static, Material::Metal, true),
        Sort::Ship(hull, is_free) => {
            let grid = hull.blueprint.as_ref();
            let kind = grid.and_then(|grid| Some(grid.block_at(grid.cell_of(inside_m))?.kind));
            let is_door = kind.is_some_and(|kind| kind.shape() == grid::Shape::Door);
            let class = match *is_free && !is_door {
                true => Class::Body,
                false => Class::Static,
            };
            let is_glazed = |kind: grid::Kind| {
                matches!(kind.finish(), Finish::Glass | Finish::Solar)
                    || kind.shape() == grid::Shape::Canopy
            };
            match kind.is_some_and(is_glazed) {
                true => (class, Material::Glass, true),
                false => (class, Material::Metal, true),
            }
        }
    }
}

/// The fraction of a stride at which a point enters a capsule about the Y axis, and the normal there.
pub fn sweep_capsule(
    from_m: &Vector3<f64>,
    stride_m: &Vector3<f64>,
    [low_m, high_m]: [f64; 2],
    radius_m: f64,
) -> Option<(f64, Vector3<f64>)> {
    let out_m = |at_m: Vector3<f64>| at_m - Vector3::y() * at_m.y.clamp(low_m, high_m);
    let enters = |off_m: Vector3<f64>, by_m: Vector3<f64>| {
        let (speed2, closing) = (by_m.norm_squared(), -off_m.dot(&by_m));
        let room = closing * closing - speed2 * (off_m.norm_squared() - radius_m * radius_m);
        // Not a number for a line that misses, and then it is in no range.
        Some((closing - room.sqrt()) / speed2).filter(|it| (0.0..=1.0).contains(it))
    };
    let fraction = if out_m(*from_m).norm() <= radius_m {
        (out_m(*from_m).dot(stride_m) <= 0.0).then_some(0.0)?
    } else {
        let level = |it: &Vector3<f64>| Vector3::new(it.x, 0.0, it.z);
        let side = enters(level(from_m), level(stride_m));
        let side = side.filter(|it| (low_m..=high_m).contains(&(from_m.y + stride_m.y * it)));
        let ends = [low_m, high_m].map(|y_m| enters(from_m - Vector3::y() * y_m, *stride_m));
        ends.into_iter().chain([side]).flatten().reduce(f64::min)?
    };
    let normal = out_m(from_m + stride_m * fraction).try_normalize(1e-9);
    Some((fraction, normal.or((-stride_m).try_normalize(0.0))?))
}

impl World {
    /// The first thing that `probe` meets. `clear_m` is 0 for one that knows nothing of the ground.
    pub(in crate::sim) fn first_hit(
        &mut self,
        probe: &Probe,
        clear_m: &mut Clearance,
    ) -> Option<Contact> {
        let (body, [from_m, to_m]) = (probe.body, probe.ends_m);
        let (field, mut first): (_, Option<Contact>) = (self.field(body), None);
        let span = swept(&from_m, &to_m, probe.radius_m.max(probe.graze_m));
        field.tree.overlapping(&span, |index| {
            let Some(contact) = probe.meet(&field.targets[index]) else {
                return;
            };
            if first.is_none_or(|it| (contact.fraction, contact.whom) < (it.fraction, it.whom)) {
                first = Some(contact);
            }
        });
        if let Some(scenery) = first.filter(|it| it.whom.is_none()) {
            let site = Mount::Ground(self.cosmos().site().0);
            first = (self.axes_now(site, body)).map(|axes| scenery.remounted(site, axes));
        }
        let agent = self.agent_hit(probe);
        first = agent
            .filter(|it| first.is_none_or(|first| it.fraction < first.fraction))
            .or(first);
        let ground = self.ground_hit(probe, first.map_or(1.0, |it| it.fraction), clear_m);
        ground.or(first)
    }

    /// Where `probe` meets the ground within the first `part` of its way.
    fn ground_hit(&mut self, probe: &Probe, part: f64, clear_m: &mut Clearance) -> Option<Contact> {
        let (stage, body, [from_m, to_m]) = (&self.stage, probe.body, probe.ends_m);
        let (terrain, celestial) = (stage.cosmos.terrain(body)?, &stage.system()[body]);
        let turned_m = celestial.spin_radps.cross(&from_m) * (TICK_S * f64::from(probe.in_flight));
        let length_m = (to_m - from_m - turned_m).norm();
        if *clear_m > length_m {
            *clear_m -= length_m;
            return None;
        }
        let axes = celestial.ground_at(stage.time_s());
        let [from_m, to_m] = probe.within(&celestial.ground_at(stage.time_s() - TICK_S), &axes);
        let mut pass = Pass {
            body,
            terrain,
            radius_m: probe.radius_m,
            ground: &mut self.ground,
            stage,
        };
        let stride_m = (to_m - from_m) * part;
        let land = &mut self.combat.scratch.land;
        let (share, normal, material) =
            land.sweep(&mut pass, [from_m, from_m + stride_m], clear_m)?;
        Some(Contact {
            whom: None,
            fraction: share * part,
            spot: Spot {
                mount: Mount::Ground(body),
                at_m: from_m + stride_m * share - normal * probe.radius_m,
            },
            axes,
            normal,
            way: stride_m.try_normalize(0.0).unwrap_or(-normal),
            class: Class::Static,
            material,
            decal: material != Material::Water,
            is_living: false,
        })
    }
}
