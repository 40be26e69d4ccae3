//! Where the autopilot can be sent.

use farhold_physics::flight::Order;
use farhold_physics::rigid::Motion;
use farhold_physics::space::CelestialId;
use farhold_world::sim::{EntityId, Look, Seen};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::{Subject, Vessel, foes};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// A planet or a moon, to land on.
    Body(CelestialId),
    /// A ship, a station or an asteroid, to stop beside.
    Thing(EntityId),
    /// A point in a body's ground axes, to hover at.
    Place(CelestialId, Vector3<f64>),
}

impl Target {
    /// Every body with ground and every named place or ship, but for the subject and its own.
    pub fn all(subject: &Subject) -> Vec<Self> {
        let bodies = subject.cosmos.system().iter().map(|(id, _)| id);
        let own = subject
            .ride()
            .map_or(subject.seen.id, |vessel| vessel.seen.id);
        let things = subject.view.things.iter().filter(|seen| {
            seen.id != own
                && seen.name.is_some()
                && !matches!(
                    seen.look,
                    Look::Character(_) | Look::Creature(_) | Look::Clutter(_)
                )
        });
        let landable = bodies.filter(|id| subject.cosmos.terrain(*id).is_some());
        landable
            .map(Self::Body)
            .chain(things.map(|seen| Self::Thing(seen.id)))
            .collect()
    }

    pub fn thing(self) -> Option<EntityId> {
        match self {
            Self::Thing(id) => Some(id),
            _ => None,
        }
    }

    /// Where to go with nothing chosen: wherever the ship is bound, or else the next world.
    pub fn usual(subject: &Subject) -> Option<Self> {
        let bound =
            subject
                .ride()
                .filter(Vessel::on_autopilot)
                .and_then(|Vessel { ship, .. }| match ship.controls.order? {
                    Order::Visit { body } => Some(Self::Body(body)),
                    Order::Marker { body, position_m } => Some(Self::Place(body, position_m)),
                    Order::Rendezvous => ship.target.map(Self::Thing),
                    _ => None,
                });
        let mut others = subject.cosmos.system().iter().map(|(id, _)| id);
        bound.or_else(|| {
            others
                .find(|id| *id != subject.view.body && subject.cosmos.terrain(*id).is_some())
                .map(Self::Body)
        })
    }

    /// About the least change of velocity in which the autopilot gets there: enough to leave this body
    /// and to land on another, with the losses of doing so. What is close by takes next to none.
    pub fn delta_v_mps(&self, subject: &Subject) -> f64 {
        const LOSSES: f64 = 2.5;
        const CLOSE_M: f64 = 20_000.0;
        let (system, here_m) = (subject.cosmos.system(), subject.seen.motion.position_m);
        let escape_mps =
            |body: CelestialId, from_m: f64| (2.0 * system[body].mu_m3ps2() / from_m).sqrt();
        let leaving_mps = escape_mps(subject.view.body, here_m.norm());
        let is_far = |seen: &Seen| (seen.motion.position_m - here_m).norm() > CLOSE_M;
        LOSSES
            * match *self {
                Self::Body(body) | Self::Place(body, _) if body != subject.view.body => {
                    leaving_mps + escape_mps(body, system[body].radius_m())
                }
                Self::Thing(id) if subject.view.get(id).is_some_and(is_far) => leaving_mps,
                _ => 0.0,
            }
    }

    /// What to call it in a sentence.
    pub fn name(&self, subject: &Subject) -> String {
        match *self {
            Self::Body(body) => format!("the {}", subject.cosmos.name(body)),
            Self::Place(..) => "the marker".to_owned(),
            Self::Thing(id) => match subject.view.get(id).and_then(|seen| seen.name.as_deref()) {
                Some(name) if name.starts_with(char::is_uppercase) => name.to_owned(),
                Some(name) => format!("the {name}"),
                None => match subject.view.get(id).map(|seen| &seen.look) {
                    Some(Look::Creature(it)) => format!("the {}", it.kind).replace('_', " "),
                    _ if subject.view.get(id).is_some_and(foes::is_fort) => "the tower".to_owned(),
                    _ => "the wreck".to_owned(),
                },
            },
        }
    }

    /// Its motion in the view, and the distance from there to its surface if it is a body.
    pub fn locate(&self, subject: &Subject) -> Option<(Motion, f64)> {
        let (system, view) = (subject.cosmos.system(), subject.view);
        let centre = |body| system.relative(body, view.body, view.time_s);
        Some(match *self {
            Self::Body(body) => (centre(body), system[body].radius_m()),
            Self::Place(body, at_m) => (
                centre(body)
                    .carry(&system[body].ground_at(view.time_s))
                    .carry(&Motion::at(at_m)),
                0.0,
            ),
            Self::Thing(id) => {
                let seen = view.get(id)?;
                (
                    Vessel::of(seen).map_or(seen.motion, |vessel| vessel.centre()),
                    0.0,
                )
            }
        })
    }

    /// The order that flies there.
    pub fn order(&self) -> Order {
        match *self {
            Self::Body(body) => Order::Visit { body },
            Self::Thing(_) => Order::Rendezvous,
            Self::Place(body, position_m) => Order::Marker { body, position_m },
        }
    }
}
