//! Go.

use super::source::{Quote, Quoting, Syntax};
use super::{Facts, Language, Script, Support, Tool, crash, tool, variables};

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
            probe: |found| {
                let [root, version, ..] = &tool::ask(found, &["env", "GOROOT", "GOVERSION"])?[..] else { return None };
                Some(Tool::new(tool::past_shim(found, root), version, std::slice::from_ref(root)))
            },
            has_main: |tokens| tokens.has(&["func", "main", "("]),
            script: |words| Some(Script::native(format!("GO111MODULE=off go build -o ../program {}", words.sources))),
            includable: &[],
            driver: None,
            bundler: None,
            diagnostics: &[r"^(?:\.[/\\])?(?<file>\S.*?):(?<line>\d+):(?<column>\d+): (?<message>.*)"],
            crash_cause: |line, _| crash::marked_line(line, &["runtime error: "]),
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
}
