//! The sounds of a fight. They follow its effects, and so their priorities and cooldowns.

use farhold_world::content::{Content, Key, ShotForm};
use farhold_world::sim::{Action, Camp, Look, Material, Mount, Party, Topic};
use nalgebra::Vector3;

use super::clips::{Clip, Loop};
use super::ear::{Ear, Source, tag};
use super::mixer::{Mix, Placing};
use crate::fight::{Cue, Role};

/// A round of at least this mass is a cannon's.
const HEAVY_KG: f64 = 0.2;
/// One of a crowd is half as loud this far off, and so many of them beside the ear are a full din.
const TREAD_M: f64 = 25.0;
const DIN: f64 = 150.0;
/// The most missiles and drones that are heard, of each.
const FLIERS_MAX: usize = 4;
const FLIER_M: f64 = 150.0;

/// The sound of a weapon, and how far it reaches.
fn report(weapon: Key, content: &Content) -> Option<(Clip, f64)> {
    let shot = content.shot(content.weapon(weapon)?.shot)?;
    Some(match shot.form {
        ShotForm::Cut | ShotForm::Grenade => (Clip::Swish, 4.0),
        ShotForm::Ray => (Clip::Rifle, 40.0),
        ShotForm::Bolt => (Clip::Twang, 10.0),
        ShotForm::Missile => (Clip::Launch, 40.0),
        _ if shot.mass.0 >= HEAVY_KG => (Clip::Cannon, 70.0),
        _ => (Clip::Gun, 25.0),
    })
}

fn impact(material: Material) -> Clip {
    match material {
        Material::Metal | Material::Machine => Clip::Clang,
        Material::Glass => Clip::Shatter,
        Material::Wood => Clip::Knock,
        Material::Rock => Clip::Chip,
        Material::Water => Clip::Splash,
        _ => Clip::Thud,
    }
}

/// Hears an effect that has just begun.
pub fn hear(mix: &mut Mix, cue: &Cue, ear: &Ear, content: &Content) -> Option<()> {
    let (feedback, subject) = (&cue.feedback, ear.subject);
    let (clip, reach_m) = match (feedback.topic, cue.role) {
        (
            Topic::Hurt {
                splash: false,
                critical,
                ..
            },
            Role::Author,
        ) => {
            let pitch = if critical { 1.3 } else { 1.0 };
            mix.strike(Clip::Struck, Placing::HEAD.pitched(pitch));
            return None;
        }
        (Topic::Killed, Role::Author) => {
            mix.strike(Clip::Struck, Placing::HEAD.times(1.5).pitched(0.55));
            return None;
        }
        (Topic::Fired { weapon, .. }, _) => report(weapon, content)?,
        (Topic::Impact { material, .. }, _) => (impact(material), 9.0),
        (Topic::Hurt { damage, .. }, Role::Victim) if damage > 0.0 => (Clip::Thud, 30.0),
        (Topic::Hurt { shielded, .. }, _) if shielded > 0.0 => (Clip::Deflect, 10.0),
        (Topic::Battered { .. }, _) => (Clip::Clang, 16.0),
        (Topic::Evaded | Topic::Dashed, _) => (Clip::Swish, 6.0),
        (Topic::ShieldBroke, _) => (Clip::ShieldBreak, 20.0),
        (Topic::Killed, _) => (Clip::Thud, 8.0),
        (Topic::Blast { radius_m }, _) => (Clip::Blast, 14.0 * radius_m.max(1.0)),
        (Topic::Lit, _) => (Clip::Fuse, 14.0),
        (Topic::Broke, _) => (Clip::Knock, 14.0),
        (Topic::Reloading, _) => (Clip::Reload, 4.0),
        _ => return None,
    };
    let on = match (feedback.spot.mount, feedback.topic) {
        (_, Topic::Fired { .. }) => feedback.by.and_then(Party::thing),
        (Mount::Thing(id), _) => Some(id),
        _ => feedback.whom.and_then(Party::thing),
    };
    let at_m = subject
        .view
        .place(&feedback.spot, subject.cosmos.system())?
        .position_m;
    let pitch = 0.92 + 0.16 * (cue.number as f64 * 0.618).fract();
    mix.strike(clip, ear.place(Source { at_m, reach_m, on }).pitched(pitch));
    Some(())
}

/// Adds the missiles, drones and raiders that are about.
pub fn hold(mix: &mut Mix, ear: &Ear) {
    let (view, on) = (ear.subject.view, None);
    let is_near = |it: &(u64, Vector3<f64>)| (it.1 - ear.at_m).norm() < FLIER_M;
    let missiles = view.combat.shots.iter().filter(|it| it.burning);
    let missiles = missiles.map(|it| (!it.id, it.motion.position_m));
    for (id, at_m) in missiles.filter(is_near).take(FLIERS_MAX) {
        let reach_m = 25.0;
        mix.hold(
            Loop::Hiss,
            id,
            ear.place(Source { at_m, reach_m, on }).pitched(1.3),
        );
    }
    let drones = view.things.iter().filter(|seen| {
        matches!(&seen.look, Look::Creature(it) if it.remains.is_none()) && !seen.grounded
    });
    let drones = drones.map(|it| (tag(it.id), it.motion.position_m));
    for (id, at_m) in drones.filter(is_near).take(FLIERS_MAX) {
        let (reach_m, pitch) = (7.0, 0.9 + 0.05 * (id % 5) as f64);
        mix.hold(
            Loop::Rotor,
            id,
            ear.place(Source { at_m, reach_m, on }).pitched(pitch),
        );
    }
    for (index, crowd) in view.crowds.iter().enumerate() {
        let here_m = crowd
            .place
            .pose()
            .inverse_transform_point(&ear.at_m.into())
            .coords;
        let (mut power, mut way) = (0.0, Vector3::zeros());
        for agent in &crowd.agents {
            if agent.camp != Camp::Wild && agent.action != Action::Dead {
                let to_m = agent.position_m - here_m;
                let away = to_m.norm() / TREAD_M + 1.0;
                power += 1.0 / (away * away);
                way += to_m / (away * away * away);
            }
        }
        if power > 0.0 {
            // From the side where most of them are, or from all round.
            let at_m = ear.at_m + crowd.place.rotation * way * (1.5 / (power * TREAD_M));
            let placing = ear.place(Source {
                at_m,
                reach_m: 100.0,
                on,
            });
            mix.hold(
                Loop::Horde,
                index as u64,
                placing.times((power / DIN).sqrt().min(1.0)),
            );
        }
    }
}
