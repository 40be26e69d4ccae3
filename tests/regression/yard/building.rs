use farhold_world::grid::Paint;
use farhold_world::sim::Place;
use rand::SeedableRng;

use super::*;

const CUBE: &str = r#"{ kind = "armour", at = [0, 0, 0] }"#;

/// The blocks of each ship, in no particular order of either.
fn census(world: &World) -> Vec<Vec<String>> {
    let listed = |ship: EntityId| {
        let grid = grid_of(world, ship);
        let mut blocks: Vec<_> = grid.blocks().iter().map(|it| format!("{it:?}")).collect();
        blocks.sort();
        blocks
    };
    let mut all: Vec<_> = ships(world).into_iter().map(listed).collect();
    all.sort();
    all
}

#[test]
fn undo_and_redo_retrace_any_edits() {
    let mut cuts = 0;
    for seed in 0..40 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let mut world = if seed % 2 == 0 { space() } else { deck(0.0) };
        let ada = set(&mut world, person(), v(0.0, 0.0, 25.0));
        let grid = random_grid(random.random_range(1..12), random);
        found(&mut world, ada, grid, Vector3::zeros(), Mooring::Stocks).unwrap();
        let mut states = vec![Vec::new(), census(&world)];
        for _ in 0..40 {
            let all = ships(&world);
            let Some(&ship) = all.get(random.random_range(0..all.len().max(1))) else {
                break;
            };
            let grid = grid_of(&world, ship);
            let mut chosen = grid.blocks()[random.random_range(0..grid.blocks().len())];
            chosen.paint = Paint(random.random());
            let change = match random.random_range(0..6) {
                0 | 1 => removing(chosen.cells.max),
                2 => Edit {
                    place: vec![chosen],
                    ..removing(chosen.cells.min)
                },
                _ => placing([neighbour(&grid, random)]),
            };
            if let Ok(events) = edit(&mut world, ada, ship, change) {
                cuts += events
                    .iter()
                    .filter(|it| matches!(it, Event::Split { .. }))
                    .count();
                states.push(census(&world));
            }
            assert_eq!(
                Some(&census(&world)),
                states.last(),
                "seed {seed}: a refusal changed it"
            );
        }
        for _ in 0..2 {
            for state in states.iter().rev().skip(1) {
                let undone = build(&mut world, ada, Build::Undo).map(|_| census(&world));
                assert_eq!(undone.as_ref(), Ok(state), "seed {seed}");
            }
            assert!(
                build(&mut world, ada, Build::Undo)
                    .unwrap_err()
                    .contains("nothing to undo")
            );
            for state in &states[1..] {
                let redone = build(&mut world, ada, Build::Redo).map(|_| census(&world));
                assert_eq!(redone.as_ref(), Ok(state), "seed {seed}");
            }
        }
    }
    assert!(cuts > 40, "only {cuts} cuts");
}

#[test]
fn orders_given_at_once_land_in_their_order() {
    let (mut world, ada) = yard();
    let ship = found(
        &mut world,
        ada,
        drawn(CUBE),
        v(0.0, 3.0, -5.0),
        Mooring::Stocks,
    )
    .unwrap();
    let step = |x| Build::Edit(ship, Arc::new(placing([block("armour", [x, 0, 0])])));
    let builds = (1..20)
        .map(step)
        .chain([Build::Undo, Build::Undo, Build::Redo]);
    world.tick(&Vec::from_iter(
        builds.map(|it| order(ada, Order::Build(it))),
    ));
    let events = run(&mut world, 60);
    assert!(!events.iter().any(|it| matches!(it, Event::Refused { .. })));
    assert_eq!(grid_of(&world, ship).bounds().max, [18, 0, 0]);
    // On its stocks it has neither fallen nor tipped.
    assert!((motion(&world, ship).position_m - v(9.0, 3.0, -5.0)).norm() < 1e-6);
}

