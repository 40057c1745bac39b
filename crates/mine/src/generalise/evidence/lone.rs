//! Evidence that needs no second frame: a word's spelling, its cue, or what it was elsewhere.

use std::ops::Range;

use tellset_text::grammar::cues;
use tellset_text::lex::form::{Atom, Tag};

use super::Court;
use crate::generalise::frames::Frame;
use crate::generalise::words::{Word, is_address};

impl Court<'_, '_> {
    /// Whether the frame's first word is a file, as in `main.c:12:5: `.
    fn starts_with_position(&self, frame: &Frame) -> bool {
        let member = &frame.members[0];
        let is_position = |atoms: &[Atom<'_>]| {
            atoms
                .chunks_exact(2)
                .take(2)
                .filter(|pair| {
                    pair[0].is_punct(b":") && pair[1].tag == Tag::Value && !pair[1].spaced
                })
                .count()
                == 2
        };
        member.anchors[0] == 0
            && self.vocabulary[frame.words[0] as usize]
                .text
                .contains(&b'.')
            && is_position(member.gap(1, self.messages))
    }
    /// The words of `frame` that are values although no other frame says so.
    pub fn lone_values(&self, frame: &Frame) -> Vec<Range<usize>> {
        let words: Vec<&Word<'_>> = self
            .spell(&frame.words)
            .filter(|word| !word.is_key)
            .collect();
        let is_value = |&at: &usize| {
            let (word, left, right) = (words[at], frame.gaps[at], frame.gaps[at + 1]);
            let follows = |back: usize, flags| {
                at.checked_sub(back)
                    .is_some_and(|before| words[before].cues.any(flags))
            };
            let ends_phrase = right.first_sign != 0
                || words
                    .get(at + 1)
                    .is_none_or(|next| next.cues.any(cues::FUNCTION));
            let is_named = left.is_blank()
                && (follows(1, cues::NAMING) && self.known.was_after(&frame.words, at)
                    || follows(1, cues::PERSON) && follows(2, cues::FUNCTION) && ends_phrase
                    || right.is_blank() && self.known.was_between(&frame.words, at));
            let is_labelled = left.is_tight
                && left.look() == (false, b':', b':')
                && right.first_sign != b':'
                && self.known.follows_label(&frame.words, at);
            let is_part = self.known.is_fragment(frame.words[at])
                && (left.ends_with_text() || right.starts_with_text());
            let may_go = words.len() > 2 && !word.is_prose() && !b"=(".contains(&right.first_sign);
            words.len() > 1 && (is_part || at == 0 && self.starts_with_position(frame))
                || may_go && (is_named || is_labelled || is_address(word.text))
        };
        let values: Vec<_> = (0..words.len())
            .filter(is_value)
            .map(|at| at..at + 1)
            .collect();
        if values.len() == words.len() {
            Vec::new()
        } else {
            values
        }
    }
}
