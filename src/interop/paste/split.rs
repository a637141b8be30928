//! Cutting a page of several problems into one part for each.
//!
//! Samples show where the problems are. Between two of them, code, a new statement or a title shows that another
//! problem starts.

use std::ops::Range;

use regex::regex;

use super::fences::{self, Block};
use super::label::{Kind, Label};
use super::page::{Page, Section, is_heading};
use super::pairs::Pair;
use super::{Notes, facts, prose, quoted};

pub struct Part {
    pub range: Range<usize>,
    pub title: Option<String>,
    pub notes: Notes,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    at: usize,
    text: &'a str,
}

impl Line<'_> {
    /// The level of a heading that is no label.
    fn level(self) -> Option<usize> {
        let is_title = is_heading(self.text) && Label::of(self.text).is_none();
        is_title.then(|| self.text.len() - self.text.trim_start_matches('#').len())
    }

    fn is_numbered(self) -> bool {
        facts::is_numbered(self.text) && facts::can_be_title(self.text)
    }

    /// `2. Faster` may be a step of one post, but `206. Reverse` and `7-2 Reverse` are problems.
    fn names_a_problem(self) -> bool {
        self.is_numbered() && !regex!(r"^[0-9][.:：、)]").is_match(&facts::plain(self.text))
    }
}

struct Splitter<'a> {
    page: &'a Page<'a>,
    /// The filled lines outside fences.
    lines: Vec<Line<'a>>,
}

/// The parts of the page, or none if all of it is one problem.
pub fn parts(page: &Page, pairs: &[Pair]) -> Vec<Part> {
    let Some(first) = pairs.first() else { return Vec::new() };
    let line = |(range, block): (Range<usize>, _)| match block {
        Block::Line(text) if !str::trim(text).is_empty() => Some(Line { at: range.start, text }),
        _ => None,
    };
    let splitter = Splitter { page, lines: fences::blocks(page.text).into_iter().filter_map(line).collect() };
    let top = Line { at: 0, text: "" };
    let mut starts = vec![splitter.start_in(0..first.input.at).unwrap_or(top)];
    let mut own = 0;
    for index in 1..pairs.len() {
        if let Some(start) = splitter.next_problem(starts[starts.len() - 1], &pairs[own..index], &pairs[index]) {
            starts.push(start);
            own = index;
        }
    }
    // Code before the first title shows a notebook of many things, even if only one has a sample.
    let is_notebook = starts[0].level().is_some()
        && page.code.get(1).is_some_and(|second| second.range.end <= starts[0].at)
        && page.code.last().is_some_and(|last| last.range.start > first.input.at);
    let is_single = starts.len() == 1 && !is_notebook;
    let ends = starts.iter().skip(1).map(|next| next.at).chain([page.text.len()]);
    let mut parts: Vec<Part> =
        starts.iter().zip(ends).map(|(start, end)| splitter.part(*start, end, is_single)).collect();
    let is_sibling = |line: &&Line| {
        let is_alike = is_notebook || (line.names_a_problem() && starts[0].names_a_problem());
        is_alike && line.level().is_some() && line.level() == starts[0].level()
    };
    if let Some(earlier) = splitter.lines_in(0..starts[0].at).iter().find(is_sibling) {
        note_left_out(earlier, &mut parts[0].notes);
    } else if is_single && parts[0].range.end == page.text.len() {
        return Vec::new();
    } else if is_single {
        (parts[0].range.start, parts[0].title) = (0, None);
    }
    parts
}

fn note_left_out(title: &Line, notes: &mut Notes) {
    notes.add(format!("left out the part from {}: it has no sample", quoted(&facts::plain(title.text))));
}

impl<'a> Splitter<'a> {
    fn lines_in(&self, range: Range<usize>) -> &[Line<'a>] {
        let index = |at: usize| self.lines.partition_point(|line| line.at < at);
        &self.lines[index(range.start.min(range.end))..index(range.end)]
    }

