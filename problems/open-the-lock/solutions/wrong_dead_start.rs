//! Wrong: a breadth-first search that sets out even when 0000 is a dead end.
//! O(C) time and memory for the C = 10,000 codes.

use std::collections::VecDeque;
use std::io;

fn fewest_moves(dead_ends: &[usize], target: usize) -> Option<u32> {
    let mut closed = [false; 10_000];
    for &code in dead_ends {
        closed[code] = true;
    }
    closed[0] = true;
    let mut queue = VecDeque::from([(0, 0)]);
    while let Some((code, moves)) = queue.pop_front() {
        if code == target {
            return Some(moves);
        }
        for place in [1, 10, 100, 1000] {
            let digit = code / place % 10;
            for turned in [(digit + 1) % 10, (digit + 9) % 10] {
                let next = code - digit * place + turned * place;
                if !closed[next] {
                    closed[next] = true;
                    queue.push_back((next, moves + 1));
                }
            }
        }
    }
    None
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let mut codes: Vec<usize> =
        input.split(|c: char| !c.is_ascii_digit()).filter_map(|code| code.parse().ok()).collect();
    let target = codes.pop().expect("the input ends with the target");
    println!("{}", fewest_moves(&codes, target).map_or(-1, i64::from));
}
