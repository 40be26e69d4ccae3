//! A player's end of the line, which is their session.

use std::collections::VecDeque;
use std::sync::Arc;

use farhold_physics::rigid::Motion;
use nalgebra::Vector3;

use super::foresight::Foresight;
use super::hearsay::Hearsay;
use super::hulls::Parcel;
use super::ledger::Ledger;
use super::orders::{Outbox, Receipt};
use super::patch::{self, BYTES_MAX, Reader};
use super::picture::{Picture, Slips};
use super::record::{Greeting, Sort};
use super::snapshot::{self, Heading};
use super::{CENSUS_TICKS, Lane, news};
use crate::content::{Content, Key};
use crate::cosmos::Cosmos;
use crate::save::finite;
use crate::sim::{
    Build, Deposits, EntityId, Event, Holder, HolderSeen, Intent, Prompt, Quote, Rescue, Session,
    Sighting, View, World,
};

/// The furthest that a client runs ahead of the last snapshot.
const LEAD_TICKS_MAX: u64 = 60;
/// All else is shown this far behind the snapshots, so that one may be lost.
const CUSHION_TICKS: f64 = 2.0 * CENSUS_TICKS as f64;
/// The most by which that drifts in a tick, and how far out it may be before it leaps.
const DRIFT_TICKS: f64 = 0.05;
const LEAP_TICKS: f64 = 40.0;
/// Past this many, the oldest of the events that wait to be shown are dropped.
const EVENTS_MAX: usize = 4_096;

/// The world as a player has it from a server.
pub struct Mirror {
    hearsay: Hearsay,
    foresight: Foresight,
    slips: Slips,
    ledger: Ledger,
    outbox: Outbox,
    receipt: Receipt,
    /// Of the newest snapshot, and whether it has yet to be gone back to.
    heading: (Heading, bool),
    tightest: Option<(u64, i64)>,
    /// The step that has been foreseen, and how far behind that all else is shown.
    step: u64,
    lag_ticks: f64,
    /// What has come of the first parcel in each of the server's queues.
    parcels: [Vec<u8>; 2],
    /// Each with the tick on which it is to be shown.
    coming: VecDeque<(u64, Event)>,
    events: Vec<Event>,
    correction_m: Option<f64>,
    /// Why nothing more can be made of what the server sends.
    fault: Option<String>,
}

impl Mirror {
    /// Starts from what [`Feed::new`](super::Feed::new) gave, with the same content as the server has.
    pub fn new(greeting: &[u8], content: Content) -> Result<Self, String> {
        let greeting: Greeting = patch::decode(greeting)?;
        finite::check(&greeting)?;
        let mut world = World::new(Arc::new(Cosmos::restore(&greeting.sky)?), greeting.survival);
        world.set_content(content);
        world.set_costs(greeting.costs);
        Ok(Self {
            hearsay: Hearsay::default(),
            foresight: Foresight {
                world,
                who: Sort::Own.of(greeting.who).id()?,
                carrier: None,
            },
            slips: Slips::default(),
            ledger: Ledger::default(),
            outbox: Outbox::default(),
            receipt: Receipt::default(),
            heading: Default::default(),
            tightest: None,
            step: 0,
            lag_ticks: 0.0,
            parcels: Default::default(),
            coming: VecDeque::new(),
            events: Vec::new(),
            correction_m: None,
            fault: None,
        })
    }

    /// The player's character.
    pub fn who(&self) -> EntityId {
        self.foresight.who
    }

    /// Whether enough has come for there to be a view.
    pub fn is_ready(&self) -> bool {
        self.foresight.region().is_some() && self.hearsay.common.is_some()
    }

    /// Why the line is to be ended, if the server has sent something that makes no sense.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// The server's step that the last tick stands for, and that of the newest snapshot.
    pub fn steps(&self) -> (u64, u64) {
        (self.step, self.heading.0.step)
    }

    /// How many more ticks may be run before another snapshot comes.
    pub fn headroom(&self) -> u64 {
        (self.heading.0.step + LEAD_TICKS_MAX).saturating_sub(self.step)
    }

    /// Of the orders that the server has had since this was last asked, the step of those that had the
    /// least time to spare, and how many ticks they had.
    pub fn take_tightest(&mut self) -> Option<(u64, i64)> {
        self.tightest.take()
    }

    /// How far the last tick found the player's foreseen place to be out, if it began with a snapshot.
    /// That is on the deck for a passenger, and otherwise in the world.
    pub fn correction_m(&self) -> Option<f64> {
        self.correction_m
    }

    /// Takes a message from the server. A snapshot that has been overtaken is passed over.
    pub fn receive(&mut self, lane: Lane, bytes: &[u8]) {
        if self.fault.is_none() {
            let outcome = match lane {
                Lane::Fleeting => self.take_snapshot(&mut Reader(bytes)),
                Lane::Urgent => patch::unpack(bytes, BYTES_MAX)
                    .and_then(|bytes| self.take_events(patch::decode(&bytes)?, 0)),
                Lane::Bulk => self.take_piece(bytes),
            };
            self.fault = outcome.err();
        }
    }

