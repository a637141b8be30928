//! Telling which format a path holds, and finding the packages of a contest.

use std::path::{Path, PathBuf};

use super::archive::{self, Budget};
use super::folder::{self, Entry};
use super::package::{Package, Purpose};
use super::scratch::Scratch;
use super::{cargo_compete, cph, documents, flat, kattis, library_checker, polygon, programs};
use crate::files;
use crate::model::{Error, Problem, Result, text};

/// How far below a contest its packages lie: `contest/problems/a`.
const CONTEST_DEPTH: usize = 2;
/// How the folders that divide one problem's data are named, as against the problems of a contest.
const PART_PREFIXES: [&str; 9] =
    ["sample", "secret", "subtask", "group", "test", "data", "case", "regression", "generated"];

#[derive(Clone, PartialEq, Eq)]
enum Format {
    Kattis,
    Polygon,
    LibraryChecker,
    CargoProject,
    CargoSuite(PathBuf),
    CphFolder,
    CphFile(PathBuf),
    /// Test data in this subfolder, with a judge's settings or checker beside it.
    Hosted(&'static str),
    Oj,
    /// Inputs and answers, and nothing that says more.
    Plain,
}

struct Survey<'a> {
    scratch: &'a Path,
    purpose: Purpose,
    budget: Budget,
    found: Vec<(Package, Format)>,
    warnings: Vec<String>,
    /// Each archive's folder in the cache, and the archive.
    unpacked: Vec<(PathBuf, PathBuf)>,
}

/// The flag tells that there is no package, only inputs and answers.
pub fn read(path: &Path, scratch: &Path, purpose: Purpose) -> Result<(Vec<Problem>, bool)> {
    let (budget, found, warnings, unpacked) = Default::default();
    let mut survey = Survey { scratch, purpose, budget, found, warnings, unpacked };
    let mut problems = survey.read(&folder::real_path(path)?).map_err(|error| survey.in_users_terms(error))?;
    problems.first_mut().ok_or_else(|| unrecognised(path))?.warnings.append(&mut survey.warnings);
    Ok((problems, matches!(survey.found[..], [(_, Format::Plain)])))
}

fn unrecognised(path: &Path) -> Error {
    Error::usage("it holds no problem package and no test cases").in_file(path).help(
        "name a folder or zip with a Kattis, Polygon or Library Checker package or with NAME.in and NAME.out files, \
         a cph .prob file, or a cargo-compete test suite",
    )
}

fn is_manifest(name: &str) -> bool {
    ["problem.yaml", "problem.xml", "contest.xml", "info.toml", "Cargo.toml", "compete.toml"].contains(&name)
        || flat::CONFIG_NAMES.contains(&name)
}

/// Polygon names its archives like `sum-3$linux.zip`.
fn archive_id(zip: &Path) -> String {
    let stem = folder::file_stem(zip);
    stem.split_once('$').map_or(stem.as_str(), |(name, _)| name).to_owned()
}

fn read_package(package: &Package, format: &Format) -> Result<Vec<Problem>> {
    let problem = match format {
        Format::CargoProject => return cargo_compete::read_project(package),
        Format::CphFolder => return cph::read_folder(package),
        Format::Kattis => kattis::read(package)?,
        Format::Polygon => polygon::read(package)?,
        Format::LibraryChecker => library_checker::read(package)?,
        Format::CargoSuite(file) => cargo_compete::read_suite(package, file)?,
        Format::CphFile(file) => cph::read_file(package, file)?,
        Format::Hosted(data) => flat::read_hosted(package, data)?,
        Format::Oj => flat::read_plain(package, &package.dir.join("test"))?,
        Format::Plain => flat::read_plain(package, &package.dir)?,
    };
    if problem.cases.is_empty() && *format != Format::Plain {
        return Err(Error::usage("this package has no test cases")
            .in_file(&package.dir)
            .help("add its inputs and answers, or generate them with the tool that it was made for"));
    }
    Ok(vec![problem])
}

