//! One player's line, at the server: what they have been sent, what they lack, and what goes next.

mod bulk;
mod slot;
mod viewpoint;

use std::collections::VecDeque;
use std::sync::Arc;

use farhold_physics::character::Walker;
use farhold_physics::rigid::Motion;

use super::census::{Census, Entry, Reach, Table};
use super::hulls::Parcel;
use super::inbox::Inbox;
use super::orders::{Dispatch, Receipt};
use super::record::{Greeting, Key, Own, Personal, Sort};
use super::snapshot::{self, Heading};
use super::{Lane, patch};
use crate::sim::crew::Crew;
use crate::sim::jobs::Job;
use crate::sim::region::Region;
use crate::sim::{EntityId, Intent, World};
use bulk::{About, Bulk, Haste};
use slot::{Slot, Version};
use viewpoint::{Viewpoint, helm};

/// The version of each record that one snapshot held, or `None` for one that it ended.
type Carried = Vec<(Key, Option<Version>)>;

/// What a player may be sent after each census, on all lanes, and what they may have on joining.
const SHARE_BYTES: isize = 980;
const OPENING_BYTES: isize = 16_000;
/// What a message costs beyond itself, in headers.
const POSTAGE_BYTES: isize = 56;
/// The most of a snapshot, and the most of that for events. One that is longer is cut in two.
const SNAPSHOT_BYTES: isize = 1_150;
const EVENT_BYTES: usize = 160;
/// A longer change goes by the bulk lane.
const CHANGE_BYTES: usize = 600;
/// The snapshots that wait for a receipt. Any before them count as lost.
const UNSURE_MAX: usize = 32;
/// A ship or a long record is in no hurry if it is further off than this, or has more blocks.
const NEAR_M: f64 = 100.0;
const SMALL_BLOCKS: usize = 1_000;
/// What is known stays known out to this many times its range.
const LOYALTY: f64 = 1.25;
/// Rescues are quoted once in this many snapshots, for this many ships.
const QUOTE_EVERY: u64 = 15;
const QUOTES_MAX: usize = 24;

fn haste(gap_m: f64, blocks: usize) -> Haste {
    match gap_m < NEAR_M && blocks < SMALL_BLOCKS {
        true => Haste::Quick,
        false => Haste::Slow,
    }
}

/// A server's line to one player.
pub struct Feed {
    who: EntityId,
    inbox: Inbox,
    /// The records that are this player's alone.
    own: Census,
    slots: Table<Key, Slot>,
    /// The number of the last hull of each ship that has been queued.
    hulls: Table<EntityId, u32>,
    /// The number of the last snapshot.
    number: u64,
    unsure: VecDeque<(u64, Carried)>,
    bulk: Bulk,
    credit_bytes: isize,
}

impl Feed {
    /// The line to whoever plays `who`, and the greeting that their [`Mirror`](super::Mirror) starts from.
    pub fn new(who: EntityId, world: &World) -> (Self, Vec<u8>) {
        let greeting = Greeting {
            who,
            sky: world.cosmos().describe(),
            survival: world.stage.survival,
            costs: world.stage.costs,
        };
        let feed = Self {
            who,
            inbox: Inbox::default(),
            own: Census::default(),
            slots: Table::default(),
            hulls: Table::default(),
            number: 0,
            unsure: VecDeque::new(),
            bulk: Bulk::default(),
            credit_bytes: OPENING_BYTES,
        };
        (feed, patch::encode(&greeting))
    }

    /// Takes a message from the player. It fails with what is wrong, and their line is then to be ended.
    pub fn receive(&mut self, lane: Lane, bytes: &[u8], world: &World) -> Result<(), String> {
        if lane != Lane::Fleeting {
            return self.inbox.take_build(bytes);
        }
        let Dispatch {
            receipt,
            first,
            frames,
        } = Dispatch::read(bytes)?;
        if receipt.newest > self.number || receipt.parcels > self.bulk.posted {
            return Err("a receipt is for something that was never sent".to_owned());
        }
        self.confirm(&receipt);
        self.inbox.take(first, frames, world)
    }

    /// Adds the player's intents for the tick that `world` is about to run. It is called once for each.
    pub fn intend(&mut self, world: &World, census: &Census, out: &mut Vec<Intent>) {
        let (who, orders) = (
            self.who,
            self.inbox.next(self.who, world, &census.hindsight),
        );
        out.extend(orders.into_iter().map(|order| Intent { who, order }));
    }

