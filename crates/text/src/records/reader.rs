//! Walks over lines, groups them into records, and analyses each shape only once.

use super::cache::{Action, Cache, GlobEntry, LONGEST_SHAPE};
use super::overrides::Overrides;
use super::sink::Sink;
use crate::grammar::without_colours;
use crate::lex::{Lexer, Rewrite, Role, Wildcard, rewrite};
use crate::scan::{Line, Scanner, Span};

/// Colours and escapes can hide each other, but only a few layers deep.
const MOST_REWRITES: usize = 8;

/// What the next line can continue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Within {
    Nothing,
    Record,
    /// A record whose last line is part of a stack trace.
    Trace,
    /// The same, behind a collector's prefix.
    Frames,
}

/// Reads the lines of one stream, or of one part of it that starts at a record.
pub struct RecordReader<P> {
    scanner: Scanner,
    lines: Lines<P>,
}

struct Lines<P> {
    overrides: Overrides,
    lexer: Lexer,
    cache: Cache<P>,
    wildcards: Vec<(Span, Wildcard)>,
    /// The wildcards that hold words, and not values.
    words: Vec<Span>,
    within: Within,
    rewriting: Option<Box<Rewriting>>,
}

/// Buffers for lines that are cleaned and scanned again.
#[derive(Default)]
struct Rewriting {
    scanner: Scanner,
    text: Vec<u8>,
    clean: Vec<u8>,
}

/// What the neighbourhood says about a line.
#[derive(Clone, Copy)]
struct Context<'a> {
    /// The verdict of the user's record start, if there is one.
    starts: Option<bool>,
    after: &'a [u8],
}

impl<P> RecordReader<P> {
    /// `cache_limit` bounds the cache, in bytes.
    pub fn new(overrides: Overrides, cache_limit: usize) -> Self {
        let lines = Lines {
            overrides,
            lexer: Lexer::default(),
            cache: Cache::new(cache_limit),
            wildcards: Vec::new(),
            words: Vec::new(),
            within: Within::Nothing,
            rewriting: None,
        };
        Self {
            scanner: Scanner::default(),
            lines,
        }
    }

    /// Drops all plans.
    pub fn forget_plans(&mut self) {
        self.lines.cache.clear();
    }

    /// Makes the next line start a record, as at the start of a stream.
    pub fn end_record(&mut self) {
        self.lines.within = Within::Nothing;
    }

    /// Whether the next line can continue a record.
    pub fn within(&self) -> Within {
        self.lines.within
    }

    /// Restores what [`within`](Self::within) said.
    pub fn set_within(&mut self, within: Within) {
        self.lines.within = within;
    }

    /// Makes the next line continue a record if it would for `other`.
    pub fn continue_as(&mut self, other: &Self) {
        self.lines.within = other.lines.within;
    }

    /// Passes one `line` to `sink`. `after` is the text that follows it.
    pub(super) fn read_line(&mut self, line: &[u8], after: &[u8], sink: &mut impl Sink<Plan = P>) {
        let context = Context {
            starts: None,
            after,
        };
        self.lines
            .visit_with_rules(&self.scanner.line(line), context, sink);
    }

