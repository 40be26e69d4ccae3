//! Builds by keys and mouse, with no window.

use std::time::{Duration, Instant};

use farhold_physics::TICK_S;
use farhold_world::grid::{Block, Blueprint, Side};
use farhold_world::sim::Mooring;
use macroquad::input::KeyCode::{self, *};
use macroquad::input::MouseButton;
use macroquad::math::Vec2;
use macroquad::miniquad::{EventHandler, KeyMods};
use nalgebra::{Vector2, Vector3};

use super::catalogue::{PALETTE, Part};
use super::shelf::{Saving, Shelf};
use super::{Hand, Panel};
use crate::play::tests::{DECK, Player};
use crate::sight::Vessel;

const LEFT: MouseButton = MouseButton::Left;

impl Player {
    /// In first person, with the pointer grabbed.
    pub fn builder(text: &str) -> Self {
        let mut player = Self::of(text);
        player.devices.set_grab(Some(Vec2::ZERO));
        player.tap(V);
        player
    }

    /// Starts a ship whose first block is 6 m ahead, low enough to see the top of.
    fn with_keel() -> Self {
        let mut player = Self::builder(DECK);
        player.tap(Key1);
        player.look(|_| Vector3::new(0.0, 0.0, -6.0));
        (0..4).for_each(|_| player.devices.mouse_wheel_event(0.0, -1.0));
        player.wait(1);
        player.click(LEFT);
        player
    }

    pub fn wait(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.frame(Vector2::zeros(), TICK_S));
    }

    pub fn ship(&self) -> Vessel<'_> {
        self.subject().ships().last().unwrap()
    }

    fn blocks(&self) -> Vec<Block> {
        self.ship().grid().unwrap().blocks().to_vec()
    }

    pub fn look(&mut self, point_m: impl Fn(&Self) -> Vector3<f64>) {
        for _ in 0..12 {
            let own = (self.game.chase.pose).inverse_transform_point(&point_m(self).into());
            let look_rad = Vector2::new(own.x.atan2(-own.z), own.y.atan2(own.xz().coords.norm()));
            self.frame(look_rad, TICK_S);
        }
    }

    /// Looks at a point of the newest ship.
    pub fn aim(&mut self, own_m: [f64; 3]) {
        self.look(|player| player.ship().at(own_m.into()).position_m);
    }

    pub fn button(&mut self, button: MouseButton, down: bool) {
        match down {
            true => self.devices.mouse_button_down_event(button, 0.0, 0.0),
            false => self.devices.mouse_button_up_event(button, 0.0, 0.0),
        }
        self.wait(if down { 1 } else { 6 });
    }

    pub fn click(&mut self, button: MouseButton) {
        self.button(button, true);
        self.button(button, false);
    }

    fn drag(&mut self, button: MouseButton, from_m: [f64; 3], to_m: [f64; 3]) {
        self.aim(from_m);
        self.button(button, true);
        self.aim(to_m);
        self.button(button, false);
    }

    fn chord(&mut self, key: KeyCode) {
        self.hold(LeftControl);
        self.wait(2);
        self.tap(key);
        self.devices.key_up_event(LeftControl, KeyMods::default());
        self.wait(6);
    }

    fn write(&mut self, text: &str) {
        for letter in text.chars() {
            self.devices.char_event(letter, KeyMods::default(), false);
        }
        self.wait(1);
    }

    fn shelf(&self) -> &Shelf {
        match &self.game.builder.panel {
            Some(Panel::Blueprints(shelf)) => shelf,
            _ => panic!("the blueprint menu is shut"),
        }
    }

    /// Plays until a worker has made `done` true.
    #[track_caller]
    fn await_worker(&mut self, done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !done(self) {
            assert!(Instant::now() < deadline);
            std::thread::sleep(Duration::from_millis(2));
            self.wait(1);
        }
    }
}

