//! Partly right: a depth-first search finds a legal route, but seldom a shortest one.
//! O(C) time and memory for the C = 10,000 codes.

use std::collections::VecDeque;
use std::{io, iter};

fn neighbours(code: usize) -> impl Iterator<Item = usize> {
    (0..8).map(move |turn| {
        let place = [1, 10, 100, 1000][turn / 2];
        let digit = code / place % 10;
        code - digit * place + (digit + [1, 9][turn % 2]) % 10 * place
    })
}

fn route(target: usize, dead_ends: &[usize]) -> Option<Vec<usize>> {
    let mut parent = vec![None; 10_000];
    for &code in dead_ends.iter().chain(&[0]) {
        parent[code] = Some(code);
    }
    let mut pending = VecDeque::from([0]);
    while parent[target].is_none() {
        let code = pending.pop_back()?;
        for next in neighbours(code) {
            if parent[next].is_none() {
                parent[next] = Some(code);
                pending.push_back(next);
            }
        }
    }
    let mut codes: Vec<usize> =
        iter::successors(Some(target), |&code| parent[code]).take_while(|&code| code != 0).collect();
    codes.reverse();
    Some(codes)
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let numbers: Vec<usize> = input.split_whitespace().map(|number| number.parse().expect("a number")).collect();
    match route(numbers[0], &numbers[2..]) {
        Some(codes) => {
            println!("{}", codes.iter().fold(codes.len().to_string(), |text, code| text + &format!("\n{code:04}")))
        }
        None => println!("-1"),
    }
}