impl Survey<'_> {
    fn read(&mut self, path: &Path) -> Result<Vec<Problem>> {
        if path.is_dir() {
            self.top(path, folder::file_name(path))?;
        } else if archive::is_archive(path) {
            let dir = self.unpack(path)?;
            self.top(&dir, archive_id(path))?;
        } else {
            self.file(path)?;
        }
        let mut problems = Vec::new();
        for (package, format) in &self.found {
            problems.extend(read_package(package, format)?);
        }
        for problem in &problems {
            for name in problem.rules.input_file.iter().chain(&problem.rules.output_file) {
                crate::workspace::problem::plain_file_name(name)
                    .map_err(|why| documents::malformed(why, &problem.dir))?;
            }
        }
        Ok(problems)
    }

    fn unpack(&mut self, zip: &Path) -> Result<PathBuf> {
        let dir = archive::unpack(zip, self.scratch, &mut self.budget)?;
        self.unpacked.push((dir.clone(), zip.to_owned()));
        Ok(dir)
    }

    /// Names a file of an archive as `sum.zip/problem.yaml`, not by its place in the cache.
    fn in_users_terms(&self, error: Error) -> Error {
        error.renaming_file(|path| {
            let within = |path: PathBuf, (dir, zip): &(PathBuf, PathBuf)| match path.strip_prefix(dir) {
                Ok(member) => zip.components().chain(member.components()).collect(),
                Err(_) => path,
            };
            self.unpacked.iter().rev().fold(path.to_owned(), within).display().to_string()
        })
    }

    fn package(&self, id: String, dir: &Path, boundary: &Path) -> Package {
        let scratch = Scratch::new(self.scratch, &id);
        Package { id, dir: dir.to_owned(), boundary: boundary.to_owned(), scratch, purpose: self.purpose }
    }

    fn add(&mut self, id: String, dir: &Path, boundary: &Path, format: Format) {
        self.found.push((self.package(id, dir, boundary), format));
    }

    /// A manifest stands for its package.
    fn file(&mut self, file: &Path) -> Result<()> {
        let dir = file.parent().unwrap_or(file);
        let name = folder::file_name(file);
        if is_manifest(&name) {
            return self.top(dir, folder::file_name(dir));
        }
        // These two lie in a folder of their own, beside the solutions.
        let above = |own: &str| dir.parent().filter(|_| dir.ends_with(own)).unwrap_or(dir);
        match folder::extension(file).to_lowercase().as_str() {
            "prob" => self.add(name, above(".cph"), above(".cph"), Format::CphFile(file.to_owned())),
            "yml" | "yaml" => {
                let project = above("testcases");
                self.add(folder::file_stem(file), project, project, Format::CargoSuite(file.to_owned()));
            }
            _ => {}
        }
        Ok(())
    }

    /// What the user named: a package, a contest, or one problem's data in subfolders.
    fn top(&mut self, dir: &Path, id: String) -> Result<()> {
        if let Some(parent) = dir.parent().filter(|_| folder::file_name(dir) == ".cph") {
            self.add(id, parent, parent, Format::CphFolder);
            return Ok(());
        }
        let entries = folder::list(dir)?;
        if let Some(format) = format_of(dir, &entries, self.purpose)? {
            self.add(id, dir, dir, format);
            return Ok(());
        }
        self.contest(entries, dir, 1)?;
        let whole = self.package(id, dir, dir);
        let plain = |(package, format): &(Package, Format)| *format == Format::Plain && package.boundary == dir;
        if !self.found.iter().all(plain) {
            return Ok(());
        }
        let is_part = |(package, _): &(Package, Format)| {
            PART_PREFIXES.iter().any(|prefix| package.id.to_lowercase().starts_with(prefix))
        };
        let is_one = match self.purpose {
            Purpose::Cases => true,
            Purpose::Whole if self.found.is_empty() => false,
            Purpose::Whole => self.found.iter().all(is_part) || !programs::loose_solutions(&whole, &[])?.is_empty(),
        };
        if is_one {
            self.found = vec![(whole, Format::Plain)];
        }
        Ok(())
    }

    fn contest(&mut self, mut entries: Vec<Entry>, root: &Path, depth: usize) -> Result<()> {
        entries.sort_by(|a, b| text::natural_order(&a.name, &b.name));
        for entry in entries.into_iter().filter(|entry| entry.is_dir || archive::is_archive(&entry.path)) {
            let is_outside = folder::resolve(&entry.path, root).is_err();
            let (dir, boundary, short) = if entry.is_dir {
                (entry.path.clone(), root.to_owned(), entry.name.clone())
            } else {
                folder::resolve(&entry.path, root)?;
                let dir = self.unpack(&entry.path)?;
                (dir.clone(), dir, archive_id(&entry.path))
            };
            let place = files::relative_name(&entry.path, root);
            let entries = folder::list(&dir)?;
            match format_of(&dir, &entries, self.purpose)? {
                Some(format) => {
                    let is_taken = self.found.iter().any(|(package, _)| package.id == short);
                    self.add(if is_taken { place } else { short }, &dir, &boundary, format);
                }
                None if !entry.is_dir => self.warnings.push(format!("{place} holds no package, and is left out")),
                None if depth < CONTEST_DEPTH && !is_outside => self.contest(entries, root, depth + 1)?,
                None => {}
            }
        }
        Ok(())
    }
}

fn format_of(dir: &Path, entries: &[Entry], purpose: Purpose) -> Result<Option<Format>> {
    let has = |name: &str| entries.iter().any(|entry| entry.name == name);
    let has_cases = flat::has_cases(entries);
    Ok(Some(if has("problem.xml") {
        Format::Polygon
    } else if has("testdata") && has("problem.yaml") && !has("data") {
        Format::Hosted("testdata")
    } else if has("problem.yaml") || has("domjudge-problem.ini") || (has("submissions") && has("data")) {
        Format::Kattis
    } else if has("info.toml") && has("gen") {
        Format::LibraryChecker
    } else if has("Cargo.toml") && cargo_compete::is_project(dir) {
        Format::CargoProject
    } else if flat::is_hosted(entries) {
        Format::Hosted("")
    } else if has_cases {
        Format::Plain
    } else if purpose == Purpose::Whole && flat::has_cases(&folder::list(&dir.join("test"))?) {
        Format::Oj
    } else if !cph::problem_files(dir)?.is_empty() {
        Format::CphFolder
    } else {
        return Ok(None);
    }))
}

/// Whether `path` has the marks of one problem's package. Bare inputs and answers have none.
pub fn is_package(path: &Path) -> bool {
    if path.is_file() {
        return archive::is_archive(path)
            || is_manifest(&folder::file_name(path))
            || ["prob", "yml"].contains(&folder::extension(path).to_lowercase().as_str());
    }
    let format = folder::list(path).and_then(|entries| format_of(path, &entries, Purpose::Cases));
    !matches!(format, Err(_) | Ok(None | Some(Format::Plain | Format::CphFolder)))
}
