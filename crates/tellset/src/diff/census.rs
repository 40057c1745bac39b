//! Counts, while a log is learned, what its summary does not keep: the values of slots that have
//! few, and the causes that its stack traces name.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use bstr::ByteSlice;
use foldhash::HashMap;

use super::causes::{Causes, Trace};
use super::values::{self, Values};
use crate::form::{self, Tag};
use crate::lex::{Lexer, Token};
use crate::records::Sink;
use crate::scan::Line;
use crate::summary::slots::Hole;
use crate::summary::{Plan, Summary};

/// A longer value with escaped line breaks may be a whole stack trace.
const SHORTEST_TRACE: usize = 40;

pub(super) struct Slot {
    pub number: u16,
    /// If the slot holds an object, the key of the member that is counted, as in `"status":`.
    key: Option<Box<[u8]>>,
    pub values: Values,
}

/// The first key in the JSON `object` that names an outcome, with its quotes and colon.
fn outcome_key(object: &[u8]) -> Option<Box<[u8]>> {
    let mut pieces = object.strip_prefix(b"{")?.split_str("\":");
    let key = pieces.find_map(|piece| {
        let (_, key) = piece.rsplit_once_str("\"")?;
        values::names_outcome(key).then_some(key)
    })?;
    Some([b"\"", key, b"\":"].concat().into())
}

/// The plain value after `key` in `object`, or nothing.
fn member<'a>(object: &'a [u8], key: &[u8]) -> &'a [u8] {
    let (_, rest) = object.split_once_str(key).unwrap_or_default();
    let value = &rest[..rest.find_byteset(b",}").unwrap_or(rest.len())];
    value.trim_with(|c| c == '"' || c == ' ')
}

/// What the records of one form have held.
#[derive(Default)]
pub(super) struct Account {
    pub records: u64,
    /// The slots that have had few values. The others have had many.
    pub slots: Vec<Slot>,
    /// The slots that hold stack traces, as a field of a JSON record may.
    trace_slots: Vec<u16>,
    pub causes: Causes,
}

impl Account {
    /// The account of records of which only the form is known.
    pub fn of_count(records: u64) -> Self {
        Self {
            records,
            ..Self::default()
        }
    }

    /// Starts on the slots in which a new value could be news. Most numbers are in none of them.
    fn open(&mut self, holes: &[Hole], line: &Line<'_>, lexer: &Lexer) {
        let (mut labels, mut label) = (Vec::with_capacity(holes.len()), None);
        for atom in form::atoms(&lexer.form) {
            if atom.tag.is_slot() {
                labels.push(label.take());
            } else if atom.tag.is_word() || matches!(atom.tag, Tag::Key | Tag::HeaderKey) {
                label = Some(atom.text);
            }
        }
        for (number, hole) in (0..).zip(holes).filter(|(_, hole)| hole.span.end > 0) {
            let value = line.slice(hole.span);
            let (key, label) = (outcome_key(value), labels[usize::from(hole.place)]);
            if key.is_some()
                || values::may_be_choice(value)
                || label.is_some_and(values::names_outcome)
            {
                let values = Values::default();
                self.slots.push(Slot {
                    number,
                    key,
                    values,
                });
            } else if may_be_trace(value) {
                self.trace_slots.push(number);
            }
        }
        self.slots.shrink_to_fit();
    }

    #[inline]
    fn add(&mut self, holes: &[Hole], line: &Line<'_>) {
        self.records += 1;
        self.slots.retain_mut(|slot| {
            let whole = line.slice(holes[usize::from(slot.number)].span);
            let value = slot.key.as_ref().map_or(whole, |key| member(whole, key));
            let is_few = slot.values.add(value, 1);
            if !is_few && may_be_trace(whole) {
                self.trace_slots.push(slot.number);
            }
            is_few
        });
    }

    fn join(&mut self, other: Self) {
        if self.records == 0 {
            *self = other;
            return;
        }
        self.records += other.records;
        self.slots.retain_mut(|slot| {
            let is_twin = |twin: &&Slot| twin.number == slot.number && twin.key == slot.key;
            let twin = other.slots.iter().find(is_twin);
            twin.is_some_and(|twin| slot.values.join(&twin.values))
        });
        self.causes.join(&other.causes);
    }

    fn bytes(&self) -> usize {
        let values = self.slots.iter().map(|slot| slot.values.bytes());
        size_of::<Self>()
            + size_of_val(&self.slots[..])
            + values.sum::<usize>()
            + self.causes.bytes()
    }
}

fn may_be_trace(value: &[u8]) -> bool {
    value.len() > SHORTEST_TRACE && value.contains_str("\\n")
}

pub(crate) type SharedCensus = Arc<Mutex<Census>>;

