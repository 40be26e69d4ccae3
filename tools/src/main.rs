//! Farhold's command line.

mod blueprint;
mod content;
mod coop;
mod sim;
mod text;
mod thrust;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

/// Whether every expectation held, or else the bad input that stopped the command.
type Outcome = Result<bool, Box<dyn Error>>;

/// Runs Farhold's scenarios, checks saves and replays, works out what thrusters can do, imports
/// ships and serves games.
///
/// Exit status: 0 done, 1 an expectation failed, 2 bad input.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  farhold-tools run tests/scenarios
  farhold-tools envelope tests/layouts/astrobee.json
  farhold-tools blueprint bp.sbc --out ship.toml";

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Sim(sim::Command),
    #[command(flatten)]
    Thrust(thrust::Command),
    #[command(flatten)]
    Coop(coop::Command),
    /// Describes a blueprint of ours or of Space Engineers, and converts it to our format
    Blueprint(blueprint::Options),
    /// Checks a folder of mods, and lists where each item comes from
    Content(content::Options),
    /// Prints the script with which a shell completes these commands
    #[command(after_help = "Example:\n  source <(farhold-tools completions bash)")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Sim(command) => command.run(),
        Command::Thrust(command) => command.run(),
        Command::Coop(command) => command.run(),
        Command::Blueprint(options) => options.run(),
        Command::Content(options) => options.run(),
        Command::Completions { shell } => completions(shell),
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) if reader_left(error.as_ref()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn completions(shell: Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "farhold-tools", &mut script);
    io::stdout().write_all(&script)?;
    Ok(true)
}

/// Whether whatever read our output, such as `head`, has all that it wants.
fn reader_left(error: &(dyn Error + 'static)) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
