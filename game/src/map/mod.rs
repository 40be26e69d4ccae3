//! The map: the real system seen from far off, on which the autopilot's target is picked.

mod chart;
mod path;

use farhold_physics::space::{CelestialId, Gravity};
use macroquad::input::MouseButton;
use macroquad::math::{Vec2, vec2};
use nalgebra::{UnitQuaternion, Vector3};

use crate::hud::Lens;
use crate::input::Devices;
use crate::overlay::Sheet;
use crate::render::Camera;
use crate::sight::{Subject, Target, surface_m};

const FOV_RAD: f64 = 0.7;
/// How near the pointer must be to a mark to pick it, as a share of the window's height.
const PICK_SHARE: f32 = 0.022;
/// A body that looks larger than this share of the window has places to pick on it.
const PLACES_SHARE: f64 = 0.12;
/// How far above the ground a picked place is.
const HOVER_M: f64 = 120.0;

pub struct Map {
    /// The body that the camera goes round, and the point beside it that it looks at.
    focus: (CelestialId, Vector3<f64>),
    /// Has +Y along the axis of the system, and −Z towards the subject's side of it.
    axes: UnitQuaternion<f64>,
    yaw_rad: f64,
    pitch_rad: f64,
    distance_m: f64,
}

impl Default for Map {
    fn default() -> Self {
        Self {
            focus: (CelestialId::ROOT, Vector3::zeros()),
            axes: UnitQuaternion::identity(),
            yaw_rad: 0.0,
            pitch_rad: -1.0,
            distance_m: 1e6,
        }
    }
}

impl Map {
    /// A map that shows both the subject and its `target`, unless the site is flat or empty.
    pub fn open(subject: &Subject, target: Option<Target>) -> Option<Self> {
        let Gravity::Radial { radius_m, .. } = subject.body().gravity else {
            return None;
        };
        let here_m = subject.motion().position_m;
        let there_m = target
            .and_then(|target| target.locate(subject))
            .map_or(here_m, |(motion, _)| motion.position_m);
        let far_m = if there_m.norm() > here_m.norm() {
            there_m
        } else {
            here_m
        };
        // Seen from the sunny side of the plane that holds the way there, with that way across.
        let sun = subject.cosmos.sun().map(|sun| {
            subject
                .cosmos
                .system()
                .relative(sun, subject.view.body, subject.view.time_s)
        });
        let light = sun
            .and_then(|sun| sun.position_m.try_normalize(1.0))
            .unwrap_or(here_m.normalize());
        let across = far_m.normalize();
        let back = (light - across * light.dot(&across))
            .try_normalize(1e-3)
            .unwrap_or_else(|| across.cross(&Vector3::new(0.6, 0.0, 0.8)));
        Some(Self {
            focus: (
                subject.view.body,
                across * ((far_m.norm() - here_m.norm().min(2.0 * radius_m)) * 0.4).max(0.0),
            ),
            axes: UnitQuaternion::face_towards(&back, &back.cross(&across)),
            yaw_rad: 0.0,
            pitch_rad: 0.0,
            distance_m: (far_m.norm() * 1.9).max(here_m.norm() * 4.2),
        })
    }

    fn rotation(&self) -> UnitQuaternion<f64> {
        self.axes * UnitQuaternion::from_euler_angles(self.pitch_rad, self.yaw_rad, 0.0)
    }

    pub fn camera(&self, subject: &Subject) -> Camera {
        let (system, view) = (subject.cosmos.system(), subject.view);
        let centre_m = |body| system.relative(body, view.body, view.time_s).position_m;
        let mut position_m = centre_m(self.focus.0)
            + self.focus.1
            + self.rotation() * Vector3::z() * self.distance_m;
        for (id, body) in system.iter() {
            let (out_m, least_m) = (
                position_m - centre_m(id),
                body.radius_m() + 1.5 * body.orbit_altitude_m,
            );
            if out_m.norm() < least_m {
                position_m = centre_m(id) + *body.up_at(&out_m) * least_m;
            }
        }
        Camera {
            body: view.body,
            position_m,
            rotation: self.rotation(),
            fov_y_rad: FOV_RAD,
        }
    }

