//! The commands of co-op: `serve` runs a game for others to join, and `bots` joins one.

mod bots;
mod console;
mod serve;

use std::time::{Duration, Instant};

use farhold_physics::TICK_S;

/// The variable that holds the password, which other users cannot read as they can a command line.
const PASSWORD_VARIABLE: &str = "FARHOLD_PASSWORD";
/// Further behind than this, the time is given up and not caught up.
const BEHIND_MAX: Duration = Duration::from_millis(250);

#[derive(clap::Subcommand)]
pub enum Command {
    Serve(serve::Arguments),
    Bots(bots::Arguments),
}

impl Command {
    pub fn run(self) -> crate::Outcome {
        match self {
            Self::Serve(arguments) => arguments.run(),
            Self::Bots(arguments) => arguments.run(),
        }
    }
}

#[derive(clap::Args)]
struct Password {
    /// The server's password [default: the variable FARHOLD_PASSWORD, or else none]
    #[arg(long, value_name = "TEXT")]
    password: Option<String>,
}

impl Password {
    fn text(&self) -> String {
        let given = self.password.clone();
        (given.or_else(|| std::env::var(PASSWORD_VARIABLE).ok())).unwrap_or_default()
    }
}

/// Beats 60 times a second.
struct Metronome {
    due: Instant,
}

impl Metronome {
    fn new() -> Self {
        let due = Instant::now();
        Self { due }
    }

    /// Waits for the next beat, and returns the time that was given up to catch it.
    fn wait(&mut self) -> Duration {
        self.due += Duration::from_secs_f64(TICK_S);
        let now = Instant::now();
        std::thread::sleep(self.due.saturating_duration_since(now));
        let lost = now.saturating_duration_since(self.due + BEHIND_MAX);
        self.due += lost;
        lost
    }
}
