//! The slots of one kind of attacker round a structure, who holds each, and who moves up.
//!
//! Slots are the nodes of a lattice that is fixed in the site, so a claim outlasts a breach, which
//! only renumbers the rows. Each kind has a lattice of its own, and so never waits behind another.

mod lure;

use std::sync::Arc;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::plan::Approach;
use crate::crowd::agent::scatter;
use crate::crowd::ground::{floor, ring};
use crate::crowd::{Breed, Ground};

/// The row of a node where nobody can stand.
const CLOSED: u16 = u16::MAX;
/// The claims on a node that nobody holds, and on one that a larger body stands over.
const FREE: u32 = u32::MAX;
const COVERED: u32 = u32::MAX - 1;
/// The lure's cost of a step along the lattice and of one across it.
const STEP: [u16; 2] = [5, 7];
/// A newcomer walks eight nodes round the crowd to stand one row further in.
const ROW: u16 = 8 * STEP[0];
/// And sixty more to attack than to wait.
const WAITING: u16 = 60 * STEP[0];
/// A slot is worth taking if it is within this many rows of the best, and worth keeping within more.
const FAIR_ROWS: u16 = 2;
const KEPT_ROWS: u16 = 4;
/// A newcomer claims a slot once it is this many steps from it.
const CLAIM_STEPS: usize = 3;

#[derive(Clone, Serialize, Deserialize)]
pub struct Ranks {
    #[serde(with = "crate::save::shared")]
    pub approach: Arc<Approach>,
    pub pitch_m: f32,
    /// Where in its square of the lattice a node is.
    offset_m: f32,
    /// How far a slot may be off its node, so that the rows do not look ruled.
    stray_m: f32,
    /// How far from the wall a melee attacker stands, or 0 for a ranged one.
    standoff_m: f32,
    low: IVec2,
    size: IVec2,
    /// The outermost row that can attack.
    pub reach: u16,
    rows: Vec<u16>,
    claims: Vec<u32>,
    /// At each free node near the crowd, the least cost of walking to a slot and waiting in it.
    lure: Vec<u16>,
    draft: lure::Draft,
}

/// What a newcomer should do.
pub enum Advice {
    Claim(usize),
    /// Claim a slot if the way to it is straight, and otherwise go by the next node.
    Near(usize, Vec2),
    /// Go by the next node to one further on.
    Toward([Vec2; 2]),
    /// Go on down the approach.
    Onward,
}

impl Ranks {
    pub fn new(approach: Arc<Approach>, breed: &Breed, ground: &Ground) -> Self {
        let (pitch_m, cell_m) = (breed.spacing_m, ground.cell_m);
        let is_ranged = breed.attack.is_some_and(|attack| attack.ranged);
        let (first, last) = approach.field.window.cells();
        let node = |cell: IVec2| (ground.centre_m(cell) / pitch_m).floor().as_ivec2();
        let (low, size) = (node(first) - 1, node(last) - node(first) + 3);
        let girth_m = f32::from(breed.girth(cell_m)) * cell_m * f32::from(!breed.flies());
        let first_m = girth_m + 0.25 * cell_m.min(pitch_m);
        // All of the last row is within the range, wherever in it a node falls.
        let reach_m = breed.wall_reach_m(cell_m) - first_m - pitch_m;
        let count = size.element_product() as usize;
        let mut ranks = Self {
            approach,
            pitch_m,
            // Archers stand between the files of a melee lattice, and not in them.
            offset_m: if is_ranged {
                0.0
            } else {
                0.5 * pitch_m.min(1.0)
            },
            stray_m: (0.3 * (pitch_m - 2.0 * breed.radius_m)).clamp(0.0, 0.12),
            standoff_m: if is_ranged {
                0.0
            } else {
                breed.radius_m + 0.15
            },
            low,
            size,
            reach: if is_ranged {
                (reach_m / pitch_m) as u16
            } else {
                0
            },
            rows: vec![CLOSED; count],
            claims: vec![FREE; count],
            lure: vec![u16::MAX; count],
            draft: lure::Draft::default(),
        };
        for node in crate::crowd::cells(IVec2::ONE, size - 2) {
            let at_m = (low + node).as_vec2() * pitch_m + ranks.offset_m;
            if let Some(length_m) = ranks.approach.length_m(at_m, ground) {
                let row = ((length_m - first_m) / pitch_m).min(1e3);
                ranks.rows[(node.y * size.x + node.x) as usize] = row as u16;
            }
        }
        ranks
    }

