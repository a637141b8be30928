// Breadth-first search over the 10,000 codes, with the dead ends marked as seen before it starts.
// O(10^4 + D) time and O(10^4) memory for D dead ends.

use std::collections::VecDeque;

impl Solution {
    pub fn open_lock(deadends: Vec<String>, target: String) -> i32 {
        let number = |code: &String| code.parse::<usize>().expect("a code is four digits");
        let target = number(&target);
        let mut seen = vec![false; 10_000];
        for code in &deadends {
            seen[number(code)] = true;
        }
        if seen[0] {
            return -1;
        }
        seen[0] = true;
        let mut queue = VecDeque::from([(0, 0)]);
        while let Some((code, turns)) = queue.pop_front() {
            if code == target {
                return turns;
            }
            for wheel in [1, 10, 100, 1000] {
                let digit = code / wheel % 10;
                for turned in [(digit + 1) % 10, (digit + 9) % 10] {
                    let next = code - digit * wheel + turned * wheel;
                    if !seen[next] {
                        seen[next] = true;
                        queue.push_back((next, turns + 1));
                    }
                }
            }
        }
        -1
    }
}
