//! Unpacking a zip that nobody has vouched for.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use zip::ZipArchive;

use super::{DEPTH_CAP, ENTRY_CAP, folder, layout};
use crate::files;
use crate::model::{Bytes, Error, IoContext, Result, text};

/// The most that an archive, with the archives in it, may unpack to.
const MAX_SIZE: Bytes = Bytes::mib(2048);
/// Past this size, an archive may not grow more than [`MAX_RATIO`] times.
const RATIO_THRESHOLD: Bytes = Bytes::mib(256);
const MAX_RATIO: u64 = 200;
const MAX_LINK_LENGTH: u64 = 4096;

type Archive = ZipArchive<BufReader<File>>;

/// What an archive and those inside it have unpacked to so far.
#[derive(Default)]
pub struct Budget {
    /// The size of the outermost archive.
    packed: Option<u64>,
    bytes: u64,
    entries: usize,
}

impl Budget {
    fn spend(&mut self, size: u64) -> Result<()> {
        self.bytes = self.bytes.saturating_add(size);
        self.entries += 1;
        let limit = if self.bytes > MAX_SIZE.0 {
            MAX_SIZE.to_string()
        } else if self.bytes > RATIO_THRESHOLD.0 && self.bytes / MAX_RATIO > self.packed.unwrap_or(0) {
            format!("{MAX_RATIO} times its own size (for one that unpacks past {RATIO_THRESHOLD})")
        } else if self.entries > ENTRY_CAP {
            format!("{ENTRY_CAP} files")
        } else {
            return Ok(());
        };
        Err(Error::usage(format!("the archive unpacks to more than the limit of {limit}"))
            .help("if you trust it, unpack it yourself and name the folder"))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    File,
    Executable,
    Folder,
    Link,
}

#[derive(Hash)]
struct Member {
    index: usize,
    path: PathBuf,
    size: u64,
    checksum: u32,
    kind: Kind,
}

pub fn is_archive(path: &Path) -> bool {
    ["zip", "kpp"].iter().any(|known| folder::extension(path).eq_ignore_ascii_case(known))
}

/// Unpacks `zip` below `scratch`, unless it is there already. Returns the folder that holds its content.
pub fn unpack(zip: &Path, scratch: &Path, budget: &mut Budget) -> Result<PathBuf> {
    let file = File::open(zip).reading(zip)?;
    let metadata = file.metadata().reading(zip)?;
    budget.packed.get_or_insert(metadata.len());
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|cause| damaged(cause).in_file(zip))?;
    let encoding = name_encoding(&archive, zip)?;
    let members = members(&archive, encoding, budget).map_err(|error| error.in_file(zip))?;

    let versions = scratch.join(format!("zip-{}", layout::short_hash(&zip)));
    let current = layout::short_hash(&(metadata.len(), metadata.modified().ok(), &members));
    let root = versions.join(&current);
    layout::fill_once(&root, |dir| extract(&mut archive, &members, dir)).map_err(|error| error.in_file(zip))?;
    for old in folder::list(&versions)?.into_iter().filter(|entry| entry.name != current) {
        // Only space is lost when an earlier version cannot be removed.
        fs::remove_dir_all(old.path).ok();
    }
    let root = folder::real_path(&root)?;
    match folder::list(&root)?.as_slice() {
        [only] if only.is_dir => folder::resolve(&only.path, &root),
        _ => Ok(root),
    }
}

fn damaged(cause: impl Display) -> Error {
    Error::usage(format!("it is not a readable zip archive: {cause}"))
        .help("download it again, or unpack it yourself and name the folder")
}

fn refusal(member: impl Display, why: &str) -> Error {
    Error::usage(format!("its member `{}` {why}", text::clip(&member.to_string(), 200)))
        .help("ask for an archive that holds only its own files, each once")
}

/// Windows writes names in its own code page, and does not say which. All the names together tell it better than one.
fn name_encoding(archive: &Archive, zip: &Path) -> Result<&'static Encoding> {
    let names = (0..archive.len()).filter_map(|index| Some(archive.by_index_data(index).ok()?.name_raw().to_vec()));
    let names: Vec<_> = names.filter(|name| str::from_utf8(name).is_err()).collect();
    Ok(files::decode(&names.join(&b'\n'), zip).map_err(|_| damaged("its names are not text").in_file(zip))?.1)
}

