//! The passes that make numbers and letters simpler. A number only moves towards zero, a letter towards the first.

use std::collections::BTreeMap;
use std::hash::Hash;

use itertools::Itertools;

use super::Shrinker;
use super::cuts::Edit;
use super::passes::chunk_sizes;
use crate::inputs::description::show_decimal;
use crate::inputs::outline::{Letter, Number};
use crate::model::Result;

/// Pairs of numbers are lowered together only among this many.
const MAX_PAIRED_NUMBERS: usize = 8;

pub fn rewrite(number: &Number, value: i128) -> Edit {
    (number.span.clone(), show_decimal(value, number.places))
}

fn respell(letter: &Letter, rank: usize) -> Edit {
    (letter.span.clone(), letter.alphabet[rank].clone())
}

fn simplest(number: &Number) -> i128 {
    0.min(number.high).max(number.low)
}

fn is_simpler(value: i128, than: i128) -> bool {
    (value.abs(), value < 0) < (than.abs(), than < 0)
}

/// The indices of the things that share each key, where there are several, in the order of the keys.
fn grouped<T, K: Ord + Hash>(things: &[T], key: impl Fn(&T) -> K) -> Vec<Vec<usize>> {
    let groups = (0..things.len()).into_group_map_by(|&index| key(&things[index]));
    BTreeMap::from_iter(groups).into_values().filter(|group| group.len() > 1).collect()
}

