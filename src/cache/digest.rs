//! What one pass over a file learns, and the stamp that says when it must be read again.

use std::fs::{self, File, Metadata};
use std::hash::{Hash, Hasher};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::key_of;

/// Two writes this close may leave the same time: on a file system that keeps whole seconds, and on any other.
const COARSE_SETTLING: Duration = Duration::from_secs(2);
const FINE_SETTLING: Duration = Duration::from_millis(30);

/// Size, modification time, change time (both in nanoseconds) and inode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp(u64, u64, u64, u64);

fn nanos(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Stamp> {
        fs::metadata(path).map(|metadata| Stamp::from(&metadata))
    }

    pub fn size(self) -> u64 {
        self.0
    }

    /// Whether any later change is sure to give another stamp. Without a change time, it never is.
    pub fn is_settled(self) -> bool {
        cfg!(unix) && self.is_before(SystemTime::now())
    }

    /// Whether the file's last change surely came before `time`.
    pub fn is_before(self, time: SystemTime) -> bool {
        // A modification time can be set to anything, even a future one; a change time cannot.
        let changed = if cfg!(unix) { self.2 } else { self.1 };
        let is_coarse = changed.is_multiple_of(10_000_000);
        changed < nanos(time - if is_coarse { COARSE_SETTLING } else { FINE_SETTLING })
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Stamp {
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            let seconds = (metadata.ctime() as u64).wrapping_mul(1_000_000_000);
            (seconds.wrapping_add(metadata.ctime_nsec() as u64), metadata.ino())
        };
        #[cfg(not(unix))]
        let (changed, inode) = (0, 0);
        Stamp(metadata.len(), metadata.modified().map_or(0, nanos), changed, inode)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileDigest {
    pub stamp: Stamp,
    /// BLAKE3, in hex: of the content, or of the stamp where that stands for it.
    pub hash: String,
    /// The name of the encoding that its byte-order mark gives.
    pub mark: Option<String>,
    /// It is text with a carriage return, or with no final newline.
    pub untidy: bool,
}

/// Only the content counts in a key: the stamp is how it is known to be unchanged.
impl Hash for FileDigest {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}

/// How much of a file is looked at. Unless its content is hashed, its stamp stands for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scan {
    Content,
    LineEnds,
    /// Only for a byte-order mark. It is never found `untidy`.
    Start,
}

impl FileDigest {
    pub fn read(path: &Path) -> io::Result<FileDigest> {
        FileDigest::scan(path, Scan::Content)
    }

    pub fn scan(path: &Path, scan: Scan) -> io::Result<FileDigest> {
        let file = File::open(path)?;
        let stamp = Stamp::from(&file.metadata()?);
        // A stamp that a later write could repeat must not be recognised again.
        let unique = (!stamp.is_settled()).then(SystemTime::now);
        let mut reader = BufReader::with_capacity(stamp.size().clamp(64, 1 << 17) as usize, file);
        let mark = encoding_rs::Encoding::for_bom(reader.fill_buf()?).map(|(encoding, _)| encoding.name().to_owned());
        let mut hasher = blake3::Hasher::new();
        let (mut has_return, mut is_binary, mut last) = (false, false, b'\n');
        if scan != Scan::Content {
            hasher.update(key_of(&(path, stamp, unique)).as_bytes());
        }
        while scan != Scan::Start
            && let chunk @ [.., end] = reader.fill_buf()?
        {
            if scan == Scan::Content {
                hasher.update(chunk);
            }
            if !is_binary && memchr::memchr2(b'\r', 0, chunk).is_some() {
                has_return = true;
                is_binary = memchr::memchr(0, chunk).is_some();
            }
            last = *end;
            let length = chunk.len();
            reader.consume(length);
        }
        let untidy = !is_binary && (has_return || last != b'\n');
        Ok(FileDigest { stamp, hash: hasher.finalize().to_hex().to_string(), mark, untidy })
    }

    /// Whether the file at `path` still has this content.
    pub fn still_matches(&self, path: &Path) -> bool {
        Stamp::of(path).is_ok_and(|stamp| stamp == self.stamp)
            || FileDigest::read(path).is_ok_and(|now| now.hash == self.hash)
    }
}
