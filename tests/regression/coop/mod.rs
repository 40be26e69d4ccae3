//! Co-op, played by real servers and clients over the link within the process.

mod decoder;
mod door;
mod prediction;
mod together;

use farhold_net::{Client, Ending, Joining, Keys, Link, Roster, Server, Ticket, Weather};
use farhold_physics::TICK_S;
use farhold_physics::character::Input;
use farhold_world::content::Content;
use farhold_world::input::Source;
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::{EntityId, Event, Intent, Order, Session, View, World};
use nalgebra::Vector3;

const ROUGH: Weather = Weather::ROUGH;
const STEADY: Weather = Weather {
    delay_s: 0.1,
    jitter_s: 0.0,
    loss: 0.0,
};

const FLOOR: &str = "[[box]]\ncentre = [0, -0.5, 0]\nsize = [400, 1, 400]";
const ADA: &str = "[[character]]\nname = 'ada'\nposition = [0, 0, 0]";

fn play(text: &str, mods: &str) -> Run {
    let source = Source::new("coop.toml", &format!("seconds = 0.1\n{text}"));
    let scenario = Scenario::parse(&source).unwrap_or_else(|error| panic!("{error}"));
    let mods = Vec::from_iter((!mods.is_empty()).then(|| Source::new("mod.toml", mods)));
    let content = Content::modded(&mods).unwrap();
    Run::new(&scenario.with_content(content)).unwrap()
}

fn ticket(name: &str) -> Ticket {
    Ticket::new(name, Keys::Given(format!("{name}'s")))
}

fn walk(speed_mps: f64, turn_rad: f64) -> Order {
    Order::Walk(Input {
        walk: -Vector3::z(),
        speed_mps,
        turn_rad,
        ..Input::default()
    })
}

struct Guest {
    client: Client,
    /// For its next tick.
    orders: Vec<Order>,
    events: Vec<Event>,
    corrections_m: Vec<f64>,
    ending: Option<Ending>,
}

impl Guest {
    fn who(&self) -> EntityId {
        self.client.mirror().who()
    }

    fn view(&self) -> View {
        let mut view = View::default();
        self.client.mirror().view(self.who(), &mut view);
        view
    }

    fn frame(&mut self) -> Result<(), Ending> {
        for _ in 0..self.client.poll(TICK_S)? {
            let who = self.who();
            let orders = self.orders.drain(..);
            self.client
                .advance(&Vec::from_iter(orders.map(|order| Intent { who, order })));
            self.events.extend_from_slice(self.client.mirror().events());
            self.corrections_m
                .extend(self.client.mirror().correction_m());
        }
        self.client.flush();
        Ok(())
    }

    fn lines(&mut self) -> Vec<String> {
        let lines = std::iter::from_fn(|| self.client.company_mut().take_line());
        (lines.map(|it| format!("{}: {}", it.from.unwrap_or_default(), it.text))).collect()
    }
}

/// A server and its players.
struct Table {
    run: Run,
    server: Server,
    link: Link,
    guests: Vec<Guest>,
    /// The server's own, for its next tick.
    own: Vec<Intent>,
    events: Vec<Event>,
}

impl Table {
    /// Each character that has a name waits for a player of that name.
    fn new(text: &str, weather: Weather) -> Self {
        let run = play(text, "");
        let people = run
            .world()
            .entities()
            .filter(|it| run.world().pack(*it).is_some());
        let roster =
            Roster::awaiting(people.filter_map(|it| Some((it, run.world().name(it)?.to_string()))));
        Self::of(run, roster, weather)
    }

    fn of(run: Run, roster: Roster, weather: Weather) -> Self {
        let link = Link::new(weather, 1);
        Self {
            server: Server::over(&link, &run, roster),
            run,
            link,
            guests: Vec::new(),
            own: Vec::new(),
            events: Vec::new(),
        }
    }

    fn world(&self) -> &World {
        self.run.world()
    }

    fn id(&self, name: &str) -> EntityId {
        (self.world().find(name)).unwrap_or_else(|| panic!("no {name}: {:?}", self.run.notices()))
    }

    fn tick(&mut self) {
        self.server
            .tick(&mut self.run, &std::mem::take(&mut self.own));
        self.events.extend_from_slice(self.run.events());
        for guest in self.guests.iter_mut().filter(|it| it.ending.is_none()) {
            guest.ending = guest.frame().err();
        }
    }

    fn wait(&mut self, seconds: f64) {
        (0..(seconds / TICK_S) as u32).for_each(|_| self.tick());
    }

    fn knock(&mut self, ticket: Ticket, content: Content) -> Result<usize, Ending> {
        let mut joining = Joining::over(&self.link, ticket, content);
        loop {
            self.tick();
            if let Some(client) = joining.poll(TICK_S)? {
                self.guests.push(Guest {
                    client,
                    orders: Vec::new(),
                    events: Vec::new(),
                    corrections_m: Vec::new(),
                    ending: None,
                });
                return Ok(self.guests.len() - 1);
            }
        }
    }

    /// Has these join in turn, and gives their lines time to settle.
    fn seat(mut self, names: &[&str]) -> Self {
        for name in names {
            self.knock(ticket(name), self.world().content().clone())
                .unwrap();
        }
        self.wait(2.0);
        self.guests
            .iter_mut()
            .for_each(|it| it.corrections_m.clear());
        self
    }

    fn order(&mut self, guest: usize, order: Order, seconds: f64) {
        self.guests[guest].orders.push(order);
        self.wait(seconds);
    }

    #[track_caller]
    fn assert_all_play(&self) {
        self.guests
            .iter()
            .for_each(|it| assert_eq!(it.ending, None));
    }
}
