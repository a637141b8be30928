//! What `judge add` and `judge cases` say.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use itertools::Itertools;
use serde_json::json;

use super::page::{BOLD, DIM, PLAIN, verdict_style};
use super::print::to_stdout;
use super::{import, print_json, say, shown, table};
use crate::model::text::{clip, shell_word};
use crate::model::{Bytes, Case, IoContext, Result};
use crate::workflows::cases::{Destination, Listed, Printed};
use crate::workflows::targets::Choice;
use crate::workspace::scaffold::{Added, Written};

/// The most of one text that is printed.
const MAX_SHOWN: Bytes = Bytes::mib(1);
const PREVIEW: usize = 32;

pub fn initialised_flat(files: &Written) {
    import::written(files);
    say("\nNext: `judge listen` for problems from the browser, or `judge add a.cpp` to give a file of yours a case.");
}

pub fn added(added: &Added, has_answer: bool, destination: &Destination, choice: &Choice) {
    if added.replaced_placeholder {
        say("removed the template's sample");
    }
    say(&format!("added {} as {}", added.name, shown(&added.input)));
    if !has_answer {
        let answer = shown(&added.input.with_extension("ans"));
        say(&format!("It has no answer, so solutions get RAN on it until you write {answer}."));
    }
    let target = choice.target.as_deref().map(shell_word);
    let cases = choice.cases.iter().map(|dir| format!(" --cases {}", shell_word(&dir.to_string_lossy()))).join("");
    say(&match destination {
        Destination::Problem { id, .. } => format!("Next: `judge run {}`.", target.unwrap_or_else(|| shell_word(id))),
        Destination::Folder { .. } => format!("Next: `judge test {}{cases}`.", target.unwrap_or_default()),
    });
}

/// At most `most` bytes from the start of a file.
fn start_of(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)).reading(path)?;
    Ok(bytes)
}

pub fn list(problem: &str, cases: &[Listed<'_>], as_json: bool) {
    if as_json {
        let path = |path: &Path| path.to_string_lossy().into_owned();
        let entry = |case: &Listed<'_>| json!({ "name": case.name, "input": path(case.input), "answer": case.answer.map(path), "generated": case.generated });
        return print_json(
            &json!({ "version": 1, "problem": problem, "cases": cases.iter().map(entry).collect_vec() }),
        );
    }
    if cases.is_empty() {
        return say("No cases yet. Add one with `judge add`.");
    }
    let preview = |path: &Path| match start_of(path, 8 * PREVIEW as u64) {
        Ok(bytes) => clip(&UTF_8.decode(&bytes).0.trim_end().lines().join(" ↵ "), PREVIEW),
        Err(_) => "(not there)".to_owned(),
    };
    let row = |case: &Listed<'_>| {
        let answer = case.answer.map_or("(none)".to_owned(), preview);
        vec![case.name.to_owned(), preview(case.input), answer, shown(case.input)]
    };
    table(&["case", "input", "answer", "file"], &cases.iter().map(row).collect_vec());
}

fn section(label: &str, remark: &str, bytes: &[u8]) {
    to_stdout(|page| {
        page.put(BOLD, format!("── {label}")).pad(2).put(DIM, remark).end();
        for line in UTF_8.decode(&bytes[..bytes.len().min(MAX_SHOWN.0 as usize)]).0.lines() {
            page.put(PLAIN, line).end();
        }
        if bytes.len() as u64 > MAX_SHOWN.0 {
            page.put(DIM, format!("… (only the first {MAX_SHOWN} is shown)")).end();
        }
    });
}

/// The input and the answer.
pub fn files(case: &Case) -> Result<()> {
    for (label, path) in [("input", Some(&case.input)), ("answer", case.answer.as_ref())] {
        match path {
            Some(path) => section(label, &shown(path), &start_of(path, MAX_SHOWN.0 + 1)?),
            None => section(label, "(none)", &[]),
        }
    }
    Ok(())
}

pub fn printed(Printed { report, output, stderr }: &Printed) {
    section("output", if output.is_empty() { "(empty)" } else { "" }, output);
    if !stderr.is_empty() {
        section("stderr", "", stderr.as_bytes());
    }
    if report.verdict.is_failure() {
        to_stdout(|page| {
            page.put(verdict_style(report.verdict), report.verdict.code()).pad(2).paragraph(4, PLAIN, &report.message)
        });
    }
}

pub fn removed(case: &Case, kept: &[PathBuf]) {
    say(&format!("removed {}; it is kept as {}", case.name, kept.iter().map(|path| shown(path)).join(" and ")));
}

pub fn accepted(case: &Case, old: Option<&Path>) {
    let kept = old.map_or(String::new(), |old| format!("; the old one is kept as {}", shown(old)));
    say(&format!("the output is now the answer of {}{kept}", case.name));
}
