//! Swaps and turns commute, so try all 24 ways to send the digits to their places: each costs its inversions
//! plus the wheel distances. O(4!) time a query.

use std::io;

/// The positions on a wheel.
const WHEEL: u8 = 9;

/// The cheapest way to make `target` from `digits`, kept in order. Bringing the digit at `index` to the front
/// takes `index` swaps, and over a whole permutation these add up to its inversions.
fn fewest_moves(digits: &[u8], target: &[u8]) -> usize {
    let lead_with = |index: usize| {
        let mut rest = digits.to_vec();
        let gap = rest.remove(index).abs_diff(target[0]);
        index + usize::from(gap.min(WHEEL - gap)) + fewest_moves(&rest, &target[1..])
    };
    (0..digits.len()).map(lead_with).min().unwrap_or(0)
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let codes: Vec<&[u8]> = input.split_whitespace().skip(1).map(str::as_bytes).collect();
    let answers: Vec<String> = codes.chunks(2).map(|query| fewest_moves(query[0], query[1]).to_string()).collect();
    println!("{}", answers.join("\n"));
}
