//! The online learner. Every record joins the summary, and a record that no published template
//! covers also causes a mind change.

mod change;
mod checkpoint;
mod follow;
mod index;
mod pending;
mod published;
mod revise;
mod rotation;
mod saved;
mod tail;
mod trail;

use std::ops::Range;

use tellset_core::{Learner, Step};

pub use change::Change;
pub use follow::{Event, Following};
pub use published::Published;
pub(crate) use saved::Watched;

use crate::export::spelling::Syntaxes;
use crate::header::word_class;
use crate::lex::{Lexer, Token};
use crate::miner::Shares;
use crate::records::{Records, Sink};
use crate::scan::{Line, Span};
use crate::settings::Rules;
use crate::store::Readers;
use crate::summary::{self, Summary};
use crate::{Error, Model, Options, Result, Settings, Shard, Template, TemplateId};
use published::Cover;
use revise::Reviser;
use trail::Bookmark;

/// The published templates may take the memory budget divided by this.
const PUBLISHED_SHARE: usize = 6;

/// Learns from a stream, and tells each mind change as it happens.
///
/// It is conservative: the published templates change only on a record that they do not cover.
/// It is strongly monotonic: whatever they have covered, they go on covering.
///
/// ```
/// let mut watcher = tellset::watch::Watcher::default();
/// assert_eq!(watcher.add("job 17 took 30 ms")[0].template.text, "job <*> took <*> ms");
/// assert!(watcher.add("job 18 took 4 ms").is_empty());
/// assert!(watcher.add("disk full")[0].is_new());
/// assert_eq!(watcher.model()?.records(), 3);
/// # Ok::<(), tellset::Error>(())
/// ```
pub struct Watcher {
    records: Records<Plan>,
    shares: Shares,
    mind: Mind,
    bookmarks: Vec<Bookmark>,
    readers: Readers,
    is_redacted: bool,
}

/// All that a record can change.
#[derive(Clone)]
struct Mind {
    summary: Summary,
    published: Published,
    reviser: Reviser,
    /// How many lines have been read, counting on through all inputs.
    lines: u64,
    /// How many of them precede the current file or stream.
    lines_before: u64,
    last: Option<TemplateId>,
}

/// What to do with the records of one shape.
struct Plan {
    adding: summary::Plan,
    /// These never become invalid, because what is covered stays covered.
    covers: Vec<Cover>,
}

impl Default for Watcher {
    fn default() -> Self {
        Self::with_rules(Rules::default(), Options::DEFAULT_MEMORY)
    }
}

impl Clone for Watcher {
    fn clone(&self) -> Self {
        let mut records = Records::new(self.rules().clone(), self.shares.cache);
        records.continue_as(&self.records);
        Self {
            records,
            mind: self.mind.clone(),
            bookmarks: self.bookmarks.clone(),
            ..*self
        }
    }
}

impl Watcher {
    /// A watcher that knows nothing yet, and stays within `memory` bytes.
    pub fn new(settings: &Settings, memory: usize) -> Result<Self> {
        Options::check_memory(memory)?;
        Ok(Self::with_rules(Rules::new(settings)?, memory))
    }

    /// A watcher that goes on from `model`: where the watcher that made it stopped, or else with
    /// its templates published.
    pub fn resume(mut model: Model, memory: usize) -> Result<Self> {
        Options::check_memory(memory)?;
        let mut watcher = Self::with_rules(model.rules.clone(), memory);
        let watched = model.watched.take();
        let is_current = watched.as_ref().is_some_and(|w| w.lines == model.lines);
        if let Some(watched) = watched {
            watcher.bookmarks = watched.restore(&mut watcher.mind.published);
        }
        let mind = &mut watcher.mind;
        if !is_current {
            mind.published.adopt(&model);
        }
        mind.reviser.start_from(&model, &mind.published);
        (mind.lines, mind.lines_before) = (model.lines, model.lines);
        (watcher.readers, watcher.is_redacted) = (model.readers, model.is_redacted);
        if !model.is_redacted {
            let shard = Shard::try_from(model)?;
            shard.check_fits(memory)?;
            watcher.mind.summary = shard.summary;
            watcher.mind.summary.settle(watcher.shares.summary);
        }
        Ok(watcher)
    }

    fn with_rules(rules: Rules, memory: usize) -> Self {
        let shares = Shares::of(memory, 1);
        Self {
            records: Records::new(rules.clone(), shares.cache),
            shares,
            mind: Mind {
                summary: Summary::default(),
                published: Published::new(rules),
                reviser: Reviser::new(memory / PUBLISHED_SHARE),
                lines: 0,
                lines_before: 0,
                last: None,
            },
            bookmarks: Vec::new(),
            readers: Readers::Everyone,
            is_redacted: false,
        }
    }

    fn rules(&self) -> &Rules {
        &self.mind.published.rules
    }

    /// Reads whole lines, and returns the mind changes that they cause. The lines may continue
    /// the last record of the text before.
    pub fn add(&mut self, text: impl AsRef<[u8]>) -> Vec<Change> {
        let mut changes = Vec::new();
        // Nothing says who could read this text.
        self.readers = Readers::Owner;
        self.read(text.as_ref(), &mut |change| changes.push(change));
        changes
    }

