//! Pairs each item of the answer with an item of the output, in any order.

use std::cmp::Ordering;

use super::nearby::{Budget, Choice, Point, Subset, Tree};
use super::number::Closeness;

/// What pairing under a tolerance needs.
pub struct Search<'a, T> {
    pub point: fn(&T) -> Point,
    pub closeness: Closeness,
    pub budget: &'a Budget,
}

/// An item without a partner, on each side that has one.
pub struct Unpaired<T> {
    pub missing: Option<T>,
    pub extra: Option<T>,
}

/// Pairs two lists that are sorted by `order`. Closeness is not transitive, so under a tolerance
/// sorting alone can part items that belong together, and `search` then looks for a perfect matching.
pub fn unpaired<'a, T>(
    expected: &'a [T],
    found: &'a [T],
    order: impl Fn(&T, &T) -> Ordering,
    same: impl Fn(&T, &T) -> bool,
    search: Option<Search<'_, T>>,
) -> Unpaired<&'a T> {
    if expected.len() == found.len() && expected.iter().zip(found).all(|(a, b)| same(a, b)) {
        return Unpaired { missing: None, extra: None };
    }
    let mut partner = vec![None; found.len()];
    let mut missing = Vec::new();
    let (mut left, mut right) = (0, 0);
    while left < expected.len() && right < found.len() {
        if same(&expected[left], &found[right]) {
            partner[right] = Some(left);
            (left, right) = (left + 1, right + 1);
        } else if order(&expected[left], &found[right]).is_lt() {
            missing.push(left);
            left += 1;
        } else {
            right += 1;
        }
    }
    missing.extend(left..expected.len());
    let items = |missing: Option<usize>, extra: Option<usize>| Unpaired {
        missing: missing.map(|index| &expected[index]),
        extra: extra.map(|index| &found[index]),
    };
    let Some(Search { point, closeness, budget }) = search else {
        return items(missing.first().copied(), partner.iter().position(Option::is_none));
    };
    let tree = Tree::new(found.iter().map(point), closeness, budget);
    let free = tree.subset((0..found.len()).filter(|&right| partner[right].is_none()));
    let unseen = tree.subset(0..found.len());
    let mut pairs = Pairs { partner, tree, free, unseen };
    let fits = |left: usize, right: usize| same(&expected[left], &found[right]);
    let missing = missing.into_iter().find(|&item| !pairs.place(item, |left| point(&expected[left]), fits));
    // The search stops at the first missing item, so a free item may yet have a partner among the rest.
    let has_no_match = |&right: &usize| missing.is_none() || !(0..expected.len()).any(|left| fits(left, right));
    items(missing, (0..found.len()).filter(|&right| pairs.partner[right].is_none()).take(16).find(has_no_match))
}

struct Pairs<'a> {
    /// For each item of the output, the item of the answer that has it.
    partner: Vec<Option<usize>>,
    /// The items of the output.
    tree: Tree<'a>,
    free: Subset,
    /// Those that the current search has not reached.
    unseen: Subset,
}

impl Pairs<'_> {
    /// Finds `item` a partner along an augmenting path, moving others as needed. A failure ends the pairing.
    fn place(&mut self, item: usize, point: impl Fn(usize) -> Point, fits: impl Fn(usize, usize) -> bool) -> bool {
        // Each step is an item of the answer, with the step that wants its partner and that partner.
        let mut steps: Vec<(usize, Option<(usize, usize)>)> = vec![(item, None)];
        let mut step = 0;
        while let Some(&(seeker, _)) = steps.get(step) {
            let point = point(seeker);
            let mut link = None;
            self.tree.search(&mut self.free, &point, |free| {
                if !fits(seeker, free) {
                    return Choice::Leave;
                }
                link = Some((step, free));
                Choice::TakeAndStop
            });
            if link.is_some() {
                while let Some((step, taken)) = link {
                    self.partner[taken] = Some(steps[step].0);
                    link = steps[step].1;
                }
                for (_, seen) in steps.iter().filter_map(|step| step.1) {
                    self.tree.insert(&mut self.unseen, seen);
                }
                return true;
            }
            self.tree.search(&mut self.unseen, &point, |taken| match self.partner[taken] {
                Some(holder) if fits(seeker, taken) => {
                    steps.push((holder, Some((step, taken))));
                    Choice::Take
                }
                _ => Choice::Leave,
            });
            step += 1;
        }
        false
    }
}
