//! Hands what agents did in a step to combat: blows to its inbox, and arrows to its shots.

use farhold_physics::rigid::Motion;
use nalgebra::Vector3;

use super::surroundings::marked;
use super::victims::side_of;
use super::{AgentId, Site, widen};
use crate::content::ShotForm;
use crate::crowd::{Foe, Note};
use crate::sim::combat::{Discharge, Filter, Hit, Offence, Probe, Track};
use crate::sim::{Cause, EntityId, Mount, Party, Spot, World};

/// An agent strikes and shoots from this share of its height above its middle.
const SHOULDER: f64 = 0.3;

impl Site {
    /// Whom a foe is, or is part of.
    pub(super) fn party(&self, foe: Foe) -> Option<Party> {
        Some(match foe {
            Foe::Agent(handle) => Party::Agent(self.agent_id(handle)),
            Foe::Mark(mark) => Party::Thing(marked(mark).0),
            Foe::Wall(cell) => Party::Thing(EntityId(self.crowd.ground.wall(cell)?.owner)),
        })
    }
}

impl World {
    /// Carries out what the agents of every site that was awake did in this tick.
    pub(in crate::sim) fn deal_blows(&mut self) {
        for index in 0..self.sites.each.len() {
            if self.sites.each[index].awake {
                self.deal_blows_of(index);
            }
        }
    }

    fn deal_blows_of(&mut self, index: usize) {
        for at in 0..self.sites.each[index].crowd.notes().len() {
            let site = &self.sites.each[index];
            match site.crowd.notes()[at] {
                Note::Struck { who, foe } => self.deal_blow(site.agent_id(who), foe),
                Note::RunOver { who, by, speed_mps } => {
                    self.run_over(site.agent_id(who), EntityId(by), speed_mps.into())
                }
                _ => None,
            };
        }
    }

    /// The point of a ship's blocks at which a foe is aimed, in the ship's axes, if it is part of one.
    fn block_aimed_m(&self, site: &Site, foe: Foe) -> Option<Vector3<f64>> {
        let (id, cell) = match foe {
            Foe::Wall(cell) => site
                .crowd
                .ground
                .wall(cell)
                .map(|it| (EntityId(it.owner), it.block))?,
            Foe::Mark(mark) => {
                let (id, gun) = marked(mark);
                match gun {
                    Some(at) => (
                        id,
                        self.ship(id)?.hull.fittings.guns.get(at)?.block.cells.min,
                    ),
                    None => (id, site.stamps.get(&id)?.aloft?.0),
                }
            }
            Foe::Agent(_) => return None,
        };
        let grid = self.ship(id)?.hull.blueprint.as_ref()?;
        let whole_m = grid
            .block_at(cell)
            .map(|it| it.cells.metres(grid.cell_m()).0);
        Some(whole_m.unwrap_or_else(|| Vector3::from(cell).cast::<f64>() * grid.cell_m()))
    }

    fn deal_blow(&mut self, id: AgentId, foe: Foe) -> Option<()> {
        let ((site, agent), content) = (self.sites.agent(id)?, &self.stage.content);
        let kind = content.agent_kind(site.kind_of(agent))?;
        let (name, body, whom) = (kind.weapon?, site.body, site.party(foe)?);
        let weapon = content.weapon(name)?;
        let (shot, own) = (
            content.shot(weapon.shot)?,
            self.axes_now(Mount::Agent(id), body)?,
        );
        let shoulder = own.carry(&Motion::at(Vector3::y() * (SHOULDER * kind.body.height.0)));
        let mount = match whom {
            Party::Thing(id) => Mount::Thing(id),
            Party::Agent(id) => Mount::Agent(id),
        };
        let (axes, mut track) = (self.axes_now(mount, body)?, self.track(whom, body)?);
        let block_m = self.block_aimed_m(site, foe);
        if let Some(block_m) = block_m {
            track = Track {
                motion: axes.carry(&Motion::at(block_m)),
                ..track
            };
        }
        let filter = Filter {
            by: Some(Party::Agent(id)),
            ordered: Some(whom),
            locked: shot.form == ShotForm::Cut,
            spared: side_of(agent.camp),
        };
        let (damage, energy_j) = (shot.damage.0, shot.energy.0);
        if shot.form != ShotForm::Cut {
            let firing = Discharge {
                weapon: name,
                body,
                mount: (Mount::Agent(id), own),
                origin: shoulder,
                muzzle_m: 0.0,
                way: track
                    .lead_m(&shoulder, shot, &Vector3::zeros())
                    .try_normalize(1e-6)?,
                reach_m: weapon.range.0 + kind.body.radius.0 + track.half_extent_m,
                filter,
                offence: Offence::default(),
            };
            return self.discharge(&firing).map(|_| ());
        }
        if block_m.is_none() && whom.thing().is_some() {
            // A fence may be too thin for the crowd's cells to hide anyone.
            let line = Probe::line(
                body,
                [shoulder, track.motion].map(|it| it.position_m),
                filter,
            );
            let first = self.first_hit(&line, &mut 0.0);
            if first.is_some_and(|it| it.whom != Some(whom)) {
                return None;
            }
        }
        let [from_m, mut at_m] = [shoulder, track.motion].map(|it| axes.relate(&it).position_m);
        if block_m.is_none() && track.is_footprint {
            at_m = self.body(whom.thing()?)?.shape().nearest_m(&from_m);
        }
        self.deliver(Hit {
            whom,
            by: Some(Party::Agent(id)),
            tick: self.stage.ticks,
            cause: Cause::Cut,
            damage,
            energy_j,
            impulse_ns: 0.0,
            spot: Spot { mount, at_m },
            way: (at_m - from_m).try_normalize(1e-9).unwrap_or_default(),
            offence: Some(Offence::default()),
            is_splash: false,
        });
        Some(())
    }

    /// The harm follows the energy, and the vehicle loses the momentum that it gives.
    fn run_over(&mut self, id: AgentId, by: EntityId, speed_mps: f64) -> Option<()> {
        let (site, agent) = self.sites.agent(id)?;
        let (rules, body) = (site.crowd.rules, site.body);
        let own_kg = self.stage.content.agent_kind(site.kind_of(agent))?.mass.0;
        let other_kg = self.mass(by).map_or(f64::MAX, |mass| mass.kg);
        let weight = 1.0 / (1.0 + own_kg / other_kg);
        let at =
            site.ends(&self.stage)[1].carry(&Motion::at(widen(site.crowd.bulk(agent).centre_m())));
        let axes = self.axes_now(Mount::Thing(by), body)?;
        let back = axes.relate(&at);
        let hit = Hit {
            whom: Party::Agent(id),
            by: Some(Party::Thing(by)),
            tick: self.stage.ticks,
            cause: Cause::Impact,
            damage: f64::from(rules.run_over_damage)
                * weight
                * (speed_mps / f64::from(rules.run_over_mps)).powi(2),
            energy_j: 0.0,
            impulse_ns: 0.0,
            spot: Spot::of_agent(id, Vector3::zeros()),
            way: Vector3::zeros(),
            offence: None,
            is_splash: false,
        };
        self.deliver(hit);
        self.deliver(Hit {
            whom: Party::Thing(by),
            by: hit.whom.into(),
            damage: 0.0,
            impulse_ns: own_kg * weight * speed_mps,
            // At its centre of mass, or a crowd would spin it like a top.
            spot: Spot::on(by, self.mass(by)?.centre_m),
            way: back.velocity_mps.try_normalize(1e-6)?,
            ..hit
        });
        Some(())
    }
}
