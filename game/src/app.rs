//! One frame of the client: input, ticks, the scene and the HUD, in that order.

use std::sync::Arc;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::input::{mouse_position, set_cursor_grab, show_mouse};
use macroquad::math::Vec2;
use macroquad::miniquad::window::dpi_scale;
use macroquad::window::{clear_background, set_fullscreen};
use nalgebra::{UnitQuaternion, Vector2, Vector3};

use crate::Failure;
use crate::build::hud::Album;
use crate::crowd;
use crate::hud::{self, Lens, Pen, Sheet, ink};
use crate::input::{Action, Devices, Place};
use crate::keep::Shell;
use crate::map::Map;
use crate::menu::{self, Page};
use crate::render::{Camera, Renderer};
use crate::sound::{Clip, Speaker};
use crate::stage::Stage;

/// How far the camera turns, as a share of its field, to keep its subject in sight beside the menu.
const ASIDE: f64 = 0.3;

/// What has the screen and the pointer while no menu is over it.
#[derive(Clone, Copy, PartialEq)]
enum Screen {
    World,
    Map,
}

pub struct App {
    pub shell: Shell,
    pub renderer: Renderer,
    stage: Stage,
    speaker: Speaker,
    pen: Pen,
    album: Album,
    map: Map,
    devices: Devices,
    subscriber: usize,
    screen: Screen,
    /// Whether the pointer is to be grabbed while the world is on the screen.
    wants_pointer: bool,
    /// Whether a person is playing. A recording takes no input.
    live: bool,
    hud: bool,
    figures: bool,
    sweeps: bool,
    fullscreen: bool,
    /// The recent mean of the time that a frame takes.
    frame_s: f64,
    /// How much of its turn aside for the menu the camera has made.
    aside: f64,
}

impl App {
    pub fn new(shell: Shell, live: bool) -> Result<Self, Failure> {
        let Shell { settings, game, .. } = &shell;
        let renderer = Renderer::new(Arc::clone(game.cosmos()), settings.quality)?;
        Ok(Self {
            stage: Stage::new(&renderer),
            speaker: Speaker::open(),
            pen: Pen::new(),
            album: Album::default(),
            map: Map::default(),
            devices: Devices::new(settings.bindings.clone()),
            subscriber: register_input_subscriber(),
            screen: Screen::World,
            wants_pointer: live && !game.watching,
            live,
            hud: true,
            figures: false,
            sweeps: false,
            fullscreen: false,
            frame_s: 0.0,
            aside: f64::from(shell.menu.is_some()),
            shell,
            renderer,
        })
    }

    /// Quits as the close button or a signal asks, unless the game cannot be saved.
    pub fn close(&mut self) {
        self.shell.close(&self.devices);
    }

    /// Takes this frame's input, and plays the `seconds` that the last frame took.
    pub fn update(&mut self, seconds: f64) -> Result<(), Failure> {
        self.frame_s += (seconds - self.frame_s) * (4.0 * seconds).min(1.0);
        self.devices.begin_frame();
        self.devices.armed = self.shell.game.weapon_has_keys();
        repeat_all_miniquad_input(&mut self.devices, self.subscriber);
        if !self.live {
            self.devices.release_all();
        }
        for action in self.devices.pressed.clone() {
            self.press(action)?;
        }
        let look_rad = self.use_mouse();
        let pointer = self.devices.pointer_px.map(|at| self.pen.point_at(at));
        let in_menu = pointer.map(|at| at - menu::corner(&self.pen));
        if self.shell.menu.is_some() {
            self.shell.work_menu(&self.devices, in_menu);
            self.wants_pointer = self.live && !self.shell.game.watching;
        }
        if std::mem::take(&mut self.shell.is_another_game) {
            self.renderer
                .set_cosmos(Arc::clone(self.shell.game.cosmos()));
            (self.stage, self.screen) = (Stage::new(&self.renderer), Screen::World);
            self.settle();
        }
        self.shell.game.builder.pointer = pointer.map(|at| at - self.pen.size / 2.0);
        let views = &mut self.shell.game.views;
        (views.earlier.plans, views.later.plans) = (self.sweeps, self.sweeps);
        self.shell.update(&self.devices, look_rad, seconds);
        let aside = f64::from(self.shell.menu.is_some());
        self.aside += (aside - self.aside) * (12.0 * seconds).min(1.0);

        let has_panel = self.shell.game.has_panel() || self.shell.menu.is_some();
        if has_panel && self.devices.click_px.is_some() {
            self.speaker.click(Clip::Click);
        }
        let score = (self.shell.menu.is_none()).then_some(&mut self.shell.game.score);
        self.speaker.play(score, 0.8);
        let grabbed = self.wants_pointer && self.screen == Screen::World && !has_panel;
        if grabbed != self.devices.is_grabbed() {
            set_cursor_grab(grabbed);
            show_mouse(!grabbed);
            self.devices
                .set_grab(grabbed.then(|| Vec2::from(mouse_position()) * dpi_scale()));
        }
        Ok(())
    }

