//! A save holds no ground, only a seed and the generator's version. So whatever a version has once
//! made, it must always make.

use std::sync::Arc;

use farhold_world::content::Content;
use farhold_world::cosmos::{Cosmos, DrifterKind};
use farhold_world::sim::{Deposits, Host};
use farhold_world::terrain;
use nalgebra::Vector3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// What each version makes. Add a line for a new version, and never change one that was released.
const GOLDEN: [(u32, u64); 1] = [(1, 451_640_605_523_670_043)];

/// Takes numbers to a centimetre, so that the last bits of a machine's sines do not count.
struct Survey(u64);

impl Survey {
    fn note<'a>(&mut self, metres: impl IntoIterator<Item = &'a f64>) {
        for value_m in metres {
            let centimetres = (value_m * 100.0).round() as i64;
            self.0 = (self.0.rotate_left(17) ^ centimetres as u64).wrapping_mul(0x100_0000_01b3);
        }
    }

    /// A save knows a worked deposit by its id, so that must keep to its place too.
    fn prospect(&mut self, cosmos: Arc<Cosmos>) {
        let deposits = Deposits::new(Arc::clone(&cosmos), &Content::default());
        for (id, body) in cosmos.system().iter() {
            let starts = [cosmos.site().1.position_m, Vector3::x(), -Vector3::y()];
            let places_m = starts.map(|way| way.normalize() * body.radius_m());
            for host in deposits.hosts(id) {
                let balls = match host {
                    Host::Ground(_) => places_m.map(|at_m| (at_m, 2_500.0)).to_vec(),
                    _ => vec![(Vector3::zeros(), 1e4)],
                };
                for (at_m, radius_m) in balls {
                    deposits.near(host, &at_m, radius_m, |deposit| {
                        self.note(deposit.foot_m.iter().chain(&[deposit.radius_m]));
                        let id = serde_json::to_vec(&deposit.id).unwrap();
                        self.note(&[f64::from(crc32fast::hash(&id))]);
                    });
                }
            }
        }
    }

    fn take(&mut self, cosmos: &Cosmos) {
        let (mut rng, (home, site)) = (Pcg64::seed_from_u64(5), cosmos.site());
        self.note(&site.position_m);
        for drifter in cosmos.drifters() {
            self.note(&drifter.motion.position_m);
            if let DrifterKind::Asteroid(rock) = &drifter.kind {
                self.note(&rock.mass.centre_m);
            }
        }
        for (id, body) in cosmos.system().iter() {
            self.note(&cosmos.system().relative(id, home, 1e3).position_m);
            self.note(&(body.spin_radps * 1e6));
            let Some(land) = cosmos.terrain(id) else {
                continue;
            };
            for number in 0..600 {
                let way: Vector3<f64> = Vector3::from_fn(|_, _| rng.random_range(-1.0..1.0));
                // Half of them near the start, which has a shape of its own.
                let near_m = site.position_m + way * f64::from(number) * 8.0;
                let up = if id == home && number % 2 == 0 {
                    near_m
                } else {
                    way
                }
                .normalize();
                self.note(&[land.height_at(&up)]);
                let mut chunks = Vec::new();
                land.chunks_near(&(up * land.radius_m()), 0.0, &mut chunks);
                for prop in chunks.iter().flat_map(|chunk| land.props(*chunk)) {
                    self.note(prop.foot_m.iter().chain(&prop.axes_m));
                    self.note(&[f64::from(prop.kind as u8)]);
                }
            }
        }
    }
}

#[test]
fn ground_never_changes_without_a_new_version() {
    let mut survey = Survey(0);
    for seed in [1, 77] {
        let cosmos = Arc::new(Cosmos::standard(seed));
        survey.take(&cosmos);
        survey.prospect(cosmos);
    }
    assert_eq!(
        GOLDEN.last(),
        Some(&(terrain::VERSION, survey.0)),
        "the ground has changed under every saved hold: see \"Terrain\" in docs/saves.md"
    );
}
