//! The resource limits that the kernel holds a program to.

use std::io;
use std::sync::LazyLock;

use super::checked;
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

#[derive(Clone, Copy)]
pub struct Limits {
    stack: u64,
    file: u64,
    cpu_seconds: u64,
}

impl Limits {
    pub fn of(job: &Job) -> Limits {
        let stack = if job.role == Role::Compiler { COMPILER_STACK } else { job.caps.memory.0 };
        Limits {
            // Whole pages of any size, and enough to start in.
            stack: stack.min(*MAX_STACK).max(1 << 20) & !0xffff,
            // One byte more shows that a file went past the cap rather than up to it.
            file: job.file_cap().0.saturating_add(1).min(i64::MAX as u64),
            // A backstop, should the launcher itself be killed.
            cpu_seconds: job.caps.cpu.as_secs().min(1 << 30) + 3,
        }
    }

    /// Limits the calling process. It allocates nothing, so it may run between fork and exec.
    pub fn apply(&self) -> io::Result<()> {
        // Solutions often raise their own stack limit and check that it worked; memory is limited anyway.
        let wanted = [
            (libc::RLIMIT_STACK, self.stack, false),
            (libc::RLIMIT_FSIZE, self.file, true),
            (libc::RLIMIT_CPU, self.cpu_seconds, true),
            (libc::RLIMIT_CORE, 0, true),
        ];
        for (resource, value, is_hard) in wanted {
            let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            // SAFETY: `limit` is valid for both calls.
            unsafe {
                checked(libc::getrlimit(resource, &mut limit))?;
                limit.rlim_cur = limit.rlim_max.min(value as libc::rlim_t);
                if is_hard {
                    limit.rlim_max = limit.rlim_cur;
                }
                checked(libc::setrlimit(resource, &limit))?;
            }
        }
        Ok(())
    }
}
