//! What every site's client offers, and the ways in which a site says no.

use std::collections::BTreeMap;

use url::Url;

use super::{Choice, Login, Outcome, Session, Task};
use crate::languages::Language;
use crate::model::{Bytes, Draft, Error};

pub trait Client: Sync {
    /// Asks the site whether the session's login is good, and returns the login to keep.
    fn sign_in(&self, session: &mut Session) -> SiteResult<Login>;

    /// Logs in and looks up what [`Client::send`] needs. It submits nothing.
    fn prepare(&self, session: &mut Session, job: &Job) -> SiteResult<Plan>;

    /// Makes the one request that submits.
    fn send(&self, session: &mut Session, job: &Job, plan: &Plan) -> SiteResult<Receipt>;

    fn poll(&self, session: &mut Session, plan: &Plan, id: &str) -> SiteResult<Progress>;

    /// The problem's statement, samples and limits.
    fn fetch(&self, session: &mut Session, task: &Task) -> SiteResult<Draft>;
}

/// What is to be submitted.
#[derive(Clone, Debug)]
pub struct Job {
    pub task: Task,
    pub code: String,
    pub language: Language,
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
    Done(Outcome),
}

pub type SiteResult<T> = Result<T, Failure>;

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
