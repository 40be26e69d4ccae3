//! Building by mouse and keyboard: what the builder holds, and the orders that come of it.

mod aim;
pub mod catalogue;
mod commands;
mod founding;
pub mod ghost;
mod kept;
pub mod library;
pub mod picture;
pub mod shelf;
pub mod sketch;
pub mod stamp;
mod stroke;
#[cfg(test)]
mod tests;
mod turning;

use std::path::PathBuf;
use std::sync::Arc;

use farhold_world::grid::{Blueprint, Kind, Orientation, Paint};
use farhold_world::sim::Build;
use macroquad::math::Vec2;
use nalgebra::Vector3;

use crate::input::{Action, Devices};
use crate::sight::{Clearance, Sight};
use crate::units;
pub use aim::{Aim, Hit, Ray};
use catalogue::Catalogue;
use ghost::{Ghost, Outlook};
pub use kept::Toolbar;
use shelf::Shelf;
use sketch::{Mirror, Sketch};
use stamp::Stamp;
use stroke::Stroke;

/// The toolbar of a new game, which is enough for a first ship.
const FIRST_SLOTS: [&str; 9] = [
    "armour",
    "slope",
    "cockpit",
    "thruster",
    "thruster_small",
    "tank",
    "reaction_wheel",
    "battery",
    "landing_gear",
];
/// How far a notch of the wheel moves a new grid's ghost.
const NOTCH_M: f64 = 0.5;

#[derive(Clone, PartialEq)]
pub enum Hand {
    Empty,
    Block(Kind),
    Stamp(Arc<Stamp>),
    /// Marks a box to copy.
    Marker,
}

/// A menu, which has the pointer and the keys while it is open.
pub enum Panel {
    Blocks(Catalogue),
    Blueprints(Box<Shelf>),
}

pub struct Builder {
    /// Where blueprints are kept.
    pub folder: Option<PathBuf>,
    /// Where the pointer is, in the HUD's points from the middle of the window.
    pub pointer: Option<Vec2>,
    /// What the world is to do on the next tick.
    pub orders: Vec<Build>,
    pub hand: Hand,
    pub slots: [Kind; 9],
    pub slot: usize,
    /// With none, each block has its kind's own.
    pub colour: Option<Paint>,
    /// How the builder has turned the ghost. With none, it turns to suit each face.
    turn: Option<Orientation>,
    /// This and the next three are for a new grid.
    pub cell_m: f64,
    pub anchored: bool,
    /// Whether what was in hand on the last frame is usually part of a hold.
    suits_hold: bool,
    wheel_m: f64,
    pub mirror: Option<Mirror>,
    pub clipboard: Option<Arc<Stamp>>,
    clearance: Clearance,
    pub aim: Aim,
    pub stroke: Option<Stroke>,
    pub ghost: Option<Ghost>,
    pub outlook: Option<Outlook>,
    pub panel: Option<Panel>,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            folder: None,
            pointer: None,
            orders: Vec::new(),
            hand: Hand::Empty,
            slots: FIRST_SLOTS.map(|name| Kind::named(name).expect("the toolbar's kinds exist")),
            slot: 0,
            colour: None,
            turn: None,
            cell_m: 1.0,
            anchored: false,
            suits_hold: false,
            wheel_m: 0.0,
            mirror: None,
            clipboard: None,
            clearance: Clearance::default(),
            aim: Aim::Air,
            stroke: None,
            ghost: None,
            outlook: None,
            panel: None,
        }
    }
}

impl Builder {
    pub fn is_building(&self) -> bool {
        self.hand != Hand::Empty
    }

    pub fn has_panel(&self) -> bool {
        self.panel.is_some()
    }

    /// Whether the wheel moves the ghost or a menu, and not the camera.
    pub fn takes_wheel(&self) -> bool {
        self.has_panel() || self.ghost.as_ref().is_some_and(|it| it.ship.is_none())
    }

    /// The block that the builder looks at.
    pub fn aimed(&self) -> Option<Hit> {
        self.aim.hit()
    }

    /// Closes a menu or drops a stroke, and says whether there was one.
    pub fn back_out(&mut self) -> bool {
        self.panel.take().is_some() || self.stroke.take().is_some()
    }

    fn hold(&mut self, hand: Hand) {
        (self.hand, self.turn, self.stroke, self.wheel_m) = (hand, None, None, 0.0);
    }

    fn hold_slot(&mut self, slot: usize) {
        self.slot = slot;
        self.hold(Hand::Block(self.slots[slot]));
    }

