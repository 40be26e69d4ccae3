//! Who gets in, and what they find when they come back.

use farhold_net::{Cause, Keys, Roster, Ticket, Weather};
use farhold_world::content::{Content, Stack};
use farhold_world::input::Source;
use farhold_world::save::{Container, Kind};
use farhold_world::scenario::Run;
use farhold_world::sim::{Handling, Look, Order, Session, View};

use super::{ADA, FLOOR, ROUGH, STEADY, Table, play, ticket, walk};
use crate::life::key;

fn camp(ada: &str) -> String {
    format!("[site]\nkind = 'deck'\nsurvival = true\n{FLOOR}\n{ADA}\n{ada}")
}

fn refusal(table: &mut Table, ticket: Ticket) -> (Cause, String) {
    let ending = table.knock(ticket, Content::default()).unwrap_err();
    (ending.cause, ending.why)
}

#[test]
fn stranger_is_refused_with_the_reason() {
    let mut table = Table::new(&camp(""), ROUGH).seat(&["ada"]);
    table.server.terms.password = "sesame".to_owned();
    let with = |mut ticket: Ticket, password: &str| {
        ticket.password = password.to_owned();
        ticket
    };
    assert_eq!(
        refusal(&mut table, ticket("bo")).1,
        "the server needs a password"
    );
    assert_eq!(
        refusal(&mut table, with(ticket("bo"), "Sesame")).0,
        Cause::Password
    );
    let modded = Content::modded(&[Source::new("mod.toml", "weapon.bow.range = 6")]).unwrap();
    let ending = table
        .knock(with(ticket("bo"), "sesame"), modded)
        .unwrap_err();
    assert!(
        ending.cause == Cause::Edition && ending.why.contains("no mods"),
        "{ending}"
    );
    table.server.terms.password.clear();

    assert_eq!(
        refusal(&mut table, ticket("ada")).1,
        "ada is already playing"
    );
    table.server.terms.players_max = 1;
    assert_eq!(refusal(&mut table, ticket("bo")).0, Cause::Full);
    table.guests.clear();
    for name in ["ada", " ADA ", "a\u{200b}da"] {
        let thief = Ticket::new(name, Keys::Given("mine".to_owned()));
        assert!(
            refusal(&mut table, thief)
                .1
                .contains("another player's name"),
            "{name}"
        );
    }
    assert_eq!(refusal(&mut table, ticket(" \u{7}")).0, Cause::Name);
    assert_eq!(table.server.company().players().len(), 1);
}

#[test]
fn owner_removes_a_player_and_lets_them_back() {
    let mut table = Table::new(&camp(""), ROUGH).seat(&["ada", "bo"]);
    let bo = table.guests[1].who();
    assert!(table.server.remove("cy").unwrap_err().contains("no player"));
    table.server.remove("BO").unwrap();
    table.wait(1.5);
    assert_eq!(
        table.guests.pop().unwrap().ending.unwrap().cause,
        Cause::Removed
    );
    assert_eq!(refusal(&mut table, ticket("bo")).0, Cause::Removed);
    table.server.allow("bo").unwrap();
    table.server.release("bo").unwrap();
    let anew = Ticket::new("bo", Keys::Given("another machine".to_owned()));
    table.knock(anew, Content::default()).unwrap();
    assert_eq!(table.guests[1].who(), bo);
    table.assert_all_play();
}

#[test]
fn reconnect_keeps_no_stale_state() {
    let crates = "holds = { iron_ore = 9 }\n[[box]]\nname = 'crate'\ncentre = [3, 0.5, 0]\nsize = [1, 1, 1]\nmass = 9";
    let mut table = Table::new(&camp(crates), ROUGH).seat(&["ada", "bo"]);
    let ada = table.id("ada");
    let mut save = table.run.snapshot().pack().unwrap();
    table.server.roster().put_on(&mut save);
    let save = Container::decode(Kind::Save, &save.encode().unwrap()).unwrap();

    // After the save she drops ore, walks off, and a third player comes.
    let ore = Stack {
        item: key("iron_ore"),
        count: 4,
    };
    table.order(0, Order::Handle(Handling::Drop(ore)), 1.0);
    table.order(0, walk(3.0, 0.0), 2.0);
    let table = table.seat(&["cy"]);
    let pack = |view: &View| match &view.get(ada).unwrap().look {
        Look::Character(crew) => crew.pack.goods().count(ore.item),
        _ => unreachable!(),
    };
    let old = table.guests[0].view();
    assert_eq!(pack(&old), 5);
    let Table {
        server, mut guests, ..
    } = table;
    drop(server);
    assert!(guests.iter_mut().all(|it| it.frame().is_err()));

    let (run, roster) = (Run::load(&save).unwrap(), Roster::of(&save).unwrap());
    let table = Table::of(run, roster, ROUGH).seat(&["ada"]);
    let (new, mut real) = (table.guests[0].view(), View::default());
    table.run.view(ada, &mut real);
    let ids = |view: &View| Vec::from_iter(view.things.iter().map(|it| it.id));
    assert_eq!(
        (table.guests[0].who(), pack(&new), ids(&new)),
        (ada, 9, ids(&real))
    );
    assert_eq!(ids(&old).len(), ids(&new).len() + 2);
    assert!(new.get(ada).unwrap().motion.position_m.xz().norm() < 0.01);
    let players = table.guests[0].client.company().players().iter();
    assert_eq!(
        Vec::from_iter(players.map(|it| (&*it.name, it.present))),
        [("ada", true), ("bo", false)]
    );
}

