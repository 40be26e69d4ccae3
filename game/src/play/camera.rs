//! Where the camera is: in the subject's eyes, or on a boom that shortens for whatever is behind.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use farhold_physics::character::Mode;
use farhold_physics::thrust::Envelope;
use farhold_world::sim::{Deposits, Look, View};
use nalgebra::{Isometry3, UnitQuaternion, Vector2, Vector3};

use super::clearance::{Clearance, share_clear_of_ore};
use super::{Subject, Vessel, Views};

/// Where the boom ends for someone on foot, from their eyes: over the right shoulder.
const SHOULDER_M: Vector3<f64> = Vector3::new(0.6, 0.15, 4.0);
/// Any nearer, and the subject's own suit would hide what it looks at.
const BOOM_MIN_M: f64 = 1.8;
/// How far the chase camera looks down on a ship.
const OVERLOOK_RAD: f64 = 0.16;
const PITCH_MAX_RAD: f64 = FRAC_PI_2 - 0.02;

pub struct Chase {
    pub third_person: bool,
    /// Whether thrust, wind and blows shake the picture.
    pub shakes: bool,
    /// The camera's pose in the view. It looks along −Z.
    pub pose: Isometry3<f64>,
    /// Whether the camera is in or close behind the subject's head, which is then not drawn.
    pub in_head: bool,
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
}

impl Default for Chase {
    fn default() -> Self {
        Self {
            third_person: true,
            shakes: true,
            pose: Isometry3::identity(),
            in_head: false,
            body_rotation: UnitQuaternion::identity(),
            around_rad: Vector2::zeros(),
            zoom: 1.0,
            extension: 1.0,
            trailing: None,
            seated: None,
            clearance: Clearance::default(),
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

impl Chase {
    /// Starts on a new subject. An onlooker stands back and to one side.
    pub(super) fn restart(&mut self, watching: bool) {
        (self.trailing, self.seated, self.extension) = (None, None, 1.0);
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
        let (pivot_m, boom_m) = (
            pivot.translation.vector,
            pivot.rotation * boom_m * self.zoom,
        );
        let own = subject
            .vessel
            .map_or(subject.seen.id, |vessel| vessel.seen.id);
        let free = self.clearance.free_share(subject, own, &pivot_m, &boom_m);
        let free = free.min(share_clear_of_ore(subject, deposits, &pivot_m, &boom_m));
        // In at once, so that it is never behind a wall, and out gently.
        self.extension = free.min(self.extension + (free - self.extension) * closing(4.0, seconds));
        let boom_m = boom_m * self.extension;
        self.in_head = match subject.vessel {
            Some(_) => !self.third_person,
            None => boom_m.norm() < BOOM_MIN_M,
        };
        self.pose = Isometry3::from_parts((pivot_m + boom_m).into(), pivot.rotation);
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
            let eye_m = vessel.at(seat.eye_m).position_m;
            return (
                Isometry3::from_parts(eye_m.into(), attitude * turned(self.around_rad)),
                Vector3::zeros(),
            );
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
