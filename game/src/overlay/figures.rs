//! The engineer's overlay: frame and tick times, regions and streaming.

use macroquad::math::{Rect, vec2};

use super::Sheet;
use crate::hud::{Align, Face, MARGIN, ink};
use crate::render::Figures;

const ROW: f32 = 16.0;
const REGIONS_MAX: usize = 8;

/// Draws the overlay, for frames that take `frame_s` and hold what `drawn` says.
pub fn figures(sheet: &Sheet, frame_s: f64, drawn: &Figures) {
    let Sheet {
        pen, game, subject, ..
    } = *sheet;
    let (view, (mean_ms, worst_ms)) = (&game.views.later, game.tick_ms);
    let streaming = &view.streaming;
    let mut lines = vec![
        format!(
            "frame     {:.1} ms, {} triangles, {} draws",
            frame_s * 1e3,
            drawn.triangles,
            drawn.draws
        ),
        format!(
            "tick      {mean_ms:.2} ms, worst {worst_ms:.2} ms, number {}",
            view.tick
        ),
        format!(
            "colliders {} held, {} pending, {} built, {} unforeseen",
            streaming.held, streaming.pending, streaming.built, streaming.unforeseen
        ),
        format!(
            "          worker {:.0} ms, scheduling {:.0} ms in all",
            streaming.worker_s * 1e3,
            streaming.scheduling_s * 1e3
        ),
        format!(
            "patches   {} drawn, {} held, {} pending, {:.0} MB",
            drawn.patches_drawn, drawn.patches_held, drawn.patches_pending, drawn.megabytes
        ),
        format!("          worker {:.0} ms in all", drawn.worker_s * 1e3),
        format!(
            "regions   {} live, {} resting, gravity of {}",
            view.regions.len(),
            view.resting,
            subject.cosmos.name(view.body)
        ),
    ];
    lines.extend(view.regions.iter().take(REGIONS_MAX).map(|region| {
        let (kind, out_m) = (
            format!("{:?}", region.kind),
            (region.centre_m - region.origin.position_m).norm(),
        );
        format!(
            "  {:>6}  {kind:<7} {:>3} members, {out_m:>4.0} m from its origin",
            region.id, region.members
        )
    }));
    let width = lines
        .iter()
        .map(|line| pen.width(line, Face::Code))
        .fold(400.0, f32::max);
    let area = Rect::new(
        MARGIN,
        MARGIN + 48.0,
        width + 24.0,
        ROW * lines.len() as f32 + 16.0,
    );
    pen.panel(area);
    for (index, line) in lines.iter().enumerate() {
        pen.text(
            line,
            area.point() + vec2(12.0, 8.0 + ROW * (index as f32 + 0.5)),
            Face::Code,
            Align::Left,
            ink::TEXT,
        );
    }
}
