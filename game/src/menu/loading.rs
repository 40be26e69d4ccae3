//! The screen that shows while a game is on its way.

use macroquad::math::{Rect, vec2};

use super::{LEFT, WIDTH, corner, draw, logo, vista};
use crate::hud::{Align, Face, Pen, ink};
use crate::input::Bindings;

/// How long each tip shows.
const TIP_S: f64 = 6.0;
const TIPS: [&str; 5] = [
    "In a pilot's seat, {go} has the autopilot fly you to the target.",
    "{help} lists every key, at any time.",
    "{scanner} scans for ore, on foot or from a seat.",
    "On a long flight, {warp_up} speeds up time.",
    "Stranded, or upside down? {rescue} calls for a rescue.",
];

/// Draws it `time_s` after the window opened, with the `words` for what is being done and the `share`
/// that is.
pub fn loading(pen: &Pen, keys: &Bindings, time_s: f64, words: &str, share: f32) {
    vista(pen, time_s);
    draw::shade(pen, 0.45);
    let left = |y: f32| corner(pen.size) + vec2(LEFT + 18.0, y);
    logo::draw(pen, left(64.0), 58.0);
    let bar = Rect::new(left(0.0).x, left(266.0).y, WIDTH - 54.0, 6.0);
    pen.text(words, left(242.0), Face::Large, Align::Left, ink::TEXT);
    let figure = format!("{:.0}%", 100.0 * share);
    pen.text(
        &figure,
        vec2(bar.right(), left(243.0).y),
        Face::Body,
        Align::Right,
        ink::DIM,
    );
    pen.bar(bar, share.into(), ink::AMBER);
    let tip = keys.fill(TIPS[(time_s / TIP_S) as usize % TIPS.len()]);
    pen.paragraph(&tip, &mut left(304.0), WIDTH, Face::Body, ink::TEXT);
}
