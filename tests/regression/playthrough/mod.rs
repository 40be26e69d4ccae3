//! A scripted player who begins a new game with nothing, and follows the objectives by intents alone.
//! It may look at anything, but it is given nothing, and must never go down.

mod feet;
mod fight;
mod helm;
mod work;

use farhold_physics::flight;
use farhold_physics::rigid::Motion;
use farhold_world::grid::Blueprint;
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::{
    EntityId, Event, Handling, Holder, Intent, Mooring, Order, Session, Side, Switch, World,
};
use nalgebra::Vector3;

use crate::regions::stage::v;
use crate::saves::state::saved;
use crate::stores::{grid, key};

struct Player {
    run: Run,
    me: EntityId,
    lander: EntityId,
    /// The lander, until there is a hold.
    hold: EntityId,
    /// Whether it saves at each objective, and goes on from the rebuilt game.
    reloads: bool,
}

const REFINERY: [i32; 3] = [0, 0, 0];
const FABRICATOR: [i32; 3] = [2, 0, 0];
const LAB: [i32; 3] = [-2, 0, 0];

impl Player {
    fn wake(seed: u64) -> Self {
        let run = Run::new(&Scenario::builtin("start").unwrap().with_seed(seed)).unwrap();
        let [me, lander] = ["player", "lander"].map(|name| run.find(name).unwrap());
        assert!(run.world().supply(me).is_empty());
        Self {
            run,
            me,
            lander,
            hold: lander,
            reloads: false,
        }
    }

    fn world(&self) -> &World {
        self.run.world()
    }

    /// Runs a tick with these orders, and says why any was refused.
    fn attempt(&mut self, orders: &[Order]) -> Result<(), String> {
        let intent = |order: &Order| Intent {
            who: self.me,
            order: order.clone(),
        };
        let intents: Vec<Intent> = orders.iter().map(intent).collect();
        self.run.advance(&intents);
        assert!(
            self.world().time_s() < 3.0 * 3_600.0,
            "it is stuck {}",
            self.whereabouts()
        );
        let mut achieved = false;
        for event in self.world().events() {
            match event {
                Event::Refused { why, .. } => return Err(why.clone()),
                Event::Destroyed { ship, .. } if ![self.lander, self.hold].contains(ship) => {}
                Event::Fault { .. } | Event::Downed { .. } | Event::Destroyed { .. } => {
                    panic!("{event:?} {}", self.whereabouts())
                }
                Event::Achieved { objective } => {
                    achieved = true;
                    println!("{:5.1} min: {objective}", self.world().time_s() / 60.0);
                }
                _ => {}
            }
        }
        if achieved && self.reloads {
            self.run = Run::rebuild(&saved(&self.run)).unwrap();
        }
        Ok(())
    }

    #[track_caller]
    fn order(&mut self, order: Order) {
        if let Err(why) = self.attempt(std::slice::from_ref(&order)) {
            panic!("{order:?} was refused {}: {why}", self.whereabouts());
        }
    }

    fn whereabouts(&self) -> String {
        let (world, at_m) = (self.world(), self.feet().position_m);
        let next = world.objective(self.me).map(|it| it.key);
        format!(
            "at {:.0} s, {:.1?}, on {next:?}",
            world.time_s(),
            at_m.as_slice()
        )
    }

    /// Waits for `done`, for at most `seconds` of the world's time.
    #[track_caller]
    fn until(&mut self, seconds: f64, done: impl Fn(&Self) -> bool) {
        let end_s = self.world().time_s() + seconds;
        while !done(self) {
            assert!(
                self.world().time_s() < end_s,
                "it waited in vain {}",
                self.whereabouts()
            );
            self.attempt(&[]).unwrap();
        }
    }

    fn rest(&mut self, seconds: f64) {
        let end_s = self.world().time_s() + seconds;
        self.until(seconds + 1.0, |it| it.world().time_s() >= end_s);
    }

