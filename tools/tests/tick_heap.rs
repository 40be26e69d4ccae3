//! Counts heap allocations, which takes a global allocator and so a test binary of its own.

use farhold_world::input::Source;
use farhold_world::scenario::{Run, Scenario};

/// A walker, a hovering ship with its pilot, and a ship on rails, each in a region of its own.
const QUIET: &str = r#"
name = "quiet"
seconds = 60
site = { kind = "planet", survival = true }
box = [{ centre = [0, 199.5, 0], size = [200, 1, 200] }]
character = [{ name = "ada", position = [0, 200.02, 0] }, { name = "bo", seat = "hover" }]
ship = [
  { name = "hover", blueprint = "lander", position = [900, 3000, 0], assist = true },
  { name = "high", blueprint = "lander", position = [0, 10000, 0], velocity = [710, 0, 0], assist = false },
]
at = [{ time = 0, who = "ada", walk = 4 }]
"#;

#[test]
fn a_steady_tick_allocates_no_memory() {
    let mut run = Run::new(&Scenario::parse(&Source::new("quiet.toml", QUIET)).unwrap()).unwrap();
    (0..300).for_each(|_| run.step());
    let ada = run.find("ada").unwrap();
    let start_m = run.world().sample(ada).unwrap().motion.position_m;
    let heap = allocation_counter::measure(|| (0..600).for_each(|_| run.step()));
    let walked_m = (run.world().sample(ada).unwrap().motion.position_m - start_m).norm();
    assert!((walked_m - 40.0).abs() < 0.1, "{walked_m}");
    assert_eq!(heap.count_total, 0);
}
