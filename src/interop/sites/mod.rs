//! Online judges: logging in, fetching a problem, submitting a solution and following its verdict.
//!
//! A [`Kind`] is the software that a judge runs, and a [`Site`] is one server of that kind.

mod address;
pub mod desktop;
mod http;
mod kinds;
mod languages;
pub mod logins;
mod record;
mod registry;
mod reply;
mod samples;
mod session;
mod site;

use self::address::{below, is_below, is_on, origin_of, query_value};
pub use self::address::{is_loopback, path_of, web_address};
use self::http::Body;
pub use self::kinds::{Cookie, Extension, Form, Kind, Secret, Transport};
pub use self::languages::{Choice, without_site_items};
pub use self::logins::{Login, LoginSummary, logins};
pub use self::record::{History, Outcome, Record, Status};
pub use self::registry::{Sites, check_kinds};
use self::reply::{Page, Reply, items, scalar};
pub use self::session::{Client, Failure, Job, Plan, Session, SiteResult};
pub use self::site::{Site, Task};
use crate::interop::id;
use crate::model::{Cancel, Draft, Error, Result};
use crate::workspace::config::Config;

pub fn fetch_problem(config: &Config, url: &str, cancel: &Cancel) -> Result<Draft> {
    const OTHERWISE: &str = "send it from the browser with `judge listen`, or copy the page and run `judge import -`";
    const DECLARE: &str =
        "\nif it runs Hydro, HUSTOJ, DOMjudge or Kattis, add [sites.NAME] with `kind` and `url` to judge.toml";
    let url = web_address(url)?;
    let site = Sites::load(config, &|_| {})?.for_url(&url);
    let Transport::Direct(client) = site.kind.transport else {
        let help = format!("{OTHERWISE}{}", if site.kind.form == Form::Unknown { DECLARE } else { "" });
        return Err(Error::usage(format!("problems cannot be fetched from {}", site.host())).help(help));
    };
    let task = site.task_at(&url)?;
    let mut session = Session::new(&site, client, logins::find(&site)?, cancel);
    let mut draft = (client.fetch)(&mut session, &task).map_err(|failure| match failure {
        Failure::Challenged => session.explain(failure).help(OTHERWISE),
        _ => session.explain(failure),
    })?;
    let url = draft.url.get_or_insert(url.into());
    draft.id = id::problem_id(url).or(draft.id).or_else(|| Some(format!("{}/{}", site.name, task.name())));
    Ok(draft)
}
