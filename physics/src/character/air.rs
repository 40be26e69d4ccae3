//! Moving with no hold on anything: falling, floating, flying by jetpack and swimming.

use super::footing::Perch;
use super::planes::Planes;
use super::query::Moment;
use super::scene::TUMBLE_M;
use super::slide::Manner;
use super::tick::Tick;
use super::{Contact, Mode, Stance, Vec3, across, direction};
use crate::TICK_S;

/// The pull of magnetic boots near a hull: enough to catch a drift, and not a jump.
const BOOTS_MPS2: f64 = 4.0;
/// The share of a swimmer's height that floats under water, which leaves the eyes above it.
const DRAUGHT: f64 = 0.8;
/// How fast an idle swimmer comes up.
const BUOYANCY_MPS: f64 = 0.5;

impl Tick<'_> {
    /// Moves freely for the tick that begins at `start`, and takes hold of what it can if `may_land`.
    pub fn fly(&mut self, start: &Moment, may_land: bool) {
        let around = &self.scene.surroundings;
        let tumbles = matches!(self.walker.mode, Mode::Floating | Mode::Flying);
        let (mode, change_mps) = if self.input.jetpack {
            (Mode::Flying, self.jet_mps() + self.fall_mps())
        } else if around.floats(self.settings.height_m(Stance::Stand)) {
            (Mode::Swimming, self.swim_mps())
        } else if self.weightless() {
            (Mode::Floating, self.boots_mps(start) + self.fall_mps())
        } else {
            (Mode::Falling, self.steer_mps() + self.fall_mps())
        };
        self.walker.mode = mode;
        if mode != Mode::Falling {
            self.walker.pace_mps = Vec3::zeros();
        }
        let by_m = (self.relative_mps + change_mps * 0.5) * TICK_S;
        self.relative_mps += change_mps;
        let arriving_mps = self.relative_mps;
        let lands = may_land && mode == Mode::Falling;
        let manner = if lands {
            Manner::Landing
        } else {
            Manner::Loose
        };
        let (mut stops, mut footfall) = (Planes::default(), None::<Contact>);
        self.slide(by_m, start, manner, |tick, contact| {
            tick.collide(contact, &mut stops);
            let flatness = |contact: &Contact| contact.normal.dot(&tick.up);
            if footfall.is_none_or(|best| flatness(contact) > flatness(&best)) {
                footfall = Some(*contact);
            }
        });
        if tumbles && self.weightless() {
            self.tumble();
        }
        self.pose();
        if let Some(footfall) = footfall.filter(|_| may_land) {
            self.land(&footfall, &arriving_mps);
        }
        if may_land && !matches!(self.walker.mode, Mode::Standing | Mode::Flying) {
            self.grab_ladder(false);
        }
    }

    /// Takes the velocity into `contact` away, sharing momentum with a loose body.
    fn collide(&mut self, contact: &Contact, stops: &mut Planes) {
        let (mover, normal) = (self.scene.owner(contact), contact.normal);
        let surface_mps = self.velocity_of(&mover.end, &contact.point_m);
        let closing_mps = normal.dot(&(surface_mps - self.relative_mps)).max(0.0);
        let own_share = match self.rides(mover.id) {
            true => 1.0,
            false => 1.0 / (1.0 + self.settings.mass_kg / mover.mass_kg),
        };
        let change_mps = closing_mps * own_share;
        self.record.impact_mps = self.record.impact_mps.max(change_mps);
        self.push(contact, self.settings.mass_kg * change_mps);
        let least_mps = normal.dot(&self.relative_mps) + change_mps;
        stops.add(normal, least_mps.min(normal.dot(&surface_mps)));
        // Between two faces that close like scissors, the way out may be at any speed. No hit gives
        // a walker more speed over what it hits than it came with.
        let slip_mps = stops.nearest(&self.relative_mps).unwrap_or(surface_mps) - surface_mps;
        let most_mps = (self.relative_mps - surface_mps).norm();
        self.relative_mps = surface_mps + slip_mps.cap_magnitude(most_mps);
        // A wall lets steering press on it afresh, to reach its top. A slope must not, or steering
        // would climb it in low gravity.
        if normal.dot(&self.up) < 0.1 {
            let away = across(&normal, &self.up);
            self.walker.pace_mps -= away * away.dot(&self.walker.pace_mps).min(0.0);
        }
    }

    fn land(&mut self, footfall: &Contact, arriving_mps: &Vec3) {
        let mover = self.scene.owner(footfall);
        let holds = match self.walker.mode {
            Mode::Falling => footfall.normal.dot(&self.up) > 0.0,
            Mode::Floating => self.input.boots && mover.magnetic,
            _ => false,
        };
        if !holds {
            return;
        }
        if self.weightless() {
            self.up = footfall.normal;
        }
        let rising_mps = self.relative_mps - self.velocity_of(&mover.end, &footfall.point_m);
        let perch = match rising_mps.dot(&self.up) < self.settings.climb_mps {
            true => Perch::Mantle,
            false => Perch::None,
        };
        let slid_mps = self.relative_mps;
        let firm = self.walkable(&footfall.normal);
        // The fall is absorbed where it lands, and none of it becomes a run downhill.
        self.relative_mps = *arriving_mps;
        let depth_m = if firm {
            self.settings.snap_m
        } else {
            self.settings.skin_m
        };
        if self.alight(depth_m, perch) {
            self.relative_mps = across(&self.relative_mps, &self.up);
            self.walker.pace_mps = self.relative_mps;
        } else {
            self.relative_mps = slid_mps;
        }
    }

    /// The velocity through the air or the water.
    fn wind_mps(&self) -> Vec3 {
        self.relative_mps + self.carrier_mps(&self.feet_m()) - self.scene.surroundings.flow_mps
    }

    /// What gravity and drag add in a tick. Drag is implicit, so that no speed can reverse it.
    fn fall_mps(&self) -> Vec3 {
        let (around, wind_mps) = (&self.scene.surroundings, self.wind_mps());
        let per_m = 0.5 * around.air_kgpm3 * self.settings.drag_m2 / self.settings.mass_kg;
        let drag = per_m * wind_mps.norm() * TICK_S;
        around.gravity_mps2 * TICK_S - wind_mps * (drag / (1.0 + drag))
    }

    /// Steers a jump, by at most the difference between the wish and the pace it left with.
    fn steer_mps(&mut self) -> Vec3 {
        let wish_mps = self.wish_mps();
        if wish_mps == Vec3::zeros() {
            return wish_mps;
        }
        let lack_mps = across(&(wish_mps - self.walker.pace_mps), &self.up);
        let change_mps = lack_mps.cap_magnitude(self.settings.air_mps2 * TICK_S);
        self.walker.pace_mps += change_mps;
        change_mps
    }

    /// The walk input, with forward along the line of sight.
    fn aim(&self) -> Vec3 {
        let walk = self.input.walk;
        self.walker.view() * Vec3::new(walk.x, 0.0, walk.z) + self.walker.axis() * walk.y
    }

    fn jet_mps(&self) -> Vec3 {
        let most_mps = self.settings.jetpack_mps2 * TICK_S;
        let thrust_mps = self.aim().cap_magnitude(1.0) * most_mps;
        let rest_mps = self.scene.surroundings.rest_mps;
        let Some(rest_mps) = rest_mps.filter(|_| self.input.dampers) else {
            return thrust_mps;
        };
        let drift_mps = self.relative_mps + self.carrier_mps(&self.feet_m()) - rest_mps;
        let asked = direction(&thrust_mps);
        let unasked_mps = drift_mps - asked * asked.dot(&drift_mps).max(0.0);
        // Weight comes first, so that braking hard does not lose height.
        let hover_mps = (self.scene.surroundings.gravity_mps2 * -TICK_S).cap_magnitude(most_mps);
        thrust_mps + hover_mps - unasked_mps.cap_magnitude(most_mps)
    }

    /// The nearest thing that boots would hold on to.
    pub fn nearest_hull(&self, range_m: f64, moment: &Moment) -> Option<Contact> {
        (self.scene.within(self.capsule(), range_m, *moment))
            .filter(|contact| self.scene.owner(contact).magnetic)
            .min_by(|one, other| one.gap_m.total_cmp(&other.gap_m))
    }

    fn boots_mps(&self, start: &Moment) -> Vec3 {
        if !self.input.boots {
            return Vec3::zeros();
        }
        let hull = self.nearest_hull(TUMBLE_M, start);
        hull.map_or_else(Vec3::zeros, |hull| hull.normal * (-BOOTS_MPS2 * TICK_S))
    }

    /// Water brings the velocity to that of the stroke, sooner the faster it was entered.
    fn swim_mps(&self) -> Vec3 {
        let wind_mps = self.wind_mps();
        let draught_m = DRAUGHT * self.settings.height_m(Stance::Stand);
        let sunk_m = self.scene.surroundings.water_depth_m - draught_m;
        if self.input.jump && sunk_m < self.settings.radius_m {
            return self.up * (self.settings.jump_mps - self.up.dot(&wind_mps)).max(0.0);
        }
        let stroke_mps = self.aim().cap_magnitude(1.0) * (0.5 * self.input.speed_mps);
        let rise_mps = (self.up.dot(&stroke_mps) + BUOYANCY_MPS).min(2.0 * sunk_m);
        let aimed_mps = across(&stroke_mps, &self.up) + self.up * rise_mps;
        let grip = (6.0 + 0.3 * wind_mps.norm()) * TICK_S;
        (aimed_mps - wind_mps) * (grip / (1.0 + grip))
    }
}
