//! The errors in a compiler's messages, as data.

use regex::{Captures, RegexBuilder};

use super::Support;
use crate::model::Diagnostic;

/// `file:line:column: error: message`, as GCC and many others write it.
pub const GNU: &str = r"^(?<file>\S.*?):(?<line>\d+):(?:(?<column>\d+):)? (?:fatal )?error: (?<message>.*)";

impl dyn Support {
    /// The errors that name a line. Their files are as the compiler wrote them.
    pub fn diagnostics(&self, messages: &str) -> Vec<Diagnostic> {
        let compile = |pattern: &&str| RegexBuilder::new(pattern).multi_line(true).build().ok();
        let messages = crate::files::unix_lines(messages);
        let mut found = Vec::new();
        for pattern in self.facts().diagnostics.iter().filter_map(compile) {
            found.extend(pattern.captures_iter(&messages).filter_map(diagnostic));
        }
        found
    }
}

fn diagnostic(found: Captures<'_>) -> Option<Diagnostic> {
    let number = |group: &str| found.name(group)?.as_str().parse().ok();
    Some(Diagnostic {
        file: found["file"].to_owned(),
        line: number("line")?,
        column: number("column").or(found.name("indent").map(|indent| indent.len() + 1)),
        message: found["message"].to_owned(),
    })
}
