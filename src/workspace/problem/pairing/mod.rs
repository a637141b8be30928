//! Which answer belongs to which input.
//!
//! Two files are a case if their paths are the same, except that one says "input" where the other says "answer".

mod name;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use regex::regex;

pub(super) use self::name::split_extension;
use self::name::{DataName, Role};
use crate::files;
use crate::languages::dependencies::is_code;
use crate::model::{Case, Error, Result, text};

const RULE: &str = "a case is NAME.in with NAME.ans, or two paths that differ only in such words";
/// What people and tools keep beside an input, other than its answer and source code.
const NOTES: [&str; 16] = [
    "md",
    "desc",
    "hint",
    "interaction",
    "yaml",
    "yml",
    "json",
    "toml",
    "tex",
    "html",
    "svg",
    "log",
    "err",
    "bak",
    "sh",
    "pas",
];

#[derive(Default)]
pub struct Paired {
    /// In natural order, and named by their inputs' paths.
    pub cases: Vec<Case>,
    pub warnings: Vec<String>,
}

/// The cases that `paths`, which lie at or below `dir`, make up in a workspace. What it stores must always open, so a
/// doubt about an answer is a warning.
pub fn pair(dir: &Path, paths: &[PathBuf]) -> Result<Paired> {
    let pairing = Pairing::of(dir, paths);
    let doubts = pairing.doubts.iter().map(|doubt| format!("{doubt}; {RULE}")).collect_vec();
    let mut paired = pairing.finish()?;
    paired.warnings.extend(text::first_few(&doubts, 3));
    Ok(paired)
}

/// [`pair`] for any other data, where a doubt is an error.
pub fn pair_foreign(dir: &Path, paths: &[PathBuf]) -> Result<Paired> {
    let mut pairing = Pairing::of(dir, paths);
    if let Some(doubt) = pairing.doubts.first() {
        return Err(Error::usage(doubt).in_file(dir).help(format!("rename or remove one: {RULE}")));
    }
    pairing.follow_hydro();
    if pairing.cases.iter().all(|case| case.answer.is_none())
        && let Some(parent) = dir.parent().filter(|parent| DataName::marks_folder(&files::relative_name(dir, parent)))
        && let Some(answer) =
            top_cases(parent).into_iter().filter(|it| it.input.starts_with(dir)).find_map(|it| it.answer)
    {
        let message =
            format!("it holds only inputs, and ../{} is an answer to one", files::relative_name(&answer, parent));
        return Err(Error::usage(message)
            .in_file(dir)
            .help("name a folder that holds both the inputs and the answers"));
    }
    pairing.finish()
}

/// Whether `paths`, which lie at or below `dir`, hold a case.
pub fn has_case(dir: &Path, paths: &[PathBuf]) -> bool {
    paths.iter().any(|path| is_input(path)) || !inputs(dir, paths).is_empty()
}

/// Those of `paths`, which lie at or below `dir`, that are a case's input.
pub fn inputs(dir: &Path, paths: &[PathBuf]) -> Vec<PathBuf> {
    Pairing::of(dir, paths).cases.into_iter().map(|case| case.input).collect()
}

/// Whether `dir` is the top of a problem's data.
pub fn is_data_folder(dir: &Path) -> bool {
    entries_of(dir).any(|path| is_input(&path) && !path.is_dir()) || !top_cases(dir).is_empty()
}

/// What lies directly in `dir`. A folder that cannot be read is left for whoever needs it to report.
pub(super) fn entries_of(dir: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    entries.filter(|entry| !files::is_litter(&entry.file_name().to_string_lossy())).map(|entry| entry.path())
}

/// The cases that lie in `dir` itself, or are split between subfolders such as `in` and `out`.
fn top_cases(dir: &Path) -> Vec<Case> {
    let (folders, mut paths): (Vec<_>, Vec<_>) = entries_of(dir).partition(|path| path.is_dir());
    for folder in folders.iter().filter(|folder| DataName::marks_folder(&files::relative_name(folder, dir))) {
        paths.extend(files::walk(folder, 1).unwrap_or_default());
    }
    let mut pairing = Pairing::of(dir, &paths);
    pairing.follow_hydro();
    let is_split = |case: &Case| case.answer.as_ref().is_some_and(|answer| answer.parent() != case.input.parent());
    pairing.cases.retain(|case| case.input.parent() == Some(dir) || is_split(case));
    pairing.cases
}

/// Whether this file is a case even with no answer.
pub fn is_input(path: &Path) -> bool {
    split_extension(&path.file_name().unwrap_or_default().to_string_lossy()).1 == "in"
}

