//! The saves and the replay that a run reads and writes.

use std::error::Error;
use std::path::{Path, PathBuf};

use farhold_physics::TICK_HZ;
use farhold_world::input::InputError;
use farhold_world::save::{Container, Fault, Kind, RealDisk, write_whole};
use farhold_world::scenario::{Recorder, Run, Scenario};

use crate::sim::unwritable;

#[derive(clap::Args)]
pub struct Options {
    /// Write the save at this time; a time warp may pass it by a step [default: the end]
    #[arg(
        long,
        value_name = "SECONDS",
        requires = "save",
        allow_negative_numbers = true
    )]
    save_at: Option<f64>,
    /// Write a save, which changes nothing about the run
    #[arg(long, value_name = "OUT")]
    pub save: Option<PathBuf>,
    /// Go on from a save of this scenario
    #[arg(long, value_name = "SAVE")]
    pub load: Option<PathBuf>,
    /// Write a replay of the run, or of its last ten to twenty minutes
    #[arg(long, value_name = "OUT")]
    pub record: Option<PathBuf>,
}

/// What is still to be written for one run.
pub struct Keeper<'a> {
    save: Option<(u64, &'a Path)>,
    replay: Option<(Recorder, &'a Path)>,
}

impl Options {
    pub fn check(&self, scenarios: usize) -> Result<(), Box<dyn Error>> {
        let given = [
            ("--save", &self.save),
            ("--load", &self.load),
            ("--record", &self.record),
        ];
        match given.iter().find(|(_, path)| path.is_some()) {
            Some((flag, _)) if scenarios > 1 => {
                Err(format!("{flag} is for one scenario, and there are {scenarios}").into())
            }
            _ => Ok(()),
        }
    }

    /// The run, from its start or from the save.
    pub fn begin(&self, file: &Path, scenario: &Scenario) -> Result<(Run, Keeper<'_>), InputError> {
        let mut run = match &self.load {
            None => Run::new(scenario)?,
            Some(path) => {
                let save = Container::read(Kind::Save, path).map_err(|error| error.fault);
                let resumed = save.and_then(|save| {
                    Ok((Run::resume(scenario, &save)?, Run::loads_exactly(&save)))
                });
                let (run, exact) = resumed.map_err(|fault| in_file(path, &fault))?;
                if !exact {
                    let path = path.display();
                    eprintln!(
                        "warning: {path}: holds no solver state of this build, so the run may differ from the unbroken one"
                    );
                }
                run
            }
        };
        let (first, last) = (run.world().ticks(), scenario.last_tick());
        let tick = self
            .save_at
            .map_or(last as f64, |time_s| (time_s * f64::from(TICK_HZ)).round());
        let is_in_run = |_: &f64| (first as f64..=last as f64).contains(&tick);
        if let Some(time_s) = self
            .save_at
            .filter(|time_s| *time_s < 0.0 || !is_in_run(time_s))
        {
            let [first_s, last_s] = [first, last].map(|tick| tick as f64 / f64::from(TICK_HZ));
            let cause =
                format!("is {time_s}, must be within the run, from {first_s} to {last_s} s");
            return Err(InputError::new(file.display(), "--save-at", cause));
        }
        let keeper = Keeper {
            save: self.save.as_deref().map(|path| (tick as u64, path)),
            replay: self.record.as_deref().map(|path| (run.record(), path)),
        };
        Ok((run, keeper))
    }
}

impl Keeper<'_> {
    /// Writes the save if it is due.
    pub fn tend(&mut self, run: &Run) -> Result<(), InputError> {
        let due = self.save.take_if(|(tick, _)| *tick <= run.world().ticks());
        due.map_or(Ok(()), |(_, path)| write(path, run.snapshot().encode()))
    }

    /// Writes the replay, however the run ended.
    pub fn finish(self) -> Result<(), InputError> {
        if let Some((tick, path)) = self.save {
            eprintln!(
                "warning: {}: not written, since the run broke before tick {tick}",
                path.display()
            );
        }
        self.replay
            .map_or(Ok(()), |(recorder, path)| write(path, recorder.encode()))
    }
}

fn write(path: &Path, bytes: Result<Vec<u8>, Fault>) -> Result<(), InputError> {
    let bytes = bytes.map_err(|fault| in_file(path, &fault))?;
    write_whole(&RealDisk, path, &bytes).map_err(|error| unwritable(path, error))
}

fn in_file(path: &Path, fault: &Fault) -> InputError {
    InputError::new(path.display(), "", fault)
}
