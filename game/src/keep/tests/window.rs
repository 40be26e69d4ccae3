//! The pointer, the focus, keyboard layouts and the density of the screen.

use std::f64::consts::{PI, TAU};

use farhold_world::sim::Party;
use macroquad::math::Rect;

use super::*;
use crate::play::tests::DECK;

impl Client {
    fn move_mouse(&mut self, counts: f32) {
        self.window.pointer_px.x += counts;
        let to_px = self.window.pointer_px;
        self.desk.devices.mouse_motion_event(to_px.x, to_px.y);
        self.frame(TICK_S);
    }

    pub(super) fn heading_rad(&self) -> f64 {
        let ahead = self.game().chase.pose * -Vector3::z();
        ahead.x.atan2(-ahead.z)
    }

    /// Presses a key as X11 reports it: its letter, and then its code if it has one.
    fn type_key(&mut self, letter: char, code: KeyCode, repeat: bool) {
        self.desk
            .devices
            .char_event(letter, KeyMods::default(), repeat);
        self.desk
            .devices
            .key_down_event(code, KeyMods::default(), repeat);
    }
}

#[test]
fn grabbed_mouse_turns_freely_and_releases_cleanly() {
    let data = tempdir().unwrap();
    let mut client = stage(data.path(), DECK);
    client.tap(&[V]);
    assert!(client.window.is_grabbed);
    let mut turned_rad = 0.0;
    for _ in 0..72 {
        let before_rad = client.heading_rad();
        client.move_mouse(100.0);
        turned_rad += (client.heading_rad() - before_rad + PI).rem_euclid(TAU) - PI;
    }
    assert!(
        (turned_rad.to_degrees() - 720.0).abs() < 1e-3,
        "{turned_rad}"
    );

    // The pointer shows where it was grabbed, 7,200 counts from where it was last reported.
    let heading_rad = client.heading_rad();
    client.tap(&[Escape]);
    assert!(!client.window.is_grabbed);
    client.window.pointer_px = client.row_at(5);
    client.click(client.window.pointer_px);
    client.frame(TICK_S);
    assert_eq!(client.page(), Some(Page::Settings));
    client.move_mouse(40.0);
    client.tap(&[Escape, Escape]);
    client.move_mouse(0.0);
    assert!(client.window.is_grabbed && (client.heading_rad() - heading_rad).abs() < 1e-6);

    client.desk.devices.window_minimized_event();
    client.frame(TICK_S);
    client.desk.devices.window_restored_event();
    client.move_mouse(300.0);
    assert!(!client.window.is_grabbed && (client.heading_rad() - heading_rad).abs() < 1e-6);
}

#[test]
fn focus_loss_releases_held_input() {
    let data = tempdir().unwrap();
    let ship = "site.kind = 'space'\ncharacter = [{ name = 'ada', seat = 'fighter' }]
        ship = [{ name = 'fighter', blueprint = 'fighter', position = [0, 0, 0], assist = false }]";
    let mut client = stage(data.path(), ship);
    let helm = |client: &Client| {
        let (game, subject) = (client.game(), client.game().subject().unwrap());
        let helm = subject.helm().unwrap();
        let fired_s = game.effects.since_fired_s(Party::Thing(helm.seen.id));
        (
            helm.ship.controls.thrust.norm(),
            helm.ship.triggers.cannons,
            fired_s,
        )
    };
    let press_all = |client: &mut Client| {
        [W, LeftAlt].into_iter().for_each(|key| client.hold(key));
        (client.desk.devices).mouse_button_down_event(MouseButton::Left, 0.0, 0.0);
        client.frame(0.25);
        assert!(matches!(helm(client), (1.0, true, _)));
    };
    press_all(&mut client);
    client.desk.devices.window_minimized_event();
    client.frame(TICK_S);
    let later = &client.game().views.later;
    let ship = later
        .things
        .iter()
        .find_map(crate::sight::Vessel::of)
        .unwrap()
        .ship;
    assert!(ship.controls.thrust.norm() == 0.0 && !ship.triggers.cannons);

    client.desk.devices.window_restored_event();
    for _ in 0..30 {
        client
            .desk
            .devices
            .key_down_event(W, KeyMods::default(), true);
        client.frame(TICK_S);
        assert!(
            matches!(helm(&client), (0.0, false, _))
                && !client.desk.devices.holds(Action::LookAround)
        );
    }
    // The click that takes the pointer back fires nothing either.
    client.click(vec2(5.0, 5.0));
    client.frame(2.0 * TICK_S);
    assert!(matches!(helm(&client), (0.0, false, None | Some(0.4..))));
    press_all(&mut client);
}

