//! Playing with nothing but a gamepad.

use super::*;
use crate::input::cap;
use crate::input::pad::{Button, PadEvent};
use crate::play::tests::DECK;

impl Client {
    fn push(&mut self, buttons: &[Button]) {
        for &button in buttons {
            for is_down in [true, false] {
                self.desk
                    .devices
                    .pad_event(PadEvent::Button(button, is_down));
            }
            self.frame(2.0 * TICK_S);
        }
    }

    fn lean(&mut self, left: Vec2, right: Vec2, seconds: f64) {
        self.desk.devices.pad_event(PadEvent::Sticks([left, right]));
        (0..(seconds * 8.0) as u32).for_each(|_| self.frame(0.125));
    }
}

#[test]
fn pad_goes_from_the_title_screen_to_flight_and_saves() {
    let data = tempdir().unwrap();
    let mut client = start(data.path(), &[]);
    client.push(&[
        Button::A,
        Button::Down,
        Button::Right,
        Button::Up,
        Button::A,
    ]);
    for _ in 0..80 {
        if client.game().subject().unwrap().boardable().is_none() {
            client.lean(Vec2::Y, Vec2::ZERO, 0.125);
        }
    }
    client.lean(Vec2::ZERO, Vec2::ZERO, 0.125);
    client.push(&[Button::X]);
    client
        .desk
        .devices
        .pad_event(PadEvent::Button(Button::A, true));
    client.lean(Vec2::ZERO, Vec2::ZERO, 3.0);
    assert!(client.game().subject().unwrap().helm().is_some() && client.place().1.y > 5.0);
    let keys = &client.desk.devices.bindings;
    assert_eq!(
        [Action::Board, Action::Park].map(|it| keys.cap(it)),
        [cap("X"), cap("LB+A")]
    );
    let warps = keys.caps(&[Action::WarpDown, Action::WarpUp]);
    assert_eq!(warps, format!("{}+{}{}", cap("LB"), cap("◀"), cap("▶")));
    client.push(&[Button::Start, Button::Down, Button::A, Button::A]);
    assert_eq!(saves(data.path())[0].1, Slot::Named("Save 1".into()));
    client.tap(&[L]);
    assert_eq!(client.desk.devices.bindings.cap(Action::Board), cap("F"));
}

#[test]
fn sticks_are_gradual_and_stop_when_the_pad_or_the_focus_goes() {
    let data = tempdir().unwrap();
    let mut client = stage(data.path(), DECK);
    client.tap(&[V]);
    let speed_mps = |client: &Client| client.game().subject().unwrap().velocity().0.norm();
    for (lean, expected_mps) in [(0.15, 0.0), (0.59, 2.0), (1.0, 4.0)] {
        client.lean(Vec2::Y * lean, Vec2::ZERO, 1.0);
        assert!((speed_mps(&client) - expected_mps).abs() < 0.05, "{lean}");
    }
    client.desk.devices.pad_event(PadEvent::Unplugged);
    (0..4).for_each(|_| client.frame(0.25));
    assert!(speed_mps(&client) < 0.05);
    client.lean(Vec2::ZERO, Vec2::X, 0.5);
    client.desk.devices.window_minimized_event();
    client.lean(Vec2::Y, Vec2::X, 0.5);
    assert!((client.heading_rad().to_degrees() - 90.0).abs() < 0.01 && speed_mps(&client) < 0.05);
}

#[test]
fn pad_points_and_clicks_in_a_panel() {
    let data = tempdir().unwrap();
    let mut client = stage(data.path(), DECK);
    client.push(&[Button::Y]);
    client.lean(Vec2::X, Vec2::ZERO, 0.25);
    client.lean(Vec2::ZERO, Vec2::ZERO, 0.125);
    let pointer = client.game().builder.pointer.unwrap();
    assert!(
        pointer.abs_diff_eq(vec2(198.0, 0.0), 0.1) && client.place().1.x.abs() < 1e-3,
        "{pointer}"
    );
    for is_down in [true, false] {
        client
            .desk
            .devices
            .pad_event(PadEvent::Button(Button::A, is_down));
    }
    assert!(
        client.desk.devices.buttons == [MouseButton::Left]
            && client.desk.devices.click_px.is_some()
    );
    client.push(&[Button::B]);
    assert!(!client.game().has_panel() && client.page().is_none());
}
