//! Finds the points that lie within the tolerance of another, by a k-d tree.

use std::cell::Cell;
use std::ops::{ControlFlow, Range};

use itertools::Itertools;

use super::number::Closeness;

/// An item as coordinates. Items that match have equal first coordinates, and their others are close.
pub type Point = Vec<f64>;

/// Bounds the search, which is quadratic at worst. Once it is spent, nothing more is found.
pub struct Budget(Cell<u64>);

impl Budget {
    pub fn new(steps: u64) -> Budget {
        Budget(Cell::new(steps))
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}

/// A subtree is a range of `nodes`, and its root is in the middle.
pub struct Tree<'a> {
    nodes: Vec<Node>,
    /// Where each item's node is.
    places: Vec<usize>,
    closeness: Closeness,
    budget: &'a Budget,
}

struct Node {
    item: usize,
    point: Point,
    /// The coordinate that splits its subtree.
    axis: usize,
}

/// Some of a tree's items.
pub struct Subset {
    has_node: Vec<bool>,
    count_in_subtree: Vec<usize>,
}

/// What to do with an item that was found.
pub enum Choice {
    Leave,
    Take,
    TakeAndStop,
}

fn coordinate(point: &[f64], axis: usize) -> f64 {
    point.get(axis).copied().unwrap_or(0.0)
}

fn split(range: &Range<usize>) -> (Range<usize>, usize, Range<usize>) {
    let middle = range.start.midpoint(range.end);
    (range.start..middle, middle, middle + 1..range.end)
}

impl<'a> Tree<'a> {
    pub fn new(points: impl Iterator<Item = Point>, closeness: Closeness, budget: &'a Budget) -> Tree<'a> {
        let nodes = points.enumerate().map(|(item, point)| Node { item, point, axis: 0 }).collect_vec();
        let mut tree = Tree { places: vec![0; nodes.len()], nodes, closeness, budget };
        tree.arrange(0..tree.nodes.len());
        tree
    }

    fn reach(&self, axis: usize, value: f64) -> f64 {
        if axis == 0 { 0.0 } else { self.closeness.reach(value) }
    }

    fn arrange(&mut self, range: Range<usize>) {
        if range.is_empty() {
            return;
        }
        let (axis, (below, middle, above)) = (self.widest_axis(&self.nodes[range.clone()]), split(&range));
        let order = |a: &Node, b: &Node| coordinate(&a.point, axis).total_cmp(&coordinate(&b.point, axis));
        self.nodes[range].select_nth_unstable_by(below.len(), order);
        self.nodes[middle].axis = axis;
        self.places[self.nodes[middle].item] = middle;
        self.arrange(below);
        self.arrange(above);
    }

    /// The axis along which `nodes` span the most tolerances.
    fn widest_axis(&self, nodes: &[Node]) -> usize {
        let width = |axis: usize| {
            let values = nodes.iter().map(|node| coordinate(&node.point, axis));
            let (low, high) = values.minmax().into_option().unwrap_or_default();
            if low == high { 0.0 } else { (high - low) / self.reach(axis, low.abs().max(high.abs())) }
        };
        let shared_axes = nodes.iter().map(|node| node.point.len()).min().unwrap_or(0);
        (0..shared_axes).map(|axis| (width(axis), axis)).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |widest| widest.1)
    }

    pub fn subset(&self, items: impl Iterator<Item = usize>) -> Subset {
        let mut subset =
            Subset { has_node: vec![false; self.nodes.len()], count_in_subtree: vec![0; self.nodes.len()] };
        items.for_each(|item| self.insert(&mut subset, item));
        subset
    }

    /// `item` must not be in `subset`.
    pub fn insert(&self, subset: &mut Subset, item: usize) {
        let (place, mut range) = (self.places[item], 0..self.nodes.len());
        subset.has_node[place] = true;
        while range.contains(&place) {
            let (below, middle, above) = split(&range);
            subset.count_in_subtree[middle] += 1;
            range = if place < middle { below } else { above };
        }
    }

    /// Offers `choose` every item of `subset` that may be close to `point`, roughly the nearest first.
    pub fn search(&self, subset: &mut Subset, point: &[f64], mut choose: impl FnMut(usize) -> Choice) {
        let _ = self.visit(0..self.nodes.len(), subset, point, &mut choose);
    }

    fn visit(
        &self,
        range: Range<usize>,
        subset: &mut Subset,
        point: &[f64],
        choose: &mut dyn FnMut(usize) -> Choice,
    ) -> ControlFlow<()> {
        let (below, middle, above) = split(&range);
        if range.is_empty() || subset.count_in_subtree[middle] == 0 {
            return ControlFlow::Continue(());
        }
        if self.budget.is_spent() {
            return ControlFlow::Break(());
        }
        self.budget.0.update(|steps| steps - 1);
        let node = &self.nodes[middle];
        let (wanted, border) = (coordinate(point, node.axis), coordinate(&node.point, node.axis));
        let (near, far) = if wanted < border { (below.clone(), above.clone()) } else { (above.clone(), below.clone()) };
        let mut flow = self.visit(near, subset, point, choose);
        if flow.is_continue() && (wanted - border).abs() <= self.reach(node.axis, wanted) {
            let choice = if subset.has_node[middle] { choose(node.item) } else { Choice::Leave };
            subset.has_node[middle] &= matches!(choice, Choice::Leave);
            flow = match choice {
                Choice::TakeAndStop => ControlFlow::Break(()),
                _ => self.visit(far, subset, point, choose),
            };
        }
        let count = |side: Range<usize>| if side.is_empty() { 0 } else { subset.count_in_subtree[split(&side).1] };
        subset.count_in_subtree[middle] = count(below) + usize::from(subset.has_node[middle]) + count(above);
        flow
    }
}
