//! `judge play`.

use std::path::Path;

use super::context;
use super::flags::MachineFlags;
use crate::cache::ResultCache;
use crate::judging::Request;
use crate::judging::cases::{self, RegenMode};
use crate::judging::check::{self, CheckResult, CheckerInput};
use crate::judging::run::{CaseJudge, Task};
use crate::model::{Case, Error, JuryProgram, Problem, Result, Verdict, text};
use crate::render::{self, Console};
use crate::workflows::targets;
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
    let context = context::context(args.target.as_deref().map(Path::new))?;
    let (request, console) =
        context::start(&context, &MachineFlags { no_sandbox: args.no_sandbox, ..MachineFlags::default() }, false)?;
    let tasks = targets::tasks(&request, args.target.as_slice())?;
    let [Task { problem, .. }] = &tasks[..] else {
        return Err(Error::usage("only one problem can be played at a time").help("name one; `judge list` shows them"));
    };
    let interactor = problem.rules.interactor.as_ref().ok_or_else(|| {
        Error::usage(format!("{} is not interactive", problem.id))
            .help("`judge play` needs a problem with an `interactor`")
    })?;
    let CheckResult { verdict, message, .. } =
        play(&request, &console, problem, interactor, choose(problem, args.case)?)?;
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
    request: &Request,
    console: &Console,
    problem: &Problem,
    interactor: &JuryProgram,
    case: &Case,
) -> Result<CheckResult> {
    let result_cache = ResultCache::open(request.cache(), &problem.dir, &problem.id);
    let case_judge = request.pool().install(|| {
        cases::generate(request, problem, &[case], &result_cache, RegenMode::Stale)?
            .broken_reference
            .map_or(Ok(()), Err)?;
        CaseJudge::new(request, problem)
    })?;
    let usable = |path: &Path| cases::usable(request, path, &result_cache.digest(path)?, !problem.rules.keeps_bytes());
    let (mut input, answer) = (usable(&case.input)?, case.answer.as_deref().map(usable).transpose()?);
    let work = request.cache().temp_dir()?;
    console.clear();
    render::note(&format!("playing {} of {}: type the solution's lines; Ctrl-D ends them", case.name, problem.id));
    for pass in 1..=problem.rules.passes.unwrap_or(1) {
        if pass > 1 {
            render::note(&format!("pass {pass}"));
        }
        let checker_input =
            CheckerInput { input: &input, answer: answer.as_deref(), args: &case.checker_args, feedback: work.path() };
        match check::converse_with_user(
            &request.executor,
            case_judge.program(&interactor.source),
            interactor.protocol,
            checker_input,
        )? {
            (CheckResult { next_input: Some(next), .. }, _) => input = next,
            (_, Some(written)) if case_judge.has_checker(case) => {
                return case_judge.check_output(case, &input, answer.as_deref(), &written, work.path());
            }
            (check_result, _) => return Ok(check_result),
        }
    }
    Err(Error::system("the interactor asked for more passes than the problem allows")
        .in_file(&interactor.source.path)
        .help("raise `passes`, or correct the interactor"))
}
