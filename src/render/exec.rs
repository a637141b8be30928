//! What `judge exec` says around the program's own output.

use std::ffi::OsStr;
use std::fs::File;
use std::io;

use itertools::{Itertools, chain};

use super::{note, say, shown};
use crate::exec::{Attached, Exit};
use crate::model::{IoContext, Result, text};
use crate::workflows::exec::Start;

/// A line for the shell: `sh`, or on Windows `cmd`.
pub fn command(process: &Attached) {
    let word = |word: &OsStr| text::shell_word(&word.to_string_lossy());
    let enter = if cfg!(windows) { "cd /d" } else { "cd" };
    let folder = (shown(&process.cwd) != ".").then(|| format!("{enter} {} &&", word(process.cwd.as_ref())));
    // The user's own PATH serves as well, and is long.
    let variables = process.env.iter().filter(|(name, _)| name != "PATH").map(|(name, value)| {
        if cfg!(windows) {
            format!("set \"{}={}\" &&", name.display(), value.display())
        } else {
            format!("{}={}", name.display(), word(value))
        }
    });
    let stdin = process.stdin.iter().map(|path| format!("< {}", word(path.as_ref())));
    say(&chain!(folder, variables, process.command.iter().map(|it| word(it)), stdin).join(" "));
}

/// Passes on the output file of a problem that wants one, and tells of a crash that would otherwise be silent.
pub fn ending(start: &Start, exit: &Exit) -> Result<()> {
    if let Some(path) = &start.output_file {
        match File::open(path) {
            Ok(mut file) => io::copy(&mut file, &mut io::stdout()).map(drop).writing("stdout")?,
            Err(_) => note(&format!("note: it wrote no file `{}`", path.file_name().unwrap_or_default().display())),
        }
    }
    // SIGPIPE only means that the reader has seen enough.
    if let Some(signal) = exit.signal.as_ref().filter(|signal| *signal != "SIGPIPE") {
        let advice = if start.program.debug { "" } else { "; --debug names the line" };
        note(&format!("{} was killed by {signal}{advice}", shown(&start.program.source)));
    }
    Ok(())
}
