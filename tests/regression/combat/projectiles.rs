//! The rules under "Projectiles".

use std::f64::consts::PI;

use approx::assert_abs_diff_eq;
use farhold_world::content::{Physique, Stack};
use farhold_world::sim::{Handling, Mount};

use super::*;

const AHEAD: Vector3<f64> = Vector3::new(0.0, 0.0, -1.0);

#[test]
fn projectiles_fly_without_a_window() {
    let mut range = Range::on_deck("");
    range.fire("bolt_thrower", AHEAD);
    let mut unseen = range.world.clone();
    let mut last_z_m = 0.0;
    while let [shot] = range.shots()[..] {
        assert!(shot.motion.position_m.z < last_z_m);
        last_z_m = shot.motion.position_m.z;
        let (earlier, mut blended) = (range.view(), View::default());
        range.run(1);
        run(&mut unseen, 1);
        let system = range.world.cosmos().system();
        View::blend(&earlier, &range.view(), 0.5, system, &mut blended);
        for seen in &blended.combat.shots {
            let z_m = seen.motion.position_m.z;
            assert_abs_diff_eq!(z_m, last_z_m - 50.0 / 120.0, epsilon = 0.02);
        }
        assert_eq!(range.world.state_hash(), unseen.state_hash());
    }
    assert!(last_z_m < -25.0, "{last_z_m}");

    // One that has stuck is not stepped: it stays put, and time can jump.
    let stuck = range.view().combat.lodged[0].spot;
    let before = range.world.ticks();
    range.ask(Order::Warp(3_000));
    assert_eq!(range.world.ticks(), before + 3_000);
    assert_eq!(range.view().combat.lodged[0].spot, stuck);
}

#[test]
fn projectile_step_integrates_and_sweeps() {
    let mut range = Range::on_deck("shot.bolt.speed = 30");
    range.fire("bolt_thrower", v(0.6, 0.8, 0.0));
    let start = range.shots()[0].motion;
    let mut warped = range.world.clone();
    range.run(60);
    let shot = range.shots()[0].motion;
    assert_abs_diff_eq!(shot.velocity_mps, v(18.0, 24.0 - 9.81, 0.0), epsilon = 1e-6);
    let moved_m = shot.position_m - start.position_m;
    assert_abs_diff_eq!(moved_m, v(18.0, 24.0 - 4.905, 0.0), epsilon = 1e-6);
    assert!((shot.rotation * AHEAD).angle(&shot.velocity_mps) < 1e-6);
    range.run(5);
    let [before, after] = [shot, range.shots()[0].motion].map(|it| it.rotation * Vector3::x());
    assert_abs_diff_eq!(before.angle(&after).to_degrees(), 45.0, epsilon = 1.0);

    // Catching up gives what single ticks give.
    tell(&mut warped, range.ada, Order::Warp(60));
    assert_eq!(view(&warped, range.ada).combat.shots[0].motion, shot);

    // Speed is clamped against the launcher, which here falls at 200 m/s.
    let mut world = steadied(deck(9.81), "");
    let ada = launch(&mut world, person(), v(0.0, 1e4, 0.0), v(0.0, -200.0, 0.0));
    let mut range = Range { world, ada };
    range.fire("bolt_thrower", v(0.0, -1.0, -0.2));
    range.run(120);
    let shot = range.shots()[0];
    assert_abs_diff_eq!(shot.own_mps.norm(), 50.0, epsilon = 1e-6);
    assert!(shot.motion.velocity_mps.y < -245.0);

    // Gravity is radial.
    let mut world = steadied(planet(40.0, 100.0), "");
    let ada = set(&mut world, person(), v(30_000.0, 0.0, 0.0));
    let mut range = Range { world, ada };
    range.fire("grenade", AHEAD);
    let before = range.shots()[0].motion;
    range.run(1);
    let gained_mps = range.shots()[0].motion.velocity_mps - before.velocity_mps;
    assert!(gained_mps.angle(&-before.position_m) < 1e-4);

    // A wall of 2 mm stops it, and so does an edge that only its ball meets.
    for (x_m, stops) in [(0.0, true), (1.03, true), (1.05, false)] {
        let mut range = Range::in_space("");
        range.set(wall(v(2.0, 9.0, 0.002)), v(x_m, 0.0, -20.0));
        range.fire("bolt_thrower", AHEAD);
        assert_eq!(struck(&range.run(60)).len(), usize::from(stops), "{x_m}");
        assert_eq!(range.shots().is_empty(), stops);
    }

    let mut range = Range::in_space("");
    range.set(wall(v(9.0, 9.0, 0.002)), v(0.0, 0.0, -10.0));
    range.fire("grenade", AHEAD);
    range.run(60);
    let back_mps = range.shots()[0].motion.velocity_mps;
    assert_abs_diff_eq!(back_mps, v(0.0, 0.0, 0.4 * 17.0), epsilon = 0.01);
}