#[test]
fn line_and_plane_are_each_one_step_and_undo_does_nothing_else() {
    let mut player = Player::with_keel();
    assert_eq!(player.ship().ship.mooring, Mooring::Stocks);
    player.aim([0.0, 0.0, 0.5]);
    player.button(LEFT, true);
    player.aim([3.0, 0.0, 0.5]);
    player.hold(LeftShift);
    player.aim([3.0, 2.0, 0.5]);
    player.button(LEFT, false);
    player.devices.release_all();
    let bounds = player.ship().grid().unwrap().bounds();
    assert_eq!((player.blocks().len(), bounds.max), (13, [3, 2, 1]));

    player.drag(MouseButton::Right, [1.0, 2.0, 1.5], [3.0, 2.0, 1.5]);
    assert_eq!(player.blocks().len(), 10);
    player.tap(RightBracket);
    player.drag(MouseButton::Middle, [0.0, 0.0, 1.5], [0.0, 2.0, 1.5]);
    let painted = |it: &Player| {
        it.blocks()
            .iter()
            .filter(|it| Some(it.paint) == PALETTE[1])
            .count()
    };
    assert_eq!(painted(&player), 3);

    for (key, count) in [(Z, 10), (Z, 13), (Z, 1), (Y, 13)] {
        player.chord(key);
        assert_eq!((player.blocks().len(), painted(&player)), (count, 0));
    }
    let eye_m = player.game.chase.pose.translation.y;
    assert!(
        player.game.hands.dampers && eye_m > 1.5,
        "eyes at {eye_m} m"
    );
    player.tap(LeftControl);
    player.wait(90);
    assert!(player.game.chase.pose.translation.y < 1.0);
}

#[test]
fn thruster_points_off_its_face_turns_by_keys_and_is_foreseen() {
    let mut player = Player::with_keel();
    player.tap(Key4);
    player.aim([0.0, 0.0, 0.5]);
    let facing = |it: &Player| {
        it.game.builder.ghost.as_ref().unwrap().edit.place[0]
            .orientation()
            .facing()
    };
    assert_eq!(facing(&player), Side::Forward);
    for (key, side) in [
        (Delete, Side::Left),
        (PageUp, Side::Up),
        (End, Side::Forward),
    ] {
        player.tap(key);
        assert_eq!(facing(&player), side);
    }
    let after = player
        .game
        .builder
        .outlook
        .as_ref()
        .unwrap()
        .after
        .clone()
        .unwrap();
    assert!(after.envelope.negative.force_n.z > 1e4);
    player.click(LEFT);
    assert_eq!(player.ship().ship.envelope, after.envelope);
}

#[test]
fn ghost_is_red_with_its_reason_and_places_nothing() {
    let mut player = Player::with_keel();
    player.hold(W);
    player.wait(120);
    player.devices.release_all();
    player.aim([0.0, 0.0, 0.5]);
    let refusal = player.game.builder.ghost.as_ref().unwrap().refusal.clone();
    assert_eq!(refusal.as_deref(), Some("someone is standing there"));
    player.click(LEFT);
    assert_eq!(player.blocks().len(), 1);
}

#[test]
fn mirror_doubles_a_stroke_and_a_copied_box_is_pasted_turned() {
    let mut player = Player::with_keel();
    player.aim([0.0, 0.0, 0.5]);
    player.tap(N);
    player.drag(LEFT, [0.0, 0.0, 0.5], [2.0, 0.0, 0.5]);
    let bounds = player.ship().grid().unwrap().bounds();
    assert_eq!(
        (player.blocks().len(), bounds.min[0], bounds.max[0]),
        (6, -2, 2)
    );
    player.aim([1.5, 0.0, 1.5]);
    player.chord(N);
    assert_eq!(player.game.builder.mirror.map(|it| it.twice), Some(3));
    (0..3).for_each(|_| player.tap(N));

    player.tap(K);
    player.drag(LEFT, [-1.0, 0.0, 1.5], [1.0, 0.0, 1.5]);
    player.aim([0.0, 0.5, 1.0]);
    player.tap(Insert);
    player.click(LEFT);
    let pasted: Vec<[i32; 3]> = player.blocks()[6..].iter().map(|it| it.cells.min).collect();
    assert_eq!(pasted, [[0, 1, 1], [0, 2, 1], [0, 3, 1]]);

    player.chord(X);
    assert_eq!(player.subject().ships().count(), 0);
    player.look(|_| Vector3::new(6.0, 0.0, -6.0));
    player.click(LEFT);
    assert_eq!(player.blocks().len(), 9);
}

