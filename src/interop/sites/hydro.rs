//! Hydro, whose pages answer with their data when JSON is asked for.

use std::time::Duration;

use regex::regex;
use serde_json::Value;
use url::Url;

use super::client::{Attempt, Client, Failure, Job, Outcome, Plan, Progress, Receipt, Session};
use super::http::{Body, items, scalar};
use super::kind::{BROWSER, Form, Kind};
use super::languages::{self, Choice};
use super::logins::Login;
use super::samples;
use super::sites::{Site, Task};
use crate::model::{Bytes, Draft, Error, from_millis, show_duration};

pub const KIND: Kind = Kind {
    name: "hydro",
    client: Some(&Hydro),
    form: Form::MainProgram,
    edition: Some("2015"),
    // The stock commands do not define ONLINE_JUDGE.
    flags: &[("rust", "-O"), ("cpp", "-O2 -std=gnu++20"), ("c", "-O2")],
    size_limit: Some(Bytes::kib(128)),
    locate: |path, url| {
        let (area, problem) = match path {
            ["d", area, "p", problem, ..] => (Some((*area).to_owned()), problem),
            ["p", problem, ..] => (None, problem),
            _ => return None,
        };
        Some(Task { area, ..Task::new(problem).within(Task::query(url, "tid").as_deref()) })
    },
    submit_page: |site, task| address(site, task, &["p", &task.problem, "submit"]),
    ..BROWSER
};

struct Hydro;

/// `path` in the task's domain and contest.
fn address(site: &Site, task: &Task, path: &[&str]) -> Url {
    let area = task.area.as_ref().map_or(Vec::new(), |area| vec!["d", area]);
    site.at(&[&area, path].concat(), task.contest.as_deref().map(|contest| ("tid", contest)))
}

/// The data of a page. Hydro turns a redirect into a 200 that holds a `url`, and a rate limit into a 403.
fn call(session: &mut Session, url: &Url, form: Option<&[(&str, &str)]>) -> Attempt<Value> {
    session.http.set_header("accept", "application/json");
    let reply = match form {
        Some(fields) => session.http.post(url, Body::Form(fields))?,
        None => session.http.get(url)?,
    };
    let data: Value = serde_json::from_slice(&reply.body).map_err(|_| reply.unexpected())?;
    let target = data["url"].as_str().and_then(|target| target.split('?').next()).unwrap_or_default();
    let logged_out = if session.login.is_some() { Failure::Expired } else { Failure::NoLogin };
    match message(&data["error"]) {
        Some(why) if why.contains("Too frequent") || data["error"]["name"] == "OpcountExceededError" => {
            Err(Failure::RateLimited(why))
        }
        Some(why) if why.contains("not logged in") => Err(logged_out),
        Some(why) => Err(Failure::Refused(why)),
        None if target.ends_with("/login") => Err(logged_out),
        None if target.ends_with("/domain/join") => Err(Failure::Refused("join this domain on the site first".into())),
        None => reply.ok().map(|_| data),
    }
}

/// A message with its parameters in place of `{0}`, `{1}` and so on.
fn message(value: &Value) -> Option<String> {
    let fill = |found: &regex::Captures<'_>| {
        found[1].parse::<usize>().ok().and_then(|index| scalar(&value["params"][index])).unwrap_or_default()
    };
    Some(regex!(r"\{(\d+)\}").replace_all(value["message"].as_str().or(value.as_str())?, fill).into_owned())
}

fn verdict(status: u64) -> Result<String, &'static str> {
    let code = match status {
        0 | 22 => return Err("waiting"),
        20 => return Err("judging"),
        21 => return Err("compiling"),
        1..=8 => ["AC", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE"][status as usize - 1],
        9 => "cancelled",
        11 => "hacked",
        30 => "ignored",
        31 => "format error",
        _ => return Ok(format!("status {status}")),
    };
    Ok(code.to_owned())
}

/// A statement is Markdown, or JSON that maps languages to Markdown.
fn statement(content: &str) -> String {
    match serde_json::from_str(content) {
        Ok(Value::Object(versions)) => versions.values().find_map(scalar).unwrap_or_default(),
        _ => content.to_owned(),
    }
}

