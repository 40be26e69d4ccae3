//! The wrapper round Rapier: it copies bodies in, steps them and reads them back.

use std::sync::Mutex;

use nalgebra::Vector3;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Held, Impact, Joint, JointKind, index_of};
use crate::TICK_S;
use crate::rigid::body::{Spin, Twin};
use crate::rigid::convert::{narrow, narrow_mass, narrow_pose, widen, widen_rotation};
use crate::rigid::{Body, Layer, Motion, Shape, Wrench};
use crate::space::Field;

/// Landing gear holds on any slope that can be walked at ease.
const FRICTION: f32 = 0.8;
/// A body sleeps below twice this speed. Rapier's own 0.1 m/s would stop a slow topple.
const SLEEP_MPS: f32 = 0.015;
/// How far and how fast the bodies may get in Rapier's world before it is moved to them.
const STRAY_M: f64 = 128.0;
const STRAY_MPS: f64 = 8.0;
/// Changes smaller than these are not passed on, since telling Rapier anything has a cost.
const LOAD_STEP_MPS2: f64 = 1e-5;
/// The same for a body on the ground, where friction swamps far more.
const GROUNDED_LOAD_STEP_MPS2: f64 = 1e-3;
const MASS_STEP: f64 = 1e-3;
/// One pass over the contacts makes two flat faces rebound at up to 18% of their closing speed, and
/// spin. That is lost in a pile, but not when docking, so a few bodies get more passes.
const FEW_BODIES: usize = 16;
const FEW_BODIES_PASSES: usize = 8;
/// Where each kind of [`Spin`] begins, and the rate at which a settling one dies away.
const SETTLING_MPS: f64 = 0.4;
const SETTLING_HZ: f32 = 2.0;
const WHIRLING_RADPS: f64 = 10.0;
/// A gentler touch is no impact.
const IMPACT_MPS: f64 = 0.02;

/// A Rapier world, and where in the frame it floats.
#[derive(Serialize, Deserialize)]
pub struct Solver {
    pub world: PhysicsWorld,
    anchor_m: Vector3<f64>,
    drift_mps: Vector3<f64>,
    may_sleep: bool,
}

impl Clone for Solver {
    fn clone(&self) -> Self {
        let world = super::packing::copy(&self.world);
        Self { world, ..*self }
    }
}

impl Default for Solver {
    fn default() -> Self {
        let mut world = PhysicsWorld::default();
        world.integration_parameters.dt = TICK_S as f32;
        // Merged contacts drop a different foot on each tick, so a landed hull never settles.
        world.integration_parameters.contact_clustering = false;
        // The default caps every speed at 400 m/s.
        world.integration_parameters.normalized_max_linear_velocity = f32::MAX;
        Self {
            world,
            anchor_m: Vector3::zeros(),
            drift_mps: Vector3::zeros(),
            may_sleep: false,
        }
    }
}

impl Solver {
    pub fn reframe(&mut self, old: &Motion) {
        let moved = old.carry(&Motion::moving(self.anchor_m, self.drift_mps));
        (self.anchor_m, self.drift_mps) = (moved.position_m, moved.velocity_mps);
    }

    pub fn remove_body(&mut self, body: &mut Body) {
        if let Some(twin) = body.copy.take() {
            self.world.remove_body(twin.body);
        }
    }

    pub fn remove_joint(&mut self, joint: &Joint) {
        if let Some(handle) = joint.handle {
            self.world.impulse_joints.remove(handle, true);
        }
    }

    pub fn remove_fixture(&mut self, held: &Held) {
        if let Some(collider) = held.collider {
            self.world.remove_collider(collider);
        }
    }

