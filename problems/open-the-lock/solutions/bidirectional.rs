//! Bidirectional breadth-first search: grow the smaller frontier by one layer until it touches the other.
//! O(C) expected time and memory for the C = 10,000 codes, and far less when the target is near.

use std::collections::HashSet;
use std::{io, mem};

type Code = [u8; 4];

fn neighbours(code: Code) -> impl Iterator<Item = Code> {
    (0..8).map(move |turn| {
        let mut next = code;
        next[turn / 2] = (code[turn / 2] + [1, 9][turn % 2]) % 10;
        next
    })
}

fn fewest_moves(mut closed: HashSet<Code>, target: Code) -> i32 {
    let start = [0; 4];
    if !closed.insert(start) {
        return -1;
    }
    if target == start {
        return 0;
    }
    closed.insert(target);
    let (mut near, mut far) = (HashSet::from([start]), HashSet::from([target]));
    let mut moves = 0;
    while !near.is_empty() {
        moves += 1;
        let mut layer = HashSet::new();
        for next in near.into_iter().flat_map(neighbours) {
            if far.contains(&next) {
                return moves;
            }
            if closed.insert(next) {
                layer.insert(next);
            }
        }
        near = layer;
        if near.len() > far.len() {
            mem::swap(&mut near, &mut far);
        }
    }
    -1
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let digits: Vec<u8> = input.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect();
    let mut codes = digits.chunks(4).map(|code| [code[0], code[1], code[2], code[3]]);
    let target = codes.next_back().expect("the input ends with the target");
    println!("{}", fewest_moves(codes.collect(), target));
}
