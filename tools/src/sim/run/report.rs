//! What became of each scenario, as a table or as JSON.

use std::path::Path;

use farhold_world::input::InputError;
use farhold_world::scenario::{Check, Notice, Run, Value, Verdict};
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    Failed,
    BadInput,
}

#[derive(Serialize)]
pub struct Report {
    pub name: String,
    pub file: String,
    pub status: Status,
    pub ticks: u64,
    /// Left out of the JSON, which is then the same on every run.
    #[serde(skip)]
    pub wall_s: f64,
    pub expectations: Vec<Expectation>,
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
    pub error: Option<String>,
}

#[derive(Serialize)]
pub struct Expectation {
    who: String,
    value: Value,
    relative_to: Option<String>,
    ticks: [u64; 2],
    min: Option<f64>,
    max: Option<f64>,
    passed: bool,
    /// The lowest and highest value over its ticks.
    seen: Option<[f64; 2]>,
    failure: Option<Failure>,
}

#[derive(Serialize)]
struct Failure {
    tick: u64,
    value: f64,
}

impl Report {
    pub fn of(file: &Path, run: &Run) -> Self {
        let refusals = run.notices().iter().filter(|notice| !notice.fault);
        let status = if run.passed() {
            Status::Passed
        } else {
            Status::Failed
        };
        Self {
            name: run.scenario().name().to_owned(),
            ticks: run.world().ticks(),
            expectations: run.checks().iter().map(Expectation::of).collect(),
            failures: run.failures(),
            warnings: refusals.map(Notice::to_string).collect(),
            ..Self::bare(file, status)
        }
    }

    pub fn bad_input(file: &Path, error: &InputError) -> Self {
        Self {
            error: Some(error.to_string()),
            ..Self::bare(file, Status::BadInput)
        }
    }

    pub fn panicked(file: &Path, message: &str) -> Self {
        Self {
            failures: vec![format!("{}: {message}", file.display())],
            ..Self::bare(file, Status::Failed)
        }
    }

    fn bare(file: &Path, status: Status) -> Self {
        Self {
            name: file.file_stem().unwrap_or_default().display().to_string(),
            file: file.display().to_string(),
            status,
            ticks: 0,
            wall_s: 0.0,
            expectations: Vec::new(),
            failures: Vec::new(),
            warnings: Vec::new(),
            error: None,
        }
    }
}

impl Expectation {
    fn of(check: &Check) -> Self {
        Self {
            who: check.probe.who.clone(),
            value: check.probe.value,
            relative_to: check.probe.relative_to.clone(),
            ticks: [*check.ticks.start(), *check.ticks.end()],
            min: check.min,
            max: check.max,
            passed: check.verdict() == Verdict::Held,
            seen: check.seen(),
            failure: match check.verdict() {
                Verdict::Broken { tick, value } => Some(Failure { tick, value }),
                Verdict::Pending | Verdict::Held => None,
            },
        }
    }
}

pub fn count(reports: &[Report], status: Status) -> usize {
    reports.iter().filter(|r| r.status == status).count()
}

pub fn json(reports: &[Report]) -> serde_json::Result<String> {
    #[derive(Serialize)]
    struct Summary<'a> {
        passed: usize,
        failed: usize,
        bad_input: usize,
        scenarios: &'a [Report],
    }
    serde_json::to_string_pretty(&Summary {
        passed: count(reports, Status::Passed),
        failed: count(reports, Status::Failed),
        bad_input: count(reports, Status::BadInput),
        scenarios: reports,
    })
}

pub fn table(reports: &[Report], wall_s: f64) -> String {
    let names = reports.iter().map(|report| report.name.chars().count());
    let width = names.max().unwrap_or_default().max("scenario".len());
    let mut lines = vec![format!(
        "result  {:width$}  {:>7}  {:>9}  {:>8}",
        "scenario", "held", "ticks", "took"
    )];
    for report in reports {
        let result = match report.status {
            Status::Passed => "ok",
            Status::Failed => "FAILED",
            Status::BadInput => "ERROR",
        };
        let held = report.expectations.iter().filter(|e| e.passed).count();
        let held = format!("{held}/{}", report.expectations.len());
        lines.push(format!(
            "{result:6}  {:width$}  {held:>7}  {:>9}  {:>6.2} s",
            report.name, report.ticks, report.wall_s
        ));
    }
    lines.push(String::new());
    let rows = lines.len();
    for report in reports {
        let warning = |text| format!("warning: {}: {text}", report.file);
        lines.extend(report.warnings.iter().map(warning));
        lines.extend(report.failures.iter().map(|text| format!("failed: {text}")));
    }
    if lines.len() > rows {
        lines.push(String::new());
    }
    let bad = match count(reports, Status::BadInput) {
        0 => String::new(),
        count => format!(", {count} with bad input"),
    };
    lines.push(format!(
        "{} passed, {} failed{bad} in {wall_s:.2} s",
        count(reports, Status::Passed),
        count(reports, Status::Failed)
    ));
    lines.join("\n")
}
