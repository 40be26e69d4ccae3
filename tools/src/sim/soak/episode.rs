//! Draws a random scenario from a seed. Things start apart and are then sent into each other.

use std::f64::consts::TAU;

use farhold_physics::TICK_HZ;
use nalgebra::Vector3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::draft::{Draft, Order, Thing};

/// The length of an episode, apart from any time warp at its end.
pub const TICKS: u64 = 1_200;
const SECONDS: f64 = TICKS as f64 / TICK_HZ as f64;
/// How long a time warp goes on, unless the world ends it.
const WARP_S: f64 = 120.0;
/// The ring on which ships start, wide enough for three freighters and the yard between them.
const RING_M: f64 = 40.0;
/// The built-in ships have at least this many thrusters.
const THRUSTERS: u32 = 20;

pub fn draw(seed: u64) -> Draft {
    let mut episode = Episode {
        dice: Pcg64::seed_from_u64(seed),
        draft: Draft {
            name: format!("soak_{seed}"),
            seconds: SECONDS,
            site: String::new(),
            things: Vec::new(),
            orders: Vec::new(),
        },
        floor_m: None,
        ships: Vec::new(),
    };
    // By turns, so that any six seeds in a row cover every kind of site.
    match seed % 6 {
        0 => episode.on_a_deck(),
        1 => episode.on_a_planet(),
        2 => episode.in_the_game(),
        3 => episode.in_space(),
        4 => episode.over_a_planet(),
        _ => episode.over_the_game(),
    }
    let mut draft = episode.draft;
    draft.orders.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
    draft
}

struct Episode {
    dice: Pcg64,
    draft: Draft,
    floor_m: Option<f64>,
    ships: Vec<String>,
}

impl Episode {
    fn on_a_deck(&mut self) {
        let gravity = self.between(1.0, 20.0);
        self.site(format!("kind = \"deck\"\ngravity = {gravity}"));
        // Wide enough that nothing reaches its edge.
        self.draft.site += "\n\n[[box]]\ncentre = [0, -1, 0]\nsize = [40000, 2, 40000]";
        self.floor_m = Some(-0.25);
        self.yard();
    }

    fn on_a_planet(&mut self) {
        self.planet();
        self.yard();
    }

    fn in_the_game(&mut self) {
        self.game();
        self.yard();
    }

    fn in_space(&mut self) {
        self.site("kind = \"space\"".to_owned());
        let common_mps = self.direction() * self.pick(&[0.0, 200.0, 3_000.0, 30_000.0]);
        self.fleet(Vector3::zeros(), common_mps);
    }

    fn over_a_planet(&mut self) {
        let (radius_m, gravity) = self.planet();
        self.orbit(radius_m, gravity);
    }

    fn over_the_game(&mut self) {
        self.game();
        self.orbit(60_000.0, 9.81);
    }

    fn site(&mut self, keys: String) {
        let offset = list(self.direction() * self.pick(&[0.0, 5e3, 6e5, 1.5e11]));
        let survival = self.chance(0.5);
        self.draft.site = format!("[site]\n{keys}\noffset = {offset}\nsurvival = {survival}");
    }

    fn game(&mut self) {
        let seed = self.dice.random_range(1..100);
        self.site(format!("kind = \"game\"\nseed = {seed}"));
    }

    fn planet(&mut self) -> (f64, f64) {
        let radius_m: f64 = self.pick(&[500.0, 15_000.0, 60_000.0, 6_371_000.0]);
        let gravity = self.between(1.0, 15.0);
        // Slow enough that the equator keeps most of its weight.
        let day_s = (self.pick(&[0.0, 3.0, 10.0]) * TAU * (radius_m / gravity).sqrt()).round();
        let anywhere = self.between(-90.0, 90.0);
        // The poles, and a corner of the cube that the terrain is cut from.
        let (latitude, longitude) = match self.pick(&[anywhere, anywhere, 90.0, -90.0, 35.264]) {
            35.264 => (35.264, 45.0),
            latitude => (latitude, self.between(-180.0, 180.0)),
        };
        self.site(format!(
            "kind = \"planet\"\nradius = {radius_m}\ngravity = {gravity}\nday = {day_s}\n\
             latitude = {latitude}\nlongitude = {longitude}"
        ));
        (radius_m, gravity)
    }

    /// A fleet near the height where frames change kind, or well above it, in orbit or falling.
    fn orbit(&mut self, radius_m: f64, gravity: f64) {
        let height_m = self.pick(&[6_000.0, 8_000.0, 10_000.0, 100_000.0]);
        let circular_mps = radius_m * (gravity / (radius_m + height_m)).sqrt();
        let velocity_mps = self.level() * circular_mps * self.pick(&[0.3, 1.0, 1.0, 1.3])
            + Vector3::y() * self.pick(&[0.0, 0.0, 150.0, -150.0, -900.0]);
        self.fleet(Vector3::y() * height_m, velocity_mps);
    }

