//! Writes one input: `gen SEED COUNT`. The COUNT dead ends are drawn from the codes nearest to the target,
//! and the 500 nearest wall it off.

use std::env;

const USAGE: &str = "usage: gen SEED COUNT";

/// SplitMix64, so that a seed gives the same bytes on every platform.
struct Rng(u64);

impl Rng {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((z ^ (z >> 31)) % bound as u64) as usize
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

fn turns(from: usize, to: usize) -> usize {
    let gaps = [1, 10, 100, 1000].map(|place| (from / place % 10).abs_diff(to / place % 10));
    gaps.iter().map(|&gap| gap.min(10 - gap)).sum()
}

fn main() {
    let args: Vec<String> = env::args().skip(1).collect();
    let number = |index: usize| -> usize { args.get(index).and_then(|arg| arg.parse().ok()).expect(USAGE) };
    let mut rng = Rng(number(0) as u64);
    let count = number(1);
    let mut codes: Vec<usize> = (1..10_000).collect();
    rng.shuffle(&mut codes);
    let target = codes.pop().expect("there are codes");
    codes.sort_by_key(|&code| turns(code, target));
    codes.truncate((2 * count).min(500));
    rng.shuffle(&mut codes);
    println!("{target:04}\n{count}");
    for code in &codes[..count] {
        println!("{code:04}");
    }
}
