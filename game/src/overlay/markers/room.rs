//! Finds each label a place in the window that nothing else has.

use macroquad::math::{Rect, Vec2, vec2};

/// What is left between a label and its neighbours, and the edge of the window.
const GAP: f32 = 3.0;

/// The window, and the parts of it that are spoken for.
pub struct Room {
    pub size: Vec2,
    pub taken: Vec<Rect>,
}

pub fn around(centre: Vec2, size: Vec2) -> Rect {
    let corner = centre - size / 2.0;
    Rect::new(corner.x, corner.y, size.x, size.y)
}

impl Room {
    /// Whether all of `area` is in the window, and none of it is taken.
    pub fn is_free(&self, area: Rect) -> bool {
        area.point().cmpge(Vec2::ZERO).all()
            && (area.point() + area.size()).cmple(self.size).all()
            && !self.taken.iter().any(|other| other.overlaps(&area))
    }

    /// Takes the free place that is nearest to `wanted`, if there is any.
    pub fn take(&mut self, wanted: Rect) -> Option<Rect> {
        let last = self.size - wanted.size() - GAP;
        let start = wanted.point().min(last).max(Vec2::splat(GAP));
        let at = |corner: Vec2| Rect::new(corner.x, corner.y, wanted.w, wanted.h);
        // On each axis the nearest place is either the wanted one or against something.
        let stops = |axis: usize| {
            let sides = self.taken.iter().flat_map(move |other| {
                let (low, length) = (other.point()[axis], other.size()[axis]);
                [low - wanted.size()[axis] - GAP, low + length + GAP]
            });
            [start[axis]].into_iter().chain(sides)
        };
        let mut best = (f32::INFINITY, None);
        for corner in stops(0).flat_map(|x| stops(1).map(move |y| vec2(x, y))) {
            let away = corner.distance_squared(start);
            if away < best.0 && self.is_free(at(corner)) {
                best = (away, Some(at(corner)));
            }
        }
        self.taken.extend(best.1);
        best.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_that_want_one_spot_cover_neither_a_panel_nor_each_other() {
        let window = Rect::new(0.0, 0.0, 1_280.0, 720.0);
        let panels = [
            Rect::new(16.0, 16.0, 236.0, 120.0),
            Rect::new(16.0, 380.0, 240.0, 324.0),
            Rect::new(415.0, 642.0, 450.0, 62.0),
        ];
        for step in 0..15 * 10 {
            let spot = vec2((step % 15) as f32, (step / 15) as f32) * 100.0 - 50.0;
            let (size, taken) = (window.size(), panels.to_vec());
            let (mut room, mut drawn) = (Room { size, taken }, panels.to_vec());
            for label in 0..12 {
                let wanted = around(spot, vec2(60.0 + 9.0 * label as f32, 18.0));
                let was_free = spot.cmpgt(Vec2::splat(90.0)).all() && room.is_free(wanted);
                let area = room.take(wanted).unwrap();
                assert_eq!(area.combine_with(window), window, "{spot}");
                assert!(!drawn.iter().any(|it| it.overlaps(&area)), "{spot}");
                let moved = area.center().distance(spot.clamp(Vec2::ZERO, size));
                assert!(moved <= if was_free { GAP } else { 450.0 }, "{spot}");
                drawn.push(area);
            }
        }
    }

    #[test]
    fn full_window_has_no_place() {
        let (size, taken) = (vec2(90.0, 90.0), vec![Rect::new(9.0, 9.0, 72.0, 72.0)]);
        let wanted = Rect::new(0.0, 0.0, 40.0, 18.0);
        assert_eq!(Room { size, taken }.take(wanted), None);
    }
}
