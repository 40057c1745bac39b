//! The exact pattern learners on files of words, one a line.
//!
//! ```
//! use tellset_exact::words;
//! use tellset_text::input::Source;
//! use tellset_core::run::PatternSettings;
//!
//! let source = Source::from_bytes("a-a\nb-b\ncd-cd\n");
//! let report = words::learn(&source, &PatternSettings::default(), None)?;
//! assert_eq!(report.pattern, "x0 - x0");
//! # Ok::<(), tellset_exact::Error>(())
//! ```

mod sieve;

use serde::Serialize;
use sieve::Sieve;
use tellset_core::Step;
use tellset_core::run::{Guess, PatternReport, PatternRun, PatternSettings, RunError};
use tellset_text::input::Source;
use tellset_text::input::lines::LineReader;

use crate::error::{DataFault, Error, Result};

/// A word that gave a learner its first guess or changed its mind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MindChange {
    /// Where the word stands.
    pub line: u64,
    /// The word.
    pub word: String,
    /// The new guess.
    #[serde(flatten)]
    pub guess: Guess,
}

/// Hears of each mind change as it happens.
pub type Trace<'a> = &'a mut dyn FnMut(MindChange) -> Result<()>;

/// Learns from the words of `source` until they end or the stop rule is met. Empty lines are skipped.
pub fn learn(
    source: &Source,
    settings: &PatternSettings,
    trace: Option<Trace>,
) -> Result<PatternReport> {
    let run = PatternRun::new(settings)?;
    let mut lines = LineReader::open(source)?;
    let mut feeder = Feeder { run, trace };
    let mut sieve = Sieve::new(settings.unit);
    while !feeder.run.has_stopped() {
        // One word of every block goes this slow way, and so is tested against the guess.
        let line = lines.line() + 1;
        let Some(word) = lines.next_line()? else {
            break;
        };
        let fed = feeder.feed(word, line);
        if fed.map_err(|fault| fault.placed(&lines))? == Step::Changed {
            sieve.forget_guess();
        }
        if feeder.run.can_skip() {
            let block = lines.block()?;
            let (bytes, sifted) = match sieve.sift(block, line, &mut feeder) {
                Ok(consumed) => consumed,
                Err(fault) => return Err(fault.placed(&lines)),
            };
            lines.consume(bytes, sifted);
        }
    }
    feeder
        .run
        .report()
        .map_err(|cause| DataFault::Learner(cause).at(&lines, None))
}

/// Calls `each` with the number and the text of every line of `source` that is not empty.
pub fn for_each(source: &Source, mut each: impl FnMut(u64, &str) -> Result<()>) -> Result<()> {
    let mut lines = LineReader::open(source)?;
    for line in 1.. {
        match lines.next_line()?.map(|word| text(word, line)) {
            None => break,
            Some(Ok("")) => {}
            Some(Ok(word)) => each(line, word)?,
            Some(Err(fault)) => return Err(fault.placed(&lines)),
        }
    }
    Ok(())
}

/// A failure that has yet to learn the input's name.
enum Fault {
    NotText(u64),
    Run(u64, RunError),
    Trace(Error),
}

impl Fault {
    fn placed(self, lines: &LineReader) -> Error {
        match self {
            Self::NotText(line) => DataFault::NotUtf8.at(lines, line),
            Self::Run(line, cause) => DataFault::Learner(cause).at(lines, line),
            Self::Trace(error) => error,
        }
    }
}

fn text(word: &[u8], line: u64) -> Result<&str, Fault> {
    std::str::from_utf8(word).map_err(|_| Fault::NotText(line))
}

struct Feeder<'a> {
    run: PatternRun,
    trace: Option<Trace<'a>>,
}

impl Feeder<'_> {
    fn feed(&mut self, word: &[u8], line: u64) -> Result<Step, Fault> {
        let word = text(word, line)?;
        let refused = |cause| Fault::Run(line, cause);
        let step = self.run.feed(word, line).map_err(refused)?;
        if let (Step::Changed, Some(trace)) = (step, &mut self.trace) {
            let (word, guess) = (word.to_owned(), self.run.guess().map_err(refused)?);
            trace(MindChange { line, word, guess }).map_err(Fault::Trace)?;
        }
        Ok(step)
    }
}
