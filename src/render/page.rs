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
fn is_control(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` as one line, with its control characters spelled out. Tabs stay.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    escape(text, '\t', |letter| letter.escape_default().to_string())
}

/// Apart from line ends, JSON has control characters only within strings, where they may be spelled out.
pub fn escape_json(json: &str) -> Cow<'_, str> {
    escape(json, '\n', |letter| format!("\\u{:04x}", u32::from(letter)))
}

fn escape(text: &str, kept: char, spell: fn(char) -> String) -> Cow<'_, str> {
    let is_unsafe = |letter| letter != kept && is_control(letter);
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::new();
    for letter in text.chars() {
        if is_unsafe(letter) { safe.push_str(&spell(letter)) } else { safe.push(letter) }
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

    /// A cell whose column is aligned to the right.
    pub fn figure(style: Style, text: impl AsRef<str>) -> Cell {
        Cell { is_figure: true, ..Cell::new(style, text) }
    }
}

pub struct Page {
    text: String,
    is_styled: bool,
}

impl Page {
    pub fn new(is_styled: bool) -> Page {
        Page { text: String::new(), is_styled }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn put(&mut self, style: Style, text: impl AsRef<str>) -> &mut Page {
        let text = escape_controls(text.as_ref());
        let style = if self.is_styled && !text.is_empty() { style } else { PLAIN };
        let _ = write!(self.text, "{style}{text}{style:#}");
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
        let titles: Vec<Cell> = header.iter().map(|title| Cell::new(DIM, title)).collect();
        let layout = |column: usize| {
            let mut cells = rows.iter().filter_map(|row| row.get(column));
            let widest = cells.clone().map(|cell| cell.text.width()).max().unwrap_or(0);
            let title = header.get(column).map_or(0, |title| title.width());
            (if widest == 0 { 0 } else { widest.max(title) }, cells.any(|cell| cell.is_figure))
        };
        let columns: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(layout).collect();
        let has_header = !header.is_empty() && !rows.is_empty();
        for row in has_header.then_some(&titles).into_iter().chain(rows) {
            self.pad(indent);
            for (cell, &(width, is_figure)) in row.iter().zip(&columns).filter(|(_, (width, _))| *width > 0) {
                let slack = width - cell.text.width();
                let (left, right) = if is_figure { (slack, 0) } else { (0, slack) };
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
        let mut page = Page::new(false);
        let row = |name, figure| vec![Cell::new(PLAIN, name), Cell::new(PLAIN, ""), Cell::figure(PLAIN, figure)];
        page.table(0, &["id", "note", "n"], &[row("推箱子", "1"), row("abc", "20")]);
        assert_eq!(page.text(), "id       n\n推箱子   1\nabc     20\n");
    }
}
