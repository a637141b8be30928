//! Writes one secret: `gen SEED DIGITS` draws each of its four digits from DIGITS.

use std::env;

const USAGE: &str = "usage: gen SEED DIGITS";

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
}

fn main() {
    let mut args = env::args().skip(1);
    let mut rng = Rng(args.next().and_then(|seed| seed.parse().ok()).expect(USAGE));
    let digits: Vec<char> = args.next().expect(USAGE).chars().collect();
    println!("{}", (0..4).map(|_| digits[rng.below(digits.len())]).collect::<String>());
}
