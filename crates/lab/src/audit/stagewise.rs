//! Criteria that each stage of a run meets or breaks by itself.

use super::Counterexample;
use super::graph::Graph;
use crate::text::quoted;
use crate::{Datum, Memory, MemoryBound, show_memory};

impl Graph<'_> {
    pub fn consistency(&self) -> Option<Counterexample> {
        self.situations
            .iter()
            .enumerate()
            .find_map(|(index, situation)| {
                let guess = self.guess_at(index)?;
                let (fault, word) = match self.data_in(situation.seen & !guess.agrees).next()? {
                    Datum::Word(word) => ("misses", word),
                    Datum::NonWord(word) => ("contains the non-word", word),
                    Datum::Pause => return None,
                };
                Some(Counterexample {
                    explanation: format!("the guess `{}` {fault} {}", guess.name, quoted(word)),
                    text: self.text_to(index),
                    word: Some(word.to_string()),
                    ..Counterexample::default()
                })
            })
    }

    pub fn memory_beyond(&self, bound: MemoryBound) -> Option<Counterexample> {
        self.situations
            .iter()
            .enumerate()
            .find_map(|(index, situation)| {
                let used = situation.memory?;
                let allowed =
                    bound.allowance(Memory::of(self.data_in(situation.seen).map(Datum::symbols)));
                (used.strings > allowed.strings || used.symbols > allowed.symbols).then(|| {
                    Counterexample {
                        explanation: format!(
                            "it stores {}, and the bound {bound} allows {}",
                            show_memory(used),
                            show_memory(allowed)
                        ),
                        text: self.text_to(index),
                        ..Counterexample::default()
                    }
                })
            })
    }

    pub fn most_memory(&self) -> Option<Memory> {
        self.situations
            .iter()
            .filter_map(|situation| situation.memory)
            .max_by_key(|memory| (memory.symbols, memory.strings))
    }
}
