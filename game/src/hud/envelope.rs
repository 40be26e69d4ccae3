//! The envelope as twelve bars: a row for each of the pilot's axes, with a bar to either side.

use farhold_physics::rigid::Mass;
use farhold_physics::thrust::{Envelope, Wrench};
use macroquad::color::Color;
use macroquad::math::{Rect, vec2};
use nalgebra::{UnitQuaternion, Vector3};

use super::{Align, Face, Pen, ink};
use crate::units;

/// For each axis of a wrench in the order shown: its index, its name, and its sign on the right.
/// Forward and a turn to the right are negative, and read best on the right.
const AXES: [(usize, &str, f64); 6] = [
    (2, "Back, forward", -1.0),
    (1, "Down, up", 1.0),
    (0, "Left, right", 1.0),
    (3, "Pitch", 1.0),
    (4, "Yaw", -1.0),
    (5, "Roll", -1.0),
];
/// A bar that changes by less than this share is taken to stay as it is.
const SLIGHT: f64 = 0.004;

/// The length of each row's left and right bar, in m/s² or °/s².
#[derive(Clone, Copy)]
pub struct Bars([[f64; 2]; 6]);

impl Bars {
    /// What `envelope` does to `mass`, for a pilot turned to `helm`.
    pub fn new(envelope: &Envelope, mass: &Mass, helm: &UnitQuaternion<f64>) -> Self {
        Self(AXES.map(|(own, _, rightward)| {
            let way = helm * Vector3::ith(own % 3, rightward);
            let axis = way.iamax();
            let per_unit = match own {
                ..3 => 1.0 / mass.kg,
                _ => 1.0_f64.to_degrees() / mass.inertia_kgm2[(axis, axis)],
            };
            [way[axis] < 0.0, way[axis] > 0.0].map(|positive| {
                let side = [envelope.negative, envelope.positive][usize::from(positive)];
                side.to_array()[own / 3 * 3 + axis] * per_unit
            })
        }))
    }

    pub fn of_demand(demand: &Wrench, mass: &Mass, helm: &UnitQuaternion<f64>) -> Self {
        let negative = Wrench::from_array(demand.to_array().map(|part| -part));
        let positive = *demand;
        Self::new(&Envelope { positive, negative }, mass, helm)
    }
}

/// What is drawn over the bars.
#[derive(Clone, Copy)]
pub enum Overlay {
    /// What the flight computer asks for.
    Demand(Bars),
    /// What they are now, before a change.
    Before(Bars),
}

/// Draws six rows from `first` down. Forces share one scale, and turns another.
pub fn envelope(pen: &Pen, first: Rect, Bars(bars): Bars, overlay: Overlay) {
    let faint = |colour: Color, a: f32| Color { a, ..colour };
    let before = match overlay {
        Overlay::Before(before) => before.0,
        Overlay::Demand(_) => bars,
    };
    for (index, (_, name, _)) in AXES.into_iter().enumerate() {
        let kin = (index / 3 * 3..index / 3 * 3 + 3).flat_map(|row| [bars[row], before[row]]);
        let longest = kin.flatten().fold(f64::MIN_POSITIVE, f64::max);
        let (middle, half) = (first.x + 184.0, 58.0);
        let y = first.center().y + first.h * index as f32;
        pen.text(name, vec2(first.x, y), Face::Small, Align::Left, ink::TEXT);
        for side in 0..2 {
            let bar = |from: f64, to: f64, thickness: f32, colour: Color| {
                let [from, to] =
                    [from, to].map(|it| 1.0 + half * (it / longest).clamp(0.0, 1.0) as f32);
                let x = middle + [-to, from][side];
                pen.rounded(
                    Rect::new(x, y - thickness / 2.0, to - from, thickness),
                    2.0,
                    colour,
                );
            };
            let (reach, was) = (bars[index][side], before[index][side]);
            let mut colour = if reach < 1e-6 * longest {
                ink::ALARM
            } else {
                ink::DIM
            };
            bar(0.0, longest, 11.0, faint(ink::TRACK, 0.06));
            bar(0.0, reach.min(was), 11.0, faint(ink::ACCENT, 0.4));
            if let Overlay::Demand(demand) = overlay {
                let asked = demand.0[index][side];
                match asked > 0.98 * reach {
                    true => bar(0.0, reach, 13.0, ink::AMBER),
                    false => bar(0.0, asked, 6.0, ink::TEXT),
                }
            } else if (reach - was).abs() > SLIGHT * reach.max(was).max(0.01) {
                colour = if reach > was { ink::GOOD } else { ink::AMBER };
                // A loss is thin, as it is no longer there.
                let thickness = if reach > was { 11.0 } else { 4.0 };
                bar(reach.min(was), reach.max(was), thickness, colour);
            }
            let x = [middle - half - 5.0, first.right()][side];
            pen.text(
                &units::acceleration(reach),
                vec2(x, y),
                Face::Small,
                Align::Right,
                colour,
            );
        }
    }
}
