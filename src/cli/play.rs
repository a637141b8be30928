//! `judge play`.

use std::path::Path;

use super::context::Context;
use super::flags::MachineFlags;
use super::targets;
use crate::cache::Ledger;
use crate::judging::Harness;
use crate::judging::cases::{self, Renewal};
use crate::judging::check::{self, Inquiry, Ruling};
use crate::judging::run::{Bench, Task};
use crate::model::{Case, Error, JuryProgram, Problem, Result, Verdict, text};
use crate::render::{self, Console};
use crate::workspace::problem::CaseFilter;

/// Play the solution's side of an interactive problem by hand
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge play crack-the-lock
  judge play crack-the-lock --case generated/far-1")]
pub struct Args {
    /// A problem id or a foreign package [default: the current folder's problem]
    #[arg(value_name = "ID|PATH")]
    target: Option<String>,
    /// Play the first case that matches [default: the first case]
    #[arg(long, value_name = "GLOB")]
    case: Option<String>,
    /// Run the interactor without the sandbox
    #[arg(long)]
    no_sandbox: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let context = Context::near(args.target.as_deref().map(Path::new))?;
    let (harness, console) =
        context.harness(&MachineFlags { no_sandbox: args.no_sandbox, ..MachineFlags::default() }, false)?;
    let tasks = targets::tasks(&context, &harness, args.target.as_slice())?;
    let [Task { problem, .. }] = &tasks[..] else {
        return Err(Error::usage("only one problem can be played at a time").help("name one; `judge list` shows them"));
    };
    let interactor = problem.interactor.as_ref().ok_or_else(|| {
        Error::usage(format!("{} is not interactive", problem.id))
            .help("`judge play` needs a problem with an `interactor`")
    })?;
    let Ruling { verdict, message, .. } = play(&harness, &console, problem, interactor, choose(problem, args.case)?)?;
    render::say(format!("{verdict}  {message}").trim_end());
    Ok(match verdict {
        Verdict::Je => 3,
        verdict => u8::from(verdict.is_failure()),
    })
}

fn choose(problem: &Problem, pattern: Option<String>) -> Result<&Case> {
    let filter = CaseFilter::new(pattern.as_slice());
    problem.cases.iter().find(|case| filter.matches(&case.name)).ok_or_else(|| match &pattern {
        Some(pattern) => Error::usage(format!("no case matches `{pattern}`"))
            .help(text::suggest(pattern, problem.cases.iter().map(|case| case.name.as_str()))),
        None => Error::usage("there are no cases").help("add one with `judge add`"),
    })
}

fn play(
    harness: &Harness,
    console: &Console,
    problem: &Problem,
    interactor: &JuryProgram,
    case: &Case,
) -> Result<Ruling> {
    let ledger = Ledger::open(&harness.cache, &problem.dir, &problem.id);
    let bench = harness.pool.install(|| {
        cases::generate(harness, problem, &[case], &ledger, Renewal::Stale)?.broken_reference.map_or(Ok(()), Err)?;
        Bench::new(harness, problem)
    })?;
    let usable = |path: &Path| cases::usable(harness, path, &ledger.facts(path)?, !problem.keeps_bytes());
    let (mut input, answer) = (usable(&case.input)?, case.answer.as_deref().map(usable).transpose()?);
    let work = harness.cache.temp_dir()?;
    console.clear();
    render::note(&format!("playing {} of {}: type the solution's lines; Ctrl-D ends them", case.name, problem.id));
    for pass in 1..=problem.passes.unwrap_or(1) {
        if pass > 1 {
            render::note(&format!("pass {pass}"));
        }
        let inquiry =
            Inquiry { input: &input, answer: answer.as_deref(), args: &case.checker_args, feedback: work.path() };
        match check::converse_with_user(
            &harness.executor,
            bench.program(&interactor.source),
            interactor.protocol,
            inquiry,
        )? {
            (Ruling { next_input: Some(next), .. }, _) => input = next,
            (_, Some(written)) if bench.has_checker(case) => {
                return bench.check_output(case, &input, answer.as_deref(), &written, work.path());
            }
            (ruling, _) => return Ok(ruling),
        }
    }
    Err(Error::system("the interactor asked for more passes than the problem allows")
        .in_file(&interactor.source.path)
        .help("raise `passes`, or correct the interactor"))
}
