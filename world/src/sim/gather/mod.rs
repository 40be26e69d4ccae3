//! Owns gathering: where deposits and plants lie, what has been taken from them, and the tools
//! that take it.
//!
//! Where they lie follows from the seed and the content, and is never stored. The world keeps only
//! [`Taken`], so a planet of untouched ore costs nothing.

mod aim;
mod deposit;
mod drills;
mod field;
mod hands;
mod owned;
mod scan;
mod seen;
mod siting;

pub use aim::DEPOSIT_RADIUS_MAX_M;
pub use deposit::{Deposit, DepositId, Host, Taken};
pub use drills::Drilling;
pub use field::Deposits;
pub use hands::{Hands, Tool, Wield};
pub use scan::Sighting;
pub use seen::{Aimed, HandsSeen, Work};

use std::sync::Arc;

use farhold_physics::rigid::Motion;
use farhold_physics::space::{CelestialId, Frame, UniversePoint};
use nalgebra::Vector3;

use super::world::Stage;
use super::{EntityId, World};
use crate::content::DepositKind;

impl Stage {
    pub fn deposits(&self) -> &Arc<Deposits> {
        let lay_out = || Arc::new(Deposits::new(Arc::clone(&self.cosmos), &self.content));
        self.deposits.get_or_init(lay_out)
    }

    /// Whether a tree, a boulder or an outcrop stands within `radius_m` of a point on the ground.
    pub fn is_cluttered(&self, body: CelestialId, at_m: &Vector3<f64>, radius_m: f64) -> bool {
        let Some(terrain) = self.cosmos.terrain(body) else {
            return false;
        };
        let (mut chunks, mut has_ore) = (Vec::new(), false);
        self.deposits()
            .near(Host::Ground(body), at_m, radius_m, |deposit| {
                has_ore |= deposit.is_solid() && self.taken.left(&deposit) > 0;
            });
        terrain.chunks_near(at_m, radius_m, &mut chunks);
        let mut props = chunks.into_iter().flat_map(|chunk| terrain.props(chunk));
        has_ore || props.any(|prop| (prop.foot_m - at_m).norm() < radius_m)
    }

    fn kind_of(&self, deposit: &Deposit) -> &DepositKind {
        let kind = self.content.deposit(deposit.id.kind);
        kind.expect("deposits are laid out again whenever the content changes")
    }
}

impl World {
    /// Where the deposits and plants of this world lie.
    pub fn deposits(&self) -> &Arc<Deposits> {
        self.stage.deposits()
    }

    /// What has been taken from them.
    pub fn taken(&self) -> &Taken {
        &self.stage.taken
    }

    /// Runs every hand tool and ship's drill for one tick.
    pub(super) fn gather(&mut self) {
        // By place and not by iterator, since work may add a pile to a region.
        for live in 0..self.regions.live.len() {
            let crew_at = |world: &Self, at: usize| {
                let crew = world.regions.live.get(live)?.crew.get(at)?;
                Some((crew.id, crew.hands.is_held()))
            };
            let mut at = 0;
            while let Some((who, is_held)) = crew_at(self, at) {
                if is_held {
                    self.use_tool(who);
                }
                at += 1;
            }
        }
        self.run_drills();
    }

    /// Notes that `units` have left a deposit, and has its collider follow.
    fn wear(&mut self, deposit: &Deposit, units: u32) {
        let before = self.stage.taken.bulk(deposit);
        self.stage.taken.add(deposit.id, units);
        if deposit.is_solid() && self.stage.taken.bulk(deposit) != before {
            self.resurvey_ground();
        }
    }

    /// The asteroid that `host` is, if it is one and is in the world.
    fn asteroid(&self, host: Host) -> Option<EntityId> {
        let id = self.find(host.asteroid(self.cosmos())?)?;
        self.hull(id).is_none().then_some(id)
    }

    /// The motion of the axes of `host` within `frame`, now.
    fn host_in(&self, host: Host, frame: &Frame) -> Option<Motion> {
        if let Host::Ground(body) = host {
            let ground = Frame::surface(body, UniversePoint::default());
            return Some(self.stage.within(&ground, frame));
        }
        let id = self.asteroid(host)?;
        let (own, centre) = self.locate(id)?;
        let origin = centre.carry(&Motion::at(-self.mass(id)?.centre_m));
        Some(self.stage.within(&own, frame).carry(&origin))
    }
}
