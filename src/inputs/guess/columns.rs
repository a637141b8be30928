//! Describes the numbers and strings seen in one place of many inputs.

use std::collections::{BTreeSet, HashMap};

use crate::inputs::cursor::plain_number;
use crate::inputs::description::show_decimal;
use crate::inputs::items::Item;

/// A value, and the sample or test case that it is from.
pub type Seen<'s, 'a> = (&'s Item<'a>, usize);

/// A generator that never went below this many of something is taken to know a lower bound.
const MAX_TRUSTED_MIN: i128 = 3;
/// A string or a JSON list whose length is always one number up to this is taken to need that length.
pub const SHORT: usize = 4;

/// An integer that later values may depend on.
pub struct Known {
    pub expression: String,
    pub is_size: bool,
    values: HashMap<usize, i128>,
}

#[derive(Default)]
pub struct Guesser {
    pub json: bool,
    pub lines: Vec<String>,
    pub known: Vec<Known>,
    /// The sample of each case.
    pub parents: Vec<usize>,
    names: usize,
    /// How many of `known` have had their relations stated.
    related: usize,
    /// Names that turned out to be sizes after they were written, with their new ranges.
    promoted: Vec<(String, String)>,
}

pub fn children<'s, 'a>(lists: &[Seen<'s, 'a>]) -> Vec<Seen<'s, 'a>> {
    lists.iter().flat_map(|&(list, case)| list.items().iter().map(move |item| (item, case))).collect()
}

/// The item at `place` of each list that has one.
pub fn column_at<'s, 'a>(lists: &[Seen<'s, 'a>], place: usize) -> Vec<Seen<'s, 'a>> {
    lists.iter().filter_map(|&(list, case)| Some((list.items().get(place)?, case))).collect()
}

pub fn are_lists(column: &[Seen]) -> bool {
    column.iter().all(|(item, _)| item.list().is_some())
}

fn integers(column: &[Seen]) -> Option<Vec<i128>> {
    column.iter().map(|(item, _)| item.integer()).collect()
}

fn extremes(numbers: impl Iterator<Item = i128>) -> Option<(i128, i128)> {
    numbers.map(|number| (number, number)).reduce(|(low, high), (number, _)| (low.min(number), high.max(number)))
}

/// A size may fall below what was seen, or nothing could be cut from a generator's inputs.
fn floor(least: i128) -> i128 {
    if least <= MAX_TRUSTED_MIN { least } else { 1 }
}

pub fn size_range(column: &[Seen]) -> Option<String> {
    let (low, high) = extremes(integers(column)?.into_iter())?;
    Some(format!("{}..{high}", floor(low)))
}

/// The lengths of something that no number counts. One that never varies and is at most `short` must stay.
pub fn free_length(lengths: impl Iterator<Item = usize>, short: usize) -> String {
    match extremes(lengths.map(|length| length as i128)).unwrap_or_default() {
        (low, high) if low == high && high <= short as i128 => low.to_string(),
        (low, high) => format!("{}..{high}", floor(low)),
    }
}

pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Letters in quotes, the plainest first, and with `-` last so that it makes no range.
pub fn alphabet(letters: impl IntoIterator<Item = char>) -> String {
    let mut letters: Vec<char> = letters.into_iter().collect::<BTreeSet<_>>().into_iter().collect();
    letters.sort_by_key(|&letter| (letter != '.', letter == '-', letter == ' '));
    quote(&if letters.is_empty() { "a".to_owned() } else { letters.into_iter().collect() })
}

impl Guesser {
    pub fn new(json: bool) -> Guesser {
        Guesser { json, ..Guesser::default() }
    }

