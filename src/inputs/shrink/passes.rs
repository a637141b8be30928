//! The passes that make an input shorter or simpler. A number only moves towards zero, a letter towards the first.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::rc::Rc;

use itertools::Itertools;

use super::Shrinker;
use crate::inputs::cuts::{Edit, Repair, cut, repairs, respell, rewrite};
use crate::inputs::description::{level_order, tree_of};
use crate::inputs::outline::{Letter, Number, Outline, Span};
use crate::model::Result;

/// Two changes at once are tried only while an input has at most this many places to cut.
const MAX_COMBINED_PLACES: usize = 24;
const MAX_MARK_MOVES: usize = 24;
/// Pairs of numbers are lowered together only among this many.
const MAX_PAIRED_NUMBERS: usize = 8;

/// `len`, then each power of two below it, down to 1.
fn chunk_sizes(len: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(len), |size| Some(size.next_power_of_two() / 2)).take_while(|&size| size > 0)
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
    /// The input and its outline, to build candidates from while the shrinker moves on.
    fn snapshot(&self) -> (Rc<[u8]>, Rc<Outline>) {
        (Rc::clone(&self.input), Rc::clone(&self.outline))
    }

    /// Cuts ever shorter runs out of each series, down to runs of one `fineness`th of it.
    pub(super) fn cut(&mut self, fineness: usize) -> Result<()> {
        let mut index = 0;
        while index < self.outline.series.len() && !self.is_late {
            for size in chunk_sizes(self.outline.series[index].len) {
                let len = self.outline.series.get(index).map_or(0, |series| series.len);
                if size.saturating_mul(fineness) >= len {
                    self.cut_runs(index, size)?;
                }
            }
            index += 1;
        }
        Ok(())
    }

    /// Goes from the end, so that a cut leaves the positions still to be tried where they were.
    fn cut_runs(&mut self, index: usize, size: usize) -> Result<()> {
        let mut end = usize::MAX;
        loop {
            let (input, outline) = self.snapshot();
            let Some(series) = outline.series.get(index) else { return Ok(()) };
            let runs = (1..=end.min(series.len)).rev().step_by(size).map(|end| end.saturating_sub(size)..end);
            let candidates = runs.cartesian_product(repairs(series)).map(|(run, way)| {
                let kept = (0..series.len).map(|position| !run.contains(&position)).collect_vec();
                (run.start, cut(&outline, series, &kept, way))
            });
            let Some(start) = self.first(&input, candidates)? else { return Ok(()) };
            end = start;
        }
    }

    /// Replaces each subtree of a binary tree with nothing, or with one of its own two.
    pub(super) fn prune_trees(&mut self) -> Result<()> {
        let (mut tree, mut from) = (0, 0);
        loop {
            let (input, outline) = self.snapshot();
            let Some((whole, entries)) = outline.trees.get(tree) else { return Ok(()) };
            let entries = entries.iter().map(|span| String::from_utf8_lossy(&input[span.clone()])).collect_vec();
            let nodes = tree_of(&entries, |entry| entry == "null").unwrap_or_default();
            let replacements = |node: usize| [None].into_iter().chain(nodes[node].children).map(move |new| (node, new));
            let candidates = (from..nodes.len()).flat_map(replacements).map(|(node, replacement)| {
                let mut nodes = nodes.clone();
                for link in nodes.iter_mut().flat_map(|own| &mut own.children).filter(|link| **link == Some(node)) {
                    *link = replacement;
                }
                let entries = level_order(&nodes, if node == 0 { replacement } else { Some(0) });
                let list = entries.into_iter().map(|entry| entry.map_or("null", |value| value)).join(",");
                (node, vec![(whole.clone(), format!("[{list}]"))])
            });
            (tree, from) = self.first(&input, candidates)?.map_or((tree + 1, 0), |node| (tree, node));
        }
    }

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
            while self.compress(group)? {}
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

    /// Replaces numbers by their ranks, or divides them all, which keeps their order. Says whether that was kept.
    fn compress(&mut self, group: &[usize]) -> Result<bool> {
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
        self.try_edits(&input, candidates)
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

    /// Some inputs fail only while two things match: a pair of brackets, items and their sum. This cuts two places at
    /// once, or cuts one and makes up for it elsewhere.
    pub(super) fn combine(&mut self) -> Result<()> {
        let (input, outline) = self.snapshot();
        let places = outline.series.iter().enumerate().filter(|(_, series)| series.len > 1);
        let places: Vec<_> = places.flat_map(|(index, series)| (0..series.len).map(move |at| (index, at))).collect();
        let is_checked = self.guide.seen.is_none() || self.guide.binding().is_some();
        if places.len() > MAX_COMBINED_PLACES || !is_checked {
            return Ok(());
        }
        let without = |index: usize, positions: [usize; 2]| {
            let kept = (0..outline.series[index].len).map(|position| !positions.contains(&position)).collect_vec();
            cut(&outline, &outline.series[index], &kept, Repair::Merge)
        };
        let mut changes: Vec<Vec<Edit>> = Vec::new();
        for (next, &(index, at)) in (1..).zip(&places) {
            let single = without(index, [at, at]);
            let offsets = compensations(&outline, &single).into_iter().chain(mark_moves(&input, &outline, &single));
            changes.extend(offsets.map(|edits| [edits, single.clone()].concat()));
            for &(other, other_at) in &places[next..] {
                if other == index {
                    changes.push(without(index, [at, other_at]));
                } else {
                    changes.push([single.clone(), without(other, [other_at, other_at])].concat());
                }
            }
        }
        self.try_edits(&input, changes).map(drop)
    }
}

