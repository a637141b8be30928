//! Writes the description that some generated inputs seem to follow.
//!
//! The guess keeps whatever held in every sample: which number counts what, the range of each value, order,
//! connectedness. It guides the shrinker, and stands in for a validator where there is none.

mod columns;
mod layout;
mod lists;
mod plain;

use std::collections::HashMap;

use super::description::Description;
use super::items::{Item, are_calls, json_lines};

/// A value, and the sample or test case that it is from.
type Seen<'a> = (&'a Item<'a>, usize);

/// An integer that later values may depend on.
struct Known {
    expression: String,
    is_size: bool,
    values: HashMap<usize, i128>,
}

#[derive(Default)]
struct Guesser {
    json: bool,
    lines: Vec<String>,
    known: Vec<Known>,
    layout: layout::Layout,
    /// The name of each word of the layout's fixed lines so far.
    words: Vec<String>,
    /// The sample of each case.
    parents: Vec<usize>,
    names: usize,
    /// How many of `known` have had their relations stated.
    related: usize,
    /// Names that turned out to be sizes after they were written, with their new ranges.
    promoted: Vec<(String, String)>,
}

/// A description that every one of `samples` fits.
pub fn guess(samples: &[Vec<u8>]) -> Option<Description> {
    let description = Description::parse(&write(samples)?, None).ok()?;
    if samples.iter().all(|sample| description.validate(sample).is_ok()) { Some(description) } else { None }
}

fn write(samples: &[Vec<u8>]) -> Option<String> {
    let texts: Vec<&str> = samples.iter().map(|sample| str::from_utf8(sample).ok()).collect::<Option<_>>()?;
    match texts.iter().map(|text| json_lines(text)).collect::<Option<Vec<_>>>() {
        Some(samples) => json(&samples),
        None => plain::write(&texts),
    }
}

fn json(samples: &[Vec<Item>]) -> Option<String> {
    let lines = samples.first()?.len();
    if samples.iter().any(|sample| sample.len() != lines || are_calls(sample)) {
        return None;
    }
    let mut guesser = Guesser { json: true, ..Guesser::default() };
    for line in 0..lines {
        let column: Vec<Seen> = samples.iter().enumerate().map(|(case, sample)| (&sample[line], case)).collect();
        let (name, value) = (guesser.new_name(), guesser.value(&column, true)?);
        guesser.lines.push(format!("{name}: {value}"));
        guesser.learn(&name, &column, false);
    }
    Some(format!("format json\n{}", guesser.finish()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guessed(description: &str) -> String {
        let description = Description::parse(description, None).unwrap();
        let samples: Vec<Vec<u8>> = (0..60).map(|seed| description.generate("random", seed).unwrap()).collect();
        let text = write(&samples).unwrap();
        assert!(guess(&samples).is_some(), "{text}");
        text
    }

    #[test]
    fn the_usual_shapes_are_recognised() {
        for (description, expected) in [
            ("n: 1..9; array(n, 10..20)", "v1: 1..9\nv2: array(v1, 10..20)"),
            ("n: 1..9, m: 1..9; array(m, 10..20, sorted)", "array(v2, 10..20, sorted)"),
            ("t: 1..5; repeat t { n: 1..9; string(n, 'a-c') }", "repeat v1 {\nv2: 1..9\nv3: string(v2, \"abc\")\n}"),
            ("n: 2..9, m: 2..9; grid(n, m, '.#', once='S')", "grid(v1, v2, \".#\", once=\"S\")"),
            ("n: 1..9, m: 1..9; matrix(n, m, 10..20)", "matrix(v1, v2, 10..20)"),
            ("n: 20..30; 1, 2; array(n-2, [1..index, index+2])", "tree(v1, from=1)"),
            ("repeat 1..5 { n: 1..9; array(n, 10..20) }; 0", "array(v1, 10..20)\n}\n0"),
            ("n: 1..9; permutation(n)", "permutation(v1, from=1)"),
            ("n: 1..9; tree(n, weight=20..25)", "tree(v1, from=1, weight=20..25)"),
            ("n: 1..9, m: 0..20; graph(n, m, connected, from=0)", "graph(v1, v2, from=0, connected)"),
            ("n: 1..9; repeat n { k: 0..4, array(k, 20..25) }", "array(v1, [v2: 0..4, array(v2, 20..25)])"),
            ("q: 1..9; repeat q { ['add', 20..25] | 'pop' }", "[\"add\", v2: 20..25] | [\"pop\"]"),
            ("t: 1..9; repeat t { string(4, '1-9') }", "string(4, \"123456789\")"),
            ("format json; a: array(1..9, 20..25); 1..len(a)", "1..min(len(v1), 9)"),
            ("format json; binary_tree(1..9, 20..25)", "binary_tree(1..9, 20..25)"),
            ("format json; grid(2..6, 2..6, '.#', once='S')", "grid(2..6, 2..6, \".#\", once=\"S\")"),
        ] {
            let text = guessed(description);
            assert!(text.contains(expected), "{description}\n{text}");
        }
    }
}
