//! A program that is a folder with `build` and `run` scripts, as Kattis packages allow.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use crate::judging::Request;
use crate::languages::build::{BuildHost, Compiled, place};
use crate::languages::tool::{Tool, search_path};
use crate::model::{Error, IoContext, Program, Result, Source};
use crate::{cache, files};

const MAX_DEPTH: usize = 16;

/// Windows has no shell of its own, but Git for Windows and MSYS2 each bring one.
fn windows_shell() -> Result<Tool> {
    let with_git = || which::which(which::which("git").ok()?.parent()?.with_file_name("bin").join("sh")).ok();
    let found = which::which("sh").ok().or_else(with_git).ok_or_else(|| {
        Error::usage("its `build` and `run` scripts need `sh`, which is not on the PATH")
            .help("install Git for Windows or MSYS2, or use WSL 2")
    })?;
    Ok(Tool::new(found, "", &[]))
}

/// The command for a script that may lack its first line or, having been in a zip, its permission to run.
fn invoke(script: &Path, windows_shell: Option<&Tool>) -> Vec<OsString> {
    if let Some(shell) = windows_shell {
        // Only a shell reads a script's first line there.
        let script = script.to_string_lossy().replace('\\', "/");
        return vec![shell.path.clone().into(), "-c".into(), "\"$0\" \"$@\"".into(), script.into()];
    }
    let runs_itself = fs::read(script).is_ok_and(|bytes| bytes.starts_with(b"#!") || bytes.contains(&0));
    if runs_itself { vec![script.into()] } else { vec!["/bin/sh".into(), script.into()] }
}

#[cfg(unix)]
fn allow_running(path: &Path) -> std::io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(not(unix))]
fn allow_running(_: &Path) -> std::io::Result<()> {
    Ok(())
}

pub fn build(request: &Request, source: &Source) -> Compiled<Program> {
    let (mut contents, mut tools) = (Vec::new(), Vec::new());
    for path in files::walk(&source.path, MAX_DEPTH)? {
        contents.push((files::relative_name(&path, &source.path), files::read_bytes(&path)?));
        // The scripts name their own compilers; the files' extensions tell which ones they will want.
        if let Some(language) = request.config().languages.recognise(&path).filter(|language| !language.untrusted) {
            tools.extend(request.tools_of(language).unwrap_or_default());
        }
    }
    tools.dedup_by(|a, b| a.path == b.path);
    let shell = cfg!(windows).then(windows_shell).transpose().map_err(|error| error.in_file(&source.path))?;
    let search_path = search_path(tools.iter().chain(&shell));
    let spec = ScriptSpec { contents, search_path, tools, shell, sandboxed: request.is_sandboxed() };
    let key = cache::key_of(&spec);
    let dir = request.cached(&key, &|dir| spec.build(dir, &source.path, request))?;
    let mut base = spec.program(&dir.join("run"));
    let aliases = vec![(dir.display().to_string(), request.show(&source.path))];
    base.readable.push(dir.clone());
    base.build = Some(dir);
    let time_multiplier = request.config().time_multiplier;
    Ok(Program { key, source: source.path.clone(), language: "script".to_owned(), time_multiplier, aliases, ..base })
}

/// Everything that a scripted build may depend on.
#[derive(Hash)]
struct ScriptSpec {
    contents: Vec<(String, Vec<u8>)>,
    tools: Vec<Tool>,
    /// Only on Windows.
    shell: Option<Tool>,
    search_path: (OsString, OsString),
    sandboxed: bool,
}

impl ScriptSpec {
    fn program(&self, script: &Path) -> Program {
        let readable = self.tools.iter().flat_map(Tool::readable).collect();
        Program {
            command: invoke(script, self.shell.as_ref()),
            env: vec![self.search_path.clone()],
            readable,
            ..Program::default()
        }
    }

    /// `folder` is for messages.
    fn build(&self, dir: &Path, folder: &Path, host: &dyn BuildHost) -> Compiled<()> {
        for (name, content) in &self.contents {
            place(&dir.join(name), content)?;
            allow_running(&dir.join(name)).writing(dir)?;
        }
        if dir.join("build").is_file() {
            host.run_compiler(&self.program(&dir.join("build")), &[], dir)?;
        }
        if !dir.join("run").is_file() {
            let message = "this folder has no `run` script, and no `build` script that makes one";
            return Err(Error::usage(message).in_file(folder).help("name a source file instead").into());
        }
        Ok(allow_running(&dir.join("run")).writing(dir)?)
    }
}