    /// Checks that the game has seen `objective` met, and gives the minutes that have passed.
    #[track_caller]
    fn met(&mut self, objective: &str) -> f64 {
        self.until(1.0, |it| {
            it.world()
                .objectives_done()
                .any(|done| done == key(objective))
        });
        self.world().time_s() / 60.0
    }

    fn feet(&self) -> Motion {
        self.world().sample(self.me).unwrap().motion
    }

    /// A point of a ship's grid, in the site's coordinates.
    fn point_of(&self, ship: EntityId, own_m: Vector3<f64>) -> Vector3<f64> {
        let centre = self.world().sample(ship).unwrap().motion;
        let arm_m = own_m - self.world().mass(ship).unwrap().centre_m;
        centre.carry(&Motion::at(arm_m)).position_m
    }

    fn has(&self, item: &str) -> u32 {
        self.world().supply(self.me).count(key(item))
    }

    fn carries(&self, item: &str) -> u32 {
        self.world().pack(self.me).unwrap().goods().count(key(item))
    }

    fn machine(&self, cell: [i32; 3]) -> Holder {
        Holder::Block(self.hold, cell)
    }

    fn first_minutes(&mut self) {
        self.gather("berries", 6);
        assert!(self.met("walk") < 10.0 / 60.0);
        self.eat();
        assert!(self.met("eat") < 3.0);
        self.gather("iron_ore", 24);
        self.gather("copper_ore", 12);
        self.make(Holder::Pack, &[("plate_by_hand", 24), ("wire_by_hand", 12)]);
        self.met("craft");
        self.weld_lander();
        self.met("mend");
        self.board_lander();
        self.hop(40.0);
        assert!(self.met("fly") < 10.0);
        self.met("land");
        self.step_out();
    }

    fn found_hold(&mut self) {
        self.gather("iron_ore", 90);
        self.gather("copper_ore", 70);
        self.gather("quartz", 45);
        self.gather("fibre", 12);
        let by_hand = [
            ("plate_by_hand", 26),
            ("wire_by_hand", 24),
            ("glass_by_hand", 16),
        ];
        self.make(Holder::Pack, &by_hand);
        self.walk_to(v(0.0, 0.0, 6.0), 0.5);
        let first = grid(
            "{ kind = 'refinery', at = [0, 0, 0] }, { kind = 'battery', at = [0, 0, 2] },
            { kind = 'panel', at = [-1, 2, 0], to = [2, 2, 1] }",
        );
        self.hold = self.found(first, v(0.0, 0.45, 9.5), Mooring::Ground);
        self.met("hold");
        self.make(
            self.machine(REFINERY),
            &[("plate", 64), ("wire", 46), ("glass", 29)],
        );
        self.make(Holder::Pack, &[("circuit", 20)]);
        self.extend_hold(
            "{ kind = 'fabricator', at = [2, 0, 0] }, { kind = 'lab', at = [-2, 0, 0] }",
        );
        self.met("lab");
        self.make(self.machine(FABRICATOR), &[("motor", 9)]);
        self.study("tools_1");
    }

    fn fetch_titanium(&mut self) {
        self.gather("iron_ore", 20);
        self.gather("copper_ore", 15);
        self.go_home();
        self.make(self.machine(REFINERY), &[("plate", 20), ("wire", 15)]);
        self.walk_to(v(6.0, 0.0, 3.0), 0.5);
        let miner = Blueprint::builtin("miner").unwrap();
        let miner = self.found(miner, v(11.0, 1.6, 3.0), Mooring::Free);
        self.met("rover");
        self.walk_to(self.point_of(miner, v(-3.5, 0.0, -2.0)), 0.5);
        self.order(Order::Board(miner));
        self.order(Order::Scan);
        let ore = self.world().nearest(self.me, key("titanium_ore")).unwrap();
        assert!(ore.offset_m.norm() > 600.0);
        self.drive(miner, ore.site_m, Some(ore.deposit));
        self.order(Order::Switch(Switch::Drill, true));
        self.until(30.0, |it| it.has("titanium_ore") >= 18);
        self.order(Order::Switch(Switch::Drill, false));
        self.met("titanium");
        self.back_off();
        self.drive(miner, v(14.0, 0.0, 14.0), None);
        self.step_out();
        self.go_home();
        self.make(self.machine(REFINERY), &[("titanium", 18)]);
        self.study("tools_2");
    }

