//! One run of a compiler, and the cache in front of it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::crates::{self, Crates};
use super::tree::{self, Tree};
use super::{BuildOptions, headers, search_path};
use crate::cache::{self, Bucket, Key};
use crate::exec::{Launch, Role};
use crate::files;
use crate::judging::build::Tool;
use crate::judging::{Head, Request, describe_ending};
use crate::languages::Language;
use crate::model::{Activity, Bytes, Caps, CompileReason, Ending, Error, Event, IoContext, Program, Result, Stop};

pub const CAPS: Caps = Caps {
    cpu: Duration::from_secs(180),
    wall: Duration::from_secs(600),
    memory: Bytes::mib(4096),
    output: Bytes::mib(1024),
};
/// The file in a build that holds the messages of a compile error.
const REFUSAL: &str = "compile-error.txt";
const OUTPUT: &str = if cfg!(windows) { "program.exe" } else { "program" };

#[derive(Clone)]
pub enum Compiled {
    /// The folder of the build.
    Into(PathBuf),
    Refused(String),
}

pub struct Job<'a> {
    request: &'a Request,
    language: &'a Language,
    tree: &'a Tree,
    tools: Vec<Tool>,
    flags: &'a [String],
    link_flags: &'a [String],
    edition: &'a str,
    debug: bool,
    crates: Crates,
    /// The hash of everything but the sources.
    toolchain_key: String,
    key: String,
}

