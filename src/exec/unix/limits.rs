//! The resource limits that the kernel holds a program to.

use std::io;
use std::sync::LazyLock;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::exec::job::MAX_THREADS;
use crate::exec::{Job, Role};

/// Compilers recurse deeply too, but their memory limit is far more than a stack needs.
const COMPILER_STACK: u64 = 64 << 20;

/// The C library gives every new thread a stack as large as the limit, and the kernel refuses a single
/// reservation that is larger than the machine.
static MAX_STACK: LazyLock<u64> = LazyLock::new(|| {
    // SAFETY: this only reads a setting.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
    (pages as u64).saturating_mul(rustix::param::page_size() as u64) / 4 * 3
});

pub struct Limits([(Resource, u64); 4]);

impl Limits {
    pub fn of(job: &Job) -> Limits {
        let stack = if job.role == Role::Compiler { COMPILER_STACK } else { job.caps.memory.0 };
        Limits([
            // Whole pages of any size, and enough to start in.
            (Resource::Stack, stack.min(*MAX_STACK).max(1 << 20) & !0xffff),
            // One byte more shows that a file went past the cap rather than up to it.
            (Resource::Fsize, job.file_cap().0.saturating_add(1).min(i64::MAX as u64)),
            // A backstop, should the launcher itself be killed.
            (Resource::Cpu, job.caps.cpu.as_secs().min(1 << 30) + 3),
            (Resource::Core, 0),
        ])
    }

    /// Whether a program that needs `wanted` can run under these. The time is only a backstop, so it may be longer.
    #[cfg(target_os = "linux")]
    pub fn suit(&self, wanted: &Limits) -> bool {
        let suits = |(&(resource, own), &(_, wanted))| own == wanted || (resource == Resource::Cpu && own > wanted);
        self.0.iter().zip(&wanted.0).all(suits)
    }

    /// A sentence for each limit of the shell's that is below what a program may need.
    pub fn inherited() -> Vec<&'static str> {
        macro_rules! warning {
            ($flag:literal, $what:literal) => {
                concat!(
                    "the shell's `ulimit ",
                    $flag,
                    "` limits ",
                    $what,
                    ", which can fail a right program, so failures are not cached; raise it, or use another shell"
                )
            };
        }
        // Runtimes and sanitizers reserve far more address space than they use.
        let needs = [
            (Resource::As, 1 << 45, warning!("-v", "address space")),
            (Resource::Data, 1 << 45, warning!("-d", "memory")),
            (Resource::Nproc, MAX_THREADS as u64, warning!("-u", "processes and threads")),
            (Resource::Fsize, 1 << 30, warning!("-f", "the size of files")),
            (Resource::Cpu, 600, warning!("-t", "CPU time")),
            (Resource::Nofile, 256, warning!("-n", "open files")),
        ];
        let is_short = |resource, need| getrlimit(resource).current.is_some_and(|limit| limit < need);
        needs.into_iter().filter(|&(resource, need, _)| is_short(resource, need)).map(|(.., warning)| warning).collect()
    }

    /// Limits the calling process. It allocates nothing, so it may run between fork and exec.
    pub fn apply(&self) -> io::Result<()> {
        for (resource, wanted) in self.0 {
            let ceiling = getrlimit(resource).maximum;
            let current = Some(wanted.min(ceiling.unwrap_or(u64::MAX)));
            // Solutions often raise their own stack limit and check that it worked; memory is limited anyway.
            let maximum = if resource == Resource::Stack { ceiling } else { current };
            setrlimit(resource, Rlimit { current, maximum })?;
        }
        Ok(())
    }
}
