//! The builder's part of the HUD, and its two menus.

mod blocks;
mod blueprints;
mod guide;
mod marks;
mod outlook;
mod toolbar;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use farhold_world::grid::Kind;
use macroquad::math::vec2;
use macroquad::texture::Texture2D;

use super::Sheet;
use crate::build::Panel;
use crate::build::picture::Picture;
use crate::hud::{Align, Face, ink};
use crate::input::Action;
use crate::stage::building::sample;
pub use guide::{advice, keys};
pub use marks::aimed;

const ICON_PX: usize = 80;

/// The pictures of blocks and blueprints, each put on the graphics card when it is first shown.
#[derive(Default)]
pub struct Album {
    icons: RefCell<BTreeMap<Kind, Texture2D>>,
    plates: RefCell<Vec<(Weak<Picture>, Texture2D)>>,
}

fn upload(picture: &Picture) -> Texture2D {
    Texture2D::from_rgba8(
        picture.side_px as u16,
        picture.side_px as u16,
        &picture.rgba,
    )
}

impl Album {
    pub fn icon(&self, kind: Kind) -> Texture2D {
        // A device is shown at its own proportions, which the smallest cells keep.
        let make = || {
            upload(&Picture::of(
                &sample(kind, if kind.is_device() { 0.5 } else { 1.0 }),
                ICON_PX,
            ))
        };
        self.icons
            .borrow_mut()
            .entry(kind)
            .or_insert_with(make)
            .clone()
    }

    fn plate(&self, picture: &Arc<Picture>) -> Texture2D {
        let mut plates = self.plates.borrow_mut();
        plates.retain(|plate| plate.0.strong_count() > 0);
        if let Some(plate) = plates
            .iter()
            .find(|it| it.0.as_ptr() == Arc::as_ptr(picture))
        {
            return plate.1.clone();
        }
        let texture = upload(picture);
        plates.push((Arc::downgrade(picture), texture.clone()));
        texture
    }
}

/// What is shown while there is something in hand.
pub fn draw(sheet: &Sheet) {
    marks::draw(sheet);
    toolbar::draw(sheet);
    if let Some(outlook) = &sheet.game.builder.outlook {
        outlook::draw(sheet, outlook);
    }
}

/// Draws the menu that is open.
pub fn panel(sheet: &Sheet) {
    let Sheet { pen, keys, .. } = *sheet;
    let Some(panel) = &sheet.game.builder.panel else {
        return;
    };
    let area = sheet.backdrop();
    let title = match panel {
        Panel::Blocks(catalogue) => {
            blocks::draw(sheet, catalogue);
            "Blocks"
        }
        Panel::Blueprints(shelf) => {
            blueprints::draw(sheet, shelf);
            "Blueprints"
        }
    };
    pen.text(
        title,
        area.point() + vec2(16.0, 28.0),
        Face::Figure,
        Align::Left,
        ink::TEXT,
    );
    let (close, at) = (
        keys.cap(Action::Menu) + " Close",
        vec2(area.right() - 16.0, area.y + 28.0),
    );
    pen.text(&close, at, Face::Small, Align::Right, ink::DIM);
}
