//! Finding the ground under something, and putting back a character that has ended up below it.

use farhold_physics::character::{Scene, Settings, Stance, Walker};
use farhold_physics::rigid::{Motion, Obstacle};
use farhold_physics::space::{Frame, FrameKind};
use nalgebra::Vector3;

use super::ambient::When;
use super::{Solids, upright};
use crate::sim::world::Stage;
use crate::sim::{EntityId, World};

/// How far down the ground is looked for.
const PROBE_M: f64 = 50.0;
/// With its feet this far under the terrain, no part of a character touches it to be pushed out.
pub const BURIED_M: f64 = 2.0;

impl World {
    /// The floor under a character's feet or a body's centre, within 50 m, and the height above
    /// it. The floor is `None` for terrain. Down is that of the deck, for what is aboard a ship.
    pub fn ground_under(&self, id: EntityId) -> Option<(Option<EntityId>, f64)> {
        let (region, _) = self.regions.holding(id)?;
        let (solids, motion) = (Solids::of(region, &self.stage), region.motion_of(id)?);
        let around = solids.surroundings(&Walker::new(&motion), &region.frame, When::Now);
        let (at_m, up, mut scene) = (motion.position_m, around.up?, Scene::default());
        let site = self.stage.site_in(&region.frame);
        // The region holds only the ground that its members could touch soon.
        scene.gather_along(at_m + *up, at_m - *up * PROBE_M, 0.0, |scene| {
            solids.fill(scene);
            for fixture in self.ground.scenery().iter().map(|piece| &piece.fixture) {
                let place = site.carry(&fixture.place);
                scene.add_obstacle(&Obstacle {
                    id: fixture.id,
                    layer: fixture.layer,
                    shape: &fixture.shape,
                    start: place,
                    end: place,
                    body: None,
                });
            }
        });
        scene.ignore(id.0);
        let solid = scene.ground_below(&at_m, &up, PROBE_M);
        let solid = solid.map(|ground| (EntityId::of(ground.mover), ground.gap_m));
        let terrain = self.cosmos().terrain(region.frame.body());
        let far = terrain.map(|_| (None, self.altitude(&region.frame, &at_m)));
        let floors = solid.into_iter().chain(far);
        (floors.filter(|(_, height_m)| *height_m <= PROBE_M)).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// Stands a walker on top of the terrain if, upright about its waist, its feet would be over `least_m` under it.
/// It returns that depth. No sweep gets it there, but a spawn, a crashed seat or a sunken bed can, and it would
/// otherwise fall for ever.
pub fn unbury(walker: &mut Walker, least_m: f64, frame: &Frame, stage: &Stage) -> Option<f64> {
    let terrain =
        (stage.cosmos.terrain(frame.body())).filter(|_| frame.kind() == FrameKind::Surface)?;
    let (body, settings) = (&stage.system()[frame.body()], Settings::default());
    let legs_m = 0.5 * settings.height_m(Stance::Stand);
    let waist_m = walker.feet_m + walker.rotation * Vector3::y() * legs_m;
    let at_m = frame.origin().to_vector() + waist_m;
    let rise_m = terrain.height_at(&at_m) - body.altitude_at(&at_m);
    (rise_m + legs_m > least_m).then(|| {
        let feet = Motion {
            rotation: walker.rotation,
            ..Motion::at(waist_m + *body.up_at(&at_m) * (rise_m + settings.skin_m))
        };
        *walker = Walker::new(&upright(&feet, frame, stage.system()));
        rise_m + legs_m
    })
}
