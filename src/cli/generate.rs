//! `judge gen`.

use rayon::prelude::*;

use super::context;
use super::flags::MachineFlags;
use crate::cache::ResultCache;
use crate::judging::Request;
use crate::judging::cases::{self, Generated, RegenMode, lock};
use crate::model::{Case, Problem, Result, text};
use crate::render;
use crate::workflows::targets;

/// Regenerate cases and answers, and rewrite the lock
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge gen all
  judge gen push-box
  judge gen all --check             In CI: fail if the data has drifted from the lock")]
pub struct Args {
    /// `all` or problem ids [default: the current folder's problem, else all]
    #[arg(value_name = "ID")]
    targets: Vec<String>,
    /// Change nothing, and fail on any difference from the lock
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    machine: MachineFlags,
}

fn regenerate(request: &Request, problem: &Problem, mode: RegenMode) -> Result<Generated> {
    let result_cache = ResultCache::open(request.cache(), &problem.dir, &problem.id);
    let cases: Vec<&Case> = problem.cases.iter().collect();
    let mut generated = cases::generate(request, problem, &cases, &result_cache, mode)?;
    result_cache.save(request.cache());
    generated.broken_reference.take().map_or(Ok(generated), Err)
}

fn describe(problem: &Problem, generated: &Generated, check: bool) -> String {
    let cases = problem.cases.iter().filter(|case| case.is_generated()).count();
    let changes = text::count(generated.differences.len(), "difference");
    let outcome = match (check, generated.differences.is_empty()) {
        (_, true) if cases == 0 => return "no [[generate]] recipes".to_owned(),
        (true, true) => format!("as in {}", lock::FILE_NAME),
        (true, false) => format!("{changes} from {}", lock::FILE_NAME),
        (false, true) if generated.written == 0 => "unchanged".to_owned(),
        (false, true) => format!("{} written", text::count(generated.written, "file")),
        (false, false) => format!(
            "{} written, {} removed; the lock now records {changes}",
            text::count(generated.written, "file"),
            generated.removed
        ),
    };
    format!("{}, {outcome}", text::count(cases, "case"))
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(None)?;
    let (request, console) = context::start(&context, &args.machine, false)?;
    let tasks = targets::tasks(&request, &args.targets)?;
    let mode = if args.check { RegenMode::Check } else { RegenMode::All };
    let outcomes: Vec<_> =
        request.pool().install(|| tasks.par_iter().map(|task| regenerate(&request, &task.problem, mode)).collect());
    console.clear();

    let mut code = 0;
    for (problem, outcome) in tasks.iter().map(|task| &task.problem).zip(outcomes) {
        match outcome {
            Ok(generated) => {
                render::say(&format!("{}: {}", problem.id, describe(problem, &generated, args.check)));
                text::first_few(&generated.differences, 5)
                    .iter()
                    .for_each(|difference| render::say(&format!("  {difference}")));
                code = code.max(u8::from(args.check && !generated.differences.is_empty()));
            }
            Err(error) => {
                code = code.max(error.exit_code());
                render::print_error(&error.context(&problem.id));
                render::note(&format!("{}: its cases and its lock are as they were", problem.id));
            }
        }
    }
    if code == 1 {
        render::note("if the change is meant, accept it with `judge gen`");
    }
    Ok(code)
}
