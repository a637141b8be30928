use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::context;
use super::flags::{MachineFlags, ProblemFlags};
use crate::model::{Result, parse_duration};
use crate::render;
use crate::workflows::stress::{self, Options, Task};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge stress                      After `judge import`: draft the inputs, and compare with the page's code
  judge stress push-box             Test the problem's solutions against its reference
  judge stress a.cpp --against brute.py --gen gen.py
  judge stress a.cpp --against brute.py --input 'n: 1..100; array(n, -1e9..1e9)'
  judge stress a.cpp --slowest --input 'n: 1..2e5; tree(n)'

In --input, `;` ends a line and `,` separates values: 1..9, string(n, \"a-z\"), array(n, 1..9, distinct, sorted),
permutation(n), matrix(n, m, 0..9), grid(n, m, \".#\", once=\"S\"), tree(n), graph(n, m, connected), repeat t { ... }.")]
pub struct Args {
    /// A problem or a solution file [default: the current folder's problem, or the one changed last]
    #[arg(value_name = "ID|FILE")]
    target: Option<String>,
    /// The solution to trust, such as a brute force [default: the problem's reference, or the page's code]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// A generator, run as `GEN SEED ARGS...` [default: the problem's generators and description, or a draft]
    #[arg(long = "gen", value_name = "FILE")]
    generator: Option<PathBuf>,
    /// A description of the input, used instead of a generator; with --gen, it only validates the inputs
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
    /// The first seed; reuse a seed to repeat a search [default: random]
    #[arg(long, value_name = "S", value_parser = clap::value_parser!(u32).range(..1 << 31))]
    seed: Option<u32>,
    /// Stop shrinking after this long
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "20s")]
    shrink_time: Duration,
    /// Search for the input that takes longest; outputs are not compared
    #[arg(long)]
    slowest: bool,
    /// Build with overflow checks, sanitizers and line numbers, and allow five times the time and memory
    #[arg(long)]
    debug: bool,
    /// The language of FILE, such as `pypy` [default: chosen by its extension]
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// Print the result as one JSON document, and nothing else on stdout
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
    let options = Options {
        target: args.target,
        language: args.lang,
        reference: args.against,
        generator: args.generator,
        generator_args: args.generator_args,
        description: args.input,
        validator: args.validator,
        overrides: args.problem.overrides(&context.here),
        seed: args.seed,
        runs: args.runs.map(NonZeroUsize::get),
        time: args.time,
        shrink_time: args.shrink_time,
        slowest: args.slowest,
        debug: args.debug,
    };
    let mut task = Task::new(&context, &options, render::stress::print_notice)?;
    let (request, console) = context::start(&context, &args.machine, args.json)?;
    let summary = stress::run(&request, &mut task, &options);
    console.clear();
    let summary = summary?;
    render::stress::print_summary(&options, &summary, args.json);
    Ok(if summary.interrupted { 130 } else { u8::from(summary.found) })
}