    /// Brings Rapier's copy up to date, and takes one step in it.
    pub fn step(
        &mut self,
        (bodies, fixtures, joints): (&mut [Body], &mut [Held], &mut [Joint]),
        field: &Field<'_>,
        impacts: &mut Vec<Impact>,
    ) {
        let moved = self.follow(bodies, !fixtures.is_empty());
        let gravity_mps2 = field.free_fall(&self.anchor_m, &self.drift_mps, 0.0);
        self.world.gravity = narrow(&gravity_mps2);
        // Sleep zeroes a velocity, which is right only for what lies on the ground.
        let may_sleep = !fixtures.is_empty() && gravity_mps2.norm() > 1e-3;
        let renew = moved || may_sleep != self.may_sleep;
        self.may_sleep = may_sleep;
        // A reused contact keeps its normal through 11° of turn, which would shove the cargo of a
        // turning ship sideways, and misses a foot that comes down. Only a pile needs the saving.
        let parameters = &mut self.world.integration_parameters;
        let few = bodies.iter().filter(|body| !body.asleep).count() <= FEW_BODIES;
        parameters.contact_recycling = may_sleep && !few;
        let passes = if few { FEW_BODIES_PASSES } else { 1 };
        parameters.num_internal_pgs_iterations = passes;
        parameters.num_internal_stabilization_iterations = passes;
        // Rapier sweeps only against fixtures, but first weighs every piece of each fast body.
        parameters.max_ccd_substeps = usize::from(!fixtures.is_empty());
        for held in fixtures {
            self.copy_fixture(held, moved);
        }
        for body in bodies.iter_mut() {
            body.stale |= renew;
            body.asleep &= may_sleep;
            self.copy_body(body);
            self.load(body, field, &gravity_mps2);
        }
        for joint in joints {
            self.copy_joint(joint, bodies);
        }
        let impacts = Mutex::new(impacts);
        self.world
            .step_with_events(&(), &Listener { bodies, impacts });
        self.anchor_m += self.drift_mps * TICK_S;
    }

    /// Moves the world to the bodies if they have strayed, and says whether it did.
    fn follow(&mut self, bodies: &[Body], grounded: bool) -> bool {
        // Bodies in contact are the ones that need the precision.
        let any_touch = bodies.iter().any(|body| body.touching && !body.asleep);
        let leaders = bodies
            .iter()
            .filter(|body| !body.asleep && body.touching == any_touch);
        let (mut centre_m, mut mean_mps, mut count) = (Vector3::zeros(), Vector3::zeros(), 0.0);
        for body in leaders {
            centre_m += body.motion.position_m;
            mean_mps += body.motion.velocity_mps;
            count += 1.0;
        }
        centre_m /= count;
        mean_mps *= if grounded { 0.0 } else { 1.0 / count };
        let stray_mps = if grounded { 0.0 } else { STRAY_MPS };
        let strayed = (centre_m - self.anchor_m).norm() > STRAY_M
            || (mean_mps - self.drift_mps).norm() > stray_mps;
        if strayed {
            // A round shift keeps the contacts' stored impulses.
            let steps = (centre_m - self.anchor_m) / (0.5 * STRAY_M);
            self.anchor_m += steps.map(f64::round) * (0.5 * STRAY_M);
            self.drift_mps = mean_mps;
        }
        strayed
    }

    fn pose(&self, motion: &Motion) -> Pose {
        narrow_pose(&(motion.position_m - self.anchor_m), &motion.rotation)
    }

    fn copy_fixture(&mut self, held: &mut Held, moved: bool) {
        let fixture = &held.fixture;
        match held.collider {
            Some(collider) if moved => {
                let pose = self.pose(&fixture.place);
                self.world.colliders[collider].set_position(pose);
            }
            Some(_) => {}
            None => {
                let collider = collider(fixture.id, fixture.layer, &fixture.shape)
                    .position(self.pose(&fixture.place));
                held.collider = Some(self.world.insert_collider(collider, None));
            }
        }
    }

    fn copy_body(&mut self, body: &mut Body) {
        if body.copy.is_none() {
            body.copy = Some(self.add(body));
            (body.stale, body.remade) = (true, false);
        }
        if std::mem::take(&mut body.remade) {
            self.remake(body);
        }
        let pose = body.stale.then(|| self.pose(&body.origin()));
        let Some(twin) = &mut body.copy else { return };
        if let (Some(mass), Some(told)) = (&body.mass, &mut twin.mass)
            && ((mass.kg - told.kg).abs() > MASS_STEP * told.kg
                || (mass.centre_m - told.centre_m).norm() > MASS_STEP)
        {
            self.world.colliders[twin.collider].set_mass_properties(narrow_mass(mass));
            *told = *mass;
        }
        if let Some(pose) = pose {
            let copy = &mut self.world.bodies[twin.body];
            copy.set_position(pose, false);
            copy.set_linvel(narrow(&(body.motion.velocity_mps - self.drift_mps)), false);
            copy.set_angvel(narrow(&body.motion.spin_radps), false);
            let threshold = if self.may_sleep { SLEEP_MPS } else { -1.0 };
            copy.activation_mut().normalized_linear_threshold = threshold;
            if !body.asleep {
                copy.wake_up(true);
            }
            body.stale = false;
        }
    }

