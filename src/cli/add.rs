use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::flags::ChoiceFlags;
use crate::model::{Bytes, IoContext, Result};
use crate::render::import::END_OF_INPUT;
use crate::workflows::cases::{DIVIDER, Destination, NewCase, for_function, signature, split_paste, tidy_case};
use crate::workflows::overrides::Overrides;
use crate::{files, render};

const MAX_CASE_SIZE: Bytes = Bytes::mib(1024);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge add two-sum                 Paste the input, a line `---`, the answer, then Ctrl-D
  judge add a.cpp --name empty
  judge add two-sum --input big.in --answer big.out --name big
  printf '1 2\\n---\\n3\\n' | judge add a-plus-b --sample")]
pub struct Args {
    #[command(flatten)]
    choice: ChoiceFlags,
    /// Read the input from a file [default: stdin, up to a line `---`]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Read the answer from a file [default: stdin, after the line `---`]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// The case's name [default: the next number]
    #[arg(long)]
    name: Option<String>,
    /// Store the case under sample/ instead of regression/
    #[arg(long)]
    sample: bool,
}

/// The file at `path`, or stdin for `-`.
pub fn read_input(path: &Path, max: Bytes) -> Result<Vec<u8>> {
    if path == Path::new("-") {
        return files::read_capped(io::stdin(), max, Path::new("stdin"));
    }
    files::read_capped(File::open(path).reading(path)?, max, path)
}

/// A case's file, or stdin for `-`, as it would be stored.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let converted = |encoding: &str| render::note(&format!("{} is {encoding}; it is stored as UTF-8", path.display()));
    Ok(tidy_case(read_input(path, MAX_CASE_SIZE)?, path, converted))
}

pub fn run(args: Args) -> Result<u8> {
    let (context, choice) = (args.choice.context()?, args.choice.choice(Overrides::default()));
    let destination = Destination::of(&context, &choice)?;
    if args.input.is_none() && io::stdin().is_terminal() {
        render::note(&format!("Paste the input, a line `{DIVIDER}`, and the answer. End with {END_OF_INPUT}."));
    }
    let input = read(args.input.as_deref().unwrap_or(Path::new("-")))?;
    let text = match &args.answer {
        Some(path) => (input, Some(read(path)?)),
        None if args.input.is_none() => split_paste(input)?,
        None => (input, None),
    };
    let (input, answer) = for_function(text, signature(&context, &choice).as_ref())?;
    let case = NewCase { input: &input, answer: answer.as_deref(), name: args.name.as_deref(), is_sample: args.sample };
    render::cases::added(&destination.add(case)?, answer.is_some(), &destination, &choice);
    Ok(0)
}
