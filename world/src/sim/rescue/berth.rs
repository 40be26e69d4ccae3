//! Finding a clear place for something the size of a box: on the ground, or in free fall.

use std::f64::consts::TAU;

use farhold_physics::rigid::{Motion, Shape};
use farhold_physics::space::{Frame, FrameKind};
use nalgebra::{UnitQuaternion, Vector3};

use crate::sim::{EntityId, World};

/// The steepest slope and the deepest hollow that will do, and the rings of places that are tried
/// for them. Good ground near by comes first, and then worse and further.
const STANDARDS: [(f64, f64, u32); 2] = [(0.2, 0.35, 10), (0.6, 1.5, 30)];
const RING_PLACES_MAX: u32 = 18;
const STRIDE_MIN_M: f64 = 2.0;
/// The ground is sounded at so many points to each side of the middle.
const SOUNDINGS: i32 = 2;
/// Scenery is looked for from this far above the start to this far below.
const CEILING_M: f64 = 10.0;
const DEPTH_M: f64 = 200.0;
/// A ball that is lowered by its distance from everything meets a floor in a step or two.
const LOWERINGS_MAX: usize = 32;
/// The gap that is left to the ground, and to everything else.
const SKIN_M: f64 = 0.03;
const SPARE_M: f64 = 0.5;
/// A boulder or an outcrop reaches about this far from its foot.
const CLUTTER_M: f64 = 1.5;
/// A character is within this of its feet.
const PERSON_M: f64 = 1.0;

/// What a place is wanted for.
pub struct Wanted<'a> {
    pub frame: Frame,
    /// Where the search starts. The box faces as this does and, in free fall, moves as it does.
    pub near: Motion,
    /// Its width, height and length.
    pub size_m: Vector3<f64>,
    /// What is not in its way.
    pub own: &'a [EntityId],
    /// Whether the bed of the sea will do.
    pub wet: bool,
}

