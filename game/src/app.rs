//! One frame of the client: input, ticks, the scene and the HUD, in that order.

use std::sync::Arc;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::input::{mouse_position, set_cursor_grab, show_mouse};
use macroquad::math::Vec2;
use macroquad::miniquad::window::dpi_scale;
use macroquad::window::set_fullscreen;
use nalgebra::Vector2;

use crate::Failure;
use crate::build::hud::Album;
use crate::hud::{self, Lens, Pen, Sheet};
use crate::input::{Action, Devices, Place};
use crate::map::Map;
use crate::play::Game;
use crate::render::{Camera, Renderer};
use crate::settings::Settings;
use crate::stage::Stage;

/// What has the screen and the pointer.
#[derive(Clone, Copy, PartialEq)]
enum Screen {
    World,
    Map,
    /// The list of keys, over a paused game.
    Menu,
}

pub struct App {
    settings: Settings,
    game: Game,
    renderer: Renderer,
    stage: Stage,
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
    quit: bool,
    /// The recent mean of the time that a frame takes.
    frame_s: f64,
}

impl App {
    pub fn new(settings: Settings, game: Game, live: bool) -> Result<Self, Failure> {
        let renderer = Renderer::new(Arc::clone(game.cosmos()), settings.quality)?;
        Ok(Self {
            stage: Stage::new(&renderer),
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
            quit: false,
            frame_s: 0.0,
            settings,
            game,
            renderer,
        })
    }

    pub fn has_quit(&self) -> bool {
        self.quit
    }

    /// Takes this frame's input, and plays the `seconds` that the last frame took.
    pub fn update(&mut self, seconds: f64) -> Result<(), Failure> {
        self.frame_s += (seconds - self.frame_s) * (4.0 * seconds).min(1.0);
        self.devices.begin_frame();
        repeat_all_miniquad_input(&mut self.devices, self.subscriber);
        if !self.live {
            self.devices.release_all();
        }
        for action in self.devices.pressed.clone() {
            self.press(action)?;
        }
        let look_rad = self.use_mouse();
        let seconds = if self.screen == Screen::Menu {
            0.0
        } else {
            seconds
        };
        let pointer = self.devices.pointer_px.map(|at| self.pen.point_at(at));
        self.game.builder.pointer = pointer.map(|at| at - self.pen.size / 2.0);
        self.game.update(&self.devices, look_rad, seconds);

        let has_panel = self.game.has_panel();
        let grabbed = self.wants_pointer && self.screen == Screen::World && !has_panel;
        if grabbed != self.devices.is_grabbed() {
            set_cursor_grab(grabbed);
            show_mouse(!grabbed);
            self.devices
                .set_grab(grabbed.then(|| Vec2::from(mouse_position()) * dpi_scale()));
        }
        Ok(())
    }

    fn press(&mut self, action: Action) -> Result<(), Failure> {
        let in_menu = self.screen == Screen::Menu;
        match action {
            Action::Menu if self.screen == Screen::World && self.game.back_out() => {}
            _ if self.game.has_panel() => self.game.press(action)?,
            Action::Menu if self.screen != Screen::World => self.screen = Screen::World,
            Action::Help if in_menu => self.screen = Screen::World,
            Action::Menu | Action::Help => self.screen = Screen::Menu,
            Action::Quit if in_menu => self.quit = true,
            Action::Quit => self.screen = Screen::Menu,
            Action::Fullscreen => {
                self.fullscreen ^= true;
                set_fullscreen(self.fullscreen);
            }
            _ if in_menu => {}
            // The map hides the ghost and the builder's menus.
            Action::Blueprints | Action::Pack if self.screen == Screen::Map => {}
            _ if self.screen == Screen::Map && action.place() == Place::Foot => {}
            Action::Map if self.screen == Screen::Map => self.screen = Screen::World,
            Action::Map => match self
                .game
                .subject()
                .and_then(|subject| Map::open(&subject, self.game.hands.target(&subject)))
            {
                Some(map) => (self.map, self.screen) = (map, Screen::Map),
                None => self.game.tell("This site has no orbits to map"),
            },
            Action::Hud => self.hud ^= true,
            Action::Figures => self.figures ^= true,
            Action::Sweeps => self.sweeps ^= true,
            _ => {
                let was_watching = self.game.watching;
                self.game.press(action)?;
                if was_watching != self.game.watching {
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
            Screen::World if self.game.has_panel() => {}
            Screen::World => {
                if !self.game.builder.takes_wheel() {
                    self.game.chase.zoom_in(devices.notches.into());
                }
                self.wants_pointer |= devices.click_px.is_some() && !self.game.watching;
                let gain = match devices.is_grabbed() {
                    true => 1.0,
                    // A drag has only the window's width to turn in.
                    false => 3.0 * f64::from(devices.drag.is_some()),
                };
                let counts = Vector2::new(devices.moved.x, devices.moved.y).cast::<f64>();
                return counts.component_mul(&Vector2::from(self.settings.mouse_rad)) * gain;
            }
            Screen::Map => {
                if let Some(target) = self
                    .game
                    .subject()
                    .and_then(|subject| self.map.use_mouse(devices, &subject))
                {
                    self.game.hands.chosen = Some(target);
                }
            }
            Screen::Menu if devices.click_px.is_some() => {
                (self.screen, self.wants_pointer) = (Screen::World, !self.game.watching);
            }
            Screen::Menu => {}
        }
        Vector2::zeros()
    }

    fn camera(&self) -> Camera {
        match self.game.subject().filter(|_| self.screen == Screen::Map) {
            Some(subject) => self.map.camera(&subject),
            None => Camera {
                body: self.game.views.now.body,
                position_m: self.game.chase.pose.translation.vector,
                rotation: self.game.chase.pose.rotation,
                fov_y_rad: self.settings.fov_y_rad,
            },
        }
    }

    /// Waits until all the ground in view is built.
    pub fn settle(&mut self) {
        self.renderer
            .settle(&self.camera(), self.game.views.now.time_s);
    }

    pub fn draw(&mut self) {
        let camera = self.camera();
        let scene = self
            .stage
            .set(&self.game, &camera, &self.renderer, self.sweeps);
        self.renderer
            .draw(&camera, self.game.views.now.time_s, scene);
        let Some(subject) = self.game.subject() else {
            return;
        };
        self.pen.fit_window();
        let sheet = Sheet {
            pen: &self.pen,
            album: &self.album,
            lens: Lens::new(&camera, self.pen.size),
            keys: &self.settings.bindings,
            game: &self.game,
            subject: &subject,
        };
        match self.screen {
            Screen::World if self.hud || self.game.has_panel() => {
                hud::draw(&sheet, self.live && !self.wants_pointer)
            }
            Screen::World => {}
            Screen::Map => self.map.draw(&sheet, &self.devices),
            Screen::Menu => hud::menu(&sheet, self.settings.path.as_deref()),
        }
        if self.figures && self.screen != Screen::Menu {
            hud::figures(&sheet, self.frame_s, &self.renderer.figures());
        }
    }
}
