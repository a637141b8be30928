//! A program in a form that needs nothing from where it lay.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{DEPTH_CAP, Tree, folder, programs};
use crate::files;
use crate::languages::dependencies::Scan;
use crate::languages::{Script, ScriptWords, bundle};
use crate::model::{Error, Result, Source, text};

pub struct Standalone {
    pub files: Tree,
    /// Empty when the files have `build` or `run` scripts.
    pub main: String,
    /// Rust's.
    pub edition: Option<String>,
}

impl Standalone {
    /// Local headers and modules go into the main file, found with the help of `library`.
    pub fn of(source: &Source, library: &bundle::Options) -> Result<Standalone> {
        let read = |path: &Path, name| files::read_bytes(path).map(|content| (name, content));
        if source.path.is_dir() {
            let paths = files::walk(&source.path, DEPTH_CAP)?;
            let files = paths.iter().map(|path| read(path, files::relative_name(path, &source.path)));
            return Ok(Standalone { files: files.collect::<Result<_>>()?, main: String::new(), edition: None });
        }
        let language = programs::language_code(&source.path);
        let support = programs::support(&source.path);
        let mut options = library.clone();
        let beside = source.companions.iter().filter_map(|path| path.parent().map(Path::to_owned));
        options.include_dirs.splice(..0, source.include_dirs.iter().cloned().chain(beside));
        let bundle::Bundle { mut code, inlined, .. } = support.bundle(&source.path, &options)?;
        let mut files = Tree::new();
        for path in &source.companions {
            let is_inlined = |other: &PathBuf| folder::real_path(other).ok() == folder::real_path(path).ok();
            let is_unit = programs::language_code(path) == language;
            match support.facts().bundler {
                _ if inlined.iter().any(is_inlined) => {}
                Some(it) if it.joins_units && is_unit => code += &format!("\n{}", support.bundle(path, &options)?.code),
                // The bundle holds every header and module that the program uses.
                Some(_) if is_unit || folder::extension(path).starts_with('h') => {}
                _ => files.extend([read(path, folder::file_name(path))?]),
            }
        }
        let main = folder::file_name(&source.path);
        files.insert(main.clone(), files::unix_lines(&code).into());
        Ok(Standalone { files, main, edition: library.edition.clone() })
    }

    /// The code, when it is all in one file.
    pub fn single_file(&self) -> Option<&[u8]> {
        if self.files.len() == 1 { self.files.get(&self.main).map(Vec::as_slice) } else { None }
    }

    /// A folder that builds it, so that it can answer to another convention: its `run` script is `body`, in which the
    /// shell function `program` starts it.
    pub fn wrapped(self, body: &str) -> Result<Tree> {
        let Script { build, start } = self.script()?;
        let mut tree: Tree =
            self.files.into_iter().map(|(name, content)| (format!("source/{name}"), content)).collect();
        tree.insert(
            "build".to_owned(),
            format!("#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")/source\"\n{build}\n").into(),
        );
        let run =
            format!("#!/bin/sh\nhere=$(cd \"$(dirname \"$0\")\" && pwd)\nprogram() {{ {start} \"$@\"; }}\n\n{body}");
        tree.insert("run".to_owned(), run.into());
        Ok(tree)
    }

    fn script(&self) -> Result<Script> {
        let Standalone { files, main, edition } = self;
        if main.is_empty() {
            let build = "[ ! -f build ] || { chmod +x build && ./build; }\nchmod +x run".to_owned();
            return Ok(Script { build, start: "\"$here/source/run\"".to_owned() });
        }
        let (support, language) = (programs::support(Path::new(main)), programs::language_code(Path::new(main)));
        // A file that another includes must not be compiled a second time.
        let mut included = HashSet::new();
        for (name, content) in files {
            let references = support.references(&Scan::of(&String::from_utf8_lossy(content), Path::new(name)));
            included.extend(references.iter().flat_map(|it| &it.candidates).map(|path| folder::file_name(path)));
        }
        let is_unit = |file| programs::language_code(file) == language && !included.contains(&folder::file_name(file));
        let sources = files.keys().filter(|name| *name == main || is_unit(Path::new(*name)));
        let words = ScriptWords {
            sources: sources.map(|name| quoted(&format!("./{name}"))).join(" "),
            main: quoted(main),
            main_stem: quoted(&folder::file_stem(Path::new(main))),
            edition: quoted(edition.as_deref().unwrap_or("2021")),
        };
        (support.facts().script)(&words).ok_or_else(|| {
            Error::usage(format!("no build script can be written for `{}`", text::clip(main, 80)))
                .help("write it in C, C++, Rust, Python, Go, Java, Kotlin or JavaScript")
        })
    }
}

/// `word` as one argument in a script, whatever system writes it.
pub fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}
