//! One exchange with a site that takes solutions directly, from the login to the verdict.

use std::thread;
use std::time::{Duration, Instant};

use super::http::Http;
use super::{Client, Failure, Login, Outcome, Plan, Progress, Site, SiteResult};
use crate::model::{Cancel, Error, Result, show_duration};

/// The bounds on how long one request may take.
const MIN_TIMEOUT: Duration = Duration::from_secs(5);
const TIMEOUT: Duration = Duration::from_secs(30);
/// How many polls in a row may fail before the verdict is given up on.
const FAILED_POLL_CAP: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const MAX_PAUSE: Duration = Duration::from_secs(2);

pub struct Session {
    pub site: Site,
    pub client: &'static dyn Client,
    pub login: Option<Login>,
    pub(super) http: Http,
}

impl Session {
    pub fn new(site: &Site, client: &'static dyn Client, login: Option<Login>, cancel: &Cancel) -> Session {
        let mut http = Http::new(&site.base, TIMEOUT, cancel);
        for (name, value) in login.iter().flat_map(|login| &login.cookies) {
            http.set_cookie(name, value);
        }
        for secret in login.iter().flat_map(|login| [&login.password, &login.token]).flatten() {
            http.add_secret(secret);
        }
        Session { site: site.clone(), client, login, http }
    }

    /// Makes no request wait much longer than `wait`.
    pub fn limit_wait(&mut self, wait: Duration) {
        self.http.timeout = wait.clamp(MIN_TIMEOUT, TIMEOUT);
    }

    pub fn login(&self) -> SiteResult<Login> {
        self.login.clone().ok_or(Failure::NoLogin)
    }

    /// Polls for at most `wait`, and tells `stage` of each change. An error is why the verdict is unknown.
    pub fn follow(&mut self, plan: &Plan, id: &str, wait: Duration, stage: impl Fn(&str)) -> Result<Outcome> {
        let deadline = Instant::now() + wait;
        let (mut pause, mut failures, mut last) = (FIRST_PAUSE, 0, String::new());
        loop {
            match self.client.poll(self, plan, id) {
                Ok(Progress::Done(outcome)) => return Ok(self.censored(outcome)),
                Ok(Progress::Pending(now)) => {
                    failures = 0;
                    if now != last {
                        stage(&self.http.censor(&now, 200));
                        last = now;
                    }
                }
                Err(Failure::Unreachable(_) | Failure::Unclear(_) | Failure::RateLimited(_))
                    if failures < FAILED_POLL_CAP && Instant::now() < deadline =>
                {
                    failures += 1;
                }
                Err(failure) => return Err(self.explain(failure)),
            }
            if Instant::now() >= deadline {
                return Err(Error::system(format!("no verdict came within {}", show_duration(wait))));
            }
            let next = deadline.min(Instant::now() + pause);
            while Instant::now() < next {
                self.http.cancel.check()?;
                thread::sleep(Duration::from_millis(25));
            }
            pause = MAX_PAUSE.min(pause * 3 / 2);
        }
    }

    fn censored(&self, mut outcome: Outcome) -> Outcome {
        let Outcome { verdict, time, memory, score, cases, detail, .. } = &mut outcome;
        for (field, max_chars) in [(verdict, 60), (time, 60), (memory, 60), (score, 60), (cases, 60), (detail, 4000)] {
            let words = self.http.censor(field.as_deref().unwrap_or_default().trim_end(), max_chars);
            *field = if words.is_empty() { None } else { Some(words) };
        }
        outcome
    }

    /// The message for the user, without any secret that the site may have echoed.
    pub fn explain(&self, failure: Failure) -> Error {
        let (site, host) = (&self.site, self.site.host());
        let words = |text: &str| self.http.censor(text, 600);
        let (log_in, secret) = (format!("run `judge login {}`", site.login_name()), site.kind.secret.noun());
        let error = |what: &str| Error::system(format!("{host} {what}"));
        match failure {
            Failure::NoLogin => Error::usage(format!("you are not logged in to {host}")).help(log_in),
            Failure::BadLogin(why) => error("rejected the login")
                .detail(words(&why))
                .help(format!("check the name and the {secret}, and {log_in}")),
            Failure::Expired => Error::system(format!("the login to {host} has expired or is not valid"))
                .help(format!("{log_in} with a current {secret}")),
            Failure::RateLimited(why) => {
                error("is rate limiting you").detail(words(&why)).help("wait a minute and try again")
            }
            Failure::Challenged => {
                error("asks for a captcha or a bot check").help("only you can answer it: use the site in your browser")
            }
            Failure::Refused(why) => error("refused the request")
                .detail(words(&why))
                .help("check the problem, the language and the contest on the site"),
            Failure::Unreachable(why) => {
                let help = if why.contains("certificate") {
                    "if the site has its own certificate authority, name its PEM file in SSL_CERT_FILE"
                } else {
                    "check your connection and the site's address"
                };
                Error::system(format!("cannot reach {host}: {}", words(&why))).help(help)
            }
            Failure::Unclear(why) => error(&format!("gave no usable reply: {}", words(&why)))
                .help("check that the site is up, and that its `kind` and `url` are right"),
            Failure::Local(error) => error,
        }
    }
}
