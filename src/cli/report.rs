//! `judge report`.

use std::path::PathBuf;

use super::context;
use super::flags::FileFlags;
use crate::model::Result;
use crate::render::{Console, ConsoleOptions};
use crate::workflows::report;

/// Merge the JSON of shards into one verdict, or show saved results again
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge report shard-*.json
  judge report shard-*.json --junit results.xml --html report.html
  judge report results.json --html report.html")]
pub struct Args {
    /// What `--json` printed: every shard of one run, or one whole run
    #[arg(value_name = "FILE", required = true)]
    results: Vec<PathBuf>,
    /// Print the merged JSON document on stdout, and nothing else there
    #[arg(long)]
    json: bool,
    /// List every case
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    files: FileFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let merged = report::merge(&context::here()?, &args.results)?;
    let console = Console::new(ConsoleOptions { json: args.json, verbose: args.verbose });
    args.files.conclude(&merged, &console)
}
