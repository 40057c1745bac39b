//! A table of templates, fitted to the terminal.

use std::io::{self, Write};

use anstyle::Style;
use console::measure_text_width;
use indicatif::HumanCount;
use tellset::{Concern, Level, Template};

use super::listing::{DIM, cut, level_style, styled, terminal_width};
use crate::terminal;

/// Enough of an id to tell templates apart by eye, and to name one in `--only`.
pub const ID_DIGITS: usize = 8;
/// With less room for templates, the ids give way.
const LEAST_ROOM: usize = 36;
/// A warning or an error is worth this many lines. Other templates are cut to one.
const MOST_LINES: usize = 3;

enum Line<'a, const N: usize> {
    Heading(String),
    Row([String; N], &'a Template),
    Remark(String),
}

/// Rows of an id, `N` figures, a level and a template.
pub struct Table<'a, const N: usize> {
    titles: [&'a str; N],
    lines: Vec<Line<'a, N>>,
    width: Option<usize>,
}

impl<'a, const N: usize> Table<'a, N> {
    /// A table that is fitted to the terminal unless it is `wide`.
    pub fn new(titles: [&'a str; N], wide: bool) -> Self {
        Self {
            titles,
            lines: Vec::new(),
            width: terminal_width().filter(|_| !wide),
        }
    }

    pub fn heading(&mut self, text: String) {
        self.lines.push(Line::Heading(text));
    }

    pub fn row(&mut self, figures: [String; N], template: &'a Template) {
        self.lines.push(Line::Row(figures, template));
    }

    /// Adds a line below the last template.
    pub fn remark(&mut self, text: &str) {
        let text = terminal::printable(text).into_owned();
        self.lines.push(Line::Remark(text));
    }

    /// Prints the table, or nothing if it is empty.
    pub fn print(&self) -> io::Result<()> {
        if self.lines.is_empty() {
            return Ok(());
        }
        let layout = Layout::of(self);
        let titles = layout.lead("id", self.titles, "level", [Style::new(); 2]);
        let mut text = format!("{DIM}{titles}template{DIM:#}\n");
        let indent = " ".repeat(layout.indent());
        for line in &self.lines {
            match line {
                Line::Heading(heading) => {
                    let bold = Style::new().bold();
                    text += &format!("\n{bold}{heading}{bold:#}\n");
                }
                Line::Remark(remark) => {
                    for line in textwrap::wrap(remark, layout.room.unwrap_or(usize::MAX)) {
                        text += &format!("{indent}{DIM}{line}{DIM:#}\n");
                    }
                }
                Line::Row(figures, template) => {
                    let level = match template.concern() {
                        Concern::Failure => Some(Level::Warning),
                        _ => template.level(),
                    };
                    text += &layout.lead(
                        &template.id.to_string()[..ID_DIGITS],
                        figures.each_ref().map(String::as_str),
                        &level_cell(template),
                        [DIM, level_style(level)],
                    );
                    text += &fitted(template, layout.room).join(&format!("\n{indent}"));
                    text.push('\n');
                }
            }
        }
        anstream::stdout().write_all(text.as_bytes())
    }
}

/// The width of each column. One that has none is left out.
struct Layout<const N: usize> {
    id: usize,
    figures: [usize; N],
    level: usize,
    room: Option<usize>,
}

impl<const N: usize> Layout<N> {
    fn of(table: &Table<'_, N>) -> Self {
        let mut layout = Self {
            id: ID_DIGITS,
            figures: [0; N],
            level: 0,
            room: None,
        };
        let widen = |width: &mut usize, title: &str, cell: &str| {
            if !cell.is_empty() {
                *width = measure_text_width(cell).max(title.len()).max(*width);
            }
        };
        for line in &table.lines {
            if let Line::Row(figures, template) = line {
                for (column, figure) in figures.iter().enumerate() {
                    widen(&mut layout.figures[column], table.titles[column], figure);
                }
                widen(&mut layout.level, "level", &level_cell(template));
            }
        }
        if let Some(width) = table.width {
            if width < layout.indent() + LEAST_ROOM {
                layout.id = 0;
            }
            layout.room = Some(width.saturating_sub(layout.indent()).max(LEAST_ROOM / 3));
        }
        layout
    }

    fn indent(&self) -> usize {
        let widths = self.figures.iter().chain([&self.id, &self.level]);
        widths
            .filter(|width| **width > 0)
            .map(|width| width + 2)
            .sum()
    }

    /// What precedes a template.
    fn lead(&self, id: &str, figures: [&str; N], level: &str, styles: [Style; 2]) -> String {
        let left = |text: &str, width: usize, style: Style| match width {
            0 => String::new(),
            _ => format!("{style}{text:width$}{style:#}  "),
        };
        let mut lead = left(id, self.id, styles[0]);
        for (figure, width) in figures.into_iter().zip(self.figures) {
            if width > 0 {
                lead += &format!("{figure:>width$}  ");
            }
        }
        lead + &left(level, self.level, styles[1])
    }
}

/// The worst level, with how many records have it if that is alarming and not all do.
fn level_cell(template: &Template) -> String {
    match template.levels.last() {
        Some(&(level, count)) if level >= Level::Warning && count < template.count => {
            format!("{level} ×{}", HumanCount(count))
        }
        Some((level, _)) => level.to_string(),
        None if template.concern() == Concern::Failure => "failure".to_owned(),
        None => String::new(),
    }
}

/// The template's lines, each at most `room` columns wide.
fn fitted(template: &Template, room: Option<usize>) -> Vec<String> {
    let Some(room) = room.filter(|_| template.concern() >= Concern::Warning) else {
        return vec![styled(template, room)];
    };
    // Field names have no spaces, so no colour runs across a break.
    let mut lines: Vec<String> = Vec::new();
    for word in styled(template, Some(room * MOST_LINES)).split(' ') {
        let is_full = lines.len() == MOST_LINES;
        match lines.last_mut() {
            Some(line) if is_full || measure_text_width(line) + measure_text_width(word) < room => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines.into_iter().map(|line| cut(line, room)).collect()
}
