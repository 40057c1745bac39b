//! Reads a stream on a thread of its own, so that a wait for it can end early.

use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::decode::Text;
use crate::error::{InputError, Result};

/// How long a read waits.
pub const PATIENCE: Duration = Duration::from_millis(20);
pub const BLOCK_BYTES: usize = 128 << 10;
const BLOCKS_AHEAD: usize = 4;

/// A stream whose reads fail with [`ErrorKind::WouldBlock`] while nothing arrives.
pub struct Pipe {
    blocks: Receiver<io::Result<Vec<u8>>>,
    rest: Cursor<Vec<u8>>,
}

impl Pipe {
    /// The thread ends with the stream, or with the first text after the pipe is dropped.
    pub fn new(open: impl FnOnce() -> Result<Text> + Send + 'static) -> Self {
        let (sender, blocks) = mpsc::sync_channel(BLOCKS_AHEAD);
        std::thread::spawn(move || {
            let pump = || -> io::Result<()> {
                let mut text = open().map_err(|error| match error {
                    InputError::Read { cause, .. } => cause,
                    other => io::Error::other(other),
                })?;
                let mut block = vec![0; BLOCK_BYTES];
                loop {
                    match text.read(&mut block) {
                        Ok(read) if read > 0 && sender.send(Ok(block[..read].into())).is_ok() => {}
                        Ok(_) => return Ok(()),
                        Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                        Err(cause) => return Err(cause),
                    }
                }
            };
            if let Err(cause) = pump() {
                // Nobody may be left to hear of it.
                let _ = sender.send(Err(io::Error::other(cause)));
            }
        });
        let rest = Cursor::default();
        Self { blocks, rest }
    }

    /// The next text, which is empty at the end.
    pub fn block(&mut self) -> io::Result<Vec<u8>> {
        match self.blocks.recv_timeout(PATIENCE) {
            Ok(block) => block,
            Err(RecvTimeoutError::Timeout) => Err(ErrorKind::WouldBlock.into()),
            Err(RecvTimeoutError::Disconnected) => Ok(Vec::new()),
        }
    }

    /// The blocks that have been taken from the stream already.
    pub fn drain(&mut self) -> impl Iterator<Item = Vec<u8>> {
        (0..=BLOCKS_AHEAD).map_while(|_| self.block().ok())
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.rest.position() == self.rest.get_ref().len() as u64 {
            self.rest = Cursor::new(self.block()?);
        }
        self.rest.read(buffer)
    }
}