    fn add(&mut self, body: &Body) -> Twin {
        let (kind, collider) = kind_and_collider(body);
        let builder = RigidBodyBuilder::new(kind)
            .pose(self.pose(&body.origin()))
            .allow_fast_rotation(true)
            .sleeping(body.asleep);
        let (handle, collider) = self.world.insert(builder, collider);
        Twin {
            body: handle,
            collider,
            mass: body.mass,
            load: Wrench::default(),
            spin: Spin::Free,
        }
    }

    /// Replaces a body's collider. The body itself stays, and so do its joints.
    fn remake(&mut self, body: &mut Body) {
        let (kind, collider) = kind_and_collider(body);
        let Some(twin) = &mut body.copy else { return };
        self.world.remove_collider(twin.collider);
        self.world.bodies[twin.body].set_body_type(kind, true);
        twin.collider = self.world.insert_collider(collider, Some(twin.body));
        twin.mass = body.mass;
    }

    /// Gives a body its push, and the part of its weight that the world's one gravity leaves out.
    fn load(&mut self, body: &mut Body, field: &Field<'_>, gravity_mps2: &Vector3<f64>) {
        let (Some(mass), Some(twin), false) = (&body.mass, &mut body.copy, body.asleep) else {
            return;
        };
        let motion = &body.motion;
        let spin_radps = motion.spin_radps.norm();
        let rim_mps = motion.velocity_mps.norm() + spin_radps * body.radius_m;
        let spin = if spin_radps > WHIRLING_RADPS {
            Spin::Whirling
        } else if self.may_sleep && body.supported && rim_mps < SETTLING_MPS {
            Spin::Settling
        } else {
            Spin::Free
        };
        if spin != twin.spin {
            let copy = &mut self.world.bodies[twin.body];
            copy.enable_gyroscopic_forces(spin != Spin::Whirling);
            copy.set_angular_damping(if spin == Spin::Settling {
                SETTLING_HZ
            } else {
                0.0
            });
            twin.spin = spin;
        }
        let fall_mps2 = field.free_fall(&motion.position_m, &motion.velocity_mps, 0.0);
        let load = Wrench {
            force_n: (fall_mps2 - gravity_mps2) * mass.kg + motion.rotation * body.push.force_n,
            torque_nm: motion.rotation * body.push.torque_nm,
        };
        let change = load - twin.load;
        let step_mps2 = match body.supported {
            true => GROUNDED_LOAD_STEP_MPS2,
            false => LOAD_STEP_MPS2,
        };
        if change.force_n.amax() > step_mps2 * mass.kg || change.torque_nm.amax() > 0.0 {
            let copy = &mut self.world.bodies[twin.body];
            copy.reset_forces(false);
            copy.reset_torques(false);
            copy.add_force(narrow(&load.force_n), false);
            copy.add_torque(narrow(&load.torque_nm), false);
            twin.load = load;
        }
    }

    fn copy_joint(&mut self, joint: &mut Joint, bodies: &[Body]) {
        let twin = |id: u32| bodies[index_of(bodies, id)?].copy;
        let (None, [Some(first), Some(second)]) = (joint.handle, joint.ids.map(twin)) else {
            return;
        };
        let locked = match joint.kind {
            JointKind::Ball => JointAxesMask::LOCKED_SPHERICAL_AXES,
            JointKind::Fixed => JointAxesMask::LOCKED_FIXED_AXES,
        };
        let [one, two] = joint
            .poses
            .map(|pose| narrow_pose(&pose.translation.vector, &pose.rotation));
        let built = GenericJointBuilder::new(locked)
            .local_frame1(one)
            .local_frame2(two)
            .contacts_enabled(joint.kind == JointKind::Ball);
        joint.handle = Some(
            self.world
                .insert_impulse_joint(first.body, second.body, built),
        );
    }

    /// Whether Rapier has put the body to sleep.
    pub fn is_asleep(&self, body: &Body) -> bool {
        body.copy
            .is_some_and(|twin| self.world.bodies[twin.body].is_sleeping())
    }

    /// Where Rapier has the body's centre of mass, unless it gave up on a NaN.
    pub fn motion(&self, body: &Body) -> Option<Motion> {
        let copy = &self.world.bodies[body.copy?.body];
        let rotation = widen_rotation(*copy.rotation());
        copy.is_enabled().then(|| Motion {
            position_m: self.anchor_m + widen(copy.translation()) + rotation * body.centre_m(),
            rotation,
            velocity_mps: self.drift_mps + widen(copy.linvel()),
            spin_radps: widen(copy.angvel()),
        })
    }

