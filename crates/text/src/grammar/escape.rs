//! Bytes as text that loses nothing and acts on nothing.

use std::borrow::Cow;

use bstr::ByteSlice;

/// `bytes` as text. A byte that is not UTF-8 is written as in `\xE9`, so that none is lost.
pub fn to_text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = bytes.to_str() {
        return Cow::Borrowed(text);
    }
    let mut text = String::new();
    for chunk in <[u8]>::utf8_chunks(bytes) {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    Cow::Owned(text)
}

/// Like [`to_text`], with control characters other than tabs and line breaks written out too.
pub fn to_inert_text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes)
        && bytes.iter().all(|byte| matches!(byte, b' '..=b'~'))
    {
        return text.into();
    }
    let acts = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r');
    match to_text(bytes) {
        text if text.contains(acts) => text
            .chars()
            .map(|c| {
                if acts(c) {
                    format!("\\x{:02X}", c as u32)
                } else {
                    c.into()
                }
            })
            .collect(),
        text => text,
    }
}
