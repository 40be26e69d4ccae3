//! Puts a finished refit into the world.
//!
//! Each piece starts with the velocity and spin that its blocks had as part of the whole, so mass,
//! momentum and angular momentum are conserved, less what the blocks that are gone took with them.

use std::sync::Arc;

use farhold_physics::TICK_S;
use farhold_physics::flight::Controls;
use farhold_physics::rigid::{Body, Layer, Motion};
use farhold_physics::space::{Frame, FrameKind};

use super::bill::Salvage;
use super::history::{Purpose, Step};
use super::refit::{Part, Refit, Work};
use super::{Fabric, Keel, Mooring, clearance};
use crate::grid::{Edit, Hull};
use crate::sim::region::Role;
use crate::sim::ship::Ship;
use crate::sim::systems::Systems;
use crate::sim::{EntityId, Event, World, helm};

/// A ship as it was just before its refit landed.
#[derive(Default)]
struct Old {
    hull: Arc<Hull>,
    fabric: Fabric,
    systems: Systems,
    dead: Vec<bool>,
    fuel_fraction: f64,
    origin: Motion,
    controls: Controls,
    target: Option<EntityId>,
}

impl World {
    pub(super) fn land_refits(&mut self) {
        let now = self.stage.ticks;
        let due = self.yard.refits.extract_if(.., |it| it.due_tick <= now);
        for refit in due.collect::<Vec<_>>() {
            let mut back = Salvage {
                goods: refit.paid.clone(),
                ..Salvage::default()
            };
            match refit.job.wait().clone() {
                Ok(parts) => {
                    back = match (&refit.work, self.ship(refit.ship)) {
                        (Work::Edit { edit, .. }, Some(ship)) => self.salvage(ship, edit),
                        _ => Salvage::default(),
                    };
                    self.land(&refit, parts);
                }
                Err(why) => self.events.push(match refit.author {
                    Some((who, _)) => Event::Refused { who, why },
                    None => Event::Fault { cause: why },
                }),
            }
            if let Some((who, _)) = refit.author {
                self.share_out(refit.ship, who, back);
            }
            // Its task may hold the last of a large hull.
            self.stage.workers.discard(refit);
        }
        for refit in &mut self.yard.refits {
            if let Work::Found { frame, origin, .. } = &mut refit.work {
                frame.advance(self.stage.system());
                *origin = origin.coasted(TICK_S);
            }
        }
    }

    fn land(&mut self, refit: &Refit, parts: Vec<Part>) {
        let (ship, builder) = (refit.ship, refit.author.map(|author| author.0));
        let landed = match &refit.work {
            Work::Found {
                keel,
                frame,
                origin,
                mooring,
            } => {
                let old = Old {
                    origin: *origin,
                    controls: helm::first_controls(false),
                    ..Old::default()
                };
                let region = self.regions.create(*frame);
                let index = self.regions.admit(region);
                for part in parts {
                    self.add_part(index, ship, part, &old, *mooring);
                }
                self.events
                    .extend(builder.map(|who| Event::Founded { who, ship }));
                let edit = Arc::new(Edit::clearing(&keel.blueprint));
                let (gather, cut) = (Vec::new(), Vec::new());
                Some((
                    Some(Step::Edit {
                        ship,
                        edit,
                        gather,
                        cut,
                        floats: false,
                    }),
                    vec![ship],
                ))
            }
            Work::Edit { edit, gather } => self.land_edit(refit, edit, gather, parts),
        };
        if let (Some((who, purpose)), Some((Some(reverse), made))) = (refit.author, landed) {
            let history = self.yard.histories.entry(who).or_default();
            history.record(purpose, reverse);
            if purpose != Purpose::Fresh {
                for (old, new) in refit.former.iter().zip(made) {
                    history.rename(*old, new);
                }
            }
        }
    }

