//! What each effect looks like as it plays: muzzle flashes, tracers, impacts, blasts and the marks left.

use farhold_world::content::{Key, ShotForm};
use farhold_world::sim::{Material, Party, Spot, Topic};
use nalgebra::Vector3;

use super::Frame;
use super::brush::{Brush, Colour, Spray, along, left};
use crate::fight::effects::{Cue, DECAL_S};
use crate::sight::foes::Bulk;

const SPARK: Colour = [255, 206, 120];
const FIRE: Colour = [255, 150, 60];
const SOOT: Colour = [52, 48, 46];
pub const SHIELD: Colour = [90, 190, 255];
/// Beyond this an impact is only a flash, and a mark is not drawn.
const DETAIL_M: f64 = 160.0;
const CANOPY_M: f64 = 3.0;

/// How large the effects of a shot are, where 1 is about a rifle's.
fn weight(frame: &Frame, shot: Key) -> f64 {
    let energy_j = frame.content.shot(shot).map_or(0.0, |it| it.energy.0);
    (energy_j / 2_500.0).powf(0.35).clamp(0.6, 4.0)
}

pub fn add(brush: &mut Brush, frame: &Frame, muzzle_of: impl Fn(Party) -> Option<Vector3<f64>>) {
    // Marks on the canopy would blind its pilot.
    let nearest_m = CANOPY_M * f64::from(frame.in_head && frame.subject.vessel.is_some());
    for decal in frame.effects.decals.iter() {
        if let Some((at_m, normal)) = frame.locate(&decal.spot, &decal.normal)
            && (nearest_m..DETAIL_M).contains(&at_m.norm())
        {
            let (size, colour) = match decal.material {
                Material::Soil => (0.09, [62, 48, 32]),
                Material::Glass => (0.07, [226, 238, 244]),
                _ => (0.05, [20, 19, 19]),
            };
            let fresh = (DECAL_S - (frame.view.time_s - decal.born_s)).min(1.0);
            brush.blot(
                at_m,
                &normal,
                size * weight(frame, decal.shot) * fresh,
                colour,
            );
        }
    }
    for (cue, age_s) in frame.effects.playing() {
        let muzzle_m = cue.feedback.by.and_then(&muzzle_of);
        play(brush, frame, cue, age_s, muzzle_m);
    }
}

impl Frame<'_> {
    /// Where a spot is from the camera, and which way one of its mount's directions points.
    pub fn locate(&self, spot: &Spot, way: &Vector3<f64>) -> Option<(Vector3<f64>, Vector3<f64>)> {
        let place = self.view.place(spot, self.subject.cosmos.system())?;
        Some((
            place.position_m - self.camera.position_m,
            place.rotation * way,
        ))
    }
}

