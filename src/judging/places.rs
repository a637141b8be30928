//! Finding the user's own lines in what a compiler or a crashed program says.

use regex::regex;

use super::Request;
use super::build::ROOT;
use crate::files::WorkingDir;
use crate::model::{Diagnostic, Program, Severity};

pub struct Places<'a> {
    program: &'a Program,
    here: &'a WorkingDir,
}

impl<'a> Places<'a> {
    pub fn of(program: &'a Program, request: &'a Request) -> Places<'a> {
        Places { program, here: &request.context.here }
    }

    /// The user's name for the file that a message calls `name`, unless that is a library's or a driver's.
    pub fn own_file(&self, name: &str) -> Option<String> {
        // Debugging information puts the folder that the compiler ran in before a name from `#line`.
        let bare = || name.rsplit(['/', '\\']).next().filter(|_| self.program.function.is_some());
        let name = name.find(ROOT).map(|start| &name[start..]).or_else(bare).unwrap_or(name);
        // A bare name is known only with the colon after it.
        let own = self.program.in_users_terms(&format!("{name}:"));
        let own = own.strip_prefix("./").unwrap_or(&own).strip_suffix(':')?.to_owned();
        let is_module = || self.program.function.is_none() && name.starts_with(ROOT) && self.here.join(&own).is_file();
        (own == self.here.show(&self.program.source) || is_module()).then_some(own)
    }

    /// Each line of the user's that `text` names, with no message.
    pub fn find(&self, text: &str) -> impl Iterator<Item = Diagnostic> {
        let place = regex!(r#"([\w$/\\.-]*judge-src[/\\][^:"\n]+|[\w$/\\.-]+\.\w+)(?::|", line )(\d+)(?::(\d+))?"#);
        place.captures_iter(text).filter_map(|found| {
            Some(Diagnostic {
                file: self.own_file(&found[1])?,
                line: found[2].parse().ok()?,
                column: found.get(3).and_then(|column| column.as_str().parse().ok()),
                severity: Severity::Error,
                message: String::new(),
            })
        })
    }

    /// The innermost line of the user's in the report of a crash. What the program printed before that does not count.
    pub fn of_crash(&self, stderr: &str) -> Option<Diagnostic> {
        const TRACEBACK: &str = "Traceback (most recent call last)";
        if let Some(start) = stderr.rfind(TRACEBACK) {
            return self.find(&stderr[start..]).last();
        }
        let report = regex!(
            r"(?m)^.*(?:panicked at |runtime error: |Assertion |ERROR: AddressSanitizer|Exception in thread )|^panic: |^\w*Error\b"
        );
        self.find(&stderr[report.find(stderr)?.start()..]).next()
    }
}
