//! The definitions, checked in the plainest way: on every text, and every pair of guesses.

use std::collections::{BTreeMap, BTreeSet};

use tellset_lab::{Audit, Criterion, Datum, Language, Memory, Subject, Universe};

fn data(universe: &Universe) -> Vec<Datum> {
    crate::random::data(universe.words.len(), universe.informant)
}

fn agrees(language: &Language, text: &[Datum]) -> bool {
    text.iter().all(|datum| match datum {
        Datum::Word(word) => language.contains(word).unwrap(),
        Datum::NonWord(word) => !language.contains(word).unwrap(),
        Datum::Pause => true,
    })
}

fn content(text: &[Datum]) -> BTreeSet<Datum> {
    text.iter()
        .filter(|&datum| *datum != Datum::Pause)
        .cloned()
        .collect()
}

fn members(language: &Language, universe: &Universe) -> BTreeSet<String> {
    language
        .members(&universe.words)
        .unwrap()
        .into_iter()
        .collect()
}

fn targets(universe: &Universe) -> Vec<Language> {
    match universe.targets.is_empty() {
        true => (0..1 << universe.words.len())
            .map(|bits| crate::random::language(bits, 0))
            .collect(),
        false => universe.targets.clone(),
    }
}

/// A learner's run on one text.
pub struct Run {
    pub text: Vec<Datum>,
    /// The standing guess before the first datum and after each.
    guesses: Vec<Option<Language>>,
    memory: Option<Memory>,
    /// The members of each target that the text is for.
    pub targets: Vec<BTreeSet<String>>,
}

impl Run {
    pub fn of(learner: &Subject, universe: &Universe, text: &[Datum]) -> Self {
        let stages: Vec<_> = (0..=text.len())
            .map(|length| learner.after(&text[..length]).unwrap())
            .collect();
        Self {
            text: text.to_vec(),
            guesses: stages
                .iter()
                .map(|stage| stage.standing().cloned())
                .collect(),
            memory: stages[text.len()].memory(),
            targets: targets(universe)
                .iter()
                .filter(|target| agrees(target, text))
                .map(|target| members(target, universe))
                .collect(),
        }
    }

    /// Every run of up to `length` steps on a text for some target, shortest first.
    pub fn all(learner: &Subject, universe: &Universe, length: usize) -> Vec<Self> {
        let mut runs = vec![Self::of(learner, universe, &[])];
        let mut next = 0;
        while next < runs.len() && runs[next].text.len() < length {
            for datum in data(universe) {
                let run = Self::of(
                    learner,
                    universe,
                    &[runs[next].text.clone(), vec![datum]].concat(),
                );
                runs.extend((!run.targets.is_empty()).then_some(run));
            }
            next += 1;
        }
        runs
    }

    fn name(&self, back: usize) -> Option<String> {
        self.guesses[self.text.len() - back]
            .as_ref()
            .map(ToString::to_string)
    }

    pub fn mind_changes(&self) -> usize {
        self.guesses
            .windows(2)
            .filter(|pair| pair[0].is_some() && pair[0] != pair[1])
            .count()
    }

    /// What `criterion` lets the last guess depend on, if it is of that kind.
    fn cause(&self, criterion: Criterion) -> Option<String> {
        match criterion {
            Criterion::SetDriven => Some(format!("{:?}", content(&self.text))),
            Criterion::RearrangementIndependent => {
                Some(format!("{:?} {}", content(&self.text), self.text.len()))
            }
            Criterion::Iterative => self
                .text
                .last()
                .map(|datum| format!("{:?} {datum}", self.name(1))),
            _ => None,
        }
    }

    pub fn clashes_with(&self, other: &Self, criterion: Criterion) -> bool {
        self.cause(criterion).is_some()
            && self.cause(criterion) == other.cause(criterion)
            && self.name(0) != other.name(0)
    }

