//! Checks that loaded data keeps what the engine takes for granted. A checksum only shows that a
//! file is as its writer left it.

use foldhash::HashSet;
use tellset_mine::summary::Entry;
use tellset_mine::template::{Element, Piece, Template};
use tellset_text::lex::form;
use tellset_text::lex::form::{LONGEST_ATOM, Tag};

use super::schema::Contents;
use crate::error::Damage;

/// Larger counts could overflow as they are added up.
const LARGEST_COUNT: u64 = 1 << 60;
/// Far more than a record ever has.
pub(super) const MOST_ATOMS: usize = 16 * tellset_text::lex::MOST_ATOMS;

pub(super) fn check_counts(contents: &Contents) -> Result<(), Damage> {
    if contents.hypothesis.is_none() && contents.summary.is_none() {
        return Err(Damage::Nothing);
    }
    let forms = contents
        .summary
        .iter()
        .flat_map(|saved| &saved.forms)
        .map(|form| form.count);
    let templates = contents
        .hypothesis
        .iter()
        .flat_map(|saved| &saved.templates)
        .map(|template| template.count);
    let sums = [
        contents.lines,
        forms.fold(0, u64::saturating_add),
        templates.fold(0, u64::saturating_add),
    ];
    sums.iter()
        .all(|&sum| sum < LARGEST_COUNT)
        .then_some(())
        .ok_or(Damage::Counts)
}

fn is_sound_text(tag: Tag, text: &[u8]) -> bool {
    let may_be_empty = tag.is_slot() || matches!(tag, Tag::Key | Tag::HeaderKey);
    text.len() <= LONGEST_ATOM && (may_be_empty || !text.is_empty())
}

/// Whether each group closes, and each atom is as deep as its groups say.
fn is_balanced(atoms: impl Iterator<Item = (Tag, u8)>) -> bool {
    let step = |open: i32, (tag, depth): (Tag, u8)| {
        let open = open - i32::from(tag == Tag::Close);
        (open == i32::from(depth)).then_some(open + i32::from(tag == Tag::Open))
    };
    { atoms }.try_fold(0, step) == Some(0)
}

pub(super) fn is_sound_form(form: &[u8]) -> bool {
    let atoms = || form::atoms(form);
    atoms().count() <= MOST_ATOMS
        && atoms().all(|atom| is_sound_text(atom.tag, atom.text))
        && is_balanced(atoms().map(|atom| (atom.tag, atom.depth)))
}

pub(super) fn is_sound_entry(entry: &Entry) -> bool {
    is_sound_form(&entry.form)
        && entry.slots.embeddings.is_sound(entry.slots.kinds.len())
        && entry.tally.count > 0
}

/// Only variables have affixes, and each field has a variable without.
pub(super) fn is_sound_template(template: &Template) -> bool {
    let is_sound = |element: &Element| match &element.piece {
        Piece::Variable(_) => true,
        Piece::Constant(tag, text) => is_sound_text(*tag, text) && element.affixes.is_none(),
        Piece::Fixed(_) => element.affixes.is_none(),
    };
    let nesting = template.elements.iter().map(|element| match element.piece {
        Piece::Constant(tag, _) => (tag, element.depth),
        _ => (Tag::Value, element.depth),
    });
    let bare: HashSet<usize> = template
        .elements
        .iter()
        .filter_map(Element::bare_field)
        .collect();
    template.elements.iter().all(is_sound)
        && bare.len() == template.fields.len()
        && is_balanced(nesting)
}