#[test]
fn movement_keys_follow_position_on_any_layout() {
    for (settings, letter, code, label) in [
        ("", 'w', W, "W"),
        ("keyboard = 'azerty'", 'z', Z, "Z"),
        ("keys = { forward = 'Z', assist = 'W' }", 'z', Z, "Z"),
        ("", 'ц', Unknown, "W"),
    ] {
        let data = tempdir().unwrap();
        fs::write(data.path().join("settings.toml"), settings).unwrap();
        let path = data.path().join("deck.farhold");
        fs::write(
            &path,
            stage(data.path(), DECK)
                .game()
                .run()
                .snapshot()
                .encode()
                .unwrap(),
        )
        .unwrap();
        let mut client = start(data.path(), &["--load", path.to_str().unwrap()]);
        client.type_key(letter, code, false);
        (0..4).for_each(|_| client.frame(0.25));
        client.desk.devices.key_up_event(code, KeyMods::default());
        assert!(
            client.place().1.z < -2.0 && !client.desk.devices.holds(Action::Forward),
            "{letter}"
        );
        assert_eq!(
            client.desk.devices.bindings.fill("{forward}"),
            crate::input::cap(label)
        );
        client.tap(&[Escape]);
        client.choose(&["Save as"]);
        client.type_key(letter, code, false);
        client.tap(&[Enter]);
        assert_eq!(saves(data.path())[0].1, Slot::Named(letter.into()));
    }
}

#[test]
fn russian_key_that_was_wrongly_taken_to_be_up_is_put_right_by_its_repeat() {
    let data = tempdir().unwrap();
    let mut client = stage(data.path(), DECK);
    let held = |client: &mut Client| {
        client.frame(0.0);
        [Action::Forward, Action::Right].map(|it| client.desk.devices.holds(it))
    };
    client.type_key('ц', Unknown, false);
    client.type_key('В', Unknown, false);
    assert_eq!(held(&mut client), [true, true]);
    client
        .desk
        .devices
        .key_up_event(Unknown, KeyMods::default());
    assert_eq!(held(&mut client), [true, false]);
    client.type_key('в', Unknown, true);
    assert_eq!(held(&mut client), [false, true]);
    client
        .desk
        .devices
        .key_up_event(Unknown, KeyMods::default());
    assert_eq!(held(&mut client), [false, false]);
}

#[test]
fn clicks_match_drawing_at_any_dpi() {
    let data = tempdir().unwrap();
    let mut client = start(data.path(), &[]);
    let button = Rect::new(95.0, 45.0, 10.0, 10.0);
    // Each is the first frame at its scale.
    for (dpi, at_px) in [
        (2.0, vec2(200.0, 100.0)),
        (1.0, vec2(100.0, 50.0)),
        (1.5, vec2(150.0, 75.0)),
    ] {
        (client.window.size_px, client.window.dpi) = (vec2(1280.0, 720.0) * dpi, dpi);
        let fit = client.desk.fit(&client.window);
        assert!(button.contains(fit.point_at(at_px)), "{dpi}");
        // The lens of the 3D view is given this size.
        assert_eq!(
            (fit.size, fit.point_at(client.window.size_px)),
            (vec2(1280.0, 720.0), fit.size)
        );
        // Just inside the far corner of the fourth row, and just outside it.
        let corner =
            client.row_at(3) + client.desk.shell.menu.as_ref().unwrap().place(3).size() / 2.0;
        for (off, page) in [(1.0, Page::Front), (-1.0, Page::Settings)] {
            client.click((corner + off) * dpi);
            client.frame(0.0);
            assert_eq!(client.page(), Some(page), "{dpi}");
        }
        client.tap(&[Escape]);
    }
}
