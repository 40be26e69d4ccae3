//! Harm, going down, revival, death and respawning.

use farhold_physics::character::Input;
use farhold_world::grid::{Block, Kind, Orientation};
use farhold_world::sim::{Cause, Condition, Event, Handling, Holder, Order};
use nalgebra::Vector3;

use super::{DECK, Trial, key};

const LANDER: &str =
    "{ name = 'lander', blueprint = 'lander', position = [0, 0, 30], on_ground = true }";

/// Ada, who has just fallen 40 m with `pack`.
fn felled(site: &str, pack: &str, rest: &str) -> Trial {
    let mut trial = Trial::new(
        site,
        &format!("position = [0, 40, 0]; holds = {{ {pack} }}"),
        rest,
    );
    let (who, cause) = (trial.ada, Cause::Impact);
    assert!(trial.wait(3.0).contains(&Event::Downed { who, cause }));
    trial
}

/// A medical block that fits in the hall of the built-in hold.
fn medical() -> Block {
    Block::new(
        Kind::named("medical").unwrap(),
        [-3, 1, 3],
        Orientation::default(),
        0.5,
    )
}

fn wake(trial: &mut Trial) -> Vec<Event> {
    trial.ask(Order::GiveUp).unwrap();
    assert!(trial.ask(Order::Respawn).unwrap_err().contains("too soon"));
    trial.wait(3.0);
    trial.ask(Order::Respawn).unwrap()
}

#[test]
fn a_fall_hurts_by_its_energy() {
    for (drop_m, expected) in [(3.0, 100.0), (10.0, 71.4), (20.0, 22.7)] {
        let mut trial = Trial::new(DECK, &format!("position = [0, {drop_m}, 0]"), "");
        trial.wait(2.2);
        let health = trial.life().vitals.health;
        assert!((health - expected).abs() < 1.5, "{drop_m} m: {health}");
    }
}

#[test]
fn being_run_down_hurts_once() {
    let ram = "[[ball]]\ncentre = [-20, 1.1, 0]\nradius = 1\nvelocity = [14, 0, 0]";
    let mut trial = Trial::new(DECK, "position = [0, 0.02, 0]", ram);
    trial.wait(3.0);
    let health = trial.life().vitals.health;
    assert!((60.0..85.0).contains(&health), "{health}");
}

#[test]
fn a_hard_crash_hurts_in_a_seat_and_a_rough_landing_does_not() {
    let health_after = |mps: f64| {
        let ship = format!(
            "ship = [{{ name = 'lander', blueprint = 'lander', position = [0, 3, 0], velocity = [0, -{mps}, 0], assist = false }}]"
        );
        let mut trial = Trial::new(DECK, "seat = 'lander'", &ship);
        trial.wait(2.0);
        trial.life().vitals.health
    };
    let healths = [8.0, 28.0, 70.0].map(health_after);
    assert!(
        healths[0] == 100.0 && (20.0..90.0).contains(&healths[1]) && healths[2] == 0.0,
        "{healths:?}"
    );
}

#[test]
fn the_downed_cannot_act_and_die_in_a_minute_leaving_their_pack() {
    let mut trial = felled(DECK, "plate = 7, ration = 1", &format!("ship = [{LANDER}]"));
    let (who, lander) = (trial.ada, trial.id("lander"));
    let run = Input {
        walk: Vector3::x(),
        speed_mps: 4.0,
        jetpack: true,
        ..Input::default()
    };
    trial.ask(Order::Walk(run)).unwrap();
    assert_eq!(trial.ask(Order::Board(lander)), Err("you are down".into()));
    assert!(
        trial
            .ask(Order::Handle(Handling::Use(key("ration"))))
            .is_err()
    );
    assert!(
        trial
            .ask(Order::Revive(who))
            .unwrap_err()
            .contains("no medkit")
    );
    trial.pass(59.0, 100);
    assert!(matches!(trial.life().condition, Condition::Downed { .. }));
    assert!(
        trial
            .run
            .world()
            .sample(who)
            .unwrap()
            .motion
            .position_m
            .norm()
            < 0.1
    );
    assert!(trial.wait(1.0).contains(&Event::Died {
        who,
        cause: Cause::Impact
    }));

    let [(corpse, pile)] = &trial.piles()[..] else {
        panic!("there is not one pile")
    };
    assert_eq!(
        (pile.owner, pile.store.goods().count(key("plate"))),
        (Some(who), 7)
    );
    trial.wait(3.0);
    let at = Some(lander);
    assert!(
        trial
            .ask(Order::Respawn)
            .unwrap()
            .contains(&Event::Respawned { who, at })
    );
    assert_eq!(
        (trial.run.world().seat_of(who), trial.carries("plate")),
        (Some((lander, 0)), 0)
    );

    trial.ask(Order::Leave).unwrap();
    let (from_m, pace) = (
        trial.run.world().sample(who).unwrap().motion.position_m,
        4.0,
    );
    let heading_rad = Some((-from_m.x).atan2(from_m.z));
    trial
        .ask(Order::Walk(Input {
            walk: -Vector3::z(),
            speed_mps: pace,
            heading_rad,
            ..Input::default()
        }))
        .unwrap();
    trial.wait(from_m.norm() / pace);
    trial
        .ask(Order::Handle(Handling::Empty(Holder::Pile(*corpse))))
        .unwrap();
    assert_eq!((trial.carries("plate"), trial.piles().len()), (7, 0));
}

