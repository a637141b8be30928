//! MinGW, Java and C programs see paths in the system's code page, where a letter that it lacks becomes `?`.

use std::ffi::{OsStr, OsString};
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;

/// The most UTF-16 units in a path.
const MAX_PATH: usize = 1 << 15;

/// If `word` is an absolute path, its parts that are not ASCII get their short names, where the disk keeps those.
pub fn in_ascii(word: &OsStr) -> OsString {
    if word.is_ascii() || !Path::new(word).is_absolute() {
        return word.to_owned();
    }
    let mut path = PathBuf::new();
    for part in Path::new(word).components() {
        path.push(part);
        if !part.as_os_str().is_ascii()
            && let Some(name) = short_name(&path)
        {
            path.set_file_name(name);
        }
    }
    if word.as_encoded_bytes().ends_with(b"\\") {
        path.push("");
    }
    path.into()
}

fn short_name(path: &Path) -> Option<OsString> {
    let long = Vec::from_iter(path.as_os_str().encode_wide().chain([0]));
    let mut short = vec![0; MAX_PATH];
    // SAFETY: `long` ends in a zero, and the true length of `short` is passed.
    let length = unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), MAX_PATH as u32) };
    Some(PathBuf::from(OsString::from_wide(short.get(..length as usize)?)).file_name()?.to_owned())
}
