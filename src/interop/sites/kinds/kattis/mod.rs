//! Kattis, by the protocol of its own command-line client.

mod kattisrc;

use regex::regex;
use url::Url;

use self::kattisrc::{Endpoints, Kattisrc};
use super::BuiltIn;
use crate::interop::sites::{
    Body, Client, Failure, Form, Job, Kind, Login, Outcome, Page, Plan, Progress, Receipt, Reply, Secret, Session,
    Site, SiteResult, Task, Transport, below, languages, origin_of, samples,
};
use crate::model::{Bytes, Draft, Result, parse_duration, parse_size};

pub const KIND: Kind = Kind {
    transport: Transport::Direct(&Kattis),
    secret: Secret::Token,
    login_file: || Ok(Kattisrc::read()?.map(|settings| settings.file)),
    built_in: &[BuiltIn { name: "kattis", url: "https://open.kattis.com/", domains: &["kattis.com"] }],
    problem_id: |path, _| if let [.., "problems", name] = path { Some(name.to_string()) } else { None },
    edition: Some("2021"),
    size_limit: Some(Bytes::kib(128)),
    ..Kind::new("kattis", Form::Program, locate, submit_page)
};

const LANGUAGES: [&str; 8] = ["Rust", "C++", "C", "Python 3", "Java", "Kotlin", "Go", "JavaScript (Node.js)"];

struct Kattis;

fn locate(path: &[&str], _: &Url) -> Option<Task> {
    match path {
        ["contests", contest, "problems", problem, ..] => Some(Task::new(problem).within(Some(contest))),
        ["problems", problem, ..] | [.., "problems", problem] => Some(Task::new(problem)),
        _ => None,
    }
}

fn submit_page(site: &Site, task: &Task) -> Url {
    match &task.contest {
        Some(contest) => site.at(&["contests", contest, "problems", &task.problem, "submit"], []),
        None => site.at(&["problems", &task.problem.to_lowercase(), "submit"], []),
    }
}

/// Those of the `.kattisrc`, if it is for this site.
fn endpoints(session: &mut Session) -> Result<Endpoints> {
    let settings = Kattisrc::read()?.filter(|settings| settings.file.base == session.site.base);
    let Some(Kattisrc { endpoints, .. }) = settings else { return Ok(Endpoints::usual(&session.site.base)) };
    session.http.scope.extend([origin_of(&endpoints.login), origin_of(&endpoints.submissions)]);
    Ok(endpoints)
}

fn signed_in(reply: Reply) -> SiteResult<Reply> {
    if reply.status == 401 || reply.is_login_page() { Err(Failure::Expired) } else { reply.ok() }
}

impl Client for Kattis {
    fn sign_in(&self, session: &mut Session) -> SiteResult<Login> {
        let (url, login) = (endpoints(session)?.login, session.login()?);
        let mut fields = vec![("user", login.user()), ("script", "true")];
        fields.extend(login.token.as_deref().map(|token| ("token", token)));
        fields.extend(login.password.as_deref().map(|password| ("password", password)));
        let reply = session.http.post(&url, Body::form(&fields))?;
        match reply.status {
            200 => Ok(login),
            401 | 403 => Err(Failure::BadLogin("the username or the token is wrong; a new .kattisrc has both".into())),
            _ => Err(reply.unexpected()),
        }
    }

    fn prepare(&self, session: &mut Session, job: &Job) -> SiteResult<Plan> {
        let language = languages::pick_unlisted(job, &LANGUAGES.map(|name| (name, name)))?;
        self.sign_in(session)?;
        let task = Task { problem: job.task.problem.to_lowercase(), ..job.task.clone() };
        Ok(Plan { task, language, ..Plan::default() })
    }