    fn fetch_platinum(&mut self) {
        self.fuel_lander(1_000.0);
        self.met("fuel");
        self.provision();
        self.board_lander();
        self.order(Order::Target(self.world().find("Anvil")));
        self.autopilot(flight::Order::Rendezvous);
        self.met("asteroid");
        self.spacewalk_for("platinum_ore", 32);
        self.met("platinum");
        self.fly_home();
        self.make(self.machine(REFINERY), &[("platinum", 32)]);
        self.study("tools_3");
    }

    fn fetch_moon_ore(&mut self) {
        self.fuel_lander(1_800.0);
        self.provision();
        self.board_lander();
        let body = self.world().cosmos().find("moon").unwrap();
        self.autopilot(flight::Order::Visit { body });
        self.step_out();
        self.met("moon");
        self.gather("moon_ore", 16);
        self.met("moon_ore");
    }

    fn reach_moon_ore(&mut self) {
        self.first_minutes();
        self.found_hold();
        self.fortify();
        self.fetch_titanium();
        self.fetch_platinum();
        self.take_up_arms();
        self.fetch_moon_ore();
    }

    fn finish_the_chain(&mut self) {
        self.gather("moon_ore", 52);
        self.board_lander();
        let derelict = self.world().find("derelict").unwrap();
        self.order(Order::Target(Some(derelict)));
        self.autopilot(flight::Order::Rendezvous);
        self.met("derelict");
        self.loot(derelict);
        self.met("core");
        assert!(self.carries("rounds") < 220, "its guards were fought");
        self.fly_home();
        self.make(self.machine(REFINERY), &[("helium", 26)]);
        self.raze_the_outpost();
        self.met("outpost");
        self.gather("iron_ore", 10);
        self.gather("copper_ore", 10);
        self.go_home();
        self.make(self.machine(REFINERY), &[("plate", 10), ("wire", 10)]);
        self.make(self.machine(FABRICATOR), &[("motor", 10)]);
        (1..=5).for_each(|tier| self.study(&format!("thrusters_{tier}")));
        self.met("last");
    }

    fn fly_home(&mut self) {
        let (body, site) = self.world().cosmos().site();
        let position_m = site.carry(&Motion::at(v(-4.0, 25.0, -16.0))).position_m;
        self.autopilot(flight::Order::Marker { body, position_m });
        self.autopilot(flight::Order::Land);
        self.step_out();
        self.go_home();
    }
}

#[test]
fn scripted_player_goes_from_waking_to_moon_ore() {
    let seeds = std::env::var("FARHOLD_SEEDS").map_or(1, |count| count.parse().unwrap());
    for seed in 1..=seeds {
        let mut player = Player::wake(seed);
        player.reach_moon_ore();
        assert!(player.carries("moon_ore") >= 16);
        assert_eq!(
            player.world().objective(player.me).unwrap().key,
            key("derelict")
        );
    }
}

/// As if a new release came out at each objective, and had only what is owned to go on.
#[test]
fn whole_chain_is_played_through_saves() {
    let mut player = Player::wake(2);
    player.reloads = true;
    player.reach_moon_ore();
    player.finish_the_chain();
    assert_eq!(player.world().objective(player.me), None);
}

#[test]
fn first_minutes_can_be_played_on_any_seed() {
    [0, 2, 3, 77, u64::MAX]
        .into_iter()
        .for_each(|seed| Player::wake(seed).first_minutes());
}