impl Client for Hydro {
    /// Keeps the session, which lasts 30 days, and not the password.
    fn sign_in(&self, session: &mut Session) -> Attempt<Login> {
        let login = session.login()?;
        let mut fields = vec![("uname", login.user()), ("password", login.password()), ("rememberme", "on")];
        fields.extend(login.code.as_deref().map(|code| ("tfa", code)));
        match call(session, &session.site.at(&["login"], []), Some(&fields)) {
            Err(Failure::Refused(why)) if why.contains("2FA") && login.code.is_none() => {
                Err(Error::usage("this account needs a one-time code").help("give it with --code").into())
            }
            Err(Failure::Refused(why)) => Err(Failure::BadLogin(why)),
            Err(failure) => Err(failure),
            Ok(_) if !session.http.cookies().contains_key("sid") => Err(Failure::Unclear("it began no session".into())),
            Ok(_) => Ok(Login { user: login.user, cookies: session.http.cookies().clone(), ..Login::default() }),
        }
    }

    fn prepare(&self, session: &mut Session, job: &Job) -> Attempt<Plan> {
        session.login()?;
        let page = call(session, &(KIND.submit_page)(&session.site, &job.task), None)?;
        let listed = page["langRange"].as_object().ok_or_else(|| Failure::Unclear("it listed no languages".into()))?;
        let offered: Vec<_> = listed.iter().filter_map(|(id, name)| Some(Choice::new(id, name.as_str()?))).collect();
        let language = languages::pick(job, &offered)?;
        Ok(Plan { task: job.task.clone(), title: scalar(&page["pdoc"]["title"]), language, ..Plan::default() })
    }

    fn send(&self, session: &mut Session, job: &Job, plan: &Plan) -> Attempt<Receipt> {
        let url = (KIND.submit_page)(&session.site, &plan.task);
        let answer = call(session, &url, Some(&[("lang", &plan.language.id), ("code", &job.code)]))?;
        let outside = plan.task.clone().within(None);
        match (scalar(&answer["rid"]), scalar(&answer["tid"])) {
            (Some(id), _) => Ok(Receipt { link: address(&session.site, &outside, &["record", &id]), id: Some(id) }),
            (None, Some(contest)) => {
                Ok(Receipt { link: address(&session.site, &outside, &["contest", &contest]), id: None })
            }
            (None, None) => Err(Failure::Unclear("it named no submission".to_owned())),
        }
    }

    fn poll(&self, session: &mut Session, plan: &Plan, id: &str) -> Attempt<Progress> {
        let page = call(session, &address(&session.site, &plan.task.clone().within(None), &["record", id]), None)?;
        let record = &page["rdoc"];
        let cases = items(&record["testCases"]);
        let status = record["status"].as_u64().ok_or_else(|| Failure::Refused("it hides the result".to_owned()))?;
        let verdict = match verdict(status) {
            Ok(verdict) => verdict,
            Err(stage) if cases.is_empty() => return Ok(Progress::Pending(stage.to_owned())),
            Err(stage) => return Ok(Progress::Pending(format!("{stage}, {} done", cases.len()))),
        };
        let failed: Vec<_> = cases.iter().filter(|case| case["status"] != 1).collect();
        let texts = items(&record["compilerTexts"]).iter().chain(items(&record["judgeTexts"]));
        let texts = texts.chain(failed.first().map(|case| &case["message"])).filter_map(message);
        let has_run = !cases.is_empty();
        Ok(Progress::from(Outcome {
            time: record["time"].as_f64().filter(|_| has_run).map(|millis| show_duration(from_millis(millis))),
            memory: record["memory"].as_f64().filter(|_| has_run).map(|kib| Bytes::kib(kib as u64).to_string()),
            score: scalar(&record["score"]),
            cases: has_run.then(|| format!("{} of {} passed", cases.len() - failed.len(), cases.len())),
            detail: Some(texts.collect::<Vec<_>>().join("\n")),
            ..Outcome::of(verdict)
        }))
    }

    fn fetch(&self, session: &mut Session, task: &Task) -> Attempt<Draft> {
        let page = call(session, &address(&session.site, task, &["p", &task.problem]), None)?;
        let (problem, config) = (&page["pdoc"], &page["pdoc"]["config"]);
        let content = problem["content"].as_str().ok_or_else(|| Failure::Unclear("it gave no problem".into()))?;
        let stem = scalar(&config["subType"]).filter(|_| config["type"] == "default");
        let within = |key: &str, most: u64| config[key].as_u64().filter(|value| (1..=most).contains(value));
        let known = Draft {
            title: scalar(&problem["title"]),
            time_limit: within("timeMax", 86_400_000).map(Duration::from_millis),
            memory_limit: within("memoryMax", 1 << 20).map(Bytes::mib),
            input_file: stem.as_ref().map(|stem| format!("{stem}.in")),
            output_file: stem.map(|stem| format!("{stem}.out")),
            interactive: config["type"] == "interactive",
            ..Draft::default()
        };
        Ok(samples::with_statement(&statement(content), known))
    }
}
