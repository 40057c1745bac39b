//! Lets another thread follow and stop the reading.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use crate::error::{InputError, Result};

/// A handle on running work. Its clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub(crate) bytes: Arc<AtomicU64>,
    cancelled: Arc<AtomicBool>,
}

impl Progress {
    /// How many bytes have been read, as they are stored.
    pub fn bytes(&self) -> u64 {
        self.bytes.load(Ordering::Relaxed)
    }

    /// Says that all since so many `bytes` will be read again.
    #[doc(hidden)]
    pub fn go_back_to(&self, bytes: u64) {
        self.bytes.store(bytes, Ordering::Relaxed);
    }

    /// Makes the work end soon with an error.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails once the work has been cancelled.
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            Err(InputError::Cancelled)
        } else {
            Ok(())
        }
    }
}
