//! Which phrases a logging statement has. Fitting counts them, and the features look them up.

use tellset_text::lex::form::Atom;

use super::items::{Groups, items};
use super::vocabulary::Vocabulary;
use crate::score::phrases::{EDGE, Key, Phrase, PhraseCounts, mix};

/// The phrases of one statement.
#[derive(Default)]
pub struct Phrases {
    /// The hashes of those that count at each use.
    pub hashes: Vec<u64>,
    /// Its words, each with a hash of all else in the statement.
    pub words: Vec<(Key, u64)>,
}

/// The phrases of the statement with these `atoms`, which may be known to be severe or not.
pub fn phrases(atoms: &[Atom<'_>], is_severe: Option<bool>) -> Phrases {
    let mut vocabulary = Vocabulary::new(PhraseCounts::new(&[0; 3]));
    let items = items(atoms, Groups::Opened, |_| false, &mut vocabulary);
    let symbols = || items.iter().map(|item| &vocabulary[item.symbol]);
    let keys = Vec::from_iter(
        [EDGE]
            .into_iter()
            .chain(symbols().map(|symbol| symbol.key))
            .chain([EDGE]),
    );
    let runs = (1..=3).flat_map(|length| keys.windows(length));
    let mut found = Phrases {
        hashes: runs.map(|run| Phrase::Run(run).hash()).collect(),
        words: Vec::new(),
    };
    let is_severe = is_severe.filter(|_| !symbols().any(|symbol| symbol.is_failure));
    for (at, word) in (1..).zip(symbols()).filter(|(_, symbol)| symbol.is_word()) {
        let by_level = is_severe.map(|is_severe| {
            if is_severe {
                Phrase::Severe(word.key)
            } else {
                Phrase::Routine(word.key)
            }
        });
        let phrases = by_level.into_iter().chain([Phrase::Spelled(word.text)]);
        found.hashes.extend(phrases.map(Phrase::hash));
        let [before, after] = [&keys[..at], &keys[at + 1..]].map(|run| Phrase::Run(run).hash());
        found.words.push((word.key, mix(before, after)));
    }
    found
}
