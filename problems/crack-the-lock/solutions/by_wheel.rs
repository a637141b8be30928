//! Ask 0000, then two questions a wheel: a 5 on it tells how far its digit is from 0, and a 1 tells on which side.
//! Nine questions and O(1) time.

use std::io;

/// Rust flushes stdout at the end of each line, so the question needs no `flush`.
fn ask(code: u32) -> u32 {
    println!("? {code:04}");
    let mut reply = String::new();
    io::stdin().read_line(&mut reply).expect("a reply");
    reply.trim().parse().expect("a number")
}

fn main() {
    let base = ask(0);
    let mut secret = 0;
    for place in [1, 10, 100, 1000] {
        // A digit that is `gap` turns from 0 is `5 - gap` turns from 5.
        let gap = (base + 5 - ask(5 * place)) / 2;
        secret += place * if ask(place) < base { gap } else { (10 - gap) % 10 };
    }
    println!("! {secret:04}");
}
