//! The files that a jury program leaves in its feedback folder.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::files;
use crate::model::{Award, IoContext, Result, text};

/// The most that is read of a message or a score.
const READ_CAP: u64 = 16 << 10;

pub fn read(folder: &Path, name: &str) -> Option<String> {
    let path = folder.join(name);
    files::plain_file_size(&path)?;
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(READ_CAP).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim().to_owned())
}

/// A new, empty file in `folder`.
pub fn empty_file(folder: &Path) -> Result<PathBuf> {
    let file = tempfile::Builder::new().prefix(".judge-").tempfile_in(folder).writing(folder)?;
    file.into_temp_path().keep().map_err(|failure| failure.error).writing(folder)
}

/// The path of `name` in `folder`, with nothing there.
pub fn vacant(folder: &Path, name: &str) -> Result<PathBuf> {
    let path = folder.join(name);
    files::remove_if_present(&path).writing(&path)?;
    Ok(path)
}

pub fn message(folder: &Path) -> Option<String> {
    let names = ["judgeerror.txt", "judgemessage.txt", "teammessage.txt"];
    let text = names.iter().filter_map(|name| read(folder, name)).filter(|text| !text.is_empty()).dedup().join("\n");
    if text.is_empty() { None } else { Some(text) }
}

pub fn award(folder: &Path) -> Result<Option<Award>, String> {
    let number = |name, kind, fits: fn(f64) -> bool| {
        let parse = |written: String| {
            let number = written.parse().ok().filter(|&number| fits(number));
            number.ok_or_else(|| format!("wrote `{}` to {name}, which is not {kind}", text::clip(&written, 40)))
        };
        read(folder, name).map(parse).transpose()
    };
    let points = number("score.txt", "a number", f64::is_finite)?;
    let share = number("score_multiplier.txt", "a number from 0 to 1", |share| (0.0..=1.0).contains(&share))?;
    match (points, share) {
        (Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".to_owned()),
        _ => Ok(points.map(Award::Points).or(share.map(Award::Fraction))),
    }
}

/// Moves `nextpass.in` aside, so that the next pass starts without one, and says where it is now.
pub fn take_next_input(folder: &Path) -> Result<Option<PathBuf>, String> {
    let written = folder.join("nextpass.in");
    match fs::symlink_metadata(&written) {
        Err(_) => Ok(None),
        Ok(metadata) if metadata.is_file() => {
            let kept = empty_file(folder).and_then(|kept| fs::rename(&written, &kept).writing(&kept).map(|()| kept));
            kept.map(Some).map_err(|error| format!("wrote a nextpass.in that cannot be moved: {error}"))
        }
        Ok(_) => Err("left a nextpass.in that is not a plain file".to_owned()),
    }
}
