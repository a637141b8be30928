//! A case as the user typed or pasted it, turned into what is stored.

use std::path::Path;

use crate::files;
use crate::interop::paste::{self, PASTE_CAP};
use crate::model::{Error, Result, Sample, Signature};

/// The line between a pasted input and its answer.
pub const DIVIDER: &str = "---";

/// A case file as it is stored: text as UTF-8 with LF after every line, and anything else as it is.
/// `on_converted` is told the name of any other encoding that the text had.
pub fn tidy_case(bytes: Vec<u8>, name: &Path, on_converted: impl FnOnce(&str)) -> Vec<u8> {
    let Some((text, encoding)) = files::decode(&bytes, name).ok().filter(|(_, found)| !found.is_single_byte()) else {
        return bytes;
    };
    if encoding != encoding_rs::UTF_8 {
        on_converted(encoding.name());
    }
    files::unix_lines(&text).lines().flat_map(|line| [line, "\n"]).collect::<String>().into()
}

/// An input, and its answer if it has one.
pub type CaseText = (Vec<u8>, Option<Vec<u8>>);

pub fn split_paste(paste: Vec<u8>) -> Result<CaseText> {
    if paste.trim_ascii().is_empty() {
        return Err(Error::usage("stdin was empty, so no case was added").help("paste the input, or pass --input FILE"));
    }
    let lines: Vec<&[u8]> = paste.split_inclusive(|&byte| byte == b'\n').collect();
    let mut dividers = (0..lines.len()).filter(|&index| lines[index].trim_ascii() == DIVIDER.as_bytes());
    let Some(at) = dividers.next() else { return Ok((paste, None)) };
    if let Some(line) = dividers.next().map(|index| index + 1) {
        let message = format!("line {line} is a second `{DIVIDER}`, so it is not clear where the answer starts");
        return Err(Error::usage(message).help("pass --input FILE and --answer FILE"));
    }
    Ok((lines[..at].concat(), Some(lines[at + 1..].concat())))
}

/// For a function, the case with one value per line, however the site showed it. Any other case stays as it is.
pub fn for_function(case: CaseText, signature: Option<&Signature>) -> Result<CaseText> {
    // Nobody pastes more than that, so it is a file that some program wrote.
    let Some(signature) = signature.filter(|_| case.0.len() as u64 <= PASTE_CAP.0) else { return Ok(case) };
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let read = paste::function_case(&Sample { input: text(&case.0), answer: case.1.as_deref().map(text) }, signature)?;
    Ok((read.input.into(), read.answer.map(Vec::from)))
}
