//! Breadth-first search over the codes, held as numbers in base 9, with their moves tabulated once.
//! O(C) time a query and O(C) memory for the C = 6,561 codes, which have eleven neighbours each.

use std::io;

const CODES: usize = 9 * 9 * 9 * 9;
const PLACES: [usize; 4] = [729, 81, 9, 1];

fn neighbours(code: usize) -> Vec<usize> {
    let digits = PLACES.map(|place| code / place % 9);
    let mut found = Vec::new();
    for wheel in 0..4 {
        for step in [1, 8] {
            let mut turned = digits;
            turned[wheel] = (digits[wheel] + step) % 9;
            found.push(turned);
        }
        if wheel < 3 {
            let mut swapped = digits;
            swapped.swap(wheel, wheel + 1);
            found.push(swapped);
        }
    }
    found.iter().map(|digits| digits.iter().fold(0, |code, digit| code * 9 + digit)).collect()
}

fn fewest_moves(graph: &[Vec<usize>], start: usize, target: usize) -> u8 {
    let mut moves = [u8::MAX; CODES];
    moves[start] = 0;
    let mut queue = vec![start];
    let mut head = 0;
    while moves[target] == u8::MAX {
        let code = queue[head];
        head += 1;
        for &next in &graph[code] {
            if moves[next] == u8::MAX {
                moves[next] = moves[code] + 1;
                queue.push(next);
            }
        }
    }
    moves[target]
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let parse = |code: &str| code.bytes().fold(0, |code, digit| code * 9 + usize::from(digit - b'1'));
    let codes: Vec<usize> = input.split_whitespace().skip(1).map(parse).collect();
    let graph: Vec<Vec<usize>> = (0..CODES).map(neighbours).collect();
    for query in codes.chunks(2) {
        println!("{}", fewest_moves(&graph, query[0], query[1]));
    }
}
