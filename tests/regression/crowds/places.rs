//! Sites on real ground, and far from everyone.

use farhold_world::sim::{Session, View};

use super::*;

#[test]
fn agents_stand_on_the_ground_anywhere_and_keep_out_of_the_sea() {
    let mut world = game(false);
    let (cosmos, mut dry, mut barred) = (world.cosmos().clone(), 0, 0);
    let ups = [
        v(0.0, 1.0, 0.0),
        v(1.0, 1.0, 1.0),
        v(-0.3, 0.1, 0.9),
        v(0.7, -0.2, -0.6),
        v(-1.0, -0.4, 0.1),
    ];
    for (name, up) in ["planet", "moon"]
        .into_iter()
        .flat_map(|name| ups.map(|up| (name, up.normalize())))
    {
        let body = cosmos.find(name).unwrap();
        let terrain = cosmos.terrain(body).unwrap();
        let site = world
            .found_site(
                body,
                up * (terrain.radius_m() + terrain.height_at(&up)),
                1.0,
            )
            .unwrap();
        world.keep_awake(site, true);
        let place = world.site_place(site).unwrap().1;
        for at in [p(0.0, 0.0), p(1_500.0, -900.0)] {
            let Ok(who) = world.spawn_agent(site, key("swarmer"), Camp::Wild, at) else {
                barred += 1;
                continue;
            };
            world
                .command(&[who], &Command::Go(at + p(12.0, 5.0)), 1.0)
                .unwrap();
            for _ in 0..20 {
                run(&mut world, 10);
                let feet = place
                    .carry(&Motion::at(world.agent(who).unwrap().position_m))
                    .position_m;
                let (height, ground) = (feet.norm() - terrain.radius_m(), terrain.height_at(&feet));
                assert!(
                    (height - ground).abs() < 0.25,
                    "{name} {up} {at}: {height} over {ground}"
                );
                assert!(terrain.sea_level_m().is_none_or(|sea| ground > sea - 0.8));
            }
            dry += 1;
        }
    }
    assert!(dry >= 12 && barred >= 1, "{dry} {barred}");
}

#[test]
fn ramp_is_climbed_unless_it_is_too_steep() {
    for (degrees, climbs) in [(25.0_f64, true), (55.0, false)] {
        let mut field = Field::new();
        let (sin, cos) = degrees.to_radians().sin_cos();
        let (run_m, length) = (3.0 * cos / sin, 3.0 / sin);
        let ramp = Motion {
            rotation: nalgebra::UnitQuaternion::from_scaled_axis(
                Vector3::z() * degrees.to_radians(),
            ),
            ..Motion::at(v(10.0 - run_m / 2.0 + 0.1 * sin, 1.5 - 0.1 * cos, 0.0))
        };
        let form = Form::Box {
            size_m: v(length, 0.2, 6.0),
        };
        put(
            &mut field.world,
            Kind::Fixed(form),
            farhold_world::sim::Place::Site(ramp),
        );
        field.slab([10.0, 20.0], [0.0, 3.0], [-5.0, 5.0]);
        let who = field.add("runner", -5.0, 9.0);
        field.send(who, 15.0, 0.0);
        field.until(15, |it| {
            matches!(it.see(who).action, Action::Arrived | Action::Blocked)
        });
        assert_eq!(
            field.see(who).position_m.y > 2.99,
            climbs,
            "{:?}",
            field.see(who)
        );
    }
}

#[test]
fn far_site_dozes_and_only_a_player_wakes_it() {
    let mut field = Field::new();
    field.world.keep_awake(field.site, false);
    let keep = field.build(
        r#"{ kind = "armour", at = [0, 0, 0], to = [4, 2, 4] }"#,
        p(0.0, 0.0),
        0.0,
    );
    let heap = field.block("walker", 2, 1, 0.0, p(0.0, 100.0));
    let raid = field.block("swarmer", 30, 6, 1.0, p(-150.0, 0.0));
    field.tell(&raid, Command::March(vec![p(-100.0, 20.0)], Some(keep)));
    set(&mut field.world, person(), v(1_500.0, 0.02, 0.0));
    set(&mut field.world, crate_of(0.5, 5.0), v(-20.0, 0.25, 40.0));
    field.run(50 * 60);
    // The raid has come up to the keep, but nothing has been fought or pushed.
    assert!(!field.world.is_awake(field.site));
    assert!(
        raid.iter()
            .all(|who| (15.0..60.0).contains(&field.at(*who).norm()))
    );
    assert_eq!(
        (
            field.world.harm(keep).unwrap().iter().count(),
            field.apart(heap[0], heap[1])
        ),
        (0, 0.0)
    );
    set(&mut field.world, person(), v(300.0, 0.02, 0.0));
    field.until(25, |it| it.world.harm(keep).unwrap().iter().count() > 0);
    assert!(field.world.is_awake(field.site) && field.apart(heap[0], heap[1]) > 0.59);
}