#[test]
fn grenade_comes_to_rest_and_bursts_on_time_but_not_through_a_wall() {
    let mut range = Range::on_deck("shot.grenade.speed = 3");
    range.set(wall(v(0.2, 6.0, 20.0)), v(1.0, 3.0, 0.0));
    let [open, hidden] = [-2.0, 2.0].map(|x_m| range.dummy(x_m, -3.0));
    range.fire("grenade", AHEAD);
    let is_blast = |it: &Topic| matches!(it, Topic::Blast { .. });
    assert_eq!(count(&range.run(149), is_blast), 0);
    let lying_m = range.view().combat.lodged[0].spot.at_m;
    assert_abs_diff_eq!(lying_m.y, 0.07, epsilon = 0.01);
    assert_eq!(count(&range.run(1), is_blast), 1);
    assert!(range.health(open) < 20.0 && range.health(range.ada) < 90.0);
    assert_eq!(range.health(hidden), 55.0);
}

#[test]
fn blast_weakens_with_distance_and_is_never_evaded() {
    let mut range = Range::on_deck(
        "shot.grenade.speed = 3\nability.evasion_1.amount = 0.9\ncreature.drone.health = 1000",
    );
    let drones = [-1.0, -2.0, -3.0].map(|x_m| range.dummy(x_m, -3.0));
    for drone in drones {
        range.world.grant(drone, key("evasion_1")).unwrap();
    }
    range.fire("grenade", AHEAD);
    range.run(150);
    let lost = drones.map(|it| 1000.0 - range.health(it));
    assert!(
        lost[0] > lost[1] && lost[1] > lost[2] && lost[2] > 0.0,
        "{lost:?}"
    );
}

#[test]
fn projectile_ignores_what_it_should() {
    // Fired straight up, it falls back through its shooter.
    let mut range = Range::on_deck("shot.bolt.speed = 8");
    range.fire("bolt_thrower", v(0.0, 1.0, 0.0));
    assert_eq!(struck(&range.run(180)), [None]);
    assert_eq!(range.health(range.ada), 100.0);

    // Two that meet head on pass, and so each finds the other's shooter. A pile stops neither.
    let mut range = Range::in_space("");
    let bo = range.set(person(), v(0.0, 0.02, -20.0));
    let stack = Stack {
        item: key("plate"),
        count: 5,
    };
    range.world.give(range.ada, &[stack].into_iter().collect());
    range.ask(Order::Handle(Handling::Drop(stack)));
    let pile = range.world.entities().last().unwrap();
    let pile_m = motion(&range.world, pile).position_m;
    assert_eq!(struck(&range.shoot("rifle", pile_m)), []);
    let arm = |aim| Order::Arm(Arm::new(Some(key("bolt_thrower")), true, aim));
    let intents = [order(range.ada, arm(AHEAD)), order(bo, arm(-AHEAD))];
    range.world.tick(&intents);
    assert_eq!(struck(&range.run(30)), [Some(bo), Some(range.ada)]);

    let mut range = Range::in_space("");
    let [near, far] = [-5.0, -10.0].map(|z_m| range.dummy(0.0, z_m));
    let mut locked = Arm::new(Some(key("bolt_thrower")), true, AHEAD);
    locked.lock = Some(far);
    range.tap(locked);
    assert_eq!(struck(&range.run(60)), [Some(far)]);
    range.fire("bolt_thrower", AHEAD);
    assert_eq!(struck(&range.run(60)), [Some(near)]);
}

