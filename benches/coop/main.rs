//! What co-op costs: the lines of sixteen bots in rough weather, and the server's tick as the players and
//! the busy regions grow. All of it runs over the link within the process, and only the server is timed.

use std::time::Instant;

use farhold_net::{Joining, Link, PLAYERS_MAX, Roster, Server, Troop, TroopReport, Weather};
use farhold_physics::TICK_S;
use farhold_world::input::Source;
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::{Session, View};

const SIEGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/scenarios/siege.toml");

fn scenario(name: &str, text: &str) -> Scenario {
    Scenario::parse(&Source::new(name, text)).unwrap_or_else(|error| panic!("{error}"))
}

fn meadow() -> Scenario {
    Scenario::builtin("creative").expect("it is built in")
}

/// A freighter that burns at 3,000 m/s, with the bots' characters on its deck.
fn deck() -> Scenario {
    let mut text = "seconds = 1\n[site]\nkind = 'game'
        [[ship]]\nname = 'ship'\nblueprint = 'freighter'\nposition = [0, 40000, 0]\nvelocity = [0, 3000, 0]
        assist = false\n[[at]]\ntime = 0\nwho = 'ship'\nthrust = [0, 0, -0.2]\n"
        .to_owned();
    for number in 0..16 {
        let (x_m, z_m) = (
            f64::from(number % 2) * 2.0 - 1.0,
            f64::from(number / 2) * 1.2 - 1.0,
        );
        text += &format!(
            "[[character]]\nname = 'c{number}'\naboard = 'ship'\nposition = [{x_m}, 0.27, {z_m}]\n"
        );
    }
    scenario("deck", &text)
}

/// The siege of a thousand, with the players inside the wall.
fn siege() -> Scenario {
    let text = std::fs::read_to_string(SIEGE).expect("the scenario is there");
    let perch = "position = [21.2, 46.22, 38.9]";
    assert!(text.contains(perch), "the scenario no longer has `{perch}`");
    scenario(
        SIEGE,
        &text.replace(perch, "position = [-9, 0, 0]\non_ground = true"),
    )
}

/// A burning freighter in each of `count` regions, with a player and eight loose crates on its deck.
fn scattered(count: u32) -> Scenario {
    let mut text = "seconds = 1\n[site]\nkind = 'game'\n".to_owned();
    for number in 0..count {
        let [x_m, z_m] = [number % 12, number / 12].map(|it| f64::from(it) * 6_000.0);
        let y_m = 30_000.0;
        text += &format!(
            "[[ship]]\nname = 'ship{number}'\nblueprint = 'freighter'\nposition = [{x_m}, {y_m}, {z_m}]
            assist = false\n[[at]]\ntime = 0\nwho = 'ship{number}'\nthrust = [0, 0.5, 0]
            [[character]]\nname = 'c{number}'\naboard = 'ship{number}'\nposition = [0, 0.27, 8]\n"
        );
        for place in 0..8 {
            let z_m = f64::from(place) * 0.8 - 2.0;
            text += &format!(
                "[[box]]\naboard = 'ship{number}'\ncentre = [1.9, 0.6, {z_m}]\nsize = [0.6, 0.6, 0.6]\nmass = 20\n"
            );
        }
    }
    scenario("scattered", &text)
}

/// Has each character of the scenario wait for the bot of its number.
fn roster(run: &Run) -> Roster {
    let people = run
        .world()
        .entities()
        .filter(|it| run.world().pack(*it).is_some());
    Roster::awaiting(people.zip((1..).map(|number: u32| format!("Bot {number}"))))
}

/// Plays for `seconds` once all have joined, and prints how that went.
fn measure(name: &str, scenario: &Scenario, players: usize, seconds: u32) {
    let (link, mut run) = (
        Link::new(Weather::ROUGH, 1),
        Run::new(scenario).expect("a sound scenario"),
    );
    let mut server = Server::over(&link, &run, roster(&run));
    server.terms.players_max = PLAYERS_MAX;
    let mut troop = Troop::new(players, |it| {
        Ok(Joining::over(&link, it, Default::default()))
    });
    let (mut ticks_ms, mut bare_ms) = (Vec::new(), Vec::new());
    while ticks_ms.len() < 60 * seconds as usize {
        // The world's own share is that of a copy, whose players keep to their last orders.
        if ticks_ms.len() % 20 == 19 {
            let mut copy = run.clone();
            copy.step();
            let began = Instant::now();
            copy.step();
            bare_ms.push(began.elapsed().as_secs_f64() * 1e3);
        }
        let began = Instant::now();
        server.tick(&mut run, &[]);
        ticks_ms.extend((!troop.is_joining()).then(|| began.elapsed().as_secs_f64() * 1e3));
        troop.play(TICK_S);
    }
    let mean = |all: &[f64]| all.iter().sum::<f64>() / all.len() as f64;
    ticks_ms.sort_by(f64::total_cmp);
    let (p99_ms, mut view) = (ticks_ms[ticks_ms.len() * 99 / 100], View::default());
    run.view(run.player().expect("there is one"), &mut view);
    let TroopReport {
        joined,
        dropped,
        kbit_per_client,
        kbit_max,
        correction_p99,
        correction_max,
        deeds,
        ..
    } = troop.report();
    println!(
        "{name}, {players} players: {joined} joined, {dropped} dropped; {kbit_per_client:.0} kbit/s, most {kbit_max:.0}; \
         correction p99 {:.2} cm, worst {:.0} cm\n    {} regions; tick {:.2} ms, of which the world {:.2}; p99 {p99_ms:.1} ms\n    {deeds:.0?}",
        100.0 * correction_p99,
        100.0 * correction_max,
        view.regions.len(),
        mean(&ticks_ms),
        mean(&bare_ms),
    );
}

fn main() {
    let wanted = std::env::args()
        .skip(1)
        .find(|it| !it.starts_with('-'))
        .unwrap_or_default();
    if "lines".contains(&wanted) {
        measure("ground", &meadow(), 16, 30);
        measure("deck at 3,000 m/s", &deck(), 16, 30);
        measure("siege of 1,000", &siege(), 16, 30);
    }
    if "ceiling".contains(&wanted) {
        for players in [32, 64, 128] {
            measure("one place", &meadow(), players, 10);
        }
        for players in [8, 32, 64, 128] {
            measure("a ship each", &scattered(players as u32), players, 10);
        }
        measure("siege of 1,000", &siege(), 32, 10);
    }
}
