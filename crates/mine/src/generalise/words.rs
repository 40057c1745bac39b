//! The features of one item, and by them how likely each word of a frame is part of a value.

use tellset_text::grammar::sql;

use super::frames::Frame;
use super::items::{EVEN, Item, KEYWORD, UNGRADED, grade, held};
use super::message::Message;
use super::places::{Places, REACH};
use super::vocabulary::{Sort, Symbol, Vocabulary};
use crate::score::phrases::HOLE;
use crate::score::{Candidates, Features, Judge, Question, Subject};

/// Where an item is: in which message, at which place there, and its number through all messages.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub message: usize,
    pub at: usize,
    pub number: usize,
}

pub(super) fn positions(messages: &[&[Item]]) -> impl Iterator<Item = Position> {
    let places = messages.iter().enumerate();
    let places = places.flat_map(|(message, items)| (0..items.len()).map(move |at| (message, at)));
    places.zip(0..).map(|((message, at), number)| Position {
        message,
        at,
        number,
    })
}

/// What the features of an item are read from.
pub(super) struct Surroundings<'s, 'a> {
    pub messages: &'s [&'s [Item]],
    pub places: &'s Places,
    pub vocabulary: &'s Vocabulary<'a>,
    /// See [`familiarity`].
    pub familiarity: u8,
}

/// How common the words of `frames` are in other programs. It is low in another language.
pub(super) fn familiarity(frames: &[Frame], vocabulary: &Vocabulary<'_>) -> u8 {
    let commonest = |frame: &Frame| {
        let programs = frame
            .symbols()
            .map(|symbol| vocabulary[symbol].counts.programs);
        usize::from(programs.max().unwrap_or(0))
    };
    (frames.iter().map(commonest).sum::<usize>() / frames.len().max(1)) as u8
}

/// The class of `item`. Those of values tell what they have held.
pub(super) fn class(item: &Item, symbol: &Symbol<'_>) -> u8 {
    match item.held & !held::LIST {
        _ if !item.is_value() => symbol.class,
        flags => 64 + flags.checked_ilog2().unwrap_or(0) as u8,
    }
}

impl Surroundings<'_, '_> {
    pub fn describe(&self, position: Position, row: &mut Features) {
        let (items, at) = (self.messages[position.message], position.at);
        let symbol = &self.vocabulary[items[at].symbol];
        let counts = symbol.counts;
        row.about("the word");
        row.put("spelling", symbol.class);
        row.count("length", symbol.text.len());
        row.put("kind of word", symbol.cue);
        row.put("follows a space", items[at].spaced);
        row.put("how like a value", items[at].grade);
        row.about("in other programs");
        row.put("how often the word is constant text", counts.uses);
        row.put("in how many it is", counts.programs);
        row.ratio("how often in this letter case", counts.spelled, counts.uses);
        row.put("how common its parts are", counts.parts);
        row.ratio("how often it is a value", counts.as_value, counts.programs);
        row.ratio(
            "how often it tells twins apart",
            counts.as_twin,
            counts.uses,
        );
        row.ratio("how often it comes first", counts.first, counts.uses);
        row.ratio(
            "how often a value follows it",
            counts.before_value,
            counts.uses,
        );
        row.ratio(
            "how often it follows a value",
            counts.after_value,
            counts.uses,
        );
        self.describe_phrases(items, at, row);
        self.describe_neighbours(items, at, row);
        self.describe_side("the text before", items[..at].iter().rev(), row);
        self.describe_side("the text after", items[at + 1..].iter(), row);
        self.describe_colon(&items[at.saturating_sub(REACH)..at], row);
        self.places
            .describe(items, at, position.number, self.vocabulary, row);
        row.about("the log");
        row.count("messages", self.messages.len());
        row.put("how common its words are", self.familiarity);
    }

