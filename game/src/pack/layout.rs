//! Where the parts of the pack screen lie. The pointer and the pen both go by this, so what is seen
//! is what is clicked. Positions are in points from the middle of the window.

use farhold_world::content::{Key, Stack};
use farhold_world::sim::Holder;
use macroquad::math::{Rect, Vec2, vec2};

use super::pane::{List, Pane};
use super::screen::{Page, Screen};
use crate::hud::PANEL_AREA;

/// The left edge and the width of each of the three columns.
pub const COLUMNS: [(f32, f32); 3] = [(16.0, 308.0), (344.0, 400.0), (764.0, 256.0)];
/// The heights of the columns' captions, of their lists and of the buttons under them.
pub const CAPTION_Y: f32 = 68.0;
pub const LIST_Y: f32 = 92.0;
pub const BUTTON_Y: f32 = 530.0;
/// The button that pours fuel lies over the others.
pub const POUR_Y: f32 = BUTTON_Y - 38.0;
/// The tiers in a row of the research page.
pub const TIERS: usize = 5;

const SLOT: Vec2 = Vec2::splat(52.0);

/// Something on the screen that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Tab(Page),
    Close,
    /// A slot of the pack or of the holder beside it, and what is in it.
    Slot(Holder, Option<Stack>),
    Use(Key),
    Drop(Stack),
    /// Pours this fuel into the tank that is in reach.
    Pour(Stack),
    StoreAll,
    TakeAll,
    /// What the block does by itself when it is worked, such as stowing a crate.
    Operate,
    /// The next store of the ship that the player sits in.
    NextStore,
    Recipe(Key),
    /// So many batches of a recipe, or as many as can be paid for.
    Make(Key, Option<u32>),
    /// The job with this place in the queue.
    Job(usize),
    Cancel(usize),
    Tier(Key),
    Study(Key),
    /// The objective with this place in the chain.
    Objective(usize),
}

/// A place given from the screen's upper left corner.
pub fn at(x: f32, y: f32) -> Vec2 {
    PANEL_AREA.point() + vec2(x, y)
}

fn area(x: f32, y: f32, w: f32, h: f32) -> Rect {
    Rect::new(x, y, w, h).offset(PANEL_AREA.point())
}

/// `parts` side by side, as buttons that share the foot of a column.
fn buttons(column: usize, parts: Vec<Part>) -> impl Iterator<Item = (Part, Rect)> {
    let (left, width) = COLUMNS[column];
    let pitch = (width + 4.0) / parts.len() as f32;
    let place = move |index: usize| area(left + pitch * index as f32, BUTTON_Y, pitch - 4.0, 34.0);
    (parts.into_iter().enumerate()).map(move |(index, part)| (part, place(index)))
}

impl Screen {
    pub fn panes(&self) -> Vec<Pane> {
        let pane =
            |list: List, column: usize, y: f32, pitch: Vec2, [columns, rows, count]: [usize; 3]| {
                Pane {
                    list,
                    corner: at(COLUMNS[column].0, y),
                    pitch,
                    columns,
                    rows,
                    count,
                    scrolled: self.scrolled.get(&list).copied().unwrap_or(0),
                }
            };
        let jobs = self.station().map_or(0, |(_, it)| it.store.queue().len());
        let queue =
            |y: f32, rows: usize| pane(List::Queue, 2, y, vec2(260.0, 42.0), [1, rows, jobs]);
        match self.page {
            Page::Objectives => {
                let size = [1, 10, self.objectives.len()];
                return vec![pane(List::Objectives, 0, 64.0, vec2(1_004.0, 50.0), size)];
            }
            Page::Research => {
                let size = [TIERS, 9, self.tiers.len()];
                let ladders = pane(List::Ladders, 0, 58.0, vec2(146.4, 49.0), size);
                return vec![ladders, queue(BUTTON_Y - 48.0, 1)];
            }
            Page::Pack | Page::Beside => {}
        }
        let slots = self.pack.slots();
        let rows = slots.div_ceil(6).clamp(1, 5);
        let mut panes = vec![pane(List::Pack, 0, LIST_Y, SLOT, [6, rows, slots])];
        let beside = self.shown_beside().map(|it| it.slots());
        if !self.recipes.is_empty() {
            let size = [1, 6, self.recipes.len()];
            panes.push(pane(List::Recipes, 1, LIST_Y, vec2(404.0, 52.0), size));
        }
        match (beside, self.station()) {
            (None, _) => panes.push(queue(LIST_Y, 11)),
            (Some(slots), None) => panes.push(pane(List::Beside, 1, LIST_Y, SLOT, [13, 8, slots])),
            (Some(slots), Some(_)) => panes.extend([
                queue(LIST_Y + 26.0, 5),
                match self.recipes.is_empty() {
                    true => pane(List::Beside, 1, LIST_Y, SLOT, [7, 8, slots]),
                    false => pane(List::Beside, 2, 368.0, SLOT, [5, 3, slots]),
                },
            ]),
        }
        panes
    }

