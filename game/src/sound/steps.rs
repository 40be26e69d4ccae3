//! Footsteps, by what is underfoot.

use std::collections::BTreeMap;

use farhold_physics::TICK_S;
use farhold_physics::character::{Mode, Stance};
use farhold_world::sim::{EntityId, Look, Seen};

use super::clips::Clip;
use super::ear::{Ear, Source};
use super::mixer::Mix;
use crate::sight::Subject;

const HEARD_M: f64 = 40.0;
/// Coming down faster than this is heard.
const LANDING_MPS: f64 = 2.0;
/// Ground that is steeper than this, as a rise for each metre, is bare.
const BARE_SLOPE: f64 = 0.7;

#[derive(Default)]
struct Feet {
    /// The steps that it has taken. One is heard at each whole number.
    count: f64,
    fall_mps: f64,
}

#[derive(Default)]
pub struct Steps(BTreeMap<EntityId, Feet>);

impl Steps {
    /// Hears one tick of everyone near.
    pub fn hear(&mut self, mix: &mut Mix, ear: &Ear) {
        let Subject { cosmos, view, .. } = *ear.subject;
        self.0.retain(|id, _| view.get(*id).is_some());
        let is_near = |seen: &&Seen| {
            matches!(seen.look, Look::Character(_))
                && (seen.motion.position_m - ear.at_m).norm() < HEARD_M
        };
        for seen in view.things.iter().filter(is_near) {
            let Some(walker) = Subject::new(cosmos, view, seen.id) else {
                continue;
            };
            if let Some((gain, count)) = self.0.entry(seen.id).or_default().tread(&walker) {
                let source = Source {
                    at_m: seen.motion.position_m,
                    reach_m: 5.0,
                    on: Some(seen.id),
                };
                // No two steps in a row are the same.
                let pitch = 0.9 + 0.2 * (count * 0.618).fract();
                mix.strike(
                    underfoot(&walker),
                    ear.place(source).times(gain).pitched(pitch),
                );
            }
        }
    }
}

impl Feet {
    /// How loud the step of this tick is, and its number, if there is one.
    fn tread(&mut self, subject: &Subject) -> Option<(f64, f64)> {
        let walker = &subject.on_foot?.walker;
        let own_mps = walker.rotation.inverse() * subject.velocity().0;
        let was_falling_mps = std::mem::take(&mut self.fall_mps);
        let speed_mps = match walker.mode() {
            _ if was_falling_mps > LANDING_MPS && walker.mode() != Mode::Falling => {
                self.count = self.count.floor() + 1.0;
                return Some(((was_falling_mps / 3.0).min(3.0), self.count));
            }
            Mode::Standing => own_mps.xz().norm(),
            Mode::Climbing | Mode::Swimming => own_mps.norm(),
            Mode::Falling => {
                self.fall_mps = -own_mps.y;
                return None;
            }
            _ => return None,
        };
        // Two to a stride of the astronaut's legs.
        let (step_m, before) = ((0.55 + 0.18 * speed_mps).min(2.25), self.count.floor());
        self.count += speed_mps.min(12.0) * TICK_S / step_m;
        let care = if walker.stance == Stance::Stand {
            1.0
        } else {
            0.5
        };
        let gain = care * (0.5 + speed_mps / 8.0).min(1.5);
        (self.count.floor() > before).then_some((gain, self.count.floor()))
    }
}

fn underfoot(subject: &Subject) -> Clip {
    let (body, at_m) = (subject.body(), subject.seen.motion.position_m);
    let terrain = subject.cosmos.terrain(subject.view.body);
    let carrier = subject.seen.carrier.and_then(|id| subject.view.get(id));
    match (carrier.map(|it| &it.look), terrain) {
        _ if subject.is_under_water() => Clip::Splash,
        (Some(Look::Form(_)), Some(_)) => Clip::StepRock,
        (Some(_), _) | (_, None) => Clip::StepMetal,
        (None, Some(terrain)) => {
            let fixed_m = body.rotation_at(subject.view.time_s).inverse() * at_m;
            let (up, height_m) = (fixed_m.normalize(), terrain.height_at(&fixed_m));
            let across = up.cross(&up.zxy()).try_normalize(1e-9).unwrap_or_default();
            let rise = |way| terrain.height_at(&(fixed_m + way)) - height_m;
            let is_bare = rise(across).hypot(rise(up.cross(&across))) > BARE_SLOPE
                || body.altitude_at(&at_m) > height_m + 0.3;
            let is_beach = terrain.sea_level_m().is_some_and(|it| height_m < it + 2.0);
            match terrain.ground(&up) {
                _ if is_bare => Clip::StepRock,
                _ if body.atmosphere.is_none() => Clip::StepSand,
                ground if ground.pale > 0.5 => Clip::StepSnow,
                ground if ground.dry > 0.7 || is_beach => Clip::StepSand,
                _ => Clip::StepGrass,
            }
        }
    }
}
