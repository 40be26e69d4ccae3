//! The vehicle that a command is about, from a layout or a blueprint.

use std::path::{Path, PathBuf};

use farhold_physics::thrust::{Allocator, Rig};
use farhold_world::grid::{Blueprint, Hull};
use farhold_world::input::InputError;
use farhold_world::layout::Layout;
use nalgebra::Vector3;

use super::text;

#[derive(clap::Args)]
pub struct Choice {
    /// A thruster layout (JSON), a blueprint (.toml or .sbc), or a built-in ship such as `lander`
    file: PathBuf,
    /// Leaves these thrusters out, counted from 0
    #[arg(long, value_name = "3,7", value_delimiter = ',', value_parser = parse_index, allow_negative_numbers = true)]
    without: Vec<usize>,
}

fn parse_index(text: &str) -> Result<usize, &'static str> {
    text.trim()
        .parse()
        .map_err(|_| "must be a thruster's number, counted from 0")
}

pub struct Vehicle {
    /// Safe to print: it holds no control character.
    pub name: String,
    /// A thruster that was left out keeps its place here, with no force.
    pub rig: Rig,
    pub left_out: Vec<usize>,
    pub mass_kg: Option<f64>,
    /// The angular acceleration about each axis, in rad/s², that one N·m about it gives.
    pub turn_per_nm: Option<Vector3<f64>>,
}

impl Choice {
    pub fn load(&self) -> Result<Vehicle, InputError> {
        let mut vehicle = Vehicle::read(&self.file)?;
        let count = vehicle.rig.thrusters.len();
        for &index in &self.without {
            let Some(thruster) = vehicle.rig.thrusters.get_mut(index) else {
                let cause =
                    format!("there is no thruster {index}: the file has {count}, counted from 0");
                return Err(InputError::new(self.file.display(), "--without", cause));
            };
            thruster.max_force_n = 0.0;
        }
        vehicle.left_out.clone_from(&self.without);
        vehicle.left_out.sort_unstable();
        vehicle.left_out.dedup();
        Ok(vehicle)
    }

    pub fn file(&self) -> &Path {
        &self.file
    }
}

impl Vehicle {
    fn read(path: &Path) -> Result<Self, InputError> {
        if let Some(blueprint) = crate::blueprint::builtin(path) {
            return Ok(Self::of_blueprint(&blueprint));
        }
        let ending = path.extension().unwrap_or_default();
        if path.is_dir()
            || ["toml", "sbc", "xml"]
                .iter()
                .any(|it| ending.eq_ignore_ascii_case(it))
        {
            return Ok(Self::of_blueprint(&Blueprint::read(path)?));
        }
        let layout = Layout::read(path)?;
        Ok(Self {
            name: text::printable(&layout.name),
            rig: layout.rig,
            left_out: Vec::new(),
            mass_kg: layout.mass_kg,
            turn_per_nm: layout.inertia_kgm2.map(|moments| moments.map(f64::recip)),
        })
    }

    fn of_blueprint(blueprint: &Blueprint) -> Self {
        let hull = Hull::new(blueprint);
        let mass = hull.mass(1.0);
        Self {
            name: text::printable(blueprint.name()),
            rig: hull.rig,
            left_out: Vec::new(),
            mass_kg: Some(mass.kg),
            turn_per_nm: mass
                .inertia_kgm2
                .try_inverse()
                .map(|inverse| inverse.diagonal()),
        }
    }

    pub fn allocator(&self) -> Allocator {
        Allocator::new(&self.rig, &[])
    }

    /// Such as `tug: 8 thrusters, 1 wheel, 900 kg, without 3, 7`.
    pub fn title(&self) -> String {
        let mut facts = vec![text::count(self.rig.thrusters.len(), "thruster")];
        if !self.rig.wheels.is_empty() {
            facts.push(text::count(self.rig.wheels.len(), "wheel"));
        }
        facts.extend(self.mass_kg.map(|kg| format!("{} kg", text::figure(kg))));
        if !self.left_out.is_empty() {
            facts.push(format!("without {}", text::list(&self.left_out, ", ")));
        }
        format!("{}: {}", self.name, facts.join(", "))
    }
}
