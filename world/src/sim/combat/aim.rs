//! Where a target is, whether it is within reach and in sight, and where to aim so as to hit it.

use farhold_physics::TICK_S;
use farhold_physics::rigid::Motion;
use farhold_physics::space::CelestialId;
use nalgebra::Vector3;

use super::classify::{Filter, Probe};
use super::field::capsule_of;
use super::{Party, Side, axes_of};
use crate::content::{Content, ShotForm, ShotKind, Weapon};
use crate::sim::World;
use crate::sim::region::Role;
use crate::terrain::hash;

/// One look tries this many of the nearest enemies for one that nothing hides.
const GLANCES: usize = 4;

/// A target, in the inertial axes of some body.
#[derive(Clone, Copy)]
pub struct Track {
    /// Of the point to aim at.
    pub motion: Motion,
    /// Its acceleration, apart from gravity's.
    pub push_mps2: Vector3<f64>,
    /// How far it spreads from that point, seen from above.
    pub half_extent_m: f64,
    /// Whether it is a grid, which a fighter at arm's length cannot walk up to the middle of.
    pub is_footprint: bool,
    /// Its side, if the other one would go for it.
    pub mark: Option<Side>,
}

/// How far something sees or strikes, before the allowances for its target.
#[derive(Clone, Copy)]
pub struct Band {
    pub range_m: f64,
    /// Added for a footprint. It is zero but at arm's length.
    pub clearance_m: f64,
}

/// Someone who looks for enemies.
#[derive(Clone, Copy)]
pub struct Watch {
    pub body: CelestialId,
    pub eye_m: Vector3<f64>,
    /// What the eye is inside, and sees through.
    pub own: Option<Party>,
    pub side: Side,
    pub band: Band,
}

impl Band {
    pub fn of(weapon: &Weapon, content: &Content) -> Self {
        let is_melee = (content.shot(weapon.shot)).is_some_and(|it| it.form == ShotForm::Cut);
        Self {
            range_m: weapon.range.0,
            clearance_m: content.combat().melee_clearance_m.0 * f64::from(is_melee),
        }
    }

    /// The one figure, from the attacker's origin to the target's aim point, that acquiring, firing
    /// and the HUD all go by.
    pub fn reach_m(&self, track: &Track) -> f64 {
        self.range_m + track.half_extent_m + self.clearance_m * f64::from(track.is_footprint)
    }

    pub fn holds(&self, from_m: &Vector3<f64>, track: &Track) -> bool {
        (track.motion.position_m - from_m).norm() <= self.reach_m(track)
    }
}

impl Track {
    /// From `muzzle` to the point at which a shot has to be aimed to meet it. Both fall alike, so
    /// only the target's own push is allowed for, less any pull of a deck on the shot.
    pub fn lead_m(
        &self,
        muzzle: &Motion,
        shot: &ShotKind,
        deck_mps2: &Vector3<f64>,
    ) -> Vector3<f64> {
        let apart_m = self.motion.position_m - muzzle.position_m;
        if shot.form.is_instant() || shot.motor.is_some() {
            return apart_m;
        }
        let parting_mps = self.motion.velocity_mps - muzzle.velocity_mps;
        let push_mps2 = self.push_mps2 - deck_mps2;
        (0..8).fold(apart_m, |lead_m, _| {
            let seconds = (lead_m.norm() / shot.speed.0).min(shot.seconds.0);
            apart_m + (parting_mps + push_mps2 * (0.5 * seconds)) * seconds
        })
    }
}

impl World {
    /// `party` in the inertial axes of `body`, unless it is gone.
    pub(in crate::sim) fn track(&self, party: Party, body: CelestialId) -> Option<Track> {
        let id = match party {
            Party::Thing(id) => id,
            Party::Agent(id) => return self.track_agent(id, body),
        };
        let (frame, local) = self.locate(id)?;
        let within = self.stage.within(&frame, &axes_of(body));
        let field = frame.field(self.stage.system());
        let fall_mps2 = field.free_fall(&local.position_m, &local.velocity_mps, 0.0);
        let (mut own_m, mut half_extent_m) = (Vector3::zeros(), 0.0);
        let (region, mut mover) = (self.regions.holding(id).map(|it| it.0), Some(id.0));
        let mut is_held = true;
        if let Some(crew) = region.and_then(|region| region.character(id)) {
            let ([low_m, high_m], radius_m) = capsule_of(crew);
            (own_m.y, half_extent_m) = (0.3 * low_m + 0.7 * high_m, radius_m);
            mover = crew.seat.map(|seat| seat.0.0).or(crew.walker.carrier());
            is_held = crew.seat.is_some() || crew.walker.grounded() || crew.input.dampers;
        } else if let Some((thing, solid)) = region.and_then(|region| region.thing(id)) {
            let (low_m, high_m) = solid.shape().bounds_m();
            half_extent_m = match &thing.role {
                Role::Creature(creature) => creature.radius_m(&self.stage.content),
                _ => 0.5 * (high_m - low_m).xz().max(),
            };
        }
        let mover = mover.and_then(|id| region?.arena.body(id));
        let gained_mps = mover.map(|it| it.motion().velocity_mps - it.previous().velocity_mps);
        let push_mps2 = (gained_mps.unwrap_or_default() / TICK_S - fall_mps2) * f64::from(is_held);
        Some(Track {
            motion: within.carry(&local.carry(&Motion::at(own_m))),
            push_mps2: within.rotation * push_mps2,
            half_extent_m,
            is_footprint: self.ship(id).is_some(),
            mark: region.and_then(|region| region.mark_of(id)),
        })
    }

    /// `party`, if it is an enemy of `watch` within its band, with nothing solid between.
    pub(in crate::sim) fn sees(&mut self, watch: &Watch, party: Party) -> Option<Track> {
        let track = self.track(party, watch.body)?;
        if track.mark != Some(watch.side.other()) || !watch.band.holds(&watch.eye_m, &track) {
            return None;
        }
        let filter = Filter {
            by: watch.own,
            ordered: Some(party),
            locked: true,
            spared: None,
        };
        let line = Probe::line(watch.body, [watch.eye_m, track.motion.position_m], filter);
        let first = self.first_hit(&line, &mut 0.0);
        first
            .is_none_or(|it| it.whom == Some(party))
            .then_some(track)
    }

    /// The nearest enemy that `watch` sees.
    pub(in crate::sim) fn seek(&mut self, watch: &Watch) -> Option<Party> {
        let mut found = std::mem::take(&mut self.combat.scratch.found);
        found.clear();
        let reach_m = watch.band.range_m + watch.band.clearance_m;
        self.field(watch.body).near(&watch.eye_m, reach_m, |it| {
            let gap_m = (it.centres_m[1] - watch.eye_m).norm();
            found.extend(
                (it.mark == Some(watch.side.other())).then_some((gap_m, Party::Thing(it.id))),
            );
        });
        self.agents_sought(watch, &mut found);
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        // Some glances go further down the list on each look, so that those who hide cannot mask the rest.
        let turn = hash::of([self.stage.ticks]) as u32 as usize;
        let further = (0..GLANCES).filter_map(|glance| {
            let rest = found.get(GLANCES..).filter(|rest| rest.len() > glance)?;
            Some(&rest[(turn + glance) % rest.len()])
        });
        let mut tried = found.iter().take(GLANCES).chain(further).map(|it| it.1);
        let seen = tried.find(|party| self.sees(watch, *party).is_some());
        self.combat.scratch.found = found;
        seen
    }
}