    fn send(&self, session: &mut Session, job: &Job, plan: &Plan) -> SiteResult<Receipt> {
        let endpoints = endpoints(session)?;
        let (name, entry) = languages::file_and_entry(job, job.language.extension());
        let mut fields = vec![
            ("submit", "true"),
            ("submit_ctr", "2"),
            ("script", "true"),
            ("problem", &plan.task.problem),
            ("language", &plan.language.id),
            ("mainclass", if entry == name { "" } else { &entry }),
            ("tag", ""),
        ];
        fields.extend(plan.task.contest.as_deref().map(|contest| ("contest", contest)));
        let upload = Body::upload(&fields, "sub_file[]", &name, &job.code)?;
        let reply = signed_in(session.http.post(&endpoints.submit, upload)?)?;
        let message = reply.summary();
        match regex!(r"Submission ID: (\d+)").captures(&message) {
            Some(id) => Ok(Receipt { id: Some(id[1].to_owned()), link: below(&endpoints.submissions, &[&id[1]]) }),
            None if message.is_empty() || message.contains("received") => Err(reply.unexpected()),
            None if message.contains("submission tokens") => Err(Failure::RateLimited(message)),
            None => Err(Failure::Refused(message)),
        }
    }

    fn poll(&self, session: &mut Session, _: &Plan, id: &str) -> SiteResult<Progress> {
        let mut url = below(&endpoints(session)?.submissions, &[id]);
        url.set_query(Some("json"));
        let status = signed_in(session.http.get(&url)?)?.json()?;
        let html = |key: &str| status[key].as_str().unwrap_or_default();
        // The parser drops cells that are outside a table.
        let row = Page::parse(&format!("<table>{}</table>", html("row_html")));
        let total = row.all("i").len().saturating_sub(1);
        let reached = status["testcase_index"].as_u64().filter(|&index| index > 0 && total > 0);
        let case = reached.map(|index| format!("case {index} of {total}"));
        let verdict = match status["status_id"].as_u64().ok_or_else(|| Failure::Unclear("it gave no status".into()))? {
            0..=2 | 4 => return Ok(Progress::Pending("waiting".to_owned())),
            3 => return Ok(Progress::Pending("compiling".to_owned())),
            5 => return Ok(Progress::Pending(case.map_or("running".to_owned(), |case| format!("running {case}")))),
            6 => "JE",
            8 => "CE",
            9 => "RE",
            10 => "MLE",
            11 => "OLE",
            12 => "TLE",
            13 => "illegal function",
            14 => "WA",
            16 => "AC",
            other => &format!("status {other}"),
        };
        let shown = row.words("[data-type=status]").unwrap_or_default();
        Ok(Progress::Done(Outcome {
            time: row.words("[data-type=cpu]"),
            score: regex!(r"\(([\d.]+)\)").captures(&shown).map(|score| score[1].to_owned()),
            cases: if verdict == "AC" { None } else { case },
            detail: Page::parse(html("feedback_html")).verbatim("pre"),
            ..Outcome::of(verdict)
        }))
    }

    /// Problems are public, so it reads them from the host of their own address, without logging in.
    fn fetch(&self, session: &mut Session, task: &Task) -> SiteResult<Draft> {
        let elsewhere = task.url.as_ref().map(origin_of).filter(|origin| origin.origin() != session.site.base.origin());
        let base = elsewhere.unwrap_or(session.site.base.clone());
        session.http.scope.push(base.clone());
        let url = below(&base, &["problems", &task.problem]);
        let html = session.http.get(&url)?.ok()?.text();
        let zip = session.http.get(&below(&url, &["file", "statement", "samples.zip"]))?;
        let samples = if zip.status == 404 { Vec::new() } else { samples::from_zip(&zip.ok()?.body, "")? };
        let page = Page::parse(&html);
        let facts = page.words("body").unwrap_or_default();
        let limit = |pattern: &regex::Regex| pattern.captures(&facts).map(|found| found[1].to_owned());
        let known = Draft {
            id: Some(task.problem.clone()),
            title: page.words("h1"),
            time_limit: limit(regex!(r"(?i)time limit:? ([\d.]+ \w+)")).and_then(|text| parse_duration(&text).ok()),
            memory_limit: limit(regex!(r"(?i)memory limit:? ([\d.]+ \w+)")).and_then(|text| parse_size(&text).ok()),
            samples,
            ..Draft::default()
        };
        Ok(samples::with_statement(&page.first(".problembody").map_or(html.clone(), |body| body.html()), known))
    }
}
