//! Templates and forms as lines of text with typed holes, as in `took <ms:integer> ms`.
//!
//! How a line is cut into items is a part of the format, and owes nothing to the lexer.

use std::borrow::Cow;

use bstr::ByteSlice;
use tellset_mine::template::Spacing;
use tellset_text::grammar::Kind;
use tellset_text::lex::form::Tag;
use tellset_text::lex::tag_of_word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ItemRole {
    Constant(Tag),
    /// Its text is a name.
    Hole(Tag, Kind),
    /// A value that never varied.
    Fixed,
    /// What a hole has before or after its field's value.
    Prefix,
    Suffix,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Item<'a> {
    pub spacing: Spacing,
    pub text: Cow<'a, [u8]>,
    pub role: ItemRole,
}

/// Whether a word tells a level or an outcome is for the reader's word lists to say. `signal` and
/// `plain` are for the few words whose place has decided that.
const WORD: &str = "word";
const ROLES: [(&str, ItemRole); 10] = [
    ("plain", ItemRole::Constant(Tag::Word)),
    ("signal", ItemRole::Constant(Tag::Signal)),
    ("sign", ItemRole::Constant(Tag::Punct)),
    ("open", ItemRole::Constant(Tag::Open)),
    ("close", ItemRole::Constant(Tag::Close)),
    ("key", ItemRole::Constant(Tag::Key)),
    ("header", ItemRole::Constant(Tag::HeaderKey)),
    ("fixed", ItemRole::Fixed),
    ("prefix", ItemRole::Prefix),
    ("suffix", ItemRole::Suffix),
];
/// What follows a hole's type.
const WIDTHS: [(&str, Tag); 5] = [
    ("", Tag::Value),
    ("/stamp", Tag::Time),
    ("/any", Tag::Span),
    ("/word", Tag::FoldedWord),
    ("/group", Tag::FoldedSpan),
];
const OPTIONAL_SPACE: &[u8] = b"< >";

fn is_letter(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_' || *byte > 127
}

/// Between letters, these belong to the word.
fn is_joiner(byte: &u8) -> bool {
    matches!(byte, b'.' | b'-' | b'\'')
}

fn word_len(text: &[u8]) -> usize {
    let goes_on = |at: &usize| {
        is_letter(&text[*at])
            || *at > 0 && is_joiner(&text[*at]) && text.get(at + 1).is_some_and(is_letter)
    };
    (0..text.len()).take_while(goes_on).count()
}

/// The first bytes of the groups that are open.
#[derive(Default)]
struct OpenGroups(Vec<u8>);

impl OpenGroups {
    /// The tag of a `sign` that stands bare.
    fn tag(&self, sign: u8) -> Tag {
        match sign {
            b'"' | b'\'' | b'`' if self.0.last() == Some(&sign) => Tag::Close,
            b'(' | b'[' | b'{' | b'"' | b'\'' | b'`' => Tag::Open,
            b')' | b']' | b'}' => Tag::Close,
            _ => Tag::Punct,
        }
    }

    fn pass(&mut self, item: &Item<'_>) {
        match item.role {
            ItemRole::Constant(Tag::Open) => self.0.extend(item.text.first()),
            ItemRole::Constant(Tag::Close) => _ = self.0.pop(),
            _ => {}
        }
    }
}

