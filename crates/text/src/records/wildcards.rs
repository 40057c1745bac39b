//! Finds the analysis of a line whose shape is new only in words that are known not to matter.
//!
//! A *glob* is a shape with [`Wildcard`]s. Globs share a radix tree, so that a look-up
//! reads the line about once however many there are.

use crate::lex::Wildcard;
use crate::scan::{Shift, Span};

/// A look-up gives up after this many wrong turns. The line is then analysed in full.
const MOST_RETREATS: usize = 16;
/// So many globs are cut before any has been of use.
const CREDIT: usize = 1 << 12;

#[derive(Default)]
struct Node {
    /// Constant text, or the one byte of a wildcard.
    label: Vec<u8>,
    /// The first byte of each child's label.
    initials: Vec<u8>,
    children: Vec<u32>,
    /// Bit `i` tells of a child for the wildcard `Wildcard::ALL[i]`.
    wildcards: u8,
    glob: Option<u32>,
}

impl Node {
    #[inline]
    fn child(&self, initial: u8) -> Option<usize> {
        let at = self.initials.iter().position(|&byte| byte == initial)?;
        Some(self.children[at] as usize)
    }
}

pub(super) struct Globs<T> {
    nodes: Vec<Node>,
    /// Each with the ends of its wildcards in the shape that it was cut from.
    globs: Vec<(Box<[u32]>, T)>,
    /// The ends of the wildcards in the shape at hand.
    ends: Vec<u32>,
    shifts: Vec<Shift>,
    finds: usize,
}

impl<T> Default for Globs<T> {
    fn default() -> Self {
        Self {
            nodes: vec![Node::default()],
            globs: Vec::new(),
            ends: Vec::new(),
            shifts: Vec::new(),
            finds: 0,
        }
    }
}

impl<T> Globs<T> {
    /// Whether globs are found often enough to be worth cutting.
    pub fn pay_off(&self) -> bool {
        self.globs.len() < CREDIT + self.finds
    }

    /// Keeps `value` for all shapes that differ from `shape` only in its sorted `wildcards`.
    pub fn insert(&mut self, shape: &[u8], wildcards: &[(Span, Wildcard)], value: T) {
        let (mut node, mut done) = (0, 0);
        for &(span, wildcard) in wildcards {
            node = self.descend(node, &shape[done..span.start as usize]);
            self.nodes[node].wildcards |= 1 << (wildcard as u8 - Wildcard::ALL[0] as u8);
            node = self.descend(node, &[wildcard as u8]);
            done = span.end as usize;
        }
        node = self.descend(node, &shape[done..]);
        self.nodes[node].glob = Some(self.globs.len() as u32);
        let ends = wildcards.iter().map(|(span, _)| span.end).collect();
        self.globs.push((ends, value));
    }

    /// The node that `text` leads to from `node`, made if need be.
    fn descend(&mut self, mut node: usize, mut text: &[u8]) -> usize {
        while let Some(&initial) = text.first() {
            let fresh = self.nodes.len();
            let Some(child) = self.nodes[node].child(initial) else {
                self.nodes[node].initials.push(initial);
                self.nodes[node].children.push(fresh as u32);
                self.nodes.push(Node {
                    label: text.to_vec(),
                    ..Node::default()
                });
                return fresh;
            };
            let label = &self.nodes[child].label;
            let shared = label.iter().zip(text).take_while(|(a, b)| a == b).count();
            if shared < label.len() {
                let mut lower = std::mem::take(&mut self.nodes[child]);
                self.nodes[child] = Node {
                    label: lower.label.drain(..shared).collect(),
                    initials: vec![lower.label[0]],
                    children: vec![fresh as u32],
                    ..Node::default()
                };
                self.nodes.push(lower);
            }
            (node, text) = (child, &text[shared..]);
        }
        node
    }

    /// The value of a glob that fits `shape`, and how places have moved from its own shape.
    #[inline]
    pub fn find(&mut self, shape: &[u8]) -> Option<(&mut T, &[Shift])> {
        self.ends.clear();
        let found = search(&self.nodes, 0, shape, 0, &mut self.ends, &mut {
            MOST_RETREATS
        })?;
        self.finds += 1;
        let (own_ends, value) = &mut self.globs[found as usize];
        let shift = |(&from, &to): (&u32, &u32)| Shift { from, to };
        self.shifts.clear();
        self.shifts
            .extend(own_ends.iter().zip(&self.ends).map(shift));
        Some((value, &self.shifts))
    }
}

fn search(
    nodes: &[Node],
    mut node: usize,
    shape: &[u8],
    mut at: usize,
    ends: &mut Vec<u32>,
    retreats: &mut usize,
) -> Option<u32> {
    loop {
        let here = &nodes[node];
        if at == shape.len() {
            return here.glob;
        }
        for (bit, wildcard) in Wildcard::ALL.into_iter().enumerate() {
            if here.wildcards & 1 << bit != 0
                && let Some(end) = wildcard.end(shape, at)
            {
                ends.push(end as u32);
                let found = search(
                    nodes,
                    here.child(wildcard as u8)?,
                    shape,
                    end,
                    ends,
                    retreats,
                );
                if found.is_some() {
                    return found;
                }
                ends.pop();
                *retreats = retreats.checked_sub(1)?;
            }
        }
        node = here.child(shape[at])?;
        let label = &nodes[node].label;
        shape[at..].starts_with(label).then_some(())?;
        at += label.len();
    }
}
