//! The soft channel, the hard channel, going around and the gait.

use super::*;

#[test]
fn spawn_keeps_valid_points_exact() {
    let mut field = Field::flat(2.0, "");
    field.slab([10.0, 16.0], [0.0, 3.0], [-4.0, 4.0]);
    field.slab([200.0, 500.0], [0.0, 0.9], [0.0, 0.4]);
    let points = [p(0.25, 0.25), p(1.4, 0.25), p(0.25, 1.4), p(1.4, 1.4)];
    for point in points {
        let who = field.raise("walker", Camp::Raiders, point);
        assert!((field.at(who) - point).norm() < 1e-6);
    }
    // From a blocked cell it is the centre of the nearest open one.
    let walled = field.add("walker", 10.5, 0.7);
    assert_eq!(field.at(walled), p(9.0, 1.0));
    // From beyond the floor's edge it is on the floor, or else it is refused.
    let brink = field.add("walker", 2_060.0, 7.0);
    assert!(field.world.floor_at(field.site, field.at(brink)).is_some());
    let lost = field
        .world
        .spawn_agent(field.site, key("walker"), Camp::Raiders, p(2_300.0, 0.0));
    assert!(lost.unwrap_err().to_string().contains("no ground"));
}

#[test]
fn coincident_agents_part_on_the_first_tick() {
    let ways = [0, 1, 2].map(|earlier| {
        let mut field = Field::new();
        field.block("walker", earlier, 1, 5.0, p(50.0, 0.0));
        let pair = [0; 2].map(|_| field.add("walker", 3.0, 4.0));
        field.run(1);
        let [one, other] = pair.map(|who| field.at(who) - p(3.0, 4.0));
        assert!(
            one.norm() > 0.01 && (one + other).norm() < 1e-5,
            "{one} {other}"
        );
        one.normalize()
    });
    assert!(
        ways[0].dot(&ways[1]) < 0.999 && ways[1].dot(&ways[2]) < 0.999,
        "{ways:?}"
    );
}

#[test]
fn soft_steering_never_reverses_a_march() {
    // A hedge of bodies just clear of its path, all ahead of it, turns it and never slows it.
    let mut field = Field::new();
    let hedge = field.block("walker", 30, 1, 0.61, p(2.0, 0.65));
    field.tell(&hedge, Command::Stand);
    let who = field.add("runner", 0.0, 0.0);
    field.send(who, 400.0, 0.0);
    field.run(20);
    for _ in 0..300 {
        field.run(1);
        let velocity = field.see(who).velocity_mps;
        assert!(
            velocity.x > 2.6 && velocity.y.abs() < 0.61 * velocity.x,
            "{velocity}"
        );
    }
    assert!(field.at(who).y < -0.1, "{}", field.at(who));

    // Into a host that comes the other way, only a real overlap ever sends it back.
    let mut field = Field::new();
    let host = field.block("runner", 120, 10, 1.0, p(4.0, -4.6));
    field.tell(&host, Command::Go(p(-400.0, 0.0)));
    let who = field.add("runner", 0.0, 0.0);
    field.send(who, 400.0, 0.0);
    for _ in 0..600 {
        let touches = host.iter().any(|other| field.apart(who, *other) < 0.6);
        let way = (p(400.0, 0.0) - field.at(who)).normalize();
        field.run(1);
        assert!(touches || field.see(who).velocity_mps.dot(&way) > -1e-3);
    }
    assert!(field.at(who).x > 8.0, "{}", field.at(who));
}

