//! Draws a diff: side by side when the lines are short, else one above the other.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::page::{DIM, GREEN, PLAIN, Page, RED};
use crate::model::{Diff, DiffLine, DiffRow, text};

/// The columns that the two sides may take together.
const SIDE_BY_SIDE_WIDTH: usize = 66;
const ABSENT: &str = "(no line)";

pub fn write(page: &mut Page, indent: usize, diff: &Diff) {
    if diff.rows.is_empty() {
        return;
    }
    let widest =
        |side: fn(&DiffRow) -> &Option<DiffLine>| diff.rows.iter().map(|row| width(side(row))).max().unwrap_or(0);
    let (left, right) = (widest(|row| &row.expected).max("expected".len()), widest(|row| &row.found));
    let gutter = diff.rows.iter().map(|row| label(row).len()).max().unwrap_or(0).max("line".len());
    let is_side_by_side = left + right <= SIDE_BY_SIDE_WIDTH;
    if is_side_by_side {
        page.pad(indent + 2).put(DIM, format!("{:>gutter$} │ {:left$} │ found", "line", "expected")).end();
    }
    let first = diff.rows.iter().position(|row| row.differs);
    let mut next = 1;
    for (index, row) in diff.rows.iter().enumerate() {
        if row.number() > next && diff.rows.len() > 1 {
            page.pad(indent + 1 + gutter).put(DIM, "⋮").end();
        }
        next = row.number().saturating_add(1);
        let mark = if row.differs { "!" } else { " " };
        let pointer = if Some(index) == first { ">" } else { mark };
        page.pad(indent).put(RED.bold(), pointer).put(DIM, format!(" {:>gutter$} │", label(row))).pad(1);
        let (good, bad) = if row.differs { (GREEN, RED) } else { (PLAIN, PLAIN) };
        let carets = Some(index) == first && [&row.expected, &row.found].into_iter().flatten().any(is_partly_marked);
        let continued = |page: &mut Page| {
            page.pad(indent + 3 + gutter).put(DIM, "│").pad(1);
        };
        if is_side_by_side {
            line(page, good, &row.expected);
            page.pad(left - width(&row.expected) + 1).put(DIM, "│").pad(1);
            line(page, bad, &row.found);
            if carets {
                continued(page.end());
                let used = underline(page, good, &row.expected);
                page.pad((left + 1).saturating_sub(used)).put(DIM, "│").pad(1);
                underline(page, bad, &row.found);
            }
        } else if row.differs {
            line(page.put(DIM, "expected "), good, &row.expected);
            continued(page.end());
            line(page.put(DIM, "found    "), bad, &row.found);
            if carets {
                continued(page.end());
                underline(page.pad("expected ".len()), bad, &row.found);
            }
        } else {
            line(page.pad("expected ".len()), PLAIN, if row.found.is_some() { &row.found } else { &row.expected });
        }
        page.end();
    }
    if diff.rows.len() > 1 && next <= diff.output_lines.max(diff.answer_lines) {
        page.pad(indent + 1 + gutter).put(DIM, "⋮").end();
    }
    if diff.answer_lines.max(diff.output_lines) > 1 {
        page.pad(indent).put(DIM, tally(diff)).end();
    }
}

pub fn shows_whole_output(diff: &Diff) -> bool {
    let is_whole = |line: &&DiffLine| !line.before.starts_with('…') && !line.after.ends_with('…');
    diff.rows.iter().filter_map(|row| row.found.as_ref()).filter(is_whole).count() as u64 == diff.output_lines
}

fn tally(diff: &Diff) -> String {
    let lines = |count: u64| text::count(count as usize, "line");
    let sizes = format!("the answer has {} and the output {}", lines(diff.answer_lines), diff.output_lines);
    let Some(differing) = diff.differing_lines else { return sizes };
    let floor = if diff.count_cut { "at least " } else { "" };
    let verb = if differing == 1 { "differs" } else { "differ" };
    if diff.answer_lines == diff.output_lines {
        format!("{floor}{differing} of {} {verb}", lines(diff.answer_lines))
    } else {
        format!("{floor}{} {verb}; {sizes}", lines(differing))
    }
}

/// The line's number, or both numbers where the sides have drifted apart.
fn label(row: &DiffRow) -> String {
    match (&row.expected, &row.found) {
        (Some(expected), Some(found)) if expected.number != found.number => {
            format!("{}/{}", expected.number, found.number)
        }
        _ => row.number().to_string(),
    }
}

fn width(line: &Option<DiffLine>) -> usize {
    line.as_ref().map_or(ABSENT.len(), |line| line.before.width() + line.marked.width() + line.after.width())
}

fn is_partly_marked(line: &DiffLine) -> bool {
    !line.before.is_empty() || (!line.marked.is_empty() && !line.after.is_empty())
}

fn line(page: &mut Page, style: Style, line: &Option<DiffLine>) {
    match line {
        Some(line) => page.put(style, &line.before).put(style.bold().invert(), &line.marked).put(style, &line.after),
        None => page.put(DIM, ABSENT),
    };
}

/// Puts carets under the marked text, for readers without colour, and says how many columns that took.
fn underline(page: &mut Page, style: Style, line: &Option<DiffLine>) -> usize {
    let Some(line) = line else { return 0 };
    let (lead, carets) = (line.before.width(), line.marked.width().max(1));
    page.pad(lead).put(style.bold(), "^".repeat(carets));
    lead + carets
}