    fn sections_in(&self, range: Range<usize>) -> &[Section<'a>] {
        let index = |at: usize| self.page.sections.partition_point(|section| section.at < at);
        &self.page.sections[index(range.start.min(range.end))..index(range.end)]
    }

    /// Where the last code in `range` ends.
    fn after_code(&self, range: Range<usize>) -> Option<usize> {
        self.page.code.iter().rfind(|block| range.contains(&block.range.start)).map(|block| block.range.end)
    }

    /// The first label in `range` that belongs to a statement: its description or its input's format.
    fn statement_in(&self, range: Range<usize>) -> Option<usize> {
        let is_format = |section: &Section| {
            section.label.kind == Kind::Input
                && !section.label.explicit
                && section.filled_lines().any(prose::is_sentence)
        };
        let mut sections = self.sections_in(range).iter();
        sections.find(|section| section.label.kind == Kind::Statement || is_format(section)).map(|section| section.at)
    }

    /// The number of the sample, which may stand in an `Example 2` above it.
    fn number(&self, pair: &Pair) -> Option<u32> {
        let above = self.sections_in(0..pair.input.at + 1).iter().rev().take(4);
        let example = above
            .take_while(|it| it.label.kind != Kind::Output || it.at == pair.input.at)
            .find(|it| it.label.kind == Kind::Example);
        pair.input.label.number.or(example.and_then(|section| section.label.number))
    }

