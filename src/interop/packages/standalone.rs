//! A program in a form that needs nothing from where it lay.

use std::path::Path;

use super::folder::{self, DEPTH_CAP};
use super::scratch::Tree;
use super::{programs, scripts};
use crate::files;
use crate::languages::bundle;
use crate::model::{Result, Source};

pub struct Standalone {
    pub files: Tree,
    /// Empty when the files have `build` or `run` scripts.
    pub main: String,
    edition: Option<String>,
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
            let is_inlined = |other: &std::path::PathBuf| folder::real_path(other).ok() == folder::real_path(path).ok();
            let is_unit = programs::language_code(path) == language;
            match support.facts().bundler {
                _ if inlined.iter().any(is_inlined) => {}
                Some(bundler) if bundler.joins_units && is_unit => {
                    code = format!("{code}\n{}", support.bundle(path, &options)?.code)
                }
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
        self.files.get(&self.main).filter(|_| self.files.len() == 1).map(Vec::as_slice)
    }

    /// A folder that builds it and runs `body`, in which `program` starts it.
    pub fn wrapped(self, body: &str) -> Result<Tree> {
        scripts::wrap(self.files, &self.main, self.edition.as_deref(), body)
    }
}

// SHIM
pub fn family(path: &Path) -> &'static str {
    programs::support(path).facts().name
}
