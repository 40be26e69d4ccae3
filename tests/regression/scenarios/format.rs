//! What the keys of a scenario mean, and on which tick.

use approx::assert_abs_diff_eq;
use farhold_world::scenario::{Probe, Run, Value, Verdict};
use farhold_world::sim::Session;

use super::start;

const FLOOR: &str = "box = [{ centre = [0, -0.5, 0], size = [200, 1, 200] }]";
const ADA: &str = "character = [{ name = 'ada', position = [0, 0.02, 0], heading = 90 }]";
const TUG: &str = "name = 'tug', layout = '../layouts/courier_22.json'";

fn value(run: &Run, who: &str, value: Value) -> f64 {
    run.measure(&Probe::new(who, value)).unwrap()
}

/// `what` of `who` on every tick from 0.
fn series(text: &str, who: &str, what: Value) -> Vec<f64> {
    let mut run = start(text);
    let mut series = vec![value(&run, who, what)];
    while !run.finished() {
        run.step();
        series.push(value(&run, who, what));
    }
    series
}

#[test]
fn order_is_first_seen_in_the_row_after_its_time() {
    // Times 60, the last two round to just above and just below a whole number.
    for (time_s, row) in [(0.0, 1), (0.5, 31), (0.51, 31), (4.15, 250), (4.1, 247)] {
        let order = format!("at = [{{ time = {time_s}, who = 'ada', walk = 4 }}]");
        let vx = series(
            &format!("seconds = 5\n{FLOOR}\n{ADA}\n{order}"),
            "ada",
            Value::Vx,
        );
        assert_eq!(vx.len(), 301);
        assert_eq!(
            vx.iter().position(|vx| *vx > 1e-6),
            Some(row),
            "at {time_s} s"
        );
    }
}

#[test]
fn walk_holds_and_jump_acts_once() {
    let text = format!(
        "seconds = 4\n{FLOOR}\n{ADA}
        at = [{{ time = 1, who = 'ada', jump = true }}, {{ time = 0, who = 'ada', walk = 2 }},
              {{ time = 2.5, who = 'ada', heading = 180 }}]"
    );
    let grounded = series(&text, "ada", Value::Grounded);
    let jumps = grounded
        .windows(2)
        .enumerate()
        .filter(|(_, pair)| pair[0] > pair[1]);
    assert_eq!(jumps.map(|(tick, _)| tick).collect::<Vec<_>>(), [60]);
    assert_abs_diff_eq!(series(&text, "ada", Value::Vx)[150], 2.0, epsilon = 1e-3);
    assert_abs_diff_eq!(series(&text, "ada", Value::Vz)[240], 2.0, epsilon = 1e-3);
}

#[test]
fn expectation_covers_both_ends_and_names_its_first_bad_tick() {
    let mut run = start(
        "seconds = 5
        box = [{ name = 'lift', centre = [0, 0, 0], size = [1, 1, 1], velocity = [60, 0, 0] }]
        expect = [
            { who = 'lift', value = 'tick', during = [4.1, 4.15], min = 246, max = 249 },
            { who = 'lift', value = 'x', time = 0, max = 0 },
            { who = 'lift', value = 'x', during = [1, 5], max = 99.5 },
        ]",
    );
    assert_eq!(run.checks()[0].verdict(), Verdict::Pending);
    run.finish();
    assert_eq!(run.checks()[0].seen(), Some([246.0, 249.0]));
    assert_eq!(run.checks()[1].verdict(), Verdict::Held);
    assert!(!run.passed());
    let [failure] = &run.failures()[..] else {
        panic!("{:?}", run.failures());
    };
    let said = "made.toml:6:13: expect[2]: lift x from 1 s to 5 s: at most 99.5, but was 100 at \
                tick 100 (1.667 s), and at worst 300";
    assert!(failure.ends_with(said), "{failure}");
}

#[test]
fn lift_orders_hold_each_key_apart() {
    let mut run = start(
        "seconds = 3
        box = [{ name = 'lift', centre = [0, 0, 0], size = [4, 0.2, 4] }]
        at = [{ time = 1, who = 'lift', velocity = [0, 3, 0] },
              { time = 2, who = 'lift', spin = [0, 90, 0] }]",
    );
    run.finish();
    assert_abs_diff_eq!(value(&run, "lift", Value::Y), 6.0, epsilon = 1e-9);
    assert_abs_diff_eq!(value(&run, "lift", Value::Spin), 90.0, epsilon = 1e-9);
}

#[test]
fn coasting_ship_remembers_what_to_fly() {
    let text = format!(
        "seconds = 8\nsite.kind = 'space'
        ship = [{{ {TUG}, position = [0, 0, 0], assist = false }}]
        at = [{{ time = 0, who = 'tug', fly = [0, 0, -7] }}, {{ time = 1, who = 'tug', assist = true }}]"
    );
    let vz = series(&text, "tug", Value::Vz);
    assert_eq!(vz[60], 0.0);
    assert_abs_diff_eq!(vz[480], -7.0, epsilon = 0.01);
}

