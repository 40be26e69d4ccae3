//! What a ship would be after an edit, and plain advice on it, without making the edit.
//!
//! The cost follows the edit and the ship's devices, never the rest of its blocks, so a builder can
//! ask again whenever the ghost moves.

use super::hull::key;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use farhold_physics::rigid::Mass;
use farhold_physics::thrust::{Allocator, Envelope, Rig};
use nalgebra::{UnitQuaternion, Vector3};

use super::blueprint::Index;
use super::{Block, Blueprint, Edit, Hull, Seat};
use crate::groups::Groups;

/// The search for loose pieces visits this many blocks, besides those that touch the edit. A larger
/// piece is taken to hold on.
const SEARCH_MAX: usize = 4_000;
/// A push or a turn that gives less than this, in m/s² or rad/s², is as good as none.
const FEEBLE: f64 = 1e-3;
/// A push that keeps less than this share of its thrusters' force is called unbalanced.
const BALANCED_SHARE: f64 = 0.75;

/// A ship as it is, or as an edit would leave it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prospect {
    /// Its mass, with its fuel.
    pub mass: Mass,
    /// What it can do.
    pub envelope: Envelope,
    /// The fuel aboard.
    pub fuel_kg: f64,
    /// The turn from its first pilot's axes to the grid's, if it has a pilot's seat.
    pub helm: Option<UnitQuaternion<f64>>,
    /// The blocks that the edit cuts loose, which count for nothing here.
    pub cut_off: usize,
    /// The force of the working thrusters that point along each axis, and against it.
    raw_n: [Vector3<f64>; 2],
    burns_fuel: bool,
    tyres: usize,
}

/// What a ship has besides its blocks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lading<'a> {
    /// The fuel aboard.
    pub fuel_kg: f64,
    /// Which thrusters do not work. Those past its end do.
    pub dead: &'a [bool],
    /// Each container, with the kilograms in it.
    pub cargo: &'a [(Block, f64)],
    /// The share that research adds to every thruster's force.
    pub extra_thrust: f64,
    /// Whether fuel has to be made, so that a new tank comes empty.
    pub buys_fuel: bool,
}

/// The dry mass and the devices of some blocks.
fn tally<'a>(blocks: impl IntoIterator<Item = &'a Block>, cell_m: f64) -> Hull {
    let mut hull = Hull::default();
    for block in blocks {
        hull.dry = [hull.dry, block.mass(cell_m)].into_iter().sum();
        hull.fit(block, cell_m);
    }
    hull
}

fn negated(mass: Mass) -> Mass {
    Mass {
        kg: -mass.kg,
        inertia_kgm2: -mass.inertia_kgm2,
        ..mass
    }
}

/// The devices of `had` that are not `lost`, and then the `gained`.
fn exchange<T: Copy>(had: &[T], lost: &[T], gained: &[T], at: fn(&T) -> [u64; 3]) -> Vec<T> {
    let lost: BTreeSet<[u64; 3]> = lost.iter().map(at).collect();
    let kept = had.iter().filter(|device| !lost.contains(&at(device)));
    kept.chain(gained).copied().collect()
}

