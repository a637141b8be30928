//! Outlines an input by its look alone, for when no description fits it.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::inputs::description::{Letter, List, Number, Outline, Series, Span, plain_number};
use crate::inputs::items::{Content, Item, are_calls, json_lines, plain_lines};

/// The range that a generator was seen to give the numbers of each role.
pub struct Habits(HashMap<usize, (i128, i128)>);

impl Habits {
    pub fn of(samples: &[&[u8]]) -> Habits {
        let mut ranges: HashMap<usize, (i128, i128)> = HashMap::new();
        for Number { role, value, .. } in samples.iter().flat_map(|sample| survey(sample, true).numbers) {
            let range = ranges.entry(role).or_insert((value, value));
            *range = (range.0.min(value), range.1.max(value));
        }
        Habits(ranges)
    }
}

/// With `habits` there is no validator, so it offers only what is unlikely to break the format.
pub fn outline(input: &[u8], habits: Option<&Habits>) -> Outline {
    let mut outline = survey(input, habits.is_some());
    for number in &mut outline.numbers {
        if let Some(habits) = habits {
            (number.low, number.high) = habits.0.get(&number.role).copied().unwrap_or((number.value, number.value));
        }
    }
    outline
}

fn survey(input: &[u8], is_careful: bool) -> Outline {
    // Bytes that are not UTF-8 are cut with their words, and otherwise left alone.
    let text = String::from_utf8(input.to_vec())
        .unwrap_or_else(|_| input.iter().map(|&byte| if byte.is_ascii() { byte as char } else { '\u{1}' }).collect());
    let mut survey = Survey { outline: Outline::default(), is_careful, letters: Vec::new() };
    match json_lines(&text) {
        Some(values) => survey.json(&values),
        None => survey.plain(&plain_lines(&text)),
    }
    let Survey { mut outline, letters, .. } = survey;
    let alphabet: Vec<char> = letters.iter().map(|(_, letter)| *letter).collect::<BTreeSet<_>>().into_iter().collect();
    outline.alphabets = vec![alphabet.iter().map(char::to_string).collect()];
    let ranked = |(span, letter)| Letter { span, alphabet: 0, rank: alphabet.partition_point(|other| *other < letter) };
    outline.letters = letters.into_iter().map(ranked).collect();
    outline
}

struct Survey {
    outline: Outline,
    is_careful: bool,
    letters: Vec<(Span, char)>,
}

fn role(key: impl Hash) -> usize {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    hasher.finish() as usize
}

impl Survey {
    /// Adds lists of one length that are cut together.
    fn series(&mut self, counter: Option<&Item<'_>>, lists: &[&[Item<'_>]]) {
        let list = |items: &&[Item<'_>]| List { items: items.iter().map(|item| item.span.clone()).collect(), first: 0 };
        self.outline.series.push(Series {
            len: lists[0].len(),
            count: counter.and_then(|counter| Some((counter.span.clone(), counter.integer()?))),
            lists: lists.iter().map(list).collect(),
            ..Series::default()
        });
    }

    fn json(&mut self, values: &[Item<'_>]) {
        if are_calls(values) {
            // The calls on an object: the constructor stays, and each method keeps its number of arguments.
            let lists = values
                .iter()
                .map(|value| List { items: value.items().iter().map(|item| item.span.clone()).collect(), first: -1 });
            self.outline.series.push(Series {
                len: values[0].length() - 1,
                lists: lists.collect(),
                ..Series::default()
            });
            for (name, list) in values[0].items().iter().zip(values[1].items()) {
                list.items().iter().enumerate().for_each(|(place, item)| self.item(item, role((name.text(), place))));
            }
            return;
        }
        for (line, value) in values.iter().enumerate() {
            let same_length = values.iter().filter_map(Item::list).filter(|list| list.len() == value.items().len());
            let lists: Vec<_> = same_length.collect();
            let counter = values.iter().find(|counter| counter.integer() == Some(value.items().len() as i128));
            if value.list().is_some() {
                self.series(counter, &lists);
            }
            match value.list() {
                Some(items) if self.is_careful => items.iter().for_each(|item| self.item(item, line)),
                _ => self.item(value, line),
            }
        }
    }

    fn plain(&mut self, lines: &[Item<'_>]) {
        let mut counters = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let (words, below) = (line.items(), &lines[index + 1..]);
            for (place, counter) in words.iter().enumerate().take(if words.len() <= 4 { 4 } else { 1 }) {
                let Some(count) =
                    counter.integer().and_then(|count| usize::try_from(count).ok()).filter(|count| *count > 0)
                else {
                    continue;
                };
                let found = self.outline.series.len();
                let rows: Vec<_> = below.iter().take(3).map(Item::items).filter(|row| row.len() == count).collect();
                if !rows.is_empty() {
                    self.series(Some(counter), &rows);
                }
                if words.len() == place + 1 + count {
                    self.series(Some(counter), &[&words[place + 1..]]);
                }
                // Every line of a long table could pass for a count, so only the first few are asked.
                for run in [below.get(..count), below.len().checked_sub(count).map(|start| &below[start..])] {
                    run.into_iter().filter(|_| index < 8).for_each(|run| self.series(Some(counter), &[run]));
                }
                counters.extend((self.outline.series.len() > found).then_some(counter.span.start));
            }
        }
        if !self.is_careful || counters.is_empty() {
            self.series(None, &[lines]);
        }
        for (index, line) in lines.iter().enumerate() {
            if !self.is_careful {
                self.series(None, &[line.items()]);
            }
            for (place, word) in line.items().iter().enumerate() {
                if !self.is_careful || counters.binary_search(&word.span.start).is_err() {
                    self.item(word, role((index == 0, (line.length() <= 4).then_some((line.length(), place)))));
                }
            }
        }
    }

    fn item(&mut self, item: &Item<'_>, own_role: usize) {
        let (text, start) = match &item.content {
            Content::List(items) => {
                if !self.is_careful {
                    self.series(None, &[items]);
                }
                let is_record = items.len() <= 4;
                return (0..)
                    .zip(items)
                    .for_each(|(place, item)| self.item(item, role((own_role, is_record.then_some(place)))));
            }
            Content::Word(word) => match plain_number(word) {
                Some((value, places)) => {
                    let (span, low, high) = (item.span.clone(), value.min(0), value.max(0));
                    return self.outline.numbers.push(Number {
                        span,
                        value,
                        low,
                        high,
                        places,
                        role: role((own_role, places)),
                    });
                }
                None => (*word, item.span.start),
            },
            Content::Quoted(text) => (*text, item.span.start + 1),
        };
        if !self.is_careful
            && !text.contains(['\\', '\u{1}'])
            && !matches!(item.word(), Some("true" | "false" | "null"))
        {
            let letters: Vec<_> =
                text.char_indices().map(|(at, letter)| (start + at..start + at + letter.len_utf8(), letter)).collect();
            let items: Vec<Span> = letters.iter().map(|(span, _)| span.clone()).collect();
            self.outline.series.push(Series {
                len: items.len(),
                lists: vec![List { items, first: 0 }],
                ..Series::default()
            });
            self.letters.extend(letters);
        }
    }
}
