//! What a view says to a player: where they are, what is near, who is an enemy and what they can afford.
//! Every feature asks these questions, and nothing here changes the game.

pub mod clearance;
pub mod foes;
mod means;
mod subject;
mod target;

use farhold_physics::space::{Frame, UniversePoint};
use farhold_world::grid::{Block, Shape};
use farhold_world::sim::{Condition, EntityId, Host, Session, View};
use nalgebra::{Isometry3, Vector3};

pub use clearance::Clearance;
pub use means::Means;
pub use subject::{Subject, Vessel, surface_m};
pub use target::Target;

/// What the player has to go by in one frame.
pub struct Sight<'a> {
    pub subject: &'a Subject<'a>,
    /// The world as the last tick left it, which is a little ahead of the subject's view.
    pub later: &'a View,
    pub camera: Isometry3<f64>,
    pub session: &'a dyn Session,
}

impl<'a> Sight<'a> {
    pub fn means(&self) -> Means {
        Means::of(self.session.content(), self.later)
    }

    pub fn vessel(&self, id: EntityId) -> Option<Vessel<'a>> {
        Vessel::of(self.subject.view.get(id)?)
    }
}

/// The pose in the subject's view of the axes that the deposits of `host` are placed in.
pub fn pose_of(host: Host, subject: &Subject) -> Option<Isometry3<f64>> {
    let (view, origin) = (subject.view, UniversePoint::default());
    if let Host::Ground(body) = host {
        let axes = Frame::orbit(view.body, origin, Vector3::zeros());
        let ground = Frame::surface(body, origin);
        return Some(
            ground
                .within(&axes, subject.cosmos.system(), view.time_s)
                .pose(),
        );
    }
    let name = host.asteroid(subject.cosmos)?;
    let mut rocks = view.things.iter().filter(|it| Vessel::of(it).is_none());
    Some(
        rocks
            .find(|it| it.name.as_deref() == Some(name))?
            .motion
            .pose(),
    )
}

/// Whether the viewer of `view` is down or dead.
pub fn is_fallen(view: &View) -> bool {
    (view.life.as_ref()).is_some_and(|life| life.condition != Condition::Up)
}

/// Whether the key that boards works `block` only when it has nothing better to do.
pub fn is_minor(block: &Block) -> bool {
    matches!(block.kind.shape(), Shape::Gear | Shape::Wheel | Shape::Lamp)
}
