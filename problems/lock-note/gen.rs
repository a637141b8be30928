//! Writes one input: `gen SEED`. A seed is already well mixed, so its last four digits serve as the code.

use std::env;

fn main() {
    let seed: u64 = env::args().nth(1).and_then(|seed| seed.parse().ok()).expect("usage: gen SEED");
    println!("write {:04}", seed % 10_000);
}
