//! The signals that the launcher takes and sends, and the names of those that end programs.

use std::time::Duration;
use std::{mem, ptr};

use libc::c_int;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

extern "C" fn wake(_: c_int) {}

/// Blocks every signal, so that only the harness's hang-up ends a launcher, and restores the default actions,
/// which programs inherit.
pub fn reset_and_block() {
    // SAFETY: the sets are initialised before use, and the handler does nothing.
    unsafe {
        let mut all = mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, ptr::null_mut());
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::signal(libc::SIGCHLD, wake as extern "C" fn(c_int) as libc::sighandler_t);
    }
}

/// Sleeps until a child ends or `timeout` passes. Returns true at once if the harness hangs up.
pub fn wait_for_child_or_hang_up(timeout: Duration) -> bool {
    let timeout = libc::timespec { tv_sec: timeout.as_secs() as _, tv_nsec: timeout.subsec_nanos() as _ };
    // SAFETY: the sets are initialised before use, and descriptor 0 is the launcher's socket.
    unsafe {
        let (mut blocked, mut readable) = (mem::zeroed(), mem::zeroed());
        libc::sigfillset(&mut blocked);
        libc::sigdelset(&mut blocked, libc::SIGCHLD);
        libc::FD_SET(0, &mut readable);
        libc::pselect(1, &mut readable, ptr::null_mut(), ptr::null_mut(), &timeout, &blocked) > 0
    }
}

/// Kills a process, unless it has gone already.
pub fn kill(pid: i32) {
    if let Some(pid) = Pid::from_raw(pid) {
        kill_process(pid, Signal::KILL).ok();
    }
}

/// Kills what is left of the group that `leader` started.
pub fn kill_group(leader: i32) {
    if let Some(leader) = Pid::from_raw(leader) {
        kill_process_group(leader, Signal::KILL).ok();
    }
}

pub fn name(signal: c_int) -> String {
    macro_rules! names {
        ($($name:ident)*) => {
            match signal {
                $(libc::$name => stringify!($name).to_owned(),)*
                _ => format!("signal {signal}"),
            }
        };
    }
    names! {
        SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV SIGUSR2 SIGPIPE SIGALRM
        SIGTERM SIGXCPU SIGXFSZ SIGVTALRM SIGPROF SIGIO SIGSYS
    }
}
