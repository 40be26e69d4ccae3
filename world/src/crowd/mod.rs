//! Owns crowds: thousands of agents as one array in a plane, who walk, queue and fight.
//!
//! It knows nothing of the world. On each step it is given the land, what is solid and what can be
//! attacked, and it gives back who struck what. Dealing the damage belongs to the caller.

mod agent;
mod choice;
mod field;
mod grid;
mod ground;
mod look;
mod obstacle;
mod query;
mod roll;
mod routes;
mod siege;
mod steer;
mod step;
mod think;

pub use agent::{Action, Agent, Attack, Breed, Camp, Duty, Foe, Handle, Lane, Rules};
use glam::{IVec2, Vec2};
use grid::Neighbours;
pub use ground::{Footing, Ground, Land, Plot, Roof, SURVEYED, Wall, Works, cells};
pub use obstacle::{Mark, Obstacle, Scene};
use query::Lookup;
use routes::{Goal, Jam, Routes};
use serde::{Deserialize, Serialize};
use siege::Sieges;
pub use siege::{Row, Slot};

const HZ: f32 = 60.0;
const STEP_S: f32 = 1.0 / HZ;
/// The most agents in one crowd, with its corpses.
pub const AGENTS_MAX: usize = 100_000;
/// The share of the ground that a gathered group covers.
const PACKING: f32 = 0.5;

/// Something that an agent has to tell. Only the first two leave the crowd.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Note {
    /// It landed a blow, or let fly.
    Struck {
        who: Handle,
        foe: Foe,
    },
    /// The obstacle `by` hit it.
    RunOver {
        who: Handle,
        by: u32,
        speed_mps: f32,
    },
    Wants(Goal, IVec2),
    Jammed(Jam),
    Rotted(Handle),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Crowd {
    pub rules: Rules,
    pub breeds: Vec<Breed>,
    pub ground: Ground,
    agents: Vec<Agent>,
    /// One for each place.
    generations: Vec<u32>,
    vacancies: Vec<u32>,
    /// The living of each camp.
    living: [u32; 3],
    routes: Routes,
    sieges: Sieges,
    /// The steps so far.
    now: u32,
    #[serde(skip)]
    neighbours: Neighbours,
    #[serde(skip)]
    lookup: Lookup,
    #[serde(skip)]
    outboxes: Vec<step::Outbox>,
    #[serde(skip)]
    notes: Vec<Note>,
}

