//! Wrong: spends a letter on each digit, so the first digit does not fit and is taken for 0. O(1) time.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let (command, word) = input.trim().split_once(' ').expect("a command and a word");
    if command == "write" {
        println!("{}", word.bytes().skip(1).map(|digit| char::from(digit - b'0' + b'a')).collect::<String>());
    } else {
        println!("0{}", word.bytes().map(|letter| char::from(letter - b'a' + b'0')).collect::<String>());
    }
}
