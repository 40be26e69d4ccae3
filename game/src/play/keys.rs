//! Hands each key press to whichever part of the game it is for.

use farhold_world::input::InputError;
use farhold_world::scenario::Run;
use farhold_world::sim::Prompt;

use super::{Game, Tape};
use crate::build::Builder;
use crate::fight::Arsenal;
use crate::input::{Action, Place};
use crate::sight::{Sight, Subject, Vessel, is_minor};
use crate::tools::Tools;

impl Game {
    /// What the key that boards would do instead to the block that the player looks at.
    pub fn prompt(&self) -> Option<Prompt> {
        let hit = self.builder.aimed().filter(|_| !self.would_pick())?;
        let prompt = self.venue.session().prompt(self.who, hit.ship, hit.cell)?;
        // Someone who walks up to a ship means to get in, whatever part of it is in front of them.
        let yields = is_minor(&hit.block) || prompt.refusal.is_some();
        (!yields || self.subject()?.boardable().is_none()).then_some(prompt)
    }

    /// The ship whose seat that key would take, where it has nothing else to do.
    pub fn offered_seat(&self) -> Option<Vessel<'_>> {
        let is_free =
            !self.would_pick() && self.prompt().is_none() && self.pack.offered().is_none();
        self.subject()?.boardable().filter(|_| is_free)
    }

    fn would_pick(&self) -> bool {
        let hands = &self.views.now.hands;
        hands.free && hands.plant.is_some()
    }

    /// Carries out a key press.
    pub fn press(&mut self, action: Action) -> Result<(), InputError> {
        if self.press_in_company(action) {
            return Ok(());
        }
        let on_foot = self.subject().is_some_and(|it| it.on_foot.is_some());
        let is_character = on_foot || self.subject().is_some_and(|it| it.seat.is_some());
        let had_panel = self.builder.has_panel();
        let may_pack = !self.watching && !had_panel;
        let subject = Subject::new(self.venue.session().cosmos(), &self.views.later, self.who);
        let is_free = may_pack && !self.pack.is_open();
        let meant = if action == self.last_resort() {
            Action::TakeOver
        } else {
            action
        };
        if subject.is_some_and(|it| is_free && self.care.press(meant, &it)) {
            return Ok(());
        }
        if may_pack && self.see(|_, pack, sight| pack.press(action, sight)) == Some(true) {
            self.notice = None;
            return Ok(());
        }
        let by_arms =
            |arsenal: &mut Arsenal, tools: &mut Tools, builder: &mut Builder, sight: &Sight| {
                arsenal.press(action, sight, builder, tools)
            };
        if !self.watching
            && !self.has_panel()
            && let Some(text) = self.fight(by_arms).flatten()
        {
            self.tell(text);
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
            Place::Foot | Place::Tools | Place::Arms => on_foot,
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
                self.guard(Run::take_over);
                self.watching = false;
                self.tell("You have the controls");
            }
            Action::Restart if self.viewer => {
                let folder = self.builder.folder.take();
                *self = match (&self.tape, self.venue.run()) {
                    (Tape::Playing(replay), _) => Self::replaying(replay.clone())
                        .map_err(|fault| InputError::new("the replay", "", fault))?,
                    (_, Some(run)) => Self::new(&run.scenario().clone(), true)?,
                    (_, None) => return Ok(()),
                };
                self.builder.folder = folder;
            }
            _ => {
                let subject =
                    Subject::new(self.venue.session().cosmos(), &self.views.later, self.who);
                if let Some(text) =
                    subject.and_then(|subject| self.hands.press(action, &subject, self.watching))
                {
                    self.tell(text);
                }
            }
        }
        Ok(())
    }
}
