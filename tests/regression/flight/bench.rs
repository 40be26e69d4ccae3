//! One ship in free flight with no world around it, so that sweeps over many hulls stay quick.
//!
//! The ship gets a new frame on every tick, which the computer must not notice.

use std::sync::Arc;

use farhold_physics::flight::{
    Controls, FlightComputer, Ground, Mode, Order, Phase, Report, Situation, Target,
};
use farhold_physics::rigid::{Mass, Motion, Wrench, step_free};
use farhold_physics::space::{Celestial, CelestialId, Frame, Gravity, System, UniversePoint};
use farhold_physics::thrust::{Allocator, Firing};
use farhold_physics::{TICK_HZ, TICK_S};
use farhold_world::cosmos::Cosmos;
use farhold_world::grid::Hull;
use nalgebra::Vector3;

type Land = Box<dyn Fn(CelestialId, &Vector3<f64>) -> Ground>;

pub struct Bench {
    pub system: System,
    pub land: Land,
    pub hull: Hull,
    pub mass: Mass,
    pub allocator: Allocator,
    pub firing: Firing,
    pub computer: FlightComputer,
    pub controls: Controls,
    pub report: Report,
    pub ticks: u32,
    pub body: CelestialId,
    /// The ship and its target, in the inertial axes of `body`.
    pub motion: Motion,
    pub target: Option<Target>,
    /// A force in the ship's axes that the computer is not told of.
    pub stray_n: Vector3<f64>,
    /// The thrust burnt so far.
    pub impulse_ns: f64,
    /// The ship's motion over the ground as it met it, while it stands there.
    pub touchdown: Option<Motion>,
    dead: Vec<bool>,
}

impl Bench {
    pub fn new(system: System, hull: Hull) -> Self {
        Self {
            system,
            land: Box::new(|_, _| Ground::default()),
            mass: hull.mass(1.0),
            allocator: Allocator::new(&hull.rig, &[]),
            firing: Firing::new(&hull.rig),
            dead: vec![false; hull.rig.thrusters.len()],
            hull,
            computer: FlightComputer::default(),
            controls: Controls::default(),
            report: Report::default(),
            ticks: 0,
            body: CelestialId::ROOT,
            motion: Motion::default(),
            target: None,
            stray_n: Vector3::zeros(),
            impulse_ns: 0.0,
            touchdown: None,
        }
    }

    fn alone(gravity: Gravity, hull: Hull, height_m: f64) -> Self {
        let system = System::new(UniversePoint::default(), Celestial::new(gravity));
        Self {
            motion: Motion::at(Vector3::y() * height_m),
            ..Self::new(system, hull)
        }
    }

    pub fn in_space(hull: Hull) -> Self {
        Self::alone(Gravity::None, hull, 0.0)
    }

    /// Hovering 10 km over a flat deck.
    pub fn over_deck(hull: Hull, mps2: f64) -> Self {
        Self::alone(Gravity::Uniform { mps2 }, hull, 10_000.0)
    }

    /// Over the top of a smooth, still planet.
    pub fn over_planet(hull: Hull, radius_m: f64, altitude_m: f64) -> Self {
        let gravity = Gravity::Radial {
            radius_m,
            surface_mps2: 9.81,
        };
        Self::alone(gravity, hull, radius_m + altitude_m)
    }

    /// Standing at the start of the game.
    pub fn in_game(hull: Hull, seed: u64) -> Self {
        let cosmos = Arc::new(Cosmos::standard(seed));
        let (body, site) = cosmos.site();
        let mut bench = Self::new(cosmos.system().clone(), hull);
        bench.land = Box::new(move |body, at_m| {
            cosmos
                .terrain(body)
                .map_or_else(Ground::default, |terrain| {
                    let (bed_m, sea_m) = (terrain.height_at(at_m), terrain.sea_level_m());
                    Ground {
                        height_m: sea_m.map_or(bed_m, |sea_m| sea_m.max(bed_m)),
                        wet: sea_m.is_some_and(|sea_m| sea_m > bed_m),
                    }
                })
        });
        let standing = site.carry(&Motion::at(Vector3::y() * bench.legs_m()));
        (bench.body, bench.touchdown) = (body, Some(standing));
        bench.motion = bench.system[body].ground_at(0.0).carry(&standing);
        bench
    }

    pub fn holding(mut self, velocity_mps: Vector3<f64>) -> Self {
        self.controls.mode = Mode::Hold { velocity_mps };
        self
    }

    pub fn in_mode(mut self, mode: Mode) -> Self {
        self.controls.mode = mode;
        self
    }

    pub fn time_s(&self) -> f64 {
        f64::from(self.ticks) * TICK_S
    }

    fn legs_m(&self) -> f64 {
        self.mass.centre_m.y - self.hull.bounds.0.y + 0.5 * self.hull.bounds.1.y
    }

    /// The ship's motion in the ground axes of its body.
    pub fn over_ground(&self) -> Motion {
        self.system[self.body]
            .ground_at(self.time_s())
            .relate(&self.motion)
    }

    pub fn up(&self) -> Vector3<f64> {
        *self.system[self.body].up_at(&self.motion.position_m)
    }

    pub fn altitude_m(&self) -> f64 {
        self.system[self.body].altitude_at(&self.motion.position_m)
    }

    /// The height of the ship's feet over the ground.
    pub fn clearance_m(&self) -> f64 {
        let ground = (self.land)(self.body, &self.over_ground().position_m);
        self.altitude_m() - ground.height_m - self.legs_m()
    }