/// The devices of `hull`, without those of `lost` and with those of `gained`.
fn refitted(hull: &Hull, lost: &Hull, gained: &Hull) -> Hull {
    let all = [hull, lost, gained];
    let engines = all.map(|it| {
        let thrusters = it.rig.thrusters.iter().copied();
        thrusters.zip(it.exhaust_mps.clone()).collect::<Vec<_>>()
    });
    let [had, gone, come] = &engines;
    let engines = exchange(had, gone, come, |it| key(&it.0.position_m));
    let (thrusters, exhaust_mps) = engines.into_iter().unzip();
    // A wheel has no place, so those that are alike stand for each other.
    let mut spare: BTreeMap<([u64; 3], u64), usize> = BTreeMap::new();
    for wheel in &lost.rig.wheels {
        let like = (key(&wheel.axis), wheel.max_torque_nm.to_bits());
        *spare.entry(like).or_default() += 1;
    }
    let mut wheels = [&hull.rig.wheels[..], &gained.rig.wheels].concat();
    wheels.retain(|wheel| {
        let left = spare.get_mut(&(key(&wheel.axis), wheel.max_torque_nm.to_bits()));
        left.filter(|it| **it > 0).map(|it| *it -= 1).is_none()
    });
    let seat_key = |seat: &Seat| key(&seat.position_m);
    Hull {
        dry: [hull.dry, gained.dry, negated(lost.dry)].into_iter().sum(),
        rig: Rig {
            thrusters,
            wheels,
            ..Rig::default()
        },
        exhaust_mps,
        tanks: exchange(&hull.tanks, &lost.tanks, &gained.tanks, |it| {
            key(&it.centre_m)
        }),
        seats: exchange(&hull.seats, &lost.seats, &gained.seats, seat_key),
        ..Hull::default()
    }
}

fn helm_of(hull: &Hull) -> Option<UnitQuaternion<f64>> {
    let seat = hull.seats.iter().find(|seat| seat.pilot)?;
    Some(seat.rotation)
}

/// The pieces that an edit cuts loose, but for the last and largest, whose end is never sought.
///
/// A search spreads from every block beside the cut, and two that meet become one. One that runs
/// out of blocks has found a whole piece.
fn loose_pieces(grid: &Blueprint, removed: &[Block], placed: &[Block]) -> Vec<Vec<Block>> {
    let gone: BTreeSet<[i32; 3]> = removed.iter().map(|block| block.cells.min).collect();
    let index = Index::new(placed).ok();
    let at = |cell: [i32; 3]| match index.as_ref().and_then(|it| it.owners.get(&cell)) {
        Some(&number) => Some(&placed[number as usize]),
        None => (grid.block_at(cell)).filter(|it| !gone.contains(&it.cells.min)),
    };
    let beside = (removed.iter()).flat_map(|it| it.cells.neighbours().chain(it.cells.iter()));
    let mut found: BTreeMap<[i32; 3], (usize, &Block)> = BTreeMap::new();
    for block in beside.filter_map(at) {
        let search = found.len();
        found.entry(block.cells.min).or_insert((search, block));
    }
    let mut queue: VecDeque<(usize, &Block)> = found.values().copied().collect();
    let (mut searches, mut open) = (Groups::default(), queue.len());
    searches.reset(open);
    let mut waiting: Vec<usize> = vec![1; open];
    for _ in 0..queue.len() + SEARCH_MAX {
        let Some((search, block)) = queue.pop_front().filter(|_| open > 1) else {
            break;
        };
        for next in block.cells.neighbours().filter_map(at) {
            let own = searches.root(search);
            let Some(&(other, _)) = found.get(&next.cells.min) else {
                found.insert(next.cells.min, (own, next));
                queue.push_back((own, next));
                waiting[own] += 1;
                continue;
            };
            let other = searches.root(other);
            if other != own {
                searches.link(own, other);
                waiting[own.min(other)] = waiting[own] + waiting[other];
                open -= 1;
            }
        }
        let own = searches.root(search);
        waiting[own] -= 1;
        open -= usize::from(waiting[own] == 0);
    }
    let mut pieces: BTreeMap<usize, Vec<Block>> = BTreeMap::new();
    for (search, block) in found.into_values() {
        let own = searches.root(search);
        if waiting[own] == 0 {
            pieces.entry(own).or_default().push(*block);
        }
    }
    pieces.into_values().collect()
}

impl Prospect {
    /// A ship as it is.
    pub fn of(hull: &Hull, lading: Lading) -> Self {
        let cell_m = hull.blueprint.as_ref().map_or(1.0, |grid| grid.cell_m());
        Self::weighed(hull, lading, cell_m, hull.fittings.tyres.len())
    }

