//! Adding a stored case to a problem.

use std::fs;
use std::path::PathBuf;

use super::{PLACEHOLDER_ANSWER, PLACEHOLDER_INPUT};
use crate::files;
use crate::model::{Error, IoContext, Result};
use crate::workspace::problem::{Workspace, plain_file_name};

pub struct Added {
    /// The name in reports, such as `regression/2`.
    pub name: String,
    pub input: PathBuf,
    /// The template's untouched sample made way for this case.
    pub replaced_placeholder: bool,
}

pub(super) fn placeholder_paths(workspace: &Workspace, id: &str) -> (PathBuf, PathBuf) {
    let dir = workspace.testdata_dir(id).join("sample");
    (dir.join("1.in"), dir.join("1.ans"))
}

/// The template's sample would fail every real solution, so it goes when a real case comes, unless it was edited.
fn remove_placeholder(workspace: &Workspace, id: &str) -> Result<bool> {
    let (input, answer) = placeholder_paths(workspace, id);
    let holds = |path: &PathBuf, text: &str| fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes());
    let is_only_case = files::walk(&workspace.testdata_dir(id), 2)
        .is_ok_and(|found| found.iter().all(|path| [&input, &answer].contains(&path)));
    if !(is_only_case && holds(&input, PLACEHOLDER_INPUT) && (holds(&answer, PLACEHOLDER_ANSWER) || !answer.exists())) {
        return Ok(false);
    }
    files::remove_if_present(&answer).and_then(|_| files::remove_if_present(&input)).writing(&input)
}

/// Stores a case in `folder` (`sample` or `regression`) as `name`, or under the first free number.
pub fn add_case(
    workspace: &Workspace,
    id: &str,
    folder: &str,
    name: Option<&str>,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<Added> {
    let dir = workspace.testdata_dir(id).join(folder);
    let name = name.map(plain_file_name).transpose().map_err(Error::usage)?;
    let replaced_placeholder = remove_placeholder(workspace, id)?;
    let mut number = 1;
    loop {
        let stem = name.clone().unwrap_or_else(|| number.to_string());
        let path = |extension: &str| dir.join(format!("{stem}.{extension}"));
        // The input goes first: alone it is a case that is not checked, while an answer alone is an error.
        if !path("ans").exists() && !path("out").exists() && files::write_new(&path("in"), input)? {
            if let Some(Err(error)) = answer.map(|answer| files::write_new(&path("ans"), answer)) {
                fs::remove_file(path("in")).ok();
                return Err(error);
            }
            return Ok(Added { name: format!("{folder}/{stem}"), input: path("in"), replaced_placeholder });
        }
        if name.is_some() {
            return Err(Error::usage(format!("there is a case `{stem}` already"))
                .in_file(dir)
                .help("choose another name"));
        }
        number += 1;
    }
}
