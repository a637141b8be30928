//! The problem that a manifest makes with the files around it.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::{Spanned, Value};

use super::manifest::RecipeTable;
use super::pairing::{Paired, pair};
use super::{MANIFEST, Manifest, Workspace, beside, left_out, plain_file_name, scoring};
use crate::files;
use crate::inputs::description::{Description, SIZES};
use crate::languages::dependencies::is_code;
use crate::languages::function::parse_signature;
use crate::model::{
    Case, Check, Comparison, Graders, JudgingRules, JuryProgram, Mode, Problem, Recipe, Result, Solution, Source,
    Tolerance, Validator, parse_duration, text,
};
use crate::workspace::config::{Config, Document};

const MAX_CASE_DEPTH: usize = 16;
const MAX_COUNT: u32 = 100_000;
const MAX_PASSES: u32 = 100;
/// Files that may lie among solutions without being one.
const IGNORED_EXTENSIONS: [&str; 14] =
    ["h", "hpp", "hh", "inc", "md", "txt", "bak", "orig", "in", "out", "ans", "exe", "class", "o"];

pub fn load(workspace: &Workspace, id: &str, config: &Config) -> Result<Problem> {
    let (dir, testdata) = (workspace.problem_dir(id), workspace.testdata_dir(id));
    let path = dir.join(MANIFEST);
    let document = &Document::read_if_present(&path)?.unwrap_or(Document { path, text: String::new() });
    let manifest: Manifest = document.parse()?;
    let generated = testdata.join("generated");
    let mut problem = Problem {
        id: id.to_owned(),
        title: manifest.title.clone(),
        url: manifest.url.clone(),
        statement: Some(dir.join("statement.md")).filter(|path| path.exists()),
        rules: read_rules(&manifest, document, config)?,
        validators: manifest.validator.iter().map(|value| validator(value, document)).collect::<Result<_>>()?,
        dir,
        ..Problem::default()
    };
    if let Some(text) = &manifest.input {
        document.embedded(text, |text| Description::parse(text, problem.rules.function.as_ref()))?;
        problem.description = Some(text.to_string());
    }
    let flat_solutions = workspace.flat_solutions(id, config);
    for path in &flat_solutions {
        let name = files::relative_name(path, &workspace.root);
        problem.solutions.push(Solution { name, source: Source::file(path), ..Solution::default() });
    }
    add_solutions(&mut problem, &manifest, document, config)?;
    if testdata.exists() {
        add_stored_cases(&mut problem, &testdata, &generated)?;
    }
    if let Some(file) = flat_solutions.first() {
        let Paired { cases, warnings } = beside::named_cases(file)?;
        problem.cases.extend(cases.into_iter().chain(beside::stress_cases(file)?));
        problem.warnings.extend(warnings);
    }
    for recipe in &manifest.generate {
        add_recipe(&mut problem, recipe, document, &generated)?;
    }
    problem.scoring = scoring::subtasks(&manifest.subtask, &mut problem, document)?;
    problem.note_worth();
    for (name, value) in &manifest.expect {
        let index = find_solution(&problem, name, document)?;
        problem.solutions[index].expect = scoring::expectation(value, &problem, document)?;
    }
    if let Some(index) = reference(&problem, &manifest, document)? {
        problem.solutions[index].is_reference = true;
    }
    problem.warnings.extend(left_out::warnings(&problem, config));
    Ok(Problem { testdata: Some(testdata), generated_dir: Some(generated), ..problem })
}

fn add_solutions(problem: &mut Problem, manifest: &Manifest, document: &Document, config: &Config) -> Result<()> {
    let folder = problem.dir.join("solutions");
    let mut paths = Vec::new();
    let is_grader = |path: &PathBuf| problem.rules.graders.paths().any(|own| own == path);
    for path in if folder.exists() { files::walk(&folder, 1)? } else { Vec::new() } {
        if is_grader(&path) {
            continue;
        }
        if config.languages.recognise(&path).is_some() {
            paths.push(path);
        } else if path.extension().is_some_and(|own| IGNORED_EXTENSIONS.iter().all(|ignored| own != *ignored)) {
            let name = files::relative_name(&path, &problem.dir);
            let warning = format!("{name} is not judged: no language has its extension; add one to judge.toml");
            problem.warnings.push(warning);
        }
    }
    for name in manifest.expect.keys() {
        let declared = document.existing_path(name).ok().filter(|path| path.starts_with(&folder) && path.is_file());
        paths.extend(declared.filter(|path| config.languages.recognise(path).is_some() && !paths.contains(path)));
    }
    let is_flat = |name: &&Spanned<String>| problem.solutions.iter().any(|own| own.name == *name.get_ref());
    let reference = manifest.reference.as_ref().filter(|name| !is_flat(name));
    let reference = reference.map(|name| document.existing_path(name)).transpose()?;
    paths.extend(reference.filter(|reference| !paths.contains(reference)));
    for path in paths {
        let name = files::relative_name(&path, &problem.dir);
        problem.solutions.push(Solution { name, source: Source::file(path), ..Solution::default() });
    }
    Ok(())
}

