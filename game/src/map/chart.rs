//! What the map draws over the system: orbits, marks, and the subject's predicted path.

use farhold_physics::rigid::Motion;
use farhold_physics::space::{CelestialId, Orbit};
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};
use nalgebra::Vector3;

use super::entry_m;
use super::path::{End, Leg, predict};
use crate::hud::{Align, Face, MARGIN, Pen, ink};
use crate::input::Action;
use crate::overlay::{Hint, Sheet, instruments, key_list};
use crate::sight::{Subject, Target};
use crate::units;

const LEG_INKS: [Color; 3] = [ink::ACCENT, Color::new(0.85, 0.6, 1.0, 1.0), ink::GOOD];
const LAP_POINTS: u32 = 160;
/// The most things whose orbits are drawn, besides the target's.
const ORBITS_MAX: usize = 24;

struct Chart<'a> {
    sheet: &'a Sheet<'a>,
    /// The centre and the radius of each body.
    globes: Vec<(Vector3<f64>, f64)>,
    /// Where names have been written, so that later ones keep off them.
    taken: Vec<Rect>,
}

/// Draws the map, with `hovered` lit as what a click would pick.
pub fn draw(sheet: &Sheet, hovered: Option<Target>) {
    let subject = sheet.subject;
    let (system, view) = (subject.cosmos.system(), subject.view);
    let globes = system.iter().map(|(id, body)| {
        (
            system.relative(id, view.body, view.time_s).position_m,
            body.radius_m(),
        )
    });
    let mut chart = Chart {
        sheet,
        globes: globes.collect(),
        taken: Vec::new(),
    };
    let target = sheet.game.hands.target(subject);
    let mut marks = Target::all(subject);
    marks.retain(|mark| Some(*mark) != target && Some(*mark) != hovered);
    let marks: Vec<Target> = target
        .into_iter()
        .chain(hovered.filter(|_| hovered != target))
        .chain(marks)
        .collect();

    for (index, mark) in marks.iter().take(ORBITS_MAX).enumerate() {
        let chosen = index == 0 && target.is_some();
        chart.orbit_of(
            *mark,
            if chosen {
                Color {
                    a: 0.6,
                    ..ink::AMBER
                }
            } else {
                Color { a: 0.2, ..ink::DIM }
            },
        );
    }
    let own = subject.motion();
    let aloft = !subject
        .ride()
        .map_or(subject.seen.grounded, |vessel| vessel.seen.grounded);
    let legs = if aloft {
        predict(
            system,
            view.body,
            own.position_m,
            own.velocity_mps,
            view.time_s,
        )
    } else {
        Vec::new()
    };
    if let Some(at) = sheet.lens.project(&own.position_m) {
        sheet.pen.fill(&Pen::polygon(at, 5.0, 16), ink::ACCENT);
        sheet.pen.ring(at, 9.0, ink::ACCENT);
        chart.name(at, 9.0, "You", ink::ACCENT);
    }
    chart.path(&legs);
    for mark in marks {
        let colour = if Some(mark) == target {
            ink::AMBER
        } else if Some(mark) == hovered {
            ink::GOOD
        } else {
            ink::TEXT
        };
        chart.mark(mark, colour, Some(mark) == target || Some(mark) == hovered);
    }
    for lair in view.combat.lairs.iter().filter(|it| it.guards > 0) {
        // From far off, the camps would only hide the mark of someone among them.
        let is_apart = |at: &Vec2| {
            sheet
                .lens
                .project(&own.position_m)
                .is_none_or(|it| it.distance(*at) > 12.0)
        };
        if let Some(at) = chart.visible(&lair.position_m).filter(is_apart) {
            sheet.pen.fill(&Pen::polygon(at, 4.5, 3), ink::ALARM);
            let title = format!("{}, {}", lair.title, units::count(lair.guards, "guard"));
            chart.name(at, 4.5, &title, ink::ALARM);
        }
    }
    readout(sheet, &legs, target);
    instruments(sheet);
    crate::overlay::banners(sheet, None);
    let mouse = [
        ("Click", "Pick a target"),
        ("Drag", "Turn"),
        ("Right drag", "Pan"),
        ("Wheel", "Zoom"),
    ];
    if sheet.keys.names_pad {
        return;
    }
    let by_mouse = |(how, what): (&str, &str)| Hint {
        caps: how.to_owned(),
        ..sheet.hint(&[], what)
    };
    let mut hints: Vec<_> = mouse.map(by_mouse).into();
    hints.push(sheet.hint(&[Action::Target], "Next target"));
    hints.extend(
        subject
            .helm()
            .filter(|_| !sheet.game.watching)
            .and_then(|helm| sheet.go_hint(helm)),
    );
    hints.push(sheet.hint(&[Action::WarpDown, Action::WarpUp], "Time warp"));
    hints.push(sheet.hint(&[Action::Map], "Close the map"));
    key_list(sheet, &hints);
}

