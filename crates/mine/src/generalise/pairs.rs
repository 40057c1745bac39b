//! The features of two frames that may be one statement.

use super::alignment::{Alignment, Difference, fillers};
use super::frames::Frame;
use super::items::{EVEN, Item, held};
use super::vocabulary::{Sort, Vocabulary};
use super::words::{class, describe_hole};
use crate::score::Features;

/// Only so many places of a word are compared with another word's.
const MOST_CONTESTS: usize = 64;

/// What the features of a pair are read from.
pub(super) struct Pairs<'s, 'a> {
    pub vocabulary: &'s Vocabulary<'a>,
    /// See [`Places::contests`](super::places::Places::contests).
    pub contests: &'s [Vec<u32>],
    pub frames: usize,
    pub familiarity: u8,
}

/// What some items come to.
#[derive(Default)]
struct Totals {
    words: usize,
    signs: usize,
    groups: usize,
    /// What their values have held.
    held: u8,
    grades: usize,
    /// By how much their grades are on the side of constant text.
    doubt: usize,
    programs: usize,
    given_up: usize,
    /// The word that is least like a value.
    plainest: Option<Item>,
}

impl Totals {
    fn of<'i>(items: impl IntoIterator<Item = &'i Item>, vocabulary: &Vocabulary<'_>) -> Self {
        let mut totals = Self::default();
        for item in items {
            let symbol = &vocabulary[item.symbol];
            match symbol.sort {
                Sort::Word | Sort::Key => {
                    totals.words += 1;
                    totals.grades += usize::from(item.grade);
                    totals.doubt += usize::from((EVEN + 10).saturating_sub(item.grade));
                    totals.programs += usize::from(symbol.counts.programs);
                    totals.given_up += usize::from(symbol.given_up > 0);
                    if totals.plainest.is_none_or(|known| item.grade < known.grade) {
                        totals.plainest = Some(*item);
                    }
                }
                Sort::Group => totals.groups += 1,
                Sort::Value => totals.held |= item.held,
                _ => totals.signs += 1,
            }
        }
        totals
    }

    fn describe(&self, row: &mut Features) {
        row.count("words", self.words);
        row.count("signs", self.signs);
        row.count("groups", self.groups);
        row.mean("how like values the words are", self.grades, self.words);
        row.put(
            "how like a value the plainest is",
            self.plainest.map_or(u8::MAX, |word| word.grade),
        );
        row.count("how much constant text", self.doubt);
        row.mean("how common the words are", self.programs, self.words);
        row.share("words that are values elsewhere", self.given_up, self.words);
    }
}

