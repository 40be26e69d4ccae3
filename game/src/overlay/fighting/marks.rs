//! Marks that lie on the world: health bars, enemies, their lairs and what they have fired.

use farhold_world::sim::{Look, Party};
use macroquad::math::{Rect, Vec2, vec2};

use super::guns;
use crate::hud::{Align, Face, faded, ink};
use crate::overlay::{Marker, Pin, Sheet};
use crate::sight::foes::{self, Bulk};
use crate::units;

const BAR: Vec2 = Vec2::new(54.0, 5.0);
/// Beyond this a bar is shown only for what is aimed at.
const BAR_M: f64 = 250.0;
/// On foot and in a seat: the distances within which a creature is marked, and a lair.
const FOE_M: [f64; 2] = [45.0, 600.0];
const LAIR_M: [f64; 2] = [600.0, 3_000.0];
/// The most enemies that are marked, and the most of those that are named and pointed at.
const FOES_MAX: usize = 16;
const NAMED_MAX: usize = 3;

/// A bar over whoever has been hurt of late, and over whoever is aimed at, with their name.
pub fn bars(sheet: &Sheet) {
    let (game, time_s) = (sheet.game, sheet.subject.view.time_s);
    let aimed = game.arsenal.aim.whom.map(|it| it.0);
    for it in game.effects.bars.iter().filter(|it| Some(it.whom) != aimed) {
        bar(
            sheet,
            it.whom,
            it.lately,
            (it.until_s - time_s).min(1.0) as f32,
            false,
        );
    }
    if let Some(whom) = aimed {
        let known = game.effects.bars.iter().find(|it| it.whom == whom);
        bar(sheet, whom, known.map_or(0.0, |it| it.lately), 1.0, true);
    }
}

fn bar(sheet: &Sheet, whom: Party, lately: f64, alpha: f32, is_aimed: bool) -> Option<()> {
    let Sheet {
        pen,
        lens,
        subject,
        game,
        ..
    } = *sheet;
    let content = game.session().content();
    let bulk = Bulk::of(whom, subject.view, content)?;
    (is_aimed || (bulk.centre_m - lens.position_m).norm() < BAR_M).then_some(())?;
    let (at, health) = (lens.project(&bulk.top_m())? - Vec2::Y * 16.0, bulk.health);
    let whole = Rect::new(at.x - BAR.x / 2.0, at.y, BAR.x, BAR.y);
    let part = |area: Rect, share: f64| Rect {
        w: area.w * share.clamp(0.0, 1.0) as f32,
        ..area
    };
    let colour = match whom
        .thing()
        .and_then(|id| subject.view.get(id))
        .map(|it| &it.look)
    {
        _ if foes::is_friend(whom, subject.view) => ink::GOOD,
        Some(Look::Clutter(_)) => ink::AMBER,
        _ => ink::ALARM,
    };
    let shield = 4.0 * f32::from(health.shield_full > 0.0);
    let ground = Rect::new(
        whole.x - 1.5,
        whole.y - 1.5 - shield,
        whole.w + 3.0,
        whole.h + 3.0 + shield,
    );
    pen.rounded(ground, 2.5, faded(ink::PANEL, 0.8 * alpha));
    pen.rounded(part(whole, lately), 1.5, faded(ink::TEXT, alpha));
    pen.rounded(
        part(whole, health.now / health.full),
        1.5,
        faded(colour, alpha),
    );
    if colour == ink::GOOD {
        pen.tick(
            vec2(whole.x - 9.0, whole.center().y),
            9.0,
            faded(colour, alpha),
        );
    }
    if health.shield_full > 0.0 {
        let over = Rect {
            y: whole.y - shield,
            h: 3.0,
            ..whole
        };
        pen.rounded(
            part(over, health.shield / health.shield_full),
            1.0,
            faded(ink::ACCENT, alpha),
        );
    }
    let title = foes::title(whom, subject.view, content).filter(|_| is_aimed)?;
    pen.tag(
        &title,
        at - Vec2::Y * (12.0 + shield),
        Face::Small,
        Align::Centre,
        ink::TEXT,
    );
    Some(())
}

pub fn markers(sheet: &Sheet) -> Vec<Marker> {
    let Sheet {
        subject,
        game,
        lens,
        pen,
        ..
    } = *sheet;
    let (view, content) = (subject.view, game.session().content());
    let seated = usize::from(subject.vessel.is_some());
    let missiles = guns::incoming(sheet).take(NAMED_MAX);
    let mut markers: Vec<Marker> = (missiles
        .map(|(_, it)| Marker::new(sheet, "Missile", it.motion.position_m, ink::ALARM)))
    .collect();
    let locked = subject
        .helm()
        .filter(|it| !it.ship.guns.is_empty())
        .and_then(|it| it.ship.target);
    let mut named = 0;
    for (away_m, seen) in foes::nearest(subject, foes::LOCK_M)
        .into_iter()
        .take(FOES_MAX)
    {
        let (whom, is_locked) = (Party::Thing(seen.id), Some(seen.id) == locked);
        let bulk = Bulk::of(whom, view, content);
        let at_m = bulk.map_or(foes::middle_m(seen), |it| it.top_m() + it.up * 0.25);
        let is_in_view = lens
            .project(&at_m)
            .is_some_and(|at| at.clamp(Vec2::ZERO, pen.size) == at);
        let is_pressing =
            is_locked || (bulk.is_none() && !foes::is_fort(seen)) || foes::hunts(seen, subject);
        // A lock or a bar marks it already.
        let has_mark = is_locked
            || game.effects.bars.iter().any(|it| it.whom == whom)
            || game.arsenal.aim.whom.is_some_and(|it| it.0 == whom);
        if (is_in_view && has_mark) || !(is_pressing || away_m < FOE_M[seated]) {
            continue;
        }
        let is_named =
            is_pressing && (!is_in_view || bulk.is_none()) && (is_locked || named < NAMED_MAX);
        named += usize::from(is_named);
        let title = foes::title(whom, view, content).unwrap_or_else(|| "Enemy".to_owned());
        markers.push(Marker {
            pin: if is_named { Pin::Gem } else { Pin::Speck },
            away_m,
            ..Marker::new(sheet, &title, at_m, ink::ALARM)
        });
    }
    let lairs = view
        .combat
        .lairs
        .iter()
        .filter(|it| it.guards > 0)
        .map(|lair| {
            let title = format!("{}, {}", lair.title, units::count(lair.guards, "guard"));
            Marker {
                pin: Pin::Outline(0.0),
                points: false,
                ..Marker::new(
                    sheet,
                    &title,
                    lair.position_m + subject.up() * 4.0,
                    ink::ALARM,
                )
            }
        });
    let mut lairs: Vec<Marker> = lairs
        .filter(|it| (FOE_M[0]..LAIR_M[seated]).contains(&it.away_m))
        .collect();
    lairs.sort_by(|a, b| a.away_m.total_cmp(&b.away_m));
    markers.extend(lairs.into_iter().take(NAMED_MAX));
    markers
}
