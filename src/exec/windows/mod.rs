//! Windows: each program starts suspended, joins a job object, and only then runs.

mod job_object;
mod short_names;

use std::fs::File;
use std::io::{self, Read};
use std::os::windows::io::OwnedHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use job_object::JobObject;
use short_names::in_ascii;
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use super::meter::{Meter, Probe, TICK};
pub use super::unconfined::{file_holding, sandbox_parts, stdin_from};
use super::{Capture, Job, Settings};
use crate::model::{Cancel, Ending, Execution, Stop};

pub type Owned = OwnedHandle;

pub const HOW_LIMITS_WORK: [&str; 4] = [
    "the program's job object",
    "peak working set, checked while running",
    "stdout, stderr and files",
    "counted, and killed with their job object",
];
/// A program that has used no time for this many ticks is taken to be waiting. The system counts in steps of 16 ms.
const IDLE_TICKS: u32 = 20;
const CHUNK: usize = 64 << 10;

/// One thread runs jobs, and others may watch and stop them.
#[derive(Default)]
pub struct Runner {
    stopped: AtomicBool,
    ended: AtomicBool,
    idle_ticks: AtomicU32,
}

enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

impl Runner {
    pub fn start(_settings: &Settings) -> io::Result<Runner> {
        Ok(Runner::default())
    }

    /// Kills what is running, which then ends as if by the wall limit. The runner takes no more jobs.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::SeqCst);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::SeqCst)
    }

    /// Whether the program has ended, and the runner has yet to return.
    pub fn has_ended(&self) -> bool {
        self.ended.load(Ordering::SeqCst)
    }

    /// Whether the program has used no time since it was first asked, a while ago.
    pub fn is_asleep(&self) -> bool {
        let _ = self.idle_ticks.compare_exchange(0, 1, Ordering::SeqCst, Ordering::SeqCst);
        self.idle_ticks.load(Ordering::SeqCst) > IDLE_TICKS
    }

    pub fn run(&self, job: &Job, stdin: File, capture: &mut Capture<'_>, cancel: &Cancel) -> io::Result<Execution> {
        let mut object = JobObject::new()?;
        let mut child = Command::new(&job.command[0])
            .args(job.command[1..].iter().map(|arg| in_ascii(arg)))
            .env_clear()
            .envs(job.env.iter().map(|(name, value)| (name, in_ascii(value))))
            .current_dir(&job.cwd)
            .stdin(stdin)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            // In a group of its own it misses Ctrl-C, which would look like a crash.
            .creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP)
            .spawn()?;
        if let Err(cause) = object.adopt_and_resume(&child) {
            child.kill().ok();
            return Err(cause);
        }
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let (sender, chunks) = mpsc::sync_channel(4);
        let second_sender = sender.clone();
        thread::scope(|scope| {
            scope.spawn(move || forward(stdout?, Chunk::Stdout, &sender));
            scope.spawn(move || forward(stderr?, Chunk::Stderr, &second_sender));
            // Dropping the job object kills every process, which closes the pipes.
            let watcher = scope.spawn(|| self.watch(job, child, object, cancel));
            for chunk in chunks {
                match chunk {
                    Chunk::Stdout(bytes) if bytes.is_empty() => capture.stdout_ended(),
                    Chunk::Stdout(bytes) => capture.stdout(&bytes),
                    Chunk::Stderr(bytes) => capture.stderr(&bytes),
                }
                if capture.must_stop() {
                    self.stop();
                }
            }
            let outcome = watcher.join();
            self.ended.store(false, Ordering::SeqCst);
            outcome.unwrap_or_else(|_| Err(io::Error::other("the thread that watched it failed")))
        })
    }

    fn watch(&self, job: &Job, mut child: Child, mut object: JobObject, cancel: &Cancel) -> io::Result<Execution> {
        let started = Instant::now();
        let mut meter = Meter::new(job, started);
        let (idle_ticks, mut last_cpu) = (&self.idle_ticks, Duration::ZERO);
        idle_ticks.store(0, Ordering::SeqCst);
        let mut stop = None;
        while stop.is_none() && !job_object::ends_within(&child, TICK) {
            stop = if self.is_stopped() || cancel.is_raised() {
                Some(Stop::Wall)
            } else {
                meter.exceeded_limit(&mut object, Duration::ZERO)
            };
            let was_busy = std::mem::replace(&mut last_cpu, object.cpu()) != last_cpu;
            let count = |ticks: u32| (ticks > 0).then_some(if was_busy { 1 } else { ticks.saturating_add(1) });
            let _ = idle_ticks.fetch_update(Ordering::SeqCst, Ordering::SeqCst, count);
        }
        let wall = started.elapsed();
        let last = object.sample(Duration::ZERO, job.caps.memory);
        meter.record(last.cpu, last.memory.max(job_object::peak_memory(&child)));
        self.ended.store(true, Ordering::SeqCst);
        object.kill_all()?;
        let code = child.wait()?.code().unwrap_or(1);
        Ok(meter.finish(stop.map_or_else(|| ending(code), Ending::Stopped), wall))
    }
}

/// Sends what a pipe yields, and an empty chunk when it closes.
fn forward(mut pipe: impl Read, wrap: fn(Vec<u8>) -> Chunk, sender: &mpsc::SyncSender<Chunk>) -> Option<()> {
    let mut buffer = vec![0; CHUNK];
    loop {
        let count = pipe.read(&mut buffer).ok()?;
        sender.send(wrap(buffer[..count].to_vec())).ok()?;
        if count == 0 {
            return None;
        }
    }
}

/// An unhandled exception becomes the exit code.
fn ending(code: i32) -> Ending {
    let name = match code as u32 {
        0xc000_0005 => "STATUS_ACCESS_VIOLATION",
        0xc000_001d => "STATUS_ILLEGAL_INSTRUCTION",
        0xc000_0094 => "STATUS_INTEGER_DIVIDE_BY_ZERO",
        0xc000_0095 => "STATUS_INTEGER_OVERFLOW",
        0xc000_00fd => "STATUS_STACK_OVERFLOW",
        0xc000_0135 => "STATUS_DLL_NOT_FOUND",
        0xc000_0374 => "STATUS_HEAP_CORRUPTION",
        0xc000_0409 => "STATUS_STACK_BUFFER_OVERRUN",
        status @ 0xc000_0000..=0xc000_ffff => return Ending::Signalled(format!("exception {status:#x}")),
        _ => return Ending::Exited(code),
    };
    Ending::Signalled(name.to_owned())
}
