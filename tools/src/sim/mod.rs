//! The commands that tick a world: `run` for scenario files, `soak` for random ones and `replay` for
//! recorded ones. `siege` reports on a crowd, and `inspect` looks into a save.

mod inspect;
mod replay;
mod run;
mod siege;
mod soak;

use std::fmt::Display;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use farhold_world::input::InputError;
use indicatif::{ProgressBar, ProgressStyle};

#[derive(clap::Subcommand)]
pub enum Command {
    Run(run::Arguments),
    Soak(soak::Arguments),
    Siege(siege::Arguments),
    Inspect(inspect::Arguments),
    Replay(replay::Arguments),
}

impl Command {
    pub fn run(self) -> crate::Outcome {
        match self {
            Self::Run(arguments) => arguments.run(),
            Self::Soak(arguments) => arguments.run(),
            Self::Siege(arguments) => arguments.run(),
            Self::Inspect(arguments) => arguments.run(),
            Self::Replay(arguments) => arguments.run(),
        }
    }
}

#[derive(clap::Args)]
struct Threads {
    /// How many threads to use; no result depends on it [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl Threads {
    /// Sizes the pool that steps both whole worlds and the regions within each.
    fn apply(&self) -> Result<(), rayon::ThreadPoolBuildError> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .build_global()
    }
}

/// A bar on standard error, which shows only on a terminal.
fn progress_bar(ticks: u64) -> ProgressBar {
    let template = "{wide_bar} {human_pos}/{human_len} ticks, {eta} left {msg}";
    ProgressBar::new(ticks)
        .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
}

/// Prints a result. A reader that has left, such as `head`, must not turn a failure into a pass.
pub fn print(text: &str) -> io::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

fn unwritable(path: &Path, cause: impl Display) -> InputError {
    let cause = format_args!("cannot be written: {cause}");
    InputError::new(path.display(), "", cause)
}

/// Turns a panic into its message, so that a bug met by one world does not hide the others' results.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
        format!("the simulation panicked: {}", text.unwrap_or("no message"))
    })
}
