//! Sums the sounds that are playing into blocks of samples.

use std::f32::consts::{FRAC_PI_4, TAU};

use super::clips::{Clip, Loop};
use super::output::{BLOCK, Block, RATE_HZ};
use super::synth::MADE_HZ;

/// The most sounds that play once at a time. A louder one takes the place of the faintest.
pub const NOTES_MAX: usize = 48;
/// The share of the way to its new level and pitch that a loop goes in each block.
const EASE: f32 = 0.16;
/// Nothing fainter is played.
pub const FAINT: f32 = 0.004;
/// Loops fade out after this many blocks with no word from the game.
const STALE_BLOCKS: u32 = 90;
/// The limiter keeps every sample within this, and lets go by this share in each.
const CEILING: f32 = 0.95;
const RELEASE: f32 = 1e-4;

/// How a sound reaches the ears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing {
    pub gain: f32,
    /// From −1 on the left to 1 on the right.
    pub pan: f32,
    /// What is higher than this is muffled.
    pub clear_hz: f32,
    pub delay_s: f32,
    /// Its speed against that at which it was made.
    pub pitch: f32,
}

impl Placing {
    /// In the helmet's speakers.
    pub const HEAD: Self = Self {
        gain: 1.0,
        pan: 0.0,
        clear_hz: 16_000.0,
        delay_s: 0.0,
        pitch: 1.0,
    };

    pub fn times(self, gain: f64) -> Self {
        let gain = self.gain * gain as f32;
        Self { gain, ..self }
    }

    pub fn pitched(self, pitch: f64) -> Self {
        let pitch = self.pitch * pitch as f32;
        Self { pitch, ..self }
    }

    /// The gain of each side, whose powers sum to the same wherever it is.
    fn sides(&self) -> [f32; 2] {
        let (right, left) = ((self.pan + 1.0) * FRAC_PI_4).sin_cos();
        [left, right].map(|side| side * self.gain)
    }

