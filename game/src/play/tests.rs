//! Plays the game by keys and mouse, with no window.

use farhold_physics::TICK_S;
use farhold_world::input::Source;
use farhold_world::scenario::Scenario;
use macroquad::input::KeyCode;
use macroquad::miniquad::{EventHandler, KeyMods};
use nalgebra::{Isometry3, Vector2, Vector3};

use super::Game;
use crate::input::Devices;
use crate::settings::Settings;
use crate::sight::Subject;

pub struct Player {
    pub game: Game,
    pub devices: Devices,
}

impl Player {
    pub fn new(scenario: &Scenario, viewer: bool) -> Self {
        let settings = Settings::parse(&Source::new("settings.toml", "")).unwrap();
        Self {
            game: Game::new(scenario, viewer).unwrap(),
            devices: Devices::new(settings.bindings),
        }
    }

    pub fn of(text: &str) -> Self {
        let text = format!("name = 'test'\nseconds = 1\n{text}");
        Self::new(
            &Scenario::parse(&Source::new("test.toml", &text)).unwrap(),
            true,
        )
    }

    pub fn subject(&self) -> Subject<'_> {
        self.game.subject().unwrap()
    }

    pub fn frame(&mut self, look_rad: Vector2<f64>, seconds: f64) {
        for action in self.devices.pressed.clone() {
            self.game.press(action).unwrap();
        }
        self.game.update(&self.devices, look_rad, seconds);
        self.devices.begin_frame();
        self.devices.armed = self.game.weapon_has_keys();
    }

    pub fn tap(&mut self, key: KeyCode) {
        self.devices.key_down_event(key, KeyMods::default(), false);
        self.devices.key_up_event(key, KeyMods::default());
        self.frame(Vector2::zeros(), 3.0 * TICK_S);
    }

    /// Plays until `done`, which must be within `frames` of one tick each.
    #[track_caller]
    pub fn until(&mut self, frames: u32, done: impl Fn(&Subject) -> bool) {
        for _ in 0..frames {
            self.frame(Vector2::zeros(), TICK_S);
            if done(&self.subject()) {
                return;
            }
        }
        panic!(
            "not done in {frames} frames; the last notice was {:?}",
            self.game.notice
        );
    }

    pub fn hold(&mut self, key: KeyCode) {
        self.devices.key_down_event(key, KeyMods::default(), false);
    }
}

pub const DECK: &str = "[[box]]\ncentre = [0, -0.5, 0]\nsize = [40, 1, 40]\n[[character]]\nname = 'ada'\nposition = [0, 0, 0]\n";

#[test]
fn newcomer_reaches_the_moon_with_the_keys_that_are_offered() {
    let mut player = Player::new(&Scenario::builtin("creative").unwrap(), false);
    player.hold(KeyCode::W);
    player.until(600, |subject| subject.boardable().is_some());
    player.devices.release_all();
    player.tap(KeyCode::F);
    player.tap(KeyCode::G);
    assert!(player.subject().helm().unwrap().on_autopilot());
    for _ in 0..5 {
        player.tap(KeyCode::Period);
    }
    let on_moon = |subject: &Subject| subject.cosmos.name(subject.view.body) == "moon";
    player.until(40_000, |subject| {
        on_moon(subject)
            && subject
                .helm()
                .is_some_and(|helm| helm.ship.controls.order.is_none())
    });
    player.tap(KeyCode::F);
    player.until(600, |subject| {
        subject.on_foot.is_some() && subject.seen.grounded && subject.altitude_m() < 0.5
    });
}

#[test]
fn mouse_turns_the_view_in_the_same_frame_at_any_frame_rate() {
    for frame_hz in [11.0, 60.0, 240.0] {
        let mut player = Player::of(DECK);
        player.tap(KeyCode::V);
        let step_rad = Vector2::new(0.031, 0.002);
        for frame in 1..=240 {
            player.frame(step_rad, 1.0 / frame_hz);
            let [yaw_rad, pitch_rad] = (step_rad * f64::from(frame)).into();
            let expected = Vector3::new(
                yaw_rad.sin() * pitch_rad.cos(),
                pitch_rad.sin(),
                -yaw_rad.cos() * pitch_rad.cos(),
            );
            let error = (player.game.chase.pose * -Vector3::z() - expected).norm();
            assert!(error < 1e-6, "{frame_hz} Hz, frame {frame}: off by {error}");
        }
    }
}

