//! Writes the description that some generated inputs seem to follow.
//!
//! The guess keeps whatever held in every sample: which number counts what, the range of each value, order,
//! connectedness. It guides the shrinker, and stands in for a validator where there is none.

pub(super) mod columns;
pub(super) mod layout;
mod lists;

use std::collections::HashMap;

use itertools::Itertools;

use super::description::Description;
use super::items::{Item, are_calls, json_lines, plain_lines};
use columns::{children, column_at, free_length, integers, lengths, size_range};
use layout::{Count, Layout, Part, Row, Times};

/// A fixed line with more words than this is a list.
const MAX_FIELDS: usize = 9;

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
    layout: Layout,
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
    if let Some(samples) = texts.iter().map(|text| json_lines(text)).collect::<Option<Vec<_>>>() {
        return json(&samples);
    }
    let samples: Vec<_> = texts.into_iter().map(plain_lines).collect();
    closed_by_sentinel(&samples).or_else(|| plain(&samples, layout::find(&samples)?))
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

/// Describes inputs that go on until a line of zeros or the like, as many on school judges do.
fn closed_by_sentinel(samples: &[Vec<Item>]) -> Option<String> {
    let closing = layout::closing_line(samples)?;
    let bodies: Vec<_> = samples.iter().map(|lines| lines[..lines.len() - 1].to_vec()).collect();
    Some(plain(&bodies, layout::find(&bodies).filter(Layout::runs_to_the_end)?)? + &closing)
}

fn plain(samples: &[Vec<Item>], layout: Layout) -> Option<String> {
    let first_test = layout.tests.map(|(first, _)| first);
    let mut guesser = Guesser { layout: layout.clone(), parents: (0..samples.len()).collect(), ..Guesser::default() };
    // Each test case is a case of its own, whose parent is its sample.
    let mut blocks: Vec<Vec<(Item, usize)>> = vec![Vec::new(); layout.parts.len()];
    let mut turns = vec![0; samples.len()];
    for (sample, lines) in samples.iter().enumerate() {
        let mut case = sample;
        layout.read(lines, |part, lines| {
            if Some(part) == first_test {
                case = guesser.parents.len();
                guesser.parents.push(sample);
                turns[sample] += 1;
            }
            let is_single = layout.parts[part].times == Times::Once;
            blocks[part].push((if is_single { lines[0].clone() } else { Item::list(lines.to_vec()) }, case));
        })?;
    }
    for (index, (part, blocks)) in layout.parts.iter().zip(&blocks).enumerate() {
        if let Some((_, times)) = layout.tests.filter(|(first, _)| *first == index) {
            guesser.lines.push(format!("repeat {} {{", guesser.times(times, &turns)));
        }
        guesser.part(*part, &blocks.iter().map(|(block, case)| (block, *case)).collect_vec())?;
    }
    guesser.lines.extend(first_test.map(|_| "}".to_owned()));
    Some(guesser.finish())
}

impl Guesser {
    fn count(&self, count: Count) -> String {
        let name = &self.words[count.number];
        match count {
            Count { times: 1, plus: 0, .. } => name.clone(),
            Count { times: 1, plus, .. } => format!("{name}{plus:+}"),
            Count { times, .. } => format!("{times}*{name}"),
        }
    }

    fn times(&self, times: Times, seen: &[usize]) -> String {
        if let Times::Counted(count) = times { self.count(count) } else { free_length(seen, MAX_FIELDS) }
    }

    fn part(&mut self, part: Part, blocks: &[Seen]) -> Option<()> {
        let (height, rows) = (self.times(part.times, &lengths(blocks)), children(blocks));
        let value = match (part.times, part.row) {
            (Times::Once, Row::Fixed(width)) => return self.fields(width, blocks),
            (Times::Once, row) => self.row(row, blocks)?,
            (_, Row::Letters(count)) => self.grid(blocks, &height, &self.count(count))?,
            (_, Row::Words(count)) => {
                format!("matrix({height}, {}, {})", self.count(count), self.value(&children(&rows), false)?)
            }
            (_, row @ Row::Own { .. }) => format!("array({height}, {})", self.row(row, &rows)?),
            _ => self.table(blocks, &height)?,
        };
        let name = self.new_name();
        self.lines.push(format!("{name}: {value}"));
        if (part.times, part.row) == (Times::Once, Row::Free) {
            self.learn(&name, blocks, true);
        }
        Some(())
    }

    fn fields(&mut self, width: usize, lines: &[Seen]) -> Option<()> {
        let first = self.words.len();
        if width > MAX_FIELDS && !(first..first + width).any(|number| self.layout.counts_with(number)) {
            self.words.resize(first + width, String::new());
            return self.part(Part { times: Times::Once, row: Row::Free }, lines);
        }
        let mut fields = Vec::new();
        for place in 0..width {
            let column = column_at(lines, place);
            let (name, is_size) = (self.new_name(), self.layout.counts_with(first + place));
            let value = if is_size { size_range(integers(&column)?) } else { self.value(&column, true)? };
            fields.push(format!("{name}: {value}"));
            self.learn(&name, &column, is_size);
            self.words.push(name);
        }
        self.lines.push(fields.join(", "));
        self.state_relations();
        Some(())
    }

    fn row(&mut self, row: Row, lines: &[Seen]) -> Option<String> {
        match row {
            Row::Words(count) => self.array(lines, &self.count(count)),
            Row::Letters(count) => self.string(&children(lines), &self.count(count)),
            Row::Own { lead, counter } => {
                let (name, mut fields) = (self.new_name(), Vec::new());
                for place in 0..lead {
                    let column = column_at(lines, place);
                    let counting = || Some(format!("{name}: {}", size_range(integers(&column)?)));
                    fields.push(if place == counter { counting()? } else { self.value(&column, false)? });
                }
                let tails: Vec<_> = lines.iter().map(|(line, _)| Item::list(line.items[lead..].to_vec())).collect();
                let tails: Vec<Seen> = tails.iter().zip(lines).map(|(tail, (_, case))| (tail, *case)).collect();
                Some(format!("[{}, {}]", fields.join(", "), self.array(&tails, &name)?))
            }
            _ => self.array(lines, &free_length(&lengths(lines), MAX_FIELDS)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
            let parsed = Description::parse(description, None).unwrap();
            let samples: Vec<Vec<u8>> = (0..60).map(|seed| parsed.generate("random", seed).unwrap()).collect();
            let text = write(&samples).unwrap();
            assert!(text.contains(expected) && guess(&samples).is_some(), "{description}\n{text}");
        }
    }
}
