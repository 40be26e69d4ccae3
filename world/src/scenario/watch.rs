//! The laws that `watch = true` holds every named thing to on every tick: it stays above the
//! ground, is never flung, and gains no energy that nothing gave it.
//!
//! It works from the trace and the file alone, so it shares no mistake with the simulation. Energy
//! is measured in a body's ground axes with the centrifugal potential, where neither turning
//! ground nor air can add any.

use farhold_physics::TICK_S;
use farhold_physics::rigid::{Mass, Motion};
use farhold_physics::space::{Celestial, CelestialId, Gravity};
use nalgebra::{Matrix3, Vector3};
use serde::{Deserialize, Serialize};

use super::probe::mass_of_ship;
use crate::sim::{EntityId, Form, Kind, World};

/// The most things that are watched, since each is compared with every other.
pub const WATCHED_MAX: usize = 500;
/// How far under the ground feet or a centre of mass may be while a contact is resolved.
const SUNK_M: f64 = 0.25;
/// A perfect bounce changes velocity by twice the closing speed, and several contacts by more.
const BOUNCE_MAX: f64 = 3.0;
/// The change of velocity in a tick that needs no impact: thrust, gravity and parting an overlap.
const KICK_MPS: f64 = 5.0;
/// A character also rises a whole step in one tick.
const STEP_KICK_MPS: f64 = 30.0;
/// The gain that parting an overlap may bring: this much speed, and a lift by this much height.
const PARTING_MPS: f64 = 2.0;
const PARTING_M: f64 = 0.15;
/// The error in a velocity that has been through an `f32`.
const ROUNDING_MPS: f64 = 2e-3;
/// Each tick forgives this gain, and forgets this share of a loss, which a rebound may give back.
const FORGIVEN_JPKG: f64 = 2e-3;
const FORGOTTEN: f64 = 0.02;

/// A thing to be watched.
pub struct Subject<'a> {
    pub name: &'a str,
    pub id: EntityId,
    pub kind: &'a Kind,
    /// Whether it is a ship that has been told to do nothing.
    pub coasting: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct State {
    /// Which thing it is, and its number of blocks.
    make: (EntityId, usize),
    body: CelestialId,
    /// In the ground axes of `body`.
    motion: Motion,
    reach_m: f64,
    kg: f64,
    energy_jpkg: f64,
    /// Whether it can do work on itself or on what it touches.
    powered: bool,
    seated: bool,
    /// Energy gained and not accounted for.
    excess_jpkg: f64,
}

/// What the last tick showed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Watch {
    tick: u64,
    states: Vec<State>,
}

impl Watch {
    /// Judges the present tick. `scenery` says whether the file holds anything fixed.
    pub fn judge(
        &mut self,
        world: &World,
        subjects: &[Subject],
        scenery: bool,
    ) -> Result<(), String> {
        let states = subjects.iter().map(|subject| State::of(world, subject));
        let before = std::mem::replace(&mut self.states, states.collect::<Result<_, _>>()?);
        let ticks = world.ticks() - std::mem::replace(&mut self.tick, world.ticks());
        // Blocks come and go with their energy, so such a tick is only a new start.
        if !before
            .iter()
            .map(|it| it.make)
            .eq(self.states.iter().map(|it| it.make))
        {
            return Ok(());
        }
        for group in groups(&before, &self.states, ticks as f64 * TICK_S) {
            if group
                .iter()
                .any(|&at| before[at].body != self.states[at].body)
            {
                continue;
            }
            let body = &world.cosmos().system()[before[group[0]].body];
            if ticks == 1 {
                let grounds = scenery || body.gravity != Gravity::None;
                self.judge_flings(&group, &before, subjects, grounds)?;
            }
            self.judge_energy(&group, &before, subjects, body, ticks)?;
        }
        Ok(())
    }

