//! Where every deposit lies: a pure function of the cosmos and the content.
//!
//! Each kind has a lattice of its own over each body, with one deposit at most in a square. So a
//! search for a rare kind visits few squares, and a new kind moves none of the others.

use std::fmt;
use std::sync::Arc;

use farhold_physics::space::CelestialId;
use nalgebra::Vector3;

use super::deposit::Spot;
use super::{Deposit, DepositId, Host, Taken, siting};
use crate::content::{Content, DepositKind, Key};
use crate::cosmos::Cosmos;
use crate::terrain::{ChunkId, Terrain, hash};

/// A search for the nearest gives up this many spacings out, where only a sea can have stopped it.
const SEARCH_SPACINGS: f64 = 12.0;

/// The deposits and plants of one world.
pub struct Deposits {
    cosmos: Arc<Cosmos>,
    spreads: Vec<Spread>,
    /// Those round the start and those on asteroids, in order of id.
    placed: Vec<Deposit>,
}

/// How one kind is strewn over one body.
struct Spread {
    key: Key,
    kind: DepositKind,
    body: CelestialId,
    terrain: Arc<Terrain>,
    spacing_m: f64,
    /// The level of the lattice, and the chance that a square of it has one.
    level: u8,
    chance: f64,
    seed: u64,
    /// The way up at the start, if that is on this body.
    start: Option<Vector3<f64>>,
}

impl Spread {
    /// The deposit in a square, if it has one and `wanted` takes the direction to it.
    fn in_square(
        &self,
        square: ChunkId,
        wanted: impl Fn(&Vector3<f64>) -> bool,
    ) -> Option<Deposit> {
        let seed = hash::of([self.seed, square.key()]);
        let [luck, across, along, ..] = hash::shares(seed);
        if luck >= self.chance {
            return None;
        }
        let up = square.direction(0.05 + 0.9 * across, 0.05 + 0.9 * along);
        let from_start_m = |start: Vector3<f64>| (up - start).norm() * self.terrain.radius_m();
        if !wanted(&up)
            || self
                .start
                .is_some_and(|it| from_start_m(it) < self.kind.beyond.0)
        {
            return None;
        }
        let id = DepositId {
            kind: self.key,
            host: Host::Ground(self.body),
            spot: Spot::Wild(square),
        };
        siting::on_ground(id, &self.kind, &self.terrain, &up, seed)
    }

    fn under(&self, centre_m: &Vector3<f64>, radius_m: f64, each: &mut impl FnMut(Deposit)) {
        let is_under = shadow(&self.terrain, centre_m, radius_m);
        (self.terrain).each_chunk_at(self.level, centre_m, radius_m, |square| {
            self.in_square(square, &is_under)
                .into_iter()
                .for_each(&mut *each);
        });
    }
}

/// Says whether a unit direction passes through a ball.
fn shadow(
    terrain: &Terrain,
    centre_m: &Vector3<f64>,
    radius_m: f64,
) -> impl Fn(&Vector3<f64>) -> bool + use<> {
    let lowest_m = terrain.radius_m() + terrain.height_range_m().0;
    let (middle, sine) = (
        centre_m.normalize(),
        radius_m / centre_m.norm().max(lowest_m),
    );
    move |up| up.dot(&middle) > 0.0 && up.cross(&middle).norm() <= sine
}

impl Deposits {
    /// Lays out `content`'s kinds over `cosmos`. Only seeded land and asteroids have any.
    pub fn new(cosmos: Arc<Cosmos>, content: &Content) -> Self {
        let (mut spreads, mut placed) = (Vec::new(), Vec::new());
        let (home, site) = cosmos.site();
        for (key, kind) in content.deposits() {
            let mix = |seed: u64, byte: u8| hash::of([seed, byte.into()]);
            let seed = key.as_str().bytes().fold(cosmos.seed(), mix);
            siting::over_asteroids(key, kind, &cosmos, seed, &mut placed);
            for (body, _) in cosmos.system().iter() {
                let Some(terrain) = cosmos.palette(body).and(cosmos.terrain(body)) else {
                    continue;
                };
                if body == home {
                    siting::round_start(key, kind, &cosmos, terrain, seed, &mut placed);
                }
                let spacing_m = match body == home {
                    true => kind.spacing.planet.0,
                    false => kind.spacing.moon.0,
                };
                spreads.extend((spacing_m > 0.0).then(|| {
                    let level = terrain.level_within(spacing_m);
                    Spread {
                        key,
                        kind: kind.clone(),
                        body,
                        terrain: Arc::clone(terrain),
                        spacing_m,
                        level,
                        chance: (terrain.chunk_width_m(level) / spacing_m).powi(2),
                        seed: hash::of([seed, body.index() as u64]),
                        start: (body == home).then(|| site.position_m.normalize()),
                    }
                }));
            }
        }
        placed.sort_by_key(|deposit: &Deposit| deposit.id);
        Self {
            cosmos,
            spreads,
            placed,
        }
    }

