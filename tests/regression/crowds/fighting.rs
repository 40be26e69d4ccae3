//! Whom agents attack, and what hurts them.

use farhold_physics::character::Input;
use farhold_world::sim::{Arm, Order, Party};

use super::*;

fn deaths(events: &[Event]) -> Vec<(AgentId, Option<Party>)> {
    let each = events.iter().filter_map(|event| match event {
        Event::AgentDied { who, by, .. } => Some((*who, *by)),
        _ => None,
    });
    each.collect()
}

#[test]
fn melee_fights_what_is_in_front() {
    // An archer is worth more than a swarmer, and so is whoever has just shot at one.
    let mut field = Field::flat(
        1.0,
        "agent.archer.priority = 125\nagent.swarmer.priority = 30",
    );
    for (camp, side) in [(Camp::Raiders, -1.0), (Camp::Settlers, 1.0)] {
        for i in 0..44 {
            let kind = if i < 36 { "swarmer" } else { "archer" };
            field.raise(
                kind,
                camp,
                p(side * (3.0 + (i / 9) as f64), (i % 9) as f64 + 0.2 * side),
            );
        }
    }
    let (mut in_front, mut by_table) = (0, 0);
    for _ in 0..600 {
        let before = field.all();
        field.run(1);
        for agent in field.all() {
            let own = before.iter().find(|it| it.id == agent.id).unwrap();
            let gap = |other: &AgentSeen| (other.position_m - own.position_m).norm() - 0.6;
            let Some(target) = before
                .iter()
                .find(|it| agent.target == Some(Party::Agent(it.id)))
            else {
                continue;
            };
            let nearest = before
                .iter()
                .filter(|it| it.camp != own.camp)
                .map(gap)
                .fold(99.0, f64::min);
            if agent.kind == key("archer") {
                by_table +=
                    usize::from(target.kind == key("archer") && gap(target) > nearest + 3.0);
            } else if nearest < 1.5 - 1e-3 {
                in_front += 1;
                assert!(
                    gap(target) < 1.5 + 1e-3,
                    "{agent:?} looks past one at {nearest} m"
                );
            }
        }
    }
    assert!(in_front > 3_000 && by_table > 500, "{in_front} {by_table}");
    assert!(field.world.tally(field.site).unwrap().killed > 10);
}

#[test]
fn agents_are_shot_cut_and_blasted() {
    for (weapon, range, killed) in [
        ("rifle", 30.0, 1),
        ("bolt_thrower", 8.0, 1),
        ("blade", 1.5, 1),
        ("grenade", 6.0, 3),
    ] {
        let mut field = Field::flat(
            1.0,
            "weapon.rifle.spread = 0\nagent.walker.body = { radius = 0.3, height = 2.2, visual_radius = 0.3 }\nshot.grenade.speed = 3",
        );
        let ada = set(&mut field.world, person(), v(0.0, 0.02, 0.0));
        let range = if weapon == "grenade" { 3.0 } else { range };
        let herd = [0.0, 1.0, -1.0].map(|x| field.raise("walker", Camp::Wild, p(x, -range)));
        let far = field.raise("walker", Camp::Wild, p(20.0, -range));
        field.run(5);
        field.world.tick(&[order(
            ada,
            Order::Arm(Arm::new(Some(key(weapon)), true, -Vector3::z())),
        )]);
        let mut dead = Vec::new();
        field.until(6, |it| {
            dead.extend(deaths(it.world.events()));
            !dead.is_empty()
        });
        let by = Some(Party::Thing(ada));
        assert_eq!(
            dead,
            Vec::from_iter(herd[..killed].iter().map(|who| (*who, by))),
            "{weapon}"
        );
        assert_eq!(field.see(far).health, 1.0);
    }
}

#[test]
fn corpse_falls_and_its_id_never_names_another() {
    let mut field = Field::new();
    let wasp = field.add("wasp", 0.0, 0.0);
    field.run(30);
    assert!((field.see(wasp).lift_m - 4.0).abs() < 1e-3);
    field.world.strike_agent(wasp, None, 1e3);
    field.world.strike_agent(wasp, None, 1e3);
    assert_eq!(deaths(&field.run(60)), [(wasp, None)]);
    assert_eq!(
        (field.see(wasp).action, field.see(wasp).position_m.y),
        (Action::Dead, 0.0)
    );
    field.until(6, |it| it.world.agent(wasp).is_none());
    let next = field.add("wasp", 0.0, 0.0);
    field.world.strike_agent(wasp, None, 1e3);
    assert!(next != wasp && deaths(&field.run(2)).is_empty() && field.see(next).health == 1.0);
}

