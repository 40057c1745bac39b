//! What a word's spelling says about its being a value.

use tellset_text::grammar::cues;
use tellset_text::grammar::cues::Cues;

/// How a word is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Look {
    Plain,
    /// `Berlin`, `HeartBeat`, `onWake`
    Capitalised,
    /// `GET`
    Capitals,
    /// `audit_log`
    Identifier,
    /// `example.org`, `job-queue`
    Name,
}

pub(super) struct Word<'a> {
    pub text: &'a [u8],
    pub cues: Cues,
    pub look: Look,
    pub is_key: bool,
}

/// The words of all frames, by number.
pub(super) type Vocabulary<'a> = Vec<Word<'a>>;

impl<'a> Word<'a> {
    pub fn new(text: &'a [u8], is_key: bool) -> Self {
        let look = if text.iter().any(|byte| b".-@/".contains(byte)) {
            Look::Name
        } else if text.contains(&b'_') {
            Look::Identifier
        } else if text.len() > 1 && text.iter().all(u8::is_ascii_uppercase) {
            Look::Capitals
        } else if text.iter().any(u8::is_ascii_uppercase) {
            Look::Capitalised
        } else {
            Look::Plain
        };
        Self {
            text,
            cues: Cues::of(text),
            look,
            is_key,
        }
    }

    /// Whether it is a word of a sentence, and so unlikely to be a value.
    pub fn is_prose(&self) -> bool {
        self.cues.any(cues::FUNCTION) || self.tells_event()
    }

    /// Whether it says what happened.
    pub fn tells_event(&self) -> bool {
        self.cues.any(cues::EVENT | cues::FAILURE) || cues::is_verb(self.text)
    }

    /// Whether a part of it says what happened: `onStart`, `LINK_DOWN`, `read_error`.
    pub fn has_event_part(&self) -> bool {
        let in_one_part = |a: &u8, b: &u8| {
            a.is_ascii_alphabetic() && b.is_ascii_lowercase()
                || a.is_ascii_uppercase() && b.is_ascii_uppercase()
        };
        let mut parts = self.text.chunk_by(in_one_part);
        parts.any(|part| cues::is(part, cues::EVENT | cues::FAILURE))
    }

    pub fn is_failure(&self) -> bool {
        self.cues.any(cues::FAILURE)
    }

    pub fn has_capital(&self) -> bool {
        self.text.first().is_some_and(u8::is_ascii_uppercase)
    }
}

/// Whether `word` is spelled like a host, a package or a mail address, and not like an event such
/// as `user.login.failed`.
pub(super) fn is_address(word: &[u8]) -> bool {
    let parts = || word.split(|byte| b".@".contains(byte));
    let tells_event = |part: &[u8]| Word::new(part, false).tells_event();
    word.contains(&b'.')
        && parts().count() > 2
        && !word.iter().any(u8::is_ascii_uppercase)
        && parts()
            .next_back()
            .is_some_and(|last| last.len() > 1 && !tells_event(last))
}
