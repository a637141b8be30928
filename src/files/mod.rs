//! The user's files: reading, writing, listing and naming them.

pub mod home;
mod read;
mod working_dir;
mod write;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use encoding_rs::GBK;
use itertools::Itertools;
use walkdir::WalkDir;

pub use self::read::{decode, decode_page, read_bytes, read_capped, read_text, unix_lines};
pub use self::working_dir::WorkingDir;
pub use self::write::{is_stream, remove_if_present, rewrite, write_atomic, write_cached, write_new, write_private};
use crate::model::{IoContext, Result, text};

/// The size of a file that a program wrote. A link could lead to an answer or a login, so it does not count.
pub fn plain_file_size(path: &Path) -> Option<u64> {
    fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file).map(|file| file.len())
}

/// Whether a name is hidden, or is litter from an editor or an archiver.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || name == "__MACOSX"
        || name == "__pycache__"
}

/// Every file at most `depth` folders below `dir` (1 is its own files), in natural order, without litter.
/// Links are followed. An entry that cannot be read is an error, since a skipped case would be a false pass.
pub fn walk(dir: &Path, depth: usize) -> Result<Vec<PathBuf>> {
    walk_except(dir, depth, None)
}

/// [`walk`] that does not enter the folder `except`.
pub fn walk_except(dir: &Path, depth: usize, except: Option<&Path>) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let is_wanted =
        |path: &Path| Some(path) != except && !is_litter(&path.file_name().unwrap_or_default().to_string_lossy());
    let walker = WalkDir::new(dir).min_depth(1).max_depth(depth).follow_links(true);
    for entry in walker.into_iter().filter_entry(|entry| is_wanted(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => found.push(entry.into_path()),
            Ok(_) => {}
            // Emacs marks an open file with a dangling link.
            Err(failure) if failure.path().is_some_and(|path| path != dir && !is_wanted(path)) => {}
            Err(failure) => {
                let path = failure.path().unwrap_or(dir).to_owned();
                return Err(io::Error::from(failure)).reading(path);
            }
        }
    }
    found.sort_by(|a, b| text::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(found)
}

/// `path` below `base` with `/` separators, as reports and manifests spell it.
pub fn relative_name(path: &Path, base: &Path) -> String {
    let below = path.strip_prefix(base).unwrap_or(path);
    match below.to_str() {
        Some(name) if cfg!(windows) => name.replace('\\', "/"),
        Some(name) => name.to_owned(),
        None => below.iter().map(name_text).join("/"),
    }
}

/// A file's name as text. A zip from Chinese Windows unpacks to names in GBK. Other bytes are escaped rather than
/// replaced, so that different names stay different.
pub fn name_text(name: &OsStr) -> String {
    let bytes = name.as_encoded_bytes();
    let text = name.to_str().map(Into::into).or_else(|| GBK.decode_without_bom_handling_and_without_replacement(bytes));
    text.map_or_else(|| bytes.escape_ascii().to_string(), String::from)
}
