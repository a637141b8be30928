//! JSON with the outermost array, or every array, in any order.

use super::Sides;
use crate::compare::Mismatch;
use crate::compare::snippet::quoted;
use crate::compare::value::{MAX_DEPTH, ParseError, Parser, Shape};

pub fn outermost(sides: &Sides<'_>) -> Option<Mismatch> {
    compare(sides, 1)
}

pub fn deep(sides: &Sides<'_>) -> Option<Mismatch> {
    compare(sides, MAX_DEPTH)
}

fn compare(sides: &Sides<'_>, free_levels: usize) -> Option<Mismatch> {
    let mut parser = Parser::new(&sides.answer.bytes, free_levels, usize::MAX);
    let expected = match parser.values() {
        Ok(values) => values,
        Err(error) => return Some(in_order(sides, "answer", error)),
    };
    // A flood of tiny values would take many times its own size in memory.
    let max_values = 2 * (usize::MAX - parser.values_left) + 10_000;
    let found = match Parser::new(&sides.output.bytes, free_levels, max_values).values() {
        Ok(values) => values,
        Err(error) => return Some(in_order(sides, "output", error)),
    };
    let index = expected.iter().zip(&found).take_while(|(a, b)| sides.rules.same(a, b)).count();
    let values = [expected.get(index), found.get(index)];
    match values.map(|value| value.map(|value| &value.shape)) {
        [None, None] => None,
        [Some(Shape::Multiset(expected)), Some(Shape::Multiset(found))] => {
            let items = sides.rules.unpaired(expected, found);
            Some(sides.unpaired("item", items.missing, items.extra))
        }
        _ => {
            let [expected, found] = values.map(|value| value.map(|value| value.text));
            let show = |text: Option<&[u8]>| text.map_or("the end of the output".to_owned(), quoted);
            let message = format!("value {}: expected {}, found {}", index + 1, show(expected), show(found));
            Some(sides.mismatch(message, expected, found))
        }
    }
}

/// The mismatch by position, since `side` cannot be read as values.
fn in_order(sides: &Sides<'_>, side: &str, error: ParseError) -> Mismatch {
    let note = match error {
        ParseError::Syntax => format!("compared in order, since the {side} is not JSON"),
        ParseError::TooDeep => format!("compared in order, since the {side} nests over {MAX_DEPTH} deep"),
        ParseError::TooMany => "the output holds far more values than the answer".to_owned(),
    };
    Mismatch { message: format!("{} ({note})", sides.by_position.message), ..sides.by_position.clone() }
}