#[test]
fn refused_order_is_shown_and_fails_nothing() {
    let mut run = start(&format!(
        "seconds = 1\n{FLOOR}\n{ADA}
        ship = [{{ {TUG}, position = [90, 1, 0], assist = false }}]
        at = [{{ time = 0.5, who = 'ada', board = 'tug' }}]"
    ));
    run.assert_passes();
    let notices: Vec<_> = run.notices().iter().map(ToString::to_string).collect();
    assert_eq!(notices.len(), 1);
    assert!(notices[0].starts_with("tick 31 (0.517 s): an order to ada was refused: "));
}

#[test]
fn walk_to_reaches_a_point_and_then_a_seat() {
    start(&format!(
        "seconds = 16\n{FLOOR}\n{ADA}
        ship = [{{ name = 'lander', blueprint = 'lander', position = [-9, 0, 20], on_ground = true, assist = false }}]
        at = [{{ time = 0, who = 'ada', walk_to = [-3, 0, -4] }},
              {{ time = 4, who = 'ada', walk_to = 'lander' }},
              {{ time = 15, who = 'ada', board = 'lander' }}]
        expect = [{{ who = 'ada', value = 'x', during = [3, 4], min = -3.1, max = -2.9 }},
                  {{ who = 'ada', value = 'z', during = [3, 4], min = -4.1, max = -3.9 }},
                  {{ who = 'ada', value = 'seated', time = 16, min = 1 }}]"
    ))
    .assert_passes();
}

#[test]
fn warp_stops_on_every_order_and_expectation() {
    let mut run = start(&format!(
        "seconds = 1000\nsite.kind = 'space'
        ship = [{{ {TUG}, position = [0, 0, 0], velocity = [60, 0, 0], assist = false }}]
        at = [{{ time = 1, who = 'tug', warp = 10000 }}, {{ time = 999, who = 'tug', warp = 1 }}]
        expect = [{{ who = 'tug', value = 'x', time = 333.35, min = 20000.99, max = 20001.01 }}]"
    ));
    let mut steps = 0;
    while !run.finished() {
        run.step();
        steps += 1;
    }
    run.assert_passes();
    assert_eq!(run.world().ticks(), 60_000);
    assert!((120..140).contains(&steps), "{steps} steps");
}

#[test]
fn jointed_ball_swings_as_a_pendulum() {
    start(
        "seconds = 4\nsite.kind = 'space'
        ball = [{ name = 'post', centre = [0, 0, 0], radius = 0.5, mass = 1e6 },
                { name = 'bob', centre = [3, 0, 0], radius = 0.5, mass = 10, velocity = [0, 0, 2] }]
        joint = [{ between = ['post', 'bob'], at = [0, 0, 0] }]
        expect = [{ who = 'bob', value = 'distance', relative_to = 'post', during = [0, 4], min = 2.98, max = 3.02 },
                  { who = 'bob', value = 'x', time = 4, max = -2 }]",
    )
    .assert_passes();
}

#[test]
fn game_site_holds_no_player_or_ship_of_its_own() {
    let run = start("seconds = 1\nsite.kind = 'game'");
    assert_eq!(run.rows().count(), 0);
    assert_eq!(
        (run.world().find("player"), run.world().find("lander")),
        (None, None)
    );
    assert!(run.find("derelict").is_some());
}

#[test]
fn taking_over_drops_the_orders_to_come_and_the_world_outlives_the_file() {
    let order = "at = [{ time = 0.5, who = 'ada', walk = 4 }]";
    let mut run = start(&format!("seconds = 1\n{FLOOR}\n{ADA}\n{order}"));
    assert!(run.is_scripted(run.player().unwrap()));
    run.take_over();
    for _ in 0..90 {
        run.advance(&[]);
    }
    assert_eq!(
        (run.world().ticks(), value(&run, "ada", Value::X)),
        (90, 0.0)
    );
}

#[test]
fn watch_sees_energy_that_nothing_named_gave() {
    // The lift has no name, so to the watch the ball starts to move by itself.
    for (speed_mps, said) in [(3, "ball gained"), (30, "ball was flung")] {
        let mut run = start(&format!(
            "seconds = 3\nwatch = true\nsite.kind = 'space'
            box = [{{ centre = [-4, 0, 0], size = [1, 4, 4], velocity = [{speed_mps}, 0, 0] }}]
            ball = [{{ name = 'ball', centre = [0, 0, 0], radius = 0.5, mass = 1 }}]"
        ));
        run.finish();
        assert!(!run.passed());
        assert!(run.failures()[0].contains(said), "{:?}", run.failures());
    }
}
