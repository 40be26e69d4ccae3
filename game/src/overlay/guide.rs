//! What to do next, the keys that apply now, and warnings.

use farhold_physics::character::Mode as Footing;
use farhold_physics::flight::{Mode, Phase};
use farhold_world::sim::Mooring;
use macroquad::math::vec2;

use super::{Hint, Sheet};
use crate::hud::{Face, ink};
use crate::input::Action::{self, *};
use crate::input::cap;
use crate::sight::{Target, Vessel};

const MOVE: &[Action] = &Action::MOVES;

impl Sheet<'_> {
    /// The hint for the key that sends the autopilot to the target, or that stops it.
    pub fn go_hint(&self, helm: Vessel) -> Option<Hint> {
        let target = self.game.hands.target(self.subject)?;
        Some(match helm.ship.controls.order == Some(target.order()) {
            true => self.hint(&[Go], "Stop the autopilot"),
            false => self.hint(&[Go], format!("Fly to {}", target.name(self.subject))),
        })
    }
}

/// The keys that move the subject, and then the others that apply, each with the most wanted first.
pub fn keys(sheet: &Sheet) -> (Vec<Hint>, Vec<Hint>) {
    let Sheet { subject, game, .. } = *sheet;
    let mut hints = Vec::new();
    let mut add = |actions: &[Action], meaning: &str| hints.push(sheet.hint(actions, meaning));
    let switch = |name: &str, on: bool| format!("{name} {}", if on { "off" } else { "on" });
    if game.watching {
        add(&[Slower, Faster], "Slower, faster");
        if sheet.demo.is_none() {
            add(&[Pause, Step], "Pause, step");
            add(&[Follow], "Follow another");
            add(&[Sweeps], "Sweeps and crowds");
        }
        add(&[Restart], "Start again");
        add(&[TakeOver], "Take the controls");
    } else if let Some(crew) = subject.on_foot {
        match crew.walker.mode() {
            Footing::Flying => {
                add(MOVE, "Fly");
                add(&[Up, Down], "Up, down");
                add(&[RollLeft, RollRight], "Roll");
                add(&[Assist], &switch("Dampers", game.hands.dampers));
            }
            Footing::Floating => add(&[Boots], &switch("Magnetic boots", game.hands.boots)),
            Footing::Swimming => {
                add(MOVE, "Swim");
                add(&[Up, Down], "Rise, dive");
            }
            Footing::Climbing => {
                add(&[Forward, Back], "Climb");
                add(&[Up], "Let go");
            }
            _ => {
                add(MOVE, "Walk");
                add(&[Sprint], "Sprint");
                add(&[Up], "Jump");
            }
        }
    } else if let Some(helm) = subject.helm().filter(Vessel::is_rover) {
        add(&[Forward, Back], "Drive, reverse");
        add(&[Left, Right], "Steer");
        if !helm.ship.dead.is_empty() {
            add(&[Up], "Lift off");
        }
    } else if let Some(helm) = subject.helm() {
        if !helm.on_autopilot() {
            add(&[Up, Down], "Up, down");
            add(MOVE, "Thrust");
            add(&[RollLeft, RollRight], "Roll");
        }
        hints.extend(sheet.go_hint(helm));
        hints.push(sheet.hint(&[Land, Orbit], "Land, orbit"));
    }
    let moves = std::mem::take(&mut hints);
    let mut add = |actions: &[Action], meaning: &str| hints.push(sheet.hint(actions, meaning));
    if subject.is_in_space()
        || subject.view.warp > 1
        || subject.ride().is_some_and(|vessel| vessel.on_autopilot())
    {
        add(&[WarpDown, WarpUp], "Time warp");
    }
    if !game.watching && subject.on_foot.is_some() {
        add(&[Pack], "Pack");
        add(&[Jetpack], &switch("Jetpack", game.hands.jetpack));
        add(&[Blocks], "Build");
        add(&[Light], &switch("Light", game.hands.light));
        add(&[Down, Prone], "Crouch, lie down");
    } else if !game.watching && subject.seat.is_some() {
        add(&[Board], "Leave the seat");
    }
    if let Some(helm) = subject.helm().filter(|_| !game.watching) {
        if !helm.is_rover() {
            let is_assisted = helm.ship.controls.mode == Mode::Assist;
            add(&[Target], "Next target");
            add(&[Assist], &switch("Flight assist", is_assisted));
        }
        let systems = &helm.ship.systems;
        if systems.gear.len() + systems.wheels.len() + systems.clamps.len() > 0 {
            let words = match systems.clamps.is_empty() {
                true => ["Park", "Release the lock"],
                false => ["Park or dock", "Release, undock"],
            };
            add(&[Park], words[usize::from(systems.parked)]);
        }
        if !systems.doors.is_empty() {
            add(
                &[Doors],
                ["Open the doors", "Shut the doors"][usize::from(helm.has_open_door())],
            );
        }
        add(&[Light, Lamps], "Headlight, ship's lights");
    }
    add(&[View, Map], "View, map");
    (moves, hints)
}

