//! What blocks cost, and what they give back.

use farhold_world::grid::{self, Block, Edit, Orientation, Paint};
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::{Build, Keel};
use nalgebra::Isometry3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

fn block(kind: &str, at: [i32; 3]) -> Block {
    Block::new(
        grid::Kind::named(kind).unwrap(),
        at,
        Orientation::default(),
        1.0,
    )
}

impl Camp {
    fn build(&mut self, build: Build) -> Result<(), String> {
        let result = self.ask(Order::Build(build));
        run(&mut self.world, 4);
        result
    }

    fn edit(&mut self, remove: &[[i32; 3]], place: &[Block]) -> Result<(), String> {
        let (remove, place) = (remove.to_vec(), place.to_vec());
        self.build(Build::Edit(self.hold, Arc::new(Edit { remove, place })))
    }
}

#[test]
fn building_takes_materials_and_research() {
    let mut camp = Camp::new(WORKS);
    let thruster = [block("thruster", [2, 2, 0])];
    camp.give(&[("plate", 9)]);
    assert_eq!(
        camp.edit(&[], &thruster).unwrap_err(),
        "you are short of 4 wire"
    );
    assert_eq!(camp.held(Holder::Pack), goods(&[("plate", 9)]));
    camp.give(&[("wire", 4)]);
    camp.shift(Holder::Pack, camp.at(CARGO), "wire", 4).unwrap();
    camp.edit(&[], &thruster).unwrap();
    assert_eq!(camp.world.supply(camp.ada), goods(&[("plate", 1)]));

    let mut painted = thruster[0];
    painted.paint = Paint([1, 2, 3]);
    camp.edit(&[[2, 2, 0]], &[painted]).unwrap();
    assert_eq!(
        camp.edit(&[[2, 2, 0]], &[]).unwrap_err(),
        "that takes the grinder"
    );
    assert_eq!(camp.world.supply(camp.ada), goods(&[("plate", 1)]));

    let wheel = [block("reaction_wheel", [3, 2, 0])];
    camp.give(&[("plate", 11), ("motor", 4)]);
    assert_eq!(
        camp.edit(&[], &wheel).unwrap_err(),
        "reaction wheel: it needs Thrusters I"
    );
    camp.world.learn(key("thrusters_1"));
    camp.edit(&[], &wheel).unwrap();
}

#[test]
fn new_tank_is_empty_and_a_borrowed_figure_is_paid_for() {
    let mut camp = Camp::new(WORKS);
    let found = |strokes: &str| {
        Build::Found(Arc::new(Keel {
            blueprint: Arc::new(grid(strokes)),
            pose: Isometry3::translation(0.0, 1.0, -4.0),
            mooring: Mooring::Stocks,
            name: Some("new".to_owned()),
        }))
    };
    camp.give(&[("plate", 30), ("wire", 10), ("glass", 4)]);
    let mighty = found("{ kind = 'thruster', at = [0, 0, 0], force = 3200000 }");
    assert_eq!(
        camp.build(mighty).unwrap_err(),
        "you are short of 770 plate and 390 wire"
    );
    camp.build(found(
        "{ kind = 'tank', at = [0, 0, 0] }, { kind = 'battery', at = [1, 0, 0] }",
    ))
    .unwrap();
    let new = camp.world.find("new").unwrap();
    let systems = camp.world.systems(new).unwrap();
    assert_eq!(
        (
            camp.world.fuel_kg(new),
            systems.charge_j / systems.capacity_j
        ),
        (Some(0.0), 0.25)
    );
    camp.edit(&[], &[block("tank", [2, 2, 0])]).unwrap();
    assert_eq!(camp.world.fuel_kg(camp.hold), Some(2_000.0));
    assert!(camp.world.supply(camp.ada).is_empty());
    // Half of the fuel has run into the new tank, and runs back.
    camp.build(Build::Undo).unwrap();
    assert_eq!(camp.held(Holder::Pack), goods(&[("plate", 12)]));
    assert_eq!(camp.world.fuel_kg(camp.hold), Some(2_000.0));
    // With no other tank it comes out in cans.
    camp.world.dismantle(camp.ada, camp.hold, TANK).unwrap();
    run(&mut camp.world, 4);
    let mut back: Inventory = camp.piles().iter().flat_map(|it| it.1.iter()).collect();
    back.extend(camp.held(Holder::Pack).iter());
    assert_eq!(back, goods(&[("plate", 24), ("fuel", 100)]));
}