fn find_solution(problem: &Problem, name: &Spanned<String>, document: &Document) -> Result<usize> {
    let path = problem.dir.join(name.get_ref().replace('\\', "/"));
    problem.solutions.iter().position(|own| own.source.path == path || own.name == *name.get_ref()).ok_or_else(|| {
        let names = problem.solutions.iter().map(|solution| solution.name.as_str());
        document.error(name, format!("there is no solution `{name}`")).help(text::suggest(name.get_ref(), names))
    })
}

/// The solution that is named, or else the only right one, or else the right one called `main`.
fn reference(problem: &Problem, manifest: &Manifest, document: &Document) -> Result<Option<usize>> {
    let solutions = &problem.solutions;
    let accepted: Vec<usize> = (0..solutions.len()).filter(|&index| solutions[index].expect.is_accepted()).collect();
    let Some(name) = &manifest.reference else {
        let stem = |index: usize| solutions[index].source.path.file_stem().unwrap_or_default();
        let is_reference = |&index: &usize| accepted.len() == 1 || stem(index).eq_ignore_ascii_case("main");
        return Ok(accepted.iter().copied().find(is_reference));
    };
    let index = find_solution(problem, name, document)?;
    if !accepted.contains(&index) {
        let help = "name a solution that is right";
        return Err(document.error(name, "the reference is declared wrong under [expect]").help(help));
    }
    Ok(Some(index))
}

/// Samples, then regressions, then any other case in the problem's test data, so that none is passed over.
fn add_stored_cases(problem: &mut Problem, testdata: &Path, generated: &Path) -> Result<()> {
    let paths = files::walk_except(testdata, MAX_CASE_DEPTH, Some(generated))?;
    let Paired { mut cases, warnings } = pair(testdata, &paths)?;
    problem.warnings.extend(warnings);
    cases.sort_by_key(|case| (!case.name.starts_with("sample/"), !case.name.starts_with("regression/")));
    (problem.jury_tests.invalid_inputs, problem.cases) =
        cases.into_iter().partition(|case| case.name.starts_with("invalid/"));
    Ok(())
}

/// A case's seed. It is part of the stored format: locks depend on it.
pub fn seed(case: &str) -> u32 {
    let [a, b, c, d, ..] = *blake3::hash(case.as_bytes()).as_bytes();
    u32::from_le_bytes([a, b, c, d]) >> 1
}