impl Chart<'_> {
    fn centre_m(&self, body: CelestialId) -> Vector3<f64> {
        self.globes[body.index()].0
    }

    /// Where a point appears, unless a body hides it.
    fn visible(&self, point_m: &Vector3<f64>) -> Option<Vec2> {
        let lens = &self.sheet.lens;
        let way_m = point_m - lens.position_m;
        // A little under its radius, so that it does not hide what stands on it.
        let hides = |(centre_m, radius_m): &(Vector3<f64>, f64)| {
            entry_m(
                &(centre_m - lens.position_m),
                radius_m * 0.98,
                &way_m.normalize(),
            )
            .is_some_and(|entry_m| entry_m < way_m.norm())
        };
        lens.project(point_m)
            .filter(|_| !self.globes.iter().any(hides))
    }

    fn curve(&self, points_m: impl Iterator<Item = Vector3<f64>>, width: f32, colour: Color) {
        let points: Vec<Option<Vec2>> = points_m.map(|point_m| self.visible(&point_m)).collect();
        for run in points.split(Option::is_none) {
            self.sheet.pen.stroke(
                &run.iter().flatten().copied().collect::<Vec<_>>(),
                false,
                width,
                colour,
            );
        }
    }

    fn orbit_of(&self, mark: Target, colour: Color) {
        let Subject { cosmos, view, .. } = *self.sheet.subject;
        let system = cosmos.system();
        let (parent, orbit) = match (mark, mark.locate(self.sheet.subject)) {
            (Target::Body(body), _) => match system[body].satellite {
                // The way round the sun would be a straight line through everything else.
                Some(path) if Some(path.parent) != cosmos.sun() => (path.parent, path.orbit),
                _ => return,
            },
            (Target::Thing(id), Some((motion, _)))
                if view.get(id).is_some_and(|seen| !seen.grounded) =>
            {
                let ruled = |body: CelestialId| {
                    system.ruler_at(
                        body,
                        &(motion.position_m - self.centre_m(body)),
                        view.time_s,
                    )
                };
                let parent = ruled(ruled(view.body));
                let Motion {
                    position_m,
                    velocity_mps,
                    ..
                } = system
                    .relative(view.body, parent, view.time_s)
                    .carry(&motion);
                (
                    parent,
                    Orbit {
                        mu_m3ps2: system[parent].mu_m3ps2(),
                        position_m,
                        velocity_mps,
                    },
                )
            }
            _ => return,
        };
        if let Some(lap_s) = orbit.period_s() {
            let point_m = |step| {
                self.centre_m(parent)
                    + orbit
                        .after(lap_s * f64::from(step) / f64::from(LAP_POINTS))
                        .position_m
            };
            self.curve((0..=LAP_POINTS).map(point_m), 1.2, colour);
        }
    }

    fn path(&mut self, legs: &[Leg]) {
        let Subject { cosmos, view, .. } = *self.sheet.subject;
        let system = cosmos.system();
        // A leg about a moon that is still to come is drawn where that moon will be.
        let mut frame = view.body;
        for (leg, colour) in legs.iter().zip(LEG_INKS) {
            frame = frame.min(leg.body);
            let centre_m = self.centre_m(frame);
            let placed = |&(time_s, at_m): &(f64, Vector3<f64>)| {
                centre_m + system.relative(leg.body, frame, time_s).position_m + at_m
            };
            self.curve(leg.points.iter().map(placed), 2.2, colour);

            let radius_m = system[leg.body].radius_m();
            let mut notes = Vec::new();
            for three in leg.points.windows(3) {
                let [before, here, after] = [0, 1, 2].map(|index| three[index].1.norm());
                if here < before && here <= after {
                    notes.push((
                        three[1],
                        format!(
                            "Periapsis {}",
                            units::distance(leg.orbit.periapsis_m() - radius_m)
                        ),
                    ));
                } else if let Some(apoapsis_m) = leg
                    .orbit
                    .apoapsis_m()
                    .filter(|_| here > before && here >= after)
                {
                    notes.push((
                        three[1],
                        format!("Apoapsis {}", units::distance(apoapsis_m - radius_m)),
                    ));
                }
            }
            let end = match leg.end {
                End::Impact => Some("Impact"),
                End::Enters(next) => Some(if next > leg.body {
                    "Encounter"
                } else {
                    "Escape"
                }),
                End::Lap | End::Fades => None,
            };
            notes.extend(leg.points.last().copied().zip(end.map(str::to_owned)));
            for (point, text) in notes {
                if let Some(at) = self.sheet.lens.project(&placed(&point)) {
                    self.sheet.pen.fill(&Pen::polygon(at, 5.0, 3), colour);
                    self.name(at, 5.0, &text, colour);
                }
            }
        }
    }

    fn mark(&mut self, mark: Target, colour: Color, always: bool) {
        let Sheet {
            pen, lens, subject, ..
        } = *self.sheet;
        let Some((Motion { position_m, .. }, radius_m)) = mark.locate(subject) else {
            return;
        };
        let at = if always || radius_m > 0.0 {
            lens.project(&position_m)
        } else {
            self.visible(&position_m)
        };
        let Some(at) = at else {
            return;
        };
        let radius = (lens.focal
            * (radius_m / (position_m - lens.position_m).norm())
                .min(0.9)
                .asin()
                .tan()) as f32
            + 5.0;
        if radius_m == 0.0 {
            pen.trace(&Pen::polygon(at, radius, 4), true, colour);
        } else if always || radius < 12.0 {
            pen.trace(&Pen::polygon(at, radius, 64), true, colour);
        }
        self.name(at, radius, &units::title(&mark.name(subject)), colour);
    }

    /// Writes `text` beside a mark of `radius`, on the first side that is free.
    fn name(&mut self, at: Vec2, radius: f32, text: &str, colour: Color) {
        let pen = self.sheet.pen;
        let width = pen.width(text, Face::Small) + 6.0;
        let reach = vec2(radius + 4.0 + width / 2.0, radius + 11.0);
        let places = [Vec2::Y, Vec2::NEG_Y, Vec2::X, Vec2::NEG_X]
            .map(|side| Rect::new(-width / 2.0, -7.5, width, 15.0).offset(at + side * reach));
        if let Some(place) = places
            .into_iter()
            .find(|place| !self.taken.iter().any(|other| other.overlaps(place)))
        {
            let ground = Color {
                a: 0.55 * colour.a,
                ..ink::SHADOW
            };
            pen.rounded(place, 4.0, ground);
            pen.text(text, place.center(), Face::Small, Align::Centre, colour);
            self.taken.push(place);
        }
    }
}

