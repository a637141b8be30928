//! Two programs talking to each other through the harness, or one program talking to the caller.
//!
//! A side sees the end of its input when the other has ended, or has closed its output and lives on. So a crash, which
//! closes the output too, is always known before whatever follows from it.
//!
//! When the solution fails, the interactor first gets to act on all that the solution said before: if it ends
//! on that alone, it ended first, whichever process the scheduler happened to favour.
//!
//! All of that needs the harness to relay each message, which doubles its cost. [`Route`] offers a way round.

mod clock;
mod route;
#[cfg(not(target_os = "linux"))]
mod scheduler;
mod transcript;

use std::io::{self, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use self::clock::{Clock, MAX_STRETCH, Parties};
use self::route::Channel;
pub use self::route::Route;
use self::scheduler::{Core, Thread};
use self::transcript::Transcript;
#[cfg(target_os = "linux")]
use super::linux::scheduler;
use super::{Capture, Job, Launch, Slot, backend};
use crate::model::{Bytes, Cancel, Caps, Ending, Error, Execution, Result, Stop};

/// How long the interactor has to give its verdict after the shared deadline.
const VERDICT_GRACE: Duration = Duration::from_secs(1);
/// How long a rejected solution has to end by itself, and so to finish what it was writing to stderr.
const EXIT_GRACE: Duration = Duration::from_millis(100);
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

/// Runs two programs, each one's stdout feeding the other's stdin. The solution's wall limit covers both.
/// The solution is stopped once the interactor has ended in a way that `is_decisive`. There is no result when the
/// `route` had to be given up.
pub fn interact(
    (solution_slot, solution): (&mut Slot<'_>, &Launch<'_>),
    (interactor_slot, interactor): (&mut Slot<'_>, &Launch<'_>),
    is_decisive: &(dyn Fn(&Execution) -> bool + Sync),
    route: Route,
) -> Result<Option<Interaction>> {
    let (mut solution_job, mut interactor_job) = (solution_slot.job(solution)?, interactor_slot.job(interactor)?);
    // The monitor keeps the deadline, and the launchers' own limits are only a backstop.
    let backstop = (solution.caps.wall + VERDICT_GRACE * 2).saturating_mul(MAX_STRETCH);
    (solution_job.caps.wall, interactor_job.caps.wall) = (backstop, backstop);
    let ((to_solution, feed_solution), (to_interactor, feed_interactor)) = (route.channel()?, route.channel()?);
    let monitor = &Monitor {
        solution: Side::new(solution_slot.share_runner()?, b'>', feed_interactor),
        interactor: Side::new(interactor_slot.share_runner()?, b'<', feed_solution),
        transcript: Mutex::default(),
        solution_has_ended: false.into(),
        messages: 0.into(),
        caps: solution.caps,
        cancel: &solution_slot.executor.cancel,
        is_decisive,
        route,
    };
    thread::scope(|scope| {
        let (sender, endings) = mpsc::channel();
        let second_sender = sender.clone();
        scope.spawn(move || {
            let result = monitor.run(&monitor.solution, solution_slot, &solution_job, to_solution);
            monitor.note_solution_ended();
            sender.send(Ended::Solution(result)).ok();
        });
        scope.spawn(move || {
            let result = monitor.run(&monitor.interactor, interactor_slot, &interactor_job, to_interactor);
            second_sender.send(Ended::Interactor(result)).ok();
            monitor.interactor.pass_on_end();
        });
        monitor.wait_for_both(&endings)
    })
}

enum Ended {
    Solution(Result<Execution>),
    Interactor(Result<Execution>),
}

struct Side {
    runner: Arc<backend::Runner>,
    /// Starts its lines in the transcript.
    mark: u8,
    /// The other side's input, which ends when this is dropped.
    output: Mutex<Option<PipeWriter>>,
    relay: OnceLock<Thread>,
    has_closed_output: AtomicBool,
    /// It has written since this was last cleared.
    has_spoken: AtomicBool,
    /// What the runner and its earlier programs had written.
    written_before: Option<u64>,
}

impl Side {
    fn new(runner: Arc<backend::Runner>, mark: u8, output: PipeWriter) -> Side {
        Side {
            written_before: scheduler::bytes_written(&runner),
            runner,
            mark,
            output: Mutex::new(Some(output)),
            relay: OnceLock::new(),
            has_closed_output: false.into(),
            has_spoken: false.into(),
        }
    }

    fn pass_on_end(&self) {
        self.has_closed_output.store(false, Ordering::SeqCst);
        self.output.lock().take();
    }

    /// Once it has ended: all that it wrote, to whatever file.
    fn bytes_written(&self) -> Option<Bytes> {
        scheduler::bytes_written(&self.runner)?.checked_sub(self.written_before?).map(Bytes)
    }
}

/// Keeps an interaction's deadline, and decides which side ended first.
struct Monitor<'a> {
    solution: Side,
    interactor: Side,
    transcript: Mutex<Transcript>,
    solution_has_ended: AtomicBool,
    messages: AtomicUsize,
    /// The solution's.
    caps: Caps,
    cancel: &'a Cancel,
    is_decisive: &'a (dyn Fn(&Execution) -> bool + Sync),
    route: Route,
}

