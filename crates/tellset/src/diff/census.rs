//! Counts, while a log is learned, what its summary does not keep: the values of slots that have
//! few, and the causes that its stack traces name.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::account::Account;
use super::trace::Trace;
use crate::lex::{Lexer, Token};
use crate::records::Sink;
use crate::scan::Line;
use crate::summary::{Plan, Summary};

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
    /// Returns whether counting is still of use.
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
}

impl<S: Sink<Plan = Plan>> Sink for Counting<'_, S> {
    type Plan = Plan;

    #[inline]
    fn next_line(&mut self, raw: Range<usize>) {
        self.raw = raw.clone();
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

    fn free_tokens(&self, plan: &Plan, line: &Line<'_>, lexer: &Lexer, found: impl FnMut(&Token)) {
        self.inner.free_tokens(plan, line, lexer, found);
    }

    fn lasts(&self, plan: &Plan) -> bool {
        self.inner.lasts(plan)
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