    fn hold_copy(&mut self, blueprint: Arc<Blueprint>) {
        let stamp = Stamp::new(blueprint);
        self.clipboard = Some(Arc::clone(&stamp));
        self.hold(Hand::Stamp(stamp));
    }

    /// Plays a frame that took `seconds`, and returns what to tell the player.
    pub fn update(&mut self, sight: &Sight, devices: &Devices, seconds: f64) -> Option<String> {
        let news = self.work_panel(sight, devices);
        if sight.subject.on_foot.is_none() {
            self.hold(Hand::Empty);
            (self.aim, self.ghost, self.outlook) = (Aim::Air, None, None);
            return news;
        }
        let ray = Ray::of(&sight.camera, sight.subject);
        let ground = (self.hand != Hand::Empty).then_some(&mut self.clearance);
        self.aim = Aim::take(&ray, sight.subject, ground);
        self.mirror.take_if(|it| sight.vessel(it.ship).is_none());
        self.stroke
            .take_if(|it| sight.vessel(it.start.ship).is_none() || devices.lost_focus);
        if self.has_panel() || !self.is_building() {
            self.stroke = None;
            self.haunt(sight, &ray);
            return news;
        }
        if self.takes_wheel() {
            self.wheel_m = (self.wheel_m + NOTCH_M * f64::from(devices.notches)).clamp(-4.0, 30.0);
        }
        let clicked = (devices.pressed.iter().copied())
            .find(|action| matches!(action, Action::Put | Action::Remove | Action::Paint));
        let (mut news, mut at_once) = (news, false);
        match (self.stroke, clicked) {
            // Another button drops a stroke.
            (Some(stroke), Some(other)) if other != stroke.action => self.stroke = None,
            (Some(stroke), _) => {
                // The corners of a box may also be given by two clicks.
                let waits = self.hand == Hand::Marker && stroke.action == Action::Put;
                let dragged = stroke.is_down && stroke.steps != [0; 3];
                let released = !devices.holds(stroke.action) && (!waits || dragged);
                match released || clicked.is_some() {
                    true => news = self.commit(sight),
                    false => self.drag(sight, &ray, devices, seconds),
                }
            }
            (None, Some(action)) => match (self.aim.hit(), &self.hand) {
                (None, _) | (_, Hand::Stamp(_)) if action == Action::Put => at_once = true,
                (hit, _) => self.stroke = hit.map(|hit| Stroke::new(action, hit)),
            },
            (None, None) => {}
        }
        self.haunt(sight, &ray);
        if at_once { self.commit(sight) } else { news }
    }

    fn drag(&mut self, sight: &Sight, ray: &Ray, devices: &Devices, seconds: f64) {
        let (Some(stroke), Some(ghost)) = (&mut self.stroke, &self.ghost) else {
            return;
        };
        let sides = match ghost.sketch {
            Sketch::Blocks(block, _) => block.cells.sides(),
            Sketch::Mark(_) => {
                if let Some(hit) = self.aim.hit().filter(|hit| hit.ship == stroke.start.ship) {
                    stroke.steps = [0, 1, 2].map(|at| hit.cell[at] - stroke.start.cell[at]);
                }
                stroke.is_down &= devices.holds(stroke.action);
                return;
            }
            _ => [1; 3],
        };
        if let Some(vessel) = sight.vessel(stroke.start.ship) {
            let own = ray.within(&vessel.seen.motion.pose());
            let stride_m = Vector3::from(sides).cast() * ghost.cell_m;
            stroke.follow(&own, stride_m, devices.holds(Action::Sprint), seconds);
        }
    }

    /// Does what the ghost shows.
    fn commit(&mut self, sight: &Sight) -> Option<String> {
        self.stroke = None;
        let ghost = self.ghost.as_ref()?;
        if let Sketch::Mark(cells) = ghost.sketch {
            let grid = sight.vessel(ghost.ship?)?.grid()?;
            let blocks = sketch::blocks_in(grid, cells, None);
            let copy = Blueprint::new("Copy", grid.cell_m(), blocks).ok()?;
            let news = format!("Copied {}", units::count(copy.blocks().len(), "block"));
            self.hold_copy(copy.into());
            return Some(news);
        }
        if let Some(why) = &ghost.refusal {
            return Some(format!("Cannot do that: {why}"));
        }
        self.orders
            .extend((ghost.count() > 0).then(|| ghost.build.clone()));
        // A whole ship is wanted once, and is still there to paste.
        if ghost.ship.is_none() && matches!(self.hand, Hand::Stamp(_)) {
            self.hold(Hand::Empty);
            self.anchored = false;
        }
        None
    }
}
