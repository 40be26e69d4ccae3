//! Mass, collider and rooms, from blocks.

use approx::assert_relative_eq;
use farhold_physics::rigid::{Mass, Solid};
use farhold_physics::thrust::{Allocator, Firing, Wrench};
use farhold_world::grid::{Blueprint, Hull};
use nalgebra::Vector3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::draw;

fn holds((centre_m, size_m): &(Vector3<f64>, Vector3<f64>), point_m: Vector3<f64>) -> bool {
    ((point_m - centre_m).abs() - size_m / 2.0).max() < 0.0
}

#[test]
fn box_of_cubes_has_the_mass_and_collider_of_one_box() {
    let ship = draw(
        "cell = 0.5",
        "{ kind = 'armour', at = [1, 0, 0], to = [4, 1, 5] }",
    )
    .unwrap();
    let hull = Hull::new(&ship);
    let (centre_m, size_m) = (Vector3::new(1.25, 0.25, 1.25), Vector3::new(2.0, 1.0, 3.0));
    let whole = Mass::of_box(480.0, centre_m, size_m);
    assert_relative_eq!(hull.dry.centre_m, centre_m, epsilon = 1e-9);
    assert_relative_eq!(hull.dry.inertia_kgm2, whole.inertia_kgm2, epsilon = 1e-9);
    assert_eq!(hull.solids, [Solid::Cuboid { centre_m, size_m }]);
    assert_eq!(hull.drag_area_m2, Vector3::new(3.0, 6.0, 2.0));
}

#[test]
fn slope_has_the_mass_of_a_triangular_prism() {
    let stroke = "{ kind = 'slope', at = [0, 0, 0], to = [0, 2, 5], stretch = true }";
    let mass = Hull::new(&draw("", stroke).unwrap()).dry;
    // The centroid is a third of the way from the right angle, and I = m (h² + l²) / 18.
    assert_relative_eq!(mass.centre_m, Vector3::new(0.0, 0.5, 3.5), epsilon = 1e-9);
    assert_relative_eq!(mass.inertia_kgm2.m11, mass.kg * 45.0 / 18.0, epsilon = 1e-9);
}

#[test]
fn merged_solids_and_rooms_match_a_cell_by_cell_search() {
    const SIDE: i32 = 6;
    let cells =
        || (0..SIDE.pow(3)).map(|i| Vector3::new(i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE));
    for seed in 0..40 {
        let mut random = Pcg64::seed_from_u64(seed);
        let density = random.random_range(0.2..0.9);
        let walls: Vec<_> = cells().filter(|_| random.random_bool(density)).collect();
        let strokes: String = walls
            .iter()
            .map(|cell| format!("{{ kind = 'armour', at = {:?} }},", cell.as_slice()))
            .collect();
        let hull = Hull::new(&draw("", &strokes).unwrap());
        for cell in cells() {
            let is_wall = walls.contains(&cell);
            let shut_sides = (0..6)
                .map(|side| Vector3::ith(side / 2, side as i32 % 2 * 2 - 1))
                .filter(|step| (1..SIDE).any(|n| walls.contains(&(cell + step * n))))
                .count();
            let solids = hull.solids.iter().filter(|solid| {
                matches!(solid, Solid::Cuboid { centre_m, size_m } if holds(&(*centre_m, *size_m), cell.cast()))
            });
            let rooms = hull.rooms.iter().filter(|room| holds(room, cell.cast()));
            assert_eq!(
                (solids.count(), rooms.count()),
                (
                    usize::from(is_wall),
                    usize::from(!is_wall && shut_sides >= 5)
                ),
                "seed {seed}, cell {cell:?}"
            );
        }
    }
}

#[test]
fn freighter_is_indoors_from_doorway_to_bridge() {
    let hull = Hull::new(&Blueprint::builtin("freighter").unwrap());
    assert!(hull.seats[0].pilot && hull.deck_gravity_mps2 > 9.0);
    for half_metres in -18..=19 {
        for height_m in [0.5, 2.0] {
            let point_m = Vector3::new(0.0, height_m, f64::from(half_metres) / 2.0);
            assert!(
                hull.rooms.iter().any(|room| holds(room, point_m)),
                "{point_m:?}"
            );
        }
    }
}

#[test]
fn builtin_ships_hover_and_steer_with_any_thruster_lost() {
    for (name, forward_mps2, up_mps2) in [
        ("lander", 24.0, 20.0),
        ("fighter", 24.0, 20.0),
        ("freighter", 18.0, 15.0),
    ] {
        let hull = Hull::new(&Blueprint::builtin(name).unwrap());
        let kg = hull.mass(1.0).kg;
        let whole = *Allocator::new(&hull.rig, &[]).envelope();
        assert!(
            whole.negative.force_n.z / kg > forward_mps2,
            "{name}: {whole:?}"
        );
        assert!(whole.positive.force_n.y / kg > up_mps2, "{name}: {whole:?}");

        let count = hull.rig.thrusters.len();
        let weight = Wrench::force(Vector3::y() * (kg * 9.81));
        for lost in 0..count {
            let dead: Vec<bool> = (0..count).map(|index| index == lost).collect();
            let allocator = Allocator::new(&hull.rig, &dead);
            for side in 0..12 {
                let mut axis = [0.0; 6];
                axis[side / 2] = [kg, -kg][side % 2];
                let spare =
                    allocator.reach(&weight, &Wrench::from_array(axis), &mut Firing::default());
                assert!(
                    spare > Some(1.0),
                    "{name} without {lost}, side {side}: {spare:?}"
                );
            }
        }
    }
}
