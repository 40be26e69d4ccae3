//! Taking a seat, and finding room to stand up from it.

use std::f64::consts::PI;

use farhold_physics::character::{Scene, Settings, Stance, Walker};
use farhold_physics::rigid::{Motion, Solid};
use nalgebra::{UnitQuaternion, UnitVector3, Vector3};

use super::Solids;
use super::ambient::When;
use super::support::unbury;
use crate::grid::Hull;
use crate::sim::EntityId;
use crate::sim::region::Region;
use crate::sim::world::Stage;

/// A ship can be boarded from this far outside the box that holds it.
const BOARDING_M: f64 = 3.0;
/// And only from this slow a pass.
const BOARDING_MPS: f64 = 15.0;
/// A seat this near is taken in place of the first free one.
const BESIDE_M: f64 = 2.5;
/// Getting up moves the feet at most this far, unless the seat's own housing is wider.
const EXIT_M: f64 = 2.0;
/// The spacing of the places that are tried.
const EXIT_STRIDE_M: f64 = 0.2;
/// The bearings that are tried, in sixteenths of a turn to the right. The left is the usual exit.
const BEARINGS: [i32; 16] = [-4, 4, 8, 0, -6, 6, -2, 2, -5, 5, -3, 3, -7, 7, -1, 1];