    /// The messages for the server: any orders to build, and a packet of the rest. That holds every order
    /// that the server lacks if it is to be `thorough`, and otherwise mostly the last few ticks' alone.
    pub fn send(&mut self, thorough: bool) -> Vec<(Lane, Vec<u8>)> {
        let pack = |build: (u64, Build)| (Lane::Bulk, patch::pack(&patch::encode(&build)));
        let mut mail = Vec::from_iter(self.outbox.builds.drain(..).map(pack));
        mail.push((Lane::Fleeting, self.outbox.write(&self.receipt, thorough)));
        mail
    }

    /// The tick that all but the player and their ship are shown at.
    fn shown(&self) -> f64 {
        (self.foresight.world.ticks() as f64 - self.lag_ticks).max(0.0)
    }

    fn picture(&self) -> Option<Picture<'_>> {
        Picture::new(&self.hearsay, &self.foresight, &self.slips, self.shown())
    }

    fn take_snapshot(&mut self, reader: &mut Reader) -> Result<(), String> {
        let heading = Heading::read(reader)?;
        if heading.number <= self.receipt.newest {
            return Ok(());
        }
        self.take_events(snapshot::read_events(reader)?, heading.tick)?;
        self.take_records((heading.number, Lane::Fleeting), heading.tick, reader)?;
        self.receipt.add(heading.number);
        self.outbox.confirm(heading.obeyed, heading.had);
        let both = self.tightest.into_iter().chain(heading.tightest);
        (self.heading, self.tightest) = ((heading, true), both.min_by_key(|it| it.1));
        Ok(())
    }

    fn take_records(
        &mut self,
        source: (u64, Lane),
        tick: u64,
        reader: &mut Reader,
    ) -> Result<(), String> {
        // Under time warp, and at first, each pose shows at once.
        let is_running = self.heading.0.warp == 1 && self.is_ready();
        let shown = if is_running {
            self.shown()
        } else {
            tick as f64 - LEAP_TICKS
        };
        let (hearsay, world) = (&mut self.hearsay, &mut self.foresight.world);
        (self.ledger).read(source, reader, |key, bytes| {
            hearsay.hear((key, bytes), (tick, shown), world)
        })
    }

    fn take_events(&mut self, events: Vec<Event>, tick: u64) -> Result<(), String> {
        for event in events {
            finite::check(&event)?;
            if let Event::Combat(feedback) = &event {
                self.foresight
                    .world
                    .stage
                    .check_mount(feedback.spot.mount)?;
            }
            self.coming.push_back((tick, event));
        }
        self.coming
            .drain(..self.coming.len().saturating_sub(EVENTS_MAX));
        Ok(())
    }

    fn take_piece(&mut self, bytes: &[u8]) -> Result<(), String> {
        let (&mark, piece) = bytes.split_first().ok_or("a message is empty")?;
        let parcel = self.parcels.get_mut(usize::from(mark / 2));
        let parcel = parcel.ok_or("a piece is of no known queue")?;
        parcel.extend(piece);
        if parcel.len() > BYTES_MAX {
            return Err("a parcel is too long".to_owned());
        } else if mark.is_multiple_of(2) {
            return Ok(());
        }
        self.receipt.parcels += 1;
        match patch::decode(&patch::unpack(&std::mem::take(parcel), 8 * BYTES_MAX)?)? {
            Parcel::Record(number, tick, bytes) => {
                self.take_records((number, Lane::Bulk), tick, &mut Reader(&bytes))
            }
            Parcel::Hull(id, serial, draft) => self.hearsay.draft(id, Some((serial, draft))),
            Parcel::Forget(id) => self.hearsay.draft(id, None),
        }
    }

    /// Goes back to the newest snapshot, and runs every order since then again.
    fn replay(&mut self) -> Option<()> {
        let (heading, who) = (self.heading.0, self.who());
        let own = self.hearsay.own.as_ref()?;
        let eased = [self.foresight.flown(), own.carrier];
        let drawn = |picture: Picture| (eased.map(|id| picture.motion(id?)), picture.own());
        let (ticks, before) = (self.foresight.world.ticks(), self.picture().map(drawn));
        let stood = self.footing();
        self.foresight.rewind(own, &self.hearsay)?;
        self.foresight.world.warp = heading.warp;
        self.step = self
            .step
            .max(heading.step)
            .min(heading.step + LEAD_TICKS_MAX);
        for step in (heading.step + 1..=self.step).filter(|_| heading.warp == 1) {
            self.foresight
                .step(self.outbox.due(step, step == heading.step + 1));
        }
        let Some((ships, own)) = before.filter(|_| self.foresight.world.ticks() == ticks) else {
            self.slips.clear();
            return None;
        };
        let stands = self.footing();
        let moved = stood.zip(stands).filter(|(a, b)| (a.0, a.1) == (b.0, b.1));
        self.correction_m = moved.map(|(a, b)| (a.2 - b.2).norm());
        for (id, was) in eased
            .into_iter()
            .zip(ships)
            .filter_map(|(id, was)| id.zip(was))
        {
            self.slips.keep(id, &was, &self.picture()?.motion(id)?);
        }
        // A player's turn is their mouse's, and a seat is taken or left at once.
        let now = self.picture()?.own()?;
        let was = Motion {
            rotation: now.rotation,
            ..own?
        };
        if stood?.0 == stands?.0 {
            self.slips.keep(who, &was, &now);
        }
        Some(())
    }

    /// Whether the player sits, what they are a passenger of, and where they are on that or else in
    /// the world.
    fn footing(&self) -> Option<(bool, Option<EntityId>, Vector3<f64>)> {
        let (region, crew) = self.foresight.world.person(self.who())?;
        let (own, is_pilot) = (crew.motion(region), region.piloted(crew.seat).is_some());
        let deck = region.anchor_of(crew.id).filter(|_| !is_pilot);
        let at_m = match deck.and_then(|id| region.thing(id)) {
            Some((_, body)) => body.origin().relate(&own).position_m,
            None => self.foresight.world.common_m(&region.frame, own.position_m),
        };
        Some((crew.seat.is_some(), deck, at_m))
    }

    /// Foresees the next tick.
    fn run_ahead(&mut self, intents: &[Intent]) -> Option<()> {
        let (who, heading) = (self.who(), self.heading.0);
        let anchor = self.foresight.region()?.anchor_of(who);
        self.step += 1;
        let orders = intents
            .iter()
            .filter(|it| it.who == who)
            .map(|it| it.order.clone());
        self.outbox
            .add(self.step, self.lag_ticks.round() as u8, orders);
        if heading.warp != 1 {
            self.lag_ticks = 0.0;
            return None;
        }
        let (piloted, is_first) = (self.foresight.piloted(), self.step == heading.step + 1);
        let events = self
            .foresight
            .step(self.outbox.due(self.step, is_first))
            .iter();
        (self.events).extend(
            events
                .filter(|it| news::is_foreseen(it, who, piloted))
                .cloned(),
        );
        let wanted = self.step.saturating_sub(heading.step) as f64 - 1.5 + CUSHION_TICKS;
        self.lag_ticks += match wanted - self.lag_ticks {
            off if off.abs() > LEAP_TICKS || self.lag_ticks == 0.0 => off,
            off => (0.02 * off).clamp(-DRIFT_TICKS, DRIFT_TICKS),
        };
        let picture = self.picture()?;
        let (was, now) = (picture.own_on(anchor)?, picture.own()?);
        self.slips.keep(who, &was, &now);
        Some(())
    }
}

