//! Ships from Space Engineers, in small files that are written here.

mod files;
mod travel;

use std::fs;

use approx::assert_relative_eq;
use farhold_world::grid::{Blueprint, Cells, Hull, Imported, Paint, Side};
use farhold_world::input::{InputError, Source};
use nalgebra::{UnitQuaternion, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

const DIRECTIONS: [(&str, Side); 6] = [
    ("Right", Side::Right),
    ("Left", Side::Left),
    ("Up", Side::Up),
    ("Down", Side::Down),
    ("Backward", Side::Back),
    ("Forward", Side::Forward),
];
const ARMOUR: &str = "CubeBlock/SmallBlockArmorBlock";
const ION: &str = "Thrust/SmallBlockSmallThrust";

/// One line. `name` is `Type/Subtype`.
fn block(name: &str, [x, y, z]: [i32; 3], more: &str) -> String {
    let (family, subtype) = name.split_once('/').unwrap();
    format!(
        "<MyObjectBuilder_CubeBlock xsi:type=\"MyObjectBuilder_{family}\"><SubtypeName>{subtype}\
         </SubtypeName><Min x=\"{x}\" y=\"{y}\" z=\"{z}\" />{more}</MyObjectBuilder_CubeBlock>\n"
    )
}

fn turn(forward: &str, up: &str) -> String {
    format!("<BlockOrientation Forward=\"{forward}\" Up=\"{up}\" />")
}

/// Each of the 24 turns, with its forward and its up.
fn turns() -> impl Iterator<Item = (String, Vector3<f64>, Vector3<f64>)> {
    (DIRECTIONS
        .iter()
        .flat_map(|forward| DIRECTIONS.map(|up| (*forward, up))))
    .filter(|(forward, up)| forward.1.axis() != up.1.axis())
    .map(|(forward, up)| (turn(forward.0, up.0), forward.1.vector(), up.1.vector()))
}

/// A grid at a place in a ship that is itself far away and at an odd angle.
fn grid_at(size: &str, at_m: [f64; 3], turn: UnitQuaternion<f64>, blocks: &[String]) -> String {
    let ship = UnitQuaternion::from_euler_angles(0.3, -1.1, 2.0);
    let xyz = |it: Vector3<f64>| format!("x=\"{}\" y=\"{}\" z=\"{}\"", it.x, it.y, it.z);
    format!(
        "<CubeGrid><PositionAndOrientation><Position {} /><Forward {} /><Up {} />\
         </PositionAndOrientation><GridSizeEnum>{size}</GridSizeEnum><CubeBlocks>\n{}</CubeBlocks></CubeGrid>",
        xyz(Vector3::new(3e6, -7e6, 1e5) + ship * Vector3::from(at_m)),
        xyz(ship * turn * -Vector3::z()),
        xyz(ship * turn * Vector3::y()),
        blocks.concat()
    )
}

fn grid(size: &str, blocks: &[String]) -> String {
    grid_at(size, [0.0; 3], UnitQuaternion::identity(), blocks)
}

/// The first block is on line 4.
fn file(grids: &[String]) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<Definitions xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">\n\
         <ShipBlueprints><ShipBlueprint><Id Subtype=\"Bär &amp; 🚀\" /><DisplayName>Author</DisplayName>\
         <CubeGrids>{}</CubeGrids></ShipBlueprint></ShipBlueprints></Definitions>",
        grids.concat()
    )
}

fn import(bytes: impl AsRef<[u8]>) -> Result<Imported, InputError> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bp.sbc"), bytes).unwrap();
    Imported::read(folder.path())
}

fn small_ship(blocks: &[String]) -> Imported {
    import(file(&[grid("Small", blocks)])).unwrap()
}

fn forces_n(ship: &Imported) -> Vec<Vector3<f64>> {
    let thrusters = Hull::new(&ship.blueprint).rig.thrusters;
    thrusters
        .iter()
        .map(|it| *it.direction * it.max_force_n)
        .collect()
}

