//! The blueprint format.

use farhold_world::grid::{Blueprint, Hull, Paint};
use farhold_world::input::Source;
use nalgebra::Vector3;

use super::draw;

#[test]
fn later_strokes_replace_and_clear_earlier_ones() {
    let ship = draw(
        "paints.red = '#ff0000'",
        "{ kind = 'armour', at = [3, 3, 3], to = [0, 0, 0], hollow = true },
         { kind = 'window', at = [1, 1, 0], paint = 'red' },
         { kind = 'thruster_large', at = [5, 0, 0] },
         { kind = 'empty', at = [3, 1, 1], to = [5, 1, 1] }",
    )
    .unwrap();
    // A shell of 56, less a doorway. The engine goes whole, though one of its cells was cleared.
    assert_eq!(ship.blocks().len(), 55);
    let last = ship.blocks()[54];
    assert_eq!(
        (last.kind.name(), last.paint),
        ("window", Paint([255, 0, 0]))
    );
}

#[test]
fn mirrored_block_is_the_true_mirror_image() {
    let sides = ["+x", "-x", "+y", "-y", "+z", "-z"];
    let turns = sides
        .iter()
        .flat_map(|facing| sides.map(|up| (*facing, up)));
    for (facing, up) in turns.filter(|(facing, up)| facing[1..] != up[1..]) {
        for kind in ["slope", "corner", "hip", "inner_corner"] {
            let ship = draw(
                "mirror = 'xyz'\nmirror_at = [0.5, 0, -1]",
                &format!(
                    "{{ kind = '{kind}', at = [2, 1, 3], to = [3, 3, 7], stretch = true, \
                     facing = '{facing}', up = '{up}' }}"
                ),
            )
            .unwrap();
            assert_eq!(ship.blocks().len(), 8);
            let mass = Hull::new(&ship).dry;
            let off_centre_m = (mass.centre_m - Vector3::new(0.5, 0.0, -1.0)).norm();
            let products =
                mass.inertia_kgm2.upper_triangle().abs().sum() - mass.inertia_kgm2.trace();
            assert!(
                off_centre_m < 1e-9 && products < 1e-6,
                "{kind} facing {facing}, up {up}"
            );
        }
    }
}

#[test]
fn block_on_the_mirror_is_placed_once() {
    let ship = draw(
        "mirror = 'x'",
        "{ kind = 'slope', at = [0, 0, 0], to = [2, 0, 0] }",
    )
    .unwrap();
    assert_eq!(ship.blocks().len(), 5);
}

#[test]
fn device_takes_the_cells_that_its_size_needs() {
    for (cell_m, sides) in [(0.5, [3, 4, 3]), (1.0, [2, 2, 2]), (2.5, [1, 1, 1])] {
        let stroke = "{ kind = 'thruster_large', at = [0, 0, 0], facing = 'up' }";
        let ship = draw(&format!("cell = {cell_m}"), stroke).unwrap();
        assert_eq!(ship.blocks()[0].cells.sides(), sides);
        assert_eq!(
            Hull::new(&ship).rig.thrusters[0].direction,
            Vector3::y_axis()
        );
    }
}

#[test]
fn bad_blueprint_names_line_key_and_cause() {
    let cube = "kind = 'armour', at = [0, 0, 0]";
    for (header, keys, expected) in [
        (
            "",
            "kind = 'armor', at = [0, 0, 0]",
            ":4:10: blocks[0].kind: unknown kind of block `armor`; did you mean `armour`?",
        ),
        (
            "",
            "kind = 'armour', at = [0, 0.5, 0]",
            "blocks[0].at: must be whole cells",
        ),
        (
            "",
            "kind = 'empty', at = [0, 0, 0]",
            "blocks: leaves no block",
        ),
        (
            "",
            "kind = 'tank', at = [0, 0, 0], to = [0, 0, 2]",
            "blocks[0].to: makes a box",
        ),
        (
            "",
            "kind = 'tank', at = [0, 0, 0], stretch = true",
            "blocks[0].stretch: `tank` is a device",
        ),
        (
            "",
            &format!("{cube}, to = [0, 0, 16], stretch = true"),
            "the limit is 16",
        ),
        (
            "",
            &format!("{cube}, to = [99999, 99999, 99999], mirror = 'xyz'"),
            "over the limit",
        ),
        (
            "mirror = 'xyz'",
            "kind = 'armour', at = [999, 999, 999]",
            "blocks: spans",
        ),
        (
            "",
            &format!("{cube}, facing = '+y', up = '-y'"),
            "blocks[0].up: must be at right angles",
        ),
        (
            "",
            &format!("{cube}, facng = '+y'"),
            "did you mean `facing`?",
        ),
        (
            "paints.hull = '#ffffff'",
            &format!("{cube}, paint = 'hul'"),
            "did you mean `hull`?",
        ),
        (
            "paints.hull = '#fffé'",
            cube,
            ":2:15: paints.hull: must be a colour",
        ),
        ("cell = 2", cube, "cell: is 2, must be 0.5, 1 or 2.5"),
        (
            "mirror_at = [0.3, 0, 0]",
            cube,
            "mirror_at: must be whole or half cells",
        ),
    ] {
        let message = draw(header, &format!("{{ {keys} }}"))
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with("ship.toml:") && message.contains(expected),
            "{message}"
        );
    }
}

#[test]
fn later_version_is_named_before_its_new_keys() {
    let error =
        Blueprint::parse(&Source::new("ship.toml", "version = 2\nrotors = []")).unwrap_err();
    assert!(error.to_string().contains("version: is 2"), "{error}");
}

#[test]
fn builtin_hulls_survive_serialising() {
    for name in Blueprint::builtin_names() {
        let hull = Hull::new(&Blueprint::builtin(name).unwrap());
        let text = serde_json::to_string(&hull).unwrap();
        assert!(
            serde_json::from_str::<Hull>(&text).unwrap() == hull,
            "{name}"
        );
    }
}
