//! Counts phrases over the statements of all programs.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use serde::Deserialize;
use tellset_mine::generalise::counting::phrases;
use tellset_mine::score::phrases::{ANY, EDGE, HOLE, Key, Phrase, PhraseCounts, key};
use tellset_text::grammar::Kind;
use tellset_text::lex::Lexer;
use tellset_text::lex::form::{self, Atom, Tag};
use tellset_text::scan::Scanner;

use crate::logs::{bytes_of_tokens, lexed};

/// One program's many uses of a phrase count less than as many programs' single uses.
const DAMPING: f64 = 0.7;
/// More words than this in one place are names, and no twins.
const MOST_TWINS: usize = 6;

#[derive(Deserialize)]
pub struct Program {
    name: String,
    /// Each with `0` for its values, and whether it is a warning or worse if that is known.
    statements: Vec<(String, Option<bool>)>,
    values: Vec<String>,
    argument_words: Vec<String>,
    typed_words: Vec<(String, Kind)>,
}

/// A context, whether the value in it is a number, and what that is usually called.
pub type UsualName = ([String; 3], bool, String);

fn key_in_context(text: &str) -> Key {
    match text {
        "<edge>" => EDGE,
        "<hole>" => HOLE,
        "<any>" => ANY,
        _ => key(text.as_bytes()),
    }
}

/// The weight of each phrase, by its hash.
type Weights = HashMap<u64, f64>;

fn weights(program: &Program) -> Weights {
    let (mut uses, mut once) = (HashMap::<u64, f64>::default(), HashSet::default());
    let mut places = HashMap::<u64, HashSet<Key>>::default();
    let (mut lexer, mut scanner) = (Lexer::default(), Scanner::default());
    for (text, is_severe) in &program.statements {
        let found = lexed(
            text.as_bytes(),
            &mut lexer,
            &mut scanner,
            |line, lexer, _| {
                // A token such as `sha256` is a value to the lexer, and constant text here.
                let as_written = |(atom, bytes): (Atom<'_>, std::ops::Range<usize>)| {
                    let text = &line.text[bytes];
                    let is_word = text.first().is_some_and(u8::is_ascii_alphabetic)
                        && text
                            .iter()
                            .all(|&byte| byte.is_ascii_alphanumeric() && byte != b'0');
                    (atom.tag == Tag::Value && is_word && text.iter().any(u8::is_ascii_digit))
                        .then_some(text)
                };
                let mut atoms: Vec<Atom<'_>> = form::atoms(&lexer.form).collect();
                for (atom, bytes) in atoms.iter_mut().zip(bytes_of_tokens(line, lexer)) {
                    if let Some(text) = as_written((*atom, bytes)) {
                        (atom.tag, atom.text) = (Tag::Word, text);
                    }
                }
                phrases(&atoms, *is_severe)
            },
        );
        found
            .hashes
            .iter()
            .for_each(|&hash| *uses.entry(hash).or_default() += 1.0);
        for &(word, place) in &found.words {
            once.insert(Phrase::InPrograms(word).hash());
            places.entry(place).or_default().insert(word);
        }
    }
    for twins in places
        .values()
        .filter(|words| (2..=MOST_TWINS).contains(&words.len()))
    {
        for &word in twins {
            *uses.entry(Phrase::Twin(word).hash()).or_default() += 1.0;
        }
    }
    once.extend(
        program
            .values
            .iter()
            .map(|word| Phrase::AsValue(key(word.as_bytes())).hash()),
    );
    once.extend(
        program
            .argument_words
            .iter()
            .map(|word| Phrase::AsName(key(word.as_bytes())).hash()),
    );
    for (word, kind) in &program.typed_words {
        *uses
            .entry(Phrase::Typed(key_in_context(word), *kind).hash())
            .or_default() += 1.0;
    }
    let damped = uses
        .into_iter()
        .map(|(hash, uses)| (hash, uses.powf(DAMPING)));
    damped
        .chain(once.into_iter().map(|hash| (hash, 1.0)))
        .collect()
}

pub struct Counts {
    by_program: HashMap<String, Weights>,
    /// In the order of their hashes: the weight of each phrase, and how many programs have it.
    totals: Vec<(u64, f64, usize)>,
}

impl Counts {
    pub fn of(programs: &[Program]) -> Self {
        let (mut by_program, mut totals) =
            (HashMap::default(), HashMap::<u64, (f64, usize)>::default());
        for program in programs {
            let weights = weights(program);
            for (&hash, weight) in &weights {
                let total = totals.entry(hash).or_default();
                *total = (total.0 + weight, total.1 + 1);
            }
            by_program.insert(program.name.clone(), weights);
        }
        let shared = totals.into_iter().filter(|(_, total)| total.1 > 1);
        let mut totals =
            Vec::from_iter(shared.map(|(hash, (weight, programs))| (hash, weight, programs)));
        totals.sort_unstable_by_key(|total| total.0);
        Self { by_program, totals }
    }

    /// The counts of the phrases that at least two programs other than `program` have.
    pub fn without(&self, program: &str) -> Vec<(u64, u8)> {
        let own = self.by_program.get(program);
        let count = |&(hash, weight, programs): &(u64, f64, usize)| {
            let own = own.and_then(|own| own.get(&hash));
            let doublings = (weight - own.unwrap_or(&0.0)).log2();
            let count = (f64::from(PhraseCounts::DOUBLING) * doublings).round() as u8;
            (programs - usize::from(own.is_some()) > 1).then_some((hash, count))
        };
        self.totals.iter().filter_map(count).collect()
    }
}

/// The list of the names in `usual`, and what stands for each context among the counts.
pub fn numbered(usual: &[UsualName]) -> (String, Vec<(u64, u8)>) {
    let names = BTreeSet::from_iter(usual.iter().map(|usual| &usual.2));
    let entry = |(context, is_number, name): &UsualName| {
        let keys = context.each_ref().map(|text| key_in_context(text));
        (
            Phrase::Named(keys, *is_number).hash(),
            names.range::<&String, _>(..=name).count() as u8,
        )
    };
    (
        names.iter().map(|name| format!("{name}\n")).collect(),
        usual.iter().map(entry).collect(),
    )
}
