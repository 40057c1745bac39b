//! Which rows are positive.

use std::str::FromStr;

use super::columns::Rows;
use crate::{Error, Result};

/// Which rows of a table are positive. The columns named here are left out of the conjunction.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    /// Every row.
    #[default]
    All,
    /// The rows in which this column says `1`, `+`, `true`, `yes` or `positive`.
    Label(String),
    /// The rows that meet all these conditions.
    Where(Vec<Condition>),
}

/// `column=value` or `column!=value`. Letter case matters in the value, but not in the column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    column: String,
    value: String,
    equal: bool,
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let misspelt = || {
            Error::Setting(format!(
                "`{text}` is neither COLUMN=VALUE nor COLUMN!=VALUE"
            ))
        };
        let (column, value) = text.split_once('=').ok_or_else(misspelt)?;
        let negated = column.strip_suffix('!');
        Ok(Self {
            column: negated.unwrap_or(column).trim().into(),
            value: value.trim().into(),
            equal: negated.is_none(),
        })
    }
}

/// Whether a label says positive or negative.
pub(super) fn label(text: &[u8]) -> Option<bool> {
    let is_among = |words: &[&str]| {
        words
            .iter()
            .any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
    };
    match text {
        [byte @ (b'1' | b'+' | b'0' | b'-')] => Some(matches!(byte, b'1' | b'+')),
        _ if is_among(&["true", "yes", "positive", "t", "y", "+1", "1.0"]) => Some(true),
        _ if is_among(&["false", "no", "negative", "f", "n", "-1", "0.0", "−"]) => Some(false),
        _ => None,
    }
}

/// A selection bound to the columns of one table. JSON Lines reveal their columns as they go.
pub(super) struct Selector<'a> {
    selection: &'a Selection,
    /// Each name that the selection uses, and its column once found.
    names: Vec<(&'a str, Option<usize>)>,
    columns_searched: usize,
}

impl<'a> Selector<'a> {
    pub fn new(selection: &'a Selection) -> Self {
        let names = match selection {
            Selection::All => Vec::new(),
            Selection::Label(column) => vec![(column.trim(), None)],
            Selection::Where(conditions) => conditions
                .iter()
                .map(|condition| (condition.column.as_str(), None))
                .collect(),
        };
        Self {
            selection,
            names,
            columns_searched: 0,
        }
    }

    /// Looks for the names among the columns that are new.
    pub fn bind(&mut self, rows: &impl Rows) -> Result<()> {
        let columns = rows.columns();
        let new = std::mem::replace(&mut self.columns_searched, columns.len())..columns.len();
        for (name, bound) in self.names.iter_mut().filter(|_| !new.is_empty()) {
            let mut found: Vec<_> = bound.iter().copied().chain(new.clone()).collect();
            found.retain(|column| columns[*column].to_lowercase() == name.to_lowercase());
            if found.iter().any(|column| columns[*column] == *name) {
                found.retain(|column| columns[*column] == *name);
            }
            if found.len() > 1 || bound.is_some_and(|bound| found != [bound]) {
                return Err(rows
                    .lines()
                    .refusal(format!("more than one column is called `{name}`")));
            }
            *bound = found.first().copied();
        }
        Ok(())
    }

    /// Fails if a name is none of the columns seen.
    pub fn check_bound(&self, rows: &impl Rows) -> Result<()> {
        const LISTED: usize = 30;
        let Some((name, _)) = self.names.iter().find(|(_, bound)| bound.is_none()) else {
            return Ok(());
        };
        let columns = rows.columns();
        let listed = columns[..columns.len().min(LISTED)].join(", ");
        let more = if columns.len() > LISTED { ", ..." } else { "" };
        Err(rows.lines().refusal(format!(
            "there is no column `{name}`; the columns are {listed}{more}"
        )))
    }

    pub fn uses(&self, column: usize) -> bool {
        self.names.iter().any(|(_, bound)| *bound == Some(column))
    }

    /// Whether the current row, which starts on `line`, is positive.
    pub fn is_positive(&self, rows: &impl Rows, line: u64) -> Result<bool> {
        let mut cells = self.names.iter().map(|(_, bound)| rows.cell((*bound)?));
        match self.selection {
            Selection::All => Ok(true),
            Selection::Where(conditions) => {
                let holds = |(condition, cell): (&Condition, _)| {
                    (cell == Some(condition.value.as_bytes())) == condition.equal
                };
                Ok(conditions.iter().zip(cells).all(holds))
            }
            Selection::Label(name) => {
                self.check_bound(rows)?;
                let cell = cells.next().flatten().unwrap_or_default();
                label(cell).ok_or_else(|| {
                    let found = String::from_utf8_lossy(cell);
                    let cause = format!(
                        "`{name}` is `{found}`, which is not a label such as 1 or 0, true or false, \
                         yes or no: pick the positive rows with the condition {name}=VALUE"
                    );
                    rows.lines().fault(line, cause)
                })
            }
        }
    }
}
