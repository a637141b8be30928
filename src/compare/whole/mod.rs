//! The comparisons that hold both sides in memory, one file each.

pub mod unordered_json;
pub mod unordered_lines;

use super::modes::method;
use super::number::Closeness;
use super::scan::Difference;
use super::snippet::{describe, location, quoted};
use super::value::Rules;
use super::window::Origin;
use super::{Mismatch, first_difference};
use crate::model::Comparison;

/// An answer and an output that differ by position.
pub struct Sides<'a> {
    comparison: Comparison,
    answer: &'a [u8],
    output: &'a [u8],
    by_position: Difference,
    rules: Rules,
}

pub fn compare(comparison: Comparison, answer: &[u8], output: &[u8]) -> Option<Mismatch> {
    // What agrees in order agrees in any order, and that is much cheaper to find out.
    let by_position = first_difference(comparison, answer, output)?;
    let sides = Sides { comparison, answer, output, by_position, rules: Rules::new(Closeness::of(comparison)) };
    match method(comparison.mode).whole {
        Some(compare) => compare(&sides),
        None => Some(sides.in_order("")),
    }
}

impl Sides<'_> {
    /// The mismatch by position, with `note` after its message.
    fn in_order(&self, note: &str) -> Mismatch {
        let sides = [self.answer, self.output].map(|bytes| (bytes, Origin::default()));
        let mut mismatch = describe(self.comparison, &self.by_position, sides);
        mismatch.message += note;
        mismatch
    }

    /// The mismatch of an item that only the answer has, or only the output, or one of each.
    fn unpaired(&self, noun: &str, missing: Option<&[u8]>, extra: Option<&[u8]>) -> Mismatch {
        let message = match (missing.map(quoted), extra.map(quoted)) {
            _ if self.rules.budget.is_spent() => {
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
        let locate = |whole: &[u8], part: Option<&[u8]>| {
            let start = part?.as_ptr().addr() - whole.as_ptr().addr();
            Some(location(whole, Origin::default(), &(start..start + part?.len())))
        };
        Mismatch { message, answer: locate(self.answer, expected), output: locate(self.output, found), integers: false }
    }
}
