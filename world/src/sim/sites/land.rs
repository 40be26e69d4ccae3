//! The lie of a site's land: its terrain, its water, its outcrops and any scenery.

use farhold_physics::rigid::Motion;
use farhold_physics::space::CelestialId;
use glam::{IVec2, Vec2};
use nalgebra::Vector3;

use super::footprint::{HEADROOM_M, STEP_M, Shadow};
use super::{Site, plan};
use crate::crowd::{Land, Plot, SURVEYED, cells};
use crate::sim::gather::DEPOSIT_RADIUS_MAX_M;
use crate::sim::ground::{Ground, Piece};
use crate::sim::world::Stage;
use crate::sim::{Form, Host};
use crate::terrain::Terrain;

/// Water that is deeper than this is not waded.
const WADED_M: f64 = 0.4;
/// Terrain is sampled at every second cell.
const SAMPLES: usize = SURVEYED / 2 + 1;
/// The share of an outcrop's radius that is solid at the height of a walker.
const OUTCROP_CORE: f32 = 0.8;

pub struct Lie<'a> {
    body: CelestialId,
    place: Motion,
    stage: &'a Stage,
    scenery: &'a [Piece],
}

impl<'a> Lie<'a> {
    pub(super) fn of(site: &Site, stage: &'a Stage, ground: &'a Ground) -> Self {
        let is_home = site.body == stage.cosmos.site().0;
        Self {
            body: site.body,
            place: site.place,
            stage,
            scenery: if is_home { ground.scenery() } else { &[] },
        }
    }

    /// The height of the ground or the sea over a point, and the depth of the water there. The site's
    /// vertical leans ever more from the true one, so the search starts from a guess at the height.
    fn sound(&self, terrain: &Terrain, at_m: Vec2, guess_m: f64) -> Option<(f64, f64)> {
        let (x_m, z_m, centre_m) = (
            f64::from(at_m.x),
            f64::from(at_m.y),
            self.place.position_m.norm(),
        );
        let (out_m2, mut y_m, mut depth_m) = (x_m * x_m + z_m * z_m, guess_m, 0.0);
        // Each round cuts the error by the lean times the slope.
        for _ in 0..4 {
            let up = (self.place.rotation * Vector3::new(x_m, y_m + centre_m, z_m))
                .try_normalize(0.0)?;
            let height_m = terrain.height_toward(&up);
            depth_m = terrain
                .sea_level_m()
                .map_or(0.0, |it| it - height_m)
                .max(0.0);
            let radius_m = terrain.radius_m() + height_m + (depth_m - WADED_M).max(0.0);
            let found_m = Some(radius_m * radius_m - out_m2)
                .filter(|it| *it > 0.0)?
                .sqrt()
                - centre_m;
            let slip_m =
                (found_m - std::mem::replace(&mut y_m, found_m)).abs() * out_m2.sqrt() / centre_m;
            if slip_m < 0.05 {
                break;
            }
        }
        Some((y_m, depth_m))
    }

    fn survey_terrain(&self, terrain: &Terrain, low: IVec2, cell_m: f32, plots: &mut [Plot]) {
        let mut samples: [[Option<(f64, f64)>; SAMPLES]; SAMPLES] = [[None; _]; _];
        let mut guess_m: f64 = 0.0;
        for (y, row) in (0..).zip(&mut samples) {
            for (x, sample) in (0..).zip(row.iter_mut()) {
                let at_m = ((low + 2 * IVec2::new(x, y)).as_vec2() + 0.5) * cell_m;
                *sample = self.sound(terrain, at_m, guess_m);
                guess_m = sample.map_or(guess_m, |it| it.0);
            }
            guess_m = row[0].map_or(guess_m, |it| it.0);
        }
        for (index, plot) in plots.iter_mut().enumerate() {
            let (x, y) = (index % SURVEYED, index / SURVEYED);
            let corners =
                [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(i, j)| samples[(y + j) / 2][(x + i) / 2]);
            let mean = corners.into_iter().try_fold((0.0, 0.0), |sum, corner| {
                corner.map(|it| (sum.0 + 0.25 * it.0, sum.1 + 0.25 * it.1))
            });
            plot.height_m = mean.map(|it| it.0 as f32);
            plot.barred = mean.is_some_and(|it| it.1 > WADED_M);
        }
        let middle_m = (low.as_vec2() + 0.5 * SURVEYED as f32) * cell_m;
        let middle = Vector3::new(middle_m.x.into(), guess_m, middle_m.y.into());
        let centre_m = self.place.carry(&Motion::at(middle)).position_m;
        let reach_m = f64::from(SURVEYED as f32 * cell_m) + DEPOSIT_RADIUS_MAX_M;
        (self.stage.deposits()).near(Host::Ground(self.body), &centre_m, reach_m, |deposit| {
            let foot_m = plan(&self.place.relate(&Motion::at(deposit.foot_m)).position_m);
            let radius_m = OUTCROP_CORE * deposit.radius_m as f32 + 0.25 * cell_m;
            for (plot, at_m) in plots
                .iter_mut()
                .zip(centres_m(low, cell_m))
                .filter(|_| deposit.is_solid())
            {
                plot.barred |= at_m.distance(foot_m) < radius_m;
            }
        });
    }

