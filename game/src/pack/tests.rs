//! Works the pack screen by pointer and keys, with no window.

use farhold_world::content::{Content, Key, Stack};
use farhold_world::input::Source;
use farhold_world::scenario::Scenario;
use farhold_world::sim::{Holder, Stall};
use macroquad::input::KeyCode::*;
use macroquad::input::MouseButton;
use macroquad::math::{Rect, Vec2};
use macroquad::miniquad::{EventHandler, KeyMods};
use nalgebra::Vector3;

use super::feed::News;
use super::layout::Part;
use super::pane::List;
use super::screen::{Page, Screen};
use crate::hud::PANEL_AREA;
use crate::play::tests::{DECK, Player};

const LEFT: MouseButton = MouseButton::Left;
const RIGHT: MouseButton = MouseButton::Right;

fn key(name: &str) -> Key {
    Key::new(name).unwrap()
}

fn stack(name: &str, count: u32) -> Stack {
    let item = key(name);
    Stack { item, count }
}

/// Ada, who `holds` this, on a deck in survival, and then the `rest` of the scenario.
fn camp(holds: &str, rest: &str) -> String {
    format!("[site]\nsurvival = true\nobjectives = true\n{DECK}holds = {{ {holds} }}\n{rest}")
}

impl Player {
    /// Looking at a block of `kind` that stands 3 m ahead, with a battery behind it.
    fn before(kind: &str, holds: &str, rest: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("hold.toml");
        let blocks = format!(
            "version = 1\nname = 'Hold'\ncell = 2.5\nblocks = [\
             {{ kind = '{kind}', at = [0, 0, 0] }}, {{ kind = 'battery', at = [0, 0, -1] }}]"
        );
        std::fs::write(&path, blocks).unwrap();
        let hold = format!(
            "[[ship]]\nname = 'hold'\nblueprint = {path:?}\nposition = [0, 1.26, -5]\n\
             moor = 'ground'\n{rest}"
        );
        let mut player = Self::builder(&camp(holds, &hold));
        player.aim([0.0, 0.0, 1.25]);
        player
    }

    fn screen(&self) -> &Screen {
        self.game.pack.screen.as_deref().expect("the pack is shut")
    }

    fn beside(&self, item: &str) -> u32 {
        let shelf = self.screen().beside.as_ref().unwrap();
        shelf.store.goods().count(key(item))
    }

    fn told(&self) -> &str {
        self.game.notice.as_ref().map_or("", |it| &it.0)
    }

    #[track_caller]
    fn place_of(&self, part: Part) -> Rect {
        let found = self.screen().parts().into_iter().find(|it| it.0 == part);
        found.unwrap_or_else(|| panic!("{part:?} is not shown")).1
    }

    #[track_caller]
    fn push(&mut self, part: Part, button: MouseButton) {
        self.game.builder.pointer = Some(self.place_of(part).point() + 8.0);
        self.devices.set_grab(None);
        self.click(button);
    }

    #[track_caller]
    fn push_slot(&mut self, in_pack: bool, stack: Stack, button: MouseButton) {
        let beside = self.screen().beside.as_ref().filter(|_| !in_pack);
        let holder = beside.map_or(Holder::Pack, |it| it.holder);
        self.push(Part::Slot(holder, Some(stack)), button);
    }
}

#[test]
fn hand_queue_takes_materials_makes_things_and_gives_back_what_is_cancelled() {
    let mut player = Player::builder(&camp("iron_ore = 12", ""));
    player.tap(Tab);
    player.push(Part::Make(key("wire_by_hand"), None), LEFT);
    assert!(player.told().contains("short of 1 copper ore"));
    player.push(Part::Make(key("plate_by_hand"), Some(5)), LEFT);
    assert_eq!(player.carries("iron_ore"), 7);
    player.push(Part::Make(key("plate_by_hand"), None), LEFT);
    assert_eq!(player.carries("iron_ore"), 0);

    player.tap(Tab);
    assert!(!player.game.has_panel());
    player.wait(150);
    player.tap(Tab);
    player.push(Part::Cancel(0), LEFT);
    let plates = player.carries("plate");
    assert!(plates > 1 && plates < 12, "{plates}");
    assert_eq!(plates + player.carries("iron_ore"), 12);
    let line = &player.game.pack.feed.lines[0];
    assert_eq!(
        (line.news, line.count),
        (News::Gained(key("plate")), plates)
    );
    player.wait(300);
    assert!(player.game.pack.feed.lines.is_empty());
}