    /// The messages for the player after a census. It fails if their line cannot keep up.
    pub fn send(&mut self, world: &World, census: &Census) -> Result<Vec<(Lane, Vec<u8>)>, String> {
        let (region, crew) = world.person(self.who).ok_or("the character is gone")?;
        self.number += 1;
        self.credit_bytes =
            (self.credit_bytes + SHARE_BYTES).min(self.credit_bytes.max(2 * SHARE_BYTES));
        if self.unsure.len() == UNSURE_MAX {
            self.settle(|_| false);
        }
        let viewpoint = Viewpoint {
            who: self.who,
            carrier: region
                .anchor_of(self.who)
                .filter(|it| region.ship(*it).is_some()),
            piloted: region.piloted(crew.seat),
            region: region.id,
            at_m: world.common_m(&region.frame, crew.motion(region).position_m),
        };
        self.note_own(world, census, (region, crew), &viewpoint);
        self.queue_hulls(world, census, &viewpoint);
        let (mut mail, mut packet) = (Vec::new(), Vec::new());
        let heading = Heading {
            number: self.number,
            step: self.inbox.step,
            tick: world.ticks(),
            warp: world.warp(),
            obeyed: self.inbox.obeyed,
            had: self.inbox.had(),
            tightest: self.inbox.tightest.take(),
        };
        heading.put(&mut packet);
        let (sure, maybe) = viewpoint.events(census);
        snapshot::put_events(maybe.into_iter(), EVENT_BYTES, &mut packet);
        if !sure.is_empty() {
            self.post(Lane::Urgent, patch::pack(&patch::encode(&sure)), &mut mail);
        }
        let share = if self.bulk.is_empty() { 1.0 } else { 0.55 };
        let room = ((self.credit_bytes as f64 * share) as isize).min(SNAPSHOT_BYTES);
        let mut changes = self.choose(
            census,
            &viewpoint,
            room - packet.len() as isize,
            heading.tick,
        );
        snapshot::put_changes(&mut changes, &mut packet);
        self.credit_bytes -= packet.len() as isize;
        mail.push((Lane::Fleeting, packet));
        self.post_parcels(&mut mail);
        match self.bulk.is_swamped() {
            true => Err("the line is too slow for what there is to send".to_owned()),
            false => Ok(mail),
        }
    }

    fn post(&mut self, lane: Lane, bytes: Vec<u8>, mail: &mut Vec<(Lane, Vec<u8>)>) {
        self.credit_bytes -= bytes.len() as isize + POSTAGE_BYTES;
        mail.push((lane, bytes));
    }

    /// Spends what credit is left on the bulk lane.
    fn post_parcels(&mut self, mail: &mut Vec<(Lane, Vec<u8>)>) {
        while self.credit_bytes > 2 * POSTAGE_BYTES
            && let room = (self.credit_bytes - POSTAGE_BYTES).min(SNAPSHOT_BYTES)
            && let Some(piece) = self.bulk.next_piece(room as usize)
        {
            self.post(Lane::Bulk, piece, mail);
        }
    }

    /// Queues each change to a hull that the player has, and the nearest few that they lack.
    fn queue_hulls(&mut self, world: &World, census: &Census, viewpoint: &Viewpoint) {
        let gap_m = |id: EntityId, is_known: bool| {
            viewpoint.gap_m(&census.entries.get(&Sort::Gear.of(id))?.reach, is_known)
        };
        let gone = self.hulls.extract_if(|id, _| gap_m(*id, true).is_none());
        for (id, _) in gone.collect::<Vec<_>>() {
            let parcel = Job::done(Parcel::Forget(id).pack());
            self.bulk.add(parcel, About::Ship(id), Haste::Quick);
        }
        let mut lacking: Vec<(f64, EntityId)> = Vec::new();
        for (&id, shipping) in &census.hulls {
            match (self.hulls.get(&id), &shipping.change) {
                (Some(&had), _) if had == shipping.serial => {}
                (Some(&had), Some(change)) if had.wrapping_add(1) == shipping.serial => {
                    self.hulls.insert(id, shipping.serial);
                    self.bulk.add(change.clone(), About::Ship(id), Haste::Quick);
                }
                _ => lacking.extend(gap_m(id, false).map(|gap_m| (gap_m, id))),
            }
        }
        lacking.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for (gap_m, id) in lacking {
            let shipping = &census.hulls[&id];
            let blocks = shipping.hull.blueprint.as_ref().map(|it| it.blocks().len());
            let haste = haste(gap_m, blocks.unwrap_or(0));
            if self.bulk.has_room(haste) {
                self.hulls.insert(id, shipping.serial);
                let parcel = shipping.whole(id, &world.stage.workers).clone();
                self.bulk.add(parcel, About::Ship(id), haste);
            }
        }
    }