    fn read(&mut self, text: &[u8], tell: &mut dyn FnMut(Change)) {
        for part in crate::chunks::in_parts(text) {
            let mut sink = Watching {
                mind: &mut self.mind,
                text: part,
                raw: 0..0,
                tell,
            };
            self.records.read(part, &mut sink);
            if self.mind.summary.needs_settling(self.shares.summary) {
                self.settle();
            }
        }
    }

    fn settle(&mut self) {
        self.records.forget_plans();
        self.mind.summary.settle(self.shares.summary);
    }

    /// Makes the next line start a record, as at the start of a file.
    pub fn end_record(&mut self) {
        self.records.end_record();
    }

    /// The templates that have been published.
    pub fn published(&self) -> &Published {
        &self.mind.published
    }

    /// A published template that covers the last record.
    pub fn last_template(&self) -> Option<&Template> {
        self.mind.published.resolve(self.mind.last?)
    }

    /// Whether the published templates fill their share of the memory budget. From then on none
    /// is added, and each record that they do not cover is told as new.
    pub fn is_full(&self) -> bool {
        self.mind.reviser.is_full(&self.mind.published)
    }
}

/// Each example is one record.
impl Learner for Watcher {
    type Example = str;
    type Hypothesis = Published;
    type Error = Error;

    fn learn(&mut self, record: &str) -> Result<Step> {
        self.end_record();
        let was_full = self.is_full();
        Ok(Step::changed_if(!self.add(record).is_empty() && !was_full))
    }

    fn guess(&self) -> Option<Published> {
        let published = self.published();
        published.templates().next().map(|_| published.clone())
    }
}

struct Watching<'a> {
    mind: &'a mut Mind,
    text: &'a [u8],
    /// Where `text` has the current line.
    raw: Range<usize>,
    tell: &'a mut dyn FnMut(Change),
}

impl Watching<'_> {
    /// Finds what covers the record, and changes the mind if nothing does.
    fn cover(&mut self, plan: &mut Plan, line: &Line<'_>, lexer: &Lexer) {
        let mind = &mut *self.mind;
        let mut cover = mind.reviser.cover(&mind.published, line, lexer);
        if cover.is_none() {
            let publishes = !mind.reviser.is_full(&mind.published);
            let (template, replaces) =
                mind.reviser
                    .revise(&mut mind.published, &mind.summary, line, lexer, mind.lines);
            let raw = &self.text[self.raw.clone()];
            (self.tell)(Change {
                template,
                replaces,
                record: raw.strip_suffix(b"\r").unwrap_or(raw).to_owned(),
                line: mind.lines.wrapping_sub(mind.lines_before),
            });
            if publishes {
                cover = mind.reviser.cover(&mind.published, line, lexer);
            }
        }
        mind.last = cover.as_ref().map(|cover| cover.id);
        plan.covers.reserve_exact(cover.iter().len());
        plan.covers.extend(cover);
    }

    #[cold]
    fn cover_anew(&mut self, plan: &mut Plan, line: &Line<'_>) {
        let mut lexer = Lexer::default();
        let key = self.mind.published.rules.settings.message_key.as_deref();
        // A line with a plan needs no more rewriting.
        if lexer.lex(line, key).is_ok() {
            self.cover(plan, line, &lexer);
        }
    }
}

impl Sink for Watching<'_> {
    type Plan = Plan;

    #[inline]
    fn next_line(&mut self, raw: Range<usize>) {
        self.raw = raw;
        self.mind.lines += 1;
    }

    fn colours(&mut self) {
        self.mind.summary.syntaxes.add(Syntaxes::COLOURS);
    }

    fn first_of_shape(&mut self, line: &Line<'_>, lexer: &Lexer) -> Plan {
        let mut plan = Plan {
            adding: self.mind.summary.add_analysed(line, lexer, self.mind.lines),
            covers: Vec::new(),
        };
        self.cover(&mut plan, line, lexer);
        plan
    }

    fn free_tokens(
        &self,
        plan: &Plan,
        line: &Line<'_>,
        lexer: &Lexer,
        mut found: impl FnMut(&Token),
    ) {
        // Another fixed token could belong to another template.
        let Some(cover) = plan.covers.first().filter(|cover| cover.fixed.is_empty()) else {
            return;
        };
        let published = &self.mind.published;
        let frees_words = published.is_current(cover.id) && published.rules.header.is_none();
        self.mind.summary.free_tokens(&plan.adding, lexer, |token| {
            if token.tag.is_slot() || frees_words && !published.index.knows(line.slice(token.span))
            {
                found(token);
            }
        });
    }

    fn can_replace(&self, original: &[u8], line: &Line<'_>, span: Span) -> bool {
        let word = line.slice(span);
        !self.mind.published.index.knows(word) && word_class(word) == word_class(original)
    }

    fn lasts(&self, plan: &Plan) -> bool {
        !plan.adding.is_provisional
    }

    #[inline]
    fn record(&mut self, plan: &mut Plan, line: &Line<'_>) {
        let mind = &mut *self.mind;
        mind.summary.add(&mut plan.adding, line, mind.lines);
        match plan.covers.iter().find(|cover| cover.holds(line)) {
            Some(cover) => mind.last = Some(cover.id),
            None => self.cover_anew(plan, line),
        }
    }
}