const GUN: &str =
    "{ kind = 'armour', at = [0, 0, 2], to = [0, 0, 40] }, { kind = 'cannon', at = [0, 0, 0] }";

#[test]
fn projectile_crosses_regions() {
    // A thin plate, on rails in a region of its own, takes each round just once at any speed.
    for speed_mps in [0.0, 3_000.0] {
        let mut world = steadied(space(), "shot.shell.energy = 1\nshot.shell.mass = 0");
        let velocity_mps = v(speed_mps, 0.0, 0.0);
        let gun = launch(&mut world, grid(1.0, GUN), Vector3::zeros(), velocity_mps);
        let plate = grid(
            1.0,
            "{ kind = 'panel', at = [0, 0, 0], to = [4, 4, 0], facing = '+y', up = '+z' }",
        );
        let plate = launch(&mut world, plate, v(0.0, 0.0, -1_100.0), velocity_mps);
        run(&mut world, 130);
        assert_ne!(region(&world, gun), region(&world, plate));
        let mut events = [
            tell(&mut world, gun, triggers(true, false)),
            run(&mut world, 119),
        ]
        .concat();
        events.extend(
            [
                tell(&mut world, gun, triggers(false, false)),
                run(&mut world, 200),
            ]
            .concat(),
        );
        assert_eq!(shots_fired(&events), 8);
        assert_eq!(struck(&events), [Some(plate); 8]);
    }

    // From open space, by the hangar's mouth, to a drone inside a station that is doing 500 m/s.
    let mut world = steadied(space(), "");
    let station = launch(
        &mut world,
        built("derelict"),
        Vector3::zeros(),
        v(500.0, 0.0, 0.0),
    );
    let beside = |at_m| Place::Beside(station, Motion::at(at_m));
    let drone = put(
        &mut world,
        creature("drone", true),
        beside(v(0.0, 0.0, -12.0)),
    );
    let ada = put(&mut world, person(), beside(v(0.0, -1.65, -330.0)));
    let mut range = Range { world, ada };
    range.run(130);
    assert_ne!(region(&range.world, ada), region(&range.world, drone));
    range.fire("bolt_thrower", -AHEAD);
    assert_eq!(struck(&range.run(420)), [Some(drone)]);

    // Ground that nobody is near is built for it, and it stops on that ground.
    let mut world = steadied(game(false), "");
    let gun = launch(
        &mut world,
        grid(1.0, GUN),
        v(0.0, 300.0, 0.0),
        v(0.0, -150.0, 900.0),
    );
    tell(&mut world, gun, triggers(true, false));
    tell(&mut world, gun, triggers(false, false));
    let events = feedback(&run(&mut world, 150));
    let impact = events
        .iter()
        .find(|it| matches!(it.topic, Topic::Impact { .. }))
        .unwrap();
    let (body, site) = world.cosmos().site();
    let (terrain, at_m) = (world.cosmos().terrain(body).unwrap(), impact.spot.at_m);
    assert_eq!(impact.spot.mount, Mount::Ground(body));
    assert!((at_m - site.position_m).norm() > 500.0);
    let height_m = at_m.norm() - terrain.radius_m() - terrain.height_at(&at_m).max(0.0);
    assert!((-0.01..25.0).contains(&height_m), "{height_m}");
}