/// The accounts of one log, by form.
#[derive(Default)]
pub(crate) struct Census {
    pub(super) accounts: HashMap<Box<[u8]>, Account>,
    /// Whether the accounts outgrew the budget, and were dropped.
    pub(super) has_overflowed: bool,
    bytes: usize,
    budget: usize,
}

impl Census {
    /// The census of what `read` reads, within `budget` bytes.
    pub(super) fn during<T>(budget: usize, read: impl FnOnce(&SharedCensus) -> T) -> (Self, T) {
        let shared = Arc::new(Mutex::new(Self {
            budget,
            ..Self::default()
        }));
        let result = read(&shared);
        let mut census = shared.lock().unwrap_or_else(PoisonError::into_inner);
        (std::mem::take(&mut census), result)
    }

    fn absorb(&mut self, form: &[u8], account: Account) {
        if self.has_overflowed || account.records == 0 {
            return;
        }
        let known = self.accounts.entry(form.into()).or_default();
        match known.records {
            0 => self.bytes += form.len() + 32,
            _ => self.bytes -= known.bytes(),
        }
        known.join(account);
        self.bytes += known.bytes();
        if self.bytes > self.budget {
            (self.accounts, self.has_overflowed) = (HashMap::default(), true);
        }
    }
}

/// One thread's part of a [`Census`]. Its accounts run parallel to the entries of a summary.
pub(crate) struct Counter {
    total: SharedCensus,
    accounts: Vec<Account>,
    /// The entry of the last record.
    last: usize,
    trace: Trace,
}

impl Counter {
    pub fn new(total: &SharedCensus) -> Self {
        Self {
            total: total.clone(),
            accounts: Vec::new(),
            last: 0,
            trace: Trace::default(),
        }
    }

    /// Hands in the accounts, before the entries of `summary` change places and its plans are dropped.
    /// Returns whether
    /// counting is still of use.
    pub fn hand_in(&mut self, summary: &Summary) -> bool {
        let mut total = self.total.lock().unwrap_or_else(PoisonError::into_inner);
        for (entry, account) in summary.entries().iter().zip(self.accounts.drain(..)) {
            total.absorb(&entry.form, account);
        }
        !total.has_overflowed
    }

    /// The sink that counts the records of `text` as it passes them on to `inner`.
    pub fn beside<'a, S>(&'a mut self, inner: &'a mut S, text: &'a [u8]) -> Counting<'a, S> {
        Counting {
            inner,
            counter: self,
            text,
            raw: 0..0,
            next_start: 0,
        }
    }

    #[inline]
    fn add(&mut self, plan: &Plan, line: &Line<'_>) {
        self.last = plan.entry as usize;
        let account = &mut self.accounts[self.last];
        account.add(&plan.holes, line);
        self.trace.restart();
        for &slot in &account.trace_slots {
            let escaped = line.slice(plan.holes[usize::from(slot)].span);
            self.trace.read_escaped(escaped, &mut account.causes);
        }
    }
}

pub(crate) struct Counting<'a, S> {
    inner: &'a mut S,
    counter: &'a mut Counter,
    text: &'a [u8],
    /// Where `text` has the current line.
    raw: Range<usize>,
    next_start: usize,
}

impl<S: Sink<Plan = Plan>> Sink for Counting<'_, S> {
    type Plan = Plan;

    #[inline]
    fn next_line(&mut self, raw: &[u8]) {
        self.raw = self.next_start..self.next_start + raw.len();
        self.next_start = self.raw.end + 1;
        self.inner.next_line(raw);
    }

    fn first_of_shape(&mut self, line: &Line<'_>, lexer: &Lexer) -> Plan {
        let plan = self.inner.first_of_shape(line, lexer);
        let (accounts, entry) = (&mut self.counter.accounts, plan.entry as usize);
        accounts.resize_with(accounts.len().max(entry + 1), Account::default);
        if accounts[entry].records == 0 {
            accounts[entry].open(&plan.holes, line, lexer);
        }
        self.counter.add(&plan, line);
        plan
    }

    #[inline]
    fn record(&mut self, plan: &mut Plan, line: &Line<'_>) {
        self.inner.record(plan, line);
        self.counter.add(plan, line);
    }

    fn free_tokens(&self, plan: &Plan, lexer: &Lexer, found: impl FnMut(&Token)) {
        self.inner.free_tokens(plan, lexer, found);
    }

    fn continuation(&mut self) {
        let counter = &mut *self.counter;
        if let Some(account) = counter.accounts.get_mut(counter.last) {
            let raw = &self.text[self.raw.clone()];
            counter.trace.read(raw, &mut account.causes);
        }
    }

    fn colours(&mut self) {
        self.inner.colours();
    }
}
