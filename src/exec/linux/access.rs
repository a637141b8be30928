//! Which files a sandboxed program may touch, as Landlock rules.

use std::collections::VecDeque;
use std::fs;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::ptr;

use landlock::{ABI, Access, AccessFs, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope};
use rustix::fs::{Mode, OFlags};

use crate::exec::Job;

/// The versions of Landlock that brought what is needed.
pub const GOVERNS_TRUNCATION: i64 = 3;
pub const GOVERNS_SIGNALS: i64 = 6;

/// What any program may read. In `/proc`, Landlock itself hides other processes' memory, environment and files.
const SYSTEM: [&[&str]; 5] = [PROGRAMS, PACKAGES, KERNEL, DEVICES, OPENSSL];
const PROGRAMS: &[&str] = &["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
const PACKAGES: &[&str] = &["/nix/store", "/gnu/store", "/opt/rh", "/home/linuxbrew/.linuxbrew"];
const KERNEL: &[&str] = &["/proc", "/sys/devices/system/cpu", "/sys/fs/cgroup", "/sys/kernel/mm/transparent_hugepage"];
const DEVICES: &[&str] = &["/dev/random", "/dev/urandom", "/dev/zero"];
const OPENSSL: &[&str] = &["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"];
/// The entries of `/etc` that the C library and toolchains need start with one of these. The rest may hold credentials.
const ETC_SYSTEM: &[&str] = &["ld.so.", "ld-musl", "localtime", "timezone", "nsswitch.conf", "os-release"];
const ETC_TOOLCHAINS: &[&str] = &["crypto-policies", "java", "python", "pypy", "perl", "clang", "mono", "fpc"];
/// What a virtual environment or a conda prefix keeps at its top, besides a folder named after its target.
const TOOLCHAIN_PARTS: &[&str] = &["bin", "lib", "lib64", "libexec", "include", "share", "ssl", VENV_MARK];
const VENV_MARK: &str = "pyvenv.cfg";
/// How many rule sets are kept for reuse.
const MAX_CACHED: usize = 8;

/// The kernel's version of Landlock, or 0 without it.
pub fn version() -> i64 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, ptr::null::<u8>(), 0usize, ASK_VERSION) }.max(0) as i64
}

/// A file's device and inode.
type Identity = (u64, u64);

fn identity(path: &Path) -> Option<Identity> {
    fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
}

/// A rule holds a file, not its name, so a set is good for as long as the names lead to the same files.
#[derive(PartialEq)]
struct Grant {
    file: Option<Identity>,
    writable: bool,
}

struct RuleSet {
    grants: Vec<Grant>,
    descriptor: OwnedFd,
    /// The files whose rules last only while they are open.
    _held: Vec<OwnedFd>,
}

#[derive(Default)]
pub struct Rules {
    /// The secret folders as they were named.
    secret_names: Vec<PathBuf>,
    /// The executor for which the fields below were looked up. A launcher is started for the first one that it serves.
    executor_id: Option<usize>,
    secret: Vec<PathBuf>,
    secret_files: Vec<Identity>,
    /// The folders that have a secret somewhere below them.
    above_secret: Vec<Identity>,
    system: Vec<OwnedFd>,
    devices_of_9p: Vec<u64>,
    recent: VecDeque<RuleSet>,
}

impl Rules {
    pub fn new(secret_names: Vec<PathBuf>) -> Rules {
        let mut rules = Rules { secret_names, ..Rules::default() };
        rules.refresh();
        rules
    }

