//! Counts heap allocations, which takes a global allocator and so a test binary of its own.

use farhold_physics::thrust::{Allocator, Firing, Rig, Thruster, Wheel, Wrench};
use nalgebra::{UnitVector3, Vector3};

fn scattered(index: usize) -> Vector3<f64> {
    Vector3::new(1.3, 2.9, 4.7).map(|rate: f64| (rate * (index * index + 1) as f64).sin())
}

#[test]
fn a_tick_of_thrust_allocates_no_memory() {
    for count in [0, 4, 22, 1000] {
        let thruster = |index| Thruster {
            position_m: scattered(index) * 3.0,
            direction: UnitVector3::new_normalize(scattered(index + count)),
            max_force_n: 1000.0,
        };
        let rig = Rig {
            thrusters: (0..count).map(thruster).collect(),
            wheels: vec![Wheel {
                axis: Vector3::y_axis(),
                max_torque_nm: 100.0,
            }],
            centre_of_mass_m: Vector3::zeros(),
        };
        let (mut allocator, mut firing) = (Allocator::new(&rig, &[]), Firing::new(&rig));
        let mut saturated = 0;
        let heap = allocation_counter::measure(|| {
            for tick in 0..100 {
                let size = tick as f64 * 5.0 * (count + 1) as f64;
                let parts = [
                    Wrench::torque(scattered(tick)),
                    Wrench::force(scattered(tick + 1)),
                ];
                allocator.mask(tick % 3, tick % 2 == 0);
                allocator.set_centre_of_mass(scattered(tick) * 0.005);
                allocator.reach(&parts[1], &parts[0], &mut firing);
                allocator.allocate(&parts.map(|part| part * size), &mut firing);
                saturated += usize::from(firing.fractions() != [1.0, 1.0]);
            }
        });
        assert_eq!(heap.count_total, 0, "{count} thrusters");
        assert!(
            (1..100).contains(&saturated),
            "both paths must run: {saturated}"
        );
    }
}
