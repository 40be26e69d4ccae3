//! Commands.

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> crate::Outcome {
        match self {}
    }
}