    /// Ships round a yard of scenery, cargo and walkers. Some are parked and some fall on it.
    fn yard(&mut self) {
        for place_m in self.ring() {
            if self.chance(0.5) {
                let heading = self.between(0.0, 360.0);
                let position = list(place_m + Vector3::y() * 0.3);
                self.ship(format!(
                    "position = {position}\non_ground = true\nheading = {heading}"
                ));
            } else {
                let from_m = place_m + Vector3::y() * self.pick(&[30.0, 100.0, 600.0]);
                let aim_m = self.level() * 10.0 - from_m;
                let velocity_mps = aim_m.normalize() * self.pick(&[0.0, 5.0, 40.0, 300.0]);
                let keys = self.tumbling(from_m, velocity_mps, "position");
                self.ship(keys);
            }
        }
        for cell in 0..25 {
            let at_m = Vector3::new(f64::from(cell % 5 - 2), 0.0, f64::from(cell / 5 - 2)) * 6.0;
            match self.dice.random_range(0..10) {
                0 => self.scenery(at_m),
                1 | 2 => {
                    let at_m = at_m + Vector3::y() * self.between(1.5, 6.0);
                    let velocity_mps = self.direction() * self.pick(&[0.0, 3.0, 30.0]);
                    let keys = self.tumbling(at_m, velocity_mps, "centre");
                    self.cargo(format!("{keys}\non_ground = true"));
                }
                3 | 4 => self.walker(format!("position = {}\non_ground = true", list(at_m))),
                _ => {}
            }
        }
    }

    /// Ships that close on one point, with cargo and spacewalkers about it.
    fn fleet(&mut self, centre_m: Vector3<f64>, common_mps: Vector3<f64>) {
        let closing_mps = self.pick(&[0.05, 3.0, 10.0, 100.0, 1_500.0]);
        let spread = f64::max(1.0, closing_mps * self.between(1.0, 6.0) / RING_M);
        for place_m in self.ring() {
            let aim_m = self.direction() * 2.0 - place_m * spread;
            let velocity_mps = common_mps + aim_m.normalize() * closing_mps;
            let keys = self.tumbling(centre_m + place_m * spread, velocity_mps, "position");
            self.ship(keys);
        }
        for slot in -2..=2 {
            let at_m = centre_m + Vector3::x() * f64::from(slot) * 4.0;
            let velocity_mps = common_mps + self.direction();
            if self.chance(0.3) {
                let keys = self.tumbling(at_m, velocity_mps, "centre");
                self.cargo(keys);
            } else if self.chance(0.3) {
                let (position, velocity) = (list(at_m), list(velocity_mps));
                self.walker(format!("position = {position}\nvelocity = {velocity}"));
            }
        }
        if self.chance(0.4) {
            for ship in self.ships.clone() {
                self.order(
                    SECONDS - 1.0,
                    &ship,
                    "assist = false\nautopilot = \"off\"".to_owned(),
                );
            }
            let (ship, rate) = (self.ships[0].clone(), self.pick(&[10, 100, 10_000]));
            self.order(SECONDS, &ship, format!("warp = {rate}"));
            self.draft.seconds += WARP_S;
        }
    }

    fn ring(&mut self) -> Vec<Vector3<f64>> {
        let (count, first_rad) = (self.dice.random_range(1..=3), self.between(0.0, TAU));
        let angles = (0..count).map(|at| first_rad + TAU * f64::from(at) / f64::from(count));
        angles
            .map(|rad| Vector3::new(rad.cos(), 0.0, rad.sin()) * RING_M)
            .collect()
    }

    fn tumbling(&mut self, at_m: Vector3<f64>, velocity_mps: Vector3<f64>, key: &str) -> String {
        let (axis, degrees) = (list(self.direction()), self.between(0.0, 180.0));
        let spin = list(self.direction() * self.pick(&[0.0, 5.0, 45.0]));
        format!(
            "{key} = {}\nvelocity = {}\nspin = {spin}\nturn = {{ axis = {axis}, degrees = {degrees} }}",
            list(at_m),
            list(velocity_mps)
        )
    }

    fn ship(&mut self, place: String) {
        let blueprint = self.pick(&["lander", "freighter"]);
        let name = self.add(
            "ship",
            format!("blueprint = \"{blueprint}\"\nassist = false\n{place}"),
        );
        self.ships.push(name.clone());
        // Ships that only coast are the ones whose energy can be checked.
        for _ in 0..self.pick(&[0, 0, 2, 6]) {
            let thruster = self.dice.random_range(0..THRUSTERS);
            let fly = list(self.direction() * self.pick(&[0.0, 10.0, 300.0]));
            let keys = match self.dice.random_range(0..9) {
                0..3 => format!("assist = true\nfly = {fly}"),
                3 | 4 => format!("lose_thruster = {thruster}"),
                5 => format!("restore_thruster = {thruster}"),
                6 => format!("mode = \"{}\"", self.pick(&["assist", "drift", "prograde"])),
                7 => format!(
                    "autopilot = \"{}\"",
                    self.pick(&["land", "circularise", "off"])
                ),
                _ => "assist = false".to_owned(),
            };
            self.order_some_time(&name, keys);
        }
        if self.chance(0.6) {
            self.walker(format!("seat = \"{name}\""));
        }
        if blueprint == "freighter" {
            // Three places along the middle of its hold.
            for z_m in [0, 3, 6] {
                if self.chance(0.4) {
                    self.cargo(format!("aboard = \"{name}\"\ncentre = [0, 1.2, {z_m}]"));
                } else if self.chance(0.6) {
                    self.walker(format!("aboard = \"{name}\"\nposition = [0, 0.3, {z_m}]"));
                }
            }
        }
    }

