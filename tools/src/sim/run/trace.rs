//! The CSV trace. Every number is the shortest text that reads back as the same `f64`.

use std::fmt::{Display, Write};
use std::fs::File;
use std::path::Path;

use farhold_world::input::InputError;
use farhold_world::scenario::Run;

use crate::sim::unwritable;

const HEADER: &str = "tick,time,name,x,y,z,vx,vy,vz,spin,altitude,grounded,region";

pub struct Trace<'a> {
    path: &'a Path,
    out: csv::Writer<File>,
    field: String,
}

impl<'a> Trace<'a> {
    pub fn create(path: &'a Path) -> Result<Self, InputError> {
        let mut out = csv::Writer::from_path(path).map_err(|error| unwritable(path, error))?;
        out.write_record(HEADER.split(','))
            .map_err(|error| unwritable(path, error))?;
        let field = String::new();
        Ok(Self { path, out, field })
    }

    /// Adds the rows of the tick that `run` stands on.
    pub fn record(&mut self, run: &Run) -> Result<(), InputError> {
        self.rows(run).map_err(|error| unwritable(self.path, error))
    }

    pub fn finish(mut self) -> Result<(), InputError> {
        self.out
            .flush()
            .map_err(|error| unwritable(self.path, error))
    }

    fn rows(&mut self, run: &Run) -> csv::Result<()> {
        for (name, sample) in run.rows() {
            self.put(run.world().ticks())?;
            self.put_number(run.world().time_s())?;
            // A spreadsheet would run such a name as a formula.
            let formula = name.trim_start().starts_with(['=', '+', '-', '@']);
            self.put(format_args!("{}{name}", if formula { "'" } else { "" }))?;
            let motion = sample.motion;
            let rest = [motion.spin_radps.norm().to_degrees(), sample.altitude_m];
            let vectors = motion.position_m.iter().chain(&motion.velocity_mps);
            for &number in vectors.chain(&rest) {
                self.put_number(number)?;
            }
            self.put(u8::from(sample.grounded))?;
            self.put(sample.region)?;
            self.out.write_record(None::<&[u8]>)?;
        }
        Ok(())
    }

    fn put_number(&mut self, number: f64) -> csv::Result<()> {
        // Adding zero turns −0 into 0, and `Debug` keeps 1e-300 short.
        self.put(format_args!("{:?}", number + 0.0))
    }

    fn put(&mut self, value: impl Display) -> csv::Result<()> {
        self.field.clear();
        write!(self.field, "{value}").expect("a string takes any text");
        self.out.write_field(&self.field)
    }
}