#[test]
fn what_is_dropped_is_picked_up_with_one_key() {
    let mut player = Player::builder(&camp("fibre = 3, quartz = 9", ""));
    player.tap(Tab);
    player.push_slot(true, stack("quartz", 9), LEFT);
    player.push(Part::Drop(stack("quartz", 9)), LEFT);
    let drops = |(part, _): &(Part, Rect)| matches!(part, Part::Drop(_));
    assert!(!player.screen().parts().iter().any(drops));
    player.tap(Escape);
    player.wait(90);
    assert_eq!((player.carries("quartz"), player.carries("fibre")), (0, 3));
    assert_eq!(player.game.pack.offered(), None);
    player.look(|it| it.game.views.now.things.last().unwrap().motion.position_m);
    assert_eq!(player.game.pack.offered(), Some("Pick up Quartz ×9"));
    player.tap(F);
    assert_eq!(player.carries("quartz"), 9);
    assert!(!player.game.has_panel() && player.game.pack.offered().is_none());
}

#[test]
fn eating_by_button_and_by_right_click_ticks_the_objective() {
    let mut player = Player::builder(&camp("berries = 3", "food = 40"));
    player.wait(200);
    player.tap(Tab);
    player.push(Part::Use(key("berries")), LEFT);
    player.push_slot(true, stack("berries", 2), RIGHT);
    player.wait(10);
    assert_eq!(player.carries("berries"), 1);
    assert_eq!(player.game.pack.feed.met.map(|it| it.0), Some(key("eat")));
    player.push(Part::Tab(Page::Objectives), LEFT);
    assert!(player.screen().objectives.contains(&(key("eat"), true)));
    assert!(player.screen().objectives.contains(&(key("fly"), false)));
}

#[test]
fn container_takes_a_stack_half_or_one_and_shuts_out_of_reach() {
    let mut player = Player::before("cargo", "iron_ore = 130, berries = 5, wire = 4", "");
    player.tap(F);
    player.push_slot(true, stack("iron_ore", 100), LEFT);
    player.push_slot(true, stack("iron_ore", 30), RIGHT);
    assert_eq!(player.beside("iron_ore"), 115);
    player.hold(LeftShift);
    player.push_slot(false, stack("iron_ore", 100), LEFT);
    player.devices.key_up_event(LeftShift, KeyMods::default());
    assert_eq!(player.carries("iron_ore"), 16);

    player.push(Part::StoreAll, LEFT);
    assert_eq!((player.beside("wire"), player.carries("berries")), (4, 5));
    player.push(Part::StoreAll, LEFT);
    assert_eq!(player.beside("berries"), 5);
    player.push(Part::TakeAll, LEFT);
    assert_eq!(player.carries("iron_ore"), 130);
    player.push(Part::TakeAll, LEFT);
    assert!(player.told().contains("empty"), "{}", player.told());

    player.hold(S);
    player.wait(90);
    assert!(!player.game.has_panel());
}

#[test]
fn loose_crate_is_stowed_from_the_screen() {
    let loose = "[[box]]\nname = 'crate'\ncentre = [2, 0.3, -3]\nsize = [0.6, 0.6, 0.6]\nmass = 20";
    let mut player = Player::before("cargo", "", loose);
    player.tap(F);
    player.push(Part::Operate, LEFT);
    assert_eq!(player.ship().ship.systems.cargo[0].kg, 20.0);
}

