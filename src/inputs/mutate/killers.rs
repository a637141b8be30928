//! The classic worst cases of quicksort and of hash tables, written over the longest list of a large input.

use itertools::Itertools;

use super::Mutator;
use crate::inputs::cuts::apply;
use crate::inputs::outline::Span;

/// A shorter list is quick to handle even in quadratic time.
const LEAST_LENGTH: usize = 2000;
/// The numbers of buckets that GCC's `unordered_map` goes through. It moves on when it has more items than buckets.
const GCC_BUCKETS: [i128; 10] = [541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061];

pub struct Killer {
    /// What it makes, in words.
    pub name: &'static str,
    /// Only a test made against one library's hash function holds such a list.
    pub attacks_hashing: bool,
    /// So many numbers from a range that includes both its ends, where that is possible.
    numbers: fn(usize, i128, i128) -> Option<Vec<i128>>,
}

const fn order(name: &'static str, numbers: fn(usize, i128, i128) -> Option<Vec<i128>>) -> Killer {
    Killer { name, attacks_hashing: false, numbers }
}

pub const KILLERS: [Killer; 8] = [
    order("a sorted list", |len, low, high| Some(scaled(0..len, low, high))),
    order("a list of equal numbers", |len, _, high| Some(vec![high; len])),
    order("a falling list", |len, low, high| Some(scaled((0..len).rev(), low, high))),
    order("the worst order for quicksort on the middle item", |len, low, high| {
        Some(scaled(against_middle_pivot(len).into_iter(), low, high))
    }),
    order("the worst order for quicksort on a median of three", |len, low, high| {
        Some(scaled(against_median_of_three(len).into_iter(), low, high))
    }),
    order("a list that rises and then falls", |len, low, high| {
        Some(scaled((0..len).map(|place| (2 * place).min(2 * (len - place) - 1)), low, high))
    }),
    Killer { name: "keys chosen to collide in GCC's unordered_map", attacks_hashing: true, numbers: gcc_collisions },
    Killer { name: "keys chosen to collide in Python's dict", attacks_hashing: true, numbers: python_collisions },
];

/// An input, and the places and bounds of the integers in its longest list.
pub struct LongList {
    input: Vec<u8>,
    spans: Vec<Span>,
    low: i128,
    high: i128,
}

impl Mutator<'_> {
    pub fn long_list(&self, input: Vec<u8>) -> Option<LongList> {
        let outline = self.guide.outline(&input);
        let mut lists: Vec<(Vec<Span>, i128, i128)> = Vec::new();
        for numbers in outline.numbers.chunk_by(|a, b| a.role == b.role && a.places == 0) {
            if numbers.len() >= LEAST_LENGTH {
                let spans = numbers.iter().map(|number| number.span.clone()).collect();
                lists.push((spans, numbers[0].low, numbers[0].high));
            }
        }
        for labels in outline.series.iter().flat_map(|series| &series.permutations) {
            if labels.len() >= LEAST_LENGTH {
                let spans = labels.iter().map(|label| label.span.clone()).collect();
                lists.push((spans, labels[0].from, labels[0].from + labels.len() as i128 - 1));
            }
        }
        let (spans, low, high) = lists.into_iter().rev().max_by_key(|(spans, ..)| spans.len())?;
        (low < high).then_some(LongList { input, spans, low, high })
    }

    /// The input with the killer's numbers in its list, if the description accepts them.
    pub fn killer_input(&self, list: &LongList, killer: &Killer) -> Option<Vec<u8>> {
        let numbers = (killer.numbers)(list.spans.len(), list.low, list.high)?;
        let edits = list.spans.iter().zip(numbers).map(|(span, number)| (span.clone(), number.to_string()));
        Some(apply(&list.input, edits.collect())).filter(|input| self.guide.admits(input))
    }
}

/// Numbers in the order of `ranks`, which are all different if the range has room.
fn scaled(ranks: impl ExactSizeIterator<Item = usize>, low: i128, high: i128) -> Vec<i128> {
    let len = ranks.len() as i128;
    let width = len.min(high - low + 1);
    let start = 1.clamp(low, high - width + 1);
    ranks.map(|rank| start + rank as i128 * width / len).collect()
}

/// The middle item is the greatest, and again after each partition.
fn against_middle_pivot(len: usize) -> Vec<usize> {
    let mut ranks = (0..len).collect_vec();
    for place in 2..len {
        ranks.swap(place, place / 2);
    }
    ranks
}

/// Musser's sequence, on as many items as make a multiple of four.
fn against_median_of_three(len: usize) -> Vec<usize> {
    let (mut ranks, half) = ((0..len).collect_vec(), len / 4 * 2);
    for place in 0..half {
        ranks[place] = if place % 2 == 0 { place } else { half + place - 1 };
        ranks[half + place] = 2 * place + 1;
    }
    ranks
}

/// GCC hashes an integer to itself, so multiples of the number of buckets share one. Other keys come first, to make
/// the table grow to that size.
fn gcc_collisions(len: usize, low: i128, high: i128) -> Option<Vec<i128>> {
    let start = low.max(1);
    let plans = GCC_BUCKETS.into_iter().tuple_windows().map(|(smaller, buckets)| {
        let multiples = ((high - start) / buckets).clamp(0, buckets - 1);
        (smaller, buckets, multiples)
    });
    let steps = |&(smaller, _, multiples): &(i128, i128, i128)| (len as i128 - smaller) * multiples.min(len as i128);
    let (smaller, buckets, multiples) = plans.filter(|plan| steps(plan) > 0).max_by_key(steps)?;
    let others = (1..=smaller - multiples + 1).map(|offset| start + offset);
    let colliding = (0..multiples).cycle().map(|factor| start + factor * buckets);
    Some(others.chain(colliding).take(len).collect())
}

/// Takes the slots in which a dict looks for the key 1, in the order in which it looks, and then asks for 1 each time.
fn python_collisions(len: usize, low: i128, high: i128) -> Option<Vec<i128>> {
    // A dict has this many slots once it holds more than a third as many keys.
    let mut sizes = (11..24).rev().map(|bits| 1i128 << bits);
    let slots = sizes.find(|&slots| low <= 1 && slots < high && slots / 3 < len as i128 * 2 / 3)?;
    let probed = std::iter::successors(Some(6), |slot| Some((5 * slot + 1) % slots)).take(slots as usize / 3 + 1);
    Some([slots + 1].into_iter().chain(probed).chain(std::iter::repeat(1)).take(len).collect())
}
