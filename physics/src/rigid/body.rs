//! One rigid body, as an [`Arena`](super::Arena) holds it.

use nalgebra::{UnitQuaternion, Vector3};
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};
use serde::{Deserialize, Serialize};

use super::{Layer, Mass, Motion, Shape, Wrench};

/// A rigid body. Its `f64` motion is the truth, and Rapier holds only a copy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub(super) id: u32,
    pub(super) layer: Layer,
    pub(super) shape: Shape,
    /// `None` for a body that keeps its velocity whatever it meets.
    pub(super) mass: Option<Mass>,
    /// Its mass while it is pinned, and so has none for the solver.
    pub(super) pinned: Option<Mass>,
    pub(super) bounce: f64,
    pub(super) radius_m: f64,
    pub(super) motion: Motion,
    pub(super) previous: Motion,
    pub(super) push: Wrench,
    pub(super) asleep: bool,
    pub(super) touching: bool,
    pub(super) supported: bool,
    /// Whether `motion` has changed since Rapier was last told of it.
    pub(super) stale: bool,
    /// Whether its shape or its pin has changed since then.
    pub(super) remade: bool,
    pub(super) copy: Option<Twin>,
}

/// The body's copy in Rapier, and what that was last told.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Twin {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    pub mass: Option<Mass>,
    pub load: Wrench,
    pub spin: Spin,
}

/// How Rapier is to treat a body's spin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Spin {
    /// Nearly at rest on the ground. It is damped, as real ground gives a little and stops a
    /// four-legged hull from rocking.
    Settling,
    Free,
    /// So fast that Rapier's gyroscopic term would add energy, and is left out.
    Whirling,
}

impl Body {
    /// A body that forces move, with its centre of mass at `motion`. The caller chooses `id`.
    pub fn dynamic(id: u32, layer: Layer, shape: Shape, mass: Mass, motion: Motion) -> Self {
        Self {
            radius_m: shape.radius_about(&mass.centre_m),
            mass: Some(mass),
            ..Self::kinematic(id, layer, shape, motion)
        }
    }

    /// A body that keeps the velocity and spin that it is given, like a lift.
    pub fn kinematic(id: u32, layer: Layer, shape: Shape, motion: Motion) -> Self {
        Self {
            id,
            layer,
            radius_m: shape.radius_about(&Vector3::zeros()),
            shape,
            mass: None,
            pinned: None,
            bounce: 0.0,
            motion,
            previous: motion,
            push: Wrench::default(),
            asleep: false,
            touching: false,
            supported: false,
            stale: true,
            remade: false,
            copy: None,
        }
    }

    /// This body, giving back `bounce` of its speed in a collision, from 0 to 1.
    pub fn with_bounce(self, bounce: f64) -> Self {
        Self { bounce, ..self }
    }

    /// A [kinematic](Self::kinematic) body of its shape, that moves as its origin does.
    pub fn into_kinematic(self) -> Self {
        let origin = self.origin();
        Self::kinematic(self.id, self.layer, self.shape, origin)
    }

    /// Has it go on from a step, in another arena, in which it was `touching` and `supported`.
    pub fn set_contact(&mut self, touching: bool, supported: bool) {
        (self.touching, self.supported) = (touching, supported);
    }

