//! Explains the debug view of crowds, and says what their commander has in mind.

use farhold_world::sim::Doing;
use macroquad::color::Color;
use macroquad::math::{Rect, vec2};
use nalgebra::{Point3, Vector3};

use super::Sheet;
use crate::hud::{Align, Face, MARGIN, ink};
use crate::stage::crowd::ACTIONS;

/// Says what each colour is, with how many have it, and what the agent nearest the crosshair is doing.
pub fn legend(sheet: &Sheet) {
    const ROW: f32 = 18.0;
    let Sheet {
        pen,
        lens,
        subject,
        game,
        ..
    } = *sheet;
    let agents = || {
        (subject.view.crowds.iter())
            .flat_map(|crowd| crowd.agents.iter().map(move |it| (crowd, it)))
    };
    let height = ROW * ACTIONS.len() as f32 + 16.0;
    let area = Rect::new(
        pen.size.x - MARGIN - 150.0,
        (pen.size.y - height) / 2.0,
        150.0,
        height,
    );
    let offs = agents().filter_map(|(crowd, it)| {
        let at = lens.project(&(crowd.place.pose() * Point3::from(it.position_m)).coords)?;
        Some((at.distance(lens.centre), at, it))
    });
    if agents().next().is_none() {
        return;
    }
    minds(sheet, area);
    pen.panel(area);
    for ((action, name, [red, green, blue]), row) in ACTIONS.into_iter().zip(0_u8..) {
        let (y, count) = (
            area.y + 8.0 + ROW * (f32::from(row) + 0.5),
            agents().filter(|it| it.1.action == action).count(),
        );
        pen.rounded(
            Rect::new(area.x + 10.0, y - 5.0, 10.0, 10.0),
            2.0,
            Color::from_rgba(red, green, blue, 255),
        );
        pen.text(
            name,
            vec2(area.x + 28.0, y),
            Face::Small,
            Align::Left,
            ink::DIM,
        );
        pen.text(
            &count.to_string(),
            vec2(area.right() - 10.0, y),
            Face::Small,
            Align::Right,
            ink::TEXT,
        );
    }
    if let Some((_, at, it)) = offs
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|it| it.0 < 80.0)
    {
        let title = game
            .session()
            .content()
            .agent_kind(it.kind)
            .map_or("", |kind| &kind.title);
        let text = format!(
            "{title}: {:?}, {:.1} m/s, {:.0}% health",
            it.action,
            it.gait_mps,
            100.0 * it.health
        );
        pen.ring(at, 6.0, ink::TEXT);
        pen.tag(
            &text,
            at + vec2(0.0, 20.0),
            Face::Small,
            Align::Centre,
            ink::TEXT,
        );
    }
}

/// What each animal has chosen, with a line to where that takes it, and the commander's plan under `panel`.
fn minds(sheet: &Sheet, panel: Rect) {
    let Sheet {
        pen, lens, subject, ..
    } = *sheet;
    let view = subject.view;
    if let Some(outpost) = &view.minds.outpost {
        let text = format!("Commander: {:?}, stock {:.0}", outpost.plan, outpost.stock);
        pen.tag(
            &text,
            panel.point() + panel.size() + vec2(-4.0, 14.0),
            Face::Small,
            Align::Right,
            ink::TEXT,
        );
    }
    let animals = view.minds.animals.iter().filter_map(|mind| {
        let crowd = view.crowds.iter().find(|it| it.site == mind.id.site())?;
        let at_m = crowd.get(mind.id)?.position_m;
        let ends_m = [at_m, Vector3::new(mind.goal_m.x, at_m.y, mind.goal_m.y)];
        let [at, goal] =
            ends_m.map(|it| lens.project(&(crowd.place.pose() * Point3::from(it)).coords));
        Some((mind.doing, at?, goal))
    });
    for (doing, at, goal) in animals {
        let text = match doing {
            Doing::Chasing(_) => "Chasing".to_owned(),
            _ => format!("{doing:?}"),
        };
        if let Some(goal) =
            goal.filter(|_| matches!(doing, Doing::Roaming | Doing::Regrouping | Doing::Fleeing))
        {
            pen.stroke(&[at, goal], false, 1.0, ink::GOOD);
        }
        pen.tag(
            &text,
            at + vec2(0.0, 10.0),
            Face::Small,
            Align::Centre,
            ink::GOOD,
        );
    }
}
