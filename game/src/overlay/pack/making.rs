//! Draws recipes, queues, and how a machine is doing.

use farhold_world::content::{Figure, Inventory, Key, Station};
use farhold_world::sim::{Job, Task};
use macroquad::color::Color;
use macroquad::math::{Rect, vec2};

use super::{Easel, skip};
use crate::hud::{Align, Face, Stress, ink};
use crate::pack::layout::{CAPTION_Y, LIST_Y};
use crate::pack::screen::{FREE_BATCHES, Page, Shelf};
use crate::units;

impl Easel<'_> {
    /// Such as `Plate` or `3 × Plate`.
    fn product(&self, makes: &Inventory, batches: u32) -> String {
        let content = &self.screen.means.content;
        let parts = makes
            .iter()
            .map(|it| match it.count.saturating_mul(batches) {
                1 => content.title(&it.item).to_owned(),
                count => format!("{count} × {}", content.title(&it.item)),
            });
        parts.collect::<Vec<String>>().join(", ")
    }

    /// The time that `seconds` of a machine's work take on this page.
    fn time(&self, seconds: f64) -> String {
        let pace = match self.screen.page {
            Page::Pack => self.screen.means.knowledge.figure(Figure::CraftRate),
            _ => 1.0,
        };
        match seconds / pace {
            short @ ..0.95 => format!("{short:.1} s"),
            seconds => units::duration(seconds),
        }
    }

    pub(super) fn recipe(&self, key: Key, area: Rect) {
        let Self { sheet, pen, screen } = *self;
        let (means, area) = (&screen.means, sheet.tile(area, false));
        let Some(recipe) = means.content.recipe(key) else {
            return;
        };
        if screen.recipe == Some(key) {
            let mark = Rect::new(area.x, area.y + 6.0, 3.0, area.h - 12.0);
            pen.rounded(mark, 1.5, ink::ACCENT);
        }
        if let Some(first) = recipe.makes.iter().next() {
            let centre = vec2(area.x + 26.0, area.center().y);
            pen.item(&means.content, first.item, centre, 32.0, 1.0);
        }
        let [title_at, bill_at] = [14.0, 34.0].map(|y| area.point() + vec2(52.0, y));
        let title = self.product(&recipe.makes, 1);
        pen.line(&title, title_at, 200.0, Face::Body, ink::TEXT);
        match means.lock(recipe.needs) {
            Some(research) => {
                let text = format!("Needs {}", research.title);
                pen.line(&text, bill_at, 300.0, Face::Small, ink::AMBER);
                pen.padlock(vec2(area.right() - 22.0, area.center().y), ink::AMBER);
            }
            None => sheet.bill(means, &recipe.takes, bill_at, 200.0),
        }
    }

    pub(super) fn make(&self, key: Key, count: Option<u32>, area: Rect) {
        let means = &self.screen.means;
        let most = (means.content.recipe(key)).and_then(|it| means.affords(&it.takes));
        let text = match (count, most) {
            (Some(count), _) => count.to_string(),
            (None, Some(_)) => "All".to_owned(),
            (None, None) => FREE_BATCHES.to_string(),
        };
        let ready = most.is_none_or(|most| most >= count.unwrap_or(1));
        self.sheet.button(area, &text, Stress::ready_if(ready));
    }

    pub(super) fn job(&self, place: usize, area: Rect) {
        let Self { sheet, pen, screen } = *self;
        let Some(store) = screen.station().map(|(_, it)| &it.store) else {
            return;
        };
        let (job, content): (&Job, _) = (&store.queue()[place], &screen.means.content);
        let area = sheet.tile(area, false);
        let (title, left) = match (job.task, job.makes.iter().next()) {
            (Task::Study(name), _) => {
                let title = content.research(name).map(|it| it.title.clone());
                (title.unwrap_or(name.to_string()), 10.0)
            }
            (_, first) => {
                let centre = vec2(area.x + 20.0, area.center().y);
                first.inspect(|it| pen.item(content, it.item, centre, 26.0, 1.0));
                (self.product(&job.makes, job.left), 40.0)
            }
        };
        let bar = Rect::new(area.x + left, area.y + 26.0, area.w - left - 42.0, 5.0);
        let time = self.time((job.seconds * f64::from(job.left) - job.done_s).max(0.0));
        let (y, width) = (area.y + 13.0, bar.w - pen.width(&time, Face::Small) - 6.0);
        pen.line(&title, vec2(bar.x, y), width, Face::Body, ink::TEXT);
        pen.text(
            &time,
            vec2(bar.right(), y),
            Face::Small,
            Align::Right,
            ink::DIM,
        );
        let colour = store.stall().map_or(ink::GOOD, |_| ink::AMBER);
        pen.bar(bar, job.done_s / job.seconds, colour);
    }

    /// What a machine is doing, or why it is not.
    pub(super) fn state(shelf: &Shelf) -> (String, Color) {
        let draw = units::power(shelf.draw_w);
        match (shelf.store.stall(), shelf.store.has_work()) {
            (Some(why), _) => (units::sentence(&why.to_string()), ink::AMBER),
            (None, true) => (format!("Working, on {draw}"), ink::GOOD),
            (None, false) => (format!("Idle. Work draws {draw}"), ink::DIM),
        }
    }

    /// The headings of the recipes and the queue, and the recipe that was last pointed at in full.
    pub(super) fn making(&self) {
        let Self { pen, screen, .. } = *self;
        let Some((_, shelf)) = screen.station() else {
            return;
        };
        self.caption(2, "QUEUE");
        let mut queue = self.column(2, LIST_Y, 330.0);
        if shelf.station == Some(Station::Hand) {
            let at = vec2(queue.right(), self.at(0.0, CAPTION_Y).y);
            let why = shelf.store.stall().map(|_| "Stopped: the pack is full");
            pen.text(why.unwrap_or(""), at, Face::Small, Align::Right, ink::AMBER);
        } else {
            let (text, colour) = Self::state(shelf);
            pen.line(
                &text,
                queue.point() + vec2(0.0, 6.0),
                queue.w,
                Face::Body,
                colour,
            );
            skip(&mut queue, 26.0);
        }
        if shelf.store.queue().is_empty() {
            let text = match shelf.station {
                Some(Station::Hand) => "Nothing is being made. Work goes on with the pack closed.",
                Some(Station::Lab) => "Choose its work on the Research page.",
                _ => "It works while you are away, and keeps what it makes.",
            };
            self.write(text, &mut queue, Face::Small, ink::DIM);
        }
        let Some((recipe, station)) = (screen.recipe)
            .and_then(|key| screen.means.content.recipe(key))
            .zip(shelf.station)
        else {
            return;
        };
        self.caption(1, &format!("MAKE {}", station.place().to_uppercase()));
        let rows = screen.recipes.len().min(6) as f32;
        let mut area = self.column(1, LIST_Y + 52.0 * rows + 8.0, 568.0);
        let mut text = format!(
            "{} in {}",
            self.product(&recipe.makes, 1),
            self.time(recipe.seconds.0)
        );
        match screen.means.affords(&recipe.takes) {
            Some(0) | None => {}
            Some(times) => text += &format!(". Enough for {}", self.product(&recipe.makes, times)),
        }
        let text = pen.fit(&text, Face::Body, area.w);
        self.write(&text, &mut area, Face::Body, ink::TEXT);
        let first = recipe.makes.iter().next();
        if let Some(item) = first.and_then(|it| screen.means.content.item(it.item)) {
            let about = pen.fit(&item.about, Face::Small, area.w);
            self.write(&about, &mut area, Face::Small, ink::DIM);
        }
        self.sheet.bill_in_full(&screen.means, &recipe.takes, area);
    }
}
