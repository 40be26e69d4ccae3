//! What each sound is made of.

use super::synth::{Layer, buzz, looped, noise, once, tone};

/// Declares the sounds of one sort, each with its peak and its layers.
macro_rules! sounds {
    ($(#[$doc:meta])* $sort:ident by $make:ident { $($name:ident $peak:literal $layers:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $sort {
            $($name,)*
        }

        impl $sort {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn samples(self) -> Vec<f32> {
                match self {
                    $(Self::$name => $make(&$layers, $peak),)*
                }
            }
        }
    };
}

/// A soft bell, struck at a time.
const fn bell(pitch_hz: f32, start_s: f32, decay_s: f32) -> Layer {
    buzz(pitch_hz, 0.18, 1.0)
        .at(start_s)
        .swell(0.005)
        .fade(decay_s)
}

/// A low blow, whose pitch drops.
const fn thump(pitch_hz: f32, decay_s: f32, gain: f32) -> Layer {
    tone(pitch_hz, gain).to(0.45 * pitch_hz).fade(decay_s)
}

sounds! {
    /// A sound that is played once.
    Clip by once {
        StepGrass 0.22 [thump(120.0, 0.02, 0.8), noise(2600.0, 0.6, 0.5).swell(0.02).fade(0.04).grains(500.0)],
        StepSand 0.2 [thump(100.0, 0.02, 0.6), noise(1500.0, 0.5, 0.6).to(800.0).swell(0.035).fade(0.05)],
        StepSnow 0.24 [thump(90.0, 0.025, 0.5), noise(900.0, 2.0, 1.0).to(1500.0).swell(0.05).fade(0.05).grains(160.0)],
        StepRock 0.26 [thump(170.0, 0.014, 0.9), noise(1900.0, 1.2, 0.7).fade(0.012), noise(3500.0, 1.0, 0.3).at(0.03).grains(90.0)],
        StepMetal 0.28 [thump(140.0, 0.025, 1.0), tone(317.0, 0.3).fade(0.06), tone(742.0, 0.16).fade(0.05), noise(2400.0, 1.5, 0.3).fade(0.008)],
        Splash 0.3 [noise(700.0, 0.8, 1.0).to(2600.0).swell(0.03).fade(0.09), tone(380.0, 0.3).to(900.0).at(0.06).fade(0.03), noise(4200.0, 3.0, 0.3).at(0.1).fade(0.1).grains(60.0)],
        Swish 0.3 [noise(500.0, 2.0, 1.0).to(2400.0).swell(0.07).fade(0.035)],
        Rifle 0.7 [noise(3800.0, 0.5, 1.0).to(900.0).fade(0.02), thump(260.0, 0.035, 1.3), buzz(1400.0, 0.3, 0.3).to(300.0).fade(0.03), noise(500.0, 0.7, 0.25).fade(0.13)],
        Gun 0.5 [noise(2200.0, 0.7, 1.0).to(700.0).fade(0.016), buzz(620.0, 0.4, 0.7).to(140.0).fade(0.03)],
        Cannon 0.85 [thump(130.0, 0.09, 1.6), noise(1700.0, 0.5, 1.0).to(250.0).fade(0.045), noise(160.0, 0.8, 0.4).fade(0.22)],
        Twang 0.4 [buzz(240.0, 0.6, 0.8).to(150.0).fade(0.05), noise(1400.0, 1.5, 0.6).fade(0.01), noise(3000.0, 2.0, 0.2).to(1200.0).swell(0.03)],
        Launch 0.7 [thump(150.0, 0.04, 1.0), noise(500.0, 0.8, 1.0).to(2400.0).swell(0.05).fade(0.22), noise(200.0, 1.0, 0.6).swell(0.03).fade(0.2)],
        Thud 0.42 [thump(160.0, 0.035, 1.0), noise(650.0, 1.0, 0.6).to(300.0).fade(0.025)],
        Clang 0.42 [noise(3200.0, 1.0, 0.8).fade(0.006), tone(523.0, 0.5).fade(0.09), tone(1391.0, 0.4).fade(0.07), tone(2467.0, 0.25).fade(0.045), thump(200.0, 0.02, 0.6)],
        Shatter 0.42 [noise(5200.0, 1.0, 1.0).fade(0.015), noise(6300.0, 14.0, 0.9).fade(0.14).grains(70.0), noise(3900.0, 18.0, 0.7).fade(0.12).grains(50.0)],
        Knock 0.42 [tone(310.0, 1.0).to(240.0).fade(0.022), tone(790.0, 0.4).fade(0.012), noise(1500.0, 1.5, 0.5).fade(0.05).grains(120.0)],
        Chip 0.36 [noise(2700.0, 1.0, 1.0).fade(0.01), thump(230.0, 0.015, 0.6), noise(3600.0, 1.5, 0.35).at(0.02).fade(0.07).grains(110.0)],
        Crash 0.85 [thump(95.0, 0.12, 1.5), noise(900.0, 0.6, 1.0).to(250.0).fade(0.1), tone(233.0, 0.3).fade(0.22), tone(611.0, 0.2).fade(0.16), noise(2500.0, 4.0, 0.5).fade(0.2).grains(45.0)],
        Blast 1.0 [thump(85.0, 0.22, 1.8), noise(2400.0, 0.4, 1.0).to(200.0).fade(0.07), noise(130.0, 0.7, 1.0).to(55.0).swell(0.01).fade(0.5), noise(1600.0, 1.0, 0.25).at(0.15).fade(0.35).grains(40.0)],
        Fuse 0.4 [noise(5200.0, 1.0, 0.6).swell(0.05).fade(0.25).grains(400.0), tone(900.0, 0.4).to(2400.0).swell(0.3).fade(0.12).beat(14.0, 1.0)],
        Deflect 0.35 [buzz(1300.0, 0.3, 1.0).to(700.0).fade(0.05), tone(1950.0, 0.4).fade(0.07).beat(40.0, 1.0)],
        ShieldBreak 0.6 [buzz(1500.0, 0.5, 1.0).to(110.0).fade(0.17), noise(5000.0, 9.0, 0.7).fade(0.16).grains(90.0)],
        Reload 0.3 [noise(2300.0, 4.0, 1.0).fade(0.012), noise(1200.0, 2.0, 0.3).at(0.12).swell(0.08).fade(0.02), noise(3100.0, 5.0, 1.0).at(0.42).fade(0.012), thump(260.0, 0.015, 0.8).at(0.42)],
        Door 0.3 [noise(3200.0, 0.8, 0.7).to(1200.0).swell(0.02).fade(0.14), buzz(110.0, 0.5, 0.3).to(165.0).swell(0.2).fade(0.12)],
        Latch 0.4 [noise(1800.0, 3.0, 0.7).fade(0.01), thump(150.0, 0.04, 1.0).at(0.05), tone(420.0, 0.25).at(0.05)],
        Munch 0.25 [noise(1400.0, 1.0, 1.0).fade(0.04).grains(260.0), noise(1100.0, 1.0, 0.8).at(0.19).fade(0.04).grains(260.0)],
        Birdsong 0.07 [tone(2900.0, 1.0).to(4100.0).swell(0.02).fade(0.025), tone(3100.0, 0.9).to(4300.0).at(0.15).swell(0.02).fade(0.025), tone(4200.0, 0.8).to(2600.0).at(0.33).swell(0.05).fade(0.07).beat(26.0, 0.6)],
        Horn 0.5 [buzz(98.0, 0.7, 1.0).to(110.0).swell(0.35).fade(0.45), buzz(147.0, 0.65, 0.9).to(164.8).at(0.8).swell(0.3).fade(0.6), buzz(110.5, 0.6, 0.5).at(0.8).swell(0.3).fade(0.6)],
        Ping 0.2 [tone(1175.0, 1.0).fade(0.22), tone(1175.0, 0.3).at(0.3).fade(0.25)],
        Struck 0.2 [buzz(1900.0, 0.2, 1.0).fade(0.014)],
        Downed 0.45 [buzz(220.0, 0.4, 1.0).to(55.0).swell(0.02).fade(0.5), thump(70.0, 0.07, 1.2).at(0.5), thump(65.0, 0.07, 1.0).at(0.75)],
        Gain 0.14 [bell(880.0, 0.0, 0.03), bell(1318.5, 0.05, 0.05)],
        Chime 0.26 [bell(587.3, 0.0, 0.2), bell(740.0, 0.1, 0.2), bell(880.0, 0.2, 0.22), bell(1174.7, 0.3, 0.35)],
        Fanfare 0.4 [bell(293.7, 0.0, 0.5), bell(440.0, 0.2, 0.5), bell(587.3, 0.4, 0.5), bell(392.0, 0.9, 0.5), bell(784.0, 0.9, 0.5), bell(440.0, 1.4, 0.8), bell(740.0, 1.4, 0.8), bell(1174.7, 1.4, 0.8)],
        Refuse 0.18 [buzz(196.0, 0.45, 1.0).fade(0.035), buzz(155.6, 0.45, 1.0).at(0.11).fade(0.05)],
        Click 0.13 [buzz(1050.0, 0.2, 1.0).to(800.0).fade(0.012), noise(3500.0, 2.0, 0.3).fade(0.004)],
    }
}

