//! What does and does not meet an objective.

use super::*;

fn is_met(camp: &Camp, objective: &str) -> bool {
    camp.world
        .objectives_done()
        .any(|done| done == key(objective))
}

#[test]
fn hold_needs_its_panels_on_the_same_grid() {
    let refinery = "{ kind = 'refinery', at = [0, 0, 0] }";
    let panels = "{ kind = 'panel', at = [0, 2, 0], to = [1, 2, 1] }";
    let mut apart = Camp::new(refinery);
    let (hull, assist) = (Arc::new(Hull::new(&grid(panels))), false);
    set(
        &mut apart.world,
        Kind::Ship { hull, assist },
        v(6.0, 0.2, 0.0),
    );
    let together = Camp::new(&format!("{refinery}, {panels}"));
    for (mut camp, met) in [(apart, false), (together, true)] {
        camp.world.begin_objectives();
        run(&mut camp.world, 20);
        assert_eq!(is_met(&camp, "hold"), met);
    }
}

#[test]
fn landing_counts_only_after_flying() {
    let start = farhold_world::scenario::Scenario::builtin("start").unwrap();
    let mut game = farhold_world::scenario::Run::new(&start).unwrap();
    game.finish();
    assert_eq!(game.world().objectives_done().count(), 0);
}
