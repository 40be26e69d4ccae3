//! Wandering, keeping together, fleeing and hunting.

use approx::assert_abs_diff_eq;
use farhold_physics::character::Input;
use farhold_world::content::Difficulty;
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::{AgentSeen, Doing, Look, MindSeen, Order, Party, SiteId};
use nalgebra::Vector2;

use super::*;

/// Far enough from Ada that she frightens nobody.
const HOME: Vector2<f64> = Vector2::new(0.0, -300.0);

fn pasture(mods: &str, herds: &[(&str, Vector2<f64>, u32)]) -> (Range, SiteId) {
    let mut range = Range::on_deck(mods);
    let (body, start) = range.world.cosmos().site();
    let site = range.world.found_site(body, start.position_m, 1.0).unwrap();
    for (kind, home_m, members) in herds {
        range
            .world
            .add_herd(site, key(kind), *home_m, *members)
            .unwrap();
    }
    (range, site)
}

fn animal(range: &Range, at: usize) -> (MindSeen, AgentSeen) {
    let mind = range.world.minds().animals[at];
    (mind, range.world.agent(mind.id).unwrap())
}

/// What one animal did, each with its goal, how long it lasted, and how the animal stood before it.
fn spells(range: &mut Range, ticks: u64) -> Vec<(MindSeen, u64, AgentSeen)> {
    let mut spells: Vec<(MindSeen, u64, AgentSeen)> = Vec::new();
    for _ in 0..ticks {
        range.world.tick(&[]);
        let (mind, body) = animal(range, 0);
        match spells.last_mut() {
            Some(last) if last.0 == mind => last.1 += 1,
            _ => spells.push((mind, 1, body)),
        }
    }
    spells
}

#[test]
fn wander_holds_a_destination() {
    let (mut range, _) = pasture(
        "animal.grazer.cohesion = 200\nanimal.grazer.pause_s = [1, 2]",
        &[("grazer", HOME, 1)],
    );
    let all = spells(&mut range, 12_000);
    let legs: Vec<_> = all
        .windows(2)
        .filter(|it| it[0].0.doing == Doing::Roaming)
        .collect();
    for [(mind, ticks, from), (_, _, to)] in legs.iter().map(|it| [it[0], it[1]]) {
        let leg_m = mind.goal_m - from.position_m.xz();
        assert_abs_diff_eq!(leg_m.norm(), 7.0, epsilon = 1e-6);
        assert!(leg_m.angle(&from.facing).to_degrees() <= 60.001);
        assert!(ticks > 300 && (to.position_m.xz() - mind.goal_m).norm() < 0.5);
    }
    let rests = legs
        .iter()
        .filter(|it| it[1].0.doing == Doing::Pausing)
        .count();
    assert!(legs.len() > 20 && 2 * rests > legs.len() && rests < legs.len());

    // In a pen, a leg of 7 m at 1.17 m/s is given twice its time and 2 s.
    let mut range = Range::on_deck("");
    for side in [-2.5, 2.5] {
        range.set(wall(v(6.0, 3.0, 1.0)), v(0.0, 1.5, HOME.y + side));
        range.set(wall(v(1.0, 3.0, 6.0)), v(side, 1.5, HOME.y));
    }
    let (body, start) = range.world.cosmos().site();
    let site = range.world.found_site(body, start.position_m, 1.0).unwrap();
    range.world.add_herd(site, key("grazer"), HOME, 1).unwrap();
    let all = spells(&mut range, 1_000);
    let (_, ticks, _) = all.iter().find(|it| it.0.doing == Doing::Roaming).unwrap();
    assert_abs_diff_eq!(*ticks as f64 / 60.0, 2.0 * 7.0 / 1.17 + 2.0, epsilon = 0.5);
}

#[test]
fn wander_stays_inside_cohesion() {
    let (mut range, _) = pasture("animal.grazer.pause_s = [0.5, 1]", &[("grazer", HOME, 7)]);
    let mut furthest_m: f64 = 0.0;
    for _ in 0..400 {
        (0..30).for_each(|_| range.world.tick(&[]));
        for (mind, body) in (0..7).map(|at| animal(&range, at)) {
            assert!(matches!(mind.doing, Doing::Roaming | Doing::Pausing) && mind.home_m == HOME);
            assert!((mind.goal_m - HOME).norm() <= 16.0);
            furthest_m = furthest_m.max((body.position_m.xz() - HOME).norm());
        }
    }
    assert!((12.0..=16.0).contains(&furthest_m), "{furthest_m}");

    // Those of a herd too large for its ground do start outside, and come in.
    let (mut range, _) = pasture("", &[("grazer", HOME, 80)]);
    range.run(60);
    assert_eq!(animal(&range, 79).0.doing, Doing::Regrouping);
}

