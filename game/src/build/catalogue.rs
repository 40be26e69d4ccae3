//! The block menu: where its parts lie, and what the pointer does to them. Positions are in points
//! from the middle of the window.

use farhold_world::grid::{Block, Group, Kind, Orientation, Paint};
use macroquad::input::MouseButton;
use macroquad::math::{Rect, Vec2};

use super::Builder;
use crate::hud::PANEL_AREA as AREA;
use crate::input::{Action, Devices};

const COLUMNS: usize = 7;
const ROWS: usize = 5;

/// The first is each kind's own colour.
pub const PALETTE: [Option<Paint>; 16] = {
    const fn paint(rgb: u32) -> Option<Paint> {
        Some(Paint([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8]))
    }
    [
        None,
        paint(0xf2f3f0),
        paint(0x8b929b),
        paint(0x4a505a),
        paint(0x22252b),
        paint(0xc8352b),
        paint(0xe8641c),
        paint(0xe8b02c),
        paint(0xc9b48a),
        paint(0x6b4a32),
        paint(0x5d6b3a),
        paint(0x3d9c55),
        paint(0x2aa6a6),
        paint(0x3f8fdc),
        paint(0x24407e),
        paint(0x7d4fb5),
    ]
};

/// The colour `by` places on from `colour` in the palette.
pub fn colour_after(colour: Option<Paint>, by: isize) -> Option<Paint> {
    let place = PALETTE.iter().position(|it| *it == colour).unwrap_or(0);
    PALETTE[(place as isize + by).rem_euclid(PALETTE.len() as isize) as usize]
}

/// Something in the menu that can be clicked.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// A group, or all of them.
    Tab(Option<Group>),
    Tile(Kind),
    Slot(usize),
    Swatch(Option<Paint>),
}

#[derive(Default)]
pub struct Catalogue {
    pub tab: Option<Group>,
    first_row: usize,
    /// The kind that was last pointed at.
    pub shown: Option<Kind>,
    /// The kind that is being dragged to the toolbar.
    pub carried: Option<Kind>,
}

/// The kinds of a group, with like ones together and the smallest first.
fn kinds_of(tab: Option<Group>) -> Vec<Kind> {
    let is_in = |kind: &Kind| tab.is_none_or(|group| kind.group() == group);
    let mut kinds: Vec<Kind> = Kind::all().filter(is_in).collect();
    let cells = |kind: Kind| {
        Block::new(kind, [0; 3], Orientation::default(), 0.5)
            .cells
            .count()
    };
    kinds.sort_by_key(|it| (it.group(), it.finish() as u8, it.shape() as u8, cells(*it)));
    kinds
}

impl Catalogue {
    pub fn parts(&self) -> Vec<(Part, Rect)> {
        let mut groups: Vec<Option<Group>> = Kind::all().map(|it| Some(it.group())).collect();
        groups.push(None);
        groups.sort();
        groups.dedup();
        let at = |x: f32, y: f32, w: f32, h: f32| Rect::new(AREA.x + x, AREA.y + y, w, h);
        let tabs = (groups.into_iter().zip(0_u8..)).map(|(tab, row)| {
            (
                Part::Tab(tab),
                at(16.0, 56.0 + 30.0 * f32::from(row), 136.0, 27.0),
            )
        });
        let kinds = kinds_of(self.tab)
            .into_iter()
            .skip(self.first_row * COLUMNS);
        let tiles = kinds.take(ROWS * COLUMNS).enumerate().map(|(index, kind)| {
            let [column, row] = [index % COLUMNS, index / COLUMNS].map(|it| it as f32);
            (
                Part::Tile(kind),
                at(164.0 + 90.0 * column, 56.0 + 92.0 * row, 86.0, 88.0),
            )
        });
        let slots = (0..9).map(|it| {
            (
                Part::Slot(it),
                at(198.0 + 63.0 * it as f32, 524.0, 58.0, 58.0),
            )
        });
        let swatches = PALETTE.into_iter().enumerate().map(|(index, paint)| {
            let [column, row] = [index % 4, index / 4].map(|it| it as f32);
            (
                Part::Swatch(paint),
                at(16.0 + 35.0 * column, 388.0 + 32.0 * row, 31.0, 28.0),
            )
        });
        tabs.chain(tiles).chain(slots).chain(swatches).collect()
    }

    /// How many kinds are out of sight below.
    pub fn more(&self) -> usize {
        (kinds_of(self.tab).len()).saturating_sub((self.first_row + ROWS) * COLUMNS)
    }

    pub fn part_at(&self, pointer: Option<Vec2>) -> Option<Part> {
        let mut parts = self.parts().into_iter();
        Some(
            parts
                .find(|(_, area)| pointer.is_some_and(|at| area.contains(at)))?
                .0,
        )
    }

    /// Takes a frame's pointer and keys, and says whether it stays open.
    pub fn work(&mut self, builder: &mut Builder, devices: &Devices) -> bool {
        if devices.notches < 0.0 && self.more() > 0 {
            self.first_row += 1;
        } else if devices.notches > 0.0 {
            self.first_row = self.first_row.saturating_sub(1);
        }
        let part = self.part_at(builder.pointer);
        let pointed = match part {
            Some(Part::Tile(kind)) => Some(kind),
            Some(Part::Slot(slot)) => Some(builder.slots[slot]),
            _ => None,
        };
        self.shown = self.carried.or(pointed).or(self.shown);
        let mut fill = |slot: usize, kind: Option<Kind>| {
            builder.slots[slot] = kind.unwrap_or(builder.slots[slot]);
            builder.hold_slot(slot);
        };
        for slot in (0..9).filter(|&slot| devices.pressed.contains(&Action::SLOTS[slot])) {
            fill(slot, pointed);
        }
        if let Some((MouseButton::Left, _)) = devices.drag {
            self.carried = self.carried.or(pointed);
        } else if let (Some(kind), Some(Part::Slot(slot))) = (self.carried.take(), part) {
            fill(slot, Some(kind));
        }
        match part.filter(|_| devices.click_px.is_some()) {
            Some(Part::Tab(tab)) => (self.tab, self.first_row) = (tab, 0),
            Some(Part::Swatch(paint)) => builder.colour = paint,
            Some(Part::Slot(slot)) => builder.hold_slot(slot),
            Some(Part::Tile(kind)) => {
                let known = builder.slots.iter().position(|it| *it == kind);
                let slot = known.unwrap_or(builder.slot);
                builder.slots[slot] = kind;
                builder.hold_slot(slot);
                return false;
            }
            None => {}
        }
        true
    }
}
