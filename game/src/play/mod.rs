//! A game in progress as the client holds it: the session, its last two views, and the player's
//! part in it. Nothing here needs a window, so tests play it as a person would.

mod camera;
mod clearance;
mod clock;
mod habits;
mod hands;
mod means;
mod news;
mod pending;
mod subject;
mod tape;
mod target;
#[cfg(test)]
pub mod tests;

use std::sync::Arc;
use std::time::Instant;

use farhold_world::cosmos::Cosmos;
use farhold_world::grid::{Block, Shape};
use farhold_world::input::InputError;
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::{EntityId, Event, Intent, Look, Order, Prompt, Session, View};
use nalgebra::Vector2;

use crate::build::{Builder, Sight};
use crate::input::{Action, Devices, Place};
use crate::life::{self, Care};
use crate::pack::Pack;
use crate::tools::Tools;
pub use camera::Chase;
pub use clearance::Clearance;
pub use clock::Clock;
pub use habits::Habits;
pub use hands::Hands;
pub use means::Means;
use news::Losses;
pub use subject::{Subject, Vessel, surface_m};
use tape::Tape;
pub use tape::cause_of;
pub use target::Target;

/// How long a notice stays up.
const NOTICE_S: f64 = 4.0;

/// The views that a frame is drawn from.
#[derive(Default)]
pub struct Views {
    pub earlier: View,
    pub later: View,
    /// The world at this frame, between the other two.
    pub now: View,
}

pub struct Game {
    run: Run,
    tape: Tape,
    /// Why a tick failed. After that nothing is played or saved.
    pub breakdown: Option<String>,
    /// Whether something has happened that is to be saved at once.
    pub wants_save: bool,
    /// Whether this was asked for as a scenario, and so has the viewer's keys and panel.
    pub viewer: bool,
    /// Whether the scenario's orders drive the subject, and the player only looks on.
    pub watching: bool,
    /// Whom the camera follows.
    who: EntityId,
    pub views: Views,
    pub clock: Clock,
    pub hands: Hands,
    pub builder: Builder,
    pub pack: Pack,
    pub tools: Tools,
    pub care: Care,
    pub chase: Chase,
    losses: Losses,
    intents: Vec<Intent>,
    /// The last thing that the player was told, and for how much longer.
    pub notice: Option<(String, f64)>,
    /// The blocks that were destroyed during this frame, each with its ship.
    pub destroyed: Vec<(EntityId, Block)>,
    /// The recent mean and the recent worst of the time that a tick takes.
    pub tick_ms: (f64, f64),
}

impl Game {
    pub fn new(scenario: &Scenario, viewer: bool) -> Result<Self, InputError> {
        Self::of(Run::new(scenario)?, viewer)
    }

    /// Goes on with `run`, and records it.
    pub fn of(mut run: Run, viewer: bool) -> Result<Self, InputError> {
        let tape = Tape::Recording(run.record());
        Self::with_tape(run, viewer, tape)
    }

