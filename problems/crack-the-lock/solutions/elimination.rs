//! Keep the codes that fit every reply so far, and always ask the least of them.
//! O(C) time a question for the C = 10,000 codes.

use std::io;

/// Rust flushes stdout at the end of each line, so the question needs no `flush`.
fn ask(code: u32) -> u32 {
    println!("? {code:04}");
    let mut reply = String::new();
    io::stdin().read_line(&mut reply).expect("a reply");
    reply.trim().parse().expect("a number")
}

fn turns(from: u32, to: u32) -> u32 {
    let gaps = [1, 10, 100, 1000].map(|place| (from / place % 10).abs_diff(to / place % 10));
    gaps.iter().map(|&gap| gap.min(10 - gap)).sum()
}

fn main() {
    let mut candidates: Vec<u32> = (0..10_000).collect();
    while candidates.len() > 1 {
        let question = candidates[0];
        let reply = ask(question);
        candidates.retain(|&code| turns(question, code) == reply);
    }
    println!("! {:04}", candidates[0]);
}
