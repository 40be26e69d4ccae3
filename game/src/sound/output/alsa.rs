//! Sound on Linux. ALSA is loaded while the game runs, so building needs no package of the system's.
//! PulseAudio and PipeWire answer as its default device.

#![expect(unsafe_code, reason = "every call to ALSA is a foreign call")]

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::io;
use std::ptr::null_mut;

use libloading::Library;

use super::{Block, Sink};

const PLAYBACK: c_int = 0;
/// Signed 16-bit samples, in this machine's byte order.
const S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const INTERLEAVED: c_int = 3;
const LATENCY_US: c_uint = 60_000;

type Pcm = *mut c_void;
type Open = unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int;
type SetParams = unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
type Write = unsafe extern "C" fn(Pcm, *const c_void, c_ulong) -> c_long;
type Recover = unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int;
type Close = unsafe extern "C" fn(Pcm) -> c_int;
/// Its last argument is a `va_list`, which is passed as a pointer and never read.
type Logger = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);
type SetLogger = unsafe extern "C" fn(Logger) -> *mut c_void;

pub struct Device {
    pcm: Pcm,
    write: Write,
    recover: Recover,
    close: Close,
}

/// ALSA would print eight lines about a missing device, where the game prints one.
extern "C" fn ignore(
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: *mut c_void,
) {
}

/// A function of `library`.
///
/// # Safety
/// `F` must be its type.
unsafe fn function<F: Copy>(library: &'static Library, name: &CStr) -> Result<F, String> {
    // SAFETY: the caller vouches for the type, and the library is never unloaded.
    let found = unsafe { library.get::<F>(name.to_bytes_with_nul()) };
    found.map(|it| *it).map_err(|error| error.to_string())
}

/// ALSA's failures are the system's error numbers, negated.
fn check(status: c_int, failure: &str) -> Result<(), String> {
    match status {
        0.. => Ok(()),
        _ => Err(format!(
            "{failure}: {}",
            io::Error::from_raw_os_error(-status)
        )),
    }
}

pub fn open(rate_hz: u32) -> Result<Device, String> {
    // SAFETY: loading ALSA runs nothing that has conditions.
    let library = unsafe { Library::new("libasound.so.2") };
    // Its plug-ins leave threads behind, so it stays loaded.
    let library: &Library = Box::leak(Box::new(library.map_err(|error| error.to_string())?));
    // SAFETY: each type is that in ALSA's headers. `pcm` is used only once it has been opened, and
    // the names are C strings.
    unsafe {
        if let Ok(set_logger) = function::<SetLogger>(library, c"snd_lib_error_set_local") {
            set_logger(ignore);
        }
        let open: Open = function(library, c"snd_pcm_open")?;
        let set_params: SetParams = function(library, c"snd_pcm_set_params")?;
        let write: Write = function(library, c"snd_pcm_writei")?;
        let recover: Recover = function(library, c"snd_pcm_recover")?;
        let close: Close = function(library, c"snd_pcm_close")?;
        let mut pcm = null_mut();
        let opened = open(&raw mut pcm, c"default".as_ptr(), PLAYBACK, 0);
        check(opened, "no sound device can be opened")?;
        let device = Device {
            pcm,
            write,
            recover,
            close,
        };
        let set = set_params(pcm, S16, INTERLEAVED, 2, rate_hz, 1, LATENCY_US);
        check(set, &format!("the device refuses stereo at {rate_hz} Hz"))?;
        Ok(device)
    }
}

impl Sink for Device {
    fn write(&mut self, block: &Block) -> Result<(), String> {
        let pairs = block.map(|pair| pair.map(|sample| (sample * f32::from(i16::MAX)) as i16));
        let mut left = &pairs[..];
        while !left.is_empty() {
            // SAFETY: the device is open, and `left` holds that many pairs in the format that it was set to.
            let taken =
                unsafe { (self.write)(self.pcm, left.as_ptr().cast(), left.len() as c_ulong) };
            match usize::try_from(taken) {
                Ok(taken) => left = left.get(taken..).unwrap_or_default(),
                Err(_) => {
                    // SAFETY: the device is open.
                    let status = unsafe { (self.recover)(self.pcm, taken as c_int, 1) };
                    check(status, "the device has stopped")?;
                }
            }
        }
        Ok(())
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: the device is open, and is not used again.
        unsafe { (self.close)(self.pcm) };
    }
}
