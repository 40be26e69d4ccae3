//! Opens the window and runs its frames.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::miniquad::conf::{Conf, LinuxX11Gl, Platform};
use macroquad::window::next_frame;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::Failure;
use crate::app::{App, guarded};
use crate::flags::Flags;
use crate::keep::Shell;
use crate::play::cause_of;
use crate::record::record;

/// The most frames in a second with no cap. Some drivers ignore the request to wait for the screen.
const UNCAPPED_HZ: f64 = 250.0;
/// The same for the title screen, and for loading, which needs the processor.
const TITLE_HZ: f64 = 60.0;
const LOADING_HZ: f64 = 20.0;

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
        fullscreen: flags.frames.is_none() && shell.settings.fullscreen,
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
        Some(count) => record(&mut app, count, &flags).await,
        None => play(&mut app).await,
    }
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

fn shortest_frame(shell: &Shell) -> Duration {
    let cap_hz = Some(shell.settings.frame_cap)
        .filter(|it| *it > 0.0)
        .unwrap_or(UNCAPPED_HZ);
    Duration::from_secs_f64(
        1.0 / match shell.game {
            _ if shell.progress().is_some() => cap_hz.min(LOADING_HZ),
            None => cap_hz.min(TITLE_HZ),
            Some(_) => cap_hz,
        },
    )
}

async fn play(app: &mut App) -> Result<(), Failure> {
    prevent_quit();
    let stop = stop_signal();
    let mut last = Instant::now();
    while !app.desk.shell.has_quit {
        let now = Instant::now();
        guarded(app, |app| {
            if stop.swap(false, Ordering::Relaxed) || is_quit_requested() {
                app.desk.close();
            } else {
                app.update((now - last).as_secs_f64())?;
            }
            app.draw();
            Ok(())
        })?;
        last = now;
        next_frame().await;
        std::thread::sleep(shortest_frame(&app.desk.shell).saturating_sub(now.elapsed()));
    }
    Ok(())
}
