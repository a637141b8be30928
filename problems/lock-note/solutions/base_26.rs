//! Write the code in base 26: three letters hold 17,576 values. O(1) time.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let (command, word) = input.trim().split_once(' ').expect("a command and a word");
    if command == "write" {
        let code: u32 = word.parse().expect("a code");
        println!(
            "{}",
            [676, 26, 1].iter().map(|place| char::from(b'a' + (code / place % 26) as u8)).collect::<String>()
        );
    } else {
        println!("{:04}", word.bytes().fold(0, |code, letter| code * 26 + u32::from(letter - b'a')));
    }
}
