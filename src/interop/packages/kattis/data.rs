//! The tree under `data/`: cases in order, groups, and the settings that each inherits.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use regex::regex;
use serde::{Deserialize, Serialize};

use super::metadata::{Metadata, Version};
use crate::files;
use crate::interop::packages::{OtherKeys, Scalar, Shape, Words, documents, folder, words};
use crate::model::{Case, Error, KnownOutput, Problem, Result, Validator};
use crate::workspace::problem::is_input;

const IGNORED_KEYS: &str = "hint description full_feedback input_visualizer_args output_visualizer_args \
    static_validator_args static_validation_score";

/// Arguments for every validator, or a map of them by validator.
type Args = Shape<BTreeMap<String, Words>>;

/// `testdata.yaml`, `test_group.yaml`, or a case's own `.yaml`.
#[derive(Clone, Default, Deserialize, Serialize)]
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
            max_score: self.max_score.or(score),
            score_aggregation: self.score_aggregation.or(aggregation),
            require_pass: self.require_pass.or(require_pass),
            scoring: None,
            ..self
        }
    }

    fn read(file: Option<&Path>, parent: &Settings, metadata: &Metadata, problem: &mut Problem) -> Result<Settings> {
        let Some(file) = file else { return Ok(Settings::default().below(parent)) };
        let own: Settings = documents::parse_yaml(&metadata.expand(&files::read_text(file)?), file)?;
        let name = files::relative_name(file, &problem.dir);
        problem.warnings.extend(documents::unknown_keys(&own, &own.other, IGNORED_KEYS, &name));
        Ok(own.below(parent))
    }

    /// For the input validator of this name, or for one that no map mentions.
    fn input_args(&self, validator: Option<&str>) -> Vec<String> {
        let Some(Shape::Map(map)) = &self.input_validator_args else { return words(&self.input_validator_args) };
        let is_it = |name: &String| Some(folder::file_stem(Path::new(name)).as_str()) == validator;
        let by_name = if words(map.get("name")).iter().any(is_it) { map.get("flags") } else { None };
        words(by_name.or(map.iter().find(|(name, _)| is_it(name)).map(|(_, args)| args)))
    }

    fn give_args(&self, case: &mut Case, metadata: &Metadata, validators: &mut [Validator]) {
        case.solution_args = words(&self.args);
        case.validator_args = [self.input_args(None), case.solution_args.clone()].concat();
        for (validator, name) in validators.iter_mut().zip(&metadata.validator_names) {
            let args = [self.input_args(Some(name)), case.solution_args.clone()].concat();
            if args != case.validator_args {
                validator.case_args.insert(case.name.clone(), args);
            }
        }
        let own = match &self.output_validator_args {
            Some(Shape::Map(map)) => words(map.get("flags")),
            args => words(args),
        };
        case.checker_args = [metadata.validator_flags.clone(), own].concat();
    }
}

pub struct Folder {
    /// Such as `secret/group1`; empty for `data/` itself.
    pub name: String,
    pub settings: Settings,
    /// Its own settings file, or else the folder itself.
    pub file: PathBuf,
    pub path: PathBuf,
    pub children: Vec<Node>,
}

pub enum Node {
    Case(Case),
    Folder(Folder),
}

impl Folder {
    /// Every case at or below it, in order.
    pub fn cases(&self) -> Vec<&Case> {
        let below = self.children.iter().flat_map(|child| match child {
            Node::Case(case) => vec![case],
            Node::Folder(folder) => folder.cases(),
        });
        below.collect()
    }

    pub fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.children.iter().filter_map(|child| if let Node::Folder(folder) = child { Some(folder) } else { None })
    }
}

