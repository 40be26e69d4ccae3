//! The scanner, and the search for the nearest deposit of an item.

use farhold_physics::rigid::Motion;
use nalgebra::{Point3, Vector3};

use super::{Deposit, Host};
use crate::content::{Figure, Key};
use crate::sim::{EntityId, World};

/// A pulse lists this many of each kind.
const EACH_KIND: usize = 2;
/// What a pulse found is shown for this long, which is enough to drive to it.
const SHOWN_TICKS: u64 = 180 * 60;
/// A pulse takes the power of a tool for this long, and must end before the next.
const PULSE_TICKS: u64 = 60;

/// A deposit as someone finds it now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// Which it is.
    pub deposit: Deposit,
    /// The items that are still in it.
    pub left: u32,
    /// Its [heart](Deposit::heart_m), in the site's coordinates.
    pub site_m: Vector3<f64>,
    /// The way to that from the finder's feet or seat, in their axes: +X right, +Y up, −Z ahead.
    pub offset_m: Vector3<f64>,
}

impl World {
    /// Carries out [`Order::Scan`](crate::sim::Order).
    pub(in crate::sim) fn scan(&mut self, who: EntityId) -> Result<(), String> {
        let (now, (_, crew)) = (self.stage.ticks, self.able(who)?);
        if (crew.hands.scan.as_ref()).is_some_and(|(tick, _)| now < tick + PULSE_TICKS) {
            return Err("the scanner is not ready".to_owned());
        }
        let pace = (0..PULSE_TICKS).fold(0.0, |_, _| self.power_tool(who));
        let range_m = pace * self.stage.figure(Figure::ScanRange);
        let found = self.stage.content.deposits().flat_map(|(key, kind)| {
            let found = self.prospect(who, key, range_m * kind.scan.0, EACH_KIND);
            found.into_iter().map(|it| it.deposit.id)
        });
        let scan = Some((now, found.collect()));
        if let Some(hands) = self.hands_mut(who) {
            hands.scan = scan;
        }
        Ok(())
    }

    /// What the last scan of `who` found and is not gone, nearest first, for three minutes.
    pub fn scanned(&self, who: EntityId) -> Vec<Sighting> {
        let scan = self.able(who).ok().and_then(|it| it.1.hands.scan.as_ref());
        let fresh = scan.filter(|(tick, _)| self.stage.ticks < tick + SHOWN_TICKS);
        let ids = fresh.into_iter().flat_map(|(_, ids)| ids);
        nearest_first(ids.filter_map(|id| self.find_again(who, self.deposits().get(*id)?)))
    }

    /// The nearest deposit that gives `item`, on the ground under `who` or on any asteroid. It takes
    /// no scan, so that an objective can point the way.
    pub fn nearest(&self, who: EntityId, item: Key) -> Option<Sighting> {
        let kinds = self.stage.content.deposits();
        let kinds = kinds.filter(|(_, kind)| kind.yields == item);
        let found = kinds.flat_map(|(key, _)| self.prospect(who, key, f64::MAX, 1));
        nearest_first(found).first().copied()
    }

    /// The [aim](super::Wield::aim) that points a tool of `who` at a point in the site's coordinates.
    pub fn aim_at(&self, who: EntityId, site_m: &Vector3<f64>) -> Option<Vector3<f64>> {
        let (region, crew) = self.on_foot(who).ok()?;
        let local = self
            .stage
            .site_in(&region.frame)
            .carry(&Motion::at(*site_m));
        let own_m = crew.walker.eye().inverse() * Point3::from(local.position_m);
        own_m.coords.try_normalize(0.0)
    }

    fn prospect(&self, who: EntityId, kind: Key, range_m: f64, count: usize) -> Vec<Sighting> {
        let Some((frame, own)) = self.locate(who) else {
            return Vec::new();
        };
        let on = |host: Host| {
            let point_m = self.host_in(host, &frame)?.relate(&own).position_m;
            let deposits = self.deposits();
            Some(deposits.nearest(kind, host, &point_m, range_m, count, self.taken()))
        };
        let found = self.deposits().hosts(frame.body()).filter_map(on).flatten();
        let seen = found.filter_map(|deposit| self.find_again(who, deposit));
        let mut seen = nearest_first(seen.filter(|it| it.offset_m.norm() <= range_m));
        seen.truncate(count);
        seen
    }

    /// `deposit` as `who` finds it, unless it is gone.
    fn find_again(&self, who: EntityId, deposit: Deposit) -> Option<Sighting> {
        let (frame, own) = self.locate(who)?;
        let axes = self.host_in(deposit.id.host, &frame)?;
        let heart = axes.carry(&Motion::at(deposit.heart_m()));
        Some(Sighting {
            deposit,
            left: Some(self.taken().left(&deposit)).filter(|left| *left > 0)?,
            site_m: self.stage.to_site(&frame, &heart).position_m,
            offset_m: own.relate(&heart).position_m,
        })
    }
}

fn nearest_first(found: impl Iterator<Item = Sighting>) -> Vec<Sighting> {
    let mut found: Vec<Sighting> = found.collect();
    found.sort_by(|a, b| a.offset_m.norm().total_cmp(&b.offset_m.norm()));
    found
}
