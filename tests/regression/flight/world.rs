//! Flight through the world's own tick, with its rebuilds, air, fuel, terrain and time warp.

use std::sync::Arc;

use farhold_physics::flight::{self, Controls, Mode, Phase, Warning};
use farhold_physics::rigid::Motion;
use farhold_physics::space::{Atmosphere, Celestial, CelestialId, Gravity, UniversePoint};
use farhold_physics::thrust::Allocator;
use farhold_world::cosmos::Cosmos;
use farhold_world::grid::{Hull, Tank};
use farhold_world::sim::{
    EntityId, Event, Form, Intent, Kind, Look, Order, Session, ShipSeen, Spawn, View, World,
};
use nalgebra::{Vector3, vector};

use super::hulls::{self, thruster};

/// A world with one ship that is given orders.
struct Flight {
    world: World,
    ship: EntityId,
}

fn lone(body: Celestial) -> Cosmos {
    Cosmos::lone(body, UniversePoint::default(), 0.0, 0.0)
}

fn deck(mps2: f64) -> Cosmos {
    lone(Celestial::new(Gravity::Uniform { mps2 }))
}

fn space() -> Cosmos {
    lone(Celestial::new(Gravity::None))
}

fn ship(hull: Hull, assist: bool) -> Kind {
    let hull = Arc::new(hull);
    Kind::Ship { hull, assist }
}

/// `hull` with a tank of `capacity_kg` at `centre_m`, which its thrusters burn.
fn fuelled(mut hull: Hull, centre_m: Vector3<f64>, capacity_kg: f64, exhaust_mps: f64) -> Hull {
    hull.tanks.push(Tank {
        centre_m,
        size_m: Vector3::repeat(0.5),
        capacity_kg,
    });
    hull.exhaust_mps.fill(exhaust_mps);
    hull.rig.centre_of_mass_m = hull.mass(1.0).centre_m;
    hull
}

impl Flight {
    fn new(cosmos: Cosmos, hull: Hull, at_m: Vector3<f64>) -> Self {
        let mut world = World::new(Arc::new(cosmos), true);
        let ship = world
            .spawn(Spawn::new("ship", ship(hull, true), Motion::at(at_m)))
            .unwrap();
        Self { world, ship }
    }

    fn order(&mut self, order: Order) {
        let who = self.ship;
        self.world.tick(&[Intent { who, order }]);
    }

    fn mode(&mut self, mode: Mode) {
        self.order(Order::Helm(Controls {
            mode,
            ..Controls::default()
        }));
    }

    fn autopilot(&mut self, order: flight::Order) {
        self.order(Order::Helm(Controls {
            order: Some(order),
            ..Controls::default()
        }));
    }

    fn marker(&self, at_m: Vector3<f64>) -> flight::Order {
        let (body, site) = self.world.cosmos().site();
        let position_m = site.carry(&Motion::at(at_m)).position_m;
        flight::Order::Marker { body, position_m }
    }

    fn motion(&self) -> Motion {
        self.world.sample(self.ship).unwrap().motion
    }

    fn seen(&self) -> ShipSeen {
        let mut view = View::default();
        self.world.view(self.ship, &mut view);
        let Look::Ship(seen) = &view.get(self.ship).unwrap().look else {
            panic!("it is a ship");
        };
        (**seen).clone()
    }

    fn phase(&self) -> Option<Phase> {
        self.seen().report.progress.map(|progress| progress.phase)
    }

    fn run(&mut self, seconds: f64, mut watch: impl FnMut(&Self)) {
        let end_s = self.world.time_s() + seconds;
        while self.world.time_s() < end_s {
            self.world.tick(&[]);
            watch(self);
        }
    }

    /// Runs until the autopilot is done, and fails on any impact faster than a touchdown.
    fn finish(&mut self, seconds: u32) {
        for _ in 0..seconds {
            self.run(1.0, |flight| {
                let hard = |event: &&Event| matches!(event, Event::Impact { speed_mps, .. } if *speed_mps > 1.5);
                assert_eq!(flight.world.events().iter().find(hard), None);
            });
            if self.phase().is_some_and(Phase::is_done) {
                return;
            }
        }
        panic!("unfinished after {seconds} s: {:?}", self.seen().report);
    }