#[test]
fn thruster_pushes_away_from_its_exhaust_at_its_real_size_and_strength() {
    for (turn, forward, up) in turns() {
        let ship = import(file(&[grid(
            "Large",
            &[block("Thrust/LargeBlockLargeThrust", [4, -2, 7], &turn)],
        )]))
        .unwrap();
        let sides = forward.cross(&up).abs() * 3.0 + up.abs() * 2.0 + forward.abs() * 4.0;
        let cells = ship.blueprint.blocks()[0].cells;
        assert_eq!(
            (cells.min, cells.sides()),
            ([4, -2, 7], sides.map(|it| it as i32).into())
        );
        assert_eq!(forces_n(&ship), [forward * -4_320_000.0]);
        // With the seat that was added.
        assert_eq!(Hull::new(&ship.blueprint).mass(1.0).kg, 43_200.0 + 5.0);
    }
}

#[test]
fn armour_keeps_its_bulk_on_the_same_side() {
    // Where each shape's bulk lies in that game, along its right, up and forward.
    let shapes = [
        ("Slope", [0.0, -1.0, 1.0]),
        ("Corner", [1.0, -1.0, 1.0]),
        ("CornerInv", [-1.0, 1.0, -1.0]),
        ("CornerSquare", [-1.0, -2.0, 1.0]),
        ("CornerSquareInverted", [-1.0, -1.0, 1.0]),
    ];
    for ((turn, forward, up), (shape, bulk)) in
        turns().flat_map(|it| shapes.map(|shape| (it.clone(), shape)))
    {
        let ship = small_ship(&[block(
            &format!("CubeBlock/SmallBlockArmor{shape}"),
            [0; 3],
            &turn,
        )]);
        let alone = Blueprint::new("", 0.5, ship.blueprint.blocks()[..1].to_vec()).unwrap();
        let expected = forward.cross(&up) * bulk[0] + up * bulk[1] + forward * bulk[2];
        assert!(
            Hull::new(&alone).dry.centre_m.angle(&expected) < 1e-6,
            "{shape} {turn}"
        );
    }
}

#[test]
fn colours_and_gyroscopes_are_kept() {
    let mask = |[x, y, z]: [f64; 3]| format!("<ColorMaskHSV x=\"{x}\" y=\"{y}\" z=\"{z}\" />");
    let ship = small_ship(&[
        block(ARMOUR, [0, 0, 0], &mask([0.0, 0.2, 0.55])),
        block(ARMOUR, [1, 0, 0], &mask([0.5, -0.3, 0.35])),
        block("Gyro/SmallBlockGyro", [2, 0, 0], ""),
    ]);
    let paints = [0, 1, 2].map(|x| ship.blueprint.block_at([x, 0, 0]).unwrap().paint);
    assert_eq!(paints, [[255, 0, 0], [102, 204, 204], [115; 3]].map(Paint));
    assert_eq!(
        Hull::new(&ship.blueprint).rig.wheels[0].max_torque_nm,
        448_000.0
    );
}

#[test]
fn unknown_blocks_are_listed_and_projections_are_not_counted() {
    let hologram = format!(
        "<ProjectedGrids>{}</ProjectedGrids>",
        grid("Small", &[block(ION, [9; 3], "")])
    );
    let ship = small_ship(&[
        block("Thrust/WarpNacelle", [0, 0, 0], ""),
        block("Thrust/WarpNacelle", [1, 0, 0], ""),
        block("Teleporter/", [2, 0, 0], ""),
        block("Projector/SmallProjector", [3, 0, 0], &hologram),
    ]);
    assert_eq!((ship.blocks, ship.thrusters), (4, 0));
    assert_eq!(ship.blueprint.blocks()[0].kind.name(), "armour");
    let unknown = [("Teleporter".to_owned(), 1), ("WarpNacelle".to_owned(), 2)];
    assert_eq!(ship.unknown, unknown.into());
}

