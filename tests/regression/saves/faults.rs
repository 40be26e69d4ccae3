//! What needs a world that no order could make.

use std::panic::{AssertUnwindSafe, catch_unwind};

use farhold_physics::character::Input;
use farhold_physics::flight::Controls;
use nalgebra::Vector3;

use farhold_world::input::Source;
use farhold_world::save::{Archive, Container, Kind, Label, RealDisk, Slot};
use farhold_world::scenario::{Recorder, Run, Scenario};
use farhold_world::sim::tamper::{record_in_reels, set_seat, set_velocity};
use farhold_world::sim::{Intent, Order, Session};

/// A pilot in a ship, a walker, and a hundred crates.
fn yard() -> Run {
    let crate_of = |n: usize| {
        format!(
            "[[box]]\nname = 'crate {n}'\ncentre = [{}, 0.5, {}]\nsize = [1, 1, 1]\nmass = 9\n",
            n % 10 * 3 + 9,
            n / 10 * 3
        )
    };
    let text = "seconds = 60
        ship = [{ name = 'tug', blueprint = 'lander', position = [0, 40, 0] }]
        character = [{ name = 'ada', position = [0, 0.02, 0] }, { name = 'bo', seat = 'tug' }]
        [[box]]\ncentre = [0, -1, 0]\nsize = [200, 2, 200]\n";
    let text = text.to_owned() + &(0..100).map(crate_of).collect::<String>();
    Run::new(&Scenario::parse(&Source::new("yard.toml", &text)).unwrap()).unwrap()
}

fn walk(run: &mut Run, ticks: u32) {
    let who = run.find("ada").unwrap();
    for tick in 0..ticks {
        let input = Input {
            walk: -Vector3::z(),
            speed_mps: 4.0,
            turn_rad: 1e-3 * f64::from(tick),
            ..Input::default()
        };
        run.advance(&[Intent {
            who,
            order: Order::Walk(input),
        }]);
    }
}

fn replay_of(recorder: &Recorder) -> Run {
    Run::replay(&Container::decode(Kind::Replay, &recorder.encode().unwrap()).unwrap()).unwrap()
}

fn play_out(run: &mut Run) {
    while !run.playback().unwrap().ended {
        run.step();
    }
}

#[test]
fn non_finite_float_never_replaces_good_save() {
    let (folder, mut run) = (tempfile::tempdir().unwrap(), yard());
    let store = Archive::new(folder.path().to_owned(), std::sync::Arc::new(RealDisk));
    let mut ledger = store.begin();
    let mut save = |run: &Run| {
        let label = Label::new(
            Slot::named("home").unwrap(),
            run.world().ticks(),
            String::new(),
        );
        run.snapshot()
            .pack()
            .map(|parts| ledger.write(&label, parts).unwrap())
    };
    walk(&mut run, 5);
    let (path, hash) = (save(&run).unwrap(), run.world().state_hash());
    for (speed_mps, word) in [(f64::NAN, "NaN"), (f64::INFINITY, "inf")] {
        let who = run.find("crate 57").unwrap();
        set_velocity(&mut run, who, Vector3::new(0.0, speed_mps, 0.0)).unwrap();
        let refusal = save(&run).unwrap_err().to_string();
        assert_eq!(
            refusal,
            format!("was not saved: \"crate 57\": origin.velocity_mps[1] is {word}")
        );
        assert_eq!(store.list().len(), 1);
        let kept = Run::load(&Container::read(Kind::Save, &path).unwrap()).unwrap();
        assert_eq!(kept.world().state_hash(), hash);
    }
}

#[test]
fn replay_names_the_first_tick_that_differs() {
    let mut run = yard();
    let recorder = run.record();
    walk(&mut run, 20);
    // No intent does this, so no replay can.
    let tug = run.find("tug").unwrap();
    set_velocity(&mut run, tug, Vector3::x() * 1e-9).unwrap();
    walk(&mut run, 20);
    let mut replay = replay_of(&recorder);
    play_out(&mut replay);
    assert_eq!(replay.playback().unwrap().differs_at, Some(21));
}

#[test]
fn replay_of_a_long_game_keeps_only_its_end() {
    let mut run = yard();
    let recorder = record_in_reels(&mut run, 10);
    walk(&mut run, 47);
    let mut replay = replay_of(&recorder);
    play_out(&mut replay);
    let playback = replay.playback().unwrap();
    assert_eq!((playback.first_tick, playback.last_tick), (30, 47));
    assert_eq!((playback.differs_at, playback.cut_short), (None, false));
    assert_eq!(replay.world().state_hash(), run.world().state_hash());
    assert_eq!(replay.player(), run.player());
}

#[test]
fn replay_ends_with_the_intents_of_a_tick_that_panicked() {
    let mut run = yard();
    let who = run.find("bo").unwrap();
    // A seat that the hull lacks, which only an order from it looks up.
    set_seat(&mut run, who, 99).unwrap();
    let recorder = run.record();
    walk(&mut run, 9);
    let fatal = [Intent {
        who,
        order: Order::Helm(Controls::default()),
    }];
    assert!(catch_unwind(AssertUnwindSafe(|| run.advance(&fatal))).is_err());

    let mut replay = replay_of(&recorder);
    assert!(replay.playback().unwrap().cut_short);
    assert!(catch_unwind(AssertUnwindSafe(|| play_out(&mut replay))).is_err());
    assert_eq!(
        (
            replay.world().ticks(),
            replay.playback().unwrap().differs_at
        ),
        (9, None)
    );
}