#[test]
fn refinery_works_on_power_and_says_when_it_has_none() {
    for (charge, plates, stall) in [(1, 15, None), (0, 0, Some(Stall::NoPower))] {
        let mut player = Player::before("refinery", "iron_ore = 5", &format!("charge = {charge}"));
        player.tap(F);
        player.push(Part::Make(key("plate"), None), LEFT);
        player.wait(240);
        assert_eq!(player.screen().station().unwrap().1.store.stall(), stall);
        player.push(Part::TakeAll, LEFT);
        assert_eq!(player.carries("plate"), plates);
    }
}

#[test]
fn tank_takes_only_the_fuel() {
    let mut player = Player::before("tank", "fuel = 3, plate = 2", "fuel = 0");
    assert_eq!(player.game.pack.offered(), Some("Pour in fuel"));
    player.tap(F);
    player.push(Part::StoreAll, LEFT);
    assert_eq!((player.ship().ship.fuel_kg, player.told()), (60.0, ""));
    player.push_slot(true, stack("plate", 2), LEFT);
    assert!(player.told().contains("only fuel"));
}

#[test]
fn lab_researches_in_order_and_the_pack_only_reads() {
    let mut player = Player::before("lab", "circuit = 4, motor = 2", "");
    player.tap(F);
    player.push(Part::Tier(key("tools_2")), LEFT);
    player.push(Part::Study(key("tools_2")), LEFT);
    assert!(player.told().contains("Tools I comes first"));
    player.push(Part::Tier(key("tools_1")), LEFT);
    player.push(Part::Study(key("tools_1")), LEFT);
    player.until(1_400, |it| it.view.knowledge.tier(key("tools")) == 1);
    let news = player.game.pack.feed.lines.last().map(|it| it.news);
    assert_eq!(news, Some(News::Researched(key("tools_1"))));

    player.tap(F);
    player.look(|_| Vector3::new(0.0, 1.0, 9.0));
    player.tap(Tab);
    player.push(Part::Tab(Page::Research), LEFT);
    let parts = player.screen().parts();
    assert_eq!(
        parts
            .iter()
            .filter(|it| matches!(it.0, Part::Tier(_)))
            .count(),
        45
    );
    assert!(!parts.iter().any(|it| matches!(it.0, Part::Study(_))));
}

#[test]
fn pack_opens_in_a_seat_and_its_keys_build_nothing() {
    let lander = "[[ship]]\nname = 'lander'\nblueprint = 'lander'\nposition = [0, 2, -6]";
    let mut player = Player::builder(&camp("berries = 2", lander));
    player.wait(120);
    player.tap(Tab);
    player.tap(Key1);
    player.tap(G);
    assert!(!player.game.builder.is_building() && !player.game.builder.has_panel());
    player.push(Part::Close, LEFT);
    player.tap(F);
    assert!(player.subject().seat.is_some());
    player.tap(Tab);
    player.push(Part::Drop(stack("berries", 1)), LEFT);
    assert!(player.told().contains("leave the seat"));
    player.tap(F);
    assert!(player.subject().seat.is_some() && !player.game.has_panel());
}

