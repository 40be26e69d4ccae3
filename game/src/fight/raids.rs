//! What the player is told of the outpost and its raids.

use farhold_world::sim::{Camp, EntityId, Event, News, Structure};
use nalgebra::Point3;

use crate::hud::{Marker, Sheet, ink};
use crate::play::{Subject, Target};
use crate::units;

/// Raiders who are nearer than this speak for themselves.
const PLAIN_M: f64 = 8.0;

fn hold(id: EntityId, subject: &Subject) -> String {
    match subject.view.get(id).and_then(|it| it.name.as_ref()) {
        Some(_) => Target::Thing(id).name(subject),
        None => "your hold".to_owned(),
    }
}

/// The news in `event`, if it is the outpost's.
pub fn news(event: &Event, subject: &Subject) -> Option<String> {
    let Event::Outpost(news) = *event else {
        return None;
    };
    Some(match news {
        News::Announced {
            raiders, target, ..
        } => {
            format!(
                "The outpost is sending {} against {}",
                units::count(raiders as usize, "raider"),
                hold(target, subject)
            )
        }
        News::Ended {
            number,
            repelled: true,
        } => format!("Raid {number} is beaten"),
        News::Ended { number, .. } => format!("Raid {number} has gone home"),
        News::Alarm(class) => {
            let place = match class {
                Structure::Keep => "its keep",
                Structure::Tower => "a tower",
                _ => "a pit head",
            };
            format!("The outpost's alarm is up: defenders are going to {place}")
        }
        News::Won => {
            "The outpost has fallen, and you have won. Play on as long as you like".to_owned()
        }
        _ => return None,
    })
}

/// How the raid that is on stands.
pub fn state(subject: &Subject) -> Option<String> {
    let raid = subject.view.minds.outpost.as_ref()?.raid?;
    let ([began, left], place) = (raid.raiders, hold(raid.target, subject));
    Some(match raid.arrives_s >= 1.0 {
        true => format!(
            "Raid {}: {left} raiders reach {place} in {}",
            raid.number,
            units::duration(raid.arrives_s)
        ),
        false => format!(
            "Raid {}: {left} of {began} raiders left at {place}",
            raid.number
        ),
    })
}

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