#[test]
fn player_whose_line_dies_sleeps_safe_and_gets_their_body_back() {
    let mut table = Table::new(&camp("holds = { iron_ore = 9 }"), STEADY).seat(&["ada", "bo"]);
    let ada = table.id("ada");
    table.order(0, walk(2.0, 0.0), 1.0);
    // Her game freezes, and never says goodbye.
    let frozen = table.guests.remove(0);
    table.wait(2.5);
    assert!(
        table
            .world()
            .sample(ada)
            .unwrap()
            .motion
            .velocity_mps
            .norm()
            < 0.01
    );
    table.wait(14.0);
    let vitals = table.world().life(ada).unwrap().vitals;
    table.wait(20.0);
    assert_eq!(table.world().life(ada).unwrap().vitals, vitals);
    assert!(
        table.guests[0]
            .lines()
            .contains(&": ada has left".to_owned())
    );
    let mut table = table.seat(&["ada"]);
    assert_eq!(table.guests[1].who(), ada);
    assert_eq!(
        table
            .world()
            .pack(ada)
            .unwrap()
            .goods()
            .count(key("iron_ore")),
        9
    );
    table.wait(20.0);
    assert_ne!(table.world().life(ada).unwrap().vitals, vitals);
    drop(frozen);
}

#[test]
fn empty_game_stands_still_and_its_first_player_gets_its_character() {
    let mut table = Table::of(play(&camp(""), ""), Roster::default(), Weather::default());
    table.wait(3.0);
    assert_eq!(table.world().ticks(), 0);
    let table = table.seat(&["bo", "cy"]);
    let [bo, cy] = [0, 1].map(|it| table.guests[it].who());
    let at_m = |who| table.world().sample(who).unwrap().motion.position_m;
    assert_eq!(bo, table.id("ada"));
    assert!((1.0..6.0).contains(&(at_m(bo) - at_m(cy)).norm()));
}

#[test]
fn seat_of_a_pilot_who_dropped_out_in_flight_can_be_taken() {
    let text = "[site]\nkind = 'deck'\ngravity = 0
        [[ship]]\nname = 'ship'\nblueprint = 'fighter'\nposition = [0, 0, 0]
        [[character]]\nname = 'ada'\nseat = 'ship'
        [[character]]\nname = 'bo'\nposition = [0, 2.5, 0]";
    let mut table = Table::new(text, STEADY).seat(&["bo", "ada"]);
    let [ada, bo, ship] = ["ada", "bo", "ship"].map(|it| table.id(it));
    let seats = |table: &Table| [ada, bo].map(|it| table.world().seat_of(it));
    table.order(0, Order::Board(ship), 1.0);
    assert_eq!(seats(&table), [Some((ship, 0)), None]);
    table.guests.pop();
    table.wait(1.0);
    assert_eq!(seats(&table), [Some((ship, 0)), None]);
    table.order(0, Order::Board(ship), 1.0);
    assert_eq!(seats(&table), [None, Some((ship, 0))]);
}

#[test]
fn host_cannot_take_another_players_body_under_a_new_name() {
    let mut table = Table::new(&camp(""), STEADY).seat(&["ada"]);
    table.guests.clear();
    table.wait(1.0);
    let mut host = |key: &str| {
        let keys = Keys::Given(key.to_owned());
        table.server.host(&table.run, "cy", &keys)
    };
    assert!(host("cy's").unwrap_err().contains("host it as ada"));
    assert_eq!(host("ada's"), Ok(()));
}
