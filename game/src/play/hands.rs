//! The player's hands: keys and mouse in, intents out.

use farhold_physics::TICK_S;
use farhold_physics::character::{Input, Mode as Footing, Settings, Stance};
use farhold_physics::flight::{Controls, Mode, Order as Job, Phase};
use farhold_world::sim::{CrewSeen, EntityId, Intent, Order, Switch};
use nalgebra::{Vector2, Vector3};

use crate::input::{Action, Devices, sticks};
use crate::sight::{Subject, Target, Vessel, foes};

const WARPS: [u32; 8] = [1, 2, 5, 10, 50, 100, 1_000, 10_000];
/// How fast the turn keys turn someone on foot.
const KEY_TURN_RADPS: f64 = 2.0;
/// The steps in a stick's travel, to which a seat's turn of the keys is also rounded.
const STICK_STEPS: f64 = 64.0;
/// A trip that was held back goes if it is asked for again within this long.
const INSIST_TICKS: u64 = 4 * 60;
/// Presses of the target key that are no further apart than this go on through the list.
const RUN_TICKS: u64 = 2 * 60;

pub struct Hands {
    pub jetpack: bool,
    pub dampers: bool,
    pub boots: bool,
    pub light: bool,
    pub(super) prone: bool,
    jump: bool,
    /// What the player chose to fly to, if anything.
    pub chosen: Option<Target>,
    /// The mouse's turn to the right and up that no tick has been given yet.
    pub(super) look_rad: Vector2<f64>,
    /// The turn that the last tick was given.
    sent_rad: Vector2<f64>,
    /// A mode and an autopilot job for the next tick.
    switch: Option<(Mode, Option<Job>)>,
    /// Orders that act once, for the next tick.
    pub(super) queued: Vec<Order>,
    /// The ship whose controls were held in the last tick.
    helm: Option<EntityId>,
    /// The tick on which a trip was last held back for want of fuel.
    warned_tick: Option<u64>,
    /// The tick on which the target key was last pressed.
    cycled_tick: Option<u64>,
}

impl Default for Hands {
    fn default() -> Self {
        Self {
            jetpack: false,
            dampers: true,
            boots: true,
            light: false,
            prone: false,
            jump: false,
            chosen: None,
            look_rad: Vector2::zeros(),
            sent_rad: Vector2::zeros(),
            switch: None,
            queued: Vec::new(),
            helm: None,
            warned_tick: None,
            cycled_tick: None,
        }
    }
}

fn switched(name: &str, on: &mut bool) -> Option<String> {
    *on ^= true;
    Some(format!("{name} {}", if *on { "on" } else { "off" }))
}

impl Hands {
    /// Where the autopilot would be sent.
    pub fn target(&self, subject: &Subject) -> Option<Target> {
        self.chosen.or_else(|| Target::usual(subject))
    }

    /// How far the mouse is ahead of a view drawn `fraction` of the way through the last tick.
    pub(super) fn lead_rad(&self, fraction: f64) -> Vector2<f64> {
        self.look_rad + self.sent_rad * (1.0 - fraction)
    }

    /// Carries out a key press, and returns what to tell the player of it. Someone `watching` may
    /// do only what leaves the run as it is.
    pub(super) fn press(
        &mut self,
        action: Action,
        subject: &Subject,
        watching: bool,
    ) -> Option<String> {
        match action {
            Action::Light => return switched("Light", &mut self.light),
            Action::WarpUp | Action::WarpDown | Action::WarpOff => {
                self.change_warp(action, subject.view.warp)
            }
            Action::Target => return self.next_target(subject, watching),
            _ if watching => {}
            Action::Board if subject.seat.is_some() => self.queued.push(Order::Leave),
            Action::Board => match subject.boardable() {
                Some(vessel) => self.queued.push(Order::Board(vessel.seen.id)),
                None => return Some("There is no seat within reach".to_owned()),
            },
            _ if subject.on_foot.is_some() => return self.press_on_foot(action),
            _ => return self.press_at_helm(action, subject, subject.helm()?),
        }
        None
    }

