//! An episode that is a whole game on a server. Its players act at random, come and go on a rough line,
//! and now and then the server starts again from a save.

mod camp;
mod monkey;

use std::collections::BTreeMap;

use farhold_net::{Client, Joining, Keys, Link, Roster, Server, Ticket, Weather};
use farhold_physics::{TICK_HZ, TICK_S};
use farhold_world::content::Inventory;
use farhold_world::input::InputError;
use farhold_world::save::{Container, Fault, Kind};
use farhold_world::scenario::Run;
use farhold_world::sim::{EntityId, Event, Intent, Job, News, Session, Topic, World};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{Ending, guarded};
pub use camp::text as opening;
use monkey::Monkey;

/// The chances, on each tick, that a guest leaves, that one who has left sets out again, and that the
/// server restarts.
const LEAVING: f64 = 1.0 / 900.0;
const RETURNING: f64 = 1.0 / 600.0;
const RESTARTING: f64 = 1.0 / 1_500.0;
/// Deeper than anyone can reach to build a hold.
const LOST_M: f64 = 100.0;

/// How often each kind of thing has happened, which shows what a soak has covered.
pub type Deeds = BTreeMap<&'static str, u64>;

enum Line {
    Away,
    Joining(Box<Joining>),
    Playing(Box<Client>),
}

struct Guest {
    name: &'static str,
    /// Its character, once it has one.
    who: Option<EntityId>,
    line: Line,
    monkey: Monkey,
}

struct Game {
    dice: Pcg64,
    run: Run,
    link: Link,
    server: Server,
    host: (EntityId, Monkey),
    guests: Vec<Guest>,
    deeds: Deeds,
}

/// Plays the game of `seed` for `ticks`, or to its first failure.
pub fn play(seed: u64, ticks: u64) -> Result<Ending, InputError> {
    farhold_world::sim::wait_for_workers();
    let run = Run::new(&camp::scenario(seed)?)?;
    let mut ending = Ending::default();
    let played = guarded(|| {
        let mut game = Game::new(run, seed)?;
        while ending.steps < ticks {
            ending.steps += 1;
            game.tick()?;
        }
        ending.deeds = game.deeds;
        Ok(())
    });
    let at_tick = |cause: String| format!("on tick {}, {cause}", ending.steps);
    ending.cause = played.flatten().err().map(at_tick);
    Ok(ending)
}

fn keys(name: &str) -> Keys {
    Keys::Given(name.to_owned())
}

fn serve(run: &Run, roster: Roster, dice: &mut Pcg64) -> Result<(Link, Server), String> {
    let weather = [Weather::default(), Weather::ROUGH][dice.random_range(0..2)];
    let link = Link::new(weather, dice.random());
    let mut server = Server::over(&link, run, roster);
    server.host(run, camp::PLAYERS[0], &keys(camp::PLAYERS[0]))?;
    Ok((link, server))
}

/// What is in a pack and its queue. Why that is stalled is not saved, since the next tick works it out.
fn holdings(world: &World, who: EntityId) -> Option<(&Inventory, &[Job])> {
    world.pack(who).map(|it| (it.goods(), it.queue()))
}

/// Once a second, fails if something is on its way to the planet's centre.
fn check_ground(world: &World) -> Result<(), String> {
    let is_lost = |id: &EntityId| world.sample(*id).is_some_and(|it| it.altitude_m < -LOST_M);
    let is_due = world.ticks().is_multiple_of(TICK_HZ.into());
    match is_due.then(|| world.entities().find(is_lost)).flatten() {
        Some(id) => Err(format!("{id:?} has fallen through the ground")),
        None => Ok(()),
    }
}

fn deed(event: &Event) -> Option<&'static str> {
    Some(match event {
        Event::Founded { .. } | Event::Refitted { .. } => "refits",
        Event::Destroyed { .. } => "blocks destroyed",
        Event::Gained { .. } => "gains of items",
        Event::Died { .. } => "deaths",
        Event::Combat(it) if matches!(it.topic, Topic::Fired { .. }) => "shots",
        Event::Combat(it) if it.topic == Topic::Killed => "kills",
        Event::Outpost(News::Announced { .. }) => "raids",
        _ => return None,
    })
}

