//! Writing a blueprint, and reading it back.

use std::fs;

use farhold_world::grid::{Blueprint, Hull, Kind, Paint, Side};
use farhold_world::input::Source;
use nalgebra::Vector3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::draw;

fn read_back(ship: &Blueprint) -> Blueprint {
    let text = ship.to_toml();
    Blueprint::parse(&Source::new("saved.toml", &text)).unwrap_or_else(|it| panic!("{it}\n{text}"))
}

/// Rows and slabs of every kind, turned, painted, resized and mirrored, which overwrite each other.
fn scribble(random: &mut Pcg64) -> Blueprint {
    const SIDES: [&str; 6] = ["+x", "-x", "+y", "-y", "+z", "-z"];
    let kinds: Vec<Kind> = Kind::all().collect();
    let mut strokes = String::new();
    for _ in 0..random.random_range(1..60) {
        let kind = kinds[random.random_range(0..kinds.len())].name();
        let at: [i32; 3] = std::array::from_fn(|_| random.random_range(-12..12));
        let facing = random.random_range(0..6);
        let up = SIDES[(facing / 2 * 2 + random.random_range(2..6)) % 6];
        strokes += &format!(
            "{{ kind = '{kind}', at = {at:?}, facing = '{}', up = '{up}'",
            SIDES[facing]
        );
        if random.random_bool(0.5) {
            let side = random.random_range(1..3);
            let to = at.map(|low| low + side * random.random_range(1..4) - 1);
            let kg = random.random_range(0.01..1e4);
            strokes += &format!(", to = {to:?}, size = {:?}, mass = {kg}", [side; 3]);
        } else if ["armour", "slope", "corner"].contains(&kind) {
            strokes += &format!(
                ", stretch = true, to = {:?}",
                at.map(|it| it + random.random_range(0..4))
            );
        }
        if kind.starts_with("thruster") && random.random_bool(0.5) {
            let mut aim: [f64; 3] = std::array::from_fn(|_| random.random_range(-0.5..0.5));
            aim[facing / 2] = [1.0, -1.0][facing % 2];
            strokes += &format!(", aim = {aim:?}, force = {}", random.random_range(1.0..1e7));
        }
        if random.random_bool(0.9) {
            strokes += &format!(", paint = '#{:06x}'", random.random_range(0..1 << 24));
        }
        strokes += " },\n";
    }
    let cell_m = [0.5, 1.0, 2.5][random.random_range(0..3)];
    draw(&format!("cell = {cell_m}\nmirror = 'x'"), &strokes).unwrap()
}

#[test]
fn any_blueprint_reads_back_the_same_with_its_thrusters_in_order() {
    let drawn = (0..100).map(|seed| scribble(&mut Pcg64::seed_from_u64(seed)));
    let builtin = Blueprint::builtin_names().filter_map(Blueprint::builtin);
    for (seed, ship) in drawn.chain(builtin).enumerate() {
        let back = read_back(&ship);
        let sorted = |ship: &Blueprint| {
            let mut blocks = ship.blocks().to_vec();
            blocks.sort_by_key(|block| block.cells);
            blocks
        };
        assert!(
            back == ship && sorted(&back) == sorted(&ship),
            "seed {seed}"
        );
        let [before, after] = [&ship, &back].map(Hull::new);
        assert_eq!(before.rig.thrusters, after.rig.thrusters, "seed {seed}");
        assert_eq!(before.seats, after.seats, "seed {seed}");
        assert_eq!(back.to_toml(), ship.to_toml(), "seed {seed}");
    }
}

#[test]
fn blueprints_differ_by_a_block_or_by_the_order_of_thrusters() {
    let [one, other] = [0, 5].map(|x| format!("{{ kind = 'thruster', at = [{x}, 0, 0] }},"));
    let ship = |strokes: &[&str]| draw("", &strokes.concat()).unwrap();
    assert_ne!(ship(&[&one, &other]), ship(&[&other, &one]));
    let [cube, wedge] =
        ["armour", "slope"].map(|it| format!("{{ kind = '{it}', at = [1, 0, 0] }}"));
    assert_ne!(ship(&[&one, &cube]), ship(&[&one, &wedge]));
}

#[test]
fn any_name_stays_text() {
    let blocks = draw("", "{ kind = 'armour', at = [0, 0, 0] }")
        .unwrap()
        .blocks()
        .to_vec();
    for name in [
        "",
        "\"]\nversion = 2 # \\u0041 '''",
        "a\r\nb\rc\td\u{0}\u{7f}\u{85}",
        "\u{feff}Öl\u{a0}船 🚀\u{2028}",
    ] {
        let ship = Blueprint::new(name, 1.0, blocks.clone()).unwrap();
        assert_eq!(read_back(&ship).name(), name);
    }
}

