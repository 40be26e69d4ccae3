//! Slots, rows, promotion and the way in.

use std::f64::consts::TAU;

use farhold_world::sim::{Row, SlotSeen};

use super::*;

const KEEP: &str = r#"{ kind = "armour", at = [0, 0, 0], to = [11, 1, 11] }"#;

impl Field {
    /// A keep of 12 m about the origin, with a post at one corner, which leaves 51 cells round it.
    fn with_keep() -> (Self, EntityId) {
        let mut field = Self::new();
        field.slab([6.0, 7.0], [0.0, 3.0], [6.0, 7.0]);
        let keep = field.build(KEEP, p(-6.0, -6.0), 0.0);
        (field, keep)
    }

    /// Sends `count` at a structure from a spiral that starts at `radius`.
    fn surround(&mut self, keep: EntityId, kind: &str, count: usize, radius: f64) -> Vec<AgentId> {
        let at = |i: usize| {
            let (sin, cos) = (TAU * 0.381_966 * i as f64).sin_cos();
            p(cos, sin) * (radius * radius + 0.55 * i as f64).sqrt()
        };
        let group = Vec::from_iter((0..count).map(|i| self.raise(kind, Camp::Raiders, at(i))));
        self.tell(&group, Command::Besiege(keep));
        group
    }

    fn rows(&self, kind: &str) -> Vec<Row> {
        let own = self
            .world
            .ranks(self.site)
            .into_iter()
            .find(|it| it.kind == key(kind));
        own.map(|it| it.rows).unwrap_or_default()
    }

    fn slot(&self, who: AgentId) -> Option<SlotSeen> {
        self.world.slot_of(who)
    }

    fn kill(&mut self, who: AgentId) {
        self.world.strike_agent(who, None, 1e4);
    }

    /// Runs until nobody walks.
    #[track_caller]
    fn settle(&mut self, most_s: u64) {
        let is_settled = |it: &Self| {
            it.all()
                .iter()
                .all(|it| matches!(it.action, Action::Queued | Action::Attacking))
        };
        self.until(most_s, |it| {
            it.world.ticks().is_multiple_of(30) && is_settled(it)
        });
    }
}

#[test]
fn buildings_are_attacked_at_every_alignment() {
    let hut = r#"{ kind = "armour", at = [0, 0, 0], to = [4, 2, 4] }"#;
    let offsets = [
        (0.0, 0.0),
        (0.04, 0.0),
        (0.25, 0.0),
        (0.5, 0.0),
        (0.77, 30.0),
        (0.96, 45.0),
    ];
    for (cell_m, (offset, turn_deg)) in [0.5, 1.0, 2.0]
        .into_iter()
        .flat_map(|cell| offsets.map(|it| (cell, it)))
    {
        let mut field = Field::flat(cell_m, SPARRING);
        let hut = field.build(hut, p(offset, 0.6 * offset) * cell_m, turn_deg);
        let mut host = field.block("swarmer", 10, 10, 1.0, p(-9.0, -3.0));
        host.extend(field.block("archer", 3, 3, 2.0, p(-30.0, 0.0)));
        host.extend(
            [
                ("giant", 14.0, 2.0),
                ("ballista", 2.0, 42.0),
                ("wasp", 2.0, -22.0),
            ]
            .map(|it| field.add(it.0, it.1, it.2)),
        );
        field.tell(&host, Command::Besiege(hut));
        let has_struck = |it: &AgentSeen| it.action == Action::Attacking && it.acted_s == 0.0;
        let mut idle = host.clone();
        for _ in 0..25 * 60 {
            field.world.tick(&[]);
            idle.retain(|who| !has_struck(&field.see(*who)));
            if idle.is_empty() {
                break;
            }
        }
        let idle = Vec::from_iter(idle.iter().map(|who| (field.see(*who), field.slot(*who))));
        assert!(
            idle.is_empty(),
            "cells of {cell_m} m, off by {offset}: {idle:?}"
        );
        assert!(field.world.harm(hut).unwrap().iter().count() >= 5);
    }
}

