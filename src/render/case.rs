//! One result in full: what went in, what came out, and what to try next.

use super::diff;
use super::page::{BOLD, CYAN, DIM, PLAIN, Page, verdict_style};
use crate::model::{Bytes, CaseReport, Detail, Excerpt, Verdict, from_millis, show_duration, text};

const INDENT: usize = 4;
const LINE_LETTERS: usize = 240;
/// An input of more lines is shown by its first few.
const INPUT_LINES: usize = 12;
const GLIMPSE_LINES: usize = 3;
/// Longer texts lose their middle.
const QUOTED_LINES: usize = 40;

pub fn time(millis: f64) -> String {
    show_duration(from_millis(millis))
}

pub fn memory(kib: u64) -> String {
    Bytes::kib(kib).to_string()
}

pub fn first_line(message: &str) -> String {
    text::clip(message.lines().next().unwrap_or_default(), 100)
}

/// How the result came about, where that is unusual.
pub fn remarks(case: &CaseReport) -> Vec<String> {
    let remarks = [(case.cached, "cached"), (case.rerun, "run again alone")];
    remarks.into_iter().filter(|&(applies, _)| applies).map(|(_, remark)| remark.to_owned()).collect()
}

pub fn in_full(page: &mut Page, solution: Option<&str>, case: &CaseReport) {
    page.gap().pad(2).put(verdict_style(case.verdict), case.verdict.code()).pad(2);
    if let Some(solution) = solution {
        page.put(BOLD, solution).put(PLAIN, " on ");
    }
    let digest = [vec![time(case.cpu_ms), memory(case.memory_kib)], remarks(case)].concat();
    page.put(BOLD, &case.name).pad(2).put(DIM, format!("({})", digest.join(", "))).end();
    if !case.message.is_empty() {
        page.pad(INDENT).paragraph(INDENT, PLAIN, &text::clip(&case.message, 2000));
    }
    if let Some(detail) = &case.detail {
        evidence(page, case.verdict, detail);
        next_steps(page, case.verdict, detail);
    }
}

fn evidence(page: &mut Page, verdict: Verdict, detail: &Detail) {
    if let Some(input) = detail.input.as_ref().filter(|_| verdict != Verdict::Ac) {
        let is_short = !input.cut && input.text.lines().count() <= INPUT_LINES;
        excerpt(page, "input", input, if is_short { (INPUT_LINES, usize::MAX) } else { (GLIMPSE_LINES, 72) });
    }
    if let Some(diff) = &detail.diff {
        diff::write(page, INDENT, diff);
    }
    let lines = if verdict == Verdict::Ran { usize::MAX } else { INPUT_LINES };
    for (label, shown) in [("answer", &detail.answer), ("output", &detail.output)] {
        if let Some(shown) = shown.as_ref().filter(|_| verdict != Verdict::Ac) {
            excerpt(page, label, shown, (lines, if verdict == Verdict::Ran { usize::MAX } else { LINE_LETTERS }));
        }
    }
    for (label, text) in [("transcript (< judge, > solution)", &detail.transcript), ("stderr", &detail.stderr)] {
        if !text.trim().is_empty() {
            page.pad(INDENT).put(DIM, label).end();
            quoted(page, INDENT, text);
        }
    }
}

fn next_steps(page: &mut Page, verdict: Verdict, detail: &Detail) {
    for hint in detail.diff.iter().flat_map(|diff| &diff.hints).chain(&detail.hints) {
        page.labelled(INDENT, CYAN.bold(), "hint", hint);
    }
    if verdict == Verdict::Ac {
        return;
    }
    let is_input_whole =
        detail.input.as_ref().is_some_and(|input| !input.cut && input.text.lines().count() <= INPUT_LINES);
    let is_output_whole = match (&detail.diff, &detail.output) {
        (Some(diff), _) => diff::shows_whole_output(diff),
        (None, Some(output)) => {
            !output.cut && output.text.lines().count() <= INPUT_LINES && output.text.len() <= LINE_LETTERS
        }
        (None, None) => false,
    };
    let places = [
        ("full input", detail.input_path.as_ref().filter(|_| !is_input_whole)),
        ("full output", detail.output_path.as_ref().filter(|_| !is_output_whole)),
        ("rerun", detail.rerun.as_ref().filter(|_| verdict.is_failure())),
    ];
    for (label, place) in places {
        if let Some(place) = place {
            page.labelled(INDENT, DIM, label, place);
        }
    }
}

/// At most `lines` lines of at most `letters` characters.
fn excerpt(page: &mut Page, label: &str, excerpt: &Excerpt, (lines, letters): (usize, usize)) {
    page.pad(INDENT).put(DIM, label).put(DIM, if excerpt.bytes == 0 { " (empty)" } else { "" }).end();
    for line in excerpt.text.lines().take(lines) {
        page.pad(INDENT).put(DIM, "│").pad(1).put(PLAIN, text::clip(line, letters)).end();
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
            page.pad(indent).put(DIM, "│").pad(1).put(PLAIN, text::clip(line, LINE_LETTERS)).end();
        } else if index == dropped.start {
            page.pad(indent).put(DIM, format!("│ … ({} lines left out)", dropped.len())).end();
        }
    }
}
