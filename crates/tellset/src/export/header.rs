//! The expression for a header in a record's text.

use serde_bytes::ByteBuf;

use super::notation::{BRACKETS, Gap, Notation, any_of, class_of};
use super::spelling::{Content, HeaderShape, Slot};
use super::{Groups, values};
use crate::{Field, Kind};

/// Signs that no value holds, unless it is in quotes.
const NEVER_IN_VALUES: &[u8] = b"|;()[]{}<>";
/// A time has at most this many runs of whitespace.
const SPACES_IN_TIME: u16 = 7;

pub(super) fn expression(
    shape: &HeaderShape,
    fields: &[Field],
    notation: Notation,
    groups: &mut Groups<'_>,
) -> String {
    if shape.after.is_empty() {
        return String::new();
    }
    let mut out = String::new();
    let mut slots = shape.slots.iter().enumerate().peekable();
    while let Some((at, slot)) = slots.next() {
        let mut text = separators(&slot.before, notation);
        // In `I0102 15:04:05` the level is the first letter of the time.
        let is_glued = |(_, time): &(usize, &Slot)| {
            slot.content.has_only(Content::WORD)
                && time.content.has(Content::OTHER_TIME)
                && time.before.iter().all(|text| text.is_empty())
        };
        if let Some((_, time)) = slots.next_if(is_glued) {
            let level = groups.header(&slot.name, "[A-Z]");
            let rest = values::times(time.content).join("|");
            text += &groups.header(&time.name, &format!("{level}(?:{rest})"));
        } else {
            let field = fields.iter().find(|field| field.name == slot.name);
            let kind = field.map_or(Kind::Text, |field| field.kind);
            text += &groups.header(&slot.name, &value(shape, at, kind, notation));
        }
        out += &optional(text, slot.is_optional);
    }
    optional(out + &separators(&shape.after, notation), shape.is_optional)
}

fn optional(text: String, is_optional: bool) -> String {
    if is_optional {
        format!("(?:{text})?")
    } else {
        text
    }
}

fn separators<'a>(texts: impl IntoIterator<Item = &'a ByteBuf>, notation: Notation) -> String {
    let mut texts: Vec<_> = texts.into_iter().collect();
    texts.sort_by_key(|text| std::cmp::Reverse(text.len()));
    let spell = |text: &ByteBuf| {
        let words = text.split(|&byte| byte == b' ').map(|word| {
            let parts = word.split(|&byte| byte == HeaderShape::UNNAMED);
            let parts: Vec<_> = parts.map(|part| signs(part, notation)).collect();
            parts.join(&(notation.token_char(r"\s") + "+?"))
        });
        words.collect::<Vec<_>>().join(&notation.gap(Gap::Some))
    };
    any_of(&texts.into_iter().map(spell).collect::<Vec<_>>())
}

/// `text`, with room for colour codes around each sign.
fn signs(text: &[u8], notation: Notation) -> String {
    let gap = notation.gap(Gap::None);
    let is_sign = |byte: &u8| byte.is_ascii_punctuation();
    let pieces = text.chunk_by(|a, b| !is_sign(a) && !is_sign(b));
    let pieces = pieces.map(|piece| notation.literal(piece) + &gap);
    let lead = if text.is_empty() { "" } else { &gap };
    lead.to_owned() + &pieces.collect::<String>()
}

/// The separators that can follow the field at `at`.
fn followers(shape: &HeaderShape, at: usize) -> impl Iterator<Item = &ByteBuf> + Clone {
    let rest = &shape.slots[at + 1..];
    let required = rest.iter().position(|slot| !slot.is_optional);
    let next = rest.iter().take(required.map_or(rest.len(), |at| at + 1));
    let last = shape.after.iter().filter(move |_| required.is_none());
    next.flat_map(|slot| &slot.before).chain(last)
}

fn value(shape: &HeaderShape, at: usize, kind: Kind, notation: Notation) -> String {
    let Slot { name, content, .. } = &shape.slots[at];
    if content.has_only(Content::TIME) {
        return values::times(*content).join("|");
    }
    if kind == Kind::Integer && content.has_only(Content::VALUE) {
        return values::value(kind, false, notation);
    }
    if name.starts_with("level") && content.has_only(Content::WORD) && content.spaces == 0 {
        return "[A-Za-z]+".to_owned();
    }
    let is_opaque = content.has(Content::OPAQUE) || content.paired.has_any(b"\"'`");
    let is_unseen = |sign: &u8| {
        let partner = BRACKETS.iter().find(|pair| pair[1] == *sign);
        sign.is_ascii_punctuation()
            && !is_opaque
            && !content.loose.has_any(&[*sign])
            && !content.paired.has_any(partner.map_or(&[*sign, *sign], |pair| pair))
            && (NEVER_IN_VALUES.contains(sign) || !content.has(Content::VALUE | Content::TIME))
            // Words have these, whether or not this field's have.
            && !b"./-@$'_".contains(sign)
    };
    let followers = followers(shape, at);
    let mut stops: Vec<u8> = followers
        .clone()
        .filter_map(|text| text.first().copied())
        .filter(is_unseen)
        .collect();
    stops.sort_unstable();
    stops.dedup();
    let is_closed = |text: &ByteBuf| {
        text.first()
            .is_some_and(|s| b"|)]}>".contains(s) && stops.contains(s))
    };
    let excluded = class_of(stops.iter().copied());
    let repeat = if content.has(Content::EMPTY) {
        "*?"
    } else {
        "+?"
    };
    if is_opaque
        || content.paired.has_any(b"([{<") && content.spaces > 0
        || followers.clone().all(is_closed)
    {
        return notation.line_char(&excluded) + repeat;
    }
    let word = notation.token_char(&format!(r"\x00- {excluded}")) + repeat;
    match u16::from(content.spaces) + SPACES_IN_TIME * u16::from(content.has(Content::TIME)) {
        0 => word,
        spaces => format!("{word}(?:{}{word}){{0,{spaces}}}?", notation.gap(Gap::Some)),
    }
}
