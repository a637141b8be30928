//! What a format's reader provides, and the package that it is given: where it lies, and the files that it may name.

use std::path::{Path, PathBuf};

use super::layout::{self, short_hash};
use super::{Entry, Tree, folder};
use crate::model::{Case, Error, IoContext, Problem, Result, Solution, Source, text};

/// A format of folders.
pub struct Reader {
    /// Files that the user may name in place of their folder.
    pub manifests: &'static [&'static str],
    pub detect: fn(&Package) -> Result<bool>,
    pub read: Read,
}

/// What a folder of some format holds, and the function that reads it.
#[derive(Clone, Copy)]
pub enum Read {
    Problem(fn(&Package) -> Result<Problem>),
    Project(fn(&Package) -> Result<Vec<Problem>>),
    /// Inputs and answers, and nothing that says more. This is no package.
    BareCases(fn(&Package) -> Result<Problem>),
    /// What an editor keeps beside the user's own solutions. This is no package either.
    EditorFiles(fn(&Package) -> Result<Vec<Problem>>),
}

/// A format of single files.
pub struct FileReader {
    /// The first marks a file as a package; the others are too common for that.
    pub extensions: &'static [&'static str],
    /// The subfolder of the package that such files usually lie in.
    pub folder: &'static str,
    pub read: fn(&Package, &Path) -> Result<Problem>,
}

#[derive(Clone, Default)]
pub struct Package {
    pub id: String,
    pub dir: PathBuf,
    /// What `dir` holds. A format of single files gets none.
    pub entries: Vec<Entry>,
    /// What the user named: the package or its contest. No link or path may lead out of it.
    pub boundary: PathBuf,
    /// A folder in the cache for the files that packages imply but do not hold.
    pub scratch: PathBuf,
    /// A file from elsewhere is to be judged on its cases, rather than its own solutions.
    pub cases_only: bool,
}

impl Package {
    pub fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.name == name)
    }

    pub fn generated_dir(&self) -> PathBuf {
        self.scratch.join(short_hash(&self.id)).join("generated")
    }

    /// A folder that holds exactly `tree`. It is named for its content, so it is written once and never changes
    /// under another command that is using it.
    pub fn store(&self, tree: &Tree) -> Result<PathBuf> {
        let dir = self.scratch.join(short_hash(&self.id)).join(short_hash(tree));
        layout::fill_once(&dir, |staging| {
            for (name, content) in tree {
                layout::create(&staging.join(name), &content[..], layout::is_script(name)).writing(dir.join(name))?;
            }
            Ok(())
        })?;
        Ok(dir)
    }

    /// A problem with nothing in it yet.
    pub fn problem(&self) -> Problem {
        Problem { id: self.id.clone(), dir: self.dir.clone(), ..Problem::default() }
    }

    /// Refuses links that lead outside, anywhere in the package.
    pub fn confine(&self) -> Result<()> {
        folder::confine(&self.dir, &self.boundary)
    }

    /// The file that a manifest calls `name`, if it exists.
    pub fn find(&self, name: &str) -> Result<Option<PathBuf>> {
        let Some(relative) = folder::enclosed(name) else {
            return Err(Error::usage(format!("the path `{}` leads outside the package", text::clip(name, 200)))
                .help("put the file in the package, and name it by a relative path"));
        };
        let path = self.dir.join(relative);
        if !path.is_file() {
            return Ok(None);
        }
        folder::resolve(&path, &self.boundary)?;
        Ok(Some(path))
    }

    /// The file that `manifest` calls `name`.
    pub fn file(&self, name: &str, manifest: &Path) -> Result<PathBuf> {
        let found = self.find(name).map_err(|error| error.in_file(manifest))?;
        let missing = format!("it names the file `{}`, which is not in the package", text::clip(name, 200));
        found.ok_or_else(|| Error::usage(missing).in_file(manifest).help("add the file, or correct the name"))
    }

    /// The solution in the file `name`, if it exists.
    pub fn solution(&self, name: &str) -> Result<Option<Solution>> {
        let source = self.find(name)?.map(Source::file);
        Ok(source.map(|source| Solution { name: name.to_owned(), source, ..Solution::default() }))
    }

    /// A case whose text a manifest spells out.
    pub fn inline_case(&self, name: String, input: &str, answer: Option<&str>) -> Result<Case> {
        let files = [("case.in", input), ("case.ans", answer.unwrap_or_default())];
        let dir = self.store(&Tree::from(files.map(|(name, text)| (name.into(), text.into()))))?;
        Ok(Case { name, input: dir.join("case.in"), answer: answer.and(Some(dir.join("case.ans"))), ..Case::default() })
    }

    pub fn first_of(&self, names: &[&str]) -> Result<Option<PathBuf>> {
        names.iter().find_map(|name| self.find(name).transpose()).transpose()
    }
}

/// The error for a feature without which no verdict could be trusted.
pub fn unsupported(feature: &str, file: &Path) -> Error {
    let help = "judge this problem with the tool that it was made for";
    Error::usage(format!("judge does not support {feature}")).in_file(file).help(help)
}