    /// Where another problem starts, if `next` is not a sample of the one that has `title` and the samples `own`.
    fn next_problem(&self, title: Line, own: &[Pair], next: &Pair) -> Option<Line<'a>> {
        let last = own.last()?;
        let gap = last.output.at + 1..next.input.at;
        let has_code = self.after_code(gap.clone()).is_some();
        let has_statement = self.statement_in(gap.clone()).is_some();
        let start =
            self.start_in(gap.clone()).or_else(|| Some(Line { at: self.after_code(gap.clone())?, text: "" }))?;
        let is_titled = start.names_a_problem() || (start.is_numbered() && (title.is_numbered() || has_code));
        let is_sibling = start.level().is_some() && start.level() == title.level();
        let has_prose =
            self.lines_in(start.at..gap.end).iter().any(|line| line.text.len() > 30 && prose::is_sentence(line.text));
        let counts_on = self.number(next).is_some_and(|number| number > self.number(last).unwrap_or(1));
        let is_repeated = own.iter().take(20).any(|pair| words(pair).eq(words(next)));
        let is_translated = prose::has_cjk(last.input.heading) != prose::has_cjk(next.input.heading);
        let is_another = if counts_on {
            has_code && has_statement
        } else if is_repeated || (is_translated && !has_code) {
            let is_renumbered = is_titled && facts::number(start.text) != facts::number(title.text);
            (is_renumbered && (has_code || is_sibling)) || (has_code && (has_statement || (is_sibling && has_prose)))
        } else {
            let counts_afresh = has_code && self.number(next) == Some(1);
            has_statement
                || counts_afresh
                || (is_titled && (has_prose || is_sibling))
                || (has_prose && (has_code || is_sibling))
        };
        is_another.then_some(start)
    }

    /// The first line of the problem whose samples follow `gap`.
    fn start_in(&self, gap: Range<usize>) -> Option<Line<'a>> {
        let after_code = self.after_code(gap.clone());
        // A statement may quote code, so a title may also lie before it.
        let found = after_code.and_then(|end| self.title_in(end..gap.end));
        let quotes_code = gap.start == 0 || after_code.is_none() || self.statement_in(gap.start..after_code?).is_some();
        if let Some(title) = found.or_else(|| self.title_in(gap.clone()).filter(|_| quotes_code)) {
            return Some(title);
        }
        let zone = after_code.unwrap_or(gap.start)..gap.end;
        let lines = self.lines_in(zone.clone());
        let Some(label) = self.statement_in(zone) else {
            return lines.first().copied().filter(|_| after_code.is_some());
        };
        let above = &lines[..lines.partition_point(|line| line.at < label)];
        let is_description = self.sections_in(label..label + 1).iter().any(|it| it.label.kind == Kind::Statement);
        let is_title = |line: &&Line| {
            facts::can_be_title(line.text) && (after_code.is_some() || !prose::is_sentence(line.text) || is_description)
        };
        // With no code before it, the line right under the last output's label is that output.
        let above = if after_code.is_some() || gap.start == 0 { above } else { above.get(1..).unwrap_or(&[]) };
        let title = above
            .iter()
            .rev()
            .take(3)
            .find(is_title)
            .or(above.iter().find(|line| prose::is_sentence(line.text) && after_code.is_some()));
        title.or(lines.iter().find(|line| line.at >= label)).copied()
    }

    fn title_in(&self, zone: Range<usize>) -> Option<Line<'a>> {
        let first = self.first_title_in(zone.clone())?;
        // Problems with no sample may come first.
        let is_later = |line: &&Line| {
            first.level().is_some()
                && line.level() == first.level()
                && line.names_a_problem() == first.names_a_problem()
        };
        let later = self.lines_in(first.at..zone.end).iter().rev().filter(is_later).take(20);
        Some(
            later
                .copied()
                .find(|line| line.names_a_problem() || self.statement_in(line.at..zone.end).is_some())
                .unwrap_or(first),
        )
    }

    fn first_title_in(&self, zone: Range<usize>) -> Option<Line<'a>> {
        let end = self.statement_in(zone.clone()).map_or(zone.end, |label| label + 1);
        let lines = self.lines_in(zone.start..end);
        let headings = || lines.iter().copied().filter(|line| line.level().is_some());
        let numbered = headings().rfind(|line| line.names_a_problem()).or(headings().rfind(|line| line.is_numbered()));
        // Numbered lines in a row are a list.
        let stands_alone = |run: &&[Line]| run.len() == 1 && run[0].is_numbered();
        let alone = || {
            lines
                .chunk_by(|a, b| facts::is_numbered(a.text) && facts::is_numbered(b.text))
                .filter(stands_alone)
                .map(|run| run[0])
        };
        let innermost = || headings().next_back().filter(|_| end < zone.end);
        numbered
            .or_else(innermost)
            .or_else(|| headings().rev().min_by_key(|line| line.level()))
            .or_else(|| alone().find(|line| line.names_a_problem()))
            .or_else(|| alone().next())
    }

    /// A problem ends early at the title of one with no sample, whose code is not its own.
    fn part(&self, start: Line, mut end: usize, is_single: bool) -> Part {
        let mut notes = Notes::default();
        let ends_it = |line: &&Line| {
            let is_outer = line.level().zip(start.level()).is_some_and(|(level, own)| level <= own);
            let follows_code = || self.after_code(start.at..line.at).is_some();
            if line.level().is_some() && line.names_a_problem() && facts::number(line.text) != facts::number(start.text)
            {
                return (is_outer && start.names_a_problem()) || follows_code();
            }
            is_outer && !is_single && !start.names_a_problem() && follows_code()
        };
        let last_sample = self
            .sections_in(start.at..end)
            .iter()
            .rfind(|it| it.label.kind == Kind::Output)
            .map_or(start.at, |it| it.at);
        if let Some(other) = self.lines_in(last_sample + 1..end).iter().find(ends_it) {
            if self.after_code(other.at..end).is_some() || other.names_a_problem() {
                note_left_out(other, &mut notes);
            }
            end = other.at;
        }
        let title = facts::can_be_title(start.text).then(|| facts::title_of(start.text));
        Part { range: start.at..end, title, notes }
    }
}

/// The start of a sample, without the blanks that a translation may change.
fn words<'a>(pair: &'a Pair) -> impl Iterator<Item = char> + 'a {
    let lines = pair.input.filled_lines().take(3).chain(pair.output.filled_lines().take(1));
    lines.flat_map(str::chars).filter(char::is_ascii_alphanumeric).take(400)
}
