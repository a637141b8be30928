//! Writing files whole or not at all.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use tempfile::NamedTempFile;

use crate::model::{IoContext, Result};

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

/// Whether `path` is a device or a pipe, or a name like `/dev/stdout` for a file that the shell has opened.
pub fn is_stream(path: &Path) -> bool {
    let names_descriptor = path.is_symlink() && (path.starts_with("/dev") || path.starts_with("/proc"));
    names_descriptor || fs::metadata(path).is_ok_and(|target| !target.is_file() && !target.is_dir())
}

/// Replaces `path`, keeping its permissions. A crash leaves the old content or the new. A stream is only added to.
pub fn write_atomic(path: &Path, content: &[u8]) -> Result<()> {
    if is_stream(path) {
        return fs::File::options().append(true).open(path).and_then(|mut it| it.write_all(content)).writing(path);
    }
    let old = fs::symlink_metadata(path).ok();
    let file = staged(path, content, 0o666)?;
    if let Some(old) = old.filter(fs::Metadata::is_file) {
        file.as_file().set_permissions(old.permissions()).and_then(|()| file.as_file().sync_data()).writing(path)?;
    }
    replace(path, file)
}

/// Replaces a user's file with `text`, saved as `original` was: in its encoding, behind its byte-order mark.
pub fn rewrite(path: &Path, original: &[u8], encoding: &'static Encoding, text: &str) -> Result<()> {
    let mut bytes = original[..Encoding::for_bom(original).map_or(0, |(_, length)| length)].to_vec();
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend_from_slice(&encoding.encode(text).0);
    }
    // A link stays a link.
    write_atomic(&fs::canonicalize(path).reading(path)?, &bytes)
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
