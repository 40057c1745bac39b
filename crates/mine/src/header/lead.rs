//! Tells apart the headers of programs that write the time alike.

use tellset_text::lex::form::Atom;

use super::line::{REACH, seek};
use super::segments::{Class, Segment};

/// A second time is among this many segments after the anchor.
const TIME_REACH: usize = 4;

/// An outline of `segments`, which start with an anchor, as far as they are sure to be header: to a
/// level or a second time, and the sign after it. Saved models hold these outlines.
pub(super) fn of(segments: &[Segment], atoms: &[Atom<'_>]) -> String {
    let is_level = |segment: &Segment| {
        segment.has_level
            || segment.class == Class::MaybeLevel && atoms[segment.atoms.start].text.len() == 1
    };
    let is_sign = |segment: &&Segment| matches!(segment.class, Class::Pipe | Class::Separator);
    let rest = &segments[1..];
    let time = seek(rest, TIME_REACH, |segment| segment.class == Class::Time);
    // After `sshd[7]:`, a level without a time of its own is part of the message.
    let is_after_label = |level: usize| {
        rest[..level]
            .iter()
            .any(|segment| segment.ends_label && !is_sign(&segment))
    };
    let level = seek(rest, REACH, is_level)
        .filter(|&at| time.is_some_and(|time| time <= at) || !is_after_label(at));
    // A token before a clock is a level and a date, as in `I0102 15:04:05`. Other times may be values.
    let dated =
        time.filter(|&at| at > 0 && rest[at - 1].class == Class::Value && !rest[at - 1].ends_label);
    let level = level.filter(|_| !segments[0].has_level);
    let sure = level.or(dated).map_or(1, |at| at + 2);
    // After a level, a pipe is as likely to indent the message.
    let is_shown = |segment: &&Segment| {
        is_sign(segment)
            && (segment.class != Class::Pipe || level.is_none() && !segments[0].has_level)
    };

    let mut outline = String::new();
    for segment in segments[..sure]
        .iter()
        .chain(segments.get(sure).filter(is_shown))
    {
        outline.push(match segment.class {
            _ if is_level(segment) => 'L',
            Class::Time => 'T',
            Class::Group => '[',
            Class::Pipe => '|',
            Class::Separator => '-',
            _ => 'w',
        });
        outline.extend((is_level(segment) && segment.ends_label).then_some(':'));
    }
    let touches_next = rest
        .first()
        .is_some_and(|next| !atoms[next.atoms.start].spaced);
    outline.extend(touches_next.then_some('+'));
    outline
}
