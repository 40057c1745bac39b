//! Walks over lines, groups them into records, and analyses each shape only once.

use std::hash::BuildHasher;

use hashbrown::HashTable;

use crate::lex::{Guard, Lexer, Rewrite, Role, rewrite};
use crate::scan::{Line, Scanner};
use crate::settings::Rules;

/// Longer shapes are analysed each time.
const LONGEST_CACHED_SHAPE: usize = 4 << 10;
/// What a cached shape costs beyond its own bytes, about.
const ENTRY_BYTES: usize = 256;
/// How many forms one shape may have cached, each under its own guards.
const MOST_VARIANTS: usize = 24;
/// Colours and escapes can hide each other, but only a few layers deep.
const MOST_REWRITES: usize = 8;

/// Receives the lines of a log.
pub(crate) trait Sink {
    /// What the sink wants to remember about a shape.
    type Plan;

    /// The first line of a record with a shape that has no plan. Returns the plan.
    fn first_of_shape(&mut self, line: &Line<'_>, lexer: &Lexer) -> Self::Plan;
    /// The first line of a record with a known shape.
    fn record(&mut self, plan: &mut Self::Plan, line: &Line<'_>);
    /// Precedes the other calls for every line, with its text as written.
    fn next_line(&mut self, _raw: &[u8]) {}
    /// A line that continues the last record.
    fn continuation(&mut self) {}
    /// A line without text.
    fn blank(&mut self) {}
}

enum Action<P> {
    Rewrite(Rewrite),
    Line(Role, Option<P>),
}

struct Cached<P> {
    hash: u64,
    shape: Box<[u8]>,
    guards: Box<[Guard]>,
    action: Action<P>,
}

/// Reads the lines of one stream, or of one part of it that starts at a record.
pub(crate) struct Records<P> {
    scanner: Scanner,
    lines: Lines<P>,
}

struct Lines<P> {
    rules: Rules,
    lexer: Lexer,
    cache: HashTable<Cached<P>>,
    hasher: foldhash::fast::RandomState,
    cached_bytes: usize,
    cache_limit: usize,
    /// Whether the last record is one that lines can continue.
    in_record: bool,
    rewriting: Option<Box<(Scanner, Vec<u8>, Vec<u8>)>>,
}

/// What the neighbourhood says about a line.
#[derive(Clone, Copy)]
struct Context<'a> {
    /// The verdict of the user's record start, if there is one.
    starts: Option<bool>,
    after: &'a [u8],
}

impl<P> Records<P> {
    /// `cache_limit` bounds the cache, in bytes.
    pub fn new(rules: Rules, cache_limit: usize) -> Self {
        let (lexer, cache, hasher) = Default::default();
        let lines = Lines {
            rules,
            lexer,
            cache,
            hasher,
            cached_bytes: 0,
            cache_limit,
            in_record: false,
            rewriting: None,
        };
        Self {
            scanner: Scanner::default(),
            lines,
        }
    }

    /// Drops all plans.
    pub fn forget_plans(&mut self) {
        self.lines.forget();
    }

    /// Makes the next line start a record, as at the start of a stream.
    pub fn end_record(&mut self) {
        self.lines.in_record = false;
    }

    /// Whether the next line can continue a record.
    pub fn is_in_record(&self) -> bool {
        self.lines.in_record
    }

    /// Restores what [`is_in_record`](Self::is_in_record) said.
    pub fn set_in_record(&mut self, in_record: bool) {
        self.lines.in_record = in_record;
    }

    /// Makes the next line continue a record if it would for `other`.
    pub fn continue_as(&mut self, other: &Self) {
        self.lines.in_record = other.lines.in_record;
    }

    /// Passes the lines of `text` to `sink`. They may continue the last record of the call before.
    pub fn read(&mut self, text: &[u8], sink: &mut impl Sink<Plan = P>) {
        let lines = &mut self.lines;
        let has_rules =
            lines.rules.record_start.is_some() || !lines.rules.value_patterns.is_empty();
        self.scanner.each_line(text, |line, after| {
            sink.next_line(line.text);
            let context = Context {
                starts: None,
                after,
            };
            if has_rules {
                lines.visit_with_rules(&line, context, sink);
            } else if let Err(rewrite) = lines.visit(&line, context, sink) {
                lines.visit_rewritten(|clean| rewrite.apply(&line, clean), context, sink);
            }
        });
    }
}

impl<P> Lines<P> {
    fn forget(&mut self) {
        self.cache.clear();
        self.cached_bytes = 0;
    }

    #[inline]
    fn visit(
        &mut self,
        line: &Line<'_>,
        context: Context<'_>,
        sink: &mut impl Sink<Plan = P>,
    ) -> Result<(), Rewrite> {
        let hash = self.hasher.hash_one(line.shape);
        let fits = |cached: &Cached<P>| {
            *cached.shape == *line.shape && cached.guards.iter().all(|guard| guard.holds(line))
        };
        match self
            .cache
            .find_mut(hash, fits)
            .map(|cached| &mut cached.action)
        {
            Some(Action::Rewrite(rewrite)) => return Err(*rewrite),
            Some(Action::Line(role, plan)) => {
                if !starts_record(*role, context, &mut self.in_record, sink) {
                    return Ok(());
                }
                match plan {
                    Some(plan) => sink.record(plan, line),
                    None => {
                        self.lexer
                            .lex(line, self.rules.settings.message_key.as_deref())?;
                        *plan = Some(sink.first_of_shape(line, &self.lexer));
                    }
                }
            }
            None => return self.visit_new_shape(hash, line, context, sink),
        }
        Ok(())
    }