#[test]
fn a_refused_edit_names_its_cause() {
    let (mut world, ada) = yard();
    let ship = found(
        &mut world,
        ada,
        drawn(CUBE),
        v(0.0, 0.5, -1.0),
        Mooring::Stocks,
    )
    .unwrap();
    set(&mut world, crate_of(1.0, 500.0), v(1.0, 0.5, -1.0));
    let far = set(&mut world, person(), v(100.0, 0.0, 0.0));
    let mut stretched = block("thruster", [0, 1, 0]);
    stretched.cells.max[1] = 3;
    for (who, change, cause) in [
        (ada, placing([block("armour", [0, 0, 0])]), "is taken"),
        (ada, placing([block("armour", [0, 1, 0]); 2]), "is taken"),
        (
            ada,
            placing([block("armour", [1, 1, 0])]),
            "touches no other",
        ),
        (
            ada,
            placing([block("armour", [0, -1, 0])]),
            "ground is in the way",
        ),
        (
            ada,
            placing([block("armour", [0, 0, 1])]),
            "someone is standing",
        ),
        (
            ada,
            placing([block("armour", [1, 0, 0])]),
            "something is in the way",
        ),
        (
            ada,
            placing([block("armour", [i32::MAX; 3])]),
            "from the origin",
        ),
        (ada, placing([stretched]), "cannot be that size"),
        (ada, removing([5, 5, 5]), "no block at [5, 5, 5]"),
        (far, removing([0, 0, 0]), "m away"),
        (ship, removing([0, 0, 0]), "only a character"),
    ] {
        let build = Build::Edit(ship, Arc::new(change.clone()));
        let why = edit(&mut world, who, ship, change).unwrap_err();
        assert!(why.contains(cause), "{why}");
        assert_eq!(world.check_build(who, &build), Err(why));
    }
    assert_eq!(grid_of(&world, ship).blocks().len(), 1);
}

