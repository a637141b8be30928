//! `judge add`.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::context;
use crate::model::{Bytes, Error, IoContext, Result, text};
use crate::workspace::scaffold;
use crate::{files, render};

const CASE_CAP: Bytes = Bytes::mib(1024);
const DIVIDER: &str = "---";

/// Add a case to a problem
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge add two-sum                 Paste the input, a line `---`, the answer, then Ctrl-D
  judge add two-sum --input big.in --answer big.out --name big
  printf '1 2\\n---\\n3\\n' | judge add a-plus-b --sample")]
pub struct Args {
    /// The problem [default: that of the current folder]
    id: Option<String>,
    /// Read the input from a file [default: stdin, up to a line `---`]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Read the answer from a file [default: stdin, after the line `---`]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// The case's name [default: the next number]
    #[arg(long)]
    name: Option<String>,
    /// Store it under sample/ rather than regression/
    #[arg(long)]
    sample: bool,
}

/// Text as UTF-8 with LF after every line. Anything else is kept as it is.
fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = match path == Path::new("-") {
        true => files::read_capped(io::stdin(), CASE_CAP, Path::new("stdin"))?,
        false => files::read_capped(File::open(path).reading(path)?, CASE_CAP, path)?,
    };
    let Ok((text, encoding)) = files::decode(&bytes, path) else { return Ok(bytes) };
    if encoding.is_single_byte() {
        return Ok(bytes);
    }
    if encoding != encoding_rs::UTF_8 {
        render::note(&format!("{} is {}; it is stored as UTF-8", path.display(), encoding.name()));
    }
    let mut text = files::unix_lines(&text);
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text.into_bytes())
}

/// Splits a paste at its one dividing line.
fn divide(paste: Vec<u8>) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let lines: Vec<&[u8]> = paste.split_inclusive(|&byte| byte == b'\n').collect();
    let dividers: Vec<usize> =
        (0..lines.len()).filter(|&index| lines[index].trim_ascii() == DIVIDER.as_bytes()).collect();
    match dividers[..] {
        [] if paste.trim_ascii().is_empty() => {
            Err(Error::usage("stdin was empty, so no case was added").help("paste the input, or pass --input FILE"))
        }
        [] => Ok((paste, None)),
        [at] => Ok((lines[..at].concat(), Some(lines[at + 1..].concat()))),
        [_, second, ..] => Err(Error::usage(format!(
            "line {} is a second `{DIVIDER}`, so it is not clear where the answer starts",
            second + 1
        ))
        .help("pass --input FILE and --answer FILE")),
    }
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(None)?;
    let id = context.problem_id(args.id.as_deref())?;
    if args.input.is_none() && io::stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        render::note(&format!("Paste the input, a line `{DIVIDER}`, and the answer. End with {end}."));
    }
    let input = read(args.input.as_deref().unwrap_or(Path::new("-")))?;
    let (input, answer) = match &args.answer {
        Some(path) => (input, Some(read(path)?)),
        None if args.input.is_none() => divide(input)?,
        None => (input, None),
    };
    let folder = if args.sample { "sample" } else { "regression" };
    let added = scaffold::add_case(context.workspace()?, &id, folder, args.name.as_deref(), &input, answer.as_deref())?;
    if added.replaced_placeholder {
        render::say("removed the template's sample");
    }
    render::say(&format!("added {} as {}", added.name, files::shown(&added.input)));
    if answer.is_none() {
        render::say(&format!(
            "It has no answer, so solutions get RAN on it until you write {}.",
            files::shown(&added.input.with_extension("ans"))
        ));
    }
    render::say(&format!("Next: `judge run {}`.", text::shell_word(&id)));
    Ok(0)
}