impl Region {
    /// The first free seat of a ship here.
    pub fn free_seat(&self, ship: EntityId) -> Result<usize, &'static str> {
        let (own, _) = self.ship(ship).ok_or("that is not a ship")?;
        let mut free = self.free_seats(ship, &own.hull);
        free.next().ok_or("it has no free seat")
    }

    fn free_seats(&self, ship: EntityId, hull: &Hull) -> impl Iterator<Item = usize> {
        let is_free = move |seat: &usize| {
            self.crew
                .iter()
                .all(|crew| crew.seat != Some((ship, *seat)))
        };
        (0..hull.seats.len()).filter(is_free)
    }

    /// Seats the character at `index` in `ship`, which is in this region. With no seat free, one who is
    /// asleep in it for want of their player is put out.
    pub fn board(&mut self, index: usize, ship: EntityId, stage: &Stage) -> Result<(), String> {
        if self.crew[index].seat.is_some() {
            return Err("already seated".to_owned());
        }
        let sleepers = (self.crew.iter().enumerate())
            .filter(|(_, crew)| crew.life.is_away() && crew.sits_in(ship))
            .filter_map(|(at, crew)| Some((crew.seat?.1, Some(at))));
        let (first, sleeper) = match self.free_seat(ship) {
            Ok(seat) => (seat, None),
            Err(why) => sleepers.min().ok_or(why)?,
        };
        let (own, body) = self.ship(ship).ok_or("that is not a ship")?;
        let feet = body.origin().relate(&self.crew[index].walker.motion());
        let (gap_m, speed_mps) = (
            body.shape().gap_to(&feet.position_m),
            feet.velocity_mps.norm(),
        );
        if gap_m > BOARDING_M {
            return Err(format!(
                "it is {gap_m:.1} m away, and must be within {BOARDING_M} m"
            ));
        }
        // A walker's own pace does not count, only the ship's as it passes.
        if speed_mps - self.crew[index].input.speed_mps.abs() > BOARDING_MPS {
            return Err(format!(
                "it is passing at {speed_mps:.0} m/s, and must be under {BOARDING_MPS} m/s"
            ));
        }
        let beside =
            |seat: &usize| (own.hull.seats[*seat].position_m - feet.position_m).norm() < BESIDE_M;
        let seat = self
            .free_seats(ship, &own.hull)
            .find(beside)
            .unwrap_or(first);
        if let Some(sleeper) = sleeper {
            self.evict(sleeper, stage);
        }
        self.crew[index].seat = Some((ship, seat));
        self.crew[index].record = Default::default();
        Ok(())
    }

    /// Stands the character at `index` near its seat, with the seat's velocity and facing.
    pub fn leave(&mut self, index: usize, stage: &Stage) -> Result<(), String> {
        let (id, seat) = self.crew[index].seat.ok_or("not seated")?;
        let (ship, body) = self.ship(id).ok_or("not seated")?;
        let (solids, seat) = (Solids::of(self, stage), &ship.hull.seats[seat]);
        let mut feet = self.crew[index].motion(self);
        let up = solids
            .surroundings(&Walker::new(&feet), &self.frame, When::Now)
            .up;
        let own_up = feet.rotation * Vector3::y_axis();
        if let Some(up) = up {
            let roll = UnitQuaternion::from_axis_angle(&(feet.rotation * Vector3::z_axis()), PI);
            let righting = UnitQuaternion::rotation_between_axis(&own_up, &up).unwrap_or(roll);
            feet.rotation = righting * feet.rotation;
        }
        let sitter_m = seat.position_m.lerp(&seat.eye_m, 0.6);
        let mut exit = Exit {
            scene: Scene::default(),
            settings: Settings::default(),
            ship: id,
            hull: body.origin(),
            housing: housing(&ship.hull, &sitter_m),
            sitter_m: body.origin().carry(&Motion::at(sitter_m)).position_m,
            feet,
            up: up.unwrap_or(own_up),
        };
        let around_m = exit.reach_m(exit.housing.1.norm()) + exit.settings.height_m(Stance::Stand);
        (exit.scene).gather_along(feet.position_m, feet.position_m, around_m, |scene| {
            solids.fill(scene)
        });
        feet.position_m = exit
            .find(up.is_some())
            .ok_or("there is no room to stand beside the seat")?;
        self.stand(index, &feet, stage);
        Ok(())
    }

    /// Frees the character at `index` from a seat that is no more, where it sat if need be.
    pub fn evict(&mut self, index: usize, stage: &Stage) {
        if self.leave(index, stage).is_err() {
            self.stand(index, &self.crew[index].motion(self), stage);
        }
    }

    /// The ship that is flown from `seat`.
    pub fn piloted(&self, seat: Option<(EntityId, usize)>) -> Option<EntityId> {
        let (id, seat) = seat?;
        self.ship(id)?.0.hull.seats[seat].pilot.then_some(id)
    }

    /// A pilot lets go of the sticks. The mode and the autopilot carry on.
    fn stand(&mut self, index: usize, feet: &Motion, stage: &Stage) {
        let flown = self.piloted(self.crew[index].seat);
        if let Some((ship, _)) = flown.and_then(|id| self.ship_mut(id)) {
            ship.controls = ship.controls.hands_off();
        }
        let crew = &mut self.crew[index];
        crew.put(feet);
        // A crash can drive a seat into the ground. Past the waist, the nearest way out of it is down.
        let waist_m = 0.5 * Settings::default().height_m(Stance::Stand);
        unbury(&mut crew.walker, waist_m, &self.frame, stage);
    }
}

/// The centre and size of the box that a seat is built into, which its sitter passes through: its
/// block or, in a hull that has none, the solid that the sitter is in.
fn housing(hull: &Hull, sitter_m: &Vector3<f64>) -> (Vector3<f64>, Vector3<f64>) {
    let blocks = hull.blueprint.iter().flat_map(|blueprint| {
        (blueprint.blocks().iter()).map(|block| block.cells.metres(blueprint.cell_m()))
    });
    let solids = hull.solids.iter().filter_map(|solid| match solid {
        Solid::Cuboid { centre_m, size_m } => Some((*centre_m, *size_m)),
        Solid::Convex(_) => None,
    });
    let found = blocks.chain(solids).find(|each| holds(each, sitter_m));
    found.unwrap_or((*sitter_m, Vector3::zeros()))
}

fn holds((centre_m, size_m): &(Vector3<f64>, Vector3<f64>), own_m: &Vector3<f64>) -> bool {
    ((own_m - centre_m).abs() - size_m * 0.5).max() < 1e-3
}

