//! Draws the pack screen, and the feed and the objective that are shown without it.

mod feed;
mod goods;
mod ladders;
mod making;
mod objectives;

use farhold_world::sim::Holder;
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::Sheet;
use crate::hud::{Align, Face, Pen, Stress, faded, ink};
use crate::input::Action;
use crate::pack::layout::{self, CAPTION_Y, COLUMNS, Part};
use crate::pack::screen::{Page, Screen};
use crate::units;
pub use feed::feed;
pub use objectives::{goal, objective};

/// The open screen, and what it is drawn with.
struct Easel<'a> {
    sheet: &'a Sheet<'a>,
    pen: &'a Pen,
    screen: &'a Screen,
}

pub fn screen(sheet: &Sheet) {
    let Some(screen) = sheet.game.pack.screen.as_deref() else {
        return;
    };
    let pen = sheet.pen;
    let easel = Easel { sheet, pen, screen };
    sheet.backdrop();
    for (part, area) in screen.parts() {
        easel.part(part, area);
    }
    for [track, thumb] in screen.panes().iter().filter_map(|pane| pane.bar()) {
        pen.rounded(sheet.centred(track), 3.0, faded(ink::TRACK, 0.07));
        pen.rounded(sheet.centred(thumb), 3.0, faded(ink::DIM, 0.7));
    }
    match screen.page {
        Page::Pack | Page::Beside => {
            easel.goods();
            easel.making();
        }
        Page::Research => easel.research(),
        Page::Objectives => {}
    }
    easel.foot();
}

impl Easel<'_> {
    /// The place in the window of a point given from the screen's upper left corner.
    fn at(&self, x: f32, y: f32) -> Vec2 {
        layout::at(x, y) + self.pen.size / 2.0
    }

    /// A column from the height `top` down to `foot`.
    fn column(&self, column: usize, top: f32, foot: f32) -> Rect {
        let corner = self.at(COLUMNS[column].0, top);
        Rect::new(corner.x, corner.y, COLUMNS[column].1, foot - top)
    }

    fn caption(&self, column: usize, text: &str) {
        let at = self.at(COLUMNS[column].0, CAPTION_Y);
        (self.pen).text(text, at, Face::Small, Align::Left, ink::ACCENT);
    }

    /// Writes as much of `text` as there is room for at the top of `area`, and takes that from it.
    fn write(&self, text: &str, area: &mut Rect, face: Face, colour: Color) {
        let pitch = f32::from(face as u8) + 4.0;
        for line in self.pen.wrap(text, face, area.w) {
            if area.h >= pitch {
                let at = vec2(area.x, area.y + pitch / 2.0);
                self.pen.text(&line, at, face, Align::Left, colour);
                skip(area, pitch);
            }
        }
        skip(area, 3.0);
    }

    fn part(&self, part: Part, area: Rect) {
        let Self { sheet, pen, screen } = *self;
        match part {
            Part::Tab(page) => self.tab(page, area),
            Part::Close => {
                let text = sheet.keys.cap(Action::Pack) + " Close";
                let at = sheet.tile(area, false).center();
                pen.text(&text, at, Face::Small, Align::Centre, ink::DIM);
            }
            Part::Slot(holder, stack) => self.slot(holder, stack, area),
            Part::Use(item) => {
                let gives = screen.means.content.item(item).and_then(|it| it.gives);
                let is_food = gives.is_some_and(|it| it.food.0 > 0.0);
                sheet.button(area, if is_food { "Eat" } else { "Use" }, Stress::Ready);
            }
            Part::Drop(stack) => {
                let text = format!("Drop {}", units::tally(stack.count));
                sheet.button(area, &text, Stress::Plain);
            }
            Part::Pour(_) => sheet.button(area, "Pour fuel into the tank", Stress::Ready),
            Part::StoreAll => self.store_all(area),
            Part::TakeAll => {
                let has_any = screen
                    .shown_beside()
                    .is_some_and(|it| !it.stacks.is_empty());
                sheet.button(area, "Take all", Stress::ready_if(has_any));
            }
            Part::NextStore => sheet.button(area, "Next store", Stress::Ready),
            Part::Operate => {
                if let Some(prompt) = &screen.prompt {
                    sheet.button(
                        area,
                        &prompt.action,
                        Stress::ready_if(prompt.refusal.is_none()),
                    );
                }
            }
            Part::Recipe(recipe) => self.recipe(recipe, area),
            Part::Make(recipe, count) => self.make(recipe, count, area),
            Part::Job(place) => self.job(place, area),
            Part::Cancel(_) => {
                let centre = sheet.tile(area, false).center();
                for arm in [vec2(5.0, 5.0), vec2(5.0, -5.0)] {
                    pen.stroke(&[centre - arm, centre + arm], false, 1.8, ink::TEXT);
                }
            }
            Part::Tier(research) => self.tier(research, area),
            Part::Study(research) => self.study(research, area),
            Part::Objective(place) => self.step(place, area),
        }
    }

    fn tab(&self, page: Page, area: Rect) {
        let Self { sheet, pen, screen } = *self;
        let title = match page {
            Page::Beside => screen.beside.as_ref().map_or("", |it| &it.title),
            Page::Pack => "Pack",
            Page::Research => "Research",
            Page::Objectives => "Objectives",
        };
        let area = sheet.tile(area, page == screen.page);
        let colour = [ink::DIM, ink::TEXT][usize::from(page == screen.page)];
        let title = pen.fit(title, Face::Large, area.w - 8.0);
        pen.text(&title, area.center(), Face::Large, Align::Centre, colour);
    }

    /// The objective, and beside it the latest refusal or else what the buttons of the mouse do.
    fn foot(&self) {
        let Self { sheet, pen, screen } = *self;
        let corner = self.at(16.0, 572.0);
        pen.rounded(Rect::new(corner.x, corner.y, 1_004.0, 1.0), 0.4, ink::TRACK);
        self.brief(self.at(16.0, 596.0));
        let at = self.at(1_020.0, 596.0);
        let paused = format!("Paused.  {} goes on", sheet.keys.cap(Action::Pause));
        let notice = sheet.game.notice.as_ref().map(|it| it.0.clone());
        if let Some(text) = notice.or(sheet.game.clock.paused.then_some(paused)) {
            let text = pen
                .wrap(&text, Face::Body, 980.0)
                .into_iter()
                .next()
                .unwrap_or_default();
            let w = pen.width(&text, Face::Body) + 24.0;
            let ground = Rect::new(at.x - w, at.y - 16.0, w, 32.0);
            pen.rounded(ground, 6.0, Color::new(0.3, 0.17, 0.03, 1.0));
            return pen.text(
                &text,
                ground.center(),
                Face::Body,
                Align::Centre,
                ink::AMBER,
            );
        }
        let is_pile = |holder: Holder| matches!(holder, Holder::Pile(_));
        let help = match screen.shown_beside() {
            Some(shelf) => format!(
                "Click {} a stack, right click half, and with {} one",
                if is_pile(shelf.holder) {
                    "takes"
                } else {
                    "moves"
                },
                sheet.keys.cap(Action::Sprint)
            ),
            None if screen.page == Page::Pack => "Click chooses, and right click uses".to_owned(),
            None => return,
        };
        pen.text(&help, at, Face::Small, Align::Right, ink::DIM);
    }
}

/// Takes `height` from the top of `area`.
fn skip(area: &mut Rect, height: f32) {
    (area.y, area.h) = (area.y + height, area.h - height);
}
