//! `problem.toml`, and the problem that it makes with the files around it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::{Spanned, Value};

use super::subtasks::{self, SubtaskTable};
use super::{expect, stored};
use crate::files;
use crate::inputs::description::{Description, SIZES};
use crate::languages::function;
use crate::model::{
    Case, Check, Comparison, JudgingRules, JuryProgram, Mode, Problem, Recipe, Result, Solution, Source, Tolerance,
    Validator, text,
};
use crate::workspace::config::Config;
use crate::workspace::config::document::Document;

pub const FILE_NAME: &str = "problem.toml";
const MOST_CASES_A_RECIPE: u32 = 100_000;
const DEEPEST_CASE: usize = 16;
const MOST_PASSES: u32 = 100;
/// Files that may lie among solutions without being one.
const BYSTANDERS: [&str; 14] =
    ["h", "hpp", "hh", "inc", "md", "txt", "bak", "orig", "in", "out", "ans", "exe", "class", "o"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Manifest {
    title: Option<String>,
    url: Option<String>,
    time_limit: Option<Spanned<Value>>,
    memory_limit: Option<Spanned<Value>>,
    output_limit: Option<Spanned<Value>>,
    input_file: Option<Spanned<String>>,
    output_file: Option<Spanned<String>>,
    reference: Option<Spanned<String>>,
    validator: Option<Spanned<Value>>,
    compare: Option<Spanned<String>>,
    tolerance: Option<Spanned<Value>>,
    checker: Option<Spanned<Value>>,
    interactor: Option<Spanned<Value>>,
    passes: Option<Spanned<u32>>,
    function: Option<Spanned<String>>,
    input: Option<Spanned<String>>,
    generate: Vec<Spanned<RecipeTable>>,
    subtask: Vec<Spanned<SubtaskTable>>,
    expect: BTreeMap<Spanned<String>, Spanned<Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecipeTable {
    name: Spanned<String>,
    source: Option<Spanned<String>>,
    args: Option<Spanned<Value>>,
    size: Option<Spanned<String>>,
    count: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProgramTable {
    source: String,
    protocol: Option<String>,
}

pub fn load(id: &str, dir: PathBuf, testdata: PathBuf, config: &Config) -> Result<Problem> {
    let path = dir.join(FILE_NAME);
    let document = Document::read_if_present(&path)?.unwrap_or(Document { path, text: String::new() });
    let manifest: Manifest = document.parse()?;
    let file_name = |name: &Spanned<String>| document.check(name, plain_file_name(name.get_ref()));

    let mut problem = Problem {
        id: id.to_owned(),
        title: manifest.title.clone(),
        url: manifest.url.clone(),
        statement: Some(dir.join("statement.md")).filter(|path| path.exists()),
        rules: JudgingRules {
            limits: document.limits(
                config.limits,
                &manifest.time_limit,
                &manifest.memory_limit,
                &manifest.output_limit,
            )?,
            input_file: manifest.input_file.as_ref().map(file_name).transpose()?,
            output_file: manifest.output_file.as_ref().map(file_name).transpose()?,
            function: manifest
                .function
                .as_ref()
                .map(|text| document.embedded(text, function::parse_signature))
                .transpose()?,
            check: check(&manifest, &document)?,
            interactor: manifest.interactor.as_ref().map(|value| jury_program(value, &document)).transpose()?,
            ..JudgingRules::default()
        },
        validators: manifest.validator.iter().map(|value| validator(value, &document)).collect::<Result<_>>()?,
        generated_dir: Some(testdata.join("generated")),
        dir,
        ..Problem::default()
    };
    if let Some(passes) = &manifest.passes {
        problem.rules.passes = Some(document.check(passes, pass_count(*passes.get_ref(), &problem))?);
    }
    if let Some(text) = &manifest.input {
        document.embedded(text, |text| Description::parse(text, problem.rules.function.as_ref()))?;
        problem.description = Some(text.get_ref().clone());
    }
    add_solutions(&mut problem, &manifest, &document, config)?;
    add_stored_cases(&mut problem, &testdata)?;
    for recipe in &manifest.generate {
        add_recipe(&mut problem, recipe, &document, &testdata.join("generated"))?;
    }
    problem.scoring = subtasks::scoring(&manifest.subtask, &mut problem, &document)?;
    for (name, value) in &manifest.expect {
        let index = solution_index(&problem, name, &document)?;
        problem.solutions[index].expect = expect::read(value, &problem, &document)?;
    }
    if let Some(index) = reference(&problem, &manifest, &document)? {
        problem.solutions[index].is_reference = true;
    }
    problem.testdata = Some(testdata);
    Ok(problem)
}

/// `name`, if it can only ever name a file directly inside a folder.
pub fn plain_file_name(name: &str) -> Result<String, String> {
    let is_odd = |c: char| c.is_control() || "/\\:*?\"<>|".contains(c);
    if name.is_empty() || name.len() > 200 || name.starts_with('.') || name.contains(is_odd) {
        return Err(format!("`{name}` is not a plain file name; use letters, digits, `-` and `_`, with no folder"));
    }
    Ok(name.to_owned())
}

fn pass_count(passes: u32, problem: &Problem) -> Result<u32, String> {
    if !(1..=MOST_PASSES).contains(&passes) {
        return Err(format!("{passes} passes is out of range; use 1 to {MOST_PASSES}"));
    }
    if problem.rules.interactor.is_none() && !matches!(problem.rules.check, Check::Programs(_)) {
        return Err("nothing writes the next pass's input; add a `checker` or an `interactor`".to_owned());
    }
    Ok(passes)
}

/// Whether a `checker` value is the name of a stock checker rather than a file.
pub fn checker_name(text: &str) -> bool {
    text.starts_with("std::") || !text.contains(['.', '/', '\\'])
}

fn check(manifest: &Manifest, document: &Document) -> Result<Check> {
    if let Some(name) = manifest.compare.as_ref().filter(|_| manifest.checker.is_none() && manifest.tolerance.is_none())
        && let Some(flags) = name.get_ref().strip_prefix("kattis")
    {
        return document.check(name, Comparison::from_kattis_flags(flags)).map(Check::Compare);
    }
    let mode =
        manifest.compare.as_ref().map(|name| document.check(name, name.get_ref().parse::<Mode>())).transpose()?;
    let tolerance =
        manifest.tolerance.as_ref().map(|value| document.scalar(value, str::parse::<Tolerance>)).transpose()?;
    match &manifest.checker {
        Some(checker) if mode.is_some() || tolerance.is_some() => Err(document
            .error(checker, "a checker decides alone, so `compare` and `tolerance` would have no effect")
            .help("keep the checker or the comparison")),
        Some(checker) => {
            match checker.get_ref().as_str().filter(|text| checker_name(text) && !document.dir().join(text).exists()) {
                Some(stock) => Ok(Check::Stock(stock.to_owned())),
                None => Ok(Check::Programs(vec![jury_program(checker, document)?])),
            }
        }
        None => match (mode, &manifest.tolerance) {
            (Some(Mode::Exact), Some(value)) => Err(document
                .error(value, "an exact comparison has no tolerance")
                .help("remove `compare` or `tolerance`")),
            (Some(mode), _) => Ok(Check::Compare(Comparison { mode, tolerance })),
            (None, _) => Ok(tolerance.map_or(Check::Usual, Check::UsualWithin)),
        },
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
    let (source, protocol) = program(value, document)?;
    // The conventions' arguments and exit codes collide, so a wrong guess could accept anything.
    let unstated = "its protocol is not stated; write `{ source = \"FILE\", protocol = \"testlib\" }`, or kattis, hustoj, cms or oj";
    let protocol = document.check(value, protocol.ok_or(unstated.to_owned()).and_then(|name| name.parse()))?;
    Ok(JuryProgram { source, protocol })
}

fn validator(value: &Spanned<Value>, document: &Document) -> Result<Validator> {
    let (source, protocol) = program(value, document)?;
    match protocol.as_deref() {
        None | Some("testlib") => Ok(Validator { source, ..Validator::default() }),
        Some("kattis") => Ok(Validator { source, valid_exit: 42, ..Validator::default() }),
        Some(other) => Err(document
            .error(value, format!("`{other}` is not a validator's protocol"))
            .help("use `testlib` (exit 0 is valid) or `kattis` (exit 42)")),
    }
}

fn add_solutions(problem: &mut Problem, manifest: &Manifest, document: &Document, config: &Config) -> Result<()> {
    let folder = problem.dir.join("solutions");
    let mut paths = if folder.exists() { files::walk(&folder, 1)? } else { Vec::new() };
    paths.retain(|path| {
        let known = config.languages.recognise(path).is_some();
        if !known
            && path.extension().is_some_and(|extension| BYSTANDERS.iter().all(|bystander| extension != *bystander))
        {
            let name = files::relative_name(path, &problem.dir);
            problem
                .warnings
                .push(format!("{name} is not judged: no language has its extension; add one to judge.toml"));
        }
        known
    });
    if let Some(name) = &manifest.reference {
        let reference = document.existing_path(name)?;
        if !paths.contains(&reference) {
            paths.push(reference);
        }
    }
    let solution = |path: PathBuf| Solution {
        name: files::relative_name(&path, &problem.dir),
        source: Source::file(path),
        ..Solution::default()
    };
    problem.solutions = paths.into_iter().map(solution).collect();
    Ok(())
}

fn solution_index(problem: &Problem, name: &Spanned<String>, document: &Document) -> Result<usize> {
    let path = problem.dir.join(name.get_ref().replace('\\', "/"));
    problem.solutions.iter().position(|solution| solution.source.path == path).ok_or_else(|| {
        let names = problem.solutions.iter().map(|solution| solution.name.as_str());
        document
            .error(name, format!("there is no solution `{}`", name.get_ref()))
            .help(text::suggest(name.get_ref(), names))
    })
}

fn reference(problem: &Problem, manifest: &Manifest, document: &Document) -> Result<Option<usize>> {
    if let Some(name) = &manifest.reference {
        let index = solution_index(problem, name, document)?;
        if !problem.solutions[index].expect.is_accepted() {
            return Err(document
                .error(name, "the reference is declared wrong under [expect]")
                .help("name a solution that is right"));
        }
        return Ok(Some(index));
    }
    let accepted: Vec<usize> =
        (0..problem.solutions.len()).filter(|&index| problem.solutions[index].expect.is_accepted()).collect();
    let is_main = |index: &usize| {
        problem.solutions[*index].source.path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main"))
    };
    Ok(if let [only] = accepted[..] { Some(only) } else { accepted.into_iter().find(is_main) })
}

/// Samples, then regressions, then any other case in the problem's test data, so that none is passed over.
fn add_stored_cases(problem: &mut Problem, testdata: &Path) -> Result<()> {
    if !testdata.exists() {
        return Ok(());
    }
    let generated = testdata.join("generated");
    let mut cases = stored::pair(testdata, files::walk_except(testdata, DEEPEST_CASE, Some(&generated))?)?;
    cases.sort_by_key(|case| {
        ["sample/", "regression/"].iter().position(|folder| case.name.starts_with(folder)).unwrap_or(2)
    });
    (problem.jury_tests.invalid_inputs, problem.cases) =
        cases.into_iter().partition(|case| case.name.starts_with("invalid/"));
    Ok(())
}

/// A case's seed. It is part of the stored format: locks depend on it.
fn seed(recipe: &str, index: u32) -> u32 {
    let [a, b, c, d, ..] = *blake3::hash(format!("{recipe}-{index}").as_bytes()).as_bytes();
    u32::from_le_bytes([a, b, c, d]) >> 1
}

fn add_recipe(problem: &mut Problem, at: &Spanned<RecipeTable>, document: &Document, dir: &Path) -> Result<()> {
    let table = at.get_ref();
    let name = document.check(&table.name, plain_file_name(table.name.get_ref()))?;
    if problem.recipes.iter().any(|recipe| recipe.name.eq_ignore_ascii_case(&name)) {
        return Err(document.error(&table.name, format!("two recipes are called `{name}`")).help("rename one"));
    }
    let args = match (&table.source, &table.args, &table.size) {
        (Some(_), _, Some(size)) => {
            return Err(document
                .error(size, "`size` is for the `input` description")
                .help("give a generator `args` instead"));
        }
        (Some(_), args, None) => args.as_ref().map_or(Ok(Vec::new()), |args| document.words(args))?,
        (None, None, size) if problem.description.is_some() => match size {
            Some(size) if !SIZES.contains(&size.get_ref().as_str()) => {
                return Err(document
                    .error(size, format!("`{}` is not a size", size.get_ref()))
                    .help(text::suggest(size.get_ref(), SIZES)));
            }
            Some(size) => vec![size.get_ref().clone()],
            None => Vec::new(),
        },
        (None, ..) => {
            return Err(document
                .error(at, format!("recipe `{name}` has no generator"))
                .help("add `source = \"gen.py\"`, or describe the input with the `input` key"));
        }
    };
    let count = match &table.count {
        Some(count) if !(1..=MOST_CASES_A_RECIPE).contains(count.get_ref()) => {
            return Err(document
                .error(count, "this count is out of range")
                .help(format!("use 1 to {MOST_CASES_A_RECIPE}")));
        }
        Some(count) => *count.get_ref(),
        None => 1,
    };
    let source = table.source.as_ref().map(|source| document.existing_path(source).map(Source::file)).transpose()?;
    let recipe = Recipe { name, source, args };
    // An interaction or a later pass has no single output to keep.
    let has_answer = problem.rules.interactor.is_none() && problem.rules.passes.is_none_or(|passes| passes == 1);
    problem.cases.extend((1..=count).map(|index| {
        let stem = format!("{}-{index}", recipe.name);
        Case {
            name: format!("generated/{stem}"),
            input: dir.join(format!("{stem}.in")),
            answer: has_answer.then(|| dir.join(format!("{stem}.ans"))),
            input_source: Some(recipe.input_source(seed(&recipe.name, index))),
            answer_is_generated: has_answer,
            ..Case::default()
        }
    }));
    problem.recipes.push(recipe);
    Ok(())
}
