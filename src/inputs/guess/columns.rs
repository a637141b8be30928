//! Describes the numbers and strings seen in one place of many inputs.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Guesser, Known, Seen};
use crate::inputs::cursor::plain_number;
use crate::inputs::description::show_decimal;
use crate::inputs::items::Item;

/// A generator that never went below this many of something is taken to know a lower bound.
const MAX_TRUSTED_MIN: i128 = 3;
/// A string or a JSON list whose length is always one number up to this is taken to need that length.
pub const SHORT: usize = 4;

pub fn children<'a>(lists: &[Seen<'a>]) -> Vec<Seen<'a>> {
    lists.iter().flat_map(|&(list, case)| list.items.iter().map(move |item| (item, case))).collect()
}

/// The item at `place` of each list that has one.
pub fn column_at<'a>(lists: &[Seen<'a>], place: usize) -> Vec<Seen<'a>> {
    lists.iter().filter_map(|&(list, case)| Some((list.items.get(place)?, case))).collect()
}

pub fn are_lists(column: &[Seen]) -> bool {
    column.iter().all(|(item, _)| item.is_list())
}

pub fn lengths(column: &[Seen]) -> Vec<usize> {
    column.iter().map(|(item, _)| item.length()).collect()
}

pub fn integers(column: &[Seen]) -> Option<Vec<i128>> {
    column.iter().map(|(item, _)| item.integer()).collect()
}

/// A size may fall below what was seen, or nothing could be cut from a generator's inputs.
pub fn size_range(sizes: impl IntoIterator<Item = i128>) -> String {
    let (low, high) = sizes.into_iter().minmax().into_option().unwrap_or_default();
    format!("{}..{high}", if low <= MAX_TRUSTED_MIN { low } else { 1 })
}

/// The lengths of something that no number counts. One that never varies and is at most `short` must stay.
pub fn free_length(lengths: &[usize], short: usize) -> String {
    let first = lengths.first().unwrap_or(&0);
    let is_fixed = *first <= short && lengths.iter().all_equal();
    if is_fixed { first.to_string() } else { size_range(lengths.iter().map(|&length| length as i128)) }
}

pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Letters in quotes, the plainest first, and with `-` last so that it makes no range.
pub fn alphabet(letters: impl IntoIterator<Item = char>) -> String {
    let letters = BTreeSet::from_iter(letters).into_iter();
    let letters: String = letters.sorted_by_key(|&letter| (letter != '.', letter == '-', letter == ' ')).collect();
    quote(if letters.is_empty() { "a" } else { &letters })
}

impl Guesser {
    pub fn new_name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    pub fn finish(mut self) -> String {
        // One size seldom bounds another, and the shrinker would be held back for nothing.
        let needless = self.promoted.iter().map(|(name, _)| format!("require {name} <=")).collect_vec();
        self.lines.retain(|line| !needless.iter().any(|start| line.starts_with(start)));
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
        let is_string = self.lines.last().is_some_and(|line| line.contains(&format!("{name}: string(")));
        let is_list = column.iter().all(|(item, _)| item.is_list() && !item.items.iter().any(Item::is_null));
        if is_string || is_list {
            let values = column.iter().map(|(item, case)| (*case, item.length() as i128)).collect();
            self.known.push(Known { expression: format!("len({name})"), is_size: true, values });
        } else if let Some(numbers) = if is_size { integers(column) } else { self.numbers(column) } {
            let values = column.iter().map(|(_, case)| *case).zip(numbers).collect();
            self.known.push(Known { expression: name.to_owned(), is_size, values });
        }
    }