    /// Gives the step that reverses it, if a builder ordered it, and the ids of the new pieces.
    fn land_edit(
        &mut self,
        refit: &Refit,
        edit: &Edit,
        gather: &[EntityId],
        parts: Vec<Part>,
    ) -> Option<(Option<Step>, Vec<EntityId>)> {
        let id = refit.ship;
        let builder = refit.author.map(|author| author.0);
        let hulls: Vec<&Hull> = parts.iter().map(|part| &*part.hull).collect();
        self.spill_cargo(id, &hulls);
        gather
            .iter()
            .for_each(|piece| self.spill_cargo(*piece, &[]));
        gather.iter().for_each(|piece| self.scrap(*piece));
        if parts.is_empty() {
            let reverse = builder.and_then(|who| self.founding_again(who, id));
            self.scrap(id);
            return Some((reverse, Vec::new()));
        }
        let index = self.wake_home(id)?;
        let (ship, body) = self.regions.live[index].ship(id)?;
        let old = Old::of(ship, body);
        let pieces: Vec<EntityId> = (1..parts.len()).map(|_| self.enrol(None)).collect();
        let homes: Vec<(EntityId, Arc<Hull>)> = ([id].iter().chain(&pieces).zip(&parts))
            .map(|(id, part)| (*id, Arc::clone(&part.hull)))
            .collect();
        self.reseat(index, id, &old.hull, &homes);
        let is_cut = !pieces.is_empty();
        for (&(piece, _), part) in homes.iter().zip(parts) {
            let region = &self.regions.live[index];
            let afoot = || clearance::is_footed(self, region, &part.hull, &old.origin);
            let mooring = match old.fabric.mooring {
                Mooring::Ground if !is_cut || afoot() => Mooring::Ground,
                Mooring::Stocks if piece == id => Mooring::Stocks,
                _ => Mooring::Free,
            };
            if piece == id {
                self.refit_ship(index, id, part, &old, mooring);
            } else {
                self.add_part(index, piece, part, &old, mooring);
                self.events.push(Event::Split { ship: id, piece });
            }
        }
        self.events.push(Event::Refitted { ship: id });
        let grid = builder.and(old.hull.blueprint.as_ref());
        let left = homes[0].1.blueprint.as_ref();
        let reverse = grid.map(|grid| grid.reverse(edit)).map(|edit| Step::Edit {
            ship: id,
            floats: left.is_some_and(|left| left.check(&edit).is_err()),
            edit: Arc::new(edit),
            gather: pieces.clone(),
            cut: gather.to_vec(),
        });
        // Freeing a large hull takes longer than all the rest of this.
        self.stage.workers.discard(old.hull);
        Some((reverse, pieces))
    }

    /// Moves each sitter in `ship` to whichever of `homes` has its seat, or else stands it up.
    fn reseat(
        &mut self,
        index: usize,
        ship: EntityId,
        old: &Hull,
        homes: &[(EntityId, Arc<Hull>)],
    ) {
        let region = &mut self.regions.live[index];
        let mut moves: Vec<(usize, (EntityId, usize))> = Vec::new();
        for at in 0..region.crew.len() {
            let Some((_, seat)) = region.crew[at].seat.filter(|seat| seat.0 == ship) else {
                continue;
            };
            let find = |(id, hull): &(EntityId, Arc<Hull>)| {
                Some((
                    *id,
                    hull.seats.iter().position(|it| *it == old.seats[seat])?,
                ))
            };
            match homes.iter().find_map(find) {
                Some(found) => moves.push((at, found)),
                None => region.evict(at, &self.stage),
            }
        }
        for (at, seat) in moves {
            region.crew[at].seat = Some(seat);
        }
    }

    fn refit_ship(&mut self, index: usize, id: EntityId, part: Part, old: &Old, mooring: Mooring) {
        let Some((ship, body)) = self.regions.live[index].ship_mut(id) else {
            return;
        };
        self.stage.workers.discard(body.shape().clone());
        body.set_shape(part.shape.clone());
        let computer = std::mem::take(&mut ship.computer);
        let (controls, report) = (ship.controls, ship.report);
        *ship = old.ship_of(part, body, mooring);
        if ship.hull.has_helm() || !old.hull.has_helm() {
            (ship.computer, ship.controls, ship.report) = (computer, controls, report);
            ship.target = old.target;
        }
        self.note_wreckage(id);
    }

