//! Marks where a raid is.

use farhold_world::sim::Camp;
use nalgebra::Point3;

use crate::hud::ink;
use crate::overlay::{Marker, Sheet};

/// Raiders who are nearer than this speak for themselves.
const PLAIN_M: f64 = 8.0;

/// Points at the raid's foremost, or at where it comes from while none of it can be seen.
pub fn marker(sheet: &Sheet) -> Option<Marker> {
    let view = sheet.subject.view;
    let outpost = view.minds.outpost.as_ref()?;
    let [hold_m, keep_m] =
        [outpost.raid?.target, outpost.keep].map(|id| Some(view.get(id)?.motion.position_m));
    let (hold_m, keep_m) = hold_m.zip(keep_m)?;
    let raiders = view.crowds.iter().flat_map(|crowd| {
        let (place, own) = (crowd.place.pose(), crowd.agents.iter());
        own.filter(|it| it.camp == Camp::Raiders && it.health > 0.0)
            .map(move |it| (place * Point3::from(it.position_m)).coords)
    });
    let foremost_m = raiders.min_by(|a, b| {
        (a - hold_m)
            .norm_squared()
            .total_cmp(&(b - hold_m).norm_squared())
    });
    let at_m = foremost_m.unwrap_or(keep_m) + sheet.subject.up() * 3.0;
    let title = foremost_m.map_or("The raid comes from here", |_| "Raid");
    Some(Marker::new(sheet, title, at_m, ink::ALARM)).filter(|it| it.away_m > PLAIN_M)
}
