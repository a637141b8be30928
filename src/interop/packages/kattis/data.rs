//! The tree under `data/`: cases in order, groups, and the settings that each inherits.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::metadata::{Metadata, Version};
use crate::files;
use crate::interop::packages::documents::{self, OtherKeys, Scalar, Shape, Words};
use crate::interop::packages::folder::{self, Entry};
use crate::interop::packages::package::Package;
use crate::model::{Case, Error, Result};

const IGNORED_KEYS: [&str; 7] = [
    "hint",
    "description",
    "full_feedback",
    "input_visualizer_args",
    "output_visualizer_args",
    "static_validator_args",
    "static_validation_score",
];

/// Arguments for every validator, or a map of them by validator.
type Args = Shape<BTreeMap<String, Words>>;

/// `testdata.yaml`, `test_group.yaml`, or a case's own `.yaml`.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Settings {
    args: Option<Words>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Args>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Args>,
    pub on_reject: Option<String>,
    pub grading: Option<String>,
    pub grader_flags: Option<Words>,
    pub accept_score: Option<Scalar>,
    pub reject_score: Option<Scalar>,
    pub range: Option<Words>,
    pub max_score: Option<Scalar>,
    pub score_aggregation: Option<String>,
    pub require_pass: Option<Words>,
    /// Where the draft kept the last three.
    scoring: Option<DraftScoring>,
    #[serde(flatten, skip_serializing)]
    other: OtherKeys,
}

#[derive(Clone, Default, Deserialize, Serialize)]
struct DraftScoring {
    score: Option<Scalar>,
    aggregation: Option<String>,
    #[serde(alias = "require-pass")]
    require_pass: Option<Words>,
}

impl Settings {
    /// The range and the keys of 2025-09 scoring belong to one group, and all others are inherited.
    fn below(self, parent: &Settings) -> Settings {
        let parent = parent.clone();
        let DraftScoring { score, aggregation, require_pass } = self.scoring.unwrap_or_default();
        Settings {
            args: self.args.or(parent.args),
            input_validator_args: self.input_validator_args.or(parent.input_validator_args),
            output_validator_args: self.output_validator_args.or(parent.output_validator_args),
            on_reject: self.on_reject.or(parent.on_reject),
            grading: self.grading.or(parent.grading),
            grader_flags: self.grader_flags.or(parent.grader_flags),
            accept_score: self.accept_score.or(parent.accept_score),
            reject_score: self.reject_score.or(parent.reject_score),
            range: self.range,
            max_score: self.max_score.or(score),
            score_aggregation: self.score_aggregation.or(aggregation),
            require_pass: self.require_pass.or(require_pass),
            ..Settings::default()
        }
    }
}

#[derive(Clone)]
pub struct Item {
    pub case: Case,
    pub settings: Rc<Settings>,
}

impl Item {
    pub fn solution_args(&self) -> Vec<String> {
        self.settings.args.iter().flat_map(Shape::words).collect()
    }

    /// For the input validator of this name, or for one that no map mentions.
    pub fn input_args(&self, validator: Option<&str>) -> Vec<String> {
        match &self.settings.input_validator_args {
            Some(Shape::Map(map)) => {
                let is_it = |name: &str| Some(folder::file_stem(Path::new(name)).as_str()) == validator;
                let is_named = map.get("name").is_some_and(|name| name.words().iter().any(|name| is_it(name)));
                let by_key = map.iter().find(|(name, _)| is_it(name)).map(|(_, args)| args);
                let by_name = if is_named { map.get("flags") } else { None };
                by_name.or(by_key).map(Shape::words).unwrap_or_default()
            }
            args => args.iter().flat_map(Shape::words).collect(),
        }
    }

    pub fn output_args(&self, metadata: &Metadata) -> Vec<String> {
        let own = match &self.settings.output_validator_args {
            Some(Shape::Map(map)) => map.get("flags").map(Shape::words),
            args => args.as_ref().map(Shape::words),
        };
        [metadata.validator_flags.clone(), own.unwrap_or_default()].concat()
    }
}

/// A folder under `data/`.
pub struct Folder {
    /// Such as `secret/group1`; empty for `data/` itself.
    pub name: String,
    pub settings: Rc<Settings>,
    /// Its own settings file.
    pub file: Option<PathBuf>,
    pub path: PathBuf,
    pub children: Vec<Node>,
}

pub enum Node {
    Case(Box<Item>),
    Folder(Folder),
}

impl Folder {
    /// Every case at or below it, in order.
    pub fn cases(&self) -> Vec<&Item> {
        let below = self.children.iter().flat_map(|child| match child {
            Node::Case(item) => vec![&**item],
            Node::Folder(folder) => folder.cases(),
        });
        below.collect()
    }

    pub fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.children.iter().filter_map(|child| if let Node::Folder(folder) = child { Some(folder) } else { None })
    }
}

