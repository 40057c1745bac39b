//! A tree of how templates begin, for logs whose words are too few to tell templates apart.

use foldhash::HashMap;
use tellset_text::lex::form::{Atom, Tag};
use xxhash_rust::xxh3::xxh3_64;

use crate::template::{Element, Piece, Width};

/// The edge for a variable that takes values, and for one that takes words too.
const VALUE: u64 = 0;
const TOKEN: u64 = 1;

#[derive(Clone, Debug, Default)]
pub(super) struct Heads {
    /// Node 0 is the root.
    edges: HashMap<(u32, u64), u32>,
    /// The templates whose head ends at a node: before a variable of any width, or at their end.
    ends: HashMap<u32, Vec<u32>>,
}

impl Heads {
    pub fn insert(&mut self, elements: &[Element], template: u32) {
        let edges = elements.iter().map_while(|element| match &element.piece {
            Piece::Constant(_, text) => Some(xxh3_64(text)),
            Piece::Fixed(_) | Piece::Variable(Width::Value) => Some(VALUE),
            Piece::Variable(Width::Token) => Some(TOKEN),
            Piece::Variable(Width::Any) => None,
        });
        let end = edges.fold(0, |node, edge| {
            let fresh = self.edges.len() as u32 + 1;
            *self.edges.entry((node, edge)).or_insert(fresh)
        });
        self.ends.entry(end).or_default().push(template);
    }

    pub fn bytes(&self) -> usize {
        24 * self.edges.capacity() + 48 * self.ends.capacity()
    }

    /// The templates whose head `atoms` may match exactly.
    pub fn fitting(&self, atoms: &[Atom<'_>]) -> Vec<u32> {
        let (mut found, mut open) = (Vec::new(), Vec::new());
        open.extend((!self.ends.is_empty()).then_some((0, atoms)));
        while let Some((node, atoms)) = open.pop() {
            found.extend(self.ends.get(&node).into_iter().flatten());
            if let [atom, rest @ ..] = atoms {
                let is_value = matches!(atom.tag, Tag::Value | Tag::Time);
                let own = if is_value { VALUE } else { xxh3_64(atom.text) };
                let children = [own, TOKEN].map(|edge| self.edges.get(&(node, edge)));
                open.extend(children.into_iter().flatten().map(|&child| (child, rest)));
            }
        }
        found
    }
}
