//! Wrapping a jury program in `build` and `run` scripts, so that it answers to another convention.

use std::collections::HashSet;
use std::path::Path;

use super::scratch::Tree;
use super::{folder, programs};
use crate::languages::dependencies::Scan;
use crate::languages::{Script, ScriptWords};
use crate::model::{Error, Result, text};

/// `word` as one argument in a script, whatever system writes it.
pub fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// `files`, which start at `main`, as a folder that builds itself. Its `run` script is `body`, in which the shell
/// function `program` starts the program. An empty `main` means that `files` has scripts of its own. `edition` is Rust's.
pub fn wrap(files: Tree, main: &str, edition: Option<&str>, body: &str) -> Result<Tree> {
    let Script { build, start } = script(&files, main, edition)?;
    let mut tree: Tree = files.into_iter().map(|(name, content)| (format!("source/{name}"), content)).collect();
    tree.insert("build".to_owned(), format!("#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")/source\"\n{build}\n").into());
    let run = format!("#!/bin/sh\nhere=$(cd \"$(dirname \"$0\")\" && pwd)\nprogram() {{ {start} \"$@\"; }}\n\n{body}");
    tree.insert("run".to_owned(), run.into());
    Ok(tree)
}

fn script(files: &Tree, main: &str, edition: Option<&str>) -> Result<Script> {
    if main.is_empty() {
        let build = "[ ! -f build ] || { chmod +x build && ./build; }\nchmod +x run".to_owned();
        return Ok(Script { build, start: "\"$here/source/run\"".to_owned() });
    }
    let (support, language) = (programs::support(Path::new(main)), programs::language_code(Path::new(main)));
    // A file that another includes must not be compiled a second time.
    let mut included = HashSet::new();
    for (name, content) in files {
        let code = String::from_utf8_lossy(content);
        let references = support.references(&Scan::of(&code, Path::new(name)));
        included.extend(references.iter().flat_map(|it| &it.candidates).map(|path| folder::file_name(path)));
    }
    let is_compiled = |name: &&String| {
        let path = Path::new(name);
        *name == main || (programs::language_code(path) == language && !included.contains(&folder::file_name(path)))
    };
    let sources: Vec<String> = files.keys().filter(is_compiled).map(|name| quoted(&format!("./{name}"))).collect();
    let words = ScriptWords {
        sources: sources.join(" "),
        main: quoted(main),
        main_stem: quoted(&folder::file_stem(Path::new(main))),
        edition: quoted(edition.unwrap_or("2021")),
    };
    support.script(&words).ok_or_else(|| {
        Error::usage(format!("no build script can be written for `{}`", text::clip(main, 80)))
            .help("write it in C, C++, Rust, Python, Go, Java, Kotlin or JavaScript")
    })
}