/// What keeps `helm` where it is, or how to move it if that is not as usual.
fn getting_going(sheet: &Sheet, helm: Vessel) -> Option<String> {
    let Sheet { subject, keys, .. } = *sheet;
    if helm.ship.systems.parked {
        return Some(format!(
            "It is locked in place.  {} releases it",
            keys.cap(Park)
        ));
    }
    if helm.is_rover() {
        let (drive, left, right) = (keys.cap(Forward), keys.cap(Left), keys.cap(Right));
        let still = subject.velocity().0.norm() < 1.0;
        return still.then(|| format!("Hold {drive} to drive, and steer with {left}{right}"));
    }
    if helm.ship.dead.is_empty() {
        return Some(format!(
            "It has no thrusters.  {} steps out, to build some",
            keys.cap(Board)
        ));
    }
    if helm.seen.grounded && helm.ship.dead.contains(&true) {
        let (leave, repair) = (keys.cap(Board), keys.cap(Repair));
        return Some(match subject.view.costs {
            true => format!("An engine is dead.  {leave} steps out, to weld it"),
            false => {
                format!("{leave} steps out. Then look at the dead engine, and {repair} repairs it")
            }
        });
    }
    let (ship, up) = (
        helm.ship,
        helm.seen.motion.rotation.inverse() * subject.up(),
    );
    let limits = [ship.envelope.negative, ship.envelope.positive];
    let along = |axis: usize| limits[usize::from(up[axis] > 0.0)].force_n[axis] * up[axis].abs();
    let weight_n = ship.mass.kg * subject.body().gravity_at(&helm.centre().position_m).norm();
    let lift = (0..3).map(along).sum::<f64>() / weight_n;
    if helm.seen.grounded && lift < 1.0 {
        return Some(format!(
            "As it lies, it lifts {:.1} of its weight.  {} steps out, to rebuild it",
            (lift * 10.0).floor() / 10.0,
            keys.cap(Board)
        ));
    }
    if helm.ship.mooring == Mooring::Stocks {
        return Some(format!("Hold {} to lift off the stocks", keys.cap(Up)));
    }
    None
}

