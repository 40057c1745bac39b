//! Brings logs, models and redacted models into one shape: summary entries.

use std::borrow::Cow;

use super::Side;
use super::account::Account;
use super::census::Census;
use crate::form::{self, Atom};
use crate::generalise::Sample;
use crate::learn::summarise;
use crate::miner::Shares;
use crate::settings::Rules;
use crate::summary::{Entry, Summary, Tally};
use crate::template::{Element, Piece, Width};
use crate::{Level, Model, Options, Result, Template, generic};

/// All that is known of one side.
pub(super) struct Evidence<'a> {
    model: Option<&'a Model>,
    pub summary: Cow<'a, Summary>,
    pub lines: u64,
    /// Only for a log.
    census: Option<Census>,
    /// Only for a redacted model.
    pub stand_ins: Vec<StandIn>,
}

/// The records of one level of a redacted template, with a slot for each variable.
pub(super) struct StandIn {
    pub template: usize,
    level: Option<Level>,
    entry: Entry,
}

impl<'a> Evidence<'a> {
    pub fn of(side: Side<'a>, rules: &Rules, options: &Options) -> Result<Self> {
        let (model, summary, lines, census) = match side {
            Side::Model(model) => (
                Some(model),
                Cow::Borrowed(&model.summary),
                model.lines,
                None,
            ),
            Side::Log(sources) => {
                let budget = Shares::of(options.memory, 1).summary;
                let read = |census: &_| summarise(sources, rules, options, Some(census));
                let (census, outcome) = Census::during(budget, read);
                let (summary, lines) = outcome?;
                (None, Cow::Owned(summary), lines, Some(census))
            }
        };
        let redacted = model.filter(|model| model.is_redacted());
        let templates = redacted.map_or(&[][..], Model::templates);
        Ok(Self {
            model,
            summary,
            lines,
            census,
            stand_ins: templates.iter().enumerate().flat_map(stand_ins).collect(),
        })
    }

    pub fn is_redacted(&self) -> bool {
        !self.stand_ins.is_empty()
    }

    /// Whether the values and causes of all records are known.
    pub fn has_census(&self) -> bool {
        self.census.as_ref().is_some_and(|c| !c.has_overflowed)
    }

    pub fn budget_reached(&self) -> bool {
        self.summary.budget_reached || self.census.is_some() && !self.has_census()
    }

    /// Each form with its number of records, and with their account if that is known.
    pub fn accounts(&self) -> Vec<(&[u8], u64, Option<&Account>)> {
        match self.census.as_ref().filter(|_| self.has_census()) {
            Some(census) => (census.accounts.iter())
                .map(|(form, account)| (&**form, account.records, Some(account)))
                .collect(),
            None => (self.summary.entries().iter())
                .map(|entry| (&*entry.form, entry.tally.count, None))
                .collect(),
        }
    }

    /// The model of this side alone.
    pub fn model(&self, rules: &Rules) -> Result<Cow<'a, Model>> {
        let learn = || Model::new(rules.clone(), self.summary.clone().into_owned(), self.lines);
        Ok(match self.model {
            Some(model) => Cow::Borrowed(model),
            None => Cow::Owned(learn()?),
        })
    }
}

/// `entry`, cut where `model` ends its header.
pub(super) fn sample<'a>(entry: &'a Entry, model: &Model) -> Sample<'a> {
    let mut atoms: Vec<Atom<'a>> = form::atoms(&entry.form).collect();
    let split = model.header.split(model.rules.header.as_ref(), &atoms);
    let level = split.level(&atoms);
    let header = atoms.drain(..split.message);
    let header_slots = header.filter(|atom| atom.tag.is_slot()).count();
    Sample {
        message: atoms,
        entry,
        header_slots,
        level,
    }
}

impl StandIn {
    pub fn sample(&self) -> Sample<'_> {
        Sample {
            message: form::atoms(&self.entry.form).collect(),
            entry: &self.entry,
            header_slots: 0,
            level: self.level,
        }
    }
}

fn stand_ins((number, template): (usize, &Template)) -> impl Iterator<Item = StandIn> {
    let entry = generic::entry(template);
    let counts = template.levels.iter().map(|&(l, count)| (Some(l), count));
    let without_level = counts.clone().fold(template.count, |rest, (_, count)| {
        rest.saturating_sub(count)
    });
    let stand_in = move |(level, count)| StandIn {
        template: number,
        level,
        entry: Entry {
            tally: Tally {
                count,
                first_line: template.first_line,
            },
            ..entry.clone()
        },
    };
    let counts = counts.chain([(None, without_level)]);
    counts.filter(|&(_, count)| count > 0).map(stand_in)
}

/// The pattern of `template` before it was measured, with room for a word in each variable.
pub(super) fn pattern(template: &Template) -> Vec<Element> {
    let bare = |element: &Element| {
        let piece = match &element.piece {
            Piece::Fixed(_) => Piece::Variable(Width::Value),
            Piece::Variable(Width::Value) => Piece::Variable(Width::Token),
            piece => piece.clone(),
        };
        Element::new(piece, element.depth)
    };
    template.elements.iter().map(bare).collect()
}

/// Whether `sample` has words in the variables of `template`.
pub(super) fn has_variable_words(sample: &Sample<'_>, template: &Template) -> bool {
    let is_word = |e: &&Element| matches!(e.piece, Piece::Constant(tag, _) if tag.is_word());
    let words = sample.message.iter().filter(|atom| atom.tag.is_word());
    words.count() > template.elements.iter().filter(is_word).count()
}
