//! The SVG plot of a siege: its figures against time, its rows, and a map of its last tick.

use farhold_physics::rigid::Motion;
use farhold_world::sim::{Action, SiteId, World};
use plotters::coord::Shift;
use plotters::prelude::*;

use super::{Report, Second};
use crate::text::printable;

const MAP_PX: u32 = 880;
const CHARTS_PX: u32 = 620;
const HEADING_PX: u32 = 50;

const BLUE: RGBColor = RGBColor(31, 92, 168);
const RED: RGBColor = RGBColor(204, 40, 40);
const GREY: RGBColor = RGBColor(160, 160, 160);
const DARK: RGBColor = RGBColor(50, 50, 50);
const LEGEND: [(&str, RGBColor); 5] = [
    ("walking", BLUE),
    ("attacking", RED),
    ("queued or arrived", GREY),
    ("stuck or idle", RGBColor(200, 40, 200)),
    ("dead", RGBColor(240, 215, 150)),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub fn draw(report: &Report, world: &World, site: SiteId, text: &mut String) -> Drawn {
    let page = SVGBackend::with_string(text, (CHARTS_PX + MAP_PX, HEADING_PX + MAP_PX));
    let page = page.into_drawing_area();
    page.fill(&WHITE)?;
    let title = format!(
        "{}: {:.1} kills a second",
        printable(&report.name),
        report.kills_per_second
    );
    page.draw_text(&title, &("sans-serif", 26).into_text_style(&page), (20, 14))?;
    let (charts, map) = page
        .split_vertically(HEADING_PX)
        .1
        .split_horizontally(CHARTS_PX);
    let charts = charts.split_evenly((4, 1));
    against_time(&charts[0], "Kills a second", report, |it| {
        Some(it.kills.into())
    })?;
    against_time(&charts[1], "Overlapping pairs", report, |it| {
        Some(it.overlaps.into())
    })?;
    against_time(&charts[2], "Front row claimed (%)", report, |it| {
        Some(100.0 * it.front_claimed?)
    })?;
    rows(&charts[3], report)?;
    chart_crowd(&map, world, site)?;
    page.present()?;
    Ok(())
}

fn framed<'a, 'b>(area: &'a Area<'b>, title: &str) -> ChartBuilder<'a, 'a, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(area);
    builder.caption(title, ("sans-serif", 17)).margin(10);
    builder.x_label_area_size(34).y_label_area_size(46);
    builder
}

fn against_time(
    area: &Area,
    title: &str,
    report: &Report,
    value: impl Fn(&Second) -> Option<f64>,
) -> Drawn {
    let points = report
        .seconds
        .iter()
        .filter_map(|it| Some((it.time, value(it)?)));
    let end_s = report.seconds.last().map_or(1.0, |it| it.time);
    let top = points.clone().map(|it| it.1).fold(1.0, f64::max);
    let mut chart = framed(area, title).build_cartesian_2d(0.0..end_s, 0.0..1.05 * top)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .y_labels(6)
        .x_desc("seconds")
        .draw()?;
    chart
        .draw_series(LineSeries::new(points, BLUE.stroke_width(2)))
        .map(|_| ())
}

/// The rows of the kind that holds the most slots.
fn rows(area: &Area, report: &Report) -> Drawn {
    let Some(ranks) = report
        .ranks
        .iter()
        .max_by_key(|it| it.claimed.iter().sum::<u32>())
    else {
        return Ok(());
    };
    let title = format!(
        "Slots per row for each {}: claimed, of those in grey",
        ranks.kind
    );
    let top = f64::from(ranks.slots.iter().copied().max().unwrap_or(1));
    let mut chart = framed(area, &title)
        .build_cartesian_2d(-0.5..ranks.slots.len() as f64 - 0.5, 0.0..1.05 * top)?;
    let whole = |row: &f64| {
        if row.fract() == 0.0 {
            format!("{row:.0}")
        } else {
            String::new()
        }
    };
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0)
        .y_labels(6)
        .x_label_formatter(&whole)
        .x_desc("row, from the wall")
        .draw()?;
    for (row, (slots, claimed)) in ranks.slots.iter().zip(&ranks.claimed).enumerate() {
        let (left, right) = (row as f64 - 0.4, row as f64 + 0.4);
        let bar = |count: u32, colour: RGBColor| {
            Rectangle::new([(left, 0.0), (right, count.into())], colour.filled())
        };
        let colour = if row <= ranks.last_attacking_row {
            RED
        } else {
            BLUE
        };
        chart.draw_series([bar(*slots, GREY), bar(*claimed, colour)])?;
    }
    Ok(())
}

