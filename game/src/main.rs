//! The desktop client. It turns keys and the mouse into intents, and views into pictures.

mod app;
mod build;
mod flags;
mod hud;
mod input;
mod map;
mod models;
mod pack;
mod play;
mod render;
mod settings;
mod stage;
mod window;

use std::process::ExitCode;

use clap::Parser;
use farhold_world::input::InputError;
use farhold_world::scenario::Scenario;

use flags::Flags;
use play::Game;
use settings::Settings;

/// Why the client could not do what it was asked.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Input(#[from] InputError),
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
            ExitCode::from(2)
        }
    }
}

/// Everything that can be refused is read before the window opens.
fn start(flags: Flags) -> Result<(), Failure> {
    let mut settings = Settings::load(flags.data_dir.as_deref())?;
    settings.quality = flags.quality.unwrap_or(settings.quality);
    let mut scenario = match &flags.scenario {
        Some(path) => Scenario::open(path)?,
        None => Scenario::builtin("start")?,
    };
    if let Some(seed) = flags.seed {
        scenario = scenario.with_seed(seed);
    }
    if flags.creative {
        scenario = scenario.with_survival(false);
    }
    let mut game = Game::new(&scenario, flags.scenario.is_some())?;
    game.builder.folder = (settings.path.as_ref()).map(|path| path.with_file_name("blueprints"));
    window::open(flags, settings, game)
}
