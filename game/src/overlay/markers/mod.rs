//! The one layer of markers. It is drawn after the panels, so that each label finds a place clear of
//! them and of the other labels. What is out of view, or behind a panel, is pointed at by an arrow.

mod room;

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};
use nalgebra::Vector3;

use super::Sheet;
use crate::hud::{Align, Face, Pen, faded, ink};
use crate::units;
use room::{Room, around};

const LABEL_HEIGHT: f32 = 19.0;
/// The side of the square that an arrow turns in.
const ARROW: f32 = 20.0;
/// Arrows keep this far inside the window, and labels leave this square to the crosshair.
const EDGE: Vec2 = vec2(70.0, 60.0);
const CROSSHAIR: f32 = 36.0;
const PIN_RADIUS: f32 = 7.0;
const CLOSE_M: f64 = 20.0;

/// What is drawn on the spot.
#[derive(Clone, Copy, PartialEq)]
pub enum Pin {
    /// A ring round a far ball of this many metres in radius, or else a hollow diamond.
    Outline(f64),
    Gem,
    /// A small gem with no label.
    Speck,
    /// Nothing but the label, which has no distance from close by.
    Name,
}

pub struct Marker {
    pub title: String,
    pub at_m: Vector3<f64>,
    pub away_m: f64,
    pub pin: Pin,
    pub colour: Color,
    /// Whether it gets an arrow while it cannot be seen.
    pub points: bool,
}

impl Marker {
    /// A gem that is always pointed at, with its distance from the subject.
    pub fn new(sheet: &Sheet, title: &str, at_m: Vector3<f64>, colour: Color) -> Self {
        Self {
            title: title.to_owned(),
            at_m,
            away_m: (at_m - sheet.subject.seen.motion.position_m).norm(),
            pin: Pin::Gem,
            colour,
            points: true,
        }
    }

    /// Draws its pin, if `open` has room for that, and returns the square that it takes.
    fn draw_pin(&self, sheet: &Sheet, open: &Room) -> Option<Rect> {
        let Sheet { pen, lens, .. } = *sheet;
        let at = lens.project(&self.at_m)?;
        let square = |radius: f32| {
            Some(around(at, Vec2::splat(2.0 * radius + 2.0))).filter(|it| open.is_free(*it))
        };
        let least = square(PIN_RADIUS)?;
        if self.pin == Pin::Name {
            return Some(around(at, Vec2::ZERO));
        }
        let Pin::Outline(radius_m) = self.pin else {
            let size = if self.pin == Pin::Speck { 4.0 } else { 6.5 };
            pen.fill(&Pen::polygon(at, size + 2.0, 4), ink::SHADOW);
            pen.fill(&Pen::polygon(at, size, 4), self.colour);
            return Some(least);
        };
        let disc = (lens.focal * radius_m / (self.at_m - lens.position_m).norm()) as f32;
        let ring = square(disc + PIN_RADIUS).filter(|_| (1.0..60.0).contains(&disc));
        let (radius, sides) = ring.map_or((PIN_RADIUS, 4), |_| (disc + PIN_RADIUS, 40));
        pen.trace(&Pen::polygon(at, radius, sides), true, self.colour);
        ring.or(Some(least))
    }

    /// Draws its label by its `pin`, or with none under an arrow.
    fn draw_label(&self, sheet: &Sheet, pin: Option<Rect>, room: &mut Room) -> Option<()> {
        let pen = sheet.pen;
        let text = match self.pin == Pin::Name && self.away_m < CLOSE_M {
            true => self.title.clone(),
            false => format!("{}  {}", self.title, units::distance(self.away_m)),
        };
        let size = vec2(pen.width(&text, Face::Small) + 12.0, LABEL_HEIGHT);
        let area = match pin {
            Some(pin) => {
                let over = vec2(pin.center().x, pin.y - 4.0 - size.y / 2.0);
                let area = room.take(around(over, size))?;
                let near = (pin.center()).clamp(area.point(), area.point() + size);
                let way = near - pin.center();
                if way.length() > pin.w / 2.0 + 10.0 {
                    let ends = [pin.center() + way.normalize() * pin.w / 2.0, near];
                    pen.stroke(&ends, false, 1.0, faded(self.colour, 0.8));
                }
                area
            }
            None => self.draw_arrow(sheet, size, room)?,
        };
        pen.rounded(area, 5.0, faded(ink::PANEL, 0.8));
        pen.text(
            &text,
            area.center(),
            Face::Small,
            Align::Centre,
            self.colour,
        );
        Some(())
    }

    /// Draws its arrow, and returns the place under that for a label of `size`.
    fn draw_arrow(&self, sheet: &Sheet, size: Vec2, room: &mut Room) -> Option<Rect> {
        let Sheet { pen, lens, .. } = *sheet;
        let bearing = lens.bearing(&self.at_m);
        let window = around(lens.centre, pen.size);
        let hidden = lens.project(&self.at_m).filter(|at| window.contains(*at));
        let edge = lens.centre + bearing * ((lens.centre - EDGE) / bearing.abs()).min_element();
        let both = room.take(around(hidden.unwrap_or(edge), size + Vec2::Y * ARROW))?;
        let at = vec2(both.center().x, both.y + ARROW / 2.0);
        let way = (hidden.and_then(|spot| (spot - at).try_normalize())).unwrap_or(bearing);
        let corners = [
            at + way * 9.0,
            at - way * 5.0 + way.perp() * 7.0,
            at - way * 5.0 - way.perp() * 7.0,
        ];
        pen.stroke(&corners, true, 2.5, ink::SHADOW);
        pen.fill(&corners, self.colour);
        Some(Rect::new(both.x, both.y + ARROW, size.x, size.y))
    }
}

/// Draws `markers`, of which the first have first choice of a place.
pub fn draw(sheet: &Sheet, markers: &[Marker]) {
    let mut room = Room {
        size: sheet.pen.size,
        taken: sheet.pen.covered(),
    };
    let pins = markers.iter().map(|it| (it, it.draw_pin(sheet, &room)));
    let labelled: Vec<_> = pins
        .filter(|(it, pin)| it.pin != Pin::Speck && (pin.is_some() || it.points))
        .collect();
    room.taken.extend(labelled.iter().filter_map(|it| it.1));
    (room.taken).push(around(sheet.lens.centre, Vec2::splat(CROSSHAIR)));
    for (marker, pin) in labelled {
        marker.draw_label(sheet, pin, &mut room);
    }
}
