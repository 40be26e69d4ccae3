//! The desktop client. It turns keys and the mouse into intents, and views into pictures.

mod app;
mod build;
mod coop;
mod demos;
mod desk;
mod fight;
mod flags;
mod hud;
mod input;
mod keep;
mod life;
mod map;
mod menu;
mod models;
mod overlay;
mod pack;
mod photo;
mod play;
mod record;
mod render;
mod settings;
mod sight;
mod sound;
mod stage;
mod tools;
mod units;
mod window;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use farhold_world::input::InputError;
use farhold_world::save::{RealDisk, SaveError};

use flags::Flags;
use keep::Shell;

/// Why the client could not do what it was asked.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Save(#[from] SaveError),
    #[error("{0}\nThe newest good save is {path}, which `--load` takes.", path = .1.display())]
    Offer(SaveError, PathBuf),
    #[error("{0}")]
    Coop(String),
    #[error("{0}")]
    Bug(String),
    #[error(
        "cannot open a window: {0}\n`farhold-tools run` plays a scenario without one, and `xvfb-run -a farhold` draws off screen."
    )]
    Window(String),
    #[error("cannot draw on this graphics driver, which must offer OpenGL 3.2: {0}")]
    Render(#[from] render::RenderError),
}

fn main() -> ExitCode {
    match start(Flags::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("farhold: {failure}");
            // A bug has the status of a panic.
            ExitCode::from(if matches!(failure, Failure::Bug(_)) {
                101
            } else {
                2
            })
        }
    }
}

/// Everything that can be refused is read before the window opens.
fn start(flags: Flags) -> Result<(), Failure> {
    if let Some(text) = flags.printout() {
        // A reader such as `head` may leave early.
        drop(std::io::stdout().write_all(&text));
        return Ok(());
    }
    let shell = Shell::start(&flags, Arc::new(RealDisk))?;
    window::open(flags, shell)
}
