//! The features of a step that would take a header further.

use foldhash::{HashMap, HashSet};
use tellset_text::lex::form::{Atom, Tag};

use super::discover::AnchoredLine;
use super::layout::Step;
use super::segments::{Class, Segment};
use crate::score::phrases::{self, EDGE, Phrase, PhraseCounts, mix};
use crate::score::{Features, look};

/// What a message begins with, for comparing it with others.
const FIRST_ATOMS: usize = 6;

/// A step, and for each line that it fits which segments it would take.
pub(super) struct Extension<'l, 'a> {
    pub step: Step,
    pub taken: Vec<(&'l AnchoredLine<'a>, std::ops::Range<usize>)>,
}

fn kind(step: Option<&Step>) -> u8 {
    match step {
        None => 0,
        Some(Step::Level) => 1,
        Some(Step::LevelColumn) => 2,
        Some(Step::Host) => 3,
        Some(Step::Process) => 4,
        Some(Step::Column) => 5,
        Some(Step::Segment(_)) => 6,
        Some(Step::Outline(_)) => 7,
        Some(Step::Label) => 8,
        Some(Step::Through(_)) => 9,
        Some(Step::Any | Step::Maybe) => 10,
    }
}

fn hash(atoms: &[Atom<'_>]) -> u64 {
    atoms
        .iter()
        .fold(0, |hash, atom| mix(hash, phrases::key(atom.text)))
}

/// The commonest of `values`, and how often it occurs.
pub(super) fn commonest<T: Ord + Copy>(values: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut values: Vec<T> = values.collect();
    values.sort_unstable();
    let runs = values.chunk_by(|a, b| a == b);
    runs.map(|run| (run[0], run.len())).max_by_key(|run| run.1)
}

/// Describes the segments at one place of several lines, each with the atoms from there on.
fn describe_place(
    places: &[(Option<&Segment>, &[Atom<'_>])],
    phrases: PhraseCounts<'_>,
    row: &mut Features,
) {
    let classes = places
        .iter()
        .map(|place| place.0.map_or(0, |segment| segment.class as u8 + 1));
    let (class, count) = commonest(classes).unwrap_or_default();
    row.put("usual class", class);
    row.share("share of that class", count, places.len());
    let firsts = || places.iter().filter_map(|place| place.1.first());
    let words = || firsts().filter(|atom| atom.tag.is_word());
    let word_count = words().count();
    row.share("starts with a word", word_count, places.len());
    row.share(
        "starts with a bracket",
        firsts().filter(|atom| atom.tag == Tag::Open).count(),
        places.len(),
    );
    row.share(
        "starts with a sign",
        firsts().filter(|atom| atom.tag == Tag::Punct).count(),
        places.len(),
    );
    row.share(
        "has a capital",
        words().filter(|word| look(word.text) == 1).count(),
        places.len(),
    );
    row.put(
        "usual spelling",
        commonest(words().map(|word| look(word.text) + 1))
            .unwrap_or_default()
            .0,
    );
    let sum = |count: &dyn Fn(u64) -> u8| {
        words()
            .map(|word| usize::from(count(phrases::key(word.text))))
            .sum()
    };
    row.mean(
        "how common its word is",
        sum(&|word| phrases.of(Phrase::InPrograms(word))),
        word_count,
    );
    row.mean(
        "how often messages start with it",
        sum(&|word| phrases.run([EDGE, word])),
        word_count,
    );
    let different: HashSet<_> = firsts().map(|atom| atom.text).collect();
    row.share("different starts", different.len(), places.len());
    let labels = places
        .iter()
        .filter(|place| place.0.is_some_and(|segment| segment.ends_label));
    row.share("ends a label", labels.count(), places.len());
    row.mean(
        "atoms from here on",
        places.iter().map(|place| place.1.len().min(24)).sum(),
        places.len(),
    );
}

impl Extension<'_, '_> {
    /// `lines` are all whose header has had the `steps`.
    pub fn describe(
        &self,
        lines: &[AnchoredLine<'_>],
        steps: &[Step],
        phrases: PhraseCounts<'_>,
        row: &mut Features,
    ) {
        let (count, first) = (self.taken.len(), &self.taken[0].0.anchored);
        row.about("the step");
        row.put("kind", kind(Some(&self.step)));
        row.count("lines that it fits", count);
        row.share("their share", count, lines.len());
        row.count("lines", lines.len());
        row.count("steps before", steps.len());
        row.put("the one before", kind(steps.last()));
        row.put("a label came before", steps.contains(&Step::Label));
        row.put("an optional part came before", steps.contains(&Step::Maybe));
        row.put("a level came before", first.has_level);
        row.mean(
            "segments before",
            self.taken.iter().map(|taken| taken.1.start).sum(),
            count,
        );
        row.mean(
            "segments taken",
            self.taken.iter().map(|taken| 8 * taken.1.len()).sum(),
            count,
        );
        self.describe_taken(phrases, row);
        let places = |at: &dyn Fn(&std::ops::Range<usize>) -> usize| -> Vec<_> {
            self.taken
                .iter()
                .map(|(line, taken)| line.place(at(taken)))
                .collect()
        };
        for (topic, places) in [
            (
                "the segment before",
                places(&|taken| taken.start.wrapping_sub(1)),
            ),
            ("the first segment taken", places(&|taken| taken.start)),
            ("the next segment", places(&|taken| taken.end)),
            ("the second next segment", places(&|taken| taken.end + 1)),
        ] {
            row.about(topic);
            describe_place(&places, phrases, row);
        }
        let mut fitted = self.taken.iter().peekable();
        let others = lines.iter().filter(|line| {
            fitted
                .next_if(|taken| std::ptr::eq(taken.0, *line))
                .is_none()
        });
        let others: Vec<_> = others.map(|line| line.place(line.anchored.taken)).collect();
        row.about("the lines that it does not fit");
        describe_place(&others, phrases, row);
        let start = |atoms: &[Atom<'_>]| hash(&atoms[..atoms.len().min(FIRST_ATOMS)]);
        let rests = || {
            self.taken
                .iter()
                .map(|(line, taken)| line.place(taken.end).1)
        };
        row.about("the rest of the line");
        let different: HashSet<u64> = rests().map(start).collect();
        row.count("different starts", different.len());
        let lacks_words = |rest: &&[Atom<'_>]| !rest.iter().any(|atom| atom.tag.is_word());
        row.share("has no word", rests().filter(lacks_words).count(), count);
        for (name, is) in [
            (
                "a label follows soon",
                (|segment| segment.ends_label) as fn(&Segment) -> bool,
            ),
            ("a separator follows soon", |segment| {
                matches!(segment.class, Class::Pipe | Class::Separator)
            }),
            ("a group follows soon", |segment| {
                segment.class == Class::Group
            }),
            ("a value follows soon", |segment| {
                matches!(segment.class, Class::Value | Class::Time)
            }),
        ] {
            let follows = self
                .taken
                .iter()
                .filter(|(line, taken)| line.anchored.segments[taken.end..].iter().take(3).any(is));
            row.share(name, follows.count(), count);
        }
    }

    fn describe_taken(&self, phrases: PhraseCounts<'_>, row: &mut Features) {
        let count = self.taken.len();
        let texts = || {
            self.taken
                .iter()
                .map(|(line, taken)| line.atoms_of(taken.clone()))
        };
        let lasts = || {
            self.taken
                .iter()
                .map(|(line, taken)| &line.anchored.segments[taken.end - 1])
        };
        row.about("the text taken");
        row.put(
            "usual class of its end",
            commonest(lasts().map(|last| last.class as u8))
                .unwrap_or_default()
                .0,
        );
        row.share(
            "ends a label",
            lasts().filter(|last| last.ends_label).count(),
            count,
        );
        row.mean(
            "atoms",
            texts().map(|atoms| atoms.len().min(32)).sum(),
            count,
        );
        let mut uses = HashMap::<u64, usize>::default();
        texts().for_each(|atoms| *uses.entry(hash(atoms)).or_default() += 1);
        row.count("different texts", uses.len());
        row.share("their share", uses.len(), count);
        row.share(
            "texts that only one line has",
            uses.values().filter(|&&uses| uses == 1).count(),
            count,
        );
        for (name, is) in [
            (
                "has a value",
                (|atom| atom.tag.is_slot()) as fn(&Atom<'_>) -> bool,
            ),
            ("has a word", |atom| atom.tag.is_word()),
            ("has a word of a level or an event", |atom| {
                atom.tag == Tag::Signal
            }),
            ("has a dotted name", |atom| {
                atom.tag.is_word() && atom.text.contains(&b'.') || atom.is_punct(b"::")
            }),
            ("has a colon", |atom| atom.is_punct(b":")),
            ("has a key", |atom| atom.is_punct(b"=")),
            ("has square brackets", |atom| {
                atom.tag == Tag::Open && atom.text == b"["
            }),
            ("has round brackets", |atom| {
                atom.tag == Tag::Open && atom.text == b"("
            }),
        ] {
            row.share(
                name,
                texts().filter(|atoms| atoms.iter().any(is)).count(),
                count,
            );
        }
        let varying = self
            .taken
            .iter()
            .filter(|(line, taken)| line.varies(taken.clone()));
        row.share("varies within a statement", varying.count(), count);
        let kinds = self
            .taken
            .iter()
            .filter_map(|(line, taken)| line.kind_in(taken.clone()));
        row.put(
            "usual type of its value",
            commonest(kinds).map_or(0, |usual| usual.0 as u8 + 1),
        );
        let is_position =
            |run: &[Atom<'_>]| run[1].is_punct(b":") && run[2].tag == Tag::Value && !run[2].spaced;
        row.share(
            "has a number after a colon",
            texts()
                .filter(|atoms| atoms.windows(3).any(is_position))
                .count(),
            count,
        );
        let words =
            || texts().flat_map(|atoms| atoms.iter().filter(|atom| atom.tag.is_word()).take(4));
        let programs = words()
            .map(|word| usize::from(phrases.of(Phrase::InPrograms(phrases::key(word.text)))));
        row.mean("how common its words are", programs.sum(), words().count());
        row.mean("words", 8 * words().count(), count);
    }
}
