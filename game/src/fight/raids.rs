//! What the player is told of the outpost and its raids.

use farhold_world::sim::{EntityId, Event, News, Structure};

use crate::sight::{Subject, Target};
use crate::units;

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
