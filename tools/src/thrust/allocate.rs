//! The `allocate` command: the throttles for each of a list of demands.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use farhold_physics::thrust::{Firing, Wrench};
use farhold_world::input::{InputError, Source};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::text;
use super::vehicle::Choice;

#[derive(clap::Args)]
#[command(
    after_help = r#"Each axis is clamped to the envelope. Then as much of the torque is delivered as can be, and with
that as much of the force.

Example:
  echo '[{"force": [0, 0, -90000], "torque": [0, 5000, 0]}]' > demands.json
  farhold-tools allocate tests/layouts/courier_22.json --demands demands.json"#
)]
pub struct Options {
    #[command(flatten)]
    vehicle: Choice,
    /// A JSON list of {"force": [x, y, z], "torque": [x, y, z]}, in N and N·m
    #[arg(long, value_name = "DEMANDS.json")]
    demands: PathBuf,
    /// Prints only JSON
    #[arg(long)]
    json: bool,
}

/// Its numbers may be of any size, since they are clamped.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a demand, with force and torque")]
struct RawDemand {
    force: Option<Vec<f64>>,
    torque: Option<Vec<f64>>,
}

#[derive(Serialize)]
struct Answer<'a> {
    throttles: &'a [f64],
    wheels: &'a [f64],
    force: Vector3<f64>,
    torque: Vector3<f64>,
    /// Of the clamped demand.
    force_fraction: f64,
    torque_fraction: f64,
}

impl Options {
    pub fn run(self) -> crate::Outcome {
        let vehicle = self.vehicle.load()?;
        let demands = read_demands(&self.demands)?;
        let allocator = vehicle.allocator();
        let mut firing = Firing::new(&vehicle.rig);
        let mut out = BufWriter::new(io::stdout().lock());
        write!(
            out,
            "{}",
            if self.json {
                "[".to_owned()
            } else {
                vehicle.title()
            }
        )?;
        for (index, demand) in demands.iter().enumerate() {
            let clamped = allocator.envelope().clamp(demand);
            let parts = [
                Wrench::torque(clamped.torque_nm),
                Wrench::force(clamped.force_n),
            ];
            allocator.allocate(&parts, &mut firing);
            if self.json {
                writeln!(out, "{}", if index == 0 { "" } else { "," })?;
                text::json(&mut out, &Answer::from(&firing))?;
            } else {
                writeln!(out, "\n\nDemand {index}")?;
                print_answer(&mut out, demand, &clamped, &firing)?;
            }
        }
        writeln!(out, "{}", if self.json { "\n]" } else { "" })?;
        out.flush()?;
        Ok(true)
    }
}

impl<'a> From<&'a Firing> for Answer<'a> {
    fn from(firing: &'a Firing) -> Self {
        Self {
            throttles: firing.throttles(),
            wheels: firing.wheels(),
            force: firing.delivered().force_n,
            torque: firing.delivered().torque_nm,
            force_fraction: firing.fractions()[1],
            torque_fraction: firing.fractions()[0],
        }
    }
}

fn read_demands(path: &Path) -> Result<Vec<Wrench>, InputError> {
    let source = Source::read(path)?;
    let raw: Vec<RawDemand> = source.json()?;
    let vector = |index: usize, key: &str, numbers: Option<&[f64]>| match numbers {
        None => Ok(Vector3::zeros()),
        Some(&[x, y, z]) => Ok(Vector3::new(x, y, z)),
        Some(other) => Err(source.refuse(
            format!("[{index}].{key}"),
            format_args!(
                "has {}, must be [x, y, z]",
                text::count(other.len(), "number")
            ),
        )),
    };
    let demands = raw.iter().enumerate().map(|(index, demand)| {
        Ok(Wrench::new(
            vector(index, "force", demand.force.as_deref())?,
            vector(index, "torque", demand.torque.as_deref())?,
        ))
    });
    demands.collect()
}

fn print_answer(
    out: &mut impl Write,
    asked: &Wrench,
    clamped: &Wrench,
    firing: &Firing,
) -> io::Result<()> {
    let speck = 1e-9 * clamped.force_n.amax().max(clamped.torque_nm.amax());
    let row = |(name, wrench): (&str, &Wrench)| {
        let figures = wrench
            .to_array()
            .map(|part| text::figure(if part.abs() > speck { part } else { 0.0 }));
        let [fx, fy, fz, tx, ty, tz] = figures;
        [name.to_owned(), fx, fy, fz, tx, ty, tz]
    };
    let rows = [
        ("asked", asked),
        ("clamped", clamped),
        ("delivered", &firing.delivered()),
    ]
    .map(row);
    text::table(
        out,
        [
            "",
            ">force x",
            ">y",
            ">z (N)",
            ">torque x",
            ">y",
            ">z (N·m)",
        ],
        &rows,
    )?;
    write!(out, "throttles  {}", settings(firing.throttles()))?;
    if !firing.wheels().is_empty() {
        write!(out, "\nwheels     {}", settings(firing.wheels()))?;
    }
    Ok(())
}

/// Those that are on, as `3: 25.0%`, eight to a line.
fn settings(all: &[f64]) -> String {
    let on = all
        .iter()
        .enumerate()
        .filter(|(_, setting)| setting.abs() > 1e-9);
    let on: Vec<String> = on
        .map(|(index, setting)| format!("{index}: {}", text::percent(*setting)))
        .collect();
    if on.is_empty() {
        return "all off".to_owned();
    }
    text::list(on.chunks(8).map(|line| line.join("  ")), "\n           ")
}
