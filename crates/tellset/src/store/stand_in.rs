//! A line that a saved template or form could have come from, for today's lexer to read.

use std::ops::Range;

use tellset_mine::template::Spacing;
use tellset_text::grammar::Kind;
use tellset_text::grammar::secrets::{self, MASK, overlap};
use tellset_text::grammar::time::Notation;
use tellset_text::lex::form::Tag;

use super::notation::{Item, ItemRole};

pub(super) struct StandIn {
    pub line: Vec<u8>,
    /// Where the line has each item.
    pub places: Vec<Range<usize>>,
    secrets: Vec<Range<usize>>,
}

fn example(tag: Tag, kind: Kind, label: &[u8]) -> &'static str {
    match kind {
        _ if tag == Tag::Time => Notation::with_label(label).example(),
        Kind::Time => Notation::Iso.example(),
        Kind::Empty => "null",
        Kind::Integer => "123",
        Kind::Float => "123.5",
        Kind::Duration => "12ms",
        Kind::Size => "12KB",
        Kind::Ip => "10.1.2.3",
        Kind::Uuid => "0a1b2c3d-0a1b-4a1b-8a1b-0a1b2c3d4e5f",
        Kind::Path => "/a/b",
        Kind::Text => "x1234y",
    }
}

pub(super) fn is_key(item: &Item<'_>) -> bool {
    matches!(item.role, ItemRole::Constant(Tag::Key | Tag::HeaderKey))
}

impl StandIn {
    /// A key stands as `key=`, and each hole has a value of its type.
    pub fn of(items: &[Item<'_>]) -> Self {
        let (mut line, mut places) = (Vec::new(), Vec::with_capacity(items.len()));
        for (at, item) in items.iter().enumerate() {
            let follows = |back: usize| at >= back && is_key(&items[at - back]);
            let is_apart = item.spacing != Spacing::Never
                || is_key(item)
                || follows(2) && item.role != ItemRole::Suffix;
            line.extend((is_apart && at > 0 && !follows(1)).then_some(b' '));
            let start = line.len();
            line.extend_from_slice(match item.role {
                ItemRole::Hole(tag, kind) => example(tag, kind, &item.text).as_bytes(),
                _ => &item.text,
            });
            places.push(start..line.len());
            line.extend(is_key(item).then_some(b'='));
        }
        Self {
            secrets: secrets::find(&line),
            line,
            places,
        }
    }

    /// Whether the item with this number is a secret, or a part of one.
    pub fn is_secret(&self, item: usize) -> bool {
        self.secrets
            .iter()
            .any(|secret| overlap(secret, &self.places[item]))
    }
}

/// `items` with a hole for each secret that they spell out, or nothing if they have none.
pub(super) fn without_secrets<'a>(items: &[Item<'a>]) -> Option<Vec<Item<'a>>> {
    let stand_in = StandIn::of(items);
    let is_text = |at: usize| {
        stand_in.is_secret(at)
            && !matches!(items[at].role, ItemRole::Constant(Tag::Open | Tag::Close))
    };
    let is_value = |at: usize| is_text(at) && !is_key(&items[at]);
    let is_affix = |at: usize| matches!(items[at].role, ItemRole::Prefix | ItemRole::Suffix);
    let (mut kept, mut at, mut holes) = (Vec::new(), 0, 0);
    while at < items.len() {
        let run = at..at
            + (at..items.len())
                .take_while(|&next| is_value(next) || next > at && is_affix(next))
                .count()
                .max(1);
        let (spacing, is_spelled) = (
            items[at].spacing,
            items[run.clone()]
                .iter()
                .any(|item| !matches!(item.role, ItemRole::Hole(..))),
        );
        if is_value(at) && is_spelled {
            let name = (1..).map(|number| {
                if number == 1 {
                    "secret".to_owned()
                } else {
                    format!("secret_{number}")
                }
            });
            let is_free = |name: &String| {
                !items.iter().any(|item| {
                    matches!(item.role, ItemRole::Hole(..)) && *item.text == *name.as_bytes()
                })
            };
            let text = name.filter(is_free).nth(holes)?.into_bytes().into();
            let tag = if run.len() > 1 {
                Tag::Span
            } else {
                Tag::FoldedWord
            };
            kept.push(Item {
                spacing,
                text,
                role: ItemRole::Hole(tag, Kind::Text),
            });
            holes += 1;
        } else if is_text(at) && is_spelled {
            kept.push(Item {
                text: MASK.as_bytes().into(),
                ..items[at]
            });
        } else {
            kept.extend_from_slice(&items[run.clone()]);
        }
        at = run.end;
    }
    (kept != items).then_some(kept)
}
