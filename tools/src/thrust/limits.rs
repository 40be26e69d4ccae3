//! Says why an axis is weak or dead, by finding the fewest side effects that hold it back.

use std::cell::OnceCell;

use farhold_physics::thrust::{Allocator, Firing, Rig, Thruster, Wheel};
use farhold_tools::baseline::full_wrenches;
use nalgebra::Vector3;

use super::axis::Axis;
use super::text;

/// An axis is weak when less than this share of what is installed along it can be used.
const WEAK: f64 = 0.75;

/// Side effects are to blame when cancelling them wins back this share of what is lost.
const BLAME: f64 = 0.5;

pub struct Diagnosis<'a> {
    rig: &'a Rig,
    /// What each of [`Axis::all`] has if side effects do not matter.
    installed: [f64; 12],
    /// For each set of the six axes, the rig with outside help on those axes.
    helped: [OnceCell<Allocator>; 64],
}

impl<'a> Diagnosis<'a> {
    pub fn new(rig: &'a Rig) -> Self {
        let wrenches = full_wrenches(rig);
        let raw = Axis::all().map(|axis| axis.installed(&wrenches));
        let largest = raw.into_iter().fold(0.0, f64::max);
        // Rounding leaves specks on axes that nothing really pushes along.
        let installed = raw.map(|size| if size > 1e-12 * largest { size } else { 0.0 });
        Self {
            rig,
            installed,
            helped: std::array::from_fn(|_| OnceCell::new()),
        }
    }

    pub fn installed(&self, axis: Axis) -> f64 {
        self.installed[2 * axis.index + usize::from(axis.sign < 0.0)]
    }

    /// What holds `axis` down to `limit`, or nothing if it is not weak.
    pub fn explain(&self, axis: Axis, limit: f64) -> String {
        let installed = self.installed(axis);
        if installed == 0.0 {
            return format!(
                "nothing {} this way",
                if axis.is_force() {
                    "pushes"
                } else {
                    "turns it"
                }
            );
        }
        if limit >= WEAK * installed {
            return String::new();
        }
        let culprits = (1..6).find_map(|size| {
            (0..64_usize)
                .filter(|set| set.count_ones() == size && !holds(*set, axis.index))
                .map(|set| (set, axis.limit(self.helped(set).envelope())))
                .filter(|(_, freed)| freed - limit >= BLAME * (installed - limit))
                .max_by(|a, b| a.1.total_cmp(&b.1))
        });
        let Some((set, freed)) = culprits else {
            return String::new();
        };
        format!(
            "{} cancels its {} (else {} {})",
            if limit == 0.0 {
                "nothing"
            } else {
                "too little"
            },
            text::list(self.side_effects(set, axis, freed), " and "),
            text::figure(freed),
            axis.unit(),
        )
    }

    /// The signed axes that the rig spills onto when the help of `set` lets it give `size`.
    fn side_effects(&self, set: usize, axis: Axis, size: f64) -> Vec<Axis> {
        let mut firing = Firing::default();
        self.helped(set).allocate(&[axis.wrench(size)], &mut firing);
        let (pairs, _) = firing.throttles()[self.rig.thrusters.len()..].as_chunks();
        let forces = pairs.iter().map(|[ahead, back]| ahead - back);
        let torques = firing.wheels()[self.rig.wheels.len()..].iter().copied();
        (0..6)
            .filter(|&index| holds(set, index))
            .zip(forces.chain(torques))
            .map(|(index, help)| Axis {
                index,
                sign: -help.signum(),
            })
            .collect()
    }

    fn helped(&self, set: usize) -> &Allocator {
        self.helped[set].get_or_init(|| {
            let mut rig = self.rig.clone();
            for index in (0..6).filter(|&index| holds(set, index)) {
                let size = self.installed[2 * index].max(self.installed[2 * index + 1]);
                let axis = Vector3::ith_axis(index % 3);
                if index < 3 {
                    rig.thrusters
                        .extend([axis, -axis].map(|direction| Thruster {
                            position_m: self.rig.centre_of_mass_m,
                            direction,
                            max_force_n: size,
                        }));
                } else {
                    rig.wheels.push(Wheel {
                        axis,
                        max_torque_nm: size,
                    });
                }
            }
            Allocator::new(&rig, &[])
        })
    }
}

fn holds(set: usize, index: usize) -> bool {
    set & (1 << index) != 0
}