#[test]
fn a_hold_stands_in_the_ground_and_what_is_cut_from_it_falls() {
    let (mut world, ada) = yard();
    let tower = || drawn(r#"{ kind = "armour", at = [0, -1, 0], to = [0, 5, 0] }"#);
    let aloft = found(&mut world, ada, tower(), v(0.0, 9.0, -5.0), Mooring::Ground);
    assert!(aloft.unwrap_err().contains("on the ground"));
    let hold = found(&mut world, ada, tower(), v(0.0, 0.5, -5.0), Mooring::Ground).unwrap();
    let start = motion(&world, hold);
    launch(
        &mut world,
        crate_of(1.0, 5_000.0),
        v(-2.0, 3.0, -5.0),
        v(5.0, 0.0, 0.0),
    );
    run(&mut world, 200);
    assert_eq!(motion(&world, hold), start);
    let freed = build(&mut world, ada, Build::Moor(hold, Mooring::Free));
    assert!(freed.unwrap_err().contains("ground is in the way"));

    edit(&mut world, ada, hold, removing([0, 2, 0])).unwrap();
    run(&mut world, 120);
    let heights: Vec<f64> = (ships(&world).iter())
        .map(|id| motion(&world, *id).position_m.y)
        .collect();
    let [low, high] = [f64::min, f64::max].map(|pick| pick(heights[0], heights[1]));
    assert!(
        (low - 0.5).abs() < 1e-6 && (high - 3.5).abs() < 0.05,
        "{heights:?}"
    );
}

#[test]
fn a_ship_leaves_its_stocks_when_it_is_flown() {
    let (mut world, ada) = yard();
    let lander = Blueprint::builtin("lander").unwrap();
    let ship = found(
        &mut world,
        ada,
        lander.clone(),
        v(0.0, 2.5, -8.0),
        Mooring::Stocks,
    )
    .unwrap();
    let twin = found(&mut world, ada, lander, v(20.0, 2.5, -8.0), Mooring::Stocks).unwrap();
    assert_eq!(
        [world.find("hulk"), world.find("hulk 2")],
        [Some(ship), Some(twin)]
    );
    let bo = put(&mut world, person(), Place::Seat(ship));
    let start = motion(&world, ship).position_m;
    run(&mut world, 60);
    assert!((motion(&world, ship).position_m - start).norm() < 1e-6);
    let seat = grid_of(&world, ship).blocks()[0].cells.min;
    assert!(
        edit(&mut world, ada, ship, removing(seat))
            .unwrap_err()
            .contains("sitting")
    );
    world.tick(&[burn(bo, Vector3::y())]);
    run(&mut world, 120);
    assert!(motion(&world, ship).position_m.y > start.y + 5.0);
}

#[test]
fn a_grid_founded_in_orbit_keeps_pace_with_its_builder() {
    let mut world = planet(0.0, 0.0);
    let ada = launch(
        &mut world,
        person(),
        v(0.0, 20_000.0, 0.0),
        v(3_000.0, 0.0, 0.0),
    );
    run(&mut world, 10);
    let at = motion(&world, ada).position_m + v(0.0, 0.0, -6.0);
    let ship = found(&mut world, ada, drawn(CUBE), at, Mooring::Stocks).unwrap();
    edit(
        &mut world,
        ada,
        ship,
        placing([block("armour", [0, 0, -1])]),
    )
    .unwrap();
    run(&mut world, 60);
    let apart = motion(&world, ship).position_m - motion(&world, ada).position_m;
    assert!((apart - v(0.0, 0.0, -6.5)).norm() < 0.01, "{apart:?}");
}

#[test]
fn a_ship_founded_in_orbit_fires_nothing() {
    let mut world = planet(0.0, 0.0);
    let ada = launch(
        &mut world,
        person(),
        v(0.0, 20_000.0, 0.0),
        v(660.0, 0.0, 0.0),
    );
    run(&mut world, 10);
    let at = motion(&world, ada).position_m + v(0.0, 0.0, -12.0);
    let lander = Blueprint::builtin("lander").unwrap();
    let ship = found(&mut world, ada, lander, at, Mooring::Stocks).unwrap();
    run(&mut world, 120);
    let apart = motion(&world, ship).velocity_mps - motion(&world, ada).velocity_mps;
    assert!(apart.norm() < 0.01, "{apart:?}");
}

#[test]
fn undo_puts_nothing_in_mid_air_or_through_a_person() {
    let bar = drawn(r#"{ kind = "armour", at = [0, 0, 0], to = [19, 0, 0] }"#);
    let start = || {
        let mut world = space();
        let ada = set(&mut world, person(), v(0.0, 0.0, 9.0));
        let ship = set(&mut world, ship_of(&bar), v(9.5, 0.0, 0.0));
        (world, ada, ship)
    };
    let (mut world, ada, ship) = start();
    edit(&mut world, ada, ship, removing([0, 0, 0])).unwrap();
    give(&mut world, ship, Order::Destroy([5, 0, 0])).unwrap();
    assert!(
        build(&mut world, ada, Build::Undo)
            .unwrap_err()
            .contains("touches no other")
    );

    let (mut world, ada, ship) = start();
    edit(&mut world, ada, ship, removing([5, 0, 0])).unwrap();
    set(&mut world, person(), v(5.0, -1.0, 0.0));
    assert!(
        build(&mut world, ada, Build::Undo)
            .unwrap_err()
            .contains("someone is standing")
    );
    assert_eq!(ships(&world).len(), 2);
}

#[test]
fn a_new_engine_is_flown_by_and_a_dead_one_stays_dead() {
    let mut world = space();
    let ada = set(&mut world, person(), v(0.0, 0.0, 9.0));
    let engines = drawn(r#"{ kind = "thruster", at = [0, 0, 0], to = [0, 0, 2] }"#);
    let ship = set(&mut world, ship_of(&engines), Vector3::zeros());
    give(&mut world, ship, Order::LoseThruster(2)).unwrap();
    let change = Edit {
        remove: vec![[0, 0, 0]],
        place: vec![block("thruster", [0, 0, 3])],
    };
    edit(&mut world, ada, ship, change).unwrap();
    assert_eq!(world.dead_thrusters(ship).unwrap(), [false, true, false]);
}
