//! The checking of `[[at]]` orders against whom they are given to.

use std::sync::Arc;

use farhold_physics::flight;
use farhold_physics::rigid::Motion;

use super::file::{At, Audience, ModeName};
use super::names::{Names, Role};
use super::values::Mark;
use super::{Table, clock, outfit};
use crate::cosmos::Cosmos;
use crate::grid::Edit;
use crate::input::{InputError, unknown_name};
use crate::sim::WARP_MAX;

/// The autopilot's orders that are not places.
const AUTOPILOT: [(&str, Option<flight::Order>); 4] = [
    ("off", None),
    ("land", Some(flight::Order::Land)),
    ("circularise", Some(flight::Order::Circularise)),
    ("rendezvous", Some(flight::Order::Rendezvous)),
];

/// An order whose names are known and whose keys fit its subject.
pub struct Cue {
    /// The last tick that does not show it.
    pub tick: u64,
    pub at: At,
    pub mode: Option<ModeName>,
    /// What its `remove` and `place` do.
    pub edit: Option<Arc<Edit>>,
}

impl Cue {
    pub fn read(at: At, table: &Table, names: &Names, end_s: f64) -> Result<Self, InputError> {
        let tick = clock::reached(table.time_within("time", at.time.0, end_s)?);
        let role = names.thing(table, "who", &at.who)?;
        check_audience(&at, role, table)?;
        check_names(&at, table, names)?;
        super::gathering::check(&at, table, names.content)?;
        super::fighting::check(&at, table, names.content)?;
        outfit::check_order(&at, table, names.content)?;
        let thrusters = [
            ("lose_thruster", at.lose_thruster),
            ("restore_thruster", at.restore_thruster),
        ];
        for (key, index) in thrusters {
            if let (Some(index), Role::Ship { thrusters, .. }) = (index, role)
                && index.0 >= thrusters as u64
            {
                let (index, who) = (index.0, &at.who);
                let cause = format!("is {index}, but `{who}` has {thrusters}, counted from 0");
                return Err(table.refuse(key, cause));
            }
        }
        if let Some(warp) = at.warp {
            table.within("warp", warp.0 as f64, 1.0..=f64::from(WARP_MAX))?;
        }
        let mode = table.mode(at.assist, at.mode)?;
        let edit = edit(&at, table, names)?;
        Ok(Self {
            tick,
            at,
            mode,
            edit,
        })
    }

    /// The things that must be in the world for it to be given.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let at = &self.at;
        let marks = [&at.face, &at.walk_to, &at.shoot_at].into_iter().flatten();
        let marks = marks.filter_map(|mark| match mark {
            Mark::Name(name) => Some(name),
            Mark::Point(_) => None,
        });
        let others = [
            &at.board, &at.target, &at.on, &at.revive, &at.right, &at.recall,
        ];
        let others = others.into_iter().flatten();
        [&at.who].into_iter().chain(others).chain(marks)
    }
}

fn edit(at: &At, table: &Table, names: &Names) -> Result<Option<Arc<Edit>>, InputError> {
    let cell_of = |key: &str, name: &str| match names.thing(table, key, name)? {
        Role::Ship {
            cell_m: Some(cell_m),
            ..
        } => Ok(cell_m),
        _ => Err(table.refuse(key, format!("`{name}` is no ship of blocks from this file"))),
    };
    if let Some(name) = &at.found {
        cell_of("found", name)?;
    }
    let edits = at.place.is_some() || at.remove.is_some();
    let needs_ship = edits
        || at.repair.is_some()
        || at.moor.is_some()
        || at.operate.is_some()
        || at.holder.is_some();
    let cell_m = match (&at.on, needs_ship) {
        (Some(name), true) => cell_of("on", name)?,
        (None, false) => return Ok(None),
        (None, true) => return Err(table.refuse("", "needs an `on`, to name the ship")),
        (Some(_), false) => {
            return Err(table.refuse(
                "on",
                "needs a `place`, `remove`, `repair`, `moor`, `operate` or `holder`",
            ));
        }
    };
    let place = at
        .place
        .as_ref()
        .map_or(Ok(Vec::new()), |it| it.blocks(cell_m));
    let place = place.map_err(|(key, cause)| table.refuse(&format!("place.{key}"), cause))?;
    let remove = at.remove.iter().map(|cell| cell.0).collect();
    Ok(edits.then(|| Arc::new(Edit { remove, place })))
}

/// What `mark` asks of an autopilot.
pub fn autopilot(mark: &Mark, cosmos: &Cosmos) -> Option<flight::Order> {
    match mark {
        Mark::Name(name) => match AUTOPILOT.iter().find(|(word, _)| word == name) {
            Some(&(_, order)) => order,
            None => cosmos.find(name).map(|body| flight::Order::Visit { body }),
        },
        Mark::Point(point_m) => {
            let (body, site) = cosmos.site();
            let position_m = site.carry(&Motion::at(*point_m)).position_m;
            Some(flight::Order::Marker { body, position_m })
        }
    }
}

fn check_audience(at: &At, role: Role, table: &Table) -> Result<(), InputError> {
    if at.keys().next().is_none() {
        return Err(table.refuse("", "gives no order, such as `walk` or `fly`"));
    }
    for (key, audience) in at.keys() {
        let meant = match (audience, role) {
            (Audience::Anyone, _)
            | (Audience::Character, Role::Character)
            | (Audience::Ship, Role::Ship { .. })
            | (Audience::Lift, Role::Lift) => continue,
            (Audience::Character, _) => "a character",
            (Audience::Ship, _) => "a ship",
            (Audience::Lift, _) => "a box or ball with no mass",
        };
        let cause = format!("is an order for {meant}, and `{}` is {role}", at.who);
        return Err(table.refuse(key, cause));
    }
    Ok(())
}

fn check_names(at: &At, table: &Table, names: &Names) -> Result<(), InputError> {
    for (key, ship) in [
        ("board", &at.board),
        ("right", &at.right),
        ("recall", &at.recall),
    ] {
        if let Some(ship) = ship {
            names.ship(table, key, ship)?;
        }
    }
    for (key, thing) in [("target", &at.target), ("revive", &at.revive)] {
        if let Some(thing) = thing {
            names.thing(table, key, thing)?;
        }
    }
    if let Some(name) = at.lock.as_ref().filter(|it| *it != super::fighting::NONE) {
        names.thing(table, "lock", name)?;
    }
    for (key, mark) in [
        ("face", &at.face),
        ("walk_to", &at.walk_to),
        ("shoot_at", &at.shoot_at),
    ] {
        if let Some(Mark::Name(name)) = mark {
            names.thing(table, key, name)?;
        }
    }
    if let Some(Mark::Name(name)) = &at.autopilot {
        let has_ground = |body: &&str| {
            names
                .cosmos
                .find(body)
                .and_then(|id| names.cosmos.terrain(id))
                .is_some()
        };
        let words = AUTOPILOT.iter().map(|(word, _)| *word);
        let known: Vec<&str> = words
            .chain(names.cosmos.names().filter(has_ground))
            .collect();
        if !known.contains(&name.as_str()) {
            return Err(table.refuse("autopilot", unknown_name("order or body", name, known)));
        }
    }
    Ok(())
}
