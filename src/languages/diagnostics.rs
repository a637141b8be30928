//! The errors and warnings in a compiler's messages, as data.

use regex::{Captures, RegexBuilder};

use super::Support;
use crate::model::{Diagnostic, Severity};

/// `file:line:column: error: message`, as GCC and many others write it.
pub const GNU: &str =
    r"^(?<file>\S.*?):(?<line>\d+):(?:(?<column>\d+):)? (?:(?:fatal )?error|(?<warning>warning)): (?<message>.*)";

impl dyn Support {
    /// The errors and warnings that name a line. Their files are as the compiler wrote them.
    pub fn diagnostics(&self, messages: &str) -> Vec<Diagnostic> {
        let compile = |pattern: &&str| RegexBuilder::new(pattern).multi_line(true).build().ok();
        let messages = crate::files::unix_lines(messages);
        let patterns: Vec<_> = self.facts().diagnostics.iter().filter_map(compile).collect();
        patterns.iter().flat_map(|pattern| pattern.captures_iter(&messages)).filter_map(diagnostic).collect()
    }
}

fn diagnostic(found: Captures<'_>) -> Option<Diagnostic> {
    let number = |group: &str| found.name(group)?.as_str().parse().ok();
    Some(Diagnostic {
        file: found["file"].to_owned(),
        line: number("line")?,
        column: number("column").or(found.name("indent").map(|indent| indent.len() + 1)),
        severity: if found.name("warning").is_some() { Severity::Warning } else { Severity::Error },
        message: found["message"].to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use crate::languages::support_for;

    fn read(language: &str, messages: &str) -> Vec<String> {
        let found = support_for(language).diagnostics(messages);
        found.iter().map(|it| format!("{} {} {:?} {}", it.file, it.line, it.column, it.message)).collect()
    }

    #[test]
    fn errors_are_read_and_notes_are_not() {
        let gcc = "a.cpp: In function 'int main()':\n\
            a.cpp:2:10: error: 'x' was not declared in this scope\n    2 |   return x;\n      |          ^\n";
        assert_eq!(read("cpp", gcc), ["a.cpp 2 Some(10) 'x' was not declared in this scope"]);

        let rustc = "error[E0425]: cannot find value `x` in this scope\n --> a.rs:2:5\n  |\n\
            2 |     x;\n  |     ^ not found in this scope\n\nerror: aborting due to 1 previous error\n";
        assert_eq!(read("rust", rustc), ["a.rs 2 Some(5) cannot find value `x` in this scope"]);

        let python = "  File \"a.py\", line 2\n    print(3\n         ^\nSyntaxError: '(' was never closed\n";
        assert_eq!(read("python", python), ["a.py 2 None SyntaxError: '(' was never closed"]);
        let python = "Sorry: IndentationError: unexpected indent (a.py, line 2)";
        assert_eq!(read("python", python), ["a.py 2 None IndentationError: unexpected indent"]);

        let javac = "A.java:2: error: cannot find symbol\n  int f() { return x; }\n                   ^\n  \
            symbol:   variable x\n  location: class A\n1 error\n";
        assert_eq!(read("java", javac), ["A.java 2 Some(20) cannot find symbol"]);
    }
}
