// 0-1 breadth-first search over the places of the player and the box: a step is free, and a push costs one.
// O(N²) time and memory for a grid of N cells.

use std::collections::VecDeque;

impl Solution {
    pub fn min_push_box(grid: Vec<Vec<char>>) -> i32 {
        // With a wall all round, no step leaves the grid.
        let width = grid[0].len() + 2;
        let mut cells = vec!['#'; width * (grid.len() + 2)];
        for (index, row) in grid.iter().enumerate() {
            cells[(index + 1) * width + 1..][..row.len()].copy_from_slice(row);
        }
        let find = |mark| cells.iter().position(|&cell| cell == mark).expect("the grid holds S, B and T");

        let mut settled = vec![vec![false; cells.len()]; cells.len()];
        let mut queue = VecDeque::from([(find('S'), find('B'), 0)]);
        while let Some((player, cargo, pushes)) = queue.pop_front() {
            if cells[cargo] == 'T' {
                return pushes;
            }
            if std::mem::replace(&mut settled[player][cargo], true) {
                continue;
            }
            for step in [player - 1, player + 1, player - width, player + width] {
                if step == cargo {
                    let beyond = 2 * cargo - player;
                    if cells[beyond] != '#' {
                        queue.push_back((step, beyond, pushes + 1));
                    }
                } else if cells[step] != '#' {
                    queue.push_front((step, cargo, pushes));
                }
            }
        }
        -1
    }
}