    #[inline(never)]
    fn visit_new_shape(
        &mut self,
        hash: u64,
        line: &Line<'_>,
        context: Context<'_>,
        sink: &mut impl Sink<Plan = P>,
    ) -> Result<(), Rewrite> {
        let role = self
            .lexer
            .lex(line, self.rules.settings.message_key.as_deref());
        let action = match role {
            Err(rewrite) => Action::Rewrite(rewrite),
            Ok(role) => {
                let starts = starts_record(role, context, &mut self.in_record, sink);
                Action::Line(role, starts.then(|| sink.first_of_shape(line, &self.lexer)))
            }
        };
        if line.shape.len() <= LONGEST_CACHED_SHAPE
            && (self.lexer.guards.is_empty() || self.cache.iter_hash(hash).count() < MOST_VARIANTS)
        {
            if self.cached_bytes > self.cache_limit {
                self.forget();
            }
            self.cached_bytes += 2 * line.shape.len() + ENTRY_BYTES;
            let cached = Cached {
                hash,
                shape: line.shape.into(),
                guards: self.lexer.guards.drain(..).collect(),
                action,
            };
            self.cache.insert_unique(hash, cached, |cached| cached.hash);
        }
        role.map(drop)
    }

    /// Visits the line that `write` writes, rewriting it further as often as the lexer asks.
    #[inline(never)]
    fn visit_rewritten(
        &mut self,
        write: impl FnOnce(&mut Vec<u8>),
        context: Context<'_>,
        sink: &mut impl Sink<Plan = P>,
    ) {
        let mut buffers = self.rewriting.take().unwrap_or_default();
        let (scanner, text, clean) = &mut *buffers;
        write(text);
        for _ in 0..MOST_REWRITES {
            let line = scanner.line(text);
            match self.visit(&line, context, sink) {
                Ok(()) => break,
                Err(rewrite) => rewrite.apply(&line, clean),
            }
            std::mem::swap(text, clean);
        }
        self.rewriting = Some(buffers);
    }

    #[inline(never)]
    fn visit_with_rules(
        &mut self,
        line: &Line<'_>,
        mut context: Context<'_>,
        sink: &mut impl Sink<Plan = P>,
    ) {
        let (mut plain, mut marked) = (Vec::new(), Vec::new());
        rewrite::strip_colours(line.text, &mut plain);
        context.starts = self
            .rules
            .record_start
            .as_ref()
            .map(|start| start.is_match(&plain));
        if rewrite::mark_values(&plain, &self.rules.value_patterns, &mut marked) {
            self.visit_rewritten(|text| *text = marked, context, sink);
        } else if let Err(rewrite) = self.visit(line, context, sink) {
            self.visit_rewritten(|clean| rewrite.apply(line, clean), context, sink);
        }
    }
}

/// Decides whether the line starts a record. If it does not, tells the sink what it is.
#[inline]
fn starts_record(
    role: Role,
    context: Context<'_>,
    in_record: &mut bool,
    sink: &mut impl Sink,
) -> bool {
    let (opens, continues) = match (role, context.starts) {
        (Role::Blank, _) => {
            sink.blank();
            return false;
        }
        (_, Some(starts)) => (starts, !starts),
        (Role::Stamped, None) => (true, false),
        (Role::Trace, None) => (false, true),
        (Role::Plain, None) => (false, *in_record && starts_indented(context.after)),
    };
    if continues && *in_record {
        sink.continuation();
        return false;
    }
    *in_record = opens;
    true
}

/// Whether the first line of `text` is indented and not blank.
fn starts_indented(text: &[u8]) -> bool {
    let indent = text
        .iter()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count();
    indent > 0 && !matches!(text.get(indent), None | Some(b'\r' | b'\n'))
}

/// Finds the places where a stream can be cut without changing its records.
pub(crate) struct Boundaries(Records<()>);

/// How a line would be read after a stamped record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    /// It starts a record that lines can continue.
    Opening,
    /// It starts a record of one line.
    Single,
    /// It is blank, or continues that record.
    No,
}

struct Probe(bool);

impl Sink for Probe {
    type Plan = ();

    fn first_of_shape(&mut self, _: &Line<'_>, _: &Lexer) {
        self.0 = true;
    }

    fn record(&mut self, (): &mut (), _: &Line<'_>) {
        self.0 = true;
    }
}

impl Boundaries {
    pub fn new(rules: &Rules) -> Self {
        Self(Records::new(rules.clone(), 1 << 20))
    }

    /// Whether `line` starts a record whatever precedes it. `after` is the text that follows it.
    pub fn start(&mut self, line: &[u8], after: &[u8]) -> Start {
        let Records { scanner, lines } = &mut self.0;
        let mut probe = Probe(false);
        lines.in_record = true;
        lines.visit_with_rules(
            &scanner.line(line),
            Context {
                starts: None,
                after,
            },
            &mut probe,
        );
        match (probe.0, lines.in_record) {
            (false, _) => Start::No,
            (true, true) => Start::Opening,
            (true, false) => Start::Single,
        }
    }
}
