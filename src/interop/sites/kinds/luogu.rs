//! Luogu, through the browser.

use url::Url;

use super::BuiltIn;
use crate::interop::sites::{Form, Kind, Site, Task, query_value};

pub const KIND: Kind = Kind {
    built_in: &[BuiltIn { name: "luogu", url: "https://www.luogu.com.cn/", domains: &["luogu.com.cn", "luogu.com"] }],
    problem_id: |path, url| Some(locate(path, url)?.problem),
    edition: Some("2024"),
    ..Kind::new("luogu", Form::MainProgram, locate, submit_page)
};

fn locate(path: &[&str], url: &Url) -> Option<Task> {
    let ["problem", problem] = path else { return None };
    Some(Task { contest: query_value(url, "contestId"), ..Task::new(problem) })
}

fn submit_page(site: &Site, task: &Task) -> Url {
    let problem = if task.url.is_some() { task.problem.clone() } else { task.problem.to_uppercase() };
    site.at(&["problem", &problem], task.contest.iter().map(|contest| ("contestId", contest.as_str())))
}
