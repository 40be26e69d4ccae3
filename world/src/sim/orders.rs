//! Checks each intent and hands it to whatever it is for.

use farhold_physics::rigid::{Body, Motion};
use nalgebra::Vector3;

use super::region::Region;
use super::ship::Ship;
use super::{EntityId, Event, Intent, Mooring, Order, WARP_MAX, World};

impl World {
    pub(super) fn apply_intents(&mut self, intents: &[Intent]) {
        let joins_others = |intent: &Intent| {
            matches!(
                intent.order,
                Order::Board(_)
                    | Order::Leave
                    | Order::Build(_)
                    | Order::Operate(..)
                    | Order::Revive(_)
                    | Order::Rescue(_)
                    | Order::Handle(_)
            )
        };
        if intents.iter().any(joins_others)
            && self.regions.live.iter().any(|each| each.standing.unsorted)
        {
            // What was just spawned has no ground and no neighbours yet.
            self.regroup();
            self.stream_ground();
        }
        for &Intent { who, ref order } in intents {
            if let Err(why) = self.obey(who, order) {
                self.events.push(Event::Refused { who, why });
            }
        }
    }

    fn obey(&mut self, who: EntityId, order: &Order) -> Result<(), String> {
        if let Order::Warp(rate) = *order {
            if !(1..=WARP_MAX).contains(&rate) {
                return Err(format!("time warp must be from 1 to {WARP_MAX}"));
            }
            self.warp = rate;
            return Ok(());
        }
        if let Order::Difficulty(level) = *order {
            self.set_difficulty(level);
            return Ok(());
        }
        let index = self.wake_home(who).ok_or("it cannot take orders")?;
        let region = &mut self.regions.live[index];
        let character = region.crew_index(who).ok_or("only a character can do that");
        if let Ok(at) = character {
            region.crew[at].life.check_able(order)?;
        }
        match *order {
            Order::Walk(input) => {
                let numbers = [input.speed_mps, input.turn_rad, input.pitch_rad, input.roll];
                finite(input.walk.iter().chain(&numbers).chain(&input.heading_rad))?;
                region.crew[character?].input = input;
            }
            Order::Board(ship) if region.thing(ship).is_none() => {
                character?;
                let is_ship = self.hull(ship).is_some();
                return Err(if is_ship {
                    "it is too far away"
                } else {
                    "that is not a ship"
                }
                .into());
            }
            Order::Board(ship) => region.board(character?, ship, &self.stage)?,
            Order::Leave => region.leave(character?, &self.stage)?,
            Order::Build(ref build) => self.order_build(who, build)?,
            Order::Operate(ship, cell) => self.operate(who, ship, cell)?,
            Order::Handle(handling) => self.handle(who, handling)?,
            Order::Wield(wield) => {
                finite(wield.aim.iter())?;
                self.wield(who, wield)?;
            }
            Order::Pick(plant) => self.pick(who, plant)?,
            Order::Scan => self.scan(who)?,
            Order::Switch(switch, on) => region.throw(commanded(region, who)?, switch, on)?,
            Order::Destroy(cell) => {
                region.destroy(who, cell, &self.stage)?;
                self.yard.hear(&region.events);
            }
            Order::Helm(controls) => {
                let sticks = [&controls.thrust, &controls.turn, &controls.look_rad];
                finite(sticks.into_iter().flatten().chain(&controls.cap_mps2))?;
                let (ship, body) = helm_of(region, who)?;
                if ship.controls != controls {
                    (ship.controls, ship.report.idle) = (controls, false);
                    body.wake();
                }
                let flown = controls.thrust != Vector3::zeros() || controls.order.is_some();
                if flown && ship.fabric.mooring == Mooring::Stocks {
                    ship.moor(body, Mooring::Free);
                }
            }
            Order::Target(target) => {
                let (ship, _) = helm_of(region, who)?;
                ship.target = target;
            }
            Order::LoseThruster(thruster) | Order::RestoreThruster(thruster) => {
                let (ship, _) = helm_of(region, who)?;
                let count = ship.dead().len();
                if thruster >= count {
                    return Err(format!(
                        "it has no thruster {thruster}: it has {count}, counted from 0"
                    ));
                }
                ship.set_dead(thruster, matches!(order, Order::LoseThruster(_)));
            }
            Order::Move {
                velocity_mps,
                spin_radps,
            } => {
                finite(velocity_mps.iter().chain(&spin_radps))?;
                let site = self.stage.site_in(&region.frame);
                move_lift(region, who, &site, velocity_mps, spin_radps)?;
            }
            Order::Revive(whom) => self.revive(who, whom)?,
            Order::GiveUp => self.die(who)?,
            Order::Respawn => self.respawn(who)?,
            Order::Depart => self.depart(who)?,
            Order::Rejoin => self.rejoin(who)?,
            Order::Rescue(rescue) => self.call_for(who, rescue)?,
            Order::Arm(arm) => {
                finite(arm.aim.iter())?;
                self.arm(who, arm)?;
            }
            Order::Reload => self.reload(who)?,
            Order::Dash(way) => {
                finite(way.iter())?;
                self.dash(who, way)?;
            }
            Order::Guns(triggers) => {
                let (ship, _) = helm_of(region, who)?;
                (ship.systems.guns).pull(triggers, character.ok().map(|_| who));
            }
            Order::Warp(_) | Order::Difficulty(_) => {}
        }
        Ok(())
    }
}

fn finite<'a>(mut numbers: impl Iterator<Item = &'a f64>) -> Result<(), &'static str> {
    let sound = numbers.all(|number| number.is_finite());
    sound
        .then_some(())
        .ok_or("the order holds a number that is not finite")
}

/// The ship that `who` is, or is the pilot of.
fn helm_of(region: &mut Region, who: EntityId) -> Result<(&mut Ship, &mut Body), &'static str> {
    let ship = commanded(region, who)?;
    region.ship_mut(ship).ok_or("only a ship can do that")
}

fn commanded(region: &Region, who: EntityId) -> Result<EntityId, &'static str> {
    match region.character(who) {
        Some(crew) => region.piloted(crew.seat).ok_or("not in a pilot's seat"),
        None => Ok(who),
    }
}

fn move_lift(
    region: &mut Region,
    id: EntityId,
    site: &Motion,
    velocity_mps: Vector3<f64>,
    spin_radps: Vector3<f64>,
) -> Result<(), &'static str> {
    let lift = region
        .arena
        .body_mut(id.0)
        .filter(|body| body.mass().is_none());
    let lift = lift.ok_or("only a lift can be moved")?;
    let asked = site.carry(&Motion {
        velocity_mps,
        spin_radps,
        ..site.relate(lift.motion())
    });
    lift.set_motion(Motion {
        velocity_mps: asked.velocity_mps,
        spin_radps: asked.spin_radps,
        ..*lift.motion()
    });
    Ok(())
}
