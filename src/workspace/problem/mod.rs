//! The workspace and its problems.

mod left_out;
mod load;
mod manifest;
mod scoring;
mod stored;

use std::fs;
use std::path::{Path, PathBuf};

use crate::files;
use crate::model::{Error, IoContext, Problem, Result, text};
use crate::workspace::config::Config;
pub use load::{checker_name, seed};
pub use manifest::{MANIFEST, Manifest, duration_text, unplaced};
pub use stored::{CaseFilter, is_input, pair, plain_file_name, sort_cases, taken_names, unused_data};

/// Names that no part of a problem id may have.
pub const RESERVED: [&str; 4] = ["all", "sample", "regression", "generated"];
const MAX_ID_DEPTH: usize = 8;

#[derive(Clone, Debug)]
pub struct Workspace {
    pub root: PathBuf,
}

/// A folder with solutions and no manifest counts too, or it would be skipped without a word.
fn is_problem(dir: &Path) -> bool {
    dir.join(MANIFEST).exists() || dir.join("solutions").is_dir()
}

impl Workspace {
    /// The nearest folder, from the absolute path `start` upward, that holds `problems/`.
    pub fn find(start: &Path) -> Option<Workspace> {
        start.ancestors().find(|dir| dir.join("problems").is_dir()).map(|root| Workspace { root: root.to_owned() })
    }

    pub fn problems_dir(&self) -> PathBuf {
        self.root.join("problems")
    }

    pub fn problem_dir(&self, id: &str) -> PathBuf {
        id.split('/').fold(self.problems_dir(), |dir, part| dir.join(part))
    }

    pub fn testdata_dir(&self, id: &str) -> PathBuf {
        id.split('/').fold(self.root.join("testdata"), |dir, part| dir.join(part))
    }

    pub fn has(&self, id: &str) -> bool {
        id.split('/').all(|part| !part.is_empty() && !part.starts_with('.')) && is_problem(&self.problem_dir(id))
    }

    /// Every problem's id, in natural order.
    pub fn ids(&self) -> Result<Vec<String>> {
        Ok(self.survey()?.0)
    }

    /// The ids of the problems, and the names of the other folders below `problems/`.
    pub fn survey(&self) -> Result<(Vec<String>, Vec<String>)> {
        let base = self.problems_dir();
        let (mut ids, mut others, mut pending) = (Vec::new(), Vec::new(), vec![(base.clone(), 1)]);
        while let Some((dir, depth)) = pending.pop() {
            for entry in fs::read_dir(&dir).reading(&dir)? {
                let path = entry.reading(&dir)?.path();
                if path.file_name().is_none_or(|name| files::is_litter(&name.to_string_lossy())) {
                    continue;
                }
                if is_problem(&path) {
                    ids.push(files::relative_name(&path, &base));
                } else if depth < MAX_ID_DEPTH && path.is_dir() {
                    others.push(files::relative_name(&path, &base));
                    pending.push((path, depth + 1));
                }
            }
        }
        ids.sort_by(|a, b| text::natural_order(a, b));
        others.sort_by(|a, b| text::natural_order(a, b));
        Ok((ids, others))
    }

    /// The problems that `name` stands for: `all`, an id, or a folder of problems such as a contest.
    pub fn matching(&self, name: &str) -> Result<Vec<String>> {
        let name = name.trim_end_matches('/');
        if name != "all" && self.has(name) {
            return Ok(vec![name.to_owned()]);
        }
        let mut ids = self.ids()?;
        ids.retain(|id| name == "all" || id.strip_prefix(name).is_some_and(|rest| rest.starts_with('/')));
        Ok(ids)
    }

    pub fn unknown(&self, name: &str) -> Error {
        let ids = self.ids().unwrap_or_default();
        if ids.is_empty() {
            let help = "make one with `judge new ID` or `judge import`";
            return Error::usage("the workspace has no problems").in_file(self.problems_dir()).help(help);
        }
        Error::usage(format!("there is no problem `{name}`"))
            .help(text::suggest(name, ids.iter().map(String::as_str).chain(["all"])))
    }

    /// The problem whose folder or test data holds the absolute `path`.
    pub fn id_at(&self, path: &Path) -> Option<String> {
        let below = ["problems", "testdata"].iter().find_map(|top| path.strip_prefix(self.root.join(top)).ok())?;
        below.ancestors().map(|part| files::relative_name(part, Path::new(""))).filter(|id| self.has(id)).last()
    }

    pub fn load(&self, id: &str, config: &Config) -> Result<Problem> {
        if let Some(part) = id.split('/').find(|part| RESERVED.contains(part)) {
            let message = format!("`{part}` is reserved, and cannot name a problem");
            return Err(Error::usage(message).in_file(self.problem_dir(id)).help("rename the folder"));
        }
        load::load(id, self.problem_dir(id), self.testdata_dir(id), config)
    }
}
