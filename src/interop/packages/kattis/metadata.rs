//! `problem.yaml`, and the files beside it that state a time limit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::files;
use crate::interop::packages::documents::{self, OtherKeys, Scalar, Shape, Words, bad_value, malformed};
use crate::interop::packages::package::{Package, unsupported};
use crate::model::{Bytes, DerivedTime, Problem, Result};

/// How long a submission may run while the time limit is being derived from it.
const TIME_CEILING: Duration = Duration::from_secs(60);

/// The keys that are read are here too, as suggestions for mistyped ones.
const KEYS: [&str; 20] = [
    "problem_format_version",
    "type",
    "name",
    "validation",
    "validator_flags",
    "limits",
    "constants",
    "grading",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "keywords",
    "embargo_until",
    "languages",
    "allow_file_writing",
];
const LIMIT_KEYS: [&str; 8] = [
    "time_limit",
    "time_resolution",
    "time_multiplier",
    "time_multipliers",
    "time_safety_margin",
    "memory",
    "output",
    "validation_passes",
];
const UNAPPLIED_LIMITS: [&str; 6] =
    ["code", "compilation_time", "compilation_memory", "validation_time", "validation_memory", "validation_output"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Legacy,
    /// 2023-07-draft, whose packages have the files and keys of either neighbour.
    Draft,
    Final,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Document {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Option<Words>,
    name: Option<Shape<BTreeMap<String, String>>>,
    source_url: Option<String>,
    validation: Option<Words>,
    validator_flags: Option<Words>,
    #[serde(alias = "scoring")]
    grading: Option<Grading>,
    limits: Option<LimitKeys>,
    constants: Option<BTreeMap<String, Shape<BTreeMap<String, Scalar>>>>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Deserialize)]
struct Grading {
    objective: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LimitKeys {
    time_limit: Option<Scalar>,
    time_resolution: Option<Scalar>,
    time_multiplier: Option<f64>,
    time_safety_margin: Option<f64>,
    time_multipliers: Option<Multipliers>,
    memory: Option<Scalar>,
    output: Option<Scalar>,
    validation_passes: Option<u32>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
    time_limit_to_tle: Option<f64>,
}

pub struct Metadata {
    pub path: PathBuf,
    pub version: Version,
    pub is_scored: bool,
    /// Whether groups are scored by the legacy rules. For a draft, only its test groups tell.
    pub has_graders: bool,
    /// Whether a lower score is the better one.
    pub minimises: bool,
    pub is_interactive: bool,
    pub has_custom_validator: bool,
    pub validator_flags: Vec<String>,
    /// Each sequence such as `{{max_n}}`, and what stands for it.
    pub constants: Vec<(String, String)>,
}

impl Metadata {
    /// Also gives `problem` its title, limits and passes.
    pub fn read(package: &Package, problem: &mut Problem) -> Result<Metadata> {
        let path = package.dir.join("problem.yaml");
        let document: Document = if path.exists() { documents::read_yaml(&path)? } else { Document::default() };
        let version = match document.problem_format_version.as_deref() {
            None | Some("legacy" | "legacy-icpc") => Version::Legacy,
            Some("2023-07-draft" | "2023-07") => Version::Draft,
            Some("2025-09" | "2025-09-draft") => Version::Final,
            Some(other) => {
                return Err(unsupported(&format!("the format version `{other}`"), &path)
                    .help("the versions that it reads are legacy, legacy-icpc, 2023-07-draft and 2025-09"));
            }
        };
        problem.warnings.extend(documents::unknown_keys(&document.other, &KEYS, "problem.yaml"));
        problem.url = document.source_url;
        problem.title = match document.name {
            Some(Shape::Map(names)) => names.get("en").or(names.values().next()).cloned(),
            Some(Shape::One(name)) => Some(name),
            _ => None,
        };

        let mut traits: Vec<String> = document.kind.iter().flat_map(Shape::words).collect();
        match &document.validation {
            Some(Shape::Map(keys)) => traits.extend(keys.keys().cloned()),
            words => traits.extend(words.iter().flat_map(Shape::words)),
        }
        let has = |name: &str| traits.iter().any(|word| word == name);
        if has("submit-answer") {
            return Err(unsupported("submit-answer problems", &path));
        }
        let known = ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];
        if let Some(word) = traits.iter().find(|word| !known.contains(&word.as_str())) {
            return Err(malformed(format!("`{word}` is not a problem type or a kind of validation"), &path)
                .help(crate::model::text::suggest(word, known)));
        }
        let limits = document.limits.unwrap_or_default();
        problem.rules.passes = has("multi-pass").then(|| limits.validation_passes.unwrap_or(2));
        apply_limits(&limits, version, &path, problem)?;
        let domjudge = domjudge_settings(package, problem)?;
        if limits.time_limit.is_none() {
            apply_side_limit(package, &domjudge, problem)?;
        }

        Ok(Metadata {
            version,
            has_graders: version == Version::Legacy,
            is_scored: has("scoring"),
            minimises: document.grading.is_some_and(|grading| grading.objective.as_deref() == Some("min")),
            is_interactive: has("interactive"),
            has_custom_validator: has("custom"),
            validator_flags: document.validator_flags.iter().flat_map(Shape::words).collect(),
            constants: sequences(document.constants.unwrap_or_default()),
            path,
        })
    }

