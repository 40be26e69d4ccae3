//! `--frames`: a run of one tick a frame with no input, what it cost, and its last picture.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;
use std::time::Instant;

use farhold_physics::TICK_S;
use farhold_world::input::InputError;
use macroquad::texture::{Image, get_screen_data};
use macroquad::window::next_frame;

use crate::Failure;
use crate::app::{App, guarded};
use crate::flags::Flags;
use crate::photo::{Overlay, Photo};
use crate::render::Figures;

/// What one frame cost.
struct Cost {
    frame_ms: f64,
    /// The part of that which was neither the tick nor the graphics driver.
    client_ms: f64,
    triangles: f64,
    draws: f64,
}

/// Draws `count` frames and prints their costs.
pub async fn record(app: &mut App, count: u32, flags: &Flags) -> Result<(), Failure> {
    let photo: &Photo = &flags.photo;
    if let Some(renderer) = app.renderer() {
        renderer.turn_sun(photo.sun.unwrap_or_default());
    }
    match photo.hud {
        Some(Overlay::Game) => (app.desk.shell.game.iter_mut()).for_each(|it| it.viewer = false),
        Some(Overlay::None) => app.desk.hud = false,
        None => {}
    }
    // No loading screen is shown, so nothing is to wait for it.
    app.desk.shell.ground = None;
    for frame in 1..=photo.skip {
        play(app, photo, frame)?;
    }
    photo.camera.inspect(|it| it.stand(&mut app.desk.shell));
    app.settle();
    let (mut costs, mut peaks_mb): (Vec<Cost>, Vec<String>) = (Vec::new(), Vec::new());
    for frame in 1..=count {
        let mut started: Instant = Instant::now();
        play(app, photo, photo.skip + frame)?;
        let shot: Option<&Path> = flags.screenshot.as_deref().filter(|_| frame == count);
        if shot.is_some() {
            // Waiting for the ground, so that the picture is the same on any machine, is not timed.
            let paused: Instant = Instant::now();
            app.settle();
            started += paused.elapsed();
        }
        guarded(app, |app| {
            app.draw();
            Ok(())
        })?;
        let (drawn_s, figures): (f64, Figures) = (
            started.elapsed().as_secs_f64(),
            app.renderer().map(|it| it.figures()).unwrap_or_default(),
        );
        let image: Option<(&Path, Image)> = shot.map(|path| (path, get_screen_data()));
        next_frame().await;
        let ticking_s: f64 = app.desk.shell.game.as_ref().map_or(0.0, |it| it.ticking_s);
        costs.push(Cost {
            frame_ms: started.elapsed().as_secs_f64() * 1e3,
            client_ms: (drawn_s - figures.driver_s - ticking_s) * 1e3,
            triangles: figures.triangles as f64,
            draws: figures.draws as f64,
        });
        for _ in (1..=3).filter(|third| (count * third).div_ceil(3) == frame) {
            peaks_mb.extend(peak_mb().map(|mb| format!("{mb:.0}")));
        }
        if let Some((path, image)) = image {
            write_png(path, &image).map_err(|error| {
                InputError::new(path.display(), "", format!("cannot be written: {error}"))
            })?;
        }
    }
    println!("{}", report(&costs, &peaks_mb));
    Ok(())
}

fn play(app: &mut App, photo: &Photo, frame: u32) -> Result<(), Failure> {
    guarded(app, |app| {
        for (action, _) in photo.press.iter().filter(|it| it.1 == frame) {
            app.desk.press(*action)?;
        }
        app.update(TICK_S)
    })?;
    if (app.desk.shell.game.as_ref()).is_some_and(|it| it.breakdown.is_some()) {
        return Err(Failure::Bug(format!("frame {frame} could not be played")));
    }
    photo.camera.inspect(|it| it.stand(&mut app.desk.shell));
    Ok(())
}

fn report(costs: &[Cost], peaks_mb: &[String]) -> String {
    // The mean, the 99th percentile and the most.
    let spread = |part: fn(&Cost) -> f64| {
        let mut values: Vec<f64> = costs.iter().map(part).collect();
        values.sort_by(f64::total_cmp);
        let count: f64 = values.len() as f64;
        let rank = |share: f64| values[(count * share).ceil() as usize - 1];
        [values.iter().sum::<f64>() / count, rank(0.99), rank(1.0)]
    };
    let [mean, p99, max] = spread(|it| it.frame_ms);
    let mut text: String = format!("frame_ms mean={mean:.2} p99={p99:.2} max={max:.2}\nper_frame");
    for (name, decimals, [mean, _, max]) in [
        ("triangles", 0, spread(|it| it.triangles)),
        ("draws", 0, spread(|it| it.draws)),
        ("client_ms", 2, spread(|it| it.client_ms)),
    ] {
        text += &format!(" {name}={mean:.decimals$}/{max:.decimals$}");
    }
    if !peaks_mb.is_empty() {
        text += &format!(" peak_mb={}", peaks_mb.join("/"));
    }
    text
}

/// The most memory that the process has held, on systems that say.
fn peak_mb() -> Option<f64> {
    let status: String = fs::read_to_string("/proc/self/status").ok()?;
    let line: &str = status.lines().find_map(|it| it.strip_prefix("VmHWM:"))?;
    let kibibytes: f64 = line.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1_024.0 / 1e6)
}

/// The screen comes bottom row first, with an alpha channel that means nothing.
fn write_png(path: &Path, image: &Image) -> Result<(), png::EncodingError> {
    let rows = image.get_image_data().chunks(image.width()).rev();
    let pixels: Vec<u8> = rows
        .flatten()
        .flat_map(|&[red, green, blue, _]| [red, green, blue])
        .collect();
    let mut encoder = png::Encoder::new(
        BufWriter::new(File::create(path)?),
        image.width.into(),
        image.height.into(),
    );
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_report_gives_means_and_extremes() {
        let cost = |frame: u32| Cost {
            frame_ms: frame.into(),
            client_ms: 0.5,
            triangles: f64::from(frame * 10),
            draws: 7.0,
        };
        let costs: Vec<_> = (1..=200).rev().map(cost).collect();
        assert_eq!(
            report(&costs, &["90".to_owned(), "91".to_owned()]),
            "frame_ms mean=100.50 p99=198.00 max=200.00\n\
             per_frame triangles=1005/2000 draws=7/7 client_ms=0.50/0.50 peak_mb=90/91"
        );
    }
}
