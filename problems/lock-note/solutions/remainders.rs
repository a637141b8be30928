//! Note the remainders by 23, 25 and 26, which no two codes share, and search for the code that fits.
//! O(C) time for the C = 10,000 codes.

use std::io;

fn note(code: u32) -> String {
    [23, 25, 26].iter().map(|modulus| char::from(b'a' + (code % modulus) as u8)).collect()
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let (command, word) = input.trim().split_once(' ').expect("a command and a word");
    if command == "write" {
        println!("{}", note(word.parse().expect("a code")));
    } else {
        println!("{:04}", (0..10_000).find(|&code| note(code) == word).expect("some code fits"));
    }
}
