//! What each of a builder's keys does.

use std::sync::Arc;

use farhold_world::grid::{Blueprint, Edit};
use farhold_world::sim::{Build, Mooring};

use super::catalogue::{self, Catalogue};
use super::shelf::Shelf;
use super::sketch::Mirror;
use super::{Builder, Hand, Hit, Panel, turning};
use crate::input::{Action, Devices};
use crate::sight::{Sight, Vessel};
use crate::units;

impl Builder {
    /// Carries out a key press, and returns what to tell the player of it.
    pub fn press(&mut self, action: Action, sight: &Sight) -> Option<String> {
        let slot = Action::SLOTS.iter().position(|slot| *slot == action);
        match (action, &self.panel) {
            (Action::Blocks, Some(Panel::Blocks(_))) => self.panel = None,
            (_, Some(_)) => {}
            (Action::Blueprints, None) => {
                let aimed = self.aimed().and_then(|hit| sight.vessel(hit.ship));
                let shelf = Shelf::open(
                    self.folder.clone(),
                    aimed.or(sight.subject.ride()),
                    sight.means(),
                );
                self.panel = Some(Panel::Blueprints(Box::new(shelf)));
            }
            _ if sight.subject.on_foot.is_none() => {}
            (Action::Blocks, None) => self.panel = Some(Panel::Blocks(Catalogue::default())),
            _ => match slot {
                Some(slot) => self.choose(slot),
                None => return self.command(action, sight),
            },
        }
        None
    }

    /// A slot's key takes its block. Pressed again, it changes the cells of a new grid, or lets the
    /// ghost turn by itself once more.
    fn choose(&mut self, slot: usize) {
        let is_new = self.ghost.as_ref().is_some_and(|it| it.ship.is_none());
        if is_new && self.slot == slot && self.hand == Hand::Block(self.slots[slot]) {
            self.next_cell_size();
        }
        self.hold_slot(slot);
    }

    fn next_cell_size(&mut self) {
        let larger = Blueprint::CELL_SIZES_M
            .into_iter()
            .find(|size_m| *size_m > self.cell_m);
        self.cell_m = larger.unwrap_or(Blueprint::CELL_SIZES_M[0]);
    }

    fn command(&mut self, action: Action, sight: &Sight) -> Option<String> {
        let (camera, face) = self.viewpoint(sight);
        if let Some(about) = turning::axis_of(action, &camera, face) {
            let hit = self.site(sight).map(|site| site.0);
            self.turn = Some(self.turn_on(sight, hit.as_ref()).turned(about));
            return None;
        }
        match action {
            Action::PutAway => self.hold(Hand::Empty),
            Action::Mark if self.hand == Hand::Marker => self.hold(Hand::Empty),
            Action::Mark => self.hold(Hand::Marker),
            Action::CellSize if self.is_building() => self.next_cell_size(),
            Action::Anchor if self.is_building() => self.anchored ^= true,
            Action::NextColour => self.colour = catalogue::colour_after(self.colour, 1),
            Action::LastColour => self.colour = catalogue::colour_after(self.colour, -1),
            Action::Undo => self.orders.push(Build::Undo),
            Action::Redo => self.orders.push(Build::Redo),
            Action::Paste => match self.clipboard.clone() {
                Some(stamp) => self.hold(Hand::Stamp(stamp)),
                None => return Some("Nothing has been copied".to_owned()),
            },
            Action::Mirror | Action::MoveMirror if !self.is_building() => {}
            Action::Mirror if self.aimed().is_none() && self.mirror.take().is_some() => {
                return Some("Mirror off".to_owned());
            }
            Action::Mirror
            | Action::MoveMirror
            | Action::Pick
            | Action::Copy
            | Action::Cut
            | Action::Repair
            | Action::Moor => {
                return match self
                    .aimed()
                    .and_then(|it| Some((it, sight.vessel(it.ship)?)))
                {
                    Some((hit, vessel)) => self.work_on(action, &hit, vessel, sight),
                    None => Some("Look at a block first".to_owned()),
                };
            }
            _ => {}
        }
        None
    }

