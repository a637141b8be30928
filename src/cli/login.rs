pub mod prompt;

use std::env;

use self::prompt::Answer;
use super::context::{self, interruption};
use crate::interop::sites::{Cookie, Login, Secret, Site};
use crate::model::{Cancel, Error, Result};
use crate::render::submit::login_event;
use crate::workflows::login;

#[derive(clap::Args)]
#[command(after_help = "\
A secret is never an argument. It is read from JUDGE_PASSWORD (a password or a token) or JUDGE_COOKIE,
or else from a prompt or stdin. The name is read from --user or JUDGE_USERNAME, or else in the same way.

Examples:
  judge login leetcode              Asks for the cookies of your browser
  judge login cses                  Opens a page on which you approve the login
  judge login school --user team7   A site under [sites.school] in judge.toml
  judge login school --forget")]
pub struct Args {
    /// A built-in site or one from judge.toml, by name or address
    site: String,
    /// The account's name
    #[arg(short, long, value_name = "NAME")]
    user: Option<String>,
    /// The one-time code of a Hydro or QDUOJ account with two-factor login
    #[arg(long, value_name = "DIGITS")]
    code: Option<String>,
    /// Delete the stored login
    #[arg(long, conflicts_with_all = ["user", "code"])]
    forget: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(None)?;
    if args.forget {
        login::forget(&context, &args.site, &login_event)?;
    } else {
        let cancel = interruption();
        login::log_in(&context, &args.site, &cancel, &login_event, &|site| ask(site, &args, &cancel))?;
    }
    Ok(0)
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// `known`, or else the answer to `prompt`. It may not be blank.
fn required(known: Option<String>, prompt: impl FnOnce() -> Answer, what: &str, variable: &str) -> Result<String> {
    let answer = if known.is_some() { known } else { prompt()? };
    let missing = Error::usage(format!("no {what} was given"));
    let help = format!("type it, give it on a line of stdin, or set {variable}");
    answer.filter(|answer| !answer.trim().is_empty()).ok_or(missing.help(help))
}

fn ask(site: &Site, args: &Args, cancel: &Cancel) -> Result<Login> {
    if let Secret::Cookies(cookies) = site.kind.secret {
        return ask_for_cookies(site, cookies, cancel);
    }
    if let Secret::ApiToken(hint) = site.kind.secret {
        let prompt = || prompt::secret(&format!("Your API token at {} ({hint}):", site.base), cancel);
        let token = required(variable("JUDGE_PASSWORD"), prompt, "API token", "JUDGE_PASSWORD")?;
        return Ok(Login { token: Some(token.trim().to_owned()), ..Login::default() });
    }
    let prompt = || prompt::line(&format!("Username at {}:", site.base), cancel);
    let user = required(args.user.clone().or(variable("JUDGE_USERNAME")), prompt, "username", "JUDGE_USERNAME")?;
    let (user, noun) = (user.trim(), site.kind.secret.to_string());
    let prompt = || prompt::secret(&format!("The {noun} of {user} at {}:", site.base), cancel);
    let secret = Some(required(variable("JUDGE_PASSWORD"), prompt, &noun, "JUDGE_PASSWORD")?);
    let (token, password) = if let Secret::Token = site.kind.secret { (secret, None) } else { (None, secret) };
    Ok(Login { user: Some(user.to_owned()), token, password, code: args.code.clone(), ..Login::default() })
}

/// One answer may hold several cookies, which are then not asked for.
fn ask_for_cookies(site: &Site, cookies: &[Cookie], cancel: &Cancel) -> Result<Login> {
    let mut from_environment = variable("JUDGE_COOKIE");
    let mut login = Login::default();
    for cookie @ Cookie { name, .. } in cookies {
        if login.cookies.contains_key(*name) {
            continue;
        }
        // Other tools' variables were set for the real site, not for an address that a workspace names.
        let usual = if site.trusted { cookie.variable.and_then(variable) } else { None };
        let question = format!("The {name} cookie of {}, from your browser's developer tools:", site.base);
        let prompt = || prompt::secret(&question, cancel);
        let answer = required(from_environment.take().or(usual), prompt, &format!("{name} cookie"), "JUDGE_COOKIE")?;
        login.add_cookie(name, &answer, cookies)?;
    }
    Ok(login)
}
