//! The comparisons in any order, which hold both sides in memory.

use super::number::{self, Closeness};
use super::pairing::{Leftover, leftover};
use super::scan::{Difference, in_token, is_space};
use super::snippet::{describe, quoted, spot};
use super::value::{DEEPEST, Flaw, Order, Parser, Rules, Shape, Value};
use super::window::Origin;
use super::{Mismatch, scan_whole};
use crate::model::{Comparison, Mode};

pub fn compare(comparison: Comparison, answer: &[u8], output: &[u8]) -> Option<Mismatch> {
    // What agrees in order agrees in any order, and that is much cheaper to find out.
    let in_order = scan_whole(comparison, answer, output)?;
    let sides = Sides { comparison, answer, output, rules: Rules::new(Closeness::of(comparison)) };
    match comparison.mode {
        Mode::Unordered => sides.lines(),
        Mode::JsonUnordered => sides.json(Order::FreeOutermost, &in_order),
        _ => sides.json(Order::Free, &in_order),
    }
}

struct Sides<'a> {
    comparison: Comparison,
    answer: &'a [u8],
    output: &'a [u8],
    rules: Rules,
}

impl Sides<'_> {
    fn lines(&self) -> Option<Mismatch> {
        let (mut expected, expected_blanks) = lines(self.answer);
        let (mut found, found_blanks) = lines(self.output);
        let (missing, extra) = if self.comparison.tolerance.is_some() {
            let (expected, found) = (sorted_words(&expected), sorted_words(&found));
            texts(self.rules.leftover(&expected, &found), &expected, &found)
        } else {
            expected.sort_unstable();
            found.sort_unstable();
            let left = leftover(&expected, &found, Ord::cmp, PartialEq::eq, None);
            (left.missing.map(|index| expected[index]), left.extra.map(|index| found[index]))
        };
        if missing.is_some() || extra.is_some() {
            return Some(self.unpaired("line", missing, extra));
        }
        // An empty line can be an item, such as the empty subset, so the final ones count when they are needed.
        let agree = expected_blanks.inner <= found_blanks.all && found_blanks.inner <= expected_blanks.all;
        (!agree).then(|| {
            let message = format!("empty lines: expected {}, found {}", expected_blanks.inner, found_blanks.inner);
            self.mismatch(message, None, None)
        })
    }

    fn json(&self, order: Order, in_order: &Difference) -> Option<Mismatch> {
        let by_position = |note: &str| {
            let sides = [self.answer, self.output].map(|bytes| (bytes, Origin::default()));
            let mut mismatch = describe(self.comparison, in_order, sides);
            mismatch.message += note;
            Some(mismatch)
        };
        let flawed = |side: &str, flaw: Flaw| match flaw {
            Flaw::Syntax => by_position(&format!(" (compared in order, since the {side} is not JSON)")),
            Flaw::TooDeep => by_position(&format!(" (compared in order, since the {side} nests over {DEEPEST} deep)")),
            Flaw::TooMany => by_position(" (the output holds far more values than the answer)"),
        };
        let mut parser = Parser::new(self.answer, order, usize::MAX);
        let expected = match parser.values() {
            Ok(values) => values,
            Err(flaw) => return flawed("answer", flaw),
        };
        // A flood of tiny values would take many times its own size in memory.
        let allowance = 2 * (usize::MAX - parser.allowance) + 10_000;
        let found = match Parser::new(self.output, order, allowance).values() {
            Ok(values) => values,
            Err(flaw) => return flawed("output", flaw),
        };
        let index = (0..expected.len().max(found.len()))
            .find(|&index| !expected.get(index).zip(found.get(index)).is_some_and(|(a, b)| self.rules.same(a, b)))?;
        let (expected, found) = (expected.get(index), found.get(index));
        if let (Some(Shape::Bag(expected)), Some(Shape::Bag(found))) =
            (expected.map(|v| &v.shape), found.map(|v| &v.shape))
        {
            let (missing, extra) = texts(self.rules.leftover(expected, found), expected, found);
            return Some(self.unpaired("item", missing, extra));
        }
        let [expected, found] = [expected, found].map(|value| value.map(|value| value.text));
        let show = |text: Option<&[u8]>| text.map_or("the end of the output".to_owned(), quoted);
        Some(self.mismatch(
            format!("value {}: expected {}, found {}", index + 1, show(expected), show(found)),
            expected,
            found,
        ))
    }

    fn unpaired(&self, noun: &str, missing: Option<&[u8]>, extra: Option<&[u8]>) -> Mismatch {
        let message = match (missing.map(quoted), extra.map(quoted)) {
            _ if self.rules.effort.is_spent() => {
                format!("too many {noun}s are close to one another to be paired within the tolerance; use a checker")
            }
            (Some(missing), Some(extra)) => format!("the output lacks the {noun} {missing}, and has {extra} instead"),
            (Some(missing), None) => format!("the output lacks the {noun} {missing}"),
            (None, extra) => format!("the output has the extra {noun} {}", extra.unwrap_or_default()),
        };
        self.mismatch(message, missing, extra)
    }

    /// `expected` and `found` are slices of the two sides.
    fn mismatch(&self, message: String, expected: Option<&[u8]>, found: Option<&[u8]>) -> Mismatch {
        let place = |whole: &[u8], part: &[u8]| {
            let start = part.as_ptr().addr() - whole.as_ptr().addr();
            spot(whole, Origin::default(), &(start..start + part.len()))
        };
        Mismatch {
            message,
            answer: expected.map(|part| place(self.answer, part)),
            output: found.map(|part| place(self.output, part)),
            integers: false,
        }
    }
}

fn texts<'a>(left: Leftover, expected: &[Value<'a>], found: &[Value<'a>]) -> (Option<&'a [u8]>, Option<&'a [u8]>) {
    (left.missing.map(|index| expected[index].text), left.extra.map(|index| found[index].text))
}

/// How many lines are empty: those before the last line of text, and all of them.
#[derive(Default)]
struct Blanks {
    inner: usize,
    all: usize,
}

/// The lines that hold text, without the blanks at their ends.
fn lines(bytes: &[u8]) -> (Vec<&[u8]>, Blanks) {
    let (mut lines, mut blanks) = (Vec::new(), Blanks::default());
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        match line.iter().rposition(|&byte| in_token(byte)) {
            Some(last) => {
                lines.push(&line[..=last]);
                blanks.inner = blanks.all;
            }
            None => blanks.all += 1,
        }
    }
    (lines, blanks)
}

/// Each line as a list of its tokens and the blanks between them.
fn sorted_words<'a>(lines: &[&'a [u8]]) -> Vec<Value<'a>> {
    let word = |text| Value { text, shape: number::parse(text).map_or(Shape::Word, |n| Shape::Number(n.value)) };
    let line = |&text: &&'a [u8]| {
        if !text.iter().copied().any(is_space) {
            return word(text);
        }
        Value { text, shape: Shape::List(text.chunk_by(|&a, &b| is_space(a) == is_space(b)).map(word).collect()) }
    };
    let mut values: Vec<Value<'a>> = lines.iter().map(line).collect();
    values.sort_by(|a, b| a.order(b));
    values
}
