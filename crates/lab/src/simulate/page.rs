//! A simulation's results as one self-contained HTML page.

use askama::Template;

use super::chart::Chart;
use super::{Outcome, Results, figure};

#[derive(Template)]
#[template(path = "simulation.html")]
struct Page<'a> {
    results: &'a Results,
    checked: usize,
    held: usize,
    sections: Vec<Section<'a>>,
}

struct Section<'a> {
    outcome: &'a Outcome,
    large: [Chart; 2],
    small: [Chart; 4],
}

impl Page<'_> {
    fn number(&self, value: &f64) -> String {
        figure(*value)
    }
}

impl Results {
    /// The plots and tables, as a page that needs no scripts and no network.
    pub fn to_html(&self) -> String {
        let sections = self.settings.iter().map(|outcome| Section {
            outcome,
            large: [Chart::tail(outcome, self.runs), Chart::rules(outcome)],
            small: outcome
                .measures()
                .map(|(name, measure)| Chart::histogram(name, measure)),
        });
        let (checked, held) = self.tally();
        Page {
            results: self,
            checked,
            held,
            sections: sections.collect(),
        }
        .to_string()
    }
}