    /// Passes the lines of `text` to `sink`. They may continue the last record of the call before.
    pub fn read(&mut self, text: &[u8], sink: &mut impl Sink<Plan = P>) {
        let lines = &mut self.lines;
        let has_rules =
            lines.overrides.record_start.is_some() || !lines.overrides.value_patterns.is_empty();
        let mut start = 0;
        self.scanner.each_line(text, |line, after| {
            sink.next_line(start..start + line.text.len());
            start += line.text.len() + 1;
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
    #[inline]
    fn visit(
        &mut self,
        line: &Line<'_>,
        context: Context<'_>,
        sink: &mut impl Sink<Plan = P>,
    ) -> Result<(), Rewrite> {
        let hash = self.cache.hash(line);
        match self.cache.find(hash, line) {
            Some(Action::Rewrite(rewrite)) => return Err(*rewrite),
            Some(Action::Line(role, plan)) => {
                if !starts_record(*role, line, context, &mut self.within, sink) {
                    return Ok(());
                }
                match plan {
                    Some(plan) => sink.record(plan, line),
                    None => {
                        self.lexer
                            .lex(line, self.overrides.settings.message_key.as_deref())?;
                        *plan = Some(sink.first_of_shape(line, &self.lexer))
                            .filter(|plan| sink.lasts(plan));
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
        // A shape that recurs is worth an entry of its own, which is quicker than a glob.
        let is_short = line.shape.len() <= LONGEST_SHAPE;
        let recurs = self.cache.recurs(hash) && is_short;
        let mut may_cut = is_short && !recurs;
        if may_cut && let Some((found, shifts)) = self.cache.globs.find(line.shape) {
            let line = line.shifted(shifts);
            if found.guards.iter().all(|guard| guard.holds(&line))
                && found
                    .words
                    .iter()
                    .all(|(span, word)| sink.can_replace(word, &line, *span))
            {
                if starts_record(found.role, &line, context, &mut self.within, sink) {
                    sink.record(&mut found.plan, &line);
                }
                return Ok(());
            }
            may_cut = false;
        }
        let message_key = self.overrides.settings.message_key.as_deref();
        let role = self.lexer.lex(line, message_key);
        let action = match role {
            Err(rewrite) => {
                if matches!(rewrite, Rewrite::Colours) {
                    sink.colours();
                }
                Action::Rewrite(rewrite)
            }
            Ok(role) => {
                let role = (role, self.lexer.text_span());
                let starts = starts_record(role, line, context, &mut self.within, sink);
                match starts.then(|| sink.first_of_shape(line, &self.lexer)) {
                    Some(plan) if !sink.lasts(&plan) => return Ok(()),
                    Some(plan)
                        if may_cut
                            && self.cache.globs.pay_off()
                            && self.find_wildcards(line, &plan, sink) =>
                    {
                        let words = self
                            .words
                            .iter()
                            .map(|&span| (span, line.slice(span).into()));
                        let globbed = GlobEntry {
                            guards: self.lexer.guards[..].into(),
                            words: words.collect(),
                            role,
                            plan,
                        };
                        self.cache.insert_glob(line.shape, &self.wildcards, globbed);
                        return Ok(());
                    }
                    plan => Action::Line(role, plan),
                }
            }
        };
        if recurs || is_short && !self.cache.has_overflowed {
            self.cache
                .insert(hash, line.shape, &self.lexer.guards, action);
        }
        role.map(drop)
    }

    /// Lists the places of the line just analysed whose text matters neither to the lexer nor
    /// to `sink`, and says whether there are any.
    fn find_wildcards(&mut self, line: &Line<'_>, plan: &P, sink: &impl Sink<Plan = P>) -> bool {
        let Self {
            lexer,
            wildcards,
            words,
            ..
        } = self;
        wildcards.clear();
        words.clear();
        sink.free_tokens(plan, line, lexer, |token| {
            if let Some(wildcard) = lexer.wildcard(token, line.shape) {
                wildcards.push((token.span, wildcard));
                words.extend(token.tag.is_word().then_some(token.span));
            }
        });
        wildcards.sort_unstable_by_key(|(span, _)| span.start);
        !wildcards.is_empty()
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
        let Rewriting {
            scanner,
            text,
            clean,
        } = &mut *buffers;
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
        let (plain, mut marked) = (without_colours(line.text), Vec::new());
        if plain.len() < line.text.len() {
            sink.colours();
        }
        context.starts = self
            .overrides
            .record_start
            .as_ref()
            .map(|start| start.is_match(&plain));
        if rewrite::mark_values(&plain, &self.overrides.value_patterns, &mut marked) {
            self.visit_rewritten(|text| *text = marked, context, sink);
        } else if let Err(rewrite) = self.visit(line, context, sink) {
            self.visit_rewritten(|clean| rewrite.apply(line, clean), context, sink);
        }
    }
}

/// Decides whether the line starts a record. If it does not, tells the sink what it is.
#[inline]
fn starts_record(
    (role, text): (Role, Span),
    line: &Line<'_>,
    context: Context<'_>,
    within: &mut Within,
    sink: &mut impl Sink,
) -> bool {
    let (opens, continues) = match (role, context.starts) {
        (Role::Blank, _) => {
            sink.blank();
            return false;
        }
        (_, Some(starts)) => (starts, !starts),
        (Role::Stamped, None) => (true, false),
        (Role::Trace | Role::Frame, None) => (false, true),
        (Role::Indented, None) => (true, *within == Within::Frames),
        (Role::Labelled, None) if matches!(within, Within::Trace | Within::Frames) => (false, true),
        (Role::Plain | Role::Labelled, None) => (
            false,
            *within != Within::Nothing && starts_indented(context.after),
        ),
    };
    if continues && *within != Within::Nothing {
        *within = match role {
            Role::Trace => Within::Trace,
            Role::Frame | Role::Indented => Within::Frames,
            _ => Within::Record,
        };
        sink.continuation(line, text);
        return false;
    }
    *within = if opens {
        Within::Record
    } else {
        Within::Nothing
    };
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
