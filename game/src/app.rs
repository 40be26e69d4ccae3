//! One frame of the client in its window: events, the desk's work, sound, the scene and the HUD.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::input::{mouse_position, set_cursor_grab, show_mouse};
use macroquad::math::Vec2;
use macroquad::miniquad::window::{dpi_scale, screen_size};
use macroquad::window::{clear_background, set_fullscreen};
use nalgebra::{UnitQuaternion, Vector3};

use crate::desk::{Desk, Window};
use crate::hud::{Lens, Pen, ink};
use crate::input::Pads;
use crate::input::pad::PadUse;
use crate::keep::Shell;
use crate::overlay::{self, Album, Sheet};
use crate::play::{Game, cause_of};
use crate::render::{Camera, Renderer};
use crate::sound::{Clip, Speaker};
use crate::stage::Stage;
use crate::{Failure, menu};

/// How far the camera turns, as a share of its field, to keep its subject in sight beside the menu.
const ASIDE: f64 = 0.3;
/// How long a frame of the loading screen waits for the ground.
const LOADING_FRAME: Duration = Duration::from_millis(100);
/// How long a change of quality waits for it, as the ground is then built afresh.
const REDRAWING: Duration = Duration::from_secs(2);

struct RealWindow;

impl Window for RealWindow {
    fn size_px(&self) -> Vec2 {
        screen_size().into()
    }

    fn dpi(&self) -> f32 {
        dpi_scale()
    }

    fn grab(&mut self, on: bool) -> Vec2 {
        set_cursor_grab(on);
        show_mouse(!on);
        Vec2::from(mouse_position()) * dpi_scale()
    }

    fn set_fullscreen(&mut self, on: bool) {
        set_fullscreen(on);
    }
}

pub struct App {
    pub desk: Desk,
    /// Made with the first game, so that the title screen waits for no shader.
    theatre: Option<(Renderer, Stage)>,
    speaker: Speaker,
    pads: Pads,
    pen: Pen,
    album: Album,
    subscriber: usize,
    /// The recent mean of the time that a frame takes.
    frame_s: f64,
    /// The time since the window opened, by which the title screen moves.
    open_s: f64,
    /// How much of its turn aside for the menu the camera has made.
    aside: f64,
}

impl App {
    pub fn new(shell: Shell, live: bool) -> Result<Self, Failure> {
        let mut app = Self {
            desk: Desk::new(shell, live),
            theatre: None,
            speaker: Speaker::open(),
            pads: Pads::open(),
            pen: Pen::new(),
            album: Album::default(),
            subscriber: register_input_subscriber(),
            frame_s: 0.0,
            open_s: 0.0,
            aside: 0.0,
        };
        app.follow_game()?;
        Ok(app)
    }

    /// Takes this frame's input, and plays the `seconds` that the last frame took.
    pub fn update(&mut self, seconds: f64) -> Result<(), Failure> {
        self.frame_s += (seconds - self.frame_s) * (4.0 * seconds).min(1.0);
        self.open_s += seconds;
        // First, so that the loading screen has said what this slow step is.
        self.follow_game()?;
        self.build_ground();
        self.desk.begin_frame();
        repeat_all_miniquad_input(&mut self.desk.devices, self.subscriber);
        while let Some(event) = self.pads.poll() {
            self.desk.devices.pad_event(event);
        }
        self.desk.update(&mut RealWindow, seconds)?;
        let aside = f64::from(self.desk.shell.menu.is_some());
        self.aside += (aside - self.aside) * (12.0 * seconds).min(1.0);

        let shell = &mut self.desk.shell;
        if self.desk.has_clicked {
            let note = shell.menu.as_ref().and_then(|it| it.note.as_ref());
            let is_refused = note.is_some_and(|it| it.is_bad);
            self.speaker.click(if is_refused {
                Clip::Refuse
            } else {
                Clip::Click
            });
        }
        let is_heard = shell.menu.is_none() && shell.progress().is_none();
        let score = shell
            .game
            .as_mut()
            .filter(|_| is_heard)
            .map(|it| &mut it.score);
        self.speaker.play(score, shell.settings.volume);
        Ok(())
    }

    /// Has the renderer draw the game that there now is, at the quality that is now set.
    fn follow_game(&mut self) -> Result<(), Failure> {
        let shell = &mut self.desk.shell;
        let is_another = std::mem::take(&mut shell.is_another_game);
        let Some(game) = &shell.game else {
            return Ok(());
        };
        let (cosmos, quality) = (Arc::clone(game.cosmos()), shell.settings.quality);
        let mut is_redrawn = false;
        if let Some((renderer, stage)) = &mut self.theatre {
            is_redrawn = !is_another && renderer.quality() != quality;
            renderer.set_quality(quality)?;
            if is_another {
                renderer.set_cosmos(cosmos);
                (*stage, self.aside) = (Stage::new(renderer), 0.0);
            }
        } else {
            let renderer = Renderer::new(cosmos, quality)?;
            let stage = Stage::new(&renderer);
            (self.theatre, self.aside) = (Some((renderer, stage)), 0.0);
        }
        if is_redrawn && let Some((renderer, camera, time_s)) = self.shot() {
            renderer.load(&camera, time_s, REDRAWING);
        }
        Ok(())
    }

