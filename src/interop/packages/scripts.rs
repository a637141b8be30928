//! Wrapping a jury program in `build` and `run` scripts, so that it answers to another convention.

use std::path::Path;

use super::scratch::Tree;
use super::{folder, programs};
use crate::model::{Error, Result, text};

/// `word` as one argument in a script, whatever system writes it.
pub fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// `files`, which start at `main`, as a folder that builds itself. Its `run` script is `body`, in which the shell
/// function `program` starts the program. An empty `main` means that `files` has scripts of its own. `edition` is Rust's.
pub fn wrap(files: Tree, main: &str, edition: Option<&str>, body: &str) -> Result<Tree> {
    let language = programs::language_code(Path::new(main));
    let same_language = files.keys().filter(|name| programs::language_code(Path::new(name)) == language);
    // A file that another includes must not be compiled a second time.
    let is_included = |name: &&String| {
        let ending = format!("{}\"", folder::file_name(Path::new(name)));
        *name != main && files.values().any(|content| memchr::memmem::find(content, ending.as_bytes()).is_some())
    };
    let sources: Vec<String> =
        same_language.filter(|name| !is_included(name)).map(|name| quoted(&format!("./{name}"))).collect();
    let (sources, entry) = (sources.join(" "), quoted(main));
    let edition = quoted(edition.unwrap_or("2021"));
    let binary = || "\"$here/program\"".to_owned();
    let (build, start) = match language {
        _ if main.is_empty() => (
            "[ ! -f build ] || { chmod +x build && ./build; }\nchmod +x run".to_owned(),
            "\"$here/source/run\"".to_owned(),
        ),
        Some("c") => (format!("cc -O2 -I. -o ../program {sources} -lm"), binary()),
        Some("cpp") => (format!("c++ -O2 -std=gnu++20 -I. -o ../program {sources}"), binary()),
        Some("rust") => {
            (format!("rustc -O --edition={edition} --crate-name=program -o ../program ./{entry}"), binary())
        }
        Some("go") => (format!("GO111MODULE=off go build -o ../program {sources}"), binary()),
        Some("java") => (
            format!("javac -encoding UTF-8 -d ../classes {sources}"),
            format!("java -Xss64m -cp \"$here/classes\" {}", quoted(&folder::file_stem(Path::new(main)))),
        ),
        Some("kotlin") => (
            format!("kotlinc {sources} -include-runtime -d ../program.jar"),
            "java -Xss64m -jar \"$here/program.jar\"".to_owned(),
        ),
        Some("python3") => (String::new(), format!("python3 -B \"$here/source/\"{entry}")),
        Some("javascript") => (String::new(), format!("node \"$here/source/\"{entry}")),
        _ => {
            return Err(Error::usage(format!("no build script can be written for `{}`", text::clip(main, 80)))
                .help("write it in C, C++, Rust, Python, Go, Java, Kotlin or JavaScript"));
        }
    };
    let mut tree: Tree = files.into_iter().map(|(name, content)| (format!("source/{name}"), content)).collect();
    tree.insert("build".to_owned(), format!("#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")/source\"\n{build}\n").into());
    let run = format!("#!/bin/sh\nhere=$(cd \"$(dirname \"$0\")\" && pwd)\nprogram() {{ {start} \"$@\"; }}\n\n{body}");
    tree.insert("run".to_owned(), run.into());
    Ok(tree)
}
