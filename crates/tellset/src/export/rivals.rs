//! Finds the templates whose records another template's expression might take.
//!
//! An expression for one value, and for nothing else, is long. Where the constants at the two ends
//! already tell a template from all others, `\S+` does as well and is easier to read.

use foldhash::HashMap;
use tellset_mine::template::{Element, Template};

/// More templates than this with one beginning all count as rivals, so that time stays linear.
const CROWD: usize = 256;

fn constants<'a>(elements: impl Iterator<Item = &'a Element>) -> impl Iterator<Item = &'a [u8]> {
    elements.map_while(Element::constant)
}

/// For each of `templates`, whether another may begin and end as it does.
pub(super) fn have_rivals(templates: &[&Template]) -> Vec<bool> {
    let beginning = |template: &&'_ Template| {
        constants(template.elements.iter())
            .map(<[u8]>::to_vec)
            .collect()
    };
    let beginnings: Vec<Vec<Vec<u8>>> = templates.iter().map(beginning).collect();
    let mut by_beginning = HashMap::<&[Vec<u8>], Vec<usize>>::default();
    for (number, beginning) in beginnings.iter().enumerate() {
        by_beginning.entry(beginning).or_default().push(number);
    }
    let end = |number: usize| constants(templates[number].elements.iter().rev());
    let mut rivalled = vec![false; templates.len()];
    for (number, beginning) in beginnings.iter().enumerate() {
        let starts = (0..=beginning.len()).map(|length| &beginning[..length]);
        for others in starts.filter_map(|start| by_beginning.get(start)) {
            if others.len() > CROWD {
                rivalled[number] = true;
                continue;
            }
            for &other in others.iter().filter(|&&other| other != number) {
                if end(number).zip(end(other)).all(|(a, b)| a == b) {
                    (rivalled[number], rivalled[other]) = (true, true);
                }
            }
        }
    }
    rivalled
}
