//! Takes the snapshot of a program's source files, and remembers where they came from.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

use encoding_rs::UTF_8;
use itertools::Itertools;

use super::confinement::{Bounds, Confinement};
use crate::files::{self, WorkingDir};
use crate::judging::Request;
use crate::languages::Language;
use crate::languages::build::{BuildError, Compiled, Snapshot};
use crate::languages::dependencies::{Scan, folder_of, is_code, mirrored, normalize, not_code};
use crate::languages::function::Driven;
use crate::languages::grader::{Grader, USUAL_STEM};
use crate::languages::javascript::MODULE_EXTENSION;
use crate::model::{Error, GraderFiles, Graders, IoContext, Notice, Program, Signature, Source};

/// The copy's folder in a build. It is unusual, so that messages can be rewritten by plain replacement.
pub const ROOT: &str = "judge-src";
const MAX_FILES: usize = 2000;
/// The compiler searches it without being told, and people install libraries there.
const SYSTEM_INCLUDE: &str = "/usr/local/include";

#[derive(Default)]
pub struct Sources {
    pub snapshot: Snapshot,
    /// Every file that was read.
    pub originals: Vec<PathBuf>,
    pub notices: Vec<Notice>,
    /// The grader's files, by the paths of their copies.
    pub(super) grader: BTreeMap<PathBuf, PathBuf>,
    pub(super) starts_in_grader: bool,
    /// Files that are referred to, but may not be copied.
    not_code: Vec<PathBuf>,
    /// The main file as it was given, which may be a link.
    named: PathBuf,
    /// The user's code as messages name it, and the folder that the copy stands for.
    pub(super) users_file: PathBuf,
    base: PathBuf,
    here: WorkingDir,
    bounds: Option<Bounds>,
}

impl Sources {
    /// Reads `source`, and every local file that it leads to or else `only` those given. Its language's grader is laid
    /// beside it.
    pub fn gather(
        request: &Request,
        source: &Source,
        only: Option<&[PathBuf]>,
        confinement: Option<&Confinement>,
        graders: &Graders,
    ) -> Compiled<Sources> {
        let (language, here) = (request.language_of(source)?, &request.context.here);
        let absolute = |path: &PathBuf| without_parents(here.join(path));
        let mut main = absolute(&source.path);
        let mut sources = Sources { here: here.clone(), named: main.clone(), ..Sources::default() };
        if language.support.resolves_main_link() && main.is_symlink() {
            main = fs::canonicalize(&main).reading(&main)?;
        }
        let companions: Vec<PathBuf> = source.companions.iter().map(absolute).collect();
        let searched = source.include_dirs.iter().chain(&request.config().include_dirs).chain(&graders.include_dirs);
        let mut include_dirs = Vec::from_iter(searched.map(absolute).chain([SYSTEM_INCLUDE.into()]));
        let given = graders.paths().chain(&companions).cloned().collect_vec();
        sources.bounds = confinement.map(|it| it.bounds(&sources.named, &given, &include_dirs));
        let mut contents = match only {
            Some(only) => sources.read_all(language, &main, only, None)?,
            None => sources.read_all(language, &main, &companions, Some(&include_dirs))?,
        };

        let main_dir = folder_of(&main);
        let code = contents.remove(&main).unwrap_or_default();
        let grader = graders.of(&language.family);
        if let Some(grader) = grader {
            include_dirs.splice(..0, grader.values().map(|path| folder_of(&absolute(path)).to_owned()).unique());
            contents.extend(sources.read_grader(language, grader, main_dir, &include_dirs)?);
            include_dirs.insert(0, main_dir.to_owned());
        }
        // A companion from elsewhere is laid beside the main file, over any file of its name.
        let beside = |path: &PathBuf| {
            if path.starts_with(main_dir) { path.clone() } else { main_dir.join(path.file_name().unwrap_or_default()) }
        };
        for companion in &companions {
            let content = contents.remove(companion);
            contents.extend(content.map(|content| (beside(companion), content)));
        }
        let used_dirs = Vec::from_iter(include_dirs.iter().filter(|dir| contents.keys().any(|it| it.starts_with(dir))));
        let holds_all = |dir: &&Path| contents.keys().chain(used_dirs.clone()).all(|path| path.starts_with(dir));
        let base = main_dir.ancestors().find(holds_all).unwrap_or(Path::new(""));
        let copy = |path: &Path| mirrored(Path::new(ROOT), path.strip_prefix(base).unwrap_or(path));
        let mut target = copy(main_dir).join(sources.main_name(&code, &main, language, !companions.is_empty()));
        let snapshot = &mut sources.snapshot;
        snapshot.include_dirs = used_dirs.iter().map(|dir| copy(dir)).unique().collect();
        snapshot.files = contents.into_iter().map(|(path, content)| (copy(&path), content)).collect();
        while snapshot.files.contains_key(&target) {
            target.set_file_name(format!("_{}", target.file_name().unwrap_or_default().display()));
        }
        snapshot.files.insert(target.clone(), code);
        let compiled = companions.iter().filter(|path| **path != main && language.is_source(path));
        snapshot.sources = [target.clone()].into_iter().chain(compiled.map(|path| copy(&beside(path)))).collect();
        (sources.users_file, sources.base) = (target, base.to_owned());
        if let Some(grader) = grader {
            sources.join_grader(language, grader)?;
        }
        Ok(sources)
    }

