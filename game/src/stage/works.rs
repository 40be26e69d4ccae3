//! Draws the signs that a machine is at work: a furnace glows, a carriage runs, a crop stands.

use std::f64::consts::TAU;

use farhold_world::grid::{Block, Shape};
use farhold_world::sim::{CargoSeen, Stall};
use nalgebra::{Isometry3, Point3, Vector3};

use super::devices::{AMBER, BLUE, BULBS_M, Fitter, GREEN, RED, UNLIT};
use crate::models::Part;
use crate::render::{Glow, Instance};

const DRILL_RADPS: f64 = 9.0;
const GROW_LIGHT: [f32; 4] = [0.9, 0.12, 0.8, 1.0];

/// Goes from 0 to 1 and starts again, `hz` times a second.
fn saw(time_s: f64, hz: f64) -> f64 {
    (time_s * hz).rem_euclid(1.0)
}

impl Fitter<'_> {
    /// A machine, with a lamp that is green while it works, and amber or red while it is held up.
    pub(super) fn machine(&mut self, store: &CargoSeen, time_s: f64) {
        let block = &store.block;
        let tint = match store.stall {
            _ if !store.busy => UNLIT,
            None => GREEN,
            Some(Stall::LowPower | Stall::Full) => AMBER,
            Some(_) => RED,
        };
        for size in [[0.5, 0.022, 1.01], [1.01, 0.022, 0.5]] {
            self.bulb(block, [0.0, -0.46, 0.0], size, tint);
        }
        let runs = store.busy && matches!(store.stall, None | Some(Stall::LowPower));
        let time_s = runs.then_some(time_s);
        match (block.kind.shape(), time_s) {
            (Shape::Refinery, Some(time_s)) => self.furnace(block, time_s),
            (Shape::Fabricator, _) => self.gantry(block, time_s),
            (Shape::OxygenMaker, Some(time_s)) => self.bubbles(block, time_s),
            (Shape::Farm, _) => {
                let crop = self.fitted(Part::Crop, block, [0.0, -0.14, 0.0], Vector3::zeros());
                crop.scale.y = if store.busy { 1.0 } else { 0.2 };
                if runs {
                    self.bulb(block, [0.0, 0.39, 0.0], [0.8, 0.02, 0.1], GROW_LIGHT);
                }
            }
            (Shape::Lab, Some(time_s)) => self.screens(block, time_s),
            _ => {}
        }
    }

    /// A medical bay's crosses, while it has power.
    pub(super) fn crosses(&mut self, block: &Block) {
        for [wide, high] in [[0.26, 0.04], [0.08, 0.13]] {
            self.bulb(block, [0.0, 0.41, 0.0], [wide, high, 1.015], GREEN);
            self.bulb(block, [0.0, 0.41, 0.0], [1.015, high, wide], GREEN);
        }
    }

    /// A drill's head, which turns while there is a `time_s`.
    pub(super) fn auger(&mut self, block: &Block, time_s: Option<f64>) {
        let turn_rad = (time_s.unwrap_or(0.0) * DRILL_RADPS).rem_euclid(TAU);
        self.fitted(Part::Auger, block, [0.0; 3], Vector3::z() * turn_rad);
    }

    fn furnace(&mut self, block: &Block, time_s: f64) {
        let heat = (0.85 + 0.1 * (time_s * 7.0).sin() + 0.05 * (time_s * 17.0).sin()) as f32;
        let fire = [heat, 0.3 * heat * heat, 0.02, 1.0];
        self.bulb(block, [0.0, -0.25, -0.475], [0.48, 0.18, 0.02], fire);
        self.glow(block, [0.0, -0.25, -0.55], 0.7, [255, 130, 40], 0.5 * heat);
        for spark in [0.0, 0.37, 0.71] {
            let age = saw(time_s + spark / 0.8, 0.8);
            let at = [0.17 + 0.1 * age * (spark * 9.0).sin(), 0.5 + 0.4 * age, 0.1];
            self.glow(block, at, 0.2, [255, 150, 60], (1.0 - age) as f32);
        }
    }

    fn gantry(&mut self, block: &Block, time_s: Option<f64>) {
        let x = time_s.map_or(0.27, |time_s| {
            0.1 * (time_s * 3.1).sin() * (time_s * 0.7).cos()
        });
        self.fitted(Part::Carriage, block, [x, 0.0, 0.0], Vector3::zeros());
        if let Some(time_s) = time_s {
            let strength = 0.5 + 0.5 * saw(time_s, 13.0) as f32;
            self.glow(block, [x, 0.02, 0.0], 0.3, [150, 210, 255], strength);
            self.bulb(block, [0.25, -0.26, -0.472], [0.25, 0.11, 0.01], BLUE);
        }
    }

    fn bubbles(&mut self, block: &Block, time_s: f64) {
        for bubble in 0..9_u8 {
            let (x, z) = (2.4 * f64::from(bubble)).sin_cos();
            let rise = saw(time_s + 0.83 * f64::from(bubble), 0.5);
            let at = [0.18 * x, -0.11 + 0.39 * rise, -0.17 + 0.18 * z];
            self.bulb(block, at, [0.04, 0.027, 0.04], [0.4, 0.8, 1.0, 1.0]);
        }
    }

    fn screens(&mut self, block: &Block, time_s: f64) {
        let turn = Vector3::y() * saw(time_s, 0.25) * TAU;
        self.fitted(Part::Hologram, block, [0.3, 0.24, 0.12], turn);
        for bar in 0..7_u8 {
            let number = f64::from(bar);
            let height = 0.13 + 0.1 * (time_s * (1.0 + 0.3 * number) + number).sin();
            let at = [-0.41 + 0.07 * number, 0.2 + height / 2.0, 0.336];
            self.bulb(block, at, [0.045, height, 0.01], BLUE);
        }
    }

    /// Adds a part at a share of its block's size, turned by `turn_rad` about that vector.
    fn fitted(
        &mut self,
        part: Part,
        block: &Block,
        at: [f64; 3],
        turn_rad: Vector3<f64>,
    ) -> &mut Instance {
        let at_m = block.size_m(self.cell_m).component_mul(&Vector3::from(at));
        let indoors = [self.is_indoors(block, Vector3::zeros()); 2];
        self.part(part, block, Isometry3::new(at_m, turn_rad), indoors)
    }

    fn glow(&mut self, block: &Block, at: [f64; 3], radius_m: f32, colour: [u8; 3], strength: f32) {
        let at_m = block.size_m(self.cell_m).component_mul(&Vector3::from(at));
        let position_m = (self.place(block) * Point3::from(at_m)).coords;
        if position_m.norm() < BULBS_M {
            self.scene.glows.push(Glow {
                position_m,
                radius_m,
                colour,
                strength,
            });
        }
    }
}
