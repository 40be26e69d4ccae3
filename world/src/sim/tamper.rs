//! Does what no order can, so that the regression tests can see a fault being caught.
//!
//! It is behind the `tamper` feature, which is for those tests alone and may change in any release. As
//! unit tests they would have the whole simulation compiled a second time.

use farhold_physics::rigid::Motion;
use nalgebra::Vector3;

use super::EntityId;
use crate::scenario::{Recorder, Run};

/// Gives the body `id` a velocity, which need not be finite.
pub fn set_velocity(run: &mut Run, id: EntityId, velocity_mps: Vector3<f64>) -> Option<()> {
    let index = run.world.wake_home(id)?;
    let body = run.world.regions.live[index].arena.body_mut(id.0)?;
    body.set_motion(Motion {
        velocity_mps,
        ..*body.motion()
    });
    Some(())
}

/// Moves `who`, who is seated, to a seat that their hull need not have.
pub fn set_seat(run: &mut Run, who: EntityId, seat: usize) -> Option<()> {
    let regions = run.world.regions.live.iter_mut();
    let crew = regions
        .flat_map(|it| &mut it.crew)
        .find(|it| it.id == who)?;
    crew.seat.as_mut()?.1 = seat;
    Some(())
}

/// Records `run` in reels of `steps_max`, in place of the usual minutes.
pub fn record_in_reels(run: &mut Run, steps_max: usize) -> Recorder {
    run.record_in_reels(steps_max)
}
