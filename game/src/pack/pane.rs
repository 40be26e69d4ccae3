//! A list or a grid of any length, of which a few rows show at a time.

use macroquad::math::{Rect, Vec2, vec2};

/// The room between two cells.
const GAP: f32 = 4.0;

/// Which list a pane shows. Each keeps its own place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    Pack,
    Beside,
    Recipes,
    Queue,
    Ladders,
    Objectives,
}

#[derive(Clone, Copy)]
pub struct Pane {
    pub list: List,
    pub corner: Vec2,
    /// From one cell to the next.
    pub pitch: Vec2,
    pub columns: usize,
    /// How many rows show.
    pub rows: usize,
    /// How many cells there are in all.
    pub count: usize,
    /// The row that was scrolled to, which may be past the end of a list that has shrunk since.
    pub scrolled: usize,
}

impl Pane {
    pub fn area(&self) -> Rect {
        let size = self.pitch * vec2(self.columns as f32, self.rows as f32) - GAP;
        Rect::new(self.corner.x, self.corner.y, size.x, size.y)
    }

    /// How many rows are out of sight.
    fn hidden(&self) -> usize {
        self.count.div_ceil(self.columns).saturating_sub(self.rows)
    }

    pub fn first_row(&self) -> usize {
        self.scrolled.min(self.hidden())
    }

    /// The cells that show, each with its place in the list.
    pub fn cells(self) -> impl Iterator<Item = (usize, Rect)> {
        let first = self.first_row() * self.columns;
        let shown = (first..self.count).take(self.rows * self.columns);
        shown.map(move |index| {
            let place = vec2(
                (index % self.columns) as f32,
                ((index - first) / self.columns) as f32,
            );
            let at = self.corner + self.pitch * place;
            let size = self.pitch - GAP;
            (index, Rect::new(at.x, at.y, size.x, size.y))
        })
    }

    /// The track of its scroll bar and the thumb on it, if it does not all show.
    pub fn bar(&self) -> Option<[Rect; 2]> {
        let (area, hidden) = (self.area(), self.hidden() as f32);
        let track = Rect::new(area.right() + 4.0, area.y, 6.0, area.h);
        let h = (track.h * self.rows as f32 / (self.rows as f32 + hidden)).max(18.0);
        let y = track.y + (track.h - h) * self.first_row() as f32 / hidden;
        (hidden > 0.0).then_some([track, Rect { y, h, ..track }])
    }

    /// Whether `point` is on its scroll bar, or near enough to take hold of it.
    pub fn bar_holds(&self, point: Vec2) -> bool {
        let wide = |[track, _]: [Rect; 2]| Rect::new(track.x - 3.0, track.y, 14.0, track.h);
        self.bar().is_some_and(|bar| wide(bar).contains(point))
    }

    /// The first row, with the thumb's middle at the height `y`.
    pub fn row_at(&self, y: f32) -> usize {
        self.bar().map_or(0, |[track, thumb]| {
            let share = (y - track.y - thumb.h / 2.0) / (track.h - thumb.h);
            (share.clamp(0.0, 1.0) * self.hidden() as f32).round() as usize
        })
    }
}
