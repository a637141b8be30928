//! The known sites, built in and from config, and which of them an address belongs to.

use std::collections::BTreeMap;

use url::Url;

use super::http::is_below;
use super::kattisrc::Kattisrc;
use super::kind::{self, Kind};
use super::languages::Choice;
use crate::files::home;
use crate::languages::Language;
use crate::model::{Bytes, Error, Result, text};
use crate::workspace::config::site::SiteKind;
use crate::workspace::config::{self, Config, SiteConfig};

/// The name, kind and address of each, and the domains on which its problems are found.
const BUILT_IN: [(&str, SiteKind, &str, &[&str]); 7] = [
    ("kattis", SiteKind::Kattis, "https://open.kattis.com/", &["kattis.com"]),
    ("hydro", SiteKind::Hydro, "https://hydro.ac/", &["hydro.ac"]),
    ("leetcode", SiteKind::Leetcode, "https://leetcode.com/", &["leetcode.com"]),
    ("leetcode-cn", SiteKind::Leetcode, "https://leetcode.cn/", &["leetcode.cn", "leetcode-cn.com"]),
    ("atcoder", SiteKind::Atcoder, "https://atcoder.jp/", &["atcoder.jp"]),
    ("codeforces", SiteKind::Codeforces, "https://codeforces.com/", &["codeforces.com"]),
    ("luogu", SiteKind::Luogu, "https://www.luogu.com.cn/", &["luogu.com.cn", "luogu.com"]),
];

#[derive(Clone)]
pub struct Site {
    pub name: String,
    pub kind: &'static Kind,
    /// Its path ends in `/`. A login is bound to it.
    pub base: Url,
    /// Whether the user, and not a workspace, chose the address.
    pub trusted: bool,
    pub edition: Option<String>,
    /// The crates, and the folders of C++ headers, that it provides.
    pub crates: Vec<String>,
    pub size_limit: Option<Bytes>,
    pub cph_port: Option<u16>,
    /// A workspace chose compiler flags for it, so they are used only in the sandbox.
    pub has_workspace_flags: bool,
    domains: &'static [&'static str],
    /// Where its problems are shown, if that is not `base`.
    front: Option<Url>,
    area: Option<String>,
    contest: Option<String>,
    languages: BTreeMap<String, String>,
    flags: BTreeMap<String, Vec<String>>,
}

/// A problem on a site.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Task {
    pub problem: String,
    pub contest: Option<String>,
    /// One of a Hydro server's domains.
    pub area: Option<String>,
    /// The address that it was found at, if it was.
    pub url: Option<Url>,
}

impl Task {
    pub fn new(problem: &str) -> Task {
        Task { problem: problem.to_owned(), ..Task::default() }
    }

    pub fn within(self, contest: Option<&str>) -> Task {
        Task { contest: contest.map(str::to_owned), ..self }
    }

    /// Takes the domain of `other`, a problem that it stands in for.
    pub fn beside(self, other: Option<Task>) -> Task {
        Task { area: other.and_then(|other| other.area).or(self.area), ..self }
    }

    pub fn query(url: &Url, key: &str) -> Option<String> {
        url.query_pairs().find(|(name, value)| name == key && !value.is_empty()).map(|(_, value)| value.into_owned())
    }

    /// `CONTEST/PROBLEM`, or the problem alone.
    pub fn name(&self) -> String {
        self.contest.as_ref().map_or(self.problem.clone(), |contest| format!("{contest}/{}", self.problem))
    }
}

impl Site {
    fn new(name: &str, kind: &'static Kind, url: &Url) -> Site {
        let mut site = Site {
            name: name.to_owned(),
            kind,
            base: url.clone(),
            trusted: true,
            edition: kind.edition.map(str::to_owned),
            crates: kind.crates.iter().map(|&name| name.to_owned()).collect(),
            size_limit: None,
            cph_port: None,
            has_workspace_flags: false,
            domains: &[],
            front: None,
            area: None,
            contest: None,
            languages: BTreeMap::new(),
            flags: BTreeMap::new(),
        };
        site.move_to(url);
        site
    }

