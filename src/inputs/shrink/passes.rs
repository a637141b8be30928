//! The passes that make an input shorter.

use std::rc::Rc;

use itertools::Itertools;

use super::Shrinker;
use super::cuts::{Edit, Repair, cut};
use super::simplify::rewrite;
use crate::inputs::description::{level_order, tree_of};
use crate::inputs::outline::{Number, Outline, Span};
use crate::model::Result;

/// Two changes at once are tried only while an input has at most this many places to cut.
const MAX_COMBINED_PLACES: usize = 24;
const MAX_MARK_MOVES: usize = 24;

/// `len`, then each power of two below it, down to 1.
pub fn chunk_sizes(len: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(len), |size| Some(size.next_power_of_two() / 2)).take_while(|&size| size > 0)
}

fn keeping(len: usize, is_cut: impl Fn(usize) -> bool) -> Vec<bool> {
    (0..len).map(|position| !is_cut(position)).collect()
}

impl Shrinker<'_> {
    /// The input and its outline, to build candidates from while the shrinker moves on.
    pub(super) fn snapshot(&self) -> (Rc<[u8]>, Rc<Outline>) {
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
            let candidates = runs.cartesian_product(Repair::ways(series)).map(|(run, way)| {
                let kept = keeping(series.len, |position| run.contains(&position));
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
                let mut links = nodes.iter_mut().flat_map(|parent| &mut parent.children);
                if let Some(link) = links.find(|link| **link == Some(node)) {
                    *link = replacement;
                }
                let entries = level_order(&nodes, if node == 0 { replacement } else { Some(0) });
                let list = entries.into_iter().map(|entry| entry.map_or("null", |value| value)).join(",");
                (node, vec![(whole.clone(), format!("[{list}]"))])
            });
            (tree, from) = self.first(&input, candidates)?.map_or((tree + 1, 0), |node| (tree, node));
        }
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
            let series = &outline.series[index];
            cut(&outline, series, &keeping(series.len, |position| positions.contains(&position)), Repair::Merge)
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
