//! Ships that are locked together fly as one. A single flight computer leads, with the mass and the
//! centre of them all, and the others' thrusters are off.

use farhold_physics::flight::Mode;
use farhold_physics::rigid::{Body, Mass, Motion};
use farhold_physics::space::FrameKind;
use serde::{Deserialize, Serialize};

use super::locks::Grip;
use crate::sim::region::{Region, Thing};

/// A ship's part in whatever it is locked to.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub enum Convoy {
    #[default]
    Alone,
    Leads {
        /// The mass of the others, in its own axes.
        burden: Mass,
        /// Whether the ground bears any of them.
        supported: bool,
        /// Whether its target is one of them.
        has_target: bool,
    },
    Follows,
    /// It is locked to the ground, or to something that it cannot move.
    Held,
}

impl Convoy {
    /// The mass that a ship with this body has to fly.
    pub fn flown(&self, body: &Body) -> Mass {
        let own = body.mass().copied().unwrap_or_default();
        match self {
            Self::Leads { burden, .. } => [own, *burden].into_iter().sum(),
            _ => own,
        }
    }
}

/// Gives each ship of `region` its part for this tick.
pub fn muster(region: &mut Region) {
    let mut linked = false;
    for (thing, body) in region.things.iter_mut().zip(region.arena.bodies()) {
        if let Some(own) = thing.ship_mut().map(|ship| &mut ship.systems) {
            let locked = body.is_pinned() && own.locks.gear.contains(&Some(Grip::Ground));
            own.convoy = if locked { Convoy::Held } else { Convoy::Alone };
            linked |= !own.locks.joints.is_empty();
        }
    }
    if !linked {
        return;
    }
    let mut groups = std::mem::take(&mut region.devices.groups);
    groups.reset(region.things.len());
    let ships = region.things.iter().filter_map(Thing::ship);
    for ids in ships.flat_map(|ship| &ship.systems.locks.joints) {
        if let [Some(one), Some(two)] = ids.map(|id| region.arena.index_of(id)) {
            groups.link(one, two);
        }
    }
    for index in 0..region.things.len() {
        let Some(ship) = region.things[index].ship() else {
            continue;
        };
        let (root, bodies) = (groups.root(index), region.arena.bodies());
        let (mut count, mut held, mut leads) = (0, false, true);
        let (mut burden, mut supported, mut has_target) = (Mass::default(), false, false);
        for other in (root..bodies.len()).filter(|other| groups.root(*other) == root) {
            held |= !bodies[other].yields();
            if other != index {
                count += 1;
                leads &= rank(region, index) > rank(region, other);
                burden = [burden, mass_in(&bodies[other], &bodies[index].origin())]
                    .into_iter()
                    .sum();
                supported |= bodies[other].is_supported();
                has_target |= ship.target == Some(region.things[other].id);
            }
        }
        if let Some(ship) = region.things[index].ship_mut().filter(|_| count > 0) {
            ship.systems.convoy = match (held, leads) {
                (true, _) => Convoy::Held,
                (_, true) => Convoy::Leads {
                    burden,
                    supported,
                    has_target,
                },
                _ => Convoy::Follows,
            };
        }
    }
    region.devices.groups = groups;
}

/// The highest leads: one that is being flown, in orbit one with a pilot or an order, and then the
/// heaviest. Over the ground a light ship must not take the helm from one that holds both up.
fn rank(region: &Region, index: usize) -> (bool, bool, u64, usize) {
    let thing = &region.things[index];
    let Some(ship) = thing.ship() else {
        return Default::default();
    };
    let controls = &ship.controls;
    let asked = controls.mode != Mode::Direct
        || controls.order.is_some()
        || *controls != controls.hands_off();
    let flown = asked && !ship.hull.rig.thrusters.is_empty();
    let piloted = || {
        region
            .crew
            .iter()
            .any(|crew| region.piloted(crew.seat) == Some(thing.id))
    };
    let minded = region.frame.kind() == FrameKind::Orbit && (controls.order.is_some() || piloted());
    (flown, minded, ship.hull.dry.kg.to_bits(), index)
}

/// The mass of `body` in the axes of `origin`.
fn mass_in(body: &Body, origin: &Motion) -> Mass {
    let (mass, place) = (
        body.mass().copied().unwrap_or_default(),
        origin.relate(body.motion()),
    );
    let turn = place.rotation.to_rotation_matrix().into_inner();
    Mass {
        kg: mass.kg,
        centre_m: place.position_m,
        inertia_kgm2: turn * mass.inertia_kgm2 * turn.transpose(),
    }
}
