//! Conjunctions of literals.

use std::fmt::{self, Display};

/// A conjunction of literals `position = value` over rows of one width.
///
/// Over bits it is written `x1 ¬x2 x4`, counting from one, or `TRUE` or `FALSE`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Monomial<V = bool> {
    width: usize,
    /// The value required at each position, if any. `None` is FALSE.
    required: Option<Vec<Option<V>>>,
}

/// Text that is not a conjunction of bits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{literal}` is not a literal: write x1 to x{width}, with ! or ¬ in front for a zero")]
pub struct MonomialError {
    literal: String,
    width: usize,
}

impl<V> Monomial<V> {
    /// The conjunction that requires these values, and leaves the other positions free.
    pub fn new(required: impl IntoIterator<Item = Option<V>>) -> Self {
        let required: Vec<_> = required.into_iter().collect();
        Self {
            width: required.len(),
            required: Some(required),
        }
    }

    /// FALSE: the conjunction of all literals, which no row satisfies.
    pub fn contradiction(width: usize) -> Self {
        Self {
            width,
            required: None,
        }
    }

    /// The number of positions in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The value required at each position, or `None` for FALSE.
    pub fn required(&self) -> Option<&[Option<V>]> {
        self.required.as_deref()
    }

    pub(crate) fn required_mut(&mut self) -> Option<&mut [Option<V>]> {
        self.required.as_deref_mut()
    }

    /// The positions, from zero, that require a value. FALSE lists none.
    pub fn literals(&self) -> impl Iterator<Item = (usize, &V)> {
        let required = self.required.iter().flatten().enumerate();
        required.filter_map(|(position, value)| Some((position, value.as_ref()?)))
    }
}

impl<V: Eq> Monomial<V> {
    /// Whether `row` satisfies the conjunction.
    pub fn contains(&self, row: &[V]) -> bool {
        self.required.is_some()
            && row.len() == self.width
            && self
                .literals()
                .all(|(position, value)| row[position] == *value)
    }
}

impl Monomial {
    /// The spelling of the literal that requires `bit` at `position`, counted from zero.
    pub fn literal(position: usize, bit: bool) -> String {
        format!("{}x{}", if bit { "" } else { "¬" }, position + 1)
    }

    /// Reads literals such as `x1 !x2 ¬x3`, or `TRUE` or `FALSE`.
    pub fn parse(text: &str, width: usize) -> Result<Self, MonomialError> {
        let mut required = vec![None; width];
        let mut satisfiable = true;
        for literal in text.split_whitespace().filter(|literal| *literal != "TRUE") {
            if literal == "FALSE" {
                satisfiable = false;
                continue;
            }
            let negated = literal.strip_prefix(['!', '¬']);
            let slot = (negated.unwrap_or(literal).strip_prefix('x'))
                .and_then(|number| number.parse::<usize>().ok()?.checked_sub(1))
                .and_then(|position| required.get_mut(position))
                .ok_or_else(|| MonomialError {
                    literal: literal.into(),
                    width,
                })?;
            satisfiable &= *slot.get_or_insert(negated.is_none()) == negated.is_none();
        }
        Ok(match satisfiable {
            true => Self::new(required),
            false => Self::contradiction(width),
        })
    }
}

impl Display for Monomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |(position, bit): (usize, &bool)| Self::literal(position, *bit);
        let literals: Vec<_> = self.literals().map(spell).collect();
        match (&self.required, literals.is_empty()) {
            (None, _) => f.write_str("FALSE"),
            (Some(_), true) => f.write_str("TRUE"),
            (Some(_), false) => f.write_str(&literals.join(" ")),
        }
    }
}
