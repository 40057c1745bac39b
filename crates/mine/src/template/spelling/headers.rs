//! The headers that a template's records have had, as fields between separators.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::{HashMap, HashSet};
use tellset_text::lex::form::{Atom, Tag};

use super::content::Content;
use crate::header::Split;
use crate::template::{Template, TemplateId};

/// The texts between two fields. A space stands for any whitespace.
pub type Separators = BTreeSet<Vec<u8>>;

/// One field of a header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeaderSlot {
    pub before: Separators,
    pub name: String,
    pub content: Content,
    /// The brackets and quotes that close right after it.
    pub closing: Separators,
    pub is_optional: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HeaderShape {
    /// Whether the records have keys, in the header or beside the message.
    pub has_keys: bool,
    /// The header's keys, each with the name of its field.
    pub keys: Vec<(Vec<u8>, String)>,
    /// The fields of the header's text.
    pub slots: Vec<HeaderSlot>,
    /// What leads to the message. Empty if no record has a header in its text.
    pub after: Separators,
    /// Whether some record has no header in its text.
    pub is_optional: bool,
}

fn content(atoms: &[Atom<'_>]) -> Content {
    let mut content = Content::default();
    content.add(atoms, atoms.first().map_or(0, |first| first.depth));
    content
}

/// The text of `atoms[start..end]`, and the whitespace that follows it.
fn separator(atoms: &[Atom<'_>], start: usize, end: usize) -> Separators {
    let mut text = Vec::new();
    for atom in atoms.get(start..end).unwrap_or_default() {
        text.extend(atom.spaced.then_some(b' '));
        text.extend(if atom.tag.is_slot() {
            &[HeaderShape::UNNAMED]
        } else {
            atom.text
        });
    }
    let next = atoms.get(end).filter(|next| next.tag != Tag::Key);
    text.extend(next.is_some_and(|next| next.spaced).then_some(b' '));
    [text].into()
}

fn has_keys(split: &Split, atoms: &[Atom<'_>]) -> bool {
    split.keyed > 0
        || atoms
            .iter()
            .nth_back(1)
            .is_some_and(|key| key.tag == Tag::Key)
}

impl HeaderShape {
    /// Stands for a value in a separator.
    pub const UNNAMED: u8 = 0;

    fn of(split: &Split, atoms: &[Atom<'_>]) -> Self {
        let mut shape = Self {
            has_keys: has_keys(split, atoms),
            is_optional: split.message == split.keyed,
            ..Self::default()
        };
        let mut done = split.keyed;
        for (name, range) in &split.fields {
            if range.start < split.keyed {
                let key = atoms[range.start - 1].text.to_vec();
                shape.keys.push((key, name.clone()));
                continue;
            }
            let rest = atoms
                .get(range.end..split.message)
                .unwrap_or_default()
                .iter();
            let closers = rest.take_while(|atom| atom.tag == Tag::Close && !atom.spaced);
            let closing: Vec<u8> = closers
                .clone()
                .flat_map(|atom| atom.text)
                .copied()
                .collect();
            shape.slots.push(HeaderSlot {
                closing: [closing].into(),
                before: separator(atoms, done, range.start),
                name: name.clone(),
                content: content(&atoms[range.clone()]),
                is_optional: false,
            });
            done = range.end + closers.count();
        }
        if !shape.is_optional {
            shape.after = separator(atoms, done, split.message);
        }
        shape
    }

    fn place(&self, name: &str) -> Option<usize> {
        self.slots.iter().position(|slot| slot.name == name)
    }

    /// Whether one expression can hold both, naming no field twice and taking none for another.
    fn fits(&self, other: &Self) -> bool {
        let clashes = |keyed: &Self, other: &Self| {
            keyed.keys.iter().any(|(key, name)| {
                let renames = |known: &(_, _)| (known.0 == *key) != (known.1 == *name);
                other.place(name).is_some()
                    || !other.keys.contains(&(key.clone(), name.clone()))
                        && other.keys.iter().any(renames)
            })
        };
        let places = other.slots.iter().filter_map(|s| self.place(&s.name));
        self.has_keys == other.has_keys
            && places.clone().count() == self.slots.len().min(other.slots.len())
            && places.is_sorted()
            && !clashes(self, other)
            && !clashes(other, self)
    }

    /// Takes in the shape of one header, which [fits](Self::fits).
    fn join(&mut self, other: &Self) {
        for key in &other.keys {
            if !self.keys.contains(key) {
                self.keys.push(key.clone());
            }
        }
        self.is_optional |= other.is_optional;
        if other.after.is_empty() {
            return;
        }
        let had_text = !self.after.is_empty();
        self.after.extend(other.after.iter().cloned());
        for slot in &mut self.slots {
            slot.is_optional |= other.place(&slot.name).is_none();
        }
        let mut next = 0;
        for slot in &other.slots {
            if let Some(place) = self.place(&slot.name) {
                self.slots[place].before.extend(slot.before.iter().cloned());
                self.slots[place]
                    .closing
                    .extend(slot.closing.iter().cloned());
                self.slots[place].content.join(slot.content);
                next = place;
            } else {
                self.slots.insert(next, slot.clone());
                self.slots[next].is_optional = had_text;
            }
            next += 1;
        }
    }
}

/// The header shapes of a summary's entries. Many entries share few.
#[derive(Default)]
pub struct HeaderShapes {
    shapes: Vec<HeaderShape>,
    by_outline: HashMap<u64, u32>,
    of_entry: Vec<u32>,
}

impl HeaderShapes {
    /// Adds the next entry.
    pub fn add(&mut self, split: &Split, atoms: &[Atom<'_>]) {
        // All that the shape depends on, so that it is built only once.
        let mut outline = foldhash::quality::FixedState::default().build_hasher();
        let mut done = 0;
        let add_between = |outline: &mut dyn Hasher, start: usize, end: usize| {
            for atom in atoms.get(start..end).unwrap_or_default() {
                outline.write_u8(u8::from(atom.spaced));
                outline.write(atom.text);
            }
            let next = atoms.get(end).filter(|next| next.tag != Tag::Key);
            outline.write_u8(2 + u8::from(next.is_some_and(|next| next.spaced)));
        };
        for (name, range) in &split.fields {
            add_between(&mut outline, done, range.start);
            (name, content(&atoms[range.clone()])).hash(&mut outline);
            done = range.end;
        }
        add_between(&mut outline, done, split.message);
        (split.keyed, has_keys(split, atoms)).hash(&mut outline);
        let number = self.by_outline.entry(outline.finish()).or_insert_with(|| {
            self.shapes.push(HeaderShape::of(split, atoms));
            self.shapes.len() as u32 - 1
        });
        self.of_entry.push(*number);
    }

    /// Gives each of `templates` the headers of the entries that `assignments` gives it.
    pub fn hand_out(&self, templates: &mut [Template], assignments: &[TemplateId]) {
        let mut headers: HashMap<_, _> = templates
            .iter_mut()
            .map(|template| (template.id, &mut template.spelling.headers))
            .collect();
        let mut seen = HashSet::default();
        for (id, &number) in assignments.iter().zip(&self.of_entry) {
            let Some(known) = headers.get_mut(id).filter(|_| seen.insert((id, number))) else {
                continue;
            };
            let shape = &self.shapes[number as usize];
            match known.iter_mut().find(|known| known.fits(shape)) {
                Some(known) => known.join(shape),
                None => known.push(shape.clone()),
            }
        }
    }
}
