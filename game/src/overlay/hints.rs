//! The list of keys in the lower left corner, and which of them it leaves out.

use macroquad::math::{Rect, Vec2, vec2};

use super::Sheet;
use crate::hud::{Align, Face, MARGIN, Pen, ink};
use crate::input::{Action, cap};
use crate::settings::Hints;

const ROW: f32 = 22.0;
/// The most keys that are taught at once.
const NEW_MAX: usize = 5;

/// A key or several, and what they do.
#[derive(Clone)]
pub struct Hint {
    pub caps: String,
    pub meaning: String,
    pub actions: Vec<Action>,
}

impl Sheet<'_> {
    pub fn hint(&self, actions: &[Action], meaning: impl Into<String>) -> Hint {
        Hint {
            caps: self.keys.caps(actions),
            meaning: meaning.into(),
            actions: actions.to_vec(),
        }
    }
}

/// Those of the `hints` for play that are worth their room now, which are the first that are news.
pub fn needed(sheet: &Sheet, mut hints: Vec<Hint>) -> Vec<Hint> {
    let (game, practice) = (sheet.game, &sheet.game.practice);
    hints.retain(|hint| hint.actions.iter().all(|it| sheet.keys.is_at_hand(*it)));
    match sheet.hints {
        Hints::None => return Vec::new(),
        Hints::New if game.watching => {}
        // A builder has many keys and needs any at any time, so each stays until it is learnt.
        Hints::New if game.builder.is_building() => hints.retain(|hint| {
            hint.actions == [Action::PutAway] || !hint.actions.iter().all(|it| practice.knows(*it))
        }),
        Hints::New => {
            hints.retain(|hint| {
                practice.is_fresh() && !hint.actions.iter().any(|it| practice.knows(*it))
            });
            hints.truncate(NEW_MAX);
        }
        Hints::All => {}
    }
    hints.push(sheet.hint(&[Action::Help], "All keys"));
    hints
}

pub fn key_list(sheet: &Sheet, hints: &[Hint]) {
    let pen = sheet.pen;
    if hints.is_empty() {
        return;
    }
    let widest = |part: fn(&Hint) -> &String| {
        hints
            .iter()
            .map(|hint| pen.width(part(hint), Face::Small))
            .fold(0.0, f32::max)
    };
    let (keys, meanings) = (widest(|hint| &hint.caps), widest(|hint| &hint.meaning));
    let height = ROW * hints.len() as f32 + 14.0;
    let area = Rect::new(
        MARGIN,
        pen.size.y - MARGIN - height,
        keys + meanings + 30.0,
        height,
    );
    pen.panel(area);
    for (index, hint) in hints.iter().enumerate() {
        let at = vec2(
            area.x + 9.0 + keys,
            area.y + 7.0 + ROW * (index as f32 + 0.5),
        );
        pen.text(&hint.caps, at, Face::Small, Align::Right, ink::DIM);
        pen.text(
            &hint.meaning,
            at + vec2(8.0, 0.0),
            Face::Small,
            Align::Left,
            ink::TEXT,
        );
    }
}

/// The pointer that a pad moves over a panel or the map, and the buttons that work it.
pub fn pad_pointer(pen: &Pen, at_px: Option<Vec2>) {
    let buttons = [
        ("LS", "Point"),
        ("A", "Click"),
        ("X", "Right click"),
        ("RS", "Scroll"),
        ("B", "Close"),
    ];
    let text = buttons
        .map(|(name, meaning)| format!("{} {meaning}", cap(name)))
        .join("     ");
    pen.banner(
        &text,
        vec2(pen.size.x / 2.0, pen.size.y - 22.0),
        Face::Small,
        ink::TEXT,
    );
    if let Some(tip) = at_px.map(|it| pen.point_at(it)) {
        let corners = [tip, tip + vec2(15.0, 14.0), tip + vec2(1.0, 21.0)];
        pen.stroke(&corners, true, 3.0, ink::PANEL);
        pen.fill(&corners, ink::TEXT);
    }
}
