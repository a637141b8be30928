//! One submission to a site that takes them directly, from the login to the verdict.

use std::thread;
use std::time::{Duration, Instant};

use super::client::{Client, Failure, Job, Outcome, Plan, Progress, Receipt, Session};
use super::kind::Secret;
use super::sites::Site;
use crate::model::{Cancel, Error, Result, show_duration};

/// How many polls in a row may fail before the verdict is given up on.
const FAILED_POLL_CAP: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// A site that is ready for a job.
pub struct Conversation {
    client: &'static dyn Client,
    session: Session,
    pub plan: Plan,
}

pub enum Opening {
    Ready(Box<Conversation>),
    /// The user must submit in the browser, for this reason.
    Browser(String),
}

pub enum Delivery {
    Received(Receipt),
    /// The site may have the submission, or not.
    Unknown(Error),
    /// Nothing is submitted, and the user must do it in the browser, for this reason.
    Browser(String),
}

impl Conversation {
    /// Logs in and looks up the problem and the language.
    pub fn open(
        site: &Site,
        client: &'static dyn Client,
        job: &Job,
        wait: Duration,
        cancel: &Cancel,
    ) -> Result<Opening> {
        let mut session = super::session(site, wait, cancel)?;
        match client.prepare(&mut session, job) {
            Ok(plan) => Ok(Opening::Ready(Box::new(Conversation { client, session, plan }))),
            Err(Failure::NoLogin) if matches!(site.kind.secret, Secret::Cookies(_)) => Ok(Opening::Browser(format!(
                "you are not logged in to {}; after `judge login {}`, solutions go there directly",
                site.host(),
                site.handle()
            ))),
            Err(failure @ Failure::Challenged) => Ok(Opening::Browser(failure.explain(&session).to_string())),
            Err(failure) => Err(failure.explain(&session)),
        }
    }

    pub fn user(&self) -> Option<&str> {
        self.session.login.as_ref()?.user.as_deref()
    }

    /// Submits, once. An error means that nothing is submitted.
    pub fn send(&mut self, job: &Job) -> Result<Delivery> {
        match self.client.send(&mut self.session, job, &self.plan) {
            Ok(receipt) => Ok(Delivery::Received(receipt)),
            Err(failure @ Failure::Challenged) => Ok(Delivery::Browser(failure.explain(&self.session).to_string())),
            Err(failure @ Failure::Unclear(_)) => Ok(Delivery::Unknown(failure.explain(&self.session))),
            Err(Failure::Local(error)) if error.is_interrupted() => Ok(Delivery::Unknown(error)),
            Err(failure) => Err(failure.explain(&self.session)),
        }
    }

    /// Polls for at most `wait`, and tells `stage` of each change. An error is why the verdict is unknown.
    pub fn follow(&mut self, id: &str, wait: Duration, cancel: &Cancel, stage: impl Fn(&str)) -> Result<Outcome> {
        let deadline = Instant::now() + wait;
        let (mut pause, mut failures, mut last) = (FIRST_PAUSE, 0, String::new());
        loop {
            match self.client.poll(&mut self.session, &self.plan, id) {
                Ok(Progress::Done(outcome)) => return Ok(self.censored(*outcome)),
                Ok(Progress::Pending(now)) => {
                    failures = 0;
                    if now != last {
                        stage(&self.session.http.censor(&now, 200));
                        last = now;
                    }
                }
                Err(Failure::Unreachable(_) | Failure::Unclear(_) | Failure::RateLimited(_))
                    if failures < FAILED_POLL_CAP && Instant::now() < deadline =>
                {
                    failures += 1;
                }
                Err(failure) => return Err(failure.explain(&self.session)),
            }
            if Instant::now() >= deadline {
                return Err(Error::system(format!("no verdict came within {}", show_duration(wait))));
            }
            let next = deadline.min(Instant::now() + pause);
            while Instant::now() < next {
                cancel.check()?;
                thread::sleep(Duration::from_millis(25));
            }
            pause = LONGEST_PAUSE.min(pause * 3 / 2);
        }
    }

    fn censored(&self, mut outcome: Outcome) -> Outcome {
        let Outcome { verdict, time, memory, score, cases, detail, .. } = &mut outcome;
        for (field, most) in [(verdict, 60), (time, 60), (memory, 60), (score, 60), (cases, 60), (detail, 4000)] {
            *field = field
                .as_deref()
                .map(|words| self.session.http.censor(words.trim_end(), most))
                .filter(|words| !words.is_empty());
        }
        outcome
    }
}
