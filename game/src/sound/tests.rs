//! Listens to the game as it is played, with no window and no device.

use std::sync::{Arc, Mutex};

use farhold_physics::TICK_S;
use farhold_world::scenario::Scenario;
use macroquad::input::{KeyCode, MouseButton};
use nalgebra::{Vector2, Vector3};

use super::clips::Loop;
use super::ear::{Ear, SOLID_HZ, Source};
use super::output::Block;
use super::*;
use crate::play::tests::{DECK, Player};

/// Plays for `frames`, and gives every note of them with the drones of the last.
fn listen(player: &mut Player, frames: u32) -> Mix {
    let mut all = Mix::default();
    for _ in 0..frames {
        player.frame(Vector2::zeros(), TICK_S);
        let mix = player.game.score.take();
        all.notes.extend(mix.notes);
        all.drones = mix.drones;
    }
    all
}

fn drone(mix: &Mix, sound: Loop) -> Option<Placing> {
    let found = mix.drones.iter().find(|it| it.sound == sound);
    found.map(|it| it.placing)
}

fn count(mix: &Mix, clip: Clip) -> usize {
    mix.notes.iter().filter(|it| it.clip == clip).count()
}

/// A pilot in a lander at a place, with another lander holding its height beside it.
fn pilot(kind: &str, height_m: f64, velocity: &str) -> Player {
    let ship = |name: &str, x: f64| {
        format!(
            "[[ship]]\nname = '{name}'\nblueprint = 'lander'\nposition = [{x}, {height_m}, 0]\nvelocity = {velocity}\n"
        )
    };
    Player::of(&format!(
        "[site]\nkind = '{kind}'\n{}{}[[character]]\nname = 'ada'\nseat = 'own'\n",
        ship("own", 0.0),
        ship("other", 30.0)
    ))
}

struct Tape(Arc<Mutex<Vec<[f32; 2]>>>);

impl Sink for Tape {
    fn write(&mut self, block: &Block) -> Result<(), String> {
        self.0.lock().unwrap().extend(block);
        Ok(())
    }
}

#[test]
fn game_runs_without_audio_device() {
    type Open = fn(u32) -> Result<Tape, String>;
    let missing: Open = |_| Err("no device".into());
    let picky: Open = |rate_hz| match rate_hz {
        44_100 => Err("not at that rate".into()),
        _ => Ok(Tape(Arc::default())),
    };
    for open in [missing, picky] {
        let (warn, warnings) = mpsc::channel();
        let mut speaker = Speaker::with(open, move |cause| warn.send(cause).unwrap());
        let mut player = Player::of(DECK);
        for frame in 0..600 {
            player.frame(Vector2::zeros(), TICK_S);
            if frame % 6 == 0 {
                speaker.click(Clip::Click);
            }
            speaker.play(Some(&mut player.game.score), 1.0);
        }
        assert_eq!(player.game.ticks(), 600);
        let thread = speaker.thread.take().unwrap();
        drop(speaker);
        thread.join().unwrap();
        assert_eq!(warnings.iter().count(), 1);
    }
}

