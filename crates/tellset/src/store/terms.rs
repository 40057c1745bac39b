//! Saves the pattern of a form's slots: a number for each variable, and bytes for each constant.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;
use tellset_core::{Pattern, Term};

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Saved {
    Variable(usize),
    Constant(ByteBuf),
}

pub fn serialize<S: Serializer>(pattern: &Pattern<Box<[u8]>>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(pattern.terms().iter().map(|term| match term {
        Term::Variable(number) => Saved::Variable(*number),
        Term::Constant(text) => Saved::Constant(ByteBuf::from(&**text)),
    }))
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Pattern<Box<[u8]>>, D::Error> {
    let terms = Vec::deserialize(from)?.into_iter().map(|term| match term {
        Saved::Variable(number) => Term::Variable(number),
        Saved::Constant(text) => Term::Constant(text.into_boxed_slice()),
    });
    Ok(Pattern::new(terms))
}
