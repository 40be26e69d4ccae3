//! Families of scenarios at seeded angles, speeds, sizes, latitudes and offsets. Each answer is
//! worked out here from the physics. `FARHOLD_VARIATIONS=500` tries more of each.

use std::f64::consts::{PI, TAU};

use farhold_world::input::Source;
use farhold_world::scenario::Scenario;
use nalgebra::{UnitQuaternion, UnitVector3, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::{FOLDER, faults};

const VARIATIONS: u64 = 8;
const EARTH_M: f64 = 6_371_000.0;
const AU_M: f64 = 1.496e11;
/// The centres of two 2 m ships that touch are 2 m apart. For the tick in which they meet, they may
/// overlap by a quarter of that.
const APART_M: [f64; 2] = [1.5, 1e9];

type Vector = Vector3<f64>;

/// A scenario being written from a seed.
struct Maker {
    dice: Pcg64,
    seed: u64,
    text: String,
}

/// A smooth planet, in the site's coordinates.
struct Planet {
    radius_m: f64,
    gravity_mps2: f64,
    spin_radps: Vector,
}

/// Plays each variation, and keeps the file of any that fails.
fn vary(write: fn(&mut Maker)) {
    let count = std::env::var("FARHOLD_VARIATIONS").map_or(VARIATIONS, |n| n.parse().unwrap());
    let test = std::thread::current()
        .name()
        .unwrap_or_default()
        .replace("::", "_");
    let failures = |seed| {
        let (dice, text) = (Pcg64::seed_from_u64(seed), String::new());
        let mut maker = Maker { dice, seed, text };
        write(&mut maker);
        let file = format!("{}/{test}_{seed}.toml", env!("CARGO_TARGET_TMPDIR"));
        let faults = faults(Scenario::parse(&Source::new(&file, &maker.text)));
        if !faults.is_empty() {
            std::fs::write(file, maker.text).unwrap();
        }
        faults
    };
    let faults: Vec<_> = (0..count).into_par_iter().flat_map(failures).collect();
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

fn list(vector: Vector) -> String {
    format!("[{:?}, {:?}, {:?}]", vector.x, vector.y, vector.z)
}

impl Maker {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.dice.random_range(low..high)
    }

    /// As likely in each decade.
    fn spread(&mut self, low: f64, high: f64) -> f64 {
        self.between(low.ln(), high.ln()).exp()
    }

    /// A time on a tick.
    fn time(&mut self, low_s: u32, high_s: u32) -> f64 {
        f64::from(self.dice.random_range(low_s * 60..high_s * 60)) / 60.0
    }

    fn turn(&mut self) -> UnitQuaternion<f64> {
        let [roll, pitch, yaw] = [0; 3].map(|_| self.between(-PI, PI));
        UnitQuaternion::from_euler_angles(roll, pitch, yaw)
    }

    fn direction(&mut self) -> Vector {
        self.turn() * Vector::x()
    }

    /// A heading in degrees, and the level direction that it is.
    fn heading(&mut self) -> (f64, Vector) {
        let rad = self.between(0.0, TAU);
        (rad.to_degrees(), Vector::new(rad.sin(), 0.0, -rad.cos()))
    }

    fn site(&mut self, keys: &str) {
        let offset_m = self.direction() * [AU_M, 0.0, 6e5][self.seed as usize % 3];
        self.text += &format!("[site]\n{keys}\noffset = {}\n", list(offset_m));
    }

    /// Every fourth is as large as Earth. Where it `turns`, a day is from 1.3 to 20 low orbits.
    fn planet(&mut self, least_m: f64, latitude_deg: f64, turns: bool) -> Planet {
        let any_m = self.spread(least_m, 1e6);
        let radius_m = [EARTH_M, 60_000.0, any_m, any_m][self.seed as usize % 4];
        let (gravity_mps2, longitude) = (self.between(1.6, 15.0), self.between(-180.0, 180.0));
        let orbits = if turns { self.spread(1.3, 20.0) } else { 0.0 };
        let day_s = orbits * TAU * (radius_m / gravity_mps2).sqrt();
        self.site(&format!(
            "kind = 'planet'\nradius = {radius_m}\ngravity = {gravity_mps2}\nday = {day_s}\n\
             latitude = {latitude_deg}\nlongitude = {longitude}"
        ));
        let (sin, cos) = latitude_deg.to_radians().sin_cos();
        Planet {
            radius_m,
            gravity_mps2,
            spin_radps: Vector::new(0.0, sin, -cos) * if turns { TAU / day_s } else { 0.0 },
        }
    }

    fn any_planet(&mut self, least_m: f64) -> Planet {
        let latitude_deg = self.between(-100.0, 100.0).clamp(-90.0, 90.0);
        let turns = self.dice.random_bool(0.7);
        self.planet(least_m, latitude_deg, turns)
    }

    /// A coasting box of 2 m a side.
    fn ship(&mut self, name: &str, at_m: Vector, velocity_mps: Vector) {
        self.text += &format!(
            "[[ship]]\nname = '{name}'\nlayout = '{FOLDER}/../layouts/courier_22.json'\nassist = false\n\
             position = {}\nvelocity = {}\n",
            list(at_m),
            list(velocity_mps)
        );
    }

    /// Turns the ship last written.
    fn turned(&mut self, turn: UnitQuaternion<f64>) {
        let (axis, degrees) = (list(turn.scaled_axis()), turn.angle().to_degrees());
        self.text += &format!("turn = {{ axis = {axis}, degrees = {degrees} }}\n");
    }

    fn pilot(&mut self) {
        self.text += "[[character]]\nname = 'ada'\nseat = 'tug'\n";
    }

    fn expect(&mut self, who: &str, value: &str, [from_s, to_s]: [f64; 2], [min, max]: [f64; 2]) {
        self.text += &format!(
            "[[expect]]\nwho = '{who}'\nvalue = '{value}'\nduring = [{from_s}, {to_s}]\n\
             min = {min:?}\nmax = {max:?}\n"
        );
    }

    /// Measures the expectation last written from `other`.
    fn from(&mut self, other: &str) {
        self.text += &format!("relative_to = '{other}'\n");
    }

    /// Expects a position if `prefix` is empty, or a velocity if it is `v`.
    fn expect_near(&mut self, who: &str, prefix: &str, during_s: [f64; 2], at: Vector, by: f64) {
        for (axis, part) in ["x", "y", "z"].into_iter().zip(&at) {
            self.expect(
                who,
                &format!("{prefix}{axis}"),
                during_s,
                [part - by, part + by],
            );
        }
    }

    fn lasts(&mut self, seconds: f64) {
        self.text
            .insert_str(0, &format!("seconds = {seconds}\nwatch = true\n"));
    }

    /// Walks a great circle from the origin, and expects to be on it at the end.
    fn walk_round(&mut self, planet: &Planet, heading: (f64, Vector), pace_mps: f64, end_s: f64) {
        self.text += &format!(
            "[[character]]\nname = 'ada'\nposition = [0, 0.02, 0]\nheading = {}\n\
             [[at]]\ntime = 0\nwho = 'ada'\nwalk = {pace_mps}\n",
            heading.0
        );
        let rad = pace_mps * end_s / planet.radius_m;
        let end_m = (heading.1 * rad.sin() + Vector::y() * (rad.cos() - 1.0)) * planet.radius_m;
        // Getting up to speed at 16 m/s² or more loses up to this much of the way.
        let start_m = pace_mps * pace_mps / 32.0;
        self.expect_near(
            "ada",
            "",
            [end_s; 2],
            end_m,
            start_m + 1e-3 * pace_mps * end_s,
        );
        self.expect("ada", "grounded", [0.5, end_s], [1.0, 1.0]);
        self.expect("ada", "altitude", [0.5, end_s], [-0.01, 0.05]);
        self.expect(
            "ada",
            "speed",
            [3.2, end_s],
            [0.99 * pace_mps, 1.01 * pace_mps],
        );
        self.lasts(end_s);
    }
}

impl Planet {
    fn centre_m(&self) -> Vector {
        -Vector::y() * self.radius_m
    }

    fn mu_m3ps2(&self) -> f64 {
        self.gravity_mps2 * self.radius_m * self.radius_m
    }

    /// Where a point that is fixed among the stars, from the centre, is in the site at `time_s`.
    fn seen(&self, from_centre_m: Vector, time_s: f64) -> Vector {
        UnitQuaternion::from_scaled_axis(-self.spin_radps * time_s) * from_centre_m
            + self.centre_m()
    }

    /// Where a thing ends up, by Newton's law among the stars in small steps.
    fn fall(&self, start_m: Vector, start_mps: Vector, seconds: f64) -> Vector {
        const STEPS: u32 = 20_000;
        let step_s = seconds / f64::from(STEPS);
        let mut at_m = start_m - self.centre_m();
        let mut velocity_mps = start_mps + self.spin_radps.cross(&at_m);
        for _ in 0..STEPS {
            at_m += velocity_mps * (0.5 * step_s);
            velocity_mps -= at_m * (self.mu_m3ps2() * step_s / at_m.norm().powi(3));
            at_m += velocity_mps * (0.5 * step_s);
        }
        self.seen(at_m, seconds)
    }
}

#[test]
fn circular_orbit_keeps_its_height_and_period() {
    vary(|it| {
        let planet = it.any_planet(2_000.0);
        let (height_m, (_, along)) = (it.spread(200.0, 400_000.0), it.heading());
        let out_m = Vector::y() * (planet.radius_m + height_m);
        let speed_mps = (planet.mu_m3ps2() / out_m.y).sqrt();
        let velocity_mps = along * speed_mps - planet.spin_radps.cross(&out_m);
        it.ship("tug", Vector::y() * height_m, velocity_mps);
        it.pilot();
        let end_s = it.time(60, 120);
        let axis = UnitVector3::new_normalize(out_m.cross(&along));
        let gone = UnitQuaternion::from_axis_angle(&axis, speed_mps * end_s / out_m.y);
        it.expect(
            "tug",
            "altitude",
            [0.0, end_s],
            [height_m - 0.05, height_m + 0.05],
        );
        for who in ["tug", "ada"] {
            it.expect_near(who, "", [end_s; 2], planet.seen(gone * out_m, end_s), 0.05);
        }
        it.lasts(end_s);
    });
}

#[test]
fn drop_on_a_turning_planet_follows_newton() {
    vary(|it| {
        let latitude_deg = it.between(-90.0, 90.0);
        let planet = it.planet(5_000.0, latitude_deg, true);
        let end_s = it.time(5, 25);
        let thrown_mps = it.direction() * [0.0, 30.0, 600.0][it.dice.random_range(0..3)];
        let clear_m = (thrown_mps.norm() + 0.6 * planet.gravity_mps2 * end_s) * end_s;
        let start_m = Vector::y() * (clear_m + it.spread(20.0, 12_000.0));
        it.ship("tug", start_m, thrown_mps);
        it.expect_near(
            "tug",
            "",
            [end_s; 2],
            planet.fall(start_m, thrown_mps, end_s),
            0.02,
        );
        it.lasts(end_s);
    });
}

#[test]
fn crash_never_goes_under_the_ground() {
    vary(|it| {
        it.any_planet(5_000.0);
        let (speed_mps, slant_rad) = (it.spread(30.0, 5_000.0), it.between(0.0, 1.2));
        let down = it.heading().1 * slant_rad.sin() - Vector::y() * slant_rad.cos();
        let start_m = -down * (10.0 + speed_mps * it.between(0.0, 4.0));
        it.ship("tug", start_m, down * speed_mps);
        let turn = it.turn();
        it.turned(turn);
        it.pilot();
        // Its centre is 1 m inside its nearest face.
        it.expect("tug", "altitude", [0.0, 8.0], [0.5, 1e9]);
        it.lasts(8.0);
    });
}

#[test]
fn ships_that_meet_face_on_share_their_momentum() {
    vary(|it| {
        it.site("kind = 'space'");
        let (turn, closing_mps) = (it.turn(), it.spread(0.05, 10_000.0));
        let common_mps = it.direction() * [0.0, 3_000.0, 30_000.0][it.dice.random_range(0..3)];
        let (along, meet_s) = (turn * Vector::x(), it.between(0.5, 12.0));
        for (name, side) in [("tug", -along), ("barge", along)] {
            let at_m = side * (1.0 + 0.5 * closing_mps * meet_s);
            it.ship(name, at_m, common_mps - side * (0.5 * closing_mps));
            it.turned(turn);
        }
        let (before_s, end_s) = (meet_s - 0.1, meet_s.ceil() + 2.0);
        let approach_mps = common_mps + along * (0.5 * closing_mps);
        it.expect_near("tug", "v", [0.0, before_s], approach_mps, 0.002);
        it.expect_near(
            "tug",
            "v",
            [end_s; 2],
            common_mps,
            0.01 + 0.01 * closing_mps,
        );
        it.expect("barge", "x", [0.0, meet_s + 0.1], APART_M);
        it.from("tug");
        it.expect("barge", "distance", [0.0, end_s], APART_M);
        it.from("tug");
        it.lasts(end_s);
    });
}

#[test]
fn ships_on_crossing_paths_collide() {
    vary(|it| {
        let site = ["kind = 'space'", "kind = 'deck'\ngravity = 0"][it.seed as usize % 2];
        it.site(site);
        let (meet_m, meet_s) = (
            it.direction() * it.spread(1.0, 5_000.0),
            it.between(1.0, 8.0),
        );
        let velocities = [0; 2].map(|_| it.direction() * it.spread(20.0, 3_000.0));
        for (name, velocity_mps) in ["tug", "barge"].into_iter().zip(velocities) {
            it.ship(name, meet_m - velocity_mps * meet_s, velocity_mps);
        }
        let end_s = meet_s.ceil() + 1.0;
        it.expect("barge", "distance", [0.0, end_s], APART_M);
        it.from("tug");
        // The faces that meet are within 55° of the line of approach, so they take a third of it.
        let along = (velocities[0] - velocities[1]).normalize();
        let axis = along.iamax();
        let lost_mps = (velocities[0] - velocities[1])[axis];
        let bounds = [0.1, 0.7].map(|share| velocities[0][axis] - share * lost_mps);
        let value = ["vx", "vy", "vz"][axis];
        it.expect(
            "tug",
            value,
            [end_s; 2],
            [bounds[0].min(bounds[1]), bounds[0].max(bounds[1])],
        );
        it.lasts(end_s);
    });
}

#[test]
fn seated_crossing_is_exact_at_any_speed() {
    vary(|it| {
        it.site("kind = 'deck'\ngravity = 0");
        let velocity_mps = it.direction() * it.spread(5.0, 30_000.0);
        let (start_m, end_s) = (velocity_mps.normalize() * 2_000.0, it.time(10, 30));
        it.ship("tug", start_m, velocity_mps);
        it.pilot();
        for who in ["tug", "ada"] {
            it.expect_near(who, "", [end_s; 2], start_m + velocity_mps * end_s, 0.001);
            it.expect_near(who, "v", [0.0, end_s], velocity_mps, 0.001);
        }
        it.lasts(end_s);
    });
}

#[test]
fn leaving_a_seat_keeps_the_ships_velocity() {
    vary(|it| {
        let site = ["kind = 'space'", "kind = 'deck'\ngravity = 0"][it.seed as usize % 2];
        it.site(site);
        let (velocity_mps, leave_s) = (it.direction() * it.spread(1.0, 30_000.0), it.time(0, 3));
        it.ship("tug", Vector::zeros(), velocity_mps);
        it.pilot();
        it.text += &format!("[[at]]\ntime = {leave_s}\nwho = 'ada'\nleave = true\n");
        it.expect("ada", "seated", [leave_s + 0.01, 6.0], [0.0, 0.0]);
        it.expect_near("ada", "", [6.0; 2], velocity_mps * 6.0, 3.0);
        for who in ["tug", "ada"] {
            it.expect_near(who, "v", [0.0, 6.0], velocity_mps, 0.01);
        }
        it.lasts(6.0);
    });
}

#[test]
fn lap_of_a_small_planet_is_a_great_circle() {
    vary(|it| {
        let (radius_m, latitude) = (it.spread(15.0, 60.0), it.between(-89.0, 89.0));
        it.site(&format!(
            "kind = 'planet'\nradius = {radius_m}\nlatitude = {latitude}"
        ));
        let planet = Planet {
            radius_m,
            gravity_mps2: 9.81,
            spin_radps: Vector::zeros(),
        };
        let (heading, pace_mps) = (it.heading(), it.between(4.0, 10.0));
        it.walk_round(
            &planet,
            heading,
            pace_mps,
            (TAU * radius_m / pace_mps).round(),
        );
    });
}

#[test]
fn run_over_a_pole_keeps_its_line() {
    vary(|it| {
        // Within 100 m of the pole even on the largest planet.
        let (side, turns) = (
            [1.0, -1.0][it.dice.random_range(0..2)],
            it.dice.random_bool(0.5),
        );
        let latitude_deg = side * (90.0 - it.between(1e-5, 9e-4));
        let planet = it.planet(2_000.0, latitude_deg, turns);
        let heading = (90.0 - side * 90.0, -Vector::z() * side);
        let pace_mps = it.between(8.0, 50.0);
        it.walk_round(&planet, heading, pace_mps, 20.0);
    });
}