    fn work_on(
        &mut self,
        action: Action,
        hit: &Hit,
        vessel: Vessel,
        sight: &Sight,
    ) -> Option<String> {
        let grid = vessel.ship.hull.blueprint.as_ref()?;
        let mut order = |build: Build, news: String| {
            let verdict = sight.session.check_build(sight.subject.seen.id, &build);
            self.orders.extend(verdict.is_ok().then_some(build));
            verdict.map_or_else(|why| format!("Cannot do that: {why}"), |()| news)
        };
        let count = units::count(grid.blocks().len(), "block");
        Some(match action {
            Action::Repair => order(
                Build::Repair(hit.ship, hit.cell),
                format!("{} repaired", hit.block.kind.title()),
            ),
            Action::Moor => {
                let (mooring, news) = match vessel.ship.mooring {
                    Mooring::Free if self.anchored => (Mooring::Ground, "Anchored as a hold"),
                    Mooring::Free => (Mooring::Stocks, "On stocks until it is flown"),
                    _ => (Mooring::Free, "Let go"),
                };
                order(Build::Moor(hit.ship, mooring), news.to_owned())
            }
            Action::Cut => {
                let edit = Arc::new(Edit::clearing(grid));
                let news = order(Build::Edit(hit.ship, edit), format!("Cut {count}"));
                self.hold_ship(vessel);
                news
            }
            Action::Copy => {
                self.hold_ship(vessel);
                format!("Copied {count}")
            }
            Action::Pick => {
                let kind = hit.block.kind;
                let slot = self
                    .slots
                    .iter()
                    .position(|it| *it == kind)
                    .unwrap_or(self.slot);
                self.slots[slot] = kind;
                self.hold_slot(slot);
                self.colour = Some(hit.block.paint).filter(|paint| *paint != kind.paint());
                self.turn = Some(hit.block.orientation());
                format!("{} picked, with its colour and turn", kind.title())
            }
            _ => return self.set_mirror(action == Action::MoveMirror, hit, vessel),
        })
    }

    fn hold_ship(&mut self, vessel: Vessel) {
        if let Some(grid) = &vessel.ship.hull.blueprint {
            self.hold_copy(Arc::clone(grid));
            self.anchored = vessel.ship.mooring == Mooring::Ground;
        }
    }

    /// Moves the mirror to the point of `hit`, or else goes on to the next axis, in the grid's middle.
    fn set_mirror(&mut self, moves: bool, hit: &Hit, vessel: Vessel) -> Option<String> {
        let (grid, ship) = (vessel.grid()?, hit.ship);
        let axis = match self.mirror.filter(|it| it.ship == ship) {
            Some(mirror) => mirror.axis + usize::from(!moves),
            None => 0,
        };
        self.mirror = (axis < 3).then(|| {
            let twice = match moves {
                true => (2.0 * hit.point_m[axis] / grid.cell_m()).round() as i32,
                false => grid.bounds().min[axis] + grid.bounds().max[axis],
            };
            Mirror { ship, axis, twice }
        });
        let ways = ["left and right", "up and down", "fore and aft", "off"];
        Some(format!("Mirror {}", ways[axis]))
    }

    /// Gives an open menu this frame's pointer and keys.
    pub(super) fn work_panel(&mut self, sight: &Sight, devices: &Devices) -> Option<String> {
        let (mut panel, mut news) = (self.panel.take()?, None);
        let stays = match &mut panel {
            Panel::Blocks(catalogue) => catalogue.work(self, devices),
            Panel::Blueprints(shelf) => match shelf.work(self.pointer, devices) {
                Some(loaded) => {
                    self.hold_copy(Arc::clone(&loaded.blueprint));
                    self.anchored = loaded.is_hold;
                    let seated = sight.subject.on_foot.is_none();
                    news = seated.then(|| "Copied. Leave the seat to paste it".to_owned());
                    false
                }
                None => true,
            },
        };
        self.panel = stays.then_some(panel);
        news
    }
}