    fn weighed(hull: &Hull, lading: Lading, cell_m: f64, tyres: usize) -> Self {
        let (fuel_kg, dead) = (lading.fuel_kg, lading.dead);
        let cargo = lading.cargo.iter().map(|(container, kg)| {
            let (centre_m, size_m) = container.cells.metres(cell_m);
            Mass::of_box(*kg, centre_m, size_m)
        });
        let mass: Mass = cargo.chain([hull.mass(hull.fuel_fraction(fuel_kg))]).sum();
        let mut rig = hull.rig.clone();
        rig.centre_of_mass_m = mass.centre_m;
        let mut raw_n = [Vector3::zeros(); 2];
        for (number, thruster) in rig.thrusters.iter_mut().enumerate() {
            thruster.max_force_n *= 1.0 + lading.extra_thrust;
            let works = f64::from(dead.get(number) != Some(&true));
            let force_n = *thruster.direction * (thruster.max_force_n * works);
            raw_n[0] += force_n.sup(&Vector3::zeros());
            raw_n[1] -= force_n.inf(&Vector3::zeros());
        }
        Self {
            mass,
            envelope: *Allocator::new(&rig, dead).envelope(),
            fuel_kg,
            helm: helm_of(hull),
            cut_off: 0,
            raw_n,
            tyres,
            burns_fuel: hull.exhaust_mps.iter().any(|speed| speed.is_finite()),
        }
    }

    /// That ship after an edit which fits, unless no block is left. Of a ship that is cut, it is
    /// the piece that stays the ship.
    pub fn after(hull: &Hull, lading: Lading, edit: &Edit) -> Option<Self> {
        let (fuel_kg, dead) = (lading.fuel_kg, lading.dead);
        let grid = hull.blueprint.as_ref()?;
        let (cell_m, removed) = (grid.cell_m(), grid.removed_by(edit));
        let count = grid.blocks().len() + edit.place.len() - removed.len();
        if count == 0 {
            return None;
        }
        let whole = refitted(hull, &tally(&removed, cell_m), &tally(&edit.place, cell_m));
        let pieces = loose_pieces(grid, &removed, &edit.place);
        let loose = tally(pieces.iter().flatten(), cell_m);
        let rest = (refitted(&whole, &loose, &Hull::default()), None);
        let each = pieces.iter().map(|it| (tally(it, cell_m), Some(it)));
        let (ship, piece) = each
            .chain([rest])
            .max_by(|(a, _), (b, _)| a.cmp_as_heir(b))?;

        let lowest = |block: &Block| block.cells.min;
        let cut: BTreeSet<[i32; 3]> = piece.map_or_else(
            || pieces.iter().flatten().map(lowest).collect(),
            |piece| piece.iter().map(lowest).collect(),
        );
        let is_aboard = |block: &Block| cut.contains(&block.cells.min) == piece.is_some();
        let gone: BTreeSet<[i32; 3]> = removed.iter().map(lowest).collect();
        let stays = |block: &Block| is_aboard(block) && !gone.contains(&block.cells.min);
        let tyres = hull.fittings.tyres.iter().filter(|it| stays(&it.block));
        let new_tyres =
            (edit.place.iter()).filter(|it| it.kind.spec().tyre.is_some() && is_aboard(it));
        let is_repainted =
            |block: &Block| is_aboard(block) && edit.place.iter().any(|it| it.is_repainted(block));
        let cargo = (lading.cargo.iter()).filter(|(it, _)| stays(it) || is_repainted(it));

        // A thruster that stays is as dead as it was, and a tank as full.
        let old = hull.rig.thrusters.iter().zip(dead).filter(|it| *it.1);
        let old: BTreeMap<_, _> = old.map(|(it, _)| (key(&it.position_m), it)).collect();
        let is_dead =
            (ship.rig.thrusters.iter()).map(|it| old.get(&key(&it.position_m)) == Some(&it));
        let tanks: BTreeMap<_, _> = hull
            .tanks
            .iter()
            .map(|it| (key(&it.centre_m), it))
            .collect();
        let used = (ship.tanks.iter()).filter(|it| tanks.get(&key(&it.centre_m)) == Some(it));
        let used_kg: f64 = used.map(|tank| tank.capacity_kg).sum();
        let new_kg = (ship.fuel_capacity_kg() - used_kg).max(0.0) * f64::from(!lading.buys_fuel);
        let lading = Lading {
            fuel_kg: used_kg * hull.fuel_fraction(fuel_kg) + new_kg,
            dead: &is_dead.collect::<Vec<bool>>(),
            cargo: &cargo.copied().collect::<Vec<(Block, f64)>>(),
            ..lading
        };
        Some(Self {
            cut_off: piece.map_or(cut.len(), |piece| count - piece.len()),
            ..Self::weighed(&ship, lading, cell_m, tyres.count() + new_tyres.count())
        })
    }

