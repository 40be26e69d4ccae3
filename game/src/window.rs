//! Opens the window and runs its frames, with their timing and the screenshot of `--frames`.

use std::cell::Cell;
use std::fs::File;
use std::io::BufWriter;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use farhold_physics::TICK_S;
use farhold_world::input::InputError;
use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::miniquad::conf::{Conf, LinuxX11Gl, Platform};
use macroquad::texture::{Image, get_screen_data};
use macroquad::window::next_frame;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::Failure;
use crate::app::App;
use crate::flags::Flags;
use crate::keep::Shell;
use crate::play::cause_of;

/// The shortest frame. Some drivers ignore the request to wait for the screen.
const FRAME_MIN: Duration = Duration::from_micros(4_000);

/// Until this is set, a panic is the window library's way of saying that it has no window to give.
static OPENED: AtomicBool = AtomicBool::new(false);

/// Plays until the window closes.
pub fn open(flags: Flags, shell: Shell) -> Result<(), Failure> {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
        return Err(Failure::Window(
            "there is no display, as DISPLAY is not set".to_owned(),
        ));
    }
    let conf = Conf {
        window_title: "Farhold".to_owned(),
        window_width: flags.size.0.into(),
        window_height: flags.size.1.into(),
        high_dpi: flags.frames.is_none(),

        platform: Platform {
            // The fallback has a 16-bit depth buffer, and refuses our shaders.
            linux_x11_gl: LinuxX11Gl::GLXOnly,
            swap_interval: flags.frames.map(|_| 0),
            ..Platform::default()
        },
        ..Conf::default()
    };
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if OPENED.load(Ordering::Relaxed) {
            usual_hook(info);
        }
    }));
    let outcome = Rc::new(Cell::new(Ok(())));
    let reported = Rc::clone(&outcome);
    let frames = async move {
        OPENED.store(true, Ordering::Relaxed);
        reported.set(run(flags, shell).await);
    };
    match panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, frames)
    })) {
        Ok(()) => outcome.replace(Ok(())),
        Err(bug) if OPENED.load(Ordering::Relaxed) => panic::resume_unwind(bug),
        Err(cause) => Err(Failure::Window(format!(
            "the display or its OpenGL driver does not answer ({})",
            cause_of(&*cause)
        ))),
    }
}

async fn run(flags: Flags, shell: Shell) -> Result<(), Failure> {
    let mut app = App::new(shell, flags.frames.is_none())?;
    match flags.frames {
        Some(count) => record(&mut app, count, flags.screenshot.as_deref()).await,
        None => play(&mut app).await,
    }
}

/// Does part of a frame. If that panics, the game and its replay are kept before the client ends.
fn guarded<T>(
    app: &mut App,
    work: impl FnOnce(&mut App) -> Result<T, Failure>,
) -> Result<T, Failure> {
    panic::catch_unwind(AssertUnwindSafe(|| work(app)))
        .unwrap_or_else(|bug| Err(Failure::Bug(app.shell.salvage(cause_of(&*bug)))))
}

/// A flag that is raised when the process is asked to stop.
fn stop_signal() -> Arc<AtomicBool> {
    let flag = Arc::default();
    #[cfg(unix)]
    let signals = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
    #[cfg(not(unix))]
    let signals = [SIGINT, SIGTERM];
    for signal in signals {
        if let Err(error) = signal_hook::flag::register(signal, Arc::clone(&flag)) {
            eprintln!("farhold: signal {signal} will end the game unsaved: {error}");
        }
    }
    flag
}

async fn play(app: &mut App) -> Result<(), Failure> {
    prevent_quit();
    let stop = stop_signal();
    app.settle();
    let mut last = Instant::now();
    while !app.shell.has_quit {
        let now = Instant::now();
        guarded(app, |app| {
            if stop.swap(false, Ordering::Relaxed) || is_quit_requested() {
                app.close();
            } else {
                app.update((now - last).as_secs_f64())?;
            }
            app.draw();
            Ok(())
        })?;
        last = now;
        next_frame().await;
        std::thread::sleep(FRAME_MIN.saturating_sub(now.elapsed()));
    }
    Ok(())
}

async fn record(app: &mut App, count: u32, screenshot: Option<&Path>) -> Result<(), Failure> {
    let mut times_ms = Vec::new();
    app.settle();
    for frame in 1..=count {
        let mut started = Instant::now();
        guarded(app, |app| app.update(TICK_S))?;
        if app.shell.game.breakdown.is_some() {
            return Err(Failure::Bug(format!("frame {frame} could not be played")));
        }
        let shot = screenshot.filter(|_| frame == count);
        if shot.is_some() {
            // Waiting for the ground, so that the picture is the same on any machine, is not timed.
            let paused = Instant::now();
            app.settle();
            started += paused.elapsed();
        }
        guarded(app, |app| {
            app.draw();
            Ok(())
        })?;
        let image = shot.map(|path| (path, get_screen_data()));
        next_frame().await;
        times_ms.push(started.elapsed().as_secs_f64() * 1e3);
        if let Some((path, image)) = image {
            write_png(path, &image).map_err(|error| {
                InputError::new(path.display(), "", format!("cannot be written: {error}"))
            })?;
        }
    }
    times_ms.sort_by(f64::total_cmp);
    let rank = |share: f64| times_ms[(f64::from(count) * share).ceil() as usize - 1];
    let mean = times_ms.iter().sum::<f64>() / f64::from(count);
    println!(
        "frame_ms mean={mean:.2} p99={:.2} max={:.2}",
        rank(0.99),
        rank(1.0)
    );
    Ok(())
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