impl Monitor<'_> {
    /// Runs one side, and passes its output on. Talking to a side that has left is no fault.
    fn run(&self, side: &Side, slot: &mut Slot<'_>, job: &Job, input: Channel) -> Result<Execution> {
        side.relay.get_or_init(Thread::current);
        let direct = side.output.lock().take_if(|_| self.route == Route::Direct);
        let mut relay = |bytes: &[u8]| {
            self.transcript.lock().record(side.mark, bytes);
            self.messages.fetch_add(1, Ordering::Relaxed);
            side.has_spoken.store(true, Ordering::Relaxed);
            match side.output.lock().as_ref().map(|mut pipe| pipe.write_all(bytes)) {
                Some(Err(cause)) if cause.kind() != io::ErrorKind::BrokenPipe => Err(cause),
                _ => Ok(()),
            }
        };
        let capture = Capture::new(&mut relay, job.caps.output).noting_end(&side.has_closed_output);
        input.feed(|stdin| slot.run_job(job, stdin, capture.bypassed_by(direct)))
    }

    fn parties(&self) -> Parties {
        let sides = [&self.solution, &self.interactor];
        let [first, second] = sides.map(|side| Thread::all_of(&side.runner));
        let [third, fourth] = sides.map(|side| Vec::from_iter(side.relay.get().copied()));
        [first, second, third, fourth]
    }

    fn note_solution_ended(&self) {
        if !self.solution_has_ended.swap(true, Ordering::SeqCst) {
            self.interactor.has_spoken.store(false, Ordering::SeqCst);
        }
    }

    fn wait_for_both(&self, endings: &mpsc::Receiver<Ended>) -> Result<Option<Interaction>> {
        let (mut solution, mut interactor) = (None, None);
        let (mut clock, mut core) = (Clock::start(), None);
        let (mut interactor_ended_first, mut is_late, mut is_given_up) = (false, false, false);
        // While this holds, the interactor does not see the end of the failed solution's output.
        let (mut is_holding, mut idle_checks) = (false, 0);
        // The interactor's deadline, from the solution's end on; and when the solution was rejected.
        let (mut deadline, mut rejected_at) = (None, None::<Instant>);
        while solution.is_none() || interactor.is_none() {
            let ended = endings.recv_timeout(Duration::from_millis(if is_holding { 2 } else { 20 }));
            let now = clock.now(|| self.parties());
            let messages = self.messages.load(Ordering::Relaxed);
            if core.is_none() && self.route.wants_one_core(messages) {
                core = Some(Core::take_for(&self.parties().concat()));
            }
            match ended {
                Ok(Ended::Solution(result)) => {
                    is_holding = result.as_ref().is_ok_and(|run| self.failed_before_deadline(run));
                    deadline.get_or_insert(self.caps.wall.max(now));
                    solution = Some(result);
                }
                Ok(Ended::Interactor(result)) => {
                    interactor_ended_first = !is_late && (solution.is_none() || is_holding);
                    if interactor_ended_first && result.as_ref().is_ok_and(self.is_decisive) {
                        rejected_at = Some(Instant::now());
                    }
                    interactor = Some(result);
                }
                Err(RecvTimeoutError::Timeout) if is_holding => {
                    idle_checks = if self.interactor.runner.is_asleep() { idle_checks + 1 } else { 0 };
                    is_holding = idle_checks < IDLE_CHECKS && deadline.is_none_or(|deadline| now <= deadline);
                }
                // The solution's result cannot arrive while its last output waits for an interactor that is behind.
                Err(RecvTimeoutError::Timeout) if deadline.is_none() && self.solution.runner.has_ended() => {
                    self.note_solution_ended();
                    deadline = Some(self.caps.wall.max(now));
                }
                Err(RecvTimeoutError::Timeout) => self.pass_on_closed_outputs(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if solution.is_some() && !is_holding {
                self.solution.pass_on_end();
            }
            let is_dismissed = rejected_at.is_some_and(|at| at.elapsed() > EXIT_GRACE);
            if deadline.is_none() && (now > self.caps.wall || is_dismissed) {
                self.solution.runner.stop();
            }
            is_late = deadline.is_some_and(|deadline| now > deadline + VERDICT_GRACE);
            let has_error = matches!(solution, Some(Err(_))) || matches!(interactor, Some(Err(_)));
            let can_go_direct = solution.is_none() && interactor.is_none() && self.solution.written_before.is_some();
            is_given_up |= can_go_direct && self.route.is_too_slow(messages, now);
            if is_late || has_error || is_given_up || self.cancel.is_raised() {
                self.solution.runner.stop();
                self.interactor.runner.stop();
            }
        }
        let (Some(solution), Some(interactor)) = (solution, interactor) else {
            return Err(Error::system("an interaction ended without a result"));
        };
        let (interactor, mut solution) = (interactor?, solution?);
        let is_counted = self.route != Route::Direct
            || !solution.succeeded()
            || self.solution.bytes_written().is_some_and(|bytes| bytes <= self.caps.output);
        if is_given_up || !is_counted {
            return Ok(None);
        }
        if rejected_at.is_some() && solution.ending == Ending::Stopped(Stop::Wall) {
            // It was stopped for the interactor's sake, and broke no limit.
            solution.ending = Ending::Exited(0);
        }
        let interactor_spoke_late = self.interactor.has_spoken.load(Ordering::SeqCst);
        let transcript = std::mem::take(&mut *self.transcript.lock()).finish();
        Ok(Some(Interaction { solution, interactor, interactor_ended_first, interactor_spoke_late, transcript }))
    }

    /// A side that is asleep has not crashed, so it closed its output on purpose.
    fn pass_on_closed_outputs(&self) {
        for side in [&self.solution, &self.interactor] {
            if side.has_closed_output.load(Ordering::SeqCst) && side.runner.is_asleep() {
                side.pass_on_end();
            }
        }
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
    let (stdin, mut feed) = route::pipe()?;
    thread::spawn(move || io::copy(&mut input, &mut feed));
    let job = slot.job(launch)?;
    let mut show = |bytes: &[u8]| {
        output(bytes);
        Ok(())
    };
    slot.run_job(&job, stdin, Capture::new(&mut show, job.caps.output))
}
