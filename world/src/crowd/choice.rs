//! Whom an agent attacks, and when it strikes.

use glam::Vec2;

use super::grid::{Mote, Patches};
use super::step::Step;
use super::{Action, Agent, Breed, Duty, Foe, Mark, Note};

/// Among equals the nearer is chosen, by this much a metre.
const NEARNESS_PM: f32 = 1.0;
/// The present target is kept unless another is better by this much.
const LOYALTY: f32 = 1.0;
/// A blow lands if its target has not got this much further than the range since the last think.
const GRACE_M: f32 = 0.3;

/// A foe, as it stood when the step began.
#[derive(Clone, Copy)]
pub struct Quarry {
    pub foe: Foe,
    pub at_m: Vec2,
    pub radius_m: f32,
    span_m: [f32; 2],
    priority: f32,
}

impl Step<'_> {
    fn of_mote(&self, mote: &Mote) -> Quarry {
        let breed = &self.breeds[usize::from(mote.breed)];
        Quarry {
            foe: Foe::Agent(self.handle(mote.index)),
            at_m: mote.at_m,
            radius_m: mote.radius_m,
            span_m: [mote.base_m, mote.base_m + breed.height_m],
            priority: breed.priority,
        }
    }

    /// Where a foe is, unless it is dead or gone.
    fn find(&self, foe: Foe, me: &Mote) -> Option<Quarry> {
        match foe {
            Foe::Agent(handle) => {
                let mote = self.neighbours.motes.get(handle.index as usize)?;
                (mote.is_alive() && self.handle(handle.index) == handle).then(|| self.of_mote(mote))
            }
            Foe::Mark(id) => {
                let mark = self.scene.marks.iter().find(|mark| mark.id == id)?;
                Some(Quarry {
                    foe,
                    at_m: mark.at_m,
                    radius_m: mark.radius_m,
                    span_m: [mark.base_m, mark.base_m + mark.height_m],
                    priority: mark.priority,
                })
            }
            Foe::Wall(cell) => self.footing.wall(cell).map(|_| Quarry {
                foe,
                at_m: self.footing.nearest_m(cell, me.at_m),
                radius_m: 0.5 * self.footing.cell_m,
                span_m: [me.base_m; 2],
                priority: self.rules.wall_priority,
            }),
        }
    }

    fn gap_m(me: &Mote, quarry: &Quarry) -> f32 {
        me.at_m.distance(quarry.at_m) - me.radius_m - quarry.radius_m
    }

    /// Whether a quarry is neither too high nor too low to be hit.
    fn is_level(me: &Mote, breed: &Breed, quarry: &Quarry) -> bool {
        let range_m = breed.attack.map_or(0.0, |it| it.range_m);
        quarry.span_m[0] <= me.base_m + breed.height_m + range_m
            && quarry.span_m[1] >= me.base_m - range_m
    }

    pub fn reaches(&self, me: &Mote, breed: &Breed, quarry: &Quarry) -> bool {
        let is_within = |range_m: f32| Self::gap_m(me, quarry) <= range_m;
        breed.attack.is_some_and(|it| is_within(it.range_m))
            && Self::is_level(me, breed, quarry)
            && (matches!(quarry.foe, Foe::Wall(_)) || self.sees(me, breed, quarry))
    }

    /// Whether no wall or cliff stands between them that is high enough to hide the quarry.
    fn sees(&self, me: &Mote, breed: &Breed, quarry: &Quarry) -> bool {
        let (ground, apart_m) = (&self.footing, quarry.at_m - me.at_m);
        let (eye_m, top_m) = (me.base_m + breed.height_m, quarry.span_m[1]);
        // What stands in the quarry's own cell is the quarry, or what it is mounted on.
        let clear = 1.0 - quarry.radius_m / apart_m.length().max(quarry.radius_m);
        let probes = (2.0 * apart_m.length() / ground.cell_m) as u32 + 1;
        (1..=probes).all(|probe| {
            let part = clear * probe as f32 / probes as f32;
            let cell = ground.cell_of(me.at_m + apart_m * part);
            let line_m = eye_m + (top_m - eye_m) * part;
            ground.is_open(cell) || ground.top_m(cell) <= line_m
        })
    }

    /// The gap within which a melee agent fights what is there, whatever else it would like.
    fn band_m(&self, breed: &Breed) -> Option<f32> {
        let melee = breed.attack.filter(|attack| !attack.ranged);
        melee.map(|attack| attack.range_m.max(self.rules.front_radius_m))
    }

    /// The best enemy whose edge is within `sight_m` of the agent's, and its score.
    fn best_within(&self, agent: &Agent, me: &Mote, sight_m: f32) -> Option<(f32, Quarry)> {
        let (breed, enemy) = (&self.breeds[usize::from(me.breed)], me.camp.enemy()?);
        let mut best: Option<(f32, Quarry)> = None;
        let mut weigh = |quarry: Quarry| {
            let gap_m = Self::gap_m(me, &quarry);
            let bonus = |applies: bool, bonus: f32| if applies { bonus } else { 0.0 };
            let in_front = self.band_m(breed).is_some_and(|band_m| gap_m <= band_m);
            let score = quarry.priority - NEARNESS_PM * gap_m
                + bonus(in_front, self.rules.front_bonus)
                + bonus(agent.attacker == Some(quarry.foe), self.rules.retaliation)
                + bonus(agent.foe == Some(quarry.foe), LOYALTY);
            if gap_m <= sight_m
                && best.is_none_or(|best| score > best.0)
                && Self::is_level(me, breed, &quarry)
                && self.sees(me, breed, &quarry)
            {
                best = Some((score, quarry));
            }
        };
        let (patches, bit) = (&self.neighbours.patches, Patches::of_camp(enemy));
        for grid in &self.neighbours.grids[..3] {
            let reach_m = sight_m + me.radius_m + grid.radius_max_m;
            if patches.has_near(bit, me.at_m, reach_m) {
                grid.runs(me.at_m - reach_m, me.at_m + reach_m, |run| {
                    let enemies = run.iter().filter(|other| other.camp == enemy);
                    enemies.for_each(|other| weigh(self.of_mote(other)));
                });
            }
        }
        let is_wanted = |mark: &&Mark| mark.camp == enemy && mark.priority > 0.0;
        for mark in self.scene.marks.iter().filter(is_wanted) {
            let reach_m = sight_m + me.radius_m + mark.radius_m;
            if mark.at_m.distance_squared(me.at_m) <= reach_m * reach_m {
                self.find(Foe::Mark(mark.id), me).map(&mut weigh);
            }
        }
        best
    }

    /// Chooses whom to attack, unless the agent should get on with its order or its slot.
    pub fn choose(&self, agent: &mut Agent, me: &Mote, breed: &Breed) -> Option<Quarry> {
        if let Duty::Chase(foe) = agent.duty {
            let quarry = self.find(foe, me);
            if quarry.is_none() {
                agent.duty = Duty::Idle;
            }
            let is_kept_out =
                quarry.is_some_and(|it| agent.breaking && !self.reaches(me, breed, &it));
            let wall = agent
                .foe
                .filter(|it| is_kept_out && matches!(it, Foe::Wall(_)));
            let wall = wall.and_then(|it| self.find(it, me));
            (agent.breaking, agent.foe) = (wall.is_some(), wall.or(quarry).map(|it| it.foe));
            return wall.or(quarry);
        }
        breed.attack?;
        let wall = agent.foe.filter(|foe| matches!(foe, Foe::Wall(_)));
        let wall = wall.and_then(|foe| self.find(foe, me));
        let front = self.band_m(breed).filter(|_| agent.foe.is_some());
        let best = (front.and_then(|band_m| self.best_within(agent, me, band_m)))
            .or_else(|| self.best_within(agent, me, breed.sight_m));
        // A wall that is being hit is in front too.
        let to_beat = wall.map_or(f32::MIN, |wall| match self.band_m(breed) {
            Some(_) => wall.priority + self.rules.front_bonus - self.rules.front_radius_m,
            None => wall.priority - NEARNESS_PM * Self::gap_m(me, &wall),
        });
        let enemy = best.filter(|best| best.0 > to_beat).map(|best| best.1);
        agent.breaking &= wall.is_some() && enemy.is_none();
        agent.foe = enemy.or(wall).map(|it| it.foe);
        if agent.foe.is_none() && agent.action == Action::Attacking {
            agent.halt(Action::Idle);
        }
        enemy.or(wall.filter(|_| agent.breaking))
    }

    /// Whether a melee agent should think again at once, since its foe has left its band or is gone,
    /// while there may be another in front of it.
    pub fn is_distracted(&self, agent: &Agent, me: &Mote) -> bool {
        let Some(foe @ (Foe::Agent(_) | Foe::Mark(_))) = agent.foe else {
            return false;
        };
        let Some(quarry) = self.find(foe, me) else {
            return true;
        };
        let band_m = self.band_m(&self.breeds[usize::from(me.breed)]);
        band_m.is_some_and(|band_m| {
            Self::gap_m(me, &quarry) > band_m
                && !matches!(agent.duty, Duty::Chase(_))
                && self.best_within(agent, me, band_m).is_some()
        })
    }

    /// Strikes, if the agent is ready to and its foe is still there.
    pub fn strike(&self, agent: &mut Agent, me: &Mote, notes: &mut Vec<Note>) {
        let Some(attack) = self.breeds[usize::from(agent.breed)].attack else {
            return;
        };
        if self.now.wrapping_sub(agent.acted) < attack.period_ticks {
            return;
        }
        let quarry = agent.foe.and_then(|foe| self.find(foe, me));
        if let Some(quarry) = quarry.filter(|it| Self::gap_m(me, it) <= attack.range_m + GRACE_M) {
            agent.acted = self.now;
            let (who, foe) = (self.handle(me.index), quarry.foe);
            notes.push(Note::Struck { who, foe });
        }
    }
}
