//! One think of the outpost's commander: it takes in what was gathered, looks over its buildings,
//! defends them if an alarm is up, and otherwise gets on with building and research.

use farhold_physics::TICK_S;
use nalgebra::Vector2;

use super::outpost::{LANES, Outpost, lane_towards, turrets_max};
use super::{News, Plan, Structure, bearing, plan, ticks_in};
use crate::sim::{Action, AgentId, Camp, Command, Event, Feedback, Party, Side, Topic, World};

/// Each pit head after the first adds this share to what a forager brings in.
const WORKS_SHARE: f64 = 0.5;
/// Agents come out, and stand by a building, this far from its middle.
const DOOR_M: f64 = 9.0;
/// Defenders run down an intruder who is within this of the keep.
const PURSUIT_M: f64 = 260.0;

impl World {
    /// Raises the alarm for a hit on one of the outpost's buildings.
    pub(super) fn hear_of_hit(&mut self, feedback: &Feedback) -> Option<()> {
        let id = feedback
            .whom
            .filter(|_| matches!(feedback.topic, Topic::Battered { .. }))?
            .thing()?;
        let class = self
            .minds
            .outpost
            .as_ref()?
            .buildings
            .iter()
            .find(|it| it.id == id)?
            .class;
        let mut own = self.minds.outpost.take()?;
        own.intruder = feedback.by.and_then(Party::thing).or(own.intruder);
        self.raise_alarm(&mut own, class);
        self.minds.outpost = Some(own);
        Some(())
    }

    fn raise_alarm(&mut self, own: &mut Outpost, class: Structure) {
        let until_tick = self.stage.ticks + ticks_in(self.stage.content.outpost().alarm_s.0);
        let was_up =
            std::mem::replace(&mut own.alarms[class as usize], until_tick) > self.stage.ticks;
        if !was_up && own.plan != Plan::Fallen {
            self.events.push(Event::Outpost(News::Alarm(class)));
        }
    }

    pub(super) fn command_outpost(&mut self) -> Option<()> {
        let (mut own, now) = (self.minds.outpost.take()?, self.stage.ticks);
        let ticks = now.saturating_sub(std::mem::replace(&mut own.thought_tick, now));
        for (id, _) in own.leaving.extract_if(.., |it| it.1 <= now) {
            self.remove_agent(id);
        }
        if own.plan != Plan::Fallen {
            self.look_over(&mut own);
            own.gatherers.retain(|id| self.is_alive(*id));
            own.defenders.retain(|id| self.is_alive(*id));
            match self.keep_stands(own.keep()) {
                false => self.fall(&mut own),
                true => self.govern(&mut own, ticks),
            }
        }
        self.minds.outpost = Some(own);
        Some(())
    }

    pub(super) fn is_alive(&self, id: AgentId) -> bool {
        self.agent(id).is_some_and(|it| it.action != Action::Dead)
    }

    /// Only a drop since the last look raises an alarm, so old damage never holds one up.
    fn look_over(&mut self, own: &mut Outpost) {
        for at in 0..own.buildings.len() {
            let (building, health) = (own.buildings[at], self.soundness(own.buildings[at].id));
            if health < building.health - 1e-6 {
                self.raise_alarm(own, building.class);
            }
            own.buildings[at].health = health;
        }
        own.buildings
            .retain(|it| it.class == Structure::Keep || it.health > 0.0);
    }

    fn govern(&mut self, own: &mut Outpost, ticks: u64) {
        let (rules, works) = (
            self.stage.content.outpost(),
            own.of(Structure::Works).count() as f64,
        );
        let times = (1.0 + WORKS_SHARE * (works - 1.0)) * own.gatherers.len() as f64;
        own.stock += times * rules.yield_per_s.0 * ticks as f64 * TICK_S;
        self.send_gatherers(own);
        // Low health raises no alarm. It only says which of those that have one to go to.
        let alarmed = own
            .buildings
            .iter()
            .filter(|it| own.alarms[it.class as usize] > self.stage.ticks);
        match alarmed
            .min_by(|a, b| (a.health / a.whole).total_cmp(&(b.health / b.whole)))
            .copied()
        {
            Some(worst) => {
                own.plan = Plan::Defend(worst.id);
                self.defend(own, own.plot_m(worst.class, worst.number));
            }
            None => {
                let defenders = std::mem::take(&mut own.defenders);
                self.send_home(own, defenders, own.at_m);
                own.intruder = None;
                self.work(own, ticks);
            }
        }
        self.tend_raid(own);
    }