impl Game {
    fn new(run: Run, seed: u64) -> Result<Self, String> {
        let mut dice = Pcg64::seed_from_u64(!seed);
        let known = camp::PLAYERS.map(|name| Some((run.find(name)?, name.to_owned())));
        let (link, server) = serve(
            &run,
            Roster::awaiting(known.into_iter().flatten()),
            &mut dice,
        )?;
        let names = camp::PLAYERS[1..].iter().chain(&["stranger"]);
        let guests = names.map(|&name| Guest {
            name,
            who: run.find(name),
            line: Line::Away,
            monkey: Monkey::new(dice.random()),
        });
        Ok(Self {
            guests: guests.collect(),
            host: (run.player().ok_or("there is no player")?, Monkey::new(seed)),
            deeds: Deeds::new(),
            dice,
            run,
            link,
            server,
        })
    }

    fn tick(&mut self) -> Result<(), String> {
        let (who, monkey) = (self.host.0, &mut self.host.1);
        let own = monkey
            .order(&self.run, who)?
            .map(|order| Intent { who, order });
        self.server.tick(&mut self.run, own.as_slice());
        if let Some(fault) = self.run.notices().iter().find(|it| it.fault) {
            return Err(fault.to_string());
        }
        check_ground(self.run.world())?;
        for name in self.run.events().iter().filter_map(deed) {
            *self.deeds.entry(name).or_default() += 1;
        }
        for guest in &mut self.guests {
            let has_joined = guest.tick(&self.link, &self.run, &mut self.dice);
            let has_joined = has_joined.map_err(|why| format!("{}: {why}", guest.name))?;
            *self.deeds.entry("joins").or_default() += u64::from(has_joined);
        }
        match self.dice.random_bool(RESTARTING) {
            true => self.restart(),
            false => Ok(()),
        }
    }

    /// Goes on from a save, as this build would or as a later one would.
    fn restart(&mut self) -> Result<(), String> {
        let is_exact = self.dice.random_bool(0.5);
        let (run, roster) = self
            .reload(is_exact)
            .map_err(|it| format!("the save {it}"))?;
        let (before, after) = (self.run.world(), run.world());
        let people = self.guests.iter().filter_map(|it| it.who);
        if is_exact && before.state_hash() != after.state_hash() {
            return Err("a loaded save differs from the game that was saved".to_owned());
        } else if !before.is_building()
            && !people
                .clone()
                .all(|it| holdings(before, it) == holdings(after, it))
        {
            return Err("a pack has changed in a save".to_owned());
        } else if !before.is_building() && !before.entities().eq(after.entities()) {
            return Err("a save has lost something".to_owned());
        }
        (self.link, self.server) = serve(&run, roster, &mut self.dice)?;
        self.run = run;
        self.guests.iter_mut().for_each(|it| it.line = Line::Away);
        *self.deeds.entry("loads").or_default() += 1;
        Ok(())
    }

    fn reload(&self, is_exact: bool) -> Result<(Run, Roster), Fault> {
        let mut save = self.run.snapshot().pack()?;
        self.server.roster().put_on(&mut save);
        let save = Container::decode(Kind::Save, &save.encode()?)?;
        let load = if is_exact { Run::load } else { Run::rebuild };
        Ok((load(&save)?, Roster::of(&save)?))
    }
}

impl Guest {
    /// Plays one frame, and says whether it has just got in.
    fn tick(&mut self, link: &Link, run: &Run, dice: &mut Pcg64) -> Result<bool, String> {
        match &mut self.line {
            // The server holds a line that has gone silent for a while, and refuses another meanwhile.
            Line::Away if dice.random_bool(RETURNING) => {
                let (ticket, content) = (Ticket::new(self.name, keys(self.name)), run.content());
                self.line = Line::Joining(Joining::over(link, ticket, content.clone()).into());
            }
            Line::Away => {}
            Line::Joining(joining) => match joining.poll(TICK_S) {
                Ok(Some(client)) => {
                    let who = client.mirror().who();
                    self.line = Line::Playing(client.into());
                    let is_own = *self.who.get_or_insert(who) == who;
                    return (is_own.then_some(true))
                        .ok_or("was given another character".to_owned());
                }
                Ok(None) => {}
                Err(ending) if ending.why.contains("already playing") => self.line = Line::Away,
                Err(ending) => return Err(format!("could not join: {ending}")),
            },
            Line::Playing(_) if dice.random_bool(LEAVING) => self.line = Line::Away,
            Line::Playing(client) => {
                for _ in 0..client
                    .poll(TICK_S)
                    .map_err(|it| format!("was dropped: {it}"))?
                {
                    let who = client.mirror().who();
                    let order = self.monkey.order(client.mirror(), who)?;
                    client.advance(order.map(|order| Intent { who, order }).as_slice());
                }
                client.flush();
            }
        }
        Ok(false)
    }
}