struct Pairing<'a> {
    dir: &'a Path,
    cases: Vec<Case>,
    /// The files of no case, by their names.
    unused: BTreeMap<String, &'a PathBuf>,
    doubts: Vec<String>,
}

impl<'a> Pairing<'a> {
    fn of(dir: &'a Path, paths: &'a [PathBuf]) -> Pairing<'a> {
        let mut pairing = Pairing { dir, cases: Vec::new(), unused: BTreeMap::new(), doubts: Vec::new() };
        pairing.pair_usual(paths);
        if !pairing.unused.is_empty() {
            pairing.pair_by_words();
            pairing.look_for_likely_answers();
        }
        pairing
    }

    fn name(&self, path: &Path) -> String {
        files::relative_name(path, self.dir)
    }

    /// `NAME.in` with `NAME.ans`, or else `NAME.out`. Beside an `.ans`, an `.out` is some program's output.
    fn pair_usual(&mut self, paths: &'a [PathBuf]) {
        let mut answers: HashMap<String, Vec<(bool, &PathBuf)>> = HashMap::new();
        for path in paths {
            let relative = self.name(path);
            let (name, extension) = split_extension(&relative);
            match extension.as_str() {
                "in" => self.cases.push(Case { name: name.to_owned(), input: path.clone(), ..Case::default() }),
                // `a.out` is a compiler's default output, not an answer.
                "out" if is_executable(path) => {}
                "ans" | "out" => answers.entry(name.to_owned()).or_default().push((extension == "out", path)),
                _ => _ = self.unused.insert(relative, path),
            }
        }
        for case in &mut self.cases {
            let mut own = answers.remove(&case.name).into_iter().flatten().rev();
            case.answer = own.clone().find(|(is_out, _)| !is_out).or(own.next_back()).map(|(_, path)| path.clone());
        }
        for (_, path) in answers.into_values().flatten() {
            self.unused.insert(self.name(path), path);
        }
    }

    fn pair_by_words(&mut self) {
        let usual = self.cases.iter().enumerate().map(|(index, case)| (self.name(&case.input), Some(index)));
        let mut alike: BTreeMap<String, Vec<(DataName, Option<usize>)>> = BTreeMap::new();
        for (name, case) in usual.chain(self.unused.keys().map(|name| (name.clone(), None))) {
            if let Some(name) = DataName::parse(name) {
                alike.entry(name.skeleton()).or_default().push((name, case));
            }
        }
        let usual_names: HashSet<String> = self.cases.iter().map(|case| case.name.clone()).collect();
        for mut group in alike.into_values() {
            // A plain `1.txt` is an input only if no file says that it is one.
            group.sort_by_key(|(name, case)| (case.is_none(), !name.says(Role::Input)));
            let mut taken: Vec<(&DataName, &DataName)> = Vec::new();
            for (input, case) in &group {
                let is_free = |name: &DataName| self.unused.contains_key(&name.text);
                let others = group.iter().map(|(name, _)| name);
                let answers = others.filter(|answer| is_free(answer) && input.is_answered_by(answer)).collect_vec();
                let is_rival = |(_, answer): &&(_, &DataName)| input.says(Role::Input) && input.is_answered_by(answer);
                // `1.txt` beside `1.in` is a note.
                if case.is_none() && (!is_free(input) || usual_names.contains(&input.case_name())) {
                    continue;
                }
                if let Some(first) = answers.first() {
                    taken.push((input, first));
                    self.add(input, *case, &answers);
                } else if let (None, Some((other, answer))) = (case, taken.iter().find(is_rival)) {
                    let (one, other) = (&other.text, &input.text);
                    self.doubts.push(format!("{} could be the answer to {one} or to {other}", answer.text));
                }
            }
        }
    }

    /// Gives the `case` of `input`, or a new one, the first of `answers`.
    fn add(&mut self, input: &DataName, case: Option<usize>, answers: &[&DataName]) {
        let earlier = case.and_then(|case| self.cases[case].answer.as_ref()).map(|path| self.name(path));
        if earlier.as_ref().is_some_and(|name| split_extension(name).1 == "ans") {
            return;
        }
        let names = earlier.iter().chain(answers.iter().map(|answer| &answer.text)).collect_vec();
        if names.len() > 1 {
            self.doubts.push(format!("the answer to {} could be {}", input.text, names.iter().join(" or ")));
        }
        let paths = answers.iter().filter_map(|answer| self.unused.remove(&answer.text)).collect_vec();
        let answer = paths.first().map(|&path| path.clone());
        match (case, self.unused.remove(&input.text)) {
            (Some(case), _) if earlier.is_none() => self.cases[case].answer = answer,
            (None, Some(path)) => {
                self.cases.push(Case { name: input.case_name(), input: path.clone(), answer, ..Case::default() });
            }
            _ => {}
        }
    }

    /// An input without its answer would pass whatever is printed.
    fn look_for_likely_answers(&mut self) {
        let names = self.unused.keys().filter_map(|name| DataName::parse(name.clone())).collect_vec();
        let by_numbers = names.iter().filter(|name| name.says(Role::Answer)).map(|it| (it.numbers(), &it.text));
        let by_numbers: HashMap<_, _> = by_numbers.filter(|(numbers, _)| !numbers.is_empty()).collect();
        let by_stem = self.unused.keys().map(|name| (name.rsplit_once('.').unwrap_or_default().0, name));
        let by_stem = by_stem.into_group_map();
        let unanswered = self.cases.iter().filter(|case| case.answer.is_none());
        let unanswered = unanswered.filter_map(|case| DataName::parse(self.name(&case.input))).collect_vec();
        for input in unanswered.iter().chain(names.iter().filter(|it| it.says(Role::Input) && !it.numbers().is_empty()))
        {
            let namesakes = by_stem.get(input.case_name().as_str()).into_iter().flatten();
            let mut likely = namesakes.chain(by_numbers.get(&input.numbers()));
            if let Some(answer) = likely.find(|name| ***name != input.text && may_be_answer(self.unused[**name])) {
                self.doubts.push(format!("{} has no answer, and {answer} is not used", input.text));
            }
        }
    }

    /// Hydro takes `input1.txt` and `sum.in1` in the top folder even with no answer, and names cases in lower case.
    fn follow_hydro(&mut self) {
        let dir = self.dir;
        for case in self.cases.iter_mut().filter(|case| !is_input(&case.input) && case.input.parent() == Some(dir)) {
            case.name = case.name.to_lowercase();
        }
        let is_taken = |name: &str| regex!(r"(?i)^[^/]*(input[^/]*\d\.txt|\.in\d+)$").is_match(name);
        for (name, path) in std::mem::take(&mut self.unused) {
            match DataName::parse(name.clone()) {
                Some(input) if input.says(Role::Input) && is_taken(&name) => {
                    let name = input.case_name().to_lowercase();
                    self.cases.push(Case { name, input: path.clone(), ..Case::default() });
                }
                _ => _ = self.unused.insert(name, path),
            }
        }
    }

    fn finish(mut self) -> Result<Paired> {
        self.cases.sort_by(|a, b| text::natural_order(&a.name, &b.name));
        if let Some([first, second]) = self.cases.windows(2).find(|pair| pair[0].name == pair[1].name) {
            let message = format!("it is the same case as {}", self.name(&first.input));
            return Err(Error::usage(message).in_file(&second.input).help("rename or remove one of the two"));
        }
        let is_orphan = |(name, _): &(&String, _)| matches!(&*split_extension(name).1, "ans" | "out");
        if let Some((name, orphan)) = self.unused.iter().find(is_orphan) {
            let help = format!("add `{}.in`, or remove the answer", split_extension(name).0);
            return Err(Error::usage("this answer has no input").in_file(orphan).help(help));
        }
        Ok(Paired { cases: self.cases, warnings: Vec::from_iter(unused_warning(self.unused.into_keys())) })
    }
}

