//! Takes out of a template the records of one side that say something else than the other's.
//!
//! A fourth alternative makes a variable of `started`, `stopped` and `paused`, and a level is no
//! part of a template at all. Either would hide what a diff is for.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use tellset_mine::generalise::{Sample, measure_samples};
use tellset_mine::matcher;
use tellset_mine::matcher::{Captures, Fit, widest};
use tellset_mine::template::{Element, Piece, TemplateId};
use tellset_text::grammar::{Level, cues};
use tellset_text::lex::form::Atom;

use super::Statement;
use super::pairing::Pair;
use super::samples::{has_variable_words, pattern};

/// A variable with more wordings holds names or free text, where one more is no news.
const MOST_WORDINGS: usize = 8;

/// The words that one side has had in one variable.
#[derive(Clone, Default)]
struct Wordings<'a> {
    wordings: HashSet<Vec<&'a [u8]>>,
    words: HashSet<&'a [u8]>,
    /// Whether some words have been forgotten.
    is_folded: bool,
    may_tell_failure: bool,
    /// Whether a word such as `user` says that the variable holds names.
    is_named: bool,
}

fn words<'a>(atoms: &[Atom<'a>]) -> impl Iterator<Item = &'a [u8]> {
    let is_word = |atom: &&Atom<'_>| atom.tag.is_word() && !cues::is(atom.text, cues::UNIT);
    atoms.iter().filter(is_word).map(|atom| atom.text)
}

fn is_failure(word: &[u8]) -> bool {
    cues::is(word, cues::FAILURE)
}

fn is_event(word: &[u8]) -> bool {
    cues::is(word, cues::EVENT | cues::FAILURE) || cues::is_verb(word)
}