#[test]
fn building_a_battery_again_makes_no_free_power() {
    let mut camp = Camp::new("{ kind = 'refinery', at = [2, 0, 0] }");
    let cost = [("plate", 6), ("wire", 10), ("glass", 4)];
    camp.give(&[cost, cost].concat());
    camp.edit(&[], &[block("battery", [2, 2, 0])]).unwrap();
    for _ in 0..4 {
        camp.edit(&[], &[block("battery", [3, 2, 0])]).unwrap();
        camp.build(Build::Undo).unwrap();
        assert!((camp.world.systems(camp.hold).unwrap().charge_j - 3.6e7).abs() < 1.0);
        assert_eq!(camp.held(Holder::Pack), goods(&cost));
    }
    // One that has been run down by 2% gives a little less back.
    camp.give(&[("platinum_ore", 120)]);
    camp.make(camp.at(REFINERY), "platinum", 120).unwrap();
    while camp.world.time_s() < 245.0 {
        camp.ask(Order::Warp(600)).unwrap();
    }
    camp.ask(Order::Warp(1)).unwrap();
    camp.build(Build::Undo).unwrap();
    assert_eq!(
        camp.held(Holder::Pack),
        goods(&[("plate", 11), ("wire", 19), ("glass", 7)])
    );
}

#[test]
fn blocks_and_materials_together_stay_the_same() {
    let worth = |camp: &Camp| {
        let mut all = camp.world.supply(camp.ada);
        all.extend(camp.piles().iter().flat_map(|pile| pile.1.iter()));
        for hull in camp.world.entities().filter_map(|id| camp.world.hull(id)) {
            for block in hull.blueprint.as_ref().unwrap().blocks() {
                all.extend(camp.world.content().cost(block, 1.0).iter());
            }
        }
        all
    };
    for seed in 0..20 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut camp = Camp::new("{ kind = 'armour', at = [-2, 0, 0], to = [2, 0, 0] }");
        camp.give(&[("plate", 40), ("wire", 12), ("glass", 9)]);
        let (before, mut changes) = (worth(&camp), 0);
        for step in 0..80 {
            let cell = [random.random_range(-2..3), random.random_range(0..3), 0];
            let kind = ["armour", "window", "thruster", "panel"][random.random_range(0..4)];
            let result = match random.random_range(0..7) {
                0 => camp.build(Build::Undo),
                1 => camp.build(Build::Redo),
                2 => camp.world.dismantle(camp.ada, camp.hold, cell),
                _ => camp.edit(&[], &[block(kind, cell)]),
            };
            changes += usize::from(result.is_ok());
            run(&mut camp.world, 4);
            assert_eq!(worth(&camp), before, "seed {seed}, step {step}");
        }
        assert!(changes > 10, "seed {seed}");
    }
}

#[test]
fn mending_and_grinding_come_to_the_same() {
    let text = "seconds = 1\nsite.survival = true\nbox = [{ centre = [0, -1, 0], size = [99, 2, 99] }]
        character = [{ name = 'ada', position = [6, 0, 0], holds = { plate = 8, wire = 3 } }]
        ship = [{ name = 'lander', blueprint = 'lander', position = [0, 0, 0], on_ground = true, broken = [[5, -1, -1]] }]";
    let run_of = Run::new(&Scenario::parse(&Source::new("broken.toml", text)).unwrap()).unwrap();
    let left = [false, true].map(|mended| {
        let world = run_of.world().clone();
        let [ada, hold] = ["ada", "lander"].map(|name| world.find(name).unwrap());
        let (mut camp, cell) = (Camp { world, ada, hold }, [5, -1, -1]);
        run(&mut camp.world, 5);
        assert_eq!(
            camp.build(Build::Repair(hold, cell)).unwrap_err(),
            "that takes the welder"
        );
        assert_eq!(
            camp.world.mend(ada, hold, cell).unwrap_err(),
            "you are short of 1 wire"
        );
        camp.give(&[("wire", 1)]);
        if mended {
            camp.world.mend(ada, hold, cell).unwrap();
            assert!(camp.held(Holder::Pack).is_empty());
            assert!(!camp.world.dead_thrusters(hold).unwrap().contains(&true));
        }
        camp.world.dismantle(ada, hold, cell).unwrap();
        run(&mut camp.world, 5);
        camp.held(Holder::Pack)
    });
    assert_eq!(left, [0; 2].map(|_| goods(&[("plate", 8), ("wire", 4)])));
}