impl Pairs<'_, '_> {
    pub fn describe(&self, mut frames: [&Frame; 2], row: &mut Features) {
        let vocabulary = self.vocabulary;
        let mut alignment = Alignment::of(&frames[0].items, &frames[1].items, vocabulary);
        let own = |alignment: &Alignment<'_>, side: usize| {
            let items = alignment
                .differences()
                .flat_map(|difference| alignment.items(&difference)[side]);
            Totals::of(items, vocabulary)
        };
        let mut owns = [own(&alignment, 0), own(&alignment, 1)];
        // The first frame is the one that loses more.
        if (owns[0].doubt, owns[0].words) < (owns[1].doubt, owns[1].words) {
            frames.reverse();
            owns.reverse();
            alignment.sides.reverse();
            alignment
                .shared
                .iter_mut()
                .for_each(|places| places.reverse());
        }
        for (topic, side) in [
            ("only in the plainer message", 0),
            ("only in the other message", 1),
        ] {
            row.about(topic);
            owns[side].describe(row);
            row.count("frames already merged", frames[side].size);
            row.count("messages", frames[side].members.len());
        }
        self.describe_shared(&alignment, &owns, row);
        let doubt = |difference: &Difference| {
            let items = alignment.items(difference).into_iter().flatten();
            Totals::of(items, vocabulary).doubt
        };
        let worst = alignment.differences().max_by_key(doubt);
        self.describe_difference(&alignment, &worst.unwrap_or(Difference([0..0, 0..0])), row);
        describe_origins(frames, row);
        row.about("the log");
        row.count("messages", self.frames);
        row.put("how common its words are", self.familiarity);
    }

    fn describe_shared(&self, alignment: &Alignment<'_>, owns: &[Totals; 2], row: &mut Features) {
        let [a, b] = alignment.sides;
        let shared = Totals::of(
            alignment.shared.iter().map(|places| &a[places[0]]),
            self.vocabulary,
        );
        row.about("what both messages have");
        shared.describe(row);
        row.share(
            "share of the words",
            shared.words,
            shared.words + owns[0].words.max(owns[1].words),
        );
        row.share(
            "share of the constant text",
            shared.doubt,
            shared.doubt + owns[0].doubt + owns[1].doubt,
        );
        let is_unlike = |&&[i, j]: &&[usize; 2]| {
            a[i].first_word != b[j].first_word || a[i].spaced != b[j].spaced
        };
        row.count(
            "groups and signs that differ within",
            alignment.shared.iter().filter(is_unlike).count(),
        );
        let (mut count, mut one_sided, mut with_values, mut first, mut last) = (0, 0, 0, None, 0);
        for difference in alignment.differences() {
            let items = alignment.items(&difference);
            count += 1;
            one_sided += usize::from(items.iter().any(|side| side.is_empty()));
            with_values += usize::from(
                items
                    .iter()
                    .any(|side| matches!(side, [only] if only.is_value())),
            );
            first.get_or_insert(difference.0[0].start);
            last = difference.0[0].end;
        }
        row.about("the differences");
        row.count("number", count);
        row.count("those with nothing on one side", one_sided);
        row.share("those with a lone value on one side", with_values, count);
        row.count("items before the first", first.unwrap_or(0));
        row.count("items after the last", a.len() - last);
    }

    fn describe_difference(
        &self,
        alignment: &Alignment<'_>,
        difference: &Difference,
        row: &mut Features,
    ) {
        let (vocabulary, items) = (self.vocabulary, alignment.items(difference));
        let totals = items.map(|items| Totals::of(items, vocabulary));
        for (topic, side) in [
            ("the main difference, on one side", 0),
            ("the main difference, on the other side", 1),
        ] {
            let (first, plainest) = (
                Item::at(items[side], 0),
                totals[side].plainest.unwrap_or(Item::EDGE),
            );
            let last = items[side].last().unwrap_or(&Item::EDGE);
            let word = &vocabulary[plainest.symbol];
            row.about(topic);
            row.count("items", items[side].len());
            row.count("words", totals[side].words);
            row.put(
                "what it begins with",
                class(first, &vocabulary[first.symbol]),
            );
            row.put("what it ends with", class(last, &vocabulary[last.symbol]));
            row.put("how like a value its start is", first.grade);
            row.put(
                "alternatives after the same beginning",
                first.alternatives[0],
            );
            row.put("alternatives before the same end", last.alternatives[1]);
            row.put("alternatives in this very place", plainest.alternatives[2]);
            row.put("what its values have held", totals[side].held & !held::LIST);
            row.count("frames that had words there", fillers(items[side]).into());
            row.put("spelling of its plainest word", word.class);
            row.put("kind of that word", word.cue);
            row.put("how common that word is", word.counts.programs);
            row.ratio(
                "how often it tells twins apart",
                word.counts.as_twin,
                word.counts.uses,
            );
            row.count("merges that took it for a value", word.given_up);
        }
        let words = totals.map(|totals| totals.plainest.unwrap_or(Item::EDGE).symbol);
        let [a, b] = words.map(|word| &vocabulary[word]);
        row.about("the two words that differ most");
        row.count(
            "letters that they begin with",
            a.text
                .iter()
                .zip(b.text)
                .take_while(|(a, b)| a.eq_ignore_ascii_case(b))
                .count(),
        );
        row.count(
            "letters that they end with",
            a.text
                .iter()
                .rev()
                .zip(b.text.iter().rev())
                .take_while(|(a, b)| a == b)
                .count(),
        );
        let [ours, theirs] = words.map(|word| &self.contests[word as usize]);
        let both = ours
            .iter()
            .take(MOST_CONTESTS)
            .filter(|place| theirs.binary_search(place).is_ok());
        row.count("places where they are alternatives", both.count());

        let (side, range) = (alignment.sides[0], &difference.0[0]);
        let left = range.start.wrapping_sub(1);
        for (topic, at) in [
            ("before the main difference", left),
            ("after the main difference", range.end),
        ] {
            let item = Item::at(side, at);
            let symbol = &vocabulary[item.symbol];
            row.about(topic);
            row.put("what stands there", symbol.class);
            row.put("kind of word", symbol.cue);
            row.put("follows a space", item.spaced);
            row.put("how like a value", item.grade);
        }
        row.about("in other programs");
        describe_hole(side, left, range.end, vocabulary, row);
    }
}

fn describe_origins(frames: [&Frame; 2], row: &mut Features) {
    let [a, b] = frames.map(|frame| frame.origin);
    // Zero where there is nothing to compare.
    let likeness = |a: u64, b: u64| {
        u8::from(a != 0 && b != 0) + u8::from(a & b != 0) + u8::from(a != 0 && a == b)
    };
    row.about("the headers");
    row.put("same level", likeness(a.levels.into(), b.levels.into()));
    row.put(
        "warnings or worse",
        u8::from(a.is_severe()) + u8::from(b.is_severe()),
    );
    row.put("same words", likeness(a.words, b.words));
    let own = (a.common_words & !b.words) | (b.common_words & !a.words);
    row.put("words that only one has", own.count_ones() as u8);
}