#[test]
fn another_revives_from_near_by_and_a_medkit_does_alone() {
    let others = "[[character]]\nname = 'near'\nposition = [2, 0.02, 0]\n[[character]]\nname = 'far'\nposition = [9, 0.02, 0]";
    let mut trial = felled(DECK, "medkit = 1", others);
    let (who, near, far) = (trial.ada, trial.id("near"), trial.id("far"));
    let [mut by_key, mut by_pack] = trial.reloaded();
    assert!(
        trial
            .tell(far, Order::Revive(who))
            .unwrap_err()
            .contains("within 3 m")
    );
    assert!(
        trial
            .tell(near, Order::Revive(who))
            .unwrap()
            .contains(&Event::Revived { who, by: near })
    );
    by_key.ask(Order::Revive(who)).unwrap();
    by_pack
        .ask(Order::Handle(Handling::Use(key("medkit"))))
        .unwrap();
    for (trial, medkits) in [(trial, 1), (by_key, 0), (by_pack, 0)] {
        let life = trial.life();
        assert_eq!(
            (life.condition, life.vitals.health.round()),
            (Condition::Up, 20.0)
        );
        assert_eq!(trial.carries("medkit"), medkits);
        for mut loaded in trial.reloaded() {
            loaded.ask(Order::Rejoin).unwrap();
            assert_eq!(
                (loaded.life().condition, loaded.life().vitals.health.round()),
                (Condition::Up, 20.0)
            );
        }
    }
}

#[test]
fn timed_state_saves_as_its_outcome() {
    let mut trial = felled(DECK, "plate = 7, medkit = 1", "");
    let downed = trial.life().condition;
    for (mut loaded, mut rejoined) in trial.reloaded().into_iter().zip(trial.reloaded()) {
        // The save is exact, and loading alone changes nothing.
        loaded.wait(1.0);
        assert_eq!(
            (loaded.life().condition, loaded.carries("plate")),
            (downed, 7)
        );

        rejoined.ask(Order::Rejoin).unwrap();
        assert!(matches!(rejoined.life().condition, Condition::Dead { .. }));
        for mut again in rejoined.reloaded() {
            again.ask(Order::Rejoin).unwrap();
            again.ask(Order::Respawn).unwrap();
            let plates: Vec<u32> = again
                .piles()
                .iter()
                .map(|it| it.1.store.goods().count(key("plate")))
                .collect();
            assert_eq!((plates, again.carries("plate")), (vec![7], 0));
        }
    }
    // The wait to respawn is over too.
    trial.ask(Order::GiveUp).unwrap();
    for mut loaded in trial.reloaded() {
        assert!(loaded.ask(Order::Respawn).is_err());
        loaded.ask(Order::Rejoin).unwrap();
        loaded.ask(Order::Respawn).unwrap();
    }
}

#[test]
fn the_dead_wake_at_a_medical_block_or_else_a_cockpit_or_else_the_start() {
    let ships = format!(
        "ship = [{LANDER}, {{ name = 'hold', blueprint = 'hold', position = [1500, 0, 0], on_ground = true, moor = 'ground' }}]
        [[character]]\nname = 'bo'\naboard = 'hold'\nposition = [0, 0.3, -2]"
    );
    let mut trial = felled(&DECK.replace("true", "true, costs = false"), "", &ships);
    let (who, hold, lander) = (trial.ada, trial.id("hold"), trial.id("lander"));
    trial.build("bo", medical());
    trial.wait(0.5);
    let [mut no_bay, mut nothing] = trial.reloaded();
    no_bay.wreck(hold, "battery");
    nothing.wreck(hold, "medical");
    nothing.wreck(lander, "cockpit");
    for (trial, at) in [
        (&mut trial, Some(hold)),
        (&mut no_bay, Some(lander)),
        (&mut nothing, None),
    ] {
        assert!(
            wake(trial).contains(&Event::Respawned { who, at }),
            "{at:?}"
        );
        trial.wait(2.0);
        assert!(
            trial.run.world().sample(who).unwrap().grounded && trial.life().vitals.health == 100.0
        );
    }
    let life = trial.life();
    assert!(life.climate.air == 1.0 && life.climate.medical_w.is_some());
}

#[test]
fn the_dead_wake_on_top_of_the_ground_that_buries_their_bed() {
    let rest =
        "ship = [{ name = 'hold', blueprint = 'hold', position = [20, -1.5, 0], moor = 'ground' }]
        [[character]]\nname = 'bo'\nposition = [8, 0, 0]\non_ground = true";
    let site = "site = { kind = 'planet', radius = 60000, gravity = 9.81, survival = true, costs = false }";
    let mut trial = felled(site, "", rest);
    trial.build("bo", medical());
    trial.wait(0.5);
    let (who, at) = (trial.ada, Some(trial.id("hold")));
    assert!(wake(&mut trial).contains(&Event::Respawned { who, at }));
    for _ in 0..60 {
        let altitude_m = trial.run.world().sample(who).unwrap().altitude_m;
        assert!(altitude_m >= 0.0, "{altitude_m}");
        trial.ask(Order::Walk(Input::default())).unwrap();
    }
    assert!(trial.run.world().sample(who).unwrap().grounded);
}

#[test]
fn medical_block_heals_fast_and_food_slowly() {
    let rest = "ship = [{ name = 'hold', blueprint = 'hold', position = [0, 0, 0], on_ground = true, moor = 'ground' }]";
    let free = DECK.replace("true", "true, costs = false");
    let mut trial = Trial::new(
        &free,
        "aboard = 'hold'; position = [0, 0.3, 0]; health = 10",
        rest,
    );
    trial.pass(60.0, 100);
    assert!((trial.life().vitals.health - 20.0).abs() < 0.2);
    trial.build("ada", medical());
    trial.wait(17.0);
    assert_eq!(trial.life().vitals.health, 100.0);
}
