//! `judge submit`.

mod candidate;
mod delivery;
mod local;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use self::candidate::Candidate;
use self::delivery::Route;
use self::local::LocalCheck;
use super::context;
use super::flags::MachineFlags;
use super::login::prompt;
use crate::interop::sites::{Record, Status};
use crate::model::{Bytes, Cancel, Error, Result, parse_duration, text};
use crate::render;
use crate::workspace::Context;

/// Check a solution locally, send it to its online judge, and follow the verdict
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
    /// A built-in site, or one from judge.toml [default: that of the problem's `url`]
    #[arg(long, value_name = "NAME")]
    site: Option<String>,
    /// The problem on the site: its address, or [CONTEST/]PROBLEM
    #[arg(long, value_name = "NAME|URL")]
    problem: Option<String>,
    /// The site's own id or name for the language [default: looked up]
    #[arg(long, value_name = "ID")]
    language: Option<String>,
    /// The local cases, for a file that is not in a problem
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Do not ask before sending
    #[arg(short, long)]
    yes: bool,
    /// Send it although a local check fails
    #[arg(long)]
    force: bool,
    /// Make the local checks, and contact no site
    #[arg(long)]
    dry_run: bool,
    /// Copy the source and open the submit page, to submit it yourself
    #[arg(long)]
    browser: bool,
    /// How long to wait for the verdict
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = parse_duration)]
    wait: Duration,
    /// Print one JSON document on stdout, and nothing else there
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: MachineFlags,
}

/// One run of the command.
struct Submission<'a> {
    args: &'a Args,
    context: &'a Context,
    candidate: &'a Candidate,
    cancel: Cancel,
    record: Record,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(args.target.as_deref().map(AsRef::as_ref))?;
    let (request, console) = context::start(&context, &args.machine, args.json)?;
    let candidate = Candidate::of(&args, &context, &request)?;
    let (cancel, record) = (request.cancel.clone(), candidate.record());
    let mut submission = Submission { args: &args, context: &context, candidate: &candidate, cancel, record };
    let mut check = LocalCheck::new(&request, &console, &candidate, args.json);
    let result = submission.carry_out(&mut check);

    let mut record = submission.record;
    let result = result.map_err(|error| {
        record.reason.get_or_insert_with(|| error.to_string());
        if record.status == Status::NotSubmitted { error.context("not submitted") } else { error }
    });
    if args.json {
        render::print_json(&record);
    }
    result
}

impl Submission<'_> {
    fn carry_out(&mut self, check: &mut LocalCheck<'_>) -> Result<u8> {
        let (args, candidate) = (self.args, self.candidate);
        if let Some(code) = self.stopped_by(check, &Route::Offline)? {
            return Ok(code);
        }
        let route = Route::choose(args, candidate, &self.cancel)?;
        // Only now is it known which of the site's compilers takes it.
        if let Some(code) = self.stopped_by(check, &route)? {
            return Ok(code);
        }
        self.check_size(&route)?;
        self.show(&route);
        if args.dry_run {
            self.record.status = Status::DryRun;
            self.say("dry run: nothing was sent");
            return Ok(0);
        }
        self.confirm(&route)?;
        self.deliver(route)
    }

    /// The exit code, if the local check stops the submission.
    fn stopped_by(&mut self, check: &mut LocalCheck<'_>, route: &Route) -> Result<Option<u8>> {
        const FORCE: &str = "correct it, or send it anyway with --force";
        let result = check.run(route.language());
        self.cancel.check()?;
        self.record.local_verdict = check.verdict.map(|verdict| verdict.to_string());
        match result {
            Ok(0) => {}
            Ok(_) if self.args.force => render::warn("the local check failed, and --force goes on"),
            Err(error) if self.args.force => render::warn(&format!("the local check cannot be made: {error}")),
            Err(error) if error.parts().help.is_none() => return Err(error.help(FORCE)),
            Err(error) => return Err(error),
            Ok(code) => {
                let reason = format!("it fails the local check{}", check.settings());
                render::print_error(&Error::usage(format!("not submitted: {reason}")).help(FORCE));
                self.record.reason = Some(reason);
                return Ok(Some(code));
            }
        }
        Ok(None)
    }

    fn check_size(&self, route: &Route) -> Result<()> {
        let (site, code) = (&self.candidate.site, &self.candidate.job.code);
        let limit = site.size_limit.or(route.plan().and_then(|plan| plan.size_limit)).or(site.kind.size_limit);
        match limit.filter(|limit| site.size_of(code) > *limit && !self.args.force) {
            Some(limit) => Err(Error::usage(format!("it has {} bytes, over the site's limit of {limit}", code.len()))
                .in_file(&self.candidate.file)
                .help(format!("shorten it; if the site takes more, set `size_limit` under [sites.{}]", site.name))),
            None => Ok(()),
        }
    }

    /// Says what will be sent, and where.
    fn show(&mut self, route: &Route) {
        let Candidate { site, job, history, .. } = self.candidate;
        let record = &mut self.record;
        record.problem = route.plan().map_or(&job.task, |plan| &plan.task).name();
        record.language = route.language().map_or(&job.language, |choice| &choice.name).clone();
        let aside = |text: Option<&String>| text.map_or(String::new(), |text| format!(" ({text})"));
        let id = route.language().map(|choice| &choice.id).or(job.wanted_language.as_ref());
        let user = route.user().map_or(String::new(), |user| format!(" as {user}"));
        let bundled = (self.candidate.inlined > 0)
            .then(|| format!("bundled with {}", text::count(self.candidate.inlined, "other file")));
        let mut lines = vec![
            format!("  site      {} at {}{user}", site.name, site.base),
            format!("  problem   {}{}", record.problem, aside(route.plan().and_then(|plan| plan.title.as_ref()))),
            format!(
                "  language  {}{}",
                record.language,
                aside(id.filter(|&id| !id.eq_ignore_ascii_case(&record.language)))
            ),
            format!("  source    {}, {}{}", record.solution, Bytes(job.code.len() as u64), aside(bundled.as_ref())),
        ];
        if let Some(old) =
            history.same(&site.name, &job.code, &job.extension).filter(|old| old.problem == record.problem)
        {
            lines.push(format!("  note      this same source was sent before: {}", old.summary()));
        }
        self.say(&format!("\n{}", lines.join("\n")));
    }

    fn confirm(&self, route: &Route) -> Result<()> {
        if self.args.yes {
            return Ok(());
        }
        let question = match route {
            Route::Extension(_) => "Hand it to cph-submit, which submits it? [y/N]",
            Route::Browser(_) => "Copy it and open the submit page? [y/N]",
            _ => "Submit it? [y/N]",
        };
        match prompt::line(question, &self.cancel)?.map(|answer| answer.trim().to_lowercase()).as_deref() {
            Some("y" | "yes") => Ok(()),
            None if !io::stdin().is_terminal() => Err(Error::usage("nobody is there to confirm it").help("pass --yes")),
            _ => Err(Error::usage("you did not confirm it")),
        }
    }

    /// Tells the user, on stderr when stdout is kept for JSON.
    fn say(&self, text: &str) {
        if self.args.json { render::note(text) } else { render::say(text) }
    }
}
