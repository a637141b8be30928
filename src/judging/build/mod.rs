//! From a [`Source`] to a [`Program`]: each compiled alone, from a copy, and cached by content.

mod compile;
mod host;
mod script;
mod sources;
mod tools;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::compile::Compilation;
use self::sources::Sources;
pub use self::tools::Toolbox;
use crate::cache::{self, Bucket};
use crate::files::home;
use crate::judging::Request;
use crate::languages::Language;
use crate::languages::Support;
pub use crate::languages::Tool;
pub use crate::languages::build::Compiled;
use crate::languages::build::{BuildHost, BuildSpec, Extras, Toolchain};
use crate::languages::bundle::Crate;
use crate::languages::rust::{self, Declared, LibraryQuery, Rust};
use crate::model::{
    Activity, Bytes, CompileReason, Diagnostic, Error, Event, Program, Result, Signature, Source, text,
};
use crate::workspace::config;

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
        let alone = options.alone_with_crates.is_some();
        let mut sources = Sources::gather(source, language, &self.config().include_dirs, alone, &self.context.here)?;
        for notice in &sources.notices {
            self.notice(notice.clone());
        }
        let (code, shown) = (sources.snapshot.main_text(), self.show(&source.path));
        let fail = |messages: &str, diagnostics: &[Diagnostic]| {
            self.notify(Event::CompileFailed { source: &shown, diagnostics });
            Ok(Built::Failed(explain(messages, &shown, language, &code)))
        };
        let mut function = None;
        if options.is_solution && source.companions.is_empty() {
            match language.support.drive(&code, options.signature.as_ref()) {
                Ok(driven) => function = driven.map(|driven| sources.adopt(driven, language)),
                Err(error) => {
                    let help = error.parts().help.as_ref().map_or(String::new(), |help| format!("\nhelp: {help}"));
                    let diagnostic = diagnostic_of(&error, &shown);
                    return fail(&format!("{}{help}", error.in_file(&shown)), &[diagnostic]);
                }
            }
        }
        match self.compile(source, language, &sources, options)? {
            Compiled::Into(program) => Ok(Built::Ready(Arc::new(Program { function, ..program }))),
            Compiled::Refused(messages) => {
                let mut diagnostics = language.support.diagnostics(&messages);
                for diagnostic in &mut diagnostics {
                    diagnostic.file = sources.users_name(Path::new(&diagnostic.file));
                }
                fail(&sources.in_users_terms(&messages), &diagnostics)
            }
        }
    }

    fn compile(
        &self,
        source: &Source,
        language: &Language,
        sources: &Sources,
        options: &BuildOptions,
    ) -> Result<Compiled<Program>> {
        let snapshot = &sources.snapshot;
        let mut toolchain = self.toolchain(language, options)?;
        let allowed = options.alone_with_crates.as_deref();
        let query = LibraryQuery { declared: self.declared_crates(), allowed, toolchain: &toolchain, snapshot };
        toolchain.libraries = match language.support.libraries(&query, self)? {
            Compiled::Into(libraries) => libraries,
            Compiled::Refused(messages) => return Ok(Compiled::Refused(messages)),
        };
        let spec = BuildSpec { toolchain, snapshot };
        let compilation = Compilation::new(self, &spec);
        let compiled = compilation.run(|| {
            let reason = self.compile_reason(&source.path, sources, &compilation.toolchain_key);
            self.announce(Activity::Compiling { source: &self.show(&source.path), reason: &reason });
        });
        Ok(match compiled.map_err(|error| error.in_file(&source.path))? {
            Compiled::Refused(messages) => Compiled::Refused(messages),
            Compiled::Into(dir) => Compiled::Into(Program {
                source: source.path.clone(),
                aliases: sources.aliases(&dir),
                memory_allowance: language.memory_allowance,
                time_multiplier: self.config().time_multiplier * language.time_multiplier.map_or(1.0, |own| own.0),
                ..compilation.program(&dir)
            }),
        })
    }

    /// The toolchain for `options`, with no libraries yet.
    fn toolchain(&self, row: &Language, options: &BuildOptions) -> Result<Toolchain> {
        if row.untrusted && !self.is_sandboxed() {
            let name = &row.name;
            return Err(Error::usage(format!(
                "the workspace defines commands for {name}, and those run only in the sandbox"
            ))
            .in_file(self.config().root.clone().unwrap_or_default().join(config::FILE_NAME))
            .help(format!(
                "if you trust them, move the [languages.{name}] table to the judge.toml in {}",
                home::config_dir()?.display()
            )));
        }
        let usual_flags = if options.debug { &row.debug_flags } else { &row.flags };
        let flags = options.flags.as_ref().unwrap_or(usual_flags).clone();
        // Sanitizers cannot be linked statically.
        let sanitized = options.debug || flags.iter().any(|flag| flag.starts_with("-fsanitize"));
        let link_flags = if sanitized && cfg!(target_os = "linux") { Vec::new() } else { row.link_flags.clone() };
        // The compile step is not shown the allowances, so changing one rebuilds nothing.
        let language = Language {
            flags,
            link_flags,
            debug_flags: Vec::new(),
            time_multiplier: None,
            memory_allowance: Bytes(0),
            ..row.clone()
        };
        Ok(Toolchain {
            language,
            tools: self.tools_of(row)?,
            edition: options.edition.as_ref().unwrap_or(&self.config().rust_edition).clone(),
            debug: options.debug,
            sandboxed: self.is_sandboxed(),
            libraries: Extras::default(),
        })
    }

    /// What changed since `path` was last compiled.
    fn compile_reason(&self, path: &Path, sources: &Sources, toolchain_key: &str) -> CompileReason {
        #[derive(Hash)]
        struct LastBuild(PathBuf);

        let files = sources.snapshot.files.iter().chain(&sources.snapshot.outside);
        let mut now: BTreeMap<String, String> =
            files.map(|(path, content)| (sources.users_name(path), cache::hash(content))).collect();
        now.insert(String::new(), toolchain_key.to_owned());
        let key = cache::key_of(&LastBuild(self.context.here.join(path)));
        let before: Option<BTreeMap<String, String>> = self.cache().recall(Bucket::Records, &key);
        self.cache().remember(Bucket::Records, &key, &now);
        let Some(before) = before else { return CompileReason::FirstBuild };
        now.retain(|name, hash| before.get(name) != Some(hash));
        if now.is_empty() {
            return CompileReason::Evicted;
        }
        let toolchain = now.remove("").is_some();
        CompileReason::Changed { files: now.into_keys().collect(), toolchain }
    }

    fn declared_crates(&self) -> Declared<'_> {
        Declared { crates: &self.config().crates, root: self.config().root.as_deref() }
    }

    /// The declared crates and all that they depend on, fetched if need be. Nothing is built.
    pub fn resolved_crates(&self) -> Result<Vec<Crate>> {
        if self.config().crates.is_empty() {
            return Ok(Vec::new());
        }
        let tools = self.tools_of(self.config().languages.named(Rust.facts().name)?)?;
        let Some(rustc) = tools.first() else { return Ok(Vec::new()) };
        rust::resolve_crates(self.declared_crates(), rustc, self.is_sandboxed(), self)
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

/// A function that no driver can call, as a compile error.
fn diagnostic_of(error: &Error, file: &str) -> Diagnostic {
    let place = error.parts().place.as_ref();
    let (line, column) = (place.map_or(1, |place| place.line), place.map(|place| place.column));
    Diagnostic { file: file.to_owned(), line, column, message: error.parts().message.clone() }
}

/// The compiler's first messages, or one plain message in place of them where the cause is known.
fn explain(messages: &str, shown: &str, language: &Language, code: &str) -> String {
    const LINES: usize = 30;
    const WIDTH: usize = 300;
    if let Some(damage) = language.syntax().ok().and_then(|syntax| syntax.paste_damage(code)) {
        // On one line, its list would be cut off.
        let damage = damage.replacen(": ", ":\n  ", 1);
        return format!(
            "{shown}: {damage}\nhelp: `judge fix {}` repairs the file and keeps a backup",
            text::shell_word(shown)
        );
    }
    if messages
        .lines()
        .any(|line| line.contains("testlib.h") && (line.contains("No such file") || line.contains("not found")))
    {
        let everywhere = home::config_dir().unwrap_or_default().join("include");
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
    let Ok(language) = request.language_of(source) else { return Vec::new() };
    let sources = Sources::gather(source, language, &request.config().include_dirs, false, &request.context.here);
    sources.map(|sources| sources.originals).unwrap_or_default()
}