    fn assert_steady(&self, height_m: f64) {
        let motion = self.motion();
        assert!((motion.position_m.y - height_m).abs() < 0.05, "{motion:?}");
        assert!(motion.spin_radps.norm().to_degrees() < 0.1, "{motion:?}");
    }
}

#[test]
fn demand_is_clamped_before_allocation() {
    let mut flight = Flight::new(deck(9.81), hulls::courier(), vector![0.0, 100.0, 0.0]);
    // The hold asks for 5 m/s² for each m/s that is missing, so this stays 628 m/s² ahead.
    for _ in 0..20 * 60 {
        let velocity_mps = Vector3::z() * (flight.motion().velocity_mps.z - 628.0 / 5.0);
        flight.mode(Mode::Hold { velocity_mps });
        flight.assert_steady(100.0);
    }
    let seen = flight.seen();
    assert_eq!(seen.envelope.clamp(&seen.report.demand), seen.report.demand);
    assert!(
        flight.motion().velocity_mps.z < -20.0 * 30.0,
        "{:?}",
        flight.motion()
    );
}

#[test]
fn damaged_hull_keeps_its_true_envelope() {
    let hull = hulls::courier();
    for lost in 0..hull.rig.thrusters.len() {
        let mut flight = Flight::new(deck(9.81), hull.clone(), vector![0.0, 100.0, 0.0]);
        let velocity_mps = vector![0.0, 0.0, -5_000.0];
        flight.mode(Mode::Hold { velocity_mps });
        let whole = flight.seen().envelope;
        flight.order(Order::LoseThruster(lost));
        flight.run(1.0, |flight| flight.assert_steady(100.0));

        let seen = flight.seen();
        let mut left = hull.rig.clone();
        left.thrusters.remove(lost);
        let truth = *Allocator::new(&left, &[]).envelope();
        let off = [
            seen.envelope.positive - truth.positive,
            seen.envelope.negative - truth.negative,
        ];
        assert!(
            off.iter()
                .flat_map(|side| side.to_array())
                .all(|n| n.abs() < 1e-3),
            "{lost}"
        );
        assert!(
            seen.envelope != whole && seen.throttles[lost] == 0.0,
            "{lost}"
        );
        // Hovering takes some of the thrusters that balance the main engines.
        assert!(
            -seen.report.delivered.force_n.z > 0.85 * truth.negative.force_n.z,
            "{lost}: {:?}",
            seen.report
        );
    }
}

#[test]
fn unequal_arms_translate_without_spin() {
    let pair = [1.0, -3.0].map(|x| thruster([x, 0.0, 0.0], [0.0, 0.0, 1.0], 1_000.0));
    // Full, the centre of mass is at x = 0. Nearly dry, it has moved to x = -1.
    let mut hull = hulls::tonne(&pair, 0.0);
    hull.dry.centre_m.x = -1.0;
    let hull = fuelled(hull, vector![1.0, 0.0, 0.0], 1_000.0, 8.0);
    let mut flight = Flight::new(space(), hull, Vector3::zeros());
    let ask = |flight: &mut Flight| {
        let most_n = flight.seen().envelope.positive.force_n.z;
        flight.order(Order::Helm(Controls {
            thrust: Vector3::z() * (800.0 / most_n),
            mode: Mode::Direct,
            ..Controls::default()
        }));
        assert!(
            flight.motion().spin_radps.norm() < 1e-6,
            "{:?}",
            flight.motion()
        );
        let throttles = flight.seen().throttles;
        vector![throttles[0], throttles[1]] * 1_000.0
    };
    let mut thrusts_n = ask(&mut flight);
    assert!(
        (thrusts_n - vector![600.0, 200.0]).norm() < 1e-3,
        "{thrusts_n:?}"
    );
    while flight.seen().fuel_kg > 2.0 {
        thrusts_n = ask(&mut flight);
    }
    assert!(
        (thrusts_n - vector![400.0, 400.0]).norm() < 2.0,
        "{thrusts_n:?}"
    );
}