/// Adds a `[[generate]]` table's recipe and its cases, whose files belong in `dir`.
fn add_recipe(problem: &mut Problem, at: &Spanned<RecipeTable>, document: &Document, dir: &Path) -> Result<()> {
    let table = at.get_ref();
    let name = document.check(&table.name, plain_file_name(table.name.get_ref()))?;
    if problem.recipes.iter().any(|recipe| recipe.name.eq_ignore_ascii_case(&name)) {
        return Err(document.error(&table.name, format!("two recipes are called `{name}`")).help("rename one"));
    }
    if table.source.is_none() && (table.args.is_some() || problem.description.is_none()) {
        let help = "add `source = \"gen.py\"`, or describe the input with the `input` key";
        return Err(document.error(at, format!("recipe `{name}` has no generator")).help(help));
    }
    let args = match (&table.size, &table.args) {
        (Some(size), _) if table.source.is_some() => {
            let help = "give a generator `args` instead";
            return Err(document.error(size, "`size` is for the `input` description").help(help));
        }
        (Some(size), _) if !SIZES.contains(&size.get_ref().as_str()) => {
            let help = text::suggest(size.get_ref(), SIZES);
            return Err(document.error(size, format!("`{size}` is not a size")).help(help));
        }
        (Some(size), _) => vec![size.to_string()],
        (None, Some(args)) => document.words(args)?,
        (None, None) => Vec::new(),
    };
    if let Some(count) = table.count.as_ref().filter(|count| !(1..=MAX_COUNT).contains(count.get_ref())) {
        return Err(document.error(count, "this count is out of range").help(format!("use 1 to {MAX_COUNT}")));
    }
    let source = table.source.as_ref().map(|source| document.existing_path(source).map(Source::file)).transpose()?;
    let recipe = Recipe { name, source, args };
    let answer_is_generated = !problem.rules.has_rounds();
    for index in 1..=table.count.as_ref().map_or(1, |count| *count.get_ref()) {
        let stem = format!("{}-{index}", recipe.name);
        let (name, input) = (format!("generated/{stem}"), dir.join(format!("{stem}.in")));
        let answer = answer_is_generated.then(|| dir.join(format!("{stem}.ans")));
        let input_source = Some(recipe.input_source(seed(&stem)));
        problem.cases.push(Case { name, input, answer, input_source, answer_is_generated, ..Case::default() });
    }
    problem.recipes.push(recipe);
    Ok(())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProgramTable {
    source: String,
    protocol: Option<String>,
}

fn read_rules(manifest: &Manifest, document: &Document, config: &Config) -> Result<JudgingRules> {
    let file_name = |name: &Spanned<String>| document.check(name, plain_file_name(name.get_ref()));
    let mut rules = JudgingRules {
        limits: document.limits(config.limits, &manifest.time_limit, &manifest.memory_limit, &manifest.output_limit)?,
        input_file: manifest.input_file.as_ref().map(file_name).transpose()?,
        output_file: manifest.output_file.as_ref().map(file_name).transpose()?,
        function: manifest.function.as_ref().map(|text| document.embedded(text, parse_signature)).transpose()?,
        graders: graders(manifest, document, config)?,
        check: check(manifest, document)?,
        checker_time: document.scalar(&manifest.checker_time_limit, parse_duration)?,
        interactor: manifest.interactor.as_ref().map(|value| jury_program(value, document)).transpose()?,
        interactive: manifest.interactive == Some(true),
        passes: manifest.passes.as_ref().map(|passes| *passes.get_ref()),
        verbatim: false,
        allows_streams: false,
    };
    if let Some(key) = manifest.ignore_case.as_ref().filter(|key| *key.get_ref()) {
        rules.check = document.locate(key, rules.check.ignoring_case(rules.function.as_ref()))?;
    }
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

/// A file goes with the language that a folder in its path is named after, and keeps its path below that folder.
/// With no such folder, its extension decides.
fn graders(manifest: &Manifest, document: &Document, config: &Config) -> Result<Graders> {
    let mut graders = Graders { is_optional: manifest.grader_optional == Some(true), ..Graders::default() };
    let is_family = |part: &str| config.languages.all().iter().any(|language| language.family == part);
    for listed in &manifest.grader {
        if manifest.function.is_some() {
            let message = "a grader takes the place of the driver that `function` asks for";
            return Err(document.error(listed, message).help("keep one of the two keys"));
        }
        let path = document.existing_path(listed)?;
        let families = config.languages.families_of(&path);
        if families.is_empty() || !path.is_file() || !(config.languages.recognise(&path).is_some() || is_code(&path)) {
            let help = "list source files and headers, one by one";
            return Err(document.error(listed, format!("`{listed}` is not a source file of any language")).help(help));
        }
        let parts: Vec<&str> = listed.get_ref().split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
        let (families, name) = match parts.iter().position(|part| is_family(part)) {
            Some(index) if !parts.contains(&"..") => (vec![parts[index]], parts[index + 1..].join("/")),
            _ => (families, files::name_text(path.file_name().unwrap_or_default())),
        };
        for family in families {
            if graders.add(family, &name, &path).is_some_and(|other| other != path) {
                let message = format!("two files of the grader for {family} are called `{name}`");
                let help = "rename one, or put each in a folder named after its language, as in `grader/cpp/`";
                return Err(document.error(listed, message).help(help));
            }
        }
    }
    Ok(graders)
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
    let tolerance = document.scalar(bound, str::parse::<Tolerance>)?;
    match (checker, mode, bound) {
        (Some(checker), None, None) => match checker.get_ref().as_str() {
            Some(name) if checker_name(name) && !document.dir().join(name).exists() => Ok(Check::Stock(name.into())),
            _ => Ok(Check::Programs(vec![jury_program(checker, document)?])),
        },
        (Some(checker), ..) => Err(document
            .error(checker, "a checker decides alone, so `compare` and `tolerance` would have no effect")
            .help("keep the checker or the comparison")),
        (None, Some(mode), Some(bound)) if mode.is_exact() => {
            Err(document.error(bound, "an exact comparison has no tolerance").help("remove `compare` or `tolerance`"))
        }
        (None, Some(mode), _) => Ok(Check::Compare(Comparison::new(mode, tolerance))),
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
        let help = "write `{ source = \"FILE\", protocol = \"testlib\" }`, or another protocol such as kattis";
        return Err(document.error(value, "its protocol is not stated").help(help));
    };
    Ok(JuryProgram { source, protocol: document.check(value, protocol.parse())? })
}

fn validator(value: &Spanned<Value>, document: &Document) -> Result<Validator> {
    let (source, protocol) = program(value, document)?;
    let help = "use `testlib` (exit 0 is valid) or `kattis` (exit 42)";
    match protocol.as_deref() {
        None | Some("testlib") => Ok(Validator { source, ..Validator::default() }),
        Some("kattis") => Ok(Validator { source, valid_exit: 42, ..Validator::default() }),
        Some(other) => Err(document.error(value, format!("`{other}` is not a validator's protocol")).help(help)),
    }
}
