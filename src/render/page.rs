//! Styled text under construction. All text enters through here, so none of it can steer a terminal.

use std::borrow::Cow;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::model::Verdict;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GREEN.bold(),
        Verdict::Wa | Verdict::Re | Verdict::Ce => RED.bold(),
        Verdict::Tle | Verdict::Mle | Verdict::Ole => YELLOW.bold(),
        Verdict::Je => AnsiColor::Magenta.on_default().bold(),
        Verdict::Ran => CYAN.bold(),
        Verdict::Skip => DIM,
    }
}

/// Whether `letter` moves the cursor, starts an escape sequence, or reorders the text around it.
pub fn is_control(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` as one line, with its control characters spelled out. Tabs stay.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    let is_unsafe = |letter| letter != '\t' && is_control(letter);
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::new();
    for letter in text.chars() {
        if is_unsafe(letter) { safe.extend(letter.escape_default()) } else { safe.push(letter) }
    }
    Cow::Owned(safe)
}

pub struct Cell {
    text: String,
    style: Style,
    is_figure: bool,
}

impl Cell {
    pub fn new(style: Style, text: impl AsRef<str>) -> Cell {
        Cell { text: escape_controls(text.as_ref()).replace('\t', " "), style, is_figure: false }
    }

    /// A cell that is aligned to the right.
    pub fn figure(style: Style, text: impl AsRef<str>) -> Cell {
        Cell { is_figure: true, ..Cell::new(style, text) }
    }
}

#[derive(Default)]
pub struct Page {
    text: String,
    is_unstyled: bool,
}

impl Page {
    /// A page for a file, on which styles leave no trace.
    pub fn unstyled() -> Page {
        Page { text: String::new(), is_unstyled: true }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn put(&mut self, style: Style, text: impl AsRef<str>) -> &mut Page {
        let text = escape_controls(text.as_ref());
        if self.is_unstyled || text.is_empty() {
            self.text.push_str(&text);
        } else {
            let _ = write!(self.text, "{style}{text}{style:#}");
        }
        self
    }

    pub fn pad(&mut self, columns: usize) -> &mut Page {
        self.text.extend(std::iter::repeat_n(' ', columns));
        self
    }

    pub fn end(&mut self) -> &mut Page {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
        self
    }

    /// Leaves one empty line, except at the top.
    pub fn gap(&mut self) -> &mut Page {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.end();
        }
        self
    }

    /// Ends the current line with `text`, whose later lines start at column `indent`.
    pub fn paragraph(&mut self, indent: usize, style: Style, text: &str) {
        let mut lines = text.lines();
        self.put(style, lines.next().unwrap_or_default()).end();
        for line in lines {
            self.pad(indent).put(style, line).end();
        }
    }

    /// `label: text`, as in `warning: ...`.
    pub fn labelled(&mut self, indent: usize, style: Style, label: &str, text: &str) {
        self.pad(indent).put(style, label).put(style, ":").pad(1).paragraph(indent + label.len() + 2, PLAIN, text);
    }

    /// Aligns `rows`. A column that is empty below the `header` is left out.
    pub fn table(&mut self, indent: usize, header: &[&str], rows: &[Vec<Cell>]) {
        let count = rows.iter().map(Vec::len).max().unwrap_or(0);
        let cells = |column: usize| rows.iter().filter_map(move |row| row.get(column));
        let titles: Vec<Cell> = (header.iter().enumerate())
            .map(|(column, title)| Cell {
                is_figure: cells(column).any(|cell| cell.is_figure),
                ..Cell::new(DIM, title)
            })
            .collect();
        let widths: Vec<usize> = (0..count)
            .map(|column| match cells(column).map(|cell| cell.text.width()).max() {
                None | Some(0) => 0,
                Some(widest) => widest.max(titles.get(column).map_or(0, |title| title.text.width())),
            })
            .collect();
        for row in Some(&titles).filter(|titles| !titles.is_empty() && count > 0).into_iter().chain(rows) {
            self.pad(indent);
            for (cell, &width) in row.iter().zip(&widths).filter(|&(_, &width)| width > 0) {
                let slack = width - cell.text.width();
                let (left, right) = if cell.is_figure { (slack, 0) } else { (0, slack) };
                self.pad(left).put(cell.style, &cell.text).pad(right + 2);
            }
            self.end();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(escape_controls("a\x1b[2J\r\u{9b}\u{202e}\t密"), "a\\u{1b}[2J\\r\\u{9b}\\u{202e}\t密");
    }

    #[test]
    fn a_table_aligns_wide_characters_and_drops_empty_columns() {
        let mut page = Page::unstyled();
        let row = |name, figure| vec![Cell::new(PLAIN, name), Cell::new(PLAIN, ""), Cell::figure(PLAIN, figure)];
        page.table(0, &["id", "note", "n"], &[row("推箱子", "1"), row("abc", "20")]);
        assert_eq!(page.text(), "id       n\n推箱子   1\nabc     20\n");
    }
}