    /// Looks everything up afresh. Between requests a secret folder may be replaced, or a toolchain installed.
    fn refresh(&mut self) {
        self.recent.clear();
        self.devices_of_9p = devices_of_9p();
        self.secret = self.secret_names.iter().filter_map(|path| real_path(path)).collect();
        self.secret_files = self.secret.iter().filter_map(|path| identity(path)).collect();
        self.above_secret = self.secret.iter().flat_map(|path| path.ancestors().skip(1)).filter_map(identity).collect();
        let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
            let (name, mut prefixes) = (entry.file_name(), ETC_SYSTEM.iter().chain(ETC_TOOLCHAINS));
            name == "passwd" || prefixes.any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
        });
        let paths = SYSTEM.concat().into_iter().map(PathBuf::from).chain(settings.map(|entry| entry.path()));
        self.system = paths.flat_map(|path| self.without_secrets(&path)).filter_map(|path| handle(&path)).collect();
    }

    /// What a grant of `path` opens. A toolchain can be installed on top of the user's files, as by `python3 -m venv .`,
    /// and then only its own parts are opened.
    fn readable_parts(&self, path: &Path) -> Vec<PathBuf> {
        let is_secret = |path: &Path| identity(path).is_some_and(|file| self.secret_files.contains(&file));
        if !is_secret(path) && !path.join(VENV_MARK).is_file() {
            return self.without_secrets(path);
        }
        let is_part = |name: &str| TOOLCHAIN_PARTS.contains(&name) || name.ends_with("-conda-linux-gnu");
        let parts = entries_except_links(path)
            .filter(|part| part.file_name().and_then(|name| name.to_str()).is_some_and(is_part) && !is_secret(part));
        parts.flat_map(|part| self.without_secrets(&part)).collect()
    }

    /// `path` itself, or, when a secret folder lies below it, everything there but that.
    fn without_secrets(&self, path: &Path) -> Vec<PathBuf> {
        match identity(path) {
            None => return Vec::new(),
            Some(file) if !self.above_secret.contains(&file) => return vec![path.to_owned()],
            Some(_) => {}
        }
        let (mut pending, mut found) = (Vec::from_iter(path.canonicalize()), Vec::new());
        while let Some(path) = pending.pop() {
            if !self.secret.iter().any(|secret| *secret != path && secret.starts_with(&path)) {
                found.push(path);
                continue;
            }
            pending.extend(entries_except_links(&path).filter(|path| !self.secret.contains(path)));
        }
        found
    }

    /// The rule set for `job`, open until the next call.
    pub fn for_job(&mut self, job: &Job) -> io::Result<RawFd> {
        if self.executor_id.replace(job.executor_id).is_some_and(|known| known != job.executor_id) {
            self.refresh();
        }
        let readable = job.readable.iter().map(|path| (Path::new(path), false));
        let grants: Vec<Grant> = readable
            .chain(job.writable_paths().map(|path| (path, true)))
            .map(|(path, writable)| Grant { file: identity(path), writable })
            .collect();
        let known = self.recent.iter().position(|known| known.grants == grants);
        let entry = match known.and_then(|index| self.recent.remove(index)) {
            Some(entry) => entry,
            None => self.build(job, grants).map_err(io::Error::other)?.ok_or(io::ErrorKind::Unsupported)?,
        };
        let rules = entry.descriptor.as_raw_fd();
        self.recent.push_front(entry);
        self.recent.truncate(MAX_CACHED);
        Ok(rules)
    }

    fn is_on_9p(&self, file: &OwnedFd) -> bool {
        !self.devices_of_9p.is_empty()
            && rustix::fs::fstat(file).is_ok_and(|it| self.devices_of_9p.contains(&it.st_dev))
    }

    fn build(&self, job: &Job, grants: Vec<Grant>) -> Result<Option<RuleSet>, landlock::RulesetError> {
        let all = AccessFs::from_all(ABI::V5);
        let read = AccessFs::from_read(ABI::V5);
        // A link or a pipe in place of an output file would lead the harness to the answer, or hang it.
        let special = AccessFs::MakeSym | AccessFs::MakeFifo | AccessFs::MakeSock;
        let write = all & !(special | AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev);

        // The crate leaves out the rights that this kernel, or this kind of file, does not have.
        let mut rules = Ruleset::default().handle_access(all)?.scope(Scope::from_all(ABI::V6))?.create()?;
        for file in &self.system {
            rules = rules.add_rule(PathBeneath::new(file, read))?;
        }
        let readable = job.readable.iter().flat_map(|path| self.readable_parts(path.as_ref())).map(|path| (path, read));
        let writable = job.writable_paths().map(|path| (path.to_owned(), write));
        let mut held = Vec::new();
        for (path, access) in readable.chain(writable).chain([("/dev/null".into(), write)]) {
            if let Some(file) = handle(&path) {
                rules = rules.add_rule(PathBeneath::new(&file, access))?;
                if self.is_on_9p(&file) {
                    held.push(file);
                }
            }
        }
        Ok(Option::from(rules).map(|descriptor| RuleSet { grants, descriptor, _held: held }))
    }
}

/// 9p, which serves `/mnt/c` in WSL 2, makes a new inode for a file that nobody has open, and a rule is tied to the
/// inode. `statfs` cannot tell these mounts, since it may give the type of the server's own file system.
fn devices_of_9p() -> Vec<u64> {
    let device = |mount: &str| {
        let (major, minor) = mount.split(' ').nth(2)?.split_once(':')?;
        Some(rustix::fs::makedev(major.parse().ok()?, minor.parse().ok()?))
    };
    let mounts = fs::read("/proc/self/mountinfo").unwrap_or_default();
    String::from_utf8_lossy(&mounts).lines().filter(|mount| mount.contains(" - 9p ")).filter_map(device).collect()
}

/// A rule for a link would open whatever it leads to.
fn entries_except_links(dir: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink())).map(|entry| entry.path())
}

/// `path` with links resolved. Its end need not exist: the folder for logins is made by the first login.
fn real_path(path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|start| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?)))
}

fn handle(path: &Path) -> Option<OwnedFd> {
    rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()
}
