//! What a collider is, which decides what it collides with and whether it can be stood on.

use rapier3d::prelude::{Group, InteractionGroups, InteractionTestMode};
use serde::{Deserialize, Serialize};

/// The sort of thing that a collider belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Layer {
    /// A celestial body's ground.
    Terrain,
    /// Floors, walls and lifts.
    Structure,
    /// Rocks, crates and other solid things that lie about.
    Scatter,
    /// Ships and stations.
    Vehicle,
    /// A walker's capsule.
    Character,
    /// A volume that is entered and stops nothing.
    Trigger,
    /// Small items, which rest on floors and trip nobody.
    Loot,
}

impl Layer {
    /// Every layer.
    pub const ALL: [Self; 7] = [
        Self::Terrain,
        Self::Structure,
        Self::Scatter,
        Self::Vehicle,
        Self::Character,
        Self::Trigger,
        Self::Loot,
    ];

    /// Whether it can be stood on. Every standing check asks this.
    pub fn is_floor(self) -> bool {
        matches!(
            self,
            Self::Terrain | Self::Structure | Self::Scatter | Self::Vehicle
        )
    }

    /// Whether things of the two layers stop each other.
    pub fn stops(self, other: Self) -> bool {
        match (self, other) {
            (Self::Trigger, _) | (_, Self::Trigger) => false,
            (Self::Loot, Self::Loot) => true,
            _ => self.is_floor() || other.is_floor(),
        }
    }

    pub(super) fn groups(self) -> InteractionGroups {
        let bit = |layer: Self| Group::from_bits_retain(1 << layer as u32);
        let stopped = Self::ALL.into_iter().filter(|&other| self.stops(other));
        InteractionGroups::new(
            bit(self),
            stopped.map(bit).collect(),
            InteractionTestMode::And,
        )
    }
}
