//! Turning a package's problem into a problem of the workspace.

mod cases;
mod scoring;

use std::fs;
use std::path::Path;

use toml_edit::{DocumentMut, InlineTable, Item, Table, value};

use super::layout::{self, Layout, portable};
use super::standalone::Standalone;
use super::{folder, readiness};
use crate::files;
use crate::judging::Request;
use crate::languages::bundle;
use crate::model::{
    Bytes, Case, Check, Comparison, JuryProgram, Mode, Problem, Result, Source, from_millis, show_duration, text,
};
use crate::workspace::problem::Workspace;
use crate::workspace::scaffold;

/// A problem being put together.
struct Import<'a> {
    problem: &'a Problem,
    library: &'a bundle::Options,
    manifest: DocumentMut,
    layout: Layout,
    notes: Vec<String>,
}

/// Makes a package's `problem` the new problem `id` of `workspace`. Returns notes on what was odd or is lost.
pub fn import_package(request: &Request, problem: &Problem, workspace: &Workspace, id: &str) -> Result<Vec<String>> {
    scaffold::check_id(workspace, id)?;
    let (dir, testdata) = (workspace.problem_dir(id), workspace.testdata_dir(id));
    for path in [&dir, &testdata] {
        layout::refuse_existing(path).map_err(|error| error.help("choose another name with `--id`"))?;
    }
    readiness::generate(request, problem)?;
    let mut problem = problem.clone();
    let mut notes = std::mem::take(&mut problem.warnings);
    if problem.derived_time.is_some() && problem.solutions.iter().all(|solution| solution.timed.is_none()) {
        problem.rules.limits.time = request.config().limits.time;
        notes.push(format!("no solution sets the time limit, so it is {}", show_duration(problem.rules.limits.time)));
    } else if problem.derived_time.is_some() {
        problem.rules.limits.time =
            from_millis(readiness::judge(request, &problem, |solution| solution.timed.is_some())?.time_limit_ms);
        notes.push(format!(
            "the time limit is now fixed at {}, as derived on this machine",
            show_duration(problem.rules.limits.time)
        ));
    }
    notes.extend(convert(&problem, &dir, &testdata, &readiness::library(request))?);
    scaffold::sync_cargo_manifest(workspace, request.config(), &mut scaffold::Written::default())?;
    Ok(notes)
}

fn convert(problem: &Problem, dir: &Path, testdata: &Path, library: &bundle::Options) -> Result<Vec<String>> {
    let mut import =
        Import { problem, library, manifest: DocumentMut::new(), layout: Layout::default(), notes: Vec::new() };
    import.describe()?;
    import.set_limits();
    import.set_jury()?;
    let (data, names) = cases::lay_out(&mut import);
    let solutions = import.put_solutions()?;
    scoring::declare(&mut import, &names, &solutions);
    import.layout.put(crate::workspace::problem::MANIFEST, import.manifest.to_string());

    // The data comes first: a problem without it would pass on no cases.
    data.write_folder(testdata)?;
    import.layout.write_folder(dir).inspect_err(|_| drop(fs::remove_dir_all(testdata)))?;
    Ok(import.notes)
}

fn size(size: Bytes) -> String {
    if size.0.is_multiple_of(1 << 20) {
        format!("{}MiB", size.0 >> 20)
    } else {
        format!("{}KiB", size.0.div_ceil(1 << 10))
    }
}