    fn with_tape(run: Run, viewer: bool, tape: Tape) -> Result<Self, InputError> {
        let who = run.player().or_else(|| run.world().entities().next());
        let name = run.scenario().name();
        let who = who.ok_or_else(|| InputError::new(name, "", "holds nothing to show"))?;
        let is_scripted = run.is_scripted(who) || !run.checks().is_empty();
        let mut game = Self {
            watching: viewer && (is_scripted || run.playback().is_some()),
            run,
            tape,
            breakdown: None,
            wants_save: false,
            viewer,
            who,
            views: Views::default(),
            clock: Clock::default(),
            hands: Hands::default(),
            builder: Builder::default(),
            pack: Pack::default(),
            tools: Tools::default(),
            care: Care::default(),
            chase: Chase::default(),
            losses: Losses::default(),
            intents: Vec::new(),
            notice: None,
            destroyed: Vec::new(),
            tick_ms: (0.0, 0.0),
        };
        game.follow(who);
        Ok(game)
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn ticks(&self) -> u64 {
        self.run.world().ticks()
    }

    pub fn cosmos(&self) -> &Arc<Cosmos> {
        self.run.cosmos()
    }

    /// Whom the camera follows, as of this frame.
    pub fn subject(&self) -> Option<Subject<'_>> {
        Subject::new(self.run.cosmos(), &self.views.now, self.who)
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), NOTICE_S));
    }

    /// Whether a screen of the builder's or the pack's has the pointer.
    pub fn has_panel(&self) -> bool {
        self.builder.has_panel() || self.pack.is_open()
    }

    /// Closes a screen or drops a stroke, and says whether there was one.
    pub fn back_out(&mut self) -> bool {
        self.care.close() || self.pack.close() || self.builder.back_out()
    }

    /// What the key that boards would do instead to the block that the player looks at.
    pub fn prompt(&self) -> Option<Prompt> {
        let hit = self.builder.aimed()?;
        let prompt = self.run.prompt(self.who, hit.ship, hit.cell)?;
        // Someone who walks up to a ship means to get in, whatever part of it is in front of them.
        let is_minor = matches!(
            hit.block.kind.shape(),
            Shape::Gear | Shape::Wheel | Shape::Lamp
        );
        let yields = is_minor || prompt.refusal.is_some();
        (!yields || self.subject()?.boardable().is_none()).then_some(prompt)
    }

    /// Carries out a key press.
    pub fn press(&mut self, action: Action) -> Result<(), InputError> {
        let on_foot = self.subject().is_some_and(|it| it.on_foot.is_some());
        let is_character = on_foot || self.subject().is_some_and(|it| it.seat.is_some());
        let had_panel = self.builder.has_panel();
        let may_pack = !self.watching && !had_panel;
        let subject = Subject::new(self.run.cosmos(), &self.views.later, self.who);
        let is_free = may_pack && !self.pack.is_open();
        if subject.is_some_and(|it| is_free && self.care.press(action, &it)) {
            return Ok(());
        }
        if may_pack && self.see(|_, pack, sight| pack.press(action, sight)) == Some(true) {
            self.notice = None;
            return Ok(());
        }
        let by_tools = |tools: &mut Tools, builder: &mut Builder, sight: &Sight| {
            tools.press(action, sight, builder)
        };
        if !self.watching && !self.has_panel() && self.wield(by_tools) == Some(true) {
            return Ok(());
        }
        if !self.watching {
            self.build(|builder, sight| builder.press(action, sight));
        }
        let applies = match action.place() {
            Place::Anywhere | Place::Body => true,
            Place::Foot | Place::Tools => on_foot,
            Place::Seat => !on_foot,
            Place::Viewer => !self.builder.is_building(),
        };
        match action {
            _ if had_panel || !applies => {}
            Action::Board if self.prompt().is_some() => {
                if let Some(hit) = self.builder.aimed() {
                    self.hands.operate(hit.ship, hit.cell);
                }
            }
            Action::View => self.chase.third_person ^= true,
            Action::Pause => self.clock.paused ^= true,
            Action::Step if self.viewer => self.clock.step(),
            Action::Faster if self.viewer => self.clock.scale_rate(2.0),
            Action::Slower if self.viewer => self.clock.scale_rate(0.5),
            // For a character of one's own, the same key is the pack's.
            Action::Follow if self.viewer && (self.watching || !is_character) => self.follow_next(),
            Action::TakeOver if self.is_replaying() => {
                self.tell("The controls are yours when the replay has ended");
            }
            Action::TakeOver if self.watching => {
                self.run.take_over();
                self.watching = false;
                self.tell("You have the controls");
            }
            Action::Restart if self.viewer => {
                let folder = self.builder.folder.take();
                *self = match &self.tape {
                    Tape::Recording(_) => Self::new(&self.run.scenario().clone(), true)?,
                    Tape::Playing(replay) => Self::replaying(replay.clone())
                        .map_err(|fault| InputError::new("the replay", "", fault))?,
                };
                self.builder.folder = folder;
            }
            _ => {
                let subject = Subject::new(self.run.cosmos(), &self.views.later, self.who);
                if let Some(text) =
                    subject.and_then(|subject| self.hands.press(action, &subject, self.watching))
                {
                    self.tell(text);
                }
            }
        }
        Ok(())
    }

    /// Lets the builder and the pack do something with this frame's view.
    fn see<T>(&mut self, act: impl FnOnce(&mut Builder, &mut Pack, &Sight) -> T) -> Option<T> {
        let subject = Subject::new(self.run.cosmos(), &self.views.now, self.who)?;
        let sight = Sight {
            subject: &subject,
            later: &self.views.later,
            camera: self.chase.pose,
            session: &self.run,
        };
        Some(act(&mut self.builder, &mut self.pack, &sight))
    }

    /// Lets the tools do something with this frame's view.
    fn wield<T>(&mut self, act: impl FnOnce(&mut Tools, &mut Builder, &Sight) -> T) -> Option<T> {
        let mut tools = std::mem::take(&mut self.tools);
        let outcome = self.see(|builder, _, sight| act(&mut tools, builder, sight));
        self.tools = tools;
        outcome
    }

    /// Lets the builder do something with this frame's view, and tells the player what it says.
    fn build(&mut self, act: impl FnOnce(&mut Builder, &Sight) -> Option<String>) {
        if let Some(text) = self.see(|builder, _, sight| act(builder, sight)).flatten() {
            self.tell(text);
        }
    }

    /// Plays a frame that took `seconds`, in which the mouse turned right and up by `look_rad`.
    pub fn update(&mut self, devices: &Devices, look_rad: Vector2<f64>, seconds: f64) {
        let steers = !self.watching
            && !self.clock.paused
            && !devices.holds(Action::LookAround)
            && self
                .subject()
                .is_some_and(|subject| subject.steers_by_mouse());
        match steers {
            true => self.hands.look_rad += look_rad,
            false => self.chase.look_around(look_rad),
        }
        self.destroyed.clear();
        let due = self.clock.advance(seconds);
        // Keys that are typed into a menu move nobody.
        let untouched = self.builder.has_panel().then(|| devices.untouched());
        let was_paused = self.clock.paused;
        for done in 0..due {
            self.tick(untouched.as_ref().unwrap_or(devices), due - done);
            if self.breakdown.is_some() {
                return;
            }
            if self.clock.paused && !was_paused {
                break;
            }
        }
        let Views {
            earlier,
            later,
            now,
        } = &mut self.views;
        View::blend(
            earlier,
            later,
            self.clock.fraction(),
            self.run.cosmos().system(),
            now,
        );
        if let Some(subject) = Subject::new(self.run.cosmos(), &self.views.now, self.who) {
            let lead_rad = self.hands.lead_rad(self.clock.fraction());
            self.chase
                .update(&subject, &self.views, lead_rad, steers, seconds);
            self.care.update(&subject, &self.run, seconds);
        }
        // After the camera, so that the ghost is where this frame looks.
        if !self.watching {
            self.build(|builder, sight| builder.update(sight, devices, seconds));
            // A refusal is about the last click, and no later one.
            (self.notice).take_if(|_| self.pack.is_open() && !devices.buttons.is_empty());
            self.see(|builder, pack, sight| pack.update(sight, builder, devices));
            self.wield(|tools, builder, sight| tools.update(sight, builder, seconds));
        }
        self.pack.feed.age(seconds);
        self.notice = self
            .notice
            .take()
            .map(|(text, left_s)| (text, left_s - seconds))
            .filter(|notice| notice.1 > 0.0);
    }

    /// Runs one of the `ticks_left` in this frame.
    fn tick(&mut self, devices: &Devices, ticks_left: u32) {
        self.intents.clear();
        // First, while the builder's feet are where these orders were measured from.
        let (who, builds) = (self.who, self.builder.orders.drain(..).map(Order::Build));
        self.intents
            .extend(builds.map(|order| Intent { who, order }));
        if !self.watching && !life::is_fallen(&self.views.later) {
            let devices = (!self.has_panel()).then_some(devices);
            let uses = self.tools.orders(&self.views.later, devices);
            self.intents.extend(uses.map(|order| Intent { who, order }));
        }
        let handlings = self.pack.orders.drain(..).chain(self.care.orders.drain(..));
        (self.intents).extend(handlings.map(|order| Intent { who, order }));
        if let Some(subject) = Subject::new(self.run.cosmos(), &self.views.later, self.who) {
            let devices = (!self.watching && !life::is_fallen(subject.view)).then_some(devices);
            if let Some(text) = self
                .hands
                .intend(&subject, devices, ticks_left, &mut self.intents)
            {
                self.tell(text);
            }
        }
        let started = Instant::now();
        let intents = std::mem::take(&mut self.intents);
        self.guard(|run| run.advance(&intents));
        self.intents = intents;
        if self.breakdown.is_some() {
            return;
        }
        self.watch_for_save();
        let took_ms = started.elapsed().as_secs_f64() * 1e3;
        let (mean_ms, worst_ms) = self.tick_ms;
        self.tick_ms = (
            mean_ms + (took_ms - mean_ms) / 30.0,
            took_ms.max(worst_ms * 0.99),
        );

        // Only the last two ticks of a frame are drawn, but each one's orders start from a view.
        std::mem::swap(&mut self.views.earlier, &mut self.views.later);
        self.run.view(self.who, &mut self.views.later);
        self.pack.feed.hear(self.run.events(), self.who);
        for event in self.run.events() {
            if let Event::Destroyed { ship, block } = *event {
                self.destroyed.push((ship, block));
            }
        }
        let [before, after] = [&self.views.earlier, &self.views.later]
            .map(|view| Subject::new(self.run.cosmos(), view, self.who));
        let both = before.as_ref().zip(after.as_ref());
        let news =
            both.and_then(|(before, after)| self.losses.hear(self.run.events(), before, after));
        let of_life = after
            .as_ref()
            .and_then(|it| self.care.hear(&self.run, &self.views.earlier, it));
        let news = of_life.or(news);
        let is_gone = |id: EntityId| self.views.later.get(id).is_none();
        (self.hands.chosen).take_if(|it| matches!(it, Target::Thing(id) if is_gone(*id)));
        if after.is_none() {
            self.follow_next();
        } else if life::is_fallen(&self.views.later) {
            self.back_out();
        } else if self.run.events().iter().any(|it| life::is_leap(it, who)) {
            self.hands.jetpack = false;
            self.follow(who);
        }
        if let Some(text) = news {
            self.tell(text);
        }
    }

    fn follow(&mut self, who: EntityId) {
        self.who = who;
        let Views {
            earlier,
            later,
            now,
        } = &mut self.views;
        for view in [earlier, later, now] {
            self.run.view(who, view);
        }
        self.chase.restart(self.watching);
        if let Some(subject) = Subject::new(self.run.cosmos(), &self.views.now, who) {
            self.chase
                .update(&subject, &self.views, Vector2::zeros(), false, 0.0);
        }
    }

    fn follow_next(&mut self) {
        let things = self.views.later.things.iter();
        let named =
            things.filter(|seen| seen.name.is_some() || !matches!(seen.look, Look::Form(_)));
        let ids: Vec<EntityId> = named.map(|seen| seen.id).collect();
        if let Some(&next) = ids.iter().find(|id| **id > self.who).or(ids.first()) {
            self.watching = true;
            self.follow(next);
        }
    }
}
