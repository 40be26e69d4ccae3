//! The `envelope` command: what a vehicle can do, and what it could after damage.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use farhold_physics::thrust::Envelope;
use farhold_world::input::InputError;
use serde::Serialize;

use super::axis::{Axis, Limits};
use super::failures::Ranking;
use super::limits::Diagnosis;
use super::timing::Timing;
use super::vehicle::{Choice, Vehicle};
use super::{plot, text};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  farhold-tools envelope tests/layouts/astrobee.json
  farhold-tools envelope tests/layouts/courier_22.json --without 3,7 --json
  farhold-tools envelope lander --failures --svg lander.svg --time")]
pub struct Options {
    #[command(flatten)]
    vehicle: Choice,
    /// Prints only JSON
    #[arg(long)]
    json: bool,
    /// Ranks every single and double thruster loss by the authority that it costs
    #[arg(long)]
    failures: bool,
    /// How many losses of each kind the table shows; JSON has them all
    #[arg(long, value_name = "N", default_value_t = 25, requires = "failures")]
    top: usize,
    /// Plots the envelope, and the reachable force in the three planes
    #[arg(long, value_name = "OUT.svg")]
    svg: Option<PathBuf>,
    /// Times the rebuild beside the usual method, bisection over coordinate descent
    #[arg(long)]
    time: bool,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    limits: Limits,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<Timing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failures: Option<Ranking>,
}

impl Options {
    pub fn run(self) -> crate::Outcome {
        let vehicle = self.vehicle.load()?;
        let allocator = vehicle.allocator();
        let envelope = allocator.envelope();
        if let Some(path) = &self.svg {
            self.save(path, &plot::svg(&vehicle, &allocator)?)?;
        }
        let report = Report {
            limits: envelope.into(),
            time: self.time.then(|| Timing::measure(&vehicle.rig)),
            failures: self.failures.then(|| Ranking::new(&vehicle.rig, envelope)),
        };
        let mut out = BufWriter::new(io::stdout().lock());
        if self.json {
            text::json(&mut out, &report)?;
            writeln!(out)?;
        } else {
            print_table(&mut out, &vehicle, envelope)?;
            if let Some(timing) = &report.time {
                timing.print(&mut out)?;
            }
            if let Some(ranking) = &report.failures {
                ranking.print(&mut out, self.top)?;
            }
        }
        out.flush()?;
        Ok(true)
    }

    fn save(&self, path: &Path, svg: &str) -> Result<(), InputError> {
        let refuse = |cause: String| InputError::new(path.display(), "--svg", cause);
        if let (Ok(input), Ok(output)) = (self.vehicle.file().canonicalize(), path.canonicalize())
            && input == output
        {
            return Err(refuse("is the vehicle's own file; name another".to_owned()));
        }
        fs::write(path, svg).map_err(|error| refuse(format!("cannot be written: {error}")))
    }
}

fn print_table(out: &mut impl Write, vehicle: &Vehicle, envelope: &Envelope) -> io::Result<()> {
    let diagnosis = Diagnosis::new(&vehicle.rig);
    let rows = Axis::all().map(|axis| {
        let (limit, installed) = (axis.limit(envelope), diagnosis.installed(axis));
        let acceleration = if axis.is_force() {
            vehicle
                .mass_kg
                .map(|kg| format!("{} m/s²", text::figure(limit / kg)))
        } else {
            let per_nm = vehicle
                .turn_per_nm
                .map(|per_nm| per_nm[axis.index - 3].to_degrees());
            per_nm.map(|per_nm| format!("{} °/s²", text::figure(limit * per_nm)))
        };
        [
            axis.to_string(),
            axis.meaning().to_owned(),
            format!("{} {:<3}", text::figure(limit), axis.unit()),
            acceleration.unwrap_or_default(),
            if installed > 0.0 {
                text::percent(limit / installed)
            } else {
                String::new()
            },
            diagnosis.explain(axis, limit),
        ]
    });
    writeln!(out, "{}\n", vehicle.title())?;
    let heads = [
        "axis",
        "",
        ">largest",
        ">acceleration",
        ">of installed",
        "limited because",
    ];
    text::table(out, heads, &rows)
}
