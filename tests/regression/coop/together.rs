//! The game's features, with more than one player at them.

use farhold_net::{Beacon, Remark};
use farhold_world::content::Stack;
use farhold_world::grid::{Block, Blueprint, Edit, Kind, Orientation};
use farhold_world::sim::{
    Build, Condition, EntityId, Handling, Holder, Keel, Look, Mooring, Order, Session, View,
};
use nalgebra::{Isometry3, Vector3};

use super::{ADA, FLOOR, ROUGH, Table};
use crate::life::key;

fn blocks(view: &View, ship: EntityId) -> Option<Vec<Block>> {
    match &view.get(ship)?.look {
        Look::Ship(it) => Some(it.hull.blueprint.as_ref()?.blocks().to_vec()),
        _ => None,
    }
}

fn armour(at: [i32; 3]) -> Block {
    Block::new(
        Kind::named("armour").unwrap(),
        at,
        Orientation::default(),
        0.5,
    )
}

fn found(blocks: Vec<Block>) -> Order {
    Order::Build(Build::Found(
        Keel {
            blueprint: Blueprint::new("slab", 0.5, blocks).unwrap().into(),
            pose: Isometry3::translation(0.0, 2.5, -4.0),
            mooring: Mooring::Stocks,
            name: Some("slab".to_owned()),
        }
        .into(),
    ))
}

#[test]
fn edits_from_two_players_all_land_in_order_on_a_rough_line() {
    let mut table = Table::new(&[FLOOR, ADA].join("\n"), ROUGH).seat(&["ada", "bo"]);
    table.order(0, found(vec![armour([0; 3])]), 1.5);
    let slab = table.id("slab");
    // Each block holds on only by the one before it.
    for step in 1..=12 {
        for (guest, way) in [(0, 1), (1, -1)] {
            let place = vec![armour([way * step, 0, 0])];
            let edit = Edit {
                remove: Vec::new(),
                place,
            };
            table.order(guest, Order::Build(Build::Edit(slab, edit.into())), 0.04);
        }
    }
    table.wait(3.0);
    let real = table
        .world()
        .hull(slab)
        .unwrap()
        .blueprint
        .as_ref()
        .unwrap()
        .blocks();
    assert_eq!(real.len(), 25);
    for guest in &table.guests {
        assert_eq!(blocks(&guest.view(), slab).unwrap(), real);
    }
}

#[test]
fn large_ship_streams_in_while_snapshots_keep_coming() {
    let mut table = Table::new(&[FLOOR, ADA].join("\n"), ROUGH).seat(&["ada", "bo"]);
    let cells = (0..10_000).map(|it| [it % 50 - 25, it / 2_500, -(it / 50 % 50)]);
    table.order(0, found(cells.map(armour).collect()), 0.0);
    let before = table.guests[1].client.received_bytes();
    let seconds = (1..=20).find(|_| {
        table.wait(1.0);
        let (step, snapshot) = table.guests[1].client.mirror().steps();
        assert!(step - snapshot < 40);
        let slab = table.world().find("slab");
        slab.and_then(|it| blocks(&table.guests[1].view(), it))
            .is_some_and(|it| it.len() == 10_000)
    });
    let bits = 8.0 * (table.guests[1].client.received_bytes() - before);
    assert!(bits / f64::from(seconds.unwrap()) <= 256e3);
}

#[test]
fn one_player_revives_another_and_takes_what_they_dropped_only_once() {
    let text = format!(
        "[site]\nkind = 'deck'\nsurvival = true\n{FLOOR}\n{ADA}\nholds = {{ iron_ore = 9 }}
        [[character]]\nname = 'bo'\nposition = [1.2, 0, 0]"
    );
    let mut table = Table::new(&text, ROUGH).seat(&["ada", "bo"]);
    let (ada, bo, item) = (table.id("ada"), table.id("bo"), key("iron_ore"));
    table.order(
        0,
        Order::Handle(Handling::Drop(Stack { item, count: 9 })),
        1.5,
    );
    let view = table.guests[1].view();
    let pile = view
        .things
        .iter()
        .find(|it| matches!(it.look, Look::Pile(_)))
        .unwrap()
        .id;
    assert!(
        table.guests[1]
            .client
            .mirror()
            .holder(bo, Holder::Pile(pile))
            .is_some()
    );
    for guest in &mut table.guests {
        guest
            .orders
            .push(Order::Handle(Handling::Empty(Holder::Pile(pile))));
    }
    table.wait(1.5);
    let carries = |who| table.world().pack(who).unwrap().goods().count(item);
    assert_eq!(carries(ada) + carries(bo), 9);
    assert!(table.guests.iter().all(|it| it.view().get(pile).is_none()));

    // Cy steps off a height beside Bo.
    let ledge = "[[box]]\ncentre = [0, 12, -1]\nsize = [1, 0.2, 1]
        [[character]]\nname = 'cy'\nposition = [0, 12.1, -1]\nhealth = 1\nheading = 180";
    let mut table = Table::new(&format!("{text}\n{ledge}"), ROUGH).seat(&["bo", "cy"]);
    let cy = table.id("cy");
    table.order(1, super::walk(0.5, 0.0), 4.0);
    let condition = |table: &Table| match &table.guests[0].view().get(cy).unwrap().look {
        Look::Character(crew) => crew.condition,
        _ => unreachable!(),
    };
    assert!(
        matches!(condition(&table), Condition::Downed { .. }),
        "{:?} {:?}",
        condition(&table),
        table.world().sample(cy)
    );
    table.order(0, Order::Revive(cy), 5.0);
    assert_eq!(condition(&table), Condition::Up);
    assert_eq!(
        table.guests[1].view().life.unwrap().condition,
        Condition::Up
    );
}

