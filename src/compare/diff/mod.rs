//! Bounded excerpts that explain a mismatch.

mod excerpt;
mod hints;
#[cfg(test)]
mod tests;

use std::io::{self, Read, Seek};
use std::ops::Range;

use super::modes::{Syntax, method};
use super::text::Spacing;
use super::{Mismatch, compare, first_difference, is_ordered};
use crate::model::{Comparison, Diff, DiffRow};
pub use excerpt::excerpt;
use excerpt::{Line, SideExcerpt};

const LINES_BEFORE: u64 = 2;
/// Texts of up to this many lines are shown whole.
const WHOLE_LINES: u64 = 10;
const DIFFERING_ROWS: u64 = 6;

/// The lines around `mismatch`, the number that differ, and hints. Both sides are read from their start.
pub fn explain(
    comparison: Comparison,
    mismatch: &Mismatch,
    answer: &mut (impl Read + Seek),
    output: &mut (impl Read + Seek),
) -> io::Result<Diff> {
    let sides =
        [SideExcerpt::read(answer, mismatch.answer.as_ref())?, SideExcerpt::read(output, mismatch.output.as_ref())?];
    let mut diff = Diff { answer_lines: sides[0].line_count, output_lines: sides[1].line_count, ..Diff::default() };
    if is_ordered(comparison) {
        pair_by_position(comparison, &sides, &mut diff);
    } else if mismatch.answer.is_some() || mismatch.output.is_some() {
        let [expected, found] = sides.each_ref().map(|side| side.lines().next().map(|line| line.show(side.mark())));
        diff.rows.push(DiffRow { differs: true, expected, found });
    }
    diff.hints = hints::find(comparison, mismatch, &sides, &mut |looser| {
        answer.rewind().and(output.rewind()).is_ok() && matches!(compare(looser, &mut *answer, &mut *output), Ok(None))
    });
    Ok(diff)
}

fn pair_by_position(comparison: Comparison, sides: &[SideExcerpt; 2], diff: &mut Diff) {
    let is_short = diff.answer_lines.max(diff.output_lines) <= WHOLE_LINES;
    let first = first_lines(sides);
    let mut earlier = first.map(|(side, number)| side.lines_before(number).peekable());
    for back in 1..=if is_short { WHOLE_LINES } else { LINES_BEFORE } {
        match [0, 1].map(|side| earlier[side].next_if(|line| line.number + back == first[side].1)) {
            [None, None] => {}
            pair => diff.rows.insert(0, row(pair, None)),
        }
    }

    let mut later = first.map(|(side, number)| side.lines().skip_while(move |line| line.number < number));
    let first_mark = |(side, number): (&SideExcerpt, u64)| match side.mark() {
        Some(mark) if number == side.number => mark,
        _ => 0..0,
    };
    let (mut differing, mut follows_difference) = (0, false);
    loop {
        let pair = later.each_mut().map(Iterator::next);
        let is_cut = |side: usize| !sides[side].reaches_end && pair[side].is_none_or(|line| line.is_cut_after);
        let is_first = differing == 0;
        if !is_first && (is_cut(0) || is_cut(1)) {
            diff.count_cut = true;
            break;
        }
        if pair.iter().all(Option::is_none) {
            break;
        }
        let marks = if is_first { Some(first.map(first_mark)) } else { line_difference(comparison, pair) };
        let differs = marks.is_some();
        differing += u64::from(differs);
        if is_short || (differing <= DIFFERING_ROWS && (differs || follows_difference)) {
            diff.rows.push(row(pair, marks));
        }
        follows_difference = differs;
    }
    diff.differing_lines = if first[0].1 == first[1].1 { Some(differing) } else { None };
}

/// The line of each side at which pairing starts. A side that has ended has no line beside the other's.
fn first_lines(sides: &[SideExcerpt; 2]) -> [(&SideExcerpt, u64); 2] {
    [0, 1].map(|index| {
        let (side, other) = (&sides[index], &sides[1 - index]);
        (side, if side.is_at_end() { side.number.max(other.number) } else { side.number })
    })
}

fn line_difference(comparison: Comparison, pair: [Option<Line<'_>>; 2]) -> Option<[Range<usize>; 2]> {
    let [expected, found] = pair.map(|line| line.map_or(&[][..], |line| line.bytes));
    if method(comparison.mode).syntax == Syntax::Text(Spacing::Exact) && pair.iter().any(Option::is_none) {
        return Some([0..0, 0..0]);
    }
    if expected == found { None } else { Some(first_difference(comparison, expected, found)?.spans) }
}

fn row(pair: [Option<Line<'_>>; 2], marks: Option<[Range<usize>; 2]>) -> DiffRow {
    let [expected, found] =
        [0, 1].map(|side| pair[side].map(|line| line.show(marks.as_ref().map(|marks| marks[side].clone()))));
    DiffRow { differs: marks.is_some(), expected, found }
}
