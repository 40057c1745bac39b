//! Adds single records to a summary.

use super::slots::{Check, Hole, Slots};
use super::tails::Route;
use super::{Entry, Summary, Tally};
use crate::export::spelling::Syntaxes;
use crate::form::{self, Tag};
use crate::lex::{Lexer, Token};
use crate::scan::Line;

/// How to add a record of a known shape.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub entry: u32,
    checks: Box<[Check]>,
    pub holes: Box<[Hole]>,
    /// Whether the record was taken for noise. Another of its shape would be none.
    pub is_provisional: bool,
}

impl Summary {
    /// Adds the record that `lexer` has analysed, and returns the plan for others of its shape.
    pub fn add_analysed(&mut self, line: &Line<'_>, lexer: &Lexer, number: u64) -> Plan {
        self.syntaxes.add(Syntaxes::of(line, lexer));
        let mut holes: Box<[Hole]> = Hole::all(line, lexer).collect();
        let hash = match self.find(&lexer.form) {
            Ok(entry) => return self.add_to(entry, holes, line, number),
            Err(hash) => hash,
        };
        if let Some(entry) = self.folds.route(&lexer.form, &mut holes) {
            return self.add_to(entry, holes, line, number);
        }
        let mut tally = Tally::of(number);
        match self.tails.route(&lexer.form, hash, number) {
            Route::Into(tail) => {
                let holes = holes[..tail.slots].iter().copied().chain([Hole::FOLDED]);
                return Plan {
                    is_provisional: !tail.is_statement,
                    ..self.add_to(tail.entry, holes.collect(), line, number)
                };
            }
            Route::Back(tail, first_line) => {
                let count = &mut self.entries[tail.entry as usize].tally.count;
                if *count > 1 {
                    *count -= 1;
                    tally.add(Tally::of(first_line));
                }
            }
            Route::Apart => {}
        }
        let slots = Slots::of(line, &holes);
        Plan {
            checks: slots.checks(&holes).unwrap_or_default(),
            entry: self.absorb(Entry {
                form: lexer.form[..].into(),
                slots,
                tally,
            }),
            holes,
            is_provisional: false,
        }
    }

    /// Adds a record to `entry`, whose slots it has at `holes`.
    fn add_to(&mut self, entry: u32, holes: Box<[Hole]>, line: &Line<'_>, number: u64) -> Plan {
        let checks = self.entries[entry as usize].slots.checks(&holes);
        let is_admitted = checks.is_some();
        let mut plan = Plan {
            entry,
            checks: checks.unwrap_or_default(),
            holes,
            is_provisional: false,
        };
        if !is_admitted {
            self.widen(&mut plan, line);
        }
        self.add(&mut plan, line, number);
        plan
    }

    /// Calls `found` with each token of `lexer` of which the entry of `plan` keeps nothing.
    pub fn free_tokens(&self, plan: &Plan, lexer: &Lexer, mut found: impl FnMut(&Token)) {
        let entry = &self.entries[plan.entry as usize];
        if entry.tally.count <= 1 {
            return;
        }
        let (mut own, mut slot) = (form::atoms(&lexer.form).zip(&lexer.tokens).peekable(), 0);
        for kept in form::atoms(&entry.form) {
            let Some((atom, token)) = own.next() else {
                return;
            };
            match kept.tag {
                Tag::FoldedWord => found(token),
                Tag::FoldedSpan => {
                    while own.next_if(|next| next.0.depth >= atom.depth).is_some() {}
                }
                Tag::Span if atom.tag != Tag::Span => return,
                Tag::Value if entry.slots.is_free(slot) => found(token),
                _ => {}
            }
            slot += usize::from(kept.tag.is_slot());
        }
    }

    /// Adds a record by the plan for its shape.
    #[inline]
    pub fn add(&mut self, plan: &mut Plan, line: &Line<'_>, number: u64) {
        self.entries[plan.entry as usize]
            .tally
            .add(Tally::of(number));
        if !plan.checks.iter().all(|check| check.holds(line)) {
            self.widen(plan, line);
        }
    }

    #[cold]
    fn widen(&mut self, plan: &mut Plan, line: &Line<'_>) {
        let slots = &mut self.entries[plan.entry as usize].slots;
        slots.join(&Slots::of(line, &plan.holes));
        plan.checks = slots.checks(&plan.holes).unwrap_or_default();
    }
}