#[test]
fn time_warps_only_while_all_agree() {
    let mut table = Table::new(&[FLOOR, ADA].join("\n"), ROUGH).seat(&["ada", "bo"]);
    table.order(0, Order::Warp(10), 1.5);
    assert_eq!(table.world().warp(), 1);
    assert_eq!(table.guests[1].client.company().players()[0].warp, 10);
    table.order(1, Order::Warp(5), 1.5);
    let (from, view) = (table.world().ticks(), table.guests[0].view());
    table.wait(1.0);
    assert_eq!((view.warp, table.world().ticks() - from), (5, 5 * 60));
    table.order(1, Order::Warp(1), 1.5);
    table.order(1, Order::Warp(5), 1.5);
    assert_eq!(table.world().warp(), 1, "a vote does not outlast its warp");
    table.order(0, Order::Warp(5), 1.5);
    let table = table.seat(&["cy"]);
    assert_eq!(table.world().warp(), 1);
    table.assert_all_play();
}

#[test]
fn chat_and_markers_reach_everyone_as_plain_text_and_within_a_rate() {
    let mut table = Table::new(&[FLOOR, ADA].join("\n"), ROUGH).seat(&["ada", "bo"]);
    table.wait(2.0);
    table.guests[1].lines();
    let body = table.guests[0].view().body;
    let beacon = Beacon::Place(body, Vector3::new(1.0, 2.0, 3.0));
    let client = &mut table.guests[0].client;
    client.remark(Remark::Mark(Some(beacon)));
    client.remark(Remark::Say("hé\u{1b}[2J\nllo".to_owned()));
    client.remark(Remark::Say("x".repeat(999)));
    (0..50).for_each(|_| client.remark(Remark::Say("spam".to_owned())));
    table.wait(2.0);
    let lines = table.guests[1].lines();
    assert_eq!(
        lines[..2],
        [
            "ada: hé[2Jllo".to_owned(),
            format!("ada: {}", "x".repeat(240))
        ]
    );
    assert!(lines.len() < 8, "{lines:?}");
    assert_eq!(
        table.guests[1].client.company().players()[0].beacon,
        Some(beacon)
    );
    table.assert_all_play();
}

#[test]
fn siege_is_seen_within_the_budget_and_best_from_near() {
    let text = format!(
        "{FLOOR}\n{ADA}
        [[ship]]\nname = 'keep'\nblueprint = 'hold'\nposition = [25, 0, 0]\nmoor = 'ground'
        [[host]]\nname = 'horde'\nunits = {{ swarmer = 1000 }}\nposition = [110, 0, 0]\nbesiege = 'keep'"
    );
    let mut table = Table::new(&text, ROUGH).seat(&["ada"]);
    table.wait(2.0);
    let before = table.guests[0].client.received_bytes();
    table.wait(5.0);
    let kbit = (table.guests[0].client.received_bytes() - before) * 8e-3 / 5.0;
    let (seen, mut real) = (table.guests[0].view(), View::default());
    table.run.view(table.id("ada"), &mut real);
    let (seen, real) = (&seen.crowds[0].agents, &real.crowds[0].agents);
    assert!(
        kbit <= 256.0 && seen.len() == real.len(),
        "{kbit} {}",
        seen.len()
    );
    let off_m = seen.iter().map(|it| {
        let own = real.iter().find(|own| own.id == it.id).unwrap();
        (own.position_m - it.position_m).norm()
    });
    let mean_m = off_m.sum::<f64>() / seen.len() as f64;
    assert!(mean_m < 1.5, "{mean_m}");
}
