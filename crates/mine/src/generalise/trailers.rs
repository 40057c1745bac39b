//! Columns after the sentence, such as `| logger | thread`. Their words are values.

use foldhash::{HashMap, HashSet};
use tellset_text::lex::form::Atom;

use super::Message;

/// Fewer messages can all have a `|` because they are one statement.
const FEWEST_MESSAGES: usize = 8;

/// The header layouts after which nearly all messages have such columns.
pub(super) struct Trailers(HashSet<Option<usize>>);

#[derive(Default)]
struct Counts {
    messages: usize,
    columned: usize,
    /// How many have a sentence in their first column.
    sentences: usize,
}

fn first_column_end(atoms: &[Atom<'_>]) -> Option<usize> {
    atoms
        .iter()
        .position(|atom| atom.depth == 0 && atom.spaced && atom.is_punct(b"|"))
}

impl Trailers {
    pub fn of(messages: &[Message<'_>]) -> Self {
        let mut by_layout = HashMap::<_, Counts>::default();
        for message in messages {
            let counts = by_layout.entry(message.uses[0].layout).or_default();
            counts.messages += 1;
            if let Some(end) = first_column_end(&message.atoms) {
                let words = message.atoms[..end]
                    .iter()
                    .filter(|atom| atom.tag.is_word());
                counts.columned += 1;
                counts.sentences += usize::from(words.count() > 2);
            }
        }
        by_layout.retain(|_, counts| {
            counts.columned >= FEWEST_MESSAGES
                && 10 * counts.columned > 9 * counts.messages
                && 2 * counts.sentences > counts.columned
        });
        Self(by_layout.into_keys().collect())
    }

    /// Where the columns of `message` start.
    pub fn start(&self, message: &Message<'_>) -> Option<usize> {
        self.0
            .contains(&message.uses[0].layout)
            .then(|| first_column_end(&message.atoms))?
    }
}
