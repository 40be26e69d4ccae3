//! Where the camera is: in the subject's eyes, or on a boom that shortens for whatever is behind.

mod props;
#[cfg(test)]
mod tests;

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use farhold_physics::character::Mode;
use farhold_physics::thrust::Envelope;
use farhold_world::grid::Seat;
use farhold_world::sim::{Deposits, Look, Seen, View};
use nalgebra::{Isometry3, UnitQuaternion, Vector2, Vector3};

use self::props::Props;
use super::Views;
use super::shake::Shake;
use crate::sight::clearance::{Clearance, MARGIN_M, share_clear_of, share_clear_of_ore};
use crate::sight::{Subject, Vessel};

/// Where the boom ends for someone on foot, from their eyes: over the right shoulder.
const SHOULDER_M: Vector3<f64> = Vector3::new(0.6, 0.15, 4.0);
/// Any nearer, and the subject's own suit would hide what it looks at.
const BOOM_MIN_M: f64 = 1.8;
/// From the eyes to the furthest that something in hand reaches, and the least share that it is drawn at.
const HELD_M: Vector3<f64> = Vector3::new(0.25, -0.25, -1.5);
const HAND_SCALE_MIN: f64 = 0.14;
/// How far the chase camera looks down on a ship.
const OVERLOOK_RAD: f64 = 0.16;
const PITCH_MAX_RAD: f64 = FRAC_PI_2 - 0.02;
/// A ship's boom that finds no room is swung up in this many steps, and then halved back.
const LIFT_STEPS: u32 = 6;
/// The view follows a boom that has swung further than this, to keep the ship in sight.
const LIFT_SLACK_RAD: f64 = 0.4;
/// With no room at all the view is from the seat, and stays there at least this long.
const CRAMPED_S: f64 = 0.6;
/// A shake may use up the camera's margin down to this.
const SHAKEN_MARGIN_M: f64 = 0.11;

pub struct Chase {
    pub third_person: bool,
    /// Whether thrust, wind and blows shake the picture.
    pub shakes: bool,
    /// The camera's steady pose in the view, which all aiming goes by. It looks along −Z.
    pub pose: Isometry3<f64>,
    /// Whether the camera is in or close behind the subject's head, which is then not drawn.
    pub in_head: bool,
    /// In first person, what is in hand is drawn at this share of its size and distance. That looks the
    /// same, and keeps it out of a wall that is nearer than its tip.
    pub hand_scale: f64,
    /// The subject's own turn with the mouse's lead, so that its body does not trail the camera.
    pub body_rotation: UnitQuaternion<f64>,
    /// The turn to the right and up, away from where the subject faces.
    around_rad: Vector2<f64>,
    pub(super) zoom: f64,
    /// How much of the boom is out.
    extension: f64,
    /// The attitude of the ship, a moment ago.
    trailing: Option<UnitQuaternion<f64>>,
    /// Whether the subject was in a ship in the last frame.
    seated: Option<bool>,
    clearance: Clearance,
    props: Props,
    /// How much longer a ship's camera stays in its seat for want of room.
    cramped_s: f64,
    pub(super) shake: Shake,
    /// What the shake adds to `pose`, in its axes.
    tremble: Isometry3<f64>,
}

impl Default for Chase {
    fn default() -> Self {
        Self {
            third_person: true,
            shakes: true,
            pose: Isometry3::identity(),
            in_head: false,
            hand_scale: 1.0,
            body_rotation: UnitQuaternion::identity(),
            around_rad: Vector2::zeros(),
            zoom: 1.0,
            extension: 1.0,
            trailing: None,
            seated: None,
            clearance: Clearance::default(),
            props: Props::default(),
            cramped_s: 0.0,
            shake: Shake::default(),
            tremble: Isometry3::identity(),
        }
    }
}

fn turned(look_rad: Vector2<f64>) -> UnitQuaternion<f64> {
    UnitQuaternion::from_axis_angle(&Vector3::y_axis(), -look_rad.x)
        * UnitQuaternion::from_axis_angle(&Vector3::x_axis(), look_rad.y)
}

/// The share of a gap that closes in `seconds`, at `rate` a second.
fn closing(rate: f64, seconds: f64) -> f64 {
    1.0 - (-rate * seconds).exp()
}

/// The share of `boom_m` from the middle of a ship at which it is clear of that ship's box.
fn share_within(vessel: Vessel, boom_m: &Vector3<f64>) -> f64 {
    let own_m = vessel.seen.motion.rotation.inverse() * boom_m;
    let half_m = (vessel.ship.hull.bounds.1 / 2.0).add_scalar(MARGIN_M);
    half_m.component_div(&own_m.abs()).min()
}