    /// A point just outside the building at `plot_m`, on the side towards `other_m`.
    fn door_m(plot_m: Vector2<f64>, other_m: Vector2<f64>) -> Vector2<f64> {
        plot_m
            + (other_m - plot_m)
                .try_normalize(1e-6)
                .unwrap_or(Vector2::x())
                * DOOR_M
    }

    /// Replaces a forager that was lost, and turns round each that has arrived.
    fn send_gatherers(&mut self, own: &mut Outpost) {
        let (rules, works) = (
            self.stage.content.outpost(),
            own.of(Structure::Works).count(),
        );
        let (kind, cost) = (rules.gatherer, rules.gatherer_cost.0);
        // The last one is free, or an outpost with none would never have another.
        if own.gatherers.len() < rules.gatherers as usize
            && (own.stock >= cost || own.gatherers.is_empty())
        {
            let at_m = own.at_m - own.lane_way(1) * (DOOR_M + own.gatherers.len() as f64);
            let hired = self.spawn_agent(own.site, kind, Camp::Raiders, at_m);
            own.stock = (own.stock - cost * f64::from(hired.is_ok())).max(0.0);
            own.gatherers.extend(hired);
        }
        for (number, id) in own.gatherers.iter().enumerate().filter(|_| works > 0) {
            let pit = own
                .of(Structure::Works)
                .nth(number % works)
                .map(|it| own.plot_m(it.class, it.number));
            let agent = self.agent(*id).filter(|it| {
                matches!(
                    it.action,
                    Action::Idle | Action::Arrived | Action::Blocked | Action::Stuck
                )
            });
            if let Some((pit_m, agent)) = pit.zip(agent).filter(|_| self.is_awake(own.site)) {
                let [home_m, pit_m] = [
                    Self::door_m(own.at_m, pit_m),
                    pit_m + (own.at_m - pit_m).normalize() * 5.0,
                ];
                let at_m = plan(&agent.position_m);
                let to_m = if (at_m - home_m).norm() < (at_m - pit_m).norm() {
                    pit_m
                } else {
                    home_m
                };
                // Each has a place of its own, as nothing parts them while their site sleeps.
                let own_m = bearing(0.381_966 * number as f64) * 0.6 * (number as f64).sqrt();
                _ = self.command(&[*id], &Command::Go(to_m + own_m), 0.7);
            }
        }
    }

    fn defend(&mut self, own: &mut Outpost, plot_m: Vector2<f64>) {
        let content = self.stage.content.clone();
        let rules = content.outpost();
        let cheap = content
            .raider_roles()
            .filter(|it| it.1.tier <= own.tier.min(1));
        let kind = cheap.cycle().nth(own.defenders.len()).map(|it| it.0);
        if self.minds.is_peaceful() {
            return;
        } else if let Some(kind) = kind
            && own.defenders.len() < rules.defenders as usize
            && own.stock >= rules.defender_cost.0
        {
            own.stock -= rules.defender_cost.0;
            let at_m = Self::door_m(own.at_m, plot_m);
            own.defenders
                .extend(self.spawn_agent(own.site, kind, Camp::Raiders, at_m));
        }
        let mut people = self.people_in(own.site);
        let intruder = people
            .find(|it| Some(it.0) == own.intruder && (plan(&it.1) - own.at_m).norm() < PURSUIT_M);
        drop(people);
        let command = match intruder {
            Some((who, _)) => Command::Chase(Party::Thing(who)),
            None => Command::Go(Self::door_m(plot_m, Vector2::zeros())),
        };
        _ = self.command(&own.defenders, &command, 1.0);
    }

