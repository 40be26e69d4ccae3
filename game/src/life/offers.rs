//! The rescues that the player could call for, in words.

use farhold_world::content::Content;
use farhold_world::sim::{EntityId, Quote, Rescue, Session};

use crate::input::Action;
use crate::sight::{Subject, Target, Vessel};
use crate::units;

/// No ship further off than this is asked whether it could be righted.
const NEAR_M: f64 = 20.0;
/// A ship that is nearer than this would be called back to where it is.
const BESIDE_M: f64 = 10.0;

/// One line of the list.
pub struct Offer {
    pub rescue: Rescue,
    pub title: String,
    pub terms: String,
}

/// The nearest ship that could be righted.
pub fn flipped(subject: &Subject, session: &dyn Session) -> Option<EntityId> {
    let near = nearest_first(subject)
        .into_iter()
        .take_while(|it| it.0 < NEAR_M);
    near.map(|(_, id)| id)
        .find(|id| session.quote(subject.seen.id, Rescue::Right(*id)).is_ok())
}

/// Each ship that is not mere wreckage, with the distance to it.
fn nearest_first(subject: &Subject) -> Vec<(f64, EntityId)> {
    let gap = |it: Vessel| (it.gap_m(&subject.seen.motion.position_m), it.seen.id);
    let mut ships: Vec<_> = subject
        .ships()
        .filter(|it| it.ship.hull.has_helm() || it.seen.name.is_some())
        .map(gap)
        .collect();
    ships.sort_by(|a, b| a.0.total_cmp(&b.0));
    ships
}

/// As many as there are keys for. Of too many ships the nearest are left out, as they can be walked to.
pub fn all(subject: &Subject, session: &dyn Session, flipped: Option<EntityId>) -> Vec<Offer> {
    let name = |id: EntityId| Target::Thing(id).name(subject);
    let offer = |(rescue, away_m): (Rescue, f64)| {
        let quote = session.quote(subject.seen.id, rescue).ok()?;
        let title = match (rescue, quote.ship) {
            (Rescue::Right(id), _) => format!("Right {}", name(id)),
            (Rescue::Recall(id), _) => {
                format!("Call back {}, {} away", name(id), units::distance(away_m))
            }
            (_, Some(id)) => format!("Go home with {}", name(id)),
            (_, None) => "Go home".to_owned(),
        };
        let terms = terms(&quote, session.content());
        Some(Offer {
            rescue,
            title,
            terms,
        })
    };
    let first = flipped.map(Rescue::Right).into_iter().chain([Rescue::Home]);
    let ships = nearest_first(subject).into_iter().rev();
    let ships = ships.filter(|(away_m, _)| *away_m > BESIDE_M);
    let rescues = first
        .map(|it| (it, 0.0))
        .chain(ships.map(|(m, id)| (Rescue::Recall(id), m)));
    rescues
        .filter_map(offer)
        .take(Action::SLOTS.len())
        .collect()
}

fn terms(quote: &Quote, content: &Content) -> String {
    let (pays, lacks) = (
        units::goods(content, &quote.pays),
        units::goods(content, &quote.lacks),
    );
    let wait = units::duration(quote.wait_s);
    let price = match (quote.pays.is_empty(), quote.lacks.is_empty()) {
        (true, true) if quote.wait_s == 0.0 => "Free".to_owned(),
        (true, true) => format!("Free, in {wait}"),
        (false, true) => format!("Costs {pays}, in {wait}"),
        (true, false) => format!("A wait of {wait}, for want of {lacks}"),
        (false, false) => format!("Costs {pays} and a wait of {wait}, for want of {lacks}"),
    };
    price
        + if quote.leaves_cargo {
            ". Cargo stays behind"
        } else {
            ""
        }
}
