//! Saving, loading and replaying when all goes well.

use super::*;

#[test]
fn quit_and_continue_bring_back_the_place_the_view_and_the_suit() {
    let data = tempdir().unwrap();
    let mut client = begin(data.path());
    assert!(client.desk.shell.menu.is_none());
    let usual = client.game().habits();
    client.tap(&[V, L, T, RightBracket]);
    client.walk(1.0);
    client.tap(&[Escape, Up, Enter]);
    assert!(client.desk.shell.has_quit);
    let (place, habits) = (client.place(), client.game().habits());
    assert_ne!(habits, usual);
    drop(client);

    // Someone who only looks at the title screen costs themselves no autosave.
    start(data.path(), &[]).close();
    assert_eq!(saves(data.path()).len(), 1);
    let mut client = start(data.path(), &[]);
    client.frame(1.0);
    client.tap(&[Enter]);
    assert!(client.desk.shell.menu.is_none());
    assert_eq!((client.place(), client.game().habits()), (place, habits));
}

#[test]
fn named_and_quick_saves_load_and_what_a_load_leaves_is_kept() {
    let data = tempdir().unwrap();
    let mut client = start(data.path(), &["--creative"]);
    client.walk(0.5);
    client.tap(&[Escape, Down, Enter]);
    for letter in "../Nul é".chars() {
        client
            .desk
            .devices
            .char_event(letter, KeyMods::default(), false);
    }
    client.tap(&[Enter]);
    let named = client.place();
    client.walk(0.5);
    client.tap(&[F5]);
    let quick = client.place();
    client.walk(0.5);
    let left = client.place();
    client.tap(&[F9]);
    assert_eq!(client.place(), quick);
    drop(client);
    for (name, place) in [("../NUL É", named), ("before loading", left)] {
        assert_eq!(start(data.path(), &["--load", name]).place(), place);
    }
    assert_eq!(resume(data.path()).place(), quick);
    assert_eq!(fs::read_dir(data.path().join("saves")).unwrap().count(), 1);
}

#[test]
fn timer_saves_and_no_other_game_or_scenario_touches_those_saves() {
    let data = tempdir().unwrap();
    fs::write(data.path().join("settings.toml"), "autosave_minutes = 0.1").unwrap();
    let mut client = begin(data.path());
    client.walk(5.5);
    assert!(saves(data.path()).is_empty());
    client.walk(1.0);
    let before = bytes_of_saves(data.path());
    assert_eq!(before.len(), 1);
    drop(client);
    for arguments in [
        &["--scenario", "docking"][..],
        &["--frames", "9"],
        &["--frames", "9", "--load", "autosave"],
    ] {
        let mut client = start(data.path(), arguments);
        client.walk(0.25);
        client.tap(&[F5]);
        client.close();
        assert_eq!(bytes_of_saves(data.path()), before, "{arguments:?}");
    }
    let mut client = start(data.path(), &[]);
    client.choose(&["New game", "Start"]);
    assert_eq!(client.place().0, 0);
    for _ in 0..4 {
        client.game_mut().wants_save = true;
        client.walk(0.25);
    }
    let after = bytes_of_saves(data.path());
    assert!(after.len() == 4 && before.iter().all(|it| after[it.0] == *it.1));
}

#[test]
fn replay_that_is_left_on_quit_plays_back_to_the_same_place_and_pauses() {
    let data = tempdir().unwrap();
    let mut client = begin(data.path());
    client.walk(1.0);
    let end = client.place();
    client.close();
    let path = data.path().join("replays/last.replay");
    let mut client = start(data.path(), &["--replay", path.to_str().unwrap()]);
    for _ in 0..2 {
        client.tap(&[Equal, Enter]);
        (0..4).for_each(|_| client.frame(0.2));
        let playback = client.game().run().playback().unwrap();
        assert!(playback.ended && playback.differs_at.is_none() && client.place() == end);
        client.tap(&[Backspace]);
        assert_eq!(client.place().0, 0);
    }
}

#[test]
fn mods_apply_to_new_and_loaded_games() {
    let data = tempdir().unwrap();
    fs::create_dir(data.path().join("mods")).unwrap();
    let path = data.path().join("mods/mine.toml");
    for (stack, arguments) in [(7, &["--seed", "1"][..]), (9, &["--load", "autosave"])] {
        fs::write(&path, format!("item.berries.stack = {stack}")).unwrap();
        let mut client = start(data.path(), arguments);
        let mut items = client.game().session().content().items();
        let berries = items.find(|it| it.1.title == "Berries").unwrap().1;
        assert_eq!(berries.stack, stack);
        drop(items);
        client.walk(0.25);
        client.close();
    }
    let mut client = start(data.path(), &[]);
    fs::write(&path, "item.berries.stak = 7").unwrap();
    client.choose(&["New game", "Start"]);
    assert!(client.warning().contains("mine.toml:1:"));
}

#[test]
fn revive_saves_at_once() {
    let data = tempdir().unwrap();
    let text = "seconds = 1
        site = { survival = true }
        box = [{ centre = [0, -0.5, 0], size = [90, 1, 90] }]
        character = [{ name = 'ada', position = [0, 40, 0], holds = { medkit = 1 } }]";
    let run = Run::new(&Scenario::parse(&Source::new("fall.toml", text)).unwrap()).unwrap();
    let fall = data.path().join("fall.farhold");
    fs::write(&fall, run.snapshot().encode().unwrap()).unwrap();
    let life = |client: &Client| client.game().views.later.life.clone().unwrap();

    let mut client = start(data.path(), &["--load", fall.to_str().unwrap()]);
    while life(&client).condition == Condition::Up {
        assert!(saves(data.path()).is_empty() && client.place().0 < 300);
        client.frame(TICK_S);
    }
    let downed = saves(data.path()).remove(0).0;
    client.tap(&[F]);
    client.frame(1.5 * TICK_S);
    let health = life(&client).vitals.health;
    assert!((1.0..50.0).contains(&health) && saves(data.path()).len() == 2);
    // As a crash would, this ends it with no save on the way out.
    drop(client);

    let mut client = start(data.path(), &[]);
    client.tap(&[Enter]);
    client.frame(1.5 * TICK_S);
    let after = life(&client);
    assert!(after.condition == Condition::Up && (after.vitals.health - health).abs() < 0.1);
    let mut client = start(data.path(), &["--load", downed.to_str().unwrap()]);
    assert!(matches!(life(&client).condition, Condition::Downed { .. }));
    client.frame(1.5 * TICK_S);
    assert!(matches!(life(&client).condition, Condition::Dead { .. }));
}

#[test]
fn difficulty_is_changed_in_the_menu_and_saved_with_the_game() {
    let data = tempdir().unwrap();
    let mut client = begin(data.path());
    client.walk(0.25);
    let level = |client: &Client| client.game().difficulty().unwrap().name();
    client.tap(&[Escape]);
    client.choose(&["Settings", "Difficulty"]);
    client.tap(&[Right]);
    assert_eq!(level(&client), "hard");
    client.tap(&[Left, Left, Left, Left]);
    assert_eq!(level(&client), "peaceful");
    client.close();
    assert_eq!(level(&resume(data.path())), "peaceful");
}