    pub fn new_name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    pub fn finish(mut self) -> String {
        // One size seldom bounds another, and the shrinker would be held back for nothing.
        self.lines
            .retain(|line| self.promoted.iter().all(|(name, _)| !line.starts_with(&format!("require {name} <="))));
        let mut text = self.lines.join("\n") + "\n";
        for (name, size) in &self.promoted {
            let Some(start) = text.find(&format!("{name}: ")) else { continue };
            let end = start + text[start..].find([',', '\n']).unwrap_or(0);
            // A bound that is a formula has a comma of its own, and stays.
            if !text[start..end].contains('(') {
                text.replace_range(start..end, &format!("{name}: {size}"));
            }
        }
        text
    }

    /// Lets later values depend on this one, or on its length.
    pub fn learn(&mut self, name: &str, column: &[Seen], is_size: bool) {
        let cases = column.iter().map(|(_, case)| *case);
        let is_string = self.lines.last().is_some_and(|line| line.contains(&format!("{name}: string(")));
        let is_list = column.iter().all(|(item, _)| item.list().is_some_and(|items| !items.iter().any(Item::is_null)));
        self.known.push(match integers(column) {
            _ if is_string || is_list => Known {
                expression: format!("len({name})"),
                is_size: true,
                values: cases.zip(column.iter().map(|(item, _)| item.length() as i128)).collect(),
            },
            Some(numbers) if is_size || !self.is_digits(column) => {
                Known { expression: name.to_owned(), is_size, values: cases.zip(numbers).collect() }
            }
            _ => return,
        });
    }

    pub fn at(&self, known: &Known, case: usize) -> Option<i128> {
        known.values.get(&case).or_else(|| known.values.get(self.parents.get(case)?)).copied()
    }

    /// Requires what always held among the numbers of the last line: `k <= n` with `k` first, or an even `n`.
    pub fn state_relations(&mut self) {
        for (index, size) in self.known.iter().enumerate().skip(self.related).filter(|(_, known)| known.is_size) {
            for other in self.known[..index].iter().filter(|other| !other.is_size) {
                if size.values.iter().all(|(&case, &size)| self.at(other, case).is_some_and(|other| other <= size)) {
                    self.lines.push(format!("require {} <= {}", other.expression, size.expression));
                }
            }
            let values: BTreeSet<i128> = size.values.values().copied().collect();
            let parities: BTreeSet<i128> = values.iter().map(|value| value.rem_euclid(2)).collect();
            if let (Some(parity), 1, 5..) = (parities.first(), parities.len(), values.len()) {
                self.lines.push(format!("require {} % 2 == {parity}", size.expression));
            }
        }
        self.related = self.known.len();
    }

    /// The length of these lists or strings: an earlier value that always gave it, or else a range.
    pub fn length(&mut self, column: &[Seen]) -> String {
        let free = free_length(column.iter().map(|(item, _)| item.length()), SHORT);
        if !free.contains("..") {
            return free;
        }
        for plus in [0, -1] {
            let gives = |known: &Known| {
                column.iter().all(|(item, case)| self.at(known, *case) == Some(item.length() as i128 - plus))
            };
            if let Some(index) = self.known.iter().position(gives) {
                return format!("{}{}", self.promote(index), if plus == 0 { "" } else { "-1" });
            }
        }
        free
    }

    /// Marks a known value as a size, and gives its expression.
    pub fn promote(&mut self, index: usize) -> String {
        let known = &mut self.known[index];
        if !std::mem::replace(&mut known.is_size, true) {
            let (low, high) = extremes(known.values.values().copied()).unwrap_or_default();
            self.promoted.push((known.expression.clone(), format!("{}..{high}", floor(low))));
        }
        known.expression.clone()
    }

    /// Whether words of digits are strings, as the codes of a lock are, rather than numbers.
    fn is_digits(&self, column: &[Seen]) -> bool {
        let words: BTreeSet<&str> = column.iter().filter_map(|(item, _)| item.word()).collect();
        let length = words.first().map_or(0, |word| word.len());
        let is_unused = |digit| words.iter().all(|word| !word.contains(digit));
        !self.json
            && length >= 3
            && words.len() >= 20
            && words.iter().all(|word| word.len() == length && word.bytes().all(|byte| byte.is_ascii_digit()))
            && ('0'..='9').any(is_unused)
    }