impl<'a> Wordings<'a> {
    /// For each element of `pattern`, the words that `samples` have there.
    fn of(pattern: &[Element], samples: &[Sample<'a>]) -> Vec<Self> {
        let (mut all, mut captures) = (vec![Self::default(); pattern.len()], Captures::new());
        for sample in samples {
            if matcher::matches(pattern, &sample.message, Fit::Exact, &mut captures) {
                for (at, range) in captures.iter().enumerate() {
                    if matches!(pattern[at].piece, Piece::Variable(_)) {
                        let before = sample.message[..range.start].last();
                        all[at].add(&sample.message[range.clone()], before);
                    }
                }
            }
        }
        all
    }

    fn add(&mut self, atoms: &[Atom<'a>], before: Option<&Atom<'_>>) {
        if self.wordings.len() <= MOST_WORDINGS {
            self.wordings.insert(words(atoms).collect());
            self.words.extend(words(atoms));
        }
        let is_folded = atoms
            .iter()
            .any(|atom| atom.tag.is_folded() || atom.tag.is_span());
        // Within a sentence, a word that tells of a failure never becomes a value.
        let is_in_sentence = before.is_none_or(|atom| atom.tag.is_word() && atom.depth == 0);
        self.is_folded |= is_folded;
        self.is_named |= before.is_some_and(|atom| cues::is(atom.text, cues::NAMING));
        self.may_tell_failure |= words(atoms).any(is_failure)
            || is_folded && !is_in_sentence
            || atoms.iter().any(|atom| atom.tag.is_span());
    }

    fn is_closed(&self) -> bool {
        !self.is_folded && !self.is_named && self.wordings.len() <= MOST_WORDINGS
    }

    /// Whether `atoms`, from the side that has the wordings `own`, tell of an event unseen here.
    fn lacks(&self, atoms: &[Atom<'_>], own: &Self) -> bool {
        // Where every wording so far has told of an event, so does the next.
        let tell_events = || {
            self.wordings
                .iter()
                .all(|words| words.iter().any(|w| is_event(w)))
        };
        let is_unseen_event =
            |word| !self.words.contains(word) && (is_event(word) || tell_events());
        !self.may_tell_failure && words(atoms).any(is_failure)
            || self.is_closed() && own.is_closed() && words(atoms).any(is_unseen_event)
    }
}

/// Moves to pairs of their own the records with an event that the other side never has there.
pub(super) fn events<'a>(pair: &mut Pair<'a>) -> Vec<Pair<'a>> {
    let has_words = |sample| has_variable_words(sample, &pair.template);
    if pair.sides.iter().any(Vec::is_empty) || !pair.sides.iter().flatten().any(has_words) {
        return Vec::new();
    }
    let pattern = pattern(&pair.template);
    let seen = [0, 1].map(|side| Wordings::of(&pattern, &pair.sides[side]));
    let (mut found, mut captures) = (Vec::new(), Captures::new());
    for (side, samples) in pair.sides.iter_mut().enumerate() {
        let (own, other) = (&seen[side], &seen[1 - side]);
        let mut by_pattern = BTreeMap::<Vec<Element>, Vec<Sample<'a>>>::new();
        for sample in std::mem::take(samples) {
            let matches = matcher::matches(&pattern, &sample.message, Fit::Exact, &mut captures);
            let held = |at: usize| &sample.message[captures[at].clone()];
            let is_news =
                |at: usize| !other[at].wordings.is_empty() && other[at].lacks(held(at), &own[at]);
            if !matches || !(0..pattern.len()).any(is_news) {
                samples.push(sample);
                continue;
            }
            let mut narrowed = Vec::new();
            for (at, element) in pattern.iter().enumerate() {
                if is_news(at) {
                    narrowed.extend(held(at).iter().map(widest::element));
                } else {
                    narrowed.push(element.clone());
                }
            }
            by_pattern.entry(narrowed).or_default().push(sample);
        }
        for (pattern, samples) in by_pattern {
            let mut sides = [Vec::new(), Vec::new()];
            let template = measure_samples(&pattern, &samples);
            sides[side] = samples;
            found.push(Pair { template, sides });
        }
    }
    found
}

/// Moves to a pair of their own the later warnings and errors that are worse than any earlier
/// record, whose level is returned too.
pub(super) fn escalation<'a>(pair: &mut Pair<'a>) -> Option<(Pair<'a>, Level)> {
    let [before, after] = &mut pair.sides;
    let worst = before.iter().filter_map(|sample| sample.level).max()?;
    let is_worse = |sample: &mut Sample<'_>| escalates(sample.level, worst);
    let worse: Vec<_> = after.extract_if(.., is_worse).collect();
    let template = (!worse.is_empty()).then(|| pair.template.clone())?;
    let sides = [Vec::new(), worse];
    Some((Pair { template, sides }, worst))
}

/// Tells apart the statements that have one template and differ in level.
pub(crate) struct Router {
    /// For each statement, the one with its template that is not escalated.
    usual: Vec<Option<usize>>,
    /// The one that is, with the level that it is escalated from.
    escalated: Vec<Option<(usize, Level)>>,
}

impl Router {
    pub fn new(statements: &[Statement]) -> Self {
        let mut usual = HashMap::<TemplateId, _>::default();
        let mut escalated = HashMap::<TemplateId, _>::default();
        for (at, statement) in statements.iter().enumerate().rev() {
            match statement.escalated_from {
                None => _ = usual.insert(statement.template.id, at),
                Some(from) => _ = escalated.insert(statement.template.id, (at, from)),
            }
        }
        let ids = || statements.iter().map(|statement| &statement.template.id);
        Self {
            usual: ids().map(|id| usual.get(id).copied()).collect(),
            escalated: ids().map(|id| escalated.get(id).copied()).collect(),
        }
    }

    /// The statement of a record with this `level` that matches the template of statement `at`.
    pub fn route(&self, at: usize, level: Option<Level>) -> Option<usize> {
        let escalated = self.escalated[at].filter(|&(_, from)| escalates(level, from));
        escalated.map(|found| found.0).or(self.usual[at])
    }
}

fn escalates(level: Option<Level>, from: Level) -> bool {
    level > Some(from.max(Level::Notice))
}