/// The next step of a trip to another world, for someone who has not made one.
pub fn advice(sheet: &Sheet) -> Option<String> {
    let Sheet {
        subject,
        game,
        keys,
        ..
    } = *sheet;
    let name = |vessel: Vessel| Target::Thing(vessel.seen.id).name(subject);
    if let Some(vessel) = game.offered_seat() {
        return Some(format!(
            "{} Take the seat of {}",
            keys.cap(Board),
            name(vessel)
        ));
    }
    let waits = subject.vessel.is_some_and(|vessel| !vessel.on_autopilot());
    if waits && subject.seat.is_some_and(|seat| !seat.pilot) {
        return Some(format!(
            "A passenger cannot fly the ship.  {} leaves this seat",
            keys.cap(Board)
        ));
    }
    let by_hand = subject.helm().filter(|helm| !helm.on_autopilot());
    if let Some(text) = by_hand.and_then(|helm| getting_going(sheet, helm)) {
        return Some(text);
    }
    let target = game.hands.target(subject)?.name(subject);
    let (at_home, place) = (
        subject.view.body == subject.cosmos.site().0,
        subject.cosmos.name(subject.view.body),
    );
    let flight = subject
        .ride()
        .filter(Vessel::on_autopilot)
        .and_then(|vessel| vessel.ship.report.progress);
    if let Some(progress) = flight {
        let long = progress.time_to_go_s > 30.0 && subject.view.warp == 1;
        let walkable = subject.vessel.is_some_and(|vessel| vessel.is_walkable());
        return match progress.phase {
            Phase::Arrived if subject.seat.is_some() && subject.is_in_space() => Some(format!(
                "You have arrived.  {} leaves the seat, and {} starts your jetpack",
                keys.cap(Board),
                keys.cap(Jetpack)
            )),
            _ if long && walkable => Some(format!(
                "{} speeds up time.  {} lets you walk about on the way",
                keys.cap(WarpUp),
                keys.cap(Board)
            )),
            _ if long => Some(format!(
                "The autopilot is flying.  {} speeds up time",
                keys.cap(WarpUp)
            )),
            _ => None,
        };
    }
    let is_guided = subject.view.objective.is_some();
    match (subject.helm(), subject.on_foot) {
        (Some(helm), _) if helm.is_rover() => None,
        (Some(helm), _) if helm.seen.grounded && is_guided => Some(format!(
            "Hold {} to lift off.  {} steps out",
            keys.cap(Up),
            keys.cap(Board)
        )),
        (Some(_), _) if is_guided => None,
        (Some(helm), _) if helm.seen.grounded && at_home => Some(format!(
            "Hold {} to lift off, or press {} and the autopilot flies to {target}",
            keys.cap(Up),
            keys.cap(Go)
        )),
        (Some(helm), _) if helm.seen.grounded => Some(format!(
            "You are on the {place}.  {} steps out, and {} flies to {target}",
            keys.cap(Board),
            keys.cap(Go)
        )),
        (Some(_), _)
            if !subject.is_in_space()
                && subject.altitude_m() < 150.0
                && subject.velocity().0.norm() < 30.0 =>
        {
            Some(format!(
                "{} steers.  {} lands, and {} flies to {target}",
                if keys.names_pad {
                    cap("RS")
                } else {
                    "The mouse".to_owned()
                },
                keys.cap(Land),
                keys.cap(Go)
            ))
        }
        (_, Some(crew)) if crew.walker.mode() == Footing::Floating => Some(format!(
            "You are adrift.  {} starts your jetpack",
            keys.cap(Jetpack)
        )),
        (_, Some(_))
            if subject
                .ride()
                .is_some_and(|it| it.is_walkable() && it.is_flyable()) =>
        {
            let seat_m = subject
                .ride()?
                .at(subject.ride()?.ship.hull.seats[0].position_m);
            let own_m = subject.seen.motion.relate(&seat_m).position_m;
            let ways = [
                ["to the right", "to the left"],
                ["above", "below"],
                ["behind you", "ahead"],
            ];
            let way = ways[own_m.iamax()][usize::from(own_m[own_m.iamax()] < 0.0)];
            Some(format!("The pilot's seat is {:.0} m {way}", own_m.norm()))
        }
        (_, Some(_)) if at_home && !subject.is_in_space() && !is_guided => {
            let gap_m = |vessel: &Vessel| vessel.gap_m(&subject.seen.motion.position_m);
            let flyable = subject.ships().filter(|vessel| vessel.is_flyable());
            let build = keys.cap(Slot1);
            Some(match flyable.min_by(|a, b| gap_m(a).total_cmp(&gap_m(b))) {
                Some(nearest) => format!(
                    "Fly {} to {target}, or press {build} and build your own",
                    name(nearest)
                ),
                None => format!("Press {build} to build a ship"),
            })
        }
        _ => None,
    }
}

/// What the player could do to the block that they look at.
pub fn prompt(sheet: &Sheet) {
    let offer = sheet
        .game
        .pack
        .offered()
        .map(|words| (words.to_owned(), None));
    let prompt = sheet.game.prompt().map(|it| (it.action, it.refusal));
    if let Some((action, refusal)) = offer.or(prompt) {
        let (text, colour) = match refusal {
            None => (format!("{} {action}", sheet.keys.cap(Board)), ink::TEXT),
            Some(why) => (format!("{action}: {why}"), ink::AMBER),
        };
        let at = sheet.lens.centre + vec2(0.0, 58.0);
        sheet.pen.banner(&text, at, Face::Body, colour);
    }
}
