//! What the game asks to have drawn. Positions are from the camera, in inertial axes, and colours
//! are sRGB bytes.

use farhold_physics::space::CelestialId;
use nalgebra::{Isometry3, Matrix3, UnitQuaternion, Vector3};

use super::Mesh;
use super::painter::Placing;

/// Where the view is from. It looks along its own −Z.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// The body whose gravity acts here.
    pub body: CelestialId,
    /// The position from that body's centre, in its inertial axes.
    pub position_m: Vector3<f64>,
    pub rotation: UnitQuaternion<f64>,
    pub fov_y_rad: f64,
}

/// How a mesh meets what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    /// Hides it, and casts a shadow.
    Opaque,
    /// Tints it by the alpha of its colour.
    Glass,
    /// A hologram in the colour of its tint, which shows its nearest faces alone, by day or night.
    Ghost,
}

/// One placing of a mesh. Those that share a mesh and a finish are drawn in one call.
#[derive(Clone)]
pub struct Instance {
    pub mesh: Mesh,
    pub pose: Isometry3<f64>,
    pub scale: Vector3<f32>,
    /// Multiplies colour and alpha.
    pub tint: [f32; 4],
    pub finish: Finish,
    /// Casts a shadow and is not seen, as one's own body in first person.
    pub shadow_only: bool,
    /// A mesh to cast its shadow with, in place of its own. Many that share one save draws.
    pub caster: Option<Mesh>,
}

impl Instance {
    /// Opaque, at its own size and colour.
    pub fn new(mesh: &Mesh, pose: Isometry3<f64>) -> Self {
        Self {
            mesh: mesh.clone(),
            pose,
            scale: Vector3::repeat(1.0),
            tint: [1.0; 4],
            finish: Finish::Opaque,
            shadow_only: false,
            caster: None,
        }
    }

    pub(super) fn caster(&self) -> &Mesh {
        self.caster.as_ref().unwrap_or(&self.mesh)
    }

    pub(super) fn centre_m(&self) -> &Vector3<f64> {
        &self.pose.translation.vector
    }

    pub(super) fn radius_m(&self) -> f64 {
        (self.mesh.0.radius * self.scale.amax()).into()
    }

    pub(super) fn placing(&self, tint: [f32; 4]) -> Placing {
        let turn: Matrix3<f32> = self.pose.rotation.to_rotation_matrix().into_inner().cast();
        Placing::new(
            &(turn * Matrix3::from_diagonal(&self.scale)),
            self.centre_m(),
            tint,
        )
    }

    /// The same to look at, at `share` of its size and of its distance from the camera.
    pub fn nearer(mut self, share: f64) -> Self {
        self.pose.translation.vector *= share;
        self.scale *= share as f32;
        self
    }
}

/// The flame of one thruster.
#[derive(Clone, Copy, Debug)]
pub struct Plume {
    pub nozzle_m: Vector3<f64>,
    /// The unit direction of the exhaust.
    pub direction: Vector3<f64>,
    pub radius_m: f32,
    pub length_m: f32,
    pub throttle: f32,
    pub colour: [u8; 3],
}

/// A halo that never shrinks out of sight.
#[derive(Clone, Copy, Debug)]
pub struct Glow {
    pub position_m: Vector3<f64>,
    pub radius_m: f32,
    pub colour: [u8; 3],
    pub strength: f32,
}

/// A lamp, which casts no shadow.
#[derive(Clone, Copy, Debug)]
pub struct Light {
    pub position_m: Vector3<f64>,
    pub colour: [u8; 3],
    pub range_m: f32,
    /// At 1 it is like daylight close by.
    pub strength: f32,
    /// The unit axis of its cone, if it does not shine all round.
    pub beam: Option<Vector3<f64>>,
}

/// A thin line that nearer things hide.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub from_m: Vector3<f64>,
    pub to_m: Vector3<f64>,
    pub colour: [u8; 4],
}

/// Everything in one frame but the sky and the ground.
#[derive(Clone, Default)]
pub struct Scene {
    pub instances: Vec<Instance>,
    pub plumes: Vec<Plume>,
    /// The hot air round something fast: each a bowl from its nose, as bright as its throttle.
    pub sheaths: Vec<Plume>,
    pub glows: Vec<Glow>,
    /// Soft discs that hide what is behind them by their strength: lit by the day, and by themselves.
    pub smokes: Vec<Glow>,
    pub flames: Vec<Glow>,
    pub lights: Vec<Light>,
    pub lines: Vec<Line>,
}

impl Scene {
    /// Empties it and keeps its memory.
    pub fn clear(&mut self) {
        self.instances.clear();
        self.plumes.clear();
        self.sheaths.clear();
        self.glows.clear();
        self.smokes.clear();
        self.flames.clear();
        self.lights.clear();
        self.lines.clear();
    }
}
