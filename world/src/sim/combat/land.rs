//! Sweeps a shot against a body's ground, its outcrops and its sea, in the ground's axes.
//!
//! A shot that is well clear of the ground counts that clearance down, and asks nothing. One that is
//! low meets the same meshes as bodies do. Where one is not built yet the tick waits for it.

use std::collections::BTreeMap;

use farhold_physics::rigid::Shape;
use farhold_physics::space::CelestialId;
use nalgebra::Vector3;

use super::Material;
use crate::sim::gather::DEPOSIT_RADIUS_MAX_M;
use crate::sim::ground::Ground;
use crate::sim::world::Stage;
use crate::sim::{Deposit, Host};
use crate::terrain::{ChunkId, Terrain};

/// Nothing that stands on the ground is taller.
const TREES_M: f64 = 25.0;
/// The ground is taken to rise by no more than this for each metre that a shot travels.
const RISE: f64 = 3.0;
/// A long sweep is cut into legs of this length. A low shot asks how high it is after each.
const LEG_M: f64 = 40.0;
/// A low shot sends for the ground that it will be over in this many strides.
const AHEAD: f64 = 20.0;
const KEEP_TICKS: u64 = 600;
/// Steeper ground than this is bare rock.
const SOIL_COS: f64 = 0.75;

/// The fraction of a sweep, the normal there, and what is there.
pub type Touch = (f64, Vector3<f64>, Material);

/// How far a shot can surely go without meeting the ground. Below zero, it is how far it goes on
/// meeting meshes before it asks again.
pub type Clearance = f64;

#[derive(Clone)]
struct Patch {
    shape: Shape,
    origin_m: Vector3<f64>,
    outcrops: Vec<Deposit>,
    used_tick: u64,
}

/// The chunks that shots have lately been over.
#[derive(Clone, Default)]
pub struct Land {
    patches: BTreeMap<(CelestialId, ChunkId), Patch>,
    swept_tick: u64,
}

/// One sweep, with what it draws on.
pub struct Pass<'a> {
    pub body: CelestialId,
    pub terrain: &'a Terrain,
    pub radius_m: f64,
    pub ground: &'a mut Ground,
    pub stage: &'a Stage,
}

impl Land {
    pub fn sweep(
        &mut self,
        pass: &mut Pass<'_>,
        [from_m, to_m]: [Vector3<f64>; 2],
        clear_m: &mut Clearance,
    ) -> Option<Touch> {
        let legs = ((to_m - from_m).norm() / LEG_M).ceil().clamp(1.0, 10_000.0);
        let stride_m = (to_m - from_m) / legs;
        (0..legs as u32).map(f64::from).find_map(|leg| {
            let touch = self.leg(pass, &(from_m + stride_m * leg), &stride_m, clear_m)?;
            Some(((leg + touch.0) / legs, touch.1, touch.2))
        })
    }

    fn leg(
        &mut self,
        pass: &mut Pass<'_>,
        from_m: &Vector3<f64>,
        stride_m: &Vector3<f64>,
        clear_m: &mut Clearance,
    ) -> Option<Touch> {
        let (terrain, length_m) = (pass.terrain, stride_m.norm());
        let (altitude_m, up) = (from_m.norm() - terrain.radius_m(), from_m.normalize());
        let over_peaks_m = altitude_m - terrain.height_range_m().1 - TREES_M;
        if over_peaks_m > length_m {
            *clear_m = over_peaks_m;
        } else if (0.0..=length_m).contains(clear_m) {
            let height_m = terrain.height_at(from_m);
            if altitude_m < height_m - 1.0 {
                return Some((0.0, up, Material::Soil));
            }
            let top_m = height_m.max(terrain.sea_level_m().unwrap_or(height_m));
            *clear_m = (altitude_m - top_m - TREES_M) / RISE;
            if *clear_m <= length_m {
                *clear_m = -LEG_M;
                let ahead_m = from_m + (stride_m * AHEAD).cap_magnitude(4.0 * LEG_M);
                terrain.each_chunk_at(terrain.finest_level(), &ahead_m, 0.0, |chunk| {
                    pass.ground.send_for(pass.body, chunk, pass.stage);
                });
            }
        }
        if *clear_m > length_m {
            *clear_m -= length_m;
            return None;
        }
        *clear_m = (*clear_m + length_m).min(0.0);
        let mut first: Option<Touch> = terrain.sea_level_m().and_then(|sea_m| {
            let end_m = (from_m + stride_m).norm() - terrain.radius_m();
            let fraction = (altitude_m - sea_m) / (altitude_m - end_m);
            (altitude_m > sea_m && end_m <= sea_m).then_some((fraction, up, Material::Water))
        });
        let mut meet = |touch: Option<Touch>| {
            first = first
                .into_iter()
                .chain(touch)
                .min_by(|a, b| a.0.total_cmp(&b.0));
        };
        let (middle_m, reach_m) = (from_m + stride_m * 0.5, 0.5 * length_m + pass.radius_m);
        terrain.each_chunk_at(terrain.finest_level(), &middle_m, reach_m, |chunk| {
            let Some(patch) = self.patch(pass, chunk) else {
                return;
            };
            let touch =
                (patch.shape).sweep_ball(&(from_m - patch.origin_m), stride_m, pass.radius_m);
            meet(
                touch.map(|(fraction, normal)| match normal.dot(&up) > SOIL_COS {
                    true => (fraction, normal, Material::Soil),
                    false => (fraction, normal, Material::Rock),
                }),
            );
            let is_near = |it: &&Deposit| (it.foot_m - middle_m).norm() < reach_m + it.radius_m;
            for outcrop in patch.outcrops.iter().filter(is_near) {
                let bulk = pass.stage.taken.bulk(outcrop);
                let mound = (bulk > 0).then(|| outcrop.fixture(bulk, Vector3::zeros()).ok());
                let touch = mound.flatten().and_then(|it| {
                    (it.shape).sweep_ball(&(from_m - outcrop.foot_m), stride_m, pass.radius_m)
                });
                meet(touch.map(|(fraction, normal)| (fraction, normal, Material::Rock)));
            }
        });
        first
    }

    fn patch(&mut self, pass: &mut Pass<'_>, chunk: ChunkId) -> Option<&Patch> {
        let (key, stage) = ((pass.body, chunk), pass.stage);
        if stage.ticks >= self.swept_tick + KEEP_TICKS {
            let since_tick = std::mem::replace(&mut self.swept_tick, stage.ticks);
            self.patches.retain(|_, it| it.used_tick >= since_tick);
        }
        let patch = match self.patches.entry(key) {
            std::collections::btree_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::btree_map::Entry::Vacant(place) => {
                let (shape, origin_m) = pass.ground.chunk(pass.body, chunk, stage)?;
                let reach_m = shape.radius_about(&Vector3::zeros()) + DEPOSIT_RADIUS_MAX_M;
                let mut outcrops: Vec<Deposit> = Vec::new();
                (stage.deposits()).near(Host::Ground(pass.body), &origin_m, reach_m, |it| {
                    outcrops.extend(it.is_solid().then_some(it));
                });
                place.insert(Patch {
                    shape,
                    origin_m,
                    outcrops,
                    used_tick: 0,
                })
            }
        };
        patch.used_tick = stage.ticks;
        Some(patch)
    }
}
