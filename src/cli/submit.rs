use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use super::context;
use super::flags::MachineFlags;
use super::login::prompt;
use crate::model::{Cancel, Error, Result, parse_duration};
use crate::render;
use crate::render::submit::submit_event;
use crate::workflows::submit::{self, Options, Route};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge submit two-sum              The site comes from `url` in problem.toml
  judge submit problems/hello/solutions/fast.cpp --yes
  judge submit a.cpp --site school --problem B
  judge submit a.py --problem https://open.kattis.com/problems/hello --dry-run

Exit codes: 0 accepted, 1 another verdict, 2 bad usage, 3 the site failed or refused, 4 the verdict is unknown")]
pub struct Args {
    /// A problem or a solution file [default: the current folder's problem]
    #[arg(value_name = "ID|FILE")]
    target: Option<String>,
    /// A built-in site, or one from judge.toml [default: the site of the problem's `url`]
    #[arg(long, value_name = "NAME")]
    site: Option<String>,
    /// The problem on the site: its address, or [CONTEST/]PROBLEM
    #[arg(long, value_name = "NAME|URL")]
    problem: Option<String>,
    /// The site's own id or name for the language [default: chosen automatically]
    #[arg(long, value_name = "ID")]
    language: Option<String>,
    /// The local cases, for a file that is not in a problem
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Do not ask before sending
    #[arg(short, long)]
    yes: bool,
    /// Send it even if a local check fails
    #[arg(long)]
    force: bool,
    /// Do not search for a failing input first
    #[arg(long)]
    no_stress: bool,
    /// Run the local checks without contacting the site
    #[arg(long)]
    dry_run: bool,
    /// Copy the source and open the submit page, to submit it yourself
    #[arg(long)]
    browser: bool,
    /// How long to wait for the verdict
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = parse_duration)]
    wait: Duration,
    /// Print the result as one JSON document, and nothing else on stdout
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let Args { target, site, problem, language, cases, yes, force, no_stress, dry_run, browser, wait, json, machine } =
        args;
    let context = context::context(target.as_deref().map(AsRef::as_ref))?;
    let (request, console) = context::start(&context, &machine, json)?;
    let options = Options { target, site, problem, language, cases, force, no_stress, dry_run, browser, wait };
    let confirm = |route: &Route| if yes { Ok(()) } else { confirm(route, &request.cancel) };
    let (record, code) = submit::submit(&request, &options, &|event| submit_event(&console, json, event), &confirm)?;
    if json {
        render::print_json(&record);
    }
    code
}

fn confirm(route: &Route, cancel: &Cancel) -> Result<()> {
    let question = match route {
        Route::Direct(_) => "Submit it? [y/N]",
        Route::Extension(extension) => &format!("Hand it to {}, which submits it? [y/N]", extension.name),
        Route::Browser(_) => "Copy it and open the submit page? [y/N]",
    };
    match prompt::line(question, cancel)?.map(|answer| answer.trim().to_lowercase()).as_deref() {
        Some("y" | "yes") => Ok(()),
        None if !io::stdin().is_terminal() => Err(Error::usage("nobody is there to confirm it").help("pass --yes")),
        _ => Err(Error::usage("you did not confirm it")),
    }
}