/// Checks the whole table of contents before a byte is written.
fn members(archive: &Archive, encoding: &'static Encoding, budget: &mut Budget) -> Result<Vec<Member>> {
    if archive.has_duplicate_names() {
        return Err(damaged("two members have the same name"));
    }
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(damaged)?;
        budget.spend(entry.size())?;
        let raw = entry.name_raw();
        let name = str::from_utf8(raw).map_or_else(|_| encoding.decode_without_bom_handling(raw).0, Into::into);
        let path = folder::enclosed(&name).ok_or_else(|| refusal(&name, "would land outside the archive's folder"))?;
        if path.components().count() > DEPTH_CAP {
            return Err(refusal(&name, &format!("is deeper than the limit of {DEPTH_CAP} folders")));
        }
        if entry.encrypted() {
            return Err(damaged("it is protected by a password"));
        }
        let kind = if name.ends_with(['/', '\\']) || path.as_os_str().is_empty() {
            Kind::Folder
        } else if entry.is_symlink() {
            Kind::Link
        } else if entry.unix_mode().unwrap_or(0) & 0o100 != 0 || layout::is_script(&name) {
            Kind::Executable
        } else {
            Kind::File
        };
        members.push(Member { index, path, size: entry.size(), checksum: entry.crc32(), kind });
    }
    let leaves: HashSet<&Path> = members.iter().filter(|m| m.kind != Kind::Folder).map(|m| m.path.as_path()).collect();
    match members.iter().find(|member| member.path.ancestors().skip(1).any(|parent| leaves.contains(parent))) {
        Some(member) => Err(refusal(member.path.display(), "lies inside a link or a file, and could land outside")),
        None => Ok(members),
    }
}

fn extract(archive: &mut Archive, members: &[Member], root: &Path) -> Result<()> {
    let root = &folder::real_path(root)?;
    // Every folder and file exists before the first link does, so nothing is ever written through a link.
    let mut links = Vec::new();
    for member in members {
        let path = root.join(&member.path);
        fs::create_dir_all(path.parent().unwrap_or(root)).writing(&path)?;
        let content = archive.by_index(member.index).map_err(damaged)?;
        match member.kind {
            Kind::Folder => fs::create_dir_all(&path).writing(&path)?,
            Kind::Link => {
                let mut target = String::new();
                content.take(MAX_LINK_LENGTH).read_to_string(&mut target).map_err(damaged)?;
                links.push((member, path, target));
            }
            Kind::File | Kind::Executable => copy(content, member, &path)?,
        }
    }
    let outside = |member: &Member| refusal(member.path.display(), "is a link to something outside the archive");
    for (member, path, target) in &links {
        if Path::new(target).has_root() {
            return Err(outside(member));
        }
        #[cfg(unix)]
        let linked = std::os::unix::fs::symlink(target, path);
        #[cfg(not(unix))]
        let linked = folder::resolve(&path.with_file_name(target), root)
            .map_err(io::Error::other)
            .and_then(|real| fs::hard_link(real, path));
        linked.map_err(|cause| refusal(member.path.display(), &format!("is a link that cannot be made: {cause}")))?;
    }
    let escaping = links.iter().find(|(_, path, _)| !folder::real_path(path).is_ok_and(|real| real.starts_with(root)));
    escaping.map_or(Ok(()), |(member, ..)| Err(outside(member)))
}

/// Stops one byte past the size that the table of contents declared, which is what the caps were held to.
fn copy(content: impl Read, member: &Member, path: &Path) -> Result<()> {
    let content = BufReader::with_capacity(1 << 16, content.take(member.size + 1));
    let duplicate = || refusal(member.path.display(), "has the same name as another");
    match layout::create(path, content, member.kind == Kind::Executable) {
        Ok(size) if size > member.size => Err(damaged("a member is larger than it claims")),
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Err(duplicate()),
        // What the system did not report comes from the decompressor.
        Err(cause) if cause.raw_os_error().is_none() => Err(damaged(cause)),
        written => written.map(drop).writing(path),
    }
}