    /// The deposit with this id.
    pub fn get(&self, id: DepositId) -> Option<Deposit> {
        let Spot::Wild(square) = id.spot else {
            let found = self.placed.binary_search_by_key(&id, |it| it.id);
            return found.ok().map(|at| self.placed[at]);
        };
        let mut spreads = self.spreads_on(id.host);
        let spread = spreads.find(|it| it.key == id.kind && it.level == square.level())?;
        spread.in_square(square, |_| true)
    }

    /// Gives `each` every deposit of `host` whose foot is in a ball in the host's axes, in a fixed
    /// order. On the ground, those that lie under or over the ball come too.
    pub fn near(
        &self,
        host: Host,
        centre_m: &Vector3<f64>,
        radius_m: f64,
        mut each: impl FnMut(Deposit),
    ) {
        self.matching(host, |_| true, centre_m, radius_m, &mut each);
    }

    /// The `count` of one kind that are nearest to a point in the axes of `host`, and not gone. On
    /// the ground they are ranked from under the point, and `range_m` is measured from there.
    pub fn nearest(
        &self,
        kind: Key,
        host: Host,
        point_m: &Vector3<f64>,
        range_m: f64,
        count: usize,
        taken: &Taken,
    ) -> Vec<Deposit> {
        let from_m = match self.terrain(host) {
            Some(it) => point_m.normalize() * (it.radius_m() + it.height_at(point_m)),
            None => *point_m,
        };
        let (mut radius_m, range_m) = match self.spreads_on(host).find(|it| it.key == kind) {
            Some(it) => (
                it.spacing_m,
                range_m.min(SEARCH_SPACINGS * it.spacing_m + it.kind.beyond.0),
            ),
            None => (range_m, range_m),
        };
        let away_m = |deposit: &Deposit| (deposit.foot_m - from_m).norm();
        let mut found = Vec::new();
        // The radius doubles, so it soon passes the range.
        loop {
            radius_m = radius_m.min(range_m);
            found.clear();
            self.matching(host, |it| it == kind, &from_m, radius_m, &mut |it| {
                found.extend((away_m(&it) <= radius_m && taken.left(&it) > 0).then_some(it));
            });
            if found.len() >= count || radius_m >= range_m {
                found.sort_by(|a, b| away_m(a).total_cmp(&away_m(b)));
                found.truncate(count);
                return found;
            }
            radius_m *= 2.0;
        }
    }

    /// Whatever could have a deposit that is near something on or round `body`.
    pub fn hosts(&self, body: CelestialId) -> impl Iterator<Item = Host> + use<> {
        let asteroids = (0..self.cosmos.drifters().len() as u16).map(Host::Asteroid);
        [Host::Ground(body)].into_iter().chain(asteroids)
    }

    fn terrain(&self, host: Host) -> Option<&Arc<Terrain>> {
        match host {
            Host::Ground(body) => self.cosmos.terrain(body),
            Host::Asteroid(_) => None,
        }
    }

    fn spreads_on(&self, host: Host) -> impl Iterator<Item = &Spread> {
        (self.spreads.iter()).filter(move |it| Host::Ground(it.body) == host)
    }

    fn matching(
        &self,
        host: Host,
        wanted: impl Fn(Key) -> bool,
        centre_m: &Vector3<f64>,
        radius_m: f64,
        each: &mut impl FnMut(Deposit),
    ) {
        let is_under = self.terrain(host).map(|it| shadow(it, centre_m, radius_m));
        let is_near = |deposit: &&Deposit| match &is_under {
            Some(is_under) => is_under(&deposit.foot_m.normalize()),
            None => (deposit.foot_m - centre_m).norm() <= radius_m,
        };
        let placed = (self.placed.iter()).filter(|it| it.id.host == host && wanted(it.id.kind));
        placed.filter(is_near).copied().for_each(&mut *each);
        for spread in self.spreads_on(host).filter(|it| wanted(it.key)) {
            spread.under(centre_m, radius_m, each);
        }
    }
}

impl fmt::Debug for Deposits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Deposits of seed {}", self.cosmos.seed())
    }
}
