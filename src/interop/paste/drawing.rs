//! A binary tree drawn with slashes, as LeetCode's older statements have it.

use regex::regex;

use super::value::Value;

struct Node {
    value: String,
    children: [Option<usize>; 2],
}

/// The tree that `text` starts with, in level order, and the lines below it. A drawing that is in doubt gives `None`.
pub fn tree(text: &str) -> Option<(Value, &str)> {
    let drawing =
        regex!(r"\A *(-?[0-9]+) *(?:\n[ /\\_]*[/\\][ /\\_]*\n[ _]*-?[0-9][ 0-9_-]*)+(?:\n|\z)").captures(text)?;
    let mut nodes = vec![Node { value: drawing[1].to_owned(), children: [None; 2] }];
    let rows: Vec<&str> = drawing[0].lines().collect();
    if drawing[0].len() > 4096 {
        return None;
    }
    // Each is a node's index, and twice the column of its middle.
    let mut above = vec![(0, 0)];
    for two in rows[1..].chunks_exact(2) {
        let values: Vec<_> = regex!(r"-?[0-9]+").find_iter(two[1]).collect();
        let slashes: Vec<(usize, &str)> = two[0].match_indices(['/', '\\']).collect();
        if values.len() != slashes.len() {
            return None;
        }
        let mut row = Vec::new();
        for (value, (column, slash)) in values.iter().zip(slashes) {
            let side = usize::from(slash == "\\");
            let top = if side == 0 { 2 * column + 2 } else { (2 * column).saturating_sub(2) };
            let &(parent, _) = above.iter().min_by_key(|(_, middle): &&(usize, usize)| middle.abs_diff(top))?;
            let child = nodes.len();
            if nodes[parent].children[side].replace(child).is_some() {
                return None;
            }
            row.push((child, value.start() + value.end() - 1));
            nodes.push(Node { value: value.as_str().to_owned(), children: [None; 2] });
        }
        above = row;
    }
    let number = |index: usize| Value::Number(nodes[index].value.clone());
    let children = nodes.iter().flat_map(|node| node.children).map(|child| child.map_or(Value::Null, number));
    let mut items: Vec<Value> = std::iter::once(number(0)).chain(children).collect();
    while items.pop_if(|item| *item == Value::Null).is_some() {}
    Some((Value::List(items), &text[drawing[0].len()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drawing_is_read_in_level_order_or_not_at_all() {
        for (drawing, expected) in [
            ("3\n   / \\\n  9  20\n    /  \\\n   15   7", Some("[3,9,20,null,null,15,7]")),
            ("  1\n   \\\n    2\n   /\n  -3\nIt leans.", Some("[1,null,2,-3]")),
            ("    1\n   / \\\n  2   2\n   \\   \\\n   3    3", Some("[1,2,2,null,3,null,3]")),
            ("  1\n / \\\n2", None),
            ("1\n2", None),
        ] {
            assert_eq!(tree(drawing).map(|(tree, _)| tree.to_string()).as_deref(), expected, "{drawing}");
        }
    }
}
