//! Reads anew a form that another lexer has cut, so that it meets the forms of later records.
//!
//! Today's lexer cuts a [stand-in](StandIn) for the form's text. Where the two cuts differ, today's
//! holds, unless the old one has a value there of which too little is known to stand in for it.

use std::ops::Range;

use tellset_mine::summary::Entry;
use tellset_text::grammar::Kind;
use tellset_text::grammar::secrets::MASK;
use tellset_text::lex::Lexer;
use tellset_text::lex::form::{self, Atom, Tag};
use tellset_text::scan::Scanner;

use super::stand_in::StandIn;
use super::{forms, soundness};

/// An atom of either cut.
#[derive(Clone)]
struct Cut<'a> {
    atom: Atom<'a>,
    /// Where the stand-in has it.
    place: Range<usize>,
    kind: Kind,
    /// The old slot whose values it keeps.
    slot: Option<usize>,
    /// Whether the stand-in looks as all its records did.
    is_known: bool,
    is_secret: bool,
}

#[derive(Default)]
pub(super) struct Rereader {
    scanner: Scanner,
    lexer: Lexer,
}

impl Rereader {
    pub fn reread(&mut self, entry: Entry) -> Entry {
        let (items, atom_of_item) = forms::spelled_out(&entry);
        let stand_in = StandIn::of(&items);
        let old = old_cut(&entry, &stand_in, &atom_of_item);
        let is_keyed = |at: &usize| {
            [*at, at.saturating_sub(1)]
                .iter()
                .any(|&at| matches!(old[at].atom.tag, Tag::Key | Tag::HeaderKey))
        };
        let start = (0..old.len()).take_while(is_keyed).count();
        let end = (start..old.len()).find(is_keyed).unwrap_or(old.len());
        let new = self.new_cut(&stand_in.line, &old[start..end]);
        let joined = new.map(|new| {
            [
                &old[..start],
                &reconciled(&old[start..end], &new),
                &old[end..],
            ]
            .concat()
        });
        let sound = joined
            .map(|cut| packed(&cut))
            .filter(|(form, _)| soundness::is_sound_form(form));
        let (form, slots) = sound.unwrap_or_else(|| packed(&old));
        let sources = Vec::from_iter(slots.iter().map(|slot| slot.0));
        if form == *entry.form && sources.iter().all(Option::is_some) {
            return entry;
        }
        let mut entry = entry.recast(form, &sources);
        entry.slots.kinds = slots.into_iter().map(|slot| slot.1).collect();
        entry
    }

    /// Today's cut of the stretch of `line` that has the atoms `old`, if that is plain text.
    fn new_cut<'a>(&'a mut self, line: &[u8], old: &[Cut<'_>]) -> Option<Vec<Cut<'a>>> {
        let (start, spaced) = old
            .first()
            .map(|first| (first.place.start, first.atom.spaced))?;
        let line = self.scanner.line(&line[start..old.last()?.place.end]);
        self.lexer.lex(&line, None).ok()?;
        let mut all = Vec::with_capacity(old.len());
        for (atom, token) in form::atoms(&self.lexer.form).zip(&self.lexer.tokens) {
            if matches!(atom.tag, Tag::Key | Tag::HeaderKey) {
                return None;
            }
            all.push(Cut {
                atom: Atom {
                    spaced: if all.is_empty() { spaced } else { atom.spaced },
                    ..atom
                },
                place: start + line.offset(token.span.start)..start + line.offset(token.span.end),
                kind: token
                    .kind
                    .unwrap_or_else(|| Kind::of_mixed(line.slice(token.span))),
                slot: None,
                is_known: true,
                is_secret: false,
            });
        }
        Some(all)
    }
}

fn old_cut<'a>(entry: &'a Entry, stand_in: &StandIn, atom_of_item: &[usize]) -> Vec<Cut<'a>> {
    let (mut slots, mut next_item) = (0.., 0);
    let cut = |(number, atom): (usize, Atom<'a>)| {
        let items = next_item..atom_of_item.partition_point(|&owner| owner <= number);
        next_item = items.end;
        let slot = atom.tag.is_slot().then(|| slots.next()).flatten();
        let kind = slot.map_or(Kind::Text, |slot| entry.slots.kinds[slot]);
        let is_constant =
            slot.is_none_or(|slot| entry.slots.values.terms()[slot].constant().is_some());
        let has_choices = slot
            .zip(entry.details.as_ref())
            .is_some_and(|(slot, details)| details.choices.get(slot).is_some());
        let holds_text = is_constant || has_choices || items.len() > 1;
        let is_secret = holds_text && items.clone().any(|item| stand_in.is_secret(item));
        let is_typed = atom.tag == Tag::Value
            && atom.text.is_empty()
            && !matches!(kind, Kind::Empty | Kind::Path | Kind::Time | Kind::Text);
        Cut {
            atom,
            place: stand_in.places[items.start].start..stand_in.places[items.end - 1].end,
            kind,
            slot: slot.filter(|_| !is_secret),
            is_known: is_constant || is_typed,
            is_secret,
        }
    };
    form::atoms(&entry.form).enumerate().map(cut).collect()
}

/// One of the two cuts for each stretch between the boundaries that they share.
fn reconciled<'a>(mut old: &[Cut<'a>], mut new: &[Cut<'a>]) -> Vec<Cut<'a>> {
    let mut joined = Vec::with_capacity(old.len());
    while let Some(first) = [old, new]
        .into_iter()
        .filter_map(<[_]>::first)
        .min_by_key(|cut| cut.place.start)
    {
        let (mut end, mut reach) = (0, first.place.end.max(first.place.start + 1));
        let within = |cuts: &[Cut<'_>], end: usize| {
            cuts.iter().take_while(|cut| cut.place.start < end).count()
        };
        while end < reach {
            end = reach;
            reach = [old, new]
                .iter()
                .flat_map(|cuts| &cuts[..within(cuts, end)])
                .map(|cut| cut.place.end)
                .fold(end, usize::max);
        }
        let (was, is);
        ((was, old), (is, new)) = (
            old.split_at(within(old, end)),
            new.split_at(within(new, end)),
        );
        let is_one_value = |cuts: &[Cut<'_>]| matches!(cuts, [only] if only.atom.tag.is_slot());
        let is_settled = was.iter().all(|cut| cut.is_known) || was.iter().any(|cut| cut.is_secret);
        let takes_new = is_settled && !was.is_empty() && !(is_one_value(was) && is_one_value(is));
        joined.extend_from_slice(if takes_new { is } else { was });
    }
    joined
}

/// The form of `cut` without its secrets, and the source and type of each slot.
fn packed(cut: &[Cut<'_>]) -> (Vec<u8>, Vec<(Option<usize>, Kind)>) {
    let (mut form, mut slots) = (Vec::new(), Vec::new());
    for cut in cut {
        let (tag, text) = match cut.atom.tag {
            Tag::Key | Tag::HeaderKey if cut.is_secret => (cut.atom.tag, MASK.as_bytes()),
            Tag::Word | Tag::Signal | Tag::Punct if cut.is_secret => (Tag::Value, &[][..]),
            tag => (tag, cut.atom.text),
        };
        form::pack(&mut form, tag, cut.atom.spaced, text);
        slots.extend(tag.is_slot().then_some((cut.slot, cut.kind)));
    }
    (form, slots)
}
