//! Finds the fields that used to agree and no longer do.

use tellset_mine::generalise::{Sample, measure_samples};
use tellset_mine::summary::variety::Variety;
use tellset_mine::template::Element;

use super::pairing::Pair;
use super::samples::{has_variable_words, pattern};

/// The names of the fields that share a value in every earlier record of `pair`, beyond chance,
/// and not in every later one.
pub(super) fn broken(pair: &Pair<'_>) -> Vec<[String; 2]> {
    let [before, after] = &pair.sides;
    // Only slots that agree with another, or hold a constant, remember their variety.
    let may_agree = |sample: &Sample<'_>| {
        let varieties = &sample.entry.slots.varieties[sample.header_slots..];
        varieties
            .iter()
            .any(|variety| *variety != Variety::default())
            || !sample.entry.slots.embeddings.is_empty()
            || has_variable_words(sample, &pair.template)
    };
    let has_two = variables(&pair.template.elements).nth(1).is_some();
    if before.is_empty() || after.is_empty() || !has_two || !before.iter().all(may_agree) {
        return Vec::new();
    }
    let pattern = pattern(&pair.template);
    let earlier = measure_samples(&pattern, before);
    if variables(&earlier.elements).count() == earlier.fields.len() {
        return Vec::new();
    }
    // With the earlier records chance stays ruled out, however few the later ones are.
    let both = measure_samples(&pattern, &[&before[..], &after[..]].concat());
    let named_apart = |first: usize, second: usize| {
        let shown = [&pair.template, &both]
            .into_iter()
            .find(|template| template.elements[first].field != template.elements[second].field)?;
        let name = |at: usize| Some(shown.fields[shown.elements[at].field?].name.clone());
        Some([name(first)?, name(second)?])
    };
    let parted = |(second, field): (usize, usize)| {
        let (first, _) = variables(&earlier.elements).find(|variable| variable.1 == field)?;
        (both.elements[first].field != both.elements[second].field)
            .then(|| named_apart(first, second))?
    };
    let mut broken: Vec<_> = variables(&earlier.elements).filter_map(parted).collect();
    broken.dedup();
    broken
}

/// The place and the field of each variable.
fn variables(elements: &[Element]) -> impl Iterator<Item = (usize, usize)> {
    let places = elements.iter().enumerate();
    places.filter_map(|(at, element)| Some((at, element.field?)))
}
