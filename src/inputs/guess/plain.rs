//! Describes inputs of plain text, part by part of their layout.

use itertools::Itertools;

use super::columns::{children, column_at, free_length, integers, lengths, size_range};
use super::layout::{self, Count, Layout, Part, Row, Times};
use super::{Guesser, Seen};
use crate::inputs::items::{Item, plain_lines};

/// A fixed line with more words than this is a list.
const MAX_FIELDS: usize = 9;

pub fn write(texts: &[&str]) -> Option<String> {
    let samples: Vec<_> = texts.iter().map(|text| plain_lines(text)).collect();
    closed_by_sentinel(&samples).or_else(|| describe(&samples, layout::find(&samples)?))
}

/// Describes inputs that go on until a line of zeros or the like, as many on school judges do.
fn closed_by_sentinel(samples: &[Vec<Item>]) -> Option<String> {
    let last_line = |lines: &Vec<Item>| lines.last()?.items.iter().map(Item::integer).collect::<Option<Vec<_>>>();
    let sentinel = samples.iter().map(last_line).all_equal_value().ok()??;
    if sentinel.is_empty() || sentinel.iter().any(|number| !matches!(number, 0 | -1)) {
        return None;
    }
    let bodies: Vec<_> = samples.iter().map(|lines| lines[..lines.len() - 1].to_vec()).collect();
    let layout = layout::find(&bodies)?;
    let times = layout.tests.map(|(_, times)| times).or(layout.parts.last().map(|part| part.times));
    if times == Some(Times::ToTheEnd) { Some(describe(&bodies, layout)? + &sentinel.iter().join(", ")) } else { None }
}

fn describe(samples: &[Vec<Item>], layout: Layout) -> Option<String> {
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
