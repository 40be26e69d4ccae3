//! Decides what has the keys, the pointer and the pad: the menu, a panel, the map or the world. It
//! knows the window only as a [`Window`], so tests drive it as a person would.

use macroquad::input::KeyCode;
use macroquad::math::Vec2;
use nalgebra::Vector2;

use crate::Failure;
use crate::hud::Fit;
use crate::input::pad::PadUse;
use crate::input::{Action, Devices, Place, Typed};
use crate::keep::Shell;
use crate::map::Map;
use crate::menu::{self, Page};
use crate::play::Game;

/// A drag has only the window's width to turn in, and so turns this much faster.
const DRAG_GAIN: f64 = 3.0;

pub trait Window {
    fn size_px(&self) -> Vec2;
    /// The physical pixels in a logical one.
    fn dpi(&self) -> f32;
    /// Hides and holds the pointer, or frees it. Returns where movements are counted on from.
    fn grab(&mut self, on: bool) -> Vec2;
    fn set_fullscreen(&mut self, on: bool);
}

pub struct Desk {
    pub shell: Shell,
    pub devices: Devices,
    /// The map, while it has the screen.
    pub map: Option<Map>,
    pub hud: bool,
    pub figures: bool,
    pub sweeps: bool,
    /// Whether something was chosen in a menu or a panel during this frame.
    pub has_clicked: bool,
    /// Whether the pointer is to be grabbed while the world is on the screen.
    wants_pointer: bool,
    /// Whether a person is playing. A recording takes no input.
    live: bool,
    fullscreen: bool,
}

impl Desk {
    pub fn new(shell: Shell, live: bool) -> Self {
        Self {
            devices: Devices::new(shell.settings.bindings.clone()),
            map: None,
            hud: true,
            figures: false,
            sweeps: false,
            has_clicked: false,
            wants_pointer: shell.game.as_ref().is_some_and(|it| live && !it.watching),
            live,
            fullscreen: shell.settings.fullscreen,
            shell,
        }
    }

    /// Quits as the close button or a signal asks, unless the game cannot be saved.
    pub fn close(&mut self) {
        self.shell.close(&self.devices);
    }

    /// Whether the player has to click before the mouse turns the view.
    pub fn awaits_click(&self) -> bool {
        self.live && !self.wants_pointer && !self.devices.bindings.names_pad
    }

    fn has_panel(&self) -> bool {
        self.shell.game.as_ref().is_some_and(Game::has_panel)
    }

    fn is_in_menu(&self) -> bool {
        self.shell.menu.is_some() || self.shell.progress().is_some()
    }

    /// How what is now on the screen lies in `window`.
    pub fn fit(&self, window: &impl Window) -> Fit {
        // These fill the window at the usual scale.
        let is_full =
            (self.shell.menu.as_ref()).map_or(self.has_panel(), |it| it.page == Page::Keys);
        let wish = self.shell.settings.interface_scale as f32;
        Fit::new(
            window.size_px(),
            window.dpi(),
            if is_full { wish.min(1.0) } else { wish },
        )
    }

    /// Gets the devices ready for a frame's events.
    pub fn begin_frame(&mut self) {
        self.devices.begin_frame();
        self.devices.rebind(&self.shell.settings.bindings);
        self.devices.armed = self.shell.game.as_ref().is_some_and(Game::weapon_has_keys);
        self.devices.pad_use = match self.has_panel() || self.map.is_some() {
            _ if self.is_in_menu() => PadUse::List,
            true => PadUse::Pointer,
            false => PadUse::Play,
        };
    }