impl Shrinker<'_> {
    /// Gives long runs of numbers and letters their simplest value, which often lets more be cut.
    pub(super) fn simplify_in_bulk(&mut self) -> Result<()> {
        let len = self.outline.numbers.len() + self.outline.letters.len();
        for size in chunk_sizes(len).take_while(|&size| size >= 4 && size * 8 >= len) {
            for start in (0..len).step_by(size) {
                let (input, outline) = self.snapshot();
                let numbers = outline.numbers.iter().map(|number| match simplest(number) {
                    value if is_simpler(value, number.value) => Some(rewrite(number, value)),
                    _ => None,
                });
                let letters = outline.letters.iter().map(|letter| Some(respell(letter, 0)));
                self.try_edits(&input, [numbers.chain(letters).skip(start).take(size).flatten().collect()])?;
            }
        }
        Ok(())
    }

    pub(super) fn simplify_numbers(&mut self) -> Result<()> {
        let count = self.outline.numbers.len();
        let mut groups = vec![(0..count).collect()];
        groups.extend(grouped(&self.outline.numbers, |number| number.role));
        for group in groups.iter().filter(|group| group.len() > 1) {
            self.compress(group)?;
        }
        for equal in grouped(&self.outline.numbers, |number| number.value) {
            self.lower(&equal)?;
        }
        let before = self.input.clone();
        for index in 0..count {
            self.lower(&[index])?;
        }
        // Numbers that must keep their distance would otherwise creep down in turns.
        if count <= MAX_PAIRED_NUMBERS {
            groups.extend((0..count).combinations(2));
        } else if self.input == before {
            groups.extend((1..count).map(|second| vec![second - 1, second]));
        }
        groups.iter().filter(|group| group.len() > 1).try_for_each(|group| self.slide(group))
    }

    /// Replaces numbers by their ranks, or divides them all, which keeps their order.
    fn compress(&mut self, group: &[usize]) -> Result<()> {
        loop {
            let (input, outline) = self.snapshot();
            let numbers: Vec<&Number> = group.iter().filter_map(|&index| outline.numbers.get(index)).collect();
            let values = numbers.iter().map(|number| number.value).sorted().dedup().collect_vec();
            let rank = |value: i128| values.partition_point(|other| *other < value) as i128;
            let first_rank = |number: &Number| if self.guide.has_soft_bounds() { 1 } else { simplest(number).max(1) };
            let ranked = numbers.iter().map(|number| match number.value {
                value if value > 0 => first_rank(number) + rank(value) - rank(1),
                value => rank(value) - rank(0),
            });
            let divided = |divisor: i128| numbers.iter().map(|number| number.value / divisor).collect();
            let options: [Vec<i128>; 4] = [ranked.collect(), divided(1000), divided(10), divided(2)];
            let mut candidates: Vec<Vec<Edit>> = Vec::new();
            for values in options {
                let changes = numbers.iter().zip(values).filter(|(number, value)| is_simpler(*value, number.value));
                if changes.clone().all(|(number, value)| self.allowed(number, value)) {
                    candidates.push(changes.map(|(number, value)| rewrite(number, value)).collect());
                }
            }
            if !self.try_edits(&input, candidates)? {
                return Ok(());
            }
        }
    }

    /// Without a description or a validator, nothing else keeps a number within its range.
    fn allowed(&self, number: &Number, value: i128) -> bool {
        self.guide.binding().is_some() || self.guide.has_soft_bounds() || (number.low..=number.high).contains(&value)
    }

    /// Gives equal numbers one simpler value.
    fn lower(&mut self, equal: &[usize]) -> Result<()> {
        let (input, outline) = self.snapshot();
        let numbers: Vec<&Number> = equal.iter().filter_map(|&index| outline.numbers.get(index)).collect();
        let Some(first) = numbers.first() else { return Ok(()) };
        let (value, unit) = (first.value, 10i128.pow(first.places));
        let round = [0, unit, -unit, simplest(first), 2 * unit, 3 * unit, -value, value / unit * unit];
        let is_better = |number: &Number, new: i128| is_simpler(new, number.value) && self.allowed(number, new);
        let round = round.into_iter().filter(|&new| numbers.iter().all(|number| is_better(number, new))).collect_vec();
        let rewritten = |new| numbers.iter().map(|number| rewrite(number, new)).collect();
        self.try_edits(&input, round.into_iter().map(rewritten))?;
        self.slide(equal)
    }

    /// Moves numbers towards zero by one amount, the greatest that a bisection finds.
    fn slide(&mut self, group: &[usize]) -> Result<()> {
        let (input, outline) = self.snapshot();
        let is_soft = self.guide.has_soft_bounds();
        // A bound that follows another number of the group moves with it, so only the description can judge that.
        let is_free = is_soft || (group.len() > 1 && self.guide.binding().is_some());
        let room = |number: &Number| if is_free { number.value.abs() } else { (number.value - simplest(number)).abs() };
        let numbers = group.iter().filter_map(|&index| outline.numbers.get(index));
        let numbers: Vec<&Number> = numbers.filter(|number| number.value != 0 && room(number) > 0).collect();
        let Some(most) = numbers.iter().map(|number| room(number)).min() else { return Ok(()) };
        let moved = |by: i128| numbers.iter().map(|own| rewrite(own, own.value - by * own.value.signum())).collect();
        // Steps of 2 and 10 keep a parity or a last digit that a step of 1 would lose.
        let steps = [most, most - 1, most / 2, 1, 2, 10].into_iter().filter(|step| (1..=most).contains(step));
        let Some(mut good) = self.first(&input, steps.map(|step| (step, moved(step))))? else { return Ok(()) };
        let (stride, mut bad) = (if matches!(good, 2 | 10) { good } else { 1 }, most);
        while bad - good > stride && !self.is_late {
            let middle = good + ((bad - good) / stride / 2).max(1) * stride;
            if self.try_edits(&input, [moved(middle)])? { good = middle } else { bad = middle }
        }
        Ok(())
    }

    pub(super) fn simplify_letters(&mut self) -> Result<()> {
        let same = grouped(&self.outline.letters, |letter| letter.alphabet[letter.rank].clone());
        let singles = (0..self.outline.letters.len()).map(|index| vec![index]);
        for group in same.into_iter().chain(singles) {
            let (input, outline) = self.snapshot();
            let letters: Vec<&Letter> = group.iter().filter_map(|&index| outline.letters.get(index)).collect();
            let rank = letters.iter().map(|letter| letter.rank).min().unwrap_or(0);
            let ranks = [0, 1, 2, 3, rank / 2, rank.saturating_sub(1)].into_iter().filter(|new| *new < rank);
            let respelled = |new| letters.iter().map(|letter| respell(letter, new)).collect();
            self.try_edits(&input, ranks.map(respelled))?;
        }
        Ok(())
    }
}