    /// The values, if they are integers and not strings of digits.
    pub fn numbers(&self, column: &[Seen]) -> Option<Vec<i128>> {
        if self.is_digits(column) { None } else { integers(column) }
    }

    /// `is_alone` is for a value with a name of its own, rather than one of many in a list.
    pub fn value(&mut self, column: &[Seen], is_alone: bool) -> Option<String> {
        if column.is_empty() {
            return Some("0".to_owned());
        }
        if column.iter().any(|(item, _)| item.list().is_some()) {
            return if are_lists(column) { self.lists(column, is_alone) } else { None };
        }
        if let Some(numbers) = self.numbers(column) {
            return self.integer(column, &numbers, is_alone, None);
        }
        let decimals: Option<Vec<_>> = column.iter().map(|(item, _)| plain_number(item.word()?)).collect();
        if let Some(places) = decimals.iter().flatten().map(|(_, places)| *places).max().filter(|places| *places > 0) {
            let scaled = decimals?.into_iter().map(|(units, own)| units.checked_mul(10i128.pow(places - own)));
            let (low, high) = extremes(scaled.collect::<Option<Vec<_>>>()?.into_iter())?;
            return Some(format!("{}..{}", show_decimal(low, places), show_decimal(high, places)));
        }
        if self.json && column.iter().any(|(item, _)| !item.is_string()) {
            let are_bools = column.iter().all(|(item, _)| matches!(item.word(), Some("true" | "false")));
            return if are_bools { Some("bool".to_owned()) } else { None };
        }
        let words: BTreeSet<&str> = column.iter().filter_map(|(item, _)| item.text()).collect();
        if words.len() <= 6 && column.len() >= 8 * words.len() && words.iter().any(|word| word.len() > 2) {
            return Some(words.into_iter().map(quote).collect::<Vec<_>>().join(" | "));
        }
        let length = self.length(column);
        self.string(column, &length)
    }

    pub fn string(&self, column: &[Seen], length: &str) -> Option<String> {
        let texts: Vec<&str> = column.iter().map(|(item, _)| item.text()).collect::<Option<_>>()?;
        Some(format!("string({length}, {})", alphabet(texts.into_iter().flat_map(str::chars))))
    }

    /// `after` is a formula that the numbers never fell below.
    pub fn integer(&self, column: &[Seen], numbers: &[i128], is_alone: bool, after: Option<String>) -> Option<String> {
        let (low, high) = extremes(numbers.iter().copied())?;
        let mut few = BTreeSet::new();
        if numbers.len() >= 40
            && numbers.iter().all(|&number| !few.insert(number) || few.len() <= 3)
            && high - low >= few.len() as i128
        {
            return Some(few.iter().map(i128::to_string).collect::<Vec<_>>().join(" | "));
        }
        let ceiling = self.known.iter().filter(|known| known.is_size && low >= -1).filter_map(|known| {
            let sizes: Vec<i128> = column.iter().map(|(_, case)| self.at(known, *case)).collect::<Option<_>>()?;
            let (least, most) = extremes(sizes.iter().zip(numbers).map(|(size, number)| size - number))?;
            // Items that stay far below the greatest size are small by chance, and name no position.
            let reaches = (high + 1) * 10 >= sizes.iter().max()? * 7;
            if least >= 0 && (is_alone || reaches) { Some((least, most, &known.expression)) } else { None }
        });
        let start = after.map_or(low.to_string(), |after| format!("max({after}, {low})"));
        Some(match ceiling.min() {
            Some((0, 0, size)) => size.clone(),
            Some((1.., _, size)) if low <= 0 => format!("{start}..min({size}-1, {high})"),
            Some((_, _, size)) => format!("{start}..min({size}, {high})"),
            None => format!("{start}..{high}"),
        })
    }
}
