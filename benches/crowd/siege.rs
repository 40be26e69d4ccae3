//! The whole tick of tests/scenarios/siege.toml, with its host of 1,000 and with ten times that, on
//! the game's own terrain. The dead are replaced, and the walls fall as they would.
//!
//! A mod sets the turrets' rate of fire, and so the kills a second. It also keeps raiders from
//! picking on the turrets, which would otherwise fall silent.

use std::sync::LazyLock;

use criterion::{BenchmarkId, Criterion, SamplingMode};
use farhold_world::content::Content;
use farhold_world::input::Source;
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::World;

use crate::{Times, time_stretch};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/scenarios/siege.toml");
const UNITS: [(&str, usize); 5] = [
    ("swarmer", 880),
    ("archer", 80),
    ("wasp", 30),
    ("giant", 7),
    ("ballista", 3),
];
/// Each group's name, and what its turrets do.
const RATES: [(&str, &str); 2] = [
    ("tick", "weapon.turret = { interval = 0.45, reload = 0 }"),
    (
        "attrition",
        "weapon.turret = { interval = 0.05, reload = 0, turn = 720 }\nshot.turret_round.damage = 60",
    ),
];
/// The host is at the walls by then. The report is of the next 20 s, and Criterion times the first 4.
const ARRIVED_TICKS: u64 = 20 * 60;
const REPORT_TICKS: u64 = 20 * 60;
const STRETCH_TICKS: u64 = 4 * 60;

fn rehearse(group: &str, count: usize, mods: &str) -> World {
    let mut text = std::fs::read_to_string(FILE).expect("the scenario is there");
    for (kind, own) in UNITS {
        let (old, new) = (
            format!("{kind} = {own}"),
            format!("{kind} = {}", own * count / 1_000),
        );
        assert!(text.contains(&old), "the scenario no longer has `{old}`");
        text = text.replace(&old, &new);
    }
    // A larger host stands further back, so that its near edge is where it was.
    let back_m = 62.0 + 24.0 * ((count as f64 / 1e3).sqrt() - 1.0);
    let text = text.replace("position = [-62,", &format!("position = [-{back_m},"));
    let mods = [mods, "crowd.turret_priority = 0"].map(|text| Source::new("rate.toml", text));
    let scenario = Scenario::parse(&Source::new(FILE, &text)).expect("a sound scenario");
    let scenario = scenario.with_content(Content::modded(&mods).expect("a sound mod"));
    let mut world = Run::new(&scenario)
        .expect("a sound scenario")
        .world()
        .clone();
    let (site, mut approach, mut times) = (
        world.sites().next().expect("a site"),
        Times::default(),
        Times::default(),
    );
    let blocks = |world: &World| -> usize {
        let grids = world
            .entities()
            .filter_map(|id| world.hull(id)?.blueprint.as_ref());
        grids.map(|grid| grid.blocks().len()).sum()
    };
    (0..ARRIVED_TICKS).for_each(|_| approach.of(|| world.tick(&[])));
    let start = world.clone();
    (0..REPORT_TICKS).for_each(|_| times.of(|| world.tick(&[])));
    let [before, after] = [&start, &world].map(|it| it.tally(site).expect("a site"));
    println!(
        "siege/{group}/{count}: from 20 s to 40 s {}, with {:.1} kills a second and {} blocks lost; at the end {} \
         live, {} attack and {} pairs overlap; the first 20 s {}",
        times.summary(),
        f64::from(after.killed - before.killed) * 60.0 / REPORT_TICKS as f64,
        blocks(&start) - blocks(&world),
        after.alive,
        after.attacking,
        after.overlaps,
        approach.summary(),
    );
    start
}

pub fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("siege");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    for ((name, mods), count) in RATES.into_iter().flat_map(|it| [(it, 1_000), (it, 10_000)]) {
        let start = LazyLock::new(|| rehearse(name, count, mods));
        group.bench_function(BenchmarkId::new(name, count), |bencher| {
            time_stretch(bencher, &*start, STRETCH_TICKS, |world| world.tick(&[]));
        });
    }
}