#[test]
fn hard_separation_works_in_every_mode() {
    let mut field = Field::new();
    field.slab([40.0, 41.0], [0.0, 3.0], [-5.0, 5.0]);
    let clear = [
        field.add("walker", 0.0, 0.0),
        field.add("walker", 0.61, 0.0),
    ];
    let deep = [
        field.add("walker", 10.0, 0.0),
        field.add("walker", 10.06, 0.08),
    ];
    let walled = [
        field.add("walker", 39.7, 0.0),
        field.add("walker", 39.6, 0.0),
    ];
    let enemies = [
        field.add("walker", 20.0, 0.0),
        field.raise("walker", Camp::Settlers, p(20.1, 0.0)),
    ];
    let arrived = field.add("walker", 30.0, 0.0);
    field.send(arrived, 30.0, 0.0);
    let engaged = field.add("swarmer", 0.0, 50.0);
    field.raise("walker", Camp::Settlers, p(0.0, 50.9));
    field.run(1);
    let push = field.see(deep[1]).velocity_mps;
    assert!((push.normalize() - p(0.6, 0.8)).norm() < 1e-3, "{push}");
    assert!((1.0..1.5).contains(&push.norm()), "{push}");
    field.run(20);
    let crowders = [
        field.add("walker", 30.2, 0.0),
        field.add("walker", 0.2, 50.0),
    ];
    field.tell(&crowders, Command::Stand);
    field.run(90);
    assert_eq!(clear.map(|who| field.at(who).x as f32), [0.0, 0.61]);
    assert!(field.apart(deep[0], deep[1]) > 0.59);
    assert!(field.apart(walled[0], walled[1]) > 0.59 && field.at(walled[0]).x < 39.703);
    assert!((field.apart(enemies[0], enemies[1]) - 0.36).abs() < 0.005);
    for ((who, action), crowder) in [(arrived, Action::Arrived), (engaged, Action::Attacking)]
        .into_iter()
        .zip(crowders)
    {
        assert_eq!(field.see(who).action, action);
        assert!(field.apart(who, crowder) > 0.59);
    }

    let mut field = Field::new();
    for i in 0..45 {
        let (camp, x) = [(Camp::Raiders, -1.0), (Camp::Settlers, 1.0)][i % 2];
        let kind = if i < 2 { "giant" } else { "swarmer" };
        let at = if i < 2 {
            p(9.0 * x, 2.0)
        } else {
            p(x * (3.0 + (i / 10) as f64), (i / 2 % 5) as f64)
        };
        let who = field.raise(kind, camp, at);
        field.send(who, 0.0, 2.0);
    }
    for _ in 0..900 {
        field.run(1);
        assert!(field.deepest() < 0.5, "{}", field.deepest());
    }
    assert!(field.world.tally(field.site).unwrap().attacking > 20);
}

#[test]
fn blocked_mover_goes_around() {
    // How far aside it is on drawing level with a holder at (4, `aside`), or else at its goal.
    let pass = |earlier: usize, aside: f64, goal: f64| {
        let mut field = Field::new();
        field.block("walker", earlier, 1, 5.0, p(50.0, 0.0));
        let (who, holder) = (
            field.add("walker", 0.0, 0.0),
            field.add("walker", 4.0, aside),
        );
        field.send(who, goal, 0.0);
        field.until(4, |it| {
            assert!(it.apart(who, holder) > 0.59);
            assert!(
                it.at(who).x > 2.4 || it.at(who).y == 0.0,
                "it turned too soon"
            );
            it.at(who).x >= 4.0 || it.see(who).action == Action::Arrived
        });
        assert!((field.at(holder) - p(4.0, aside)).norm() < 0.01);
        field.at(who).y
    };
    assert!(pass(0, 0.1, 10.0) < -0.45 && pass(0, -0.1, 10.0) > 0.45);
    assert_eq!(pass(0, 1.0, 10.0), 0.0);
    assert!(
        pass(0, 0.1, 3.0).abs() < 0.01,
        "a body beyond its goal is not in its way"
    );
    let ties = [0, 1, 2, 3, 4, 5].map(|earlier| pass(earlier, 0.0, 10.0));
    assert!(
        ties.iter().any(|it| *it > 0.55) && ties.iter().any(|it| *it < -0.55),
        "{ties:?}"
    );
    assert_eq!(pass(3, 0.0, 10.0), ties[3]);

    let mut field = Field::new();
    let column = field.block("runner", 20, 1, 0.95, p(0.0, 0.0));
    column.iter().for_each(|who| field.send(*who, 900.0, 0.0));
    field.run(30);
    for _ in 0..300 {
        field.run(1);
        assert!(
            column
                .iter()
                .all(|who| field.see(*who).velocity_mps.y.abs() < 0.15)
        );
    }
}