#[test]
fn hold_is_anchored_in_the_chosen_cells_and_a_ship_is_let_go() {
    let mut player = Player::with_keel();
    player.aim([0.0; 3]);
    player.tap(O);
    assert_eq!(player.ship().ship.mooring, Mooring::Free);
    player.look(|_| Vector3::new(8.0, 0.0, -6.0));
    player.tap(J);
    player.tap(U);
    player.click(LEFT);
    let hold = player.ship();
    assert_eq!(
        (hold.ship.mooring, hold.grid().unwrap().cell_m()),
        (Mooring::Ground, 2.5)
    );
}

#[test]
fn machine_on_the_ground_begins_a_hold() {
    let mut player = Player::with_keel();
    let refinery = farhold_world::grid::Kind::named("refinery").unwrap();
    player.game.builder.hold(super::Hand::Block(refinery));
    player.look(|_| Vector3::new(8.0, 0.0, -6.0));
    player.click(LEFT);
    assert_eq!(player.ship().ship.mooring, Mooring::Ground);
}

#[test]
fn ghost_keeps_its_place_at_orbital_speed() {
    let mut player = Player::builder(
        "[site]\nkind = 'space'\n[[character]]\nname = 'ada'\nposition = [0, 0, 0]\nvelocity = [3000, 0, 0]",
    );
    player.tap(Key1);
    player.frame(Vector2::zeros(), 0.4 * TICK_S);
    let from_eyes = |it: &Player, at_m: Vector3<f64>| at_m - it.game.chase.pose.translation.vector;
    let ghost_m = |it: &Player| {
        it.game
            .builder
            .ghost
            .as_ref()
            .unwrap()
            .pose
            .translation
            .vector
    };
    let shown_m = from_eyes(&player, ghost_m(&player));
    player.click(LEFT);
    for _ in 0..50 {
        player.frame(Vector2::zeros(), 1.0 / 144.0);
        let ship_m = player.ship().seen.motion.position_m;
        assert!((from_eyes(&player, ship_m) - shown_m).norm() < 1e-3);
        assert_eq!(ghost_m(&player), ship_m);
    }
    player.click(LEFT);
    assert_eq!(player.blocks()[1].cells.min, [0, 0, 1]);
}

#[test]
fn block_menu_fills_the_toolbar() {
    let mut player = Player::builder(DECK);
    player.tap(G);
    let Some(Panel::Blocks(catalogue)) = &player.game.builder.panel else {
        panic!("the block menu is shut");
    };
    let is_ladder = |it: &(Part, _)| matches!(it.0, Part::Tile(kind) if kind.name() == "ladder");
    let (_, area) = catalogue.parts().into_iter().find(is_ladder).unwrap();
    player.game.builder.pointer = Some(area.center());
    player.tap(Key7);
    player.tap(G);
    let builder = &player.game.builder;
    assert!(!builder.has_panel() && builder.slots[6].name() == "ladder");
    assert!(builder.hand == Hand::Block(builder.slots[6]));
}

