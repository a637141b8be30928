//! Peel the codes into layers by their distance from the target, then walk down the layers from 0000.
//! O(C log C) time and O(C) memory for the C = 10,000 codes.

use std::collections::BTreeSet;
use std::io;

fn neighbours(code: usize) -> impl Iterator<Item = usize> {
    (0..8).map(move |turn| {
        let place = [1, 10, 100, 1000][turn / 2];
        let digit = code / place % 10;
        code - digit * place + (digit + [1, 9][turn % 2]) % 10 * place
    })
}

fn route(target: usize, dead_ends: &[usize]) -> Option<Vec<usize>> {
    let mut closed: BTreeSet<usize> = dead_ends.iter().copied().chain([target]).collect();
    let mut layers = Vec::new();
    let mut layer = BTreeSet::from([target]);
    while !layer.contains(&0) {
        let next = layer.iter().flat_map(|&code| neighbours(code)).filter(|&code| closed.insert(code)).collect();
        layers.push(layer);
        layer = next;
        if layer.is_empty() {
            return None;
        }
    }
    let mut code = 0;
    let step = |layer: &BTreeSet<usize>| {
        code = neighbours(code).filter(|next| layer.contains(next)).max()?;
        Some(code)
    };
    layers.iter().rev().map(step).collect()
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