impl Chase {
    /// The pose that the picture is drawn from.
    pub fn shaken(&self) -> Isometry3<f64> {
        match self.shakes {
            true => self.pose * self.tremble,
            false => self.pose,
        }
    }

    /// Starts on a new subject. An onlooker stands back and to one side.
    pub(super) fn restart(&mut self, watching: bool) {
        (self.trailing, self.seated, self.extension) = (None, None, 1.0);
        (self.shake, self.cramped_s) = (Shake::default(), 0.0);
        (self.around_rad, self.zoom) = match watching {
            true => (Vector2::new(-0.55, -0.2), 1.3),
            false => (Vector2::zeros(), 1.0),
        };
    }

    pub(super) fn look_around(&mut self, look_rad: Vector2<f64>) {
        let around_rad = self.around_rad + look_rad;
        self.around_rad = Vector2::new(
            (around_rad.x + PI).rem_euclid(TAU) - PI,
            around_rad.y.clamp(-1.3, 1.3),
        );
    }

    /// Moves in by `notches` of the wheel.
    pub fn zoom_in(&mut self, notches: f64) {
        self.zoom = (self.zoom * 0.85_f64.powf(notches)).clamp(0.5, 12.0);
    }

    /// Places the camera. The mouse is `lead_rad` ahead of the view, if it `steers` the subject.
    pub(super) fn update(
        &mut self,
        subject: &Subject,
        views: &Views,
        deposits: &Deposits,
        lead_rad: Vector2<f64>,
        steers: bool,
        seconds: f64,
    ) {
        if steers {
            self.around_rad *= 1.0 - closing(6.0, seconds);
        }
        if let Some(ride) = subject.ride().filter(|_| self.seated.is_none()) {
            self.clearance.learn_now(ride.seen);
        }
        if self.seated.replace(subject.vessel.is_some()) == Some(subject.vessel.is_none()) {
            (self.trailing, self.extension, self.around_rad) = (None, 1.0, Vector2::zeros());
        }
        self.body_rotation = subject.seen.motion.rotation;
        let (pivot, boom_m) = match subject.vessel {
            Some(vessel) => self.ship_boom(subject, vessel, seconds),
            None if subject.on_foot.is_some() => (
                self.head(subject, views, lead_rad),
                SHOULDER_M * f64::from(self.third_person),
            ),
            None => {
                let motion = subject.seen.motion;
                let site = subject.body().rotation_at(subject.view.time_s)
                    * subject.cosmos.site().1.rotation;
                let pivot =
                    Isometry3::from_parts(motion.position_m.into(), site * turned(self.around_rad));
                (
                    pivot,
                    Vector3::z() * (2.0 + 2.5 * self.clearance.radius_m(subject.seen)),
                )
            }
        };
        let boom_m = pivot.rotation * boom_m * self.zoom;
        self.props
            .gather(subject, &pivot.translation.vector, boom_m.norm());
        self.cramped_s = (self.cramped_s - seconds).max(0.0);
        match subject.vessel {
            Some(_) if boom_m == Vector3::zeros() => (self.pose, self.in_head) = (pivot, true),
            Some(vessel) => self.chase_ship(subject, deposits, vessel, (pivot, boom_m), seconds),
            None => {
                let pivot_m = pivot.translation.vector;
                let others = |seen: &Seen| seen.id != subject.seen.id;
                let free = self.free_share(subject, deposits, others, &pivot_m, &boom_m);
                self.extension = self.eased(
                    free.min(self.share_clear_of_props(&pivot_m, &boom_m)),
                    seconds,
                );
                let boom_m = boom_m * self.extension;
                self.in_head = boom_m.norm() < BOOM_MIN_M;
                self.pose = Isometry3::from_parts((pivot_m + boom_m).into(), pivot.rotation);
                let held_m = pivot.rotation * HELD_M * f64::from(self.in_head);
                let free = self
                    .clearance
                    .free_share(subject, others, &(pivot_m + boom_m), &held_m);
                self.hand_scale = free.max(HAND_SCALE_MIN);
            }
        }
        self.shake.update(subject, seconds);
        let at_m = self.pose.translation.vector;
        let out_m = (at_m - pivot.translation.vector).norm() * f64::from(!self.in_head);
        let (mut slide_m, roll_rad) = self.shake.offset(out_m);
        if self.shakes && slide_m.norm() > 1e-5 {
            let gap_m = self.gap_m(subject, |_| true, &at_m, slide_m.norm() + SHAKEN_MARGIN_M);
            slide_m = slide_m.cap_magnitude((gap_m - SHAKEN_MARGIN_M).max(0.0));
        }
        self.tremble = Isometry3::new(slide_m, Vector3::z() * roll_rad);
    }

