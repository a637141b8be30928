//! Events and results in, bytes out: the terminal, JSON, JUnit and HTML.

mod case;
mod console;
mod diff;
mod html;
mod junit;
mod page;
mod print;
mod problem;
mod progress;
mod summary;

use std::path::Path;

pub use console::{Console, ConsoleOptions};
pub use print::{note, print_case, print_error, print_json, say, stdout_failed, table, warn, write_stdout};

use crate::model::{Report, Result};
use crate::store::files;

/// Writes the files that `--junit` and `--html` ask for. One that fails does not hold back the other.
pub fn write_files(report: &Report, junit: Option<&Path>, html: Option<&Path>) -> Result<()> {
    let junit = junit.map_or(Ok(()), |path| files::write_atomic(path, junit::render(report)?.as_bytes()));
    let html = html.map_or(Ok(()), |path| files::write_atomic(path, html::render(report).as_bytes()));
    junit.and(html)
}
