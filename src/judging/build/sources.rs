//! Takes the snapshot of a program's source files, and remembers where they came from.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;

use crate::files::{self, WorkingDir};
use crate::languages::Language;
use crate::languages::build::Snapshot;
use crate::languages::dependencies::{Scan, mirrored, normalize};
use crate::languages::function::Driven;
use crate::languages::javascript::MODULE_EXTENSION;
use crate::model::{Error, Notice, Program, Result, Signature, Source};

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
    /// The user's code as messages name it, and the folder that the copy stands for.
    users_file: PathBuf,
    base: PathBuf,
    here: WorkingDir,
}

/// A file that is yet to be scanned.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Pending {
    path: PathBuf,
    module_dir: Option<PathBuf>,
}

impl Sources {
    /// Reads `source` and, unless it must stand `alone`, every local file that it leads to.
    pub fn gather(
        source: &Source,
        language: &Language,
        shared_dirs: &[PathBuf],
        alone: bool,
        here: &WorkingDir,
    ) -> Result<Sources> {
        let absolute = |path: &PathBuf| normalize(&here.join(path));
        let main = absolute(&source.path);
        let main_dir = main.parent().unwrap_or(&main);
        let companions: Vec<PathBuf> = source.companions.iter().map(absolute).collect();
        let mut include_dirs: Vec<PathBuf> = source.include_dirs.iter().chain(shared_dirs).map(absolute).collect();
        include_dirs.push(SYSTEM_INCLUDE.into());

        let mut gathered = Sources { here: here.clone(), ..Sources::default() };
        let mut contents: BTreeMap<PathBuf, Vec<u8>> = BTreeMap::new();
        let given = companions.iter().chain([&main]).map(|path| Pending { path: path.clone(), module_dir: None });
        let mut seen: HashSet<Pending> = given.clone().collect();
        let mut pending: Vec<(Pending, bool)> = given.map(|file| (file, false)).collect();
        while let Some((Pending { path, module_dir }, in_place)) = pending.pop() {
            let bytes = gathered.read(&path, path == main, language)?;
            let code = String::from_utf8_lossy(&bytes);
            let scan = Scan {
                code: &code,
                file: &path,
                module_dir: module_dir.as_deref(),
                main_dir,
                include_dirs: &include_dirs,
            };
            let references = if alone { Vec::new() } else { language.support.references(&scan) };
            for reference in &references {
                let Some(found) = reference.resolve_to_code() else { continue };
                let named_absolutely = code.contains(&format!("\"{}\"", found.display()));
                let file = Pending { path: normalize(found), module_dir: reference.module_dir.clone() };
                if seen.insert(file.clone()) {
                    pending.push((file, in_place || named_absolutely || found.starts_with(SYSTEM_INCLUDE)));
                }
            }
            if seen.len() > MAX_FILES {
                return Err(Error::usage(format!("it pulls in more than {MAX_FILES} files"))
                    .in_file(&main)
                    .help("include only what it uses"));
            }
            if in_place { &mut gathered.snapshot.outside } else { &mut contents }.insert(path, bytes);
        }

        let code = contents.remove(&main).unwrap_or_default();
        // A companion from elsewhere is laid beside the main file, over any file of its name.
        let beside = |path: &PathBuf| {
            if path.starts_with(main_dir) { path.clone() } else { main_dir.join(path.file_name().unwrap_or_default()) }
        };
        for companion in &companions {
            let content = contents.remove(companion);
            contents.extend(content.map(|content| (beside(companion), content)));
        }
        include_dirs.retain(|dir| contents.keys().any(|path| path.starts_with(dir)));
        let holds_all = |dir: &&Path| contents.keys().chain(&include_dirs).all(|path| path.starts_with(dir));
        gathered.base = main_dir.ancestors().find(holds_all).unwrap_or(Path::new("")).to_owned();
        let base = gathered.base.clone();
        let copy = |path: &Path| mirrored(Path::new(ROOT), path.strip_prefix(&base).unwrap_or(path));
        gathered.snapshot.files = contents.into_iter().map(|(path, content)| (copy(&path), content)).collect();
        gathered.snapshot.include_dirs = include_dirs.iter().map(|dir| copy(dir)).collect();
        let name = gathered.main_name(&code, &main, language, !companions.is_empty());
        let mut target = copy(main_dir).join(&name);
        while gathered.snapshot.files.contains_key(&target) {
            target.set_file_name(format!("_{}", target.file_name().unwrap_or_default().display()));
        }
        gathered.snapshot.files.insert(target.clone(), code);
        gathered.users_file = target.clone();
        let compiled = companions.iter().filter(|path| {
            *path != &main
                && path
                    .extension()
                    .is_some_and(|extension| language.extensions.iter().any(|known| extension == known.as_str()))
        });
        gathered.snapshot.sources = [target].into_iter().chain(compiled.map(|path| copy(&beside(path)))).collect();
        gathered.originals.sort_by_key(|path| *path != main);
        Ok(gathered)
    }