pub struct Data {
    /// `data/` with only `sample` and `secret` in it.
    pub judged: Folder,
    pub invalid_inputs: Vec<Item>,
    /// Each with its output, and whether that is valid.
    pub known_outputs: Vec<(Item, PathBuf, bool)>,
}

/// Reads the package's `data/`.
pub fn read(package: &Package, metadata: &Metadata, warnings: &mut Vec<String>) -> Result<Data> {
    let mut reader = FolderReader { package, metadata, warnings };
    let mut judged = reader.folder(package.dir.join("data"), String::new(), &Rc::default())?;
    let (mut invalid_inputs, mut known_outputs) = (Vec::new(), Vec::new());
    for child in std::mem::take(&mut judged.children) {
        let (name, items) = match &child {
            Node::Case(item) => (format!("{}.in", item.case.name), Vec::new()),
            Node::Folder(folder) => (folder.name.clone(), folder.cases()),
        };
        match name.as_str() {
            "sample" | "secret" => judged.children.push(child),
            "invalid_input" | "invalid_inputs" => invalid_inputs.extend(items.into_iter().cloned()),
            "invalid_output" | "invalid_outputs" | "valid_output" => {
                for item in items {
                    known_outputs.push((item.clone(), sibling(&item.case, "out")?, name == "valid_output"));
                }
            }
            _ => warnings.push(format!("data/{name} is not in sample/ or secret/, and is left out")),
        }
    }
    for item in judged.cases() {
        if item.case.answer.is_none() && !metadata.is_interactive {
            sibling(&item.case, "ans")?;
        }
    }
    Ok(Data { judged, invalid_inputs, known_outputs })
}

struct FolderReader<'a> {
    package: &'a Package,
    metadata: &'a Metadata,
    warnings: &'a mut Vec<String>,
}

impl FolderReader<'_> {
    fn settings(&mut self, file: Option<&Path>, parent: &Settings) -> Result<Rc<Settings>> {
        let Some(file) = file else { return Ok(Rc::new(Settings::default().below(parent))) };
        let own: Settings = documents::parse_yaml(&self.metadata.expand(&files::read_text(file)?), file)?;
        let name = files::relative_name(file, &self.package.dir);
        self.warnings.extend(documents::unknown_keys(&own, &own.other, &IGNORED_KEYS, &name));
        Ok(Rc::new(own.below(parent)))
    }

    fn folder(&mut self, path: PathBuf, name: String, parent: &Rc<Settings>) -> Result<Folder> {
        let mut entries = folder::list(&path)?;
        let below = |base: &str| if name.is_empty() { base.to_owned() } else { format!("{name}/{base}") };
        if self.metadata.version == Version::Final {
            entries.retain(|entry| {
                let is_legal = !entry.name.starts_with('-')
                    && entry.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte));
                if !is_legal && (entry.is_dir || entry.extension() == "in") {
                    self.warnings.push(format!("data/{} is left out: the format forbids its name", below(&entry.name)));
                }
                is_legal
            });
        }
        let by_name: HashMap<&str, &Entry> = entries.iter().map(|entry| (entry.name.as_str(), entry)).collect();
        let beside =
            |base: &str, suffix: &str| by_name.get([base, suffix].concat().as_str()).map(|entry| entry.path.clone());
        let file = beside("test_group", ".yaml").or_else(|| beside("testdata", ".yaml"));
        let settings = self.settings(file.as_deref(), parent)?;

        let mut members: Vec<(&str, &Entry)> = Vec::new();
        for entry in &entries {
            if !entry.is_dir && entry.extension() == "in" {
                members.push((entry.stem(), entry));
            } else if entry.is_dir && !entry.name.ends_with(".files") {
                members.push((&entry.name, entry));
            } else if entry.name.strip_suffix(".ans").is_some_and(|base| beside(base, ".in").is_none()) {
                self.warnings.push(format!("data/{} has no input, and is left out", below(&entry.name)));
            }
        }
        members.sort_by_key(|&(base, _)| base);
        let mut children = Vec::new();
        for (base, entry) in members {
            children.push(if entry.is_dir {
                Node::Folder(self.folder(entry.path.clone(), below(base), &settings)?)
            } else {
                let own = beside(base, ".yaml").map(|file| self.settings(Some(&file), &settings)).transpose()?;
                let (input, answer, files) = (entry.path.clone(), beside(base, ".ans"), beside(base, ".files"));
                let case = Case { name: below(base), input, answer, files, ..Case::default() };
                Node::Case(Box::new(Item { case, settings: own.unwrap_or_else(|| settings.clone()) }))
            });
        }
        Ok(Folder { name, settings, file, path, children })
    }
}

/// The file beside a case's input that the format requires.
fn sibling(case: &Case, extension: &str) -> Result<PathBuf> {
    let path = case.input.with_extension(extension);
    if path.is_file() {
        return Ok(path);
    }
    Err(Error::usage(format!("this input has no .{extension} file"))
        .in_file(&case.input)
        .help(format!("add {}", folder::file_name(&path))))
}