impl Import<'_> {
    fn describe(&mut self) -> Result<()> {
        let problem = self.problem;
        let texts = [
            ("title", &problem.title),
            ("url", &problem.url),
            ("input_file", &problem.rules.input_file),
            ("output_file", &problem.rules.output_file),
        ];
        for (key, text) in texts.into_iter().filter_map(|(key, text)| Some((key, text.as_ref()?))) {
            self.manifest[key] = value(text);
        }
        if let Some(path) = &problem.statement {
            let extension = if folder::extension(path) == "tex" { "tex" } else { "md" };
            self.layout.put(format!("statement.{extension}"), files::read_text(path)?);
        }
        Ok(())
    }

    /// A workspace has one set of limits, so the most generous stand for all.
    fn set_limits(&mut self) {
        let usual = self.problem.rules.limits;
        let all = || self.problem.cases.iter().map(|case| case.limits.unwrap_or(usual));
        let time = all().map(|limits| limits.time).max().unwrap_or(usual.time);
        let memory = all().map(|limits| limits.memory).max().unwrap_or(usual.memory);
        let time =
            if time.subsec_nanos() == 0 { format!("{}s", time.as_secs()) } else { format!("{}ms", time.as_millis()) };
        if self.problem.cases.iter().any(|case| case.limits.is_some()) {
            self.notes.push(format!("the cases' own limits are lost: every case has {time} and {memory}"));
        }
        self.manifest["time_limit"] = value(time);
        self.manifest["memory_limit"] = value(size(memory));
        if let Some(output) = usual.output {
            self.manifest["output_limit"] = value(size(output));
        }
    }

    /// The arguments that every case has, or none when they differ.
    fn shared<'c>(&'c self, args: impl Fn(&'c Case) -> &'c [String]) -> Option<Vec<String>> {
        let first = self.problem.cases.first().map_or(&[][..], &args);
        self.problem.cases.iter().all(|case| args(case) == first).then(|| first.to_vec())
    }

    /// Adds a jury program that always gets `args` as well, and returns its table in the manifest.
    fn put_jury(&mut self, role: &str, source: &Source, protocol: &str, args: &[String]) -> Result<Item> {
        let program = Standalone::of(source, self.library)?;
        let mut name = role.to_owned();
        match program.single_file() {
            Some(code) if args.is_empty() => {
                name = format!("{role}.{}", folder::extension(&source.path));
                self.layout.put(&name, code);
            }
            None if args.is_empty() && program.main.is_empty() => self.layout.put_tree(role, program.files),
            _ => {
                let args: String = args.iter().map(|arg| format!(" {}", super::scripts::quoted(arg))).collect();
                let tree = program.wrapped(&format!("program \"$@\"{args}\n"));
                self.layout.put_tree(role, tree.map_err(|error| error.in_file(&source.path))?);
            }
        }
        Ok(value(InlineTable::from_iter([("source", name.as_str()), ("protocol", protocol)])))
    }

    fn put_judging(&mut self, role: &str, jury: &JuryProgram) -> Result<()> {
        let args = self.shared(|case| &case.checker_args).unwrap_or_else(|| {
            self.notes.push(format!("the {role}'s arguments differ from case to case, and are lost"));
            Vec::new()
        });
        self.manifest[role] = self.put_jury(role, &jury.source, jury.protocol.name(), &args)?;
        Ok(())
    }

    fn set_jury(&mut self) -> Result<()> {
        let problem = self.problem;
        match &problem.rules.check {
            Check::Stock(name) => self.manifest["checker"] = value(name),
            Check::Programs(checkers) => {
                self.put_judging("checker", &checkers[0])?;
                let lost = checkers[1..].iter().map(|other| folder::file_name(&other.source.path));
                self.notes.extend(lost.map(|name| format!("the checker {name} is lost: a problem has one checker")));
            }
            Check::Compare(comparison) => self.set_comparison(*comparison),
            Check::Usual | Check::UsualWithin(_) => {}
        }
        if let Some(case) = problem.cases.iter().find(|case| case.check.is_some()) {
            self.notes.push(format!("the cases' own comparisons, such as that of {}, are lost", case.name));
        }
        if let Some(interactor) = &problem.rules.interactor {
            self.put_judging("interactor", interactor)?;
        }
        if let Some(passes) = problem.rules.passes {
            self.manifest["passes"] = value(i64::from(passes));
        }
        for validator in &problem.validators {
            let name = folder::file_name(&validator.source.path);
            let is_kattis = validator.valid_exit == 42;
            // Polygon's arguments only name the test's group, and its validators work without them.
            let args = self.shared(|case| validator.args_for(case));
            let args = if is_kattis { args } else { Some(Vec::new()) };
            match args {
                _ if self.manifest.contains_key("validator") => {
                    self.notes.push(format!("the validator {name} is lost: a problem has one validator"));
                }
                None => {
                    self.notes.push(format!("the validator {name} is lost: its arguments differ from case to case"))
                }
                Some(args) => {
                    let protocol = if is_kattis { "kattis" } else { "testlib" };
                    self.manifest["validator"] = self.put_jury("validator", &validator.source, protocol, &args)?;
                }
            }
        }
        Ok(())
    }

    fn set_comparison(&mut self, comparison: Comparison) {
        if matches!(comparison.mode, Mode::Kattis { .. }) {
            self.manifest["compare"] = value(format!("kattis {}", comparison.kattis_flags()).trim_end());
            return;
        }
        self.manifest["compare"] = value(comparison.mode.name());
        if let Some(tolerance) = comparison.tolerance {
            let bound = tolerance.absolute.into_iter().chain(tolerance.relative).fold(0.0, f64::max);
            if tolerance.absolute != tolerance.relative {
                self.notes.push(format!("the tolerance was {tolerance}, and is now {bound:e} either way"));
            }
            self.manifest["tolerance"] = value(bound);
        }
    }

    /// Returns the name in the workspace of each solution that has one.
    fn put_solutions(&mut self) -> Result<Vec<Option<String>>> {
        let mut names = Vec::new();
        for solution in &self.problem.solutions {
            let path = &solution.source.path;
            let program = Standalone::of(&solution.source, self.library);
            let code = match program.as_ref().map(Standalone::single_file) {
                _ if solution.source.language.as_deref() == Some("python2") => Err("it is in Python 2".to_owned()),
                Ok(code) => code.ok_or("it has several files".to_owned()),
                Err(error) => Err(text::clip(&error.parts().message, 200)),
            };
            let stem = portable(&folder::file_stem(Path::new(&solution.name)), char::is_alphanumeric);
            let name = self.layout.free_name("solutions", &stem, folder::extension(path));
            match code {
                Ok(code) => self.layout.put(&name, code),
                Err(ref why) => self.notes.push(format!("the solution {} is lost: {why}", solution.name)),
            }
            names.push(code.is_ok().then_some(name));
        }
        if self.problem.solutions.iter().any(|solution| solution.source.language.as_deref() == Some("cpp17")) {
            self.notes.push("its programs were built as C++17, and now are as the workspace's C++".to_owned());
        }
        if let Some(name) = self
            .problem
            .solutions
            .iter()
            .position(|solution| solution.is_reference)
            .and_then(|index| names[index].as_ref())
        {
            self.manifest["reference"] = value(name);
        }
        Ok(names)
    }

    fn table(&mut self, key: &str) -> &mut Item {
        self.manifest.entry(key).or_insert_with(|| Item::Table(Table::new()))
    }
}
