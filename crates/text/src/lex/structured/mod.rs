//! JSON and logfmt records: a message and a set of keys.

mod members;

use std::ops::Range;

use members::{Quoting, json_object, key_at, logfmt};

use super::rewrite::{MESSAGE_END, Rewrite};
use super::{Label, MOST_ATOMS, Pass, Token, Wildcard, values};
use crate::grammar::characters::skip_space;
use crate::grammar::cues::{self, Cues};
use crate::grammar::{Kind, Level, time};
use crate::lex::form::{LONGEST_ATOM, Tag};
use crate::scan::Span;

pub(super) use members::{Member, nested_end, string_end};

/// How many collectors may have wrapped a record.
const MOST_WRAPPERS: usize = 3;

/// What kind of structured line this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Structure {
    /// A program wrote it.
    Record,
    /// A collector wrapped a line of plain text.
    Wrapper,
}

impl Pass<'_> {
    /// Lexes `range` as a whole record of any kind.
    pub(super) fn record(&mut self, range: Range<usize>, nesting: usize) {
        let shape = &self.line.shape[..range.end];
        let start = self.runtime_prefix(range.clone()).unwrap_or(range.start);
        self.lexer.text = (start..range.end).into();
        if !self.structured(skip_space(shape, start)..range.end, nesting) {
            self.text(start..range.end, nesting);
        }
    }

    /// Takes the `time stdout F ` that container runtimes put before a line, and returns its end.
    fn runtime_prefix(&mut self, range: Range<usize>) -> Option<usize> {
        let shape = &self.line.shape[..range.end];
        let time = shape[range.start..]
            .starts_with(b"0-0-0T")
            .then(|| time::end_in_shape(shape, range.start))??;
        let stream = time + 1..time + 7;
        let flag = shape.get(stream.end..stream.end + 2)?;
        if !cues::is(&shape[stream.clone()], cues::STREAM) || !matches!(flag, b" F" | b" P") {
            return None;
        }
        self.header_field(
            Label::Fixed(b"time"),
            Token::value(range.start..time, Some(Kind::Time)),
        );
        self.header_field(
            Label::Fixed(b"stream"),
            Token::value(stream.clone(), Some(Kind::Text)),
        );
        self.structure = Some(Structure::Wrapper);
        Some(range.end.min(stream.end + 3))
    }

    /// Lexes `range` if all of it is a JSON object or logfmt, and says whether it was.
    pub(super) fn structured(&mut self, range: Range<usize>, nesting: usize) -> bool {
        let shape = &self.line.shape[..range.end];
        // Most lines are plain text, and have no `=` to make them logfmt.
        if shape.get(range.start) != Some(&b'{') && memchr::memchr(b'=', shape).is_none() {
            return false;
        }
        let mut members = std::mem::take(&mut self.lexer.members);
        members.clear();
        let end = match shape.get(range.start) {
            _ if nesting > MOST_WRAPPERS => None,
            Some(b'{') => json_object(shape, range.start, &mut members),
            _ => logfmt(shape, range.start, &mut members),
        };
        let is_whole = end.is_some_and(|end| skip_space(shape, end) == shape.len());
        let is_record = is_whole
            && (1..MOST_ATOMS / 2).contains(&members.len())
            && self.members(&mut members, nesting);
        self.is_near_structure |= !is_record
            && (shape.get(range.start) == Some(&b'{') || key_at(shape, range.start).is_some());
        self.lexer.members = members;
        is_record
    }

    fn members(&mut self, members: &mut Vec<Member>, nesting: usize) -> bool {
        let shape = self.line.shape;
        let own_message = self.message_among(members);
        let message = own_message.or_else(|| self.lift_nested_message(members));
        let key_is = |member: &Member, flags| cues::is(&shape[member.key.clone()], flags);
        // After plain text, an object is a value of that text unless it is clearly a record.
        if !self.lexer.body.is_empty()
            && (message.is_none()
                || !members
                    .iter()
                    .any(|m| key_is(m, cues::TIME_KEY | cues::LEVEL_KEY)))
        {
            return false;
        }
        let message = message.map(|index| members.remove(index));
        let has_level = members.iter().any(|member| key_is(member, cues::LEVEL_KEY));
        let is_wrapper =
            message
                .as_ref()
                .is_some_and(|message| match &shape[message.key.clone()] {
                    b"log" => !has_level,
                    key => cues::WRAPPER_KEYS.contains(&key),
                });
        self.structure = Some(if is_wrapper {
            Structure::Wrapper
        } else {
            Structure::Record
        });

        // Keys with digits sort by their shape first, so that guards settle only ties.
        members.sort_unstable_by(|a, b| {
            let text = |member: &Member| self.line.slice(member.key.clone().into());
            shape[a.key.clone()]
                .cmp(&shape[b.key.clone()])
                .then_with(|| text(a).cmp(text(b)))
                .then(a.key.start.cmp(&b.key.start))
        });
        let mut taken = 0;
        for member in members.iter() {
            // Without a message of its own, a record looks for one in its objects.
            let wildcard = match member.quoting {
                Quoting::Escaped => Some(Wildcard::String),
                Quoting::Bare if own_message.is_some() && nesting == 0 => Some(Wildcard::Nested),
                _ => None,
            };
            self.member(member, wildcard, is_wrapper, &mut taken);
        }
        let Some(message) = message else {
            return true;
        };
        match message.quoting {
            Quoting::Escaped if shape[message.value.clone()].contains(&b'\\') => {
                self.rewrite = Some(Rewrite::Unescape(message.value.into()));
                return true;
            }
            Quoting::Decoded { rest_end } if rest_end > message.value.end + MESSAGE_END.len() => {
                let rest = Token::value(
                    message.value.end + MESSAGE_END.len()..rest_end,
                    Some(Kind::Text),
                );
                self.header_field(
                    Label::Fixed(b"trace"),
                    Token {
                        escaped: true,
                        ..rest
                    },
                );
            }
            _ => {}
        }
        if is_wrapper || shape[message.value.clone()].starts_with(b"{") {
            self.record(message.value, nesting + 1);
        } else {
            self.text(message.value, MOST_WRAPPERS + 1);
        }
        true
    }

    fn message_among(&self, members: &[Member]) -> Option<usize> {
        let rank = |member: &Member| {
            let key = &self.line.shape[member.key.clone()];
            let is_text = member.quoting != Quoting::Bare
                || !matches!(self.line.shape.get(member.value.start), Some(b'{' | b'['));
            match self.message_key {
                Some(wanted) => (is_text && shape_names(key, wanted)).then_some(0),
                None if is_text && cues::is(key, cues::MESSAGE_KEY) => cues::MESSAGE_KEYS
                    .split(' ')
                    .position(|name| key.eq_ignore_ascii_case(name.as_bytes())),
                None => None,
            }
        };
        members
            .iter()
            .enumerate()
            .filter_map(|(index, member)| Some((rank(member)?, index)))
            .min()
            .map(|best| best.1)
    }

    /// Replaces the first object that holds a message, as in `{"fields": {"message": …}}`, by its members.
    fn lift_nested_message(&self, members: &mut Vec<Member>) -> Option<usize> {
        let mut inner = Vec::new();
        for index in 0..members.len() {
            inner.clear();
            let value = members[index].value.clone();
            if members[index].quoting == Quoting::Bare
                && json_object(&self.line.shape[..value.end], value.start, &mut inner).is_some()
                && inner.len() < MOST_ATOMS / 2
                && let Some(message) = self.message_among(&inner)
            {
                members.splice(index..=index, inner);
                return Some(index + message);
            }
        }
        None
    }

    /// Files a member under the header or the keys. `taken` holds the header's roles so far.
    fn member(
        &mut self,
        member: &Member,
        wildcard: Option<Wildcard>,
        is_wrapper: bool,
        taken: &mut u32,
    ) {
        let shape = self.line.shape;
        let (key, text) = (&shape[member.key.clone()], &shape[member.value.clone()]);
        let found = Cues::of(key);
        let mut claim = |role: u32| {
            found.any(role & !*taken) && {
                *taken |= role;
                true
            }
        };
        let mut value = Token::value(member.value.clone(), values::kind_of(text));
        value.escaped = member.quoting == Quoting::Escaped;
        let is_special = found.any(cues::LEVEL_KEY | cues::TIME_KEY | cues::MESSAGE_KEY);
        value.wildcard = wildcard.filter(|_| !is_special);
        let span = Span::from(member.key.clone());
        let is_plain = key.len() <= LONGEST_ATOM && !key.iter().any(u8::is_ascii_digit);
        let label = if is_plain {
            Label::Shape
        } else {
            Label::Text(span)
        };

        let is_level = text.len() > 1 && Level::of(text).is_some()
            || matches!(text, [b'A'..=b'Z'])
            || text == b"0" && key.len() > 1 && (is_wrapper || key != b"priority");
        if is_level && claim(cues::LEVEL_KEY) {
            let label = if text.contains(&b'0') {
                Label::Text(value.span)
            } else {
                Label::Shape
            };
            self.header_field(
                Label::Fixed(b"level"),
                Token {
                    label,
                    ..Token::new(Tag::Signal, value.span)
                },
            );
        } else if let Some(time) = found
            .any(cues::TIME_KEY)
            .then(|| time_within(shape, value))
            .flatten()
            && claim(cues::TIME_KEY)
        {
            self.header_field(Label::Fixed(b"time"), time);
        } else if claim(cues::COMPONENT_KEY) {
            self.header_field(Label::Fixed(b"component"), value);
        } else if is_wrapper {
            self.lexer.tokens.extend([
                Token {
                    label,
                    ..Token::new(Tag::HeaderKey, span)
                },
                value,
            ]);
        } else {
            self.lexer.keys.extend([
                Token {
                    label,
                    spaced: true,
                    ..Token::new(Tag::Key, span)
                },
                value,
            ]);
        }
    }

    fn header_field(&mut self, label: Label, value: Token) {
        self.lexer.tokens.extend([
            Token {
                label,
                ..Token::new(Tag::HeaderKey, value.span)
            },
            value,
        ]);
    }
}

/// Whether the key with this shape is `wanted`, or the last part of the path `wanted`.
fn shape_names(key: &[u8], wanted: &[u8]) -> bool {
    let same = |name: &[u8]| key == name || key == b"1" && name.iter().any(u8::is_ascii_digit);
    same(wanted) || wanted.rsplit(|&byte| byte == b'.').next().is_some_and(same)
}

/// `value` if it is a time or a number, or the time in an object such as `{"$date": "…"}`.
fn time_within(shape: &[u8], value: Token) -> Option<Token> {
    if value.shape(shape).starts_with(b"{") {
        let mut inner = Vec::new();
        json_object(
            &shape[..value.span.end as usize],
            value.span.start as usize,
            &mut inner,
        )?;
        let [only] = &inner[..] else { return None };
        return Some(Token::value(
            only.value.clone(),
            values::kind_of(&shape[only.value.clone()]),
        ));
    }
    value
        .shape(shape)
        .iter()
        .any(u8::is_ascii_digit)
        .then_some(value)
}
