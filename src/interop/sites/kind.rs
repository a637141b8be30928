//! The facts about one kind of site.

use url::Url;

use super::client::Client;
use super::sites::{Site, Task};
use super::{atcoder, codeforces, domjudge, hustoj, hydro, kattis, leetcode};
use crate::model::Bytes;
use crate::workspace::config::site::SiteKind;

pub struct Kind {
    pub name: &'static str,
    /// None for a site that is used only through the browser.
    pub client: Option<&'static dyn Client>,
    pub secret: Secret,
    pub form: Form,
    /// The edition, flags, crates and limit of a stock installation.
    pub edition: Option<&'static str>,
    pub flags: &'static [(&'static str, &'static str)],
    pub crates: &'static [&'static str],
    pub size_limit: Option<Bytes>,
    /// The problem at an address, given the parts of its path below the site's.
    pub locate: fn(&[&str], &Url) -> Option<Task>,
    /// The page on which a person submits.
    pub submit_page: fn(&Site, &Task) -> Url,
}

/// What a login consists of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Secret {
    Password,
    Token,
    /// These cookies, copied from the browser.
    Cookies(&'static [&'static str]),
}

/// What a site takes as a solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Program,
    /// A program whose Java class is called `Main`.
    MainProgram,
    Function,
    Unknown,
}

impl Secret {
    pub fn noun(self) -> &'static str {
        match self {
            Secret::Password => "password",
            Secret::Token => "token",
            Secret::Cookies(_) => "cookie",
        }
    }
}

pub const BROWSER: Kind = Kind {
    name: "browser",
    client: None,
    secret: Secret::Password,
    form: Form::Unknown,
    edition: None,
    flags: &[],
    crates: &[],
    size_limit: None,
    locate: |_, url| Some(Task::new(url.as_str())),
    submit_page: |site, task| task.url.clone().unwrap_or_else(|| site.base.clone()),
};

const LUOGU: Kind = Kind {
    name: "luogu",
    form: Form::MainProgram,
    edition: Some("2024"),
    locate: |path, url| match path {
        ["problem", problem] => Some(Task::new(problem).within(Task::query(url, "contestId").as_deref())),
        _ => None,
    },
    submit_page: |site, task| {
        let problem = if task.url.is_some() { task.problem.clone() } else { task.problem.to_uppercase() };
        site.at(&["problem", &problem], task.contest.iter().map(|contest| ("contestId", contest.as_str())))
    },
    ..BROWSER
};

pub fn of(kind: SiteKind) -> &'static Kind {
    match kind {
        SiteKind::Kattis => &kattis::KIND,
        SiteKind::Domjudge => &domjudge::KIND,
        SiteKind::Hydro => &hydro::KIND,
        SiteKind::Hustoj => &hustoj::KIND,
        SiteKind::Leetcode => &leetcode::KIND,
        SiteKind::Atcoder => &atcoder::KIND,
        SiteKind::Codeforces => &codeforces::KIND,
        SiteKind::Luogu => &LUOGU,
        SiteKind::Browser => &BROWSER,
    }
}
