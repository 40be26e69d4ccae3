//! Who in a view can be hurt, how much room they take, and which of them are enemies.

use farhold_world::content::Content;
use farhold_world::grid::Shape;
use farhold_world::sim::{
    AgentSeen, Camp, CrowdSeen, EntityId, Health, Look, Mooring, Party, Seen, ShipSeen, Side, View,
};
use nalgebra::Vector3;

use super::{Subject, Vessel};
use crate::units;

/// A pilot can lock an enemy within this distance.
pub const LOCK_M: f64 = 4_000.0;

/// The upright capsule that something with health fills.
#[derive(Clone, Copy)]
pub struct Bulk {
    pub centre_m: Vector3<f64>,
    pub up: Vector3<f64>,
    pub half_axis_m: f64,
    pub radius_m: f64,
    pub health: Health,
}

impl Bulk {
    fn of_thing(seen: &Seen, content: &Content) -> Option<Self> {
        let (lift_m, half_axis_m, radius_m, health) = match &seen.look {
            Look::Creature(it) => {
                let body = &content.creature(it.kind)?.body;
                (0.0, body.half_axis_m(), body.radius.0, it.health)
            }
            Look::Clutter(it) => {
                let half_m = content.clutter(it.kind)?.size.0 / 2.0;
                (0.0, (half_m.y - half_m.x).max(0.0), half_m.x, it.health)
            }
            Look::Character(it) if it.seat.is_none() => (0.9, 0.55, 0.35, it.health),
            _ => return None,
        };
        let up = seen.motion.rotation * Vector3::y();
        (health.now > 0.0).then(|| Self {
            centre_m: seen.motion.position_m + up * lift_m,
            up,
            half_axis_m,
            radius_m,
            health,
        })
    }

    fn of_agent(crowd: &CrowdSeen, agent: &AgentSeen, content: &Content) -> Option<Self> {
        let kind = content
            .agent_kind(agent.kind)
            .filter(|_| agent.health > 0.0)?;
        let mut health = Health::default();
        (health.now, health.full) = (agent.health * kind.health.0, kind.health.0);
        let own_m = agent.position_m + Vector3::y() * (kind.body.height.0 / 2.0);
        Some(Self {
            centre_m: crowd.place.position_m + crowd.place.rotation * own_m,
            up: crowd.place.rotation * Vector3::y(),
            half_axis_m: kind.body.half_axis_m(),
            radius_m: kind.body.radius.0,
            health,
        })
    }

    /// That of `whom`, while they have any health left.
    pub fn of(whom: Party, view: &View, content: &Content) -> Option<Self> {
        match agent(whom, view) {
            Some((crowd, agent)) => Self::of_agent(crowd, agent, content),
            None => Self::of_thing(view.get(whom.thing()?)?, content),
        }
    }

    /// Everyone who has any.
    pub fn all<'a>(
        view: &'a View,
        content: &'a Content,
    ) -> impl Iterator<Item = (Party, Self)> + 'a {
        let agents = view.crowds.iter().flat_map(move |crowd| {
            (crowd.agents.iter()).filter_map(move |it| {
                Some((Party::Agent(it.id), Self::of_agent(crowd, it, content)?))
            })
        });
        (view.things.iter())
            .filter_map(|it| Some((Party::Thing(it.id), Self::of_thing(it, content)?)))
            .chain(agents)
    }

    pub fn top_m(&self) -> Vector3<f64> {
        self.centre_m + self.up * (self.half_axis_m + self.radius_m)
    }
}

/// The one of a crowd that `whom` is, with that crowd.
pub fn agent(whom: Party, view: &View) -> Option<(&CrowdSeen, &AgentSeen)> {
    let Party::Agent(id) = whom else {
        return None;
    };
    let crowd = view.crowds.iter().find(|it| it.site == id.site())?;
    Some((crowd, crowd.get(id)?))
}

/// The living raiders within `range_m` of the subject, and any animal that is after it.
pub fn agents_within<'a>(
    subject: &'a Subject,
    range_m: f64,
) -> impl Iterator<Item = &'a AgentSeen> {
    subject.view.crowds.iter().flat_map(move |crowd| {
        let here_m = crowd.place.relate(&subject.motion()).position_m;
        crowd.agents.iter().filter(move |it| {
            (it.position_m - here_m).norm() < range_m
                && it.health > 0.0
                && (it.camp == Camp::Raiders || is_own(subject, it.target))
        })
    })
}

