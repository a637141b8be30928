//! A program that is a folder with `build` and `run` scripts, as Kattis packages allow.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::compile::{self, Compiled};
use super::{Built, place, search_path};
use crate::cache::Key;
use crate::exec::{Launch, Role};
use crate::files;
use crate::judging::Request;
use crate::judging::build::Tool;
use crate::model::{Error, IoContext, Program, Result, Source};

const DEEPEST: usize = 16;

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
    let paths = files::walk(&source.path, DEEPEST)?;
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
    let source_key =
        contents.iter().fold(Key::new("folder"), |key, (name, content)| key.with(name).with(content)).finish();
    let key = Key::new("scripted build").with(&source_key).with_fields(&tools).finish();
    let mut program = Program {
        env: vec![search_path(&tools)],
        readable: tools.iter().flat_map(Tool::readable).collect(),
        key: key.clone(),
        source: source.path.clone(),
        language: "script".to_owned(),
        time_multiplier: request.config().time_multiplier,
        ..Program::default()
    };

    let built = request.once(&key, || {
        if let Some(dir) = request.cache().entry(&key) {
            return Ok(Compiled::Into(dir));
        }
        let staged = request.cache().temp_dir()?;
        let dir = staged.path();
        for (name, content) in &contents {
            place(&dir.join(name), content).and_then(|()| allow_running(&dir.join(name))).writing(dir)?;
        }
        if dir.join("build").is_file() {
            let builder = Program { command: invoke(&dir.join("build")), ..program.clone() };
            if let Some(messages) = compile::run(
                request,
                &Launch { cwd: Some(dir), ..Launch::new(&builder, Role::Compiler, compile::CAPS) },
                dir,
            )? {
                return Ok(Compiled::Refused(messages));
            }
        }
        if !dir.join("run").is_file() {
            return Err(Error::usage("this folder has no `run` script, and no `build` script that makes one")
                .in_file(&source.path)
                .help("name a source file instead"));
        }
        allow_running(&dir.join("run")).writing(dir)?;
        request.cache().store_entry(&key, staged).map(Compiled::Into)
    })?;
    Ok(match built {
        Compiled::Refused(messages) => Built::Failed(messages),
        Compiled::Into(dir) => {
            program.command = invoke(&dir.join("run"));
            program.aliases.push((dir.display().to_string(), files::shown(&source.path)));
            program.readable.push(dir);
            Built::Ready(Arc::new(program))
        }
    })
}
