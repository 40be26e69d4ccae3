//! Failing disks, damaged saves, bad settings and broken ticks.

use super::*;

#[test]
fn every_failed_save_is_told_and_a_quit_waits_for_an_answer() {
    let data = tempdir().unwrap();
    let mut client = begin(data.path());
    client.walk(0.25);
    client.disk.0.store(true, Ordering::Relaxed);
    client.tap(&[F5]);
    let failure = client.desk.shell.keeper.as_ref().unwrap().failure.as_ref();
    assert!(failure.unwrap().to_string().contains("cannot be written"));
    client.desk.close();
    let page = &client.desk.shell.menu.as_ref().unwrap().page;
    assert!(!client.desk.shell.has_quit && *page == Page::Unsaved(Departure::Quit));
    client.tap(&[Enter]);
    assert!(!client.desk.shell.has_quit && client.warning().contains("autosave"));
    client.disk.0.store(false, Ordering::Relaxed);
    client.tap(&[Enter]);
    assert!(client.desk.shell.has_quit && saves(data.path()).len() == 1);
}

#[test]
fn damaged_save_is_left_alone_and_the_newest_good_one_is_offered() {
    let data = tempdir().unwrap();
    let mut client = begin(data.path());
    client.walk(0.25);
    client.tap(&[F5]);
    let good = client.place();
    client.walk(0.25);
    client.close();
    let newest = &saves(data.path())[0].0;
    let mut bytes = fs::read(newest).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 4;
    fs::write(newest, &bytes).unwrap();

    let mut client = resume(data.path());
    assert!(client.warning().contains("is damaged") && client.place() == good);
    client.choose(&["Load"]);
    client.tap(&[Enter]);
    assert!(client.warning().contains("newest good save is now chosen"));
    client.tap(&[Enter]);
    assert!(client.desk.shell.menu.is_none() && client.place() == good);
    for _ in 0..4 {
        client.game_mut().wants_save = true;
        client.walk(0.25);
    }
    assert_eq!(fs::read(newest).unwrap(), bytes);
}

#[test]
fn live_edit_uses_the_loaders_validator() {
    let data = tempdir().unwrap();
    let path = data.path().join("settings.toml");
    let mine =
        "# Mine.\r\nfield_of_view   = 115 # wide\r\n# invert_mouse = false  # no\r\n[keys]\r\n";
    fs::write(&path, format!("\u{feff}{mine}")).unwrap();
    let mut client = begin(data.path());
    client.walk(0.25);
    // An order and a save are pending when the menu opens.
    client.tap(&[Period]);
    client
        .desk
        .devices
        .key_down_event(F5, KeyMods::default(), false);
    client.tap(&[Escape]);
    client.choose(&["Settings", "Picture", "Field of view"]);
    assert!(client.game().views.later.warp == 2 && saves(data.path()).len() == 1);
    let edited = mine.replace("115", "120");
    assert_eq!(fs::read_to_string(&path).unwrap(), edited);

    client.tap(&[Right]);
    let refusal = (client.desk.shell.settings).change(&*client.disk, "field_of_view", "125");
    assert_eq!(fs::read_to_string(&path).unwrap(), edited);
    fs::write(&path, mine.replace("115", "125")).unwrap();
    assert_eq!(
        Some(refusal.unwrap_err()),
        Settings::load(data.path()).fault
    );

    fs::write(&path, &edited).unwrap();
    client.disk.0.store(true, Ordering::Relaxed);
    client.tap(&[Left]);
    assert!(client.warning().contains("cannot be written"));
    assert_eq!(fs::read_to_string(&path).unwrap(), edited);
    client.disk.0.store(false, Ordering::Relaxed);
    client.choose(&["Back", "Autosave", "Controls"]);
    client.tap(&[Left]);
    client.choose(&["Invert look"]);
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.ends_with(&edited.replace("# invert_mouse = false", "invert_mouse = true")));
    let mouse_rad = 0.08_f64.to_radians();
    for it in [&client.desk.shell.settings, &Settings::load(data.path())] {
        let expected = (120_f64.to_radians(), [mouse_rad; 2], 300.0);
        assert_eq!((it.fov_y_rad, it.mouse_rad, it.autosave_s), expected);
    }
}

#[test]
fn tick_that_fails_stands_down_once_and_saves_nothing() {
    let data = tempdir().unwrap();
    let mut client = begin(data.path());
    client.walk(0.25);
    client.tap(&[F5]);
    let (good, before) = (client.place(), bytes_of_saves(data.path()));
    client.game_mut().guard(|run| {
        run.advance(&[]);
        panic!("a wheel came off");
    });
    client.game_mut().wants_save = true;
    client.frame(TICK_S);
    client.tap(&[Escape, F5]);
    client.walk(1.0);
    assert!(client.game().breakdown.as_deref() == Some("a wheel came off"));
    assert_eq!(client.place().0, good.0 + 1);
    assert_eq!(
        fs::read_dir(data.path().join("replays")).unwrap().count(),
        1
    );
    client.tap(&[Enter, Enter]);
    assert!(client.desk.shell.menu.is_none() && client.place() == good);
    assert_eq!(bytes_of_saves(data.path()), before);
}

#[test]
fn damaged_settings_are_reported_and_kept_and_the_defaults_apply() {
    let data = tempdir().unwrap();
    let path = data.path().join("settings.toml");
    for (bytes, cause) in [
        (
            &b"volume = 10\nfield_of_view = 500"[..],
            "settings.toml:2:17",
        ),
        (b"\xff\xfe\0[[", "settings.toml"),
    ] {
        fs::write(&path, bytes).unwrap();
        let mut client = start(data.path(), &[]);
        assert!(client.warning().contains(cause), "{}", client.warning());
        assert_eq!(client.desk.shell.settings.volume, 0.8);
        client.choose(&[
            "Settings",
            "Volume",
            "Volume",
            "Controls",
            "Restore the usual keys",
        ]);
        assert_eq!(client.desk.shell.settings.volume, 1.0);
        assert_eq!(fs::read(&path).unwrap(), bytes);
        let alert = stage(data.path(), crate::play::tests::DECK)
            .desk
            .shell
            .alert;
        assert!(alert.unwrap().0.text.contains(cause));
    }
}
