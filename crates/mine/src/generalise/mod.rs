//! From the summary to templates. This is a pure function of the summary's set of forms.
//!
//! 1. The header is discovered and cut off ([`crate::header`]).
//! 2. Messages with the same words and signs make a [frame](frames).
//! 3. The [score](crate::score) says how likely each [word](words) is part of a value.
//! 4. Frames [merge] where it says that they are one statement.
//! 5. What stands between a frame's anchors is [joined](gaps) into constants and variables, and the
//!    score says what else the variables [span](spans).
//! 6. Every message goes to the most specific template that matches it, and the templates'
//!    fields and counts are [measured](measure) on just those messages.

mod alignment;
mod columns;
mod cost;
pub mod counting;
mod frames;
mod free_text;
mod gaps;
mod items;
mod measure;
mod merge;
mod message;
mod naming;
mod neighbours;
mod pairs;
mod places;
mod search;
mod spans;
mod variables;
mod vocabulary;
mod words;

use foldhash::HashMap;
use tellset_text::grammar::Level;
use tellset_text::lex::form;
use tellset_text::lex::form::{Atom, Tag};
use tellset_text::records::HeaderFormat;
use xxhash_rust::xxh3::xxh3_64;

use crate::header::Header;
use crate::matcher;
use crate::matcher::{Captures, Fit, Matcher};
use crate::score::{FITTED, Judge};
use crate::summary::Entry;
use crate::template::{Element, Field, Piece, Template};
pub(crate) use cost::is_ominous_word;
use message::{Message, Use};

/// All that is learned from a summary.
pub struct Generalised {
    pub header: Header,
    pub header_fields: Vec<Field>,
    /// How many records have a header in their text.
    pub with_header: u64,
    pub templates: Vec<Template>,
    /// For each entry of the summary, the id of its template.
    pub assignments: Vec<crate::template::TemplateId>,
}

pub fn generalise(entries: &[Entry], format: Option<&HeaderFormat>) -> Generalised {
    generalise_by(&FITTED, entries, format)
}

/// The same, with the odds that `judge` gives.
pub fn generalise_by(
    judge: &dyn Judge,
    entries: &[Entry],
    format: Option<&HeaderFormat>,
) -> Generalised {
    let header = match format {
        Some(_) => Header::default(),
        None => Header::discover(entries, judge),
    };
    let mut header_fields = measure::HeaderFields::default();
    let (mut messages, mut known, mut atoms) =
        (Vec::<Message<'_>>::new(), HashMap::default(), Vec::new());
    let mut with_header = 0u64;
    for (number, entry) in entries.iter().enumerate() {
        atoms.clear();
        atoms.extend(form::atoms(&entry.form));
        let split = header.split(format, &atoms);
        header_fields.add(&split, &atoms, entry);
        with_header = with_header.saturating_add(if split.message > split.keyed {
            entry.tally.count
        } else {
            0
        });
        let (head, message) = atoms.split_at(split.message);
        let packed = &entry.form[head.iter().map(Atom::packed_len).sum()..];
        let index = *known.entry(packed).or_insert_with(|| {
            messages.push(Message {
                atoms: message.to_vec(),
                uses: Vec::with_capacity(1),
            });
            messages.len() - 1
        });
        let header_slots = head.iter().filter(|atom| atom.tag.is_slot()).count();
        messages[index].uses.push(Use {
            number,
            entry,
            header_atoms: head.len(),
            header_slots,
            header_words: head
                .iter()
                .filter(|atom| atom.tag == Tag::Word)
                .fold(0, |bits, word| bits | 1 << (xxh3_64(word.text) % 64)),
            level: split.level(&atoms),
        });
    }
    drop(known);

    let patterns = unite(search::patterns(&messages, judge));
    let mut templates = Vec::new();
    let mut assignments = vec![crate::template::TemplateId(0); entries.len()];
    for (pattern, members) in patterns
        .iter()
        .zip(assign(&patterns, &messages))
        .filter(|(_, members)| !members.is_empty())
    {
        let template = measure::template(pattern, &members);
        members
            .iter()
            .flat_map(|message| &message.uses)
            .for_each(|used| assignments[used.number] = template.id);
        templates.push(template);
    }
    Generalised {
        header,
        header_fields: header_fields.finish(&mut templates, &assignments),
        with_header,
        templates,
        assignments,
    }
}

/// Makes one pattern of those that differ only in the widths of their variables.
fn unite(mut patterns: Vec<Vec<Element>>) -> Vec<Vec<Element>> {
    fn outline(pattern: &[Element]) -> impl Iterator<Item = Option<&Piece>> {
        pattern.iter().map(|element| {
            Some(&element.piece).filter(|piece| matches!(piece, Piece::Constant(..)))
        })
    }
    patterns.sort_unstable_by(|a, b| outline(a).cmp(outline(b)));
    patterns.dedup_by(|other, kept| {
        let is_same = outline(other).eq(outline(kept));
        if is_same {
            kept.iter_mut()
                .zip(other)
                .filter(|(kept, other)| other.piece > kept.piece)
                .for_each(|(kept, other)| std::mem::swap(kept, other));
        }
        is_same
    });
    patterns
}

/// For each pattern, the messages for which it is the most specific match.
fn assign<'m, 'a>(
    patterns: &[Vec<Element>],
    messages: &'m [Message<'a>],
) -> Vec<Vec<&'m Message<'a>>> {
    let matcher = Matcher::new(patterns.len(), |number| &patterns[number]);
    let mut members = vec![Vec::new(); patterns.len()];
    let mut captures = Captures::new();
    for message in messages {
        let matches = |number: &usize| {
            matcher::matches(
                &patterns[*number],
                &message.atoms,
                Fit::Exact,
                &mut captures,
            )
        };
        let best = matcher
            .candidates(&message.atoms, Fit::Exact)
            .into_iter()
            .find(matches);
        debug_assert!(
            best.is_some(),
            "a message matches the pattern of its own frame: {:?}",
            message.atoms
        );
        if let Some(best) = best {
            members[best].push(message);
        }
    }
    members
}

/// One entry, cut at the end of its header.
#[derive(Clone)]
pub struct Sample<'a> {
    pub message: Vec<Atom<'a>>,
    pub entry: &'a Entry,
    pub header_slots: usize,
    pub level: Option<Level>,
}

/// The template that `pattern` makes of those `samples` that match it.
pub fn measure_samples(pattern: &[Element], samples: &[Sample<'_>]) -> Template {
    let mut captures = Captures::new();
    let messages: Vec<Message<'_>> = samples
        .iter()
        .filter(|sample| matcher::matches(pattern, &sample.message, Fit::Exact, &mut captures))
        .map(|sample| Message {
            atoms: sample.message.clone(),
            uses: vec![Use {
                number: 0,
                entry: sample.entry,
                header_atoms: 0,
                header_slots: sample.header_slots,
                header_words: 0,
                level: sample.level,
            }],
        })
        .collect();
    measure::template(pattern, &messages.iter().collect::<Vec<_>>())
}