    pub fn press(&mut self, action: Action) -> Result<(), Failure> {
        match action {
            Action::Fullscreen => {
                self.fullscreen ^= true;
                set_fullscreen(self.fullscreen);
            }
            _ if self.shell.menu.is_some() => drop(self.shell.press(action, &self.devices)),
            Action::Menu if self.screen == Screen::World && self.shell.game.back_out() => {}
            _ if self.shell.game.has_panel() => self.shell.game.press(action)?,
            Action::Menu if self.screen != Screen::World => self.screen = Screen::World,
            _ if self.shell.press(action, &self.devices) => {}
            // The map hides the ghost and the builder's menus.
            Action::Blueprints | Action::Pack if self.screen == Screen::Map => {}
            _ if self.screen == Screen::Map
                && matches!(action.place(), Place::Foot | Place::Tools | Place::Arms) => {}
            Action::Map if self.screen == Screen::Map => self.screen = Screen::World,
            Action::Map => match self
                .shell
                .game
                .subject()
                .and_then(|subject| Map::open(&subject, self.shell.game.hands.target(&subject)))
            {
                Some(map) => (self.map, self.screen) = (map, Screen::Map),
                None => self.shell.game.tell("This site has no orbits to map"),
            },
            Action::Hud => self.hud ^= true,
            Action::Figures => self.figures ^= true,
            Action::Sweeps => self.sweeps ^= true,
            _ => {
                let was_watching = self.shell.game.watching;
                self.shell.game.press(action)?;
                if was_watching != self.shell.game.watching {
                    self.wants_pointer = was_watching;
                }
            }
        }
        Ok(())
    }

    /// Gives the mouse to whatever has the screen, and returns how far it turns the view.
    fn use_mouse(&mut self) -> Vector2<f64> {
        let devices = &self.devices;
        self.wants_pointer &= !devices.lost_focus;
        match self.screen {
            _ if self.shell.menu.is_some() => {}
            Screen::World if self.shell.game.has_panel() => {}
            Screen::World => {
                if !self.shell.game.builder.takes_wheel() {
                    self.shell.game.chase.zoom_in(devices.notches.into());
                }
                self.wants_pointer |= devices.click_px.is_some() && !self.shell.game.watching;
                let gain = match devices.is_grabbed() {
                    true => 1.0,
                    // A drag has only the window's width to turn in.
                    false => 3.0 * f64::from(devices.drag.is_some()),
                };
                let counts = Vector2::new(devices.moved.x, devices.moved.y).cast::<f64>();
                return counts.component_mul(&Vector2::from(self.shell.settings.mouse_rad)) * gain;
            }
            Screen::Map => {
                if let Some(target) = self
                    .shell
                    .game
                    .subject()
                    .and_then(|subject| self.map.use_mouse(devices, &subject))
                {
                    self.shell.game.hands.chosen = Some(target);
                }
            }
        }
        Vector2::zeros()
    }

    fn camera(&self) -> Camera {
        let aside_rad = self.aside * ASIDE * self.shell.settings.fov_y_rad;
        let aside = UnitQuaternion::from_axis_angle(&Vector3::y_axis(), aside_rad);
        match self
            .shell
            .game
            .subject()
            .filter(|_| self.screen == Screen::Map)
        {
            Some(subject) => self.map.camera(&subject),
            None => Camera {
                body: self.shell.game.views.now.body,
                position_m: self.shell.game.chase.pose.translation.vector,
                rotation: self.shell.game.chase.pose.rotation * aside,
                fov_y_rad: self.shell.settings.fov_y_rad,
            },
        }
    }

    /// Waits until all the ground in view is built.
    pub fn settle(&mut self) {
        self.renderer
            .settle(&self.camera(), self.shell.game.views.now.time_s);
    }

    pub fn draw(&mut self) {
        self.pen.begin_frame();
        match self.shell.game.breakdown {
            // Nothing in a broken world can be trusted not to panic again.
            Some(_) => clear_background(ink::PANEL),
            None => self.draw_game(),
        }
        match (&self.shell.menu, &self.shell.keeper) {
            (Some(menu), _) if menu.page != Page::Keys => {
                menu.draw(&self.pen, &self.shell.settings)
            }
            (None, Some(keeper)) => menu::saving(&self.pen, keeper),
            _ => {}
        }
    }

    fn draw_game(&mut self) {
        let camera = self.camera();
        let scene = self
            .stage
            .set(&self.shell.game, &camera, &self.renderer, self.sweeps);
        self.renderer
            .draw(&camera, self.shell.game.views.now.time_s, scene);
        let Some(subject) = self.shell.game.subject() else {
            return;
        };
        let sheet = Sheet {
            pen: &self.pen,
            album: &self.album,
            lens: Lens::new(&camera, self.pen.size),
            keys: &self.shell.settings.bindings,
            game: &self.shell.game,
            subject: &subject,
        };
        if let Some(menu) = &self.shell.menu {
            if menu.page == Page::Keys {
                menu::keys(&sheet, &self.shell.settings.path);
            }
            return;
        }
        match self.screen {
            Screen::World if self.hud || self.shell.game.has_panel() => {
                hud::draw(&sheet, self.live && !self.wants_pointer)
            }
            Screen::World => {}
            Screen::Map => self.map.draw(&sheet, &self.devices),
        }
        if self.sweeps && self.screen == Screen::World {
            crowd::legend(&sheet);
        }
        if self.figures {
            hud::figures(&sheet, self.frame_s, &self.renderer.figures());
        }
    }
}
