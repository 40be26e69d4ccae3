//! `farhold-tools run`: finds scenario files, runs them side by side, and reports.

mod files;
mod junit;
mod keeping;
mod plot;
mod report;
mod trace;

use std::path::{Path, PathBuf};
use std::time::Instant;

use farhold_world::input::InputError;
use farhold_world::scenario::{Run, Scenario};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::{Threads, guarded, print, progress_bar, unwritable};
use files::Output;
use keeping::Keeper;
use plot::Plot;
use report::{Report, Status};
use trace::Trace;

const EXAMPLES: &str = "Exit status: 0 all passed, 1 an expectation failed, 2 bad input.

Examples:
  farhold-tools run tests/scenarios --junit report.xml
  farhold-tools run tests/scenarios/stairs_20cm.toml --trace stairs.csv --svg stairs.svg
  farhold-tools run docking --save-at 2.5 --save docking.farhold
  farhold-tools run docking --load docking.farhold";

/// Runs scenario files and checks what they expect
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Scenario files, folders to search for them, or names of built-in scenarios
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Print only JSON
    #[arg(long)]
    json: bool,
    /// Write a row per named thing per tick; with several scenarios, name a folder
    #[arg(long, value_name = "OUT.csv")]
    trace: Option<PathBuf>,
    /// Plot the trace with its expected bounds; with several scenarios, name a folder
    #[arg(long, value_name = "OUT.svg")]
    svg: Option<PathBuf>,
    /// Write a JUnit report with a test case per scenario
    #[arg(long, value_name = "OUT.xml")]
    junit: Option<PathBuf>,
    /// Play with a folder of mods
    #[arg(long, value_name = "DIR", conflicts_with = "load")]
    mods: Option<PathBuf>,
    #[command(flatten)]
    keeping: keeping::Options,
    #[command(flatten)]
    threads: Threads,
}

impl Arguments {
    pub fn run(self) -> crate::Outcome {
        self.threads.apply()?;
        let files = files::find(&self.paths)?;
        let keeping = &self.keeping;
        keeping.check(files.len())?;
        // A run may save over the save that it has loaded.
        let loaded = keeping.load.iter().filter(|_| keeping.load != keeping.save);
        let outputs = [
            &self.trace,
            &self.svg,
            &self.junit,
            &keeping.save,
            &keeping.record,
        ];
        let content = crate::content::read(self.mods.as_deref())?;
        let scenarios: Vec<_> = (files
            .par_iter()
            .map(|file| Scenario::open_with(file, &content)))
        .collect();
        let named = scenarios.iter().flatten().flat_map(Scenario::files);
        files::keep_apart(outputs.into_iter().flatten(), &files, loaded.chain(named))?;
        let traces = Output::plan(self.trace.as_deref(), "csv", &files)?;
        let plots = Output::plan(self.svg.as_deref(), "svg", &files)?;

        let bar = progress_bar(scenarios.iter().flatten().map(Scenario::last_tick).sum());
        let started = Instant::now();
        let reports: Vec<Report> = scenarios
            .into_par_iter()
            .with_max_len(1)
            .enumerate()
            .map(|(index, scenario)| {
                let job = Job {
                    file: &files[index],
                    trace: traces.path(index),
                    plot: plots.path(index),
                    keeping,
                    bar: &bar,
                };
                job.report(scenario)
            })
            .collect();
        bar.finish_and_clear();
        self.publish(&reports, started.elapsed().as_secs_f64())
    }

    fn publish(&self, reports: &[Report], wall_s: f64) -> crate::Outcome {
        let mut errors: Vec<String> = reports.iter().filter_map(|r| r.error.clone()).collect();
        let any_ran = errors.len() < reports.len();
        if let Some(path) = &self.junit
            && let Err(error) = std::fs::write(path, junit::render(reports, wall_s))
        {
            errors.push(unwritable(path, error).to_string());
        }
        if any_ran || self.json {
            let text = if self.json {
                report::json(reports)?
            } else {
                report::table(reports, wall_s)
            };
            print(&text)?;
        }
        if !errors.is_empty() {
            return Err(errors.join("\nerror: ").into());
        }
        Ok(reports.iter().all(|report| report.status == Status::Passed))
    }
}

/// One scenario file and where its outputs go.
struct Job<'a> {
    file: &'a Path,
    trace: Option<&'a Path>,
    plot: Option<&'a Path>,
    keeping: &'a keeping::Options,
    bar: &'a ProgressBar,
}

impl Job<'_> {
    fn report(&self, scenario: Result<Scenario, InputError>) -> Report {
        let started = Instant::now();
        let mut report = match guarded(|| self.play(&scenario?)) {
            Ok(Ok(report)) => report,
            Ok(Err(error)) => Report::bad_input(self.file, &error),
            Err(panic) => Report::panicked(self.file, &panic),
        };
        report.wall_s = started.elapsed().as_secs_f64();
        if report.status != Status::Passed {
            self.bar.set_message(format!("({} failed)", report.name));
        }
        report
    }

    fn play(&self, scenario: &Scenario) -> Result<Report, InputError> {
        let (mut run, mut keeper) = self.keeping.begin(self.file, scenario)?;
        let played = guarded(|| self.follow(&mut run, &mut keeper));
        let report = played.unwrap_or_else(|panic| Ok(Report::panicked(self.file, &panic)))?;
        keeper.finish().map(|()| report)
    }

    fn follow(&self, run: &mut Run, keeper: &mut Keeper) -> Result<Report, InputError> {
        let mut trace = self.trace.map(Trace::create).transpose()?;
        let mut plot = self.plot.map(|path| Plot::new(path, run));
        let mut ticks_shown = 0;
        // Each step advances a tick or more, or ends the run with a fault.
        loop {
            if let Some(trace) = &mut trace {
                trace.record(run)?;
            }
            if let Some(plot) = &mut plot {
                plot.record(run);
            }
            keeper.tend(run)?;
            if run.finished() {
                break;
            }
            run.step();
            // Threads share the bar, so it hears only now and then.
            if run.world().ticks() >= ticks_shown + 256 {
                self.bar.inc(run.world().ticks() - ticks_shown);
                ticks_shown = run.world().ticks();
            }
        }
        self.bar
            .inc(run.scenario().last_tick().saturating_sub(ticks_shown));
        trace.map(Trace::finish).transpose()?;
        plot.map(|plot| plot.write(run)).transpose()?;
        Ok(Report::of(self.file, run))
    }
}