/// Gives `problem` its cases and its jury's tests. Returns `data/` with only `sample` and `secret` in it.
pub fn read(metadata: &Metadata, problem: &mut Problem) -> Result<Folder> {
    let mut judged = read_folder(problem.dir.join("data"), &Settings::default(), metadata, problem)?;
    for child in std::mem::take(&mut judged.children) {
        let (name, cases) = match &child {
            Node::Case(case) => (format!("{}.in", case.name), Vec::new()),
            Node::Folder(folder) => (folder.name.clone(), folder.cases()),
        };
        match name.as_str() {
            "sample" | "secret" => judged.children.push(child),
            "invalid_input" | "invalid_inputs" => problem.jury_tests.invalid_inputs.extend(cases.into_iter().cloned()),
            "invalid_output" | "invalid_outputs" | "valid_output" => {
                for case in cases {
                    let (output, valid) = (sibling(case, "out")?, name == "valid_output");
                    problem.jury_tests.known_outputs.push(KnownOutput { case: case.clone(), output, valid });
                }
            }
            _ => problem.warnings.push(format!("data/{name} is not in sample/ or secret/, and is left out")),
        }
    }
    problem.cases = judged.cases().into_iter().cloned().collect();
    for case in problem.cases.iter().filter(|case| case.answer.is_none() && !metadata.is_interactive) {
        sibling(case, "ans")?;
    }
    Ok(judged)
}

fn read_folder(path: PathBuf, parent: &Settings, metadata: &Metadata, problem: &mut Problem) -> Result<Folder> {
    let name = files::relative_name(&path, &problem.dir.join("data"));
    let below = |base: &str| if name.is_empty() { base.to_owned() } else { format!("{name}/{base}") };
    let mut entries = folder::list(&path)?;
    let is_legal = |name: &str| metadata.version != Version::Final || regex!(r"(?-u)^[\w.][\w.-]*$").is_match(name);
    for entry in entries.extract_if(.., |entry| !is_legal(&entry.name)) {
        if entry.is_dir || entry.extension() == "in" {
            problem.warnings.push(format!("data/{} is left out: the format forbids its name", below(&entry.name)));
        }
    }
    let by_name: HashMap<&str, &PathBuf> = entries.iter().map(|entry| (entry.name.as_str(), &entry.path)).collect();
    let beside = |base: &str, suffix: &str| by_name.get([base, suffix].concat().as_str()).copied().cloned();
    let file = beside("test_group", ".yaml").or_else(|| beside("testdata", ".yaml"));
    let settings = Settings::read(file.as_deref(), parent, metadata, problem)?;

    let mut members = Vec::new();
    for entry in &entries {
        if (entry.is_dir && !entry.name.ends_with(".files")) || (!entry.is_dir && entry.extension() == "in") {
            members.push(entry);
        } else if is_input(&entry.path) {
            problem
                .warnings
                .push(format!("data/{} is left out: an input's name must end in `.in`", below(&entry.name)));
        } else if entry.name.strip_suffix(".ans").is_some_and(|base| beside(base, ".in").is_none()) {
            problem.warnings.push(format!("data/{} has no input, and is left out", below(&entry.name)));
        }
    }
    members.sort_by_key(|entry| entry.stem());
    let mut children = Vec::new();
    for entry in members {
        if entry.is_dir {
            children.push(Node::Folder(read_folder(entry.path.clone(), &settings, metadata, problem)?));
            continue;
        }
        let base = entry.stem();
        let own = Settings::read(beside(base, ".yaml").as_deref(), &settings, metadata, problem)?;
        let (input, answer, files) = (entry.path.clone(), beside(base, ".ans"), beside(base, ".files"));
        let mut case = Case { name: below(base), input, answer, files, ..Case::default() };
        own.give_args(&mut case, metadata, &mut problem.validators);
        children.push(Node::Case(case));
    }
    Ok(Folder { name, settings, file: file.unwrap_or_else(|| path.clone()), path, children })
}

/// The file beside a case's input that the format requires.
fn sibling(case: &Case, extension: &str) -> Result<PathBuf> {
    let path = case.input.with_extension(extension);
    if !path.is_file() {
        let help = format!("add {}", folder::file_name(&path));
        return Err(Error::usage(format!("this input has no .{extension} file")).in_file(&case.input).help(help));
    }
    Ok(path)
}
