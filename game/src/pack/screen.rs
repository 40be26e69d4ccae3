//! What the open pack screen shows, and what the pointer does to it.

use std::collections::BTreeMap;
use std::ops::Deref;

use farhold_world::content::{Item, Key, Stack, Station};
use farhold_world::sim::{Handling, Holder, HolderSeen, Order, Prompt};
use macroquad::input::MouseButton;
use macroquad::math::Vec2;

use super::layout::{Part, TIERS};
use super::offer;
use super::pane::{List, Pane};
use crate::input::{Action, Devices};
use crate::sight::{Means, Sight};

/// The most slots that are listed. A store with more holds them still.
const SLOTS_MAX: usize = 10_000;
/// The batches that "all" stands for when they cost nothing.
pub const FREE_BATCHES: u32 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    /// The pack beside a container, a machine, a tank or a pile.
    Beside,
    /// The pack, and what can be made by hand.
    Pack,
    Research,
    Objectives,
}

/// A holder as it was in this frame.
pub struct Shelf {
    pub holder: Holder,
    seen: HolderSeen,
    pub stacks: Vec<Stack>,
    /// What it fires, if it is a gun.
    pub ammo: Option<Key>,
}

impl Deref for Shelf {
    type Target = HolderSeen;

    fn deref(&self) -> &HolderSeen {
        &self.seen
    }
}

impl Shelf {
    fn of(sight: &Sight, holder: Holder) -> Option<Self> {
        let seen = sight.session.holder(sight.subject.seen.id, holder)?;
        let stacks = seen.store.stacks(sight.session.content());
        Some(Self {
            holder,
            stacks: stacks.take(SLOTS_MAX).collect(),
            ammo: offer::ammo_of(sight, holder),
            seen,
        })
    }

    /// How many slots to draw, full or empty.
    pub fn slots(&self) -> usize {
        (self.limit.slots as usize).clamp(self.stacks.len(), SLOTS_MAX)
    }
}

pub struct Screen {
    pub page: Page,
    pub means: Means,
    pub pack: Shelf,
    pub beside: Option<Shelf>,
    /// What working the block beside would do, if it could be done.
    pub prompt: Option<Prompt>,
    /// The stores of the ship that the player sits in.
    pub aboard: Vec<Holder>,
    /// A tank that is in reach.
    tank: Option<Holder>,
    /// What can be made on this page.
    pub recipes: Vec<Key>,
    /// The ladders in rows, with gaps where one ends.
    pub tiers: Vec<Option<Key>>,
    /// The chain, each with whether it has been met.
    pub objectives: Vec<(Key, bool)>,
    /// The stack that was last clicked, the recipe last pointed at, and the tier last clicked.
    pub chosen: Option<Stack>,
    pub recipe: Option<Key>,
    pub research: Option<Key>,
    pub pointed: Option<Part>,
    pub scrolled: BTreeMap<List, usize>,
    /// The list whose scroll bar is held.
    dragged: Option<List>,
}

impl Screen {
    pub fn open(sight: &Sight, beside: Option<Holder>, page: Page) -> Option<Box<Self>> {
        let beside = beside.and_then(|holder| Shelf::of(sight, holder));
        let is_lab = (beside.as_ref()).is_some_and(|it| it.station == Some(Station::Lab));
        let mut screen = Box::new(Self {
            page: match page {
                Page::Beside if is_lab => Page::Research,
                _ => page,
            },
            means: sight.means(),
            pack: Shelf::of(sight, Holder::Pack)?,
            beside,
            prompt: None,
            aboard: Vec::new(),
            tank: None,
            recipes: Vec::new(),
            tiers: Vec::new(),
            objectives: Vec::new(),
            chosen: None,
            recipe: None,
            research: None,
            pointed: None,
            scrolled: BTreeMap::new(),
            dragged: None,
        });
        screen.refresh(sight).then_some(())?;
        let met = screen.objectives.iter().take_while(|it| it.1).count();
        (screen.scrolled).insert(List::Objectives, met.saturating_sub(2));
        Some(screen)
    }

    /// Reads the world again, and says whether the screen is still of use.
    pub fn refresh(&mut self, sight: &Sight) -> bool {
        let (session, who) = (sight.session, sight.subject.seen.id);
        let Some(pack) = Shelf::of(sight, Holder::Pack) else {
            return false;
        };
        let at_it =
            self.page == Page::Beside || self.station().is_some_and(|it| it.0 != Holder::Pack);
        self.beside = (self.beside.take()).and_then(|it| Shelf::of(sight, it.holder));
        (self.pack, self.means) = (pack, sight.means());
        self.aboard = offer::aboard(sight);
        self.tank = offer::nearest_tank(sight);
        self.prompt = match self.beside.as_ref().map(|it| it.holder) {
            Some(Holder::Block(ship, cell)) => session.prompt(who, ship, cell),
            _ => None,
        };
        let done = &sight.later.achieved;
        let has_chain = sight.later.objective.is_some() || !done.is_empty();
        let chain = self.means.content.objectives().filter(|_| has_chain);
        self.objectives = chain.map(|(key, _)| (key, done.contains(&key))).collect();
        self.list();
        self.beside.is_some() || !at_it
    }

