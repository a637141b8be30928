//! Breadth-first search over pushes: before each, a flood fill finds the sides of the box that the player can reach.
//! A grid of N cells has 4N states, so O(N²) time and O(N) memory.

use std::collections::{HashSet, VecDeque};
use std::io;

/// A row and a column, counted from 1 so that the cells just outside the grid have names too.
type Cell = (usize, usize);
type Marks = [[bool; 22]; 22];

/// Each pair is the cell that the player pushes from, and the cell that the box moves to.
fn pushes_of((row, column): Cell) -> [(Cell, Cell); 4] {
    let (up, down, left, right) = ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1));
    [(up, down), (down, up), (left, right), (right, left)]
}

fn reachable(floor: &Marks, player: Cell, cargo: Cell) -> Marks {
    let mut reached = [[false; 22]; 22];
    let mut stack = vec![player];
    while let Some((row, column)) = stack.pop() {
        if floor[row][column] && !reached[row][column] && (row, column) != cargo {
            reached[row][column] = true;
            stack.extend([(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]);
        }
    }
    reached
}

fn fewest_pushes(floor: &Marks, player: Cell, cargo: Cell, target: Cell) -> i32 {
    let mut seen = HashSet::new();
    let mut queue = VecDeque::from([(player, cargo, 0)]);
    while let Some((player, cargo, pushes)) = queue.pop_front() {
        if cargo == target {
            return pushes;
        }
        let reached = reachable(floor, player, cargo);
        for (from, to) in pushes_of(cargo) {
            if reached[from.0][from.1] && floor[to.0][to.1] && seen.insert((cargo, to)) {
                queue.push_back((cargo, to, pushes + 1));
            }
        }
    }
    -1
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let mut floor = [[false; 22]; 22];
    let [mut player, mut cargo, mut target] = [(0, 0); 3];
    for (row, text) in (1..).zip(input.split(']')) {
        for (column, mark) in (1..).zip(text.split('"').skip(1).step_by(2)) {
            floor[row][column] = mark != "#";
            match mark {
                "S" => player = (row, column),
                "B" => cargo = (row, column),
                "T" => target = (row, column),
                _ => {}
            }
        }
    }
    println!("{}", fewest_pushes(&floor, player, cargo, target));
}
