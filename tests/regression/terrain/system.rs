//! What the game's system promises for every seed.

use farhold_physics::rigid::Solid;
use farhold_physics::space::{Celestial, Gravity, Orbit, UniversePoint};
use farhold_world::cosmos::{Cosmos, DrifterKind};
use nalgebra::Vector3;
use rand::SeedableRng;
use rand_pcg::Pcg32;

use super::any_direction;

#[test]
fn every_start_is_dry_and_level_under_a_morning_sun_and_a_high_moon() {
    for seed in (0..40).chain([u64::MAX]) {
        let cosmos = Cosmos::standard(seed);
        let (home, site) = cosmos.site();
        let terrain = cosmos.terrain(home).unwrap();
        let height_m = |east_m: f64, north_m: f64| {
            terrain
                .height_at(&(site.position_m + site.rotation * Vector3::new(east_m, 0.0, -north_m)))
        };
        let start_m = site.position_m.norm() - terrain.radius_m();
        assert!(start_m > terrain.sea_level_m().unwrap() + 10.0);
        for step in 0..=60 {
            let (away_m, (east, north)) = (f64::from(step), f64::from(step).sin_cos());
            let off_m = height_m(east * away_m, north * away_m) - start_m;
            assert!(off_m.abs() < 1e-3, "seed {seed}: {off_m} m at {away_m} m");
        }
        assert!(height_m(-150.0, 800.0) < 0.0, "seed {seed} has no bay");
        let peak_m = (0..20)
            .map(|step| height_m(f64::from(step) * 200.0, 5_600.0))
            .fold(0.0, f64::max);
        assert!(peak_m > 500.0, "seed {seed}: the range is {peak_m} m high");

        let sky = |name: &str| {
            let body = cosmos
                .system()
                .relative(cosmos.find(name).unwrap(), home, 0.0);
            site.relate(&body).position_m.normalize()
        };
        let (sun, moon) = (sky("sun"), sky("moon"));
        assert!(sun.x > 0.5 && sun.y > 0.3, "{sun:?}");
        assert!(moon.y > 0.4 && moon.dot(&sun) < -0.3, "{moon:?}");
    }
}

#[test]
fn all_ground_is_within_its_range_and_under_orbit() {
    let mut random = Pcg32::seed_from_u64(1);
    for seed in 0..8 {
        let cosmos = Cosmos::standard(seed);
        for name in ["planet", "moon"] {
            let body = cosmos.find(name).unwrap();
            let terrain = cosmos.terrain(body).unwrap();
            let (lowest_m, highest_m) = terrain.height_range_m();
            assert!(highest_m < cosmos.system()[body].orbit_altitude_m);
            let heights_m: Vec<_> = (0..2_000)
                .map(|_| terrain.height_at(&any_direction(&mut random)))
                .collect();
            assert!(
                heights_m
                    .iter()
                    .all(|height_m| (lowest_m..highest_m).contains(height_m))
            );
            let above = |level_m: f64| {
                heights_m
                    .iter()
                    .filter(|&&height_m| height_m > level_m)
                    .count()
            };
            assert!(
                (500..1_700).contains(&above(0.0)),
                "{name} {seed}: {}",
                above(0.0)
            );
            assert!(
                above(highest_m * 0.25) > 10,
                "{name} {seed} has no mountains"
            );
        }
    }
}

#[test]
fn a_site_faces_east_with_the_spin_and_north_to_the_pole() {
    let planet = Celestial::new(Gravity::Radial {
        radius_m: 6_371_000.0,
        surface_mps2: 9.81,
    });
    for (latitude_deg, longitude_deg) in [(0.0, 0.0), (51.0, -120.0), (-89.0, 45.0), (90.0, 10.0)] {
        let cosmos = Cosmos::lone(
            planet.clone(),
            UniversePoint::default(),
            latitude_deg,
            longitude_deg,
        );
        let site = cosmos.site().1;
        let (east, up) = (site.rotation * Vector3::x(), site.rotation * Vector3::y());
        let (sine, cosine) = f64::to_radians(latitude_deg).sin_cos();
        assert!((up * planet.radius_m() - site.position_m).norm() < 1e-6);
        assert!((up.y - sine).abs() < 1e-12);
        assert!((Vector3::y().cross(&up) - east * cosine).norm() < 1e-12);
    }
}

#[test]
fn drifters_stay_in_clear_orbits_and_asteroids_weigh_what_stone_does() {
    let cosmos = Cosmos::standard(4);
    assert!(cosmos.drifters().len() > 3);
    for drifter in cosmos.drifters() {
        let parent = &cosmos.system()[drifter.parent];
        let orbit = Orbit {
            mu_m3ps2: parent.mu_m3ps2(),
            position_m: drifter.motion.position_m,
            velocity_mps: drifter.motion.velocity_mps,
        };
        assert!(orbit.periapsis_m() > parent.radius_m() + parent.orbit_altitude_m);
        for time_s in (0..200).map(|step| f64::from(step) * 97.0) {
            let ruler =
                cosmos
                    .system()
                    .ruler_at(drifter.parent, &orbit.after(time_s).position_m, time_s);
            assert_eq!(ruler, drifter.parent, "{}", drifter.name);
        }
        if let DrifterKind::Asteroid(rock) = &drifter.kind {
            let reach = |solid: &Solid| match solid {
                Solid::Convex(points_m) => points_m
                    .iter()
                    .map(|point_m| point_m.norm())
                    .fold(0.0, f64::max),
                Solid::Cuboid { .. } => f64::NAN,
            };
            let radius_m = rock.solids.iter().map(reach).fold(0.0, f64::max);
            let over_its_ball_kgpm3 = rock.mass.kg / (4.19 * radius_m.powi(3));
            assert!(
                (300.0..2_000.0).contains(&over_its_ball_kgpm3),
                "{}",
                drifter.name
            );
            assert!(rock.mass.inertia_kgm2.cholesky().is_some());
        }
    }
}
