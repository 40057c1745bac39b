//! Checks that loaded data keeps what the engine takes for granted. A checksum only shows that a
//! file is as its writer left it.

use foldhash::HashSet;

use super::contents::Contents;
use crate::form::{self, LONGEST_ATOM, Tag};
use crate::summary::Entry;
use crate::template::{Element, Piece};
use crate::watch::Watched;
use crate::{Template, TemplateId};

/// Larger counts could overflow as they are added up.
const LARGEST_COUNT: u64 = 1 << 60;
/// Far more than a record ever has.
const MOST_ATOMS: usize = 16 * crate::lex::MOST_ATOMS;

pub(super) fn check(contents: &Contents<'_>) -> Result<(), String> {
    let require = |holds: bool, cause: &str| holds.then_some(()).ok_or(cause.to_owned());
    let entries = contents.summary.as_deref().unwrap_or_default();
    if let Some(at) = entries.iter().position(|entry| !is_sound_entry(entry)) {
        return Err(format!("entry {at} of its summary is malformed"));
    }
    require(
        entries.is_sorted_by(|a, b| a.form < b.form),
        "its summary is out of order",
    )?;
    let records = entries.iter().map(|entry| entry.tally.count);
    require(
        contents.lines < LARGEST_COUNT && records.fold(0, u64::saturating_add) < LARGEST_COUNT,
        "its counts are too large",
    )?;
    require(
        contents.watched.iter().all(Watched::is_sound),
        "its published templates are malformed",
    )?;
    let Some(learned) = &contents.learned else {
        return require(contents.summary.is_some(), "it holds nothing");
    };
    let templates = &learned.templates;
    if let Some(template) = templates.iter().find(|t| !is_sound_template(t)) {
        return Err(format!("template {} is malformed", template.id));
    }
    let records = templates.iter().map(|template| template.count);
    require(
        records.fold(0, u64::saturating_add) < LARGEST_COUNT,
        "its counts are too large",
    )?;
    let ids: HashSet<TemplateId> = templates.iter().map(|template| template.id).collect();
    require(
        learned.assignments.len() == entries.len()
            && learned.assignments.iter().all(|id| ids.contains(id)),
        "its templates do not fit its summary",
    )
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

pub(crate) fn is_sound_form(form: &[u8]) -> bool {
    let atoms = || form::atoms(form);
    atoms().map(|atom| atom.packed_len()).sum::<usize>() == form.len()
        && atoms().count() <= MOST_ATOMS
        && atoms().all(|atom| is_sound_text(atom.tag, atom.text))
        && is_balanced(atoms().map(|atom| (atom.tag, atom.depth)))
}

fn is_sound_entry(entry: &Entry) -> bool {
    let slots = form::atoms(&entry.form).filter(|atom| atom.tag.is_slot());
    let lengths = [
        entry.slots.values.len(),
        entry.slots.kinds.len(),
        entry.slots.varieties.len(),
    ];
    is_sound_form(&entry.form)
        && lengths == [slots.count(); 3]
        && entry.slots.embeddings.is_sound(lengths[0])
        && entry.tally.count > 0
}

/// Variables, and only they, have fields, which are numbered by their first variable. Each field
/// has a variable without affixes.
pub(crate) fn is_sound_template(template: &Template) -> bool {
    let mut fields = 0;
    let are_sound = template
        .elements
        .iter()
        .all(|element| match (&element.piece, element.field) {
            (Piece::Variable(_), Some(field)) => {
                fields += usize::from(field == fields);
                field < fields
            }
            (Piece::Constant(tag, text), None) => !tag.is_slot() && is_sound_text(*tag, text),
            (Piece::Fixed(_), None) => true,
            _ => false,
        });
    let nesting = template.elements.iter().map(|element| match element.piece {
        Piece::Constant(tag, _) => (tag, element.depth),
        _ => (Tag::Value, element.depth),
    });
    let bare: HashSet<usize> = template
        .elements
        .iter()
        .filter_map(Element::bare_field)
        .collect();
    are_sound
        && bare.len() == fields
        && is_balanced(nesting)
        && template.elements.len() <= MOST_ATOMS
        && fields == template.fields.len()
        && template.id == TemplateId::of(&template.text)
}