#[test]
fn front_rank_yields_less() {
    let mut field = Field::new();
    let mover = field.add("runner", 0.0, 0.0);
    field.send(mover, 500.0, 0.0);
    // So that it looks round on the tick when the holder appears.
    field.run(59);
    let holder = field.raise("runner", Camp::Raiders, field.at(mover) + p(0.0, 0.55));
    let rules = content(&format!("{SPARRING}\ncrowd.soft_cap = 0"));
    field.world.set_content(rules);
    field.run(1);
    let share = -field.see(holder).velocity_mps.y / field.see(mover).velocity_mps.y;
    assert!((share - 0.25).abs() < 0.01, "{share}");

    let (small, giant) = (
        field.add("swarmer", 0.0, 50.0),
        field.add("giant", 1.45, 50.0),
    );
    field.run(1);
    let ratio = -field.see(small).velocity_mps.x / field.see(giant).velocity_mps.x;
    assert!((ratio - 1.2 / 0.3).abs() < 0.05, "{ratio}");

    let mut field = Field::new();
    field.block("swarmer", 150, 15, 1.0, p(3.0, -7.0));
    let giant = field.add("giant", 0.0, 0.0);
    field.send(giant, 16.0, 0.0);
    field.until(25, |it| {
        assert!(
            it.at(giant).y.abs() < 2.5 && it.deepest() < 0.5,
            "{}",
            it.at(giant)
        );
        it.see(giant).action == Action::Arrived
    });
}

#[test]
fn crowd_never_pushes_past_move_speed() {
    let mut field = Field::new();
    let wave = field.block("runner", 144, 12, 1.0, p(0.0, -5.5));
    let pressed = field.block("runner", 100, 10, 0.4, p(0.0, 100.0));
    field.tell(&wave, Command::Go(p(1_500.0, 0.0)));
    field.tell(&pressed, Command::Go(p(1_500.0, 100.0)));
    for tick in 0..400 {
        field.run(1);
        for agent in field.all() {
            let speed = agent.velocity_mps.norm();
            assert!(speed < 3.1 + 1e-3, "{speed}");
            assert!(
                tick < 60 || !wave.contains(&agent.id) || speed > 3.1 - 0.02,
                "{speed}"
            );
            assert!(tick < 30 || agent.facing.x > 0.99, "{agent:?}");
        }
    }
    let jostled = field.add("runner", 0.0, -50.0);
    field.world.turn_agent(jostled, p(0.0, 1.0));
    field.add("runner", 0.1, -50.0);
    field.run(60);
    assert!(field.at(jostled).x < -0.2 && field.see(jostled).facing.y > 0.9999);
}

#[test]
fn gait_ignores_crowd_ripple() {
    let mut field = Field::new();
    let who = field.add("runner", 0.0, 0.0);
    let go = |field: &mut Field, pace: f64| {
        field
            .world
            .command(&[who], &Command::Go(p(900.0, 0.0)), pace)
            .unwrap();
    };
    go(&mut field, 0.9);
    let mut last = 0.0;
    let start_s = field.until(2, |it| {
        let gait = it.see(who).gait_mps;
        assert!(gait - std::mem::replace(&mut last, gait) <= 0.401);
        gait > 0.85 * 0.9 * 3.1
    });
    assert!(start_s < 0.3, "{start_s}");
    field.run(90);
    let (mut speeds, mut gaits) = (Vec::new(), Vec::new());
    for tick in 0..240 {
        go(&mut field, if tick / 4 % 2 == 0 { 0.99 } else { 0.81 });
        field.run(1);
        speeds.push(field.see(who).velocity_mps.norm());
        gaits.push(field.see(who).gait_mps);
    }
    let ripple = |all: &[f64]| {
        let settled = all[60..].iter().copied();
        (settled.clone().fold(0.0, f64::max) - settled.fold(9.0, f64::min)) / 2.0
    };
    assert!(
        ripple(&speeds) > 0.27 && ripple(&gaits) < 0.06,
        "{}",
        ripple(&gaits)
    );
    field.tell(&[who], Command::Idle);
    assert!(field.until(2, |it| it.see(who).gait_mps < 0.45) < 0.35);
    field.until(2, |it| it.see(who).gait_mps == 0.0);
}