    fn is_heard(&self) -> bool {
        let sum = self.gain + self.pan + self.clear_hz + self.delay_s + self.pitch;
        self.gain >= FAINT && self.pitch > 0.0 && sum.is_finite()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Note {
    pub clip: Clip,
    pub placing: Placing,
}

impl Note {
    pub fn new(clip: Clip, placing: Placing) -> Self {
        Self { clip, placing }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Drone {
    pub sound: Loop,
    /// Tells it from others of the same sound, from frame to frame.
    pub source: u64,
    pub placing: Placing,
}

/// The sound of one frame.
#[derive(Clone, Debug, Default)]
pub struct Mix {
    /// What begins.
    pub notes: Vec<Note>,
    /// All that goes on.
    pub drones: Vec<Drone>,
    pub volume: f32,
}

impl Mix {
    pub fn strike(&mut self, clip: Clip, placing: Placing) {
        (self.notes).extend(placing.is_heard().then_some(Note { clip, placing }));
    }

    pub fn hold(&mut self, sound: Loop, source: u64, placing: Placing) {
        self.drones.extend(placing.is_heard().then_some(Drone {
            sound,
            source,
            placing,
        }));
    }
}

/// One sound as it plays.
struct Voice {
    placing: Placing,
    /// How far it is into its samples, which is negative while it is on its way.
    at: f64,
    /// The two stages of its low-pass filter.
    muffled: [f32; 2],
}

impl Voice {
    fn new(placing: Placing) -> Self {
        Self {
            placing,
            at: -f64::from(placing.delay_s * placing.pitch * MADE_HZ),
            muffled: [0.0; 2],
        }
    }

    /// Adds a block of `samples`, gliding to the placing `next`.
    fn add_to(&mut self, block: &mut Block, samples: &[f32], repeats: bool, next: Placing) {
        let (from, to) = (self.placing.sides(), next.sides());
        let step = f64::from(next.pitch * MADE_HZ) / f64::from(RATE_HZ);
        let share = 1.0 - (-TAU * next.clear_hz / RATE_HZ as f32).exp();
        let beyond = if repeats { samples[0] } else { 0.0 };
        for (index, pair) in block.iter_mut().enumerate() {
            if repeats && self.at >= samples.len() as f64 {
                self.at -= samples.len() as f64;
            }
            let whole = self.at as usize;
            if let Some(here) = samples.get(whole).filter(|_| self.at >= 0.0) {
                let rise = samples.get(whole + 1).unwrap_or(&beyond) - here;
                let sample = here + rise * (self.at - whole as f64) as f32;
                self.muffled[0] += (sample - self.muffled[0]) * share;
                self.muffled[1] += (self.muffled[0] - self.muffled[1]) * share;
                let glided = index as f32 / BLOCK as f32;
                pair[0] += self.muffled[1] * (from[0] + (to[0] - from[0]) * glided);
                pair[1] += self.muffled[1] * (from[1] + (to[1] - from[1]) * glided);
            }
            self.at += step;
        }
        self.placing = next;
    }
}

pub struct Mixer {
    clips: Vec<Vec<f32>>,
    loops: Vec<Vec<f32>>,
    notes: Vec<(Clip, Voice)>,
    /// Each with the placing that it is to have.
    drones: Vec<(Drone, Voice)>,
    volume: f32,
    /// The gain that the limiter allows.
    allowed: f32,
    blocks_unheard: u32,
}

impl Default for Mixer {
    fn default() -> Self {
        Self {
            clips: Clip::ALL.iter().map(|it| it.samples()).collect(),
            loops: Loop::ALL.iter().map(|it| it.samples()).collect(),
            notes: Vec::with_capacity(NOTES_MAX),
            drones: Vec::new(),
            volume: 0.0,
            allowed: 1.0,
            blocks_unheard: 0,
        }
    }
}

impl Mixer {
    pub fn take(&mut self, mix: Mix) {
        (self.volume, self.blocks_unheard) = (mix.volume, 0);
        mix.notes.into_iter().for_each(|note| self.begin(note));
        self.let_drones_go();
        for drone in mix.drones {
            let is_same = |it: &Drone| (it.sound, it.source) == (drone.sound, drone.source);
            match self.drones.iter_mut().find(|it| is_same(&it.0)) {
                Some(playing) => playing.0 = drone,
                None => {
                    let mut voice = Voice::new(drone.placing.times(0.0));
                    // Two of one sound in step would be heard as one.
                    voice.at = (drone.source % 31) as f64 * 4_000.0;
                    self.drones.push((drone, voice));
                }
            }
        }
    }

    fn let_drones_go(&mut self) {
        (self.drones.iter_mut()).for_each(|it| it.0.placing.gain = 0.0);
    }

    fn begin(&mut self, note: Note) {
        let begun = (note.clip, Voice::new(note.placing));
        let left = |(clip, voice): &(Clip, Voice)| {
            let played = voice.at.max(0.0) as f32 / self.clips[*clip as usize].len() as f32;
            voice.placing.gain * (1.0 - played).powi(3)
        };
        if self.notes.len() < NOTES_MAX {
            return self.notes.push(begun);
        }
        let faintest = self
            .notes
            .iter_mut()
            .min_by(|a, b| left(a).total_cmp(&left(b)));
        if let Some(faintest) = faintest.filter(|it| left(it) < note.placing.gain) {
            *faintest = begun;
        }
    }

    pub fn fill(&mut self, block: &mut Block) {
        block.fill([0.0; 2]);
        self.blocks_unheard = self.blocks_unheard.saturating_add(1);
        if self.blocks_unheard > STALE_BLOCKS {
            self.let_drones_go();
        }
        self.notes.retain_mut(|(clip, voice)| {
            let samples = &self.clips[*clip as usize];
            voice.add_to(block, samples, false, voice.placing);
            voice.at < samples.len() as f64
        });
        self.drones.retain_mut(|(drone, voice)| {
            let (now, wanted) = (voice.placing, drone.placing);
            let ease = |from: f32, to: f32| from + (to - from) * EASE;
            let next = Placing {
                gain: ease(now.gain, wanted.gain),
                pan: ease(now.pan, wanted.pan),
                clear_hz: ease(now.clear_hz, wanted.clear_hz),
                pitch: ease(now.pitch, wanted.pitch),
                delay_s: 0.0,
            };
            voice.add_to(block, &self.loops[drone.sound as usize], true, next);
            wanted.gain > 0.0 || next.gain > FAINT / 8.0
        });
        for pair in block {
            let loudest = pair[0].abs().max(pair[1].abs());
            self.allowed = (self.allowed + (1.0 - self.allowed) * RELEASE).min(CEILING / loudest);
            *pair = pair.map(|sample| sample * self.allowed * self.volume);
        }
    }
}