#[test]
fn commitment_outlasts_the_think_cadence() {
    // Ada is past at once, and the flight holds for its 2.5 s all the same.
    let (mut range, _) = pasture("", &[("grazer", Vector2::new(0.0, -13.0), 1)]);
    let all = spells(&mut range, 400);
    let flights: Vec<_> = all
        .iter()
        .filter(|it| it.0.doing == Doing::Fleeing)
        .collect();
    assert_eq!(flights.iter().map(|it| it.1).collect::<Vec<_>>(), [150]);

    // A chase follows its quarry at each think, and a nearer one changes nothing until it has run 2.5 s.
    let slow = "agent.stalker.speed = 1\nanimal.stalker.after_s = 0\nanimal.grazer.wary = 0\nanimal.grazer.pause_share = 0";
    let far_m = HOME + Vector2::x() * 60.0;
    let (mut range, site) = pasture(slow, &[("stalker", HOME, 1), ("grazer", far_m, 1)]);
    while animal(&range, 0).0.doing == Doing::Pausing {
        range.run(1);
    }
    let (first, start) = (
        Doing::Chasing(Party::Agent(animal(&range, 1).0.id)),
        range.world.ticks(),
    );
    range
        .world
        .add_herd(site, key("grazer"), HOME + Vector2::y() * 20.0, 1)
        .unwrap();
    let mut aims_m = Vec::new();
    while animal(&range, 0).0.doing == first {
        aims_m.push(range.view().minds.animals[0].goal_m);
        assert!((aims_m[aims_m.len() - 1] - animal(&range, 1).1.position_m.xz()).norm() < 0.7);
        range.run(1);
    }
    aims_m.dedup();
    assert!(aims_m.len() >= 4, "{aims_m:?}");
    assert_eq!(range.world.ticks() - start, 150);
    assert_eq!(
        animal(&range, 0).0.doing,
        Doing::Chasing(Party::Agent(animal(&range, 2).0.id))
    );
}

#[test]
fn stalker_runs_down_a_grazer_and_feeds_and_the_rest_flee() {
    let (mut range, _) = pasture(
        "",
        &[
            ("stalker", HOME + Vector2::x() * 60.0, 1),
            ("grazer", HOME, 4),
        ],
    );
    let mut fled = 0;
    for _ in 0..100 {
        range.run(30);
        fled = fled.max(
            range
                .world
                .minds()
                .animals
                .iter()
                .filter(|it| it.doing == Doing::Fleeing)
                .count(),
        );
        if animal(&range, 0).0.doing == Doing::Feeding {
            break;
        }
    }
    assert_eq!((animal(&range, 0).0.doing, fled), (Doing::Feeding, 4));
    assert_eq!(range.world.minds().animals.len(), 4);
    assert!(
        !range
            .view()
            .things
            .iter()
            .any(|it| matches!(it.look, Look::Pile(_)))
    );
}

#[test]
fn stalker_attacks_a_player_unless_the_game_is_peaceful() {
    for level in [Difficulty::Normal, Difficulty::Peaceful] {
        let (mut range, _) = pasture("", &[("stalker", Vector2::new(0.0, -10.0), 1)]);
        range.ask(Order::Difficulty(level));
        range.run(240);
        assert_eq!(range.health(range.ada) < 90.0, level == Difficulty::Normal);
    }
}

#[test]
fn grazer_that_is_shot_leaves_meat() {
    let (mut range, _) = pasture("", &[("grazer", Vector2::new(0.0, -20.0), 1)]);
    range.run(2);
    let aim = range.world.lead_for(
        range.ada,
        key("bolt_thrower"),
        Party::Agent(animal(&range, 0).0.id),
    );
    range.fire("bolt_thrower", aim.unwrap());
    range.run(120);
    let piles = range
        .view()
        .things
        .into_iter()
        .filter_map(|it| match it.look {
            Look::Pile(pile) => Some((pile.store.goods().count(key("meat")), it.grounded)),
            _ => None,
        });
    assert_eq!(piles.collect::<Vec<_>>(), [(3, true)]);
}

#[test]
fn herds_appear_round_a_new_player_and_go_once_left_behind() {
    let run = Run::new(&Scenario::builtin("creative").unwrap()).unwrap();
    let (world, ada) = (run.world().clone(), run.find("player").unwrap());
    let mut range = Range { world, ada };
    range.run(300);
    assert_eq!(range.world.minds().animals.len(), 21);
    range.ask(Order::Walk(Input {
        walk: v(0.0, 1.0, 0.0),
        speed_mps: 4.0,
        jetpack: true,
        ..Input::default()
    }));
    range.run(600);
    range.ask(Order::Walk(Input {
        walk: v(1.0, 1.0, 0.0),
        speed_mps: 4.0,
        jetpack: true,
        ..Input::default()
    }));
    range.run(1_800);
    assert!(motion(&range.world, ada).position_m.x > 950.0);
    assert_eq!(range.world.minds().animals.len(), 0);
}