    fn cargo(&mut self, place: String) {
        let (mass, bounce) = (self.pick(&[2, 20, 300]), self.pick(&[0.0, 0.0, 0.6]));
        let (table, form) = if self.chance(0.3) {
            ("ball", format!("radius = {}", self.between(0.15, 0.7)))
        } else {
            let size_m = Vector3::from_fn(|_, _| self.between(0.2, 1.5));
            ("box", format!("size = {}", list(size_m)))
        };
        self.add(
            table,
            format!("{place}\n{form}\nmass = {mass}\nbounce = {bounce}"),
        );
    }

    /// A step, a wall, a ramp, a lift or a turntable.
    fn scenery(&mut self, at_m: Vector3<f64>) {
        let size_m = Vector3::new(
            3.0,
            self.pick(&[0.1, 0.39, 0.45, 2.5]),
            self.between(0.1, 3.0),
        );
        let (axis, degrees) = (list(self.level()), self.between(10.0, 60.0));
        let extra = match self.dice.random_range(0..5) {
            0 | 1 => format!("\nturn = {{ axis = {axis}, degrees = {degrees} }}"),
            2 => format!("\nvelocity = [0, 0.1, 0]\nspin = [0, {degrees}, 0]"),
            _ => String::new(),
        };
        let (centre, size) = (list(at_m), list(size_m));
        self.add(
            "box",
            format!("centre = {centre}\non_ground = true\nsize = {size}{extra}"),
        );
    }

    fn walker(&mut self, place: String) {
        let name = self.add("character", place);
        for _ in 0..self.pick(&[0, 4, 12]) {
            let ship = self.ships[self.dice.random_range(0..self.ships.len())].clone();
            let (heading, pace) = (
                self.between(0.0, 360.0),
                self.pick(&[0.0, 0.5, 4.0, 8.0, 20.0]),
            );
            let keys = match self.dice.random_range(0..12) {
                0..4 => format!("walk = {pace}\nheading = {heading}"),
                4 => "jump = true".to_owned(),
                5 => format!("stance = \"{}\"", self.pick(&["stand", "crouch", "prone"])),
                6 | 7 => "leave = true".to_owned(),
                8 => format!(
                    "jetpack = {}\nrise = {}",
                    self.chance(0.6),
                    self.between(-1.0, 1.0)
                ),
                9 => format!("boots = true\ndampers = {}", self.chance(0.5)),
                _ => {
                    let time_s = self.between(0.0, SECONDS - 8.0);
                    self.order(time_s, &name, format!("walk = 10\nwalk_to = \"{ship}\""));
                    self.order(time_s.ceil() + 5.0, &name, format!("board = \"{ship}\""));
                    continue;
                }
            };
            self.order_some_time(&name, keys);
        }
    }

    fn add(&mut self, table: &'static str, keys: String) -> String {
        let name = format!("{table}_{}", self.draft.things.len());
        self.draft.things.push(Thing {
            table,
            name: name.clone(),
            keys,
            floor_m: self.floor_m,
        });
        name
    }

    fn order_some_time(&mut self, who: &str, keys: String) {
        let time_s = self.between(0.0, SECONDS - 2.0);
        self.order(time_s, who, keys);
    }

    fn order(&mut self, time_s: f64, who: &str, keys: String) {
        let who = who.to_owned();
        self.draft.orders.push(Order { time_s, who, keys });
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.dice.random_bool(probability)
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        rounded(self.dice.random_range(low..high))
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.dice.random_range(0..choices.len())]
    }

    fn level(&mut self) -> Vector3<f64> {
        let (sin, cos) = self.between(0.0, TAU).sin_cos();
        Vector3::new(cos, 0.0, sin)
    }

    fn direction(&mut self) -> Vector3<f64> {
        let y = self.between(-1.0, 1.0);
        self.level() * (1.0 - y * y).sqrt() + Vector3::y() * y
    }
}

/// Three decimals, so that the file is easy to read.
fn rounded(value: f64) -> f64 {
    (value * 1e3).round() / 1e3 + 0.0
}

fn list(vector: Vector3<f64>) -> String {
    let [x, y, z] = vector.map(rounded).into();
    format!("[{x}, {y}, {z}]")
}
