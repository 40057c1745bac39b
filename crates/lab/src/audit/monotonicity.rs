//! Criteria that compare a guess with an earlier one.
//!
//! Most are transitive: if any two guesses of a run break one, two consecutive guesses do, no
//! later. Dual weak monotonicity and returns are not, and have to remember the earlier guess.

use petgraph::algo::is_cyclic_directed;
use petgraph::graph::DiGraph;

use super::Counterexample;
use super::graph::{Data, Edge, Extent, Graph};
use crate::text::quoted;

#[derive(Clone, Copy)]
pub enum Direction {
    /// A later guess must lose no word.
    Growing,
    /// A later guess must gain no word.
    Shrinking,
}

impl Direction {
    fn broken_by(self, old: &Extent, new: &Extent, word: usize) -> bool {
        match self {
            Self::Growing => old.members[word] && !new.members[word],
            Self::Shrinking => !old.members[word] && new.members[word],
        }
    }

    fn fault(self, old: &Extent, new: &Extent, word: &str, remark: &str) -> Counterexample {
        let verb = match self {
            Self::Growing => "loses",
            Self::Shrinking => "gains",
        };
        Counterexample {
            explanation: format!(
                "going from `{}` to `{}` {verb} {}{remark}",
                old.name,
                new.name,
                quoted(word)
            ),
            word: Some(word.to_owned()),
            ..Counterexample::default()
        }
    }
}

const STILL_COVERED: &str = ", though the former covers the data";

impl Graph<'_> {
    pub fn strong_monotonicity(&self, direction: Direction) -> Option<Counterexample> {
        self.find_mind_change(|old, new, _| {
            let word = self.find_word(|word| direction.broken_by(old, new, word))?;
            Some(direction.fault(old, new, word, ""))
        })
    }

    pub fn monotonicity(&self, direction: Direction) -> Option<Counterexample> {
        // Growing guesses answer for the words in the target, shrinking ones for those outside.
        let inside = matches!(direction, Direction::Growing);
        let place = if inside { "in" } else { "outside" };
        self.find_mind_change(|old, new, seen| {
            let broken = |word| direction.broken_by(old, new, word);
            self.find_word(broken)?;
            if self.targets.is_empty() {
                let word =
                    self.find_word(|word| broken(word) && !self.was_labelled(word, !inside, seen))?;
                return Some(direction.fault(
                    old,
                    new,
                    word,
                    &format!(", which may be {place} the target"),
                ));
            }
            self.targets
                .iter()
                .filter(|target| target.agrees_with(seen))
                .find_map(|target| {
                    let word =
                        self.find_word(|word| broken(word) && target.members[word] == inside)?;
                    let fault = direction.fault(
                        old,
                        new,
                        word,
                        &format!(", which is {place} the target `{}`", target.name),
                    );
                    Some(Counterexample {
                        target: Some(target.name.clone()),
                        ..fault
                    })
                })
        })
    }

    pub fn conservativeness(&self) -> Option<Counterexample> {
        self.find_mind_change(|old, new, seen| {
            old.agrees_with(seen).then(|| Counterexample {
                explanation: format!(
                    "it leaves `{}`, which covers the data, for `{}`",
                    old.name, new.name
                ),
                ..Counterexample::default()
            })
        })
    }

    pub fn weak_monotonicity(&self) -> Option<Counterexample> {
        self.find_mind_change(|old, new, seen| {
            let word = self.find_word(|word| {
                old.agrees_with(seen) && Direction::Growing.broken_by(old, new, word)
            })?;
            Some(Direction::Growing.fault(old, new, word, STILL_COVERED))
        })
    }

    pub fn dual_weak_monotonicity(&self) -> Option<Counterexample> {
        self.find_with_abandoned(
            |old, seen| old.agrees_with(seen),
            |old, new| {
                let word = self.find_word(|word| Direction::Shrinking.broken_by(old, new, word))?;
                Some(Direction::Shrinking.fault(old, new, word, STILL_COVERED))
            },
        )
    }

    pub fn returns(&self) -> Option<Counterexample> {
        // Remembering every abandoned guess is costly, and needless unless guesses form a cycle.
        let guess = |situation: usize| self.situations[situation].guess.map(|guess| guess as u32);
        let changes = self
            .edges()
            .filter_map(|edge| guess(edge.from).zip(guess(edge.to)));
        if !is_cyclic_directed(&DiGraph::<(), ()>::from_edges(
            changes.filter(|(old, new)| old != new),
        )) {
            return None;
        }
        self.find_with_abandoned(
            |_, _| true,
            |old, new| {
                (old.name == new.name).then(|| Counterexample {
                    explanation: format!("it abandons `{}` and comes back to it", old.name),
                    ..Counterexample::default()
                })
            },
        )
    }

    /// Whether the data `seen` say that `word` is a member, or that it is none.
    fn was_labelled(&self, word: usize, member: bool, seen: Data) -> bool {
        let words = self.universe.words.len();
        word < words && (seen >> (if member { word } else { words + word })) & 1 == 1
    }

    fn find_mind_change(
        &self,
        fault: impl Fn(&Extent, &Extent, Data) -> Option<Counterexample>,
    ) -> Option<Counterexample> {
        self.edges().find_map(|edge| {
            let (old, new) = self.mind_change(edge)?;
            let fault = fault(old, new, self.situations[edge.to].seen)?;
            Some(Counterexample {
                text: self.text_through(edge),
                ..fault
            })
        })
    }

    /// Compares each new guess with every abandoned one, for as long as that one is `binding`.
    fn find_with_abandoned(
        &self,
        binding: impl Fn(&Extent, Data) -> bool,
        fault: impl Fn(&Extent, &Extent) -> Option<Counterexample>,
    ) -> Option<Counterexample> {
        let advance = |edge: Edge, remembered: Option<usize>, notes: &mut Vec<Option<usize>>| {
            let change = self.mind_change(edge);
            let abandoned = remembered.or(change.and(self.situations[edge.from].guess));
            if remembered.is_none() {
                notes.push(None);
            }
            let old = &self.guesses[abandoned?];
            if !binding(old, self.situations[edge.to].seen) {
                return None;
            }
            notes.push(abandoned);
            fault(old, change?.1)
        };
        let (text, fault) = self.find_walk((0, None), advance)?;
        Some(Counterexample { text, ..fault })
    }
}