    fn add_part(&mut self, index: usize, id: EntityId, part: Part, old: &Old, mooring: Mooring) {
        let (shape, mass) = (part.shape.clone(), part.hull.dry);
        let motion = old.origin.carry(&Motion::at(mass.centre_m));
        let mut body = Body::dynamic(id.0, Layer::Vehicle, shape, mass, motion);
        let mut ship = old.ship_of(part, &mut body, mooring);
        if ship.hull.has_helm() {
            (ship.controls, ship.target) = (old.controls.hands_off(), old.target);
        }
        self.regions.live[index].add_body(body, Role::Ship(Box::new(ship)));
        self.welcome(id, index);
        self.note_wreckage(id);
    }

    /// A block may be destroyed while its ship's refit is on the way, and end up in any piece.
    fn note_wreckage(&mut self, id: EntityId) {
        let is_wrecked = |ship: &Ship| ship.fabric.harm.destroyed().next().is_some();
        if self.ship(id).is_some_and(is_wrecked) {
            self.yard.wrecked.push(id);
        }
    }

    /// The step that would bring back a whole ship, where it is now.
    fn founding_again(&self, who: EntityId, id: EntityId) -> Option<Step> {
        let (ship, (frame, origin)) = (self.ship(id)?, self.origin_of(id)?);
        let (own_frame, feet) = self.locate(who)?;
        let keel = Arc::new(Keel {
            blueprint: ship.hull.blueprint.clone()?,
            pose: (feet.relate(&self.stage.within(&frame, &own_frame).carry(&origin))).pose(),
            mooring: ship.fabric.mooring,
            name: self.name(id).map(|name| name.to_string()),
        });
        let still = Motion {
            rotation: origin.rotation,
            ..Motion::at(origin.position_m)
        };
        let ground = (frame.kind() == FrameKind::Surface).then_some((frame, still));
        Some(Step::Found {
            was: id,
            keel,
            ground,
        })
    }

    fn origin_of(&self, id: EntityId) -> Option<(Frame, Motion)> {
        let (frame, centre) = self.locate(id)?;
        let centre_m = self.body(id)?.mass()?.centre_m;
        Some((frame, centre.carry(&Motion::at(-centre_m))))
    }

    /// Takes a ship out of the world.
    pub(in crate::sim) fn scrap(&mut self, id: EntityId) {
        let Some(index) = self.wake_home(id) else {
            return;
        };
        let hull = self.hull(id).cloned().unwrap_or_default();
        self.reseat(index, id, &hull, &[]);
        self.despawn(index, id);
    }
}

impl Old {
    fn of(ship: &Ship, body: &Body) -> Self {
        Self {
            hull: Arc::clone(&ship.hull),
            fabric: ship.fabric.clone(),
            systems: ship.systems.clone(),
            dead: ship.dead().to_vec(),
            fuel_fraction: ship.hull.fuel_fraction(ship.fuel_kg),
            origin: body.origin(),
            controls: ship.controls,
            target: ship.target,
        }
    }

    /// A coasting ship of `part`, with its share of this one's fuel, harm and devices. It weighs `body`.
    fn ship_of(&self, part: Part, body: &mut Body, mooring: Mooring) -> Ship {
        let fuel_kg = part.fuel_kg(self.fuel_fraction);
        let mass = part.hull.mass(part.hull.fuel_fraction(fuel_kg));
        let grids = self
            .hull
            .blueprint
            .as_ref()
            .zip(part.hull.blueprint.as_ref());
        let harm = grids.map(|(old, new)| self.fabric.harm.kept(old, new));
        let controls = helm::first_controls(false);
        let mut ship = Ship::with_envelope(part.hull, controls, part.allocator, part.dead);
        ship.fuel_kg = fuel_kg;
        ship.fabric.harm = harm.unwrap_or_default();
        ship.allocator.set_centre_of_mass(mass.centre_m);
        for (thruster, was) in part.thrusters_were.into_iter().enumerate() {
            ship.set_dead(thruster, was.is_some_and(|number| self.dead[number]));
        }
        ship.inherit(&self.systems, &self.hull, part.fresh.charge, body);
        ship.moor(body, mooring);
        ship
    }
}
