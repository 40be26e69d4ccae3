//! Draws creatures and their corpses, barrels and crates.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use farhold_world::content::{Key, ShotForm};
use farhold_world::sim::{ClutterSeen, CreatureSeen, Look, Party};
use nalgebra::{Isometry3, Point3, Vector3};

use super::Frame;
use super::brush::{Brush, Spray};
use crate::models::{CreatureModel, clutter};
use crate::render::{Instance, Mesh};

/// Beyond these a body is under a pixel, and a corpse has no glint.
const SEEN_M: f64 = 900.0;
const GLINT_M: f64 = 40.0;
const ROTOR_HZ: f64 = 3.7;
const STROBE_HZ: f64 = 8.0;
const DANGER: [u8; 3] = [255, 44, 24];

#[derive(Default)]
pub struct Bodies {
    creatures: BTreeMap<Key, CreatureModel<Mesh>>,
    /// By kind, and whether it is explosive.
    clutter: BTreeMap<(Key, bool), Mesh>,
}

/// The tint of something that flashes this brightly for a hit.
pub fn flushed(flash: f32) -> [f32; 4] {
    [1.0 + 9.0 * flash, 1.0 + 5.0 * flash, 1.0 + 4.0 * flash, 1.0]
}

impl Bodies {
    pub fn add(&mut self, brush: &mut Brush, frame: &Frame) {
        for seen in &frame.view.things {
            let at_m = seen.motion.position_m - frame.camera.position_m;
            let (pose, whom) = (
                Isometry3::from_parts(at_m.into(), seen.motion.rotation),
                Party::Thing(seen.id),
            );
            match &seen.look {
                _ if at_m.norm() > SEEN_M => None,
                Look::Creature(it) => self.add_creature(brush, frame, whom, it, pose),
                Look::Clutter(it) => self.add_clutter(brush, frame, whom, it, pose),
                _ => None,
            };
        }
    }

    fn add_creature(
        &mut self,
        brush: &mut Brush,
        frame: &Frame,
        whom: Party,
        creature: &CreatureSeen,
        pose: Isometry3<f64>,
    ) -> Option<()> {
        let (content, time_s) = (frame.content, frame.view.time_s);
        let kind = content.creature(creature.kind)?;
        let model = self.creatures.entry(creature.kind).or_insert_with(|| {
            let shot = kind
                .weapon
                .and_then(|it| content.shot(content.weapon(it)?.shot));
            let cuts = shot.is_some_and(|it| it.form == ShotForm::Cut);
            CreatureModel::sculpt(kind, cuts).map(|data| frame.renderer.upload(&data))
        });
        let (is_alive, flash) = (creature.remains.is_none(), frame.effects.flash(whom));
        let tint = match is_alive || flash > 0.0 {
            true => flushed(flash),
            false => [0.4, 0.38, 0.36, 1.0],
        };
        let spin_rad = (time_s * ROTOR_HZ).fract() * TAU * f64::from(is_alive);
        let rotor = pose * Isometry3::rotation(Vector3::y() * spin_rad);
        let parts = [(&model.body, pose), (&model.rotor, rotor)];
        (brush.scene.instances).extend(parts.map(|(mesh, pose)| Instance {
            tint,
            ..Instance::new(mesh, pose)
        }));
        let (at_m, radius_m) = (pose.translation.vector, kind.body.visual_radius.0);
        if let Some(remains) = &creature.remains {
            let is_worth = !remains.store.goods().is_empty() && at_m.norm() < GLINT_M;
            let pulse = 0.4 + 0.15 * (3.0 * time_s).sin() as f32;
            brush.glow(
                at_m,
                2.2 * radius_m,
                [255, 220, 130],
                pulse * f32::from(is_worth),
            );
            return Some(());
        }
        // Its eye is amber on watch, and red once it is after someone.
        let colour = [[255, 176, 50], DANGER][usize::from(creature.target.is_some())];
        brush.scene.instances.push(Instance {
            tint: super::brush::tint(colour, 1.0),
            ..Instance::new(&model.lamps, pose)
        });
        let place = |own_m: Vector3<f64>| (pose * Point3::from(own_m)).coords;
        brush.glow(place(model.eye_m), 0.26, colour, 0.9);
        brush.glow(place(model.jet_m), 0.7 * radius_m, [110, 175, 255], 0.6);
        if creature.health.now < 0.4 * creature.health.full {
            let spray = Spray {
                at_m,
                shared_mps: pose * Vector3::y() * 3.0,
                scatter_mps: 1.0,
                gravity_mps2: frame.gravity_mps2,
                age_s: (time_s / 0.7).fract() * 0.7,
                life_s: 0.7,
                seed: (time_s / 0.7) as u64,
            };
            brush.cloud(spray, 2, 0.8 * radius_m, [50, 48, 48]);
        }
        Some(())
    }

    fn add_clutter(
        &mut self,
        brush: &mut Brush,
        frame: &Frame,
        whom: Party,
        seen: &ClutterSeen,
        pose: Isometry3<f64>,
    ) -> Option<()> {
        let (kind, time_s) = (frame.content.clutter(seen.kind)?, frame.view.time_s);
        let make = || frame.renderer.upload(&clutter(kind, seen.explosive));
        let mesh = self
            .clutter
            .entry((seen.kind, seen.explosive))
            .or_insert_with(make);
        let strobe = f32::from(seen.lit && (time_s * STROBE_HZ).fract() < 0.5);
        brush.scene.instances.push(Instance {
            tint: flushed(frame.effects.flash(whom).max(1.5 * strobe)),
            ..Instance::new(mesh, pose)
        });
        let (at_m, side_m) = (pose.translation.vector, kind.size.0.max());
        if seen.lit {
            brush.glow(at_m, 2.2 * side_m, [255, 90, 40], 0.6 + 1.2 * strobe);
            brush.light(
                at_m + pose * Vector3::y() * side_m,
                6.0,
                DANGER,
                0.3 + strobe,
            );
        } else if seen.explosive && at_m.norm() < 3.0 * GLINT_M {
            brush.glow(
                at_m,
                1.5 * side_m,
                DANGER,
                0.5 + 0.12 * (2.5 * time_s).sin() as f32,
            );
        }
        Some(())
    }
}
