//! Sets of files that are written as a new folder or zip, whole or not at all.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::folder;
use crate::cache::{self, Cache, FileDigest};
use crate::files;
use crate::model::{Error, IoContext, Result};

/// A staging folder, and the two things in it.
const STAGING_PREFIX: &str = ".judge-staging-";
const CONTENT: &str = "content";
const LOCK: &str = "lock";

/// Files by relative name.
pub type Tree = BTreeMap<String, Vec<u8>>;

enum Content {
    Bytes(Vec<u8>),
    Copy(PathBuf),
    /// A text file, given LF line ends, a final newline and no byte-order mark.
    Tidied(PathBuf),
}

impl Content {
    fn open(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Content::Bytes(bytes) => Box::new(&bytes[..]),
            Content::Copy(path) => Box::new(File::open(path).reading(path)?),
            Content::Tidied(path) => Box::new(io::Cursor::new(tidy(fs::read(path).reading(path)?))),
        })
    }
}

/// As when a case is judged, no encoding is guessed: a file that is neither marked nor UTF-8 keeps its bytes.
fn tidy(bytes: Vec<u8>) -> Vec<u8> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed || text.contains('\0') {
        return bytes;
    }
    text.lines().flat_map(|line| [line, "\n"]).collect::<String>().into()
}

#[derive(Default)]
pub struct Layout(BTreeMap<String, Content>);

impl Layout {
    pub fn put(&mut self, name: impl Into<String>, content: impl Into<Vec<u8>>) {
        self.0.insert(name.into(), Content::Bytes(content.into()));
    }

    pub fn put_tree(&mut self, folder: &str, tree: Tree) {
        self.0.extend(tree.into_iter().map(|(name, content)| (format!("{folder}/{name}"), Content::Bytes(content))));
    }

    /// A case file, as judge reads it: byte for byte when `verbatim`, and tidied otherwise.
    pub fn put_case(&mut self, name: impl Into<String>, path: &Path, verbatim: bool) {
        let content = if verbatim { Content::Copy } else { Content::Tidied };
        self.0.insert(name.into(), content(path.to_owned()));
    }

    /// `folder/stem.extension`, numbered if a file or folder has that name in any case of letters.
    pub fn free_name(&self, folder: &str, stem: &str, extension: &str) -> String {
        let names: Vec<PathBuf> = self.0.keys().map(|name| name.to_lowercase().into()).collect();
        let is_free = |name: &String| !names.iter().any(|other| other.starts_with(name.to_lowercase()));
        let dot = if extension.is_empty() { "" } else { "." };
        let suffixes = [String::new()].into_iter().chain((2..).map(|number| format!("_{number}")));
        suffixes.map(|suffix| format!("{folder}/{stem}{suffix}{dot}{extension}")).find(is_free).unwrap_or_default()
    }

    fn fill(&self, staging: &Path, dir: &Path) -> Result<()> {
        for (name, content) in &self.0 {
            create(&staging.join(name), content.open()?, is_script(name)).writing(dir.join(name))?;
        }
        Ok(())
    }

    /// Writes the folder in the cache, where a killed command leaves nothing in the user's way.
    pub fn stage<'a>(&'a self, dir: &'a Path, cache: &Cache) -> Result<Staged<'a>> {
        let staging = cache.temp_dir()?;
        let content = staging.path().join(CONTENT);
        fs::create_dir(&content).writing(dir)?;
        self.fill(&content, dir)?;
        Ok(Staged { layout: self, dir, content, _staging: staging })
    }

    pub fn write_zip(&self, path: &Path) -> Result<()> {
        let mut zip = ZipWriter::new(BufWriter::new(tempfile::tempfile().writing(path)?)).set_auto_large_file();
        for (name, content) in &self.0 {
            let options = SimpleFileOptions::default().unix_permissions(if is_script(name) { 0o755 } else { 0o644 });
            zip.start_file(name, options).map_err(io::Error::other).writing(path)?;
            io::copy(&mut content.open()?, &mut zip).writing(path)?;
        }
        let mut file = zip.finish().map_err(io::Error::other).writing(path)?;
        file.flush().and_then(|()| io::Seek::rewind(&mut file)).writing(path)?;
        if files::write_new(path, file.get_mut())? { Ok(()) } else { Err(taken(path)) }
    }
}

