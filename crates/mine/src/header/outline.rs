//! The outline of a segment: its signs, with a letter for each word and each value.

use tellset_text::lex::form::{self, Atom, Tag};

/// A group with more atoms shows only its brackets.
const LARGEST_SHOWN: usize = 5;

/// `w::w:` for `app::db::pool:`, `[0:0]` for `[src/main.c:12]`. It does not depend on how words are
/// spelled, since the summary may have folded them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outline([u8; 16]);

impl Outline {
    pub(super) fn of(atoms: &[Atom<'_>]) -> Self {
        let mut text = Vec::with_capacity(32);
        for item in form::items(atoms) {
            let inside = item.get(1..item.len() - 1).unwrap_or_default();
            let is_hidden =
                inside.len() > LARGEST_SHOWN || inside.iter().any(|atom| atom.tag.is_span());
            for atom in item
                .iter()
                .filter(|atom| !is_hidden || atom.depth == item[0].depth)
            {
                match atom.tag {
                    Tag::Word | Tag::Signal | Tag::FoldedWord => text.push(b'w'),
                    tag if tag.is_slot() => text.push(b'0'),
                    _ => text.extend(
                        atom.text
                            .iter()
                            .take(2)
                            .filter(|byte| byte.is_ascii_graphic()),
                    ),
                }
                // A path reads alike at any length, but `w:w:` is no `w:`.
                let repeats = |&length: &usize| {
                    let times = if length > 2 { 2 } else { 3 };
                    let last = text
                        .len()
                        .checked_sub(times * length)
                        .map(|start| &text[start..]);
                    last.is_some_and(|last| last[length..] == last[..last.len() - length])
                };
                if let Some(length) = (1..=4).find(repeats) {
                    text.truncate(text.len() - length);
                }
            }
        }
        Self::from_text(&text)
    }

    /// The outline that reads `text`. Of a long one, the end counts.
    pub fn from_text(text: &[u8]) -> Self {
        let mut outline = Self::default();
        let kept = &text[text.len().saturating_sub(outline.0.len())..];
        outline.0[..kept.len()].copy_from_slice(kept);
        outline
    }

    pub fn text(&self) -> &[u8] {
        &self.0[..self.0.iter().take_while(|&&byte| byte != 0).count()]
    }
}
