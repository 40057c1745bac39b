//! The keys that announce a secret, and the looks of a value that is one.

use bstr::ByteSlice;

use crate::grammar::cues::{self, Cues};

/// What a key says about its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    /// People choose it, so it may be any word or number.
    Password,
    /// A program makes it, though `token` and `secret` are words of sentences too.
    Token,
    /// The key has other meanings, so the value must look the part: `pass`, `auth`.
    Doubtful,
    /// It is a secret in a URL's query alone: `key`, `sig`.
    InQuery,
    Authorization,
    Cookie,
    /// `Bearer` or `Basic`, which the credentials follow.
    Scheme,
}

pub(super) const LONGEST_KEY: usize = 64;
/// Keys by how they end, in lower case and without signs. The first that fits counts.
const ENDINGS: [(&str, Option<Key>); 20] = [
    ("password", Some(Key::Password)),
    ("passwd", Some(Key::Password)),
    ("passphrase", Some(Key::Password)),
    ("passcode", Some(Key::Password)),
    ("pwd", Some(Key::Password)),
    ("bypass", None),
    ("compass", None),
    ("pass", Some(Key::Doubtful)),
    ("secret", Some(Key::Token)),
    ("token", Some(Key::Token)),
    ("credential", Some(Key::Doubtful)),
    ("credentials", Some(Key::Doubtful)),
    ("authorization", Some(Key::Authorization)),
    ("auth", Some(Key::Doubtful)),
    ("cookie", Some(Key::Cookie)),
    ("bearer", Some(Key::Scheme)),
    ("basic", Some(Key::Scheme)),
    ("signature", Some(Key::InQuery)),
    ("sig", Some(Key::InQuery)),
    ("key", Some(Key::InQuery)),
];
/// What makes a `key` a secret, and not the key of a cache or a table.
const KINDS_OF_KEY: &str = "api access secret private priv signing encryption master account auth client app service license licence shared session subscription";
/// What may follow a key's telling word: `password_hash`.
const TRAILERS: &str = "hash value base string confirmation";
/// Words that sentences have after `password` or `token`, beside those with cues.
const PHRASE_WORDS: &str = "authentication authorization auth login logon reset change changes recovery policy hash hashes check checks validation verification expiry expiration length strength history prompt field manager store cache list request requests response refresh renewal rotation revocation generation exchange endpoint bucket count limit id provider entry attempt attempts method match matches incorrect correct wrong valid empty blank weak strong too yes unset unknown present found needs requires expires contains exists auto";

impl Key {
    pub fn of(word: &[u8]) -> Option<Self> {
        let (mut letters, mut length) = ([0; LONGEST_KEY], 0);
        let end = &word[word.len().saturating_sub(LONGEST_KEY)..];
        for letter in end.iter().filter(|byte| byte.is_ascii_alphabetic()) {
            letters[length] = letter.to_ascii_lowercase();
            length += 1;
        }
        let letters = &letters[..length];
        let stem = TRAILERS
            .split(' ')
            .find_map(|trailer| letters.strip_suffix(trailer.as_bytes()));
        let letters = stem.unwrap_or(letters);
        let &(ending, key) = ENDINGS
            .iter()
            .find(|(ending, _)| letters.ends_with_str(ending))?;
        let before = &letters[..letters.len() - ending.len()];
        match (ending, key?) {
            ("key", _)
                if KINDS_OF_KEY
                    .split(' ')
                    .any(|kind| before.ends_with_str(kind)) =>
            {
                Some(Self::Token)
            }
            // `db_pass` and `requirepass` have no other meaning.
            ("pass", _) if !before.is_empty() => Some(Self::Password),
            (_, Self::Scheme) if !before.is_empty() => None,
            (_, key) => Some(key),
        }
    }
}

/// Whether what follows `word` may be a secret for that reason.
pub fn is_key(word: &[u8]) -> bool {
    Key::of(word).is_some()
}

/// Whether `value` is spelled as no word, name or small number is.
pub(super) fn looks_random(value: &[u8]) -> bool {
    let count = |is: fn(&u8) -> bool| value.iter().filter(|byte| is(byte)).count();
    let (capitals, small) = (count(u8::is_ascii_uppercase), count(u8::is_ascii_lowercase));
    let longest_run = value
        .split(|byte| !byte.is_ascii_alphanumeric())
        .map(<[u8]>::len)
        .max();
    let has_odd_sign = value.find_byteset(b"!@#$%^&*+=?~").is_some();
    match (capitals + small, count(u8::is_ascii_digit)) {
        _ if value.len() > LONGEST_KEY => true,
        (0, _) => longest_run > Some(6),
        (_, 0) => {
            has_odd_sign && value.len() > 3
                || longest_run >= Some(20)
                || small > 1 && capitals > 1 && 4 * capitals > value.len()
        }
        _ => value.len() > 3,
    }
}

/// Whether `word` is likelier the next word of a sentence than a password.
pub(super) fn is_prose(word: &[u8]) -> bool {
    word.len() < 3
        || Cues::of(word) != Cues::default()
        || cues::is_verb(word)
        || is_key(word) && word.len() <= "credentials".len()
        || PHRASE_WORDS
            .split(' ')
            .any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}
