//! Writes one input of COUNT queries: `gen SEED KIND COUNT`.
//!
//! - `random`: any start and target.
//! - `same`: the target is the start.
//! - `wrap`: low digits become high ones and the reverse, so the way between 9 and 1 matters.
//! - `shuffled`: the target holds the start's digits in another order.
//! - `ends`: the first and last digits change places, which is not one move.
//! - `far`: every digit is four steps from every target digit.

use std::env;

const USAGE: &str = "usage: gen SEED random|same|wrap|shuffled|ends|far COUNT";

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

    fn code(&mut self, digits: &[usize]) -> [usize; 4] {
        [(); 4].map(|()| digits[self.below(digits.len())])
    }
}

fn query(rng: &mut Rng, kind: &str) -> [[usize; 4]; 2] {
    let digits = [1, 2, 3, 4, 5, 6, 7, 8, 9];
    let start = rng.code(&digits);
    let mut pair = match kind {
        "random" => [start, rng.code(&digits)],
        "same" => [start, start],
        "wrap" => [rng.code(&[1, 2]), rng.code(&[8, 9])],
        "shuffled" => {
            let mut target = start;
            rng.shuffle(&mut target);
            [start, target]
        }
        "ends" => [start, [start[3], start[1], start[2], start[0]]],
        "far" => [[start[0]; 4], rng.code(&[(start[0] + 3) % 9 + 1, (start[0] + 4) % 9 + 1])],
        _ => panic!("{}", USAGE),
    };
    rng.shuffle(&mut pair);
    pair
}

fn main() {
    let args: Vec<String> = env::args().skip(1).collect();
    let number = |index: usize| -> usize { args.get(index).and_then(|arg| arg.parse().ok()).expect(USAGE) };
    let mut rng = Rng(number(0) as u64);
    let count = number(2);
    println!("{count}");
    for _ in 0..count {
        let codes = query(&mut rng, &args[1]).map(|code| code.map(|digit| digit.to_string()).concat());
        println!("{}", codes.join(" "));
    }
}
