//! Repairing pasted code in place, with a backup.

use std::fs;
use std::path::{Path, PathBuf};

use crate::files;
use crate::model::{Error, IoContext, Result};
use crate::workspace::Context;

pub struct Fixed {
    pub summary: String,
    pub backup: PathBuf,
}

/// Repairs the absolute `file`, unless there is nothing to repair.
pub fn fix(context: &Context, file: &Path) -> Result<Option<Fixed>> {
    let original = files::read_bytes(file)?;
    let languages = &context.config.languages;
    let language = languages.for_file(file)?;
    let Some(syntax) = language.support.facts().syntax else {
        let known = languages.all().iter().filter(|row| row.support.facts().syntax.is_some()).map(|row| &row.name);
        let help = format!("repair it in an editor; the known languages are {}", itertools::join(known, ", "));
        let message = format!("the strings and comments of {} cannot be told from its code", language.family);
        return Err(Error::usage(message).in_file(file).help(help));
    };
    let (code, encoding) = files::decode(&original, file)?;
    let Some(repair) = syntax.repair(&code) else { return Ok(None) };
    let backup = back_up(file, &original)?;
    files::rewrite(file, &original, encoding, &repair.text)?;
    Ok(Some(Fixed { summary: repair.summary, backup }))
}

/// Saves `original` beside `file` under the first free name of `FILE.bak`, `FILE.2.bak`, ...
fn back_up(file: &Path, original: &[u8]) -> Result<PathBuf> {
    let mut backup = file.with_added_extension("bak");
    let mut number = 1;
    while !files::write_new(&backup, original)? {
        number += 1;
        backup = file.with_added_extension(format!("{number}.bak"));
    }
    fs::set_permissions(&backup, fs::metadata(file).reading(file)?.permissions()).writing(&backup)?;
    Ok(backup)
}