#[test]
fn saved_ship_stays_in_its_folder_is_replaced_only_when_asked_and_loads_again() {
    let data = tempfile::tempdir().unwrap();
    let folder = data.path().join("blueprints");
    let mut player = Player::with_keel();
    player.game.builder.folder = Some(folder.clone());
    let path = folder.join("___wé_.toml");
    for (count, asks) in [(2, false), (3, true)] {
        player.aim([0.0; 3]);
        player.click(LEFT);
        player.chord(B);
        player.hold(W);
        player.write("../wé\"");
        player.tap(Enter);
        assert_eq!(matches!(player.shelf().saving, Saving::Asking(_)), asks);
        if asks {
            assert_eq!(Blueprint::read(&path).unwrap().blocks().len(), 2);
            player.tap(Enter);
        }
        player.await_worker(|it| matches!(it.shelf().saving, Saving::Done(_)));
        let saved = Blueprint::read(&path).unwrap();
        assert_eq!((saved.name(), saved.blocks().len()), ("../wé\"", count));
        assert!(player.subject().velocity().0.norm() < 1e-3);
        player.devices.release_all();
        player.game.builder.back_out();
    }
    assert_eq!(std::fs::read_dir(data.path()).unwrap().count(), 1);

    std::fs::write(folder.join("bad.toml"), "version = 1\nblocks = [oops]").unwrap();
    let built = player.blocks();
    player.look(|_| Vector3::new(8.0, 0.0, -6.0));
    player.chord(B);
    player.await_worker(|it| [0, 1].iter().all(|row| it.shelf().read.contains_key(row)));
    assert!(
        player.shelf().read[&1]
            .as_ref()
            .is_err_and(|why| why.starts_with("bad.toml:2"))
    );
    player.tap(Enter);
    player.click(LEFT);
    assert_eq!(
        (player.subject().ships().count(), player.blocks()),
        (2, built)
    );
}

#[test]
fn door_opens_by_hand_and_shuts_from_the_helm_and_a_lost_seat_is_told() {
    let data = tempfile::tempdir().unwrap();
    let hut = "version = 1\nname = 'Hut'\ncell = 0.5\nblocks = [
        { kind = 'floor', at = [0, -1, -5], to = [3, -1, 0] },
        { kind = 'door', at = [0, 0, 0] }, { kind = 'cockpit', at = [0, 0, -5] }]";
    std::fs::write(data.path().join("hut.toml"), hut).unwrap();
    let mut player = Player::builder(&format!(
        "{DECK}[[ship]]\nname = 'Hut'\nblueprint = '{}'\nmoor = 'stocks'\nposition = [0, 1.3, -3.2]
         [[at]]\ntime = 0.9\nwho = 'Hut'\ndestroy = [0, 0, -5]",
        data.path().join("hut.toml").display()
    ));
    player.aim([0.5, 1.0, 0.0]);
    assert_eq!(player.game.prompt().unwrap().action, "Open the door");
    player.tap(F);
    assert!(player.ship().has_open_door() && player.subject().seat.is_none());
    player.aim([0.5, 9.0, 0.0]);
    player.tap(F);
    player.tap(B);
    assert!(!player.ship().has_open_door() && player.game.hands.boots);

    player.until(180, |subject| subject.view.time_s > 1.2);
    let told = player.game.notice.clone().unwrap().0;
    assert_eq!(told, "Hut: lost 1 block; your seat is gone");
    assert!(player.subject().on_foot.is_some());
}

#[test]
fn ghost_shows_what_the_world_then_takes_and_makes() {
    let mut player = Player::builder(&format!(
        "research = ['thrusters_1']\n[site]\nsurvival = true\n{DECK}holds = {{ plate = 23, wire = 4 }}
         [[ship]]\nname = 'ship'\nkeel = 'armour'\nposition = [0, 1.2, -6]\nmoor = 'stocks'"
    ));
    for (slot, at_m) in [(Key6, [0.0, 0.5, 0.2]), (Key4, [0.0, 0.0, 0.5])] {
        player.tap(slot);
        player.aim(at_m);
        let builder = &player.game.builder;
        let bill = builder.ghost.as_ref().unwrap().bill.clone();
        let foreseen = builder.outlook.as_ref().unwrap().after.clone().unwrap();
        let had = player.game.views.now.supply.clone();
        player.click(LEFT);
        player.wait(20);
        let ship = player.ship().ship;
        assert!(!bill.is_empty());
        assert_eq!(had.less(&player.game.views.now.supply), bill);
        assert_eq!((foreseen.fuel_kg, ship.fuel_kg), (0.0, 0.0));
        assert!((foreseen.mass.kg - ship.mass.kg).abs() < 1e-6);
    }
    let refusal = player.game.builder.ghost.as_ref().unwrap().refusal.clone();
    assert!(refusal.unwrap().contains("short of 5 plate and 4 wire"));
}
