
// Follows the driver when the signature has a list, since only then is `ListNode` sure to be the site's.

impl FromJson for Option<Box<crate::ListNode>> {
    fn read(case: &mut Case) -> Self {
        Vec::<i32>::read(case).into_iter().rev().fold(None, |next, val| Some(Box::new(crate::ListNode { val, next })))
    }
}

impl ToJson for Option<Box<crate::ListNode>> {
    fn write(&self, out: &mut String) {
        let nodes = std::iter::successors(self.as_deref(), |node| node.next.as_deref());
        nodes.map(|node| node.val).collect::<Vec<_>>().write(out);
    }
}
