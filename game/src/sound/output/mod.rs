//! The way out to the system's sound device.

#[cfg(target_os = "linux")]
mod alsa;
#[cfg(not(target_os = "linux"))]
mod portable;

#[cfg(target_os = "linux")]
pub use alsa::open;
#[cfg(not(target_os = "linux"))]
pub use portable::open;

pub const RATE_HZ: u32 = 44_100;
/// The pairs of samples that are mixed at once, which last 12 ms.
pub const BLOCK: usize = 512;

/// Left and right samples, from −1 to 1.
pub type Block = [[f32; 2]; BLOCK];

pub trait Sink {
    /// Waits until the device has room for `block`, and gives it that.
    fn write(&mut self, block: &Block) -> Result<(), String>;
}
