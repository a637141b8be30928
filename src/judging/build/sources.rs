//! Takes the snapshot of a program's source files, and remembers where they came from.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;

use crate::files::{self, WorkingDir};
use crate::judging::Request;
use crate::languages::Language;
use crate::languages::build::Snapshot;
use crate::languages::dependencies::{Scan, folder_of, mirrored, normalize};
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

impl Sources {
    /// Reads `source` and, unless it must stand `alone`, every local file that it leads to.
    pub fn gather(request: &Request, source: &Source, alone: bool) -> Result<Sources> {
        let (language, here) = (request.language_of(source)?, &request.context.here);
        let absolute = |path: &PathBuf| normalize(&here.join(path));
        let main = absolute(&source.path);
        let companions: Vec<PathBuf> = source.companions.iter().map(absolute).collect();
        let searched = source.include_dirs.iter().chain(&request.config().include_dirs);
        let include_dirs = &Vec::from_iter(searched.map(absolute).chain([SYSTEM_INCLUDE.into()]));

        let mut sources = Sources { here: here.clone(), ..Sources::default() };
        let mut contents = BTreeMap::new();
        // One file may be several modules, so each is known by its path and the folder of its own modules.
        let given = companions.iter().chain([&main]).map(|path| (path.clone(), None::<PathBuf>));
        let mut seen: HashSet<_> = given.clone().collect();
        let mut pending: Vec<_> = given.map(|file| (file, false)).collect();
        while let Some(((path, module_dir), in_place)) = pending.pop() {
            let bytes = sources.read(&path, path == main, language)?;
            let (code, module_dir) = (String::from_utf8_lossy(&bytes), module_dir.as_deref());
            let scan = Scan { code: &code, file: &path, module_dir, main_dir: folder_of(&main), include_dirs };
            let references = if alone { Vec::new() } else { language.support.references(&scan) };
            for reference in &references {
                let Some(found) = reference.resolve_to_code() else { continue };
                let named_absolutely = code.contains(&format!("\"{}\"", found.display()));
                let file = (normalize(found), reference.module_dir.clone());
                if seen.insert(file.clone()) {
                    pending.push((file, in_place || named_absolutely || found.starts_with(SYSTEM_INCLUDE)));
                }
            }
            if seen.len() > MAX_FILES {
                let message = format!("it pulls in more than {MAX_FILES} files");
                return Err(Error::usage(message).in_file(&main).help("include only what it uses"));
            }
            if in_place { &mut sources.snapshot.outside } else { &mut contents }.insert(path, bytes);
        }
        sources.originals.sort_by_key(|path| *path != main);

        let main_dir = folder_of(&main);
        let code = contents.remove(&main).unwrap_or_default();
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
        snapshot.include_dirs = used_dirs.iter().map(|dir| copy(dir)).collect();
        snapshot.files = contents.into_iter().map(|(path, content)| (copy(&path), content)).collect();
        while snapshot.files.contains_key(&target) {
            target.set_file_name(format!("_{}", target.file_name().unwrap_or_default().display()));
        }
        snapshot.files.insert(target.clone(), code);
        let is_own = |extension: &OsStr| language.extensions.iter().any(|known| extension == known.as_str());
        let compiled = companions.iter().filter(|path| **path != main && path.extension().is_some_and(is_own));
        snapshot.sources = [target.clone()].into_iter().chain(compiled.map(|path| copy(&beside(path)))).collect();
        Ok(Sources { users_file: target, base: base.to_owned(), ..sources })
    }

    /// A file's bytes, as UTF-8 where they were text in another encoding.
    fn read(&mut self, path: &Path, is_main: bool, language: &Language) -> Result<Vec<u8>> {
        let bytes = files::read_bytes(path)?;
        self.originals.push(path.to_owned());
        let (text, encoding) = match files::decode(&bytes, path) {
            Ok((text, encoding)) => (text.into_owned(), encoding),
            Err(error) if is_main && bytes.contains(&0) => return Err(error),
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
        for before in ['(', '\n', ' '] {
            aliases.push((format!("{before}{bare}:"), format!("{before}{}:", self.users_file.display())));
        }
        aliases.push((self.users_file.display().to_string(), real));
        aliases.push((format!("{ROOT}{separator}"), base));
        aliases
    }
}