    /// The changes that go in this snapshot: all that cannot wait, then the most pressing that fit.
    fn choose(
        &mut self,
        census: &Census,
        viewpoint: &Viewpoint,
        mut room: isize,
        tick: u64,
    ) -> Vec<(Key, Vec<u8>)> {
        let (own, number) = (std::mem::take(&mut self.own), self.number);
        let mut wanted: Vec<(f64, Key, Option<&Entry>)> = Vec::new();
        for (&key, entry) in census.entries.iter().chain(&own.entries) {
            let slot = self.slots.get_mut(&key);
            let Some(gap_m) = viewpoint.gap_m(&entry.reach, slot.is_some()) else {
                continue;
            };
            let slot = match slot {
                Some(slot) => slot,
                None => self.slots.entry(key).or_default(),
            };
            let urgency = slot.urgency(key.0, entry, gap_m, number);
            let is_vital = viewpoint.owns(&entry.reach);
            wanted
                .extend(urgency.map(|it| (if is_vital { f64::MAX } else { it }, key, Some(entry))));
        }
        self.slots.retain(|&key, slot| {
            let is_gone = slot.seen != number && !slot.in_bulk;
            // A removal is a few bytes, and what it removes is in sight until it comes.
            let is_due = is_gone && slot.floor > 0 && !matches!(slot.sent, Some((_, None)));
            wanted.extend(is_due.then_some((1e6, key, None)));
            !is_gone || slot.floor > 0
        });
        wanted.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let (mut changes, mut sent) = (Vec::new(), Vec::new());
        for (urgency, key, entry) in wanted {
            let Some(slot) = self
                .slots
                .get_mut(&key)
                .filter(|_| room > 0 || urgency == f64::MAX)
            else {
                break;
            };
            let version = entry.map(|it| Arc::clone(&it.bytes));
            let base = slot.had.as_ref().map(|it| (it.0, &*it.1));
            let change = (version.as_ref())
                .map_or_else(snapshot::removal, |it| snapshot::change(number, base, it));
            let is_long = change.len() > CHANGE_BYTES && key.0 != Sort::Own;
            let may_wait = is_long && urgency < f64::MAX;
            let gap_m =
                (entry.filter(|_| may_wait)).and_then(|it| viewpoint.gap_m(&it.reach, true));
            let haste = haste(gap_m.unwrap_or(0.0), 0);
            if may_wait && !self.bulk.has_room(haste) {
                continue;
            }
            slot.send(number, entry, change.len());
            if let Some(version) = version.clone().filter(|_| is_long) {
                let mut bytes = Vec::new();
                snapshot::put_changes(&mut [(key, change)], &mut bytes);
                slot.in_bulk = true;
                let parcel = Job::done(Parcel::Record(number, tick, bytes).pack());
                (self.bulk).add(parcel, About::Record((number, key, version)), haste);
            } else {
                room -= change.len() as isize + 2;
                changes.push((key, change));
                sent.push((key, version));
            }
        }
        self.unsure.push_back((number, sent));
        self.own = own;
        changes
    }

    fn confirm(&mut self, receipt: &Receipt) {
        while self.unsure.front().is_some_and(|it| it.0 <= receipt.newest) {
            self.settle(|number| receipt.has(number));
        }
        while let Some((number, key, version)) = self.bulk.take_received(receipt.parcels) {
            if let Some(slot) = self.slots.get_mut(&key) {
                (slot.had, slot.in_bulk) = (Some((number, version)), false);
            }
        }
    }

    /// Takes the oldest snapshot that is in doubt as had or lost.
    fn settle(&mut self, came: impl Fn(u64) -> bool) {
        let (number, sent) = self.unsure.pop_front().unwrap_or_default();
        for (key, version) in sent {
            let Some(slot) = self.slots.get_mut(&key) else {
                continue;
            };
            let is_last = slot.sent.as_ref().is_some_and(|it| it.0 == number);
            match version {
                _ if !came(number) => _ = slot.sent.take_if(|_| is_last),
                Some(version) if number >= slot.floor => slot.had = Some((number, version)),
                None if is_last => _ = self.slots.remove(&key),
                _ => {}
            }
        }
    }

    /// Brings the records that are the player's alone up to date.
    fn note_own(
        &mut self,
        world: &World,
        census: &Census,
        (region, crew): (&Region, &Crew),
        viewpoint: &Viewpoint,
    ) {
        let (who, owner) = (self.who, Some(self.who));
        let vital = Reach {
            owner,
            ..Reach::ALL
        };
        let mut crew = crew.clone();
        let impact_mps = crew.record.impact_mps;
        (crew.cover, crew.record) = Default::default();
        (crew.record.impact_mps, crew.arms.arm.aim) = (impact_mps, self.inbox.arm.aim);
        if crew.seat.is_some() {
            crew.walker = Walker::new(&Motion::default());
        }
        let own = Own {
            tick: world.ticks(),
            frame: region.frame,
            fired: world.shots_fired(),
            carrier: viewpoint.carrier,
            crew,
        };
        self.own.note(Sort::Own.alone(), vital, &own);
        let personal = Personal {
            life: world.life(who),
            call: world.call(who),
            objective: world.objective(who),
        };
        self.own.note(Sort::Personal.alone(), vital, &personal);
        if let Some(helm) = viewpoint
            .carrier
            .and_then(|id| helm(id, region, world, census))
        {
            self.own.note(Sort::Helm.alone(), vital, &helm);
        }
        if self.number == 1 || (self.number + u64::from(who.0)).is_multiple_of(QUOTE_EVERY) {
            self.own.note(
                Sort::Quotes.alone(),
                Reach::ALL,
                &viewpoint.quotes(world, census),
            );
        }
    }
}
