//! Right only with no dead ends in the way: turns each wheel the short way round. O(1) time.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let mut code = *b"0000";
    let mut route = Vec::new();
    for (wheel, wanted) in input.bytes().take(4).enumerate() {
        let step = if wanted <= b'5' { 1 } else { 9 };
        while code[wheel] != wanted {
            code[wheel] = b'0' + (code[wheel] - b'0' + step) % 10;
            route.push(String::from_utf8_lossy(&code).into_owned());
        }
    }
    println!("{}\n{}", route.len(), route.join("\n"));
}