    fn describe_phrases(&self, items: &[Item], at: usize, row: &mut Features) {
        let symbol = |at: usize| &self.vocabulary[Item::at(items, at).symbol];
        let (own, left, right) = (symbol(at), symbol(at.wrapping_sub(1)), symbol(at + 1));
        let phrases = self.vocabulary.phrases;
        // A run is counted only if its parts are, which spares most look-ups.
        let pair = |a: &Symbol<'_>, b: &Symbol<'_>| match a.counts.uses.min(b.counts.uses) {
            0 => 0,
            _ => phrases.run([a.end_key, b.key]),
        };
        let triple = |least: u8, keys| {
            if least == 0 {
                0
            } else {
                phrases.run::<3>(keys)
            }
        };
        let (with_left, with_right) = (pair(left, own), pair(own, right));
        let far_left = symbol(at.wrapping_sub(2)).end_key;
        row.put("how often it follows the item before", with_left);
        row.put("how often it precedes the item after", with_right);
        row.ratio(
            "how often it and not a value follows",
            with_left,
            left.counts.before_value,
        );
        row.ratio(
            "how often it and not a value precedes",
            with_right,
            right.counts.after_value,
        );
        let between = triple(
            with_left.min(with_right),
            [left.end_key, own.key, right.key],
        );
        row.put("how often it stands between its neighbours", between);
        let after_two = triple(with_left, [far_left, left.end_key, own.key]);
        row.put("how often it follows the two items before", after_two);
        describe_hole(items, at.wrapping_sub(1), at + 1, self.vocabulary, row);
    }

    fn describe_neighbours(&self, items: &[Item], at: usize, row: &mut Features) {
        for (topic, at) in [
            ("the item before", at.wrapping_sub(1)),
            ("the item after", at + 1),
            ("the second item before", at.wrapping_sub(2)),
            ("the second item after", at + 2),
        ] {
            let item = Item::at(items, at);
            let symbol = &self.vocabulary[item.symbol];
            row.about(topic);
            row.put("what it is", class(item, symbol));
            row.put("follows a space", item.spaced);
            row.put("kind of word", symbol.cue);
            row.put("how common", symbol.counts.programs);
            row.put("how like a value", item.grade);
        }
    }

    /// Describes one side of an item, from the nearest item on.
    fn describe_side<'i>(
        &self,
        topic: &'static str,
        side: impl ExactSizeIterator<Item = &'i Item>,
        row: &mut Features,
    ) {
        row.about(topic);
        row.count("items", side.len());
        let (mut words, mut programs, mut grades, mut constants) = (0, 0, 0, 0);
        let (mut in_clause, mut clause_words, mut clause_end) = (true, 0, 0);
        for item in side.take(REACH) {
            let symbol = &self.vocabulary[item.symbol];
            if symbol.is_word() {
                words += 1;
                programs += usize::from(symbol.counts.programs);
                grades += usize::from(item.grade);
                constants += usize::from(item.grade != UNGRADED && item.grade < EVEN);
                clause_words += usize::from(in_clause);
            } else if in_clause {
                (in_clause, clause_end) = (false, class(item, symbol));
            }
        }
        row.count("words", words);
        row.mean("how common they are", programs, words);
        row.mean("how like values they are", grades, words);
        row.count("words like constant text", constants);
        row.count("words in a row", clause_words);
        row.put("what ends the row", clause_end);
    }

    /// Describes the last colon in `before`, after which a cause or other free text may run on.
    fn describe_colon(&self, before: &[Item], row: &mut Features) {
        let symbol = |at: usize| &self.vocabulary[Item::at(before, at).symbol];
        let colon = (0..before.len()).rfind(|&at| symbol(at).is_sign(b":"));
        let at = colon.unwrap_or(before.len() + 1);
        let run = [symbol(at.wrapping_sub(1)).end_key, symbol(at).key];
        let phrases = self.vocabulary.phrases;
        let [with_hole, alone] = colon.map_or([0; 2], |_| {
            [phrases.run([run[0], run[1], HOLE]), phrases.run(run)]
        });
        row.about("the colon before");
        row.count("distance", colon.map_or(0, |at| before.len() - at));
        row.put(
            "follows a failure",
            colon.is_some_and(|colon| (0..colon).any(|at| symbol(at).is_failure)),
        );
        row.count("items before it", colon.unwrap_or(0));
        row.ratio("how often a value follows", with_hole, alone);
        row.put(
            "how like a value the next word is",
            Item::at(before, at + 1).grade,
        );
    }
}

