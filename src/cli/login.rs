//! `judge login`.

pub mod prompt;

use std::env;

use super::context::{self, interruption};
use crate::interop::sites::{self, Login, Secret, Site, Sites, logins};
use crate::model::{Cancel, Error, Result};
use crate::{files, render};

/// Log in to an online judge, for `submit` and `import`
#[derive(clap::Args)]
#[command(after_help = "\
A secret is never an argument. It is read from JUDGE_PASSWORD (a password or a token) or JUDGE_COOKIE,
else from a prompt or stdin. The name is read from --user or JUDGE_USERNAME, else in the same way.

Examples:
  judge login leetcode              Asks for the cookies of your browser
  judge login school --user team7   A site under [sites.school] in judge.toml
  judge login school --forget")]
pub struct Args {
    /// A built-in site or one from judge.toml, by name or address
    site: String,
    /// The account's name
    #[arg(short, long, value_name = "NAME")]
    user: Option<String>,
    /// The one-time code of a Hydro account with two-factor login
    #[arg(long, value_name = "DIGITS")]
    code: Option<String>,
    /// Delete the stored login
    #[arg(long, conflicts_with_all = ["user", "code"])]
    forget: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let sites = Sites::load(&context::context(None)?.config)?;
    sites.warnings.iter().for_each(|warning| render::warn(warning));
    let site = sites.named(&args.site)?;
    if args.forget {
        let had_one = logins::replace(&site, None)?;
        render::say(&format!("{} for {}", if had_one { "forgot the login" } else { "no login is stored" }, site.base));
        return Ok(0);
    }
    check_address(&site, &args.site)?;
    let cancel = interruption();
    let from_file = sites::login_from_kattisrc(&site)?;
    let given = from_file.clone().map_or_else(|| ask(&site, &args, &cancel), Ok)?;
    let login = match (sites::check_login(&site, given.clone(), &cancel)?, site.kind.secret) {
        (Some(login), _) => login,
        (None, Secret::Cookies(_)) => {
            logins::replace(&site, Some(given))?;
            render::warn(&format!("the cookie is stored unchecked, since {} answered with a bot check", site.host()));
            return Ok(0);
        }
        (None, _) => {
            return Err(Error::system(format!("{} asks for a captcha or a bot check at login", site.host()))
                .help("`judge submit` needs no login then: it hands the source to your browser"));
        }
    };
    let user = login.user.as_ref().map_or(String::new(), |user| format!(" as {user}"));
    let place = if from_file.is_some() { "~/.kattisrc".to_owned() } else { files::shown(&logins::path()?) };
    if from_file.is_none() {
        logins::replace(&site, Some(login))?;
    }
    render::say(&format!("logged in to {}{user}; the login is in {place}", site.base));
    Ok(0)
}

/// Refuses a site that takes no login, and a workspace's site that poses as one the user knows.
fn check_address(site: &Site, typed: &str) -> Result<()> {
    if site.kind.client.is_none() {
        return Err(Error::usage(format!("{} needs no login here", site.name))
            .help("log in in your browser; `judge submit` hands solutions to it"));
    }
    let is_by_name = !site.trusted && typed.eq_ignore_ascii_case(&site.name);
    let is_namesake =
        |known: &logins::LoginSummary| known.site.eq_ignore_ascii_case(typed) && known.url != site.base.as_str();
    if is_by_name && let Some(known) = sites::logins()?.into_iter().find(is_namesake) {
        return Err(Error::usage(format!(
            "this workspace puts `{typed}` at {}, but you know it at {}",
            site.base, known.url
        ))
        .help(format!("if you trust the new address, run `judge login {}`", site.handle())));
    }
    if site.base.scheme() == "http" && !sites::is_loopback(&site.base) {
        render::warn(&format!("{} does not use HTTPS, so others on the network can read the login", site.base));
    }
    Ok(())
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn required(answer: Option<String>, what: &str, variable: &str) -> Result<String> {
    answer.filter(|answer| !answer.trim().is_empty()).ok_or_else(|| {
        Error::usage(format!("no {what} was given"))
            .help(format!("type it, give it on a line of stdin, or set {variable}"))
    })
}

fn ask(site: &Site, args: &Args, cancel: &Cancel) -> Result<Login> {
    if let Secret::Cookies(names) = site.kind.secret {
        return ask_for_cookies(site, names, cancel);
    }
    let user = match args.user.clone().or_else(|| variable("JUDGE_USERNAME")) {
        None => prompt::line(&format!("Username at {}:", site.base), cancel)?,
        user => user,
    };
    let user = required(user, "username", "JUDGE_USERNAME")?.trim().to_owned();
    let noun = site.kind.secret.noun();
    let secret = match variable("JUDGE_PASSWORD") {
        None => prompt::secret(&format!("The {noun} of {user} at {}:", site.base), cancel)?,
        secret => secret,
    };
    let secret = Some(required(secret, noun, "JUDGE_PASSWORD")?);
    let (token, password) = if site.kind.secret == Secret::Token { (secret, None) } else { (None, secret) };
    Ok(Login { user: Some(user), token, password, code: args.code.clone(), ..Login::default() })
}

/// Each answer is a cookie's bare value, or a whole `Cookie` header, of which only `names` are kept.
fn ask_for_cookies(site: &Site, names: &[&str], cancel: &Cancel) -> Result<Login> {
    let mut from_environment = variable("JUDGE_COOKIE");
    let mut login = Login::default();
    for &name in names {
        if login.cookies.contains_key(name) {
            continue;
        }
        // Other tools' variables were set for the real site, not for an address that a workspace names.
        let usual = match name {
            "LEETCODE_SESSION" if site.trusted => variable(name),
            "csrftoken" if site.trusted => variable("LEETCODE_CSRFTOKEN"),
            _ => None,
        };
        let answer = match from_environment.take().or(usual) {
            None => prompt::secret(
                &format!("The {name} cookie of {}, from your browser's developer tools:", site.base),
                cancel,
            )?,
            answer => answer,
        };
        let answer = required(answer, &format!("{name} cookie"), "JUDGE_COOKIE")?;
        login.cookies.extend(logins::pasted_cookies(&answer, names));
        let value =
            login.cookies.entry(name.to_owned()).or_insert_with(|| answer.trim().trim_matches(['"', '\'']).to_owned());
        if !value.bytes().all(|byte| byte.is_ascii_graphic() && byte != b';') {
            return Err(Error::usage(format!("that is not the value of the {name} cookie"))
                .help("copy its whole value, or the whole Cookie header of a request to the site"));
        }
    }
    Ok(login)
}