#[test]
fn autopilot_arrives_at_every_time_warp() {
    let moon = Gravity::Radial {
        radius_m: 15_000.0,
        surface_mps2: 1.6,
    };
    let mark_m = vector![0.0, 5_000.0, 0.0];
    let burnt_kg = [1, 100, 10_000].map(|warp| {
        let hull = fuelled(
            hulls::rocket([0.0, 0.0, -1.0], 20_000.0),
            Vector3::zeros(),
            900.0,
            50_000.0,
        );
        let start_m = mark_m + vector![6e6, -4.8e6, 6.4e6];
        let mut flight = Flight::new(lone(Celestial::new(moon)), hull, start_m);
        flight.order(Order::Helm(Controls {
            order: Some(flight.marker(mark_m)),
            cap_mps2: Some(10.0),
            ..Controls::default()
        }));
        flight.order(Order::Warp(warp));
        let mut arrived = false;
        while !arrived {
            let sample = flight.world.sample(flight.ship).unwrap();
            assert!(
                sample.altitude_m > 4_000.0 && flight.world.time_s() < 2_600.0,
                "{warp}: {sample:?}"
            );
            arrived = (sample.motion.position_m - mark_m).norm() < 50.0
                && sample.motion.velocity_mps.norm() < 1.0;
            flight.world.tick(&[]);
        }
        flight.run(20.0, |flight| {
            assert!((flight.motion().position_m - mark_m).norm() < 50.0)
        });
        900.0 - flight.seen().fuel_kg
    });
    let same = |kg: &f64| (kg / burnt_kg[0] - 1.0).abs() < 0.02;
    assert!(
        burnt_kg[0] > 500.0 && burnt_kg.iter().all(same),
        "{burnt_kg:?}"
    );
}

#[test]
fn burning_fuel_follows_the_rocket_equation_and_then_stops() {
    let hull = fuelled(
        hulls::rocket([0.0, 0.0, -1.0], 20_000.0),
        Vector3::zeros(),
        500.0,
        400.0,
    );
    let mut flight = Flight::new(space(), hull, Vector3::zeros());
    flight.order(Order::Helm(Controls {
        thrust: -Vector3::z(),
        ..Controls::default()
    }));
    flight.run(12.0, |_| {});
    let (seen, speed_mps) = (flight.seen(), flight.motion().velocity_mps.norm());
    assert!(
        (speed_mps - 400.0 * 1.5_f64.ln()).abs() < 0.5,
        "{speed_mps}"
    );
    assert_eq!((seen.mass.kg, seen.throttles[0]), (1_000.0, 0.0));
    assert_eq!(seen.report.warning, Some(Warning::OutOfFuel));
}

#[test]
fn autopilot_keeps_the_fuel_that_it_needs_to_stop() {
    // Flat out, this trip would take 1,100 m/s. The tank holds 400.
    let hull = fuelled(
        hulls::rocket([0.0, 0.0, -1.0], 20_000.0),
        Vector3::zeros(),
        105.0,
        4_000.0,
    );
    let mut flight = Flight::new(space(), hull, Vector3::zeros());
    flight.autopilot(flight.marker(vector![0.0, 0.0, -18_000.0]));
    flight.finish(180);
    assert!(flight.seen().fuel_kg > 0.0);
}

#[test]
fn air_slows_a_fall_to_its_terminal_speed() {
    let mut air = Celestial::new(Gravity::Uniform { mps2: 9.81 });
    air.atmosphere = Some(Atmosphere {
        density_kgpm3: 1.2,
        scale_height_m: 1_000.0,
        top_m: 8_000.0,
    });
    // Under altitude zero the density is constant, and the hull is a 2 m cube.
    let mut flight = Flight::new(lone(air), hulls::lift_only(), Vector3::zeros());
    let (person, at) = (Kind::Character { heading_deg: 0.0 }, Vector3::x() * 50.0);
    let diver = (flight
        .world
        .spawn(Spawn::new("diver", person, Motion::at(at))))
    .unwrap();
    flight.mode(Mode::Drift);
    flight.run(30.0, |_| {});
    // A person is 80 kg, with half a square metre of drag.
    let dive_mps = -flight.world.sample(diver).unwrap().motion.velocity_mps.y;
    let share = dive_mps / (2.0 * 80.0 * 9.81 / (1.2 * 0.5_f64)).sqrt();
    assert!((share - 1.0).abs() < 0.01, "{dive_mps}");
    let terminal_mps = (2.0 * 9_810.0 / (1.2 * 0.8 * 4.0_f64)).sqrt();
    let fall_mps = -flight.motion().velocity_mps.y;
    assert!(
        (fall_mps / terminal_mps - 1.0).abs() < 0.01,
        "{fall_mps} for {terminal_mps}"
    );

    // The computer knows of the drag, so it leaves no error in a held velocity.
    let velocity_mps = vector![30.0, 0.0, 0.0];
    flight.mode(Mode::Hold { velocity_mps });
    flight.run(25.0, |_| {});
    assert!(
        (flight.motion().velocity_mps - velocity_mps).norm() < 0.01,
        "{:?}",
        flight.motion()
    );
}