#[test]
fn main_cockpit_sets_forward_and_up_and_is_the_first_seat() {
    for (turn, forward, up) in turns() {
        let main = format!("{turn}<IsMainCockpit>true</IsMainCockpit>");
        let ship = small_ship(&[
            block("Cockpit/SmallBlockCockpit", [0, 0, 0], ""),
            block("Cockpit/SmallBlockCockpit", [3, 0, 0], &main),
            block(ION, [6, 0, 0], &turn),
            block(
                ARMOUR,
                (forward * 20.0 + up * 10.0).map(|it| it as i32).into(),
                "",
            ),
        ]);
        assert_eq!(Hull::new(&ship.blueprint).seats[0].rotation.angle(), 0.0);
        assert_eq!(ship.blueprint.blocks().len(), 4);
        assert_eq!(forces_n(&ship), [Vector3::z() * 14_400.0]);
        assert!(ship.blueprint.block_at([0, 10, -20]).is_some(), "{turn}");
    }
}

#[test]
fn attached_grid_of_either_size_keeps_its_place() {
    let quarter = UnitQuaternion::from_axis_angle(&Vector3::y_axis(), 90f64.to_radians());
    let large = [0, 1].map(|x| block("CubeBlock/LargeBlockArmorBlock", [x, 0, 0], ""));
    let ship = import(file(&[
        grid("Large", &large),
        grid_at(
            "Small",
            [0.0, 1.5, 0.0],
            quarter,
            &[block(ION, [0, 0, 1], "")],
        ),
    ]))
    .unwrap();
    assert_eq!(
        (ship.blocks, ship.cell_m, ship.blueprint.cell_m()),
        (3, 2.5, 0.5)
    );
    let cells = [1, 2].map(|number| ship.blueprint.blocks()[number].cells);
    assert_eq!(
        cells,
        [
            Cells::between([3, -2, -2], [7, 2, 2]),
            Cells::between([1, 3, 0], [2, 3, 0])
        ]
    );
    assert_eq!(forces_n(&ship), [Vector3::x() * 14_400.0]);
}

#[test]
fn any_heap_of_grids_loses_no_block_or_thrust_and_survives_our_format() {
    let turns: Vec<_> = turns().collect();
    for seed in 0..60 {
        let mut random = Pcg64::seed_from_u64(seed);
        let (mut grids, mut count, mut expected_n) = (Vec::new(), 0, Vec::new());
        for number in 0..random.random_range(1..5) {
            let (size, force_n) =
                [("Small", 14_400.0), ("Large", 345_600.0)][random.random_range(0..2)];
            let mut scatter = |most: f64| {
                [0; 3].map(|_| random.random_range(-most..most) * f64::from(number.min(1)))
            };
            let (at_m, spin) = (scatter(if seed % 9 == 0 { 9e3 } else { 4.0 }), scatter(3.0));
            let spin = UnitQuaternion::from_scaled_axis(spin.into());
            let mut blocks = Vec::new();
            // The first has the most, so that it is the main one.
            for _ in 0..40 - 9 * number {
                let (turn, forward, _) = &turns[random.random_range(0..24)];
                let names = [
                    format!("Thrust/{size}BlockSmallThrust"),
                    format!("CubeBlock/{size}BlockArmorSlope"),
                    format!("Reactor/{size}BlockLargeGenerator"),
                ];
                let pick = random.random_range(0..3);
                blocks.push(block(
                    &names[pick],
                    [0; 3].map(|_| random.random_range(-2..3)),
                    turn,
                ));
                expected_n.extend((pick == 0).then(|| spin * forward * -force_n));
            }
            count += blocks.len();
            grids.push(grid_at(size, at_m, spin, &blocks));
        }
        let ship = import(file(&grids)).unwrap();
        assert_eq!(
            (ship.blocks, ship.blueprint.blocks().len(), ship.thrusters),
            (count, count + 1, expected_n.len()),
            "seed {seed}"
        );
        for (force_n, expected_n) in forces_n(&ship).iter().zip(&expected_n) {
            assert_relative_eq!(force_n, expected_n, epsilon = expected_n.norm() * 1e-5);
        }
        let back = Blueprint::parse(&Source::new("ship.toml", &ship.blueprint.to_toml()));
        assert!(back.unwrap() == ship.blueprint, "seed {seed}");
    }
}