    /// Acts on those events, and plays the `seconds` that the last frame took.
    pub fn update(&mut self, window: &mut impl Window, seconds: f64) -> Result<(), Failure> {
        let fit = self.fit(window);
        if !self.live {
            self.devices.release_all();
        }
        self.devices.work_pad(seconds as f32, window.size_px());
        let was_in_menu = self.is_in_menu();
        if let Some(game) = self
            .shell
            .game
            .as_mut()
            .filter(|it| it.chat.draft.is_some())
        {
            game.write_chat(&self.devices.typed);
            // A pad types nothing, and needs a way out.
            (game.chat.draft).take_if(|_| self.devices.pressed.contains(&Action::Menu));
            self.devices.pressed.clear();
        }
        for action in self.devices.pressed.clone() {
            self.press(action)?;
            if let Some(game) = self
                .shell
                .game
                .as_mut()
                .filter(|it| it.chat.draft.is_some())
            {
                // In a slow frame, the first letters come with the key that opens the line.
                let mut strokes = self
                    .devices
                    .typed
                    .splitn(2, |it| *it == Typed::Key(KeyCode::Enter));
                game.write_chat(strokes.nth(1).unwrap_or_default());
                (self.map, self.devices.pressed) = (None, Vec::new());
                break;
            }
        }
        let look_rad = self.look(window.size_px(), seconds);
        let pointer_px = self.devices.click_px.or(self.devices.pointer_px);
        let pointer = pointer_px.map(|at| fit.point_at(at));
        let in_menu = pointer.map(|at| at - menu::corner(fit.size));
        self.has_clicked = self.has_panel() && !self.devices.buttons.is_empty();
        if self.shell.menu.is_some() {
            self.has_clicked = self.shell.work_menu(&self.devices, in_menu);
            // The menu may have closed, and its keys are not also for the game.
            self.devices.pressed.clear();
        }
        if self.shell.progress().is_some() || self.shell.game.is_none() {
            self.map = None;
        }
        if let Some(game) = &mut self.shell.game {
            game.builder.pointer = pointer.map(|at| at - fit.size / 2.0);
            (game.views.earlier.plans, game.views.later.plans) = (self.sweeps, self.sweeps);
        }
        self.shell.update(&self.devices, look_rad, seconds);

        let is_covered = self.map.is_some() || self.has_panel() || self.is_in_menu();
        if was_in_menu {
            self.wants_pointer =
                self.live && self.shell.game.as_ref().is_some_and(|it| !it.watching);
        }
        self.wants_pointer &= self.devices.has_focus();
        let grabs = self.wants_pointer && !is_covered;
        if grabs != self.devices.is_grabbed() {
            let from_px = window.grab(grabs);
            self.devices.set_grab(grabs.then_some(from_px));
        }
        if self.fullscreen != self.shell.settings.fullscreen {
            self.fullscreen ^= true;
            window.set_fullscreen(self.fullscreen);
        }
        Ok(())
    }

    pub fn press(&mut self, action: Action) -> Result<(), Failure> {
        let is_in_play = !self.is_in_menu() && action != Action::Fullscreen;
        if let Some(game) = self.shell.game.as_mut().filter(|_| is_in_play) {
            if action == Action::Menu && (self.map.take().is_some() || game.back_out()) {
                return Ok(());
            }
            if game.has_panel() {
                return Ok(game.press(action)?);
            }
        }
        match self.shell.press(action, &self.devices) {
            true => Ok(()),
            false => self.press_in_world(action),
        }
    }

    fn press_in_world(&mut self, action: Action) -> Result<(), Failure> {
        let Some(game) = &mut self.shell.game else {
            return Ok(());
        };
        let is_by_hand = matches!(action.place(), Place::Foot | Place::Tools | Place::Arms);
        match action {
            // The map hides the ghost and the builder's menus.
            Action::Blueprints | Action::Pack if self.map.is_some() => {}
            _ if self.map.is_some() && is_by_hand => {}
            Action::Map if self.map.is_some() => self.map = None,
            Action::Map => {
                self.map = (game.subject()).and_then(|it| Map::open(&it, game.hands.target(&it)));
                if self.map.is_none() {
                    game.tell("This site has no orbits to map");
                }
            }
            Action::Hud => self.hud ^= true,
            Action::Figures => self.figures ^= true,
            Action::Sweeps => self.sweeps ^= true,
            _ => {
                let was_watching = game.watching;
                game.press(action)?;
                if was_watching != game.watching {
                    self.wants_pointer = was_watching && self.live;
                }
            }
        }
        Ok(())
    }

    /// Gives the mouse to whatever has the screen, and returns how far it and the stick turn the view.
    fn look(&mut self, window_px: Vec2, seconds: f64) -> Vector2<f64> {
        let is_free = !self.is_in_menu() && !self.has_panel();
        let (devices, settings) = (&self.devices, &self.shell.settings);
        self.wants_pointer &= !devices.lost_focus;
        let Some(game) = self.shell.game.as_mut().filter(|_| is_free) else {
            return Vector2::zeros();
        };
        if let Some(map) = &mut self.map {
            let picked = game
                .subject()
                .and_then(|it| map.use_mouse(devices, &it, window_px));
            game.hands.chosen = picked.or(game.hands.chosen);
            return Vector2::zeros();
        }
        if !game.builder.takes_wheel() {
            game.chase.zoom_in(devices.notches.into());
        }
        self.wants_pointer |= devices.click_px.is_some() && !game.watching;
        let gain = match devices.is_grabbed() {
            true => 1.0,
            false => DRAG_GAIN * f64::from(devices.drag.is_some()),
        };
        let [counts, stick] =
            [devices.moved, devices.stick_look()].map(|it| Vector2::new(it.x, it.y).cast::<f64>());
        let upward = if settings.inverts_look() { -1.0 } else { 1.0 };
        counts.component_mul(&Vector2::from(settings.mouse_rad)) * gain
            + Vector2::new(stick.x, stick.y * upward) * (settings.stick_radps * seconds.min(0.25))
    }
}
