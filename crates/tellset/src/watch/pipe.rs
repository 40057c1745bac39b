//! Reads a stream on a thread of its own, so that a wait for it can end early.

use std::io::{ErrorKind, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use super::follow::{Arrival, BLOCK_BYTES, PATIENCE};
use crate::{Result, Source};

const BLOCKS_AHEAD: usize = 4;

pub(super) struct Pipe(Receiver<Result<Vec<u8>>>);

impl Pipe {
    /// The thread ends with the stream, or with the first text after the pipe is dropped.
    pub fn open(source: Source) -> Self {
        let (sender, receiver) = mpsc::sync_channel(BLOCKS_AHEAD);
        std::thread::spawn(move || {
            let pump = || -> Result<()> {
                let (mut text, mut block) = (source.open()?, vec![0; BLOCK_BYTES]);
                loop {
                    match text.read(&mut block) {
                        Ok(read) if read > 0 && sender.send(Ok(block[..read].into())).is_ok() => {}
                        Ok(_) => return Ok(()),
                        Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                        Err(cause) => return Err(source.failed(cause)),
                    }
                }
            };
            if let Err(error) = pump() {
                // Nobody may be left to hear of it.
                let _ = sender.send(Err(error));
            }
        });
        Self(receiver)
    }

    pub fn next(&mut self, into: &mut Vec<u8>) -> Result<Arrival> {
        match self.0.recv_timeout(PATIENCE) {
            Ok(block) => into.extend(block?),
            Err(RecvTimeoutError::Timeout) => return Ok(Arrival::Nothing),
            Err(RecvTimeoutError::Disconnected) => return Ok(Arrival::End),
        }
        Ok(Arrival::Text)
    }

    /// Hands over what has been taken from the stream already.
    pub fn drain(&mut self, into: &mut Vec<u8>) {
        let blocks = self.0.try_iter().take(BLOCKS_AHEAD + 1);
        blocks.flatten().for_each(|block| into.extend(block));
    }
}