#[test]
fn slots_promote_through_the_open_stretch() {
    let (mut field, keep) = Field::with_keep();
    field.surround(keep, "swarmer", 950, 10.0);
    field.settle(25);
    assert_eq!(field.rows("swarmer")[0].slots, 51);
    assert_eq!(field.world.tally(field.site).unwrap().attacking, 51);

    for (kills_per_s, seconds) in [(2, 10), (30, 12)] {
        let (mut kills, mut fronts) = (0, Vec::new());
        for tick in 0..seconds * 60 {
            let due = tick % (60 / kills_per_s) == 0;
            let all = if due || tick % 10 == 0 {
                field.all()
            } else {
                Vec::new()
            };
            let front = Vec::from_iter(all.iter().filter(|it| it.action == Action::Attacking));
            assert!(
                front
                    .iter()
                    .all(|it| field.slot(it.id).is_some_and(|slot| slot.row == 0))
            );
            if due && !front.is_empty() {
                field.kill(front[tick * 7_919 / 2 % front.len()].id);
                let (sin, cos) = (tick as f64).sin_cos();
                let fresh = field.add("swarmer", 24.0 * cos, 24.0 * sin);
                field.tell(&[fresh], Command::Besiege(keep));
            }
            let events = field.run(1);
            kills += events
                .iter()
                .filter(|it| matches!(it, Event::AgentDied { .. }))
                .count();
            if tick % 10 == 5 {
                fronts.push(field.rows("swarmer")[0].claimed);
            }
        }
        let rate = kills as f64 / seconds as f64;
        let rows = Vec::from_iter(
            field
                .rows("swarmer")
                .iter()
                .map(|it| (it.claimed, it.slots)),
        );
        let (least, mean) = (
            *fronts.iter().min().unwrap(),
            fronts.iter().sum::<u32>() as f64 / fronts.len() as f64,
        );
        println!(
            "{rate} kills a second: front row {mean:.1} of 51, at least {least}; rows {rows:?}"
        );
        assert!(rate >= 0.95 * kills_per_s as f64, "{rate}");
        assert!(f64::from(least) >= 0.9 * 51.0, "{fronts:?}");
    }

    // With six rows gone at a stroke, the first to move claims the front without a slot between.
    field.settle(25);
    let rows = Vec::from_iter(
        field
            .all()
            .iter()
            .map(|it| (it.id, field.slot(it.id).unwrap().row)),
    );
    rows.iter()
        .filter(|it| it.1 < 6)
        .for_each(|it| field.kill(it.0));
    field.run(10);
    let leapt = rows
        .iter()
        .filter(|it| it.1 >= 6 && field.slot(it.0).is_some_and(|slot| slot.row == 0));
    assert!(leapt.count() >= 40);

    // Archers stop in the outermost row from which they reach.
    let (mut field, keep) = Field::with_keep();
    let archers = field.surround(keep, "archer", 12, 36.0);
    field.settle(15);
    for who in archers {
        let gap = (field.at(who).abs().add_scalar(-6.0))
            .sup(&p(0.0, 0.0))
            .norm();
        assert!(
            (16.0..20.8).contains(&gap) && field.see(who).action == Action::Attacking,
            "{gap}"
        );
    }
}

#[test]
fn newcomer_joins_the_back_of_its_sector() {
    let (mut field, keep) = Field::with_keep();
    field.surround(keep, "swarmer", 400, 10.0);
    field.settle(25);
    for way in [p(1.0, 0.0), p(0.0, -1.0), p(-1.0, 0.0)] {
        // One comes from outside, and another is put down among the rows.
        for (start, most_s) in [(22.0, 8), (8.0, 3)] {
            let claimed = field
                .world
                .slots(field.site)
                .into_iter()
                .filter(|it| it.claimed);
            let sector = claimed.filter(|it| it.position_m.xz().normalize().dot(&way) > 0.95);
            let between = sector.filter(|it| it.position_m.xz().dot(&way) < start);
            let back = between.map(|it| it.row).max().unwrap();
            let who = field.raise("swarmer", Camp::Raiders, way * start);
            field.tell(&[who], Command::Besiege(keep));
            field.until(most_s, |it| {
                it.slot(who).is_some() && it.see(who).action == Action::Queued
            });
            let slot = field.slot(who).unwrap();
            assert!(
                (back.max(2) - 1..=back + 2).contains(&slot.row),
                "{slot:?} behind row {back}"
            );
            assert!(
                slot.position_m.xz().normalize().dot(&way) > 0.85,
                "{slot:?}"
            );
        }
    }
    field.settle(25);
    assert!(field.all().iter().all(|it| field.slot(it.id).is_some()));
}

