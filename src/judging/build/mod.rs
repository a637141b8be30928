//! From a [`Source`] to a [`Program`]: each compiled alone, from a copy, and cached by content.

mod compile;
mod crates;
mod headers;
mod script;
mod tools;
mod tree;

use crate::languages::tool::search_path;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::compile::Compiled;
use self::compile::Job;
pub use self::tools::Toolbox;
use self::tree::Tree;
use crate::files;
use crate::judging::Request;
use crate::languages::Language;
pub use crate::languages::Tool;
use crate::model::{Error, Program, Result, Signature, Source, text};

#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// A solution may be function-style; the jury's programs never are.
    pub is_solution: bool,
    pub signature: Option<Signature>,
    /// Overflow checks, sanitizers and line numbers.
    pub debug: bool,
    /// The Rust edition and the flags, in place of the configured ones.
    pub edition: Option<String>,
    pub flags: Option<Vec<String>>,
    /// When set, the file gets no local files, and only the declared crates named here, as on a site.
    pub alone_with_crates: Option<Vec<String>>,
}

impl BuildOptions {
    pub fn solution(signature: Option<&Signature>) -> BuildOptions {
        BuildOptions { is_solution: true, signature: signature.cloned(), ..BuildOptions::default() }
    }
}

pub enum Built {
    Ready(Arc<Program>),
    /// The compiler's first messages.
    Failed(String),
}

impl Request {
    pub fn language_of(&self, source: &Source) -> Result<&Language> {
        match &source.language {
            Some(name) => self.config().languages.named(name).map_err(|error| error.in_file(&source.path)),
            None => self.config().languages.for_file(&source.path),
        }
    }

    /// Code that does not compile is a value. `Err` is a missing compiler, an unreadable file or the like.
    pub fn build(&self, source: &Source, options: &BuildOptions) -> Result<Built> {
        self.cancel.check()?;
        if source.path.is_dir() {
            return script::build(self, source);
        }
        let language = self.language_of(source)?;
        let mut tree =
            Tree::gather(source, language, &self.config().include_dirs, options.alone_with_crates.is_some())?;
        for notice in &tree.notices {
            self.notice(notice.clone());
        }
        let code = tree.main_text();
        let mut signature = None;
        if options.is_solution && source.companions.is_empty() {
            match language.support.drive(&code, options.signature.as_ref()) {
                Ok(Some(driven)) => signature = Some(tree.adopt(driven, language)),
                Ok(None) => {}
                Err(error) => {
                    let help = error.parts().help.as_ref().map_or(String::new(), |help| format!("\nhelp: {help}"));
                    let message = format!("{}{help}", error.in_file(files::shown(&source.path)));
                    return Ok(Built::Failed(explain(&message, source, language, &code)));
                }
            }
        }
        let job = Job::new(self, language, &tree, options)?;
        Ok(match job.compile(&source.path)? {
            Compiled::Into(dir) => {
                Built::Ready(Arc::new(Program { function: signature, ..job.program(&dir, &source.path) }))
            }
            Compiled::Refused(messages) => {
                let aliases = Program { aliases: tree.aliases(Path::new("")), ..Program::default() };
                Built::Failed(explain(&aliases.in_users_terms(&messages), source, language, &code))
            }
        })
    }

    /// Builds a generator, validator, checker or interactor, which `role` names. It is the jury's fault if it fails.
    pub fn build_jury(&self, source: &Source, role: &str) -> Result<Arc<Program>> {
        match self.build(source, &BuildOptions::default())? {
            Built::Ready(program) => Ok(program),
            Built::Failed(messages) => Err(Error::system(format!("the {role} does not compile"))
                .in_file(&source.path)
                .detail(messages)
                .help("correct it and run again")),
        }
    }
}

/// The compiler's first messages, or one plain message in place of them where the cause is known.
fn explain(messages: &str, source: &Source, language: &Language, code: &str) -> String {
    const LINES: usize = 30;
    const WIDTH: usize = 300;
    let shown = files::shown(&source.path);
    if let Some(damage) = language.syntax().ok().and_then(|syntax| syntax.paste_damage(code)) {
        // On one line, its list would be cut off.
        let damage = damage.replacen(": ", ":\n  ", 1);
        return format!(
            "{shown}: {damage}\nhelp: `judge fix {}` repairs the file and keeps a backup",
            text::shell_word(&shown)
        );
    }
    if messages
        .lines()
        .any(|line| line.contains("testlib.h") && (line.contains("No such file") || line.contains("not found")))
    {
        let everywhere = crate::files::home::config_dir().unwrap_or_default().join("include");
        return format!(
            "{shown} includes testlib.h, which is not beside it\nhelp: get it from github.com/MikeMirzayanov/testlib, \
             and put it beside that file, in the workspace's include/ folder, or in {}",
            everywhere.display()
        );
    }
    let mut lines: Vec<String> = messages.trim_end().lines().take(LINES).map(|line| text::clip(line, WIDTH)).collect();
    if let more @ 1.. = messages.trim_end().lines().count().saturating_sub(LINES) {
        lines.push(format!("… and {}", text::count(more, "more line")));
    }
    lines.join("\n")
}

/// The files besides `source` itself that its build reads, for watching.
pub fn local_files(request: &Request, source: &Source) -> Vec<PathBuf> {
    let tree = request
        .language_of(source)
        .and_then(|language| Tree::gather(source, language, &request.config().include_dirs, false));
    tree.map(|tree| tree.originals).unwrap_or_default()
}

/// Writes a file of a build, with its folders.
fn place(path: &Path, content: &[u8]) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, content)
}