    fn judge_flings(
        &self,
        group: &[usize],
        before: &[State],
        subjects: &[Subject],
        grounds: bool,
    ) -> Result<(), String> {
        let rim_mps = |state: &State| state.motion.spin_radps.norm() * state.reach_m;
        for &at in group {
            let (old, new) = (&before[at], &self.states[at]);
            let meeting = |other: &State| {
                (other.motion.velocity_mps - old.motion.velocity_mps).norm() + rim_mps(other)
            };
            let others = group.iter().map(|&other| meeting(&before[other]));
            let ground_mps = if grounds {
                old.motion.velocity_mps.norm()
            } else {
                0.0
            };
            let closing_mps = others.fold(ground_mps, f64::max) + rim_mps(old);
            let kick_mps = match subjects[at].kind {
                Kind::Character { .. } if old.seated && new.seated => continue,
                Kind::Character { .. } => STEP_KICK_MPS,
                Kind::Lift(_) => continue,
                _ => KICK_MPS,
            };
            let change_mps = (new.motion.velocity_mps - old.motion.velocity_mps).norm();
            if change_mps > BOUNCE_MAX * closing_mps + kick_mps {
                return Err(format!(
                    "{} was flung: its velocity changed by {change_mps:.2} m/s, and nothing met \
                     it at over {closing_mps:.2} m/s",
                    subjects[at].name
                ));
            }
        }
        Ok(())
    }

    fn judge_energy(
        &mut self,
        group: &[usize],
        before: &[State],
        subjects: &[Subject],
        body: &Celestial,
        ticks: u64,
    ) -> Result<(), String> {
        let pulls_cargo = |at: usize| matches!(subjects[at].kind, Kind::Ship { hull, .. } if hull.deck_gravity_mps2 > 0.0);
        let powered = |&at: &usize| {
            before[at].powered || self.states[at].powered || (group.len() > 1 && pulls_cargo(at))
        };
        let kg: f64 = group.iter().map(|&at| before[at].kg).sum();
        if kg == 0.0 || group.iter().any(powered) {
            return Ok(());
        }
        let gain_j = |&at: &usize| {
            let (old, new) = (&before[at], &self.states[at]);
            old.kg * (old.excess_jpkg + new.energy_jpkg - old.energy_jpkg)
        };
        let excess_jpkg = group.iter().map(gain_j).sum::<f64>() / kg;
        let first = before[group[0]].motion;
        let speed_mps = first.velocity_mps.norm();
        // A tick that ends early, at an impact, still takes a whole tick of gravity.
        let lift_m = PARTING_M + speed_mps * TICK_S;
        let allowed_jpkg = 0.5 * PARTING_MPS * PARTING_MPS
            + body.gravity_at(&first.position_m).norm() * lift_m
            + speed_mps * ROUNDING_MPS;
        let forgiven_jpkg = FORGIVEN_JPKG * ticks as f64;
        if excess_jpkg > allowed_jpkg + forgiven_jpkg {
            let names: Vec<_> = group.iter().map(|&at| subjects[at].name).collect();
            let names = names.join(" and ");
            return Err(format!("{names} gained {excess_jpkg:.2} J/kg from nowhere"));
        }
        for &at in group {
            self.states[at].excess_jpkg = if excess_jpkg > 0.0 {
                (excess_jpkg - forgiven_jpkg).max(0.0)
            } else {
                excess_jpkg * (1.0 - FORGOTTEN)
            };
        }
        Ok(())
    }
}

