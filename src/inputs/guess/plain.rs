//! Describes inputs of plain text, part by part of their layout.

use super::columns::{Guesser, Seen, children, column_at, free_length, size_range};
use super::layout::{self, Count, Layout, Part, Row, Times};
use crate::inputs::items::{Content, Item, plain_lines};

/// A fixed line with more words than this is a list.
const MAX_FIELDS: usize = 9;

pub fn write(texts: &[&str]) -> Option<String> {
    let samples: Vec<_> = texts.iter().map(|text| plain_lines(text)).collect();
    closed_by_sentinel(&samples).or_else(|| describe(&samples, layout::find(&samples)?))
}

/// Describes inputs that go on until a line of zeros or the like, as many on school judges do.
fn closed_by_sentinel(samples: &[Vec<Item<'_>>]) -> Option<String> {
    let last_line = |lines: &Vec<Item<'_>>| {
        let words = lines.last()?.items().iter().map(|word| word.integer().filter(|number| matches!(number, 0 | -1)));
        Some(words.map(|number| Some(number?.to_string())).collect::<Option<Vec<_>>>()?.join(", "))
    };
    let sentinel = last_line(samples.first()?).filter(|line| !line.is_empty())?;
    if samples.iter().any(|lines| last_line(lines).as_ref() != Some(&sentinel)) {
        return None;
    }
    let bodies: Vec<_> = samples.iter().map(|lines| lines[..lines.len() - 1].to_vec()).collect();
    let layout = layout::find(&bodies)?;
    let times = layout.tests.map(|(_, times)| times).or(layout.parts.last().map(|part| part.times));
    if times == Some(Times::ToTheEnd) { Some(describe(&bodies, layout)? + &sentinel) } else { None }
}

fn describe(samples: &[Vec<Item<'_>>], layout: Layout) -> Option<String> {
    let first_test = layout.tests.map(|(first, _)| first);
    let mut guesser = Guesser::new(false);
    // Each test case is a case of its own, whose parent is its sample.
    let mut blocks: Vec<Vec<(Item, usize)>> = vec![Vec::new(); layout.parts.len()];
    let mut turns = vec![0; samples.len()];
    guesser.parents = (0..samples.len()).collect();
    for (sample, lines) in samples.iter().enumerate() {
        let mut case = sample;
        layout.read(lines, |part, lines| {
            if Some(part) == first_test {
                case = guesser.parents.len();
                guesser.parents.push(sample);
                turns[sample] += 1;
            }
            let block = match layout.parts[part].times {
                Times::Once => lines[0].clone(),
                _ => list_of(lines),
            };
            blocks[part].push((block, case));
        })?;
    }
    let mut writer = Writer { guesser, layout: &layout, numbers: Vec::new() };
    for (index, (part, blocks)) in layout.parts.iter().zip(&blocks).enumerate() {
        if let Some((_, times)) = layout.tests.filter(|(first, _)| *first == index) {
            let count = writer.times(times, turns.iter().copied());
            writer.guesser.lines.push(format!("repeat {count} {{"));
        }
        writer.part(*part, &blocks.iter().map(|(block, case)| (block, *case)).collect::<Vec<_>>())?;
    }
    writer.guesser.lines.extend(first_test.map(|_| "}".to_owned()));
    Some(writer.guesser.finish())
}

fn list_of<'a>(items: &[Item<'a>]) -> Item<'a> {
    Item { span: 0..0, content: Content::List(items.to_vec()) }
}

struct Writer<'l> {
    guesser: Guesser,
    layout: &'l Layout,
    /// The name of each word of the fixed lines so far.
    numbers: Vec<String>,
}

impl Writer<'_> {
    fn count(&self, count: Count) -> String {
        let name = &self.numbers[count.number];
        match count {
            Count { times: 1, plus: 0, .. } => name.clone(),
            Count { times: 1, plus, .. } => format!("{name}{plus:+}"),
            Count { times, .. } => format!("{times}*{name}"),
        }
    }

    fn times(&self, times: Times, seen: impl Iterator<Item = usize>) -> String {
        match times {
            Times::Counted(count) => self.count(count),
            _ => free_length(seen, MAX_FIELDS),
        }
    }

    fn part(&mut self, part: Part, blocks: &[Seen]) -> Option<()> {
        let value = match (part.times, part.row) {
            (Times::Once, Row::Fixed(width)) => return self.fields(width, blocks),
            (Times::Once, row) => self.row(row, blocks)?,
            (times, row) => {
                let height = self.times(times, blocks.iter().map(|(block, _)| block.length()));
                let rows = children(blocks);
                match row {
                    Row::Letters(count) => self.guesser.grid(blocks, &height, &self.count(count))?,
                    Row::Words(count) => {
                        let cell = self.guesser.value(&children(&rows), false)?;
                        format!("matrix({height}, {}, {cell})", self.count(count))
                    }
                    Row::Own { .. } => format!("array({height}, {})", self.row(row, &rows)?),
                    _ => self.guesser.table(blocks, &height)?,
                }
            }
        };
        let name = self.guesser.new_name();
        self.guesser.lines.push(format!("{name}: {value}"));
        if (part.times, part.row) == (Times::Once, Row::Free) {
            self.guesser.learn(&name, blocks, true);
        }
        Some(())
    }

    fn fields(&mut self, width: usize, lines: &[Seen]) -> Option<()> {
        let first = self.numbers.len();
        if width > MAX_FIELDS && !(first..first + width).any(|number| self.layout.counts_with(number)) {
            self.numbers.resize(first + width, String::new());
            return self.part(Part { times: Times::Once, row: Row::Free }, lines);
        }
        let mut fields = Vec::new();
        for place in 0..width {
            let column = column_at(lines, place);
            let (name, is_size) = (self.guesser.new_name(), self.layout.counts_with(first + place));
            let value = if is_size { size_range(&column)? } else { self.guesser.value(&column, true)? };
            fields.push(format!("{name}: {value}"));
            self.guesser.learn(&name, &column, is_size);
            self.numbers.push(name);
        }
        self.guesser.lines.push(fields.join(", "));
        self.guesser.state_relations();
        Some(())
    }

    fn row(&mut self, row: Row, lines: &[Seen]) -> Option<String> {
        match row {
            Row::Words(count) => self.guesser.array(lines, &self.count(count)),
            Row::Letters(count) => self.guesser.string(&children(lines), &self.count(count)),
            Row::Own { lead, counter } => {
                let mut fields = Vec::new();
                let name = self.guesser.new_name();
                for place in 0..lead {
                    let column = column_at(lines, place);
                    fields.push(if place == counter {
                        format!("{name}: {}", size_range(&column)?)
                    } else {
                        self.guesser.value(&column, false)?
                    });
                }
                let tails: Vec<_> = lines.iter().map(|(line, _)| list_of(&line.items()[lead..])).collect();
                let tails: Vec<Seen> = tails.iter().zip(lines).map(|(tail, (_, case))| (tail, *case)).collect();
                Some(format!("[{}, {}]", fields.join(", "), self.guesser.array(&tails, &name)?))
            }
            _ => self.guesser.array(lines, &free_length(lines.iter().map(|(line, _)| line.length()), MAX_FIELDS)),
        }
    }
}
