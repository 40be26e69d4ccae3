//! The SVG plot: a panel against time for each checked value, with its bounds and any failure.

use std::ops::Range;
use std::path::Path;

use farhold_physics::TICK_S;
use farhold_world::input::InputError;
use farhold_world::scenario::{Check, Probe, Run, Value, Verdict};
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::sim::unwritable;

/// Past this many panels the picture is of no use. Failed values come first.
const PANELS_MAX: usize = 24;
/// Speeds and altitudes that nothing checks fill the picture up to this many panels.
const PANELS_FILLED: usize = 4;
const PANEL_PX: (u32, u32) = (620, 300);
const HEADING_PX: u32 = 70;
/// Spans of time in a curve, each of which keeps its extremes: about two to a pixel.
const SPANS: u64 = 1200;

const CURVE: RGBColor = RGBColor(31, 92, 168);
const HELD: RGBColor = RGBColor(32, 140, 72);
const BROKEN: RGBColor = RGBColor(204, 40, 40);
const GREY: RGBColor = RGBColor(90, 90, 90);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub struct Plot<'a> {
    path: &'a Path,
    curves: Vec<Curve>,
}

struct Curve {
    probe: Probe,
    /// The lowest and highest `(tick, value)` of each span, so a one-tick spike always shows.
    spans: Vec<[(u64, f64); 2]>,
}

impl<'a> Plot<'a> {
    pub fn new(path: &'a Path, run: &Run) -> Self {
        let mut probes: Vec<Probe> = Vec::new();
        let mut add = |probe: Probe, most: usize| {
            if probes.len() < most && !probes.contains(&probe) {
                probes.push(probe);
            }
        };
        for check in run.checks() {
            add(check.probe.clone(), usize::MAX);
        }
        for (name, _) in run.rows() {
            add(Probe::new(name, Value::Speed), PANELS_FILLED);
            add(Probe::new(name, Value::Altitude), PANELS_FILLED);
        }
        let curve = |probe| Curve {
            probe,
            spans: Vec::new(),
        };
        let curves = probes.into_iter().map(curve).collect();
        Self { path, curves }
    }

    pub fn record(&mut self, run: &Run) {
        let (tick, span_ticks) = (run.world().ticks(), run.scenario().last_tick() / SPANS + 1);
        for curve in &mut self.curves {
            let Some(value) = run.measure(&curve.probe).filter(|v| v.is_finite()) else {
                continue;
            };
            match curve.spans.last_mut() {
                Some([low, high]) if low.0 / span_ticks == tick / span_ticks => {
                    if value < low.1 {
                        *low = (tick, value);
                    } else if value >= high.1 {
                        *high = (tick, value);
                    }
                }
                _ => curve.spans.push([(tick, value); 2]),
            }
        }
    }

    pub fn write(mut self, run: &Run) -> Result<(), InputError> {
        self.curves
            .sort_by_cached_key(|curve| curve.checks(run).all(held));
        let mut text = String::new();
        self.draw(run, &mut text)
            .map_err(|error| unwritable(self.path, error))?;
        std::fs::write(self.path, text).map_err(|error| unwritable(self.path, error))
    }

    fn draw(&self, run: &Run, text: &mut String) -> Drawn {
        let shown = &self.curves[..self.curves.len().min(PANELS_MAX)];
        let rows = shown.len().div_ceil(2).max(1);
        let size = (2 * PANEL_PX.0, HEADING_PX + rows as u32 * PANEL_PX.1);
        let page = SVGBackend::with_string(text, size).into_drawing_area();
        page.fill(&WHITE)?;
        let (result, colour) = if run.passed() {
            ("passed", HELD)
        } else {
            ("FAILED", BROKEN)
        };
        let title = format!("{}: {result}", run.scenario().name());
        page.draw_text(&title, &font(28, colour), (20, 14))?;
        let mut note = format!(
            "{} of {} expectations held. Shaded: where the curve must stay.",
            run.checks().iter().filter(|check| held(check)).count(),
            run.checks().len()
        );
        if shown.len() < self.curves.len() {
            note += &format!(" Showing {PANELS_MAX} of {} values.", self.curves.len());
        }
        page.draw_text(&note, &font(16, GREY), (20, 46))?;
        let panels = page.split_vertically(HEADING_PX).1.split_evenly((rows, 2));
        for (curve, panel) in shown.iter().zip(&panels) {
            curve.draw(run, panel)?;
        }
        page.present()
    }
}