impl<'a> Job<'a> {
    pub fn new(
        request: &'a Request,
        language: &'a Language,
        tree: &'a Tree,
        options: &'a BuildOptions,
    ) -> Result<Job<'a>> {
        if language.untrusted && !request.is_sandboxed() {
            return Err(Error::usage(format!(
                "the workspace defines commands for {}, and those run only in the sandbox",
                language.name
            ))
            .in_file(request.config().root.clone().unwrap_or_default().join(crate::workspace::config::FILE_NAME))
            .help(format!(
                "if you trust them, move the [languages.{}] table to the judge.toml in {}",
                language.name,
                files::home::config_dir()?.display()
            )));
        }
        let tools = request.tools_of(language)?;
        let usual = if options.debug { &language.debug_flags } else { &language.flags };
        let flags = options.flags.as_ref().unwrap_or(usual);
        // Sanitizers cannot be linked statically.
        let sanitized = options.debug || flags.iter().any(|flag| flag.starts_with("-fsanitize"));
        let link_flags = if sanitized && cfg!(target_os = "linux") { &[][..] } else { &language.link_flags };
        let edition = options.edition.as_ref().unwrap_or(&request.config().rust_edition);
        let crates = if language.family == "rust" {
            crates::provide(request, language, tree, options)?
        } else {
            Crates::default()
        };
        let toolchain_key = Key::new("toolchain")
            .with_fields((
                &language.compile,
                &language.run,
                &language.env,
                &tools,
                flags,
                link_flags,
                edition,
                &crates.key,
            ))
            .finish();
        let key = Key::new("build").with(&toolchain_key).with(tree.key()).finish();
        Ok(Job {
            request,
            language,
            tree,
            tools,
            flags,
            link_flags,
            edition,
            debug: options.debug,
            crates,
            toolchain_key,
            key,
        })
    }

    pub fn compile(&self, source: &Path) -> Result<Compiled> {
        if let Some(messages) = &self.crates.refusal {
            return Ok(Compiled::Refused(messages.clone()));
        }
        self.request.once(&self.key, || {
            if let Some(dir) = self.request.cache().entry(&self.key) {
                return Ok(fs::read_to_string(dir.join(REFUSAL)).map_or(Compiled::Into(dir), Compiled::Refused));
            }
            let (shown, reason) = (self.request.show(source), self.reason(source));
            self.request.notify(Event::Working(Activity::Compiling { source: &shown, reason: &reason }));
            self.compile_afresh().map_err(|error| error.in_file(source))
        })
    }

    /// What changed since `source` was last compiled.
    fn reason(&self, source: &Path) -> CompileReason {
        let name = |path: &Path| {
            Program { aliases: self.tree.aliases(Path::new("")), ..Program::default() }
                .in_users_terms(&path.to_string_lossy())
        };
        let mut now: BTreeMap<String, String> = self
            .tree
            .files
            .iter()
            .chain(&self.tree.outside)
            .map(|(path, content)| (name(path), cache::hash(content)))
            .collect();
        now.insert(String::new(), self.toolchain_key.clone());
        let key = Key::new("last build").with_fields(std::path::absolute(source).ok()).finish();
        let before: Option<BTreeMap<String, String>> = self.request.cache().recall(Bucket::Records, &key);
        self.request.cache().remember(Bucket::Records, &key, &now);
        let Some(before) = before else { return CompileReason::FirstBuild };
        now.retain(|name, hash| before.get(name) != Some(hash));
        if now.is_empty() {
            return CompileReason::Evicted;
        }
        let toolchain = now.remove("").is_some();
        CompileReason::Changed { files: now.into_keys().collect(), toolchain }
    }

    fn compile_afresh(&self) -> Result<Compiled> {
        let cache = self.request.cache();
        let staged = cache.temp_dir()?;
        self.tree.write_to(staged.path())?;
        let faster = self.with_faster_linker();
        let mut refusal = self.run_compiler(staged.path(), faster.as_deref().unwrap_or(self.link_flags))?;
        if faster.is_some()
            && refusal
                .as_deref()
                .is_some_and(|messages| messages.contains("ld.gold") || messages.contains("cannot find 'ld'"))
        {
            refusal = self.run_compiler(staged.path(), self.link_flags)?;
        }
        let lacks_static_libraries = |messages: &str| {
            ["cannot find -l", "unable to find library", "library not found"].iter().any(|sign| messages.contains(sign))
        };
        if !self.link_flags.is_empty() && refusal.as_deref().is_some_and(lacks_static_libraries) {
            refusal = self.run_compiler(staged.path(), &[])?;
        }
        let Some(messages) = refusal else { return cache.store_entry(&self.key, staged).map(Compiled::Into) };
        // Only a complaint about a line of the source is sure to be made again.
        if messages.contains(tree::ROOT) && !messages.contains("Permission denied") {
            fs::write(staged.path().join(REFUSAL), &messages).writing(staged.path())?;
            cache.store_entry(&self.key, staged)?;
        }
        Ok(Compiled::Refused(messages))
    }

    /// The link flags with gold, where it is installed. It links statically in half the usual linker's time.
    fn with_faster_linker(&self) -> Option<Vec<String>> {
        let applies = cfg!(all(target_os = "linux", target_arch = "x86_64"))
            && matches!(self.language.family.as_str(), "c" | "cpp")
            && !self.link_flags.is_empty();
        (applies && which::which("ld.gold").is_ok()).then(|| [self.link_flags, &["-fuse-ld=gold".to_owned()]].concat())
    }

    /// Returns the compiler's messages if it refuses.
    fn run_compiler(&self, dir: &Path, link_flags: &[String]) -> Result<Option<String>> {
        if self.language.compile.is_empty() {
            return Ok(None);
        }
        let mut flags: Vec<OsString> =
            self.flags.iter().map(OsString::from).chain(self.crates.args.iter().cloned()).collect();
        let mut readable: Vec<PathBuf> = self.tree.outside.keys().chain(&self.crates.readable).cloned().collect();
        if matches!(self.language.family.as_str(), "c" | "cpp") {
            flags.extend(self.tree.include_dirs.iter().flat_map(|dir| ["-I".into(), dir.into()]));
            if let Some(headers) = headers::standard_library(
                self.request,
                &self.runnable(Vec::new(), dir),
                self.tools.first(),
                self.flags,
                self.tree,
            )? {
                flags.extend(["-I".into(), headers.clone().into()]);
                readable.push(headers);
            }
        }
        let mut writable = Vec::new();
        if self
            .language
            .env
            .iter()
            .map(|(_, value)| value)
            .chain(&self.language.compile)
            .any(|word| word.contains("{cache}"))
        {
            fs::create_dir_all(self.own_cache()).writing(self.own_cache())?;
            writable.push(self.own_cache());
        }
        let mut command = self.expand(&self.language.compile, self.tools.first(), Path::new(""), &flags, link_flags);
        command.iter_mut().take(1).for_each(|executable| *executable = dir.join(&*executable).into());
        let compiler = self.runnable(command, dir);
        let launch = Launch {
            readable: &readable,
            writable: &writable,
            cwd: Some(dir),
            ..Launch::new(&compiler, Role::Compiler, CAPS)
        };
        run(self.request, &launch, dir)
    }

    fn own_cache(&self) -> PathBuf {
        self.request.cache().path(Bucket::Folders, &self.toolchain_key)
    }

    /// A command of the language table, for a build in `dir`.
    fn expand(
        &self,
        words: &[String],
        tool: Option<&Tool>,
        dir: &Path,
        flags: &[OsString],
        link_flags: &[String],
    ) -> Vec<OsString> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let values = [
            ("{source}", text(&dir.join(&self.tree.sources[0]))),
            ("{output}", text(&dir.join(OUTPUT))),
            ("{dir}", if dir.as_os_str().is_empty() { ".".to_owned() } else { text(dir) }),
            ("{class}", self.tree.class.clone()),
            ("{edition}", self.edition.to_owned()),
            ("{cache}", text(&self.own_cache())),
        ];
        let mut command = Vec::new();
        for word in words {
            match (word.as_str(), tool) {
                (name, Some(tool)) if command.is_empty() && !name.contains('{') => {
                    command.push(tool.path.clone().into())
                }
                ("{flags}", _) => command.extend_from_slice(flags),
                ("{link}", _) => command.extend(link_flags.iter().map(OsString::from)),
                ("{sources}", _) => command.extend(self.tree.sources.iter().map(|source| dir.join(source).into())),
                _ => command
                    .push(values.iter().fold(word.clone(), |word, (name, value)| word.replace(name, value)).into()),
            }
        }
        command
    }

    /// `command` with the environment and the readable folders that the language needs.
    fn runnable(&self, command: Vec<OsString>, dir: &Path) -> Program {
        let cache = self.own_cache();
        let mut env: Vec<(OsString, OsString)> = self
            .language
            .env
            .iter()
            .map(|(name, value)| (name.into(), value.replace("{cache}", &cache.to_string_lossy()).into()))
            .collect();
        env.push(search_path(&self.tools));
        if self.debug {
            env.push(("RUST_BACKTRACE".into(), "1".into()));
        }
        if self.language.family == "python" {
            let packages = self
                .tools
                .iter()
                .flat_map(Tool::readable)
                .filter(|home| home.ends_with("site-packages") && home.iter().any(|part| part == ".local"));
            let folders = self.tree.include_dirs.iter().map(|include| dir.join(include)).chain(packages);
            env.push(("PYTHONPATH".into(), std::env::join_paths(folders).unwrap_or_default()));
        }
        Program { command, env, readable: self.tools.iter().flat_map(Tool::readable).collect(), ..Program::default() }
    }

    /// The program that the build in `dir` holds.
    pub fn program(&self, dir: &Path, source: &Path) -> Program {
        let flags: Vec<OsString> = self.flags.iter().map(OsString::from).collect();
        let mut program = Program {
            key: self.key.clone(),
            source: source.to_owned(),
            language: self.language.name.clone(),
            aliases: self.tree.aliases(dir),
            memory_allowance: self.language.memory_allowance,
            time_multiplier: self.request.config().time_multiplier * self.language.time_multiplier.unwrap_or(1.0),
            debug: self.debug,
            ..self.runnable(self.expand(&self.language.run, self.tools.last(), dir, &flags, &[]), dir)
        };
        program.readable.push(dir.to_owned());
        program
    }
}

/// Runs a compiler in `dir`, and returns its messages if it refuses. A full disk is never blamed on the source.
pub fn run(request: &Request, launch: &Launch<'_>, dir: &Path) -> Result<Option<String>> {
    let mut stdout = Head::default();
    let execution = request.execute(launch, &mut stdout)?;
    if execution.succeeded() {
        return Ok(None);
    }
    let messages = stdout.after_stderr(&execution);
    let messages = messages.replace(&format!("{}{}", dir.display(), std::path::MAIN_SEPARATOR), "");
    request.cache().check_room(&messages)?;
    match execution.ending {
        Ending::Exited(_) | Ending::Stopped(Stop::Stderr) => Ok(Some(messages)),
        Ending::Stopped(Stop::Cpu | Stop::Memory | Stop::Files) => {
            Ok(Some(format!("the compiler {}", describe_ending(&execution, &launch.caps))))
        }
        _ => Err(Error::system(format!("the compiler {}", describe_ending(&execution, &launch.caps)))
            .detail(messages)
            .help("run again; `judge doctor` shows the compilers")),
    }
}
