//! Problem ids from addresses and titles, which are untrusted: the result is a folder name on every system.

use regex::regex;
use url::Url;

use super::sites::{Kind, path_of};

const PART_CAP: usize = 48;

/// The id of the problem at a known judge's address: `abc350/a`, `cf1950/a`, `two-sum`, `p1001`.
pub fn problem_id(url: &str) -> Option<String> {
    let url = Url::parse(url).ok().filter(|url| url.scheme().starts_with("http"))?;
    portable_id(&(Kind::at(&url).problem_id)(&path_of(&url), &url)?)
}

/// A site's own id, such as `abc350/A`, with each part made safe.
pub fn portable_id(id: &str) -> Option<String> {
    let parts: Vec<String> = id.split('/').filter_map(folder_name).take(3).collect();
    if parts.is_empty() { None } else { Some(parts.join("/")) }
}

/// `id`, `id-2`, `id-3`, ...
pub fn numbered_ids(id: &str) -> impl Iterator<Item = String> {
    (1..).map(move |number| if number == 1 { id.to_owned() } else { format!("{id}-{number}") })
}

/// `open-the-lock` for `752. Open the Lock`.
pub fn from_title(title: &str) -> Option<String> {
    folder_name(&regex!(r"^(?:[0-9]+\.\s*|[A-Z][0-9]?(?:\.| -) )").replace(title, "")).or_else(|| folder_name(title))
}

/// Lower case, since some file systems ignore case. Letters of every script are kept.
fn folder_name(text: &str) -> Option<String> {
    let lower = text.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(PART_CAP).collect();
    let name = name.trim_end_matches('-');
    let is_reserved =
        regex!(r"^(?:all|sample|regression|generated|solutions|target|con|prn|aux|nul|(?:com|lpt)[0-9¹²³])$");
    if is_reserved.is_match(name) {
        return Some(format!("{name}-problem"));
    }
    if name.is_empty() { None } else { Some(name.to_owned()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_give_the_ids_that_contestants_use() {
        for (url, id) in [
            ("https://atcoder.jp/contests/abc350/tasks/abc350_a?lang=en", Some("abc350/a")),
            ("https://codeforces.com/problemset/problem/1950/A", Some("cf1950/a")),
            ("https://m1.codeforces.com/group/x/contest/1950/problem/B2", Some("cf1950/b2")),
            ("https://leetcode.cn/problems/two-sum/description/", Some("two-sum")),
            ("http://poj.org/problem?id=../1000", Some("poj/1000")),
            ("https://notleetcode.com/problems/two-sum/", None),
        ] {
            assert_eq!(problem_id(url).as_deref(), id, "{url}");
        }
    }

    #[test]
    fn titles_give_portable_folder_names() {
        for (title, id) in [
            ("A/B? #2", Some("a-b-2")),
            ("752. 打开转盘锁", Some("打开转盘锁")),
            ("../../etc", Some("etc")),
            ("B - NUL", Some("nul-problem")),
            ("All", Some("all-problem")),
            ("???", None),
        ] {
            assert_eq!(from_title(title).as_deref(), id, "{title}");
        }
    }
}
