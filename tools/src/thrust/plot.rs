//! Draws an envelope as SVG: its twelve bars, and the reachable force in the three planes.

use std::io;

use farhold_physics::thrust::{Allocator, Envelope, Rig};
use nalgebra::Vector2;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Axis;
use super::limits::Diagnosis;
use super::vehicle::Vehicle;
use super::{outline, text};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<io::Error>>;

const FONT: &str = "sans-serif";
const PURE: RGBColor = RGBColor(31, 106, 178);
const INSTALLED: RGBColor = RGBColor(222, 226, 232);
const INK: RGBColor = RGBColor(40, 44, 52);

/// The axes across and up each plot.
const PLANES: [[usize; 2]; 3] = [[0, 1], [2, 1], [0, 2]];

pub fn svg(vehicle: &Vehicle, allocator: &Allocator) -> Drawn<String> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (1200, 790)).into_drawing_area();
    page.fill(&WHITE)?;
    let (head, body) = page.split_vertically(80);
    head.draw_text(
        &vehicle.title(),
        &(FONT, 26).into_font().color(&INK),
        (24, 18),
    )?;
    for (x, colour, meaning) in [
        (24, PURE, "Pure: every other axis held at zero"),
        (340, INSTALLED, "Installed: side effects ignored"),
    ] {
        head.draw(&Rectangle::new([(x, 54), (x + 14, 68)], colour.filled()))?;
        head.draw_text(meaning, &label(HPos::Left), (x + 22, 61))?;
    }
    let (upper, lower) = body.split_vertically(280);
    let diagnosis = Diagnosis::new(&vehicle.rig);
    for (area, axes) in upper.split_evenly((1, 2)).iter().zip(Axis::all().chunks(6)) {
        bars(area, axes, allocator.envelope(), &diagnosis)?;
    }
    for (area, axes) in lower.split_evenly((1, 3)).iter().zip(PLANES) {
        plane(area, &vehicle.rig, allocator, axes)?;
    }
    page.present()?;
    drop((page, head, body, upper, lower));
    Ok(svg)
}

fn label(side: HPos) -> TextStyle<'static> {
    (FONT, 16)
        .into_font()
        .color(&INK)
        .pos(Pos::new(side, VPos::Center))
}

fn bars(area: &Area, axes: &[Axis], envelope: &Envelope, diagnosis: &Diagnosis) -> Drawn {
    const LEFT: i32 = 140;
    const LENGTH: f64 = 340.0;
    let longest = axes
        .iter()
        .map(|&axis| diagnosis.installed(axis))
        .fold(f64::MIN_POSITIVE, f64::max);
    let kind = if axes[0].is_force() {
        "force"
    } else {
        "torque"
    };
    let title = format!("Largest {kind}, {}", axes[0].unit());
    area.draw_text(&title, &(FONT, 20).into_font().color(&INK), (24, 16))?;
    for (&axis, y) in axes.iter().zip((66..).step_by(36)) {
        let limit = axis.limit(envelope);
        for (size, colour) in [(diagnosis.installed(axis), INSTALLED), (limit, PURE)] {
            let right = LEFT + (LENGTH * (size / longest).min(1.0)) as i32;
            area.draw(&Rectangle::new(
                [(LEFT, y - 12), (right, y + 12)],
                colour.filled(),
            ))?;
        }
        area.draw_text(
            &format!("{} {}", axis.key(), axis.meaning()),
            &label(HPos::Left),
            (24, y),
        )?;
        area.draw_text(&text::figure(limit), &label(HPos::Right), (570, y))?;
    }
    Ok(())
}

fn plane(area: &Area, rig: &Rig, allocator: &Allocator, axes: [usize; 2]) -> Drawn {
    let (pure, installed) = (
        outline::pure(rig, allocator, axes),
        outline::installed(rig, axes),
    );
    let (low, high) = installed.iter().fold(
        (Vector2::zeros(), Vector2::zeros()),
        |(low, high), corner| (corner.inf(&low), corner.sup(&high)),
    );
    // Both axes share one scale, so that directions are true.
    let half_n = Some(0.55 * (high - low).max())
        .filter(|half| *half > 1e-200)
        .unwrap_or(1.0);
    let (unit_n, unit) = [(1e6, "MN"), (1e3, "kN")]
        .into_iter()
        .find(|(unit_n, _)| half_n >= *unit_n)
        .unwrap_or((1.0, "N"));
    let middle = (low + high) / 2.0;
    let [across, up] = [0, 1].map(|i| (middle[i] - half_n) / unit_n..(middle[i] + half_n) / unit_n);
    let names = axes.map(|axis| ["x", "y", "z"][axis]);
    let mut chart = ChartBuilder::on(area)
        .caption(
            format!("Force in the {}-{} plane", names[0], names[1]),
            (FONT, 20).into_font().color(&INK),
        )
        .margin(18)
        .x_label_area_size(62)
        .y_label_area_size(62)
        .build_cartesian_2d(across.clone(), up.clone())?;
    let points = |corners: &[Vector2<f64>]| -> Vec<(f64, f64)> {
        let closed = corners.iter().chain(corners.first());
        closed
            .map(|corner| (corner.x / unit_n, corner.y / unit_n))
            .collect()
    };
    chart.draw_series([Polygon::new(points(&installed), INSTALLED)])?;
    let tick = |value: &f64| {
        text::figure(if value.abs() * unit_n < 1e-9 * half_n {
            0.0
        } else {
            *value
        })
    };
    let [x_title, y_title] = axes.map(|index| {
        let axis = Axis { index, sign: 1.0 };
        format!("{} ({}), {unit}", axis.key(), axis.meaning())
    });
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(INK.mix(0.1))
        .label_style((FONT, 14))
        .x_labels(7)
        .y_labels(7)
        .x_label_formatter(&tick)
        .y_label_formatter(&tick)
        .x_desc(x_title)
        .y_desc(y_title)
        .draw()?;
    let through_zero = [
        [(across.start, 0.0), (across.end, 0.0)],
        [(0.0, up.start), (0.0, up.end)],
    ];
    chart.draw_series(through_zero.map(|ends| PathElement::new(ends, INK.mix(0.4))))?;
    chart.draw_series([Polygon::new(points(&pure), PURE.mix(0.35))])?;
    chart.draw_series([PathElement::new(points(&pure), PURE.stroke_width(3))])?;
    Ok(())
}
