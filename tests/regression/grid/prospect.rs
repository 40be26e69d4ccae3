//! A prospect is the ship that its edit really leaves.

use std::sync::Arc;

use farhold_world::content::Figure;
use farhold_world::grid::{Block, Edit, Hull, Kind, Lading, Orientation, Prospect, Side};
use farhold_world::input::Source;
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::{Build, EntityId, Intent, Look, Order, Session, ShipSeen, View};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

const SCENARIO: &str = "name = 'yard'\nseconds = 1\n[site]\nkind = 'space'
    [[ship]]\nname = 'ship'\nblueprint = 'lander'\nposition = [0, 0, 0]\nassist = false
    [[character]]\nname = 'ada'\nposition = [0, 30, 0]
    [[at]]\ntime = 0\nwho = 'ship'\nlose_thruster = 1";

fn fuelled(fuel_kg: f64) -> Lading<'static> {
    Lading {
        fuel_kg,
        ..Lading::default()
    }
}

fn ship_in(run: &Run, id: EntityId) -> ShipSeen {
    let mut view = View::default();
    run.view(id, &mut view);
    match &view.get(id).unwrap().look {
        Look::Ship(ship) => (**ship).clone(),
        _ => panic!("not a ship"),
    }
}

/// Cuts out a slab, which may part the ship, or adds a block beside another.
fn some_edit(hull: &Hull, random: &mut Pcg64) -> Edit {
    let grid = hull.blueprint.as_ref().unwrap();
    let near = grid.blocks().choose(random).unwrap().cells.min;
    let (axis, mut edit) = (random.random_range(0..3), Edit::default());
    if random.random_bool(0.3) {
        let cells = grid.blocks().iter().map(|block| block.cells.min);
        edit.remove = cells.filter(|cell| cell[axis] == near[axis]).collect();
    } else {
        let kind = *Kind::all().collect::<Vec<_>>().choose(random).unwrap();
        let about = [Side::Right, Side::Up, Side::Back][axis];
        let min = near.map(|part| part + random.random_range(-4..=4));
        let turn = Orientation::default().turned(about);
        edit.place.push(Block::new(kind, min, turn, grid.cell_m()));
    }
    edit
}

#[test]
fn prospect_equals_the_ship_after_the_edit() {
    let scenario = Scenario::parse(&Source::new("yard.toml", SCENARIO)).unwrap();
    let (mut edits, mut cuts) = (0, 0);
    for seed in 0..12 {
        let (mut run, mut random) = (Run::new(&scenario).unwrap(), Pcg64::seed_from_u64(seed));
        let [id, who] = ["ship", "ada"].map(|name| run.find(name).unwrap());
        (0..10).for_each(|_| run.step());
        for _ in 0..25 {
            let was = ship_in(&run, id);
            let edit = some_edit(&was.hull, &mut random);
            let foreseen = Prospect::after(
                &was.hull,
                Lading {
                    dead: &was.dead,
                    ..fuelled(was.fuel_kg)
                },
                &edit,
            );
            let build = Build::Edit(id, Arc::new(edit));
            let Some(foreseen) = foreseen.filter(|_| run.check_build(who, &build).is_ok()) else {
                continue;
            };
            let order = Order::Build(build);
            run.advance(&[Intent { who, order }]);
            (0..4).for_each(|_| run.step());
            let ship = ship_in(&run, id);
            let near = |a: f64, b: f64| (a - b).abs() <= 1e-6 * a.abs().max(1.0);
            let numbers = |mass: farhold_physics::rigid::Mass, fuel_kg: f64| {
                let spread = mass.centre_m.iter().chain(&mass.inertia_kgm2);
                spread
                    .copied()
                    .chain([mass.kg, fuel_kg])
                    .collect::<Vec<_>>()
            };
            let [mut real, mut told] = [
                numbers(ship.mass, ship.fuel_kg),
                numbers(foreseen.mass, foreseen.fuel_kg),
            ];
            for (all, envelope) in [(&mut real, ship.envelope), (&mut told, foreseen.envelope)] {
                all.extend(
                    [envelope.positive, envelope.negative]
                        .iter()
                        .flat_map(|it| it.to_array()),
                );
            }
            assert!(
                real.iter().zip(&told).all(|(a, b)| near(*a, *b)),
                "seed {seed}:\n{real:?}\n{told:?}"
            );
            assert_eq!(foreseen.helm.is_some(), ship.hull.has_helm(), "seed {seed}");
            (edits, cuts) = (edits + 1, cuts + usize::from(foreseen.cut_off > 0));
        }
    }
    assert!(edits > 80 && cuts > 10, "{edits} edits and {cuts} cuts");
}

