//! Values kept in the cache as JSON behind a checksum, so that a damaged one reads as absent.

use std::fs;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files;
use crate::model::{Error, Result};

pub fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (checksum, json) = bytes.split_at_checked(blake3::OUT_LEN)?;
    if blake3::hash(json) == *checksum { serde_json::from_slice(json).ok() } else { None }
}

/// Returns the size written.
pub fn write(path: &Path, value: &impl Serialize) -> Result<u64> {
    let json = serde_json::to_vec(value).map_err(|cause| Error::system(cause.to_string()).in_file(path))?;
    let bytes = [blake3::hash(&json).as_bytes(), json.as_slice()].concat();
    // Renaming over a file makes ext4 write the new one to disk first. A reader that finds none only misses the cache.
    fs::remove_file(path).ok();
    files::write_cached(path, bytes.as_slice())?;
    Ok(bytes.len() as u64)
}
