//! Gathers by keys and mouse, with no window.

use farhold_physics::TICK_S;
use farhold_world::content::Key;
use farhold_world::sim::{Drilling, Tool, Work};
use macroquad::input::{KeyCode, MouseButton};
use macroquad::math::Vec2;
use macroquad::miniquad::EventHandler;
use nalgebra::{Point3, Vector2, Vector3};

use crate::play::tests::{DECK, Player};
use crate::sight::{Subject, Vessel, pose_of};

const MEADOW: &str = "[site]\nkind = 'game'\nsurvival = true\n";
const ADA: &str = "[[character]]\nname = 'ada'\nposition = [0, 0, 0]\non_ground = true\n";

impl Player {
    /// Turns until the crosshair is on a point.
    pub fn sight_on(&mut self, point_m: impl Fn(&Subject) -> Point3<f64>) {
        for _ in 0..12 {
            let own_m = self.game.chase.pose.inverse() * point_m(&self.subject());
            let look_rad = Vector2::new(
                own_m.x.atan2(-own_m.z),
                own_m.y.atan2(own_m.xz().coords.norm()),
            );
            self.frame(look_rad, TICK_S);
        }
    }

    /// Where the nearest deposit of `item` is, as the planet turns.
    fn nearest(&self, item: &str) -> impl Fn(&Subject) -> Point3<f64> + Copy + use<> {
        let world = self.game.run().world();
        let found = world.nearest(self.subject().seen.id, Key::new(item).unwrap());
        let deposit = found.unwrap().deposit;
        let (host, heart_m) = (deposit.id.host, Point3::from(deposit.heart_m()));
        move |it: &Subject| pose_of(host, it).unwrap() * heart_m
    }

    /// Walks at the nearest deposit of `item` until it is `near_m` away, and looks at it.
    fn go_to(&mut self, item: &str, near_m: f64) {
        let heart_m = self.nearest(item);
        self.sight_on(heart_m);
        self.hold(KeyCode::W);
        self.until(900, |it| {
            (heart_m(it).coords - it.seen.motion.position_m).norm() < near_m
        });
        self.devices.release_all();
        self.sight_on(heart_m);
    }

    pub fn hold_button(&mut self, button: MouseButton) {
        self.devices.set_grab(Some(Vec2::ZERO));
        self.devices.mouse_button_down_event(button, 0.0, 0.0);
    }

    pub fn pull_trigger(&mut self, seconds: f64) {
        self.hold_button(MouseButton::Left);
        for _ in 0..(seconds * 10.0) as u32 {
            self.frame(Vector2::zeros(), 0.1);
        }
        self.devices.release_all();
        self.frame(Vector2::zeros(), 0.1);
    }

    pub fn carries(&self, item: &str) -> u32 {
        let pack = self.game.run().world().pack(self.subject().seen.id);
        pack.unwrap().goods().count(Key::new(item).unwrap())
    }
}

#[test]
fn seat_is_not_offered_while_its_key_would_pick() {
    let scout = Player::of(&format!("{MEADOW}{ADA}"));
    let (bush, start) = (
        scout.nearest("berries")(&scout.subject()),
        scout.subject().seen.motion,
    );
    let bush_m = start.rotation.inverse() * (bush.coords - start.position_m);
    let (x, z) = (bush_m.x - 5.0, bush_m.z + 2.0);
    let lander = format!(
        "[[ship]]\nname = 'tug'\nblueprint = 'lander'\nposition = [{x}, 0, {z}]\non_ground = true\n"
    );
    let mut player = Player::of(&format!("{MEADOW}{ADA}{lander}"));
    player.go_to("berries", 2.5);
    assert!(player.subject().boardable().is_some());
    assert!(player.subject().view.hands.plant.is_some());
    assert!(player.game.offered_seat().is_none());
    player.sight_on(|it| (it.seen.motion.position_m + it.up() * 50.0).into());
    assert!(player.game.offered_seat().is_some());
}

#[test]
fn newcomer_picks_berries_drills_iron_and_scans() {
    let mut player = Player::of(&format!("{MEADOW}{ADA}"));
    player.go_to("berries", 2.5);
    player.tap(KeyCode::F);
    assert_eq!(player.carries("berries"), 3);
    player.go_to("iron_ore", 4.0);
    player.pull_trigger(1.0);
    assert_eq!(player.carries("iron_ore"), 0);
    player.tap(KeyCode::R);
    player.pull_trigger(4.2);
    assert_eq!(player.carries("iron_ore"), 12);
    player.tap(KeyCode::Y);
    assert!(player.subject().view.hands.scanned.len() >= 7);
}

