//! Finds a deposit its footing: on wild ground, round the start, or on an asteroid.

use std::f64::consts::{PI, TAU};

use farhold_physics::rigid::{Motion, Shape};
use nalgebra::{UnitQuaternion, Vector3};

use super::deposit::Spot;
use super::{Deposit, DepositId, Host};
use crate::content::{DepositKind, Key};
use crate::cosmos::{Cosmos, DrifterKind};
use crate::terrain::{Ground, Terrain, hash};

/// Nothing lies on ground steeper than this rise over run, which can still be walked.
const SLOPE_MAX: f64 = 0.9;
/// Nothing lies lower than this over the sea, where the beach is.
const SHORE_M: f64 = 4.0;
/// Kept clear between a deposit and the middle of a tree or a boulder.
const PROP_GAP_M: f64 = 2.5;
/// Kept clear between two that are placed, so that a rover can pass.
const PLACED_GAP_M: f64 = 6.0;
/// The places that are tried for a sure deposit. The one with the best way to it is taken.
const TRIES: u64 = 48;
/// The way from the start is looked at in steps of this length.
const WAY_STEP_M: f64 = 8.0;
/// A laden rover climbs this rise over run with ease.
const WAY_GRADE: f64 = 0.25;
/// A way that costs no more than this ends the search: open, gentle and dry.
const WAY_GOOD: f64 = 0.5;
/// A ray is within a millimetre of a rock long before this many steps, unless it grazes it.
const MARCH_STEPS: usize = 64;

fn between([low, high]: [f64; 2], share: f64) -> f64 {
    low + (high - low) * share
}

/// A deposit that stands at `foot_m` along `normal`, with its size and turn drawn from `seed`.
fn shaped(
    id: DepositId,
    kind: &DepositKind,
    foot_m: Vector3<f64>,
    normal: &Vector3<f64>,
    seed: u64,
) -> Deposit {
    let [.., bulk, turn] = hash::shares(seed);
    let over = || UnitQuaternion::from_axis_angle(&Vector3::x_axis(), PI);
    let stand = UnitQuaternion::rotation_between(&Vector3::y(), normal).unwrap_or_else(over);
    Deposit {
        id,
        foot_m,
        rotation: stand * UnitQuaternion::from_axis_angle(&Vector3::y_axis(), TAU * turn),
        radius_m: kind.radius.0 * between([0.9, 1.1], bulk),
        units: between(kind.units.map(f64::from), bulk).round() as u32,
        is_plant: kind.is_plant(),
    }
}

fn is_dry(terrain: &Terrain, ground: &Ground, above_m: f64) -> bool {
    (terrain.sea_level_m()).is_none_or(|sea_m| ground.height_m > sea_m + above_m)
}

/// The deposit in the unit direction `up`, unless the ground there cannot hold it.
pub fn on_ground(
    id: DepositId,
    kind: &DepositKind,
    terrain: &Terrain,
    up: &Vector3<f64>,
    seed: u64,
) -> Option<Deposit> {
    let ground = terrain.ground(up);
    let is_green = terrain.sea_level_m().is_some() && ground.dry < 0.7 && ground.pale < 0.42;
    if !is_dry(terrain, &ground, SHORE_M) || (kind.is_plant() && !is_green) {
        return None;
    }
    let across = up.cross(&Vector3::ith(up.iamin(), 1.0)).normalize();
    let slope: Vector3<f64> = [across, up.cross(&across)]
        .map(|way| {
            let beside = (up + way * (kind.radius.0 / terrain.radius_m())).normalize();
            way * ((terrain.height_toward(&beside) - ground.height_m) / kind.radius.0)
        })
        .iter()
        .sum();
    if slope.norm() > SLOPE_MAX {
        return None;
    }
    let foot_m = up * (terrain.radius_m() + terrain.height_at(up));
    let (gap_m, mut is_clear) = (kind.radius.0 + PROP_GAP_M, true);
    terrain.each_chunk_at(terrain.finest_level(), &foot_m, gap_m, |chunk| {
        is_clear &= (terrain.props(chunk)).all(|prop| (prop.foot_m - foot_m).norm() > gap_m);
    });
    // A plant grows straight up, and rock lies with the slope.
    let normal = if kind.is_plant() { *up } else { up - slope };
    is_clear.then(|| shaped(id, kind, foot_m, &normal, seed))
}

