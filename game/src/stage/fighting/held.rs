//! Draws the weapons that characters hold, and moves the player's own as it is drawn, carried, fired
//! and reloaded.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use farhold_world::content::{Key, ShotForm};
use farhold_world::sim::{Condition, EntityId, Look, Party};
use nalgebra::{Isometry3, Point3, Translation3, UnitQuaternion, Vector3};

use super::Frame;
use super::brush::{Brush, left};
use crate::models::{WeaponModel, own_arm};
use crate::render::{Instance, Mesh, Renderer};

/// Where someone sees their own grip, from their eyes.
const OWN_GRIP_M: Vector3<f64> = Vector3::new(0.25, -0.28, -0.6);
const DRAW_S: f64 = 0.25;
const SWING_S: f64 = 0.42;

/// A character's right hand from the camera, turned as it looks.
pub type Hands = BTreeMap<EntityId, Isometry3<f64>>;

pub struct Held {
    models: BTreeMap<Key, WeaponModel<Mesh>>,
    arm: Mesh,
    /// Where each weapon's muzzle is in this frame.
    pub muzzles_m: BTreeMap<EntityId, Vector3<f64>>,
    /// The player's weapon, and when it was drawn.
    drawn: (Option<Key>, f64),
    /// The way that the player looked a moment ago, which the weapon trails.
    trailing: UnitQuaternion<f64>,
    /// How far through a pair of steps the player is, and how hard they walk, from 0 to 1.
    stride: (f64, f64),
}

/// A move by `shift_m`, and a turn up, to the left and anticlockwise.
fn nudge(shift_m: [f64; 3], [pitch, yaw, roll]: [f64; 3]) -> Isometry3<f64> {
    let about = |axis: usize, turn_rad: f64| UnitQuaternion::new(Vector3::ith(axis, turn_rad));
    Isometry3::from_parts(
        Vector3::from(shift_m).into(),
        about(1, yaw) * about(0, pitch) * about(2, roll),
    )
}

