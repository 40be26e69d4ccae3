//! The crosshair of a tool, and the card under it that says what it is on.

use std::f32::consts::{FRAC_PI_2, TAU};

use farhold_world::grid::Block;
use farhold_world::sim::{Aimed, Deposit, EntityId, Tool, Work};
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::{legible, markers};
use crate::hud::{Align, Face, ink};
use crate::input::Action;
use crate::overlay::Sheet;
use crate::sight::Vessel;
use crate::tools::kind_of;
use crate::units;

const RING: f32 = 18.0;

/// What is said of one thing.
struct Card {
    title: String,
    /// How full its bar is, and in what colour.
    bar: (f64, Color),
    /// What to do to it, or why that cannot be done.
    line: Result<String, String>,
}

pub fn draw(sheet: &Sheet) {
    let Sheet { pen, lens, .. } = *sheet;
    let (hands, held) = (&sheet.subject.view.hands, sheet.game.tools.held());
    if held.is_some() {
        let aimed = hands.aimed.as_ref();
        let colour = match aimed {
            Some(it) if it.refusal.is_some() => ink::AMBER,
            Some(_) => ink::GOOD,
            None => ink::TEXT,
        };
        for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let arm = [4.0, 13.0].map(|out| lens.centre + way * out);
            pen.stroke(&arm, false, 5.0, ink::SHADOW);
            pen.stroke(&arm, false, 2.6, colour);
        }
        if let Some(aimed) = aimed {
            pen.ring(lens.centre, RING, Color { a: 0.45, ..colour });
            let turn_rad = |step: u8| TAU * aimed.progress as f32 * f32::from(step) / 32.0;
            let arc = (0..=32).map(|step| Vec2::from_angle(turn_rad(step) - FRAC_PI_2));
            let arc: Vec<Vec2> = arc.map(|way| lens.centre + way * RING).collect();
            pen.stroke(&arc, false, 4.0, colour);
        }
    }
    let aimed = (hands.aimed.as_ref()).filter(|_| !sheet.game.builder.is_building());
    let plant = || {
        let (plant, refusal) = hands.plant.as_ref()?;
        let line = format!("{} Pick", sheet.keys.cap(Action::Board));
        deposit_card(sheet, plant, refusal.clone().map_or(Ok(line), Err))
    };
    let worked = aimed.and_then(|aimed| card_of(sheet, aimed, held));
    if aimed.is_none() && hands.wield.trigger {
        let text = match held {
            Some(Tool::Drill) => "No ore in reach. Walk up to an outcrop, and aim at it",
            _ => "No block in reach. Walk up to one, and aim at it",
        };
        return pen.banner(text, lens.centre + Vec2::Y * 96.0, Face::Body, ink::AMBER);
    }
    match held {
        Some(_) => worked.or_else(plant),
        None => plant().or(worked),
    }
    .inspect(|card| card.draw(sheet));
}

fn card_of(sheet: &Sheet, aimed: &Aimed, held: Option<Tool>) -> Option<Card> {
    let hold = |deed: &str| match &aimed.refusal {
        Some(why) => Err(why.clone()),
        None => Ok(format!("Hold {} {deed}", sheet.keys.cap(Action::Put))),
    };
    match aimed.work {
        Work::Ore { deposit, .. } if held.is_none() => {
            let line = format!("{} Take out the drill", sheet.keys.cap(Action::Drill));
            deposit_card(sheet, &deposit, Ok(line))
        }
        Work::Ore { deposit, .. } => deposit_card(sheet, &deposit, hold("to drill")),
        Work::Block { ship, block } => block_card(sheet, ship, &block, held?, hold),
        _ => None,
    }
}

fn deposit_card(sheet: &Sheet, deposit: &Deposit, line: Result<String, String>) -> Option<Card> {
    let (kind, colour) = kind_of(sheet.game.session().content(), deposit.id)?;
    let left = sheet.subject.view.taken.left(deposit);
    let item = sheet.game.session().content().title(&kind.yields);
    Some(Card {
        title: format!("{item}: {left} left"),
        bar: (f64::from(left) / f64::from(deposit.units), legible(colour)),
        line,
    })
}

fn block_card(
    sheet: &Sheet,
    ship: EntityId,
    block: &Block,
    tool: Tool,
    hold: impl Fn(&str) -> Result<String, String>,
) -> Option<Card> {
    let (view, content) = (sheet.subject.view, sheet.game.session().content());
    let vessel = Vessel::of(view.get(ship)?)?;
    let harm = f64::from(vessel.ship.harm.of(block));
    let colour = markers::state_colour(vessel, block);
    markers::outline(sheet, vessel, block, colour);
    let goods = view.hands.aimed.as_ref().map(|it| &it.goods);
    let goods = goods.filter(|it| !it.is_empty());
    let with = |word: &str| {
        goods.map_or_else(String::new, |it| {
            format!(" {word} {}", units::goods(content, it))
        })
    };
    Some(Card {
        title: match harm > 0.0 {
            true => format!(
                "{}: {:.0}% harmed",
                block.kind.title(),
                (100.0 * harm).ceil()
            ),
            false => block.kind.title().to_owned(),
        },
        bar: (1.0 - harm, colour),
        line: match tool {
            Tool::Welder if harm == 0.0 => Ok("It needs no repair".to_owned()),
            Tool::Welder => hold(&format!("to repair it{}", with("with"))),
            _ => hold(&format!("to take it apart{}", with("for"))),
        },
    })
}

impl Card {
    fn draw(&self, sheet: &Sheet) {
        let pen = sheet.pen;
        let (line, colour) = match &self.line {
            Ok(line) => (line.clone(), ink::DIM),
            Err(why) => (units::sentence(why), ink::AMBER),
        };
        let widest = pen
            .width(&self.title, Face::Body)
            .max(pen.width(&line, Face::Small));
        let (width, top) = (widest.max(130.0), sheet.lens.centre + vec2(0.0, 80.0));
        pen.panel(Rect::new(
            top.x - width / 2.0 - 14.0,
            top.y,
            width + 28.0,
            66.0,
        ));
        pen.text(
            &self.title,
            top + Vec2::Y * 16.0,
            Face::Body,
            Align::Centre,
            ink::TEXT,
        );
        let bar = Rect::new(top.x - width / 2.0, top.y + 29.0, width, 5.0);
        pen.bar(bar, self.bar.0, self.bar.1);
        pen.text(
            &line,
            top + Vec2::Y * 50.0,
            Face::Small,
            Align::Centre,
            colour,
        );
    }
}