/// Every agent and the lower blocks of every grid, from above with north up.
fn chart_crowd(area: &Area, world: &World, site: SiteId) -> Drawn {
    let agents = Vec::from_iter(world.agents(site));
    // Stragglers are left off the edge, or they would shrink the rest to a dot.
    let span = |axis: usize| {
        let mut all_m = Vec::from_iter(agents.iter().map(|it| it.position_m[axis]));
        all_m.sort_by(f64::total_cmp);
        let at = |share: f64| {
            all_m
                .get((share * all_m.len() as f64) as usize)
                .copied()
                .unwrap_or(0.0)
        };
        (0.5 * (at(0.03) + at(0.97)), 0.5 * (at(0.97) - at(0.03)))
    };
    let ((x_m, wide_m), (z_m, deep_m)) = (span(0), span(2));
    let half_m = 1.15 * wide_m.max(deep_m) + 12.0;
    let pixels_pm = f64::from(MAP_PX - 80) / (2.0 * half_m);
    let mut chart = framed(area, "The crowd at the end, in metres east and north")
        .build_cartesian_2d(x_m - half_m..x_m + half_m, -z_m - half_m..-z_m + half_m)?;
    chart.configure_mesh().disable_mesh().draw()?;
    let is_shown = |at: &(f64, f64)| (at.0 - x_m).abs() < half_m && (at.1 + z_m).abs() < half_m;
    for id in world.entities() {
        let grid = world.hull(id).and_then(|hull| hull.blueprint.as_ref());
        let (Some(grid), Some(centre), Some(mass)) =
            (grid, world.motion_in(site, id), world.mass(id))
        else {
            continue;
        };
        let (origin, cell_m) = (centre.carry(&Motion::at(-mass.centre_m)), grid.cell_m());
        let half_px = (0.5 * cell_m * pixels_pm).ceil() as i32;
        let head = grid.bounds().min[1] + (1.5 / cell_m) as i32;
        let cells = grid
            .blocks()
            .iter()
            .flat_map(|it| it.cells.iter())
            .filter(|it| it[1] == head.min(grid.bounds().max[1]));
        let points_m = cells.map(|it| {
            origin
                .carry(&Motion::at(it.map(|part| f64::from(part) * cell_m).into()))
                .position_m
        });
        let square = || Rectangle::new([(-half_px, -half_px), (half_px, half_px)], DARK.filled());
        let points = points_m.map(|it| (it.x, -it.z)).filter(is_shown);
        chart.draw_series(points.map(|at| EmptyElement::at(at) + square()))?;
    }
    for (group, (label, colour)) in LEGEND.into_iter().enumerate().rev() {
        let own = agents.iter().filter(|it| {
            group
                == match it.action {
                    Action::Walking => 0,
                    Action::Attacking => 1,
                    Action::Queued | Action::Arrived => 2,
                    Action::Dead => 4,
                    _ => 3,
                }
        });
        let discs = own.filter_map(|it| {
            let radius_m = world.content().agent_kind(it.kind)?.body.radius.0;
            let at = Some((it.position_m.x, -it.position_m.z)).filter(is_shown)?;
            Some(Circle::new(
                at,
                (radius_m * pixels_pm).round().max(1.0),
                colour.filled(),
            ))
        });
        let series = chart.draw_series(discs)?.label(label);
        series.legend(move |at| Circle::new(at, 5, colour.filled()));
    }
    let mut legend = chart.configure_series_labels();
    legend
        .position(SeriesLabelPosition::UpperRight)
        .background_style(WHITE)
        .border_style(GREY)
        .draw()
}
