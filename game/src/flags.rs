//! The command line.

use std::path::PathBuf;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use crate::photo::Photo;
use crate::render::Quality;

const SIDES_PX: std::ops::RangeInclusive<u16> = 64..=8192;

const NOTICES: &str = include_str!("../NOTICES.txt");

const EXAMPLES: &str = "Examples:
  farhold
      Open the title screen. In a game, F1 lists the keys.
  farhold --load quicksave
      Go on from a save, by its name or its file.
  farhold --join 192.168.1.20 --name Ada
      Play in a friend's game.
  farhold --scenario tests/scenarios/tour.toml
      Watch a flight to the moon.
  farhold --quality low --frames 60 --screenshot start.png
      Draw one second, save the last frame and print the frame times.";

/// Walk a round planet, build a ship and fly it to the moon.
#[derive(Parser)]
#[command(name = "farhold", version, after_help = EXAMPLES)]
pub struct Flags {
    /// Show a scenario file, or a built-in scenario by its name
    #[arg(long, value_name = "FILE")]
    pub scenario: Option<PathBuf>,
    /// Go on from a save: a file, or the name that it was saved under
    #[arg(long, value_name = "FILE|NAME", conflicts_with_all = ["scenario", "creative", "seed"])]
    pub load: Option<PathBuf>,
    /// Play back a replay, and say if it turns out otherwise than it was recorded
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scenario", "creative", "seed", "load"])]
    pub replay: Option<PathBuf>,
    /// Join the game at this address
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["scenario", "creative", "seed", "load", "replay", "frames"])]
    pub join: Option<String>,
    /// Let others into the game, on this UDP address. 0.0.0.0:7777 is open to other machines
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "127.0.0.1", conflicts_with_all = ["scenario", "replay", "join", "frames"])]
    pub host: Option<String>,
    /// Your name in a game that you host or join [default: the last one]
    #[arg(long)]
    pub name: Option<String>,
    /// The password of that game
    #[arg(long, value_name = "TEXT")]
    pub password: Option<String>,
    /// Start a game with no needs, free blocks, and ships that use no fuel or power
    #[arg(long)]
    pub creative: bool,
    /// Start a game on land that is drawn from this seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The size of the window
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = size)]
    pub size: (u16, u16),
    /// How much is drawn [default: as in settings.toml]
    #[arg(long)]
    pub quality: Option<Quality>,
    /// The folder of settings.toml, saves/, replays/, mods/ and blueprints/ [default: your user's data folder]
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// Draw N frames of one tick each, print their times and exit
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    pub frames: Option<u32>,
    /// Write the last of those frames as a PNG
    #[arg(long, value_name = "OUT.png", requires = "frames")]
    pub screenshot: Option<PathBuf>,
    /// Print the script with which a shell completes these flags, and exit
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub completions: Option<Shell>,
    /// Print the licences of the game and its fonts, and exit
    #[arg(long, exclusive = true)]
    pub licences: bool,
    #[command(flatten)]
    pub photo: Photo,
}

impl Flags {
    /// What is to be printed in place of a game, if anything.
    pub fn printout(&self) -> Option<Vec<u8>> {
        let Some(shell) = self.completions else {
            return self.licences.then(|| NOTICES.into());
        };
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Self::command(), "farhold", &mut script);
        Some(script)
    }
}

fn size(text: &str) -> Result<(u16, u16), String> {
    let side = |digits: &str| {
        digits
            .trim()
            .parse()
            .ok()
            .filter(|side| SIDES_PX.contains(side))
    };
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| side(width).zip(side(height)))
        .ok_or_else(|| {
            format!(
                "must be like 1280x720, with each side from {} to {}",
                SIDES_PX.start(),
                SIDES_PX.end()
            )
        })
}