impl Curve {
    fn checks<'a>(&'a self, run: &'a Run) -> impl Iterator<Item = &'a Check> {
        run.checks().iter().filter(|c| c.probe == self.probe)
    }

    fn points(&self) -> impl Iterator<Item = (f64, f64)> {
        let in_order = |&[a, b]: &[(u64, f64); 2]| if a.0 <= b.0 { [a, b] } else { [b, a] };
        let points = self.spans.iter().flat_map(in_order);
        points.map(|(tick, value)| (seconds(tick), value))
    }

    /// Room for the curve and its bounds, never so thin that rounding fills it.
    fn range(&self, run: &Run) -> Range<f64> {
        let bounds = self.checks(run).flat_map(|c| [c.min, c.max]).flatten();
        let values = self.points().map(|(_, value)| value).chain(bounds);
        let (low, high) = values
            .map(|value| (value, value))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or_default();
        let margin = match high - low {
            0.0 => 0.1 * high.abs().max(1.0),
            span => (0.08 * span).max(1e-9 * high.abs()).max(1e-4),
        };
        low - margin..high + margin
    }

    fn draw(&self, run: &Run, panel: &Area) -> Drawn {
        let title = match self.probe.value.unit() {
            "" => self.probe.to_string(),
            unit => format!("{} ({unit})", self.probe),
        };
        panel.draw_text(&title, &font(19, BLACK), (84, 8))?;
        let broken = self.checks(run).find(|check| !held(check));
        if let Some(check) = broken.or_else(|| self.checks(run).next()) {
            let note = format!("{}; {}", check.demand(), check.finding());
            panel.draw_text(&note, &font(14, colour_of(check)), (84, 30))?;
        }
        let (end_s, values) = (seconds(run.scenario().last_tick()), self.range(run));
        let mut chart = ChartBuilder::on(panel)
            .margin_top(48)
            .margin_right(24)
            .x_label_area_size(42)
            .y_label_area_size(84)
            .build_cartesian_2d(0.0..1.02 * end_s, values.clone())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style(font(14, GREY))
            .y_labels(7)
            .x_label_formatter(&label)
            .y_label_formatter(&label)
            .x_desc("time (s)")
            .draw()?;
        chart.draw_series(LineSeries::new(self.points(), CURVE.stroke_width(2)))?;
        self.checks(run)
            .try_for_each(|check| draw_bounds(&mut chart, check, 0.008 * end_s))
    }
}

/// Shades where `check` allows the curve. A single tick is widened by `instant_s` to be seen.
fn draw_bounds(chart: &mut Chart, check: &Check, instant_s: f64) -> Drawn {
    let (first_s, last_s) = (seconds(*check.ticks.start()), seconds(*check.ticks.end()));
    let widen_s = if first_s == last_s { instant_s } else { 0.0 };
    let (from_s, to_s) = (first_s - widen_s, last_s + widen_s);
    let (colour, values) = (colour_of(check), chart.y_range());
    let corners = [
        (from_s, check.max.unwrap_or(values.end)),
        (to_s, check.min.unwrap_or(values.start)),
    ];
    chart.draw_series([Rectangle::new(corners, colour.mix(0.15).filled())])?;
    let edge = |bound| PathElement::new([(from_s, bound), (to_s, bound)], colour);
    chart.draw_series([check.min, check.max].into_iter().flatten().map(edge))?;
    if let Verdict::Broken { tick, value } = check.verdict()
        && value.is_finite()
    {
        chart.draw_series([Circle::new((seconds(tick), value), 5, BROKEN.filled())])?;
    }
    Ok(())
}

fn held(check: &Check) -> bool {
    check.verdict() == Verdict::Held
}

fn colour_of(check: &Check) -> RGBColor {
    if held(check) { HELD } else { BROKEN }
}

fn seconds(tick: u64) -> f64 {
    tick as f64 * TICK_S
}

fn label(value: &f64) -> String {
    if value.abs() >= 1e9 {
        return format!("{value:.4e}");
    }
    // Rounding hides the error that stepping along an axis gathers.
    ((value * 1e7).round() / 1e7 + 0.0).to_string()
}

fn font(size_px: u32, colour: RGBColor) -> TextStyle<'static> {
    ("sans-serif", size_px).into_font().color(&colour)
}