fn play(
    brush: &mut Brush,
    frame: &Frame,
    cue: &Cue,
    age_s: f64,
    muzzle_m: Option<Vector3<f64>>,
) -> Option<()> {
    let feedback = &cue.feedback;
    let (at_m, way) = frame.locate(&feedback.spot, &feedback.way)?;
    let spray = Spray {
        at_m,
        shared_mps: Vector3::zeros(),
        scatter_mps: 4.0,
        gravity_mps2: frame.gravity_mps2,
        age_s,
        life_s: cue.life_s(),
        seed: cue.number,
    };
    let bulk = || Bulk::of(feedback.whom?, frame.view, frame.content);
    let shell = |brush: &mut Brush, bulk: Bulk, swell: f64, alpha: f32| {
        let radii_m = Vector3::z() * bulk.half_axis_m + Vector3::repeat(bulk.radius_m * swell);
        let pose = along(bulk.centre_m - frame.camera.position_m, &bulk.up);
        brush.bubble(pose, radii_m, SHIELD, alpha);
    };
    match feedback.topic {
        Topic::Fired { weapon, traced_m } => {
            let ends_m = [muzzle_m.unwrap_or(at_m), at_m + cue.way * traced_m];
            fired(brush, frame, weapon, ends_m, &cue.way, spray)?;
        }
        // A spray from one's own suit would fill the screen.
        _ if at_m.norm() < 1.0 && !matches!(feedback.topic, Topic::Blast { .. }) => {}
        Topic::Impact { shot, material, .. } => {
            let colour = frame.content.shot(shot)?.colour.0;
            impact(brush, material, weight(frame, shot), colour, &way, spray);
        }
        Topic::Hurt { shielded, .. } if shielded > 0.0 => {
            shell(brush, bulk()?, 1.3, 0.4 * left(age_s, 0.3));
        }
        Topic::ShieldBroke => {
            bulk().inspect(|it| shell(brush, *it, 1.3 + 3.0 * age_s, 0.55 * left(age_s, 0.35)));
            brush.glow(at_m, 1.6, SHIELD, 1.5 * left(age_s, 0.25));
            brush.sparks(
                Spray {
                    scatter_mps: 7.0,
                    life_s: 0.6,
                    ..spray
                },
                24,
                0.025,
                SHIELD,
            );
        }
        Topic::Battered { destroyed: 1.. } => {
            brush.fire(
                Spray {
                    scatter_mps: 6.0,
                    life_s: 0.45,
                    ..spray
                },
                4,
                1.3,
            );
        }
        Topic::Killed if frame.is_machine(feedback.whom?) => {
            brush.fire(
                Spray {
                    life_s: 0.4,
                    scatter_mps: 2.5,
                    ..spray
                },
                4,
                0.6,
            );
            brush.light(at_m, 7.0, FIRE, left(age_s, 0.3));
            brush.sparks(
                Spray {
                    scatter_mps: 7.0,
                    life_s: 0.7,
                    ..spray
                },
                18,
                0.02,
                SPARK,
            );
            brush.cloud(
                Spray {
                    scatter_mps: 2.0,
                    ..spray
                },
                4,
                0.7,
                SOOT,
            );
        }
        Topic::Blast { radius_m } => blast(brush, radius_m, spray),
        Topic::Lit => brush.sparks(spray, 12, 0.02, SPARK),
        Topic::Broke => {
            let kind = cue.clutter.and_then(|it| frame.content.clutter(it));
            let spray = Spray {
                shared_mps: frame.gravity_mps2 * -0.25,
                ..spray
            };
            brush.cloud(spray, 5, 0.6, [176, 166, 150]);
            brush.chips(spray, 12, Vector3::new(0.3, 0.09, 0.025), kind?.colour.0);
        }
        Topic::Dashed => {
            let behind = Spray {
                at_m: at_m - way * (14.0 * age_s.min(0.2)),
                scatter_mps: 2.0,
                ..spray
            };
            brush.cloud(behind, 3, 0.35, [214, 228, 240]);
        }
        _ => {}
    }
    Some(())
}

/// A muzzle's flash at the first of `ends_m`, and the tracer of a shot that lands at once at the second.
fn fired(
    brush: &mut Brush,
    frame: &Frame,
    weapon: Key,
    [from_m, to_m]: [Vector3<f64>; 2],
    way: &Vector3<f64>,
    Spray { age_s, .. }: Spray,
) -> Option<()> {
    let key = frame.content.weapon(weapon)?.shot;
    let (shot, size) = (frame.content.shot(key)?, weight(frame, key));
    let (colour, flash) = (shot.colour.0, left(age_s, 0.06));
    match shot.form {
        ShotForm::Cut | ShotForm::Grenade => return Some(()),
        ShotForm::Bolt => brush.glow(from_m, 0.12, colour, 0.7 * flash),
        ShotForm::Missile => brush.glow(from_m, 1.5, FIRE, left(age_s, 0.2)),
        _ => {
            let size_m = 0.14 * size * size.max(1.0);
            brush.glow(from_m + way * 0.4 * size_m, size_m, colour, 1.6 * flash);
            brush.streak(
                [from_m, from_m + way * 1.8 * size_m],
                0.14 * size_m,
                colour,
                flash,
            );
            brush.light(from_m + way * 0.3, 4.0 * size, colour, 0.6 * flash);
        }
    }
    if shot.form == ShotForm::Ray {
        // In pieces, so that the far end is as wide as a pixel and the near one no wider than a round.
        let shares = [0.0, 0.01, 0.03, 0.08, 0.2, 0.45, 1.0];
        for pair in shares.windows(2) {
            let ends_m = [pair[0], pair[1]].map(|share| from_m.lerp(&to_m, share));
            brush.streak(
                ends_m,
                0.008,
                colour,
                0.85 * left(age_s, 0.05 + 0.06 * pair[1]),
            );
        }
    }
    Some(())
}

