//! Two programs talking to each other through the harness, or one program talking to the caller.
//!
//! Neither side sees the end of its input until the other has ended, so one's failure cannot overtake its cause.
//! When the solution fails, the interactor first gets to act on all that the solution said before: if it ends
//! on that alone, it ended first, whichever process the scheduler happened to favour.

use std::fs::File;
use std::io::{self, PipeWriter, Read, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::capture::Tail;
use super::meter::WALL_STRETCH;
use super::{Launch, Slot, backend};
use crate::model::{Cancel, Caps, Ending, Error, Execution, Result, Stop};

const TRANSCRIPT_CAP: usize = 64 << 10;
/// How long the interactor has to give its verdict after the shared deadline.
const VERDICT_GRACE: Duration = Duration::from_secs(1);
/// How many checks in a row must find the interactor asleep before it counts as waiting for input.
const IDLE_CHECKS: u32 = 5;

pub struct Interaction {
    pub solution: Execution,
    pub interactor: Execution,
    /// The interactor ended without having seen the solution end. It means nothing when the solution succeeded.
    pub interactor_ended_first: bool,
    /// The interactor wrote something after the solution had ended, so it was busy rather than hung.
    pub interactor_spoke_late: bool,
    /// The end of the exchange: `<` starts a line from the interactor, `>` one from the solution.
    pub transcript: Vec<u8>,
}

#[derive(Default)]
struct Transcript {
    tail: Tail<TRANSCRIPT_CAP>,
    /// The mark of the side whose line is unfinished.
    open_line: Option<u8>,
    solution_ended: bool,
    interactor_spoke_late: bool,
}

impl Transcript {
    fn record(&mut self, mark: u8, bytes: &[u8]) {
        self.interactor_spoke_late |= self.solution_ended;
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            match self.open_line {
                Some(open) if open == mark => {}
                Some(_) => self.tail.push(&[b'\n', mark]),
                None => self.tail.push(&[mark]),
            }
            self.tail.push(line);
            self.open_line = if line.ends_with(b"\n") { None } else { Some(mark) };
        }
    }

    fn finish(mut self) -> Vec<u8> {
        if self.open_line.is_some() {
            self.tail.push(b"\n");
        }
        let (dropped, mut bytes) = self.tail.finish();
        if dropped > 0 {
            bytes.drain(..memchr::memchr(b'\n', &bytes).map_or(0, |newline| newline + 1));
        }
        bytes
    }
}

/// A program's stdin, and the end that feeds it.
fn pipe() -> Result<(File, PipeWriter)> {
    let (reader, writer) = io::pipe().map_err(|cause| Error::system(format!("cannot make a pipe: {cause}")))?;
    Ok((backend::Owned::from(reader).into(), writer))
}

enum Ended {
    /// With the pipe to the interactor, whose input ends when that is dropped.
    Solution(Result<Execution>, PipeWriter),
    Interactor(Result<Execution>),
}

/// Runs two programs, each one's stdout feeding the other's stdin. The solution's wall limit covers both.
pub fn interact(
    (solution_slot, solution): (&mut Slot<'_>, &Launch<'_>),
    (interactor_slot, interactor): (&mut Slot<'_>, &Launch<'_>),
) -> Result<Interaction> {
    let (solution_job, mut interactor_job) = (solution_slot.job(solution)?, interactor_slot.job(interactor)?);
    // Its own limit is only a backstop, which must not fire while the solution may still run.
    interactor_job.caps.wall = solution_job.caps.wall.saturating_mul(WALL_STRETCH + 1) + VERDICT_GRACE;
    let (solution, interactor) = (solution_slot.share_runner()?, interactor_slot.share_runner()?);
    let (caps, cancel) = (solution_job.caps, &solution_slot.executor.cancel);
    let monitor = &Monitor { solution, interactor, transcript: Mutex::default(), caps, cancel };
    let ((solution_stdin, to_solution), (interactor_stdin, to_interactor)) = (pipe()?, pipe()?);

    thread::scope(|scope| {
        let (sender, endings) = mpsc::channel();
        let second_sender = sender.clone();
        scope.spawn(move || {
            let mut relay = |bytes: &[u8]| monitor.relay(b'>', bytes, &to_interactor);
            let result = solution_slot.run_job(&solution_job, solution_stdin, &mut relay);
            monitor.transcript.lock().solution_ended = true;
            sender.send(Ended::Solution(result, to_interactor)).ok();
        });
        scope.spawn(move || {
            let mut relay = |bytes: &[u8]| monitor.relay(b'<', bytes, &to_solution);
            let result = interactor_slot.run_job(&interactor_job, interactor_stdin, &mut relay);
            second_sender.send(Ended::Interactor(result)).ok();
            drop(to_solution);
        });
        monitor.wait_for_both(&endings)
    })
}

