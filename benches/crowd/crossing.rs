//! Squads of 100 swap places in pairs, head on, 24 m apart, at 3.1 m/s and 60 steps a second. Each
//! agent has a goal of its own. Our side is the whole of `World::tick`.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use criterion::{BenchmarkId, Criterion, SamplingMode};
use farhold_physics::rigid::Motion;
use farhold_physics::space::{Celestial, Gravity, UniversePoint};
use farhold_world::content::Key;
use farhold_world::cosmos::Cosmos;
use farhold_world::sim::{Camp, Command, Form, Kind, SiteId, Spawn, World};
use nalgebra::{Vector2, Vector3};
use rand::{RngExt, SeedableRng};

use crate::dodgy::Dodgy;
use crate::{Times, time_stretch};

/// Those of a swarmer.
pub const RADIUS_M: f32 = 0.3;
pub const SPEED_MPS: f32 = 3.1;
/// An agent this near to its goal has arrived.
const ARRIVED_M: f64 = 0.5;
/// The squads meet after 2 s. Criterion times the thick of it, and the report all of the walk.
const THICK: std::ops::Range<u64> = 210..330;
const WALK_STEPS: u64 = 600;
const LAST_STEP: u64 = 900;

pub type Trip = [Vector2<f64>; 2];

pub trait Crowd: Clone {
    fn new(trips: &[Trip]) -> Self;
    fn step(&mut self);
    fn places_m(&self) -> Vec<Vector2<f64>>;
}

fn trips(count: usize) -> Vec<Trip> {
    let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
    let trip = |index: usize| {
        let (pair, side) = (index / 200, if index % 200 < 100 { -1.0 } else { 1.0 });
        let middle_m = Vector2::new((pair % 8) as f64 * 40.0, (pair / 8) as f64 * 16.0);
        let own_m = Vector2::new((index % 10) as f64, (index / 10 % 10) as f64) * 1.2;
        let stray_m = Vector2::from_fn(|_, _| rng.random_range(-0.15..0.15));
        [side, -side].map(|end| middle_m + own_m + stray_m + Vector2::x() * (12.0 * end))
    };
    (0..count).map(trip).collect()
}

#[derive(Clone)]
struct Ours(World, SiteId);

impl Crowd for Ours {
    fn new(trips: &[Trip]) -> Self {
        let deck = Celestial::new(Gravity::Uniform { mps2: 9.81 });
        let mut world = World::new(
            Arc::new(Cosmos::lone(deck, UniversePoint::default(), 0.0, 0.0)),
            false,
        );
        let size_m = Vector3::new(2e3, 1.0, 2e3);
        let floor = Spawn::new(
            "floor",
            Kind::Fixed(Form::Box { size_m }),
            Motion::default(),
        );
        world.spawn(floor).expect("a sound floor");
        let site = world
            .found_site(world.cosmos().site().0, Vector3::zeros(), 1.0)
            .expect("a site");
        world.keep_awake(site, true);
        for [from_m, to_m] in trips {
            let kind = Key::new("swarmer").expect("a name");
            let who = world
                .spawn_agent(site, kind, Camp::Raiders, *from_m)
                .expect("an agent");
            world
                .command(&[who], &Command::Go(*to_m), 1.0)
                .expect("a sound command");
        }
        Self(world, site)
    }

    fn step(&mut self) {
        self.0.tick(&[]);
    }

    fn places_m(&self) -> Vec<Vector2<f64>> {
        self.0.agents(self.1).map(|it| it.position_m.xz()).collect()
    }
}

/// The depth of each overlap, as a share of the distance at which two touch.
fn overlaps(places_m: &[Vector2<f64>]) -> Vec<f64> {
    let mut cells: HashMap<(i32, i32), Vec<Vector2<f64>>> = HashMap::new();
    let mut depths: Vec<f64> = Vec::new();
    for at_m in places_m {
        let (x, y) = (at_m.x.floor() as i32, at_m.y.floor() as i32);
        let near = (0..9).filter_map(|it| cells.get(&(x + it % 3 - 1, y + it / 3 - 1)));
        let each = near
            .flatten()
            .map(|it| 1.0 - (it - at_m).norm() / f64::from(2.0 * RADIUS_M));
        depths.extend(each.filter(|depth| *depth > 0.0));
        cells.entry((x, y)).or_default().push(*at_m);
    }
    depths
}

/// Plays the whole scene and prints how it went. Gives the crowd as the thick of it begins.
fn rehearse<C: Crowd>(name: &str, trips: &[Trip]) -> C {
    let (mut crowd, mut times) = (C::new(trips), Times::default());
    let (mut thick, mut most, mut deepest, mut arrivals) = (crowd.clone(), 0, 0.0_f64, Vec::new());
    for step in 1..=LAST_STEP {
        match step <= WALK_STEPS {
            true => times.of(|| crowd.step()),
            false => crowd.step(),
        }
        if step == THICK.start {
            thick = crowd.clone();
        }
        if step % 30 == 0 {
            let places_m = crowd.places_m();
            let depths = overlaps(&places_m);
            most = most.max(depths.iter().filter(|it| **it > 0.1).count());
            deepest = depths.into_iter().fold(deepest, f64::max);
            let there = places_m
                .iter()
                .zip(trips)
                .filter(|(at_m, trip)| (*at_m - trip[1]).norm() < ARRIVED_M);
            arrivals.extend(
                [WALK_STEPS, LAST_STEP]
                    .contains(&step)
                    .then(|| there.count()),
            );
        }
    }
    println!(
        "crowd/{name}/{}: the first 10 s {}; at most {most} pairs overlap by a tenth, the deepest by {:.0}%; \
         arrived by 10 s and by 15 s: {arrivals:?}",
        trips.len(),
        times.summary(),
        100.0 * deepest
    );
    thick
}

fn side<C: Crowd>(criterion: &mut Criterion, name: &str, count: usize) {
    let mut group = criterion.benchmark_group("crowd");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    let thick = LazyLock::new(|| rehearse::<C>(name, &trips(count)));
    group.bench_function(BenchmarkId::new(name, count), |bencher| {
        time_stretch(bencher, &*thick, THICK.end - THICK.start, C::step);
    });
}

pub fn bench(criterion: &mut Criterion) {
    for count in [2_000, 20_000] {
        side::<Ours>(criterion, "ours", count);
        side::<Dodgy>(criterion, "dodgy", count);
    }
}
