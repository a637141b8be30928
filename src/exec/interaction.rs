//! Two programs talking to each other through the harness.
//!
//! Neither side sees the end of its input until the other has ended, so one's failure cannot overtake its cause.
//! When the solution fails, the interactor first gets to act on all that the solution said before: if it ends
//! on that alone, it ended first, whichever process the scheduler happened to favour.

use std::fs::File;
use std::io::{self, PipeWriter, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::capture::Tail;
use super::meter::WALL_STRETCH;
use super::{Launch, Slot, backend, lock};
use crate::model::{Caps, Ending, Error, Execution, Result, Stop};

const TRANSCRIPT_CAP: usize = 64 << 10;
/// How long the interactor has to give its verdict after the shared deadline.
const LAST_WORD: Duration = Duration::from_secs(1);
/// How many looks in a row must find the interactor asleep before it counts as waiting for input.
const QUIET_LOOKS: u32 = 5;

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

struct Transcript {
    tail: Tail,
    /// The mark of the side whose line is unfinished.
    open_line: Option<u8>,
    solution_ended: bool,
    interactor_spoke_late: bool,
}

impl Transcript {
    fn new(cap: usize) -> Transcript {
        Transcript { tail: Tail::new(cap), open_line: None, solution_ended: false, interactor_spoke_late: false }
    }

    fn record(&mut self, mark: u8, bytes: &[u8]) {
        self.interactor_spoke_late |= self.solution_ended;
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            match self.open_line {
                Some(open) if open == mark => {}
                Some(_) => self.tail.push(&[b'\n', mark]),
                None => self.tail.push(&[mark]),
            }
            self.tail.push(line);
            self.open_line = (!line.ends_with(b"\n")).then_some(mark);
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

/// Passes one side's output on. Dropping it ends the other side's input.
struct Relay<'a> {
    pipe: PipeWriter,
    mark: u8,
    transcript: &'a Mutex<Transcript>,
}

impl Write for Relay<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(self.transcript).record(self.mark, bytes);
        match self.pipe.write_all(bytes) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(cause),
            // Talking to a side that has left is no fault.
            _ => Ok(bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A program's stdin, and the end that feeds it.
pub fn pipe() -> Result<(File, PipeWriter)> {
    let (reader, writer) = io::pipe().map_err(|cause| Error::system(format!("cannot make a pipe: {cause}")))?;
    Ok((backend::Owned::from(reader).into(), writer))
}

enum Ended<'a> {
    Solution(Result<Execution>, Relay<'a>),
    Interactor(Result<Execution>),
}

/// Runs two programs, each one's stdout feeding the other's stdin. The solution's wall limit covers both.
pub fn interact(
    solution: (&mut Slot<'_>, &Launch<'_>),
    interactor: (&mut Slot<'_>, &Launch<'_>),
) -> Result<Interaction> {
    let (solution_job, mut interactor_job) = (solution.0.job(solution.1)?, interactor.0.job(interactor.1)?);
    // Its own limit is only a backstop, which must not fire while the solution may still run.
    interactor_job.caps.wall = solution_job.caps.wall.saturating_mul(WALL_STRETCH + 1) + LAST_WORD;
    let remotes = [solution.0.runner()?.remote(), interactor.0.runner()?.remote()];
    let cancel = &solution.0.executor.cancel;
    let transcript = Mutex::new(Transcript::new(TRANSCRIPT_CAP));
    let (solution_stdin, pipe_to_solution) = pipe()?;
    let (interactor_stdin, pipe_to_interactor) = pipe()?;
    let mut to_solution = Relay { pipe: pipe_to_solution, mark: b'<', transcript: &transcript };
    let mut to_interactor = Relay { pipe: pipe_to_interactor, mark: b'>', transcript: &transcript };
    let caps = solution_job.caps;

    let (solution, interactor, interactor_ended_first) = thread::scope(|scope| {
        let (sender, endings) = mpsc::channel();
        let second_sender = sender.clone();
        scope.spawn(move || {
            let result = solution.0.run_job(&solution_job, solution_stdin, &mut to_interactor);
            lock(to_interactor.transcript).solution_ended = true;
            drop(sender.send(Ended::Solution(result, to_interactor)));
        });
        scope.spawn(move || {
            let result = interactor.0.run_job(&interactor_job, interactor_stdin, &mut to_solution);
            drop(second_sender.send(Ended::Interactor(result)));
            drop(to_solution);
        });
        referee(&endings, &remotes, &transcript, caps, || cancel.is_raised())
    })
    .ok_or_else(|| Error::system("an interaction ended without a result"))?;
    let transcript = transcript.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(Interaction {
        interactor: interactor?,
        solution: solution?,
        interactor_ended_first,
        interactor_spoke_late: transcript.interactor_spoke_late,
        transcript: transcript.finish(),
    })
}

/// Waits for both sides. Returns the solution's result, the interactor's, and whether the interactor ended first.
fn referee(
    endings: &mpsc::Receiver<Ended<'_>>,
    remotes: &[backend::Remote; 2],
    transcript: &Mutex<Transcript>,
    caps: Caps,
    is_cancelled: impl Fn() -> bool,
) -> Option<(Result<Execution>, Result<Execution>, bool)> {
    let started = Instant::now();
    let (mut solution, mut interactor, mut interactor_first) = (None, None, false);
    let mut is_late = false;
    let (mut withheld, mut quiet_looks, mut deadline) = (None, 0, None);
    while solution.is_none() || interactor.is_none() {
        match endings.recv_timeout(Duration::from_millis(if withheld.is_some() { 2 } else { 20 })) {
            Ok(Ended::Solution(result, relay)) => {
                let failed = |run: &Execution| !run.succeeded() || run.cpu > caps.cpu || run.memory > caps.memory;
                withheld = result.as_ref().is_ok_and(failed).then_some(relay);
                deadline.get_or_insert(caps.wall.max(started.elapsed()));
                if result.as_ref().is_ok_and(|run| run.ending == Ending::Stopped(Stop::Wall)) {
                    withheld = None;
                }
                solution = Some(result);
            }
            Ok(Ended::Interactor(result)) => {
                interactor_first = !is_late && (solution.is_none() || withheld.is_some());
                interactor = Some(result);
            }
            Err(RecvTimeoutError::Timeout) if withheld.is_some() => {
                quiet_looks = if remotes[1].is_asleep() { quiet_looks + 1 } else { 0 };
                if quiet_looks == QUIET_LOOKS || deadline.is_some_and(|deadline| started.elapsed() > deadline) {
                    withheld = None;
                }
            }
            // The solution's result cannot arrive while its last output waits for an interactor that is behind.
            Err(RecvTimeoutError::Timeout) if deadline.is_none() && remotes[0].has_ended() => {
                lock(transcript).solution_ended = true;
                deadline = Some(caps.wall.max(started.elapsed()));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return None,
        }
        is_late = deadline.is_some_and(|deadline| started.elapsed() > deadline + LAST_WORD);
        if is_late || is_cancelled() || matches!(solution, Some(Err(_))) || matches!(interactor, Some(Err(_))) {
            remotes.iter().for_each(backend::Remote::stop);
        }
    }
    Some((solution?, interactor?, interactor_first))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transcript_marks_every_line_and_keeps_whole_lines_of_its_end() {
        let mut transcript = Transcript::new(16);
        for (mark, text) in [(b'<', "long ago\n10\n"), (b'>', "? "), (b'>', "5"), (b'<', "no\nx")] {
            transcript.record(mark, text.as_bytes());
        }
        assert_eq!(transcript.finish(), b">? 5\n<no\n<x\n");
    }
}
