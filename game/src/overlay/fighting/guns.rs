//! What a pilot is shown of a ship's guns: how they stand, the lock, the lead and incoming missiles.

use farhold_world::content::{Key, ShotForm};
use farhold_world::grid::Shape;
use farhold_world::sim::{GunSeen, GunState, Lead, Party, Seen, ShipSeen, ShotSeen};
use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};
use nalgebra::Vector3;

use crate::hud::{Align, Face, Pen, faded, ink};
use crate::overlay::Sheet;
use crate::play::Game;
use crate::sight::Vessel;
use crate::sight::foes::{self, Bulk};
use crate::units;

/// The lines of the cockpit's panel: one for each weapon that the ship has.
pub fn gun_states(game: &Game, ship: &ShipSeen) -> Vec<(String, (String, Color))> {
    let content = game.session().content();
    let mut weapons: Vec<Key> = ship
        .guns
        .iter()
        .filter_map(|it| it.block.kind.weapon())
        .collect();
    weapons.sort();
    weapons.dedup();
    let line = |key: Key| {
        let weapon = content.weapon(key)?;
        let guns = ship
            .guns
            .iter()
            .filter(|it| it.block.kind.weapon() == Some(key));
        let guns: Vec<&GunSeen> = guns.collect();
        let count = |state: GunState| guns.iter().filter(|it| it.state == state).count();
        let ammo = weapon
            .ammo
            .as_ref()
            .map_or("ammunition", |it| content.title(it))
            .to_lowercase();
        let faults = [
            (GunState::NoAmmo, format!("no {ammo}")),
            (GunState::NoPower, "no power".to_owned()),
            (
                GunState::Broken,
                format!("{} broken", count(GunState::Broken)),
            ),
            (
                GunState::Blocked,
                format!("{} blocked", count(GunState::Blocked)),
            ),
        ];
        let (state, colour) = match faults.into_iter().find(|it| count(it.0) > 0) {
            Some((_, fault)) => (fault, ink::ALARM),
            None if count(GunState::Holding) > 0 => ("holding fire".to_owned(), ink::AMBER),
            None if guns.iter().any(|it| it.target.is_some()) => ("firing".to_owned(), ink::ACCENT),
            None if count(GunState::Ready) == 0 => ("reloading".to_owned(), ink::AMBER),
            None => ("ready".to_owned(), ink::GOOD),
        };
        let left = guns.first()?.ammo.filter(|it| *it > 0);
        let left = left.map_or(String::new(), |it| format!(", {} left", units::tally(it)));
        Some((
            format!("{} ×{}", weapon.title.to_uppercase(), guns.len()),
            (state + &left, colour),
        ))
    };
    weapons.into_iter().filter_map(line).collect()
}

