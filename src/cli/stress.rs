//! `judge stress`.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::context::{self, existing};
use super::flags::{MachineFlags, ProblemFlags};
use crate::model::{
    Bytes, Error, Problem, Recipe, Result, Solution, Source, Validator, from_millis, parse_duration, show_duration,
    text,
};
use crate::workflows::stress::{self, Finding, Options, Summary, Task};
use crate::workflows::targets;
use crate::workspace::Context;
use crate::workspace::problem::MANIFEST;
use crate::{files, render};

const USUAL_TIME: Duration = Duration::from_secs(10);
/// Where findings go that are not regression cases of a problem.
const FOLDER: &str = "stress-cases";

/// Find an input on which a solution fails, shrink it, and keep it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge stress push-box             Its solutions against its reference
  judge stress a.cpp --against brute.py --gen gen.py
  judge stress a.cpp --against brute.py --input 'n: 1..100; array(n, -1e9..1e9)'
  judge stress a.cpp --slowest --input 'n: 1..2e5; tree(n)'

In --input, `;` ends a line and `,` separates values: 1..9, string(n, \"a-z\"), array(n, 1..9, distinct, sorted),
permutation(n), matrix(n, m, 0..9), grid(n, m, \".#\", once=\"S\"), tree(n), graph(n, m, connected), repeat t { ... }.")]
pub struct Args {
    /// A problem, or one solution's source [default: the problem of the current folder]
    #[arg(value_name = "ID|FILE")]
    target: Option<String>,
    /// The solution to trust, such as a brute force [default: the problem's reference]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// A generator, run as `GEN SEED ARGS...` [default: the problem's generators and input description]
    #[arg(long = "gen", value_name = "FILE")]
    generator: Option<PathBuf>,
    /// A description of the input, in place of a generator; with --gen it only validates
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    input: Option<String>,
    /// A program that exits with 0 when the input on its stdin is valid
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
    /// Stop searching after this long [default: 10s, unless --runs is given]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time: Option<Duration>,
    /// The first seed; the same one repeats a search [default: a fresh one]
    #[arg(long, value_name = "S", value_parser = clap::value_parser!(u32).range(..1 << 31))]
    seed: Option<u32>,
    /// Stop shrinking after this long
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "20s")]
    shrink_time: Duration,
    /// Hunt for the input that takes longest; outputs are not compared
    #[arg(long)]
    slowest: bool,
    /// Build with overflow checks, sanitizers and line numbers, and allow five times the time and memory
    #[arg(long)]
    debug: bool,
    /// The language of FILE, where the extension does not say it: `pypy`, for one
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// Print one JSON document on stdout, and nothing else there
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: MachineFlags,
    /// Arguments for the generator, after the seed
    #[arg(last = true, value_name = "ARGS", requires = "generator")]
    generator_args: Vec<String>,
    #[command(flatten)]
    problem: ProblemFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(args.target.as_deref().map(Path::new))?;
    let task = task(&context, &args)?;
    let (request, console) = context::start(&context, &args.machine, args.json)?;
    let options = Options {
        seed: args.seed.unwrap_or_else(|| (RandomState::new().hash_one(0) % 1_000_000_000) as u32),
        runs: args.runs.map(NonZeroUsize::get),
        time: args.time.or(args.runs.is_none().then_some(USUAL_TIME)),
        shrink_time: args.shrink_time,
        slowest: args.slowest,
        debug: args.debug,
    };
    let holder = task.problem.testdata.as_ref().filter(|_| !args.slowest).map(|_| task.problem.id.clone());
    let names: Vec<String> = task.suspects.iter().map(|suspect| suspect.name.clone()).collect();
    let home = if args.input.is_some() { PathBuf::from("--input") } else { task.problem.dir.join(MANIFEST) };
    let summary = stress::run(&request, task, &options);
    console.clear();
    let summary = summary.map_err(|error| match error.parts() {
        // Only a description gives a place and no file, and its lines are not those of the manifest.
        parts if parts.path.is_some() || parts.place.is_none() => error,
        _ if args.input.is_some() => error.in_file(home),
        _ => error.context(format!("in the `input` of {}", files::shown(&home))),
    })?;
    if args.json {
        render::print_json(&summary);
    } else {
        match &summary.finding {
            Some(finding) if args.slowest => show_slowest(&summary, finding),
            Some(finding) => show_counterexample(&summary, finding, holder.as_deref()),
            None => show_nothing(&summary, &names.join(", ")),
        }
    }
    summary.warnings.iter().for_each(|warning| render::warn(warning));
    Ok(if summary.interrupted { 130 } else { u8::from(summary.found) })
}