#[test]
fn tool_and_block_share_the_hand() {
    let mut player = Player::of(&format!("[site]\nsurvival = true\n{DECK}"));
    let mut held_after = |key: KeyCode| {
        player.tap(key);
        player.frame(Vector2::zeros(), 3.0 * TICK_S);
        (
            player.subject().view.hands.wield.tool,
            player.game.builder.is_building(),
        )
    };
    assert_eq!(held_after(KeyCode::R), (Some(Tool::Drill), false));
    assert_eq!(held_after(KeyCode::Key1), (None, true));
    assert_eq!(held_after(KeyCode::R), (None, true));
    assert_eq!(held_after(KeyCode::H), (Some(Tool::Welder), false));
    assert_eq!(held_after(KeyCode::U), (Some(Tool::Grinder), false));
    assert_eq!(held_after(KeyCode::U), (None, false));
    held_after(KeyCode::Key1);
    player.hold_button(MouseButton::Right);
    player.frame(Vector2::zeros(), TICK_S);
    assert_eq!(player.game.tools.held(), Some(Tool::Grinder));
}

#[test]
fn tool_meets_the_small_block_under_the_crosshair_in_either_view() {
    let ship = "[[ship]]\nname = 'miner'\nblueprint = 'miner'\nposition = [-1, 0, -5]\nheading = 180\non_ground = true\n";
    let mut player = Player::of(&format!("{DECK}{ship}"));
    player.tap(KeyCode::U);
    for _ in 0..2 {
        let lamp_m = |it: &Subject| {
            let miner: Vessel = it.ships().next().unwrap();
            miner.at(Vector3::new(1.0, 1.0, -2.5)).position_m.into()
        };
        (0..6).for_each(|_| player.sight_on(lamp_m));
        let work = player.subject().view.hands.aimed.as_ref().map(|it| it.work);
        assert!(
            matches!(work, Some(Work::Block { block, .. }) if block.kind.name() == "light"),
            "{work:?}"
        );
        player.tap(KeyCode::V);
    }
}

#[test]
fn same_key_runs_a_ships_drill_from_its_seat() {
    let ship =
        "[[ship]]\nname = 'miner'\nblueprint = 'miner'\nposition = [0, 0, 0]\non_ground = true\n";
    let mut player = Player::of(&format!(
        "{MEADOW}{ship}[[character]]\nname = 'ada'\nseat = 'miner'\n"
    ));
    for state in [Drilling::Idle, Drilling::Off] {
        player.tap(KeyCode::R);
        player.until(60, |it| it.helm().unwrap().ship.systems.drilling == state);
    }
}

#[test]
fn camera_stays_out_of_an_outcrop_and_a_near_helmet_is_not_drawn() {
    let mut player = Player::of(&format!("{MEADOW}{ADA}"));
    player.go_to("iron_ore", 3.0);
    let (world, who) = (player.game.run().world(), player.subject().seen.id);
    let ore = world
        .nearest(who, Key::new("iron_ore").unwrap())
        .unwrap()
        .deposit;
    let (mut shortest_m, mut longest_m) = (f64::MAX, 0.0_f64);
    player.frame(Vector2::new(0.0, 0.5), TICK_S);
    for frame in 0..400 {
        player.frame(Vector2::new(0.02, 0.0), TICK_S);
        let (subject, chase) = (player.subject(), &player.game.chase);
        let camera_m = chase.pose * Point3::origin();
        let heart_m = pose_of(ore.id.host, &subject).unwrap() * Point3::from(ore.heart_m());
        assert!((camera_m - heart_m).norm() > ore.radius_m, "frame {frame}");
        let boom_m = (camera_m - subject.seen.motion.pose() * Point3::new(0.0, 1.65, 0.0)).norm();
        assert!(chase.in_head || boom_m > 1.5, "frame {frame}: {boom_m} m");
        (shortest_m, longest_m) = (shortest_m.min(boom_m), longest_m.max(boom_m));
    }
    assert!(
        shortest_m < 2.0 && longest_m > 3.0,
        "{shortest_m}, {longest_m}"
    );
}
