//! Habits from other judges and from old Windows compilers that fail a C or C++ program.

use regex::regex;

use super::SYNTAX;
use super::preprocessor::active_code;
use crate::languages::Failure;
use crate::model::{Ending, Verdict};

const VOID_MAIN: &str = "`void main` leaves the exit code to chance, and any but 0 is RE; write `int main`";
const WINDOWS_FORMAT: &str = "`%I64d` is a format of Windows alone, and here it reads and prints 32 bits; use `%lld`";
const GUARDED: &str = "this problem uses files, but the line that opens them is left out, since `ONLINE_JUDGE` is \
    defined as on most judges; remove the `#ifndef` or `#ifdef` around it";

pub fn hints(failure: &Failure) -> Vec<String> {
    let Failure { code, flags, uses_files, verdict, execution } = *failure;
    let bare = SYNTAX.code_only(code);
    let defined = Vec::from_iter(flags.iter().filter_map(|flag| flag.strip_prefix("-D")?.split('=').next()));
    let active = active_code(&bare, &defined);
    let mut hints = Vec::new();
    let has_exited = matches!(execution.ending, Ending::Exited(_));
    if verdict == Verdict::Re && has_exited && regex!(r"\bvoid\s+main\s*\(").is_match(&active) {
        hints.push(VOID_MAIN.to_owned());
    }
    // Strings are blank in `active`, so a call is found there and its arguments are read in `code`.
    let call_at = |start: usize| code[start..].lines().next().unwrap_or_default();
    let mut formats = regex!(r"(?:scanf|printf)\s*\(").find_iter(&active).map(|call| call_at(call.start()));
    if !cfg!(windows) && formats.any(|call| call.contains("%I64")) {
        hints.push(WINDOWS_FORMAT.to_owned());
    }
    let opening = regex!(r#"\b(?:freopen|fopen|[io]?fstream\s+\w+|\w+\.open)\s*[({]\s*""#);
    let name_at = |end: usize| code[end..].split('"').next().filter(|name| !name.starts_with("/dev/"));
    match opening.find_iter(&active).find_map(|call| name_at(call.end())) {
        Some(name) if !uses_files => {
            let guard = if defined.contains(&"ONLINE_JUDGE") { "" } else { ", and add -DONLINE_JUDGE to `flags`" };
            hints.push(format!(
                "it opens the file `{name}`, but this problem uses stdin and stdout; put that line inside \
                 `#ifndef ONLINE_JUDGE`{guard}, or if the judge wants files, set `input_file` and `output_file` \
                 (`--input-file`, `--output-file`)"
            ));
        }
        None if uses_files && opening.is_match(&bare) => hints.push(GUARDED.to_owned()),
        _ => {}
    }
    hints
}
