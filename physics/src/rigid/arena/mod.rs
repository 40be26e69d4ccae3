//! Owns the bodies of one frame, and the Rapier world that resolves their contacts.
//!
//! Rapier works in `f32`, so its world floats: it is centred on the bodies and, where there is no
//! ground, moves along with them. Two ships docking at 3,000 m/s, or a crate in the hold of one,
//! are slow and near the origin there. Shifting the frame leaves that world untouched.

mod balls;
mod blow;
mod packing;
mod query;
mod seams;
mod solver;
mod step;
mod surface;
mod sweep;

use nalgebra::{Isometry3, Vector3};
use rapier3d::prelude::{ColliderHandle, ImpulseJointHandle};
use serde::{Deserialize, Serialize};

pub use blow::Blow;
pub use query::{Contact, Obstacle};
use solver::Solver;

use super::{Body, Layer, Motion, Shape};

/// A collider that stands still in the frame: a chunk of terrain, a floor or a wall.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fixture {
    /// The id that queries and impacts report. Several fixtures may share one.
    pub id: u32,
    /// Its layer.
    pub layer: Layer,
    /// Its shape.
    pub shape: Shape,
    /// Where the shape's origin is. Velocity and spin must be zero.
    pub place: Motion,
}

#[derive(Clone, Serialize, Deserialize)]
struct Held {
    key: u64,
    fixture: Fixture,
    collider: Option<ColliderHandle>,
}

/// How a joint holds two bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum JointKind {
    /// At one point, free to turn.
    Ball,
    /// Rigidly.
    Fixed,
}

#[derive(Clone, Serialize, Deserialize)]
struct Joint {
    kind: JointKind,
    ids: [u32; 2],
    /// The joint's pose about each shape's origin.
    poses: [Isometry3<f64>; 2],
    handle: Option<ImpulseJointHandle>,
}

/// Two things that began to touch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Impact {
    /// Their ids, the lower first.
    pub ids: [u32; 2],
    /// How fast they were closing.
    pub speed_mps: f64,
}

/// Bodies, fixtures and joints in one frame.
#[derive(Clone, Default)]
pub struct Arena {
    /// In order of id.
    bodies: Vec<Body>,
    fixtures: Vec<Held>,
    joints: Vec<Joint>,
    solver: Solver,
    impacts: Vec<Impact>,
    spans: Vec<sweep::Span>,
}

impl Arena {
    /// Adds a body, whose id no other body here may have.
    pub fn insert(&mut self, body: Body) {
        let index = self.bodies.partition_point(|other| other.id < body.id);
        self.bodies.insert(index, body);
    }

    /// Takes out the body with this id, and breaks its joints.
    pub fn remove(&mut self, id: u32) -> Option<Body> {
        let mut body = self.bodies.remove(self.index_of(id)?);
        self.joints.retain(|joint| !joint.ids.contains(&id));
        self.solver.remove_body(&mut body);
        Some(body)
    }

    /// The bodies, in order of id.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// The bodies, in order of id.
    pub fn bodies_mut(&mut self) -> &mut [Body] {
        &mut self.bodies
    }

    /// Where in [`bodies`](Self::bodies) the one with this id is.
    pub fn index_of(&self, id: u32) -> Option<usize> {
        index_of(&self.bodies, id)
    }

    /// The body with this id.
    pub fn body(&self, id: u32) -> Option<&Body> {
        self.index_of(id).map(|index| &self.bodies[index])
    }

    /// The body with this id.
    pub fn body_mut(&mut self, id: u32) -> Option<&mut Body> {
        self.index_of(id).map(|index| &mut self.bodies[index])
    }

    /// Adds a fixture under a key of the caller's choice.
    pub fn fix(&mut self, key: u64, fixture: Fixture) {
        self.fixtures.push(Held {
            key,
            fixture,
            collider: None,
        });
    }

    /// Removes the fixtures whose keys `keep` turns down.
    pub fn retain_fixtures(&mut self, mut keep: impl FnMut(u64) -> bool) {
        for held in self.fixtures.extract_if(.., |held| !keep(held.key)) {
            self.solver.remove_fixture(&held);
        }
    }

    /// Joins two bodies at `point_m`. Returns false, and does nothing, unless both are here.
    pub fn join(&mut self, ids: [u32; 2], point_m: Vector3<f64>, kind: JointKind) -> bool {
        let pose = |id: u32| Some(self.body(id)?.origin().relate(&Motion::at(point_m)).pose());
        let [Some(first), Some(second)] = ids.map(pose) else {
            return false;
        };
        self.joints.push(Joint {
            kind,
            ids,
            poses: [first, second],
            handle: None,
        });
        true
    }

    /// Breaks every joint between two bodies, and wakes them.
    pub fn unjoin(&mut self, ids: [u32; 2]) {
        let between = |joint: &mut Joint| ids.iter().all(|id| joint.ids.contains(id));
        for joint in self.joints.extract_if(.., between) {
            self.solver.remove_joint(&joint);
        }
        let ends = self.bodies.iter_mut();
        ends.filter(|body| ids.contains(&body.id))
            .for_each(Body::wake);
    }

    /// The pairs of bodies that are joined.
    pub fn joints(&self) -> impl Iterator<Item = [u32; 2]> {
        self.joints.iter().map(|joint| joint.ids)
    }

    /// Each joint as [`join`](Self::join) would take it now.
    pub fn joint_points(&self) -> impl Iterator<Item = ([u32; 2], Vector3<f64>, JointKind)> {
        self.joints.iter().filter_map(|joint| {
            let pivot = Motion::at(joint.poses[0].translation.vector);
            let point_m = self.body(joint.ids[0])?.origin().carry(&pivot).position_m;
            Some((joint.ids, point_m, joint.kind))
        })
    }

    /// What began to touch in the last step.
    pub fn impacts(&self) -> &[Impact] {
        &self.impacts
    }

    /// Expresses everything in another frame, given the old frame's motion within it. Fixtures are
    /// dropped unless the two frames are parallel and at rest to each other.
    pub fn reframe(&mut self, old: &Motion) {
        if is_shift(old) {
            for held in &mut self.fixtures {
                held.fixture.place.position_m += old.position_m;
            }
        } else {
            self.retain_fixtures(|_| false);
        }
        self.solver.reframe(old);
        for body in &mut self.bodies {
            reframe(body, old);
        }
    }

    /// Moves the chosen bodies, with the joints between them, to `other`, given this frame's motion
    /// within that one. A joint to a body that stays is broken.
    pub fn transfer(&mut self, other: &mut Self, within: &Motion, chosen: impl Fn(u32) -> bool) {
        let moves = |joint: &mut Joint| joint.ids.into_iter().any(&chosen);
        for joint in self.joints.extract_if(.., moves) {
            if joint.ids.into_iter().all(&chosen) {
                other.joints.push(Joint {
                    handle: None,
                    ..joint
                });
            }
        }
        for mut body in self.bodies.extract_if(.., |body| chosen(body.id)) {
            self.solver.remove_body(&mut body);
            reframe(&mut body, within);
            other.insert(body);
        }
    }
}

fn index_of(bodies: &[Body], id: u32) -> Option<usize> {
    bodies.binary_search_by_key(&id, |body| body.id).ok()
}

fn is_shift(motion: &Motion) -> bool {
    *motion == Motion::at(motion.position_m)
}

fn reframe(body: &mut Body, old: &Motion) {
    body.motion = old.carry(&body.motion);
    body.previous = old.coasted(-crate::TICK_S).carry(&body.previous);
    if !is_shift(old) {
        body.wake();
    }
}