/// Describes how often other programs have a value between the items at `left` and `right`.
pub(super) fn describe_hole(
    items: &[Item],
    left: usize,
    right: usize,
    vocabulary: &Vocabulary<'_>,
    row: &mut Features,
) {
    let symbol = |at: usize| &vocabulary[Item::at(items, at).symbol];
    let (near_left, near_right, phrases) = (symbol(left), symbol(right), vocabulary.phrases);
    let far_left = if near_left.sort == Sort::Edge {
        near_left
    } else {
        symbol(left.wrapping_sub(1))
    };
    let (l2, l1, r1, r2) = (
        far_left.end_key,
        near_left.end_key,
        near_right.key,
        symbol(right + 1).key,
    );
    let (before, after) = (near_left.counts, near_right.counts);
    row.ratio(
        "how often a value follows the item before",
        before.before_value,
        before.uses,
    );
    row.ratio(
        "how often a last value does",
        before.before_last_value,
        before.uses,
    );
    row.ratio(
        "how often a value precedes the item after",
        after.after_value,
        after.uses,
    );
    let is_known = before.before_value > 0 && after.after_value > 0;
    let between = if is_known {
        phrases.run([l1, HOLE, r1])
    } else {
        0
    };
    row.put("how often a value stands between both", between);
    for (name, uses, pair, with_hole) in [
        (
            "how often a value follows the two items before",
            before.uses,
            [l2, l1],
            [l2, l1, HOLE],
        ),
        (
            "how often a value precedes the two items after",
            after.uses,
            [r1, r2],
            [HOLE, r1, r2],
        ),
    ] {
        let pair = if uses > 0 { phrases.run(pair) } else { 0 };
        row.ratio(
            name,
            if pair > 0 { phrases.run(with_hole) } else { 0 },
            pair,
        );
    }
}

fn items_of(frames: &[Frame]) -> Vec<&[Item]> {
    frames.iter().map(|frame| &frame.items[..]).collect()
}

/// Grades the words of `frames`. The second round knows what the first said of all other words,
/// so a value that is clear in one statement counts as one in the others.
pub(super) fn grade_words(
    frames: &mut [Frame],
    messages: &[Message<'_>],
    vocabulary: &Vocabulary<'_>,
    judge: &dyn Judge,
) -> Places {
    let mut places = Places::of(&items_of(frames), vocabulary);
    let item = |position: &Position| frames[position.message].items[position.at];
    let mut words: Vec<Position> = positions(&items_of(frames))
        .filter(|position| vocabulary[item(position).symbol].is_word())
        .collect();
    let familiarity = familiarity(frames, vocabulary);
    for question in [Question::Word, Question::WordAgain] {
        let items = items_of(frames);
        if question == Question::WordAgain {
            places.set_grades(&items);
            words.retain(|word| !items[word.message][word.at].is_plain());
        }
        let surroundings = Surroundings {
            messages: &items,
            places: &places,
            vocabulary,
            familiarity,
        };
        let odds = judge.odds(&Candidates {
            question,
            count: words.len(),
            describe: &|word, row| surroundings.describe(words[word], row),
            subject: &|word| {
                let frame = &frames[words[word].message];
                let before = &frame.items[..words[word].at];
                let place = before.iter().filter(|item| !item.is_value()).count();
                let start = usize::from(frame.members[0].anchors[place]);
                Subject::Atoms(vec![
                    messages[frame.members[0].message].in_entry(start..start + 1),
                ])
            },
        });
        for (word, odds) in words.iter().zip(odds) {
            let item = &mut frames[word.message].items[word.at];
            (item.grade, item.alternatives) = (grade(odds), places.alternatives(word.number));
        }
    }
    frames
        .iter_mut()
        .for_each(|frame| mark_sql(&mut frame.items, vocabulary));
    places
}

/// Marks the keywords of SQL that begins the message or follows a colon.
fn mark_sql(items: &mut [Item], vocabulary: &Vocabulary<'_>) {
    let symbol = |at: usize| &vocabulary[items[at].symbol];
    let starts = (0..items.len())
        .filter(|&at| symbol(at).is_word() && (at == 0 || symbol(at - 1).is_sign(b":")));
    let found = starts.take(REACH).find_map(|start| {
        let words = (start..items.len()).filter(|&at| symbol(at).is_word());
        let keywords = sql::keywords(words.clone().map(|at| symbol(at).text))?;
        let words: Vec<usize> = words.collect();
        Some(Vec::from_iter(
            keywords.into_iter().map(|keyword| words[keyword]),
        ))
    });
    found
        .into_iter()
        .flatten()
        .for_each(|at| items[at].grade = KEYWORD);
}
