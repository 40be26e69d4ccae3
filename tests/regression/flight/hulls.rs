//! The hulls that the flight tests fly.

use std::path::Path;

use farhold_physics::rigid::Mass;
use farhold_physics::thrust::{Rig, Thruster, Wheel};
use farhold_world::grid::{Blueprint, Hull};
use farhold_world::layout::Layout;
use nalgebra::{Matrix3, UnitVector3, Vector3, vector};

pub fn thruster(position_m: [f64; 3], direction: [f64; 3], max_force_n: f64) -> Thruster {
    Thruster {
        position_m: position_m.into(),
        direction: UnitVector3::new_normalize(direction.into()),
        max_force_n,
    }
}

fn boxed(rig: Rig, kg: f64, moments_kgm2: Vector3<f64>) -> Hull {
    let mass = Mass {
        kg,
        centre_m: rig.centre_of_mass_m,
        inertia_kgm2: Matrix3::from_diagonal(&moments_kgm2),
    };
    Hull::of_box(rig, mass, Vector3::repeat(2.0))
}

/// A hull of 1,000 kg and 1,000 kg·m², with a wheel on each axis unless `wheel_nm` is zero.
pub fn tonne(thrusters: &[Thruster], wheel_nm: f64) -> Hull {
    let wheel = |axis| Wheel {
        axis,
        max_torque_nm: wheel_nm,
    };
    let axes = [Vector3::x_axis(), Vector3::y_axis(), Vector3::z_axis()];
    let rig = Rig {
        thrusters: thrusters.to_vec(),
        wheels: axes
            .map(wheel)
            .into_iter()
            .filter(|_| wheel_nm > 0.0)
            .collect(),
        ..Rig::default()
    };
    boxed(rig, 1_000.0, Vector3::repeat(1_000.0))
}

/// One engine through the centre of mass, and wheels to point it with.
pub fn rocket(direction: [f64; 3], force_n: f64) -> Hull {
    tonne(&[thruster([0.0; 3], direction, force_n)], 1_000.0)
}

/// A file of `tests/layouts`, with its mass and inertia multiplied by `load`.
pub fn layout(name: &str, load: f64) -> Hull {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("layouts/{name}.json"));
    let layout = Layout::read(&path).unwrap();
    let moments_kgm2 = layout.inertia_kgm2.unwrap_or(vector![20.0, 30.0, 25.0]);
    boxed(
        layout.rig,
        layout.mass_kg.unwrap_or(25.0) * load,
        moments_kgm2 * load,
    )
}

pub fn courier() -> Hull {
    layout("courier_22", 1.0)
}

pub fn lift_only() -> Hull {
    layout("lift_only_4", 1.0)
}

pub fn builtin(name: &str) -> Hull {
    Hull::new(&Blueprint::builtin(name).unwrap())
}
