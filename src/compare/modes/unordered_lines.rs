//! Lines in any order.

use super::Sides;
use crate::compare::pairing::{Unpaired, unpaired};
use crate::compare::scan::{in_token, is_space};
use crate::compare::value::{Shape, Value};
use crate::compare::{Mismatch, number};

pub fn compare(sides: &Sides<'_>) -> Option<Mismatch> {
    let (mut expected, mut found) = (Lines::of(&sides.answer.bytes), Lines::of(&sides.output.bytes));
    let Unpaired { missing, extra } = if sides.comparison.tolerance.is_some() {
        sides.rules.unpaired(&expected.sorted_words(), &found.sorted_words())
    } else {
        expected.texts.sort_unstable();
        found.texts.sort_unstable();
        let lines = unpaired(&expected.texts, &found.texts, Ord::cmp, PartialEq::eq, None);
        Unpaired { missing: lines.missing.copied(), extra: lines.extra.copied() }
    };
    if missing.is_some() || extra.is_some() {
        return Some(sides.unpaired("line", missing, extra));
    }
    // An empty line can be an item, such as the empty subset, so the final ones count when they are needed.
    if expected.inner_blanks <= found.blanks && found.inner_blanks <= expected.blanks {
        return None;
    }
    let message = format!("empty lines: expected {}, found {}", expected.inner_blanks, found.inner_blanks);
    Some(sides.mismatch(message, None, None))
}

#[derive(Default)]
struct Lines<'a> {
    /// The lines that hold text, without the blanks at their ends.
    texts: Vec<&'a [u8]>,
    /// How many lines are empty, and how many of those come before the last line of text.
    blanks: usize,
    inner_blanks: usize,
}

impl<'a> Lines<'a> {
    fn of(bytes: &'a [u8]) -> Lines<'a> {
        let mut lines = Lines::default();
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            match line.iter().rposition(|&byte| in_token(byte)) {
                Some(last) => {
                    lines.texts.push(&line[..=last]);
                    lines.inner_blanks = lines.blanks;
                }
                None => lines.blanks += 1,
            }
        }
        lines
    }

    /// Each line as a list of its tokens and the blanks between them.
    fn sorted_words(&self) -> Vec<Value<'a>> {
        let word = |text| Value { text, shape: number::parse(text).map_or(Shape::Word, |n| Shape::Number(n.value)) };
        let line = |&text: &&'a [u8]| {
            if !text.iter().copied().any(is_space) {
                return word(text);
            }
            Value { text, shape: Shape::List(text.chunk_by(|&a, &b| is_space(a) == is_space(b)).map(word).collect()) }
        };
        let mut values: Vec<Value<'a>> = self.texts.iter().map(line).collect();
        values.sort_by(|a, b| a.order(b));
        values
    }
}
