//! The system calls that a sandboxed program may not make, as seccomp filters.
//!
//! The main filter is installed once, in the launcher, and inherited. It closes what Landlock leaves open.

use std::io;

use libc::{c_long, sock_filter};

use super::{access, checked};

/// The architecture as seccomp names it. Calls made in any other convention have other numbers, and are refused.
const ARCHITECTURE: Option<u32> = if cfg!(all(target_arch = "x86_64", target_pointer_width = "64")) {
    Some(0xc000_003e)
} else if cfg!(target_arch = "aarch64") {
    Some(0xc000_00b7)
} else {
    None
};
/// Newer calls are reported as missing, since one of them may do what an older one is refused for.
const NEWEST_KNOWN_CALL: u32 = 450;

const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
/// Reports success and does nothing.
const IGNORE: u32 = fail(0);
const REFUSE: u32 = fail(libc::EPERM);
/// Makes libraries fall back on an older way.
const MISSING: u32 = fail(libc::ENOSYS);

const fn fail(errno: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | errno as u32
}

/// Landlock does not govern a file's permissions, owner, times or attributes.
const CHANGE_METADATA: &[&[c_long]] = &[
    &[libc::SYS_fchmod, libc::SYS_fchmodat, libc::SYS_fchown, libc::SYS_fchownat, libc::SYS_utimensat],
    #[cfg(target_arch = "x86_64")]
    &[libc::SYS_chmod, libc::SYS_chown, libc::SYS_lchown, libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat],
];
const SET_ATTRIBUTE: &[c_long] = &[libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr];
const REMOVE_ATTRIBUTE: &[c_long] = &[libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr];
const NETWORK: &[c_long] = &[libc::SYS_socket, libc::SYS_connect, libc::SYS_bind];
/// The kernel's keyrings hold credentials; shared objects reach other programs and outlive this one.
const SHARED_STATE: &[&[c_long]] = &[
    &[libc::SYS_keyctl, libc::SYS_add_key, libc::SYS_request_key],
    &[libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl],
    &[libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl, libc::SYS_mq_open, libc::SYS_mq_unlink],
    &[libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop, libc::SYS_semctl],
    &[libc::SYS_syslog],
];
/// Large parts of the kernel that no contest program needs.
const NAMESPACES: &[c_long] = &[libc::SYS_unshare, libc::SYS_setns];
const EXOTIC: &[c_long] =
    &[libc::SYS_bpf, libc::SYS_perf_event_open, libc::SYS_userfaultfd, libc::SYS_fanotify_init, libc::SYS_ioprio_set];
/// A filter cannot see what `io_uring` and `clone3` are asked to do, and files in memory escape the memory limit.
const UNFILTERABLE: &[c_long] = &[libc::SYS_io_uring_setup, libc::SYS_clone3, libc::SYS_memfd_create, MEMFD_SECRET];
const MEMFD_SECRET: c_long = 447;
/// Their first argument is a process, where 0 is the caller.
const ADJUST_PROCESS: &[&[c_long]] = &[
    &[libc::SYS_prlimit64],
    &[libc::SYS_sched_setaffinity, libc::SYS_sched_setscheduler, libc::SYS_sched_setparam, libc::SYS_sched_setattr],
];
/// Landlock keeps these inside the sandbox, and the leak checker needs them.
const INSPECT_PROCESS: &[c_long] =
    &[libc::SYS_ptrace, libc::SYS_process_vm_readv, libc::SYS_process_vm_writev, libc::SYS_pidfd_getfd];
const NEW_NAMESPACE: u32 = 0x7e02_0000;
/// Stands for a process id that is not known yet.
pub const OWN_PROCESS: u32 = 0x7abc_def0;

/// Half of an argument, with only the bits of `mask`, equals `value`.
#[derive(Clone, Copy)]
struct Condition {
    offset: u32,
    mask: u32,
    value: u32,
}

fn masked(argument: u32, mask: u32, value: u32) -> Condition {
    Condition { offset: 16 + 8 * argument, mask, value }
}