    /// `text` with the constants filled in.
    pub fn expand(&self, text: &str) -> String {
        let mut pieces = text.split("{{");
        let mut expanded = pieces.next().unwrap_or("").to_owned();
        for piece in pieces {
            // In `{{{n}}}` the first brace is the program's own.
            let name = piece.trim_start_matches('{');
            let known = self.constants.iter().find_map(|(key, value)| Some((value, name.strip_prefix(&key[2..])?)));
            match known {
                Some((value, rest)) => expanded.extend([&piece[..piece.len() - name.len()], value, rest]),
                None => expanded.extend(["{{", piece]),
            }
        }
        expanded
    }
}

fn sequences(constants: BTreeMap<String, Shape<BTreeMap<String, Scalar>>>) -> Vec<(String, String)> {
    let mut sequences = Vec::new();
    for (name, constant) in constants {
        let variants = match constant {
            Shape::Map(variants) => variants,
            Shape::One(value) => BTreeMap::from([("value".to_owned(), Scalar(value))]),
            Shape::List(_) => continue,
        };
        for (variant, Scalar(value)) in variants {
            if variant == "value" {
                sequences.push((format!("{{{{{name}}}}}"), value.clone()));
            }
            sequences.push((format!("{{{{{name}.{variant}}}}}"), value));
        }
    }
    sequences
}

fn apply_limits(limits: &LimitKeys, version: Version, path: &Path, problem: &mut Problem) -> Result<()> {
    let size = |value: &Option<Scalar>, key, usual| {
        value.as_ref().map_or(Ok(Bytes::mib(usual)), |size| size.size("MiB").map_err(bad_value(key, path)))
    };
    let seconds = |value: &Option<Scalar>, key| {
        value.as_ref().map(|time| time.duration("s").map_err(bad_value(key, path))).transpose()
    };
    problem.rules.limits.memory = size(&limits.memory, "memory", 2048)?;
    problem.rules.limits.output = Some(size(&limits.output, "output", 8)?);
    let stated = seconds(&limits.time_limit, "time_limit")?;
    problem.rules.limits.time = stated.unwrap_or(TIME_CEILING);

    let newer = limits.time_multipliers.unwrap_or_default();
    let usual = if version == Version::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
    let multiplier = newer.ac_to_time_limit.or(limits.time_multiplier).unwrap_or(usual.0);
    let safety_margin = newer.time_limit_to_tle.or(limits.time_safety_margin).unwrap_or(usual.1);
    if ![multiplier, safety_margin].iter().all(|factor| (1.0..=1000.0).contains(factor)) {
        return Err(malformed("a time multiplier or safety margin must be between 1 and 1000", path));
    }
    let resolution = seconds(&limits.time_resolution, "time_resolution")?.unwrap_or(Duration::from_secs(1));
    problem.derived_time = stated.is_none().then_some(DerivedTime { multiplier, resolution, safety_margin });

    let (unapplied, unknown): (OtherKeys, OtherKeys) = limits
        .other
        .keys()
        .map(|key| (key.clone(), IgnoredAny))
        .partition(|(key, _)| UNAPPLIED_LIMITS.contains(&key.as_str()));
    problem.warnings.extend(documents::unknown_keys(&unknown, &LIMIT_KEYS, "problem.yaml"));
    problem
        .warnings
        .extend(unapplied.keys().map(|key| format!("problem.yaml: judge's own limit applies, not `{key}`")));
    Ok(())
}

/// The `key = 'value'` lines of `domjudge-problem.ini`.
fn domjudge_settings(package: &Package, problem: &mut Problem) -> Result<BTreeMap<String, String>> {
    let Some(path) = package.find("domjudge-problem.ini")? else { return Ok(BTreeMap::new()) };
    let settings: BTreeMap<String, String> = files::read_text(&path)?
        .lines()
        .filter_map(|line| line.split_once('='))
        .map(|(key, value)| (key.trim().to_owned(), value.trim().trim_matches(['\'', '"']).to_owned()))
        .collect();
    for key in
        ["special_run", "special_compare"].into_iter().filter(|key| settings.get(*key).is_some_and(|v| !v.is_empty()))
    {
        problem
            .warnings
            .push(format!("domjudge-problem.ini: `{key}` names a program on a DOMjudge server, and is ignored"));
    }
    problem.title = problem.title.take().or(settings.get("name").cloned());
    Ok(settings)
}

fn apply_side_limit(package: &Package, domjudge: &BTreeMap<String, String>, problem: &mut Problem) -> Result<()> {
    let (text, path) = match (package.find(".timelimit")?, domjudge.get("timelimit")) {
        (Some(path), _) => (files::read_text(&path)?, path),
        (None, Some(text)) => (text.clone(), package.dir.join("domjudge-problem.ini")),
        (None, None) => return Ok(()),
    };
    problem.rules.limits.time = Scalar(text).duration("s").map_err(bad_value("the time limit", &path))?;
    problem.derived_time = None;
    Ok(())
}