#[test]
fn like_blocks_become_one_stroke_with_a_named_paint() {
    let strokes: String = (0..60)
        .map(|it| it * 7 % 60)
        .map(|it| [it % 3, it / 3 % 4, it / 12])
        .map(|at| format!("{{ kind = 'armour', at = {at:?}, paint = '#2050d0' }},"))
        .collect();
    let text = draw("", &strokes).unwrap().to_toml();
    let expected = "paints.blue = \"#2050d0\"\n\nblocks = [\n  \
        { kind = \"armour\", at = [0, 0, 0], to = [2, 3, 4], paint = \"blue\" },\n]\n";
    assert!(text.ends_with(expected), "{text}");
}

#[test]
fn own_figures_replace_those_of_the_kind_and_are_mirrored() {
    let stroke = "{ kind = 'thruster', at = [2, 0, 0], size = [1, 1, 3], facing = '+y', \
                  mass = 500, force = 7000, aim = [3, 4, 0] }";
    let ship = draw("mirror = 'x'", stroke).unwrap();
    assert_eq!(ship.blocks()[0].cells.sides(), [1, 3, 1]);
    let hull = Hull::new(&ship);
    assert_eq!(hull.dry.kg, 1000.0);
    for (thruster, side) in hull.rig.thrusters.iter().zip([1.0, -1.0]) {
        let force_n = *thruster.direction * thruster.max_force_n;
        assert!((force_n - Vector3::new(4200.0 * side, 5600.0, 0.0)).norm() < 1e-6);
    }
}

#[test]
fn writing_replaces_a_file_whole_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let (path, lander) = (
        folder.path().join("ship.toml"),
        Blueprint::builtin("lander").unwrap(),
    );
    fs::write(&path, "old").unwrap();
    lander.write(&path).unwrap();
    assert_eq!(Blueprint::read(&path).unwrap(), lander);
    assert!(
        lander
            .write(&folder.path().join("missing/ship.toml"))
            .is_err()
    );
    assert!(lander.write(&folder.path().join("x".repeat(300))).is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn file_of_version_1_means_what_it_always_did() {
    let text = include_str!("../../blueprints/version_1.toml");
    let ship = Blueprint::parse(&Source::new("version_1.toml", text)).unwrap();
    // A shell of 34 less a gap of 2, two slopes, two thrusters and a wheel.
    assert_eq!(
        (ship.name(), ship.cell_m(), ship.blocks().len()),
        ("Sample", 0.5, 37)
    );
    let slope = ship.block_at([-1, 3, 2]).unwrap();
    assert_eq!(
        (
            slope.cells.sides(),
            slope.orientation().facing(),
            slope.paint
        ),
        ([2, 1, 3], Side::Back, Paint([255, 0, 0]))
    );
    let hull = Hull::new(&ship);
    let thrusters = hull.rig.thrusters.iter();
    let pushes: Vec<[f64; 6]> = thrusters
        .map(|it| {
            (
                it.position_m,
                (*it.direction * it.max_force_n).map(f64::round),
            )
        })
        .map(|(at_m, force_n)| [at_m.x, at_m.y, at_m.z, force_n.x, force_n.y, force_n.z])
        .collect();
    assert_eq!(
        pushes,
        [
            [1.0, 0.5, 1.75, 3000.0, 0.0, -4000.0],
            [-0.5, 0.5, 1.75, -3000.0, 0.0, -4000.0]
        ]
    );
    assert_eq!(
        (hull.fuel_capacity_kg(), hull.rig.wheels[0].max_torque_nm),
        (50.0, 700.0)
    );
}

#[test]
fn bad_figure_names_its_key() {
    for (keys, expected) in [
        ("'armour', force = 5", "force: means nothing to `armour`"),
        ("'armour', mass = 0", "mass: is 0, must be from 0.001"),
        (
            "'armour', size = [1, 17, 1]",
            "size: must be whole cells, from 1 to 16",
        ),
        (
            "'thruster', size = [1, 1, 2]",
            "size: `thruster` is a device, so it needs a `mass`",
        ),
        (
            "'thruster', aim = [0, 0, 0]",
            "aim: must be within 90° of `facing`",
        ),
    ] {
        let error = draw("", &format!("{{ at = [0, 0, 0], kind = {keys} }}")).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}
