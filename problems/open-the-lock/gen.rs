//! Writes one input: `gen SEED KIND ARGS...`.
//!
//! - `random COUNT REACH`: COUNT dead ends anywhere, and a target at most REACH turns from the start.
//! - `farthest COUNT`: the target is 5555.
//! - `dead-start COUNT`: 0000 is one of the dead ends.
//! - `crowded COUNT`: the dead ends lie close round the start and the target.
//! - `ring RADIUS DOORS`: every code RADIUS turns from the start or the target is dead, but for DOORS of them.

use std::env;

const USAGE: &str = "usage: gen SEED random|farthest|dead-start|crowded|ring ARGS...";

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

    /// Up to `count` different codes that pass `wanted`, in random order.
    fn codes(&mut self, count: usize, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut codes: Vec<usize> = (0..10_000).filter(|&code| wanted(code)).collect();
        self.shuffle(&mut codes);
        codes.truncate(count);
        codes
    }
}

/// The turns between two codes when nothing is in the way.
fn turns(from: usize, to: usize) -> usize {
    let gaps = [1, 10, 100, 1000].map(|place| (from / place % 10).abs_diff(to / place % 10));
    gaps.iter().map(|&gap| gap.min(10 - gap)).sum()
}

fn main() {
    let args: Vec<String> = env::args().skip(1).collect();
    let number = |index: usize| -> usize { args.get(index).and_then(|arg| arg.parse().ok()).expect(USAGE) };
    let mut rng = Rng(number(0) as u64);
    let kind = args.get(1).expect(USAGE).as_str();
    let target = match kind {
        "random" => rng.codes(1, |code| turns(0, code) <= number(3))[0],
        "farthest" => 5555,
        "dead-start" | "crowded" => 1 + rng.below(9999),
        "ring" => rng.codes(1, |code| turns(0, code) > number(2))[0],
        _ => panic!("{}", USAGE),
    };
    let free = |code: usize| code != 0 && code != target;
    let mut dead_ends = match kind {
        "crowded" => rng.codes(number(2), |code| free(code) && turns(0, code).min(turns(code, target)) <= 3),
        "ring" => {
            let (centre, radius) = ([0, target][rng.below(2)], number(2));
            rng.codes(500, |code| turns(centre, code) == radius).split_off(number(3))
        }
        _ => rng.codes(number(2), free),
    };
    if kind == "dead-start" {
        dead_ends[0] = 0;
        rng.shuffle(&mut dead_ends);
    }
    let quoted: Vec<String> = dead_ends.iter().map(|code| format!("\"{code:04}\"")).collect();
    println!("[{}]\n\"{target:04}\"", quoted.join(","));
}
