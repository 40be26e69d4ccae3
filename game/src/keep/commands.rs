//! Carries out what is asked of the menu, and the keys that open it or save.

use farhold_world::save::Slot;
use macroquad::math::Vec2;

use super::{Keeper, Shell};
use crate::coop::Form;
use crate::input::{Action, Devices, Key, Typed};
use crate::menu::{Command, Departure, Menu, Note, Page, title_of};
use crate::play::Game;
use crate::settings::Dial;

impl Shell {
    /// Carries out a press if it is for the window, the menu or the saves, and says whether it was.
    pub fn press(&mut self, action: Action, devices: &Devices) -> bool {
        let is_typing = (devices.typed.iter()).any(|it| matches!(it, Typed::Letter(_)));
        let is_loading = self.progress().is_some();
        let command = match (action, &mut self.menu) {
            (_, Some(menu)) if is_typing && menu.takes_text() => None,
            (_, Some(menu)) if menu.is_listening() && action != Action::Menu => None,
            (Action::Fullscreen, _) => Some(Command::Turn(Dial::Fullscreen, true)),
            _ if is_loading => None,
            (_, None) => return self.press_in_play(action, devices),
            (Action::Menu, Some(menu)) => menu.back(),
            (Action::Help, Some(menu)) if menu.page == Page::Keys => menu.back(),
            (Action::Help, _) => Some(Command::Open(Page::Keys)),
            (Action::Quit, _) => Some(Command::Depart(Departure::Quit)),
            _ => None,
        };
        command.into_iter().for_each(|it| self.obey(it));
        true
    }

    fn press_in_play(&mut self, action: Action, devices: &Devices) -> bool {
        use Action::{Help, Menu as Escape, QuickLoad, QuickSave, Quit};
        if let Some(demo) = self
            .demo
            .filter(|it| it.is_played && action == Action::Restart)
        {
            self.depart(Departure::Demo(demo), true);
            return true;
        }
        let is_ours = [Escape, Help, Quit, QuickSave, QuickLoad].contains(&action);
        let Some(game) = self.game.as_mut().filter(|_| is_ours) else {
            return false;
        };
        game.drain(devices);
        let can_save = self.keeper.is_some();
        match (action, &mut self.keeper) {
            (Help, _) => self.menu = Some(Menu::keys(can_save)),
            (Escape | Quit, keeper) => {
                let menu = self.menu.insert(Menu::pause(can_save));
                if let Some(error) = keeper.as_ref().and_then(|it| it.failure.as_ref()) {
                    menu.warn("The last save failed", error);
                }
            }
            (_, None) if game.is_shared() => game.tell("The server keeps this game"),
            (_, None) => game.tell("A scenario or a replay has no saves"),
            (QuickSave, Some(keeper)) => keeper.save(game, Slot::Quick),
            (_, Some(_)) => {
                match (self.own_saves().into_iter()).find(|it| it.1.slot == Slot::Quick) {
                    Some((path, _)) => self.depart(Departure::Load(path), true),
                    None => {
                        let text = format!(
                            "This game has no quick save. {} makes one",
                            devices.bindings.cap(QuickSave)
                        );
                        self.game.iter_mut().for_each(|it| it.tell(&text));
                    }
                }
            }
        }
        true
    }

    /// Gives the menu this frame's keys, and the `pointer` in its own points. Says whether anything
    /// was chosen.
    pub fn work_menu(&mut self, devices: &Devices, pointer: Option<Vec2>) -> bool {
        let listens = self.menu.as_ref().is_some_and(Menu::is_listening);
        let strokes = if listens { &[][..] } else { &devices.typed };
        let mut is_chosen = false;
        for typed in strokes.iter().copied().map(Some).chain([None]) {
            // Whatever follows the stroke that starts a game is not for the menu that it leaves.
            let is_loading = self.progress().is_some();
            let Some(menu) = self.menu.as_mut().filter(|_| !is_loading) else {
                break;
            };
            let command = match typed {
                _ if listens => menu.listen(devices),
                _ if menu.is_listening() => None,
                Some(typed) => menu.strike(typed, &self.settings),
                None => menu.point(devices, pointer, &self.settings),
            };
            is_chosen |= command.is_some();
            command.into_iter().for_each(|it| self.obey(it));
        }
        is_chosen
    }