/// The missiles that are steering for the subject, each after its distance.
pub fn incoming<'a>(sheet: &Sheet<'a>) -> impl Iterator<Item = (f64, &'a ShotSeen)> + use<'a> {
    let (subject, content) = (sheet.subject, sheet.game.session().content());
    let (here_m, ride) = (
        subject.motion().position_m,
        subject.ride().map(|it| Party::Thing(it.seen.id)),
    );
    let is_incoming = move |shot: &&ShotSeen| {
        (foes::is_own(subject, shot.target) || (ride.is_some() && shot.target == ride))
            && content
                .shot(shot.kind)
                .is_some_and(|it| it.form == ShotForm::Missile)
    };
    let shots = subject.view.combat.shots.iter().filter(is_incoming);
    shots.map(move |shot| ((shot.motion.position_m - here_m).norm(), shot))
}

/// Returns where the guns point, in a ship that has any.
pub fn draw(sheet: &Sheet) -> Option<Vec2> {
    let Sheet {
        pen, lens, subject, ..
    } = *sheet;
    if let Some(away_m) = incoming(sheet).map(|it| it.0).min_by(f64::total_cmp) {
        let colour =
            [ink::ALARM, ink::TEXT][usize::from((subject.view.time_s * 3.0).fract() < 0.3)];
        let text = format!("MISSILE INCOMING  {}", units::distance(away_m));
        pen.banner(&text, lens.centre + Vec2::Y * 226.0, Face::Large, colour);
    }
    let vessel = subject.helm().filter(|it| !it.ship.guns.is_empty())?;
    let fixed = vessel
        .ship
        .guns
        .iter()
        .filter(|it| it.block.kind.shape() != Shape::Turret);
    let gun = fixed.min_by_key(|it| it.block.kind.shape() as u8);
    let nose = gun.and_then(|it| lens.toward(&(vessel.seen.motion.rotation * it.aim)));
    let lead = subject.view.combat.lead;
    let is_wanted =
        |seen: &&Seen| foes::is_foe(seen) || lead.is_some_and(|it| it.distance_m < it.reach_m);
    let locked = (vessel.ship.target.and_then(|id| subject.view.get(id))).filter(is_wanted);
    let colour = match lead.filter(|_| locked.is_some()) {
        Some(it) if it.distance_m > it.reach_m => ink::DIM,
        Some(it) if it.on_target => ink::GOOD,
        Some(_) => ink::AMBER,
        None => ink::TEXT,
    };
    let at = locked.and_then(|seen| lock(sheet, seen, lead));
    if let Some((nose, gun)) = nose.zip(gun) {
        // The guns bend their fire to a lead that is anywhere within this ring.
        let weapon = gun
            .block
            .kind
            .weapon()
            .and_then(|it| sheet.game.session().content().weapon(it));
        let radius = weapon.map_or(0.0, |it| lens.focal * it.gimbal.0.to_radians()) as f32;
        pen.ring(
            nose,
            radius.max(8.0),
            faded(colour, if locked.is_some() { 0.9 } else { 0.35 }),
        );
    }
    // As a direction, like the nose, so that the two meet when the guns are laid wherever the camera is.
    if let Some(pip) = lead
        .filter(|_| locked.is_some())
        .and_then(|it| lens.toward(&it.aim_m))
    {
        if let Some(at) = at.filter(|at| at.distance(pip) > 12.0) {
            pen.stroke(
                &[at, pip + (at - pip).normalize() * 8.0],
                false,
                1.2,
                faded(colour, 0.6),
            );
        }
        pen.trace(&Pen::polygon(pip, 8.0, 4), true, colour);
        let core = if colour == ink::GOOD { 8.0 } else { 3.0 };
        pen.fill(&Pen::polygon(pip, core, 4), colour);
    }
    nose
}

/// Brackets round the locked target, with its distance and its state. Returns where it is.
fn lock(sheet: &Sheet, seen: &Seen, lead: Option<Lead>) -> Option<Vec2> {
    let Sheet {
        pen,
        lens,
        subject,
        game,
        ..
    } = *sheet;
    let (content, whom) = (game.session().content(), Party::Thing(seen.id));
    let (at_m, vessel): (Vector3<f64>, _) = (foes::middle_m(seen), Vessel::of(seen));
    let at = lens.project(&at_m)?;
    let radius_m = match vessel {
        Some(it) => 0.4 * it.ship.hull.bounds.1.norm(),
        None => {
            Bulk::of(whom, subject.view, content).map_or(1.0, |it| it.radius_m + it.half_axis_m)
        }
    };
    let half =
        ((lens.focal * radius_m / (at_m - lens.position_m).norm()) as f32 + 6.0).clamp(18.0, 140.0);
    let colour = if foes::is_foe(seen) {
        ink::ALARM
    } else {
        ink::AMBER
    };
    for corner in [
        vec2(1.0, 1.0),
        vec2(1.0, -1.0),
        vec2(-1.0, 1.0),
        vec2(-1.0, -1.0),
    ] {
        let arms = [
            vec2(half - 9.0, half),
            Vec2::splat(half),
            vec2(half, half - 9.0),
        ];
        pen.trace(&arms.map(|it| at + it * corner), false, colour);
    }
    // Anything else has a marker of its own.
    if !foes::is_foe(seen) {
        return Some(at);
    }
    let away_m = lead.map_or((at_m - subject.motion().position_m).norm(), |it| {
        it.distance_m
    });
    let title = foes::title(whom, subject.view, content).unwrap_or_else(|| "Enemy".to_owned());
    let lines = [
        Some((format!("{title}  {}", units::distance(away_m)), colour)),
        lead.map(|it| match it.distance_m > it.reach_m {
            true => (
                format!("Too far: guns reach {}", units::distance(it.reach_m)),
                ink::AMBER,
            ),
            false => (
                format!("Guns reach {}", units::distance(it.reach_m)),
                ink::DIM,
            ),
        }),
        vessel.map(|Vessel { ship, .. }| {
            let engines = ship.dead.iter().filter(|dead| !**dead).count();
            let guns = ship
                .guns
                .iter()
                .filter(|it| it.state != GunState::Broken)
                .count();
            (
                format!(
                    "{}, {}",
                    units::count(engines, "engine"),
                    units::count(guns, "gun")
                ),
                ink::DIM,
            )
        }),
    ];
    for ((text, colour), row) in lines.into_iter().flatten().zip(0_u8..) {
        let offset = vec2(
            half.max(30.0) + 10.0,
            16.0 * f32::from(row) - half.min(30.0) - 8.0,
        );
        pen.tag(&text, at + offset, Face::Small, Align::Left, colour);
    }
    Some(at)
}
