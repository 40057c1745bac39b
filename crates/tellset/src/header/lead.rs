//! Tells apart the headers of programs that write the time alike.

use super::line::{REACH, seek};
use super::pieces::{Class, Piece};
use crate::form::Atom;

/// A second time is among this many pieces after the anchor.
const TIME_REACH: usize = 4;

/// An outline of `pieces`, which start with an anchor, as far as they are sure to be header: to a
/// level or a second time, and the sign after it. Saved models hold these outlines.
pub(super) fn of(pieces: &[Piece], atoms: &[Atom<'_>]) -> String {
    let is_level = |piece: &Piece| {
        piece.has_level
            || piece.class == Class::MaybeLevel && atoms[piece.atoms.start].text.len() == 1
    };
    let is_sign = |piece: &&Piece| matches!(piece.class, Class::Pipe | Class::Separator);
    let rest = &pieces[1..];
    let time = seek(rest, TIME_REACH, |piece| piece.class == Class::Time);
    // After `sshd[7]:`, a level without a time of its own is part of the message.
    let is_after_label = |level: usize| {
        rest[..level]
            .iter()
            .any(|piece| piece.ends_label && !is_sign(&piece))
    };
    let level = seek(rest, REACH, is_level)
        .filter(|&at| time.is_some_and(|time| time <= at) || !is_after_label(at));
    // A token before a clock is a level and a date, as in `I0102 15:04:05`. Other times may be values.
    let dated =
        time.filter(|&at| at > 0 && rest[at - 1].class == Class::Value && !rest[at - 1].ends_label);
    let level = level.filter(|_| !pieces[0].has_level);
    let sure = level.or(dated).map_or(1, |at| at + 2);
    // After a level, a pipe is as likely to indent the message.
    let is_shown = |piece: &&Piece| {
        is_sign(piece) && (piece.class != Class::Pipe || level.is_none() && !pieces[0].has_level)
    };

    let mut outline = String::new();
    for piece in pieces[..sure]
        .iter()
        .chain(pieces.get(sure).filter(is_shown))
    {
        outline.push(match piece.class {
            _ if is_level(piece) => 'L',
            Class::Time => 'T',
            Class::Group => '[',
            Class::Pipe => '|',
            Class::Separator => '-',
            _ => 'w',
        });
        outline.extend((is_level(piece) && piece.ends_label).then_some(':'));
    }
    let touches_next = rest
        .first()
        .is_some_and(|next| !atoms[next.atoms.start].spaced);
    outline.extend(touches_next.then_some('+'));
    outline
}