    /// A file's bytes, as UTF-8 where they were text in another encoding.
    fn read(&mut self, path: &Path, is_main: bool, language: &Language) -> Result<Vec<u8>> {
        let bytes = files::read_bytes(path)?;
        self.originals.push(path.to_owned());
        let converted = match files::decode(&bytes, path) {
            // A stray Latin-1 byte in a comment is no trouble to a C compiler.
            Ok((_, encoding)) if encoding.is_single_byte() => None,
            Ok((text, encoding))
                if encoding != UTF_8 && encoding.is_ascii_compatible() && language.support.declares_encoding(&text) =>
            {
                None
            }
            Ok((text, encoding)) => {
                if encoding != UTF_8 {
                    self.notices
                        .push(Notice::SourceConverted { file: self.here.show(path), encoding: encoding.name() });
                }
                // Old Mac line ends would make one long line, and so one long comment.
                Some(if text.contains('\n') { text.into_owned() } else { files::unix_lines(&text) }.into_bytes())
            }
            Err(error) if is_main && bytes.contains(&0) => return Err(error),
            Err(_) => None,
        };
        Ok(converted.unwrap_or(bytes))
    }

    /// An ASCII name, since some compilers cannot open others.
    fn main_name(&mut self, code: &[u8], path: &Path, language: &Language, has_companions: bool) -> String {
        let extension = if path.extension().is_some_and(|own| own == MODULE_EXTENSION) {
            MODULE_EXTENSION
        } else {
            language.extension()
        };
        let mut stem = "main".to_owned();
        if let Some(entry) = language.support.entry(&String::from_utf8_lossy(code)) {
            (stem, self.snapshot.class) = (entry.file_stem, entry.class);
        } else if has_companions
            && let Some(own) = path.file_stem().and_then(|own| own.to_str()).filter(|own| own.is_ascii())
        {
            // Its companions may refer to it by name.
            stem = own.to_owned();
        }
        format!("{stem}.{extension}")
    }

    /// Puts a function and its driver in place of the main file.
    pub fn adopt(&mut self, driven: Driven, language: &Language) -> Signature {
        let main = self.snapshot.sources.remove(0);
        self.snapshot.files.remove(&main);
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

    /// The names that messages from a build in `dir` use, with the user's own for each, longest first.
    pub fn aliases(&self, dir: &Path) -> Vec<(String, String)> {
        let real = self.originals.first().map_or(String::new(), |main| self.here.show(main));
        let separator = std::path::MAIN_SEPARATOR;
        let base = format!("{}{separator}", self.here.show(&self.base).trim_end_matches(separator));
        let bare = self.users_file.file_name().unwrap_or_default().display();
        let mut aliases = Vec::new();
        if !dir.as_os_str().is_empty() {
            aliases.push((format!("{}{separator}{ROOT}", dir.display()), ROOT.to_owned()));
        }
        // A JVM trace and a `#line` give the file's name alone.
        aliases.push((format!("({bare}:"), format!("({}:", self.users_file.display())));
        aliases.push((format!("\n{bare}:"), format!("\n{}:", self.users_file.display())));
        aliases.push((format!(" {bare}:"), format!(" {}:", self.users_file.display())));
        aliases.push((self.users_file.display().to_string(), real));
        aliases.push((format!("{ROOT}{separator}"), base));
        aliases
    }
}
