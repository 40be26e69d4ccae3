//! What is under a weapon's crosshair, and the way to it from the eyes.

use farhold_world::sim::Party;
use nalgebra::{Point3, Vector3};

use crate::build::{Hit, Ray};
use crate::sight::foes::Bulk;
use crate::sight::{Clearance, Sight};

/// With nothing under the crosshair, shots cross its line this far off.
const USUAL_RANGE_M: f64 = 90.0;
/// Something is under the crosshair from this far outside it, so that a near miss is as near as it looks.
const SLACK_M: f64 = 0.15;
/// Any nearer, and the line from the eyes would go sideways.
const RANGE_MIN_M: f64 = 1.2;

pub struct Aim {
    /// In the axes of the eyes.
    pub way: Vector3<f64>,
    /// Whoever is under the crosshair, and how far their skin is from the eyes.
    pub whom: Option<(Party, f64)>,
}

impl Default for Aim {
    fn default() -> Self {
        Self {
            way: -Vector3::z(),
            whom: None,
        }
    }
}

impl Bulk {
    /// How far along `ray` it comes nearest, if it is met.
    fn meeting_m(&self, ray: &Ray) -> Option<f64> {
        let (to_m, lean) = (self.centre_m - ray.from_m, self.up.dot(&ray.along));
        let rise_m =
            (to_m.dot(&ray.along) * lean - to_m.dot(&self.up)) / (1.0 - lean * lean).max(1e-6);
        let point_m = to_m + self.up * rise_m.clamp(-self.half_axis_m, self.half_axis_m);
        let along_m = point_m.dot(&ray.along);
        let off_m = (point_m - ray.along * along_m).norm();
        (along_m > 0.0 && off_m < self.radius_m + SLACK_M).then_some(along_m)
    }
}

impl Aim {
    /// A camera over the shoulder sees from beside the eyes, so the two lines have to be made to cross
    /// on whatever is in the way: someone, the `block` that is looked at, or the ground.
    pub fn take(sight: &Sight, block: Option<Hit>, ground: &mut Clearance) -> Self {
        let subject = sight.subject;
        let Some(crew) = subject.on_foot else {
            return Self::default();
        };
        let ray = Ray::of(&sight.camera, subject);
        let own = Party::Thing(subject.seen.id);
        let others = Bulk::all(subject.view, sight.session.content()).filter(|it| it.0 != own);
        let met = others.filter_map(|(whom, bulk)| Some((bulk.meeting_m(&ray)?, whom, bulk)));
        let met = met.min_by(|a, b| a.0.total_cmp(&b.0));
        let met = met.filter(|it| block.is_none_or(|hit| it.0 - it.2.radius_m < hit.distance_m));
        let open_m =
            (met.map(|it| it.0).or(block.map(|hit| hit.distance_m))).unwrap_or(USUAL_RANGE_M);
        let ground_m = ground.ground_m(subject, &ray.from_m, &ray.along, open_m.min(USUAL_RANGE_M));
        let own_m = crew.walker.motion().pose().inv_mul(&crew.walker.eye());
        let eye_m = subject.seen.motion.pose() * own_m * Point3::origin();
        let mut way = (sight.camera)
            .inverse_transform_vector(&(ray.at(ground_m.unwrap_or(open_m)) - eye_m.coords));
        way.z = way.z.min(-RANGE_MIN_M);
        Self {
            // Rounded, so that an aim that has not changed sends nothing.
            way: way.normalize().map(|part| (part * 1e4).round() / 1e4),
            whom: (met.filter(|_| ground_m.is_none())).map(|(_, whom, bulk)| {
                (whom, (bulk.centre_m - eye_m.coords).norm() - bulk.radius_m)
            }),
        }
    }
}
