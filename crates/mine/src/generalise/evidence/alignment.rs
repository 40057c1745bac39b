//! Evidence from another frame that has a value where this one has words.

use tellset_text::grammar::cues;
use tellset_text::lex::form;

use super::{Court, FEW, Site};
use crate::generalise::between::Content;
use crate::generalise::frames::Member;
use crate::generalise::gaps::alike;
use crate::generalise::places::Filling;
use crate::generalise::words::Look;

/// How many of a frame's messages stand for it when messages are compared.
const WITNESSES: usize = 16;

impl Court<'_, '_> {
    /// Whether `filling` is one more value of the variable that `host` has in its place.
    pub(super) fn joins_value(&self, filling: &Filling, host: &Filling, site: &Site) -> bool {
        let (gap, (left, right)) = (self.gaps(host)[0], self.ends(filling));
        if self.frames[host.frame].is_severe != self.frames[filling.frame].is_severe {
            return false;
        }
        let are_names = self.words(filling).all(|word| word.look == Look::Name);
        let is_plain = self.is_plain(filling);
        // A word is a likely value where other words stand, and less so among numbers.
        let replaces_value = match self.counterpart(filling, host) {
            None => false,
            Some(Content::Words) if is_plain => site.context >= 1,
            Some(Content::Words) => site.context >= 2 && (!site.is_last || right.has_value),
            Some(_) if are_names => site.context >= 1,
            Some(_) if site.cues.any(cues::NAMING) && left.is_blank() => {
                is_plain && site.context >= 2
            }
            Some(Content::Text) => is_plain && site.context >= 2,
            Some(Content::Number) => is_plain && site.context >= FEW,
        };
        let inner = &self.gaps(filling)[1..filling.words.len()];
        let is_one_token = inner.iter().all(|gap| gap.is_tight)
            && (!inner.is_empty()
                || left.touches_next
                || right.touches_previous && right.has_value);
        let is_enclosed = !site.is_first && !site.is_last;
        replaces_value
            || gap.has_text && is_one_token && !site.is_last && site.context >= 2
            || gap.has_text && are_names && (left.ends_with_text() || right.starts_with_text())
            || gap.has_words && site.context >= 3 && is_enclosed && self.is_name(filling)
    }

    /// What `host` has for the one word of `filling`, if the signs around both are the same.
    fn counterpart(&self, filling: &Filling, host: &Filling) -> Option<Content> {
        let (gap, (left, right)) = (self.gaps(host)[0], self.ends(filling));
        if filling.words.len() != 1 {
            return None;
        }
        if !left.has_value
            && !right.has_value
            && gap.look() == (true, left.first_sign, right.last_sign)
        {
            return Some(gap.content());
        }
        let member = &self.frames[filling.frame].members[0];
        let own = member.around(filling.words.clone(), self.messages);
        let position = form::items(member.gap(filling.words.start, self.messages)).count();
        let content = |member: &Member| {
            let other = member.gap(host.words.start, self.messages);
            let lines_up = form::items(own).count() == form::items(other).count()
                && form::items(own)
                    .zip(form::items(other))
                    .all(|(a, b)| alike(a, b));
            let offset = form::items(other).take(position).map(<[_]>::len).sum();
            lines_up.then(|| member.content(host.words.start, offset, self.messages))
        };
        self.frames[host.frame]
            .members
            .iter()
            .take(WITNESSES)
            .filter_map(content)
            .max()
    }
}
