//! Saves an episode now and then, and plays the loaded copy beside it.

use farhold_world::save::{Container, Fault, Kind};
use farhold_world::scenario::Run;

/// A save is made once in this many steps, and its copy is followed for that many.
const EVERY_STEPS: u64 = 500;
const FOLLOWED_STEPS: u64 = 60;

pub struct Twin {
    /// Makes episodes save at different moments.
    phase: u64,
    copy: Option<Run>,
}

impl Twin {
    pub fn new(phase: u64) -> Self {
        Self {
            phase: phase.wrapping_mul(193) % EVERY_STEPS,
            copy: None,
        }
    }

    /// Follows `run`, which has just taken its step number `steps`.
    pub fn follow(&mut self, run: &Run, steps: u64) -> Result<(), String> {
        let tick = run.world().ticks();
        match (steps + self.phase) % EVERY_STEPS {
            0 => {
                let copy = reload(run).map_err(|fault| format!("the save at tick {tick} {fault}"));
                self.copy = Some(copy?);
            }
            FOLLOWED_STEPS => self.copy = None,
            _ => self.copy.iter_mut().for_each(Run::step),
        }
        match &self.copy {
            Some(copy) if copy.world().state_hash() != run.world().state_hash() => Err(format!(
                "a loaded save differs from the unsaved run at tick {tick}"
            )),
            _ => Ok(()),
        }
    }
}

/// The exact copy, once the owned part alone has been seen to hold every thing.
fn reload(run: &Run) -> Result<Run, Fault> {
    let save = Container::decode(Kind::Save, &run.snapshot().encode()?)?;
    let (live, rebuilt) = (run.world(), Run::rebuild(&save)?);
    if !live.is_building() && !live.entities().eq(rebuilt.world().entities()) {
        return Err(Fault::Refused("has lost something".to_owned()));
    }
    Run::resume(run.scenario(), &save)
}