fn impact(
    brush: &mut Brush,
    material: Material,
    size: f64,
    colour: Colour,
    normal: &Vector3<f64>,
    spray: Spray,
) {
    let spray = Spray {
        at_m: spray.at_m + normal * 0.03,
        shared_mps: normal * 3.0 * size.sqrt(),
        scatter_mps: 3.0 * size.sqrt(),
        ..spray
    };
    let (brief, dust) = (
        Spray {
            life_s: 0.35,
            ..spray
        },
        Spray {
            scatter_mps: size,
            ..spray
        },
    );
    let is_hard = matches!(
        material,
        Material::Metal | Material::Machine | Material::Rock | Material::Glass
    );
    if is_hard {
        let radius_m = (0.3 * size).max(0.012 * spray.at_m.norm());
        brush.glow(spray.at_m, radius_m, colour, 1.5 * left(spray.age_s, 0.14));
    }
    let grit_m = Vector3::repeat(0.035 * size);
    match material {
        _ if spray.at_m.norm() > DETAIL_M * size => {}
        Material::Metal => brush.sparks(brief, 8, 0.012 * size, SPARK),
        Material::Machine => {
            brush.sparks(brief, 6, 0.012 * size, SPARK);
            brush.sparks(brief, 4, 0.012 * size, [150, 220, 255]);
        }
        Material::Glass => brush.chips(
            spray,
            8,
            Vector3::new(0.06, 0.04, 0.005) * size,
            [200, 232, 245],
        ),
        Material::Wood => brush.chips(
            spray,
            7,
            Vector3::new(0.12, 0.02, 0.015) * size,
            [190, 150, 96],
        ),
        Material::Flesh => {
            brush.cloud(
                Spray {
                    life_s: 0.35,
                    ..dust
                },
                2,
                0.2 * size,
                [150, 24, 20],
            );
            brush.chips(brief, 5, grit_m * 0.7, [150, 24, 20]);
        }
        Material::Water => {
            brush.cloud(
                Spray {
                    shared_mps: normal * 4.0,
                    ..dust
                },
                3,
                0.3 * size,
                [232, 242, 248],
            );
            brush.chips(spray, 8, grit_m, [214, 234, 246]);
        }
        Material::Rock => {
            brush.cloud(dust, 2, 0.3 * size, [168, 164, 158]);
            brush.chips(spray, 6, grit_m, [128, 124, 120]);
        }
        _ => {
            brush.cloud(dust, 3, 0.34 * size, [156, 132, 98]);
            brush.chips(spray, 6, grit_m, [88, 68, 46]);
        }
    }
}

/// The fire fills about the ball in which the blast does harm.
pub fn blast(brush: &mut Brush, radius_m: f64, spray: Spray) {
    let (at_m, age_s) = (spray.at_m, spray.age_s);
    let out = |times: f64, life_s: f64| Spray {
        scatter_mps: times * radius_m,
        life_s,
        ..spray
    };
    brush.glow(
        at_m,
        1.3 * radius_m,
        [255, 220, 160],
        2.0 * left(age_s, 0.18),
    );
    brush.light(
        at_m - spray.gravity_mps2 * 0.1,
        5.0 * radius_m,
        FIRE,
        2.0 * left(age_s, 0.5),
    );
    let front_m = radius_m * (0.3 + age_s / 0.2).min(1.0);
    brush.bubble(
        along(at_m, &Vector3::z()),
        Vector3::repeat(front_m),
        [255, 214, 150],
        0.25 * left(age_s, 0.25),
    );
    brush.cloud(out(2.4, spray.life_s), 14, 0.26 * radius_m, SOOT);
    brush.fire(out(2.8, 0.7), 18, 0.17 * radius_m);
    brush.fire(out(1.0, 0.45), 5, 0.24 * radius_m);
    brush.sparks(out(4.0, 0.9), 26, 0.008 * radius_m, SPARK);
}