    /// Takes the site's root from `url`, which may be what the browser shows on its front page.
    fn move_to(&mut self, url: &Url) {
        let parts = path_of(url);
        let root = match (self.kind.name, &parts[..]) {
            ("hydro", [root @ .., "d", area]) => {
                self.area = Some((*area).to_owned());
                root
            }
            ("domjudge", [root @ .., "api", "v4"] | [root @ .., "api" | "team" | "public" | "login"]) => root,
            ("hustoj", [root @ .., page]) if page.ends_with(".php") => root,
            (_, root) => root,
        };
        self.base = origin_of(url);
        self.base.set_path(&root.iter().map(|part| format!("{part}/")).collect::<String>());
    }

    /// The address of `path` below the site's. Each part is one segment, whatever it holds.
    pub fn at<'a>(&self, path: &[&str], query: impl IntoIterator<Item = (&'a str, &'a str)>) -> Url {
        let mut url = below(&self.base, path);
        for (key, value) in query {
            url.query_pairs_mut().append_pair(key, value);
        }
        url
    }

    pub fn host(&self) -> String {
        self.base[url::Position::BeforeHost..url::Position::AfterPort].to_owned()
    }

    /// What names it to `judge login`. A workspace's name for a site could stand for any address.
    pub fn handle(&self) -> String {
        text::shell_word(if self.trusted { &self.name } else { self.base.as_str() })
    }

    /// The problem at `url`.
    pub fn task_at(&self, url: &Url) -> Result<Task> {
        let skipped = if is_below(url, &self.base) { path_of(&self.base).len() } else { 0 };
        let task = (self.kind.locate)(&path_of(url)[skipped..], url).ok_or_else(|| {
            Error::usage(format!("{url} is not the address of a problem on {}", self.name))
                .help("copy the address of the problem's own page; `judge submit` also takes --problem NAME")
        })?;
        Ok(Task { contest: task.contest.or_else(|| self.contest.clone()), url: Some(url.clone()), ..task })
    }

    /// The problem called `PROBLEM` or `CONTEST/PROBLEM`.
    pub fn task_named(&self, name: &str) -> Task {
        let (contest, problem) = name.rsplit_once('/').map_or((None, name), |(contest, own)| (Some(contest), own));
        Task { area: self.area.clone(), ..Task::new(problem).within(contest.or(self.contest.as_deref())) }
    }

    /// The problem that a workspace's id most likely stands for. Its folder is a contest only where every problem has one.
    pub fn task_for_id(&self, id: &str) -> Task {
        let kept = if matches!(self.kind.name, "atcoder" | "codeforces") { 2 } else { 1 };
        let parts: Vec<&str> = id.split('/').collect();
        self.task_named(&parts[parts.len().saturating_sub(kept)..].join("/"))
    }

    pub fn has(&self, url: &Url) -> bool {
        let host = format!(".{}", url.host_str().unwrap_or_default());
        self.front.iter().chain([&self.base]).any(|base| is_below(url, base))
            || self.domains.iter().any(|domain| host.ends_with(&format!(".{domain}")))
    }

    /// The size of `code` as the site counts it.
    pub fn size_of(&self, code: &str) -> Bytes {
        Bytes(if self.kind.name == "hydro" { code.encode_utf16().count() } else { code.len() } as u64)
    }

    /// The site's id for `language`, if config names one.
    pub fn language_id(&self, language: &Language) -> Option<String> {
        self.languages.get(&language.name).cloned()
    }

    /// The flags with which the site compiles `language`, as far as they are known. `choice` may name a standard.
    pub fn flags(&self, language: &Language, choice: Option<&Choice>) -> Vec<String> {
        if let Some(flags) = self.flags.get(&language.name) {
            return flags.clone();
        }
        let stock = self.kind.flags.iter().find(|(name, _)| *name == language.name);
        let mut flags =
            stock.map_or(language.flags.clone(), |(_, flags)| flags.split(' ').map(str::to_owned).collect());
        // A newer standard takes what ours does, and this machine's compiler may not know it.
        if let Some(year) =
            choice.and_then(Choice::cpp_standard).filter(|&year| year <= 2020 && language.family == "cpp")
        {
            let standard = format!("-std=gnu++{:02}", year % 100);
            match flags.iter_mut().find(|flag| flag.starts_with("-std=")) {
                Some(flag) => *flag = standard,
                None => flags.push(standard),
            }
        }
        flags
    }

    fn apply(&mut self, table: &SiteConfig, config: &Config) -> Result<()> {
        for (language, id) in &table.languages {
            self.languages.insert(config.languages.named(language)?.name.clone(), id.0.clone());
        }
        for (language, flags) in &table.flags {
            self.flags.insert(config.languages.named(language)?.name.clone(), flags.clone());
        }
        self.has_workspace_flags |= !table.trusted && !table.flags.is_empty();
        self.contest = table.contest.clone().map(|contest| contest.0).or(self.contest.take());
        self.edition = table.edition.clone().or(self.edition.take());
        self.crates = table.crates.clone().unwrap_or(std::mem::take(&mut self.crates));
        self.size_limit = table.size_limit.or(self.size_limit);
        self.cph_port = table.cph_port.filter(|_| table.trusted).or(self.cph_port);
        Ok(())
    }
}

