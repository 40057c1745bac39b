//! Pieces of regular expressions, in the syntax that RE2, Rust, Python and Oniguruma share.

use std::fmt::Write;

pub(super) const BRACKETS: [[u8; 2]; 4] = [*b"()", *b"[]", *b"{}", *b"<>"];
const COLOUR: &str = r"\x1b(?:\[[ -?]*[@-~]|[()][0-B])";

/// How text appears in the raw line.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Escaping {
    /// Whether it is the content of a quoted string, with the escapes of JSON.
    pub is_escaped: bool,
    /// Whether colour codes may stand between tokens.
    pub has_colours: bool,
}

/// Whether text has whitespace at some place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Whitespace {
    None,
    Maybe,
    Some,
}

/// An expression for `c`, in a class or outside.
fn push_char(c: char, out: &mut String) {
    match c {
        '\\' | '.' | '+' | '*' | '?' | '(' | ')' | '|' | '[' | ']' | '{' | '}' | '^' | '$' => {
            out.extend(['\\', c]);
        }
        // Control codes would act on a terminal.
        _ if c.is_control() => drop(write!(out, r"\x{:02x}", c as u32)),
        _ => out.push(c),
    }
}

/// `signs`, ready for a class.
pub(super) fn class_of(signs: impl IntoIterator<Item = u8>) -> String {
    let mut class = String::new();
    for sign in signs {
        class.extend((sign == b'-').then_some('\\'));
        push_char(sign.into(), &mut class);
    }
    class
}

/// One expression for any of `choices`, which the caller can join to others.
pub(super) fn any_of(choices: &[String]) -> String {
    match choices {
        [only] => only.clone(),
        _ => format!("(?:{})", choices.join("|")),
    }
}

impl Escaping {
    /// An expression for just `text`.
    pub fn literal(self, text: &[u8]) -> String {
        let mut out = String::new();
        for chunk in text.utf8_chunks() {
            for c in chunk.valid().chars() {
                match c {
                    _ if !self.is_escaped => push_char(c, &mut out),
                    '"' => out.push_str(r#"\\""#),
                    '\\' => out.push_str(r"\\\\"),
                    '/' => out.push_str(r"\\?/"),
                    // Writers differ in whether they escape these.
                    _ if !c.is_ascii_graphic() || "<>&'".contains(c) => {
                        out.push_str("(?:");
                        push_char(c, &mut out);
                        out.push_str("|(?i:");
                        for unit in c.encode_utf16(&mut [0; 2]) {
                            let _ = write!(out, r"\\u{unit:04x}");
                        }
                        out.push_str("))");
                    }
                    _ => push_char(c, &mut out),
                }
            }
            // Each engine has its own stand-in for bytes that are not UTF-8.
            if !chunk.invalid().is_empty() {
                let _ = write!(out, r"[^\x00-\x7f]{{1,{}}}", chunk.invalid().len());
            }
        }
        out
    }

    pub fn gap(self, gap: Whitespace) -> String {
        let space = if self.is_escaped {
            r"\s|\\[trf]"
        } else {
            r"\s"
        };
        let repeat = if gap == Whitespace::Some { '+' } else { '*' };
        match (gap, self.has_colours) {
            (Whitespace::None, false) => String::new(),
            (Whitespace::None, true) => format!("(?:{})*", self.colour()),
            (_, true) => format!("(?:{space}|{}){repeat}", self.colour()),
            (_, false) if self.is_escaped => format!("(?:{space}){repeat}"),
            (_, false) => format!("{space}{repeat}"),
        }
    }

    fn colour(self) -> String {
        if self.is_escaped {
            COLOUR.replace(r"\x1b", r"\\u001[bB]")
        } else {
            COLOUR.to_owned()
        }
    }

    /// One character of a token, other than those of the class `excluded`.
    pub fn token_char(self, excluded: &str) -> String {
        if self.is_escaped {
            format!(r#"(?:[^{excluded}"\\]|\\[\\/u])"#)
        } else {
            format!("[^{excluded}]")
        }
    }

    /// Like [`token_char`](Self::token_char), for a class that has both slashes.
    pub fn word_char(self, excluded: &str) -> String {
        if self.is_escaped {
            format!(r"(?:[^{excluded}]|\\u)")
        } else {
            format!("[^{excluded}]")
        }
    }

    /// One character of the first line, other than those of the class `excluded`.
    pub fn line_char(self, excluded: &str) -> String {
        match excluded {
            _ if self.is_escaped => format!(r#"(?:[^{excluded}"\\]|\\[^n])"#),
            "" => ".".to_owned(),
            _ => format!("[^{excluded}]"),
        }
    }

    /// What stands between two of `quote`.
    pub fn quoted(self, quote: u8) -> String {
        // An apostrophe before a letter closes nothing.
        let apostrophe = if quote == b'\'' { "|'[0-9A-Za-z]" } else { "" };
        let quote = char::from(quote);
        if self.is_escaped {
            format!(r#"(?:[^{quote}"\\]|\\[^{quote}n\\]|\\\\(?:[^"\\]|\\.){apostrophe})*"#)
        } else {
            format!(r"(?:[^{quote}\\]|\\.{apostrophe})*")
        }
    }
}
