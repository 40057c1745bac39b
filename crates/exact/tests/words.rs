//! The pattern learners on files, and the fast reader against the plain learner.

use tellset_core::learners::LangeWiehagen;
use tellset_core::run::{PatternReport, PatternSettings, TextPattern, Unit};
use tellset_core::{Learner, Step};
use tellset_exact::words::{self, MindChange};
use tellset_text::input::Source;

fn learn(
    text: impl AsRef<[u8]>,
    settings: &PatternSettings,
) -> tellset_exact::Result<PatternReport> {
    words::learn(&Source::from_bytes(text), settings, None)
}

/// Enough words to get past the megabyte that is read the slow way.
fn many(pattern: &str, unit: Unit, alphabet: &str) -> Vec<String> {
    let pattern = TextPattern::parse(pattern, unit).unwrap();
    let mut bytes = 0;
    let is_short = |word: &String| {
        bytes += word.len();
        bytes < 1_400_000
    };
    pattern
        .words(alphabet, 0.6, 1)
        .unwrap()
        .take_while(is_short)
        .collect()
}

#[test]
fn the_fast_reader_makes_the_plain_learners_mind_changes() {
    for (unit, pattern, alphabet, late) in [
        (
            Unit::Characters,
            "a b x0 c d e f g h i j k l m n o x1 x0",
            "xyz",
            &[
                "abxcdefghijklmnoyz",
                "",
                "abécdefghijklmnoyé",
                "abxcdefghijklmnOyx",
                "abxcdefghijklm\royx",
                "abxcdefghijklmnoé",
                "ab",
                "éé",
            ][..],
        ),
        (
            Unit::Characters,
            "é x0 日 x1 x0 ! ! ! !",
            "aß本",
            &["éa日aß!!!!", "ea日aa!!!!", "", "é日", "a日"],
        ),
        (
            Unit::Characters,
            "0 x0 1 x1 x0",
            "01",
            &["10110", "", "0é1éé", "1", "0"],
        ),
        (
            Unit::Characters,
            "a b c d e f g h i j k l x0",
            "01",
            &["bbcdefghijkl0", "", "b"],
        ),
        (
            Unit::Tokens,
            "get x0 from x1 to x0",
            "a bb é",
            &[
                " get a\tfrom  a to bb ",
                " ",
                "put a from a to a",
                "get é",
                "got é",
            ],
        ),
    ] {
        for ending in ["\n", "\r\n"] {
            let mut lines = many(pattern, unit, alphabet);
            for (index, word) in late.iter().enumerate() {
                let place = lines.len() - 500 * (late.len() - index);
                lines[place] = (*word).into();
            }
            let (mut plain, mut expected, mut examples, mut last_change) =
                (LangeWiehagen::new(), Vec::new(), 0, 0);
            for (line, word) in (1..).zip(&lines) {
                let word: Vec<_> = unit.split(word).collect();
                examples += u64::from(!word.is_empty());
                if !word.is_empty() && plain.learn(&word) == Ok(Step::Changed) {
                    expected.push((line, plain.guess().unwrap().to_string()));
                    last_change = examples;
                }
            }
            let mut changes = Vec::new();
            let mut trace = |change: MindChange| {
                changes.push((change.line, change.guess.pattern));
                Ok(())
            };
            let settings = PatternSettings {
                unit,
                ..PatternSettings::default()
            };
            let report = words::learn(
                &Source::from_bytes(lines.join(ending)),
                &settings,
                Some(&mut trace),
            )
            .unwrap();
            assert_eq!(changes, expected);
            assert_eq!(
                (report.examples, report.last_change),
                (examples, last_change)
            );
        }
    }
}

#[test]
fn a_long_input_is_never_said_to_be_covered_unless_it_is() {
    let mut lines = many("a x0 - x0", Unit::Characters, "xyz");
    let check_all = PatternSettings {
        check_all: true,
        ..PatternSettings::default()
    };
    assert_eq!(
        learn(lines.join("\n"), &check_all)
            .unwrap()
            .coverage
            .covers_all,
        Some(true)
    );
    lines.push("axx-yy".into());
    let sampled = learn(lines.join("\n") + "\n", &PatternSettings::default())
        .unwrap()
        .coverage;
    assert!(sampled.covers_all.is_none() && sampled.unchecked > 0);
    let uncovered = learn(lines.join("\n"), &check_all)
        .unwrap()
        .coverage
        .uncovered
        .unwrap();
    assert_eq!(
        (uncovered.line, uncovered.word.as_str()),
        (lines.len() as u64, "axx-yy")
    );
}

#[test]
fn a_second_pattern_late_in_a_long_input_is_noticed() {
    let lines = [
        many("a x0 - x0", Unit::Characters, "xyz"),
        many("b b x0 - x0", Unit::Characters, "xyz"),
    ];
    let report = learn(lines.concat().join("\n"), &PatternSettings::default()).unwrap();
    assert_eq!(report.coverage.covers_all, Some(false));
}

#[test]
fn a_word_that_a_later_guess_drops_is_reported() {
    let report = learn("000\n11\n", &PatternSettings::default()).unwrap();
    assert_eq!(report.coverage.uncovered.unwrap().line, 1);
}

#[test]
fn line_endings_and_marks_make_no_difference() {
    let utf16: Vec<_> = "\u{feff}a-a\r\nb-b\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for text in [
        &b"a-a\nb-b"[..],
        b"\xef\xbb\xbfa-a\r\n\r\nb-b\r\n",
        b"a-a\rb-b\r",
        &utf16,
    ] {
        let report = learn(text, &PatternSettings::default()).unwrap();
        assert_eq!((report.pattern.as_str(), report.examples), ("x0 - x0", 2));
    }
}

#[test]
fn a_line_of_spaces_teaches_nothing() {
    let report = learn("a-a\n  \nb-b\n", &PatternSettings::default()).unwrap();
    assert_eq!(
        (report.pattern.as_str(), report.coverage.covers_all),
        ("x0 - x0", Some(true))
    );
}

#[test]
fn faults_name_their_line() {
    let message = |text: &[u8]| {
        learn(text, &PatternSettings::default())
            .unwrap_err()
            .to_string()
    };
    assert_eq!(message(b"\n\n"), "text: there are no words to learn from");
    let late = [
        "abcdefghi\n".repeat(150_000).as_bytes(),
        b"abcdefghij\xff\nabc\n",
    ]
    .concat();
    assert_eq!(
        message(&late),
        "text: line 150001: the text is not UTF-8: save it as UTF-8"
    );
    let endless = [&b"a\n"[..], &vec![b'a'; 65 << 20]].concat();
    assert_eq!(
        message(&endless),
        "text: line 2: the line is longer than the limit of 64 MiB"
    );
}