    /// Lists the recipes and the research of this page, and chooses one of each if none is.
    fn list(&mut self) {
        let (means, content) = (&self.means, &self.means.content);
        let station = self.station().and_then(|(_, it)| it.station);
        let is_here = |at: &[Station]| station.is_some_and(|station| at.contains(&station));
        let mut recipes: Vec<_> = content.recipes().filter(|it| is_here(&it.1.at)).collect();
        // Quick ones first, which are the simple ones.
        recipes.sort_by_key(|(_, it)| (means.lock(it.needs).is_some(), it.seconds.0.to_bits()));
        self.recipes = recipes.into_iter().map(|(key, _)| key).collect();
        self.recipe.take_if(|it| !self.recipes.contains(it));
        self.recipe = self.recipe.or(self.recipes.first().copied());

        self.tiers.clear();
        for (ladder, _) in content.ladders() {
            (self.tiers).extend(content.tiers(ladder).map(|(key, _)| Some(key)));
            (self.tiers).resize(self.tiers.len().next_multiple_of(TIERS), None);
        }
        let tiers = self.tiers.iter().flatten().copied();
        let rank = |key: &Key| {
            content
                .research(*key)
                .map(|it| (means.knowledge.has(it), it.tier))
        };
        self.research = self.research.or(tiers.min_by_key(rank));
    }

    /// The holder that this page shows beside the pack.
    pub fn shown_beside(&self) -> Option<&Shelf> {
        self.beside.as_ref().filter(|_| self.page == Page::Beside)
    }

    /// Where this page's work is done.
    pub fn station(&self) -> Option<(Holder, &Shelf)> {
        let shelf = match self.page {
            Page::Pack => Some(&self.pack),
            Page::Beside => self.beside.as_ref().filter(|it| it.station.is_some()),
            Page::Research => (self.beside.as_ref()).filter(|it| it.station == Some(Station::Lab)),
            Page::Objectives => None,
        };
        shelf.map(|shelf| (shelf.holder, shelf))
    }

    /// Whether a click on the pack moves things out of it. If not, it chooses them.
    pub fn takes_goods(&self) -> bool {
        (self.shown_beside()).is_some_and(|it| !matches!(it.holder, Holder::Pile(_)))
    }

    /// The stack of the pack that the buttons are for: the chosen one, or else the first.
    pub fn chosen_stack(&self) -> Option<Stack> {
        let stacks = || self.pack.stacks.iter().copied();
        let Some(chosen) = self.chosen else {
            return stacks().next();
        };
        // One that has been eaten from is still the one, and one that is gone leaves nothing to
        // drop by mistake.
        let same = stacks().find(|it| *it == chosen);
        same.or_else(|| stacks().rfind(|it| it.item == chosen.item))
    }

    /// The fuel that the pack offers to pour, whichever stack is chosen, while a tank is in reach.
    pub fn to_pour(&self) -> Option<Stack> {
        self.tank.filter(|_| !self.takes_goods())?;
        offer::fuel_in(&self.pack, &self.means.content)
    }

    /// What storing everything would move: fuel for a tank, its ammunition for a gun, and otherwise
    /// materials before supplies and arms.
    pub fn to_store(&self) -> Vec<Stack> {
        let is_tank = self.shown_beside().is_some_and(|it| it.fuel_kg.is_some());
        let (goods, content) = (self.pack.store.goods().iter(), &self.means.content);
        if let Some(ammo) = self.shown_beside().and_then(|it| it.ammo) {
            return goods.filter(|it| it.item == ammo).collect();
        }
        let is_carried = |item: Option<Key>| goods.clone().any(|it| Some(it.item) == item);
        let carried = content.hand_weapons().filter(|it| is_carried(it.1.item));
        let arms: Vec<Key> = carried
            .flat_map(|it| [it.1.item, it.1.ammo])
            .flatten()
            .collect();
        let suits = |item: &Item| match is_tank {
            true => item.fuel,
            false => item.gives.is_none(),
        };
        let is_first =
            |it: &Stack| !arms.contains(&it.item) && content.item(it.item).map_or(!is_tank, suits);
        match goods.clone().any(|it| is_first(&it)) {
            true => goods.filter(is_first).collect(),
            false => goods.collect(),
        }
    }