pub(super) fn write(items: &[Item<'_>]) -> Vec<u8> {
    let (mut line, mut groups) = (Vec::with_capacity(8 * items.len()), OpenGroups::default());
    for (at, item) in items.iter().enumerate() {
        match item.spacing {
            Spacing::Never => {}
            Spacing::Sometimes => line.extend_from_slice(OPTIONAL_SPACE),
            Spacing::Always => line.push(b' '),
        }
        let (text, follows_word) = (&*item.text, line.last().is_some_and(is_letter));
        let touches_next = || {
            items.get(at + 1).is_some_and(|next| {
                next.spacing == Spacing::Never
                    && next.text.first().is_some_and(is_letter)
                    && matches!(next.role, ItemRole::Constant(tag) if tag.is_word())
            })
        };
        let is_word = matches!(item.role, ItemRole::Constant(tag) if tag.is_word() && tag == tag_of_word(text));
        let is_bare = match (item.role, text) {
            _ if is_word => !follows_word && !text.is_empty() && word_len(text) == text.len(),
            (ItemRole::Constant(tag), [sign]) => {
                sign.is_ascii_punctuation()
                    && !b"<_".contains(sign)
                    && tag == groups.tag(*sign)
                    && !(follows_word && is_joiner(sign) && touches_next())
            }
            _ => false,
        };
        if is_bare {
            line.extend_from_slice(text);
        } else {
            write_in_brackets(item, is_word, &mut line);
        }
        groups.pass(item);
    }
    line
}

fn write_in_brackets(item: &Item<'_>, is_word: bool, line: &mut Vec<u8>) {
    line.push(b'<');
    for &byte in &*item.text {
        line.extend(matches!(byte, b'>' | b'\\').then_some(b'\\'));
        line.push(byte);
    }
    line.push(b':');
    let role = match item.role {
        _ if is_word => Some(WORD),
        ItemRole::Hole(tag, kind) => {
            line.extend_from_slice(kind.name().as_bytes());
            WIDTHS
                .iter()
                .find(|width| width.1 == tag)
                .map(|width| width.0)
        }
        role => ROLES
            .iter()
            .find(|known| known.1 == role)
            .map(|known| known.0),
    };
    line.extend_from_slice(role.unwrap_or_default().as_bytes());
    line.push(b'>');
}

/// The items of `line`, unless it is malformed.
pub(super) fn read(mut line: &[u8]) -> Option<Vec<Item<'_>>> {
    let (mut items, mut groups) = (Vec::with_capacity(line.len() / 4), OpenGroups::default());
    while !line.is_empty() {
        let spacing;
        (spacing, line) = match (line.strip_prefix(b" "), line.strip_prefix(OPTIONAL_SPACE)) {
            (Some(rest), _) => (Spacing::Always, rest),
            (_, Some(rest)) => (Spacing::Sometimes, rest),
            _ => (Spacing::Never, line),
        };
        let (text, role, length) = match (*line.first()?, word_len(line)) {
            (b'<', _) => read_in_brackets(line)?,
            (sign, 0) => (line[..1].into(), ItemRole::Constant(groups.tag(sign)), 1),
            (_, length) => (
                line[..length].into(),
                ItemRole::Constant(tag_of_word(&line[..length])),
                length,
            ),
        };
        line = &line[length..];
        let item = Item {
            spacing,
            text,
            role,
        };
        groups.pass(&item);
        items.push(item);
    }
    Some(items)
}

fn read_in_brackets(line: &[u8]) -> Option<(Cow<'_, [u8]>, ItemRole, usize)> {
    let (mut inner, mut rest) = (Vec::new(), line[1..].iter());
    loop {
        match rest.next()? {
            b'>' => break,
            b'\\' => inner.push(*rest.next()?),
            &byte => inner.push(byte),
        }
    }
    let (text, name) = inner.rsplit_once_str(":")?;
    let (kind, width) = name.split_at(name.find_byte(b'/').unwrap_or(name.len()));
    let role = if let Some(kind) = Kind::ALL
        .into_iter()
        .find(|known| known.name().as_bytes() == kind)
    {
        ItemRole::Hole(
            WIDTHS.iter().find(|known| known.0.as_bytes() == width)?.1,
            kind,
        )
    } else if name == WORD.as_bytes() {
        ItemRole::Constant(tag_of_word(text))
    } else {
        ROLES.iter().find(|known| known.0.as_bytes() == name)?.1
    };
    inner.truncate(text.len());
    Some((inner.into(), role, line.len() - rest.len()))
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_line_reads_as_it_is_written() {
        let items = read(b"can't open (<file:path>): a.b <I:signal>").unwrap();
        let texts = Vec::from_iter(items.iter().map(|item| item.text.to_str_lossy()));
        assert_eq!(texts, ["can't", "open", "(", "file", ")", ":", "a.b", "I"]);
        assert_eq!(items[3].role, ItemRole::Hole(Tag::Value, Kind::Path));
    }

    #[test]
    fn any_items_come_back_from_their_line() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let holes = WIDTHS.map(|width| ItemRole::Hole(width.1, Kind::Float));
        let roles = [
            &ROLES.map(|role| role.1)[..],
            &[0, 0, 0, 2, 2, 2, 3, 4].map(|at| ROLES[at].1),
            &holes,
        ]
        .concat();
        for _ in 0..20_000 {
            let item = |_| Item {
                spacing: *[
                    Spacing::Never,
                    Spacing::Never,
                    Spacing::Sometimes,
                    Spacing::Always,
                ]
                .choose(&mut random)
                .unwrap(),
                text: (0..*[0, 1, 1, 1, 2, 3].choose(&mut random).unwrap())
                    .map(|_| b"aaaZ_.-'\"(<>\\: /\xff"[random.random_range(0..17)])
                    .collect(),
                role: *roles.choose(&mut random).unwrap(),
            };
            let items = Vec::from_iter((0..6).map(item));
            let line = write(&items);
            assert_eq!(read(&line), Some(items), "{}", line.as_bstr());
        }
    }
}
