//! Makes new inputs by changing a known one a little. Nothing here runs a program.

mod killers;
mod lists;
#[cfg(test)]
mod tests;
mod values;

use itertools::Itertools;
use regex::regex;

pub use self::killers::{KILLERS, Killer, LongList};
use super::cuts::{Edit, apply};
use super::description::Rng;
use super::outline::Outline;
use super::shrink::Guide;

/// How many refused changes are put up with for each one that is wanted.
const ATTEMPTS: usize = 8;
const MAX_CONSTANTS: usize = 200;

pub struct Mutator<'a> {
    guide: Guide<'a>,
    /// Numbers and words that programs are known to compare with.
    constants: Vec<i128>,
    words: Vec<String>,
}

impl<'a> Mutator<'a> {
    /// The numbers and the short strings written in `code` become values to try.
    pub fn new(guide: Guide<'a>, code: &str) -> Mutator<'a> {
        let numbers = regex!(r"\b[0-9]{1,18}").find_iter(code).filter_map(|found| found.as_str().parse().ok());
        let constants = numbers.filter(|&number| number > 2).unique().take(MAX_CONSTANTS).collect();
        let strings = regex!(r#""([^"\s]{1,16})"|'([^'\s]{1,16})'"#).captures_iter(code);
        let words = strings.map(|found| found.extract::<1>().1[0].to_owned()).unique().take(MAX_CONSTANTS).collect();
        Mutator { guide, constants, words }
    }

    /// `input` after up to `changes` changes, each of which the description accepts. `None` when it accepts none.
    pub fn mutate(&self, input: &[u8], changes: usize, rng: &mut Rng) -> Option<Vec<u8>> {
        let mut mutant = input.to_vec();
        for _ in 0..changes {
            let outline = self.guide.outline(&mutant);
            let edits = (0..ATTEMPTS).filter_map(|_| self.change(&mutant, &outline, rng));
            let mut changed = edits.map(|edits| apply(&mutant, edits));
            let Some(next) = changed.find(|next| *next != mutant && self.guide.admits(next)) else { break };
            mutant = next;
        }
        (mutant != input).then_some(mutant)
    }

    fn change(&self, input: &[u8], outline: &Outline, rng: &mut Rng) -> Option<Vec<Edit>> {
        let Outline { series, numbers, letters, marks, trees } = outline;
        let parts = [numbers.len(), letters.len(), series.len(), trees.len(), marks.len()];
        let weights = [8, 6, 5, 5, 2];
        let kinds = (0..parts.len()).filter(|&kind| parts[kind] > 0);
        let kinds = kinds.flat_map(|kind| std::iter::repeat_n(kind, weights[kind])).collect_vec();
        match pick(&kinds, rng)? {
            0 if rng.one_in(4) => values::change_many_numbers(numbers, rng),
            0 => values::change_number(outline, &self.constants, rng),
            1 if rng.one_in(4) => values::write_word(letters, pick(&self.words, rng)?, rng),
            1 => values::change_letters(letters, rng),
            2 => lists::change_series(input, outline, rng),
            3 => lists::change_tree(input, outline, rng),
            _ => Some(lists::swap(input, pick(marks, rng)?, &pick(letters, rng)?.span)),
        }
    }
}

fn pick<'a, T>(items: &'a [T], rng: &mut Rng) -> Option<&'a T> {
    items.get(rng.below(items.len()))
}

/// Some neighbouring positions of `0..len`: often all, or else from one place to another.
fn stretch(len: usize, rng: &mut Rng) -> std::ops::Range<usize> {
    if rng.one_in(3) {
        return 0..len;
    }
    let start = rng.below(len);
    start..len.min(start + 1 + rng.below(len - start))
}