    pub fn renderer(&mut self) -> Option<&mut Renderer> {
        self.theatre.as_mut().map(|it| &mut it.0)
    }

    /// The renderer, with the camera and the time that it is to draw.
    fn shot(&mut self) -> Option<(&mut Renderer, Camera, f64)> {
        let game = self.desk.shell.game.as_ref()?;
        let (camera, time_s) = (self.camera(game), game.views.now.time_s);
        Some((self.renderer()?, camera, time_s))
    }

    /// Builds a frame's worth of the ground that a new game waits for.
    fn build_ground(&mut self) {
        if self.desk.shell.ground.is_some() {
            let share = (self.shot())
                .map(|(renderer, camera, time_s)| renderer.load(&camera, time_s, LOADING_FRAME));
            self.desk.shell.ground = share.filter(|it| *it < 1.0);
        }
    }

    /// Waits until all the ground in view is built.
    pub fn settle(&mut self) {
        if let Some((renderer, camera, time_s)) = self.shot() {
            renderer.settle(&camera, time_s);
        }
        self.desk.shell.ground = None;
    }

    fn camera(&self, game: &Game) -> Camera {
        if let Some((map, subject)) = self.desk.map.as_ref().zip(game.subject()) {
            return map.camera(&subject);
        }
        let fov_y_rad = self.desk.shell.settings.fov_y_rad;
        let aside =
            UnitQuaternion::from_axis_angle(&Vector3::y_axis(), self.aside * ASIDE * fov_y_rad);
        let pose = game.chase.shaken();
        Camera {
            body: game.views.now.body,
            position_m: pose.translation.vector,
            rotation: pose.rotation * aside,
            fov_y_rad,
        }
    }

    pub fn draw(&mut self) {
        self.pen.begin_frame(self.desk.fit(&RealWindow));
        let (shell, keys) = (&self.desk.shell, &self.desk.devices.bindings);
        if let Some((words, share)) = shell.progress() {
            return menu::loading(&self.pen, keys, self.open_s, words, share);
        }
        match &shell.game {
            None => menu::vista(&self.pen, self.open_s),
            // Nothing in a broken world can be trusted not to panic again.
            Some(game) if game.breakdown.is_some() => clear_background(ink::PANEL),
            Some(_) => self.draw_game().unwrap_or_default(),
        }
        let Desk { shell, devices, .. } = &self.desk;
        match &shell.menu {
            Some(menu) => menu.draw(&self.pen, &shell.settings, &devices.bindings),
            None => {
                let keeper = shell.keeper.as_ref();
                let done = keeper.and_then(|it| it.done.as_ref()).map(|it| &it.0);
                let failure = keeper.and_then(|it| it.failure.as_ref());
                menu::tidings(
                    &self.pen,
                    done,
                    failure,
                    shell.alert.as_ref().map(|it| &it.0),
                );
            }
        }
        if devices.pad_use == PadUse::Pointer && devices.bindings.names_pad {
            overlay::pad_pointer(&self.pen, devices.pointer_px);
        }
    }

    fn draw_game(&mut self) -> Option<()> {
        let desk = &self.desk;
        let game = desk.shell.game.as_ref()?;
        let camera = self.camera(game);
        let (renderer, stage) = self.theatre.as_mut()?;
        let scene = stage.set(game, &camera, renderer, desk.sweeps);
        renderer.draw(&camera, game.views.now.time_s, scene);
        let subject = game.subject().filter(|_| desk.shell.menu.is_none())?;
        let sheet = Sheet {
            pen: &self.pen,
            album: &self.album,
            lens: Lens::new(&camera, self.pen.size),
            keys: &desk.devices.bindings,
            hints: desk.shell.settings.hints,
            demo: desk.shell.demo,
            game,
            subject: &subject,
        };
        match &desk.map {
            Some(map) => map.draw(&sheet, &desk.devices),
            None if desk.hud || game.has_panel() => {
                crate::overlay::draw(&sheet, desk.awaits_click())
            }
            None => {}
        }
        if desk.sweeps && desk.map.is_none() {
            overlay::legend(&sheet);
        }
        if desk.figures {
            overlay::figures(&sheet, self.frame_s, &renderer.figures());
        }
        Some(())
    }
}

/// Does part of a frame. If that panics, the game and its replay are kept before the client ends.
pub fn guarded<T>(
    app: &mut App,
    work: impl FnOnce(&mut App) -> Result<T, Failure>,
) -> Result<T, Failure> {
    panic::catch_unwind(AssertUnwindSafe(|| work(app)))
        .unwrap_or_else(|bug| Err(Failure::Bug(app.desk.shell.salvage(cause_of(&*bug)))))
}
