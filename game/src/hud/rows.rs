//! The panel in the lower right corner, filled a row at a time.

use macroquad::color::Color;
use macroquad::math::{Rect, vec2};

use super::{Align, Face, MARGIN, Pen, ink};

const WIDTH: f32 = 300.0;
const PAD: f32 = 12.0;
const ROW: f32 = 18.0;

pub struct Rows<'a> {
    pen: &'a Pen,
    next: Rect,
}

impl<'a> Rows<'a> {
    /// Draws an empty panel of `count` rows.
    pub fn in_corner(pen: &'a Pen, count: f32) -> Self {
        let size = vec2(WIDTH, 2.0 * PAD + ROW * count);
        let corner = pen.size - MARGIN - size;
        pen.panel(Rect::new(corner.x, corner.y, size.x, size.y));
        let next = Rect::new(corner.x + PAD, corner.y + PAD, WIDTH - 2.0 * PAD, ROW);
        Self { pen, next }
    }

    /// Uses up `count` rows, and gives the first.
    pub fn take(&mut self, count: f32) -> Rect {
        let row = self.next;
        self.next.y += ROW * count;
        row
    }

    pub fn caption(&mut self, name: &str, value: &str, colour: Color) -> Rect {
        let (row, pen) = (self.take(1.0), self.pen);
        let y = row.center().y;
        pen.text(name, vec2(row.x, y), Face::Small, Align::Left, ink::DIM);
        pen.text(
            value,
            vec2(row.right(), y),
            Face::Small,
            Align::Right,
            colour,
        );
        row
    }

    /// A store that is `share` full.
    pub fn gauge(&mut self, name: &str, share: f64) {
        let row = self.caption(name, &format!("{:.0}%", share * 100.0), ink::TEXT);
        let bar = Rect::new(row.x + 64.0, row.y + 5.0, row.w - 108.0, 8.0);
        let colour = if share < 0.15 { ink::ALARM } else { ink::GOOD };
        self.pen.bar(bar, share, colour);
    }
}