/// Rises from 0 to 1 by `peak`, and falls back by 1.
fn pulse(share: f64, peak: f64) -> f64 {
    let part = (share / peak)
        .min((1.0 - share) / (1.0 - peak))
        .clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

/// How a weapon of `form` has moved in the hand, `since_s` after it was used.
fn action(form: ShotForm, since_s: f64) -> Isometry3<f64> {
    match form {
        ShotForm::Cut => {
            let out = pulse(since_s / SWING_S + 0.08, 0.3);
            nudge(
                [-0.36 * out, 0.08 * out, -0.16 * out],
                [-0.9 * out, 1.1 * out, 0.9 * out],
            )
        }
        ShotForm::Grenade => {
            let out = pulse(since_s / SWING_S + 0.1, 0.25);
            nudge(
                [-0.08 * out, 0.16 * out, -0.2 * out],
                [-0.5 * out, 0.0, 0.0],
            )
        }
        _ => {
            let size = if form == ShotForm::Bolt { 1.8 } else { 1.0 };
            let kick = size * (-since_s * 20.0 / size).exp();
            nudge([0.0, 0.004 * kick, 0.045 * kick], [0.045 * kick, 0.0, 0.0])
        }
    }
}

impl Held {
    pub fn new(renderer: &Renderer) -> Self {
        Self {
            models: BTreeMap::new(),
            arm: renderer.upload(&own_arm()),
            muzzles_m: BTreeMap::new(),
            drawn: (None, 0.0),
            trailing: UnitQuaternion::identity(),
            stride: (0.0, 0.0),
        }
    }

    pub fn add(&mut self, brush: &mut Brush, frame: &Frame, hands: &Hands) {
        self.muzzles_m.clear();
        let arms = frame.view.combat.arms.as_ref();
        let own = arms
            .and_then(|it| it.weapon)
            .filter(|_| frame.view.hands.free);
        if self.drawn.0 != own || self.drawn.1 > frame.view.time_s {
            self.drawn = (own, frame.view.time_s);
        }
        let carried = self.carry(frame);
        for (&who, &hand) in hands {
            let is_own = who == frame.subject.seen.id;
            let reload = arms.filter(|_| is_own).and_then(|it| it.reloading);
            let view = (is_own && frame.in_head).then_some(carried);
            self.add_one(
                brush,
                frame,
                (who, view.unwrap_or(hand)),
                view.is_some(),
                reload,
            );
        }
    }

    /// The player's grip before their eyes, which trails their turns and bobs with their steps.
    fn carry(&mut self, frame: &Frame) -> Isometry3<f64> {
        let (subject, eyes) = (frame.subject, frame.camera.rotation);
        let lag_rad = (eyes.inverse() * self.trailing)
            .scaled_axis()
            .cap_magnitude(0.25)
            * (-12.0 * frame.seconds).exp();
        self.trailing = eyes * UnitQuaternion::new(lag_rad);
        let speed_mps = (subject.velocity().0.norm() * f64::from(subject.seen.grounded)).min(7.0);
        let (phase, effort) = &mut self.stride;
        *phase = (*phase + speed_mps * frame.seconds / (1.1 + 0.36 * speed_mps)).fract();
        *effort += (speed_mps / 5.0 - *effort) * (8.0 * frame.seconds).min(1.0);
        let bob_m = Vector3::new((TAU * *phase).sin(), -(2.0 * TAU * *phase).cos() * 0.6, 0.0)
            * (0.012 * *effort);
        let breath_m = Vector3::y() * 0.002 * (1.6 * frame.view.time_s).sin();
        let low = f64::from(left(frame.view.time_s - self.drawn.1, DRAW_S)).powi(2);
        Isometry3::from_parts(
            Translation3::identity(),
            eyes * UnitQuaternion::new(lag_rad * 0.25),
        ) * Translation3::from(OWN_GRIP_M + bob_m + breath_m)
            * nudge([0.0, -0.25 * low, 0.0], [0.02 - 0.7 * low, 0.035, 0.0])
    }

    fn add_one(
        &mut self,
        brush: &mut Brush,
        frame: &Frame,
        (who, hand): (EntityId, Isometry3<f64>),
        first_person: bool,
        reload: Option<f64>,
    ) -> Option<()> {
        let Look::Character(crew) = &frame.view.get(who)?.look else {
            return None;
        };
        let key = crew
            .weapon
            .filter(|_| crew.seat.is_none() && crew.condition == Condition::Up)?;
        let weapon = frame.content.weapon(key)?;
        let shot = frame.content.shot(weapon.shot)?;
        let model = self.models.entry(key).or_insert_with(|| {
            let item = weapon.item.and_then(|it| frame.content.item(it));
            let paint = item.map_or(shot.colour, |it| it.colour);
            WeaponModel::sculpt(shot, paint.0).map(|data| frame.renderer.upload(&data))
        });
        let since_s = frame.effects.since_fired_s(Party::Thing(who));
        let tipped = reload.map_or(0.0, |share| (2.5 * (PI * share).sin()).min(1.0));
        let mut used = since_s.map_or(Isometry3::identity(), |it| action(shot.form, it));
        used.translation.vector *= f64::from(first_person);
        let grip = hand
            * used
            * nudge(
                [-0.03 * tipped, 0.03 * tipped, 0.0],
                [0.3 * tipped, 0.45 * tipped, -0.5 * tipped],
            );
        let out_m = reload.map_or(0.0, |share| 0.4 * pulse((share - 0.15) / 0.7, 0.5));
        let load = grip * Translation3::new(0.0, -out_m, 0.0);
        // What is thrown or shot off it is gone until the next is ready.
        let is_sent = matches!(shot.form, ShotForm::Bolt | ShotForm::Grenade) && since_s.is_some();
        let support = (model.fore_m.filter(|_| first_person))
            .map(|at_m| load * nudge(at_m.into(), [0.5, -0.75, 0.0]));
        let parts = [
            Some((&model.body, grip)),
            (!is_sent).then_some((&model.load, load)),
            first_person.then_some((&self.arm, grip)),
            support.map(|pose| (&self.arm, pose)),
        ];
        let share = if first_person { frame.hand_scale } else { 1.0 };
        (brush.scene.instances).extend(
            parts
                .into_iter()
                .flatten()
                .map(|(mesh, pose)| Instance::new(mesh, pose).nearer(share)),
        );
        let muzzle = Point3::from(model.muzzle_m);
        self.muzzles_m.insert(who, (grip * muzzle).coords);
        if let Some(since_s) = since_s.filter(|_| shot.form == ShotForm::Cut && first_person) {
            // The arc that its tip has just cut.
            let tip_m = |step: u8| {
                (hand * action(shot.form, since_s.min(0.09) * f64::from(step) / 6.0) * muzzle)
                    .coords
            };
            for step in 0..6 {
                let alpha = left(since_s, 0.22) * f32::from(step + 1) / 7.0;
                brush.streak([tip_m(step), tip_m(step + 1)], 0.012, shot.colour.0, alpha);
            }
        }
        Some(())
    }
}