#[test]
fn autopilot_goes_round_a_rock_on_its_line() {
    for rock_m in [
        vector![0.0, 0.0, -75.0],
        vector![5.0, 0.0, -2_000.0],
        vector![0.0, -20.0, -3_880.0],
    ] {
        let mut flight = Flight::new(space(), hulls::builtin("lander"), Vector3::zeros());
        let rock = Kind::Loose {
            form: Form::Ball { radius_m: 60.0 },
            mass_kg: 1e9,
            bounce: 0.0,
        };
        flight
            .world
            .spawn(Spawn::new("rock", rock, Motion::at(rock_m)))
            .unwrap();
        flight.autopilot(flight.marker(vector![0.0, 0.0, -4_000.0]));
        flight.finish(120);
    }
}

#[test]
fn autopilot_lands_beside_a_parked_ship_and_switches_off() {
    let mut flight = Flight::new(
        Cosmos::standard(1),
        hulls::builtin("lander"),
        vector![0.0, 120.0, 0.0],
    );
    let parked = Motion::at(vector![0.0, 3.0, 0.0]);
    let freighter = ship(hulls::builtin("freighter"), false);
    let spawn = Spawn::new("freighter", freighter, parked);
    flight.world.spawn(spawn).unwrap();
    flight.autopilot(flight::Order::Land);
    flight.finish(40);
    flight.run(3.0, |_| {});
    let (seen, sample) = (flight.seen(), flight.world.sample(flight.ship).unwrap());
    assert!(sample.grounded && sample.altitude_m < 2.5, "{sample:?}");
    assert!(
        (20.0..80.0).contains(&sample.motion.position_m.xz().norm()),
        "{sample:?}"
    );
    assert!(seen.report.idle && seen.throttles.iter().all(|throttle| *throttle == 0.0));
}

#[test]
fn autopilot_lands_clear_of_an_outcrop() {
    let mut scout = crate::regions::stage::game(false);
    let ada = crate::regions::stage::set(
        &mut scout,
        crate::regions::stage::person(),
        Vector3::zeros(),
    );
    let iron_m = scout
        .nearest(ada, crate::stores::key("iron_ore"))
        .unwrap()
        .site_m;
    let above_m = iron_m + vector![0.0, 40.0, 0.0];
    let mut flight = Flight::new(Cosmos::standard(1), hulls::builtin("lander"), above_m);
    flight.autopilot(flight::Order::Land);
    flight.finish(40);
    let sample = flight.world.sample(flight.ship).unwrap();
    assert!(
        (sample.motion.position_m - iron_m).xz().norm() > 7.0,
        "{sample:?}"
    );
}

#[test]
fn autopilot_flies_from_the_ground_to_the_derelict() {
    let mut flight = Flight::new(
        Cosmos::standard(1),
        hulls::builtin("lander"),
        vector![0.0, 3.0, 0.0],
    );
    flight.world.populate().unwrap();
    let derelict = flight.world.find("derelict").unwrap();
    flight.order(Order::Target(Some(derelict)));
    flight.autopilot(flight::Order::Rendezvous);
    flight.finish(420);
    let [own, other] =
        [flight.ship, derelict].map(|id| flight.world.motion_over(id, CelestialId::ROOT).unwrap());
    assert!((own.position_m - other.position_m).norm() < 80.0);
    assert!((own.velocity_mps - other.velocity_mps).norm() < 1.0);
}
