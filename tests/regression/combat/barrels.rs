//! The rules under "Explosive barrels".

use farhold_world::sim::ClutterSeen;

use super::*;

fn seen(world: &World, id: EntityId) -> ClutterSeen {
    match look(world, id) {
        Look::Clutter(seen) => seen,
        other => panic!("{other:?}"),
    }
}

pub fn blasts(events: &[Event]) -> usize {
    count(events, |it| matches!(it, Topic::Blast { .. }))
}

#[test]
fn popped_barrel_burns_its_fuse() {
    let mut range = Range::in_space("");
    for number in 0..400 {
        let (kind, explosive) = (key("barrel"), None);
        range.set(
            Kind::Clutter { kind, explosive },
            v(f64::from(number) * 2.0, 0.0, 9.0),
        );
    }
    let things = range.view().things.into_iter();
    let explosive = things.filter(|it| matches!(it.look, Look::Clutter(seen) if seen.explosive));
    assert!((80..120).contains(&explosive.count()));

    for weapon in ["blade", "rifle"] {
        let mut range =
            Range::in_space("shot.rifle_round.damage = 20\nweapon.blade.interval = 0.1");
        let barrel = range.set(clutter("barrel", true), v(0.0, EYE_M, -1.5));
        assert_eq!(
            count(&range.fire(weapon, -Vector3::z()), |it| *it == Topic::Lit),
            1
        );
        let lit = seen(&range.world, barrel);
        assert!(lit.lit && lit.health.now == 0.0);
        let mut events = range.run(10);
        range.world.strike(barrel, None, 99.0);
        events.extend([range.fire(weapon, -Vector3::z()), range.run(24)].concat());
        assert_eq!((shots_fired(&events), feedback(&events).len()), (1, 1));
        assert_eq!(blasts(&range.run(1)), 1);
    }

    // One that is not explosive breaks at once, and spills what it held.
    let mut range = Range::in_space("");
    let plain = range.set(clutter("crate", false), v(0.0, EYE_M, -1.5));
    let events = range.fire("blade", -Vector3::z());
    assert!(events.contains(&Event::Gone { id: plain }) && blasts(&range.run(60)) == 0);
    assert!(
        range
            .view()
            .things
            .iter()
            .any(|it| matches!(it.look, Look::Pile(_)))
    );

    // The fuse runs in a region that rests, and under a time warp.
    let mut range = Range::in_space("combat.fuse_ticks = 600");
    let far = range.set(clutter("barrel", true), v(9e3, 0.0, 0.0));
    range.world.strike(far, None, 99.0);
    range.run(300);
    assert_eq!(range.view().resting, 1);
    assert_eq!(blasts(&range.ask(Order::Warp(300))), 0);
    assert_eq!(blasts(&range.ask(Order::Warp(1))), 1);
}

#[test]
fn barrel_blast_hits_the_living_in_range() {
    for dash_ticks_before in [None, Some(1), Some(12), Some(13)] {
        let mut range = Range::on_deck("combat.dash_mps = 0.1\ncreature.drone.lift = 0.5");
        let barrel = range.set(clutter("barrel", true), v(0.0, 0.46, -2.0));
        let neighbour = range.set(clutter("barrel", true), v(0.0, 0.46, -3.0));
        let [near, far] =
            [3.2, -3.3].map(|x_m| range.set(creature("drone", true), v(x_m, 0.5, -2.0)));
        range.world.strike(barrel, Some(range.ada), 99.0);
        let quiet = 37 - dash_ticks_before.unwrap_or(0);
        let mut events = range.run(quiet);
        if let Some(ticks) = dash_ticks_before {
            events.extend([range.ask(Order::Dash(Vector3::x())), range.run(ticks - 1)].concat());
        }
        let is_avoided = matches!(dash_ticks_before, Some(1 | 12));
        assert_eq!(
            range.health(range.ada),
            if is_avoided { 100.0 } else { 74.0 }
        );
        assert_eq!(
            [near, far, neighbour].map(|id| range.health(id)),
            [29.0, 55.0, 20.0]
        );
        let wounds = feedback(&events)
            .into_iter()
            .filter(|it| it.whom == Some(Party::Thing(near)));
        assert!(wounds.map(|it| it.by).eq([None]));
        events.extend(range.run(120));
        let gone = events.iter().filter(|it| matches!(it, Event::Gone { .. }));
        assert!(gone.eq([&Event::Gone { id: barrel }]) && blasts(&events) == 1);
    }
}

#[test]
fn unloaded_barrel_does_not_boom() {
    let (mut range, _) = foes::at_a_camp("combat.explosive_share = 1");
    let things = range.view().things.into_iter();
    let barrels: Vec<_> = things
        .filter(|it| matches!(it.look, Look::Clutter(_)))
        .map(|it| it.id)
        .collect();
    assert!(barrels.len() == 10 && barrels.iter().all(|id| seen(&range.world, *id).explosive));
    range.world.strike(barrels[0], None, 99.0);
    range.run(20);
    assert!(seen(&range.world, barrels[0]).lit && !seen(&range.world, barrels[1]).lit);

    range.world.set_hostiles(false);
    assert_eq!(
        blasts(&[range.world.events().to_vec(), range.run(30)].concat()),
        0
    );
    assert!(barrels.iter().all(|id| range.world.health(*id).is_none()));
    range.world.set_hostiles(true);
    assert_eq!(blasts(&range.run(120)), 0);
    let things = range.view().things.into_iter();
    assert_eq!(
        things
            .filter(|it| matches!(it.look, Look::Clutter(seen) if !seen.lit))
            .count(),
        9
    );
}
