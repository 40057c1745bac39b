//! Learning from files and pipes, on several threads.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use crate::diff::census::SharedCensus;
use crate::settings::Rules;
use crate::summary::Summary;
use crate::work::Work;
use crate::{Error, Model, Result, Settings, Source};

/// A thread is not worth starting for less input.
const BYTES_PER_THREAD: u64 = 1 << 20;

/// How to learn. Only `settings` has a bearing on the result.
#[derive(Clone, Debug)]
pub struct Options {
    /// How records are read.
    pub settings: Settings,
    /// How many threads to use at most. The default is one per core.
    pub threads: Option<NonZeroUsize>,
    /// The memory budget in bytes.
    pub memory: usize,
    /// Lets another thread follow and stop the work.
    pub progress: Progress,
}

impl Options {
    /// 256 MiB.
    pub const DEFAULT_MEMORY: usize = 256 << 20;
    /// 16 MiB.
    pub const LEAST_MEMORY: usize = 16 << 20;

    pub(crate) fn check_memory(memory: usize) -> Result<()> {
        if memory < Self::LEAST_MEMORY {
            return Err(Error::Setting(format!(
                "the memory budget must be at least {} MiB",
                Self::LEAST_MEMORY >> 20
            )));
        }
        Ok(())
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            threads: None,
            memory: Self::DEFAULT_MEMORY,
            progress: Progress::default(),
        }
    }
}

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

    /// Makes the work end soon with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }
}

/// Learns the templates of `sources`, taken as one log.
///
/// ```
/// use tellset::{Options, Source};
///
/// let log = Source::from_bytes("12:00:01 INFO user ana signed in\n12:00:07 INFO user bo signed in\n");
/// let model = tellset::learn(&[log], &Options::default())?;
/// assert_eq!(model.templates()[0].named(), "user <user> signed in");
/// # Ok::<(), tellset::Error>(())
/// ```
pub fn learn(sources: &[Source], options: &Options) -> Result<Model> {
    let rules = Rules::new(&options.settings)?;
    let (summary, lines) = summarise(sources, &rules, options, None)?;
    Ok(Model::new(rules, summary, lines)?.drawn_from(sources))
}

/// The settled summary of `sources`, and how many lines they have.
pub(crate) fn summarise(
    sources: &[Source],
    rules: &Rules,
    options: &Options,
    census: Option<&SharedCensus>,
) -> Result<(Summary, u64)> {
    Options::check_memory(options.memory)?;
    let threads = thread_count(sources, options);
    let work = Work::new(sources, rules, options, threads);
    std::thread::scope(|scope| {
        for _ in 1..threads {
            scope.spawn(|| work.run(census));
        }
        work.run(census);
    });
    work.finish()
}

pub(crate) fn thread_count(sources: &[Source], options: &Options) -> usize {
    let size: Option<u64> = sources.iter().map(Source::size).sum();
    // Each thread needs buffers of its own.
    let affordable = options.memory / (Options::LEAST_MEMORY / 2);
    match options.threads {
        Some(threads) => threads.get().min(affordable),
        None if size.is_some_and(|size| size < BYTES_PER_THREAD) => 1,
        None => std::thread::available_parallelism()
            .map_or(1, NonZeroUsize::get)
            .min(affordable),
    }
}
