//! Criteria on how a run ends and how often it changes its mind. They rest on the graph's cycles.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::Counterexample;
use super::graph::{Edge, Extent, Graph};
use crate::text::{counted, quoted};

/// The strongly connected component of each situation. No edge leads to a higher number.
pub struct Components(Vec<usize>);

impl Components {
    pub fn of(graph: &Graph) -> Self {
        let mut plain = DiGraph::<(), ()>::from_edges(
            graph.edges().map(|edge| (edge.from as u32, edge.to as u32)),
        );
        while plain.node_count() < graph.situations.len() {
            plain.add_node(());
        }
        let mut numbers = vec![0; graph.situations.len()];
        for (number, component) in kosaraju_scc(&plain).into_iter().enumerate() {
            for situation in component {
                numbers[situation.index()] = number;
            }
        }
        Self(numbers)
    }

    pub fn on_cycle(&self, edge: Edge) -> bool {
        self.0[edge.from] == self.0[edge.to]
    }
}

impl Graph<'_> {
    /// The most mind changes on one text, or `None` if there is no most.
    pub fn most_mind_changes(&self, components: &Components) -> Option<usize> {
        let mut edges: Vec<_> = self.edges().collect();
        edges.sort_by_key(|edge| components.0[edge.from]);
        let mut most_ahead = vec![0; self.situations.len()];
        for edge in edges {
            let changes = self.mind_change(edge).is_some();
            if changes && components.on_cycle(edge) {
                return None;
            }
            let (from, to) = (components.0[edge.from], components.0[edge.to]);
            most_ahead[from] = most_ahead[from].max(most_ahead[to] + usize::from(changes));
        }
        Some(most_ahead[components.0[0]])
    }

    pub fn mind_changes_beyond(&self, bound: usize) -> Option<Counterexample> {
        let (text, last) = self.find_walk((0, 0), |edge, changes, notes| {
            let changes = changes + usize::from(self.mind_change(edge).is_some());
            notes.push(changes);
            (changes > bound).then_some(edge)
        })?;
        let explanation = format!(
            "it makes {}, the last from {} to {}",
            counted(bound + 1, "mind change"),
            self.shown_guess(last.from),
            self.shown_guess(last.to)
        );
        Some(Counterexample {
            explanation,
            text,
            ..Counterexample::default()
        })
    }

    /// Once a target's words have all been seen, any way on is a text for it. So the learner fails
    /// exactly if some cycle from there changes the guess or keeps a wrong one.
    pub fn learning(&self, components: &Components) -> Option<Counterexample> {
        let mut shortest: Option<(usize, Counterexample)> = None;
        for target in &self.targets {
            let ended = |situation: usize| self.situations[situation].seen == target.agrees;
            let mut failing = vec![false; self.situations.len()];
            for edge in self
                .edges()
                .filter(|&edge| ended(edge.from) && components.on_cycle(edge))
            {
                failing[components.0[edge.from]] |= self.fails(edge, target);
            }
            for (start, situation) in self.situations.iter().enumerate() {
                if shortest
                    .as_ref()
                    .is_some_and(|(length, _)| situation.depth + 1 >= *length)
                {
                    break;
                }
                if failing[components.0[start]]
                    && let Some((length, fault)) = self.failing_cycle(start, target, components)
                    && shortest.as_ref().is_none_or(|(best, _)| length < *best)
                {
                    shortest = Some((length, fault));
                }
            }
        }
        shortest.map(|(_, fault)| fault)
    }

    fn fails(&self, edge: Edge, target: &Extent) -> bool {
        self.mind_change(edge).is_some()
            || self
                .guess_at(edge.to)
                .is_none_or(|guess| guess.members != target.members)
    }

    /// A shortest failing cycle through `start`, and its length together with the way there.
    fn failing_cycle(
        &self,
        start: usize,
        target: &Extent,
        components: &Components,
    ) -> Option<(usize, Counterexample)> {
        let (repeat, changes) =
            self.find_walk((start, (false, false)), |edge, (failed, changed), notes| {
                let note = (
                    failed || self.fails(edge, target),
                    changed || self.mind_change(edge).is_some(),
                );
                notes.extend(components.on_cycle(edge).then_some(note));
                (edge.to == start && note.0).then_some(note.1)
            })?;
        let guess = self.guess_at(start);
        let word = guess
            .filter(|_| !changes)
            .and_then(|guess| self.find_word(|word| guess.members[word] != target.members[word]));
        let fault = match (guess, word) {
            (None, _) => "it never guesses".into(),
            (Some(guess), Some(word)) => format!(
                "it stays with `{}`, which is wrong about {}",
                guess.name,
                quoted(word)
            ),
            (Some(_), None) => "it changes its mind forever".into(),
        };
        let text = self.text_to(start);
        let length = text.len() + repeat.len();
        let counterexample = Counterexample {
            explanation: format!("on a text for `{}` {fault}", target.name),
            text,
            other_text: None,
            repeat: Some(repeat),
            word: word.cloned(),
            target: Some(target.name.clone()),
        };
        Some((length, counterexample))
    }
}
