//! Pairs each item of the answer with an item of the output, in any order.

use std::cell::Cell;
use std::cmp::Ordering;
use std::collections::BTreeSet;

/// Bounds the search, which is quadratic at worst. Once it is spent, what is unpaired stays so.
#[derive(Default)]
pub struct Budget(Cell<u64>);

impl Budget {
    const MAX_COMPARISONS: u64 = 100_000_000;

    fn spend(&self) {
        self.0.set(self.0.get() + 1);
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() >= Budget::MAX_COMPARISONS
    }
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
    search: Option<&Budget>,
) -> Unpaired<&'a T> {
    if expected.len() == found.len() && expected.iter().zip(found).all(|(a, b)| same(a, b)) {
        return Unpaired { missing: None, extra: None };
    }
    let mut pairs = Pairs { partner: vec![None; found.len()], free: BTreeSet::new() };
    let mut missing = Vec::new();
    let (mut left, mut right) = (0, 0);
    while left < expected.len() && right < found.len() {
        if same(&expected[left], &found[right]) {
            pairs.partner[right] = Some(left);
            (left, right) = (left + 1, right + 1);
        } else if order(&expected[left], &found[right]).is_lt() {
            missing.push(left);
            left += 1;
        } else {
            right += 1;
        }
    }
    let mut missing = missing.into_iter().chain(left..expected.len());
    let items = |missing: Option<usize>, extra: Option<usize>| Unpaired {
        missing: missing.map(|index| &expected[index]),
        extra: extra.map(|index| &found[index]),
    };
    let Some(budget) = search else { return items(missing.next(), pairs.partner.iter().position(Option::is_none)) };
    pairs.free = (0..found.len()).filter(|&index| pairs.partner[index].is_none()).collect();
    let fits = |left: usize, right: usize| {
        budget.spend();
        same(&expected[left], &found[right])
    };
    let is_repeat = |a: usize, b: usize| order(&expected[a], &expected[b]).is_eq();
    let missing = missing.find(|&item| !pairs.place(item, &fits, &is_repeat, budget));
    // The search stops at the first missing item, so a free item may yet have a partner among the rest.
    let has_no_match = |&right: &usize| missing.is_none() || !(0..expected.len()).any(|left| fits(left, right));
    items(missing, pairs.free.iter().copied().take(16).find(has_no_match))
}

struct Pairs {
    /// For each item of the output, the item of the answer that has it.
    partner: Vec<Option<usize>>,
    free: BTreeSet<usize>,
}

impl Pairs {
    /// Finds `item` a partner along an augmenting path, moving others as needed.
    fn place(
        &mut self,
        item: usize,
        fits: &impl Fn(usize, usize) -> bool,
        is_repeat: &impl Fn(usize, usize) -> bool,
        budget: &Budget,
    ) -> bool {
        // Each step is an item of the answer, with the step that wants its partner and that partner.
        let mut steps: Vec<(usize, Option<(usize, usize)>)> = vec![(item, None)];
        let mut unseen: Option<Vec<usize>> = None;
        for step in 0.. {
            if step == steps.len() || budget.is_spent() {
                break;
            }
            let seeker = steps[step].0;
            if step > 0 && is_repeat(steps[step - 1].0, seeker) {
                continue;
            }
            if let Some(free) = self.free.iter().copied().find(|&free| fits(seeker, free)) {
                self.free.remove(&free);
                let mut link = Some((step, free));
                while let Some((step, taken)) = link {
                    self.partner[taken] = Some(steps[step].0);
                    link = steps[step].1;
                }
                return true;
            }
            unseen.get_or_insert_with(|| (0..self.partner.len()).collect()).retain(|&taken| {
                let Some(holder) = self.partner[taken] else { return false };
                let is_wanted = fits(seeker, taken);
                if is_wanted {
                    steps.push((holder, Some((step, taken))));
                }
                !is_wanted
            });
        }
        false
    }
}