#[test]
fn hull_runs_over_what_it_meets_at_speed_and_shoves_it_otherwise() {
    for (speed, dies) in [(2.0, false), (12.0, true)] {
        let mut field = Field::flat(1.0, "");
        let size_m = v(4.0, 2.0, 3.0);
        let lift = launch(
            &mut field.world,
            Kind::Lift(Form::Box { size_m }),
            v(0.0, 1.1, 0.0),
            v(speed, 0.0, 0.0),
        );
        let (struck, beside) = (
            field.add("swarmer", 6.0, 0.4),
            field.add("swarmer", 6.0, 2.0),
        );
        let mut dead = Vec::new();
        for _ in 0..200 {
            dead.extend(deaths(&field.run(1)));
            let off = (field.at(struck) - motion(&field.world, lift).position_m.xz()).abs();
            assert!(!dead.is_empty() || off.x > 2.29 || off.y > 1.79, "{off}");
        }
        assert_eq!(
            dead,
            Vec::from_iter(dies.then_some((struck, Some(Party::Thing(lift)))))
        );
        assert_eq!(
            (field.at(beside), field.see(beside).health),
            (p(6.0, 2.0), 1.0)
        );
    }
}

#[test]
fn nobody_walks_through_a_player() {
    let mut field = Field::new();
    let ada = set(&mut field.world, person(), v(0.0, 0.02, 0.0));
    let herd = Vec::from_iter((0..80).map(|i| {
        field.raise(
            "runner",
            Camp::Wild,
            p((i % 8) as f64 - 3.5, -4.0 - (i / 8) as f64),
        )
    }));
    field.tell(&herd, Command::Go(p(0.0, 60.0)));
    for tick in 0..420 {
        let walk = Input {
            walk: -Vector3::z(),
            speed_mps: 2.0,
            ..Input::default()
        };
        field.world.tick(&Vec::from_iter(
            (tick == 120).then(|| order(ada, Order::Walk(walk))),
        ));
        let feet = motion(&field.world, ada).position_m.xz();
        assert!(herd.iter().all(|who| (field.at(*who) - feet).norm() > 0.59));
    }
    assert!(herd.iter().all(|who| field.at(*who).y > 0.0));
}

#[test]
fn every_kind_of_raider_hurts_a_player_and_a_hunter_catches_its_prey() {
    for kind in ["swarmer", "archer", "giant", "wasp", "ballista"] {
        let mut field = Field::flat(1.0, "");
        let ada = set(&mut field.world, person(), v(0.0, 0.02, 0.0));
        let raider = field.add(kind, 30.0, 30.0);
        field.tell(&[raider], Command::Chase(Party::Thing(ada)));
        field.until(25, |it| it.world.health(ada).unwrap().now < 100.0);
    }
    let mut field = Field::flat(1.0, "");
    field.slab([4.0, 5.0], [0.0, 3.0], [-6.0, 6.0]);
    let (hunter, prey) = (
        field.raise("swarmer", Camp::Wild, p(0.0, 0.0)),
        field.raise("walker", Camp::Wild, p(9.0, 0.0)),
    );
    field.send(prey, 200.0, 0.0);
    field.tell(&[hunter], Command::Chase(Party::Agent(prey)));
    field.until(40, |it| {
        deaths(it.world.events()) == [(prey, Some(Party::Agent(hunter)))]
    });
    field.until(1, |it| it.see(hunter).action == Action::Idle);
}

#[test]
fn turret_fires_on_raiders_and_spares_the_wild_though_its_owner_is_far() {
    let mut field = Field::flat(1.0, "");
    let blocks = r#"{ kind = "battery", at = [0, 0, 0] }, { kind = "turret", at = [0, 1, 0] }"#;
    let sentry = field.build(blocks, p(0.0, 0.0), 0.0);
    let deer = field.raise("walker", Camp::Wild, p(-5.0, 0.0));
    field.run(300);
    let raid = field.block("swarmer", 8, 8, 1.5, p(50.0, -5.0));
    field.tell(&raid, Command::Besiege(sentry));
    let dead = deaths(&field.run(600));
    assert!(
        dead.len() == 8 && dead.iter().all(|it| it.1 == Some(Party::Thing(sentry))),
        "{dead:?}"
    );
    assert_eq!(field.see(deer).health, 1.0);
}