    fn free_share(
        &mut self,
        subject: &Subject,
        deposits: &Deposits,
        counts: impl Fn(&Seen) -> bool,
        pivot_m: &Vector3<f64>,
        boom_m: &Vector3<f64>,
    ) -> f64 {
        let free = self.clearance.free_share(subject, counts, pivot_m, boom_m);
        free.min(share_clear_of_ore(subject, deposits, pivot_m, boom_m))
    }

    fn share_clear_of_props(&self, pivot_m: &Vector3<f64>, boom_m: &Vector3<f64>) -> f64 {
        share_clear_of(|at_m| self.props.gap_m(at_m), pivot_m, boom_m)
    }

    /// How far a point is from the ground, from what stands on it and from what `counts`, up to `most_m`.
    fn gap_m(
        &mut self,
        subject: &Subject,
        counts: impl Fn(&Seen) -> bool,
        at_m: &Vector3<f64>,
        most_m: f64,
    ) -> f64 {
        let gap_m = self.clearance.gap_m(subject, counts, at_m, most_m);
        gap_m.min(self.props.gap_m(*at_m))
    }

    /// The boom comes in at once, so that it is never behind a wall, and goes out gently.
    fn eased(&self, free: f64, seconds: f64) -> f64 {
        free.min(self.extension + (free - self.extension) * closing(4.0, seconds))
    }

    /// Puts the camera outside a ship. A boom that would end in its hull swings up until it has room.
    fn chase_ship(
        &mut self,
        subject: &Subject,
        deposits: &Deposits,
        vessel: Vessel,
        (pivot, boom_m): (Isometry3<f64>, Vector3<f64>),
        seconds: f64,
    ) {
        let (pivot_m, own) = (pivot.translation.vector, vessel.seen.id);
        // Trees and the pieces of a wreck would jerk the camera in as they pass, so only one that it meets counts.
        let is_piece = |seen: &Seen| seen.name.is_none() && matches!(seen.look, Look::Ship(_));
        let upward = UnitQuaternion::rotation_between(&boom_m, &subject.up());
        let upward_rad = upward.map_or(Vector3::zeros(), |it| it.scaled_axis());
        let reach = |chase: &mut Self, lift: f64| {
            let boom_m = UnitQuaternion::new(upward_rad * lift) * boom_m;
            let least = share_within(vessel, &boom_m);
            [false, true].into_iter().find_map(|heeds_all| {
                let counts = |seen: &Seen| seen.id != own && (heeds_all || !is_piece(seen));
                let mut free = chase.free_share(subject, deposits, counts, &pivot_m, &boom_m);
                if heeds_all {
                    free = free.min(chase.share_clear_of_props(&pivot_m, &boom_m));
                }
                let share = chase.eased(free, seconds).max(least);
                let at_m = pivot_m + boom_m * share;
                let has_room = free >= least
                    && chase.gap_m(subject, is_piece, &at_m, MARGIN_M) > 0.9 * MARGIN_M;
                has_room.then_some((lift, share, at_m))
            })
        };
        let step = 1.0 / f64::from(LIFT_STEPS);
        let mut found = (0..=LIFT_STEPS).find_map(|it| reach(self, f64::from(it) * step));
        for halving in 1..=7 {
            if let Some((lift, ..)) = found.filter(|it| it.0 > 0.0) {
                found = reach(self, lift - step * 0.5_f64.powi(halving)).or(found);
            }
        }
        let seat = subject.seat.or(vessel.ship.hull.seats.first());
        if found.is_none() && seat.is_some() {
            self.cramped_s = CRAMPED_S;
        }
        self.in_head = self.cramped_s > 0.0;
        self.pose = match (found, seat) {
            (_, Some(seat)) if self.in_head => self.seat_eyes(vessel, seat),
            (Some((lift, share, at_m)), _) => {
                self.extension = share;
                let swing_rad = upward_rad * lift;
                let turn = UnitQuaternion::new(swing_rad - swing_rad.cap_magnitude(LIFT_SLACK_RAD));
                Isometry3::from_parts(at_m.into(), turn * pivot.rotation)
            }
            // A piece with no seat, half buried, is seen from above.
            (None, _) => {
                let turn = UnitQuaternion::new(upward_rad);
                Isometry3::from_parts((pivot_m + turn * boom_m).into(), turn * pivot.rotation)
            }
        };
    }