    /// Whether the last step breaks `criterion`.
    pub fn breaks(&self, criterion: Criterion, universe: &Universe, audit: &Audit) -> bool {
        if criterion == Criterion::Memory {
            let allowed = audit
                .memory
                .allowance(Memory::of(content(&self.text).iter().map(Datum::symbols)));
            return self.memory.is_some_and(|used| {
                used.strings > allowed.strings || used.symbols > allowed.symbols
            });
        }
        let Some(last) = &self.guesses[self.text.len()] else {
            return false;
        };
        let new = members(last, universe);
        let earlier = || {
            self.guesses
                .iter()
                .flatten()
                .map(|guess| (guess, members(guess, universe)))
        };
        let covering = || earlier().filter(|(guess, _)| agrees(guess, &self.text));
        match criterion {
            Criterion::Consistent => !agrees(last, &self.text),
            Criterion::Conservative => covering().any(|(guess, _)| guess != last),
            Criterion::StronglyMonotonic => earlier().any(|(_, old)| !old.is_subset(&new)),
            Criterion::DualStronglyMonotonic => earlier().any(|(_, old)| !old.is_superset(&new)),
            Criterion::Monotonic => earlier().any(|(_, old)| {
                self.targets
                    .iter()
                    .any(|target| !(&old & target).is_subset(&(&new & target)))
            }),
            Criterion::DualMonotonic => earlier().any(|(_, old)| {
                self.targets
                    .iter()
                    .any(|target| !(&old | target).is_superset(&(&new | target)))
            }),
            Criterion::WeaklyMonotonic => covering().any(|(_, old)| !old.is_subset(&new)),
            Criterion::DualWeaklyMonotonic => covering().any(|(_, old)| !old.is_superset(&new)),
            Criterion::Finite => self.mind_changes() > 0,
            Criterion::MindChanges => audit
                .mind_changes
                .is_some_and(|bound| self.mind_changes() > bound),
            Criterion::NoReturn => earlier()
                .skip_while(|(guess, _)| *guess != last)
                .any(|(guess, _)| guess != last),
            _ => false,
        }
    }
}

/// The length of the shortest counterexample among `runs`.
pub fn shortest(
    runs: &[Run],
    criterion: Criterion,
    universe: &Universe,
    audit: &Audit,
) -> Option<usize> {
    let mut firsts = BTreeMap::new();
    let faulty = runs.iter().find(|&run| {
        let first = *firsts.entry(run.cause(criterion)).or_insert(run);
        run.clashes_with(first, criterion) || run.breaks(criterion, universe, audit)
    });
    faulty.map(|run| run.text.len())
}

type Point = (String, Option<String>, BTreeSet<Datum>);

/// Whether a finite-state learner learns `target`: once it has seen all, no cycle may change the
/// guess or keep a wrong one.
pub fn learns(learner: &Subject, universe: &Universe, target: &Language) -> bool {
    let data: Vec<_> = data(universe)
        .into_iter()
        .filter(|datum| agrees(target, std::slice::from_ref(datum)))
        .collect();
    let point = |learner: &Subject, seen| {
        (
            learner.key().unwrap(),
            learner.standing().map(ToString::to_string),
            seen,
        )
    };
    let reachable = |start: &Subject, seen: &BTreeSet<Datum>| {
        let mut found: BTreeMap<Point, Subject> = BTreeMap::new();
        let mut pending = vec![(start.clone(), seen.clone())];
        while let Some((learner, seen)) = pending.pop() {
            for datum in &data {
                let (next, seen) = (
                    learner.after([datum]).unwrap(),
                    &seen | &content(std::slice::from_ref(datum)),
                );
                if found
                    .insert(point(&next, seen.clone()), next.clone())
                    .is_none()
                {
                    pending.push((next, seen));
                }
            }
        }
        found
    };
    let all = content(&data);
    let ended = reachable(learner, &BTreeSet::new())
        .into_iter()
        .filter(|(point, _)| point.2 == all);
    let ahead: BTreeMap<_, _> = ended
        .map(|(point, learner)| (point, (reachable(&learner, &all), learner)))
        .collect();
    ahead.iter().all(|(point, (later, learner))| {
        let right = learner
            .standing()
            .is_some_and(|guess| members(guess, universe) == members(target, universe));
        later
            .keys()
            .filter(|other| ahead[*other].0.contains_key(point))
            .all(|other| right && other.1 == point.1)
    })
}