    pub fn index(&self, node: IVec2) -> Option<usize> {
        let at = node - self.low;
        let is_inside = at.cmpgt(IVec2::ZERO).all() && at.cmplt(self.size - 1).all();
        is_inside.then(|| (at.y * self.size.x + at.x) as usize)
    }

    pub fn node(&self, index: usize) -> IVec2 {
        self.low + IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    fn node_at(&self, at_m: Vec2) -> IVec2 {
        let at = (at_m - self.offset_m) / self.pitch_m + 0.5;
        IVec2::new(floor(at.x), floor(at.y))
    }

    pub fn node_m(&self, index: usize) -> Vec2 {
        self.node(index).as_vec2() * self.pitch_m + self.offset_m
    }

    /// Where the holder of a slot stands.
    pub fn slot_m(&self, index: usize, ground: &Ground) -> Vec2 {
        let node = self.node(index);
        let at_m = node.as_vec2() * self.pitch_m + self.offset_m;
        let is_close = self.rows[index] == 0 && self.standoff_m > 0.0;
        match is_close.then(|| self.approach.wall(at_m)).flatten() {
            Some(wall) => {
                let face_m = ground.nearest_m(wall, at_m);
                face_m + (at_m - face_m).clamp_length_max(self.standoff_m)
            }
            None => at_m + scatter(node.x as u32, node.y as u32) * self.stray_m,
        }
    }

    pub fn row(&self, index: usize) -> Option<u16> {
        Some(self.rows[index]).filter(|row| *row != CLOSED)
    }

    /// The open nodes round the one that is nearest to a point.
    pub fn nodes_round(&self, at_m: Vec2) -> impl Iterator<Item = Vec2> {
        let near = ring(self.node_at(at_m), 1).filter_map(|node| self.index(node));
        near.filter(|&at| self.rows[at] != CLOSED)
            .map(|at| self.node_m(at))
    }

    pub fn row_at(&self, at_m: Vec2) -> Option<u16> {
        self.row(self.index(self.node_at(at_m))?)
    }

    /// The place in the crowd of whoever holds a slot.
    pub fn holder(&self, index: usize) -> Option<u32> {
        Some(self.claims[index]).filter(|claim| *claim < COVERED)
    }

    pub fn is_free(&self, index: usize) -> bool {
        self.claims[index] == FREE && self.rows[index] != CLOSED
    }

    pub fn claim(&mut self, index: usize, holder: u32) {
        self.claims[index] = holder;
    }

    pub fn release(&mut self, index: usize) {
        self.claims[index] = FREE;
    }

    /// The nodes that can be stepped to from one, those along the lattice first, with the cost of each.
    #[inline]
    fn around(&self, index: usize) -> impl Iterator<Item = (usize, u16)> {
        steps(&self.rows, self.size.x as usize, index)
    }

    fn inward(&self, index: usize) -> impl Iterator<Item = usize> {
        let around = self.around(index).map(|it| it.0);
        around.filter(move |&at| self.rows[at] < self.rows[index])
    }

    /// How many rows from attacking a slot is.
    fn wait(&self, index: usize) -> u16 {
        self.rows[index].saturating_sub(self.reach)
    }

    /// The cost of a slot, as the lure counts it, less that of some rows.
    fn cost(&self, index: usize, less_rows: u16) -> u16 {
        let whole = self
            .wait(index)
            .saturating_mul(ROW)
            .saturating_add(WAITING * self.wait(index).min(1));
        whole.saturating_sub(less_rows * ROW)
    }

    /// Whether a slot can attack, or it or one beside it has a row in front to wait behind.
    pub fn has_purpose(&self, index: usize) -> bool {
        let is_behind = |at: usize| self.inward(at).next().is_some();
        let mut abreast = self
            .around(index)
            .filter(|it| self.rows[it.0] == self.rows[index]);
        self.wait(index) == 0 || is_behind(index) || abreast.any(|it| is_behind(it.0))
    }

    /// The best slot that can be reached from one through free rows: for melee the innermost, and for
    /// ranged the outermost that can attack, even if that is beyond others that do.
    pub fn promoted(&self, from: usize) -> usize {
        let (mut best, mut at) = (from, from);
        // Each step goes in by a row or more.
        while self.wait(best) > 0 {
            let free = self.inward(at).find(|&it| self.is_free(it));
            let shooting = || {
                self.inward(at)
                    .find(|&it| self.reach > 0 && self.wait(it) == 0)
            };
            let Some(next) = free.or_else(shooting) else {
                break;
            };
            (best, at) = (
                free.filter(|&it| self.has_purpose(it)).unwrap_or(best),
                next,
            );
        }
        best
    }

    /// Whether the holder of a slot is the last of its file, and would do much better in another.
    pub fn is_lured(&self, index: usize) -> bool {
        let enough = self.cost(index, KEPT_ROWS);
        let is_better = |at: usize| self.is_free(at) && self.lure[at] < enough;
        let is_behind = |at: usize| self.rows[at] > self.rows[index] && self.holder(at).is_some();
        self.around(index).any(|it| is_better(it.0))
            && !self.around(index).any(|it| is_behind(it.0))
    }

    /// The slot that is in the way of somebody at a point who makes for another.
    pub fn in_the_way(&self, at_m: Vec2, index: usize) -> Option<usize> {
        let to_m = self.node_m(index);
        let next =
            self.index(self.node_at(at_m + (to_m - at_m).try_normalize()? * 0.8 * self.pitch_m))?;
        let is_nearer = self.node_m(next).distance(to_m) < at_m.distance(to_m) - 0.4 * self.pitch_m;
        let is_on_the_way = self.rows[next].abs_diff(self.row_at(at_m)?) <= 2;
        (next != index && is_nearer && is_on_the_way).then_some(next)
    }

    /// Where somebody with no slot should go, from a point. One who is resigned takes any.
    pub fn advise(&self, at_m: Vec2, is_resigned: bool) -> Advice {
        let node = self.node_at(at_m);
        let Some(own) = self.index(node).filter(|&at| self.rows[at] != CLOSED) else {
            // Its own node may be in a wall while one beside it is a slot to attack from.
            let near = ring(node, 1).filter_map(|it| self.index(it));
            let mut near = near.filter(|&at| self.is_free(at) && self.wait(at) == 0);
            let faced = self.approach.wall(at_m);
            let found = near.find(|&at| faced.is_none_or(|it| self.faces(at, it)));
            return found.map_or(Advice::Onward, Advice::Claim);
        };
        let Some(mut at) = Some(own)
            .filter(|&at| self.is_free(at))
            .or_else(|| self.back_of(own))
        else {
            return Advice::Onward;
        };
        if is_resigned && self.has_purpose(at) {
            return Advice::Claim(at);
        } else if self.lure[at] == u16::MAX {
            return if at == own && self.wait(at) > 0 {
                Advice::Onward
            } else {
                Advice::Claim(at)
            };
        }
        let (mut last_free, mut first) = (at, None);
        for _ in 0..=CLAIM_STEPS {
            let lower = self.around(at).filter(|it| self.lure[it.0] < self.lure[at]);
            let Some((next, _)) = lower.min_by_key(|it| self.lure[it.0].saturating_add(it.1))
            else {
                break;
            };
            (at, first) = (next, first.or(Some(next)));
            match self.is_free(at) {
                true => last_free = at,
                // Those ahead have taken what it was making for, and it joins on behind them.
                false if self.is_fair(last_free) => return self.claim_by(last_free, first),
                false => {}
            }
        }
        let is_bottom = !self.around(at).any(|it| self.lure[it.0] < self.lure[at]);
        match is_bottom && self.is_fair(last_free) {
            true => self.claim_by(last_free, first),
            false if at == own => Advice::Onward,
            false => Advice::Toward([first.unwrap_or(at), at].map(|it| self.node_m(it))),
        }
    }

    fn claim_by(&self, free: usize, next: Option<usize>) -> Advice {
        let slot = self.promoted(free);
        next.map_or(Advice::Claim(slot), |next| {
            Advice::Near(slot, self.node_m(next))
        })
    }

    /// Whether a slot is not much worse than the best that can be walked to from it. A column that
    /// took any slot would stop dead as a wedge, and never surround what it came for.
    fn is_fair(&self, index: usize) -> bool {
        let cost = self.cost(index, FAIR_ROWS);
        cost <= self.lure[index] && self.has_purpose(index)
    }

    fn faces(&self, index: usize, wall: IVec2) -> bool {
        let own = self.approach.wall(self.node_m(index));
        own.is_some_and(|own| (own - wall).abs().max_element() <= 4)
    }

    /// The free slot for somebody who is among the claims: one beside it, or the back of its file.
    fn back_of(&self, mut at: usize) -> Option<usize> {
        // Each step goes out by a row or more.
        loop {
            let free = self.around(at).filter(|it| self.is_free(it.0));
            if let Some((found, _)) = free.min_by_key(|it| (self.wait(it.0), it.1)) {
                return Some(found);
            }
            at = self
                .around(at)
                .find(|it| self.rows[it.0] > self.rows[at])?
                .0;
        }
    }

    /// Frees the slots that larger bodies stood over, and takes those that they stand over now from
    /// their holders, who are passed to `evict`.
    pub fn cover(&mut self, bodies: impl Iterator<Item = (Vec2, f32)>, mut evict: impl FnMut(u32)) {
        let covered = self.claims.iter_mut().filter(|claim| **claim == COVERED);
        covered.for_each(|claim| *claim = FREE);
        for (at_m, radius_m) in bodies {
            let near =
                crate::crowd::cells(self.node_at(at_m - radius_m), self.node_at(at_m + radius_m));
            for node in near {
                let under = |at: &usize| self.node_m(*at).distance(at_m) < radius_m;
                if let Some(index) = self.index(node).filter(under) {
                    self.holder(index).map(&mut evict);
                    self.claims[index] = COVERED;
                }
            }
        }
    }

    /// The slots that can be walked to from one that is claimed, out to the last claimed row.
    pub fn in_use(&self) -> Vec<usize> {
        let mut found: Vec<usize> = (0..self.rows.len())
            .filter(|&at| self.holder(at).is_some())
            .collect();
        let last = found.iter().map(|&at| self.rows[at]).max().unwrap_or(0);
        let mut seen = vec![false; self.rows.len()];
        found.iter().for_each(|&at| seen[at] = true);
        let mut next: usize = 0;
        while let Some(&at) = found.get(next) {
            let around = self.around(at).map(|it| it.0);
            found.extend(around.filter(|&it| !std::mem::replace(&mut seen[it], true)));
            next += 1;
        }
        found.retain(|&at| self.rows[at] <= last && self.claims[at] != COVERED);
        found.sort_unstable();
        found
    }
}

/// The steps from a node of a lattice that is `width` nodes wide. A node whose row is much further in
/// or out is behind a wall, and there is no squeezing between two corners.
#[inline]
fn steps(rows: &[u16], width: usize, index: usize) -> impl Iterator<Item = (usize, u16)> {
    let (above, below) = (index - width, index + width);
    let around = [
        index - 1,
        index + 1,
        above,
        below,
        above - 1,
        above + 1,
        below - 1,
        below + 1,
    ];
    let is_wide =
        move |side: usize| side < 4 || rows[around[side % 2]].min(rows[around[side / 2]]) != CLOSED;
    let open =
        (0..8).filter(move |&side| rows[around[side]].abs_diff(rows[index]) <= 2 && is_wide(side));
    open.map(move |side| (around[side], STEP[side / 4]))
}
