//! Online judges: logging in, fetching a problem, submitting a solution and following its verdict.

mod atcoder;
mod client;
pub mod codeforces;
mod conversation;
pub mod desktop;
mod domjudge;
pub mod function_only;
mod http;
mod hustoj;
mod hydro;
mod kattis;
mod kattisrc;
mod kind;
mod languages;
mod leetcode;
pub mod logins;
mod markup;
mod record;
mod samples;
mod sites;

use std::time::Duration;

pub use client::{Job, Outcome, Plan};
pub use conversation::{Conversation, Delivery, Opening};
pub use http::is_loopback;
pub use kind::{Form, Secret};
pub use languages::{Choice, java_class};
pub use logins::{Login, LoginSummary, logins};
pub use record::{Entry, History, Record, Status};
pub use sites::{Site, Sites, Task, web_address};

use self::client::{Failure, Session};
use crate::model::{Cancel, Draft, Error, Result};
use crate::workspace::config::Config;

/// The bounds on how long one request may take.
const LEAST_TIMEOUT: Duration = Duration::from_secs(5);
const TIMEOUT: Duration = Duration::from_secs(30);

/// The login that a `.kattisrc` holds for `site`.
pub fn login_from_kattisrc(site: &Site) -> Result<Option<Login>> {
    Ok(if site.kind.name == kattis::KIND.name { kattis::own_file(site)?.map(|file| file.login) } else { None })
}

/// A session with the login that was given for the site's address, if there is one.
fn session(site: &Site, wait: Duration, cancel: &Cancel) -> Result<Session> {
    let login = match login_from_kattisrc(site)? {
        None => logins::find(site)?,
        found => found,
    };
    Ok(Session::new(site, login, wait.clamp(LEAST_TIMEOUT, TIMEOUT), cancel))
}

/// Asks the site whether `login` is good, and returns the login to keep. `None` means that a bot check is in the way.
pub fn check_login(site: &Site, login: Login, cancel: &Cancel) -> Result<Option<Login>> {
    let Some(client) = site.kind.client else { return Ok(None) };
    let mut session = Session::new(site, Some(login), TIMEOUT, cancel);
    match client.sign_in(&mut session) {
        Ok(login) => Ok(Some(login)),
        Err(Failure::Challenged) => Ok(None),
        Err(failure) => Err(failure.explain(&session)),
    }
}

/// The statement, samples and limits of the problem at `url`.
pub fn fetch_problem(config: &Config, url: &str, cancel: &Cancel) -> Result<Draft> {
    const OTHERWISE: &str = "send it from the browser with `judge listen`, or copy the page and run `judge import -`";
    let url = web_address(url)?;
    let site = Sites::load(config)?.for_url(&url);
    let Some(client) = site.kind.client else {
        let own =
            "\nif it runs Hydro, HUSTOJ, DOMjudge or Kattis, add [sites.NAME] with `kind` and `url` to judge.toml";
        let help = format!("{OTHERWISE}{}", if site.kind.name == kind::BROWSER.name { own } else { "" });
        return Err(Error::usage(format!("problems cannot be fetched from {}", site.host())).help(help));
    };
    let task = site.task_at(&url)?;
    let mut session = session(&site, TIMEOUT, cancel)?;
    let mut draft = client.fetch(&mut session, &task).map_err(|failure| match failure {
        Failure::Challenged => failure.explain(&session).help(OTHERWISE),
        _ => failure.explain(&session),
    })?;
    // An address that was read out of the statement must not decide where solutions go.
    let own = draft.url.as_deref().and_then(|own| web_address(own).ok()).filter(|own| site.has(own));
    let url = own.filter(|_| matches!(site.kind.name, "domjudge" | "leetcode")).unwrap_or(url);
    draft.id = crate::interop::id::problem_id(url.as_str())
        .or(draft.id)
        .or_else(|| Some(format!("{}/{}", site.name, task.name())));
    draft.url = Some(url.into());
    Ok(draft)
}
