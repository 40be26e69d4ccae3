//! Draws the objective in the corner of the screen, and the page that lists them all.

use farhold_world::sim::Progress;
use macroquad::math::{Rect, Vec2, vec2};

use super::Easel;
use crate::hud::{Align, Face, MARGIN, Pen, faded, ink};
use crate::overlay::Sheet;
use crate::pack::feed::TICKED_S;
use crate::sight::Target;

const WIDTH: f32 = 300.0;
const PAD: f32 = 12.0;
const HINT_LINES_MAX: usize = 8;
const PARTS_MAX: usize = 6;

/// A ring, which a tick fills as `done` goes from 0 to 1.
fn badge(pen: &Pen, centre: Vec2, done: f32) {
    pen.stroke(&Pen::polygon(centre, 8.0, 24), true, 1.6, ink::GOOD);
    if done > 0.0 {
        // It swells past its size and settles.
        let size = done + 0.45 * (done * std::f32::consts::PI).sin();
        pen.fill(&Pen::polygon(centre, 9.0 * size, 24), ink::GOOD);
        pen.tick(centre, 10.0 * size, faded(ink::PANEL, 1.0));
    }
}

fn counted(parts: &[Progress]) -> impl Iterator<Item = &Progress> {
    let titled = parts.iter().filter(|part| !part.title.is_empty());
    titled.take(PARTS_MAX)
}

/// The ship, thing or world that the next objective points at.
pub fn goal(sheet: &Sheet) -> Option<Target> {
    let (subject, content) = (sheet.subject, sheet.game.session().content());
    let key = subject.view.objective.as_ref()?.key;
    let (_, objective) = content.objectives().find(|it| it.0 == key)?;
    let name = objective.mark.as_deref()?;
    Target::all(subject).into_iter().find(|each| match *each {
        Target::Body(body) => subject.cosmos.name(body) == name,
        Target::Thing(id) => {
            (subject.view.get(id)).is_some_and(|it| it.name.as_deref() == Some(name))
        }
        Target::Place(..) => false,
    })
}

/// The card with the next objective, or with the one that has just been met, from the height
/// `top` down. Returns the height at which it ends.
pub fn objective(sheet: &Sheet, top: f32) -> Option<f32> {
    let Sheet { pen, game, .. } = *sheet;
    let (content, next) = (
        game.session().content(),
        sheet.subject.view.objective.as_ref(),
    );
    let met = game.pack.feed.met;
    let key = met.map(|it| it.0).or(next.map(|it| it.key));
    let (_, objective) = content.objectives().find(|it| Some(it.0) == key)?;
    let title = pen.wrap(&objective.title, Face::Large, WIDTH - 2.0 * PAD - 26.0);
    let (mut hint, mut parts) = (Vec::new(), Vec::new());
    if let Some(next) = next.filter(|_| met.is_none()) {
        hint = pen.wrap(
            &sheet.keys.fill(&objective.hint),
            Face::Body,
            WIDTH - 2.0 * PAD,
        );
        hint.truncate(HINT_LINES_MAX);
        parts.extend(counted(&next.parts));
    }
    let title = &title[..title.len().min(3)];
    let rows = 23.0 * title.len() as f32 + 21.0 * hint.len() as f32 + 27.0 * parts.len() as f32;
    let x = pen.size.x - MARGIN - WIDTH;
    let area = Rect::new(x, top, WIDTH, rows + 2.0 * PAD - 2.0);
    pen.panel(area);
    let age_s = met.map_or(0.0, |it| it.1);
    if met.is_some() {
        let glow = 0.3 * (1.0 - age_s / TICKED_S) as f32;
        pen.rounded(area, 8.0, faded(ink::GOOD, glow));
    }
    let mut at = area.point() + vec2(PAD, PAD + 10.0);
    badge(pen, at + Vec2::X * 9.0, (age_s as f32 / 0.35).min(1.0));
    for line in title {
        let colour = met.map_or(ink::TEXT, |_| ink::GOOD);
        pen.text(line, at + Vec2::X * 26.0, Face::Large, Align::Left, colour);
        at.y += 23.0;
    }
    for line in &hint {
        pen.text(line, at, Face::Body, Align::Left, ink::DIM);
        at.y += 21.0;
    }
    for part in parts {
        let colour = [ink::ACCENT, ink::GOOD][usize::from(part.count >= part.wanted)];
        let (width, count) = (
            WIDTH - 2.0 * PAD,
            format!("{} / {}", part.count, part.wanted),
        );
        pen.line(&part.title, at, width - 90.0, Face::Small, ink::TEXT);
        pen.text(
            &count,
            at + Vec2::X * width,
            Face::Small,
            Align::Right,
            colour,
        );
        let share = f64::from(part.count) / f64::from(part.wanted.max(1));
        pen.bar(Rect::new(at.x, at.y + 10.0, width, 4.0), share, colour);
        at.y += 27.0;
    }
    Some(area.bottom())
}

impl Easel<'_> {
    /// The next objective in one line from `at`.
    pub(super) fn brief(&self, at: Vec2) {
        let (pen, next) = (self.pen, self.sheet.subject.view.objective.as_ref());
        let met = self.sheet.game.pack.feed.met;
        let key = met.map(|it| it.0).or(next.map(|it| it.key));
        let mut chain = self.screen.means.content.objectives();
        let Some((_, objective)) = chain.find(|it| Some(it.0) == key) else {
            return;
        };
        let mut text = objective.title.clone();
        for part in next
            .iter()
            .filter(|_| met.is_none())
            .flat_map(|it| counted(&it.parts))
        {
            text += &format!("  ·  {} {}/{}", part.title, part.count, part.wanted);
        }
        let done = met.map_or(0.0, |it| (it.1 as f32 / 0.35).min(1.0));
        badge(pen, at + Vec2::X * 9.0, done);
        let colour = met.map_or(ink::TEXT, |_| ink::GOOD);
        pen.line(&text, at + Vec2::X * 26.0, 620.0, Face::Body, colour);
    }

    /// One row of the page.
    pub(super) fn step(&self, place: usize, area: Rect) {
        let Self { sheet, pen, screen } = *self;
        let (key, is_met) = screen.objectives[place];
        let Some((_, objective)) = screen.means.content.objectives().nth(place) else {
            return;
        };
        let is_next = (sheet.subject.view.objective.as_ref()).is_some_and(|it| it.key == key);
        let area = sheet.centred(area);
        let ground = if is_next {
            faded(ink::ACCENT, 0.2)
        } else {
            faded(ink::TRACK, 0.05)
        };
        pen.rounded(area, 6.0, ground);
        let centre = vec2(area.x + 24.0, area.center().y);
        match is_met || is_next {
            true => badge(pen, centre, f32::from(is_met)),
            false => {
                let number = (place + 1).to_string();
                pen.text(&number, centre, Face::Small, Align::Centre, ink::DIM);
            }
        }
        let colour = if is_met { ink::GOOD } else { ink::TEXT };
        let [title_at, hint_at] = [13.0, 33.0].map(|y| area.point() + vec2(48.0, y));
        pen.line(
            &objective.title,
            title_at,
            area.w - 60.0,
            Face::Body,
            colour,
        );
        let hint = pen.wrap(
            &sheet.keys.fill(&objective.hint),
            Face::Small,
            area.w - 60.0,
        );
        let line = hint.first().map_or("", String::as_str);
        pen.text(line, hint_at, Face::Small, Align::Left, ink::DIM);
    }
}
