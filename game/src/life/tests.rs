//! Plays going down, dying and rescue by their keys.

use farhold_world::sim::{Condition, Look};
use macroquad::input::KeyCode;

use super::advice::{surroundings, warning};
use crate::input::Action;
use crate::play::tests::Player;
use crate::sight::Subject;

const FLOOR: &str =
    "site = { survival = true }\nbox = [{ centre = [0, -0.5, 0], size = [400, 1, 400] }]\n";

fn condition(subject: &Subject) -> Condition {
    subject.view.life.as_ref().unwrap().condition
}

#[test]
fn fallen_player_cannot_move_and_wakes_in_the_lander_by_the_offered_keys() {
    let mut player = Player::of(&format!(
        "{FLOOR}character = [{{ name = 'ada', position = [0, 40, 0] }}]
        ship = [{{ name = 'lander', blueprint = 'lander', position = [30, 0, 0], on_ground = true }}]"
    ));
    player.until(400, |it| condition(it) != Condition::Up);
    assert!(player.game.care.flash > 0.9);
    player.hold(KeyCode::W);
    (0..20).for_each(|_| player.tap(KeyCode::Space));
    assert!(player.subject().seen.motion.position_m.norm() < 0.1);
    player.devices.release_all();

    player.tap(KeyCode::Enter);
    player.tap(KeyCode::Enter);
    assert!(matches!(
        condition(&player.subject()),
        Condition::Dead { .. }
    ));
    player.until(200, |it| matches!(condition(it), Condition::Dead { until_tick, .. } if until_tick <= it.view.tick));
    player.tap(KeyCode::Enter);
    assert_eq!(condition(&player.subject()), Condition::Up);
    assert!(player.subject().helm().is_some());
    assert_eq!(
        player.game.notice.as_ref().unwrap().0,
        "You wake in the lander"
    );
}

#[test]
fn flipped_ship_is_offered_first_and_its_digit_takes_no_block_in_hand() {
    let mut player = Player::of(&format!(
        "{FLOOR}character = [{{ name = 'ada', position = [0, 0.02, 0] }}]
        ship = [{{ name = 'lander', blueprint = 'lander', position = [9, 2.5, 0], assist = false, turn = {{ axis = [0, 0, 1], degrees = 180 }} }}]"
    ));
    (0..60).for_each(|_| player.tap(KeyCode::F12));
    let lander = player.game.care.flipped.unwrap();
    player.game.press(Action::Rescue).unwrap();
    player.tap(KeyCode::F12);
    let offers = player.game.care.offers.iter().flatten();
    let titles: Vec<&str> = offers.map(|offer| &offer.title[..7]).collect();
    assert_eq!(titles, ["Right t"]);
    player.tap(KeyCode::Key1);
    let seen = player.subject().view.get(lander).cloned().unwrap();
    assert!(
        matches!(seen.look, Look::Ship(_))
            && seen.motion.rotation.to_rotation_matrix()[(1, 1)] > 0.99
    );
    assert!(!player.game.builder.is_building() && player.game.care.offers.is_none());
}

#[test]
fn the_most_pressing_need_is_the_one_that_is_warned_of() {
    for (keys, expected) in [
        ("food = 100", None),
        ("food = 30", Some("Hungry")),
        ("food = 30, oxygen = 30", Some("Oxygen is low")),
        ("food = 0, oxygen = 30", Some("Starving")),
        ("food = 0, oxygen = 0", Some("Suffocating")),
    ] {
        let mut player = Player::of(&format!(
            "{FLOOR}character = [{{ name = 'ada', position = [0, 0.02, 0], {keys} }}]"
        ));
        player.tap(KeyCode::F12);
        let life = player.subject().view.life.clone().unwrap();
        assert_eq!(warning(&life, true).map(|it| it.title), expected, "{keys}");
        assert_eq!(surroundings(&life.climate, true), ("Vacuum", false));
    }
}

#[test]
fn only_rescues_that_would_move_something_are_offered() {
    for (ada_m, lander_m, expected) in [
        (3, 12, &[][..]),
        (3, 150, &["Call ba"]),
        (150, 159, &["Go home"]),
        (150, 12, &["Go home", "Call ba"]),
    ] {
        let mut player = Player::of(&format!(
            "{FLOOR}character = [{{ name = 'ada', position = [{ada_m}, 0.02, 0] }}]
            ship = [{{ name = 'lander', blueprint = 'lander', position = [{lander_m}, 0, 0], on_ground = true }}]"
        ));
        player.game.press(Action::Rescue).unwrap();
        player.wait(3);
        let offers = player.game.care.offers.as_ref().unwrap().iter();
        let titles: Vec<&str> = offers.map(|offer| &offer.title[..7]).collect();
        assert_eq!(titles, expected, "at {ada_m} m, the lander at {lander_m} m");
    }
}

#[test]
fn hole_is_told_from_an_open_door_and_its_place_is_kept() {
    for (deed, remedy, holes) in [
        ("destroy = [-6, 4, -8]", "The hull has a hole", 1),
        ("doors = true", "A door is open", 0),
    ] {
        let mut player = Player::of(&format!(
            "{FLOOR}ship = [{{ name = 'hold', blueprint = 'hold', position = [0, 0, 0], on_ground = true, moor = 'ground' }}]
            character = [{{ name = 'ada', aboard = 'hold', position = [-2, 0.3, 0] }}]
            at = [{{ time = 0.5, who = 'hold', {deed} }}]"
        ));
        let warned = |it: &Subject| warning(it.view.life.as_ref()?, true);
        player.until(300, |it| warned(it).is_some());
        let told = warned(&player.subject()).unwrap().remedy;
        assert!(told.starts_with(remedy), "{told}");
        assert_eq!(player.game.care.holes.open.len(), holes);
    }
}
