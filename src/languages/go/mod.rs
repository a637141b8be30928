//! Go.

use std::path::Path;

use super::source::{Quote, Quoting, Syntax, Tokens};
use super::{Facts, Language, Script, ScriptWords, Support, Tool, crash, tool, variables};

const COMPILE: &str = "go build -trimpath {flags} -o {output} {sources}";
const SYNTAX: Syntax = Syntax { quotes: b"\"'`", ..Syntax::like_c(quoting) };

fn quoting(quote: Quote) -> Option<Quoting> {
    Some(if quote.mark() == b'`' { Quoting::raw(1, vec![b'`']) } else { quote.plain() })
}

#[derive(Debug)]
pub struct Go;

impl Support for Go {
    fn facts(&self) -> &'static Facts {
        &Facts {
            name: "go",
            syntax: Some(&SYNTAX),
            template: Some(include_str!("template.go.txt")),
            main_stem: "main",
            tools: &["go"],
            includable: &[],
            driver: None,
            bundler: None,
            diagnostics: &[r"^(?:\.[/\\])?(?<file>\S.*?):(?<line>\d+):(?<column>\d+): (?<message>.*)"],
            stack_overflow_signs: &["goroutine stack exceeds"],
            out_of_memory_signs: &[],
            site_name: Some(r"go(?:lang)?\b"),
        }
    }

    fn rows(&self) -> Vec<Language> {
        vec![Language {
            env: variables("GOCACHE={cache} GO111MODULE=off CGO_ENABLED=0 GOTOOLCHAIN=local GOENV=off"),
            ..Language::new(&Go, "go", COMPILE, "{output}", "Go (Debian and Ubuntu: `apt install golang-go`)")
        }]
    }

    fn probe(&self, found: &Path) -> Option<Tool> {
        let lines = tool::ask(found, &["env", "GOROOT", "GOVERSION"])?;
        let [root, version, ..] = &lines[..] else { return None };
        Some(Tool::new(tool::past_shim(found, root), version, &lines[..1]))
    }

    fn has_main(&self, tokens: &Tokens) -> bool {
        tokens.has(&["func", "main", "("])
    }

    fn crash_cause(&self, line: &str, _: &str) -> Option<String> {
        crash::marked_line(line, &["runtime error: "])
    }

    fn script(&self, ScriptWords { sources, .. }: &ScriptWords) -> Option<Script> {
        Some(Script::native(format!("GO111MODULE=off go build -o ../program {sources}")))
    }
}
