//! The validator, and mods.

use std::fs;

use farhold_world::content::Content;

use super::*;

fn modded(texts: &[&str]) -> Result<Content, String> {
    let named = |(at, text): (usize, &&str)| Source::new(format!("mod_{at}.toml"), text);
    let mods: Vec<Source> = texts.iter().enumerate().map(named).collect();
    Content::modded(&mods).map_err(|error| error.to_string())
}

const JAM: &str = "[item.jam]\ntitle = 'Jam'\nmass = 0.5\nstack = 5\ngives = { food = 30 }
[recipe.jam]\nat = ['hand']\ntakes = { berries = 3 }\nmakes = { jam = 1 }\nseconds = 1\n";

#[test]
fn folder_of_mods_changes_the_game_key_by_key() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(
        path("B.TOML"),
        "\u{feff}[item.jam]\r\nmass = 2\r\n[item.plate]\r\nstack = 7\r\n",
    )
    .unwrap();
    fs::write(path("a.toml.txt"), JAM).unwrap();
    fs::write(path("notes.txt"), "not a mod").unwrap();
    fs::write(path("._a.toml"), [0, 5, 22, 7, 255]).unwrap();
    let content = Content::with_mods(folder.path()).unwrap();
    let plate = content.item(key("plate")).unwrap();
    assert_eq!((plate.stack, plate.title.as_str()), (7, "Plate"));
    assert_eq!(
        Content::with_mods(&path("none"))
            .unwrap()
            .mod_names()
            .count(),
        0
    );

    let mut camp = Camp::new(WORKS);
    camp.world.set_content(content);
    camp.give(&[("berries", 6)]);
    camp.make(Holder::Pack, "jam", 2).unwrap();
    run(&mut camp.world, 150);
    // With the mod gone its item is kept, and the work in hand is finished.
    assert!((camp.world.pack(camp.ada).unwrap().kg() - 2.3).abs() < 1e-9);
    camp.world.set_content(Content::default());
    run(&mut camp.world, 150);
    assert_eq!(camp.held(Holder::Pack), goods(&[("jam", 2)]));
}

#[test]
fn bad_mod_is_refused_with_its_file_line_and_cause() {
    for (text, expected) in [
        (
            "\n[item.plate]\nmas = 1",
            "mod_1.toml:3:7: item.plate.mas: unknown key `mas`; did you mean `mass`?",
        ),
        (
            "[item.plate]\nmass = -1",
            "mod_1.toml:2:8: item.plate.mass: is -1, must be above 0",
        ),
        (
            "[item.plate]\nstack = 0",
            "item.plate.stack: is 0, must be from 1 to",
        ),
        ("[item.Gold]\nmass = 1", "`Gold` is no name"),
        ("[item.gold]\nmass = 1", "item.gold: missing key `title`"),
        (
            "[recipe.plate]\ntakes = { iron = 1 }",
            "recipe.plate.takes.iron: unknown item `iron`; did you mean `iron_ore`?",
        ),
        ("[recipe.plate]\nat = ['lab']", "recipe.plate.at: must list"),
        ("block.armor.cost = { plate = 1 }", "did you mean `armour`?"),
        (
            "research.suit_3.tier = 4",
            "tier: is 4, but the next of `suit` is 3",
        ),
        (
            "figures.thrust = 1000",
            "figures.thrust: is 1000, must be from",
        ),
        (
            "remove = ['recipe.motr']",
            "remove: unknown recipe `motr`; did you mean `motor`?",
        ),
        (
            "remove = ['item.wire']",
            "mod_1.toml: breaks the game's own",
        ),
        ("item.iron_or.mass = 1", "did you mean `iron_ore`?"),
        (
            "objective.moon.goal = { reach = 'Moon' }",
            "goal.reach: unknown place `Moon`; did you mean `moon`?",
        ),
        (
            "objective.mend.goal = { mend = 'landr' }",
            "did you mean `lander`?",
        ),
        (
            "objective.eat.goal = { use = { plate = 1 } }",
            "`plate` cannot be used",
        ),
        (
            "figures.slots = 0.5",
            "figures.slots: is 0.5, must be from 1",
        ),
        (
            "salvage.derelict.holds = { data_core = 3, ice = 601 }",
            "is more than its container takes",
        ),
        ("[item", "mod_1.toml:1:"),
    ] {
        let error = modded(&[JAM, text, "item.jam.mass = 1"]).unwrap_err();
        assert!(
            error.starts_with("mod_1.toml") && error.contains(expected),
            "{text}: {error}"
        );
    }
}

#[test]
fn validator_proves_that_every_item_can_be_reached() {
    for (text, expected) in [
        (
            "item.gold = { title = 'Gold', mass = 1, stack = 1 }",
            "item.gold: cannot be reached from the start: no recipe, deposit or salvage gives it",
        ),
        (
            "remove = ['recipe.plate_by_hand']",
            "no block that works in a",
        ),
        (
            "block.fabricator.cost = { motor = 1 }",
            "item.motor: cannot be reached",
        ),
        (
            "block.panel.cost = { titanium = 1 }",
            "can be built and powered first",
        ),
        (
            "research.tools_1.takes = { titanium_ore = 1 }",
            "no drill is hard enough",
        ),
        (
            "recipe.fuel.takes = { platinum = 1 }",
            "cannot be had first",
        ),
        (
            "recipe.motor.needs = 'tools_1'",
            "`tools_1` cannot be researched first",
        ),
        (
            "salvage.derelict.holds = { data_core = 2 }",
            "take 3 of it, and only 2 can be found",
        ),
        (
            "block.reactor.cost = { data_core = 1 }",
            "take 4 of it, and only 3 can be found",
        ),
        ("figures.carry = 0.5", "the pack cannot carry one from"),
        (
            "item.iron_ore.mass = 300",
            "the pack cannot carry one from `iron`",
        ),
        (
            "research.suit_1.takes = { plate = 2000 }",
            "there is no room for its items in a lab",
        ),
    ] {
        let error = modded(&[text]).unwrap_err();
        assert!(
            error.starts_with("mod_0.toml") && error.contains(expected),
            "{text}: {error}"
        );
    }
    // What one mod takes away, a later one may make good.
    let again = "recipe.smelt = { at = ['hand'], takes = { iron_ore = 2 }, makes = { plate = 1 }, seconds = 1 }";
    modded(&["remove = ['recipe.plate_by_hand']", again]).unwrap();
}
