//! Writes one input: `gen SEED KIND HEIGHT WIDTH WALLS`, where WALLS is a percentage of the cells.
//!
//! - `random`: the player, the box and the target are anywhere.
//! - `solvable`: of several grids, the one where the box can be pushed furthest, with the target there.
//! - `cornered`: the box is stuck in a corner.
//! - `split`: a wall divides the grid, with the box on one side and the target on the other.

use std::collections::{HashSet, VecDeque};
use std::env;

const USAGE: &str = "usage: gen SEED random|solvable|cornered|split HEIGHT WIDTH WALLS";

/// SplitMix64, so that a seed gives the same bytes on every platform.
struct Rng(u64);

impl Rng {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((z ^ (z >> 31)) % bound as u64) as usize
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// The cells in row-major order, inside a ring of wall that is not printed.
struct Grid {
    cells: Vec<char>,
    stride: usize,
    player: usize,
    cargo: usize,
    target: usize,
}

impl Grid {
    fn random(rng: &mut Rng, height: usize, width: usize, walls: usize) -> Grid {
        let stride = width + 2;
        let mut inside: Vec<usize> = (0..height * width).map(|n| (n / width + 1) * stride + n % width + 1).collect();
        rng.shuffle(&mut inside);
        let mut cells = vec!['#'; (height + 2) * stride];
        for (index, &cell) in inside.iter().enumerate() {
            if index < 3 || rng.below(100) >= walls {
                cells[cell] = '.';
            }
        }
        Grid { cells, stride, player: inside[0], cargo: inside[1], target: inside[2] }
    }

    fn neighbours(&self, cell: usize) -> [usize; 4] {
        [cell - 1, cell + 1, cell - self.stride, cell + self.stride]
    }

    /// Moves the target to the cell that takes the most pushes, and returns their number.
    fn place_target_furthest(&mut self) -> usize {
        let (mut seen, mut visited) = (HashSet::new(), HashSet::from([self.player, self.cargo]));
        let mut most = 0;
        let mut queue = VecDeque::from([(self.player, self.cargo, 0)]);
        while let Some((player, cargo, pushes)) = queue.pop_front() {
            if visited.insert(cargo) {
                (self.target, most) = (cargo, pushes);
            }
            let mut unwalked = self.cells.clone();
            let mut stack = vec![player];
            while let Some(cell) = stack.pop() {
                if cell != cargo && unwalked[cell] == '.' {
                    unwalked[cell] = 'S';
                    stack.extend(self.neighbours(cell));
                }
            }
            for next in self.neighbours(cargo) {
                if unwalked[2 * cargo - next] == 'S' && self.cells[next] == '.' && seen.insert((cargo, next)) {
                    queue.push_back((cargo, next, pushes + 1));
                }
            }
        }
        most
    }

    fn print(mut self) {
        for (cell, mark) in [(self.player, 'S'), (self.cargo, 'B'), (self.target, 'T')] {
            self.cells[cell] = mark;
        }
        let quote = |row: &[char]| row[1..row.len() - 1].iter().map(|cell| format!("\"{cell}\"")).collect::<Vec<_>>();
        let rows: Vec<String> = self.cells.chunks(self.stride).map(|row| quote(row).join(",")).collect();
        println!("[[{}]]", rows[1..rows.len() - 1].join("],["));
    }
}

fn main() {
    let args: Vec<String> = env::args().skip(1).collect();
    let number = |index: usize| -> usize { args.get(index).and_then(|arg| arg.parse().ok()).expect(USAGE) };
    let mut rng = Rng(number(0) as u64);
    let (height, width, walls) = (number(2), number(3), number(4));
    let mut grids = (0..10_000).map(|_| Grid::random(&mut rng, height, width, walls));
    let corners = [(1, 1), (1, width), (height, 1), (height, width)].map(|(row, column)| row * (width + 2) + column);
    let grid = match args[1].as_str() {
        "random" => grids.next(),
        "solvable" => {
            let rated = grids.map(|mut grid| (grid.place_target_furthest(), grid)).filter(|rated| rated.0 > 0);
            rated.take(4).max_by_key(|rated| rated.0).map(|rated| rated.1)
        }
        "cornered" => grids.find(|grid| corners.contains(&grid.cargo)),
        "split" => grids.find_map(|mut grid| {
            let [player, cargo, target] = [grid.player, grid.cargo, grid.target].map(|cell| cell / grid.stride);
            let wall = height / 2 + 1;
            grid.cells[wall * grid.stride..][..grid.stride].fill('#');
            (player < wall && cargo < wall && target > wall).then_some(grid)
        }),
        _ => panic!("{}", USAGE),
    };
    grid.expect("no grid of this kind fits these arguments").print();
}