#[test]
fn ordered_target_is_hit_while_arming() {
    // At 17 m/s it arms 1.62 m from the eye. Its ball of 0.3 m grazes whoever is just off its line.
    let slow = "shot.bolt.speed = 17\nshot.bolt.radius = 0.3\nshot.bolt.mass = 0";
    for (z_m, is_skipped) in [(-1.0, true), (-4.0, false)] {
        let mut range = Range::in_space(slow);
        let (bystander, target) = (range.dummy(0.7, z_m), range.dummy(0.0, -9.0));
        range.fire("bolt_thrower", AHEAD);
        let expected = if is_skipped { target } else { bystander };
        assert_eq!(struck(&range.run(60)), [Some(expected)]);
    }
    // One that lies wholly within the window is hit, and so is one wholly behind the muzzle.
    for muzzle_m in [0.1, 2.5] {
        let mut range = Range::in_space(&format!(
            "shot.bolt.speed = 17\ncombat.muzzle_m = {muzzle_m}\n\
             creature.drone.body = {{ radius = 0.2, height = 0.4, visual_radius = 0.1 }}"
        ));
        let target = range.dummy(0.0, -0.7);
        range.fire("bolt_thrower", AHEAD);
        assert_eq!(struck(&range.run(60)), [Some(target)], "{muzzle_m}");
    }
}

/// The tips of bolts that were fired at a creature at the origin, each from a point and at another.
fn tips(kind: &str, lines: &[[Vector3<f64>; 2]]) -> (Physique, Vec<Vector3<f64>>) {
    let mods = format!("shot.bolt.mass = 0\nshot.bolt.damage = 0\ncreature.{kind}.abilities = []");
    let mut world = steadied(space(), &mods);
    let target = set(&mut world, creature(kind, true), Vector3::zeros());
    let volley = lines.iter().map(|[from_m, to_m]| {
        let archer = set(&mut world, person(), from_m - v(0.0, 1.65, 0.0));
        let mut arm = Arm::new(Some(key("bolt_thrower")), true, to_m - from_m);
        arm.lock = Some(target);
        order(archer, Order::Arm(arm))
    });
    let volley: Vec<_> = volley.collect();
    world.tick(&volley);
    run(&mut world, 35);
    let mut lodged = view(&world, target).combat.lodged;
    lodged.sort_by_key(|it| it.id);
    assert!(
        lodged
            .iter()
            .all(|it| it.spot.mount == Mount::Thing(target))
    );
    assert_eq!(
        lodged.len(),
        lines.len(),
        "every ray within the hit radius hits"
    );
    let body = world.content().creature(key(kind)).unwrap().body.clone();
    (body, lodged.iter().map(|it| it.spot.at_m).collect())
}

#[test]
fn stuck_bolt_sits_in_the_drawn_body() {
    let content = Content::default();
    for (kind, spec) in content.creatures() {
        let line = |ray: u32| {
            let (turn, rise) = (
                f64::from(ray) * PI * (3.0 - 5_f64.sqrt()),
                f64::from(ray) / 40.0 - 0.9,
            );
            let out = v(turn.cos(), rise, turn.sin()).normalize();
            let aside = out.cross(&Vector3::y()).normalize() * (f64::from(ray % 9) / 4.0 - 1.0);
            let off_m = aside * (0.98 * spec.body.radius.0);
            [out * 20.0 + off_m, off_m]
        };
        let lines: Vec<_> = (0..72).map(line).collect();
        let (body, tips) = tips(kind.as_str(), &lines);
        for (tip_m, [from_m, to_m]) in tips.iter().zip(&lines) {
            if !body.frame.is_empty() {
                assert!(
                    body.frame.iter().any(|bar| bar.holds(tip_m)),
                    "{kind} {tip_m}"
                );
                continue;
            }
            assert!(tip_m.norm() < body.visual_radius.0, "{kind} {tip_m}");
            // It stops by the closest approach, and on its line if that enters the drawn body.
            let way = (to_m - from_m).normalize();
            assert!(tip_m.dot(&way) < 0.01);
            if to_m.norm() < 0.8 * body.visual_radius.0 {
                assert!((tip_m - to_m).cross(&way).norm() < 1e-3);
            }
        }
    }
}