    /// Raises the floor on to whatever scenery there is no walking under.
    fn survey_scenery(&self, low: IVec2, cell_m: f32, plots: &mut [Plot]) {
        let home = self.place.relate(&self.stage.cosmos.site().1);
        let (low_m, high_m) = (
            low.as_vec2() * cell_m,
            (low + SURVEYED as i32).as_vec2() * cell_m,
        );
        let placed = self.scenery.iter().map(|piece| {
            let (axes, (a_m, b_m)) = (
                home.carry(&piece.fixture.place),
                piece.fixture.shape.bounds_m(),
            );
            let middle = axes.carry(&Motion::at(0.5 * (a_m + b_m)));
            (piece, axes, Shadow::of(&middle, &(b_m - a_m)))
        });
        let near: Vec<_> = placed.filter(|it| it.2.overlaps(low_m, high_m)).collect();
        let mut spans_m: Vec<(f32, f32)> = Vec::new();
        for (plot, at_m) in plots.iter_mut().zip(centres_m(low, cell_m)) {
            let square_m = (at_m - 0.5 * cell_m, at_m + 0.5 * cell_m);
            let over = near
                .iter()
                .filter(|it| it.2.overlaps(square_m.0, square_m.1));
            spans_m.clear();
            spans_m.extend(
                over.clone()
                    .filter_map(|it| span_m(it.0, &it.1, &it.2, at_m)),
            );
            spans_m.sort_by(|a, b| a.0.total_cmp(&b.0));
            for &(bottom_m, top_m) in &spans_m {
                plot.height_m = Some(match plot.height_m {
                    Some(floor_m) if bottom_m > floor_m + HEADROOM_M || top_m < floor_m => floor_m,
                    _ => top_m,
                });
            }
            // A fence or a post may miss every cell's centre.
            let mut thin = over
                .map(|it| &it.2)
                .filter(|it| it.width_m() < 1.5 * cell_m);
            plot.barred |= plot.height_m.is_some_and(|floor_m| {
                thin.any(|it| {
                    it.span_m[1] > floor_m + STEP_M && it.span_m[0] < floor_m + HEADROOM_M
                })
            });
        }
    }
}

fn centres_m(low: IVec2, cell_m: f32) -> impl Iterator<Item = Vec2> {
    cells(low, low + SURVEYED as i32 - 1).map(move |cell| (cell.as_vec2() + 0.5) * cell_m)
}

/// The lowest height of all of a piece, so that no ramp is walked under, and its top over a point.
fn span_m(piece: &Piece, axes: &Motion, shadow: &Shadow, at_m: Vec2) -> Option<(f32, f32)> {
    let (top_m, bottom_m) = (
        f64::from(shadow.span_m[1]) + 1.0,
        f64::from(shadow.span_m[0]) - 1.0,
    );
    let from_m = Vector3::new(at_m.x.into(), top_m, at_m.y.into()) - axes.position_m;
    let (from_m, down) = (
        axes.rotation.inverse() * from_m,
        axes.rotation.inverse() * -Vector3::y(),
    );
    let (mut enters_m, mut leaves_m) = (0.0, top_m - bottom_m);
    if let Form::Box { size_m } = &piece.form {
        for axis in 0..3 {
            let [one, other] =
                [-0.5, 0.5].map(|side| (side * size_m[axis] - from_m[axis]) / down[axis]);
            (enters_m, leaves_m) = (one.min(other).max(enters_m), one.max(other).min(leaves_m));
        }
    } else {
        enters_m = leaves_m
            * (piece
                .fixture
                .shape
                .sweep_ball(&from_m, &(down * leaves_m), 0.0)?)
            .0;
    }
    (enters_m <= leaves_m).then(|| (shadow.span_m[0], (top_m - enters_m) as f32))
}

impl Land for Lie<'_> {
    fn survey(&self, low: IVec2, cell_m: f32, plots: &mut [Plot]) {
        if let Some(terrain) = self.stage.cosmos.terrain(self.body) {
            self.survey_terrain(terrain, low, cell_m, plots);
        }
        if !self.scenery.is_empty() {
            self.survey_scenery(low, cell_m, plots);
        }
    }
}