#[test]
fn dropped_item_wakes_no_site() {
    let mut run = scenario(
        r#"seconds = 60
        box = [{ centre = [0, -0.5, 0], size = [4000, 1, 4000] }]
        character = [{ name = "ada", position = [20, 0.02, 0], holds = { plate = 3 } }]
        host = [{ name = "herd", units = { swarmer = 5 }, camp = "wild" }]
        at = [{ time = 0.5, who = "ada", drop = { plate = 3 } }, { time = 1, who = "ada", heading = 90, walk = 50 }]"#,
    );
    let site = run.world().sites().next().unwrap();
    let things = run.world().entities().count();
    (0..60).for_each(|_| run.step());
    assert!(run.world().is_awake(site) && run.world().entities().count() == things + 1);
    (0..1_200).for_each(|_| run.step());
    assert!(!run.world().is_awake(site));
}

#[test]
fn view_shows_a_crowd_between_two_ticks_on_a_turning_planet() {
    let mut field = Field::on(game(false), 1.0, "");
    let ada = set(&mut field.world, person(), v(0.0, 0.5, 0.0));
    let who = field.raise("runner", Camp::Wild, p(5.0, 0.0));
    field.send(who, 25.0, 0.0);
    field.run(60);
    let [mut earlier, mut later, mut between] = [0; 3].map(|_| View::default());
    field.world.view(ada, &mut earlier);
    field.run(1);
    field.world.view(ada, &mut later);
    View::blend(
        &earlier,
        &later,
        0.25,
        field.world.cosmos().system(),
        &mut between,
    );
    let gap = |view: &View| {
        let crowd = &view.crowds[0];
        let feet = crowd
            .place
            .carry(&crowd.get(who).unwrap().motion())
            .position_m;
        (feet - view.get(ada).unwrap().motion.position_m).norm()
    };
    let true_gap = (field.see(who).position_m - motion(&field.world, ada).position_m).norm();
    assert!((gap(&later) - true_gap).abs() < 1e-6 && gap(&later) - gap(&earlier) > 0.04);
    assert!((gap(&between) - 0.75 * gap(&earlier) - 0.25 * gap(&later)).abs() < 1e-3);
}

#[test]
fn grid_finds_the_same_nearest_agent_as_a_full_scan() {
    use rand::{RngExt, SeedableRng};
    for seed in 0..20 {
        let (mut rng, mut field) = (rand_pcg::Pcg64::seed_from_u64(seed), Field::new());
        let spread = rng.random_range(5.0..300.0);
        let mut point = || {
            p(
                rng.random_range(-spread..spread),
                rng.random_range(-spread..spread),
            )
        };
        for round in 0..3 {
            for i in 0..60 {
                let who = field.raise(["swarmer", "giant", "wasp"][i % 3], Camp::Raiders, point());
                field.tell(&[who], Command::Go(point()));
            }
            field.run(10 * (round % 2 + seed % 2));
            for _ in 0..20 {
                let (at, content) = (point(), field.world.content());
                let gap = |it: &AgentSeen| {
                    let radius = content.agent_kind(it.kind).unwrap().body.radius.0;
                    p(
                        ((it.position_m.xz() - at).norm() - radius).max(0.0),
                        it.position_m.y,
                    )
                    .norm()
                };
                let scanned = field
                    .all()
                    .iter()
                    .map(gap)
                    .filter(|it| *it <= 40.0)
                    .reduce(f64::min);
                let found =
                    field
                        .world
                        .nearest_agent(field.site, v(at.x, 0.0, at.y), 40.0, |_, _, _| true);
                let error = found.as_ref().map_or(-1.0, gap) - scanned.unwrap_or(-1.0);
                assert!(error.abs() < 1e-3, "seed {seed}");
            }
        }
    }
}