fn is_cut(cut: &[Edit], span: &Span) -> bool {
    cut.iter().any(|(gone, text)| text.is_empty() && gone.contains(&span.start))
}

/// Changes that may make up for a cut: other items take on what was cut, or a lone number gives it up.
fn compensations(outline: &Outline, cut: &[Edit]) -> Vec<Vec<Edit>> {
    let (gone, left): (Vec<_>, Vec<_>) = outline.numbers.iter().partition(|number| is_cut(cut, &number.span));
    let mut changes = Vec::new();
    for lost in gone.iter().take(3) {
        let peers = left.iter().filter(|number| number.role == lost.role);
        let (mut before, after): (Vec<_>, Vec<_>) = peers.partition(|number| number.span.start < lost.span.start);
        before.reverse();
        // The nearest on one side takes all that its range allows, and passes on the rest.
        for takers in [before.iter().chain(&after), after.iter().chain(&before)] {
            let shares = takers.scan(lost.value, |rest, taker: &&&Number| {
                let value = (taker.value + *rest).min(taker.high.max(taker.value)).max(taker.low.min(taker.value));
                *rest -= value - taker.value;
                Some(rewrite(taker, value))
            });
            changes.push(shares.collect());
        }
    }
    let is_lone = |role| outline.numbers.iter().filter(|number| number.role == role).count() == 1;
    for &number in left.iter().filter(|number| is_lone(number.role)).take(4) {
        let steps = gone.iter().take(2).map(|lost| lost.value).chain([1]);
        changes.extend(steps.map(|step| vec![rewrite(number, number.value - step)]));
    }
    changes
}

/// Where a cut would take one required letter of a grid, the nearest cells that could hold it instead.
fn mark_moves(input: &[u8], outline: &Outline, cut: &[Edit]) -> Vec<Vec<Edit>> {
    let Ok(mark) = outline.marks.iter().filter(|mark| is_cut(cut, mark)).exactly_one() else { return Vec::new() };
    let cells = outline.letters.iter().map(|cell| &cell.span).filter(|cell| !is_cut(cut, cell));
    let cells = cells.sorted_by_key(|cell| cell.start.abs_diff(mark.start));
    let letter = String::from_utf8_lossy(&input[mark.clone()]);
    cells.take(MAX_MARK_MOVES).map(|cell| vec![(cell.clone(), letter.to_string())]).collect()
}
