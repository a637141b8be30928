//! Problem ids from addresses and titles, which are untrusted: the result is a folder name on every system.

use regex::regex;
use url::Url;

const PART_CAP: usize = 48;

/// The id of the problem at a known judge's address: `abc350/a`, `cf1950/a`, `two-sum`, `p1001`.
pub fn problem_id(url: &str) -> Option<String> {
    let url = Url::parse(url).ok().filter(|url| url.scheme().starts_with("http"))?;
    let host = url.host_str()?;
    let is_on = |site: &str| host == site || host.strip_suffix(site).is_some_and(|front| front.ends_with('.'));
    let path: Vec<&str> = url.path_segments()?.filter(|part| !part.is_empty()).collect();
    let query = |key: &str| url.query_pairs().find(|(name, _)| name == key).map(|(_, value)| value.into_owned());
    let is_leetcode = ["leetcode.com", "leetcode.cn", "leetcode-cn.com"].into_iter().any(is_on);
    let id = match path[..] {
        ["contests", contest, "tasks", task] if is_on("atcoder.jp") => {
            let own = task.strip_prefix(&contest.replace('-', "_")).and_then(|letter| letter.strip_prefix('_'));
            format!("{contest}/{}", own.unwrap_or(task))
        }
        ["problemset", "problem", contest, letter] | [.., "contest" | "gym", contest, "problem", letter]
            if is_on("codeforces.com") =>
        {
            format!("cf{contest}/{letter}")
        }
        ["problems", name, ..] | ["contest", _, "problems", name, ..] if is_leetcode => name.to_owned(),
        [.., "problems", name] if is_on("kattis.com") => name.to_owned(),
        ["problem", name] if is_on("luogu.com.cn") || is_on("luogu.com") => name.to_owned(),
        ["p", name] if is_on("hydro.ac") => format!("hydro-{name}"),
        ["problemset", "task", number] if is_on("cses.fi") => format!("cses{number}"),
        ["acm", "contest", contest, letter] if is_on("nowcoder.com") => format!("nc{contest}/{letter}"),
        ["acm", "problem", number] if is_on("nowcoder.com") => format!("nc{number}"),
        ["problem"] if is_on("poj.org") => format!("poj{}", query("id")?),
        ["showproblem.php"] if is_on("acm.hdu.edu.cn") => format!("hdu{}", query("pid")?),
        _ => return None,
    };
    portable_id(&id)
}

/// A site's own id, such as `abc350/A`, with each part made safe.
pub fn portable_id(id: &str) -> Option<String> {
    let parts: Vec<String> = id.split('/').filter_map(folder_name).take(3).collect();
    (!parts.is_empty()).then(|| parts.join("/"))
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
    (!name.is_empty()).then(|| if is_reserved.is_match(name) { format!("{name}-problem") } else { name.to_owned() })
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
