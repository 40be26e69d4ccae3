//! A game in progress as the client holds it: the session, its last two views, and the player's
//! part in it. Nothing here needs a window, so tests play it as a person would.

mod camera;
mod clock;
mod habits;
mod hands;
mod hearing;
mod keys;
mod news;
mod pending;
mod practice;
mod shake;
mod sharing;
mod tape;
#[cfg(test)]
pub mod tests;
mod tick;
mod venue;

use std::sync::Arc;

use farhold_net::{Ending, Roster};
use farhold_world::cosmos::Cosmos;
use farhold_world::grid::Block;
use farhold_world::input::InputError;
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::{EntityId, Intent, Look, Session, View};
use nalgebra::Vector2;

use crate::build::Builder;
use crate::coop::{Chat, Form};
use crate::fight::{Arsenal, Effects};
use crate::input::{Action, Devices};
use crate::life::Care;
use crate::pack::Pack;
use crate::sight::{Sight, Subject};
use crate::sound::Score;
use crate::tools::Tools;
pub use camera::Chase;
pub use clock::Clock;
pub use habits::Habits;
pub use hands::Hands;
use news::Losses;
use practice::Practice;
use tape::Tape;
pub use tape::cause_of;
pub use venue::Venue;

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
    pub venue: Venue,
    tape: Tape,
    /// Why the line to the server has ended.
    pub parting: Option<Ending>,
    /// What was filled in to host it or join it.
    pub form: Option<Form>,
    pub chat: Chat,
    /// Orders for other characters, for the next tick.
    errands: Vec<Intent>,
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
    pub arsenal: Arsenal,
    pub effects: Effects,
    pub score: Score,
    pub care: Care,
    pub chase: Chase,
    pub practice: Practice,
    losses: Losses,
    intents: Vec<Intent>,
    /// The last thing that the player was told, and for how much longer.
    pub notice: Option<(String, f64)>,
    /// The blocks that were destroyed during this frame, each with its ship.
    pub destroyed: Vec<(EntityId, Block)>,
    /// The recent mean and the recent worst of the time that a tick takes.
    pub tick_ms: (f64, f64),
    /// The time that this frame's ticks took.
    pub ticking_s: f64,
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
        let watching = viewer && (is_scripted || run.playback().is_some());
        let mut game = Self::at(Venue::Alone(Box::new(run), Roster::default()), who, tape);
        (game.viewer, game.watching) = (viewer, watching);
        game.follow(who);
        Ok(game)
    }

    fn at(venue: Venue, who: EntityId, tape: Tape) -> Self {
        Self {
            watching: false,
            venue,
            tape,
            parting: None,
            form: None,
            chat: Chat::default(),
            errands: Vec::new(),
            breakdown: None,
            wants_save: false,
            viewer: false,
            who,
            views: Views::default(),
            clock: Clock::default(),
            hands: Hands::default(),
            builder: Builder::default(),
            pack: Pack::default(),
            tools: Tools::default(),
            arsenal: Arsenal::default(),
            effects: Effects::default(),
            score: Score::default(),
            care: Care::default(),
            chase: Chase::default(),
            practice: Practice::default(),
            losses: Losses::default(),
            intents: Vec::new(),
            notice: None,
            destroyed: Vec::new(),
            tick_ms: (0.0, 0.0),
            ticking_s: 0.0,
        }
    }

    pub fn session(&self) -> &dyn Session {
        self.venue.session()
    }

    #[cfg(test)]
    pub fn run(&self) -> &Run {
        self.venue.run().unwrap()
    }

    pub fn ticks(&self) -> u64 {
        (self.venue.run()).map_or(self.views.later.tick, |it| it.world().ticks())
    }

    pub fn cosmos(&self) -> &Arc<Cosmos> {
        self.venue.session().cosmos()
    }

    /// Whom the camera follows, as of this frame.
    pub fn subject(&self) -> Option<Subject<'_>> {
        Subject::new(self.venue.session().cosmos(), &self.views.now, self.who)
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), NOTICE_S));
    }

    /// Whether a screen of the builder's or the pack's has the pointer.
    pub fn has_panel(&self) -> bool {
        self.builder.has_panel() || self.pack.is_open()
    }

    /// Whether the player has a weapon drawn.
    pub fn is_armed(&self) -> bool {
        !self.watching && self.arsenal.held(&self.views.later).is_some()
    }

    /// Whether that weapon has the keys that it shares, which a screen or a list would take back.
    pub fn weapon_has_keys(&self) -> bool {
        self.is_armed() && !self.has_panel() && !self.care.is_open()
    }

    /// Closes a screen or drops a stroke, and says whether there was one.
    pub fn back_out(&mut self) -> bool {
        self.care.close() || self.pack.close() || self.builder.back_out()
    }

    /// Lets the builder and the pack do something with this frame's view.
    fn see<T>(&mut self, act: impl FnOnce(&mut Builder, &mut Pack, &Sight) -> T) -> Option<T> {
        let subject = Subject::new(self.venue.session().cosmos(), &self.views.now, self.who)?;
        let sight = Sight {
            subject: &subject,
            later: &self.views.later,
            camera: self.chase.pose,
            session: self.venue.session(),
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

    /// Lets the weapons do something with this frame's view.
    fn fight<T>(
        &mut self,
        act: impl FnOnce(&mut Arsenal, &mut Tools, &mut Builder, &Sight) -> T,
    ) -> Option<T> {
        let mut arsenal = std::mem::take(&mut self.arsenal);
        let outcome = self.wield(|tools, builder, sight| act(&mut arsenal, tools, builder, sight));
        self.arsenal = arsenal;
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
        self.ticking_s = 0.0;
        self.practise(devices, seconds);
        let due = self.due(seconds);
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
        self.keep_company(seconds);
        let Views {
            earlier,
            later,
            now,
        } = &mut self.views;
        View::blend(
            earlier,
            later,
            self.clock.fraction(),
            self.venue.session().cosmos().system(),
            now,
        );
        if let Some(subject) =
            Subject::new(self.venue.session().cosmos(), &self.views.now, self.who)
        {
            let lead_rad = self.hands.lead_rad(self.clock.fraction());
            self.chase.update(
                &subject,
                &self.views,
                self.venue.session().deposits(),
                lead_rad,
                steers,
                seconds,
            );
            self.care.update(&subject, self.venue.session(), seconds);
            self.care.holes.update(&self.views.later, &self.destroyed);
        }
        // After the camera, so that the ghost is where this frame looks.
        if !self.watching {
            self.build(|builder, sight| builder.update(sight, devices, seconds));
            // A refusal is about the last click, and no later one.
            (self.notice).take_if(|_| self.pack.is_open() && !devices.buttons.is_empty());
            self.see(|builder, pack, sight| pack.update(sight, builder, devices));
            self.wield(|tools, builder, sight| tools.update(sight, builder, seconds));
            self.fight(|arsenal, tools, builder, sight| arsenal.update(sight, builder, tools));
        }
        self.effects
            .drain(&self.views.now, self.venue.session().content());
        if let Some(subject) =
            Subject::new(self.venue.session().cosmos(), &self.views.now, self.who)
        {
            let (facing, fight) = (
                self.chase.pose.rotation,
                (&self.effects, self.venue.session().content()),
            );
            (self.score).update(&subject, facing, fight, !self.clock.paused);
        }
        self.pack.feed.age(seconds);
        self.notice = self
            .notice
            .take()
            .map(|(text, left_s)| (text, left_s - seconds))
            .filter(|notice| notice.1 > 0.0);
    }

    fn follow(&mut self, who: EntityId) {
        self.who = who;
        let Views {
            earlier,
            later,
            now,
        } = &mut self.views;
        for view in [earlier, later, now] {
            self.venue.look(who, view);
        }
        self.chase.restart(self.watching);
        if let Some(subject) = Subject::new(self.venue.session().cosmos(), &self.views.now, who) {
            self.chase.update(
                &subject,
                &self.views,
                self.venue.session().deposits(),
                Vector2::zeros(),
                false,
                0.0,
            );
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