#[test]
fn chase_camera_stays_out_of_walls_and_floors() {
    let mut player = Player::of(&format!(
        "{DECK}[[box]]\ncentre = [0, 10, 1.01]\nsize = [40, 20, 0.02]"
    ));
    let mut longest_m = 0.0_f64;
    for frame in 0..900 {
        player.frame(
            Vector2::new(0.02, 0.03 * (f64::from(frame) * 0.027).cos()),
            TICK_S,
        );
        let at_m = player.game.chase.pose.translation.vector;
        assert!(at_m.z < 0.9 && at_m.y > 0.1, "frame {frame}: {at_m:?}");
        longest_m = longest_m.max(at_m.xz().norm());
    }
    assert!(longest_m > 3.0, "the boom never came out: {longest_m}");
}

#[test]
fn view_is_steady_on_the_deck_of_a_burning_ship() {
    let mut player = Player::of(
        "[site]\nkind = 'space'
         [[ship]]\nname = 'freighter'\nblueprint = 'freighter'\nposition = [0, 0, 0]\nvelocity = [3000, 0, 0]\nassist = false
         [[character]]\nname = 'player'\naboard = 'freighter'\nposition = [0, 0.27, 8]
         [[at]]\ntime = 0\nwho = 'freighter'\nthrust = [0, 0, -1]",
    );
    player.tap(KeyCode::V);
    player.until(60, |subject| subject.view.time_s > 0.5);
    player.hold(KeyCode::W);
    let frame_s = 1.0 / 144.0;
    let mut last: Option<Isometry3<f64>> = None;
    for frame in 0..500 {
        player.frame(Vector2::zeros(), frame_s);
        let eye = player
            .subject()
            .ride()
            .unwrap()
            .seen
            .motion
            .pose()
            .inv_mul(&player.game.chase.pose);
        if let Some(last) = last.replace(eye).filter(|_| frame > 72) {
            let jolt_m = (eye.translation.vector - last.translation.vector
                + Vector3::z() * (4.0 * frame_s))
                .norm();
            assert!(
                jolt_m < 1e-3 && eye.rotation.angle_to(&last.rotation) < 1e-4,
                "frame {frame}: {jolt_m} m"
            );
        }
    }
}

#[test]
fn onlooker_cannot_change_a_run_but_can_pause_and_step_it() {
    let mut player = Player::of(&format!(
        "{DECK}[[expect]]\nwho = 'ada'\nvalue = 'speed'\nduring = [0.5, 1]\nmax = 0.001"
    ));
    player.hold(KeyCode::W);
    player.tap(KeyCode::P);
    player.tap(KeyCode::N);
    player.frame(Vector2::zeros(), 1.0);
    assert_eq!(player.game.views.now.tick, 1);
    player.tap(KeyCode::P);
    player.until(90, |subject| subject.view.tick > 60);
    assert!(player.game.run().passed());
    player.tap(KeyCode::Enter);
    player.until(60, |subject| subject.velocity().0.norm() > 3.9);
}

#[test]
fn trip_with_too_little_fuel_has_to_be_asked_for_twice() {
    for (fuel_kg, presses) in [(160, 2), (1_000, 1)] {
        let mut player = Player::of(&format!(
            "site = {{ kind = 'game', survival = true }}\ncharacter = [{{ name = 'ada', seat = 'lander' }}]
            ship = [{{ name = 'lander', blueprint = 'lander', position = [0, 0, 0], on_ground = true, fuel = {fuel_kg} }}]"
        ));
        for press in 1..=presses {
            player.tap(KeyCode::G);
            let goes = player.subject().helm().unwrap().on_autopilot();
            assert_eq!(
                goes,
                press == presses,
                "{fuel_kg} kg: {:?}",
                player.game.notice
            );
        }
    }
}
