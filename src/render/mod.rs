//! Events and results in, bytes out: the terminal, JSON, JUnit and HTML.

mod case;
pub mod commands;
mod console;
mod diff;
mod html;
pub mod import;
mod junit;
mod page;
mod print;
mod problem;
mod progress;
pub mod stress;
pub mod submit;
mod summary;
pub mod verify;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use console::Console;
pub use print::{
    note, print_case, print_error, print_json, say, set_working_dir, shown, stdout_failed, table, warn, write_stdout,
};

use crate::files::{self, WorkingDir};
use crate::model::{Error, IoContext, Report, Result};

/// Writes the files that `--junit` and `--html` ask for. One that fails does not hold back the other.
pub fn write_files(report: &Report, here: &WorkingDir, junit: Option<&Path>, html: Option<&Path>) -> Result<()> {
    let junit = junit.map_or(Ok(()), |path| write_markup(&here.join(path), &junit::render(report)?));
    let html = html.map_or(Ok(()), |path| write_markup(&here.join(path), &html::render(report)));
    junit.and(html)
}

/// Replaces only other markup, since `judge run --html a.cpp` with the report's name forgotten would cost a solution.
fn write_markup(path: &Path, markup: &str) -> Result<()> {
    let is_named_so = path.extension().is_some_and(|extension| extension == "html" || extension == "xml");
    let mut first = [b'<'];
    if !is_named_so && path.is_file() && !path.starts_with("/dev") {
        File::open(path).and_then(|mut file| file.read(&mut first)).reading(path)?;
    }
    if first != [b'<'] {
        let help = "name the report itself, as in `--html report.html` or `--junit results.xml`";
        return Err(Error::usage("this file is not a report, so it is not replaced by one").in_file(path).help(help));
    }
    files::write_atomic(path, markup.as_bytes())
}
