//! Faults that other crowds have had.

use super::*;

#[test]
fn symmetric_agents_pass_each_other() {
    let sides = [0; 3].map(|_| {
        let mut field = Field::new();
        let pair = [
            field.add("walker", -5.0, 0.0),
            field.add("walker", 5.0, 0.0),
        ];
        field.send(pair[0], 5.0, 0.0);
        field.send(pair[1], -5.0, 0.0);
        let mut side = None;
        field.until(10, |it| {
            assert!(it.apart(pair[0], pair[1]) >= 0.58);
            side = side.or((it.at(pair[0]).x > 0.0).then(|| it.at(pair[0]).y));
            it.all_are(&pair, Action::Arrived)
        });
        assert!((field.at(pair[0]) - p(5.0, 0.0)).norm() < 0.15);
        side.unwrap()
    });
    assert!(sides[0].abs() > 0.28 && sides == [sides[0]; 3], "{sides:?}");
}

#[test]
fn coincident_agents_separate() {
    for count in [2, 50] {
        let mut field = Field::new();
        let heap = field.block("walker", count, 1, 0.0, p(7.0, -3.0));
        for _ in 0..300 {
            field.run(1);
            // Which NaN would fail too.
            assert!(field.all().iter().all(|it| it.velocity_mps.norm() <= 1.5));
        }
        for (at, one) in heap.iter().enumerate() {
            assert!(
                heap[..at]
                    .iter()
                    .all(|other| field.apart(*one, *other) >= 0.58)
            );
        }
    }
}

#[test]
fn crowd_at_shared_goal_comes_to_rest() {
    for (across, pitch) in [(5, 0.9), (6, 0.7), (30, 0.8), (1, 0.7), (3, 1.2)] {
        let mut field = Field::new();
        let middle = p((30 / across - 1) as f64, (across - 1) as f64) * pitch / 2.0;
        let group = field.block("walker", 30, across, pitch, p(-15.0, 0.0) - middle);
        field.tell(&group, Command::Go(p(0.0, 0.0)));
        field.until(30, |it| it.all_are(&group, Action::Arrived));
        field.run(30);
        let places = Vec::from_iter(group.iter().map(|who| field.at(*who)));
        assert!(
            places.iter().all(|at| at.norm() < 3.0),
            "{across} across: {places:?}"
        );
        for _ in 0..600 {
            field.run(1);
            let mut each = group.iter().zip(&places);
            assert!(
                each.all(|(who, at)| (field.at(*who) - at).norm() < 0.01),
                "{across} across"
            );
        }
    }
}

#[test]
fn agent_gets_past_blocked_doorway() {
    for other_door in [true, false] {
        let mut field = Field::on(deck(9.81), 1.0, "");
        field.slab([-20.0, 20.0], [-1.0, 0.0], [-20.0, 20.0]);
        // The way by the door at z = 9.2 is 20 m long.
        for span in [
            [-20.0, 0.0],
            [1.0, if other_door { 9.0 } else { 10.0 }],
            [10.0, 20.0],
        ] {
            field.slab([0.0, 1.0], [0.0, 3.0], span);
        }
        let guard = field.add("walker", 0.5, 0.5);
        field.tell(&[guard], Command::Stand);
        let who = field.add("walker", -4.5, 0.5);
        field.send(who, 5.5, 0.5);
        let met_s = field.until(5, |it| it.apart(who, guard) < 0.9);
        let stuck_s = field.until(3, |it| it.see(who).action == Action::Stuck);
        if other_door {
            let rest_s = field.until(25, |it| it.see(who).action == Action::Arrived);
            assert!(met_s + stuck_s + rest_s < 25.0);
        } else {
            field.until(2, |it| it.see(who).action == Action::Blocked);
            field.run(300);
            assert_eq!(field.see(who).action, Action::Blocked);
            assert_eq!(field.at(guard), p(0.5, 0.5));
            field.world.remove_agent(guard);
            field.until(8, |it| it.see(who).action == Action::Arrived);
        }
        assert!((field.at(who) - p(5.5, 0.5)).norm() < 0.15);
    }
}

#[test]
fn avoidance_never_leaves_walkable_ground() {
    for lead in [0.0, 0.7, 1.9] {
        // The walkway runs in along x to the corner at the origin, and out along −z. The wall is inside the bend.
        let mut field = Field::on(deck(9.81), 1.0, "");
        field.slab([-20.0, 2.0], [-1.0, 0.0], [0.0, 2.0]);
        field.slab([0.0, 2.0], [-1.0, 0.0], [-20.0, 0.0]);
        field.slab([-20.0, 0.0], [-1.0, 3.0], [-1.0, 0.0]);
        field.slab([-1.0, 0.0], [-1.0, 3.0], [-20.0, 0.0]);
        let place = |i: usize| (-4.0 - 0.8 * (i / 2) as f64, 0.5 + (i % 2) as f64);
        let east =
            Vec::from_iter((0..10).map(|i| field.add("walker", place(i).0 - lead, place(i).1)));
        let south = Vec::from_iter((0..10).map(|i| field.add("walker", place(i).1, place(i).0)));
        field.tell(&east, Command::Go(p(1.0, -15.0)));
        field.tell(&south, Command::Go(p(-15.0, 1.0)));
        field.until(60, |it| {
            for at in it.all().iter().map(|agent| agent.position_m.xz()) {
                assert!(
                    at.max() < 2.0 - 0.28 && at.sup(&p(0.0, 0.0)).norm() > 0.28,
                    "{at}"
                );
            }
            east.iter().all(|who| it.at(*who).y < -9.0)
                && south.iter().all(|who| it.at(*who).x < -9.0)
        });
    }
}
