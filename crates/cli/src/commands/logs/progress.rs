//! A progress bar on standard error, for work that takes a while.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tellset::{Progress, Source};

const QUIET_START: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

/// Runs `work`, which reads `sources` and reports to `progress`.
pub fn with_progress<T>(sources: &[Source], progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let total: Option<u64> = sources.iter().map(Source::size).sum();
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let still_runs = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if still_runs(QUIET_START) {
                let bar = bar(total);
                while still_runs(TICK) {
                    bar.set_position(progress.bytes());
                }
                bar.finish_and_clear();
            }
        });
        let _running = running;
        work()
    })
}

fn bar(total: Option<u64>) -> ProgressBar {
    let (bar, layout) = match total {
        Some(total) => (
            ProgressBar::new(total),
            "{wide_bar} {bytes} of {total_bytes}, {eta} left",
        ),
        None => (
            ProgressBar::no_length(),
            "{spinner} {bytes} read, {bytes_per_sec}",
        ),
    };
    bar.with_style(ProgressStyle::with_template(layout).expect("a valid literal"))
}
