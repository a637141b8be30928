//! Checks a list of edges against the rules of a graph. Vertices count from 0.

use std::collections::HashSet;

use super::syntax::Rules;

/// The first broken rule, with the edge at fault when one is.
pub fn broken_rule(vertices: usize, edges: &[[usize; 2]], rules: Rules) -> Option<(Option<usize>, &'static str)> {
    let mut seen = HashSet::new();
    for (index, &[from, to]) in edges.iter().enumerate() {
        if from == to && !rules.loops {
            return Some((Some(index), "this edge is a loop"));
        }
        if !rules.multi && !seen.insert(if rules.directed { [from, to] } else { [from.min(to), from.max(to)] }) {
            return Some((Some(index), "this edge is there twice"));
        }
    }
    if rules.connected && !is_connected(vertices, edges) {
        return Some((None, "these edges do not connect all the vertices"));
    }
    if rules.acyclic && has_cycle(vertices, edges) { Some((None, "these edges hold a cycle")) } else { None }
}

fn is_connected(vertices: usize, edges: &[[usize; 2]]) -> bool {
    let mut parents: Vec<usize> = (0..vertices).collect();
    let mut parts = vertices;
    for edge in edges {
        let [a, b] = edge.map(|mut vertex| {
            while parents[vertex] != vertex {
                parents[vertex] = parents[parents[vertex]];
                vertex = parents[vertex];
            }
            vertex
        });
        parents[a] = b;
        parts -= usize::from(a != b);
    }
    parts <= 1
}

fn has_cycle(vertices: usize, edges: &[[usize; 2]]) -> bool {
    let (mut successors, mut in_degrees) = (vec![Vec::new(); vertices], vec![0usize; vertices]);
    for &[from, to] in edges {
        successors[from].push(to);
        in_degrees[to] += 1;
    }
    let mut ready: Vec<usize> = (0..vertices).filter(|&vertex| in_degrees[vertex] == 0).collect();
    while let Some(vertex) = ready.pop() {
        for &next in &successors[vertex] {
            in_degrees[next] -= 1;
            if in_degrees[next] == 0 {
                ready.push(next);
            }
        }
    }
    in_degrees.iter().any(|&count| count > 0)
}