    /// Every part, with those that lie on another after it.
    pub fn parts(&self) -> Vec<(Part, Rect)> {
        let pages = [
            self.beside.as_ref().map(|_| Page::Beside),
            Some(Page::Pack),
            Some(Page::Research),
            (!self.objectives.is_empty()).then_some(Page::Objectives),
        ];
        let (mut parts, mut x) = (vec![(Part::Close, area(934.0, 12.0, 90.0, 34.0))], 16.0);
        for page in pages.into_iter().flatten() {
            let width = if page == Page::Beside { 200.0 } else { 110.0 };
            parts.push((Part::Tab(page), area(x, 12.0, width, 34.0)));
            x += width + 4.0;
        }
        for pane in self.panes() {
            for (index, cell) in pane.cells() {
                self.add_cell(pane.list, index, cell, &mut parts);
            }
        }
        match self.page {
            Page::Pack | Page::Beside => self.add_buttons(&mut parts),
            Page::Research => {
                let study = self.research.filter(|_| self.station().is_some());
                parts.extend(buttons(2, study.map(Part::Study).into_iter().collect()));
            }
            Page::Objectives => {}
        }
        parts
    }

    fn add_cell(&self, list: List, index: usize, cell: Rect, parts: &mut Vec<(Part, Rect)>) {
        let button = |from_right: f32, w: f32| {
            Rect::new(
                cell.right() - from_right - w,
                cell.center().y - 15.0,
                w,
                30.0,
            )
        };
        match list {
            List::Pack | List::Beside => {
                let shelf = self.shown_beside().filter(|_| list == List::Beside);
                let shelf = shelf.unwrap_or(&self.pack);
                let stack = shelf.stacks.get(index).copied();
                parts.push((Part::Slot(shelf.holder, stack), cell));
            }
            List::Recipes => {
                let recipe = self.recipes[index];
                parts.push((Part::Recipe(recipe), cell));
                let needs = self.means.content.recipe(recipe).and_then(|it| it.needs);
                if self.means.lock(needs).is_none() {
                    parts.extend([
                        (Part::Make(recipe, Some(1)), button(108.0, 32.0)),
                        (Part::Make(recipe, Some(5)), button(72.0, 32.0)),
                        (Part::Make(recipe, None), button(8.0, 60.0)),
                    ]);
                }
            }
            List::Queue => parts.extend([
                (Part::Job(index), cell),
                (Part::Cancel(index), button(4.0, 30.0)),
            ]),
            List::Ladders => parts.extend(self.tiers[index].map(|it| (Part::Tier(it), cell))),
            List::Objectives => parts.push((Part::Objective(index), cell)),
        }
    }

    fn add_buttons(&self, parts: &mut Vec<(Part, Rect)>) {
        if self.takes_goods() {
            parts.extend(buttons(0, vec![Part::StoreAll]));
        } else if let Some(stack) = self.chosen_stack() {
            let item = self.means.content.item(stack.item);
            let row = [
                item.and_then(|it| it.gives).map(|_| Part::Use(stack.item)),
                Some(Part::Drop(Stack { count: 1, ..stack })),
                (stack.count > 1).then_some(Part::Drop(stack)),
            ];
            parts.extend(buttons(0, row.into_iter().flatten().collect()));
        }
        let (left, width) = COLUMNS[0];
        let pour = self.to_pour().map(Part::Pour);
        parts.extend(pour.map(|part| (part, area(left, POUR_Y, width, 34.0))));
        if self.shown_beside().is_none() {
            return;
        }
        let next = (self.aboard.len() > 1).then_some(Part::NextStore);
        let operate = self.prompt.as_ref().map(|_| Part::Operate);
        let take = [Part::TakeAll].into_iter().chain(next).collect();
        match self.station() {
            Some(_) => parts.extend(buttons(2, take)),
            None => {
                parts.extend(buttons(1, take));
                parts.extend(buttons(2, operate.into_iter().collect()));
            }
        }
    }

    pub fn part_at(&self, pointer: Option<Vec2>) -> Option<Part> {
        let holds = |(_, area): &(Part, Rect)| pointer.is_some_and(|at| area.contains(at));
        self.parts().into_iter().rfind(holds).map(|(part, _)| part)
    }
}