impl Crowd {
    pub fn new(rules: Rules, cell_m: f32) -> Self {
        Self {
            rules,
            breeds: Vec::new(),
            ground: Ground::new(cell_m, rules.slope_deg),
            agents: Vec::new(),
            generations: Vec::new(),
            vacancies: Vec::new(),
            living: [0; 3],
            routes: Routes::default(),
            sieges: Sieges::default(),
            now: 0,
            neighbours: Neighbours::default(),
            lookup: Lookup::default(),
            outboxes: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Forgets all that followed from the rules, the breeds and the land, one of which has changed.
    pub fn reconsider(&mut self) {
        self.ground.resurvey(self.rules.slope_deg);
        self.sieges = Sieges::default();
        self.lookup.forget();
        self.agents.iter_mut().for_each(|agent| agent.slot = None);
    }

    fn handle(&self, index: u32) -> Handle {
        let generation = self.generations[index as usize];
        Handle { index, generation }
    }

    /// The agent or its corpse, unless that has gone.
    pub fn get(&self, who: Handle) -> Option<&Agent> {
        let agent = self.agents.get(who.index as usize)?;
        (!agent.vacant && self.handle(who.index) == who).then_some(agent)
    }

    /// The living agent, which gives up any slot.
    fn relieve(&mut self, who: Handle) -> Option<&mut Agent> {
        self.get(who).filter(|agent| agent.is_alive())?;
        let agent = &mut self.agents[who.index as usize];
        self.sieges.release(agent);
        Some(agent)
    }

    /// Every agent and corpse, in order of place.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, &Agent)> {
        let present = (0..).zip(&self.agents).filter(|it| !it.1.vacant);
        present.map(|(index, agent)| (self.handle(index), agent))
    }

    pub fn breed(&self, agent: &Agent) -> &Breed {
        &self.breeds[usize::from(agent.breed)]
    }

    pub fn living(&self, camp: Camp) -> u32 {
        self.living[camp as usize]
    }

    /// Whether it holds no agent and no corpse.
    pub fn is_empty(&self) -> bool {
        self.vacancies.len() == self.agents.len()
    }

    /// The length of its array, which is what a step costs.
    pub fn places(&self) -> usize {
        self.agents.len()
    }

    /// Whether raiders are on their way to a siege, or at one.
    pub fn is_raiding(&self) -> bool {
        let is_raid = |it: &Agent| {
            it.camp == Camp::Raiders && matches!(it.duty, Duty::March { .. } | Duty::Besiege(_))
        };
        self.living(Camp::Raiders) > 0 && self.agents.iter().any(is_raid)
    }

    /// Whether any raider has somebody or something to attack.
    pub fn is_fighting(&self) -> bool {
        self.agents
            .iter()
            .any(|it| it.camp == Camp::Raiders && it.foe.is_some())
    }

    /// The time since one of its steps.
    pub fn since_s(&self, step: u32) -> f32 {
        self.now.wrapping_sub(step) as f32 / HZ
    }

    /// The blows of the last step, and who was run over in it.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The radius of the disc that a group fills once it has gathered.
    pub fn gather_m(&self, group: impl Iterator<Item = Handle>) -> f32 {
        let radii_m = group.filter_map(|who| Some(self.breed(self.get(who)?).radius_m));
        (radii_m.map(|it| it * it).sum::<f32>() / PACKING).sqrt()
    }

    /// Gives an agent its order, at a share of its full speed. With `routed` it follows a flow field
    /// from the start, which is worth making for a group.
    pub fn order(&mut self, who: Handle, duty: Duty, pace: f32, routed: bool) {
        let Some(&breed) = self.get(who).map(|agent| self.breed(agent)) else {
            return;
        };
        let agent = &mut self.agents[who.index as usize];
        agent.pace_mps = breed.speed_mps * pace;
        if agent.duty == duty {
            return;
        }
        if let Some(agent) = self.relieve(who) {
            if !agent.action.moves() {
                agent.halt(Action::Idle);
            }
            (agent.duty, agent.foe, agent.breaking) = (duty, None, false);
            (agent.routed, agent.roused) = (routed && !breed.flies(), true);
        }
    }

    /// Takes an agent out of the war, so that it picks no fight and nobody picks one with it.
    pub fn discharge(&mut self, who: Handle) {
        if let Some(agent) = self.relieve(who) {
            let camp = std::mem::replace(&mut agent.camp, Camp::Wild);
            (agent.foe, agent.breaking) = (None, false);
            self.living[camp as usize] -= 1;
            self.living[Camp::Wild as usize] += 1;
        }
    }

    /// Turns an agent at once to a unit vector.
    pub fn face(&mut self, who: Handle, facing: Vec2) {
        if self.get(who).is_some() {
            let agent = &mut self.agents[who.index as usize];
            (agent.facing, agent.aim_m) = (facing, agent.at_m + facing * 1e3);
        }
    }

    /// Takes health from an agent. Says whether it died of it.
    pub fn hurt(&mut self, who: Handle, health: f32, by: Option<Foe>) -> bool {
        let Some(full) = self
            .get(who)
            .filter(|it| it.is_alive())
            .map(|it| self.breed(it).health)
        else {
            return false;
        };
        let (agent, now) = (&mut self.agents[who.index as usize], self.now);
        agent.health = (agent.health - health).clamp(0.0, full);
        if health > 0.0 {
            (agent.hurt, agent.attacker) = (now, by.or(agent.attacker));
        }
        if agent.health > 0.0 {
            return false;
        }
        self.sieges.release(agent);
        (agent.action, agent.duty, agent.foe) = (Action::Dead, Duty::Idle, None);
        (agent.velocity_mps, agent.gait_mps, agent.acted) = (Vec2::ZERO, 0.0, now);
        self.living[agent.camp as usize] -= 1;
        true
    }
}