    /// The ids of each touching pair, with the pair itself.
    pub fn touching(&self) -> impl Iterator<Item = ([u32; 2], &ContactPair)> {
        let pairs = self.world.contact_pairs();
        pairs
            .filter(|pair| pair.has_any_active_contact())
            .filter_map(|pair| Some((ids_of(&self.world.colliders, pair)?, pair)))
    }

    /// The pairs that `body` touches in, each with its ids.
    pub fn touching_with(&self, body: &Body) -> impl Iterator<Item = ([u32; 2], &ContactPair)> {
        let twin = body.copy.into_iter();
        twin.flat_map(|twin| self.world.contact_pairs_with(twin.collider))
            .filter(|pair| pair.has_any_active_contact())
            .filter_map(|pair| Some((ids_of(&self.world.colliders, pair)?, pair)))
    }

    /// Whether these two touched in the last step.
    pub fn touch(&self, first: &Body, second: &Body) -> bool {
        let twins = first.copy.zip(second.copy);
        let narrow_phase = &self.world.narrow_phase;
        let pair = twins.and_then(|(a, b)| narrow_phase.contact_pair(a.collider, b.collider));
        pair.is_some_and(ContactPair::has_any_active_contact)
    }

    /// Where in the frame a pair touches most deeply.
    pub fn deepest_point(&self, pair: &ContactPair) -> Option<Vector3<f64>> {
        let (manifold, contact) = pair.find_deepest_contact()?;
        let part = manifold.subshape_pos1().copied().unwrap_or(Pose::IDENTITY);
        let pose = self.world.colliders.get(pair.collider1)?.position();
        Some(self.anchor_m + widen(*pose * part * contact.local_p1))
    }
}

/// The direction in which a touching pair's first collider pushes its second, at each patch.
pub fn normals(pair: &ContactPair) -> impl Iterator<Item = Vector3<f64>> {
    let patches = pair.solver_manifolds().iter();
    patches
        .filter(|patch| !patch.data.solver_contacts.is_empty())
        .map(|patch| widen(patch.data.normal))
}

fn ids_of(colliders: &ColliderSet, pair: &ContactPair) -> Option<[u32; 2]> {
    let id = |handle: ColliderHandle| Some(colliders.get(handle)?.user_data as u32);
    Some([id(pair.collider1)?, id(pair.collider2)?])
}

fn collider(id: u32, layer: Layer, shape: &Shape) -> ColliderBuilder {
    ColliderBuilder::new(shape.parry.clone())
        .user_data(id.into())
        .collision_groups(layer.groups())
        .friction(FRICTION)
        .restitution_combine_rule(CoefficientCombineRule::Max)
}

fn kind_and_collider(body: &Body) -> (RigidBodyType, ColliderBuilder) {
    let collider = collider(body.id, body.layer, &body.shape)
        .restitution(body.bounce as f32)
        .active_events(ActiveEvents::COLLISION_EVENTS);
    match &body.mass {
        Some(mass) => (
            RigidBodyType::Dynamic,
            collider.mass_properties(narrow_mass(mass)),
        ),
        // With any density, Rapier would weigh each of its pieces.
        None => (RigidBodyType::KinematicVelocityBased, collider.density(0.0)),
    }
}

/// Hears of new contacts while the bodies still have the velocities that they met with.
struct Listener<'a> {
    bodies: &'a [Body],
    impacts: Mutex<&'a mut Vec<Impact>>,
}

impl EventHandler for Listener<'_> {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        pair: Option<&ContactPair>,
    ) {
        let Some(pair) = pair.filter(|_| event.started()) else {
            return;
        };
        let Some(mut ids) = ids_of(colliders, pair) else {
            return;
        };
        let [first_mps, second_mps] = ids.map(|id| {
            let body = index_of(self.bodies, id).map(|index| &self.bodies[index]);
            body.map_or(Vector3::zeros(), |body| body.motion.velocity_mps)
        });
        let closing = normals(pair).map(|normal| normal.dot(&(first_mps - second_mps)));
        let speed_mps = closing.fold(0.0, f64::max);
        ids.sort_unstable();
        let Ok(mut impacts) = self.impacts.lock() else {
            return;
        };
        // Ground is many colliders with one id, and Rapier reports a body's pairs together.
        if speed_mps > IMPACT_MPS && impacts.last().is_none_or(|last| last.ids != ids) {
            impacts.push(Impact { ids, speed_mps });
        }
    }

    fn handle_contact_force_event(
        &self,
        _: Real,
        _: &RigidBodySet,
        _: &ColliderSet,
        _: &ContactPair,
        _: Real,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