/// What happens at the end of `leg`, and when.
fn ending(subject: &Subject, leg: &Leg) -> Option<String> {
    let when = units::duration(leg.points.last()?.0 - subject.view.time_s);
    match leg.end {
        End::Impact => Some(format!(
            "Hits the {} in {when}",
            subject.cosmos.name(leg.body)
        )),
        End::Enters(next) if next > leg.body => {
            Some(format!("Meets the {} in {when}", subject.cosmos.name(next)))
        }
        End::Enters(_) => Some(format!(
            "Leaves the {} in {when}",
            subject.cosmos.name(leg.body)
        )),
        End::Lap | End::Fades => None,
    }
}

/// The panel of figures for the present orbit and the target.
fn readout(sheet: &Sheet, legs: &[Leg], target: Option<Target>) {
    const WIDTH: f32 = 260.0;
    const ROW: f32 = 20.0;
    let Sheet { pen, subject, .. } = *sheet;
    let (place, radius_m) = (
        subject.cosmos.name(subject.view.body).to_uppercase(),
        subject.body().radius_m(),
    );
    let mut rows = Vec::new();
    let mut add = |name: &str, value: String, colour| rows.push((name.to_owned(), value, colour));
    if let Some(Leg { orbit, .. }) = legs.first() {
        let low_m = orbit.periapsis_m() - radius_m;
        add(
            &format!("PATH ABOUT THE {place}"),
            "engines off".to_owned(),
            ink::ACCENT,
        );
        add(
            "Apoapsis",
            orbit.apoapsis_m().map_or("escapes".to_owned(), |far_m| {
                units::distance(far_m - radius_m)
            }),
            ink::TEXT,
        );
        add(
            "Periapsis",
            if low_m < 0.0 {
                "under the ground".to_owned()
            } else {
                units::distance(low_m)
            },
            ink::TEXT,
        );
        if let Some(lap_s) = orbit.period_s().filter(|_| low_m > 0.0) {
            add("One lap", units::duration(lap_s), ink::TEXT);
        }
        for text in legs.iter().filter_map(|leg| ending(subject, leg)) {
            add(&text, String::new(), ink::TEXT);
        }
    } else {
        add(&format!("ON THE {place}"), String::new(), ink::ACCENT);
    }
    if let Some((target, (motion, radius_m))) =
        target.and_then(|target| Some((target, target.locate(subject)?)))
    {
        let own = subject.motion();
        add("TARGET", units::title(&target.name(subject)), ink::AMBER);
        add(
            "Distance",
            units::distance((motion.position_m - own.position_m).norm() - radius_m),
            ink::TEXT,
        );
        add(
            "Relative speed",
            units::speed((motion.velocity_mps - own.velocity_mps).norm()),
            ink::TEXT,
        );
    }
    let height = ROW * rows.len() as f32 + 16.0;
    let area = Rect::new(
        pen.size.x - MARGIN - WIDTH,
        pen.size.y - MARGIN - height,
        WIDTH,
        height,
    );
    pen.panel(area);
    for (index, (name, value, colour)) in rows.iter().enumerate() {
        let y = area.y + 8.0 + ROW * (index as f32 + 0.5);
        pen.text(
            name,
            vec2(area.x + 12.0, y),
            Face::Small,
            Align::Left,
            *colour,
        );
        pen.text(
            value,
            vec2(area.right() - 12.0, y),
            Face::Small,
            Align::Right,
            *colour,
        );
    }
}
