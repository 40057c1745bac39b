//! Finds passwords, tokens, card numbers and e-mail addresses in text. `docs/secrets.md` lists what
//! is recognised and what cannot be.
//!
//! The lexer makes each secret one value, and whatever stores or prints text asks here first.

mod addresses;
mod cards;
mod keys;
mod labelled;
#[cfg(test)]
mod tests;
mod tokens;

use std::borrow::Cow;
use std::ops::Range;

use super::colours::without_colours;
pub(crate) use addresses::is_email;
pub(crate) use keys::is_key;

/// What stands for a secret in output.
pub const MASK: &str = "***";

/// Whether output shows secrets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Secrets {
    /// Each secret is printed as `***`.
    #[default]
    Masked,
    /// Text is printed as it was written.
    Revealed,
}

impl Secrets {
    /// `text` as it is to be shown. A line with a secret also loses its colours, which could hide it.
    pub fn shown(self, text: &[u8]) -> Cow<'_, [u8]> {
        if self == Self::Revealed {
            return text.into();
        }
        let plain = without_colours(text);
        match &find(&plain)[..] {
            [] => text.into(),
            secrets => masked(&plain, 0..plain.len(), secrets).into(),
        }
    }
}

/// The `range` of `text`, with a mask for each of its `secrets` that reaches into that range.
pub fn masked(text: &[u8], range: Range<usize>, secrets: &[Range<usize>]) -> Vec<u8> {
    let (mut shown, mut done) = (Vec::new(), range.start);
    for secret in secrets.iter().filter(|secret| overlap(secret, &range)) {
        shown.extend_from_slice(&text[done..secret.start.max(done)]);
        shown.extend_from_slice(MASK.as_bytes());
        done = secret.end.min(range.end);
    }
    shown.extend_from_slice(&text[done..range.end]);
    shown
}

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

/// Where `text` has secrets, in order and apart.
pub fn find(text: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    cards::find(text, &mut found);
    find_all_but_cards(text, &mut found);
    found
}

/// Adds to `found` the secrets that can have words in them. Returns whether `text` has a key such
/// as `token`, whatever follows it.
pub(crate) fn find_all_but_cards(text: &[u8], found: &mut Vec<Range<usize>>) -> bool {
    addresses::find(text, found);
    tokens::find_lines_of_keys(text, found);
    // Few places begin as a stem or a prefix does, and one look-up a byte passes over the others.
    let (mut trigram, mut done, mut has_key) = (0, 0, false);
    for (last, &byte) in text.iter().enumerate() {
        trigram = shifted(trigram, byte);
        if TRIGRAMS[trigram / 8] & 1 << (trigram % 8) != 0 && last >= done + 2 {
            let at = last - 2;
            let secret = tokens::at(text, at).or_else(|| labelled::at(text, at, &mut has_key));
            done = secret.as_ref().map_or(done, |secret| secret.end);
            found.extend(secret);
        }
    }
    if found.len() > 1 {
        found.sort_unstable_by_key(|secret| secret.start);
        found.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            kept.end = if touches {
                kept.end.max(next.end)
            } else {
                kept.end
            };
            touches
        });
    }
    has_key
}

/// Whether `word` could be a secret, or could make one of what follows it.
#[inline]
pub(crate) fn may_bear_on_secrets(word: &[u8]) -> bool {
    let mut trigram = 0;
    word.iter().any(|&byte| {
        trigram = shifted(trigram, byte);
        byte == b'@' || TRIGRAMS[trigram / 8] & 1 << (trigram % 8) != 0
    }) && (word.contains(&b'@') || is_key(word) || tokens::at(word, 0).is_some())
}

/// The last three bytes, in any letter case, once `byte` has followed `trigram`.
#[inline(always)]
const fn shifted(trigram: usize, byte: u8) -> usize {
    (trigram << 5 | byte as usize & 31) & 0x7fff
}

static TRIGRAMS: [u8; 1 << 12] = {
    const fn add(mut table: [u8; 1 << 12], starts: &[&str]) -> [u8; 1 << 12] {
        let mut at = 0;
        while at < starts.len() {
            let start = starts[at].as_bytes();
            let trigram = shifted(shifted(shifted(0, start[0]), start[1]), start[2]);
            table[trigram / 8] |= 1 << (trigram % 8);
            at += 1;
        }
        table
    }
    add(add([0; _], &labelled::STEMS), &tokens::PREFIXES)
};