    /// Gets on with what has been paid for, or else pays for the next thing.
    fn work(&mut self, own: &mut Outpost, ticks: u64) {
        if let Some((project, left_ticks)) = own.project.take() {
            match left_ticks.checked_sub(ticks).filter(|left| *left > 0) {
                Some(left_ticks) => own.project = Some((project, left_ticks)),
                None => self.finish(own, project),
            }
        }
        if own.project.is_none()
            && let Some((project, cost, seconds)) =
                self.next_project(own).filter(|it| it.1 <= own.stock)
        {
            own.stock -= cost;
            own.project = Some((project, ticks_in(seconds)));
        }
        own.plan = own.project.map_or(Plan::Gather, |it| it.0);
    }

    /// What it wants next, with its cost and its time. Answering a hold comes first.
    fn next_project(&self, own: &Outpost) -> Option<(Plan, f64, f64)> {
        let (content, holds) = (&self.stage.content, self.holds_on_the_ground());
        let rules = content.outpost();
        let lacking = (0..LANES).map(|lane| {
            let tower_m = own.plot_m(Structure::Tower, lane);
            let opposed = holds.iter().filter(|it| lane_towards(own, &it.1) == lane);
            let nearest = opposed.min_by(|a, b| {
                (plan(&a.1) - tower_m)
                    .norm()
                    .total_cmp(&(plan(&b.1) - tower_m).norm())
            });
            let theirs = nearest
                .map_or(0, |it| self.visible_turrets(it.0))
                .clamp(1, turrets_max());
            (
                theirs.saturating_sub(own.tower(lane).map_or(0, |id| self.visible_turrets(id))),
                lane,
            )
        });
        if let Some((turrets @ 1.., lane)) = lacking.max() {
            let (project, times) = (
                Plan::Fortify {
                    lane,
                    turrets: turrets as u8,
                },
                turrets as f64,
            );
            return Some((
                project,
                times * rules.turret_cost.0,
                times * rules.build_s.0,
            ));
        }
        let works = own.of(Structure::Works).count() as u32;
        let build =
            (works < rules.works_max).then_some((Plan::Build, rules.works_cost.0, rules.build_s.0));
        // A kind of raider is not wanted before the raid that could bring it.
        let is_wanted = u32::from(own.tier) <= own.sent
            && content.raider_roles().any(|it| it.1.tier > own.tier);
        let cost = rules.research_cost.0 * f64::from(own.tier + 1);
        let research = is_wanted.then_some((Plan::Research, cost, rules.research_s.0));
        let next = if works <= u32::from(own.tier) {
            build.or(research)
        } else {
            research.or(build)
        };
        // What the next raid takes is kept back.
        let reserve =
            content.raids().cost.0 * f64::from(own.due_tick.is_some() && !self.minds.is_peaceful());
        next.filter(|it| it.1 + reserve <= own.stock)
    }

    fn finish(&mut self, own: &mut Outpost, project: Plan) {
        let built = match project {
            Plan::Fortify { lane, turrets } => {
                let standing = own.tower(lane).map_or(0, |id| self.visible_turrets(id));
                self.erect(own, Structure::Tower, lane, standing + usize::from(turrets))
            }
            Plan::Build => {
                let is_free = |number: &u8| own.of(Structure::Works).all(|it| it.number != *number);
                let number = (0..LANES).find(is_free).unwrap_or(0);
                self.erect(own, Structure::Works, number, 0)
            }
            _ => return own.tier = own.tier.saturating_add(1),
        };
        self.events.extend(built.err().map(|cause| Event::Fault {
            cause: format!("the outpost could not build: {cause}"),
        }));
    }

    /// Ends the outpost. What is left of it is the players'.
    fn fall(&mut self, own: &mut Outpost) {
        self.end_raid(own);
        let folk = [
            std::mem::take(&mut own.defenders),
            std::mem::take(&mut own.gatherers),
        ]
        .concat();
        self.send_home(own, folk, own.at_m * 1.2);
        for building in &own.buildings {
            _ = self.enlist(building.id, Side::Friend, false);
        }
        (own.plan, own.project, own.alarms) = (Plan::Fallen, None, [0; 3]);
        self.events.push(Event::Outpost(News::Won));
    }
}
