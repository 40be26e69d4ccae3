//! Draws the ladders of research, and the chosen tier in full.

use farhold_world::content::{Ability, Effect, Key, Research};
use farhold_world::grid::Kind;
use farhold_world::sim::{Job, Task};
use macroquad::color::Color;
use macroquad::math::{Rect, vec2};

use super::{Easel, skip};
use crate::hud::{Align, Face, Stress, faded, ink};
use crate::pack::layout::BUTTON_Y;
use crate::units;

/// How a tier stands.
#[derive(Clone, Copy)]
enum Standing<'a> {
    Known,
    Begun(&'a Job),
    Next,
    /// This tier comes first.
    After(&'a Research),
}

/// What an ability does, in a few letters.
fn gist(ability: &Ability) -> String {
    let percent = 100.0 * ability.amount.0;
    match ability.effect {
        Effect::Shield => format!("Holds {}", ability.amount.0),
        Effect::Armour => format!("Stops {percent:.0}%"),
        Effect::Lifesteal => format!("Heals {percent:.0}%"),
        Effect::Splash => format!("Spreads {percent:.0}%"),
        _ => format!("{percent:.0}% of hits"),
    }
}

impl Easel<'_> {
    /// The eight slots, under the ladders.
    fn loadout(&self) {
        let Self { sheet, pen, screen } = *self;
        let Some(arms) = &sheet.subject.view.combat.arms else {
            return;
        };
        let (slots, caption) = (
            arms.loadout.slots(),
            "LOADOUT: EACH ABILITY TAKES A SLOT, AND A HIGHER TIER TAKES THE SAME ONE",
        );
        pen.text(
            caption,
            self.at(16.0, 509.0),
            Face::Small,
            Align::Left,
            ink::ACCENT,
        );
        let pitch = 732.0 / slots.len() as f32;
        for (slot, column) in slots.iter().zip(0_u8..) {
            let corner = self.at(16.0 + pitch * f32::from(column), 522.0);
            let area = Rect::new(corner.x, corner.y, pitch - 4.0, 42.0);
            let Some(ability) = slot.and_then(|it| screen.means.content.ability(it)) else {
                pen.rounded(area, 6.0, faded(ink::TRACK, 0.05));
                pen.text(
                    "Free",
                    area.center(),
                    Face::Small,
                    Align::Centre,
                    faded(ink::DIM, 0.5),
                );
                continue;
            };
            pen.rounded(area, 6.0, faded(ink::GOOD, 0.14));
            pen.line(
                &ability.title,
                corner + vec2(4.0, 12.0),
                area.w - 4.0,
                Face::Small,
                ink::TEXT,
            );
            pen.line(
                &gist(ability),
                corner + vec2(4.0, 30.0),
                area.w - 4.0,
                Face::Small,
                ink::GOOD,
            );
        }
    }

    fn standing(&self, key: Key, research: &Research) -> Standing<'_> {
        let means = &self.screen.means;
        let mut jobs = (self.screen.station().into_iter()).flat_map(|(_, it)| it.store.queue());
        let tiers = means.content.tiers(research.ladder).map(|(_, it)| it);
        let below = tiers.filter(|it| it.tier < research.tier && !means.knowledge.has(it));
        match (jobs.find(|job| job.task == Task::Study(key)), below.last()) {
            _ if means.knowledge.has(research) => Standing::Known,
            (Some(job), _) => Standing::Begun(job),
            (_, Some(first)) => Standing::After(first),
            _ => Standing::Next,
        }
    }

    fn blocks_of(&self, key: Key) -> impl Iterator<Item = Kind> {
        let content = &self.screen.means.content;
        Kind::all().filter(move |kind| content.block_needs(*kind) == Some(key))
    }

    fn words(standing: Standing, research: &Research) -> (String, Color) {
        match standing {
            Standing::Known => ("Known".to_owned(), ink::GOOD),
            Standing::Begun(job) => {
                let percent = 100.0 * job.done_s / job.seconds;
                (format!("{percent:.0}% done"), ink::ACCENT)
            }
            Standing::Next => {
                let time = units::duration(research.seconds.0);
                (format!("Takes {time}"), ink::ACCENT)
            }
            Standing::After(first) => (format!("After {}", first.title), ink::DIM),
        }
    }

    pub(super) fn tier(&self, key: Key, area: Rect) {
        let Self { sheet, pen, screen } = *self;
        let (means, area) = (&screen.means, sheet.tile(area, false));
        let Some(research) = means.content.research(key) else {
            return;
        };
        let (standing, corner) = (self.standing(key, research), area.point());
        let (words, colour) = Self::words(standing, research);
        let (badge, width) = (corner + vec2(area.w - 15.0, 29.0), area.w - 16.0);
        let share = match standing {
            Standing::Known => {
                pen.rounded(area, 6.0, faded(ink::GOOD, 0.1));
                pen.tick(badge, 13.0, ink::GOOD);
                1.0
            }
            Standing::Begun(job) => job.done_s / job.seconds,
            Standing::Next => {
                pen.rounded(area, 6.0, faded(ink::ACCENT, 0.1));
                0.0
            }
            Standing::After(_) => {
                pen.padlock(badge, faded(ink::DIM, 0.7));
                0.0
            }
        };
        let title_ink = if colour == ink::DIM {
            ink::DIM
        } else {
            ink::TEXT
        };
        let at = |y: f32| corner + vec2(8.0, y);
        pen.line(&research.title, at(12.0), width, Face::Body, title_ink);
        let ability = research.grants.and_then(|it| means.content.ability(it));
        let is_settled = matches!(standing, Standing::Known | Standing::After(_));
        let gist = match ability {
            _ if matches!(standing, Standing::Begun(_)) => words,
            Some(ability) => gist(ability),
            None if is_settled => String::new(),
            None => words,
        };
        pen.line(&gist, at(29.0), width - 16.0, Face::Small, colour);
        pen.bar(
            Rect::new(area.x + 8.0, area.y + 40.0, width, 2.0),
            share,
            colour,
        );
        for (kind, column) in self
            .blocks_of(key)
            .take(4)
            .zip(0_u8..)
            .filter(|_| gist.is_empty())
        {
            let place = Rect::new(
                area.x + 7.0 + 22.0 * f32::from(column),
                area.y + 20.0,
                20.0,
                20.0,
            );
            pen.picture(&sheet.album.icon(kind), place);
        }
        if screen.research == Some(key) {
            pen.frame(area, ink::ACCENT);
        }
    }

    pub(super) fn study(&self, key: Key, area: Rect) {
        let means = &self.screen.means;
        if let Some(research) = means.content.research(key) {
            let is_next = matches!(self.standing(key, research), Standing::Next);
            let ready = is_next && means.affords(&research.takes) != Some(0);
            self.sheet.button(
                area,
                &format!("Research {}", research.title),
                Stress::ready_if(ready),
            );
        }
    }

    /// The chosen tier in full, and the state of the lab.
    pub(super) fn research(&self) {
        let Self { sheet, pen, screen } = *self;
        let (means, content) = (&screen.means, &screen.means.content);
        self.loadout();
        let (foot, note) = match screen.station() {
            Some((_, lab)) if lab.store.queue().is_empty() => (BUTTON_Y - 16.0, Self::state(lab)),
            Some((_, lab)) => (BUTTON_Y - 64.0, Self::state(lab)),
            None => (
                BUTTON_Y + 17.0,
                ("Research is begun at a lab".to_owned(), ink::DIM),
            ),
        };
        let mut area = self.column(2, 64.0, foot - 14.0);
        let at = vec2(area.x, area.bottom() + 14.0);
        pen.line(&note.0, at, area.w, Face::Body, note.1);
        let Some((key, research)) = screen
            .research
            .and_then(|it| Some((it, content.research(it)?)))
        else {
            return;
        };
        let standing = self.standing(key, research);
        let (words, colour) = Self::words(standing, research);
        self.write(&research.title, &mut area, Face::Figure, ink::TEXT);
        self.write(&words, &mut area, Face::Small, colour);
        if matches!(standing, Standing::Next | Standing::After(_)) {
            let room = Rect { h: 130.0, ..area };
            let height = sheet.bill_in_full(means, &research.takes, room) - area.y;
            skip(&mut area, height);
        }
        let figures = research.figures.iter();
        let figures = figures.map(|(figure, value)| units::sentence(&figure.describe(value.0)));
        let ability = research.grants.and_then(|it| content.ability(it));
        let figures = figures.chain(ability.map(|it| units::sentence(&it.describe())));
        let blocks = self.blocks_of(key).map(|kind| kind.title().to_owned());
        let recipes = content.recipes().filter(|(_, it)| it.needs == Some(key));
        let recipes = recipes.map(|(_, it)| format!("Making {}", units::goods(content, &it.makes)));
        let lists: [(&str, Vec<String>); 2] = [
            ("GIVES, IN PLACE OF LOWER TIERS", figures.collect()),
            ("UNLOCKS", blocks.chain(recipes).collect()),
        ];
        for (caption, lines) in lists.iter().filter(|it| !it.1.is_empty()) {
            skip(&mut area, 8.0);
            self.write(caption, &mut area, Face::Small, ink::ACCENT);
            for line in lines {
                self.write(line, &mut area, Face::Body, ink::TEXT);
                skip(&mut area, -3.0);
            }
        }
    }
}