    /// The grader's files at their places in `main_dir`, and the headers that they include where those lie.
    fn read_grader(
        &mut self,
        language: &Language,
        grader: &GraderFiles,
        main_dir: &Path,
        include_dirs: &[PathBuf],
    ) -> Compiled<BTreeMap<PathBuf, Vec<u8>>> {
        let paths = grader.values().map(|path| without_parents(self.here.join(path))).collect_vec();
        let own = std::mem::take(&mut self.originals);
        // The bounds are for the solution, which has been read.
        self.bounds = None;
        let mut contents = self.read_all(language, &paths[0], &paths[1..], Some(include_dirs))?;
        self.originals.splice(..0, own);
        let listed = grader.keys().zip(&paths);
        let listed =
            listed.filter_map(|(name, path)| Some((main_dir.join(name), contents.remove(path)?))).collect_vec();
        // Any other source file beside the grader may be the jury's solution.
        contents.retain(|path, _| !language.is_source(path) || paths.iter().all(|own| own.parent() != path.parent()));
        contents.extend(listed);
        Ok(contents)
    }

    /// Has the grader's files compiled, and gives the start of the program to the one that calls the solution.
    fn join_grader(&mut self, language: &Language, files: &GraderFiles) -> Compiled<()> {
        let (snapshot, support) = (&mut self.snapshot, language.support);
        let dir = folder_of(&self.users_file).to_owned();
        self.grader = files.iter().map(|(name, path)| (dir.join(name), self.here.join(path))).collect();
        let grader = Grader::read(language, files)?;
        let own_name = self.named.file_name().unwrap_or_default().to_string_lossy();
        let mut compiled = vec![self.users_file.clone()];
        if let Some(start) = grader.start(&own_name, &snapshot.main_text())? {
            let entry = support.entry(start.code);
            let name = match &start.module {
                Some(module) => module.clone(),
                // A script may import it at run time.
                None if support.starts_at_top() && own_name.is_ascii() => own_name.into_owned(),
                None => format!("{USUAL_STEM}.{}", language.extension()),
            };
            // Where classes name the files, the solution has its name already.
            if entry.is_none() && !files.contains_key(&name) {
                let code = snapshot.files.remove(&self.users_file).unwrap_or_default();
                self.users_file = dir.join(name);
                snapshot.files.insert(self.users_file.clone(), code);
            }
            snapshot.class = entry.map(|entry| entry.class).unwrap_or_default();
            compiled = vec![dir.join(start.name)];
            if start.module.is_none() || support.starts_at_top() {
                compiled.push(self.users_file.clone());
            }
            self.starts_in_grader = true;
        }
        snapshot.sources =
            compiled.into_iter().chain(grader.units().iter().map(|name| dir.join(name))).unique().collect();
        Ok(())
    }

    /// The text of the user's main file.
    pub fn users_text(&self) -> String {
        String::from_utf8_lossy(&self.snapshot.files[&self.users_file]).into_owned()
    }

    pub(super) fn show(&self, path: &Path) -> String {
        self.here.show(path)
    }

