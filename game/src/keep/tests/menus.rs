//! The title screen, the demos and the settings.

use farhold_world::content::Difficulty;

use super::*;
use crate::demos::DEMOS;
use crate::menu::{Command, Plan};
use crate::play::tests::DECK;
use crate::render::Quality;

#[test]
fn second_launch_click_is_ignored() {
    let data = tempdir().unwrap();
    let mut client = start(data.path(), &[]);
    assert!(client.desk.shell.game.is_none());
    for (page, games) in [("New game", 1), ("Load", 1), ("New game", 2)] {
        client.choose(&[page]);
        let (at, mut arrivals, mut share) = (client.row_at(0), 0, 0.0);
        client.click(at);
        client.step(0.0);
        // Every way of asking again, in every frame until the game is there and in three after.
        for frame in 0.. {
            let shell = &mut client.desk.shell;
            arrivals += u32::from(std::mem::take(&mut shell.is_another_game));
            let now = shell.progress().unwrap().1;
            assert!(now >= share, "frame {frame}");
            share = now;
            match shell.ground {
                Some(0.75) => break,
                built => shell.ground = built.map(|it| it + 0.25),
            }
            shell.obey(Command::Depart(Departure::New(Plan {
                creative: true,
                ..Plan::default()
            })));
            client.click(at);
            client.hold(Enter);
            client.step(0.1);
            client.desk.devices.release_all();
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        client.frame(0.0);
        assert!(arrivals == 1 && !client.desk.shell.is_another_game && client.page().is_none());
        assert!(client.game().views.later.costs);
        assert_eq!(client.place().0, if page == "Load" { 15 } else { 0 });
        client.walk(0.25);
        client.tap(&[F5, Escape]);
        assert_eq!(
            fs::read_dir(data.path().join("saves")).unwrap().count(),
            games
        );
    }
}

#[test]
fn new_game_is_as_planned_and_the_title_screen_saves_it() {
    let data = tempdir().unwrap();
    let mut client = start(data.path(), &[]);
    client.choose(&["New game", "Difficulty"]);
    client.tap(&[Down, Backspace]);
    for letter in "4x2".chars() {
        client
            .desk
            .devices
            .char_event(letter, KeyMods::default(), false);
    }
    client.choose(&["Start"]);
    client.walk(0.25);
    let (place, summary) = (client.place(), client.game().run().snapshot().summary());
    assert_eq!(
        (summary.seed, client.game().difficulty()),
        (42, Some(Difficulty::Hard))
    );
    client.tap(&[Escape]);
    client.choose(&["Title screen"]);
    assert!(client.desk.shell.game.is_none() && !client.window.is_grabbed);
    client.choose(&["Continue"]);
    assert!(client.place() == place && client.window.is_grabbed);
}

#[test]
fn every_demo_opens_and_writes_no_save() {
    let data = tempdir().unwrap();
    let mut client = start(data.path(), &[]);
    for demo in DEMOS {
        client.choose(&["Demos", demo.title]);
        assert!(
            client.page().is_none() && client.desk.shell.demo == Some(demo),
            "{}",
            demo.title
        );
        assert_eq!(
            client.game().watching,
            demo.about.starts_with("Watch"),
            "{}",
            demo.title
        );
        client.frame(2.0 * TICK_S);
        client.tap(&[F5, Escape]);
    }
    client.close();
    assert!(saves(data.path()).is_empty());
}

#[test]
fn every_setting_is_changed_in_the_menu_and_is_there_at_the_next_start() {
    let data = tempdir().unwrap();
    let mut client = start(data.path(), &[]);
    client.choose(&[
        "Settings",
        "Volume",
        "Key hints",
        "Autosave",
        "Picture",
        "Quality",
        "Full screen",
        "Frame cap",
    ]);
    client.choose(&[
        "Field of view",
        "Interface scale",
        "Camera shake",
        "Back",
        "Controls",
        "Mouse sensitivity",
    ]);
    client.choose(&["Stick sensitivity", "Invert look", "Keyboard layout"]);
    let now = &client.desk.shell.settings;
    assert_eq!(*now, Settings::load(data.path()));
    assert!(
        now.quality == Quality::High
            && client.window.is_fullscreen
            && !now.shakes
            && now.inverts_look()
    );
    assert_eq!(
        [
            now.volume,
            now.frame_cap,
            now.interface_scale,
            now.autosave_s
        ],
        [0.9, 30.0, 1.1, 300.0]
    );
    assert_eq!(
        [now.fov_y_rad, now.mouse_rad[0], now.stick_radps],
        [75.0, 0.12, 210.0].map(f64::to_radians)
    );
    assert!(now.hints == crate::settings::Hints::All && now.bindings.label(Action::Forward) == "Z");
}

#[test]
fn rebinding_trades_keys_in_a_file_of_any_form() {
    for file in [
        None,
        Some("keys.map = 'F6'"),
        Some("volume = 5\n[keys] # mine\nmap = 'F6'"),
    ] {
        let data = tempdir().unwrap();
        file.inspect(|it| fs::write(data.path().join("settings.toml"), it).unwrap());
        let mut client = stage(data.path(), DECK);
        client.tap(&[Escape]);
        client.choose(&["Settings", "Controls", "Change keys", "Forward"]);
        client.tap(&[Escape, Enter, F]);
        assert!(client.warning().contains("take a seat” is now on W"));
        client.choose(&["Full screen"]);
        client.tap(&[F10]);
        let keys = Settings::load(data.path()).bindings;
        let labels = [
            Action::Forward,
            Action::Board,
            Action::Fullscreen,
            Action::Quit,
        ]
        .map(|it| keys.label(it));
        assert!(labels == ["F", "W", "F10", "F11"] && !client.desk.shell.has_quit);
        client.tap(&[Escape; 4]);
        client.hold(F);
        (0..4).for_each(|_| client.frame(0.25));
        assert!(client.place().1.z < -1.0);
        client.tap(&[Escape]);
        client.choose(&["Settings", "Controls", "Restore the usual keys"]);
        let keys = Settings::load(data.path()).bindings;
        assert!(Action::ALL.iter().all(|it| keys.key(*it) == it.usual_key()));
    }
}

#[test]
fn key_is_learnt_by_use_and_stays_learnt_in_a_save() {
    let data = tempdir().unwrap();
    let mut client = begin(data.path());
    client.walk(0.25);
    assert!(!client.game().practice.knows(Action::Back));
    client.walk(1.5);
    client.close();
    let client = resume(data.path());
    assert!(
        client.game().practice.knows(Action::Back) && !client.game().practice.knows(Action::Up)
    );
}
