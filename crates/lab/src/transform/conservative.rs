//! Set-driven to conservative (Kinber and Stephan, Theorem 4.1).

use std::rc::Rc;

use foldhash::HashMap;

use crate::{Datum, Error, Language, Result, Subject, WordSet};

/// The construction visits every set of words, and every subset of each.
const WORD_LIMIT: usize = 14;

/// A set of the numbered words, one bit each. Sets are ordered as numbers.
type Set = usize;

/// A new name: it stands for the old guess on `base`, and is never used again once abandoned.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Name {
    /// The first subset of the data from which on the old learner's guess is constant.
    base: Set,
    /// The data, up to the last word of `base`.
    prefix: Set,
}

/// A conservative, set-driven learner for all that the set-driven `learner` learns over `words`.
///
/// Each guess is padded so that it never returns, and its language is cut off just before the
/// first word that would make the learner abandon it.
pub fn conservative(learner: &Subject, words: &[String]) -> Result<Subject> {
    if words.len() > WORD_LIMIT {
        return Err(Error::Unsuitable(format!(
            "this construction is exponential, so it takes at most {WORD_LIMIT} words, not {}",
            words.len()
        )));
    }
    let guesses = guesses(learner, words)?;
    let names = names(&guesses);

    let mut languages: HashMap<Name, Set> = HashMap::default();
    for (set, &name) in names.iter().enumerate() {
        let old = guesses[set].1;
        let language = languages.entry(name).or_insert(old);
        if set & !old == 0 {
            for abandoning in bits(old & !set)
                .map(|word| set | word)
                .filter(|&larger| names[larger] != name)
            {
                *language &= up_to_last(abandoning) >> 1;
            }
        }
    }

    let words: Rc<[String]> = words.into();
    Subject::from_sets(move |seen| {
        let set = seen
            .iter()
            .map(|word| bit_of(&words, word))
            .sum::<Result<Set>>()?;
        let name = names[set];
        let spell = |set: Set| {
            bits(set)
                .map(|word| &words[word.ilog2() as usize])
                .collect::<WordSet>()
        };
        let padded = format!(
            "{} from {} in {}",
            guesses[set].0,
            spell(name.base),
            spell(name.prefix)
        );
        let (language, words) = (languages[&name], words.clone());
        Ok(Some(Language::new(padded, move |word| {
            bit_of(&words, word).map(|bit| language & bit != 0)
        })))
    })
}

/// The old learner's guess on each set, and its language.
fn guesses(learner: &Subject, words: &[String]) -> Result<Vec<(Language, Set)>> {
    let mut learners = vec![learner.clone()];
    for word in words {
        for smaller in 0..learners.len() {
            learners.push(learners[smaller].step(&Datum::word(word))?.0);
        }
    }
    let mut languages = HashMap::default();
    let with_language = |learner: &Subject| {
        let guess = learner
            .standing()
            .cloned()
            .unwrap_or_else(Language::undecided);
        if !languages.contains_key(guess.name()) {
            let language = guess
                .members(words)?
                .iter()
                .map(|word| bit_of(words, word))
                .sum::<Result<Set>>()?;
            languages.insert(guess.name().to_owned(), language);
        }
        let language = languages[guess.name()];
        Ok((guess, language))
    };
    learners.iter().map(with_language).collect()
}

fn names(guesses: &[(Language, Set)]) -> Vec<Name> {
    let mut firsts = HashMap::default();
    let ids: Vec<_> = guesses
        .iter()
        .enumerate()
        .map(|(set, (guess, _))| *firsts.entry(guess.name()).or_insert(set))
        .collect();
    let mut constant = vec![false; ids.len()];
    let name = |set: Set| {
        let mut base = set;
        // Subsets come in falling order, so each finds its supersets within `set` done.
        for subset in std::iter::successors(Some(set), |&subset| {
            subset.checked_sub(1).map(|less| less & set)
        }) {
            constant[subset] =
                ids[subset] == ids[set] && bits(set & !subset).all(|word| constant[subset | word]);
            if constant[subset] {
                base = subset;
            }
        }
        Name {
            base,
            prefix: set & up_to_last(base),
        }
    };
    (0..ids.len()).map(name).collect()
}

fn bit_of(words: &[String], word: &str) -> Result<Set> {
    let number = words.iter().position(|known| known == word);
    number.map(|number| 1 << number).ok_or_else(|| {
        Error::Invalid(format!(
            "{word:?} is not among the words that were numbered"
        ))
    })
}

/// The one-word subsets of `set`.
fn bits(set: Set) -> impl Iterator<Item = Set> {
    (0..WORD_LIMIT)
        .map(|word| 1 << word)
        .filter(move |word| set & word != 0)
}

/// All words up to and including the last one of `set`.
fn up_to_last(set: Set) -> Set {
    (set + 1).next_power_of_two() - 1
}