    /// The content of each file, by its place in a tree without links. With no `include_dirs`, references are not followed.
    ///
    /// A file is read by the path that the compiler would open, where `link/..` is the parent of the link's target.
    fn read_all(
        &mut self,
        language: &Language,
        main: &Path,
        companions: &[PathBuf],
        include_dirs: Option<&[PathBuf]>,
    ) -> Compiled<BTreeMap<PathBuf, Vec<u8>>> {
        let mut contents = BTreeMap::new();
        // What the compiler finds at each place that it looks at.
        let mut places = HashMap::new();
        // One file may be several modules, so each is known by its place and the folder of its own modules.
        let given = companions.iter().map(PathBuf::as_path).chain([main]);
        let mut seen: HashSet<_> = given.clone().map(|path| (path.to_owned(), None)).collect();
        let mut pending: Vec<_> = given.map(|path| (path.to_owned(), None::<PathBuf>, false)).collect();
        while let Some((path, module_dir, in_place)) = pending.pop() {
            let bytes = self.read(&path, path == main, language)?;
            let (code, module_dir, main_dir) =
                (String::from_utf8_lossy(&bytes), module_dir.as_deref(), folder_of(main));
            let scan =
                include_dirs.map(|include_dirs| Scan { code: &code, file: &path, module_dir, main_dir, include_dirs });
            for reference in scan.iter().flat_map(|scan| language.support.references(scan)) {
                let Some(found) = reference.resolve() else { continue };
                for candidate in reference.candidates.iter().take_while_inclusive(|candidate| *candidate != found) {
                    let real = if candidate == found { fs::canonicalize(found).ok() } else { None };
                    if *places.entry(normalize(candidate)).or_insert_with(|| real.clone()) != real {
                        return Err(two_files_in_one_place(candidate).in_file(&path).into());
                    }
                }
                let named_absolutely = code.contains(&format!("\"{}\"", found.display()));
                if !is_code(found) {
                    self.not_code.push(found.clone());
                } else if seen.insert((normalize(found), reference.module_dir.as_deref().map(normalize))) {
                    let in_place = in_place || named_absolutely || found.starts_with(SYSTEM_INCLUDE);
                    pending.push((found.clone(), reference.module_dir.clone(), in_place));
                }
            }
            if seen.len() > MAX_FILES {
                let message = format!("it pulls in more than {MAX_FILES} files");
                return Err(Error::usage(message).in_file(main).help("include only what it uses").into());
            }
            if in_place {
                self.snapshot.outside.insert(without_parents(path), bytes);
            } else {
                contents.insert(normalize(&path), bytes);
            }
        }
        self.originals.sort_by_key(|path| path != main);
        Ok(contents)
    }

    /// Why a file that the compiler's `messages` name is missing from the copy.
    pub fn left_out(&self, messages: &str) -> Option<Error> {
        let is_named = |path: &&PathBuf| messages.contains(&*path.file_name().unwrap_or_default().to_string_lossy());
        self.not_code.iter().find(is_named).map(|path| not_code(path))
    }

    /// A file's bytes, as UTF-8 where they were text in another encoding.
    fn read(&mut self, path: &Path, is_main: bool, language: &Language) -> Compiled<Vec<u8>> {
        if self.bounds.as_ref().is_some_and(|bounds| !bounds.allow(path)) {
            let file = self.here.show(&fs::canonicalize(path).reading(path)?);
            return Err(BuildError::Refused(format!("error: it uses a file outside its own folder: {file}")));
        }
        let bytes = files::read_bytes(path)?;
        self.originals.push(without_parents(path.to_owned()));
        let (text, encoding) = match files::decode(&bytes, path) {
            Ok((text, encoding)) => (text.into_owned(), encoding),
            Err(_) if is_main && bytes.contains(&0) => {
                let line = bytes.iter().take_while(|byte| **byte != 0).filter(|byte| **byte == b'\n').count() + 1;
                let (file, help) = (self.here.show(path), "remove it, or if the file is UTF-16, save it as UTF-8");
                return Err(BuildError::Refused(format!("{file}:{line}: a NUL byte is not text\nhelp: {help}")));
            }
            Err(_) => return Ok(bytes.clone()),
        };
        if encoding != UTF_8 {
            let is_declared = encoding.is_ascii_compatible() && language.support.declares_encoding(&text);
            // A stray Latin-1 byte in a comment is no trouble to a C compiler.
            if is_declared || encoding.is_single_byte() {
                return Ok(bytes);
            }
            self.notices.push(Notice::SourceConverted { file: self.here.show(path), encoding: encoding.name() });
        }
        // Old Mac line ends would make one long line, and so one long comment.
        Ok(if text.contains('\n') { text } else { files::unix_lines(&text) }.into_bytes())
    }