    pub fn obey(&mut self, command: Command) {
        // What was asked for earlier is done first.
        self.keeper.iter_mut().for_each(Keeper::settle);
        match command {
            Command::Resume => self.menu = None,
            Command::Depart(departure) => self.depart(departure, true),
            Command::Abandon(departure) => self.depart(departure, false),
            Command::Back => (self.menu.as_mut().and_then(Menu::back).into_iter())
                .for_each(|command| self.obey(command)),
            Command::Open(page) => {
                if matches!(page, Page::Load | Page::SaveAs) {
                    let slots = self.own_saves().into_iter().map(|it| it.1.slot).collect();
                    let (saves, folder) = (self.home.store.list(), self.home.store.folder().into());
                    self.menu().list(saves, slots, folder);
                }
                if matches!(page, Page::Host | Page::Join) {
                    self.menu().form = Form::recall(&self.home.folder);
                }
                let fault = self.settings_fault().filter(|_| page == Page::Settings);
                self.menu().turn_to(page);
                self.menu().note = fault;
                self.menu().difficulty = self.game.as_ref().and_then(Game::difficulty);
            }
            Command::Save(slot) => {
                let kept = self.keeper.as_mut().zip(self.game.as_ref());
                match kept.map(|(keeper, game)| keeper.save_now(game, slot)) {
                    Some(Err(error)) => self.menu().warn("The game was not saved", error),
                    _ => self.menu = None,
                }
            }
            Command::Press(up) => {
                if let Some(game) = &mut self.game {
                    game.press_harder(up);
                    // At once, so that a save from this menu holds it.
                    game.drain(&Devices::new(self.settings.bindings.clone()));
                }
                self.menu().difficulty = self.game.as_ref().and_then(Game::difficulty);
            }
            Command::Turn(dial, up) => {
                let outcome = self.settings.turn(&*self.home.disk, dial, up);
                self.tell_change(outcome.map(|()| None));
            }
            Command::Host(form) => self.host(form),
            Command::Bar(name, is_barred) => self.bar(&name, is_barred),
            Command::StopHosting => {
                self.game.iter_mut().for_each(Game::stop_hosting);
                self.menu = None;
            }
            Command::Bind(action, key) => self.bind(action, key),
            Command::UsualKeys => {
                let usual: Vec<_> = Action::ALL.iter().map(|it| (*it, None)).collect();
                let outcome = self.settings.bind(&*self.home.disk, &usual);
                self.tell_change(
                    outcome.map(|()| news("Done", "Every key is the usual one again.".to_owned())),
                );
            }
        }
    }

    fn bind(&mut self, action: Action, key: Key) {
        if Key::try_from(key.to_string()).is_err() {
            return self.menu().warn(
                "That key cannot be used",
                "The game has no name for it. Try another.",
            );
        }
        let trade = self.settings.bindings.trade(action, key);
        if trade.iter().any(|it| it.0 == Action::Menu) {
            return self
                .menu()
                .warn("That key cannot be used", "It opens the menu.");
        }
        let moved =
            |(other, key): &(Action, Key)| format!("“{}” is now on {key}.", title_of(*other));
        let moved: Vec<String> = trade[1..].iter().map(moved).collect();
        let note = news("That key was taken", moved.join(" "));
        let keys: Vec<_> = trade.into_iter().map(|it| (it.0, Some(it.1))).collect();
        let outcome = self.settings.bind(&*self.home.disk, &keys);
        self.tell_change(outcome.map(|()| note.filter(|_| !moved.is_empty())));
    }

    /// Says how a change to the settings went.
    fn tell_change(&mut self, outcome: Result<Option<Note>, impl std::fmt::Display>) {
        match outcome {
            Ok(note) => {
                let fault = self.settings_fault();
                if let Some(menu) = &mut self.menu {
                    menu.note = note.or(fault);
                }
            }
            Err(error) => self.menu().warn("The setting stays as it was", error),
        }
    }
}

fn news(heading: &'static str, text: String) -> Option<Note> {
    Some(Note {
        heading,
        text,
        is_bad: false,
    })
}