#[test]
fn every_recipe_of_a_large_mod_can_be_scrolled_to_and_nothing_leaves_the_panel() {
    let entry = |number: u32| {
        format!(
            "[item.thing_{number}]\ntitle = 'Thing {number}'\nmass = 0.1\nstack = 1\n\
             [recipe.thing_{number}]\nat = ['hand']\ntakes = {{ fibre = 1 }}\n\
             makes = {{ thing_{number} = 1 }}\nseconds = 9\n"
        )
    };
    let text: String = (100..200).map(entry).collect();
    let content = Content::modded(&[Source::new("many.toml", &text)]).unwrap();
    let text = format!("name = 'test'\nseconds = 1\n{}", camp("fibre = 1", ""));
    let scenario = Scenario::parse(&Source::new("test.toml", &text)).unwrap();
    let mut player = Player::new(&scenario.with_content(content), false);
    player.tap(Tab);
    player.push(Part::Recipe(key("circuit")), LEFT);
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..110 {
        for (part, area) in player.screen().parts() {
            assert_eq!(area.combine_with(PANEL_AREA), PANEL_AREA, "{part:?}");
            if let Part::Recipe(recipe) = part {
                seen.insert(recipe);
            }
        }
        player.devices.mouse_wheel_event(0.0, -1.0);
        player.wait(1);
    }
    assert_eq!(seen.len(), 113);
    player.push(Part::Make(key("thing_199"), Some(1)), LEFT);
    assert_eq!(player.carries("fibre"), 0);

    let mut panes = player.screen().panes().into_iter();
    let [track, _] = (panes
        .find(|it| it.list == List::Recipes)
        .and_then(|it| it.bar()))
    .unwrap();
    player.game.builder.pointer = Some(track.center());
    player.button(LEFT, true);
    player.game.builder.pointer = Some(track.point() - Vec2::splat(60.0));
    player.wait(1);
    player.button(LEFT, false);
    player.place_of(Part::Recipe(key("plate_by_hand")));
}

#[test]
fn hints_name_only_keys_that_exist() {
    let keys = crate::input::Bindings::new(Default::default(), &Default::default()).unwrap();
    for (name, objective) in Content::default().objectives() {
        assert!(!keys.fill(&objective.hint).contains(['{', '}']), "{name}");
    }
}

#[test]
fn machine_is_offered_to_someone_who_looks_just_over_it() {
    let lab = "[[ship]]\nname = 'hold'\nkeel = 'lab'\ncell = 0.5\nposition = [0, 0.76, -3]";
    let mut player = Player::builder(&camp("", lab));
    player.wait(30);
    assert!(player.game.builder.aimed().is_none());
    assert_eq!(player.game.pack.offered(), Some("Use the lab"));
}

#[test]
fn going_down_shuts_the_screen() {
    let text = camp("", "health = 1").replace("position = [0, 0, 0]", "position = [0, 9, 0]");
    let mut player = Player::builder(&text);
    player.tap(Tab);
    assert!(player.game.has_panel());
    player.until(300, |it| crate::sight::is_fallen(it.view));
    player.tap(Tab);
    assert!(!player.game.has_panel());
}

#[test]
fn fuel_is_poured_from_beside_a_ship_and_from_its_seat() {
    let beside = |fuel: &str| {
        let lander = format!(
            "[[ship]]\nname = 'lander'\nblueprint = 'lander'\nposition = [5, 0, 4.5]\n\
             on_ground = true\n{fuel}"
        );
        let mut player = Player::builder(&camp("berries = 1, fuel = 3", &lander));
        player.wait(60);
        player.aim([-2.5, 0.0, -2.5]);
        let aimed = player.game.builder.aimed().unwrap().block.kind;
        assert_ne!(aimed.name(), "tank");
        player
    };
    assert_eq!(beside("").game.pack.offered(), None, "it starts full");

    let mut player = beside("fuel = 100");
    assert_eq!(player.game.pack.offered(), Some("Pour in fuel"));
    player.tap(F);
    player.push_slot(true, stack("fuel", 3), RIGHT);
    assert_eq!(
        (player.ship().ship.fuel_kg.round(), player.carries("fuel")),
        (140.0, 1)
    );
    player.tap(F);
    player.aim([0.0, 0.5, -4.75]);
    let aimed = player.game.builder.aimed().unwrap().block.kind;
    assert_eq!(aimed.name(), "cockpit");
    assert_eq!(player.game.pack.offered(), None);
    player.tap(F);
    assert!(player.subject().seat.is_some());
    player.tap(Tab);
    player.place_of(Part::Tab(Page::Beside));
    player.push(Part::Pour(stack("fuel", 1)), LEFT);
    assert_eq!(
        (player.ship().ship.fuel_kg.round(), player.carries("fuel")),
        (160.0, 0)
    );
}