    /// An ASCII name, since some compilers cannot open others.
    fn main_name(&mut self, code: &[u8], path: &Path, language: &Language, has_companions: bool) -> String {
        let is_module = path.extension().is_some_and(|own| own == MODULE_EXTENSION);
        let extension = if is_module { MODULE_EXTENSION } else { language.extension() };
        if let Some(entry) = language.support.entry(&String::from_utf8_lossy(code)) {
            self.snapshot.class = entry.class;
            return format!("{}.{extension}", entry.file_stem);
        }
        // Its companions may refer to it by name.
        let own = path.file_stem().and_then(OsStr::to_str).filter(|own| has_companions && own.is_ascii());
        format!("{}.{extension}", own.unwrap_or("main"))
    }

    /// Puts a function and its driver in place of the main file.
    pub fn adopt(&mut self, driven: Driven, language: &Language) -> Signature {
        let main = self.snapshot.sources.remove(0);
        self.snapshot.files.remove(&main);
        self.snapshot.is_function = true;
        self.users_file = main.with_file_name(&driven.users_file);
        let compiles_each_file = language.support.facts().driver.is_some_and(|driver| driver.compiles_each_file);
        for (name, content) in driven.files {
            let path = main.with_file_name(name);
            if self.snapshot.sources.is_empty() {
                self.snapshot.class = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            }
            if self.snapshot.sources.is_empty() || compiles_each_file {
                self.snapshot.sources.push(path.clone());
            }
            self.snapshot.files.insert(path, content.into_bytes());
        }
        driven.signature
    }

    /// A compiler's `messages` with the user's own file names.
    pub fn in_users_terms(&self, messages: &str) -> String {
        Program { aliases: self.aliases(Path::new("")), ..Program::default() }.in_users_terms(messages)
    }

    /// The user's name for a file that a compiler names.
    pub fn users_name(&self, file: &Path) -> String {
        let is_bare = self.users_file.file_name() == Some(file.as_os_str());
        self.in_users_terms(&if is_bare { &self.users_file } else { file }.to_string_lossy())
    }

    /// The copy's folder and then the names of the user's code in it, each with the absolute path that it stands for.
    pub fn copies(&self) -> Vec<(String, String)> {
        let bare = Path::new(self.users_file.file_name().unwrap_or_default());
        let pairs = [(Path::new(ROOT), &self.base), (bare, &self.named), (&self.users_file, &self.named)];
        let pairs = pairs.into_iter().chain(self.grader.iter().map(|(copy, own)| (copy.as_path(), own)));
        pairs.map(|(copy, own)| (copy.display().to_string(), own.display().to_string())).collect()
    }

    /// The names that messages from a build in `dir` use, with the user's own for each, longest first.
    pub fn aliases(&self, dir: &Path) -> Vec<(String, String)> {
        let real = self.here.show(&self.named);
        let separator = std::path::MAIN_SEPARATOR;
        let base = format!("{}{separator}", self.here.show(&self.base).trim_end_matches(separator));
        let bare = self.users_file.file_name().unwrap_or_default().display();
        let mut aliases = Vec::new();
        if !dir.as_os_str().is_empty() {
            aliases.push((format!("{}{separator}{ROOT}", dir.display()), ROOT.to_owned()));
        }
        // A JVM trace and a `#line` give the file's name alone.
        for before in ['(', '\n', ' '] {
            aliases.push((format!("{before}{bare}:"), format!("{before}{}:", self.users_file.display())));
        }
        aliases.push((self.users_file.display().to_string(), real));
        aliases.extend(self.grader.iter().rev().map(|(copy, own)| (copy.display().to_string(), self.here.show(own))));
        aliases.push((format!("{ROOT}{separator}"), base));
        aliases
    }
}

/// `path` without `..`, which after a link leads elsewhere than it seems to.
fn without_parents(path: PathBuf) -> PathBuf {
    let seeming = normalize(&path);
    let has_parents = path.components().any(|part| part == Component::ParentDir);
    match has_parents.then(|| fs::canonicalize(&path)) {
        Some(Ok(real)) if fs::canonicalize(&seeming).ok().as_ref() != Some(&real) => real,
        _ => seeming,
    }
}

fn two_files_in_one_place(path: &Path) -> Error {
    let message =
        format!("it reaches {} through a link, and another path of that name leads elsewhere", path.display());
    Error::usage(message).help("name the file by a path that has no `..` after a linked folder")
}