pub struct Sites {
    all: Vec<Site>,
    /// Settings that were ignored, and why.
    pub warnings: Vec<String>,
}

impl Sites {
    pub fn load(config: &Config) -> Result<Sites> {
        let mut sites = Sites { all: Vec::new(), warnings: Vec::new() };
        for (name, kind, url, domains) in BUILT_IN {
            sites.all.push(Site { domains, ..Site::new(name, kind::of(kind), &web_address(url)?) });
        }
        match Kattisrc::read() {
            Ok(Some(file)) => {
                let kattis = &mut sites.all[0];
                (kattis.base, kattis.front) = (file.base, Some(file.front));
            }
            Ok(None) => {}
            Err(error) => sites.warnings.push(error.to_string()),
        }
        for table in &config.sites {
            let dir = config.root.clone().filter(|_| !table.trusted).map_or_else(home::config_dir, Ok)?;
            let in_table = |error: Error| error.context(format!("[sites.{}]", table.name));
            sites.add(table, config).map_err(|error| in_table(error).in_file(dir.join(config::FILE_NAME)))?;
        }
        Ok(sites)
    }

    fn add(&mut self, table: &SiteConfig, config: &Config) -> Result<()> {
        if table.url.as_ref().is_some_and(|url| !url.username().is_empty() || url.password().is_some()) {
            return Err(Error::usage("its `url` holds a login").help("remove that part, and use `judge login`"));
        }
        let kind = table.kind.map(kind::of);
        let Some(site) = self.all.iter_mut().find(|site| site.name == table.name) else {
            let (Some(kind), Some(url)) = (kind, &table.url) else {
                let known = text::suggest(&table.name, self.all.iter().map(|site| site.name.as_str()));
                return Err(Error::usage("a site of your own needs both `kind` and `url`")
                    .help(format!("add them, as in `kind = \"hydro\"`; for a built-in site, {known}")));
            };
            let mut site = Site { trusted: table.trusted, ..Site::new(&table.name, kind, url) };
            site.apply(table, config)?;
            self.all.push(site);
            return Ok(());
        };
        let stated = Site::new(&site.name, kind.unwrap_or(site.kind), table.url.as_ref().unwrap_or(&site.base));
        if (stated.kind.name, &stated.base) == (site.kind.name, &site.base) {
            site.area = stated.area.or(site.area.take());
        } else if table.trusted {
            *site = stated;
        } else {
            self.warnings.push(format!(
                "`kind` and `url` of [sites.{}] in a workspace's judge.toml are ignored, since that site is at {}; \
                 give yours another name",
                site.name, site.base
            ));
        }
        site.apply(table, config)
    }

    /// The site with this name, or at this address or host.
    pub fn named(&self, name: &str) -> Result<Site> {
        let by_name = self.all.iter().find(|site| site.name.eq_ignore_ascii_case(name));
        let by_address = || self.owner(&web_address(name).or_else(|_| web_address(&format!("https://{name}"))).ok()?);
        by_name.or_else(by_address).cloned().ok_or_else(|| {
            let known = text::suggest(name, self.all.iter().map(|site| site.name.as_str()));
            Error::usage(format!("`{name}` is not a known site"))
                .help(format!("{known}\nfor a site of your own, add [sites.NAME] with `kind` and `url` to judge.toml"))
        })
    }

