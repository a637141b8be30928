//! One run of a compiler. It sees the [`BuildSpec`] and no settings, so nothing outside the key can affect it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::sources::ROOT;
use crate::cache::{self, Bucket};
use crate::languages::Tool;
use crate::languages::build::{BuildHost, BuildSpec, Compiled, Toolchain, place};
use crate::languages::tool::search_path;
use crate::model::{IoContext, Program, Result};

/// The file in a build that holds the messages of a compile error.
const REFUSAL: &str = "compile-error.txt";
const OUTPUT: &str = if cfg!(windows) { "program.exe" } else { "program" };
const MISSING_LIBRARY_SIGNS: &[&str] = &["cannot find -l", "unable to find library", "library not found"];

pub struct Compilation<'a> {
    host: &'a dyn BuildHost,
    spec: &'a BuildSpec<'a>,
    key: String,
    /// The key of everything but the sources.
    pub toolchain_key: String,
}

impl<'a> Compilation<'a> {
    pub fn new(host: &'a dyn BuildHost, spec: &'a BuildSpec<'a>) -> Compilation<'a> {
        Compilation { host, spec, key: cache::key_of(spec), toolchain_key: cache::key_of(&spec.toolchain) }
    }

    /// The cached build or compile error. With neither, calls `on_start` and compiles.
    pub fn run(&self, on_start: impl Fn()) -> Result<Compiled> {
        let compile = || {
            on_start();
            self.compile()
        };
        Ok(match self.host.cached(&self.key, &compile)? {
            Compiled::Into(dir) => fs::read_to_string(dir.join(REFUSAL)).map_or(Compiled::Into(dir), Compiled::Refused),
            refused => refused,
        })
    }

    fn compile(&self) -> Result<Compiled> {
        let cache = self.host.cache();
        let staged = cache.temp_dir()?;
        for (path, content) in &self.spec.snapshot.files {
            place(&staged.path().join(path), content).writing(staged.path())?;
        }
        let Some(messages) = self.try_linkers(staged.path())? else {
            return cache.store_entry(&self.key, staged).map(Compiled::Into);
        };
        // Only a complaint about a line of the source is sure to be made again.
        if messages.contains(ROOT) && !messages.contains("Permission denied") {
            fs::write(staged.path().join(REFUSAL), &messages).writing(staged.path())?;
            cache.store_entry(&self.key, staged)?;
        }
        Ok(Compiled::Refused(messages))
    }

    /// Compiles with the fastest way of linking that works here. Returns the compiler's messages if it refuses.
    fn try_linkers(&self, dir: &Path) -> Result<Option<String>> {
        let language = &self.spec.toolchain.language;
        let usual = &language.link_flags[..];
        if language.compile.is_empty() {
            return Ok(None);
        }
        if usual.is_empty() {
            return self.run_compiler(dir, &[]);
        }
        let shows = |refusal: &Option<String>, signs: &[&str]| {
            refusal.as_ref().is_some_and(|messages| signs.iter().any(|sign| messages.contains(sign)))
        };
        let fast = language.support.fast_linker();
        let fast_flag = fast.as_ref().map(|linker| linker.flag.to_owned());
        let mut refusal = self.run_compiler(dir, &[usual, fast_flag.as_slice()].concat())?;
        if fast.is_some_and(|linker| shows(&refusal, linker.failure_signs)) {
            refusal = self.run_compiler(dir, usual)?;
        }
        if shows(&refusal, MISSING_LIBRARY_SIGNS) {
            refusal = self.run_compiler(dir, &[])?;
        }
        Ok(refusal)
    }

    fn run_compiler(&self, dir: &Path, link_flags: &[String]) -> Result<Option<String>> {
        let Toolchain { language, tools, libraries, .. } = &self.spec.toolchain;
        let mut compiler = self.environment(dir);
        let extras = language.support.compile_extras(self.spec, &compiler, self.host)?;
        let extra_args = [&libraries.args[..], &extras.args].concat();
        compiler.command = self.expand(&language.compile, tools.first(), Path::new(""), &extra_args, link_flags);
        compiler.command[0] = dir.join(&compiler.command[0]).into();
        compiler.readable.extend(self.spec.snapshot.outside.keys().chain(&libraries.readable).cloned());
        compiler.readable.extend(extras.readable);
        let mut writable = Vec::new();
        if language.env.iter().map(|(_, value)| value).chain(&language.compile).any(|word| word.contains("{cache}")) {
            fs::create_dir_all(self.own_cache()).writing(self.own_cache())?;
            writable.push(self.own_cache());
        }
        self.host.run_compiler(&compiler, &writable, dir)
    }

    fn own_cache(&self) -> PathBuf {
        self.host.cache().path(Bucket::Folders, &self.toolchain_key)
    }

    /// A command of the language table, for a build in `dir`.
    fn expand(
        &self,
        words: &[String],
        tool: Option<&Tool>,
        dir: &Path,
        extra_args: &[OsString],
        link_flags: &[String],
    ) -> Vec<OsString> {
        let BuildSpec { toolchain, snapshot } = self.spec;
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let values = [
            ("{source}", text(&dir.join(&snapshot.sources[0]))),
            ("{output}", text(&dir.join(OUTPUT))),
            ("{dir}", if dir.as_os_str().is_empty() { ".".to_owned() } else { text(dir) }),
            ("{class}", snapshot.class.clone()),
            ("{edition}", toolchain.edition.clone()),
            ("{cache}", text(&self.own_cache())),
        ];
        let mut command = Vec::new();
        for word in words {
            match (word.as_str(), tool) {
                (name, Some(tool)) if command.is_empty() && !name.contains('{') => {
                    command.push(tool.path.clone().into())
                }
                ("{flags}", _) => {
                    command.extend(toolchain.language.flags.iter().map(OsString::from));
                    command.extend_from_slice(extra_args);
                }
                ("{link}", _) => command.extend(link_flags.iter().map(OsString::from)),
                ("{sources}", _) => command.extend(snapshot.sources.iter().map(|source| dir.join(source).into())),
                _ => command
                    .push(values.iter().fold(word.clone(), |word, (name, value)| word.replace(name, value)).into()),
            }
        }
        command
    }

    /// The variables and the readable folders that the language needs, with no command yet.
    fn environment(&self, dir: &Path) -> Program {
        let Toolchain { language, tools, .. } = &self.spec.toolchain;
        let cache = self.own_cache();
        let mut env = Vec::new();
        for (name, value) in &language.env {
            env.push((name.into(), value.replace("{cache}", &cache.to_string_lossy()).into()));
        }
        env.push(search_path(tools));
        env.extend(language.support.environment(self.spec, dir));
        Program { env, readable: tools.iter().flat_map(Tool::readable).collect(), ..Program::default() }
    }

    /// The program that the build in `dir` holds.
    pub fn program(&self, dir: &Path) -> Program {
        let Toolchain { language, tools, debug, .. } = &self.spec.toolchain;
        let mut program = Program {
            command: self.expand(&language.run, tools.last(), dir, &[], &[]),
            key: self.key.clone(),
            language: language.name.clone(),
            debug: *debug,
            ..self.environment(dir)
        };
        program.readable.push(dir.to_owned());
        program
    }
}
