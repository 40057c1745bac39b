//! Splits a record by a header that the user has spelled out.

use tellset_text::lex::form::{Atom, Tag};
use tellset_text::records::HeaderFormat;

use super::Fields;

/// Fields with these names continue a time that an earlier field began.
const TIME_PARTS: [&str; 10] = [
    "date", "time", "year", "month", "day", "weekday", "ms", "millis", "zone", "tz",
];

/// The fields at the start of `atoms`, and how many atoms the header has. A field runs to the
/// text that follows it in the format or, if another field or nothing follows, to a space.
pub(super) fn split(format: &HeaderFormat, atoms: &[Atom<'_>]) -> Option<(Fields, usize)> {
    let parts: Vec<Atom<'_>> = format.atoms().collect();
    let is_time_part = |part: &Atom<'_>| {
        part.tag == Tag::Value && TIME_PARTS.iter().any(|name| name.as_bytes() == part.text)
    };
    let (mut fields, mut at, mut index) = (Vec::new(), 0, 0);
    while let Some(part) = parts.get(index) {
        index += 1;
        let first = atoms.get(at)?;
        if !part.tag.is_slot() {
            (first.text == part.text && !first.tag.is_slot()).then_some(())?;
            at += 1;
            continue;
        }
        let mut name = String::from_utf8_lossy(part.text).into_owned();
        while first.tag == Tag::Time
            && let Some(next) = parts[index..].iter().take(2).position(is_time_part)
            && parts[index..index + next]
                .iter()
                .all(|between| between.tag == Tag::Punct)
        {
            (index, name) = (index + next + 1, "time".to_owned());
        }
        let end = match parts.get(index).filter(|next| !next.tag.is_slot()) {
            Some(next) => (at..atoms.len()).find(|&end| {
                let atom = &atoms[end];
                atom.text == next.text
                    && !atom.tag.is_slot()
                    && atom.depth <= first.depth
                    && (atom.spaced || !next.spaced)
            })?,
            None => (at + 1..atoms.len())
                .find(|&end| {
                    atoms[end].depth < first.depth
                        || atoms[end].spaced && atoms[end].depth == first.depth
                })
                .unwrap_or(atoms.len()),
        };
        fields.extend((!name.is_empty()).then_some((name, at..end)));
        at = end;
    }
    atoms
        .get(at)
        .is_none_or(|next| next.depth == 0 && next.tag != Tag::Close)
        .then_some((fields, at))
}
