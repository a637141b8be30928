//! Wrong: turns each wheel for as long as that brings the code nearer, which takes too many questions
//! when the secret is far from 0000. O(1) time.

use std::io;

/// Rust flushes stdout at the end of each line, so the question needs no `flush`.
fn ask(code: u32) -> u32 {
    println!("? {code:04}");
    let mut reply = String::new();
    io::stdin().read_line(&mut reply).expect("a reply");
    reply.trim().parse().expect("a number")
}

fn main() {
    let (mut code, mut left) = (0, ask(0));
    for place in [1, 10, 100, 1000] {
        for step in [1, 9] {
            while left > 0 {
                let digit = code / place % 10;
                let next = code - digit * place + (digit + step) % 10 * place;
                if ask(next) > left {
                    break;
                }
                (code, left) = (next, left - 1);
            }
        }
    }
    println!("! {code:04}");
}
