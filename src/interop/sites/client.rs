//! What every site's client offers, and the ways in which a site says no.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use super::http::Http;
use super::languages::Choice;
use super::logins::Login;
use super::sites::{Site, Task};
use crate::model::{Bytes, Cancel, Draft, Error, Sample};

pub trait Client: Sync {
    /// Asks the site whether the session's login is good, and returns the login to keep.
    fn sign_in(&self, session: &mut Session) -> Attempt<Login>;

    /// Logs in and looks up what [`Client::send`] needs. It submits nothing.
    fn prepare(&self, session: &mut Session, job: &Job) -> Attempt<Plan>;

    /// Makes the one request that submits.
    fn send(&self, session: &mut Session, job: &Job, plan: &Plan) -> Attempt<Receipt>;

    fn poll(&self, session: &mut Session, plan: &Plan, id: &str) -> Attempt<Progress>;

    /// The problem's statement, samples and limits.
    fn fetch(&self, session: &mut Session, task: &Task) -> Attempt<Draft>;
}

/// One conversation with one site.
pub struct Session {
    pub site: Site,
    pub login: Option<Login>,
    pub http: Http,
}

impl Session {
    pub fn new(site: &Site, login: Option<Login>, timeout: Duration, cancel: &Cancel) -> Session {
        let mut http = Http::new(&site.base, timeout, cancel);
        for (name, value) in login.iter().flat_map(|login| &login.cookies) {
            http.set_cookie(name, value);
        }
        for secret in login.iter().flat_map(|login| [&login.password, &login.token]).flatten() {
            http.guard(secret);
        }
        Session { site: site.clone(), login, http }
    }

    pub fn login(&self) -> Attempt<Login> {
        self.login.clone().ok_or(Failure::NoLogin)
    }
}

/// What is to be submitted.
#[derive(Clone, Debug)]
pub struct Job {
    pub task: Task,
    pub code: String,
    /// Our name for the language, and for the one whose syntax it has.
    pub language: String,
    pub family: String,
    pub extension: String,
    /// The site's id or name for the language, when the user chose one.
    pub wanted_language: Option<String>,
}

/// A job in the site's own terms.
#[derive(Default)]
pub struct Plan {
    pub task: Task,
    pub title: Option<String>,
    pub language: Choice,
    /// Set when the site states it.
    pub size_limit: Option<Bytes>,
    /// What the client found while preparing and needs again, such as a form's token.
    pub found: BTreeMap<&'static str, String>,
}

impl Plan {
    pub fn get(&self, key: &str) -> &str {
        self.found.get(key).map_or("", String::as_str)
    }
}

/// The site's word that it has the submission.
pub struct Receipt {
    /// Absent when the site hides its results.
    pub id: Option<String>,
    pub link: Url,
}

pub enum Progress {
    Pending(String),
    Done(Box<Outcome>),
}

/// The site's verdict. Its figures are in its own words.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    /// `AC`, `WA` and our other codes where they fit, else the site's own.
    pub verdict: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<String>,
    /// Such as `3 of 12 cases passed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cases: Option<String>,
    /// The compiler's or the judge's message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(skip)]
    pub failing_case: Option<Sample>,
}

impl Outcome {
    pub fn of(verdict: impl Into<String>) -> Outcome {
        Outcome { verdict: Some(verdict.into()), ..Outcome::default() }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict.as_deref() == Some("AC")
    }
}

impl From<Outcome> for Progress {
    fn from(outcome: Outcome) -> Progress {
        Progress::Done(Box::new(outcome))
    }
}

pub type Attempt<T> = Result<T, Failure>;

/// Only [`Failure::Unclear`] and an interruption leave it open whether the site acted on the request.
#[derive(Debug)]
pub enum Failure {
    NoLogin,
    /// The name, password or token is wrong.
    BadLogin(String),
    Expired,
    RateLimited(String),
    /// A captcha or a bot check, which only the user can answer.
    Challenged,
    Refused(String),
    /// The request never left.
    Unreachable(String),
    /// No reply came, or one that makes no sense.
    Unclear(String),
    Local(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Local(error)
    }
}

impl Failure {
    /// The message for the user, without any secret that the site may have echoed.
    pub fn explain(self, session: &Session) -> Error {
        let (site, host) = (&session.site, session.site.host());
        let words = |text: &str| session.http.censor(text, 600);
        let log_in = format!("run `judge login {}`", site.handle());
        match self {
            Failure::NoLogin => Error::usage(format!("you are not logged in to {host}")).help(log_in),
            Failure::BadLogin(why) => Error::system(format!("{host} rejected the login"))
                .detail(words(&why))
                .help(format!("check the name and the {}, and {log_in}", site.kind.secret.noun())),
            Failure::Expired => Error::system(format!("the login to {host} has expired or is not valid"))
                .help(format!("{log_in} with a current {}", site.kind.secret.noun())),
            Failure::RateLimited(why) => Error::system(format!("{host} is rate limiting you"))
                .detail(words(&why))
                .help("wait a minute and try again"),
            Failure::Challenged => Error::system(format!("{host} asks for a captcha or a bot check"))
                .help("only you can answer it: use the site in your browser"),
            Failure::Refused(why) => Error::system(format!("{host} refused the request"))
                .detail(words(&why))
                .help("check the problem, the language and the contest on the site"),
            Failure::Unreachable(why) => {
                Error::system(format!("cannot reach {host}: {}", words(&why))).help(match why.contains("certificate") {
                    true => "if the site has its own certificate authority, name its PEM file in SSL_CERT_FILE",
                    false => "check your connection and the site's address",
                })
            }
            Failure::Unclear(why) => Error::system(format!("{host} gave no usable reply: {}", words(&why)))
                .help("check that the site is up, and that its `kind` and `url` are right"),
            Failure::Local(error) => error,
        }
    }
}
