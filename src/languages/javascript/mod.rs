//! JavaScript, on Node.js.

use super::source::{Quote, Quoting, Syntax};
use super::{Facts, Language, Script, Support, Tool, tool, words};
use crate::model::Bytes;

/// It makes a file an ES module, so a copy has to keep it.
pub const MODULE_EXTENSION: &str = "mjs";
const INSTALL: &str = "Node.js (Debian and Ubuntu: `apt install nodejs`)";
const SYNTAX: Syntax = Syntax { quotes: b"\"'`", has_regex_literals: true, ..Syntax::like_c(quoting) };

fn quoting(quote: Quote) -> Option<Quoting> {
    let is_template = quote.mark() == b'`';
    Some(Quoting { multiline: is_template, interpolation: is_template.then_some("${"), ..quote.plain() })
}

#[derive(Debug)]
pub struct JavaScript;

impl Support for JavaScript {
    fn facts(&self) -> &'static Facts {
        &Facts {
            name: "javascript",
            syntax: Some(&SYNTAX),
            template: Some(include_str!("template.js.txt")),
            main_stem: "main",
            tools: &["node", "nodejs"],
            probe: |found| {
                let lines = tool::ask(found, &["-p", "process.execPath + '\\nNode.js ' + process.version"])?;
                Some(Tool::new(lines.first()?, lines.get(1)?, &[]))
            },
            has_main: |tokens| tokens.has(&["main", "("]),
            script: |words| Some(Script::interpreted("node", words)),
            includable: &[],
            driver: None,
            bundler: None,
            diagnostics: &[r"^(?<file>\S.*):(?<line>\d+)\n.*\n(?:(?<indent>[ \t]*)\^+)?\s*(?<message>\w+Error: .*)"],
            crash_cause: |_, _| None,
            stack_overflow_signs: &["Maximum call stack size"],
            out_of_memory_signs: &["JavaScript heap out of memory"],
            site_name: Some("javascript|node"),
        }
    }

    fn rows(&self) -> Vec<Language> {
        let (check, run) = ("node|nodejs --check {source}", "node|nodejs {flags} {source}");
        vec![Language {
            flags: words(if cfg!(target_os = "linux") { "--stack-size=60000" } else { "" }),
            memory_allowance: Bytes::mib(64),
            ..Language::new(&JavaScript, "js mjs cjs", check, run, INSTALL)
        }]
    }
}