    /// Chooses the next target, and locks a ship's guns on to it. With guns, the enemies come first,
    /// the nearest of all, and a fresh run of presses always begins with them.
    fn next_target(&mut self, subject: &Subject, watching: bool) -> Option<String> {
        let (helm, now) = (
            subject
                .helm()
                .filter(|it| !watching && !it.ship.guns.is_empty()),
            subject.view.tick,
        );
        let near = helm.map_or(Vec::new(), |_| foes::nearest(subject, foes::LOCK_M));
        let enemies: Vec<Target> = near.iter().map(|it| Target::Thing(it.1.id)).collect();
        let others = Target::all(subject)
            .into_iter()
            .filter(|it| !enemies.contains(it));
        let all: Vec<Target> = enemies.iter().copied().chain(others).collect();
        let is_run = self
            .cycled_tick
            .replace(now)
            .is_some_and(|tick| now < tick + RUN_TICKS);
        let locked = helm.and_then(|it| it.ship.target).map(Target::Thing);
        let from = match is_run || enemies.is_empty() {
            true => self.target(subject),
            false => locked.filter(|it| enemies.first() == Some(it)),
        };
        let place = all.iter().position(|each| Some(*each) == from);
        self.chosen = place
            .and_then(|it| all.get(it + 1))
            .or(all.first())
            .copied();
        let chosen = self.chosen?;
        let is_enemy = enemies.contains(&chosen);
        if let Some(Vessel { ship, .. }) = helm {
            // The flight computer follows the same target, and is not sent to another by a glance.
            let is_bound = ship.controls.order == Some(Job::Rendezvous);
            if is_enemy || !(is_bound || ship.controls.mode == Mode::Match) {
                self.queued.push(Order::Target(chosen.thing()));
            }
            if is_enemy && is_bound {
                self.switch = Some((Mode::Match, None));
            }
        }
        Some(format!("Target: {}", chosen.name(subject)))
    }

    pub(super) fn operate(&mut self, ship: EntityId, cell: [i32; 3]) {
        self.queued.push(Order::Operate(ship, cell));
    }

    pub(super) fn change_warp(&mut self, action: Action, now: u32) {
        let asked = self.queued.iter().rev().find_map(|order| match order {
            Order::Warp(rate) => Some(*rate),
            _ => None,
        });
        let now = asked.unwrap_or(now);
        let next = match action {
            Action::WarpUp => WARPS.into_iter().find(|rate| *rate > now),
            Action::WarpDown => WARPS.into_iter().rfind(|rate| *rate < now),
            _ => Some(1),
        };
        self.queued.extend(next.map(Order::Warp));
    }

    fn press_on_foot(&mut self, action: Action) -> Option<String> {
        match action {
            Action::Jetpack => return switched("Jetpack", &mut self.jetpack),
            Action::Assist => return switched("Dampers", &mut self.dampers),
            Action::Boots => return switched("Magnetic boots", &mut self.boots),
            Action::Prone => self.prone ^= true,
            Action::Up if self.prone => self.prone = false,
            Action::Up => self.jump = true,
            _ => {}
        }
        None
    }

    fn press_at_helm(&mut self, action: Action, subject: &Subject, helm: Vessel) -> Option<String> {
        let (controls, systems) = (&helm.ship.controls, &helm.ship.systems);
        let thrown = match action {
            Action::Park => Some((Switch::Park, !systems.parked)),
            Action::Lamps => Some((Switch::Lights, !systems.lights)),
            Action::Doors => Some((Switch::Doors, !helm.has_open_door())),
            _ => None,
        };
        self.queued
            .extend(thrown.map(|(switch, on)| Order::Switch(switch, on)));
        let (mode, job) = self.switch.unwrap_or((controls.mode, controls.order));
        let target = self.target(subject);
        let thing = target.and_then(Target::thing);
        // A second press of any of these keys takes it back.
        let toggle = |wanted: Mode| {
            (
                if mode == wanted && job.is_none() {
                    Mode::Assist
                } else {
                    wanted
                },
                None,
            )
        };
        let engage = |wanted: Job, after: Mode| match job == Some(wanted)
            && (wanted != Job::Rendezvous || thing == helm.ship.target)
        {
            true => (
                if subject.is_in_space() {
                    Mode::Drift
                } else {
                    Mode::Assist
                },
                None,
            ),
            false => (after, Some(wanted)),
        };
        let (mode, job) = match action {
            Action::Assist if mode == Mode::Assist && job.is_none() => (Mode::Drift, None),
            Action::Assist => (Mode::Assist, None),
            Action::Cruise => toggle(Mode::Cruise),
            Action::Prograde => toggle(Mode::Prograde),
            Action::Retrograde => toggle(Mode::Retrograde),
            Action::Direct => toggle(Mode::Direct),
            Action::Match if thing.is_none() => {
                return Some("Choose a ship or an asteroid as the target first".to_owned());
            }
            Action::Match => toggle(Mode::Match),
            Action::Land => engage(Job::Land, Mode::Assist),
            Action::Orbit => engage(Job::Circularise, Mode::Drift),
            Action::Go => match target {
                Some(target) => engage(
                    target.order(),
                    if thing.is_some() {
                        Mode::Match
                    } else {
                        Mode::Assist
                    },
                ),
                None => return Some("There is nowhere to fly to".to_owned()),
            },
            _ => return None,
        };
        if let (Action::Go, Some(_), Some(target)) = (action, job, target)
            && let Some(has_mps) = helm.ship.delta_v_mps
            && let share @ ..1.0 = has_mps / target.delta_v_mps(subject)
        {
            let (now, warned) = (
                subject.view.tick,
                self.warned_tick.replace(subject.view.tick),
            );
            if warned.is_none_or(|tick| now > tick + INSIST_TICKS) {
                let percent = (100.0 * share).floor();
                return Some(format!(
                    "You have about {percent}% of the fuel for that trip. Press again to go anyway"
                ));
            }
        }
        if matches!(action, Action::Go | Action::Match) {
            self.queued.push(Order::Target(thing));
        }
        self.switch = Some((mode, job));
        None
    }