impl State {
    fn of(world: &World, subject: &Subject) -> Result<Self, String> {
        let Subject { name, id, kind, .. } = *subject;
        let sample = world
            .sample(id)
            .ok_or_else(|| format!("{name} has vanished"))?;
        let terrain = world.cosmos().terrain(sample.body);
        if terrain.is_some() && sample.altitude_m < -SUNK_M && !matches!(kind, Kind::Lift(_)) {
            return Err(format!(
                "{name} is {:.2} m under the ground",
                -sample.altitude_m
            ));
        }
        let body = &world.cosmos().system()[sample.body];
        let motion = world.motion_over(id, sample.body).unwrap_or_default();
        let seated = world.seat_of(id).is_some();
        let (mass, reach_m, powered) = match kind {
            Kind::Ship { hull, .. } => {
                let hull = world.hull(id).unwrap_or(hull);
                let mass = mass_of_ship(world, id).unwrap_or_default();
                let (centre_m, size_m) = hull.bounds;
                let reach_m = (centre_m - mass.centre_m).norm() + 0.5 * size_m.norm();
                // Springs give back what they stored, and cargo shifts the centre of mass.
                let stores =
                    !(hull.fittings.tyres.is_empty() && hull.fittings.containers.is_empty());
                (mass, reach_m, stores || !subject.coasting)
            }
            Kind::Loose { form, mass_kg, .. } => (mass_of(form, *mass_kg), reach_of(form), false),
            Kind::Lift(form) => (Mass::default(), reach_of(form), true),
            _ => (Mass::default(), 2.0, !seated),
        };
        let sea_m = terrain.and_then(|terrain| terrain.sea_level_m());
        let afloat =
            sea_m.is_some_and(|sea_m| body.altitude_at(&motion.position_m) < sea_m + reach_m);
        let grid = world.hull(id).and_then(|hull| hull.blueprint.as_ref());
        Ok(Self {
            make: (id, grid.map_or(0, |grid| grid.blocks().len())),
            body: sample.body,
            motion,
            reach_m,
            kg: mass.kg,
            energy_jpkg: energy_jpkg(body, &motion, &mass),
            powered: powered || afloat,
            seated,
            excess_jpkg: 0.0,
        })
    }
}

fn reach_of(form: &Form) -> f64 {
    match form {
        Form::Box { size_m } => 0.5 * size_m.norm(),
        Form::Ball { radius_m } => *radius_m,
        // A file can make neither of these move.
        Form::Mesh(_) | Form::Solids(_) => 0.0,
    }
}

fn mass_of(form: &Form, kg: f64) -> Mass {
    match form {
        Form::Box { size_m } => Mass::of_box(kg, Vector3::zeros(), *size_m),
        ball => Mass {
            kg,
            centre_m: Vector3::zeros(),
            inertia_kgm2: Matrix3::identity() * (0.4 * kg * reach_of(ball).powi(2)),
        },
    }
}

fn energy_jpkg(body: &Celestial, motion: &Motion, mass: &Mass) -> f64 {
    let at_m = motion.position_m;
    let potential = match body.gravity {
        Gravity::Radial { .. } => -body.mu_m3ps2() / at_m.norm(),
        Gravity::Uniform { mps2 } => mps2 * at_m.y,
        Gravity::None => 0.0,
    };
    let spin_radps = motion.rotation.inverse() * motion.spin_radps;
    let turning =
        spin_radps.dot(&(mass.inertia_kgm2 * spin_radps)) / mass.kg.max(f64::MIN_POSITIVE);
    let carried_mps = body.spin_radps.cross(&at_m);
    potential + 0.5 * (motion.velocity_mps.norm_squared() + turning - carried_mps.norm_squared())
}

/// The sets of things that could have touched, directly or through others, in the last `seconds`.
fn groups(before: &[State], after: &[State], seconds: f64) -> Vec<Vec<usize>> {
    let near = |a: usize, b: usize| {
        [before, after].iter().any(|states| {
            let (a, b) = (&states[a], &states[b]);
            let closing_m = (a.motion.velocity_mps - b.motion.velocity_mps).norm() * seconds;
            let apart_m = (a.motion.position_m - b.motion.position_m).norm();
            a.body == b.body && apart_m < a.reach_m + b.reach_m + 2.0 * closing_m + 1.0
        })
    };
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for at in 0..before.len() {
        let joined = groups.extract_if(.., |group| group.iter().any(|&other| near(at, other)));
        let group = joined.flatten().chain([at]).collect();
        groups.push(group);
    }
    groups
}