    /// Whether it has wheels and no thrusters, and so is meant to drive.
    pub fn is_rover(&self) -> bool {
        self.tyres > 0 && self.raw_n == [Vector3::zeros(); 2]
    }

    /// The pure push towards `way` in the pilot's axes, and the force of the thrusters that point there.
    fn push_n(&self, way: Vector3<f64>) -> (f64, f64) {
        let way = self.helm.unwrap_or_default() * way;
        let (axis, against) = (way.iamax(), usize::from(way[way.iamax()] < 0.0));
        let limits = [self.envelope.positive, self.envelope.negative][against];
        (limits.force_n[axis], self.raw_n[against][axis])
    }

    /// How many times its own weight it lifts, when level, where gravity is `gravity_mps2`.
    pub fn lift(&self, gravity_mps2: f64) -> f64 {
        self.push_n(Vector3::y()).0 / (self.mass.kg * gravity_mps2)
    }

    /// What is wrong with it as a ship, gravest first. `gravity_mps2` is 0 in free fall.
    pub fn advice(&self, gravity_mps2: f64) -> Vec<String> {
        let mut advice: Vec<String> = Vec::new();
        let mut say = |applies: bool, text: &str| advice.extend(applies.then(|| text.to_owned()));
        say(self.helm.is_none(), "no pilot's seat");
        if self.raw_n == [Vector3::zeros(); 2] {
            say(self.tyres == 0, "no thrusters");
            say((1..3).contains(&self.tyres), "needs three wheels or more");
            return advice;
        }
        say(self.burns_fuel && self.fuel_kg <= 0.0, "no fuel");
        let lift = self.lift(gravity_mps2);
        say(
            gravity_mps2 > 0.0 && lift < 1.0,
            // Rounded down, so that a ship which cannot rise is never said to lift 1.0.
            &format!(
                "lifts {:.1} of its weight here",
                (lift * 10.0).floor() / 10.0
            ),
        );
        let cannot = |way: Vector3<f64>| self.push_n(way).0 < FEEBLE * self.mass.kg;
        for (way, name) in [(Vector3::y(), "lift"), (-Vector3::z(), "forward thrust")] {
            let (pure_n, raw_n) = self.push_n(way);
            let share = 100.0 * pure_n / raw_n;
            say(
                pure_n < BALANCED_SHARE * raw_n,
                &format!("{name} is off balance: {share:.0}% is usable"),
            );
        }
        say(cannot(-Vector3::z()), "cannot push forward");
        say(cannot(Vector3::z()), "cannot brake");
        for (own, name) in ["pitch", "yaw", "roll"].into_iter().enumerate() {
            let axis = (self.helm.unwrap_or_default() * Vector3::ith(own, 1.0)).iamax();
            let Envelope { positive, negative } = self.envelope;
            let weaker_nm = positive.torque_nm[axis].min(negative.torque_nm[axis]);
            say(
                weaker_nm < FEEBLE * self.mass.inertia_kgm2[(axis, axis)],
                &format!("cannot {name} both ways"),
            );
        }
        say(
            cannot(Vector3::x()) || cannot(-Vector3::x()),
            "cannot stop a sideways drift",
        );
        say(
            gravity_mps2 == 0.0 && (cannot(Vector3::y()) || cannot(-Vector3::y())),
            "cannot stop a drift up or down",
        );
        advice
    }
}
