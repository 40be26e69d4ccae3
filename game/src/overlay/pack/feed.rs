//! Draws the feed, at the right of the screen.

use macroquad::math::{Rect, vec2};

use crate::hud::{Align, Face, MARGIN, faded, ink};
use crate::overlay::Sheet;
use crate::pack::feed::{LINE_S, News};
use crate::units;

const ROW: f32 = 32.0;
/// A line fades out over this long, and is bright for this long after it changes.
const FADE_S: f64 = 0.6;

pub fn feed(sheet: &Sheet, top: f32) {
    let Sheet { pen, game, .. } = *sheet;
    let content = game.session().content();
    let pack = sheet.subject.on_foot.map(|crew| crew.pack.goods());
    for (row, line) in game.pack.feed.lines.iter().enumerate() {
        let (item, text, colour) = match &line.news {
            News::Gained(item) => {
                let text = format!("+{} {}", line.count, content.title(item));
                (Some(*item), text, ink::TEXT)
            }
            News::Used(item) => {
                let text = format!("-{} {}", line.count, content.title(item));
                (Some(*item), text, ink::DIM)
            }
            News::Researched(name) => {
                let title = content
                    .research(*name)
                    .map_or(name.as_str(), |it| &it.title);
                (None, format!("{title} researched"), ink::GOOD)
            }
        };
        let text = pen.fit(&text, Face::Body, 240.0);
        let had = item.zip(pack).map(|(item, pack)| pack.count(item));
        let had = had.map_or(String::new(), |count| {
            format!("  ({})", units::tally(count))
        });
        let alpha = ((LINE_S - line.age_s) / FADE_S).min(1.0) as f32;
        let w = pen.width(&text, Face::Body) + pen.width(&had, Face::Small) + 46.0;
        let y = top + ROW * row as f32;
        let area = Rect::new(pen.size.x - MARGIN - w, y, w, ROW - 3.0);
        pen.fading_panel(area, alpha);
        let flash = 0.2 * (1.0 - line.age_s / FADE_S).max(0.0) as f32;
        pen.rounded(area, 8.0, faded(colour, flash));
        let at = |x: f32| vec2(area.x + x, area.center().y);
        match item {
            Some(item) => pen.item(content, item, at(18.0), 21.0, alpha),
            None => pen.tick(at(18.0), 13.0, faded(colour, alpha)),
        }
        pen.text(
            &text,
            at(36.0),
            Face::Body,
            Align::Left,
            faded(colour, alpha),
        );
        let dim = faded(ink::DIM, alpha);
        pen.text(&had, at(w - 10.0), Face::Small, Align::Right, dim);
    }
}