    pub(super) fn at(&self, known: &Known, case: usize) -> Option<i128> {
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
            let parity = size.values.values().map(|value| value.rem_euclid(2)).all_equal_value();
            if let (Ok(parity), 5..) = (parity, size.values.values().unique().count()) {
                self.lines.push(format!("require {} % 2 == {parity}", size.expression));
            }
        }
        self.related = self.known.len();
    }

    /// The length of these lists or strings: an earlier value that always gave it, or else a range.
    pub fn length(&mut self, column: &[Seen]) -> String {
        let free = free_length(&lengths(column), SHORT);
        if !free.contains("..") {
            return free;
        }
        for (less, suffix) in [(0, ""), (1, "-1")] {
            let gives = |known, (item, case): &Seen| self.at(known, *case) == Some(item.length() as i128 + less);
            if let Some(index) = self.known.iter().position(|known| column.iter().all(|seen| gives(known, seen))) {
                return self.promote(index) + suffix;
            }
        }
        free
    }

    /// Marks a known value as a size, and gives its expression.
    pub fn promote(&mut self, index: usize) -> String {
        let known = &mut self.known[index];
        if !std::mem::replace(&mut known.is_size, true) {
            self.promoted.push((known.expression.clone(), size_range(known.values.values().copied())));
        }
        known.expression.clone()
    }

    /// The values, if they are integers and not strings of digits, as the codes of a lock are.
    pub fn numbers(&self, column: &[Seen]) -> Option<Vec<i128>> {
        let words: BTreeSet<&str> = column.iter().filter_map(|(item, _)| item.word()).collect();
        let length = words.first().map_or(0, |word| word.len());
        let is_code = |word: &&str| word.len() == length && word.bytes().all(|byte| byte.is_ascii_digit());
        let is_unused = |digit| words.iter().all(|word| !word.contains(digit));
        let are_codes = length >= 3 && words.len() >= 20 && words.iter().all(is_code) && ('0'..='9').any(is_unused);
        if are_codes && !self.json { None } else { integers(column) }
    }

    /// `is_alone` is for a value with a name of its own, rather than one of many in a list.
    pub fn value(&mut self, column: &[Seen], is_alone: bool) -> Option<String> {
        if column.is_empty() {
            return Some("0".to_owned());
        }
        if column.iter().any(|(item, _)| item.is_list()) {
            return if are_lists(column) { self.lists(column, is_alone) } else { None };
        }
        if let Some(numbers) = self.numbers(column) {
            return self.integer(column, &numbers, is_alone, None);
        }
        let decimals: Option<Vec<_>> = column.iter().map(|(item, _)| plain_number(item.word()?)).collect();
        if let Some(places) = decimals.iter().flatten().map(|(_, places)| *places).max().filter(|places| *places > 0) {
            let scaled = decimals?.into_iter().map(|(units, own)| units.checked_mul(10i128.pow(places - own)));
            let (low, high) = scaled.collect::<Option<Vec<_>>>()?.into_iter().minmax().into_option()?;
            return Some(format!("{}..{}", show_decimal(low, places), show_decimal(high, places)));
        }
        if self.json && column.iter().any(|(item, _)| !item.is_string) {
            let are_bools = column.iter().all(|(item, _)| matches!(item.word(), Some("true" | "false")));
            return if are_bools { Some("bool".to_owned()) } else { None };
        }
        let words: BTreeSet<&str> = column.iter().filter_map(|(item, _)| item.text).collect();
        if words.len() <= 6 && column.len() >= 8 * words.len() && words.iter().any(|word| word.len() > 2) {
            return Some(words.into_iter().map(quote).join(" | "));
        }
        let length = self.length(column);
        self.string(column, &length)
    }

    pub fn string(&self, column: &[Seen], length: &str) -> Option<String> {
        let texts: Vec<&str> = column.iter().map(|(item, _)| item.text).collect::<Option<_>>()?;
        Some(format!("string({length}, {})", alphabet(texts.into_iter().flat_map(str::chars))))
    }

    /// `after` is a formula that the numbers never fell below.
    pub fn integer(&self, column: &[Seen], numbers: &[i128], is_alone: bool, after: Option<String>) -> Option<String> {
        let (low, high) = numbers.iter().copied().minmax().into_option()?;
        let few = numbers.iter().unique().take(4).sorted().collect_vec();
        if numbers.len() >= 40 && few.len() <= 3 && high - low >= few.len() as i128 {
            return Some(few.iter().join(" | "));
        }
        let ceiling = self.known.iter().filter(|known| known.is_size && low >= -1).filter_map(|known| {
            let sizes: Vec<i128> = column.iter().map(|(_, case)| self.at(known, *case)).collect::<Option<_>>()?;
            let (least, most) = sizes.iter().zip(numbers).map(|(size, own)| size - own).minmax().into_option()?;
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
