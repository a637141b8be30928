use std::path::PathBuf;

use super::{context, flags};
use crate::model::Result;
use crate::render::Console;
use crate::workflows::report;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge report shard-*.json
  judge report shard-*.json --junit results.xml --html report.html
  judge report results.json --html report.html")]
pub struct Args {
    /// Files saved from `--json`: all the shards of one run, or one whole run
    #[arg(value_name = "FILE", required = true)]
    results: Vec<PathBuf>,
    /// Print the result as one JSON document, and nothing else on stdout
    #[arg(long)]
    json: bool,
    /// List every case
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    files: flags::FileFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let merged = report::merge(&context::here()?, &args.results)?;
    args.files.conclude(&merged, &Console::new(args.json, args.verbose))
}
