//! The commander's alarm, and its answers to a hold.

use farhold_world::content::Difficulty;
use farhold_world::sim::{EntityId, Kind, Mooring, Order, OutpostSeen, Plan, Structure};

use super::*;

/// An outpost within a rifle's reach of Ada, that is rich and quick, and never raids.
fn near(mods: &str) -> Range {
    let mut range = Range::on_deck(&format!(
        "outpost = {{ distance_m = [215, 215], yield_per_s = 10, build_s = 1, research_s = 8, alarm_s = 10 }}
         raids.first_s = 80000\n{mods}"
    ));
    range.world.found_outpost(Difficulty::Normal).unwrap();
    range
}

fn outpost(range: &Range) -> OutpostSeen {
    range.world.minds().outpost.unwrap()
}

fn turrets(range: &Range) -> Vec<usize> {
    let count = |id: Option<EntityId>| {
        let grid = range
            .world
            .hull(id.unwrap())
            .unwrap()
            .blueprint
            .clone()
            .unwrap();
        grid.blocks()
            .iter()
            .filter(|it| it.kind.name() == "turret")
            .count()
    };
    outpost(range).towers.into_iter().map(count).collect()
}

#[test]
fn alarm_arms_on_damage_and_decays() {
    let mut range = near(
        "shot.rifle_round.energy = 1e-9\nshot.turret_round.damage = 0\nagent.swarmer.speed = 0.5",
    );
    let (keep, towers) = (outpost(&range).keep, outpost(&range).towers);
    let [first, second] = [towers[0].unwrap(), towers[1].unwrap()];

    // Passing traffic is no alarm.
    let at_m = motion(&range.world, keep).position_m;
    launch(
        &mut range.world,
        person(),
        at_m + v(-40.0, 40.0, 0.0),
        v(20.0, 0.0, 0.0),
    );
    while outpost(&range).plan != Plan::Research {
        assert_eq!(news(&range.run(30)), []);
    }

    // A hit that does no harm is, for its class alone, and research waits.
    let events = range.shoot("rifle", motion(&range.world, second).position_m);
    assert_eq!(news(&events), [News::Alarm(Structure::Tower)]);
    assert!(matches!(outpost(&range).plan, Plan::Defend(id) if towers.contains(&Some(id))));

    // So is a drop in health with no hit, and the defence goes to the tower that is worst off.
    let events = [
        tell(&mut range.world, first, Order::Destroy([2, 4, 2])),
        range.run(60),
    ]
    .concat();
    assert_eq!(
        (news(&events), outpost(&range).plan),
        (vec![], Plan::Defend(first))
    );
    range.run(480);
    assert_eq!(
        (outpost(&range).alarms, outpost(&range).tier),
        (vec![Structure::Tower], 0)
    );
    let site = range.world.sites().next().unwrap();
    assert_eq!(
        range
            .world
            .agents(site)
            .filter(|it| it.kind == key("swarmer"))
            .count(),
        12
    );

    // The damage is still there, and is old.
    assert_eq!(news(&range.run(1_200)), []);
    let calm = outpost(&range);
    assert!(calm.alarms.is_empty() && calm.tier == 1 && calm.works.len() > 1);

    let events = [
        tell(&mut range.world, keep, Order::Destroy([0, 21, 0])),
        range.run(60),
    ]
    .concat();
    assert_eq!(news(&events), [News::Alarm(Structure::Keep)]);
    assert_eq!(outpost(&range).plan, Plan::Defend(keep));
}

#[test]
fn commander_answers_visible_upgrades() {
    for (open, covered, expected) in [(3, 0, 3), (6, 0, 6), (2, 4, 2), (1, 5, 1)] {
        let mut range = near("weapon.turret.range = 20");
        range.run(900);
        let before = outpost(&range);
        let [keep_m, tower_m] =
            [before.keep, before.towers[0].unwrap()].map(|id| motion(&range.world, id).position_m);
        let mut blocks = "{ kind = 'armour', at = [0, 0, 0], to = [9, 0, 1] }".to_owned();
        blocks += &format!(
            ", {{ kind = 'turret', at = [0, 1, 0], to = [{}, 1, 0] }}",
            open + covered - 1
        );
        if covered > 0 {
            blocks += &format!(
                ", {{ kind = 'armour', at = [9, 1, 0], to = [9, 2, 0] }}, {{ kind = 'armour', at = [{open}, 2, 0], to = [8, 2, 0] }}"
            );
        }
        let at_m = keep_m + (tower_m - keep_m) * 6.0;
        let hold = range.set(grid(1.0, &blocks), v(at_m.x, 0.7, at_m.z));
        range.world.moor(hold, Mooring::Ground).unwrap();

        let (mut answers, mut events) = (Vec::new(), Vec::new());
        for _ in 0..60 {
            let stock = outpost(&range).stock;
            events.extend(range.run(30));
            if let plan @ Plan::Fortify { .. } = outpost(&range).plan {
                answers.push((plan, stock - outpost(&range).stock));
            }
        }
        answers.dedup_by_key(|it| it.0);
        let lacking = expected as u8 - 1;
        let wanted = (lacking > 0).then_some(Plan::Fortify {
            lane: 0,
            turrets: lacking,
        });
        assert_eq!(
            answers.iter().map(|it| it.0).collect::<Vec<_>>(),
            Vec::from_iter(wanted)
        );
        // It pays 30 for each, less what came in meanwhile.
        assert!(
            answers
                .iter()
                .all(|it| (0.0..=40.0).contains(&(30.0 * f64::from(lacking) - it.1))),
            "{answers:?}"
        );
        assert_eq!(
            (turrets(&range), news(&events)),
            (vec![expected, 1, 1], vec![])
        );
        assert_eq!(outpost(&range).towers[1..], before.towers[1..]);
    }
}

#[test]
fn outpost_falls_to_missiles_and_the_game_is_won_once() {
    let mut range = near("");
    let keep = outpost(&range).keep;
    let over_m = motion(&range.world, keep).position_m + v(0.0, 200.0, 700.0);
    let mut fighter = built("fighter");
    if let Kind::Ship { assist, .. } = &mut fighter {
        *assist = true;
    }
    let ship = range.set(fighter, over_m);
    tell(&mut range.world, ship, Order::Target(Some(keep)));
    let events = [
        tell(&mut range.world, ship, triggers(false, true)),
        range.run(175),
    ]
    .concat();
    let events = [
        events,
        tell(&mut range.world, ship, triggers(false, false)),
        range.run(600),
    ]
    .concat();
    assert_eq!(
        news(&events).iter().filter(|it| **it == News::Won).count(),
        1
    );
    assert_eq!(outpost(&range).plan, Plan::Fallen);
}
