//! The `envelope` and `allocate` commands.

mod allocate;
mod axis;
mod envelope;
mod failures;
mod limits;
mod outline;
mod plot;
mod timing;
mod vehicle;

use crate::text;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Prints the largest pure force and torque that a vehicle has on each signed axis
    Envelope(envelope::Options),
    /// Prints the throttles that deliver each of a list of forces and torques
    Allocate(allocate::Options),
}

impl Command {
    pub fn run(self) -> crate::Outcome {
        match self {
            Self::Envelope(options) => options.run(),
            Self::Allocate(options) => options.run(),
        }
    }
}