/// Adds the deposits of one kind that are sure to lie round the start.
pub fn round_start(
    key: Key,
    kind: &DepositKind,
    cosmos: &Cosmos,
    terrain: &Terrain,
    seed: u64,
    placed: &mut Vec<Deposit>,
) {
    let (body, site) = cosmos.site();
    let each = (kind.sure.iter()).flat_map(|sure| (0..sure.count).map(move |_| sure));
    for (number, sure) in (0..).zip(each) {
        let id = DepositId {
            kind: key,
            host: Host::Ground(body),
            spot: Spot::Placed(number),
        };
        let mut best: Option<(f64, Deposit)> = None;
        for attempt in 0..TRIES {
            let seed = hash::of([seed, number.into(), attempt]);
            let [out, round, ..] = hash::shares(seed);
            let (east, north) = between(sure.bearing.map(|it| it.0), round)
                .to_radians()
                .sin_cos();
            let site_m = Vector3::new(east, 0.0, -north) * between(sure.range.map(|it| it.0), out);
            let up = site.carry(&Motion::at(site_m)).position_m.normalize();
            let Some(deposit) = on_ground(id, kind, terrain, &up, seed) else {
                continue;
            };
            let most = best.map_or(f64::INFINITY, |(cost, _)| cost);
            let cost = way_cost(terrain, &site.position_m, &deposit.foot_m, most);
            if cost < most && has_room(&deposit, placed) {
                best = Some((cost, deposit));
                if cost <= WAY_GOOD {
                    break;
                }
            }
        }
        placed.extend(best.map(|(_, deposit)| deposit));
    }
}

fn has_room(deposit: &Deposit, placed: &[Deposit]) -> bool {
    let mut others = placed.iter().filter(|it| it.id.host == deposit.id.host);
    others.all(|other| {
        let gap_m = (other.foot_m - deposit.foot_m).norm() - other.radius_m - deposit.radius_m;
        gap_m > PLACED_GAP_M || (gap_m > 1.0 && (other.is_plant || deposit.is_plant))
    })
}

/// How bad the straight way between two points is: about the trees that stand in it, and far more
/// for a steep slope or water. The count stops once it passes `most`.
fn way_cost(terrain: &Terrain, from_m: &Vector3<f64>, to_m: &Vector3<f64>, most: f64) -> f64 {
    let steps = ((to_m - from_m).norm() / WAY_STEP_M).ceil();
    let (mut cost, mut last_m) = (0.0, from_m.norm() - terrain.radius_m());
    for step in 1..=steps as u32 {
        let ground = terrain.ground(&from_m.lerp(to_m, f64::from(step) / steps).normalize());
        let rise_m = ground.height_m - std::mem::replace(&mut last_m, ground.height_m);
        cost += 0.1 * f64::from(ground.wooded)
            + 100.0 * (rise_m.abs() / WAY_STEP_M - WAY_GRADE).max(0.0)
            + 1_000.0 * f64::from(!is_dry(terrain, &ground, 1.0));
        if cost >= most {
            break;
        }
    }
    cost
}

/// Adds the deposits of one kind to every asteroid, which gets two however small it is.
pub fn over_asteroids(
    key: Key,
    kind: &DepositKind,
    cosmos: &Cosmos,
    seed: u64,
    placed: &mut Vec<Deposit>,
) {
    let spacing_m = kind.spacing.asteroid.0;
    if spacing_m == 0.0 {
        return;
    }
    for (index, drifter) in (0..).zip(cosmos.drifters()) {
        let DrifterKind::Asteroid(rock) = &drifter.kind else {
            continue;
        };
        let Ok(shape) = Shape::solids(&rock.solids) else {
            continue;
        };
        let (low_m, high_m) = shape.bounds_m();
        let area_m2 = PI * (high_m - low_m).mean().powi(2);
        for number in 0..((area_m2 / spacing_m.powi(2)) as u32).max(2) {
            let id = DepositId {
                kind: key,
                host: Host::Asteroid(index),
                spot: Spot::Placed(number),
            };
            let tries = (0..TRIES).map(|at| hash::of([seed, index.into(), number.into(), at]));
            let mut sited = tries.filter_map(|seed| {
                let (foot_m, normal) = on_rock(&shape, seed)?;
                Some(shaped(id, kind, foot_m, &normal, seed))
            });
            let found = sited.find(|deposit| has_room(deposit, placed));
            placed.extend(found);
        }
    }
}

/// A point of the outside of a rock, and the way that the surface faces there.
fn on_rock(shape: &Shape, seed: u64) -> Option<(Vector3<f64>, Vector3<f64>)> {
    let [height, round, ..] = hash::shares(seed);
    let (y, (x, z)) = (2.0 * height - 1.0, (TAU * round).sin_cos());
    let level = (1.0 - y * y).sqrt();
    let out = Vector3::new(x * level, y, z * level);
    let mut at_m = out * shape.radius_about(&Vector3::zeros());
    for _ in 0..MARCH_STEPS {
        let gap_m = shape.distance_m(&at_m);
        if gap_m < 1e-3 {
            let over_m = at_m + out * 2.0;
            let normal = Vector3::from_fn(|axis, _| {
                let step_m = Vector3::ith(axis, 0.5);
                shape.distance_m(&(over_m + step_m)) - shape.distance_m(&(over_m - step_m))
            });
            // In a crease between two lumps the distance grows slowly, and ore would be half buried.
            return (normal.norm() > 0.97).then(|| (at_m, normal.normalize()));
        }
        at_m -= out * gap_m;
    }
    None
}