#[test]
fn stuck_bolt_finds_a_solid_part() {
    let from_behind = |x_m: f64, y_m: f64| [v(x_m, y_m, 10.0 + 9.0 * x_m), v(x_m, y_m, 0.0)];
    let lines = [
        from_behind(0.0, 0.1),
        from_behind(0.56, -0.2),
        from_behind(0.38, -0.36),
    ];
    let (body, tips) = tips("warden", &lines);
    assert!((2..=8).contains(&body.parts.len()));
    // The core is 0.6 m thick, so the tip goes its whole depth, less a voxel. The post is 0.24 m.
    assert!((0.07..=0.12).contains(&tips[0].z), "{}", tips[0]);
    assert!(
        tips[1].z.abs() < 0.03 && (tips[1].x - 0.56).abs() < 1e-6,
        "{}",
        tips[1]
    );
    // The last passes between the core, the post and the foot, and the post is nearest.
    assert!(
        tips[2].x > 0.46 && (tips[2].y + 0.36).abs() < 1e-6,
        "{}",
        tips[2]
    );
    assert!(
        tips.iter()
            .all(|tip_m| body.parts.iter().any(|part| part.holds(tip_m)))
    );

    let part = |x_m: f64| format!("{{ centre = [{x_m}, 0, 0], size = [0.1, 0.1, 0.1] }},");
    for (parts, fault) in [
        (part(0.0), None),
        (part(0.35), Some("body.parts[0]: is not wholly inside")),
        (
            part(0.0).repeat(9),
            Some("body.parts: has over the limit of 8"),
        ),
    ] {
        let text = format!(
            "[creature.warden.body]\nradius = 1\nheight = 2\nvisual_radius = 1\n\
             frame = [{{ centre = [0, 0, 0], size = [0.5, 0.5, 0.5] }}]\nparts = [{parts}]"
        );
        let error = Content::modded(&[Source::new("mod.toml", &text)]).err();
        assert_eq!(error.is_some(), fault.is_some(), "{error:?}");
        assert!(error.is_none_or(|it| it.to_string().contains(fault.unwrap())));
    }
}

#[test]
fn shots_inherit_ship_velocity() {
    let mut world = steadied(space(), "weapon.cannon.interval = 0.01");
    let ship = grid(
        1.0,
        "{ kind = 'armour', at = [-2, -2, 0], to = [2, 2, 4] },
         { kind = 'cannon', at = [0, 0, -2] }, { kind = 'cannon', at = [0, 0, 5], facing = '+z' }",
    );
    let ship = launch(&mut world, ship, Vector3::zeros(), v(0.0, 0.0, -600.0));
    let mut events = [
        tell(&mut world, ship, triggers(true, false)),
        run(&mut world, 499),
    ]
    .concat();
    let shots = view(&world, ship).combat.shots;
    let far_m = shots
        .iter()
        .map(|it| (it.motion.position_m - motion(&world, ship).position_m).norm());
    assert!(far_m.fold(0.0, f64::max) > 1_700.0);
    for pair in shots.chunks(2) {
        assert_abs_diff_eq!(
            pair[0].motion.velocity_mps,
            v(0.0, 0.0, -1_050.0),
            epsilon = 1e-6
        );
        assert_abs_diff_eq!(
            pair[1].motion.velocity_mps,
            v(0.0, 0.0, -150.0),
            epsilon = 1e-6
        );
    }
    events.extend(
        [
            tell(&mut world, ship, triggers(false, false)),
            run(&mut world, 250),
        ]
        .concat(),
    );
    assert_eq!((shots_fired(&events), struck(&events).len()), (1_000, 0));
}
