//! Draws trees and graphs. Vertices count from 0.

use std::collections::HashSet;

use super::pick::{Picker, Spread};
use super::syntax::Rules;
use super::value::{TreeNode, Value};

/// The parent of each vertex after the first: a path, a star, a caterpillar, a heap, a deep tree or a shallow one.
fn parents(picker: &mut Picker, vertices: usize) -> Vec<usize> {
    let shape = picker.rng.below(if picker.plan.spread == Spread::Ends { 4 } else { 8 });
    let parent = |vertex: usize| match shape {
        0 => vertex - 1,
        1 => 0,
        2 => (vertex - 1) & !1,
        3 => (vertex - 1) / 2,
        4 => vertex - 1 - picker.rng.below(vertex.min(3)),
        _ => picker.rng.below(vertex),
    };
    (1..vertices).map(parent).collect()
}

/// `count` edges that keep `rules`, which must allow that many.
pub fn edges(picker: &mut Picker, vertices: usize, count: usize, rules: Rules) -> Vec<[usize; 2]> {
    let both_ways = rules.directed && !rules.acyclic;
    let mut edges = Vec::with_capacity(count);
    if rules.connected {
        for (child, parent) in (1..).zip(parents(picker, vertices)) {
            edges.push(if both_ways && picker.rng.one_in(3) { [child, parent] } else { [parent, child] });
        }
    }
    let mut taken: HashSet<[usize; 2]> =
        if edges.len() < count { edges.iter().copied().collect() } else { HashSet::new() };
    let allowed = |[from, to]: [usize; 2]| if from == to { rules.loops } else { both_ways || from < to };
    let rng = &mut picker.rng;
    if edges.len() < count && 2 * count as i128 > rules.edge_bounds(vertices as i128).1 {
        let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| [from, to]));
        let mut free: Vec<_> = pairs.filter(|&edge| allowed(edge) && !taken.contains(&edge)).collect();
        rng.shuffle(&mut free);
        edges.extend(free.into_iter().take(count - edges.len()));
    }
    while edges.len() < count {
        let edge = [rng.below(vertices), rng.below(vertices)];
        if allowed(edge) && (rules.multi || taken.insert(edge)) {
            edges.push(edge);
        }
    }
    // Left in order, a path is as deep as it can be from the first vertex, where most solutions start.
    if !rng.one_in(4) {
        let mut names: Vec<usize> = (0..vertices).collect();
        let fixed = usize::from(rng.one_in(2)).min(vertices);
        rng.shuffle(&mut names[fixed..]);
        rng.shuffle(&mut edges);
        for edge in &mut edges {
            *edge = edge.map(|vertex| names[vertex]);
            if !rules.directed && rng.one_in(2) {
                edge.reverse();
            }
        }
    }
    edges
}

/// A binary tree of `count` nulls with its root first: a chain to one side, a zigzag, a full tree or a random one.
pub fn binary_tree(picker: &mut Picker, count: usize) -> Vec<TreeNode<Value>> {
    let shape = picker.rng.below(if picker.plan.spread == Spread::Ends { 4 } else { 10 });
    let mut nodes = vec![TreeNode { value: Value::NULL, children: [None; 2] }; count];
    let mut free = vec![(0, 0), (0, 1)];
    for node in 1..count {
        let (parent, side) = match shape {
            0 | 1 => (node - 1, shape),
            2 => (node - 1, picker.rng.below(2)),
            3 => ((node - 1) / 2, (node - 1) % 2),
            _ => {
                free.extend([(node, 0), (node, 1)]);
                free.swap_remove(picker.rng.below(free.len() - 2))
            }
        };
        nodes[parent].children[side] = Some(node);
    }
    nodes
}