    fn seat_eyes(&self, vessel: Vessel, seat: &Seat) -> Isometry3<f64> {
        Isometry3::from_parts(
            vessel.at(seat.eye_m).position_m.into(),
            vessel.seen.motion.rotation * seat.rotation * turned(self.around_rad),
        )
    }

    fn ship_boom(
        &mut self,
        subject: &Subject,
        vessel: Vessel,
        seconds: f64,
    ) -> (Isometry3<f64>, Vector3<f64>) {
        let hull = &vessel.ship.hull;
        let seat = subject.seat.or(hull.seats.first());
        let attitude =
            vessel.seen.motion.rotation * seat.map(|seat| seat.rotation).unwrap_or_default();
        if let Some(seat) = seat.filter(|_| !self.third_person) {
            self.trailing = None;
            return (self.seat_eyes(vessel, seat), Vector3::zeros());
        }
        // Trailing the ship's turn lets the player see it turn.
        let rate = if vessel.on_autopilot() { 1.2 } else { 7.0 };
        let share = closing(rate * f64::from(subject.view.warp), seconds);
        let was = self.trailing.unwrap_or(attitude);
        // Near the ground the autopilot stands a ship on its tail, and the horizon is the better guide.
        let levelling = UnitQuaternion::rotation_between(&(was * Vector3::y()), &subject.up());
        // So it is for a wreck, which may lie any way up.
        let is_down = vessel.seen.grounded
            || (vessel.ship.envelope == Envelope::default() && !vessel.is_rover());
        let is_tipped = is_down && (attitude * Vector3::y()).dot(&subject.up()) < 0.6;
        let level =
            levelling.filter(|_| (vessel.on_autopilot() || is_tipped) && !subject.is_in_space());
        let aim = level.map_or(attitude, |turn| turn * was);
        let mut trailing = was.try_slerp(&aim, share, 1e-9).unwrap_or(aim);
        trailing.renormalize_fast();
        self.trailing = Some(trailing);
        let (centre_m, size_m) = hull.bounds;
        let rotation = trailing * turned(self.around_rad - Vector2::y() * OVERLOOK_RAD);
        // A bare layout's thrusters may lie far outside its box.
        let spans_m = hull
            .rig
            .thrusters
            .iter()
            .map(|thruster| 2.0 * (thruster.position_m - centre_m).norm());
        let boom_m =
            Vector3::new(0.0, 0.14, 1.1) * spans_m.fold(size_m.norm(), f64::max) + Vector3::z();
        (
            Isometry3::from_parts(vessel.at(centre_m).position_m.into(), rotation),
            boom_m,
        )
    }

    /// The eyes of someone on foot.
    fn head(&mut self, subject: &Subject, views: &Views, lead_rad: Vector2<f64>) -> Isometry3<f64> {
        // The eyes' height makes up for each step that the feet take, so it is blended as they are.
        let head = |view: &View| match &view.get(subject.seen.id)?.look {
            Look::Character(crew) if crew.seat.is_none() => {
                let walker = &crew.walker;
                let eye_m = walker
                    .motion()
                    .pose()
                    .inv_mul(&walker.eye())
                    .translation
                    .vector;
                Some((eye_m, walker.pitch_rad, walker.mode()))
            }
            _ => None,
        };
        let later = head(&views.later).unwrap_or((Vector3::zeros(), 0.0, Mode::Standing));
        let earlier = head(&views.earlier).unwrap_or(later);
        let span_s = views.later.time_s - views.earlier.time_s;
        let fraction = if span_s > 0.0 {
            (views.now.time_s - views.earlier.time_s) / span_s
        } else {
            1.0
        };
        let pitch_rad = earlier.1 + (later.1 - earlier.1) * fraction + lead_rad.y;
        self.body_rotation *= turned(Vector2::x() * lead_rad.x);
        // Free in space the whole body pitches, with no limit.
        let limit_rad = if matches!(later.2, Mode::Flying | Mode::Floating) {
            PI
        } else {
            PITCH_MAX_RAD
        };
        let look_rad = Vector2::new(
            self.around_rad.x,
            (pitch_rad + self.around_rad.y).clamp(-limit_rad, limit_rad),
        );
        let eye_m =
            subject.seen.motion.pose() * nalgebra::Point3::from(earlier.0.lerp(&later.0, fraction));
        Isometry3::from_parts(eye_m.coords.into(), self.body_rotation * turned(look_rad))
    }
}