    /// Takes a frame's pointer, and says whether the screen stays open.
    pub fn work(
        &mut self,
        devices: &Devices,
        pointer: Option<Vec2>,
        orders: &mut Vec<Order>,
    ) -> bool {
        pointer.inspect(|at| self.scroll(devices, *at));
        self.pointed = self.part_at(pointer).filter(|_| self.dragged.is_none());
        if let Some(Part::Recipe(recipe) | Part::Make(recipe, _)) = self.pointed {
            self.recipe = Some(recipe);
        }
        let Some(part) = self.pointed else {
            return true;
        };
        for &button in &devices.buttons {
            match (part, button) {
                (Part::Close, MouseButton::Left) => return false,
                (Part::Slot(from, Some(stack)), MouseButton::Left | MouseButton::Right) => {
                    let single = devices.holds(Action::Sprint);
                    let handling =
                        self.click_slot(from, stack, button == MouseButton::Right, single);
                    orders.extend(handling.map(Order::Handle));
                }
                (_, MouseButton::Left) => self.click(part, orders),
                _ => {}
            }
        }
        true
    }

    fn scroll(&mut self, devices: &Devices, at: Vec2) {
        let panes: Vec<Pane> = self.panes();
        if devices.buttons.contains(&MouseButton::Left) {
            self.dragged = panes.iter().find(|it| it.bar_holds(at)).map(|it| it.list);
        } else if devices.drag.is_none() {
            self.dragged = None;
        }
        for pane in panes {
            let row = if self.dragged == Some(pane.list) {
                pane.row_at(at.y)
            } else if pane.area().contains(at) || pane.bar_holds(at) {
                (pane.first_row() as f32 - devices.notches).round() as usize
            } else {
                continue;
            };
            self.scrolled.insert(pane.list, row);
        }
    }

    fn click_slot(
        &mut self,
        from: Holder,
        stack: Stack,
        right: bool,
        single: bool,
    ) -> Option<Handling> {
        let to = match from {
            Holder::Pack if self.takes_goods() => self.shown_beside()?.holder,
            Holder::Pack => {
                self.chosen = Some(stack);
                return right.then_some(Handling::Use(stack.item));
            }
            _ => Holder::Pack,
        };
        let count = match (single, right) {
            (true, _) => 1,
            (_, true) => stack.count.div_ceil(2),
            _ => stack.count,
        };
        let stack = Stack { count, ..stack };
        Some(Handling::Move { from, to, stack })
    }

    fn click(&mut self, part: Part, orders: &mut Vec<Order>) {
        let (station, beside) = (self.station().map(|it| it.0), self.beside.as_ref());
        let beside = beside.map(|it| it.holder);
        let mut order = |handling: Handling| orders.push(Order::Handle(handling));
        match (part, station, beside) {
            (Part::Tab(page), ..) => {
                self.page = page;
                self.scrolled.remove(&List::Recipes);
                self.list();
            }
            (Part::Use(item), ..) => {
                self.chosen = self.chosen_stack();
                order(Handling::Use(item));
            }
            (Part::Drop(stack), ..) => {
                self.chosen = self.chosen_stack();
                order(Handling::Drop(stack));
            }
            (Part::Pour(stack), ..) => {
                if let (from, Some(to)) = (Holder::Pack, self.tank) {
                    order(Handling::Move { from, to, stack });
                }
            }
            (Part::TakeAll, _, Some(from)) => order(Handling::Empty(from)),
            (Part::StoreAll, _, Some(to)) => {
                let from = Holder::Pack;
                for stack in self.to_store() {
                    order(Handling::Move { from, to, stack });
                }
            }
            (Part::Make(recipe, count), Some(at), _) => {
                let takes = self.means.content.recipe(recipe).map(|it| &it.takes);
                let most = takes.and_then(|takes| self.means.affords(takes));
                // One is asked for even if none can be paid for, so that the world says what lacks.
                let count = count.or(most).unwrap_or(FREE_BATCHES).max(1);
                order(Handling::Make { at, recipe, count });
            }
            (Part::Cancel(place), Some(at), _) => order(Handling::Cancel(at, place)),
            (Part::Study(research), Some(at), _) => order(Handling::Study(at, research)),
            (Part::Tier(research), ..) => self.research = Some(research),
            (Part::Operate, _, Some(Holder::Block(ship, cell))) => {
                orders.push(Order::Operate(ship, cell));
            }
            (Part::NextStore, ..) => {
                let now = self.aboard.iter().position(|it| Some(*it) == beside);
                let next = self.aboard[now.map_or(0, |now| (now + 1) % self.aboard.len())];
                // Its contents follow when the world is next read.
                self.beside.iter_mut().for_each(|it| it.holder = next);
            }
            _ => {}
        }
    }
}