fn solution_at(path: &Path, language: Option<String>) -> Result<Solution> {
    let path = existing(path)?;
    if path.is_dir() {
        return Err(Error::usage("this is a folder")
            .in_file(&path)
            .help("name a source file, or a problem of the workspace"));
    }
    Ok(Solution { name: files::shown(&path), source: Source { language, ..Source::file(path) }, ..Solution::default() })
}

/// The problem, and the one file if that is what is to be tested. An argument is an id before it is a path.
fn target(context: &Context, args: &Args) -> Result<(Problem, Option<Solution>)> {
    let name = match (args.target.as_deref(), &context.workspace) {
        (None, None) => {
            return Err(
                Error::usage("there is nothing to test").help("run `judge stress FILE --against BRUTE --gen GEN`")
            );
        }
        (Some(name), None) => name,
        (Some(name), Some(workspace)) if !workspace.has(name) && (Path::new(name).is_file() || has_extension(name)) => {
            name
        }
        (name, Some(_)) => return Ok((context.problem(name)?, None)),
    };
    let file = solution_at(Path::new(name), args.lang.clone())?;
    let alone = || Problem::new(String::new(), context.here.path().to_owned(), context.config.limits);
    Ok((targets::home_problem(context, &file.source.path)?.unwrap_or_else(alone), Some(file)))
}

fn has_extension(name: &str) -> bool {
    Path::new(name).extension().is_some() && !Path::new(name).is_dir()
}

fn task(context: &Context, args: &Args) -> Result<Task> {
    let (mut problem, file) = target(context, args)?;
    args.problem.apply(&mut problem)?;

    if let Some(text) = &args.input {
        (problem.description, problem.recipes) = (Some(text.clone()), Vec::new());
    }
    if let Some(path) = &args.generator {
        let source = Some(Source::file(existing(path)?));
        problem.recipes = vec![Recipe { name: "stress".to_owned(), source, args: args.generator_args.clone() }];
    }
    if let Some(path) = &args.validator {
        problem.validators = vec![Validator { source: Source::file(existing(path)?), ..Validator::default() }];
    }
    if problem.description.is_none() && problem.recipes.is_empty() {
        return Err(Error::usage("there is nothing to make inputs with")
            .help("pass --gen FILE, or describe the input, as in --input 'n: 1..100; array(n, -1e9..1e9)'"));
    }
    let stated = problem.reference().cloned();
    let mut reference = args.against.as_deref().map(|path| solution_at(path, None)).transpose()?.or(stated);
    let (accepted, wrong): (Vec<_>, Vec<_>) =
        problem.solutions.iter().cloned().partition(|own| own.expect.is_accepted());
    if file.is_none() && !wrong.is_empty() {
        let count = text::count(wrong.len(), "solution");
        render::note(&format!("note: leaving out {count} declared wrong under [expect]; to test one, name its file"));
    }
    let mut suspects = file.map_or(accepted, |file| vec![file]);
    let is_reference = |own: &Solution| reference.as_ref().is_some_and(|reference| reference.source == own.source);
    if suspects.is_empty() {
        return Err(Error::usage("there are no solutions to test")
            .in_file(&problem.dir)
            .help("put one in its solutions/ folder"));
    } else if args.slowest || suspects.iter().all(is_reference) {
        reference = None;
    } else if reference.is_none() && suspects.len() > 1 && problem.rules.interactor.is_none() {
        return Err(Error::usage("it is not clear which solution to trust")
            .in_file(problem.dir.join(MANIFEST))
            .help("pass --against FILE, or name it with the `reference` key"));
    } else {
        suspects.retain(|own| !is_reference(own));
    }
    let folder = match &problem.testdata {
        Some(testdata) if !args.slowest => testdata.join("regression"),
        // Any folder of cases in the test data would be judged from then on.
        Some(testdata) if context.here.path().starts_with(testdata) => problem.dir.join(FOLDER),
        _ => context.here.join(FOLDER),
    };
    Ok(Task { problem, suspects, reference, folder, draws: args.generator.is_none() })
}