    /// The id that it was made with.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The part of its speed that a collision gives back.
    pub fn bounce(&self) -> f64 {
        self.bounce
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Its mass, unless it is kinematic.
    pub fn mass(&self) -> Option<&Mass> {
        self.mass.as_ref().or(self.pinned.as_ref())
    }

    /// Whether forces move it: it has a mass, and is not pinned.
    pub fn yields(&self) -> bool {
        self.mass.is_some()
    }

    /// Whether it is [pinned](Self::set_pinned).
    pub fn is_pinned(&self) -> bool {
        self.pinned.is_some()
    }

    /// The radius of a ball about its centre of mass that holds all of it.
    pub fn radius_m(&self) -> f64 {
        self.radius_m
    }

    /// The motion of its centre of mass.
    pub fn motion(&self) -> &Motion {
        &self.motion
    }

    /// The motion of its centre of mass before the last step.
    pub fn previous(&self) -> &Motion {
        &self.previous
    }

    /// The motion of its shape's origin, which stays put in the hull as the centre of mass drifts.
    pub fn origin(&self) -> Motion {
        self.origin_of(&self.motion)
    }

    /// Whether it is at rest and costs a step nothing.
    pub fn is_asleep(&self) -> bool {
        self.asleep
    }

    /// Whether it touched anything, or hung on a joint, in the last step.
    pub fn is_touching(&self) -> bool {
        self.touching
    }

    /// Whether something held it up against gravity in the last step.
    pub fn is_supported(&self) -> bool {
        self.supported || self.is_pinned()
    }

    /// Adds a push in its own axes, for the next step only. A push does not wake it.
    pub fn push(&mut self, push: Wrench) {
        self.push = self.push + push;
    }

    /// Wakes it, and keeps it awake for the next half second.
    pub fn wake(&mut self) {
        self.asleep = false;
        self.stale = true;
    }

    /// Moves it at once, and wakes it.
    pub fn set_motion(&mut self, motion: Motion) {
        (self.motion, self.previous) = (motion, motion);
        self.wake();
    }

    /// Changes a dynamic body's mass. The shape stays where it is as the centre of mass moves.
    pub fn set_mass(&mut self, mass: Mass) {
        let Some(old) = self.mass.as_mut().or(self.pinned.as_mut()) else {
            return;
        };
        let shift = Motion::at(mass.centre_m - old.centre_m);
        *old = mass;
        self.motion = self.motion.carry(&shift);
        self.previous = self.previous.carry(&shift);
        self.radius_m = self.shape.radius_about(&mass.centre_m);
    }

    /// Gives it another shape about the same origin, and wakes it.
    pub fn set_shape(&mut self, shape: Shape) {
        self.radius_m = shape.radius_about(&self.centre_m());
        (self.shape, self.remade) = (shape, true);
        self.wake();
    }

    /// Stops a dynamic body dead in its frame, where nothing can move it, or lets it go again.
    pub fn set_pinned(&mut self, pinned: bool) {
        if pinned == self.is_pinned() || self.mass().is_none() {
            return;
        }
        std::mem::swap(&mut self.mass, &mut self.pinned);
        self.remade = true;
        self.set_motion(Motion {
            rotation: self.motion.rotation,
            ..Motion::at(self.motion.position_m)
        });
    }

    /// Applies an impulse at `point_m`, both in the frame's axes, and wakes it.
    pub fn strike(&mut self, point_m: &Vector3<f64>, impulse_ns: &Vector3<f64>) {
        let Some(mass) = &self.mass else { return };
        let motion = &mut self.motion;
        let own_nms = motion.rotation.inverse() * (point_m - motion.position_m).cross(impulse_ns);
        let inverse = mass.inertia_kgm2.try_inverse().unwrap_or_default();
        motion.velocity_mps += impulse_ns / mass.kg;
        motion.spin_radps += motion.rotation * (inverse * own_nms);
        self.wake();
    }

    /// Turns it to where it stood earlier in the tick. The same spin there would be another energy, so it keeps its
    /// angular momentum instead, or as much of that as its energy allows.
    pub(super) fn turn_back(&mut self, rotation: UnitQuaternion<f64>) {
        let old = std::mem::replace(&mut self.motion.rotation, rotation);
        let inertia_kgm2 = self.mass.map(|mass| mass.inertia_kgm2).unwrap_or_default();
        let Some(inverse) = inertia_kgm2.try_inverse() else {
            return;
        };
        let spin_radps = self.motion.spin_radps;
        let momentum_nms = old * (inertia_kgm2 * (old.inverse() * spin_radps));
        let new_radps = rotation * (inverse * (rotation.inverse() * momentum_nms));
        let (before, after) = (momentum_nms.dot(&spin_radps), momentum_nms.dot(&new_radps));
        let share = if after > before {
            (before / after).sqrt()
        } else {
            1.0
        };
        self.motion.spin_radps = new_radps * share;
    }

    pub(super) fn centre_m(&self) -> Vector3<f64> {
        self.mass().map(|mass| mass.centre_m).unwrap_or_default()
    }

    pub(super) fn origin_of(&self, centre: &Motion) -> Motion {
        centre.carry(&Motion::at(-self.centre_m()))
    }

    /// How far its centre went in the last step.
    pub(super) fn stride_m(&self) -> Vector3<f64> {
        self.motion.position_m - self.previous.position_m
    }
}
