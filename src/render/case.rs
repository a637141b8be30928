//! One result in full: what went in, what came out, and what to try next.

use super::diff;
use super::page::{BOLD, CYAN, DIM, PLAIN, Page, verdict_style};
use crate::model::{Award, Bytes, CaseReport, Detail, Excerpt, Verdict, from_millis, show_duration, show_score, text};

const INDENT: usize = 4;
const LINE_WIDTH: usize = 240;
/// An input of more lines is shown by its first few.
const INPUT_LINES: usize = 12;
const PREVIEW_LINES: usize = 3;
/// Longer texts lose their middle.
const QUOTED_LINES: usize = 40;

pub fn time(millis: f64) -> String {
    show_duration(from_millis(millis))
}

pub fn memory(kib: u64) -> String {
    Bytes::kib(kib).to_string()
}

/// What the result earned and how it came about, where that is unusual.
pub fn remarks(case: &CaseReport) -> impl Iterator<Item = String> {
    let award = case.award.map(|award| match award {
        Award::Fraction(share) => format!("{}% of the points", show_score(share * 100.0)),
        Award::Points(points) => format!("{} point{}", show_score(points), if points == 1.0 { "" } else { "s" }),
    });
    let origin = [case.cached.then_some("cached"), case.rerun.then_some("run again alone")];
    award.into_iter().chain(origin.into_iter().flatten().map(str::to_owned))
}

pub fn in_full(page: &mut Page, solution: Option<&str>, case: &CaseReport) {
    page.gap().pad(2).put(verdict_style(case.verdict), case.verdict.code()).pad(2);
    if let Some(solution) = solution {
        page.put(BOLD, solution).put(PLAIN, " on ");
    }
    let figures: Vec<String> = [time(case.cpu_ms), memory(case.memory_kib)].into_iter().chain(remarks(case)).collect();
    page.put(BOLD, &case.name).pad(2).put(DIM, format!("({})", figures.join(", "))).end();
    if let Some(crash) = case.detail.as_ref().and_then(|detail| detail.crash.as_ref()) {
        page.paragraph(INDENT, PLAIN, &text::clip(&crash.to_string(), 2000));
    } else if !case.message.is_empty() {
        page.pad(INDENT).paragraph(INDENT, PLAIN, &text::clip(&case.message, 2000));
    }
    let Some(detail) = &case.detail else { return };
    if case.verdict != Verdict::Ac {
        evidence(page, case.verdict, detail);
    }
    for (label, text) in [("transcript (< judge, > solution)", &detail.transcript), ("stderr", &detail.stderr)] {
        if !text.trim().is_empty() {
            page.pad(INDENT).put(DIM, label).end();
            quoted(page, INDENT, text);
        }
    }
    if let Some(path) = &detail.stderr_path {
        page.labelled(INDENT, DIM, "full stderr", path);
    }
    for hint in detail.diff.iter().flat_map(|diff| &diff.hints).chain(&detail.hints) {
        page.labelled(INDENT, CYAN.bold(), "hint", hint);
    }
    if case.verdict != Verdict::Ac {
        next_steps(page, case.verdict, detail);
    }
}

fn evidence(page: &mut Page, verdict: Verdict, detail: &Detail) {
    let is_input_short = detail.input.as_ref().is_some_and(is_short);
    let (lines, width) = if is_input_short { (INPUT_LINES, usize::MAX) } else { (PREVIEW_LINES, 72) };
    excerpt(page, "input", &detail.input, lines, width);
    if let Some(diff) = &detail.diff {
        diff::write(page, INDENT, diff);
    }
    let (lines, width) = if verdict == Verdict::Ran { (usize::MAX, usize::MAX) } else { (INPUT_LINES, LINE_WIDTH) };
    excerpt(page, "answer", &detail.answer, lines, width);
    excerpt(page, "output", &detail.output, lines, width);
}

fn next_steps(page: &mut Page, verdict: Verdict, detail: &Detail) {
    let is_output_whole = match &detail.diff {
        Some(diff) => diff::shows_whole_output(diff),
        None => detail.output.as_ref().is_some_and(|output| is_short(output) && output.text.len() <= LINE_WIDTH),
    };
    for (label, text, is_useful) in [
        ("full input", &detail.input_path, !detail.input.as_ref().is_some_and(is_short)),
        ("full output", &detail.output_path, !is_output_whole),
        ("rerun", &detail.rerun, verdict.is_failure()),
    ] {
        if is_useful && let Some(text) = text {
            page.labelled(INDENT, DIM, label, text);
        }
    }
}

fn is_short(excerpt: &Excerpt) -> bool {
    !excerpt.cut && excerpt.text.lines().count() <= INPUT_LINES
}

/// At most `lines` lines of at most `width` characters.
fn excerpt(page: &mut Page, label: &str, excerpt: &Option<Excerpt>, lines: usize, width: usize) {
    let Some(excerpt) = excerpt else { return };
    page.pad(INDENT).put(DIM, label).put(DIM, if excerpt.bytes == 0 { " (empty)" } else { "" }).end();
    for line in excerpt.text.lines().take(lines) {
        page.pad(INDENT).put(DIM, "│").pad(1).put(PLAIN, text::clip(line, width)).end();
    }
    if excerpt.cut || excerpt.text.lines().count() > lines {
        page.pad(INDENT).put(DIM, format!("│ … ({} in all)", Bytes(excerpt.bytes))).end();
    }
}

/// A program's own words behind a bar, without the middle if they are long.
pub fn quoted(page: &mut Page, indent: usize, text: &str) {
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let dropped = if lines.len() > QUOTED_LINES + 1 { QUOTED_LINES / 2..lines.len() - QUOTED_LINES / 2 } else { 0..0 };
    for (index, line) in lines.iter().enumerate() {
        if !dropped.contains(&index) {
            page.pad(indent).put(DIM, "│").pad(1).put(PLAIN, text::clip(line, LINE_WIDTH)).end();
        } else if index == dropped.start {
            page.pad(indent).put(DIM, format!("│ … ({} lines left out)", dropped.len())).end();
        }
    }
}