/// A search, with everything that could be in the way. A character has no shape.
struct Search<'a> {
    world: &'a World,
    wanted: &'a Wanted<'a>,
    radius_m: f64,
    things: Vec<(Motion, Option<&'a Shape>)>,
    scenery: Vec<(Motion, &'a Shape)>,
}

impl World {
    /// The motion of the middle of the box's underside, at the nearest place that will do.
    pub(super) fn berth(&self, wanted: &Wanted) -> Option<Motion> {
        let search = Search::new(self, wanted);
        if wanted.frame.kind() == FrameKind::Orbit {
            let mut places = search.places(wanted.near, STANDARDS[1].2);
            return places.find(|place| search.is_clear(place));
        }
        let up = (wanted.frame.field(self.stage.system())).up_at(&wanted.near.position_m);
        let level = Motion {
            rotation: facing(&wanted.near.rotation, &up),
            ..Motion::at(wanted.near.position_m)
        };
        STANDARDS.into_iter().find_map(|(slope, hollow_m, rings)| {
            let mut places = search.places(level, rings);
            places.find_map(|place| search.set_down(&place, slope, hollow_m))
        })
    }
}

/// The turn whose +Y is `up`, and which otherwise faces as `turn` does.
fn facing(turn: &UnitQuaternion<f64>, up: &Vector3<f64>) -> UnitQuaternion<f64> {
    let ways = [Vector3::z(), Vector3::y()].map(|way| turn * way);
    let back = ways[usize::from(ways[0].dot(up).abs() > 0.9)];
    UnitQuaternion::face_towards(&(back - up * up.dot(&back)), up)
}

impl<'a> Search<'a> {
    fn new(world: &'a World, wanted: &'a Wanted<'a>) -> Self {
        let (stage, radius_m) = (&world.stage, 0.5 * wanted.size_m.norm() + SPARE_M);
        let mut search = Self {
            world,
            wanted,
            radius_m,
            things: Vec::new(),
            scenery: Vec::new(),
        };
        let others = world.regions.all().flat_map(|region| region.ids());
        let place = |id: EntityId| {
            let (frame, motion) = world.locate(id)?;
            let body = world.body(id);
            let centre_m = body.and_then(|it| it.mass()).map(|mass| mass.centre_m);
            let origin = motion.carry(&Motion::at(-centre_m.unwrap_or_default()));
            let origin = stage.within(&frame, &wanted.frame).carry(&origin);
            (frame.body() == wanted.frame.body()).then_some((origin, body.map(|it| it.shape())))
        };
        let others = others.filter(|id| !wanted.own.contains(id));
        search.things = others.filter_map(place).collect();
        let site = stage.site_in(&wanted.frame);
        let reach_m = f64::from(STANDARDS[1].2) * search.stride_m() + radius_m + DEPTH_M;
        let fixtures = world.ground.scenery().iter().map(|piece| &piece.fixture);
        search.scenery = (fixtures.map(|it| (site.carry(&it.place), &it.shape)))
            .filter(|(at, shape)| shape.gap_to(&at.relate(&wanted.near).position_m) < reach_m)
            .collect();
        search
    }

    fn stride_m(&self) -> f64 {
        (0.5 * self.radius_m).max(STRIDE_MIN_M)
    }

    /// `start`, and then places on ever wider rings round it.
    fn places(&self, start: Motion, rings: u32) -> impl Iterator<Item = Motion> {
        let stride_m = self.stride_m();
        (0..=rings).flat_map(move |ring| {
            let count = (6 * ring).clamp(1, RING_PLACES_MAX);
            (0..count).map(move |at| {
                let (sine, cosine) = (TAU * f64::from(at) / f64::from(count)).sin_cos();
                let out_m = Vector3::new(sine, 0.0, -cosine) * (stride_m * f64::from(ring));
                start.carry(&Motion::at(out_m))
            })
        })
    }

    /// Whether the box, standing on `base`, is clear of every body and character.
    fn is_clear(&self, base: &Motion) -> bool {
        let middle = base.carry(&Motion::at(Vector3::y() * (0.5 * self.wanted.size_m.y)));
        self.things.iter().all(|(origin, shape)| {
            let own_m = origin.relate(&middle).position_m;
            shape.map_or(own_m.norm() - PERSON_M, |it| it.gap_to(&own_m)) > self.radius_m
        })
    }

    /// The box set on the ground under or over `place`, and tilted with it, if that will do.
    fn set_down(&self, place: &Motion, slope_max: f64, hollow_m: f64) -> Option<Motion> {
        let pitch_m = self.wanted.size_m.xz() / f64::from(2 * SOUNDINGS);
        let mut points_m: Vec<Vector3<f64>> = Vec::new();
        for [x, z] in
            (-SOUNDINGS..=SOUNDINGS).flat_map(|x| (-SOUNDINGS..=SOUNDINGS).map(move |z| [x, z]))
        {
            let mut own_m = Vector3::new(f64::from(x) * pitch_m.x, 0.0, f64::from(z) * pitch_m.y);
            own_m.y = self.floor_m(&place.carry(&Motion::at(own_m)), 0.5 * pitch_m.norm())?;
            points_m.push(own_m);
        }
        // The plane of least squares, whose two slopes are independent on a square grid.
        let rise = |axis: usize| {
            let sum = |other: usize| points_m.iter().map(|it| it[axis] * it[other]).sum::<f64>();
            sum(1) / sum(axis)
        };
        let normal = Vector3::new(-rise(0), 1.0, -rise(2));
        let heights_m = points_m.iter().map(|point_m| point_m.dot(&normal));
        let top_m = heights_m.clone().fold(f64::NEG_INFINITY, f64::max);
        if normal.xz().norm() > slope_max || heights_m.clone().any(|it| top_m - it > hollow_m) {
            return None;
        }
        let base = place.carry(&Motion {
            rotation: UnitQuaternion::rotation_between(&Vector3::y(), &normal).unwrap_or_default(),
            ..Motion::at(Vector3::y() * (top_m + SKIN_M))
        });
        (self.is_clear(&base) && !self.is_cluttered(&base)).then_some(base)
    }

    /// Whether a tree, a boulder or an outcrop stands there.
    fn is_cluttered(&self, base: &Motion) -> bool {
        let (stage, frame) = (&self.world.stage, &self.wanted.frame);
        let at_m = frame.origin().to_vector() + base.position_m;
        stage.is_cluttered(frame.body(), &at_m, self.radius_m + CLUTTER_M)
    }

    /// The height over `place` of the highest floor there, if there is one and it is dry enough.
    /// Scenery is felt with a ball of `radius_m`, so that no mast slips between two soundings.
    fn floor_m(&self, place: &Motion, radius_m: f64) -> Option<f64> {
        let (world, frame) = (self.world, &self.wanted.frame);
        let land_m = world.cosmos().terrain(frame.body()).and_then(|terrain| {
            let at_m = frame.origin().to_vector() + place.position_m;
            let height_m = terrain.height_at(&at_m);
            let is_dry = terrain.sea_level_m().is_none_or(|sea_m| height_m >= sea_m);
            let altitude_m = world.stage.system()[frame.body()].altitude_at(&at_m);
            (is_dry || self.wanted.wet).then_some(height_m - altitude_m)
        });
        let mut ball_m = CEILING_M + radius_m;
        for _ in 0..LOWERINGS_MAX {
            let ball = place.carry(&Motion::at(Vector3::y() * ball_m));
            let gaps_m = (self.scenery.iter())
                .map(|(origin, shape)| shape.distance_m(&origin.relate(&ball).position_m));
            let gap_m = gaps_m.fold(f64::INFINITY, f64::min) - radius_m;
            if gap_m < 0.1 * SKIN_M {
                return Some((ball_m - radius_m).max(land_m.unwrap_or(f64::NEG_INFINITY)));
            }
            ball_m -= gap_m;
            if ball_m < -DEPTH_M {
                break;
            }
        }
        land_m
    }
}
