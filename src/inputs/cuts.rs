//! Edits an input. Cutting positions out of a series repairs the counts, labels and edges that depend on them.

use std::collections::{HashSet, VecDeque};

use itertools::Itertools;

use super::description::show_decimal;
use super::outline::{Edges, Label, Letter, Number, Outline, Series, Span};

/// Replaces some bytes.
pub type Edit = (Span, String);

/// An edit inside an earlier one is dropped, as the renumbering of a cut line is.
pub fn apply(input: &[u8], mut edits: Vec<Edit>) -> Vec<u8> {
    edits.sort_by_key(|(span, text)| (span.start, std::cmp::Reverse(span.end), text.len()));
    let (mut output, mut copied) = (Vec::with_capacity(input.len()), 0);
    for (span, text) in edits {
        if span.start >= copied {
            output.extend_from_slice(&input[copied..span.start]);
            output.extend_from_slice(text.as_bytes());
        }
        copied = copied.max(span.end);
    }
    output.extend_from_slice(&input[copied..]);
    output
}

pub fn rewrite(number: &Number, value: i128) -> Edit {
    (number.span.clone(), show_decimal(value, number.places))
}

pub fn respell(letter: &Letter, rank: usize) -> Edit {
    (letter.span.clone(), letter.alphabet[rank].clone())
}

/// What becomes of numbers that name positions.
#[derive(Clone, Copy, PartialEq)]
pub enum Repair {
    /// They follow their positions, and a cut vertex is merged into a neighbour.
    Merge,
    /// They follow their positions, and a cut vertex takes its edges with it.
    Drop,
    /// They stay, unless they are now too great.
    Clamp,
    /// They stay, since they may be plain values.
    Leave,
}

/// The repairs that can differ for this series.
pub fn repairs(series: &Series) -> Vec<Repair> {
    let mut repairs = vec![Repair::Merge];
    if series.graphs.iter().any(|graph| graph.series.is_some()) {
        repairs.push(Repair::Drop);
    }
    if !series.labels.is_empty() {
        repairs.extend([Repair::Clamp, Repair::Leave]);
    }
    repairs
}

/// The edits that leave the positions of `series` for which `kept` is true.
pub fn cut(outline: &Outline, series: &Series, kept: &[bool], repair: Repair) -> Vec<Edit> {
    let left = kept.iter().filter(|&&keep| keep).count();
    let mut edits = Vec::from_iter(series.count.clone().map(|span| (span, left.to_string())));
    for list in &series.lists {
        // A list that lacks the first positions lacks the first that are left.
        let lacking = kept.iter().positions(|&keep| keep).take(list.first.max(0) as usize).collect_vec();
        let stays = |index: usize| match usize::try_from(index as isize + list.first) {
            Ok(position) => kept.get(position).is_none_or(|&keep| keep) && !lacking.contains(&position),
            Err(_) => true,
        };
        edits.extend(remove(&list.items, stays));
    }
    for permutation in &series.permutations {
        let mut stays = vec![false; kept.len()];
        for (label, &keep) in permutation.iter().zip(kept) {
            stays[label.position] = keep;
        }
        let ranks = ranks(&stays);
        edits.extend(permutation.iter().map(|label| relabel(label, ranks[label.position])));
    }
    let ranks = ranks(kept);
    let targets = targets(series, kept, repair);
    let renumbered = |position: usize| ranks[targets.get(position).copied().flatten().unwrap_or(position)];
    for label in &series.labels {
        let last = if label.position < kept.len() { left.saturating_sub(1) } else { left };
        match repair {
            Repair::Merge | Repair::Drop => edits.push(relabel(label, renumbered(label.position).min(last))),
            Repair::Clamp => edits.push(relabel(label, label.position.min(last))),
            Repair::Leave => {}
        }
    }
    for graph in &series.graphs {
        let stays = surviving_edges(graph, &targets);
        edits.extend(graph.ends.iter().flatten().map(|end| relabel(end, renumbered(end.position))));
        match graph.series.map(|edges| &outline.series[edges]) {
            Some(edges) if edges.graphs.is_empty() && edges.len == stays.len() => {
                edits.extend(cut(outline, edges, &stays, Repair::Merge));
            }
            _ => edits.extend(remove(&graph.rows, |edge| stays[edge])),
        }
    }
    edits
}

fn relabel(label: &Label, position: usize) -> Edit {
    (label.span.clone(), (position as i128 + label.from).to_string())
}

/// How many kept positions come before each position, and before the end.
fn ranks(kept: &[bool]) -> Vec<usize> {
    let mut ranks = vec![0];
    for (position, &keep) in kept.iter().enumerate() {
        ranks.push(ranks[position] + usize::from(keep));
    }
    ranks
}

/// Removes each run of items with the separator after it, or at the end of the list with the one before it.
fn remove(items: &[Span], stays: impl Fn(usize) -> bool) -> Vec<Edit> {
    let (mut edits, mut start) = (Vec::new(), 0);
    while let Some(first) = (start..items.len()).find(|&index| !stays(index)) {
        start = (first..items.len()).find(|&index| stays(index)).unwrap_or(items.len());
        let span = match (items.get(start), first.checked_sub(1)) {
            (Some(next), _) => items[first].start..next.start,
            (None, Some(before)) => items[before].end..items[start - 1].end,
            (None, None) => items[first].start..items[start - 1].end,
        };
        edits.push((span, String::new()));
    }
    edits
}

/// The kept vertex that stands for each vertex: itself, or when merging the nearest one.
fn targets(series: &Series, kept: &[bool], repair: Repair) -> Vec<Option<usize>> {
    let mut targets: Vec<_> = kept.iter().enumerate().map(|(vertex, &keep)| keep.then_some(vertex)).collect();
    if series.graphs.is_empty() || repair == Repair::Drop {
        return targets;
    }
    let mut neighbours = vec![Vec::new(); kept.len()];
    for [a, b] in &series.graphs[0].ends {
        neighbours[a.position].push(b.position);
        neighbours[b.position].push(a.position);
    }
    let mut queue: VecDeque<usize> = targets.iter().flatten().copied().collect();
    while let Some(vertex) = queue.pop_front() {
        for &next in &neighbours[vertex] {
            if targets[next].is_none() {
                targets[next] = targets[vertex];
                queue.push_back(next);
            }
        }
    }
    targets
}

/// An edge that lost an end stays only if its targets make it neither a loop nor a double.
fn surviving_edges(graph: &Edges, targets: &[Option<usize>]) -> Vec<bool> {
    let pairs = || graph.ends.iter().map(|[a, b]| [a.position, b.position]);
    let is_whole = |pair: &[usize; 2]| pair.iter().all(|&end| targets[end] == Some(end));
    let mut present: HashSet<_> = pairs().filter(is_whole).map(|[a, b]| (a.min(b), a.max(b))).collect();
    let survives = |pair: [usize; 2]| match pair.map(|end| targets[end]) {
        [Some(a), Some(b)] => is_whole(&pair) || (a != b && present.insert((a.min(b), a.max(b)))),
        _ => false,
    };
    pairs().map(survives).collect()
}