fn effort(summary: &Summary) -> String {
    let runs = if summary.runs == summary.distinct {
        String::new()
    } else {
        format!("{}, ", text::count(summary.runs, "run"))
    };
    let time = show_duration(from_millis(summary.search_ms));
    format!("{} ({runs}{time}, --seed {})", text::count(summary.distinct, "distinct input"), summary.seed)
}

fn show_nothing(summary: &Summary, suspects: &str) {
    let effort = effort(summary);
    match &summary.reference {
        Some(reference) => render::say(&format!("{suspects} against {reference}: no difference in {effort}")),
        None if summary.compared => render::say(&format!("{suspects}: no failure in {effort}")),
        None => {
            render::say(&format!("{suspects}: no crash or exceeded limit in {effort}"));
            render::say(ALONE);
        }
    }
}

const ALONE: &str = "With no second solution to compare with, this can find only crashes and exceeded limits; --against FILE names one.";

fn show_counterexample(summary: &Summary, finding: &Finding, holder: Option<&str>) {
    let Finding { solution, origin, tokens, original_tokens, original, .. } = finding;
    let against = summary.reference.as_ref().map(|reference| format!(" against {reference}")).unwrap_or_default();
    render::say(&format!(
        "{solution} fails{against} on run {} of --seed {}, from {origin}",
        summary.runs, summary.seed
    ));
    render::print_case(&finding.case);
    let input = summary.input.clone().unwrap_or_default();
    let (left, is_shrunk) = (text::count(*tokens, "token"), *original != input);
    let size = if tokens < original_tokens {
        format!("Shrunk from {original_tokens} to {left}")
    } else {
        format!("It has {left}")
    };
    render::say(&format!(
        "\n{size}{}",
        if finding.minimal { "; no single cut or simplification still fails." } else { "." }
    ));
    if !finding.validated {
        render::say("The input is unvalidated: its counts and ranges follow what the generator was seen to produce.");
        render::say("Check it against the statement, or pass --validator FILE.");
    }
    if !summary.compared {
        render::say(ALONE);
    }
    let rows =
        [("input", Some(&input)), ("answer", finding.answer.as_ref()), ("original", is_shrunk.then_some(original))];
    let rows = rows.into_iter().filter_map(|(label, path)| Some(vec![format!("  {label}"), path?.clone()]));
    render::table(&[], &rows.collect::<Vec<_>>());
    if let Some(id) = holder {
        render::say(&format!("`judge run {}` includes this case from now on.", text::shell_word(id)));
    }
}

fn show_slowest(summary: &Summary, finding: &Finding) {
    let Finding { solution, origin, case, .. } = finding;
    let (time, limit) = (show_duration(from_millis(case.cpu_ms)), show_duration(from_millis(summary.time_limit_ms)));
    if summary.found {
        render::say(&format!("{solution} fails on run {} of --seed {}, from {origin}", summary.runs, summary.seed));
        render::print_case(case);
        render::say("");
    } else {
        let (share, memory) = (100.0 * case.cpu_ms / summary.time_limit_ms, Bytes::kib(case.memory_kib));
        render::say(&format!("The slowest of {}, from {origin}:", effort(summary)));
        render::say(&format!("{solution} takes {time}, {share:.0}% of the {limit} limit, and {memory}."));
        render::say("Outputs were not compared, and a slower input may exist.");
    }
    render::table(&[], &[vec!["  input".to_owned(), summary.input.clone().unwrap_or_default()]]);
}