sounds! {
    /// A sound that goes on for as long as each frame asks for it.
    Loop by looped {
        Roar 0.75 [noise(55.0, 1.0, 1.0), noise(150.0, 0.7, 0.7), noise(520.0, 0.5, 0.3), noise(1500.0, 0.7, 0.14).grains(130.0)],
        Hiss 0.3 [noise(2600.0, 0.5, 1.0), noise(600.0, 0.8, 0.6)],
        Wind 0.6 [noise(190.0, 0.7, 1.0), noise(480.0, 2.5, 0.5).beat(0.25, 0.5), noise(760.0, 5.0, 0.2).beat(0.5, 1.0), noise(1900.0, 0.5, 0.12)],
        Surf 0.25 [noise(260.0, 0.5, 0.5), noise(1100.0, 0.4, 1.0).beat(0.25, 1.5)],
        Crickets 0.035 [tone(4300.0, 1.0).beat(3.0, 9.0), tone(4750.0, 0.6).beat(2.25, 12.0), tone(3900.0, 0.15).beat(31.0, 1.0)],
        Hum 0.06 [buzz(60.0, 0.4, 1.0), tone(121.0, 0.3), noise(400.0, 0.6, 0.25)],
        Breath 0.05 [noise(650.0, 1.2, 1.0).beat(0.25, 3.0), noise(90.0, 1.0, 0.2)],
        Motor 0.22 [buzz(110.0, 0.55, 1.0), tone(663.0, 0.15), noise(300.0, 0.7, 0.6).grains(90.0)],
        Cutting 0.45 [buzz(85.0, 0.7, 0.7).beat(22.0, 0.7), noise(1100.0, 0.8, 1.0).grains(140.0), noise(140.0, 1.0, 0.5)],
        Welding 0.3 [noise(4300.0, 0.8, 1.0).grains(320.0), buzz(100.0, 0.8, 0.35)],
        Grinding 0.25 [buzz(930.0, 0.5, 0.4), noise(3700.0, 5.0, 1.0), noise(1800.0, 1.0, 0.5).grains(300.0)],
        Rotor 0.16 [buzz(170.0, 0.55, 1.0).beat(34.0, 0.5), buzz(173.0, 0.5, 0.7), noise(1300.0, 1.0, 0.25)],
        Horde 0.55 [noise(110.0, 1.2, 1.0).grains(70.0), noise(340.0, 4.0, 0.4).beat(1.25, 0.6), noise(560.0, 5.0, 0.3).beat(1.75, 0.8), noise(2300.0, 2.0, 0.22).grains(110.0)],
        Caution 0.13 [buzz(660.0, 0.2, 1.0).beat(0.5, 60.0)],
        Alarm 0.2 [buzz(880.0, 0.35, 1.0).beat(3.0, 3.0), buzz(622.0, 0.35, 0.6).beat(1.5, 5.0)],
    }
}
