//! A program that is a folder with `build` and `run` scripts, as Kattis packages allow.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::Built;
use crate::judging::Request;
use crate::languages::Tool;
use crate::languages::build::{BuildHost, Compiled, place};
use crate::languages::tool::search_path;
use crate::model::{Error, IoContext, Program, Result, Source};
use crate::{cache, files};

const MAX_DEPTH: usize = 16;

/// The command for a script that may lack its first line or, having been in a zip, its permission to run.
fn invoke(script: &Path) -> Vec<OsString> {
    let runs_itself = fs::read(script).is_ok_and(|bytes| bytes.starts_with(b"#!") || bytes.contains(&0));
    if runs_itself { vec![script.into()] } else { vec!["/bin/sh".into(), script.into()] }
}

#[cfg(unix)]
fn allow_running(path: &Path) -> std::io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(not(unix))]
fn allow_running(_: &Path) -> std::io::Result<()> {
    Err(std::io::Error::other("`build` and `run` scripts need a Unix shell"))
}

pub fn build(request: &Request, source: &Source) -> Result<Built> {
    let paths = files::walk(&source.path, MAX_DEPTH)?;
    let contents = paths
        .iter()
        .map(|path| Ok((files::relative_name(path, &source.path), files::read_bytes(path)?)))
        .collect::<Result<Vec<_>>>()?;
    // The scripts name their own compilers; the files' extensions tell which ones they will want.
    let languages = paths
        .iter()
        .filter_map(|path| request.config().languages.recognise(path))
        .filter(|language| !language.untrusted);
    let mut tools: Vec<Tool> = languages.flat_map(|language| request.tools_of(language).unwrap_or_default()).collect();
    tools.dedup_by(|a, b| a.path == b.path);
    let spec = ScriptSpec { contents, tools, sandboxed: request.is_sandboxed() };
    let key = cache::key_of(&spec);
    let dir = match request.cached(&key, &|| spec.build(&key, &source.path, request))? {
        Compiled::Into(dir) => dir,
        Compiled::Refused(messages) => return Ok(Built::Failed(messages)),
    };
    let mut program = Program {
        key,
        source: source.path.clone(),
        language: "script".to_owned(),
        time_multiplier: request.config().time_multiplier,
        aliases: vec![(dir.display().to_string(), request.show(&source.path))],
        ..spec.program(&dir.join("run"))
    };
    program.readable.push(dir);
    Ok(Built::Ready(Arc::new(program)))
}

/// Everything that a scripted build may depend on.
#[derive(Hash)]
struct ScriptSpec {
    contents: Vec<(String, Vec<u8>)>,
    tools: Vec<Tool>,
    sandboxed: bool,
}

impl ScriptSpec {
    fn program(&self, script: &Path) -> Program {
        let readable = self.tools.iter().flat_map(Tool::readable).collect();
        Program { command: invoke(script), env: vec![search_path(&self.tools)], readable, ..Program::default() }
    }

    /// `folder` is for messages.
    fn build(&self, key: &str, folder: &Path, host: &dyn BuildHost) -> Result<Compiled> {
        let staged = host.cache().temp_dir()?;
        let dir = staged.path();
        for (name, content) in &self.contents {
            place(&dir.join(name), content).and_then(|()| allow_running(&dir.join(name))).writing(dir)?;
        }
        if dir.join("build").is_file()
            && let Some(messages) = host.run_compiler(&self.program(&dir.join("build")), &[], dir)?
        {
            return Ok(Compiled::Refused(messages));
        }
        if !dir.join("run").is_file() {
            return Err(Error::usage("this folder has no `run` script, and no `build` script that makes one")
                .in_file(folder)
                .help("name a source file instead"));
        }
        allow_running(&dir.join("run")).writing(dir)?;
        host.cache().store_entry(key, staged).map(Compiled::Into)
    }
}
