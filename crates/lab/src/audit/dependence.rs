//! Criteria on what a guess may depend on. Their counterexamples are pairs of texts.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::Counterexample;
use super::graph::{Edge, Graph};

/// How many lengths to compare before giving up on the set of reachable situations repeating.
const LENGTH_LIMIT: usize = 256;

/// The situations that texts of one length lead to, each with the last edge of such a text.
type Layer = BTreeMap<usize, Option<Edge>>;

impl Graph<'_> {
    pub fn set_drivenness(&self) -> Option<Counterexample> {
        let (first, second) = self.find_disagreement(0..self.situations.len())?;
        Some(Counterexample {
            explanation: self.two_guesses("the same words", second, first),
            text: self.text_to(second),
            other_text: Some(self.text_to(first)),
            ..Counterexample::default()
        })
    }

    /// A counterexample, or else the length up to which there is none (`None` for any length).
    pub fn rearrangement_independence(&self) -> Result<Option<usize>, Box<Counterexample>> {
        if self.set_drivenness().is_none() {
            return Ok(self.length);
        }
        let longest = self.length.unwrap_or(LENGTH_LIMIT);
        let mut layers = vec![Layer::from([(0, None)])];
        let mut met = HashSet::default();
        while layers.len() <= longest {
            let mut layer = Layer::new();
            for &edge in layers[layers.len() - 1]
                .keys()
                .flat_map(|&from| &self.situations[from].edges)
            {
                layer.entry(edge.to).or_insert(Some(edge));
            }
            let reached: Vec<_> = layer.keys().copied().collect();
            layers.push(layer);
            if let Some((first, second)) = self.find_disagreement(reached.iter().copied()) {
                let text_to = |end: usize| {
                    let mut at = end;
                    let edges = layers
                        .iter()
                        .rev()
                        .map_while(|layer| layer[&at].inspect(|edge| at = edge.from));
                    let mut text: Vec<_> =
                        edges.map(|edge| self.data[edge.datum].clone()).collect();
                    text.reverse();
                    text
                };
                return Err(Box::new(Counterexample {
                    explanation: self.two_guesses(
                        "the same words in equally long texts",
                        second,
                        first,
                    ),
                    text: text_to(second),
                    other_text: Some(text_to(first)),
                    ..Counterexample::default()
                }));
            }
            if !met.insert(reached) {
                return Ok(self.length);
            }
        }
        Ok(Some(longest))
    }

    pub fn iterativeness(&self) -> Option<Counterexample> {
        let guess = |situation: usize| self.situations[situation].guess;
        let mut first_edges = HashMap::default();
        self.edges().find_map(|edge| {
            let first = *first_edges
                .entry((guess(edge.from), edge.datum))
                .or_insert(edge);
            (guess(first.to) != guess(edge.to)).then(|| Counterexample {
                explanation: self.two_guesses(
                    &format!("{} and the same last item", self.shown_guess(edge.from)),
                    edge.to,
                    first.to,
                ),
                text: self.text_through(edge),
                other_text: Some(self.text_through(first)),
                ..Counterexample::default()
            })
        })
    }

    /// The first two of `situations` that have seen the same data and guess differently.
    fn find_disagreement(
        &self,
        mut situations: impl Iterator<Item = usize>,
    ) -> Option<(usize, usize)> {
        let mut firsts = HashMap::default();
        situations.find_map(|second| {
            let first = *firsts.entry(self.situations[second].seen).or_insert(second);
            (self.situations[first].guess != self.situations[second].guess)
                .then_some((first, second))
        })
    }

    fn two_guesses(&self, cause: &str, one: usize, other: usize) -> String {
        format!(
            "{cause} give both {} and {}",
            self.shown_guess(one),
            self.shown_guess(other)
        )
    }
}