/// Keeps an interaction's deadline, and decides which side ended first.
struct Monitor<'a> {
    solution: Arc<backend::Runner>,
    interactor: Arc<backend::Runner>,
    transcript: Mutex<Transcript>,
    /// The solution's.
    caps: Caps,
    cancel: &'a Cancel,
}

impl Monitor<'_> {
    /// Passes one side's output on. Talking to a side that has left is no fault.
    fn relay(&self, mark: u8, bytes: &[u8], mut pipe: &PipeWriter) -> io::Result<()> {
        self.transcript.lock().record(mark, bytes);
        match pipe.write_all(bytes) {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result,
        }
    }

    fn wait_for_both(&self, endings: &mpsc::Receiver<Ended>) -> Result<Interaction> {
        let started = Instant::now();
        let (mut solution, mut interactor) = (None, None);
        let (mut interactor_ended_first, mut is_late) = (false, false);
        // While the failed solution's pipe is held, the interactor does not see the end of its input.
        let (mut held_pipe, mut idle_checks, mut deadline) = (None, 0, None);
        while solution.is_none() || interactor.is_none() {
            match endings.recv_timeout(Duration::from_millis(if held_pipe.is_some() { 2 } else { 20 })) {
                Ok(Ended::Solution(result, pipe)) => {
                    if result.as_ref().is_ok_and(|run| self.failed_before_deadline(run)) {
                        held_pipe = Some(pipe);
                    }
                    deadline.get_or_insert(self.caps.wall.max(started.elapsed()));
                    solution = Some(result);
                }
                Ok(Ended::Interactor(result)) => {
                    interactor_ended_first = !is_late && (solution.is_none() || held_pipe.is_some());
                    interactor = Some(result);
                }
                Err(RecvTimeoutError::Timeout) if held_pipe.is_some() => {
                    idle_checks = if self.interactor.is_asleep() { idle_checks + 1 } else { 0 };
                    if idle_checks == IDLE_CHECKS || deadline.is_some_and(|deadline| started.elapsed() > deadline) {
                        held_pipe = None;
                    }
                }
                // The solution's result cannot arrive while its last output waits for an interactor that is behind.
                Err(RecvTimeoutError::Timeout) if deadline.is_none() && self.solution.has_ended() => {
                    self.transcript.lock().solution_ended = true;
                    deadline = Some(self.caps.wall.max(started.elapsed()));
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            is_late = deadline.is_some_and(|deadline| started.elapsed() > deadline + VERDICT_GRACE);
            let has_error = matches!(solution, Some(Err(_))) || matches!(interactor, Some(Err(_)));
            if is_late || has_error || self.cancel.is_raised() {
                self.solution.stop();
                self.interactor.stop();
            }
        }
        let (Some(solution), Some(interactor)) = (solution, interactor) else {
            return Err(Error::system("an interaction ended without a result"));
        };
        let (interactor, solution, transcript) = (interactor?, solution?, std::mem::take(&mut *self.transcript.lock()));
        let (interactor_spoke_late, transcript) = (transcript.interactor_spoke_late, transcript.finish());
        Ok(Interaction { solution, interactor, interactor_ended_first, interactor_spoke_late, transcript })
    }

    fn failed_before_deadline(&self, run: &Execution) -> bool {
        let failed = !run.succeeded() || run.cpu > self.caps.cpu || run.memory > self.caps.memory;
        failed && run.ending != Ending::Stopped(Stop::Wall)
    }
}

/// Runs a program with the caller as its other side: `input` feeds its stdin, and `output` gets each write at once.
///
/// The program gets a pipe, never the terminal itself. The thread that fills it stays until `input` next yields or ends.
pub fn converse(
    slot: &mut Slot<'_>,
    launch: &Launch<'_>,
    mut input: impl Read + Send + 'static,
    output: impl Fn(&[u8]),
) -> Result<Execution> {
    let (stdin, mut feed) = pipe()?;
    thread::spawn(move || io::copy(&mut input, &mut feed));
    let job = slot.job(launch)?;
    slot.run_job(&job, stdin, &mut |bytes| {
        output(bytes);
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transcript_marks_every_line_and_keeps_whole_lines_of_its_end() {
        let mut transcript = Transcript::default();
        transcript.record(b'<', &[b'.'; TRANSCRIPT_CAP]);
        for (mark, text) in [(b'<', "long ago\n"), (b'>', "? "), (b'>', "5"), (b'<', "no\nx")] {
            transcript.record(mark, text.as_bytes());
        }
        assert_eq!(transcript.finish(), b">? 5\n<no\n<x\n");
    }
}