#[test]
fn advice_names_what_a_ship_lacks() {
    let advice = |strokes: &str, gravity_mps2: f64| {
        let hull = Hull::new(&super::draw("", strokes).unwrap());
        Prospect::of(&hull, fuelled(hull.fuel_capacity_kg())).advice(gravity_mps2)
    };
    let plate = "{ kind = 'armour', at = [-2, 0, -2], to = [2, 0, 2] },";
    assert_eq!(advice(plate, 9.81), ["no pilot's seat", "no thrusters"]);

    let lifter =
        |x: i32| format!("{plate}{{ kind = 'thruster', at = [{x}, -1, 0], facing = '+y' }}");
    let hull = Hull::new(&super::draw("", &lifter(0)).unwrap());
    let heavy_mps2 = hull.rig.thrusters[0].max_force_n / hull.dry.kg / 0.85;
    let said = advice(&lifter(0), heavy_mps2);
    for line in ["no fuel", "lifts 0.8 of its weight here", "cannot brake"] {
        assert!(said.contains(&line.to_owned()), "{line} is not in {said:?}");
    }
    assert!(advice(&lifter(2), 1.0).contains(&"lift is off balance: 0% is usable".to_owned()));

    let lander = Hull::new(&farhold_world::grid::Blueprint::builtin("lander").unwrap());
    assert_eq!(Prospect::of(&lander, fuelled(1.0)).advice(9.81), [""; 0]);
}

#[test]
fn cargo_weighs_in_until_its_container_goes() {
    let strokes = "{ kind = 'armour', at = [-1, 0, 0] }, { kind = 'cargo', at = [0, 0, 0] }";
    let grid = super::draw("", strokes).unwrap();
    let (hull, cargo) = (Hull::new(&grid), &[(grid.blocks()[1], 500.0)]);
    let without = |cell: [i32; 3]| {
        let edit = Edit {
            remove: vec![cell],
            place: Vec::new(),
        };
        Prospect::after(
            &hull,
            Lading {
                cargo,
                ..fuelled(0.0)
            },
            &edit,
        )
        .unwrap()
        .mass
        .kg
    };
    assert!((without([0, 0, 0]) - 40.0).abs() < 1e-9);
    assert!((without([-1, 0, 0]) - (hull.dry.kg - 40.0 + 500.0)).abs() < 1e-9);
}

#[test]
fn new_tank_comes_full_beside_a_half_empty_one() {
    let grid = super::draw("", "{ kind = 'tank', at = [0, 0, 0] }").unwrap();
    let (hull, tank) = (Hull::new(&grid), grid.blocks()[0]);
    let place = vec![tank.moved(Orientation::default(), [1, 0, 0])];
    let (edit, full_kg) = (
        Edit {
            remove: Vec::new(),
            place,
        },
        hull.fuel_capacity_kg(),
    );
    let after = Prospect::after(&hull, fuelled(full_kg / 2.0), &edit).unwrap();
    assert_eq!(after.fuel_kg, 1.5 * full_kg);
}

#[test]
fn prospect_has_the_thrust_that_research_gives() {
    let text = format!("research = ['thrusters_3']\n{SCENARIO}");
    let mut run = Run::new(&Scenario::parse(&Source::new("yard.toml", &text)).unwrap()).unwrap();
    (0..30).for_each(|_| run.step());
    let ship = ship_in(&run, run.find("ship").unwrap());
    let push_n = |extra_thrust: f64| {
        let lading = Lading {
            dead: &ship.dead,
            extra_thrust,
            ..fuelled(ship.fuel_kg)
        };
        Prospect::of(&ship.hull, lading).envelope.negative.force_n.z
    };
    let real_n = ship.envelope.negative.force_n.z;
    let thrust = run.world().knowledge().figure(Figure::Thrust);
    assert!((push_n(thrust - 1.0) - real_n).abs() < 1e-6 * real_n);
    assert!(push_n(0.0) < 0.9 * real_n);
}
