//! The scanner.

use super::*;
use crate::regions::stage::{built, set};

fn kinds(found: &[Sighting]) -> Vec<String> {
    let mut kinds: Vec<String> = found
        .iter()
        .map(|it| it.deposit.id.kind.to_string())
        .collect();
    kinds.sort();
    kinds.dedup();
    kinds
}

#[test]
fn pulse_lists_the_nearest_of_each_kind_on_foot_or_from_a_seat() {
    for seated in [false, true] {
        let mut world = game(2, true);
        let ada = match seated {
            true => {
                let rover = set(&mut world, built("miner"), v(0.0, 2.0, 0.0));
                put(&mut world, person(), Place::Seat(rover))
            }
            false => stand(&mut world, Vector3::zeros()),
        };
        assert_eq!(world.scanned(ada), []);
        assert_eq!(refusal(&mut world, ada, Order::Scan), None);
        let found = world.scanned(ada);
        assert_eq!(
            kinds(&found),
            [
                "bush", "copper", "ice", "iron", "quartz", "reeds", "titanium"
            ]
        );
        assert!(found.is_sorted_by_key(|it| it.offset_m.norm()));
        for (_, kind) in world.content().deposits() {
            let first = found.iter().find(|it| {
                world.content().deposit(it.deposit.id.kind).unwrap().yields == kind.yields
            });
            assert_eq!(first.copied(), world.nearest(ada, kind.yields));
        }
    }
}

#[test]
fn scanner_has_a_range_needs_a_moment_and_forgets() {
    let mut world = game(2, true);
    world.set_content(modded("[figures]\nscan_range = 15.5").unwrap());
    let ada = stand(&mut world, Vector3::zeros());
    assert_eq!(refusal(&mut world, ada, Order::Scan), None);
    assert_eq!(kinds(&world.scanned(ada)), ["bush", "iron"]);
    assert!(
        refusal(&mut world, ada, Order::Scan)
            .unwrap()
            .contains("not ready")
    );
    while world.time_s() < 181.0 {
        world.tick(&[order(ada, Order::Warp(100))]);
    }
    assert_eq!(world.scanned(ada), []);
}
