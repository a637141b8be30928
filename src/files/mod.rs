//! Reading the user's files as people save them, and writing files whole or not at all.

pub mod home;
mod working_dir;

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

pub use self::working_dir::WorkingDir;
use crate::model::{Bytes, Error, IoContext, Result, text};

/// The largest source file, manifest or paste that is read.
pub const TEXT_CAP: Bytes = Bytes::mib(16);

/// Reads all of `reader`, refusing more than `cap`. `name` is for messages.
pub fn read_capped(reader: impl Read, cap: Bytes, name: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(cap.0 + 1).read_to_end(&mut bytes).reading(name)?;
    if bytes.len() as u64 > cap.0 {
        return Err(Error::usage(format!("it is larger than the limit of {cap}"))
            .in_file(name)
            .help("check that this is the right file"));
    }
    Ok(bytes)
}

/// Reads a file of at most [`TEXT_CAP`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    read_capped(File::open(path).reading(path)?, TEXT_CAP, path)
}

/// The one way from a user's bytes to text: by the byte-order mark, which is dropped, or else as detected.
pub fn decode<'a>(bytes: &'a [u8], name: &Path) -> Result<(Cow<'a, str>, &'static Encoding)> {
    let (text, encoding, is_malformed) = detect_encoding(bytes).decode(bytes);
    if is_malformed || text.contains('\0') {
        return Err(Error::usage("it is not text, or its encoding cannot be told")
            .in_file(name)
            .help("save it as UTF-8"));
    }
    Ok((text, encoding))
}

fn detect_encoding(bytes: &[u8]) -> &'static Encoding {
    // Detection weighs every byte against every encoding, and valid UTF-8 always wins it.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A few characters fit several encodings, and the hint makes GBK win the tie.
    detector.guess(Some(b"cn"), Utf8Detection::Deny)
}

/// `text` with `\n` for every line end.
pub fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Reads a text file of at most [`TEXT_CAP`] in any encoding that [`decode`] knows, with `\n` line ends.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(unix_lines(&decode(&read_bytes(path)?, path)?.0))
}

/// A temporary file in the folder of `path`, which is made if need be. `mode` is its Unix permissions.
fn beside(path: &Path, mode: u32) -> io::Result<NamedTempFile> {
    let dir = path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(dir)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(".judge-");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    let _ = mode;
    builder.tempfile_in(dir)
}

fn staged(path: &Path, mut content: impl Read, mode: u32) -> Result<NamedTempFile> {
    let mut file = beside(path, mode).writing(path)?;
    io::copy(&mut content, file.as_file_mut()).and_then(|_| file.flush()).writing(path)?;
    Ok(file)
}

fn replace(path: &Path, file: NamedTempFile) -> Result<()> {
    file.persist(path).map(drop).map_err(|failure| failure.error).writing(path)
}

/// Replaces `path`, keeping its permissions. A crash leaves the old content or the new.
pub fn write_atomic(path: &Path, content: &[u8]) -> Result<()> {
    let old = fs::symlink_metadata(path).ok();
    if old.is_some() && fs::metadata(path).is_ok_and(|target| !target.is_file() && !target.is_dir()) {
        // A device or a pipe, such as /dev/stdout, is written to and never replaced.
        return fs::write(path, content).writing(path);
    }
    let file = staged(path, content, 0o666)?;
    if let Some(old) = old.filter(fs::Metadata::is_file) {
        file.as_file().set_permissions(old.permissions()).and_then(|()| file.as_file().sync_data()).writing(path)?;
    }
    replace(path, file)
}

/// [`write_atomic`] for a file that can be made again, so it does not wait for the disk.
pub fn write_cached(path: &Path, content: impl Read) -> Result<()> {
    replace(path, staged(path, content, 0o666)?)
}

/// Replaces `path` with a file that only the user can read.
pub fn write_private(path: &Path, content: &[u8]) -> Result<()> {
    let file = staged(path, content, 0o600)?;
    file.as_file().sync_data().writing(path)?;
    replace(path, file)
}

/// Creates `path` whole, and returns false, changing nothing, when it exists already.
pub fn write_new(path: &Path, content: impl Read) -> Result<bool> {
    match staged(path, content, 0o666)?.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(failure) => Err(failure.error).writing(path),
    }
}

/// Removes a file, and says whether there was one.
pub fn remove_if_present(path: &Path) -> io::Result<bool> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(false),
        outcome => outcome.map(|()| true),
    }
}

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
    let walker = WalkDir::new(dir).min_depth(1).max_depth(depth).follow_links(true);
    for entry in walker
        .into_iter()
        .filter_entry(|entry| Some(entry.path()) != except && !is_litter(&entry.file_name().to_string_lossy()))
    {
        let entry = match entry {
            Ok(entry) => entry,
            Err(failure) => {
                let path = failure.path().unwrap_or(dir).to_owned();
                // Emacs marks an open file with a dangling link.
                if path != dir && path.file_name().is_some_and(|name| is_litter(&name.to_string_lossy())) {
                    continue;
                }
                return Err(io::Error::from(failure)).reading(path);
            }
        };
        if entry.file_type().is_file() {
            found.push(entry.into_path());
        }
    }
    found.sort_by(|a, b| text::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(found)
}

/// `path` below `base` with `/` separators, as reports and manifests spell it.
pub fn relative_name(path: &Path, base: &Path) -> String {
    let name = path.strip_prefix(base).unwrap_or(path).to_string_lossy();
    if cfg!(windows) { name.replace('\\', "/") } else { name.into_owned() }
}

/// `path` as the user would type it from the current folder.
pub fn shown(path: &Path) -> String {
    WorkingDir::new(std::env::current_dir().unwrap_or_default()).show(path)
}
