//! What a fight tells a client to show: one kind of event, with a place and a priority.

use farhold_physics::rigid::Motion;
use farhold_physics::space::{CelestialId, System};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::{Party, axes_of, seconds_in};
use crate::content::Key;
use crate::sim::{AgentId, EntityId, Event, View, World};

/// What a place is fixed to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mount {
    /// The axes that an entity is seen in.
    Thing(EntityId),
    /// The axes of one of a crowd, about its middle.
    Agent(AgentId),
    /// The ground axes of a body, from its centre.
    Ground(CelestialId),
    /// Inertial axes that fall freely.
    Adrift {
        /// The body whose gravity acts, and from whose centre they start.
        body: CelestialId,
        /// Where they start.
        position_m: Vector3<f64>,
        /// How they start to move.
        velocity_mps: Vector3<f64>,
        /// When they start.
        tick: u64,
    },
}

/// A place that keeps up with what it is on, however fast that goes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spot {
    /// What it is fixed to.
    pub mount: Mount,
    /// Where, in the mount's axes.
    pub at_m: Vector3<f64>,
}

/// How something that was hit answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Class {
    /// It has health, or is free to be pushed.
    Body,
    /// It only takes a mark.
    Static,
}

/// What was hit is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Material {
    /// A person or an animal.
    Flesh,
    /// A drone or its like.
    Machine,
    /// A hull, a barrel or scenery.
    Metal,
    /// A window or a panel.
    Glass,
    /// A crate.
    Wood,
    /// An asteroid, an outcrop or a cliff.
    Rock,
    /// Level ground.
    Soil,
    /// The sea.
    Water,
}

/// What happened.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Topic {
    /// A weapon went off at the spot, along the way.
    Fired {
        /// Which.
        weapon: Key,
        /// How far a shot that lands at once went. It is 0 for one that flies.
        traced_m: f64,
    },
    /// A shot met a surface at the spot. The way is that surface's normal.
    Impact {
        /// Its kind.
        shot: Key,
        /// How the surface answers.
        class: Class,
        /// What it is made of.
        material: Material,
        /// Whether a mark is left.
        decal: bool,
    },
    /// Something with health took a hit, which was travelling along the way.
    Hurt {
        /// The health that it lost.
        damage: f64,
        /// What its shield took.
        shielded: f64,
        /// Whether the hit was critical.
        critical: bool,
        /// Whether the hit was splash from another.
        splash: bool,
    },
    /// The blocks of a grid took a hit, which was travelling along the way.
    Battered {
        /// How many were destroyed.
        destroyed: u32,
    },
    /// A hit was evaded, or dashed through.
    Evaded,
    /// A shield was emptied.
    ShieldBroke,
    /// A creature died, a character went down, or a raider lost its helm.
    Killed,
    /// Something exploded.
    Blast {
        /// How far it reached.
        radius_m: f64,
    },
    /// A barrel's fuse was lit.
    Lit,
    /// A piece of clutter broke apart.
    Broke,
    /// A weapon in the hand began to be reloaded.
    Reloading,
    /// A character dashed along the way.
    Dashed,
}

impl Topic {
    /// Where not everything can be shown, the highest comes first.
    pub fn priority(&self) -> u8 {
        match self {
            Self::ShieldBroke | Self::Blast { .. } => 5,
            Self::Killed | Self::Lit | Self::Broke => 4,
            Self::Hurt { .. } | Self::Battered { .. } | Self::Evaded => 3,
            Self::Reloading | Self::Dashed => 2,
            Self::Fired { .. } => 1,
            Self::Impact { .. } => 0,
        }
    }
}

/// One thing to show or sound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Feedback {
    /// What happened.
    pub topic: Topic,
    /// Where.
    pub spot: Spot,
    /// A unit direction in the mount's axes, or zero. The topic says what it is.
    pub way: Vector3<f64>,
    /// Who did it. It is `None` for the environment.
    pub by: Option<Party>,
    /// Whom it was done to.
    pub whom: Option<Party>,
}

impl Spot {
    pub(in crate::sim) fn on(id: EntityId, at_m: Vector3<f64>) -> Self {
        let mount = Mount::Thing(id);
        Self { mount, at_m }
    }
}

impl Feedback {
    /// Something that happened at `spot`, in no direction and by nobody.
    pub(in crate::sim) fn at(spot: Spot, topic: Topic) -> Self {
        Self {
            topic,
            spot,
            way: Vector3::zeros(),
            by: None,
            whom: None,
        }
    }
}

impl Mount {
    /// The motion of its axes in the inertial ones of `from`, given that of an entity's.
    fn motion(
        self,
        system: &System,
        from: CelestialId,
        time_s: f64,
        thing: impl FnOnce(EntityId) -> Option<Motion>,
        agent: impl FnOnce(AgentId) -> Option<Motion>,
    ) -> Option<Motion> {
        let (body, own) = match self {
            Self::Thing(id) => return thing(id),
            Self::Agent(id) => return agent(id),
            Self::Ground(body) => (body, system[body].ground_at(time_s)),
            Self::Adrift {
                body,
                position_m,
                velocity_mps,
                tick,
            } => {
                let seconds = time_s - seconds_in(tick);
                let midway_m = position_m + velocity_mps * (seconds / 3.0);
                let fall_mps = system[body].gravity_at(&midway_m) * seconds;
                let moved_m = (velocity_mps + fall_mps * 0.5) * seconds;
                let own = Motion::moving(position_m + moved_m, velocity_mps + fall_mps);
                (body, own)
            }
        };
        Some(match body == from {
            true => own,
            false => system.relative(body, from, time_s).carry(&own),
        })
    }
}

impl View {
    /// The motion of `spot` in this view, turned as its mount is, unless that is gone.
    pub fn place(&self, spot: &Spot, system: &System) -> Option<Motion> {
        let thing = |id: EntityId| self.get(id).map(|seen| seen.motion);
        let axes = spot
            .mount
            .motion(system, self.body, self.time_s, thing, |id| {
                self.agent_motion(id)
            })?;
        Some(axes.carry(&Motion::at(spot.at_m)))
    }
}

impl World {
    pub(in crate::sim) fn tell(&mut self, feedback: Feedback) {
        self.events.push(Event::Combat(feedback));
    }

    /// The motion of the axes of `mount` in the inertial ones of `body`.
    pub(in crate::sim) fn axes_now(&self, mount: Mount, body: CelestialId) -> Option<Motion> {
        mount.motion(
            self.stage.system(),
            body,
            self.time_s(),
            |id| {
                let (frame, centre) = self.locate(id)?;
                let centre_m = self.mass(id).map(|mass| mass.centre_m).unwrap_or_default();
                let own = centre.carry(&Motion::at(-centre_m));
                Some(self.stage.within(&frame, &axes_of(body)).carry(&own))
            },
            |id| self.agent_axes(id, body),
        )
    }

    /// A spot for something in the inertial axes of `body` that will outlast what caused it.
    pub(in crate::sim) fn free_spot(&self, body: CelestialId, at: &Motion) -> Spot {
        let celestial = &self.stage.system()[body];
        if celestial.altitude_at(&at.position_m) < celestial.orbit_altitude_m {
            return Spot {
                mount: Mount::Ground(body),
                at_m: celestial.rotation_at(self.time_s()).inverse() * at.position_m,
            };
        }
        Spot {
            mount: Mount::Adrift {
                body,
                position_m: at.position_m,
                velocity_mps: at.velocity_mps,
                tick: self.stage.ticks,
            },
            at_m: Vector3::zeros(),
        }
    }
}
