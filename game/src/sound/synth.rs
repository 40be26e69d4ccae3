//! Makes samples from layers of tones and filtered noise.

use std::f32::consts::{PI, TAU};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// The rate of what is made here.
pub const MADE_HZ: f32 = 32_000.0;
/// The length of a loop. A tone or a beat in one must fit into it a whole number of times.
const LOOP_S: f32 = 4.0;
/// A layer has died away after this many times its `decay_s`.
const DECAYS: f32 = 7.0;
/// The fading time of one grain of a crackle.
const GRAIN_S: f32 = 0.004;

#[derive(Clone, Copy)]
enum Stuff {
    /// A sine that is bent towards a saw by this much, from 0 to 1.
    Tone { edge: f32 },
    /// Noise in a band, which is narrower for a greater `q`.
    Noise { q: f32 },
}

/// One ingredient of a sound.
#[derive(Clone, Copy)]
pub struct Layer {
    stuff: Stuff,
    /// Its pitch as it begins, and that which it sinks or rises to.
    pitch_hz: [f32; 2],
    gain: f32,
    start_s: f32,
    attack_s: f32,
    decay_s: f32,
    /// If not 0, it comes in this many grains a second, at random.
    grains_ps: f32,
    /// The rate of a swell, and how sharp its peaks are.
    beat: (f32, f32),
}

pub const fn tone(pitch_hz: f32, gain: f32) -> Layer {
    Layer {
        stuff: Stuff::Tone { edge: 0.0 },
        pitch_hz: [pitch_hz; 2],
        gain,
        start_s: 0.0,
        attack_s: 0.002,
        decay_s: 0.05,
        grains_ps: 0.0,
        beat: (0.0, 0.0),
    }
}

pub const fn buzz(pitch_hz: f32, edge: f32, gain: f32) -> Layer {
    Layer {
        stuff: Stuff::Tone { edge },
        ..tone(pitch_hz, gain)
    }
}

pub const fn noise(pitch_hz: f32, q: f32, gain: f32) -> Layer {
    Layer {
        stuff: Stuff::Noise { q },
        ..tone(pitch_hz, gain)
    }
}

impl Layer {
    /// Slides to this pitch as it fades.
    pub const fn to(mut self, pitch_hz: f32) -> Self {
        self.pitch_hz[1] = pitch_hz;
        self
    }

    pub const fn at(self, start_s: f32) -> Self {
        Self { start_s, ..self }
    }

    pub const fn swell(self, attack_s: f32) -> Self {
        Self { attack_s, ..self }
    }

    /// Falls to a third in each such time.
    pub const fn fade(self, decay_s: f32) -> Self {
        Self { decay_s, ..self }
    }

    pub const fn grains(self, grains_ps: f32) -> Self {
        Self { grains_ps, ..self }
    }

    pub const fn beat(self, rate_hz: f32, sharpness: f32) -> Self {
        let beat = (rate_hz, sharpness);
        Self { beat, ..self }
    }

    fn length_s(&self) -> f32 {
        self.attack_s + DECAYS * self.decay_s
    }

    /// Adds itself to `out`, at a strength and a pitch that `shape` gives for each time.
    fn add_to(&self, out: &mut [f32], voice: &mut Voice, shape: impl Fn(f32) -> (f32, f32)) {
        let grain_kept = (-1.0 / (GRAIN_S * MADE_HZ)).exp();
        for (index, sample) in out.iter_mut().enumerate() {
            let time_s = index as f32 / MADE_HZ;
            let (mut strength, pitch_hz) = shape(time_s);
            if self.beat.0 > 0.0 {
                strength *= (0.5 - 0.5 * (TAU * self.beat.0 * time_s).cos()).powf(self.beat.1);
            }
            if self.grains_ps > 0.0 {
                let (chance, size): (f32, f32) = voice.random.random();
                let struck = f32::from(chance < self.grains_ps / MADE_HZ) * 2.0 * size;
                voice.grain = (voice.grain * grain_kept).max(struck);
                strength *= voice.grain;
            }
            *sample += self.gain * strength * voice.next(self.stuff, pitch_hz);
        }
    }
}

/// The state of one layer while it is made.
struct Voice {
    random: Pcg32,
    turns: f64,
    filter: [f32; 2],
    grain: f32,
}

impl Voice {
    fn new(seed: usize) -> Self {
        Self {
            random: Pcg32::seed_from_u64(seed as u64),
            turns: 0.0,
            filter: [0.0; 2],
            grain: 0.0,
        }
    }

    fn next(&mut self, stuff: Stuff, pitch_hz: f32) -> f32 {
        match stuff {
            Stuff::Tone { edge } => {
                self.turns = (self.turns + f64::from(pitch_hz) / f64::from(MADE_HZ)).fract();
                let (sine, cosine) = (TAU * self.turns as f32).sin_cos();
                // The sum of every harmonic, each `edge` times as strong as the last.
                (1.0 - edge * edge) * sine / (1.0 - 2.0 * edge * cosine + edge * edge)
            }
            Stuff::Noise { q } => {
                // A state-variable band-pass by the trapezoid rule, which is stable at any pitch.
                let (g, [band, low]) = ((PI * pitch_hz / MADE_HZ).tan(), self.filter);
                let white: f32 = self.random.random_range(-1.0..1.0);
                let out = (band + g * (white - low)) / (1.0 + g * (g + 1.0 / q));
                self.filter = [2.0 * out - band, low + 2.0 * g * out];
                // A narrow or a low band holds less of the noise.
                out / (g * q).sqrt()
            }
        }
    }
}

/// A sound that is played once, with its loudest sample at `peak`.
pub fn once(layers: &[Layer], peak: f32) -> Vec<f32> {
    let count = |seconds: f32| (seconds * MADE_HZ) as usize;
    let span = |it: &Layer| count(it.start_s)..count(it.start_s + it.length_s());
    let mut out = vec![0.0; layers.iter().map(|it| span(it).end).max().unwrap_or(0)];
    for (seed, layer) in layers.iter().enumerate() {
        let [from_hz, to_hz] = layer.pitch_hz;
        layer.add_to(&mut out[span(layer)], &mut Voice::new(seed), |time_s| {
            let fading = (-(time_s - layer.attack_s).max(0.0) / layer.decay_s).exp();
            let unslid = (-time_s / (layer.attack_s + layer.decay_s)).exp();
            let strength = (time_s / layer.attack_s).min(1.0) * fading;
            (strength, to_hz + (from_hz - to_hz) * unslid)
        });
    }
    scaled(out, peak)
}

/// A sound whose end runs on into its beginning.
pub fn looped(layers: &[Layer], peak: f32) -> Vec<f32> {
    let mut out = vec![0.0; (LOOP_S * MADE_HZ) as usize];
    for (seed, layer) in layers.iter().enumerate() {
        let (mut voice, steady) = (Voice::new(seed), |_| (1.0, layer.pitch_hz[0]));
        // A first lap leaves the filter as the end of the loop will, and the second repeats its noise.
        layer.add_to(&mut out.clone(), &mut voice, steady);
        voice.random = Voice::new(seed).random;
        layer.add_to(&mut out, &mut voice, steady);
    }
    scaled(out, peak)
}

fn scaled(mut samples: Vec<f32>, peak: f32) -> Vec<f32> {
    let most = samples
        .iter()
        .fold(f32::EPSILON, |most, it| it.abs().max(most));
    samples.iter_mut().for_each(|it| *it *= peak / most);
    samples
}