fn equals(argument: u32, value: u32) -> Condition {
    masked(argument, u32::MAX, value)
}

pub struct Filter(Vec<sock_filter>);

impl Filter {
    fn new() -> Filter {
        let mut filter = Filter(Vec::with_capacity(256));
        filter.load(4);
        filter.jump(libc::BPF_JEQ, ARCHITECTURE.unwrap_or(0), 1, 0);
        filter.ret(MISSING);
        filter.load(0);
        filter.jump(libc::BPF_JGT, NEWEST_KNOWN_CALL, 0, 1);
        filter.ret(MISSING);
        filter
    }

    fn push(&mut self, code: u32, k: u32) {
        self.0.push(sock_filter { code: code as u16, jt: 0, jf: 0, k });
    }

    fn load(&mut self, offset: u32) {
        self.push(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset);
    }

    fn ret(&mut self, action: u32) {
        self.push(libc::BPF_RET | libc::BPF_K, action);
    }

    fn jump(&mut self, comparison: u32, k: u32, skip_if_so: usize, skip_if_not: usize) {
        let code = (libc::BPF_JMP | comparison | libc::BPF_K) as u16;
        self.0.push(sock_filter { code, jt: skip_if_so as u8, jf: skip_if_not as u8, k });
    }

    /// Answers `calls` by the first of `cases` whose conditions all hold, or else with `otherwise`.
    fn rule(&mut self, calls: &[c_long], cases: &[(&[Condition], u32)], otherwise: u32) {
        let body = cases.iter().map(|(conditions, _)| 3 * conditions.len() + 1).sum::<usize>() + 1;
        for (later, &call) in (0..calls.len()).rev().zip(calls) {
            self.jump(libc::BPF_JEQ, call as u32, later, if later == 0 { body } else { 0 });
        }
        for (conditions, action) in cases {
            for (later, condition) in (0..conditions.len()).rev().zip(*conditions) {
                self.load(condition.offset);
                self.push(libc::BPF_ALU | libc::BPF_AND | libc::BPF_K, condition.mask);
                self.jump(libc::BPF_JEQ, condition.value, 0, 3 * later + 1);
            }
            self.ret(*action);
        }
        self.ret(otherwise);
    }

    fn finish(mut self) -> Filter {
        self.ret(ALLOW);
        self
    }

    /// The main filter. Only a `setpgid` whose spare third argument is `token` takes effect.
    pub fn main(token: u64, has_landlock: bool) -> Filter {
        let mut filter = Filter::new();
        let refused = [CHANGE_METADATA, SHARED_STATE, &[SET_ATTRIBUTE, REMOVE_ATTRIBUTE, NETWORK, NAMESPACES, EXOTIC]];
        filter.rule(&refused.concat().concat(), &[], REFUSE);
        filter.rule(UNFILTERABLE, &[], MISSING);
        // It can claim disk space past the limit on a file's size.
        filter.rule(&[libc::SYS_fallocate], &[], fail(libc::EOPNOTSUPP));
        // All processes stay in one group, which one signal kills however fast they fork.
        let low = equals(2, token as u32);
        let high = Condition { offset: low.offset + 4, value: (token >> 32) as u32, ..low };
        filter.rule(&[libc::SYS_setpgid], &[(&[low, high], ALLOW)], IGNORE);
        filter.rule(&[libc::SYS_setsid], &[], IGNORE);
        filter.rule(&[libc::SYS_clone], &[(&[masked(0, NEW_NAMESPACE, 0)], ALLOW)], REFUSE);
        filter.rule(&ADJUST_PROCESS.concat(), &[(&[equals(0, 0)], ALLOW)], REFUSE);
        filter.rule(&[libc::SYS_setpriority], &[(&[equals(0, 0), equals(1, 0)], ALLOW)], REFUSE);
        // A connected pair is only a pipe, but a datagram socket can send to any address.
        let pair = |kind: i32| [equals(0, libc::AF_UNIX as u32), masked(1, 0xf, kind as u32)];
        let pairs = [(&pair(libc::SOCK_STREAM)[..], ALLOW), (&pair(libc::SOCK_SEQPACKET)[..], ALLOW)];
        filter.rule(&[libc::SYS_socketpair], &pairs, REFUSE);
        // Only the requests for terminals and pipes; the others change files through a read-only descriptor.
        filter.rule(&[libc::SYS_ioctl], &[(&[masked(1, 0xff00, 0x5400)], ALLOW)], fail(libc::ENOTTY));
        if !has_landlock {
            filter.rule(INSPECT_PROCESS, &[], REFUSE);
        } else if access::version() < access::GOVERNS_TRUNCATION {
            filter.refuse_truncation_without_writing();
        }
        filter.finish()
    }

