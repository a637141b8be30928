//! A language of which nothing is known but the commands in `judge.toml`.

use std::path::Path;

use super::source::Tokens;
use super::{Facts, Language, Script, ScriptWords, Support, Tool, diagnostics};

#[derive(Debug)]
pub struct Custom;

impl Default for &'static dyn Support {
    fn default() -> Self {
        &Custom
    }
}

impl Support for Custom {
    fn facts(&self) -> &'static Facts {
        &Facts {
            name: "",
            syntax: None,
            template: None,
            main_stem: "main",
            tools: &[],
            includable: &[],
            driver: None,
            bundler: None,
            diagnostics: &[diagnostics::GNU],
            stack_overflow_signs: &[],
            out_of_memory_signs: &[],
            site_name: None,
        }
    }

    fn rows(&self) -> Vec<Language> {
        Vec::new()
    }

    fn probe(&self, found: &Path) -> Option<Tool> {
        Some(Tool::new(found, "", &[]))
    }

    fn has_main(&self, tokens: &Tokens) -> bool {
        tokens.has(&["main", "("])
    }

    fn crash_cause(&self, _: &str, _: &str) -> Option<String> {
        None
    }

    fn script(&self, _: &ScriptWords) -> Option<Script> {
        None
    }
}
