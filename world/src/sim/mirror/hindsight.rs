//! Judging a shot by what its shooter saw. A player sees others a little in the past, so the server
//! finds whom they were aiming at then, and turns their aim by as much as that one has moved since.
//! The world's own shot decides the rest, so cover that the target has reached still saves it.

use std::collections::VecDeque;

use farhold_physics::TICK_S;
use farhold_physics::rigid::Motion;
use nalgebra::Vector3;

use super::CENSUS_TICKS;
use super::pose::Anchor;
use super::record::Key;
use crate::sim::measure::axes_of;
use crate::sim::{EntityId, Mount, World};

/// The furthest back that a shot is judged.
const BACK_TICKS_MAX: u64 = 30;
/// A target counts as aimed at within this of its middle, and a tenth of its distance.
const TARGET_M: f64 = 1.0;
const CONE: f64 = 0.1;

/// Someone who could be shot.
pub struct Mark {
    pub key: Key,
    pub anchor: Anchor,
    /// Of its middle, in its anchor's axes.
    pub position_m: Vector3<f64>,
    pub velocity_mps: Vector3<f64>,
}

/// The marks of the last few censuses, each in order of key, with their ticks.
#[derive(Default)]
pub struct Hindsight(VecDeque<(u64, Vec<Mark>)>);

impl Hindsight {
    pub fn remember(&mut self, tick: u64, mut marks: Vec<Mark>) {
        marks.sort_unstable_by_key(|it| it.key);
        self.0
            .retain(|it| it.0 + BACK_TICKS_MAX + CENSUS_TICKS > tick);
        self.0.push_back((tick, marks));
    }

    /// The aim, in the axes of its eyes, that does on the coming tick what `aim` was meant to do by
    /// someone who sees `lag_ticks` behind.
    pub fn turn(
        &self,
        world: &World,
        who: EntityId,
        aim: &Vector3<f64>,
        lag_ticks: u64,
    ) -> Option<Vector3<f64>> {
        let (region, crew) = world.person(who)?;
        let (now, body) = (world.ticks() + 1, region.frame.body());
        let seen = now.saturating_sub(lag_ticks.min(BACK_TICKS_MAX));
        let (then, latest) = (self.0.iter().rfind(|it| it.0 <= seen)?, self.0.back()?);
        let (aim, pose) = (aim.try_normalize(1e-9)?, crew.walker.eye());
        let eye = Motion {
            rotation: pose.rotation,
            ..Motion::at(pose.translation.vector)
        };
        let eye = (world.stage.within(&region.frame, &axes_of(body))).carry(&eye);
        let mut last: Option<(Anchor, Motion)> = None;
        let mut from_eye = |mark: &Mark, ticks: u64| {
            if last.is_none_or(|it| it.0 != mark.anchor) {
                let mount = match mark.anchor {
                    Anchor::Thing(id) => Mount::Thing(id),
                    Anchor::Ground(body) => Mount::Ground(body),
                    // What is adrift is drawn where it is now.
                    Anchor::Space(_) => return None,
                };
                last = Some((mark.anchor, eye.relate(&world.axes_now(mount, body)?)));
            }
            let (axes, moved_m) = (last?.1, mark.velocity_mps * (ticks as f64 * TICK_S));
            Some(axes.position_m + axes.rotation * (mark.position_m + moved_m))
        };
        let others = then
            .1
            .iter()
            .filter(|it| it.key != super::record::Sort::Pose.of(who));
        let aimed = others.filter_map(|mark| {
            let at_m = from_eye(mark, seen - then.0)?;
            let ahead_m = at_m.dot(&aim);
            let miss = ((at_m - aim * ahead_m).norm() - TARGET_M).max(0.0) / ahead_m;
            (ahead_m > 0.0 && miss < CONE).then_some((miss + 1e-6 * ahead_m, mark.key, at_m))
        });
        let (_, key, was_m) = aimed.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let mark = &latest.1[latest.1.binary_search_by_key(&key, |it| it.key).ok()?];
        let is_m = from_eye(mark, now - latest.0)?;
        (aim * was_m.dot(&aim) + is_m - was_m).try_normalize(1e-9)
    }
}