#[test]
fn click_reaches_the_device() {
    let tape = Arc::<Mutex<Vec<[f32; 2]>>>::default();
    let sink = Tape(Arc::clone(&tape));
    let mut speaker = Speaker::with(|_| Ok(sink), |cause| panic!("{cause}"));
    speaker.click(Clip::Click);
    speaker.play(None, 1.0);
    while !tape.lock().unwrap().iter().any(|it| it[0] > 0.02) {
        assert!(tape.lock().unwrap().len() < 5 * RATE_HZ as usize);
        thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn no_sound_clicks_at_its_ends() {
    for clip in Clip::ALL {
        let samples = clip.samples();
        assert!(samples.iter().all(|it| it.abs() <= 1.0001), "{clip:?}");
        assert!(samples.iter().any(|it| it.abs() > 0.03), "{clip:?}");
        assert!(
            samples[0].abs() + samples.last().unwrap().abs() < 0.004,
            "{clip:?}"
        );
    }
    for sound in Loop::ALL {
        let samples = sound.samples();
        let most = samples
            .windows(2)
            .map(|it| (it[1] - it[0]).abs())
            .fold(0.0, f32::max);
        assert!(
            (samples[0] - samples.last().unwrap()).abs() <= most,
            "{sound:?}"
        );
    }
}

#[test]
fn sounds_come_from_their_side_late_and_never_clip() {
    let player = Player::new(&Scenario::builtin("creative").unwrap(), false);
    let (subject, facing) = (player.subject(), player.game.chase.pose.rotation);
    let ear = Ear::new(&subject, facing);
    let at_m = ear.at_m + facing * Vector3::new(-68.0, 0.0, 0.0);
    let (reach_m, on) = (100.0, None);
    let mut mix = Mix {
        volume: 1.0,
        ..Mix::default()
    };
    (0..500).for_each(|_| mix.strike(Clip::Blast, ear.place(Source { at_m, reach_m, on })));
    let (mut mixer, mut block, mut tape) = (Mixer::default(), [[0.0; 2]; BLOCK], Vec::new());
    mixer.take(mix);
    for _ in 0..60 {
        mixer.fill(&mut block);
        tape.extend(block);
    }
    let first = tape.iter().position(|it| it[0] != 0.0).unwrap();
    assert!((first as f64 / f64::from(RATE_HZ) - 0.2).abs() < 0.002);
    let peak = |side: usize| tape.iter().map(|it| it[side].abs()).fold(0.0, f32::max);
    assert!(peak(0) > 0.9 && peak(0) <= 1.0 && peak(1) < 0.2);
}

#[test]
fn steps_follow_the_ground() {
    let mut meadow = Player::new(&Scenario::builtin("start").unwrap(), false);
    assert_eq!(count(&listen(&mut meadow, 60), Clip::StepGrass), 0);
    meadow.hold(KeyCode::S);
    assert!((4..=8).contains(&count(&listen(&mut meadow, 120), Clip::StepGrass)));
    let mut deck = Player::of(DECK);
    deck.hold(KeyCode::S);
    let mix = listen(&mut deck, 120);
    assert!(count(&mix, Clip::StepMetal) >= 4 && count(&mix, Clip::StepGrass) == 0);
}

#[test]
fn engines_follow_the_throttle_and_wind_the_air() {
    let mut low = pilot("game", 200.0, "[0, 0, 0]");
    let own = |mix: &Mix| drone(mix, Loop::Roar).unwrap();
    let hovering = listen(&mut low, 60);
    low.hold(KeyCode::Space);
    let climbing = listen(&mut low, 20);
    assert!(
        own(&climbing).gain > own(&hovering).gain && own(&climbing).pitch > own(&hovering).pitch
    );
    let wind = |height_m: f64| {
        let mix = listen(&mut pilot("game", height_m, "[60, 0, 0]"), 2);
        drone(&mix, Loop::Wind).map_or(0.0, |it| it.gain)
    };
    let [thick, thin, none] = [200.0, 5_000.0, 12_000.0].map(wind);
    assert!(thick > 3.0 * drone(&hovering, Loop::Wind).unwrap().gain);
    assert!(thick > 1.5 * thin && thin > 0.0 && none == 0.0);
}

#[test]
fn vacuum_leaves_only_what_the_hull_carries() {
    let engines = |kind: &str| -> Vec<Placing> {
        let drones = listen(&mut pilot(kind, 200.0, "[0, 0, 0]"), 30).drones;
        let roars = drones.iter().filter(|it| it.sound == Loop::Roar);
        roars.map(|it| it.placing).collect()
    };
    assert_eq!(engines("game").len(), 2);
    let airless = engines("planet");
    assert!(airless.len() == 1 && airless[0].clear_hz == SOLID_HZ);
}

#[test]
fn shot_is_heard_once() {
    let mut player = Player::new(&Scenario::builtin("range").unwrap(), false);
    player.tap(KeyCode::J);
    player.tap(KeyCode::Key2);
    listen(&mut player, 30);
    player.hold_button(MouseButton::Left);
    player.frame(Vector2::zeros(), TICK_S);
    player.devices.release_all();
    assert_eq!(count(&listen(&mut player, 40), Clip::Rifle), 1);
}