    pub fn spin_degps(&self) -> f64 {
        self.over_ground().spin_radps.norm().to_degrees()
    }

    pub fn tilt_deg(&self) -> f64 {
        (self.motion.rotation * Vector3::y())
            .angle(&self.up())
            .to_degrees()
    }

    pub fn thrusts_n(&self) -> Vec<f64> {
        let each = self.hull.rig.thrusters.iter().zip(self.firing.throttles());
        each.map(|(one, throttle)| one.max_force_n * throttle)
            .collect()
    }

    pub fn phase(&self) -> Option<Phase> {
        self.report.progress.map(|progress| progress.phase)
    }

    /// Masks a thruster, flies a tenth of a second on the old envelope, and rebuilds it.
    pub fn lose(&mut self, thruster: usize) {
        self.dead[thruster] = true;
        self.allocator.mask(thruster, true);
        self.run(0.1, |_| {});
        self.allocator = Allocator::new(&self.hull.rig, &self.dead);
    }

    pub fn run(&mut self, seconds: f64, mut watch: impl FnMut(&Self)) {
        for _ in 0..(seconds * f64::from(TICK_HZ)).round() as u32 {
            self.tick();
            watch(self);
        }
    }

    /// Flies `order` to its end, which must come within `seconds`, and gives the time taken.
    pub fn fly(&mut self, order: Order, seconds: f64, mut watch: impl FnMut(&Self)) -> f64 {
        self.controls.order = Some(order);
        let start_s = self.time_s();
        while self.time_s() - start_s < seconds {
            self.tick();
            watch(self);
            if self.phase().is_some_and(Phase::is_done) {
                return self.time_s() - start_s;
            }
        }
        panic!(
            "{order:?} is unfinished after {seconds} s: {:?}",
            self.report
        );
    }

    pub fn tick(&mut self) {
        let (system, time_s) = (&self.system, self.time_s());
        let origin = Motion::moving(self.motion.position_m, self.motion.velocity_mps);
        let mut frame = Frame::orbit(
            self.body,
            UniversePoint::new(origin.position_m),
            origin.velocity_mps,
        );
        let local = origin.relate(&self.motion);
        let situation = Situation {
            landed: self.touchdown.is_some(),
            target: self.target.map(|target| Target {
                motion: origin.relate(&target.motion),
                ..target
            }),
            legs_m: self.legs_m(),
            radius_m: 0.5 * self.hull.bounds.1.norm(),
            ground: &self.land,
            ..Situation::new(system, time_s, &frame, local, &self.mass, &self.hull.rig)
        };
        self.report = self.computer.step(
            &situation,
            &self.controls,
            &self.allocator,
            &mut self.firing,
        );
        self.controls.look_rad = Vector3::zeros();
        self.impulse_ns += self.thrusts_n().iter().sum::<f64>() * TICK_S;

        let field = frame.field(system);
        let push = self.firing.delivered() + Wrench::force(self.stray_n);
        let moved = step_free(&local, &self.mass, &push, &field);
        let target = self.target.map(|target| {
            let push = Wrench::force(target.push_mps2 * self.mass.kg);
            step_free(&origin.relate(&target.motion), &self.mass, &push, &field)
        });
        frame.advance(system);
        let origin = frame.inertial(system, time_s);
        self.motion = origin.carry(&moved);
        if let (Some(target), Some(moved)) = (&mut self.target, target) {
            target.motion = origin.carry(&moved);
        }
        self.ticks += 1;
        assert!(self.motion.is_finite(), "at {time_s} s: {:?}", self.report);
        self.change_body();
        self.meet_ground();
    }

    fn change_body(&mut self) {
        let ruler = self
            .system
            .ruler_at(self.body, &self.motion.position_m, self.time_s());
        self.motion = self
            .system
            .relative(self.body, ruler, self.time_s())
            .carry(&self.motion);
        self.body = ruler;
    }

    /// The ground stops the ship dead, and holds it until it rises.
    fn meet_ground(&mut self) {
        let (body, now) = (&self.system[self.body], self.over_ground());
        let rising = body.up_at(&now.position_m).dot(&now.velocity_mps) > 0.0;
        let low = body.gravity != Gravity::None && self.altitude_m() < body.orbit_altitude_m;
        self.touchdown = match self.touchdown {
            Some(met) => (!rising).then_some(met),
            None => (low && !rising && self.clearance_m() < 0.0).then_some(now),
        };
        if let Some(met) = self.touchdown {
            let resting = Motion {
                rotation: met.rotation,
                ..Motion::at(met.position_m)
            };
            self.motion = body.ground_at(self.time_s()).carry(&resting);
        }
    }
}

/// Counts how often a throttle jumps one way and straight back, which a pilot sees as flicker.
#[derive(Default)]
pub struct Chatter {
    last: Vec<[f64; 2]>,
    pub reversals: u32,
}

impl Chatter {
    pub fn watch(&mut self, bench: &Bench) {
        let throttles = bench.firing.throttles();
        self.last.resize(throttles.len(), [0.0; 2]);
        let mut reversed = false;
        for ([throttle, change], now) in self.last.iter_mut().zip(throttles) {
            let next = now - *throttle;
            reversed |= next * *change < 0.0 && next.abs().min(change.abs()) > 0.05;
            (*throttle, *change) = (*now, next);
        }
        self.reversals += u32::from(reversed);
    }
}