/// A warning about those of the files that are named like test data. No case uses any of them.
pub fn unused_warning(names: impl Iterator<Item = String>) -> Option<String> {
    let names = names.filter_map(DataName::parse).filter(DataName::looks_like_data).map(|name| name.text).collect_vec();
    let first = text::first_few(&names, 3).join(", ");
    (!names.is_empty()).then(|| format!("no case uses {first}, so it is not judged; {RULE}"))
}

/// The names that the inputs and answers directly in `dir` have taken.
pub fn taken_names(dir: &Path) -> HashSet<String> {
    let names = entries_of(dir).filter_map(|path| DataName::parse(files::relative_name(&path, dir)));
    names.filter(DataName::looks_like_data).map(|name| name.case_name()).collect()
}

fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).ok();
    start
}

/// Whether the file starts as a program does on Linux, macOS or Windows.
fn is_executable(path: &Path) -> bool {
    let start = start_of(path);
    [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0"].iter().any(|mark| start.starts_with(*mark))
}

fn may_be_answer(path: &Path) -> bool {
    let is_note = path.extension().is_some_and(|own| NOTES.iter().any(|note| own.eq_ignore_ascii_case(note)));
    !is_note && !is_code(path) && !start_of(path).contains(&0)
}

#[cfg(test)]
mod tests;
