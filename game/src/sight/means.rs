//! What the player has to spend and what they know, and how to say where the rest is to be had.

use farhold_world::content::{Content, DepositKind, Inventory, Key, Knowledge, Research, Station};
use farhold_world::grid::{Block, Kind};
use farhold_world::sim::View;

#[derive(Clone)]
pub struct Means {
    pub content: Content,
    /// The pack, and every container near enough to draw on.
    pub supply: Inventory,
    pub knowledge: Knowledge,
    /// Whether things take materials and research. If not, everything is free.
    pub costs: bool,
}

/// Such as `a, b or c`.
fn either(mut parts: Vec<String>) -> String {
    match parts.pop() {
        Some(last) if !parts.is_empty() => format!("{} or {last}", parts.join(", ")),
        last => last.unwrap_or_default(),
    }
}

impl Means {
    pub fn of(content: &Content, view: &View) -> Self {
        Self {
            content: content.clone(),
            supply: view.supply.clone(),
            knowledge: view.knowledge.clone(),
            costs: view.costs,
        }
    }

    /// The research that `needs` names, if it is still to be done.
    pub fn lock(&self, needs: Option<Key>) -> Option<&Research> {
        let research = self.content.research(needs?)?;
        (self.costs && !self.knowledge.has(research)).then_some(research)
    }

    pub fn block_lock(&self, kind: Kind) -> Option<&Research> {
        self.lock(self.content.block_needs(kind))
    }

    /// What it takes to build `blocks` in a grid of `cell_m`.
    pub fn price<'a>(&self, blocks: impl IntoIterator<Item = &'a Block>, cell_m: f64) -> Inventory {
        let mut bill = Inventory::default();
        for block in blocks.into_iter().filter(|_| self.costs) {
            bill.extend(self.content.cost(block, cell_m).iter());
        }
        bill
    }

    /// How many times `bill` could be paid, unless it is free.
    pub fn affords(&self, bill: &Inventory) -> Option<u32> {
        let times = bill.iter().map(|it| self.supply.count(it.item) / it.count);
        times.min().filter(|_| self.costs)
    }

    /// Where `item` comes from, such as `Made by hand or in a refinery`.
    pub fn source(&self, item: Key) -> String {
        let deposits = self.content.deposits().filter(|(_, it)| it.yields == item);
        let mut ways: Vec<String> = deposits.map(|(_, it)| gathered(it)).collect();
        let recipes = self.content.recipes();
        let making = recipes.filter(|(_, it)| it.makes.count(item) > 0);
        let mut stations: Vec<Station> = making.flat_map(|(_, it)| &it.at).copied().collect();
        stations.sort();
        stations.dedup();
        let places: Vec<String> = stations.iter().map(|it| it.place().to_owned()).collect();
        ways.extend((!places.is_empty()).then(|| format!("made {}", either(places))));
        match ways.is_empty() {
            true => "Found aboard a derelict".to_owned(),
            false => crate::units::sentence(&ways.join(", or ")),
        }
    }
}

fn gathered(deposit: &DepositKind) -> String {
    let places = either(deposit.places().map(str::to_owned).collect());
    match deposit.hardness.0 {
        0.0 => format!("picked on {places}"),
        ..=1.0 => format!("drilled on {places}"),
        hardness => format!("drilled on {places}, at hardness {hardness}"),
    }
}
