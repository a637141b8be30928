//! Outlines an input by its look alone, for when no description fits it.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::rc::Rc;
use std::slice;

use itertools::Itertools;

use crate::inputs::cursor::{letters_at, plain_number, spans};
use crate::inputs::items::{Item, are_calls, json_lines, plain_lines};
use crate::inputs::outline::{Letter, List, Number, Outline, Series, Span};

/// The range that a generator was seen to give the numbers of each role.
pub type SeenRanges = HashMap<usize, (i128, i128)>;

pub fn seen_ranges(samples: &[Vec<u8>]) -> SeenRanges {
    let mut ranges = SeenRanges::new();
    for Number { role, value, .. } in samples.iter().flat_map(|sample| by_look(sample, true).numbers) {
        let range = ranges.entry(role).or_insert((value, value));
        *range = (range.0.min(value), range.1.max(value));
    }
    ranges
}

/// `seen` is given when there is no validator, so it offers only what is unlikely to break the format.
pub fn outline(input: &[u8], seen: Option<&SeenRanges>) -> Outline {
    let mut outline = by_look(input, seen.is_some());
    let Some(ranges) = seen else { return outline };
    for number in &mut outline.numbers {
        (number.low, number.high) = ranges.get(&number.role).copied().unwrap_or((number.value, number.value));
    }
    outline
}

fn by_look(input: &[u8], is_careful: bool) -> Outline {
    // Bytes that are not UTF-8 are cut with their words, and otherwise left alone.
    let text = String::from_utf8(input.to_vec())
        .unwrap_or_else(|_| input.iter().map(|&byte| if byte.is_ascii() { byte as char } else { '\u{1}' }).collect());
    let mut outliner = Outliner { outline: Outline::default(), is_careful, letters: Vec::new() };
    match json_lines(&text) {
        Some(values) => outliner.json(&values),
        None => outliner.plain(&plain_lines(&text)),
    }
    let Outliner { outline, letters, .. } = outliner;
    let used = letters.iter().map(|(_, letter)| *letter).unique().sorted().collect_vec();
    let alphabet: Rc<[String]> = used.iter().map(char::to_string).collect();
    let ranked = |(span, own)| Letter { span, alphabet: alphabet.clone(), rank: used.partition_point(|&c| c < own) };
    Outline { letters: letters.into_iter().map(ranked).collect(), ..outline }
}

struct Outliner {
    outline: Outline,
    is_careful: bool,
    letters: Vec<(Span, char)>,
}

fn role(key: impl Hash) -> usize {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(key) as usize
}

fn list(items: &[Item], first: isize) -> List {
    List { items: items.iter().map(|item| item.span.clone()).collect(), first }
}

impl Outliner {
    fn add(&mut self, len: usize, count: Option<Span>, lists: Vec<List>) {
        self.outline.series.push(Series { len, count, lists, ..Series::default() });
    }

    /// Adds lists of one length that are cut together.
    fn series(&mut self, counter: Option<&Item>, lists: &[&[Item]]) {
        let count = counter.map(|counter| counter.span.clone());
        self.add(lists[0].len(), count, lists.iter().map(|items| list(items, 0)).collect());
    }

    fn json(&mut self, values: &[Item]) {
        if are_calls(values) {
            // The calls on an object: the constructor stays, and each method keeps its number of arguments.
            self.add(values[0].length() - 1, None, values.iter().map(|value| list(&value.items, -1)).collect());
            for (name, arguments) in values[0].items.iter().zip(&values[1].items) {
                for (place, item) in arguments.items.iter().enumerate() {
                    self.item(item, role((name.text, place)));
                }
            }
            return;
        }
        let lists: Vec<_> = values.iter().filter(|value| value.is_list()).map(|list| &list.items[..]).collect();
        for (line, value) in values.iter().enumerate() {
            if value.is_list() {
                let alike: Vec<_> = lists.iter().copied().filter(|list| list.len() == value.length()).collect();
                self.series(values.iter().find(|counter| counter.integer() == Some(value.length() as i128)), &alike);
            }
            for item in if self.is_careful && value.is_list() { &value.items } else { slice::from_ref(value) } {
                self.item(item, line);
            }
        }
    }

    fn plain(&mut self, lines: &[Item]) {
        let mut counters = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let (words, below) = (&line.items, &lines[index + 1..]);
            for (place, counter) in words.iter().enumerate().take(if words.len() <= 4 { 4 } else { 1 }) {
                let Some(Ok(count @ 1..)) = counter.integer().map(usize::try_from) else { continue };
                let found = self.outline.series.len();
                let rows = below.iter().take(3).map(|row| &*row.items).filter(|row| row.len() == count).collect_vec();
                if !rows.is_empty() {
                    self.series(Some(counter), &rows);
                }
                if words.len() == place + 1 + count {
                    self.series(Some(counter), &[&words[place + 1..]]);
                }
                // Every line of a long table could pass for a count, so only the first few are asked.
                if index < 8 && count <= below.len() {
                    self.series(Some(counter), &[&below[..count]]);
                    self.series(Some(counter), &[&below[below.len() - count..]]);
                }
                if self.outline.series.len() > found {
                    counters.push(counter.span.start);
                }
            }
        }
        if !self.is_careful || counters.is_empty() {
            self.series(None, &[lines]);
        }
        for (index, line) in lines.iter().enumerate() {
            if !self.is_careful {
                self.series(None, &[&line.items]);
            }
            for (place, word) in line.items.iter().enumerate() {
                if !self.is_careful || counters.binary_search(&word.span.start).is_err() {
                    self.item(word, role((index == 0, (line.length() <= 4).then_some((line.length(), place)))));
                }
            }
        }
    }

    fn item(&mut self, item: &Item, own_role: usize) {
        if item.is_list() {
            if !self.is_careful {
                self.series(None, &[&item.items]);
            }
            let is_record = item.length() <= 4;
            for (place, inner) in (0..).zip(&item.items) {
                self.item(inner, role((own_role, is_record.then_some(place))));
            }
        } else if let Some((value, places)) = item.word().and_then(plain_number) {
            let (span, low, high) = (item.span.clone(), value.min(0), value.max(0));
            self.outline.numbers.push(Number { span, value, low, high, places, role: role((own_role, places)) });
        } else if let Some(text) = item.text
            && !self.is_careful
            && !text.contains(['\\', '\u{1}'])
            && !matches!(item.word(), Some("true" | "false" | "null"))
        {
            let letters = letters_at(item.span.start + usize::from(item.is_string), text);
            self.add(letters.len(), None, vec![List { items: spans(&letters), first: 0 }]);
            self.letters.extend(letters);
        }
    }
}
