//! A paste as a list of sections, each a label and the lines and fenced blocks under it.

use std::ops::Range;

use regex::regex;

use super::fences::{self, Block, fence_of};
use super::label::{Kind, Label};
use super::{language, prose};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Plain,
    Markdown,
    /// Markdown that was made from HTML.
    Html,
}

#[derive(Clone, Debug)]
pub enum Item<'a> {
    Line(&'a str),
    Fence(Vec<&'a str>),
}

#[derive(Clone, Debug)]
pub struct Section<'a> {
    pub label: Label<'a>,
    /// The label's whole line.
    pub heading: &'a str,
    pub items: Vec<Item<'a>>,
    /// The offset in the page of the label's line, or of the fence that holds it.
    pub at: usize,
}

pub struct Code<'a> {
    pub language: &'static str,
    pub lines: Vec<&'a str>,
    pub range: Range<usize>,
}

impl<'a> Section<'a> {
    /// Every line after the label, fenced or not.
    pub fn lines(&self) -> impl Iterator<Item = &'a str> {
        let below = self.items.iter().flat_map(|item| match item {
            Item::Line(line) => std::slice::from_ref(line),
            Item::Fence(lines) => lines,
        });
        Some(self.label.rest).filter(|rest| !rest.is_empty()).into_iter().chain(below.copied())
    }

    pub fn filled_lines(&self) -> impl Iterator<Item = &'a str> {
        self.lines().filter(|line| is_filled(line))
    }
}

fn is_filled(line: &str) -> bool {
    !line.trim().is_empty() && !super::label::is_button(line)
}

pub struct Page<'a> {
    pub text: &'a str,
    pub markup: Markup,
    pub sections: Vec<Section<'a>>,
    /// The blocks that are code. Each ends the section before it.
    pub code: Vec<Code<'a>>,
    /// The offset of the block that is being read.
    at: usize,
    /// Whether the last section heads data, and has none so far.
    awaits_data: bool,
}

/// A row of a grid, such as `# . #`, is not a Markdown heading.
pub fn is_heading(line: &str) -> bool {
    let text = line.trim_start_matches('#');
    let has_marks = (1..=6).contains(&(line.len() - text.len())) && text.starts_with(' ');
    has_marks && regex!(r"[A-Za-z]{2}|[^\x00-\x7f]|\+|[0-9]{3}").is_match(text)
}

/// Whether a label comes before any code or comment. The explanation below it may well look like code.
fn is_statement(lines: &[&str]) -> bool {
    let opens_comment = |line: &str| regex!(r#"^\s*(?:/[*/]|#|"""|''')"#).is_match(line);
    let mut above_code = lines.iter().take_while(|line| !prose::is_code(line) && !opens_comment(line));
    above_code.any(|line| Label::of(line).is_some_and(|label| label.heads_data()))
}

impl<'a> Page<'a> {
    pub fn new(text: &'a str, is_html: bool) -> Page<'a> {
        let is_marked =
            |line: &str| fence_of(line).is_some() || (line.starts_with(['#', '*']) && Label::of(line).is_some());
        let text_markup = if text.lines().any(is_marked) { Markup::Markdown } else { Markup::Plain };
        let markup = if is_html { Markup::Html } else { text_markup };
        let mut page = Page { text, markup, sections: Vec::new(), code: Vec::new(), at: 0, awaits_data: false };
        page.open(Label::OTHER, "");
        for (range, block) in fences::blocks(text) {
            page.at = range.start;
            match block {
                Block::Line(line) => page.line(line, markup != Markup::Plain),
                Block::Fence { info, lines } => page.fence(info, lines, range),
            }
        }
        page
    }

    fn open(&mut self, label: Label<'a>, heading: &'a str) {
        // `Sample Input` may only head `Sample Input 1` and `Sample Input 2`.
        if self.awaits_data {
            self.sections.pop_if(|empty| empty.label.kind == label.kind && label.explicit);
        }
        self.awaits_data = label.heads_data() && !is_filled(label.rest);
        self.sections.push(Section { label, heading, items: Vec::new(), at: self.at });
    }

    fn push(&mut self, item: Item<'a>) {
        self.awaits_data &= match &item {
            Item::Line(line) => !is_filled(line),
            Item::Fence(lines) => !lines.iter().any(|line| is_filled(line)),
        };
        if let Some(section) = self.sections.last_mut() {
            section.items.push(item);
        }
    }

    fn line(&mut self, line: &'a str, has_headings: bool) {
        let current = self.sections.last().map(|section| section.label);
        let sample = current.filter(|label| label.explicit && label.heads_data());
        // Under `Sample Output`, a line such as `Output: 3` is the sample itself.
        let is_due = |label: &Label| sample.is_some_and(|sample| sample.kind == label.kind || self.awaits_data);
        let is_data = |label: &Label| !label.explicit && !label.rest.is_empty() && is_due(label);
        match Label::of(line).filter(|label| !is_data(label)) {
            Some(label) => self.open(label, line),
            None if has_headings && is_heading(line) => self.open(Label::OTHER, line),
            None => self.push(Item::Line(line)),
        }
    }

    fn fence(&mut self, info: &'a str, lines: Vec<&'a str>, range: Range<usize>) {
        let kinds = || lines.iter().filter_map(|line| Label::of(line)).map(|label| label.kind);
        let first_line = lines.iter().find(|line| !line.trim().is_empty()).map_or("", |line| line.trim());
        let starts_with_label =
            Label::of(first_line).is_some_and(|label| label.heads_data() || label.kind == Kind::Example);
        let holds_labels =
            starts_with_label || (kinds().any(|kind| kind == Kind::Input) && kinds().any(|kind| kind == Kind::Output));
        let is_sample = (self.awaits_data && self.sections.last().is_some_and(|section| section.label.explicit))
            || (holds_labels && is_statement(&lines));
        if !is_sample && let Some(language) = language::of(info, &lines.join("\n")) {
            self.code.push(Code { language, lines, range });
            self.open(Label::OTHER, "");
        // Hydro names a sample in its fence, with any lines to highlight: `input1|2,3`.
        } else if let Some(found) = regex!(r"^(in|out)put([0-9]{1,5})(?:\|[0-9,]*)?$").captures(info) {
            let kind = if &found[1] == "in" { Kind::Input } else { Kind::Output };
            self.open(Label { kind, explicit: true, number: found[2].parse().ok(), rest: "" }, info);
            self.push(Item::Fence(lines));
        } else if holds_labels && !self.awaits_data {
            for line in lines {
                self.line(line, false);
            }
            // A block of one label may have its data in the next.
            if !self.awaits_data {
                self.open(Label::OTHER, "");
            }
        } else {
            self.push(Item::Fence(lines));
        }
    }
}
