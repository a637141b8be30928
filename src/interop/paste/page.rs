//! A paste as a list of sections, each a label and the lines and fenced blocks under it.

use regex::regex;

use super::label::{Kind, Label};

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
    /// The lines of every fenced block.
    pub fences: Vec<Vec<&'a str>>,
    /// Whether the last section heads data, and has none so far.
    awaits_data: bool,
}

/// The marks and the language of a line that opens or closes a fenced block.
pub fn fence_of(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let info = line.trim_start_matches('`');
    let marks = &line[..line.len() - info.len()];
    if marks.len() >= 3 && !info.contains('`') { Some((marks, info.trim())) } else { None }
}

/// A row of tildes is a fence only under a heading; elsewhere it is likelier to be a row of a grid.
pub fn with_backtick_fences(text: &str) -> String {
    regex!(r"(?m)^(#+ [^\n]*\n+)~~~([a-z]*\n(?s:.*?)\n)~~~$").replace_all(text, "$1```$2```").into_owned()
}

/// A row of a grid, such as `# . #`, is not a Markdown heading.
fn is_heading(line: &str) -> bool {
    let text = line.trim_start_matches('#');
    let has_marks = (1..=6).contains(&(line.len() - text.len())) && text.starts_with(' ');
    has_marks && regex!(r"[A-Za-z]{2}|[^\x00-\x7f]|\+").is_match(text)
}

impl<'a> Page<'a> {
    pub fn new(text: &'a str, is_html: bool) -> Page<'a> {
        let is_marked =
            |line: &str| fence_of(line).is_some() || (line.starts_with(['#', '*']) && Label::of(line).is_some());
        let text_markup = if text.lines().any(is_marked) { Markup::Markdown } else { Markup::Plain };
        let markup = if is_html { Markup::Html } else { text_markup };
        let mut page = Page { text, markup, sections: Vec::new(), fences: Vec::new(), awaits_data: false };
        page.open(Label::OTHER, "");
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            let Some((open, info)) = fence_of(line) else {
                page.line(line, markup != Markup::Plain);
                continue;
            };
            let indent = &line[..line.len() - line.trim_start().len()];
            let closes = |line: &str| fence_of(line).is_some_and(|(marks, _)| marks.starts_with(open));
            let inside = lines.by_ref().take_while(|line| !closes(line));
            page.fence(info, inside.map(|line| line.strip_prefix(indent).unwrap_or(line)).collect());
        }
        page
    }

    fn open(&mut self, label: Label<'a>, heading: &'a str) {
        self.awaits_data = label.heads_data() && !is_filled(label.rest);
        self.sections.push(Section { label, heading, items: Vec::new() });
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

    fn fence(&mut self, info: &'a str, lines: Vec<&'a str>) {
        let kinds = || lines.iter().filter_map(|line| Label::of(line)).map(|label| label.kind);
        let first = lines.iter().find(|line| !line.trim().is_empty()).and_then(|line| Label::of(line));
        let holds_labels = first.is_some_and(|label| label.heads_data())
            || (kinds().any(|kind| kind == Kind::Input) && kinds().any(|kind| kind == Kind::Output));
        self.fences.push(lines.clone());
        // Hydro names a sample in its fence: `input1`.
        if let Some(found) = regex!(r"^(in|out)put([0-9]{1,5})$").captures(info) {
            let kind = if &found[1] == "in" { Kind::Input } else { Kind::Output };
            if self.awaits_data && self.sections.last().is_some_and(|section| section.label.kind == kind) {
                self.sections.pop();
            }
            self.open(Label { kind, explicit: true, number: found[2].parse().ok(), rest: "" }, info);
            self.push(Item::Fence(lines));
        } else if holds_labels && !self.awaits_data {
            for line in lines {
                self.line(line, false);
            }
            self.open(Label::OTHER, "");
        } else {
            self.push(Item::Fence(lines));
        }
    }
}

/// Puts each label at the start of a line: out of a quotation or a comment, and apart from the label before it.
pub fn isolate_labels(text: &str) -> String {
    let margin = regex!(r"^\s*(?:>|//[/!]?|\*|#)(?: |$)|^>");
    let mark = |line: &str| margin.find(line).map(|found| found.as_str().trim().to_owned());
    let lines: Vec<&str> = text.lines().collect();
    let mut freed = String::new();
    for run in lines.chunk_by(|a, b| mark(a).is_some() && mark(a) == mark(b)) {
        let is_quotation = run[0].starts_with('>');
        let inner = |line: &'_ str| margin.replace(line, "").into_owned();
        let labels = run.iter().filter(|line| Label::of(&inner(line)).is_some_and(|label| label.heads_data()));
        let has_margin = mark(run[0]).is_some() && labels.count() >= if is_quotation { 1 } else { 2 };
        for line in run {
            freed += &split_labels(&if has_margin { inner(line) } else { (*line).to_owned() });
            freed.push('\n');
        }
    }
    freed
}

/// Breaks up `Example 1: Input: n = 1 Output: 2`, as a blog's quotation runs it together.
fn split_labels(line: &str) -> String {
    let later = regex!(r"(?:<br ?/?>\s*)?(?:\*\*)?(?:Input|Output|Explanation|[输輸][入出]|解[释釋])(?:\*\*)?[:：]");
    let Some(label) = Label::of(line).filter(|label| label.kind != Kind::Other && later.is_match(label.rest)) else {
        return line.to_owned();
    };
    let rest_start = line.rfind(label.rest).unwrap_or(0);
    let (mut split, mut done, mut quotes) = (String::new(), 0, 0);
    for found in later.find_iter(line).filter(|found| found.start() >= rest_start) {
        quotes += line[done..found.start()].matches('"').count();
        split += &line[done..found.start()];
        done = found.start();
        if quotes % 2 == 0 {
            split.push('\n');
            done += found.as_str().find('>').map_or(0, |end| end + 1);
        }
    }
    split + &line[done..]
}

/// The heading for one cell of a table's column. Every row repeats it, so a long one is cut.
pub fn cell_heading(head: &str) -> String {
    format!("### {}", &head[..head.floor_char_boundary(120)])
}

/// Rewrites each Markdown table of inputs and outputs as labelled blocks.
pub fn unfold_tables(text: &str) -> String {
    fn cells(line: &str) -> Vec<&str> {
        line.trim().trim_matches('|').split('|').map(str::trim).collect()
    }
    let kind = |cell: &str| Label::of(cell).map(|label| label.kind);
    let lines: Vec<&str> = text.lines().collect();
    let mut unfolded = String::new();
    for run in lines.chunk_by(|a, b| a.starts_with('|') && b.starts_with('|')) {
        let heads = if run.len() > 2 { cells(run[0]) } else { Vec::new() };
        if heads.len() >= 2 && kind(heads[0]) == Some(Kind::Input) && kind(heads[1]) == Some(Kind::Output) {
            for (head, cell) in run[2..].iter().flat_map(|row| heads.iter().zip(cells(row))) {
                unfolded += &format!("{}\n{}\n", cell_heading(head), regex!(r"<br ?/?>").replace_all(cell, "\n"));
            }
            unfolded += "### Notes\n";
        } else {
            unfolded += &(run.join("\n") + "\n");
        }
    }
    unfolded
}