    /// Leaves only the ways to truncate a file that open it for writing, which every Landlock governs.
    fn refuse_truncation_without_writing(&mut self) {
        self.rule(&[libc::SYS_truncate], &[], REFUSE);
        // Its flags lie in memory, where a filter cannot see them.
        self.rule(&[libc::SYS_openat2], &[], MISSING);
        let calls_and_flags = [
            (libc::SYS_openat, 2),
            #[cfg(target_arch = "x86_64")]
            (libc::SYS_open, 1),
        ];
        for (call, flags) in calls_and_flags {
            // Both bits of the access mode together ask for neither reading nor writing.
            let neither = libc::O_WRONLY | libc::O_RDWR;
            let truncating =
                |mode: i32| [masked(flags, (libc::O_TRUNC | neither) as u32, (libc::O_TRUNC | mode) as u32)];
            self.rule(&[call], &[(&truncating(libc::O_RDONLY), REFUSE), (&truncating(neither), REFUSE)], ALLOW);
        }
    }

    /// Build tools give up when `chmod` fails, so for them it quietly does nothing.
    pub fn for_compilers() -> Filter {
        let mut filter = Filter::new();
        filter.rule(&CHANGE_METADATA.concat(), &[], IGNORE);
        filter.finish()
    }

    /// For kernels whose Landlock does not confine signals. It needs [`Filter::set_own_pid`].
    pub fn for_signals() -> Filter {
        let mut filter = Filter::new();
        let send =
            [libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo];
        filter.rule(&send, &[(&[equals(0, OWN_PROCESS)], ALLOW), (&[equals(0, 0)], ALLOW)], REFUSE);
        filter.rule(&[libc::SYS_pidfd_send_signal], &[], MISSING);
        // The owner of a descriptor gets a signal when it is ready.
        const SET_OWNER_EX: u32 = 15;
        let set_owner = [(&[equals(1, libc::F_SETOWN as u32)][..], REFUSE), (&[equals(1, SET_OWNER_EX)][..], REFUSE)];
        filter.rule(&[libc::SYS_fcntl], &set_owner, ALLOW);
        filter.finish()
    }

    /// Says which process may be signalled. It allocates nothing.
    pub fn set_own_pid(&mut self, pid: i32) {
        for instruction in self.0.iter_mut().filter(|instruction| instruction.k == OWN_PROCESS) {
            instruction.k = pid as u32;
        }
    }

    /// The program as the kernel takes it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let bytes = |it: &sock_filter| [&it.code.to_ne_bytes()[..], &[it.jt, it.jf], &it.k.to_ne_bytes()].concat();
        self.0.iter().flat_map(bytes).collect()
    }

    /// Filters the calling process for good. It allocates nothing.
    pub fn install(&self) -> io::Result<()> {
        let program = libc::sock_fprog { len: self.0.len() as u16, filter: self.0.as_ptr().cast_mut() };
        // Without this flag older kernels slow filtered programs down, against attacks on their own memory.
        let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: the program is valid for the call, which copies it.
        checked(unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) })?;
        Ok(())
    }
}

pub fn is_available() -> bool {
    let action = libc::SECCOMP_RET_ERRNO;
    // SAFETY: the call only reads `action`.
    ARCHITECTURE.is_some()
        && unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, &action) } == 0
}
