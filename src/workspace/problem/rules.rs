//! The keys that say how a solution is run and judged.

use serde::Deserialize;
use toml::{Spanned, Value};

use super::{Manifest, plain_file_name};
use crate::languages::function::parse_signature;
use crate::model::{Check, Comparison, JudgingRules, JuryProgram, Limits, Mode, Result, Source, Tolerance, Validator};
use crate::workspace::config::Document;

const MAX_PASSES: u32 = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProgramTable {
    source: String,
    protocol: Option<String>,
}

pub fn read(manifest: &Manifest, document: &Document, defaults: Limits) -> Result<JudgingRules> {
    let file_name = |name: &Spanned<String>| document.check(name, plain_file_name(name.get_ref()));
    let rules = JudgingRules {
        limits: document.limits(defaults, &manifest.time_limit, &manifest.memory_limit, &manifest.output_limit)?,
        input_file: manifest.input_file.as_ref().map(file_name).transpose()?,
        output_file: manifest.output_file.as_ref().map(file_name).transpose()?,
        function: manifest.function.as_ref().map(|text| document.embedded(text, parse_signature)).transpose()?,
        check: check(manifest, document)?,
        interactor: manifest.interactor.as_ref().map(|value| jury_program(value, document)).transpose()?,
        passes: manifest.passes.as_ref().map(|passes| *passes.get_ref()),
        verbatim: false,
    };
    let Some(passes) = &manifest.passes else { return Ok(rules) };
    if !(1..=MAX_PASSES).contains(passes.get_ref()) {
        let message = format!("{passes} passes is out of range");
        return Err(document.error(passes, message).help(format!("use 1 to {MAX_PASSES}")));
    }
    if rules.interactor.is_none() && !matches!(rules.check, Check::Programs(_)) {
        let message = "nothing writes the next pass's input";
        return Err(document.error(passes, message).help("add a `checker` or an `interactor`"));
    }
    Ok(rules)
}

/// Whether a `checker` value is the name of a stock checker rather than a file.
pub fn checker_name(text: &str) -> bool {
    text.starts_with("std::") || !text.contains(['.', '/', '\\'])
}

fn check(Manifest { compare, tolerance: bound, checker, .. }: &Manifest, document: &Document) -> Result<Check> {
    if let (Some(name), None, None) = (compare, bound, checker)
        && let Some(flags) = name.get_ref().strip_prefix("kattis")
    {
        return document.check(name, Comparison::from_kattis_flags(flags)).map(Check::Compare);
    }
    let mode = compare.as_ref().map(|name| document.check(name, name.get_ref().parse::<Mode>())).transpose()?;
    let tolerance = bound.as_ref().map(|value| document.scalar(value, str::parse::<Tolerance>)).transpose()?;
    match (checker, mode, bound) {
        (Some(checker), None, None) => match checker.get_ref().as_str() {
            Some(name) if checker_name(name) && !document.dir().join(name).exists() => Ok(Check::Stock(name.into())),
            _ => Ok(Check::Programs(vec![jury_program(checker, document)?])),
        },
        (Some(checker), ..) => Err(document
            .error(checker, "a checker decides alone, so `compare` and `tolerance` would have no effect")
            .help("keep the checker or the comparison")),
        (None, Some(Mode::Exact), Some(bound)) => {
            Err(document.error(bound, "an exact comparison has no tolerance").help("remove `compare` or `tolerance`"))
        }
        (None, Some(mode), _) => Ok(Check::Compare(Comparison { mode, tolerance })),
        (None, None, _) => Ok(tolerance.map_or(Check::Usual, Check::UsualWithin)),
    }
}

/// A program given as a file name, or as a table with its protocol.
fn program(value: &Spanned<Value>, document: &Document) -> Result<(Source, Option<String>)> {
    let table = match value.get_ref() {
        Value::String(source) => ProgramTable { source: source.clone(), protocol: None },
        _ => document.convert(value)?,
    };
    Ok((Source::file(document.existing_path(&Spanned::new(value.span(), table.source))?), table.protocol))
}

fn jury_program(value: &Spanned<Value>, document: &Document) -> Result<JuryProgram> {
    // The conventions' arguments and exit codes collide, so a wrong guess could accept anything.
    let (source, Some(protocol)) = program(value, document)? else {
        let help = "write `{ source = \"FILE\", protocol = \"testlib\" }`, or kattis, hustoj, cms or oj";
        return Err(document.error(value, "its protocol is not stated").help(help));
    };
    Ok(JuryProgram { source, protocol: document.check(value, protocol.parse())? })
}

pub fn validator(value: &Spanned<Value>, document: &Document) -> Result<Validator> {
    let (source, protocol) = program(value, document)?;
    let help = "use `testlib` (exit 0 is valid) or `kattis` (exit 42)";
    match protocol.as_deref() {
        None | Some("testlib") => Ok(Validator { source, ..Validator::default() }),
        Some("kattis") => Ok(Validator { source, valid_exit: 42, ..Validator::default() }),
        Some(other) => Err(document.error(value, format!("`{other}` is not a validator's protocol")).help(help)),
    }
}
