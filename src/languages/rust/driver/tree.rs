
// Follows the driver when the signature has a tree, since only then is `TreeNode` sure to be the site's.

type Tree = Option<std::rc::Rc<std::cell::RefCell<crate::TreeNode>>>;

impl FromJson for Tree {
    fn read(case: &mut Case) -> Self {
        case.peek();
        let start = case.at;
        let leaf = |val| std::rc::Rc::new(std::cell::RefCell::new(crate::TreeNode { val, left: None, right: None }));
        let nodes: Vec<Tree> = Vec::<Option<i32>>::read(case).into_iter().map(|val| val.map(leaf)).collect();
        let mut unplaced = 1;
        for (index, node) in nodes.iter().enumerate() {
            let Some(node) = node else { continue };
            if index >= unplaced {
                case.at = start;
                case.malformed();
            }
            node.borrow_mut().left = nodes.get(unplaced).cloned().flatten();
            node.borrow_mut().right = nodes.get(unplaced + 1).cloned().flatten();
            unplaced += 2;
        }
        nodes.first().cloned().flatten()
    }
}

impl ToJson for Tree {
    fn write(&self, out: &mut String) {
        let mut queue = std::collections::VecDeque::from([self.clone()]);
        let mut values = Vec::new();
        while let Some(place) = queue.pop_front() {
            if values.len() > 2 * MOST_NODES {
                eprintln!("the resulting tree has a cycle, or more than {MOST_NODES} nodes");
                process::exit(1);
            }
            values.push(place.map(|node| {
                let node = node.borrow();
                queue.extend([node.left.clone(), node.right.clone()]);
                node.val
            }));
        }
        values[..values.iter().rposition(Option::is_some).map_or(0, |last| last + 1)].write(out);
    }
}
