//! Takes a program's output in bounded memory, and notices floods.

use std::io::{self, PipeWriter};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::model::{Bytes, Ending, Error, Execution, Result, Stop};

/// Debugging output is tolerated up to this much, however low the limit on stdout is.
const MIN_STDERR_CAP: Bytes = Bytes::mib(16);
/// How much is kept of each end of stderr.
const STDERR_END: usize = 512 << 10;

/// Takes stdout as it comes.
pub type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;

/// The last `KEEP` bytes of a stream.
#[derive(Default)]
pub struct Tail<const KEEP: usize> {
    bytes: Vec<u8>,
    seen: u64,
}

impl<const KEEP: usize> Tail<KEEP> {
    pub fn push(&mut self, bytes: &[u8]) {
        self.seen += bytes.len() as u64;
        self.bytes.extend_from_slice(&bytes[bytes.len().saturating_sub(KEEP)..]);
        if self.bytes.len() > 2 * KEEP {
            self.bytes.drain(..self.bytes.len() - KEEP);
        }
    }

    /// How many bytes were dropped, and the rest.
    pub fn finish(mut self) -> (u64, Vec<u8>) {
        self.bytes.drain(..self.bytes.len().saturating_sub(KEEP));
        (self.seen - self.bytes.len() as u64, self.bytes)
    }
}

pub struct Capture<'a> {
    sink: Sink<'a>,
    cap: Bytes,
    stdout_size: u64,
    /// The two ends of stderr.
    head: Vec<u8>,
    tail: Tail<STDERR_END>,
    flood: Option<Stop>,
    failure: Option<io::Error>,
    stdout_has_ended: Option<&'a AtomicBool>,
    /// The program's stdout, when that is not to pass through the harness.
    #[cfg_attr(windows, expect(dead_code, reason = "interactions are always relayed there"))]
    pub bypass: Option<PipeWriter>,
}

impl<'a> Capture<'a> {
    pub fn new(sink: Sink<'a>, cap: Bytes) -> Capture<'a> {
        let (head, tail, flood, failure) = Default::default();
        Capture { sink, cap, stdout_size: 0, head, tail, flood, failure, stdout_has_ended: None, bypass: None }
    }

    pub fn bypassed_by(self, bypass: Option<PipeWriter>) -> Capture<'a> {
        Capture { bypass, ..self }
    }

    /// Raises `flag` when the program closes its stdout.
    pub fn noting_end(self, flag: &'a AtomicBool) -> Capture<'a> {
        Capture { stdout_has_ended: Some(flag), ..self }
    }

    #[cfg(unix)]
    pub fn wants_end(&self) -> bool {
        self.stdout_has_ended.is_some()
    }

    pub fn stdout_ended(&self) {
        if let Some(flag) = self.stdout_has_ended {
            flag.store(true, Ordering::SeqCst);
        }
    }

    pub fn stdout(&mut self, bytes: &[u8]) {
        let fitting = &bytes[..(self.cap.0 - self.stdout_size).min(bytes.len() as u64) as usize];
        self.stdout_size += fitting.len() as u64;
        if fitting.len() < bytes.len() {
            self.flood.get_or_insert(Stop::Stdout);
        }
        if self.failure.is_none() && !fitting.is_empty() {
            self.failure = (self.sink)(fitting).err();
        }
    }

    pub fn stderr(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(STDERR_END - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.push(tail);
        if self.head.len() as u64 + self.tail.seen > self.cap.max(MIN_STDERR_CAP).0 {
            self.flood.get_or_insert(Stop::Stderr);
        }
    }

    /// Whether the program must be killed now.
    pub fn must_stop(&self) -> bool {
        self.flood.is_some() || self.failure.is_some()
    }

    /// Adds what was seen of the output. A flood counts even when the program ended before it could be killed.
    pub fn finish(self, mut execution: Execution) -> Result<Execution> {
        if let Some(cause) = self.failure {
            return Err(Error::system(format!("cannot keep a program's output: {cause}"))
                .help("check that the disk has free space"));
        }
        if let Some(flood) = self.flood {
            execution.ending = Ending::Stopped(flood);
        }
        let (dropped, tail) = self.tail.finish();
        let gap = if dropped > 0 { format!("\n[... {} left out ...]\n", Bytes(dropped)) } else { String::new() };
        execution.stderr = [self.head, gap.into_bytes(), tail].concat();
        Ok(execution)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn finished(capture: Capture<'_>) -> Execution {
        let (cpu, wall, memory, is_mostly_stack, stderr) = Default::default();
        capture.finish(Execution { ending: Ending::Exited(0), cpu, wall, memory, is_mostly_stack, stderr }).unwrap()
    }

    #[test]
    fn stdout_may_reach_its_cap_but_not_pass_it() {
        for (last, ending) in [("cd", Ending::Exited(0)), ("cde", Ending::Stopped(Stop::Stdout))] {
            let mut sink = Vec::new();
            let mut keep = |bytes: &[u8]| sink.write_all(bytes);
            let mut capture = Capture::new(&mut keep, Bytes(4));
            capture.stdout(b"ab");
            capture.stdout(last.as_bytes());
            assert_eq!(finished(capture).ending, ending);
            assert_eq!(sink, b"abcd");
        }
    }

    #[test]
    fn long_stderr_keeps_both_ends() {
        let mut sink = |_: &[u8]| Ok(());
        let mut capture = Capture::new(&mut sink, Bytes(4));
        capture.stderr(b"first");
        for _ in 0..100 {
            capture.stderr(&[b'.'; 50_000]);
        }
        capture.stderr(b"last");
        let execution = finished(capture);
        let text = execution.stderr_text();
        assert!(execution.succeeded());
        assert!(text.starts_with("first.") && text.contains("[... 3.8 MiB left out ...]") && text.ends_with(".last"));
        assert!(text.len() < 2 * STDERR_END + 100);
    }
}
