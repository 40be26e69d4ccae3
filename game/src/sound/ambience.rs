//! The sound of the place: wind, the shore, birds by day and crickets by night, or only breathing.

use super::clips::{Clip, Loop};
use super::ear::Ear;
use super::mixer::{Mix, Placing};

/// The wind is at its loudest at this speed through air of full thickness.
const GALE_MPS: f64 = 120.0;
/// The wind that blows for someone who stands still.
const BREEZE_MPS: f64 = 9.0;
/// What lives on the ground, and the sea, are heard up to this height.
const GROUND_M: f64 = 40.0;

#[derive(Default)]
pub struct Ambience {
    /// When a bird next sings, and how many have.
    song_s: f64,
    songs: u32,
}

impl Ambience {
    pub fn hold(&mut self, mix: &mut Mix, ear: &Ear) {
        let (subject, time_s) = (ear.subject, ear.subject.view.time_s);
        if ear.air < 0.05 && ear.cabin.is_none_or(|air| air < 0.05) && subject.on_foot.is_some() {
            mix.hold(Loop::Breath, 0, Placing::HEAD);
        }
        if ear.air == 0.0 {
            return;
        }
        let (body, motion) = (subject.body(), subject.motion());
        let speed_mps = (motion.velocity_mps - body.spin_radps.cross(&motion.position_m)).norm();
        let gust = 1.0 + 0.35 * (time_s * 0.31).sin() * (time_s * 0.113).cos();
        let rush = speed_mps.hypot(BREEZE_MPS * gust) / GALE_MPS;
        let mut wind = ear.outdoors().times(rush).pitched(0.8 + rush.min(1.2));
        wind.gain = wind.gain.min(1.0);
        mix.hold(Loop::Wind, 0, wind);
        if subject.seen.altitude_m < GROUND_M && subject.view.warp == 1 {
            self.country(mix, ear);
        }
    }

    fn country(&mut self, mix: &mut Mix, ear: &Ear) -> Option<()> {
        let (subject, view) = (ear.subject, ear.subject.view);
        let (terrain, up) = (subject.cosmos.terrain(view.body)?, subject.up());
        let ground = terrain.ground(&(subject.body().rotation_at(view.time_s).inverse() * up));
        let over_sea_m = ground.height_m - terrain.sea_level_m()?;
        let near = ear
            .outdoors()
            .times(1.0 - subject.seen.altitude_m.max(0.0) / GROUND_M);
        mix.hold(Loop::Surf, 0, near.times(1.0 - over_sea_m.abs() / 8.0));
        let sun = subject
            .cosmos
            .system()
            .relative(subject.cosmos.sun()?, view.body, view.time_s);
        let sun_height = sun.position_m.normalize().dot(&up);
        let lush = f64::from((1.0 - ground.dry) * f32::from(ground.pale < 0.5 && over_sea_m > 0.0));
        mix.hold(
            Loop::Crickets,
            0,
            near.times(lush * (-8.0 * sun_height).min(1.0)),
        );
        if view.time_s >= self.song_s {
            self.songs += 1;
            let chance = |salt: f64| (f64::from(self.songs) * salt).fract();
            self.song_s =
                view.time_s + 1.0 + 9.0 * chance(0.618) / f64::from(1.0 + 2.0 * ground.wooded);
            let bird = Placing {
                pan: (1.6 * chance(0.755) - 0.8) as f32,
                ..near.times(lush * f64::from(sun_height > 0.0))
            };
            mix.strike(Clip::Birdsong, bird.pitched(0.7 + 0.5 * chance(0.57)));
        }
        Some(())
    }
}
