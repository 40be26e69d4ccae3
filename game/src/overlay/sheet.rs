//! What one frame's overlay is drawn with, and the parts that every large panel is made of.

use farhold_world::content::{Inventory, Stack};
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::building::Album;
use crate::demos::Demo;
use crate::hud::{Align, Face, Lens, PANEL_AREA, Pen, Stress, faded, ink};
use crate::input::{Bindings, cap};
use crate::play::Game;
use crate::settings::Hints;
use crate::sight::{Means, Subject};
use crate::units;

/// What one frame's HUD is drawn with, and about.
pub struct Sheet<'a> {
    pub pen: &'a Pen,
    pub album: &'a Album,
    pub lens: Lens,
    pub keys: &'a Bindings,
    pub hints: Hints,
    pub demo: Option<&'a Demo>,
    pub game: &'a Game,
    pub subject: &'a Subject<'a>,
}

impl Means {
    /// How much of `stack` there is to spend, as `3/8`, and the colour that says whether it is enough.
    pub fn share_of(&self, stack: Stack) -> (String, Color) {
        let (had, wanted) = (self.supply.count(stack.item), units::tally(stack.count));
        match self.costs {
            false => (wanted, ink::DIM),
            true => (
                format!("{}/{wanted}", units::tally(had)),
                [ink::ALARM, ink::GOOD][usize::from(had >= stack.count)],
            ),
        }
    }
}

impl Sheet<'_> {
    pub fn means(&self) -> Means {
        Means::of(self.game.session().content(), self.subject.view)
    }

    /// Where a part of a panel is in the window.
    pub fn centred(&self, area: Rect) -> Rect {
        area.offset(self.pen.size / 2.0)
    }

    /// Draws the ground of a large panel, and returns its place.
    pub fn backdrop(&self) -> Rect {
        let area = self.centred(PANEL_AREA);
        self.pen.rounded(area, 12.0, faded(ink::PANEL, 0.95));
        area
    }

    /// The ground of a part of a panel, which lights under the pointer. Returns its place.
    pub fn tile(&self, area: Rect, chosen: bool) -> Rect {
        let pointer = self.game.builder.pointer;
        let colour = match (chosen, pointer.is_some_and(|at| area.contains(at))) {
            (true, pointed) => faded(ink::ACCENT, if pointed { 0.42 } else { 0.3 }),
            (false, pointed) => faded(ink::TRACK, if pointed { 0.2 } else { 0.07 }),
        };
        self.pen.rounded(self.centred(area), 6.0, colour);
        self.centred(area)
    }

    pub fn button(&self, area: Rect, text: &str, stress: Stress) {
        let area = self.tile(area, matches!(stress, Stress::Enter | Stress::Ready));
        let text = self.pen.fit(text, Face::Body, area.w - 6.0);
        let (text, colour) = match stress {
            Stress::Enter if !self.keys.names_pad => {
                (format!("{} {text}", cap("Enter")), ink::TEXT)
            }
            Stress::Dim => (text, ink::DIM),
            _ => (text, ink::TEXT),
        };
        (self.pen).text(&text, area.center(), Face::Body, Align::Centre, colour);
    }

    /// A bill as pictures and counts in one line from `at`, with what is lacking first if `width` is
    /// too little for all of it.
    pub fn bill(&self, means: &Means, bill: &Inventory, at: Vec2, width: f32) {
        let pen = self.pen;
        let room = |it: Stack| 29.0 + pen.width(&means.share_of(it).0, Face::Small);
        let mut stacks: Vec<Stack> = bill.iter().collect();
        let is_cut = stacks.iter().copied().map(room).sum::<f32>() > width + 9.0;
        stacks.sort_by_key(|it| is_cut && means.supply.count(it.item) >= it.count);
        let mut x = at.x;
        for stack in stacks {
            if is_cut && x + room(stack) > at.x + width - 10.0 {
                return pen.text("…", vec2(x, at.y), Face::Small, Align::Left, ink::DIM);
            }
            let (text, colour) = means.share_of(stack);
            pen.item(&means.content, stack.item, vec2(x + 8.0, at.y), 17.0, 1.0);
            pen.text(
                &text,
                vec2(x + 20.0, at.y),
                Face::Small,
                Align::Left,
                colour,
            );
            x += room(stack);
        }
    }

    /// A bill as a line for each item, in `area` from its top, with where to get what is lacking as far
    /// as there is room. Returns the height at which it ends.
    pub fn bill_in_full(&self, means: &Means, bill: &Inventory, area: Rect) -> f32 {
        const ROW: f32 = 21.0;
        const NOTE: f32 = 15.0;
        let (pen, count) = (self.pen, bill.iter().count());
        let (mut y, mut spare) = (area.y, area.h - ROW * count as f32);
        let fitting = (area.h / ROW) as usize;
        let shown = if count > fitting {
            fitting.saturating_sub(1)
        } else {
            count
        };
        for stack in bill.iter().take(shown) {
            let ((share, colour), middle) = (means.share_of(stack), y + ROW / 2.0);
            pen.item(
                &means.content,
                stack.item,
                vec2(area.x + 9.0, middle),
                18.0,
                1.0,
            );
            let (title, at) = (
                means.content.title(&stack.item),
                vec2(area.x + 24.0, middle),
            );
            pen.line(title, at, area.w - 100.0, Face::Body, ink::TEXT);
            let at = vec2(area.right(), middle);
            pen.text(&share, at, Face::Body, Align::Right, colour);
            y += ROW;
            if means.costs && means.supply.count(stack.item) < stack.count {
                let lines = pen.wrap(&means.source(stack.item), Face::Small, area.w - 24.0);
                let height = NOTE * lines.len() as f32;
                for line in lines.iter().filter(|_| height <= spare) {
                    let at = vec2(area.x + 24.0, y + NOTE / 2.0 - 1.0);
                    pen.text(line, at, Face::Small, Align::Left, ink::DIM);
                    y += NOTE;
                }
                spare -= height;
            }
        }
        if shown < count {
            let (text, at) = (
                format!("and {} more", count - shown),
                vec2(area.x + 24.0, y + 10.0),
            );
            pen.text(&text, at, Face::Small, Align::Left, ink::DIM);
            y += ROW;
        }
        y
    }
}