    /// Turns, pans and zooms, and returns whatever was clicked on.
    pub fn use_mouse(
        &mut self,
        devices: &Devices,
        subject: &Subject,
        window_px: Vec2,
    ) -> Option<Target> {
        let lens = Lens::new(&self.camera(subject), window_px);
        let step = (devices.moved / lens.focal as f32).as_dvec2();
        match devices.drag {
            Some((MouseButton::Left, _)) => {
                self.yaw_rad -= 4.0 * step.x;
                self.pitch_rad = (self.pitch_rad - 4.0 * step.y).clamp(-1.55, 1.55);
            }
            Some(_) => {
                self.focus.1 +=
                    self.rotation() * Vector3::new(-step.x, step.y, 0.0) * self.distance_m
            }
            None => {}
        }
        if devices.notches != 0.0 {
            self.zoom(
                devices.notches.into(),
                &lens,
                devices.pointer_px.unwrap_or(lens.centre),
                subject,
            );
        }
        pick(subject, &lens, devices.click_px?)
    }

    /// Moves along the line to the pointer, so that what is under it stays there.
    fn zoom(&mut self, notches: f64, lens: &Lens, pointer: Vec2, subject: &Subject) {
        let (system, view) = (subject.cosmos.system(), subject.view);
        let ray = lens.ray(pointer);
        let forward = self.rotation() * -Vector3::z();
        if let Some((body, hit_m)) = first_body(subject, &lens.position_m, &ray) {
            // Onto that body's surface, which the camera then follows and never passes.
            self.distance_m = (hit_m - lens.position_m).dot(&forward);
            let centre_m = system.relative(body, view.body, view.time_s).position_m;
            self.focus = (body, lens.position_m + forward * self.distance_m - centre_m);
        }
        let next_m = (self.distance_m * 0.8_f64.powf(notches)).clamp(15_000.0, 2e8);
        self.focus.1 += (ray / ray.dot(&forward) - forward) * (self.distance_m - next_m);
        self.distance_m = next_m;
    }

    pub fn draw(&self, sheet: &Sheet, devices: &Devices) {
        let pointer = sheet
            .pen
            .point_at(devices.pointer_px.unwrap_or(vec2(-1e3, -1e3)));
        chart::draw(sheet, pick(sheet.subject, &sheet.lens, pointer));
    }
}

/// The first body on a ray along the unit `direction`, and where it is met.
fn first_body(
    subject: &Subject,
    from_m: &Vector3<f64>,
    direction: &Vector3<f64>,
) -> Option<(CelestialId, Vector3<f64>)> {
    let (system, view) = (subject.cosmos.system(), subject.view);
    let hits = system.iter().filter_map(|(id, body)| {
        let centre_m = system.relative(id, view.body, view.time_s).position_m;
        Some((
            id,
            entry_m(&(centre_m - from_m), body.radius_m(), direction)?,
        ))
    });
    hits.min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(id, distance_m)| (id, from_m + direction * distance_m))
}

/// How far a ray from the origin goes along the unit `direction` before it enters a ball.
fn entry_m(centre_m: &Vector3<f64>, radius_m: f64, direction: &Vector3<f64>) -> Option<f64> {
    let nearest_m = centre_m.dot(direction);
    let half_chord_m2 = radius_m * radius_m - (centre_m - direction * nearest_m).norm_squared();
    (half_chord_m2 > 0.0 && nearest_m > 0.0).then(|| nearest_m - half_chord_m2.sqrt())
}

/// The target at `point`: a mark, or else a body or a place on one.
fn pick(subject: &Subject, lens: &Lens, point: Vec2) -> Option<Target> {
    let height = 2.0 * lens.centre.y;
    let marks = Target::all(subject).into_iter().filter_map(|target| {
        let off = lens
            .project(&target.locate(subject)?.0.position_m)?
            .distance(point);
        (off < PICK_SHARE * height).then_some((off, target))
    });
    marks
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, target)| target)
        .or_else(|| {
            let (id, hit_m) = first_body(subject, &lens.position_m, &lens.ray(point))?;
            let (system, time_s) = (subject.cosmos.system(), subject.view.time_s);
            let (body, centre_m) = (
                &system[id],
                system.relative(id, subject.view.body, time_s).position_m,
            );
            let height_m = surface_m(subject.cosmos, id, time_s, &(hit_m - centre_m))?;
            if lens.focal * body.radius_m() / (centre_m - lens.position_m).norm()
                < PLACES_SHARE * 2.0 * f64::from(height)
            {
                return Some(Target::Body(id));
            }
            let up = body.rotation_at(time_s).inverse() * (hit_m - centre_m).normalize();
            Some(Target::Place(
                id,
                up * (body.radius_m() + height_m + HOVER_M),
            ))
        })
}
