//! Draws slots, how full each store is, and what an item is.

use farhold_world::content::{Gives, Stack};
use farhold_world::sim::Holder;
use macroquad::math::{Rect, vec2};

use super::{Easel, skip};
use crate::hud::{Align, Face, Stress, faded, ink};
use crate::pack::layout::{BUTTON_Y, POUR_Y, Part};
use crate::pack::pane::List;
use crate::pack::screen::Shelf;
use crate::units;

/// Such as `+60 food, +5 health`.
fn effects(gives: Gives) -> String {
    let all = [
        (gives.food.0, "food"),
        (gives.health.0, "health"),
        (gives.oxygen.0, "oxygen"),
        (gives.power.0, "suit power"),
    ];
    let some = all.iter().filter(|(amount, _)| *amount > 0.0);
    let parts: Vec<String> = some.map(|(by, what)| format!("+{by} {what}")).collect();
    parts.join(", ")
}

/// A mass that may be as little as one berry's.
fn light_mass(kg: f64) -> String {
    match kg < 9.95 && kg.fract() != 0.0 {
        true => format!("{kg:.1} kg"),
        false => units::mass(kg),
    }
}

impl Easel<'_> {
    pub(super) fn slot(&self, holder: Holder, stack: Option<Stack>, area: Rect) {
        let Self { sheet, pen, screen } = *self;
        let Some(stack) = stack else {
            return pen.rounded(sheet.centred(area), 6.0, faded(ink::TRACK, 0.04));
        };
        let area = sheet.tile(area, false);
        let centre = area.center() - vec2(1.0, 3.0);
        pen.item(&screen.means.content, stack.item, centre, 32.0, 1.0);
        let (count, at) = (units::tally(stack.count), area.point() + area.size());
        pen.label(
            &count,
            at - vec2(4.0, 8.0),
            Face::Small,
            Align::Right,
            ink::TEXT,
        );
        if holder == Holder::Pack && !screen.takes_goods() && screen.chosen_stack() == Some(stack) {
            pen.frame(area, ink::ACCENT);
        }
    }

    pub(super) fn store_all(&self, area: Rect) {
        let (screen, stacks) = (self.screen, self.screen.to_store());
        let is_fuel = |it: &Stack| (screen.means.content.item(it.item)).is_some_and(|it| it.fuel);
        let ammo = screen.shown_beside().and_then(|it| it.ammo);
        let loading = ammo.map(|it| format!("Load all: {}", screen.means.content.title(&it)));
        let (text, ready) = match screen.shown_beside().and_then(|it| it.fuel_kg) {
            Some(_) => ("Pour in all fuel", stacks.iter().any(is_fuel)),
            None if loading.is_some() => {
                (loading.as_deref().unwrap_or_default(), !stacks.is_empty())
            }
            None if stacks.len() < screen.pack.store.goods().iter().count() => {
                ("Store all but supplies", true)
            }
            None => ("Store all", !stacks.is_empty()),
        };
        self.sheet.button(area, text, Stress::ready_if(ready));
    }

    /// The headings of the stores, and under the pack the item that is pointed at or chosen.
    pub(super) fn goods(&self) {
        let screen = self.screen;
        let foot = screen.to_pour().map_or(BUTTON_Y, |_| POUR_Y);
        let mut below = self.column(0, 0.0, foot - 4.0);
        for pane in screen.panes() {
            let area = self.sheet.centred(pane.area());
            match (pane.list, screen.shown_beside()) {
                (List::Pack, _) => {
                    self.heading(&screen.pack, area);
                    let height = area.bottom() + 12.0 - below.y;
                    skip(&mut below, height);
                }
                (List::Beside, Some(shelf)) => self.heading(shelf, area),
                _ => {}
            }
        }
        let pointed = match screen.pointed {
            Some(Part::Slot(_, stack)) => stack,
            _ => None,
        };
        match pointed.or(screen.chosen_stack().filter(|_| !screen.takes_goods())) {
            Some(stack) => self.describe(stack, below),
            None if screen.pack.stacks.is_empty() => {
                let text = "Your pack is empty. What you pick, drill and make goes here.";
                self.write(text, &mut below, Face::Body, ink::DIM);
            }
            None => {}
        }
    }

    /// A store's name, and its mass against its limit, over its `slots`.
    fn heading(&self, shelf: &Shelf, slots: Rect) {
        let (pen, y) = (self.pen, slots.y - 24.0);
        let name = match shelf.fuel_kg {
            Some(_) => "THE SHIP'S TANKS".to_owned(),
            None if shelf.station.is_some() && shelf.holder != Holder::Pack => "INSIDE".to_owned(),
            None => shelf.title.to_uppercase(),
        };
        pen.text(
            &name,
            vec2(slots.x, y),
            Face::Small,
            Align::Left,
            ink::ACCENT,
        );
        let (kg, most_kg) = (shelf.fuel_kg.unwrap_or(shelf.store.kg()), shelf.limit.kg);
        let mut text = light_mass(kg);
        if most_kg > 0.0 {
            text = format!("{text} of {}", units::mass(most_kg));
            let is_tight = kg > 0.9 * most_kg && shelf.fuel_kg.is_none();
            let colour = if is_tight { ink::AMBER } else { ink::ACCENT };
            pen.bar(
                Rect::new(slots.x, y + 11.0, slots.w, 5.0),
                kg / most_kg,
                colour,
            );
        }
        let at = vec2(slots.right(), y);
        pen.text(&text, at, Face::Small, Align::Right, ink::TEXT);
    }

    fn describe(&self, stack: Stack, mut area: Rect) {
        let (pen, means) = (self.pen, &self.screen.means);
        let (content, corner) = (&means.content, area.point());
        pen.item(content, stack.item, corner + 22.0, 42.0, 1.0);
        let (title, width) = (content.title(&stack.item), area.w - 56.0);
        pen.line(
            title,
            corner + vec2(56.0, 12.0),
            width,
            Face::Large,
            ink::TEXT,
        );
        let masses = format!(
            "{} each, {} for {}",
            light_mass(content.kg(Stack { count: 1, ..stack })),
            light_mass(content.kg(stack)),
            stack.count
        );
        pen.line(
            &masses,
            corner + vec2(56.0, 34.0),
            width,
            Face::Small,
            ink::DIM,
        );
        skip(&mut area, 52.0);
        let Some(item) = content.item(stack.item) else {
            let text = "From a mod that is no longer there. It is kept for when that is back.";
            return self.write(text, &mut area, Face::Body, ink::AMBER);
        };
        if let Some(gives) = item.gives {
            self.write(&effects(gives), &mut area, Face::Body, ink::GOOD);
        }
        self.write(&item.about, &mut area, Face::Body, ink::TEXT);
        self.write(&means.source(stack.item), &mut area, Face::Small, ink::DIM);
    }
}
