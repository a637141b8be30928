//! Why a program crashed, from its stderr.
//!
//! Every language's signs are tried, since a script or a row from `judge.toml` may start any runtime.

use super::{BUILT_IN, python};

pub fn ran_out_of_memory(stderr: &str) -> bool {
    BUILT_IN.iter().flat_map(|support| support.facts().out_of_memory_signs).any(|sign| stderr.contains(sign))
}

pub fn overflowed_stack(stderr: &str) -> bool {
    BUILT_IN.iter().flat_map(|support| support.facts().stack_overflow_signs).any(|sign| stderr.contains(sign))
}

/// The first panic, assertion or sanitizer report, or else the last exception.
pub fn cause(stderr: &str) -> Option<String> {
    let lines: Vec<&str> = stderr.lines().map(str::trim).collect();
    for (index, line) in lines.iter().enumerate() {
        let next = lines.get(index + 1).copied().unwrap_or("");
        if let Some(cause) = BUILT_IN.iter().find_map(|support| (support.facts().crash_cause)(line, next)) {
            return Some(cause);
        }
    }
    let index = lines.iter().rposition(|line| is_exception(line))?;
    Some(match python::innermost_frame(&lines[..index]) {
        Some(place) => format!("{} ({place})", lines[index]),
        None => lines[index].to_owned(),
    })
}

/// `line` itself, if it holds one of `signs`. The text of an exception may hold anything, so it does not count.
pub(super) fn marked_line(line: &str, signs: &[&str]) -> Option<String> {
    (signs.iter().any(|sign| line.contains(sign)) && !is_exception(line)).then(|| line.to_owned())
}

fn is_exception(line: &str) -> bool {
    let name = line.split([':', ' ']).next().unwrap_or("");
    name.ends_with("Error") || name.ends_with("Exception")
}