/// Whether `whom` is on the player's side.
pub fn is_friend(whom: Party, view: &View) -> bool {
    let seen = whom.thing().and_then(|id| view.get(id));
    seen.is_some_and(|it| matches!(it.look, Look::Character(_)))
        || agent(whom, view).is_some_and(|it| it.1.camp == Camp::Settlers)
}

/// Whether it is a hold with guns or a name, and not a ship or a ruin.
pub fn is_fort(seen: &Seen) -> bool {
    matches!(&seen.look, Look::Ship(it) if it.mooring == Mooring::Ground && (seen.name.is_some() || !it.guns.is_empty()))
}

pub fn is_foe(seen: &Seen) -> bool {
    match &seen.look {
        Look::Creature(creature) => creature.health.now > 0.0,
        Look::Ship(ship) => ship.side == Side::Hostile && (ship.hull.has_helm() || is_fort(seen)),
        _ => false,
    }
}

/// The middle of a thing, which for a ship is its centre of mass.
pub fn middle_m(seen: &Seen) -> Vector3<f64> {
    Vessel::of(seen)
        .map_or(seen.motion, |it| it.centre())
        .position_m
}

/// The enemies within `range_m` of the subject, each after its distance.
pub fn within<'a>(
    subject: &Subject<'a>,
    range_m: f64,
) -> impl Iterator<Item = (f64, &'a Seen)> + use<'a> {
    let (here_m, own) = (
        subject.motion().position_m,
        subject.ride().map(|it| it.seen.id),
    );
    let foes = (subject.view.things.iter()).filter(move |it| is_foe(it) && Some(it.id) != own);
    foes.map(move |seen| ((middle_m(seen) - here_m).norm(), seen))
        .filter(move |it| it.0 < range_m)
}

/// The same, with the nearest first.
pub fn nearest<'a>(subject: &Subject<'a>, range_m: f64) -> Vec<(f64, &'a Seen)> {
    let mut foes: Vec<(f64, &Seen)> = within(subject, range_m).collect();
    foes.sort_by(|a, b| a.0.total_cmp(&b.0));
    foes
}

/// Whether `party` is the subject, or the ship that it sits in.
pub fn is_own(subject: &Subject, party: Option<Party>) -> bool {
    let is_it =
        |id: EntityId| id == subject.seen.id || subject.vessel.is_some_and(|it| it.seen.id == id);
    party.and_then(Party::thing).is_some_and(is_it)
}

/// Whether `seen` is after the subject.
pub fn hunts(seen: &Seen, subject: &Subject) -> bool {
    match &seen.look {
        Look::Creature(creature) => is_own(subject, creature.target),
        Look::Ship(ship) => {
            is_own(subject, ship.target.map(Party::Thing))
                || ship.guns.iter().any(|it| is_own(subject, it.target))
        }
        _ => false,
    }
}

/// What to call `whom`, alone or at the start of a sentence.
pub fn title(whom: Party, view: &View, content: &Content) -> Option<String> {
    if let Some((_, agent)) = agent(whom, view) {
        return Some(content.agent_kind(agent.kind)?.title.clone());
    }
    let seen = view.get(whom.thing()?)?;
    Some(match &seen.look {
        Look::Creature(it) => content.creature(it.kind)?.title.clone(),
        Look::Clutter(it) => {
            let title = &content.clutter(it.kind)?.title;
            match it.explosive {
                true => format!("Explosive {}", title.to_lowercase()),
                false => title.clone(),
            }
        }
        _ if seen.name.is_none() && is_fort(seen) => "Tower".to_owned(),
        _ => units::title(seen.name.as_deref()?),
    })
}

pub fn has_turrets(ship: &ShipSeen) -> bool {
    (ship.guns.iter()).any(|gun| gun.block.kind.shape() == Shape::Turret)
}

/// Where `whom` is, alive or dead.
pub fn place_m(whom: Party, view: &View) -> Option<Vector3<f64>> {
    match whom {
        Party::Agent(id) => view.agent_motion(id).map(|it| it.position_m),
        _ => view.get(whom.thing()?).map(middle_m),
    }
}
