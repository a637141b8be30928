//! Leaves out what a function-style site defines itself, and would refuse to see twice.

use crate::languages::Support;

/// `code` without its own `main`, node types and empty Rust `Solution`, and the names of those that it had.
pub fn without_site_items(support: &dyn Support, code: &str) -> (String, Vec<String>) {
    let (Some(item), Some(syntax)) = (support.site_items(), support.facts().syntax) else {
        return (code.to_owned(), Vec::new());
    };
    let bare = syntax.code_only(code);
    let (mut kept, mut names, mut done) = (String::new(), Vec::new(), 0);
    for found in item.captures_iter(&bare) {
        let head = found.get_match();
        let is_nested = |before: &str| before.matches('{').count() > before.matches('}').count();
        if bare.get(done..head.start()).is_none_or(is_nested) {
            continue;
        }
        let Some(end) = end_of_item(&bare, head.end() - 1) else { break };
        kept.push_str(&code[done..head.start()]);
        // The lines stay, so that the site's messages have the user's line numbers.
        kept.extend(code[head.start()..end].matches('\n'));
        done = end;
        names.extend(found.iter().skip(1).flatten().map(|name| name.as_str().to_owned()));
    }
    names.dedup();
    (kept + &code[done..], names)
}

/// The end of the item whose `;` or `{` is at `start`.
fn end_of_item(bare: &str, start: usize) -> Option<usize> {
    let mut open = 0;
    let length = bare[start..].bytes().position(|byte| {
        open += i32::from(byte == b'{') - i32::from(byte == b'}');
        open == 0
    })?;
    let end = start + length + 1;
    Some(end + usize::from(bare[end..].starts_with(';')))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::support_for;

    #[test]
    fn only_the_sites_own_items_are_left_out() {
        let code = "pub struct Solution;\n// struct TreeNode {\n#[derive(Clone)]\nstruct ListNode { val: i32 }\n\
                    impl Solution { fn main() {} }\nfn main() { let _ = \"}\"; }\n";
        let (kept, names) = without_site_items(support_for("rust"), code);
        assert_eq!(kept, "\n// struct TreeNode {\n\n\nimpl Solution { fn main() {} }\n\n");
        assert_eq!(names, ["Solution", "ListNode", "main"]);
        let code = "struct TreeNode { int val; };\nclass Solution { struct ListNode {}; };\nint main() {}";
        assert_eq!(without_site_items(support_for("cpp"), code).0, "\nclass Solution { struct ListNode {}; };\n");
    }
}