/// A folder that is complete, and not yet in its place.
pub struct Staged<'a> {
    layout: &'a Layout,
    dir: &'a Path,
    content: PathBuf,
    _staging: TempDir,
}

impl Staged<'_> {
    /// Whether its place holds these very files already.
    pub fn is_in_place(&self) -> bool {
        let hashes = |dir: &Path| -> Option<Vec<_>> {
            let hash = |path: &PathBuf| Some((files::relative_name(path, dir), FileDigest::read(path).ok()?.hash));
            files::walk(dir, folder::DEPTH_CAP).ok()?.iter().map(hash).collect()
        };
        hashes(self.dir).is_some_and(|present| Some(present) == hashes(&self.content))
    }

    pub fn put_in_place(&self) -> Result<()> {
        let (dir, parent) = (self.dir, self.dir.parent().unwrap_or(self.dir));
        refuse_existing(dir)?;
        fs::create_dir_all(parent).writing(dir)?;
        remove_abandoned(parent);
        // The cache may be on another file system, and then the folder is written again beside its place.
        if fs::rename(&self.content, dir).is_ok() || fill_once(dir, |staging| self.layout.fill(staging, dir))? {
            Ok(())
        } else {
            Err(taken(dir))
        }
    }
}

/// Removes what killed commands had staged in `parent`. A command that is still at work holds its lock.
fn remove_abandoned(parent: &Path) {
    for staging in folder::list_where(parent, |name| name.starts_with(STAGING_PREFIX)).unwrap_or_default() {
        // The content comes after the lock.
        let is_begun = staging.path.join(CONTENT).exists();
        if is_begun && File::open(staging.path.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
            fs::remove_dir_all(staging.path).ok();
        }
    }
}

fn taken(path: &Path) -> Error {
    let help = "remove it, or choose another name";
    Error::usage("it exists already, and judge overwrites nothing").in_file(path).help(help)
}

pub fn refuse_existing(path: &Path) -> Result<()> {
    if fs::symlink_metadata(path).is_ok() { Err(taken(path)) } else { Ok(()) }
}

/// `name` in the letters, digits, `_` and `-` that every judge and file system takes.
pub fn portable(name: &str, keep: impl Fn(char) -> bool) -> String {
    let plain: String = name.chars().take(60).map(|c| if keep(c) || "_-".contains(c) { c } else { '_' }).collect();
    Some(plain.trim_matches(['_', '-'])).filter(|plain| !plain.is_empty()).unwrap_or("x").to_owned()
}

pub fn short_hash(value: &impl Hash) -> String {
    cache::key_of(value)[..20].to_owned()
}

pub fn is_script(name: &str) -> bool {
    matches!(folder::file_name(Path::new(name)).as_str(), "build" | "run") || name.ends_with(".sh")
}

/// Makes the new file `path`, and returns its size.
#[cfg_attr(not(unix), expect(unused_variables))]
pub fn create(path: &Path, mut content: impl Read, is_executable: bool) -> io::Result<u64> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = File::create_new(path)?;
    #[cfg(unix)]
    if is_executable {
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    io::copy(&mut content, &mut file)
}

/// Makes the folder `dir` whole with `fill`, and returns false, changing nothing, when it exists already.
pub fn fill_once(dir: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<bool> {
    if dir.is_dir() {
        return Ok(false);
    }
    let parent = dir.parent().unwrap_or(dir);
    fs::create_dir_all(parent).writing(dir)?;
    remove_abandoned(parent);
    let staging = tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(parent).writing(dir)?;
    let lock = File::create(staging.path().join(LOCK)).writing(dir)?;
    // Where the file system has no locks, nothing is ever taken for abandoned.
    lock.lock().ok();
    // A temporary folder is private, and what is made inside it gets the usual permissions.
    let content = staging.path().join(CONTENT);
    fs::create_dir(&content).writing(dir)?;
    fill(&content)?;
    match fs::rename(&content, dir) {
        Err(_) if dir.is_dir() => Ok(false),
        renamed => renamed.map(|()| true).writing(dir),
    }
}