#[test]
fn archers_do_not_block_melee_promotion() {
    let mods = format!("{SPARRING}\nweapon.bow.range = 6");
    let mut field = Field::flat(1.0, &mods);
    let keep = field.build(KEEP, p(-6.0, -6.0), 0.0);
    let archers = field.surround(keep, "archer", 150, 12.0);
    field.settle(25);
    let held = Vec::from_iter(archers.iter().map(|who| field.slot(*who).unwrap().row));
    let rows = field.rows("archer");
    assert!(
        rows.iter().filter(|row| row.claimed == row.slots).count() >= 2,
        "{rows:?}"
    );
    let melee = field.surround(keep, "swarmer", 30, 24.0);
    field.until(25, |it| it.all_are(&melee, Action::Attacking));
    assert!(melee.iter().all(|who| field.slot(*who).unwrap().row == 0));
    assert!(
        archers
            .iter()
            .zip(held)
            .all(|(who, row)| field.slot(*who).is_some_and(|it| it.row == row))
    );
}

#[test]
fn raiders_break_the_weakest_way_in() {
    // They come from the west, and the one pane of glass is in the north wall or in the south.
    for pane in [0, 14] {
        let mut field = Field::flat(1.0, "shot.claw.energy = 6000");
        let blocks = format!(
            r#"{{ kind = "armour", at = [0, 0, 0], to = [14, 2, 14] }},
            {{ kind = "empty", at = [1, 0, 1], to = [13, 2, 13] }},
            {{ kind = "window", at = [6, 0, {pane}], to = [7, 1, {pane}] }}"#
        );
        field.build(&blocks, p(-7.0, -7.0), 0.0);
        let store = field.build(r#"{ kind = "battery", at = [0, 0, 0] }"#, p(0.0, 0.0), 0.0);
        let raid = field.block("swarmer", 12, 4, 1.0, p(-20.0, -1.0));
        field.tell(&raid, Command::Besiege(store));
        let is_inside = |it: &AgentSeen| it.position_m.xz().add_scalar(-0.5).amax() < 6.9;
        field.until(60, |it| it.all().iter().any(is_inside));
        let first = field
            .all()
            .into_iter()
            .find(is_inside)
            .unwrap()
            .position_m
            .xz();
        assert!(
            (first - p(0.0, f64::from(pane) - 6.5)).norm() < 1.3,
            "{first}"
        );
        field.until(60, |it| it.world.hull(store).is_none());
        field.until(3, |it| it.all_are(&raid, Action::Idle));
    }
}

#[test]
fn march_goes_round_a_wall_that_is_built_across_it_and_then_lays_siege() {
    let (mut field, keep) = Field::with_keep();
    let raid = field.block("swarmer", 40, 8, 1.0, p(-90.0, -4.0));
    field.tell(
        &raid,
        Command::March(vec![p(-70.0, 20.0), p(-30.0, 20.0)], Some(keep)),
    );
    field.until(15, |it| it.at(raid[0]).x > -68.0);
    field.slab([-50.0, -49.8], [0.0, 3.0], [5.0, 35.0]);
    field.until(45, |it| {
        let through = |at: Vector2<f64>| (at.x + 49.9).abs() < 0.38 && (5.0..35.0).contains(&at.y);
        assert!(!raid.iter().any(|who| through(it.at(*who))));
        it.all_are(&raid, Action::Attacking)
    });
}