    /// Adds the intents for one of the `ticks_left` in this frame, and returns any news. With no
    /// `devices`, the subject is left to its own orders.
    pub(super) fn intend(
        &mut self,
        subject: &Subject,
        devices: Option<&Devices>,
        ticks_left: u32,
        intents: &mut Vec<Intent>,
    ) -> Option<String> {
        let who = subject.seen.id;
        // Spread over the frame's ticks, so that a slow frame steers as a fast one does.
        self.sent_rad = self.look_rad / f64::from(ticks_left);
        self.look_rad -= self.sent_rad;
        let mut news = None;
        let order = match (devices, subject.on_foot, subject.helm()) {
            (Some(devices), Some(crew), _) => Some(Order::Walk(self.walk(devices, crew))),
            (Some(devices), _, Some(helm)) => {
                news = self.hand_back(subject, helm);
                // Repeating the view's controls would undo an order that a script gives in this tick.
                Some(self.fly(devices, helm))
                    .filter(|controls| *controls != helm.ship.controls)
                    .map(Order::Helm)
            }
            _ => None,
        };
        (self.helm, self.switch) = (subject.helm().map(|helm| helm.seen.id), None);
        intents.extend(
            order
                .into_iter()
                .chain(self.queued.drain(..))
                .map(|order| Intent { who, order }),
        );
        news
    }

    fn walk(&mut self, devices: &Devices, crew: &CrewSeen) -> Input {
        let on_legs = matches!(
            crew.walker.mode(),
            Footing::Standing | Footing::Falling | Footing::Embedded
        ) && !self.jetpack;
        let stance = match on_legs {
            true if self.prone => Stance::Prone,
            true if devices.holds(Action::Down) => Stance::Crouch,
            _ => Stance::Stand,
        };
        let mut walk = sticks(devices);
        if on_legs {
            walk.y = 0.0;
        }
        let keys_rad = |less, more| devices.axis(less, more) * KEY_TURN_RADPS * TICK_S;
        Input {
            walk,
            speed_mps: Settings::default()
                .pace_mps(crew.walker.stance, devices.holds(Action::Sprint)),
            turn_rad: self.sent_rad.x + keys_rad(Action::TurnLeft, Action::TurnRight),
            pitch_rad: self.sent_rad.y + keys_rad(Action::TurnDown, Action::TurnUp),
            roll: devices.axis(Action::RollLeft, Action::RollRight),
            heading_rad: None,
            jump: std::mem::take(&mut self.jump) && crew.walker.mode() != Footing::Flying,
            stance,
            jetpack: self.jetpack,
            dampers: self.dampers,
            boots: self.boots,
        }
    }

    /// Gives the pilot a ship that is ready to fly, on boarding and when the autopilot is done.
    fn hand_back(&mut self, subject: &Subject, helm: Vessel) -> Option<String> {
        let controls = &helm.ship.controls;
        if self.helm != Some(helm.seen.id) {
            (self.jetpack, self.prone) = (false, false);
            if helm.seen.grounded || matches!(controls.mode, Mode::Hold { .. }) {
                self.switch.get_or_insert((Mode::Assist, controls.order));
            } else if controls.mode == Mode::Direct {
                // A hulk or a new ship may be in orbit, which assist would take it out of.
                self.switch.get_or_insert((Mode::Drift, controls.order));
            }
        }
        let phase = helm
            .ship
            .report
            .progress
            .filter(|_| self.switch.is_none() && controls.order.is_some())?
            .phase;
        let place = subject.cosmos.name(subject.view.body);
        let (mode, news) = match phase {
            Phase::Landed => (Mode::Assist, format!("Landed on the {place}")),
            Phase::Orbiting => (Mode::Drift, format!("In orbit of the {place}")),
            _ => return None,
        };
        self.switch = Some((mode, None));
        self.chosen
            .take_if(|target| *target == Target::Body(subject.view.body));
        Some(news)
    }

    fn fly(&self, devices: &Devices, helm: Vessel) -> Controls {
        let controls = helm.ship.controls;
        let (mode, order) = self.switch.unwrap_or((controls.mode, controls.order));
        let turn = Vector3::new(
            devices.axis(Action::TurnDown, Action::TurnUp),
            devices.axis(Action::TurnRight, Action::TurnLeft),
            devices.axis(Action::RollRight, Action::RollLeft),
        );
        // The keys are the pilot's, whichever way the seat faces.
        let seat = helm.helm_axes();
        let own =
            |keys: Vector3<f64>| (seat * keys).map(|it| (it * STICK_STEPS).round() / STICK_STEPS);
        Controls {
            thrust: own(sticks(devices)),
            turn: own(turn),
            look_rad: seat * Vector3::new(self.sent_rad.y, -self.sent_rad.x, 0.0),
            mode,
            order,
            ..controls
        }
    }
}
