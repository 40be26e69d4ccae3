//! Draws shots in flight and at rest, and the smoke of missiles.

use std::collections::BTreeMap;

use farhold_world::content::{Key, ShotForm, ShotKind};
use nalgebra::{Isometry3, Point3, Vector3};

use super::Frame;
use super::brush::{Brush, along, left};
use crate::fight::effects::TRAIL_S;
use crate::models::missile_or_bolt;
use crate::render::{Instance, Mesh, Plume};

/// Beyond this a shot's body is under a pixel, and only its glow is drawn.
const BODY_M: f64 = 250.0;
const EXHAUST: [u8; 3] = [255, 170, 80];

#[derive(Default)]
pub struct Shots(BTreeMap<Key, Mesh>);

impl Shots {
    pub fn add(&mut self, brush: &mut Brush, frame: &Frame) {
        let (combat, eye_m) = (&frame.view.combat, frame.camera.position_m);
        for shot in &combat.shots {
            let Some(kind) = frame.content.shot(shot.kind) else {
                continue;
            };
            let pose = Isometry3::from_parts(
                (shot.motion.position_m - eye_m).into(),
                shot.motion.rotation,
            );
            let (tip_m, colour) = (pose.translation.vector, kind.colour.0);
            let back = -shot.own_mps.try_normalize(1e-6).unwrap_or_default();
            // Nothing trails back through whatever fired it.
            let tail_m =
                |length_m: f64| tip_m + back * length_m.min(shot.own_mps.norm() * shot.age_s);
            match kind.form {
                ShotForm::Bullet => {
                    let width_m = 0.01 + 0.018 * kind.length.0;
                    brush.streak([tip_m, tail_m(kind.length.0)], width_m, colour, 1.0);
                    brush.glow(tip_m, 0.1 + 3.5 * width_m, colour, 1.0);
                    continue;
                }
                ShotForm::Bolt => {
                    brush.streak([tail_m(kind.length.0), tail_m(4.0)], 0.012, colour, 0.45)
                }
                _ => {}
            }
            self.add_body(brush, frame, (shot.kind, kind), pose);
            if shot.burning {
                let nozzle_m = (pose * Point3::new(0.0, 0.0, kind.length.0)).coords;
                brush.glow(nozzle_m, (0.006 * nozzle_m.norm()).max(0.7), EXHAUST, 1.4);
                brush.scene.plumes.push(Plume {
                    nozzle_m,
                    direction: pose * Vector3::z(),
                    radius_m: 0.1 * kind.length.0 as f32,
                    length_m: 2.0 * kind.length.0 as f32,
                    throttle: 1.0,
                    colour: EXHAUST,
                });
            }
        }
        for shot in &combat.lodged {
            let found = frame.locate(&shot.spot, &shot.way);
            // One in the viewer's own suit would stand across the screen.
            if let Some(((tip_m, way), kind)) = found.zip(frame.content.shot(shot.kind))
                && tip_m.norm() > 0.9
            {
                self.add_body(brush, frame, (shot.kind, kind), along(tip_m, &-way));
            }
        }
        add_trails(brush, frame);
    }

    fn add_body(
        &mut self,
        brush: &mut Brush,
        frame: &Frame,
        (key, kind): (Key, &ShotKind),
        pose: Isometry3<f64>,
    ) {
        let at_m = pose.translation.vector;
        if at_m.norm() < BODY_M {
            let make = || frame.renderer.upload(&missile_or_bolt(kind));
            (brush.scene.instances)
                .push(Instance::new(self.0.entry(key).or_insert_with(make), pose));
        }
        if kind.form == ShotForm::Grenade {
            let is_on = (frame.view.time_s * 6.0).fract() < 0.5;
            brush.glow(at_m, 0.3, [255, 70, 40], if is_on { 1.3 } else { 0.3 });
        }
    }
}

fn add_trails(brush: &mut Brush, frame: &Frame) {
    /// The most puffs between two that were left, which at a missile's speed are far apart.
    const BETWEEN_MAX: f64 = 8.0;
    for trail in frame.effects.trails.iter() {
        let puffs = trail.puffs.iter().filter_map(|(spot, born_s)| {
            let age_s = frame.view.time_s - born_s;
            Some((frame.locate(spot, &Vector3::zeros())?.0, age_s)).filter(|_| age_s >= 0.0)
        });
        let puffs: Vec<(Vector3<f64>, f64)> = puffs.collect();
        for pair in puffs.windows(2) {
            let ((from_m, age_s), to_m) = (pair[0], pair[1].0);
            let radius_m = (0.3 + 0.9 * age_s).max(0.003 * from_m.norm());
            let count = ((to_m - from_m).norm() / radius_m)
                .ceil()
                .clamp(1.0, BETWEEN_MAX);
            for step in 0..count as u32 {
                let at_m = from_m.lerp(&to_m, f64::from(step) / count);
                brush.smoke(at_m, radius_m, [214, 214, 218], 0.5 * left(age_s, TRAIL_S));
            }
        }
    }
}
