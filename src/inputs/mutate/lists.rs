//! Changes to the length and the order of lists, and to the shape of binary trees.

use itertools::Itertools;

use super::{pick, stretch};
use crate::inputs::cuts::{Edit, cut, repairs};
use crate::inputs::description::{Rng, level_order, tree_of};
use crate::inputs::outline::{List, Outline, Series, Span};

fn text(input: &[u8], span: &Span) -> String {
    String::from_utf8_lossy(&input[span.clone()]).into_owned()
}

pub fn swap(input: &[u8], a: &Span, b: &Span) -> Vec<Edit> {
    vec![(a.clone(), text(input, b)), (b.clone(), text(input, a))]
}

pub fn change_series(input: &[u8], outline: &Outline, rng: &mut Rng) -> Option<Vec<Edit>> {
    // The first is the outermost, which would otherwise be lost among those in its items.
    let series = if rng.one_in(3) { outline.series.first()? } else { pick(&outline.series, rng)? };
    match rng.below(8) {
        0 | 1 => {
            let one = rng.below(series.len);
            let gone = if rng.one_in(3) { stretch(series.len, rng) } else { one..one + 1 };
            let kept = (0..series.len).map(|position| !gone.contains(&position)).collect_vec();
            Some(cut(outline, series, &kept, *pick(&repairs(series), rng)?))
        }
        2..=4 => grow(input, outline, series, rng),
        _ => rearrange(input, &pick(&series.lists, rng)?.items, rng),
    }
}

fn rearrange(input: &[u8], items: &[Span], rng: &mut Rng) -> Option<Vec<Edit>> {
    let (a, b) = (pick(items, rng)?, pick(items, rng)?);
    let places = &items[stretch(items.len(), rng)];
    let mut moved = places.to_vec();
    match rng.below(5) {
        0 => return Some(swap(input, a, b)),
        1 => return Some(vec![(a.clone(), text(input, b))]),
        2 => moved.reverse(),
        3 => moved.rotate_left(1),
        _ => rng.shuffle(&mut moved),
    }
    Some(places.iter().zip(&moved).map(|(place, item)| (place.clone(), text(input, item))).collect())
}

/// Copies a few positions of every list to one place. A permutation gets new labels there, and a graph new leaves.
fn grow(input: &[u8], outline: &Outline, series: &Series, rng: &mut Rng) -> Option<Vec<Edit>> {
    let (added, from, to) = (rng.choose(&[1, 1, 1, 2, 3]), rng.below(series.len), rng.below(series.len + 1));
    let len = series.len;
    let mut edits = Vec::from_iter(series.count.clone().map(|span| (span, (len + added).to_string())));
    for list in &series.lists {
        let first = list.items.first()?;
        let index = |position: usize| (position as isize - list.first).max(0) as usize;
        let permutation = series.permutations.iter().filter_map(|labels| labels.first()).find(|it| it.span == *first);
        let new_item = |step: usize| match permutation {
            Some(label) => (label.from + (len + step) as i128).to_string(),
            None => text(input, &list.items[index(from + step) % list.items.len()]),
        };
        let separator = separator(input, outline, list);
        edits.push(insert(&list.items, index(to), &(0..added).map(new_item).join(&separator), &separator)?);
    }
    for graph in &series.graphs {
        let (row, [a, b]) = (graph.rows.last()?, graph.ends.last()?);
        let (before, between) = (text(input, &(row.start..a.span.start)), text(input, &(a.span.end..b.span.start)));
        let after = text(input, &(b.span.end..row.end));
        let leaf = |vertex: usize| {
            let (old, new) = (a.from + rng.below(vertex) as i128, a.from + vertex as i128);
            format!("{before}{old}{between}{new}{after}")
        };
        let separator = if after.ends_with('\n') { "" } else { "," };
        edits.push(insert(&graph.rows, graph.rows.len(), &(len..len + added).map(leaf).join(separator), separator)?);
        let count = graph.series.and_then(|edges| outline.series[edges].count.clone());
        edits.extend(count.map(|span| (span, (graph.rows.len() + added).to_string())));
    }
    Some(edits)
}

/// Puts `new` before the item at `index`, or after the last.
fn insert(items: &[Span], index: usize, new: &str, separator: &str) -> Option<Edit> {
    Some(match items.get(index) {
        Some(next) => (next.start..next.start, format!("{new}{separator}")),
        None => (items.last()?.end..items.last()?.end, format!("{separator}{new}")),
    })
}

/// What lies between two items of a list, or would if it had two.
fn separator(input: &[u8], outline: &Outline, list: &List) -> String {
    match &list.items[..] {
        [first, second, ..] => text(input, &(first.end..second.start.max(first.end))),
        [only] if matches!(input[..only.start].last(), Some(b'[' | b',')) => ",".to_owned(),
        [only] if input[only.clone()].ends_with(b"\n") || outline.letters.iter().any(|it| it.span == *only) => {
            String::new()
        }
        _ => " ".to_owned(),
    }
}

/// Adds a node, drops a subtree, or swaps a node's two.
pub fn change_tree(input: &[u8], outline: &Outline, rng: &mut Rng) -> Option<Vec<Edit>> {
    let (whole, entries) = pick(&outline.trees, rng)?;
    let entries = entries.iter().map(|span| text(input, span)).collect_vec();
    let mut nodes = tree_of(&entries, |entry| entry == "null")?;
    let mut new = pick(&nodes, rng)?.clone();
    let value = new
        .value
        .parse::<i64>()
        .map_or(new.value.clone(), |value| value.saturating_add(rng.choose(&[0, 0, 1, -1, 2, 7])).to_string());
    let (node, side, count) = (rng.below(nodes.len()), rng.below(2), nodes.len());
    match rng.below(4) {
        0 => nodes[node].children[side] = None,
        1 => nodes[node].children.reverse(),
        _ => {
            (new.value, new.children) = (&value, [None; 2]);
            new.children[rng.below(2)] = nodes[node].children[side].replace(count);
            nodes.push(new);
        }
    }
    let list = level_order(&nodes, Some(0)).into_iter().map(|entry| entry.map_or("null", |value| value)).join(",");
    Some(vec![(whole.clone(), format!("[{list}]"))])
}