impl Session for Mirror {
    /// Takes up what has come, and foresees one more tick with the player's own intents.
    fn advance(&mut self, intents: &[Intent]) {
        self.events.clear();
        self.correction_m = None;
        if self.fault.is_none() {
            self.fault = self.hearsay.launch(&self.foresight.world.stage).err();
        }
        if self.fault.is_some() {
            return;
        }
        if std::mem::take(&mut self.heading.1) {
            self.replay();
        }
        self.slips.fade();
        self.run_ahead(intents);
        let shown = self.shown();
        self.hearsay.throng.march(self.foresight.world.content());
        (self.hearsay.shots).retain(|_, it| it.1.is_none_or(|end| shown < end as f64));
        let is_due = |tick: u64| tick as f64 <= shown + CENSUS_TICKS as f64;
        self.coming.retain(|(tick, event)| {
            self.events.extend(is_due(*tick).then(|| event.clone()));
            !is_due(*tick)
        });
    }

    fn events(&self) -> &[Event] {
        &self.events
    }

    /// The view is always the player's own.
    fn view(&self, _: EntityId, out: &mut View) {
        self.picture().inspect(|it| it.fill(out));
    }

    fn check_build(&self, who: EntityId, build: &Build) -> Result<(), String> {
        match build {
            // Only the server has the history.
            Build::Undo | Build::Redo => Ok(()),
            _ => self.foresight.world.check_build(who, build),
        }
    }

    fn prompt(&self, who: EntityId, ship: EntityId, cell: [i32; 3]) -> Option<Prompt> {
        self.foresight.world.prompt(who, ship, cell)
    }

    fn holder(&self, who: EntityId, holder: Holder) -> Option<HolderSeen> {
        self.foresight.world.holder(who, holder)
    }

    fn nearest(&self, who: EntityId, item: Key) -> Option<Sighting> {
        self.foresight.world.nearest(who, item)
    }

    fn deposits(&self) -> &Arc<Deposits> {
        self.foresight.world.deposits()
    }

    fn quote(&self, _: EntityId, rescue: Rescue) -> Result<Quote, String> {
        let quote = self.hearsay.quotes.iter().find(|it| it.0 == rescue);
        (quote.map(|it| it.1.clone())).ok_or_else(|| "that is not on offer".to_owned())
    }

    fn content(&self) -> &Content {
        self.foresight.world.content()
    }

    fn cosmos(&self) -> &Arc<Cosmos> {
        self.foresight.world.cosmos()
    }
}
