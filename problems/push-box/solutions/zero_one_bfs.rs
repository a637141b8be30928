//! 0-1 breadth-first search over (player, box): a step costs nothing and a push costs one.
//! O(N²) time and memory for a grid of N cells.

use std::collections::VecDeque;
use std::io;

/// The grid in one row-major vector, with a wall added all round so that no step leaves it.
struct Grid {
    cells: Vec<u8>,
    width: usize,
}

impl Grid {
    fn parse(json: &str) -> Grid {
        let rows = json.split(']').map(|row| row.bytes().filter(|cell| b"#.SBT".contains(cell)).collect::<Vec<u8>>());
        let rows: Vec<Vec<u8>> = rows.filter(|row| !row.is_empty()).collect();
        let width = rows[0].len() + 2;
        let mut cells = vec![b'#'; width * (rows.len() + 2)];
        for (index, row) in rows.iter().enumerate() {
            cells[(index + 1) * width + 1..][..row.len()].copy_from_slice(row);
        }
        Grid { cells, width }
    }

    fn find(&self, mark: u8) -> usize {
        self.cells.iter().position(|&cell| cell == mark).expect("the grid holds S, B and T")
    }

    fn is_floor(&self, cell: usize) -> bool {
        self.cells[cell] != b'#'
    }

    fn neighbours(&self, cell: usize) -> [usize; 4] {
        [cell - 1, cell + 1, cell - self.width, cell + self.width]
    }
}

fn fewest_pushes(grid: &Grid) -> Option<u32> {
    let size = grid.cells.len();
    let target = grid.find(b'T');
    let mut settled = vec![false; size * size];
    let mut queue = VecDeque::from([(grid.find(b'S'), grid.find(b'B'), 0)]);
    while let Some((player, cargo, pushes)) = queue.pop_front() {
        if cargo == target {
            return Some(pushes);
        }
        if settled[cargo * size + player] {
            continue;
        }
        settled[cargo * size + player] = true;
        for step in grid.neighbours(player) {
            if step == cargo {
                let beyond = 2 * cargo - player;
                if grid.is_floor(beyond) {
                    queue.push_back((cargo, beyond, pushes + 1));
                }
            } else if grid.is_floor(step) {
                queue.push_front((step, cargo, pushes));
            }
        }
    }
    None
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    println!("{}", fewest_pushes(&Grid::parse(&input)).map_or(-1, i64::from));
}
