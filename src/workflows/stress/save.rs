//! Saves a finding under a name made from its content, so that finding it twice saves it once.

use std::fs;
use std::path::{Path, PathBuf};

use super::programs::Failure;
use crate::files;
use crate::model::Result;

pub struct Saved {
    /// The folder's name and the case's, such as `regression/stress-1a2b3c4d`.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub original: PathBuf,
}

/// Never changes a file that exists.
pub fn save(folder: &Path, prefix: &str, failure: &Failure, original: &[u8]) -> Result<Saved> {
    let short_hash = |bytes: &[u8]| blake3::hash(bytes).to_hex()[..8].to_owned();
    let base = format!("{prefix}-{}", short_hash(&failure.input));
    let (mut stem, mut number) = (base.clone(), 1);
    let path = |stem: &str, extension: &str| folder.join(format!("{stem}.{extension}"));
    // A case that the user edited, or whose answer has changed, keeps its name.
    let is_taken = |stem: &str| {
        let differs = |extension, content: &[u8]| {
            path(stem, extension).exists() && fs::read(path(stem, extension)).ok().as_deref() != Some(content)
        };
        differs("in", &failure.input) || failure.answer.as_ref().is_some_and(|answer| differs("ans", answer))
    };
    while is_taken(&stem) {
        number += 1;
        stem = format!("{base}-{number}");
    }
    let write = |extension: &str, content: &[u8]| {
        files::write_new(&path(&stem, extension), content).map(|_| path(&stem, extension))
    };
    // The input goes first: an answer alone is an error to every command that reads the folder.
    let input = write("in", &failure.input)?;
    let name = format!("{}/{stem}", folder.file_name().unwrap_or_default().display());
    let answer = failure.answer.as_ref().map(|answer| write("ans", answer)).transpose()?;
    let extension = format!("{}.original", short_hash(original));
    let original = if original == failure.input { input.clone() } else { write(&extension, original)? };
    Ok(Saved { name, input, answer, original })
}
