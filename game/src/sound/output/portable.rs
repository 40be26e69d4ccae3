//! Sound on Windows and macOS.

use std::sync::mpsc::{self, SyncSender};

use tinyaudio::{OutputDevice, OutputDeviceParameters, run_output_device};

use super::{BLOCK, Block, Sink};

/// The blocks in each buffer of the device.
const BLOCKS: usize = 3;

pub struct Device {
    sender: SyncSender<Block>,
    _playing: OutputDevice,
}

pub fn open(rate_hz: u32) -> Result<Device, String> {
    let (sender, receiver) = mpsc::sync_channel::<Block>(BLOCKS);
    let parameters = OutputDeviceParameters {
        sample_rate: rate_hz as usize,
        channels_count: 2,
        channel_sample_count: BLOCK * BLOCKS,
    };
    let playing = run_output_device(parameters, move |samples| {
        for part in samples.chunks_mut(2 * BLOCK) {
            let block = receiver.try_recv().unwrap_or([[0.0; 2]; BLOCK]);
            part.copy_from_slice(&block.as_flattened()[..part.len()]);
        }
    });
    Ok(Device {
        sender,
        _playing: playing.map_err(|error| error.to_string())?,
    })
}

impl Sink for Device {
    fn write(&mut self, block: &Block) -> Result<(), String> {
        (self.sender.send(*block)).map_err(|_| "the device has stopped".to_owned())
    }
}