/// A search for somewhere to stand.
struct Exit {
    scene: Scene,
    settings: Settings,
    ship: EntityId,
    hull: Motion,
    housing: (Vector3<f64>, Vector3<f64>),
    /// The sitter's chest.
    sitter_m: Vector3<f64>,
    /// The seat, turned upright.
    feet: Motion,
    up: UnitVector3<f64>,
}

impl Exit {
    /// The nearest place with a floor under it if there is `weight`, or else the nearest with room.
    fn find(&self, weight: bool) -> Option<Vector3<f64>> {
        let on_floor = self
            .places(0.0)
            .filter(|_| weight)
            .filter_map(|(at_m, reach_m)| {
                let floor = self.scene.ground_below(&at_m, &self.up, reach_m)?;
                let level = floor.normal.dot(&self.up);
                // On a slope the round foot rests higher than the point under it.
                let lift_m = (self.settings.radius_m + self.settings.skin_m) / level
                    - self.settings.radius_m;
                (level > 0.7).then(|| (floor.point_m + *self.up * lift_m, reach_m))
            });
        let in_air = [0.0, 0.3, -0.5, 0.7, -1.0, 1.2, 1.7].into_iter();
        let mut places = on_floor.chain(in_air.flat_map(|rise_m| self.places(rise_m)));
        let found = places.find(|(at_m, reach_m)| {
            (at_m - self.feet.position_m).norm() <= *reach_m && self.is_open(at_m)
        });
        found.map(|(at_m, _)| at_m)
    }

    /// Places `rise_m` above the seat, a bearing at a time, each with how far that bearing may go.
    fn places(&self, rise_m: f64) -> impl Iterator<Item = (Vector3<f64>, f64)> {
        BEARINGS.into_iter().flat_map(move |bearing| {
            let (sine, cosine) = (f64::from(bearing) * PI / 8.0).sin_cos();
            let way = self.feet.rotation * Vector3::new(sine, 0.0, -cosine);
            let (centre_m, size_m) = self.housing;
            let own = self.hull.relate(&Motion::at(self.feet.position_m));
            let (from_m, own_way) = (own.position_m - centre_m, own.rotation * way);
            let to_sides_m = Vector3::from_fn(|axis, _| {
                (0.5 * size_m[axis] - from_m[axis] * own_way[axis].signum()) / own_way[axis].abs()
            });
            let inside_m = to_sides_m.min().max(0.0);
            let reach_m = self.reach_m(inside_m);
            // Only the last stretch is tried, so that a huge housing costs no more than a small one.
            (2..=(EXIT_M / EXIT_STRIDE_M) as u32).map(move |strides| {
                let out_m = reach_m - EXIT_M + f64::from(strides) * EXIT_STRIDE_M;
                (
                    self.feet.position_m + way * out_m + *self.up * rise_m,
                    reach_m + 1e-9,
                )
            })
        })
    }

    /// How far the feet may move when the housing ends `inside_m` from them.
    fn reach_m(&self, inside_m: f64) -> f64 {
        EXIT_M.max(inside_m + 2.0 * self.settings.radius_m)
    }

    /// Whether one can stand at `at_m`, with nothing but the housing between there and the seat.
    fn is_open(&self, at_m: &Vector3<f64>) -> bool {
        let (settings, spare_m) = (&self.settings, 0.75 * self.settings.skin_m);
        let height_m = settings.height_m(Stance::Stand);
        let fits = self.scene.fits(
            &(at_m - *self.up * spare_m),
            &self.up,
            height_m + 2.0 * spare_m,
            settings.radius_m + spare_m,
        );
        // The sitter's own height is looked from, as far as the body that stands there spans it.
        let level_m = self.up.dot(&(self.sitter_m - at_m));
        let chest_m =
            at_m + *self.up * level_m.clamp(settings.radius_m, height_m - settings.radius_m);
        fits && self.scene.ray(&chest_m, &self.sitter_m).is_none_or(|hit| {
            let own_m = self.hull.relate(&Motion::at(hit.point_m)).position_m;
            hit.mover == self.ship.0 && holds(&self.housing, &own_m)
        })
    }
}