    fn owner(&self, url: &Url) -> Option<&Site> {
        let rank = |site: &&Site| (site.trusted, is_below(url, &site.base), site.base.path().len());
        self.all.iter().rev().filter(|site| site.has(url)).max_by_key(rank)
    }

    /// The site that `url` belongs to. One that is not known is reached through the browser.
    pub fn for_url(&self, url: &Url) -> Site {
        self.owner(url).cloned().unwrap_or_else(|| {
            let site = Site::new("", &kind::BROWSER, &origin_of(url));
            Site { name: site.host(), trusted: false, ..site }
        })
    }
}

/// Reads an `http` or `https` address, and drops any login in it.
pub fn web_address(text: &str) -> Result<Url> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.and_then(|url| origin_of(&url).join(&format!(".{}", &url[url::Position::BeforePath..])).ok()).ok_or_else(|| {
        Error::usage(format!("`{}` is not a web address", text::clip(text, 200)))
            .help("it starts with https:// or http://")
    })
}

/// The root of the server that `url` is on.
pub fn origin_of(url: &Url) -> Url {
    Url::parse(&url.origin().ascii_serialization()).unwrap_or_else(|_| url.clone())
}

/// `base` with more segments on its path.
pub fn below(base: &Url, path: &[&str]) -> Url {
    let mut url = base.clone();
    if let Ok(mut segments) = url.path_segments_mut() {
        // The parser drops these only after it has looked for `..`.
        segments.pop_if_empty().extend(path.iter().map(|part| part.replace(['\t', '\n', '\r'], "")));
    }
    url
}

fn path_of(url: &Url) -> Vec<&str> {
    url.path().split('/').filter(|part| !part.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn site(kind: SiteKind, url: &str) -> Site {
        Site::new("test", kind::of(kind), &web_address(url).unwrap())
    }

    #[test]
    fn a_problems_address_leads_to_its_submit_page() {
        use SiteKind::*;
        for (kind, problem, page) in [
            (Kattis, "contests/c1/problems/hello", "contests/c1/problems/hello/submit"),
            (Hydro, "d/cs101/p/P7?tid=ab", "d/cs101/p/P7/submit?tid=ab"),
            (Hustoj, "problem.php?cid=12&pid=0", "submitpage.php?cid=12&pid=0"),
            (Leetcode, "problems/two-sum/description/?envType=daily", "problems/two-sum/"),
            (Atcoder, "contests/abc350/tasks/abc350_a", "contests/abc350/submit?taskScreenName=abc350_a"),
            (Codeforces, "problemset/problem/1950/A", "problemset/submit/1950/A"),
            (Codeforces, "group/g/contest/7/problem/B2", "group/g/contest/7/submit?submittedProblemIndex=B2"),
            (Luogu, "problem/P1001?contestId=5", "problem/P1001?contestId=5"),
        ] {
            let site = site(kind, "https://oj.test/");
            let task = site.task_at(&site.base.join(problem).unwrap()).unwrap();
            assert_eq!((site.kind.submit_page)(&site, &task).as_str(), format!("https://oj.test/{page}"));
        }
    }

    #[test]
    fn the_address_of_a_front_page_gives_the_sites_root() {
        for (kind, url) in [
            (SiteKind::Domjudge, "https://oj.test/x/api/v4/"),
            (SiteKind::Domjudge, "https://me:secret@oj.test/x/team"),
            (SiteKind::Hustoj, "https://oj.test/x/index.php?a=1"),
            (SiteKind::Hydro, "https://oj.test/x/d/cs101/"),
        ] {
            assert_eq!(site(kind, url).base.as_str(), "https://oj.test/x/");
        }
    }

    #[test]
    fn a_built_in_site_owns_its_subdomains_and_no_lookalike() {
        let kattis = Site { domains: &["kattis.test"], ..site(SiteKind::Kattis, "https://open.kattis.test/") };
        let has = |url: &str| kattis.has(&web_address(url).unwrap());
        assert!(has("https://uni.kattis.test/problems/a") && !has("https://notkattis.test/problems/a"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_problem_name_leads_outside_the_site(name in r"(\.\.|%2e|[/\\@:?#a.\t])*") {
            let site = site(SiteKind::Hydro, "https://oj.test/x/");
            prop_assert!(is_below(&site.at(&[&name, &name, "submit"], [("tid", name.as_str())]), &site.base));
        }
    }
}
